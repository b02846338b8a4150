//! Lowers functions, and declares those of the runtime library.

use super::builder::Builder;
use super::{Body, Lowering, Typed};
use crate::dialect::{Dialect, Rule};
use crate::frontend::ast::{DeclId, StmtId};
use crate::frontend::facts::SpecialCall;
use crate::frontend::format_string::Piece;
use crate::ir::{FuncId, Function, InstKind, Param, Signature, Type, Value};
use crate::runtime::{Builtin, Kind};
use crate::support::source::{Source, Span};

impl<'a> Lowering<'a> {
    /// As the lab does. Its runtime has no timers, so those are declared only if they are used.
    pub(super) fn declare_runtime(&mut self) {
        let calls = self.facts.special_calls.values();
        let uses_timers =
            calls.clone().any(|call| matches!(call, SpecialCall::Builtin(it) if it.is_timer()));
        let is_declared = |builtin: &Builtin| {
            self.dialect.follows(Rule::DeclaresLibrary) && (uses_timers || !builtin.is_timer())
        };
        for builtin in Vec::from_iter(Builtin::ALL.into_iter().filter(is_declared)) {
            self.builtin(builtin);
        }
        let float = Piece::Argument(Builtin::PutFloat);
        let has_float = |call: &SpecialCall| matches!(call, SpecialCall::Putf(pieces) if pieces.contains(&float));
        if self.dialect.library() != Dialect::SysYF && calls.clone().any(has_float) {
            self.add_print_decimal();
        }
    }

    pub(super) fn builtin(&mut self, builtin: Builtin) -> (Value, Signature) {
        let mut type_of = |kind| match kind {
            Kind::Int => Type::I32,
            Kind::Float => Type::FLOAT,
            Kind::IntArray => self.module.types.pointer_to(Type::I32),
            Kind::FloatArray => self.module.types.pointer_to(Type::FLOAT),
        };
        let result = builtin.result().map_or(Type::VOID, &mut type_of);
        let signature = Signature {
            result,
            params: builtin.params().iter().copied().map(type_of).collect(),
            is_variadic: false,
        };
        (
            self.import_function(builtin.link_name(self.dialect), &signature, Span::default()),
            signature,
        )
    }

    pub(super) fn import_function(
        &mut self,
        name: &'a str,
        signature: &Signature,
        span: Span,
    ) -> Value {
        self.imports.get(name).copied().unwrap_or_else(|| {
            let function = Value::Function(self.new_function(name.into(), signature, span));
            self.imports.insert(name, function);
            function
        })
    }

    pub(super) fn new_function(
        &mut self,
        name: String,
        signature: &Signature,
        span: Span,
    ) -> FuncId {
        let &Signature { result, ref params, is_variadic } = signature;
        let params = params.iter().copied().map(Param::new).collect();
        self.module.add_function(Function {
            name,
            params,
            result,
            is_variadic,
            span,
            ..Function::default()
        })
    }

    fn add_print_decimal(&mut self) {
        let source = Source::new("", include_str!("print_decimal.sy"));
        let helper = crate::frontend::analyze(&source, source.first(), Dialect::SysY, false)
            .expect("the helper is correct");
        let mut lowering =
            Lowering::new(&helper, &source, self.dialect, std::mem::take(&mut self.module));
        lowering.imports.clone_from(&self.imports);
        lowering.statement(helper.ast.items[0].stmt);
        self.module = lowering.module;

        // It is no part of the user's source, and its name must not clash with theirs.
        let (id, function) =
            self.module.functions.iter_mut().next_back().expect("it has been added");
        (function.name, function.span) = ("toyc.print_decimal".into(), Span::default());
        function.is_internal = self.source.units().len() > 1;
        function.insts.values_mut().for_each(|inst| inst.span = Span::default());
        self.print_decimal = Some(id);
    }

    pub(super) fn function(&mut self, id: DeclId, body: StmtId) {
        let (name, declared) = (self.ast.decls[id].name, self.facts.declared[id]);
        let Value::Function(own) = self.address_of(declared.first) else {
            unreachable!("this is a function")
        };
        self.builder =
            Builder::new(Function { span: name.span, ..self.module.functions[own].clone() });
        self.builder.function.insts.reserve(self.likely_size(body));

        let exit = self.builder.new_block();
        self.builder.place(exit);
        self.builder.name(exit, "label_ret");
        let result = self.facts.types.signature(declared.ty).expect("this is a function").result;
        let returned = self.builder.function.result;
        let mut params = (0..).map(Value::Param);
        let slot = match returned {
            Type::VOID => self.is_record(result).then(|| params.next()).flatten(),
            _ => Some(self.alloca(returned, name.span)),
        };
        self.body = Body { exit, slot, result, ..Body::default() };
        for (&param, value) in self.ast.params(id).unwrap_or_default().iter().zip(params) {
            if self.is_record(self.facts.declared[param].ty) {
                self.addresses[param] = Some(value);
            } else {
                let address = self.allocate(param);
                self.builder.store(value, address, self.ast.decls[param].name.span);
            }
        }
        self.statement(body);

        let end = self.ast.stmts[body].span.end;
        let closing_brace = Span { start: end - 1, end };
        self.leave_function(None, closing_brace);
        self.builder.switch_to(exit);
        let slot = slot.filter(|_| returned != Type::VOID);
        let value = slot.map(|slot| self.load(slot, closing_brace));
        self.builder.emit(InstKind::Return(value), Type::VOID, closing_brace);
        self.module.functions[own] = std::mem::take(&mut self.builder).finish();
    }

    /// In instructions. An arena that has to grow is copied.
    fn likely_size(&self, body: StmtId) -> usize {
        const BYTES_PER_INST: usize = 6;
        let by_text = self.ast.stmts[body].span.range().len() / BYTES_PER_INST;
        by_text.min(2 * (self.ast.exprs.len() + self.ast.decls.len()))
    }

    /// Without a value, a function that has a result returns 0.
    pub(super) fn leave_function(&mut self, value: Option<Typed>, span: Span) {
        let returned = self.builder.function.result;
        let zero = || (returned != Type::VOID).then(|| (Value::zero(returned), self.body.result));
        if let (Some(value), Some(slot)) = (value.or_else(zero), self.body.slot) {
            self.assign(value, (slot, self.body.result), span);
        }
        self.builder.jump(self.body.exit, span);
    }
}
