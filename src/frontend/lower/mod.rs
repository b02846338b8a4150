//! Lowers a checked tree to IR, in the simplest way that works: every variable is an `alloca`,
//! every use of it a `load`, every assignment a `store`. Mem2Reg makes SSA values of them later.
//!
//! ```text
//! int next(int n) {        label_entry:
//!                            %result = alloca i32
//!                            %n = alloca i32
//!                            store i32 %arg0, i32* %n
//!   return n + 1;            %1 = load i32, i32* %n
//!                            %2 = add i32 %1, 1
//!                            store i32 %2, i32* %result
//!                            br label %label_ret
//! }                        label_ret:
//!                            %3 = load i32, i32* %result
//!                            ret i32 %3
//! ```
//!
//! This shape is the lab's, though there the values have names such as `%op1`. Only constant
//! expressions are folded. As in the lab, `label_ret` is printed second, however many blocks follow.
//!
//! `Layout` keeps the order of the blocks. `new_block` makes one, `place` gives it the next place in
//! the listing, `switch_to` sends new instructions to it, and `start` does both of the last two.
//! After a `return`, `start_unreachable` sends them to a block that `finish` drops.
//!
//! This file lowers functions and local variables, and [`statements`] and [`expressions`] lower
//! what is in them. That is all that a program with `int` variables needs. The other files have
//! arrays, globals and the library, and [`c`] has what SysY lacks. Where these three files ask
//! about records, bit-fields or variable-length arrays, the answer for SysY is always no.

mod arrays;
mod c;
mod conversions;
mod expressions;
mod globals;
mod layout;
mod library;
mod link_names;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use self::layout::Layout;
use crate::dialect::Dialect;
use crate::frontend::Checked;
use crate::frontend::ast::*;
use crate::frontend::facts::{Declared, Facts, Role};
use crate::ir::{BlockId, Builder, FuncId, Function, InstKind, Module, Type, Value};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::source::{Source, Span};

pub(crate) fn lower(program: &Checked<'_>, source: &Source) -> Module {
    let mut lowering = Lowering::new(program, source, program.dialect, Module::default());
    lowering.define_records(&program.facts.types.completed);
    lowering.declare_runtime();
    for item in program.ast.items.iter().filter(|item| !item.is_library) {
        lowering.statement(item.stmt);
    }
    // The few functions that toyc's headers define are needed only if they have been mentioned.
    for (id, decl) in &program.ast.decls {
        if let (Some(body), Some(Value::Function(own))) = (decl.body, lowering.addresses[id])
            && lowering.module.functions[own].is_declaration()
        {
            lowering.function(id, body);
        }
    }
    lowering.module
}

struct Lowering<'a> {
    ast: &'a Ast<'a>,
    facts: &'a Facts<'a>,
    source: &'a Source,
    dialect: Dialect,
    module: Module,
    /// By the index of the source's type.
    types: FxHashMap<usize, Type>,
    /// The functions and variables that this file does not define.
    imports: FxHashMap<&'a str, Value>,
    strings: FxHashMap<(Ty, &'a [u32]), Value>,
    /// What prints `%f`, if `putfloat` does not.
    print_decimal: Option<FuncId>,
    /// Where each variable and function is.
    addresses: SecondaryMap<DeclId, Option<Value>>,
    layout: Layout,
    body: Body<'a>,
}

/// Where the jumps of the current function go.
#[derive(Default)]
struct Body<'a> {
    /// The block that returns, and the place for the result, which has the type `result`.
    exit: BlockId,
    slot: Option<Value>,
    result: Ty,
    on_break: BlockId,
    on_continue: BlockId,
    labels: FxHashMap<&'a str, BlockId>,
    cases: FxHashMap<StmtId, BlockId>,
    arrays: c::VariableArrays,
}

/// A value, with its type in the source. That of a structure is its address.
type Typed = (Value, Ty);

impl<'a> Lowering<'a> {
    fn new(
        Checked { ast, facts, .. }: &'a Checked<'a>,
        source: &'a Source,
        dialect: Dialect,
        module: Module,
    ) -> Self {
        Lowering {
            ast,
            facts,
            source,
            dialect,
            module,
            types: FxHashMap::default(),
            imports: FxHashMap::default(),
            strings: FxHashMap::default(),
            print_decimal: None,
            addresses: table_for(&ast.decls),
            layout: Layout::default(),
            body: Body::default(),
        }
    }

    fn declaration(&mut self, id: DeclId) {
        match (self.facts.declared[id].role, self.ast.decls[id].body) {
            (_, Some(body)) => self.function(id, body),
            _ if self.declare_variable_array(id) => {}
            (Role::Local | Role::Static, _) if !self.ast.decls[id].name.text.is_empty() => {
                self.variable(id)
            }
            _ => {}
        }
    }

