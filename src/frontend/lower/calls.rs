//! Lowers calls.

use super::Lowering;
use crate::frontend::ast::ExprId;
use crate::frontend::check::Callee;
use crate::frontend::format_string::Piece;
use crate::ir::{FuncId, InstKind, Type, Value};
use crate::runtime::Builtin;
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn call(&mut self, id: ExprId, args: &[ExprId]) -> Value {
        let span = self.ast.exprs[id].span;
        let callee = match self.facts.callees[&id] {
            Callee::Defined(function) => self.declare(function),
            Callee::Builtin(timer) if timer.is_timer() => {
                let line = Value::Int(self.source.line_number(span) as i32);
                return self.emit_call(self.builtins[timer as usize], vec![line], span);
            }
            Callee::Builtin(builtin) => self.builtins[builtin as usize],
            Callee::Putf(ref pieces) => return self.putf(pieces, &args[1..], span),
        };
        let args = args.iter().map(|&arg| self.expression(arg)).collect();
        self.emit_call(callee, args, span)
    }

    fn putf(&mut self, pieces: &[Piece], args: &[ExprId], span: Span) -> Value {
        // An argument may print something itself, and that comes first.
        let values: Vec<Value> = args.iter().map(|&arg| self.expression(arg)).collect();
        let mut values = values.into_iter();
        for &piece in pieces {
            let (builtin, value) = match piece {
                Piece::Byte(byte) => (Builtin::PutChar, Value::Int(byte.into())),
                Piece::Argument(builtin) => {
                    (builtin, values.next().expect("the checker counted the values"))
                }
            };
            let printer = self.print_decimal.filter(|_| builtin == Builtin::PutFloat);
            self.emit_call(printer.unwrap_or(self.builtins[builtin as usize]), vec![value], span);
        }
        Value::Undef(Type::VOID)
    }

    fn emit_call(&mut self, callee: FuncId, mut args: Vec<Value>, span: Span) -> Value {
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = self.convert(*arg, self.module.functions[callee].params[index].ty, span);
        }
        self.builder.emit(
            InstKind::Call { callee: crate::ir::Callee::Direct(callee), args },
            self.module.functions[callee].result,
            span,
        )
    }
}
