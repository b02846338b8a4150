//! Selects the functions of `math.h` that are instructions of the IR.

use super::Selector;
use crate::ir::{MathOp, Type, Value};
use crate::mir::Opcode::*;
use crate::mir::Operand::{self, Imm};

impl Selector<'_> {
    /// Legalisation has left only the root of a `double`, and no `fabs`.
    pub(super) fn math(&mut self, op: MathOp, value: Value) -> Operand {
        let x = self.operand(value);
        let [on_float, on_double] = match op {
            MathOp::Floor => [V_FLOOR_F32_e32, V_FLOOR_F64_e32],
            MathOp::Ceil => [V_CEIL_F32_e32, V_CEIL_F64_e32],
            MathOp::Trunc => [V_TRUNC_F32_e32, V_TRUNC_F64_e32],
            MathOp::Rint => [V_RNDNE_F32_e32, V_RNDNE_F64_e32],
            MathOp::Sqrt => return self.square_root(x),
            MathOp::Fabs => unreachable!("legalisation has cleared the sign bit instead"),
        };
        self.out.compute(
            if self.scalar_type(value) == Type::FLOAT { on_float } else { on_double },
            &[x],
        )
    }

    /// LLVM's sequence, which rounds correctly. One step of Goldschmidt's method improves the
    /// machine's estimates of the root and of half its reciprocal, and two of Newton's follow. A tiny
    /// operand is scaled up first, so that no step loses bits.
    fn square_root(&mut self, x: Operand) -> Operand {
        const UPPER_WORD_OF_TINY: i32 = 0x1000_0000;
        const ZEROS_AND_INFINITY: i32 = 0x260;
        let [_, high] = self.unpack(x);
        let is_tiny = self.out.compare(V_CMP_GT_U32_e32, Imm(UPPER_WORD_OF_TINY), high);
        let [up, down] = [256, -128].map(|power| self.out.select(is_tiny, Imm(power), Imm(0)));
        let (x, half) =
            (self.out.compute(V_LDEXP_F64_e64, &[x, up]), self.operand(Value::double(0.5)));
        let estimate = self.out.compute(V_RSQ_F64_e32, &[x]);
        let rough = [x, half].map(|it| self.out.compute(V_MUL_F64_pseudo_e32, &[it, estimate]));
        let error = self.negating(0, V_FMA_F64_e64, &[rough[1], rough[0], half]);
        let [mut root, slope] = rough.map(|it| self.out.compute(V_FMA_F64_e64, &[it, error, it]));
        for _ in 0..2 {
            let error = self.negating(0, V_FMA_F64_e64, &[root, root, x]);
            root = self.out.compute(V_FMA_F64_e64, &[error, slope, root]);
        }
        let root = self.out.compute(V_LDEXP_F64_e64, &[root, down]);
        let is_its_own = self.out.compare(V_CMP_CLASS_F64_e32, x, Imm(ZEROS_AND_INFINITY));
        let (own, root) = (self.unpack(x), self.unpack(root));
        let words = [0, 1].map(|half| self.out.select(is_its_own, own[half], root[half]));
        self.pack(words)
    }
}
