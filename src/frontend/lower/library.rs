//! Declares the functions of SysY's runtime library, and lowers calls of them.

use super::{Lowering, Typed};
use crate::dialect::{Dialect, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::SpecialCall;
use crate::frontend::format_string::Piece;
use crate::ir::{Signature, Type, Value};
use crate::runtime::{Builtin, Kind};
use crate::support::source::{Source, Span};

impl Lowering<'_> {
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

    fn builtin(&mut self, builtin: Builtin) -> (Value, Signature) {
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

    pub(super) fn library_call(
        &mut self,
        call: &SpecialCall,
        args: &[ExprId],
        span: Span,
    ) -> Value {
        match *call {
            SpecialCall::Builtin(timer) if timer.is_timer() => {
                let line = Value::Int(self.source.line_number(span) as i32);
                self.call_builtin(timer, &[(line, Ty::INT)], span)
            }
            SpecialCall::Builtin(builtin) => {
                let args = self.arguments(args);
                self.call_builtin(builtin, &args, span)
            }
            SpecialCall::Putf(ref pieces) => self.putf(pieces, &args[1..], span),
        }
    }

    fn call_builtin(&mut self, builtin: Builtin, args: &[Typed], span: Span) -> Value {
        let (function, signature) = self.builtin(builtin);
        let convert = |((&arg, kind), &param): ((&Typed, &Kind), &Type)| match kind {
            Kind::Int => self.convert(arg, Ty::INT, span),
            Kind::Float => self.convert(arg, Ty::FLOAT, span),
            _ if arg.1.is_number() => Value::Null(param),
            _ if self.module.types.element(self.pointee_of(arg.0)).is_some() => {
                self.first_scalar(arg.0, span)
            }
            _ => self.cast_pointer(arg.0, param, span),
        };
        let args = args.iter().zip(builtin.params()).zip(&signature.params).map(convert).collect();
        self.emit_call(function, signature, args, span)
    }

    fn putf(&mut self, pieces: &[Piece], args: &[ExprId], span: Span) -> Value {
        // An argument may print something itself, and that comes first.
        let mut values = self.arguments(args).into_iter();
        for &piece in pieces {
            let (builtin, value) = match piece {
                Piece::Byte(byte) => (Builtin::PutChar, (Value::Int(byte.into()), Ty::INT)),
                Piece::Argument(builtin) => {
                    (builtin, values.next().expect("the checker counted the values"))
                }
            };
            match self.print_decimal.filter(|_| builtin == Builtin::PutFloat) {
                Some(printer) => {
                    let args = vec![self.convert(value, Ty::FLOAT, span)];
                    self.at(span).call(printer, args, Type::VOID)
                }
                None => self.call_builtin(builtin, &[value], span),
            };
        }
        Value::Undef(Type::VOID)
    }

    fn add_print_decimal(&mut self) {
        let source = Source::new("", include_str!("print_decimal.sy"));
        let arena = bumpalo::Bump::new();
        let helper =
            crate::frontend::analyze(&source, source.first(), &arena, Dialect::SysY, false)
                .expect("the helper is correct");
        let mut lowering =
            Lowering::new(&helper, &source, self.dialect, std::mem::take(&mut self.module));
        lowering.imports.clone_from(&self.imports);
        lowering.statement(helper.ast.items[0].stmt);
        self.module = lowering.module;

        // It is no part of the user's source, and its name must not clash with theirs.
        let added = self.module.functions.iter_mut().rfind(|(_, it)| !it.is_declaration());
        let (id, function) = added.expect("it has been added");
        (function.name, function.span) = ("toyc.print_decimal".into(), Span::default());
        function.is_internal = self.source.units().len() > 1;
        function.insts.values_mut().for_each(|inst| inst.span = Span::default());
        self.print_decimal = Some(id);
    }
}
