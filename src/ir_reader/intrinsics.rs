//! The functions that LLVM knows by name. Each becomes instructions, or a call of the library.

use super::attributes::is_among;
use super::errors::unsupported;
use super::names::Operand;
use super::parser::{Parser, Symbol};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BinaryOp, CastOp, FuncId, InstKind, MathOp, MemoryOp, ReduceOp, Type, Value};
use crate::runtime::{STACK_RELEASE_SYMBOL, STACK_TOP_SYMBOL, VA_START_SYMBOL, library_function};

/// These change nothing that a program computes.
const IGNORED: &str =
    "assume dbg donothing experimental.noalias invariant lifetime prefetch sideeffect va_end";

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
            self.cursor.skip_group()?;
            return nothing(self);
        }
        let args = self.arguments(usize::MAX)?;
        if args.iter().any(|arg| self.high_half(arg.ty).is_some()) {
            return self.refuse_wide(&format!("llvm.{stem}"));
        }
        if args.iter().any(|arg| self.module.types.is_aggregate(arg.ty)) {
            return Err(self.misuse());
        }
        match (stem, &args[..]) {
            (
                "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline",
                [to, what, len, ..],
            ) => {
                let op = if stem.starts_with("memset") { MemoryOp::Set } else { MemoryOp::Move };
                self.out().memory_op(op, to.parts[0], what.parts[0], len.parts[0]);
            }
            ("va_start", [list]) if self.body.function.is_variadic => {
                self.check_va_list()?;
                self.library_call(VA_START_SYMBOL, &list.parts).ok_or_else(|| self.misuse())?;
            }
            ("va_start", _) => return Err(self.misuse()),
            ("va_copy", [to, from]) => {
                self.check_va_list()?;
                let size = Value::int_of(Type::I64, 24);
                self.out().memory_op(MemoryOp::Move, to.parts[0], from.parts[0], size);
            }
            ("stacksave", []) => {
                self.body.saves_stack = true;
                let top =
                    self.library_call(STACK_TOP_SYMBOL, &[]).filter(|&it| self.type_of(it) == ty);
                return top.map(|top| Operand::whole(ty, top)).ok_or_else(|| self.misuse());
            }
            ("stackrestore", [top]) => {
                self.library_call(STACK_RELEASE_SYMBOL, &top.parts).ok_or_else(|| self.misuse())?;
            }
            ("trap" | "debugtrap" | "ubsantrap", _) => _ = self.library_call("abort", &[]),
            ("modf" | "frexp" | "sincos", [x]) if x.ty.is_float() => {
                let parts = self.two_results(stem, x.parts[0])?;
                return self.pair_of(parts, ty);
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
                let entry =
                    self.opaque_pointer().map(|_| self.out().gep(Type::I16, base, indices))?;
                return self.load_from(entry, ty);
            }
            (_, [.., vector]) if let Some(op) = stem.strip_prefix("vector.reduce.") => {
                return self.reduce(op, &args, vector, ty);
            }
            (_, [a, b]) if let Some(op) = stem.strip_suffix(".with.overflow") => {
                let results = self
                    .out()
                    .with_overflow(op, a.parts[0], b.parts[0])
                    .ok_or_else(|| self.misuse())?;
                return self.pair_of(results, ty);
            }
            _ => return self.expand(stem, &args, ty),
        }
        nothing(self)
    }

    fn misuse(&self) -> Diagnostic {
        Diagnostic::at(self.so_far(), "this call does not fit the intrinsic")
    }

    /// A result of two values, which the file says has the type `ty`.
    fn pair_of(&mut self, parts: [Value; 2], ty: Type) -> Result<Operand> {
        let fields = parts.map(|part| self.type_of(part));
        let is_fit = ty == self.module.types.literal_struct(&fields, false);
        if is_fit { Ok(Operand { ty, parts: parts[..].into() }) } else { Err(self.misuse()) }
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
            return Ok(Operand::whole(ty, self.out().emit(kind, ty)));
        }
        let lanes: Vec<Value> = args.iter().flat_map(|arg| arg.parts.iter().copied()).collect();
        if lanes.iter().any(|&lane| self.type_of(lane) != ty) {
            return Err(self.misuse());
        }
        let total = lanes[1..].iter().try_fold(lanes[0], |total, &lane| {
            match BinaryOp::ALL.iter().find(|op| op.keyword() == word) {
                Some(&op) => Ok(self.out().binary(op, total, lane)),
                None => self.on_scalars(word, &[total, lane], ty),
            }
        });
        Ok(Operand::whole(ty, total?))
    }

    /// For one that works on each lane alone.
    pub(super) fn expand(&mut self, stem: &str, args: &[Operand], ty: Type) -> Result<Operand> {
        if ty == Type::VOID || self.module.types.is_aggregate(ty) {
            return Err(unsupported(self.so_far(), &format!("`llvm.{stem}`")));
        }
        if let (Some(op), [x]) = (MathOp::named(stem), args)
            && x.ty == ty
            && self.module.types.lanes(ty).1.is_float()
        {
            return self.map(ty, args, |parser, it, ty| {
                Ok(parser.out().emit(InstKind::Math { op, value: it[0] }, ty))
            });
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
            Some((_, own)) if own.is_int() && ty.is_int() => self.out().on_integers(stem, args, ty),
            Some((_, own)) if own.is_float() => self.out().on_floats(stem, args, ty),
            _ => None,
        };
        let value = formula.or_else(|| self.of_math(stem, args, ty));
        let value = value.ok_or_else(|| unsupported(self.so_far(), &format!("`llvm.{stem}`")))?;
        if self.type_of(value) == ty { Ok(value) } else { Err(self.misuse()) }
    }

    /// One that `math.h` has, if the types are those of the library's function.
    fn of_math(&mut self, stem: &str, args: &[Value], result: Type) -> Option<Value> {
        let own = Some(self.type_of(*args.first()?)).filter(|ty| ty.is_float())?;
        let stem = match (stem, args) {
            ("minnum" | "minimumnum", _) => "fmin",
            ("maxnum" | "maximumnum", _) => "fmax",
            ("roundeven", _) => "rint",
            // LLVM makes this of `pow(10, x)`.
            ("exp10", &[x]) => {
                return self.of_math(
                    "pow",
                    &[Value::from_bits(own, own.rounded(10.0))?, x],
                    result,
                );
            }
            ("lround" | "llround" | "lrint" | "llrint", &[x]) if result.is_int() => {
                let x = self.as_float(x, Type::DOUBLE);
                let rounded = self.library_call(stem, &[x])?;
                return Some(self.out().resized(rounded, result, CastOp::SExt));
            }
            _ => stem,
        };
        self.library_call(&format!("{stem}{}", if own == Type::FLOAT { "f" } else { "" }), args)
    }

    /// C's `modf` and `frexp` store their second results. Both are exact, so the functions on
    /// `double` serve for a `float` too.
    fn two_results(&mut self, stem: &str, x: Value) -> Result<[Value; 2]> {
        let ty = self.type_of(x);
        if stem == "sincos" {
            return Ok([self.on_scalars("sin", &[x], ty)?, self.on_scalars("cos", &[x], ty)?]);
        }
        let stored = if stem == "modf" { Type::DOUBLE } else { Type::I32 };
        let args = [self.as_float(x, Type::DOUBLE), self.temporary(stored)?];
        let first = self.library_call(stem, &args).expect("the library has both");
        let second = self.out().load(args[1], stored);
        let second = if stored.is_float() { self.as_float(second, ty) } else { second };
        Ok([self.as_float(first, ty), second])
    }

    fn as_float(&mut self, value: Value, ty: Type) -> Value {
        let op = if ty == Type::DOUBLE { CastOp::FPExt } else { CastOp::FPTrunc };
        if self.type_of(value) == ty { value } else { self.out().cast(op, value, ty) }
    }

    /// Gives the library's functions the places that the file's declarations have.
    pub(super) fn declare_intrinsic(&mut self, name: &str) {
        match stem(name) {
            "va_start" => _ = self.library_function(VA_START_SYMBOL),
            "stacksave" => _ = self.library_function(STACK_TOP_SYMBOL),
            "stackrestore" => _ = self.library_function(STACK_RELEASE_SYMBOL),
            _ => _ = MemoryOp::of(name).map(|op| self.module.memory_intrinsic(op)),
        }
    }

    /// The file's declaration if that has the right type, and else a new one.
    fn library_function(&mut self, name: &str) -> Option<FuncId> {
        let known = library_function(name)?;
        let declaration = self.module.library_declaration(known);
        Some(match self.symbols.get(name) {
            Some(&(Symbol::Function(id), _))
                if !self.defined.contains(&id)
                    && self.module.functions[id].signature() == declaration.signature() =>
            {
                id
            }
            _ => *self
                .added
                .entry(known.name)
                .or_insert_with(|| self.module.add_function(declaration)),
        })
    }

    /// `None` unless the library has a function of this name that takes these arguments.
    pub(super) fn library_call(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let callee = self.library_function(name)?;
        let result = self.module.functions[callee].result;
        self.takes(callee, args, result).then(|| self.out().call(callee, args.into(), result))
    }
}
