//! Loads and stores of integers. The machine moves 1, 2 or 4 bytes, at any alignment.

use smallvec::smallvec;

use super::words::{Words, ZERO};
use crate::ir::BinaryOp::{And, LShr, Or, Shl};
use crate::ir::Builder;
use crate::ir::{CastOp, InstKind, Type, Value};

/// The offset and type of each access that a value of `bytes` takes.
fn pieces(bytes: u32) -> impl Iterator<Item = (u32, Type)> {
    let piece = move |offset: u32| {
        (offset < bytes).then(|| (offset, Type::int(8 << (bytes - offset).min(4).ilog2())))
    };
    std::iter::successors(piece(0), move |&(offset, ty)| piece(offset + ty.width() / 8))
}

impl Builder<'_> {
    /// A pointer to a `ty` that lies `offset` bytes after `base`. That is a multiple of its size.
    pub(super) fn piece_at(&mut self, base: Value, offset: u32, ty: Type) -> Value {
        let pointer = self.module.types.pointer_to(ty);
        let (base, index) = (self.convert(CastOp::BitCast, base, pointer), 8 * offset / ty.width());
        let indices = smallvec![Value::Int(index as i32)];
        if offset == 0 {
            base
        } else {
            self.compute(InstKind::Gep { pointee: ty, base, indices }, pointer)
        }
    }

    /// With a `mask`, each of its lanes loads for itself.
    pub(super) fn load_words(&mut self, base: Value, mask: Option<Value>, ty: Type) -> Words {
        let mut words = [ZERO; 2];
        for (offset, piece) in pieces(ty.width().div_ceil(8)) {
            let address = self.piece_at(base, offset, piece);
            let loaded = match mask {
                Some(mask) => self.gather(address, mask, piece),
                None => self.load(address, piece),
            };
            let (word, half) = (self.split(loaded)[0], offset as usize / 4);
            let placed = self.with(Shl, word, 8 * (offset % 4));
            words[half] = self.op(Or, words[half], placed);
        }
        if ty.width().is_multiple_of(8) { words } else { self.wrapped(words, ty) }
    }

    pub(super) fn store_words(&mut self, base: Value, mask: Option<Value>, words: Words, ty: Type) {
        for (offset, piece) in pieces(ty.width().div_ceil(8)) {
            let word = self.with(LShr, words[offset as usize / 4], 8 * (offset % 4));
            // The store drops the upper bits anyway.
            let all_ones = Value::Int(piece.wrap(u64::MAX) as i32);
            let masked = self.function.operands_of(And, word);
            let masked = masked.filter(|&(_, kept)| self.function.unsplat(kept) == all_ones);
            let value = self.joined([masked.map_or(word, |(unmasked, _)| unmasked), ZERO], piece);
            let address = self.piece_at(base, offset, piece);
            match mask {
                Some(mask) => _ = self.scatter(value, address, mask),
                None => self.store(value, address),
            }
        }
    }
}
