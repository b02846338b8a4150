//! What the indices of a `getelementptr` mean.

use super::types::Field;
use super::{Type, Types, Value};

/// What one index of a `getelementptr` adds to the address, in bytes.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Element { index: Value, stride: u64 },
    Field { offset: u64 },
}

impl Step {
    /// The bytes that the steps add, if all their indices are constant.
    pub fn total(mut steps: impl Iterator<Item = Step>) -> Option<i64> {
        steps.try_fold(0i64, |sum, step| {
            Some(sum.wrapping_add(match step {
                Step::Element { index, stride } => index.integer()?.wrapping_mul(stride as i64),
                Step::Field { offset } => offset as i64,
            }))
        })
    }
}

impl Types {
    /// The part of `ty` that `index` leads to.
    fn descend(&self, ty: Type, index: Value) -> Option<(Type, Step)> {
        if let Some(element) = self.element(ty) {
            return Some((element, Step::Element { index, stride: self.size(element) }));
        }
        let Value::Int(index) = index else { return None };
        let &Field { ty, offset } = self.fields(ty).get(usize::try_from(index).ok()?)?;
        Some((ty, Step::Field { offset }))
    }

    /// What a `getelementptr` points to, unless an index leads nowhere.
    pub fn gep_target(&self, pointee: Type, indices: &[Value]) -> Option<Type> {
        indices.iter().skip(1).try_fold(pointee, |ty, &index| Some(self.descend(ty, index)?.0))
    }

    pub fn gep_steps(&self, pointee: Type, indices: &[Value]) -> impl Iterator<Item = Step> {
        let mut reached = None;
        indices.iter().map_while(move |&index| {
            let (ty, step) = match reached {
                None => (pointee, Step::Element { index, stride: self.size(pointee) }),
                Some(ty) => self.descend(ty, index)?,
            };
            reached = Some(ty);
            Some(step)
        })
    }
}