    fn function(&mut self, id: DeclId, body: StmtId) {
        let (name, declared) = (self.ast.decls[id].name, self.facts.declared[id]);
        let Value::Function(own) = self.address_of(declared.first) else {
            unreachable!("this is a function")
        };
        self.layout =
            Layout::new(Function { span: name.span, ..self.module.functions[own].clone() });
        self.layout.function.insts.reserve(self.likely_size(body));

        // Every `return` stores its value in one slot, and jumps to one block that returns it.
        let exit = self.layout.new_block();
        self.layout.place(exit);
        self.layout.name(exit, "label_ret");
        let result = self.facts.types.signature(declared.ty).expect("this is a function").result;
        let returned = self.layout.function.result;
        let mut params = (0..).map(Value::Param);
        let slot = match returned {
            Type::VOID => self.is_record(result).then(|| params.next()).flatten(),
            _ => Some(self.at(name.span).variable_alloca(returned, None)),
        };
        self.body = Body { exit, slot, result, ..Body::default() };
        // A parameter may be assigned to, so it gets an `alloca` like any variable.
        for (&param, value) in self.ast.params(id).unwrap_or_default().iter().zip(params) {
            if self.is_record(self.facts.declared[param].ty) {
                self.addresses[param] = Some(value);
            } else {
                let address = self.allocate(param);
                self.at(self.ast.decls[param].name.span).store(value, address);
            }
        }
        self.begin_variable_arrays(id, name.span);
        self.statement(body);

        let end = self.ast.stmts[body].span.end;
        let closing_brace = Span { start: end - 1, end };
        // Falling off the end is like a `return` without a value.
        self.leave_function(None, closing_brace);
        self.layout.switch_to(exit);
        self.end_variable_arrays();
        let slot = slot.filter(|_| returned != Type::VOID);
        let value = slot.map(|slot| self.load(slot, closing_brace));
        self.at(closing_brace).end_with(InstKind::Return(value));
        self.module.functions[own] = std::mem::take(&mut self.layout).finish();
    }

    /// In instructions. An arena that has to grow is copied.
    fn likely_size(&self, body: StmtId) -> usize {
        const BYTES_PER_INST: usize = 6;
        let by_text = self.ast.stmts[body].span.range().len() / BYTES_PER_INST;
        by_text.min(2 * (self.ast.exprs.len() + self.ast.decls.len()))
    }

    /// Without a value, a function that has a result returns 0.
    fn leave_function(&mut self, value: Option<Typed>, span: Span) {
        let returned = self.layout.function.result;
        let zero = || (returned != Type::VOID).then(|| (Value::zero(returned), self.body.result));
        if let (Some(value), Some(slot)) = (value.or_else(zero), self.body.slot) {
            self.assign(value, (slot, self.body.result), span);
        }
        let exit = self.body.exit;
        self.at(span).jump(exit);
    }

    fn variable(&mut self, id: DeclId) {
        let (decl, Declared { ty, role, is_only_a_value, .. }) =
            (&self.ast.decls[id], self.facts.declared[id]);
        if role != Role::Local {
            return self.global_variable(id);
        } else if is_only_a_value {
            return;
        }
        let address = self.allocate(id);
        match self.facts.initial[id] {
            _ if decl.init.is_none() => {}
            [only] if only.ty == ty && self.facts.types.array(ty).is_none() => {
                let value = self.typed(only.value);
                self.assign(value, (address, ty), decl.name.span);
            }
            ref parts => self.initialize_parts(address, ty, parts, decl.name.span),
        }
    }

    fn allocate(&mut self, id: DeclId) -> Value {
        let ty = self.facts.declared[id].ty;
        let (contents, align) = (self.ty(ty), self.variable_align(ty, Some(id)));
        let address = self.at(self.ast.decls[id].name.span).variable_alloca(contents, align);
        *self.addresses[id].insert(address)
    }

    fn alloca(&mut self, contents: Type, span: Span) -> Value {
        self.at(span).alloca(contents, None)
    }

    fn load(&mut self, address: Value, span: Span) -> Value {
        let ty = self.pointee_of(address);
        self.at(span).load(address, ty)
    }

    /// Writes at the end of the current block, for the source text at `span`.
    #[inline(always)]
    fn at(&mut self, span: Span) -> Builder<'_> {
        let Layout { function, current, .. } = &mut self.layout;
        Builder { module: &mut self.module, function, block: *current, span }
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.layout.function, value)
    }

    fn pointee_of(&self, address: Value) -> Type {
        self.module.types.pointee(self.type_of(address)).expect("an address has a pointer type")
    }

    fn is_record(&self, ty: Ty) -> bool {
        self.facts.types.record(ty).is_some()
    }

    fn size_of(&self, ty: Ty) -> u64 {
        self.facts.types.size(ty).expect("the checker requires a size")
    }
}
