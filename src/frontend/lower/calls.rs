//! Lowers calls.

use super::{Lowering, Typed};
use crate::frontend::ast::{ExprId, ExprKind, Ty};
use crate::frontend::facts::SpecialCall;
use crate::frontend::format_string::Piece;
use crate::ir::{Callee, InstKind, Signature, Type, Value};
use crate::runtime::{Builtin, Kind};
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) -> Value {
        let span = self.ast.exprs[id].span;
        match self.facts.special_calls.get(&id) {
            Some(&SpecialCall::Builtin(timer)) if timer.is_timer() => {
                let line = Value::Int(self.source.line_number(span) as i32);
                self.call_builtin(timer, &[(line, Ty::INT)], span)
            }
            Some(&SpecialCall::Builtin(builtin)) => {
                let args = self.arguments(args);
                self.call_builtin(builtin, &args, span)
            }
            Some(SpecialCall::Putf(pieces)) => self.putf(pieces, &args[1..], span),
            None => self.ordinary_call(callee, args, span),
        }
    }

    /// A record is copied at once, before a later argument can change it.
    fn arguments(&mut self, args: &[ExprId]) -> Vec<Typed> {
        let evaluate = |&arg: &ExprId| {
            let ((value, ty), span) = (self.typed(arg), self.ast.exprs[arg].span);
            let copy = self.is_record(ty).then(|| self.temporary(ty, span));
            (copy.map_or(value, |copy| self.assign((value, ty), (copy, ty), span)), ty)
        };
        args.iter().map(evaluate).collect()
    }

    fn temporary(&mut self, ty: Ty, span: Span) -> Value {
        let ty = self.ty(ty);
        self.alloca(ty, span)
    }

    fn ordinary_call(&mut self, callee: ExprId, args: &[ExprId], span: Span) -> Value {
        let (ty, types) = (self.facts.type_of[callee], &self.facts.types);
        let written = types
            .target(ty)
            .and_then(|target| types.signature(target))
            .expect("this is a function");
        let pointer = match self.ast.exprs[callee].kind {
            ExprKind::Name(_) if !types.is_pointer(ty) => self.root(callee),
            _ => self.expression(callee),
        };
        let args = self.arguments(args);
        let place = self.is_record(written.result).then(|| self.temporary(written.result, span));
        let converted = args.into_iter().enumerate().map(|(index, arg)| {
            let wanted = written.params.get(index).copied();
            self.convert(arg, wanted.unwrap_or(arg.1.as_extra_argument()), span)
        });
        let args: Vec<Value> = place.into_iter().chain(converted).collect();
        let mut signature = self.signature(written);
        // Without a prototype, the arguments must be those of the definition.
        if !written.has_prototype
            && !matches!(pointer, Value::Function(id) if self.module.functions[id].is_variadic)
        {
            (signature.params, signature.is_variadic) =
                (args.iter().map(|&arg| self.type_of(arg)).collect(), false);
        }
        let result = self.emit_call(pointer, signature, args, span);
        place.unwrap_or(result)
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
                    self.builder.emit(
                        InstKind::Call { callee: Callee::Direct(printer), args },
                        Type::VOID,
                        span,
                    )
                }
                None => self.call_builtin(builtin, &[value], span),
            };
        }
        Value::Undef(Type::VOID)
    }

    /// A function that was declared with another signature is called through a cast.
    pub(super) fn emit_call(
        &mut self,
        pointer: Value,
        signature: Signature,
        args: Vec<Value>,
        span: Span,
    ) -> Value {
        let (result, types) = (signature.result, &mut self.module.types);
        let ty = types.function_type(signature);
        let ty = types.pointer_to(ty);
        let callee = match self.cast_pointer(pointer, ty, span) {
            Value::Function(id) => Callee::Direct(id),
            pointer => Callee::Indirect(pointer),
        };
        self.builder.emit(InstKind::Call { callee, args }, result, span)
    }
}
