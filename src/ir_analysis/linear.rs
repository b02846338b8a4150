//! Pointers as sums. For `int a[9][10]`, the address of `a[i + 1][j]` is `a + 40*i + 4*j + 40`, in
//! bytes. All arithmetic wraps at 32 bits, which changes nothing for an address inside its array.
//!
//! In a vector of pointers, some of the indices are vectors.

use smallvec::SmallVec;

use crate::ir::{BinaryOp, CastOp, Function, InstId, InstKind, Step, Type, Types, Value};

/// Bounds the work for each pointer.
const MAX_STEPS: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub root: Value,
    /// Each index, an `i32` or an `i64`, with its factor.
    pub terms: SmallVec<[(Value, i32); 2]>,
    pub offset: i32,
    /// A number of bytes that divides all that the terms add, even if an index has wrapped.
    pub period: u32,
}

impl Linear {
    pub fn of(types: &Types, function: &Function, pointer: Value) -> Linear {
        Linear::splitting(types, function, pointer, |_, _| true, |_| false)
    }

    /// Takes apart only those sums of two variables for which `splits` holds, and no index for
    /// which `stays_whole` does.
    pub fn splitting(
        types: &Types,
        function: &Function,
        pointer: Value,
        splits: impl Fn(Value, Value) -> bool,
        stays_whole: impl Fn(Value) -> bool,
    ) -> Linear {
        let mut sum = Linear { root: pointer, terms: SmallVec::new(), offset: 0, period: 0 };
        // The offset and the factors have more bits here, to show whether they wrap.
        let (mut offset, mut is_exact, fits) = (0i64, true, |it| i32::try_from(it).is_ok());
        let mut pending: SmallVec<[(Value, i64); 8]> = SmallVec::new();
        for _ in 0..MAX_STEPS {
            let Some(base) = function.pointer_base(sum.root) else { break };
            if let Some(InstKind::Gep { pointee, indices, .. }) = function.definition(sum.root) {
                for step in types.gep_steps(*pointee, indices) {
                    match step {
                        Step::Element { index, stride } => {
                            if index.integer().is_none() {
                                sum.period = gcd(sum.period, stride.try_into().unwrap_or(1));
                            }
                            pending.push((index, stride as i64))
                        }
                        Step::Field { offset: bytes } => offset = offset.wrapping_add(bytes as i64),
                    }
                }
            }
            sum.root = base;
        }

        let mut steps = 0;
        while let Some((index, factor)) = pending.pop() {
            steps += 1;
            is_exact &= fits(factor) && fits(offset);
            let index = function.low_word(function.unsplat(index));
            let operation = match function.definition(index) {
                Some(&InstKind::Binary { op, lhs, rhs })
                    if steps <= MAX_STEPS && !stays_whole(index) =>
                {
                    Some((op, function.unsplat(lhs), function.low_word(function.unsplat(rhs))))
                }
                _ => None,
            };
            match (index, operation) {
                (Value::Int(index), _) => {
                    offset = offset.wrapping_add(factor.wrapping_mul(index.into()))
                }
                (_, Some((BinaryOp::Mul, lhs, Value::Int(constant)))) => {
                    pending.push((lhs, factor.wrapping_mul(constant.into())))
                }
                (_, Some((BinaryOp::Sub, lhs, rhs)))
                    if rhs.integer().is_some() || splits(lhs, rhs) =>
                {
                    pending.extend([(rhs, factor.wrapping_neg()), (lhs, factor)])
                }
                (_, Some((BinaryOp::Add, lhs, rhs)))
                    if lhs.integer().or(rhs.integer()).is_some() || splits(lhs, rhs) =>
                {
                    pending.extend([(rhs, factor), (lhs, factor)])
                }
                _ => match sum.terms.iter_mut().find(|term| term.0 == index) {
                    Some(term) => term.1 = term.1.wrapping_add(factor as i32),
                    None => sum.terms.push((index, factor as i32)),
                },
            }
        }
        is_exact &= fits(offset);
        Linear { offset: offset as i32, period: if is_exact { sum.period } else { 1 }, ..sum }
    }

    /// For two pointers with one root: a number such that their distance is that of their offsets,
    /// plus a multiple of it. A factor may have wrapped, which keeps only its powers of two.
    pub fn modulus_with(&self, other: &Linear) -> u64 {
        let factors = self.terms.iter().chain(&other.terms).fold(0, |all, term| all | term.1);
        let period = u64::from(gcd(self.period, other.period).max(1));
        period << factors.trailing_zeros().saturating_sub(period.trailing_zeros())
    }

    /// Whether the two differ by a constant.
    pub fn is_parallel_to(&self, other: &Linear) -> bool {
        self.root == other.root && self.terms == other.terms
    }
}

pub(crate) fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Function {
    /// The pointer from which a `getelementptr` or a `bitcast` makes `pointer`.
    pub fn pointer_base(&self, pointer: Value) -> Option<Value> {
        match *self.definition(pointer)? {
            InstKind::Gep { base, .. } => Some(base),
            InstKind::Cast { op: CastOp::BitCast, value }
                if self.is_pointer_cast(pointer, value) =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    /// Any other `bitcast` has a number at one end, or has vectors.
    fn is_pointer_cast(&self, result: Value, source: Value) -> bool {
        [result, source].iter().all(|&it| !self.local_type(it).is_some_and(Type::is_number))
    }

    /// What `pointer` points into. In SysY that is a global, an alloca, a parameter or a phi. A long
    /// chain such as `p++; p++; ...` is followed only so far, and the root is then one of its links.
    pub fn root(&self, pointer: Value) -> Value {
        let chain = std::iter::successors(Some(pointer), |&it| self.pointer_base(it));
        chain.take(MAX_STEPS + 1).last().unwrap_or(pointer)
    }

    /// Whether `id` makes a pointer from another, and [`root`](Self::root) follows it to the end.
    pub fn is_traced_pointer(&self, id: InstId) -> bool {
        let root = self.root(Value::Inst(id));
        root != Value::Inst(id) && self.pointer_base(root).is_none()
    }

    /// The `i32` that an `i64` is made from, if there is one. Else `value` itself.
    pub fn low_word(&self, value: Value) -> Value {
        match (value, self.definition(value)) {
            (Value::OtherInt(_), _) if let Some(integer) = value.integer() => {
                Value::Int(integer as i32)
            }
            (_, Some(&InstKind::Cast { op: CastOp::SExt | CastOp::ZExt, value: source }))
                if self.local_type(source) == Some(Type::I32) =>
            {
                source
            }
            _ => value,
        }
    }
}
