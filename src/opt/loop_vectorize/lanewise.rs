//! The builder's methods for the vectoriser: variables, masks and indices. As in
//! [`compute`](Builder::compute), an operation is on vectors if any operand is one.

use smallvec::SmallVec;

use super::track::{Key, Track};
use crate::ir::{
    BinaryOp, Builder, Callee, CastOp, Inst, InstId, InstKind, LANES, Predicate, Type, Value,
};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::evolution::polynomial::{Atom, Poly};
use crate::support::source::Span;

/// What changes is kept in variables, for which Mem2Reg finds the phis afterwards.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    address: Value,
    ty: Type,
}

impl Builder<'_> {
    pub(super) fn variable(&mut self, scalar: Type, is_varying: bool, span: Span) -> Variable {
        let ty = if is_varying { self.vector_of(scalar) } else { scalar };
        Variable { address: self.memory(ty, span), ty }
    }

    /// Memory whose phis will have `span`.
    pub(super) fn memory(&mut self, ty: Type, span: Span) -> Value {
        Builder { module: self.module, function: self.function, block: self.block, span }
            .alloca(ty, None)
    }

    /// A variable for one track of an instruction of the original loop.
    pub(super) fn variable_for(
        &mut self,
        (id, track): Key,
        scalar: Type,
        is_varying: bool,
    ) -> Variable {
        let variable = self.variable(scalar, is_varying, self.function.insts[id].span);
        if track == Track::Value {
            self.function.inherit(variable.address, id);
        }
        variable
    }

    /// A variable for `phi`, of the same type as its first value.
    pub(super) fn variable_from(&mut self, value: Value, phi: InstId) -> Variable {
        let variable = self.variable_for((phi, Track::Value), self.type_of(value), false);
        self.set(variable, value);
        variable
    }

    pub(super) fn get(&mut self, Variable { address, ty }: Variable) -> Value {
        self.load(address, ty)
    }

    pub(super) fn set(&mut self, Variable { address, ty }: Variable, value: Value) {
        let value = if self.type_of(value) == ty { value } else { self.splat(value) };
        self.store(value, address);
    }

    /// Only the lanes of `mask` take the new value.
    pub(super) fn set_where(&mut self, mask: Value, variable: Variable, value: Value) {
        let old = self.get(variable);
        let blend = self.blend(mask, value, old);
        self.set(variable, blend);
    }

    pub(super) fn lane_numbers(&mut self) -> Value {
        self.module.vector_constant(Type::I32, (0..LANES as i32).map(Value::Int))
    }

    /// Each lane takes the value of the lane that `source` names for it.
    pub(super) fn shuffle(&mut self, vector: Value, source: impl Fn(u32) -> u32) -> Value {
        let order = self
            .module
            .vector_constant(Type::I32, (0..LANES).map(|lane| Value::Int(source(lane) as i32)));
        self.emit(InstKind::Shuffle { vector, order }, self.type_of(vector))
    }

    /// A copy of `inst`, whose operands have been replaced. The lanes outside `mask` do no harm.
    pub(super) fn widen(&mut self, inst: Inst, mask: Value) -> Value {
        match inst.kind {
            InstKind::Load { address } if self.is_vector(address) => {
                self.gather(address, mask, inst.ty)
            }
            InstKind::Store { value, address } => self.scatter(value, address, mask),
            InstKind::Call { callee, ref args } if args.iter().any(|&arg| self.is_vector(arg)) => {
                self.call_in_turn(callee, args, inst.ty, mask)
            }
            InstKind::Binary { op, lhs, rhs }
                if op.is_division()
                    && !matches!(rhs.integer(), Some(..-1 | 1..))
                    && (self.is_vector(lhs) || self.is_vector(rhs)) =>
            {
                let divisor = self.blend(mask, rhs, Value::int_of(inst.ty, 1));
                self.apply(op, lhs, divisor)
            }
            kind => self.compute(kind, inst.ty),
        }
    }

    /// The library knows only one lane. So a small loop calls it for each lane of `mask`.
    fn call_in_turn(&mut self, callee: Callee, args: &[Value], ty: Type, mask: Value) -> Value {
        let [results, waiting] = [(ty, true), (Type::I32, false)]
            .map(|(ty, varies)| self.variable(ty, varies, self.span));
        let (bits, [top, done]) = (self.ballot(mask), [(); 2].map(|()| self.new_block()));
        self.set(results, Value::Undef(ty));
        self.set(waiting, bits);
        let any = self.test(Predicate::Ne, bits, Value::Int(0));
        self.branch(any, top, done);
        self.block = top;
        let bits = self.get(waiting);
        let lane = self.emit(InstKind::TrailingZeros(bits), Type::I32);
        let args = args.iter().map(|&arg| self.lane_of(arg, lane)).collect();
        let (result, earlier) = (self.emit(InstKind::Call { callee, args }, ty), self.get(results));
        let all = self.with_lane(earlier, lane, result);
        self.set(results, all);
        let below = self.apply(BinaryOp::Add, bits, Value::Int(-1));
        let others = self.apply(BinaryOp::And, bits, below);
        self.set(waiting, others);
        let any = self.test(Predicate::Ne, others, Value::Int(0));
        self.branch(any, top, done);
        self.block = done;
        self.get(results)
    }

    pub(super) fn apply(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        match (op, lhs, rhs) {
            (BinaryOp::Add, Value::Int(0), other) | (BinaryOp::Add, other, Value::Int(0)) => other,
            (BinaryOp::Mul, Value::Int(1), other) | (BinaryOp::Mul, other, Value::Int(1)) => other,
            (BinaryOp::SDiv | BinaryOp::UDiv, other, Value::Int(1))
            | (BinaryOp::And, Value::Bool(true), other) => other,
            (BinaryOp::Add, Value::Int(a), Value::Int(b)) => Value::Int(a.wrapping_add(b)),
            (BinaryOp::Mul, Value::Int(a), Value::Int(b)) => Value::Int(a.wrapping_mul(b)),
            _ => self.compute(InstKind::Binary { op, lhs, rhs }, self.lane_type_of(lhs)),
        }
    }

    pub(super) fn test(&mut self, predicate: Predicate, lhs: Value, rhs: Value) -> Value {
        self.compute(InstKind::Compare { predicate, lhs, rhs }, Type::I1)
    }

    pub(super) fn blend(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        if self.function.unsplat(condition) == Value::Bool(true) {
            return self.splat(if_true);
        }
        let scalar = self.lane_type_of(if_true);
        self.compute(InstKind::Select { condition, if_true, if_false }, scalar)
    }

    /// `a` if it stands to `b` as `predicate` says, else `b`.
    pub(super) fn extremum(&mut self, predicate: Predicate, a: Value, b: Value) -> Value {
        let condition = self.test(predicate, a, b);
        self.blend(condition, a, b)
    }

    /// The lanes of `mask` where `condition` holds. Unlike `and`, this ignores what is undefined in
    /// the others.
    pub(super) fn narrow(&mut self, mask: Value, condition: Value) -> Value {
        self.blend(mask, condition, Value::Bool(false))
    }

    /// Those lanes, and the others of `mask`.
    pub(super) fn partition(&mut self, mask: Value, condition: Value) -> [Value; 2] {
        let holds = self.narrow(mask, condition);
        [holds, self.apply(BinaryOp::Xor, mask, holds)]
    }

    /// A mask as the bits of an integer.
    fn ballot(&mut self, mask: Value) -> Value {
        self.cast(CastOp::BitCast, mask, Type::I32)
    }

    pub(super) fn any(&mut self, mask: Value) -> Value {
        let bits = self.ballot(mask);
        self.test(Predicate::Ne, bits, Value::Int(0))
    }

    pub(super) fn union(&mut self, masks: impl Iterator<Item = Value>) -> Option<Value> {
        masks.reduce(|all, mask| self.apply(BinaryOp::Or, all, mask))
    }

    /// An index may have 64 bits, of which only these matter.
    fn low_word(&mut self, value: Value) -> Value {
        let is_long = self.lane_type_of(value) == Type::I64;
        if is_long {
            self.compute(InstKind::Cast { op: CastOp::Trunc, value }, Type::I32)
        } else {
            value
        }
    }

    /// 32 if none is on.
    pub(super) fn first_lane(&mut self, mask: Value) -> Value {
        let bits = self.ballot(mask);
        self.emit(InstKind::TrailingZeros(bits), Type::I32)
    }

    pub(super) fn polynomial(&mut self, poly: &Poly, value_of: impl Fn(Atom) -> Value) -> Value {
        // The constant comes first in a polynomial, and is best added last.
        let terms: SmallVec<[_; 4]> = poly.terms().collect();
        terms.into_iter().rfold(Value::Int(0), |sum, (product, coefficient)| {
            let product = product.iter().fold(Value::Int(1), |all, &atom| {
                let factor = self.low_word(value_of(atom));
                self.apply(BinaryOp::Mul, all, factor)
            });
            let (op, size) =
                if coefficient == -1 { (BinaryOp::Sub, 1) } else { (BinaryOp::Add, coefficient) };
            let term = self.apply(BinaryOp::Mul, product, Value::Int(size));
            self.apply(op, sum, term)
        })
    }

    /// How many scalars an address is from its root. `value_of` gives each index.
    pub(super) fn index(&mut self, sum: &Linear, value_of: impl Fn(Value) -> Value) -> Value {
        let terms = sum.terms.iter().fold(Value::Int(0), |all, &(index, factor)| {
            let index = self.low_word(value_of(index));
            let term = self.apply(BinaryOp::Mul, index, Value::Int(factor));
            self.apply(BinaryOp::Add, all, term)
        });
        self.apply(BinaryOp::Add, terms, Value::Int(sum.offset))
    }

    /// The address of scalar number `index` from `base`, whatever that points to.
    pub(super) fn element(&mut self, base: Value, index: Value, scalar: Type) -> Value {
        let pointee = self.module.types.pointee(self.type_of(base)).unwrap_or(scalar);
        let ty = self.module.types.pointer_to(scalar);
        if self.module.types.innermost(pointee) != scalar {
            let words = self.compute(InstKind::Cast { op: CastOp::BitCast, value: base }, ty);
            return self.element(words, index, scalar);
        }
        let dimensions = std::iter::successors(self.module.types.element(pointee), |&ty| {
            self.module.types.element(ty)
        });
        let indices = dimensions.map(|_| Value::Int(0)).chain([index]).collect();
        self.compute(InstKind::Gep { pointee, base, indices }, ty)
    }
}
