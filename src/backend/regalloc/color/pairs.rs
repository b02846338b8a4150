//! A value of two words needs an even register and the next. If each free register has a partner
//! that is taken, a value of one word moves from beside one of them into another.

use super::Colorer;
use crate::mir::{Inst, RegSet};
use crate::support::source::Span;

impl Colorer<'_> {
    pub(super) fn free_a_pair_for(&mut self, inst: &Inst, out: &mut Vec<Inst>) {
        let limits = self.limits;
        if limits.has_pairs && limits.values(inst.defs()).any(|(reg, _)| limits.width(reg) == 2) {
            self.free_a_pair(limits.registers, inst.span, out);
        }
    }

    /// Sees to it that two of `allowed` are free and form a pair.
    pub(super) fn free_a_pair(&mut self, allowed: RegSet, span: Span, out: &mut Vec<Inst>) {
        let free = self.free & allowed;
        if free.whole_pairs().lowest().is_some() {
            return;
        }
        let mut partners = (free & allowed.whole_pairs()).iter().map(|number| number ^ 1);
        let (single, number) = partners
            .find_map(|number| Some((self.occupant(number)?, number)))
            .expect("spilling leaves room for a pair");
        self.move_aside(single, allowed - RegSet::from_iter([number ^ 1]), span, out);
    }
}
