//! Replaces a short `memmove` or `memset` by loads and stores of the fields. For example, `a = b`
//! becomes `a.x = b.x; a.y = b.y`, and [`sroa`](super::sroa) can then make each field a variable.

use smallvec::smallvec;

use crate::ir::{
    Builder, CastOp, Function, InstId, InstKind, MemoryOp, Module, Type, Types, Value,
};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::alias::variable_type;

/// All parts of a copy are in registers at once.
const MAX_PARTS: usize = 16;
const MAX_BYTES: u64 = 8 * MAX_PARTS as u64;

pub(super) fn split(module: &mut Module, function: &mut Function) {
    Builder::rewrite_all(module, function, |out, id| out.split_copy(id).is_none());
}

impl Builder<'_> {
    fn split_copy(&mut self, call: InstId) -> Option<()> {
        let kind = &self.function.insts[call].kind;
        let op = MemoryOp::of(&self.module.functions[kind.callee()?].name)?;
        let InstKind::Call { args, .. } = kind else { return None };
        let (to, what, len) =
            (args[0], args[1], args[2].all_bits().filter(|&len| len <= MAX_BYTES)?);
        let byte = if op == MemoryOp::Set { Some(what.all_bits()?) } else { None };
        let parts =
            Some(self.parts_of_copy([to, what], len)).filter(|parts| parts.len() <= MAX_PARTS)?;

        let value = |&(offset, ty): &(u64, Type)| match byte {
            Some(0) => (offset, Value::zero(ty)),
            Some(byte) => {
                let bits = u64::from_le_bytes([byte as u8; 8]);
                (
                    offset,
                    Value::from_bits(ty, bits).unwrap_or(Value::int_of(Type::I64, bits as i64)),
                )
            }
            None => {
                let address = self.part_at(what, offset as i32, ty);
                (offset, self.load(address, ty))
            }
        };
        for (offset, value) in parts.iter().map(value).collect::<Vec<_>>() {
            let address = self.part_at(to, offset as i32, self.type_of(value));
            self.store(value, address);
        }
        Some(())
    }

    /// The scalars of a variable at either end, with plain integers for the bytes between them.
    fn parts_of_copy(&self, ends: [Value; 2], len: u64) -> Vec<(u64, Type)> {
        let types = &self.module.types;
        let variable = ends.iter().find_map(|&end| {
            let sum =
                Some(Linear::of(types, self.function, end)).filter(|sum| sum.terms.is_empty())?;
            Some((
                variable_type(self.module, self.function, sum.root)?,
                u64::try_from(sum.offset).ok()?,
            ))
        });
        let scalar = |offset| variable.and_then(|(ty, start)| scalar_at(types, ty, start + offset));
        let (mut parts, mut offset) = (Vec::new(), 0);
        while offset < len {
            let gap = (1..4)
                .find(|&size| offset + size == len || scalar(offset + size).is_some())
                .unwrap_or(4);
            let ty = scalar(offset)
                .filter(|&ty| offset + types.size(ty) <= len)
                .unwrap_or(Type::int(8 << gap.ilog2()));
            parts.push((offset, ty));
            offset += types.size(ty);
        }
        parts
    }

    /// A pointer to a `ty` that lies `offset` bytes after `base`.
    pub(super) fn part_at(&mut self, base: Value, offset: i32, ty: Type) -> Value {
        let bytes = self.module.types.pointer_to(Type::I8);
        let base = self.cast(CastOp::BitCast, base, bytes);
        let byte = self.gep(Type::I8, base, smallvec![Value::Int(offset)]);
        let pointer = self.module.types.pointer_to(ty);
        self.cast(CastOp::BitCast, byte, pointer)
    }
}

/// The type of a union says nothing of what it holds, and a pointer could lose a number's bits.
fn scalar_at(types: &Types, ty: Type, offset: u64) -> Option<Type> {
    let mut path = types.members_at(ty, offset);
    let is_union = |ty| {
        types
            .structure(ty)
            .and_then(|it| it.name.as_ref())
            .is_some_and(|name| name.starts_with("union."))
    };
    let (scalar, rest) = path.find(|&(ty, _)| is_union(ty) || !types.is_aggregate(ty))?;
    let fills_its_bytes = u64::from(scalar.width()) == 8 * types.size(scalar);
    (rest == 0 && fills_its_bytes && (scalar.is_number() || types.is_pointer(scalar)))
        .then_some(scalar)
}
