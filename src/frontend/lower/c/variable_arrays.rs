//! Lowers variable-length arrays.
//!
//! ```text
//! int a[n][m];       keep n and m;   a = alloca i8, i64 n * m * 4
//! a[i][j] = 0;       store 0, (i32*)a + i * m + j
//! }                  llvm.stackrestore(the top of the stack before `a`)
//! ```
//!
//! In the IR such an array has the length 0, and a step over one is computed from the lengths that
//! were kept. Within the compiler the `alloca` and LLVM's two intrinsics are calls of the library.
//!
//! At each point of a function it is known which of these arrays are in scope, and so where the top
//! of the stack belongs. Wherever control may have left a scope, the top is set back to there.
//! Returning from the function releases all of them.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::frontend::ast::*;
use crate::frontend::facts::Role;
use crate::frontend::lower::{Lowering, Typed};
use crate::frontend::types::Kind;
use crate::ir::{self, Type, Value};
use crate::runtime::{STACK_RELEASE_SYMBOL, STACK_TAKE_SYMBOL, STACK_TOP_SYMBOL, library_function};
use crate::support::id::EntityRef;
use crate::support::source::Span;

/// What is known of the current function's variable-length arrays.
#[derive(Default)]
pub(in crate::frontend::lower) struct VariableArrays {
    /// The slot that keeps each length, since `n` may change later.
    lengths: FxHashMap<ExprId, Value>,
    /// Slots that keep the top of the stack: at the function's start, and after each array in scope.
    tops: Vec<Value>,
    /// How many of those the innermost loop's body began with.
    pub outside_loop: usize,
    declared: usize,
}

impl VariableArrays {
    /// How many tops there are, and how many arrays there have been.
    pub fn mark(&self) -> (usize, usize) {
        (self.tops.len(), self.declared)
    }
}

impl Lowering<'_> {
    /// Once the parameters have their values.
    pub fn begin_variable_arrays(&mut self, function: DeclId, span: Span) {
        for &param in self.ast.params(function).unwrap_or_default() {
            // The first dimension of a parameter makes only a pointer.
            let derivations = &self.ast[self.ast.decls[param].derivations];
            self.keep_lengths(derivations.get(1..).unwrap_or_default());
        }
        if self.facts.with_variable_arrays.contains(&function) {
            self.note_top(span);
        }
    }

    /// Computes the lengths that the declaration, or the name of a type, spells.
    pub fn compute_lengths(&mut self, id: DeclId) {
        self.keep_lengths(&self.ast[self.ast.decls[id].derivations]);
    }

    fn keep_lengths(&mut self, derivations: &[DerivationId]) {
        for &derivation in derivations {
            if let Derivation::Array(Some(length)) = self.ast.derivations[derivation]
                && self.facts.constants[length].is_none()
            {
                let span = self.ast.exprs[length].span;
                let (value, slot) = (self.typed(length), self.alloca(Type::I64, span));
                self.assign(value, (slot, Ty::LONG), span);
                self.body.arrays.lengths.insert(length, slot);
            }
        }
    }

    /// Returns whether `id` is such an array, which then has its memory.
    pub fn declare_variable_array(&mut self, id: DeclId) -> bool {
        let (declared, span) = (self.facts.declared[id], self.ast.decls[id].name.span);
        self.compute_lengths(id);
        if declared.role != Role::Local || !self.facts.types.has_variable_size(declared.ty) {
            return false;
        }
        let size = self.variable_size(declared.ty, span);
        let bytes = self.call_stack(STACK_TAKE_SYMBOL, vec![size], span);
        self.addresses[id] = Some(self.pointing_to(bytes, declared.ty, span));
        self.body.arrays.declared += 1;
        self.note_top(span);
        true
    }

    fn note_top(&mut self, span: Span) {
        let top = self.call_stack(STACK_TOP_SYMBOL, Vec::new(), span);
        let slot = self.alloca(self.type_of(top), span);
        self.at(span).store(top, slot);
        self.body.arrays.tops.push(slot);
    }

    /// Releases the arrays that came after the first `count` tops.
    pub fn release_arrays(&mut self, count: usize, span: Span) {
        if let Some(&slot) = self.body.arrays.tops.iter().take(count).next_back() {
            let top = self.load(slot, span);
            self.call_stack(STACK_RELEASE_SYMBOL, vec![top], span);
        }
    }

    /// Ends the arrays that the statement has declared since `mark`. A `break` arrives here too.
    #[inline]
    pub fn end_statement(&mut self, id: StmtId, (tops, declared): (usize, usize)) {
        let Stmt { kind, span } = &self.ast.stmts[id];
        if self.body.arrays.declared > declared && !matches!(kind, StmtKind::Declare(_)) {
            self.body.arrays.tops.truncate(tops);
            self.release_arrays(tops, Span { start: span.end - 1, ..*span });
        }
    }

    /// For `continue`.
    pub fn leave_loop_body(&mut self, span: Span) {
        if self.body.arrays.tops.len() > self.body.arrays.outside_loop {
            self.release_arrays(self.body.arrays.outside_loop, span);
        }
    }

    /// LLVM would release ordinary variables too, if their allocas came after a `llvm.stacksave`.
    pub fn end_variable_arrays(&mut self) {
        if self.body.arrays.declared > 0 {
            self.layout.function.move_allocas_to_start();
        }
    }

    fn call_stack(&mut self, name: &'static str, args: Vec<Value>, span: Span) -> Value {
        let known = library_function(name).expect("the library has a stack");
        let signature = self.module.library_declaration(known).signature();
        let callee = self.import_function(name, &signature, Span::default());
        self.emit_call(callee, signature, args, span)
    }

    /// The product of the variable dimensions of `ty` as a `counter`, and the type that they multiply.
    fn units(&mut self, mut ty: Ty, counter: Ty, span: Span) -> (Value, Ty) {
        let mut product = None;
        while let Kind::VariableArray(element, length) = *self.facts.types.kind(ty) {
            let length = match self.body.arrays.lengths.get(&ExprId::new(length)) {
                Some(&slot) => (self.load(slot, span), Ty::LONG),
                None => self.typed(ExprId::new(length)),
            };
            let length = self.convert(length, counter, span);
            let multiply = |so_far| self.at(span).binary(ir::BinaryOp::Mul, so_far, length);
            (product, ty) = (Some(product.map_or(length, multiply)), element);
        }
        (product.expect("the size is variable"), ty)
    }

    /// In bytes, as a `long`.
    pub fn variable_size(&mut self, ty: Ty, span: Span) -> Value {
        let (count, unit) = self.units(ty, Ty::LONG, span);
        let size = self.size_of(unit) as i64;
        self.at(span).binary_with(ir::BinaryOp::Mul, count, size)
    }

    /// Moves a pointer to arrays of type `target` on by `index` of them.
    pub fn step_over(&mut self, pointer: Value, target: Ty, index: Typed, span: Span) -> Value {
        let (count, unit) = self.units(target, index.1, span);
        let distance = self.at(span).binary(ir::BinaryOp::Mul, index.0, count);
        let first = self.pointing_to(pointer, unit, span);
        let moved = self.gep(first, smallvec![distance], span);
        self.pointing_to(moved, target, span)
    }
}
