//! What a pass says of its changes, for the views to show.

use std::fmt::Display;

use super::{BlockId, Function, InstId};
use crate::support::source::Span;

/// Why a pass changes the code at `span`, in its own words. The term is LLVM's.
#[derive(Clone)]
pub(crate) struct Remark {
    pub span: Span,
    pub reason: String,
}

impl Function {
    #[inline]
    pub fn remark(&mut self, id: InstId, reason: impl Display) {
        self.remarks.record(|| Remark { span: self.insts[id].span, reason: reason.to_string() });
    }

    /// The same for the function's name, which stands for its parameters too.
    pub fn remark_on_itself(&mut self, reason: impl Display) {
        self.remarks.record(|| Remark { span: self.span, reason: reason.to_string() });
    }

    /// The same for the branch that ends `block`. A loop is known by its test.
    pub fn remark_on_exit(&mut self, block: BlockId, reason: impl Display) {
        if let Some(&exit) = self.blocks[block].insts.last() {
            self.remark(exit, reason);
        }
    }
}
