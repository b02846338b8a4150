//! The limit on a vector instruction's scalar inputs (RDNA4 ISA, 7.2).

use super::{Operand, Reg, RegClasses};

/// It brings the vector unit two different SGPRs, or one and a literal.
#[derive(Default)]
pub(crate) struct ConstantBus([Option<Operand>; 2]);

impl ConstantBus {
    /// Whether the instruction can have `source` beside those that were admitted before.
    pub fn admits(&mut self, classes: &RegClasses, source: Operand) -> bool {
        let source = source.without_flags();
        let is_scalar =
            source.reg().is_some_and(|reg| reg != Reg::Null) && !classes.is_vgpr(source);
        if !is_scalar && !source.is_literal() || self.0.contains(&Some(source)) {
            return true;
        }
        let is_second_literal =
            source.is_literal() && self.0.iter().flatten().any(|other| other.is_literal());
        let free = self.0.iter_mut().find(|place| place.is_none()).filter(|_| !is_second_literal);
        free.map(|place| *place = Some(source)).is_some()
    }
}
