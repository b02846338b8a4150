//! The arguments of `vprintf` and its kin.
//!
//! A `va_list` has the layout that it has on x86-64, but on toyc's engines no argument is in a
//! register. All of them lie where its third field points, in 8 bytes each.

use super::Caller;
use crate::runtime::CType;

/// The offset of `overflow_arg_area`.
const AREA_FIELD: u64 = 8;

/// The program, with the further arguments of a call taken from a list if there is one.
pub(super) struct Further<'c, C> {
    caller: &'c mut C,
    /// Where the list's arguments start, and how many of their bytes have been read.
    list: Option<(u64, u64)>,
}

impl<'c, C: Caller> Further<'c, C> {
    /// With `has_list`, the next argument is a `va_list`.
    pub fn new(caller: &'c mut C, has_list: bool) -> Result<Self, C::Error> {
        let mut list = None;
        if has_list {
            let pointer = caller.argument(CType::Pointer)?;
            list = Some((load_pointer(caller, pointer, AREA_FIELD)?, 0));
        }
        Ok(Further { caller, list })
    }
}

fn load_pointer<C: Caller>(caller: &mut C, start: u64, offset: u64) -> Result<u64, C::Error> {
    let bits = caller.load(start, offset, 8)?;
    Ok(if bits == 0 { 0 } else { bits.wrapping_add(caller.pointer_base()) })
}

impl<C: Caller> Caller for Further<'_, C> {
    type Error = C::Error;

    fn argument(&mut self, ty: CType) -> Result<u64, C::Error> {
        let Some((start, offset)) = self.list else { return self.caller.argument(ty) };
        self.list = Some((start, offset + 8));
        match ty {
            CType::Pointer => load_pointer(self.caller, start, offset),
            _ => self.caller.load(start, offset, 4 * ty.words() as u8),
        }
    }

    fn load(&mut self, start: u64, offset: u64, size: u8) -> Result<u64, C::Error> {
        self.caller.load(start, offset, size)
    }

    fn store(&mut self, start: u64, offset: u64, size: u8, bits: u64) -> Result<(), C::Error> {
        self.caller.store(start, offset, size, bits)
    }

    fn pointer_base(&self) -> u64 {
        self.caller.pointer_base()
    }
}
