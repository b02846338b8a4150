//! The types of variable-length arrays.

use super::{Kind, Ty, Types};

impl Types<'_> {
    pub fn variable_array_of(&mut self, element: Ty, length: usize) -> Ty {
        self.intern(Kind::VariableArray(element.unqualified(), length)).qualified_as(element)
    }

    pub fn has_variable_size(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), Kind::VariableArray(..))
    }

    /// Whether it is such an array, or leads to one through pointers and elements. C calls that
    /// *variably modified*.
    pub fn is_variably_modified(&self, ty: Ty) -> bool {
        let inner = |&ty: &Ty| self.target(ty).filter(|_| self.signature(ty).is_none());
        std::iter::successors(Some(ty), inner).any(|ty| self.has_variable_size(ty))
    }
}
