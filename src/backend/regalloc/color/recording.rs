//! Notes the colouring's decisions for the views.

use super::preferences::Hints;
use super::{Assignment, Colorer};
use crate::backend::events::{Choice, Coloring, EdgeCopies};
use crate::mir::{BlockId, Inst, VirtReg};
use crate::support::source::Span;

impl Colorer<'_> {
    pub(super) fn record_choice(&mut self, reg: VirtReg, span: Span, first: u8, hints: Hints) {
        if self.events.is_on() {
            let choice = Choice {
                reg,
                span,
                register: self.limits.class(reg).reg(first),
                motive: self.preferences.motive(reg, first, hints),
                neighbours: self.assignment().map(|(other, _)| other).collect(),
            };
            self.events.record(|| Coloring::Choice(choice));
        }
    }

    pub(super) fn record_edge(
        &mut self,
        from: BlockId,
        join: BlockId,
        wanted: &Assignment,
        insts: &[Inst],
    ) {
        self.events.record_all(|| {
            let moved = wanted.iter().filter(|&&(reg, to)| self.locations[reg] != to);
            moved.map(|&(reg, to)| Coloring::MovedOnEdge {
                reg,
                to: self.limits.class(reg).reg(to),
                join,
            })
        });
        self.events.record(|| Coloring::Copies(EdgeCopies { from, insts: insts.to_vec() }));
    }
}
