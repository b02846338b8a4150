//! Pointers as sums. For `int a[9][10]`, the address of `a[i + 1][j]` is `a + 10*i + j + 10`, in
//! scalars. All arithmetic wraps, which changes nothing for an address inside its array.
//!
//! In a vector of pointers, some of the indices are vectors.

use smallvec::SmallVec;

use super::{BinaryOp, Function, InstKind, Types, Value};

/// Bounds the work for each pointer.
const MAX_STEPS: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub root: Value,
    /// Each index with its factor.
    pub terms: SmallVec<[(Value, i32); 2]>,
    pub offset: i32,
}

impl Linear {
    pub fn of(types: &Types, function: &Function, pointer: Value) -> Linear {
        Linear::splitting(types, function, pointer, |_, _| false)
    }

    /// Also takes apart the sums of two variables for which `splits` holds.
    pub fn splitting(
        types: &Types,
        function: &Function,
        pointer: Value,
        splits: impl Fn(Value, Value) -> bool,
    ) -> Linear {
        let mut sum = Linear { root: pointer, terms: SmallVec::new(), offset: 0 };
        let mut pending: SmallVec<[(Value, i32); 8]> = SmallVec::new();
        for _ in 0..MAX_STEPS {
            let Some(InstKind::Gep { pointee, base, indices }) = function.definition(sum.root)
            else {
                break;
            };
            let steps = std::iter::successors(Some(*pointee), |&ty| types.element(ty));
            pending.extend(
                indices
                    .iter()
                    .zip(steps)
                    .map(|(&index, step)| (index, types.scalar_count(step) as i32)),
            );
            sum.root = *base;
        }

        let mut steps = 0;
        while let Some((index, factor)) = pending.pop() {
            steps += 1;
            let index = function.unsplat(index);
            let operation = match function.definition(index) {
                Some(&InstKind::Binary { op, lhs, rhs }) if steps <= MAX_STEPS => {
                    Some((op, function.unsplat(lhs), function.unsplat(rhs)))
                }
                _ => None,
            };
            match (index, operation) {
                (Value::Int(index), _) => {
                    sum.offset = sum.offset.wrapping_add(index.wrapping_mul(factor))
                }
                (_, Some((BinaryOp::Mul, lhs, Value::Int(constant)))) => {
                    pending.push((lhs, factor.wrapping_mul(constant)))
                }
                (_, Some((BinaryOp::Sub, lhs, rhs @ Value::Int(_)))) => {
                    pending.extend([(rhs, factor.wrapping_neg()), (lhs, factor)])
                }
                (_, Some((BinaryOp::Add, lhs, rhs)))
                    if lhs.bits().or(rhs.bits()).is_some() || splits(lhs, rhs) =>
                {
                    pending.extend([(rhs, factor), (lhs, factor)])
                }
                _ => match sum.terms.iter_mut().find(|term| term.0 == index) {
                    Some(term) => term.1 = term.1.wrapping_add(factor),
                    None => sum.terms.push((index, factor)),
                },
            }
        }
        sum
    }

    /// Whether the two differ by a constant.
    pub fn is_parallel_to(&self, other: &Linear) -> bool {
        self.root == other.root && self.terms == other.terms
    }
}

impl Function {
    /// What `pointer` is an element or a row of: a global, an alloca, a parameter, or rarely a phi.
    pub fn root(&self, mut pointer: Value) -> Value {
        while let Some(&InstKind::Gep { base, .. }) = self.definition(pointer) {
            pointer = base;
        }
        pointer
    }
}
