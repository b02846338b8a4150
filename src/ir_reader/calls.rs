//! Calls and returns. The parts of an argument are passed one by one, and a result of several parts
//! is stored through a first parameter that the file does not have.

use super::attributes::{CONVENTIONS, OF_VALUES};
use super::errors::misfit;
use super::names::Operand;
use super::parser::{Parser, Symbol};
use super::tokens::Kind;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Callee, FuncId, InstKind, MemoryOp, Type, Value};
use crate::support::text::counted;

impl Parser<'_> {
    /// The result's type in the IR, and whether there is that first parameter.
    pub(super) fn passed_back(&self, written: Type) -> Result<(Type, bool)> {
        self.not_on_wave(written)?;
        match self.leaves(written)?[..] {
            [] => Ok((Type::VOID, false)),
            [(only, _)] => Ok((only, false)),
            _ => self.opaque_pointer().map(|_| (Type::VOID, true)),
        }
    }

    /// What follows `ret`.
    pub(super) fn returned(&mut self) -> Result<Option<Value>> {
        let is_void = self.cursor.peek() == "void" && !self.cursor.is_at("void", "(");
        let value =
            if is_void && self.cursor.eat("void") { None } else { Some(self.typed_value()?) };
        match value {
            _ if value.as_ref().map_or(Type::VOID, |it| it.ty) != self.body.result => {
                Err(misfit(self.so_far()))
            }
            Some(value) if value.parts.len() > 1 => {
                self.store_to(Value::Param(0), &value).map(|()| None)
            }
            _ => Ok(value.and_then(|value| value.parts.first().copied())),
        }
    }

    /// `TYPE CALLEE(TYPE VALUE, ...)`, where the type is the result's or the function's.
    pub(super) fn call(&mut self) -> Result<Option<Operand>> {
        [CONVENTIONS, OF_VALUES, "addrspace"]
            .into_iter()
            .try_for_each(|words| self.cursor.skip_attributes(words))?;
        let (start, written) = (self.cursor.span(), self.written_type()?);
        let signature = self.module.types.signature(written);
        let (ty, has_signature) = (signature.map_or(written, |it| it.result), signature.is_some());
        let fixed = signature.filter(|it| it.is_variadic).map_or(usize::MAX, |it| it.params.len());
        if ty != Type::VOID {
            self.check_sized(ty, start)?;
        }
        let (span, mut callee) = (self.cursor.span(), self.cursor);
        let symbol = match self.cursor.kind() {
            Kind::Global => Some(self.symbol()?),
            _ => self.cursor.skip_callee().map(|()| None)?,
        };
        let result = match symbol {
            Some(Symbol::Intrinsic) => self.intrinsic(callee.name(Kind::Global, "a name")?, ty)?,
            Some(Symbol::Function(id)) => {
                let args = self.arguments(fixed)?;
                self.call_with(&args, ty, |parser, args, ty| {
                    if parser.takes(id, args, ty) {
                        return Ok(Callee::Direct(id));
                    } else if has_signature {
                        return parser
                            .opaque_pointer()
                            .map(|_| Callee::Indirect(Value::Function(id)));
                    }
                    let expected = parser.module.functions[id].params.len();
                    let message =
                        format!("this takes {}, not {}", counted(expected, "argument"), args.len());
                    Err(if args.len() == expected {
                        misfit(parser.so_far())
                    } else {
                        Diagnostic::at(span, message)
                    })
                })?
            }
            Some(_) => return Err(Diagnostic::at(span, "this is not a function")),
            None => {
                let args = self.arguments(fixed)?;
                self.call_with(&args, ty, |parser, args, ty| {
                    let pointer = parser.callee_type(has_signature.then_some(written), args, ty);
                    let pointer = parser.at(callee, |parser| parser.value(pointer))?;
                    Ok(Callee::Indirect(pointer.parts[0]))
                })?
            }
        };
        while !self.cursor.starts_line() && self.cursor.kind() == Kind::Annotation {
            self.cursor.advance();
        }
        // Operand bundles only pass hints.
        if !self.cursor.starts_line() && self.cursor.peek() == "[" {
            self.cursor.skip_group()?;
        }
        Ok((ty != Type::VOID).then_some(result))
    }

    fn callee_type(&mut self, written: Option<Type>, args: &[Value], result: Type) -> Type {
        let params = args.iter().map(|&arg| self.type_of(arg)).collect();
        let implied = crate::ir::Signature { result, params, is_variadic: false };
        let ty = written.unwrap_or_else(|| self.module.types.function_type(implied));
        self.module.types.pointer_to(ty)
    }

    pub(super) fn takes(&self, callee: FuncId, args: &[Value], result: Type) -> bool {
        self.module.functions[callee]
            .signature()
            .takes(args.iter().map(|&arg| self.type_of(arg)), result)
    }

    fn call_with(
        &mut self,
        written: &[Operand],
        ty: Type,
        find_callee: impl FnOnce(&mut Self, &[Value], Type) -> Result<Callee>,
    ) -> Result<Operand> {
        written.iter().try_for_each(|arg| self.not_on_wave(arg.ty))?;
        let (result, is_stored) = self.passed_back(ty)?;
        let place = is_stored.then(|| self.temporary(ty)).transpose()?;
        let parts = written.iter().flat_map(|arg| arg.parts.iter().copied());
        let args: Vec<Value> = place.into_iter().chain(parts).collect();
        let callee = find_callee(self, &args, result)?;
        let value = self.out().emit(InstKind::Call { callee, args }, result);
        match place {
            Some(place) => self.load_from(place, ty),
            None => self.build(ty, |_, _, _| Ok(value)),
        }
    }

    /// Those after the first `fixed` are for `...`, where each part will take 8 bytes. A structure
    /// must lie there as it does in memory.
    pub(super) fn arguments(&mut self, fixed: usize) -> Result<Vec<Operand>> {
        let mut count = 0;
        self.list("(", ")", |parser| {
            count += 1;
            let ty = parser.sized_type()?;
            parser.cursor.skip_attributes(OF_VALUES)?;
            let (copied, arg) = (parser.by_value()?, parser.value(ty)?);
            let (Some(contents), &[original]) = (copied, &arg.parts[..]) else {
                let is_packed =
                    count > fixed && parser.module.types.lanes(ty) == (Some(2), Type::FLOAT);
                return if is_packed { parser.reshape(arg, Type::DOUBLE) } else { Ok(arg) };
            };
            let (size, types) = (parser.size_of(contents), &mut parser.module.types);
            let words = types.array_of(types.size(contents).div_ceil(8) as u32, Type::I64);
            let copy = parser.temporary(if count > fixed { words } else { contents })?;
            parser.out().memory_op(MemoryOp::Move, copy, original, size);
            if count > fixed { parser.load_from(copy, words) } else { Ok(Operand::whole(ty, copy)) }
        })
    }

    /// `byval(TYPE)` says that the callee gets a copy of what the pointer points to.
    pub(super) fn by_value(&mut self) -> Result<Option<Type>> {
        if !self.cursor.eat("byval") {
            return Ok(None);
        }
        let listed = self.list("(", ")", Self::member_type)?;
        self.cursor.skip_attributes(OF_VALUES)?;
        Ok(listed.first().copied())
    }
}
