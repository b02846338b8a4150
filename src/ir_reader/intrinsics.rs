//! The functions that LLVM knows by name. Each becomes instructions, or a call of the library.

use super::attributes::is_among;
use super::errors::unsupported;
use super::names::Operand;
use super::parser::{Parser, Symbol};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{
    BinaryOp, Callee, Function, InstKind, MemoryOp, Name, Param, ReduceOp, Type, Value,
};
use crate::runtime::library_function;

/// These change nothing that a program computes. `llvm.trap` is followed by `unreachable`.
const IGNORED: &str = "assume dbg donothing experimental.noalias invariant lifetime prefetch sideeffect stackrestore stacksave trap";

/// `llvm.uadd.sat.i32` is `uadd.sat`.
fn stem(name: &str) -> &str {
    let mut stem = name.strip_prefix("llvm.").unwrap_or(name);
    let is_type = |word: &str| {
        word.starts_with(['i', 'f', 'p', 'v'])
            && word[1..].starts_with(|c: char| c.is_ascii_digit())
    };
    while let Some((before, _)) = stem.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        stem = before;
    }
    stem
}

impl Parser<'_> {
    /// Reads the arguments.
    pub(super) fn intrinsic(&mut self, name: &str, ty: Type) -> Result<Operand> {
        let stem = stem(name);
        let nothing = |parser: &mut Self| parser.build(ty, |_, _, (ty, _)| Ok(Value::Undef(ty)));
        if IGNORED.split(' ').any(|word| stem.starts_with(word)) {
            self.body.restores_stack |= stem == "stackrestore";
            self.cursor.skip_group()?;
            return nothing(self);
        }
        let args = self.arguments()?;
        if args.iter().any(|arg| self.module.types.is_aggregate(arg.ty)) {
            return Err(self.misuse());
        }
        match (stem, &args[..]) {
            (
                "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline",
                [to, what, len, ..],
            ) => {
                let op = if stem.starts_with("memset") { MemoryOp::Set } else { MemoryOp::Move };
                self.memory_call(op, to.parts[0], what.parts[0], len.parts[0])?;
            }
            // Before LLVM 22 these have their alignment as an argument too.
            ("masked.gather", [addresses, .., mask, otherwise]) if otherwise.ty == ty => {
                return self.gather(addresses, mask, otherwise);
            }
            ("masked.load", [base, .., mask, otherwise]) if otherwise.ty == ty => {
                let addresses = self.lane_addresses(ty, base.parts[0])?;
                return self.gather(&addresses, mask, otherwise);
            }
            ("masked.scatter", [values, addresses, .., mask]) => {
                self.scatter(values, addresses, mask)?
            }
            ("masked.store", [values, base, .., mask]) => {
                let addresses = self.lane_addresses(values.ty, base.parts[0])?;
                self.scatter(values, &addresses, mask)?;
            }
            ("load.relative", [table, offset]) => {
                // The reader has made the table's entries twice as wide.
                let (base, indices) = (table.parts[0], offset.parts[..].into());
                let entry = InstKind::Gep { pointee: Type::I16, base, indices };
                let entry = self.emit(entry, self.opaque_pointer()?);
                return self.load_from(entry, ty);
            }
            (_, [.., vector]) if let Some(op) = stem.strip_prefix("vector.reduce.") => {
                return self.reduce(op, &args, vector, ty);
            }
            (_, [a, b]) if let Some(op) = stem.strip_suffix(".with.overflow") => {
                let results =
                    self.with_overflow(op, a.parts[0], b.parts[0]).ok_or_else(|| self.misuse())?;
                let is_fit = ty
                    == self
                        .module
                        .types
                        .literal_struct(&[self.type_of(results[0]), Type::I1], false);
                return if is_fit {
                    Ok(Operand { ty, parts: results[..].into() })
                } else {
                    Err(self.misuse())
                };
            }
            _ => return self.expand(stem, &args, ty),
        }
        nothing(self)
    }

    fn misuse(&self) -> Diagnostic {
        Diagnostic::at(self.so_far(), "this call does not fit the intrinsic")
    }

    /// Floats are combined in order, from a first argument.
    fn reduce(
        &mut self,
        word: &str,
        args: &[Operand],
        vector: &Operand,
        ty: Type,
    ) -> Result<Operand> {
        if self.keeps_vectors {
            let op =
                ReduceOp::ALL.iter().find(|op| op.keyword() == word).filter(|_| ty == Type::I32);
            let kind =
                InstKind::Reduce { op: *op.ok_or_else(|| self.reread())?, vector: vector.parts[0] };
            return Ok(Operand::whole(ty, self.emit(kind, ty)));
        }
        let lanes: Vec<Value> = args.iter().flat_map(|arg| arg.parts.iter().copied()).collect();
        if lanes.iter().any(|&lane| self.type_of(lane) != ty) {
            return Err(self.misuse());
        }
        let total = lanes[1..].iter().try_fold(lanes[0], |total, &lane| {
            match BinaryOp::ALL.iter().find(|op| op.keyword() == word) {
                Some(&op) => Ok(self.binary_of(op, total, lane)),
                None => self.on_scalars(word, &[total, lane], ty),
            }
        });
        Ok(Operand::whole(ty, total?))
    }

    /// For one that works on each lane alone.
    pub(super) fn expand(&mut self, stem: &str, args: &[Operand], ty: Type) -> Result<Operand> {
        if ty == Type::VOID {
            return Err(unsupported(self.so_far(), &format!("`llvm.{stem}`")));
        }
        args.iter().map(|arg| arg.ty).chain([ty]).try_for_each(|ty| self.not_on_wave(ty))?;
        self.map(ty, args, |parser, args, ty| parser.on_scalars(stem, args, ty))
    }

    fn on_scalars(&mut self, stem: &str, args: &[Value], ty: Type) -> Result<Value> {
        let formula = match args.first().map(|&first| (first, self.type_of(first))) {
            Some((first, _))
                if is_among(stem, "expect expect.with.probability threadlocal.address") =>
            {
                Some(first)
            }
            Some(_) if stem == "is.constant" => Some(Value::Bool(false)),
            Some((_, own)) if own.is_int() && ty.is_int() => self.on_integers(stem, args, ty),
            Some((_, own)) if own.is_float() => self.on_floats(stem, args, ty),
            _ => None,
        };
        let value = formula.or_else(|| self.library_call(stem, args, ty));
        let value = value.ok_or_else(|| unsupported(self.so_far(), &format!("`llvm.{stem}`")))?;
        if self.type_of(value) == ty { Ok(value) } else { Err(self.misuse()) }
    }

    fn library_call(&mut self, stem: &str, args: &[Value], result: Type) -> Option<Value> {
        let own = Some(self.type_of(*args.first()?)).filter(|ty| ty.is_float())?;
        let stem = match stem {
            "minnum" => "fmin",
            "maxnum" => "fmax",
            "roundeven" => "rint",
            _ => stem,
        };
        let name =
            library_function(&format!("{stem}{}", if own == Type::FLOAT { "f" } else { "" }))?.name;
        let declared = match self.symbols.get(name) {
            Some(&(Symbol::Function(id), _))
                if self.module.functions[id].is_declaration() && !self.defined.contains(&id) =>
            {
                Some(id)
            }
            _ => self.added.get(name).copied(),
        };
        let callee = declared.filter(|&id| self.takes(id, args, result)).unwrap_or_else(|| {
            let params =
                args.iter().map(|&arg| Param { ty: self.type_of(arg), name: Name::Unnamed });
            let function = Function {
                name: name.into(),
                params: params.collect(),
                result,
                ..Function::default()
            };
            *self.added.entry(name).insert_entry(self.module.add_function(function)).get()
        });
        Some(
            self.emit(InstKind::Call { callee: Callee::Direct(callee), args: args.into() }, result),
        )
    }
}
