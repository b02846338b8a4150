//! Arithmetic at compile time. It gives the same bits as the program would at run time: integers
//! wrap, and each float operation rounds to single precision.

use super::operators::{BinaryOp, UnaryOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Int,
    Float,
}

impl Scalar {
    pub fn keyword(self) -> &'static str {
        match self {
            Scalar::Int => "int",
            Scalar::Float => "float",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Constant {
    Int(i32),
    Float(f32),
}

impl Constant {
    pub fn scalar(self) -> Scalar {
        match self {
            Constant::Int(_) => Scalar::Int,
            Constant::Float(_) => Scalar::Float,
        }
    }

    pub fn is_true(self) -> bool {
        self.as_float() != 0.0
    }

    pub fn bits(self) -> u32 {
        match self {
            Constant::Int(value) => value as u32,
            Constant::Float(value) => value.to_bits(),
        }
    }

    pub fn convert(self, to: Scalar) -> Constant {
        match (self, to) {
            (Constant::Float(value), Scalar::Int) => Constant::Int(value as i32),
            (_, Scalar::Float) => Constant::Float(self.as_float()),
            (Constant::Int(_), Scalar::Int) => self,
        }
    }

    fn as_float(self) -> f32 {
        match self {
            Constant::Int(value) => value as f32,
            Constant::Float(value) => value,
        }
    }

    pub fn unary(self, op: UnaryOp) -> Constant {
        match (op, self) {
            (UnaryOp::Plus, _) => self,
            (UnaryOp::Minus, Constant::Int(value)) => Constant::Int(value.wrapping_neg()),
            (UnaryOp::Minus, Constant::Float(value)) => Constant::Float(-value),
            (UnaryOp::BitNot, _) => Constant::Int(!self.bits() as i32),
            (UnaryOp::Not, _) => truth(!self.is_true()),
        }
    }

    /// The value of `self op rhs`, where `rhs` is `None` if it is not constant. That need not
    /// matter to `&&` and `||`. An integer division by zero has no value.
    pub fn binary(self, op: BinaryOp, rhs: Option<Constant>) -> Option<Constant> {
        Some(match op {
            BinaryOp::And => truth(self.is_true() && rhs?.is_true()),
            BinaryOp::Or => truth(self.is_true() || rhs?.is_true()),
            _ => match (self, rhs?) {
                (Constant::Int(a), Constant::Int(b)) => integer_binary(op, a, b)?,
                (a, b) => float_binary(op, a.as_float(), b.as_float())?,
            },
        })
    }
}

fn truth(holds: bool) -> Constant {
    Constant::Int(holds.into())
}

fn integer_binary(op: BinaryOp, a: i32, b: i32) -> Option<Constant> {
    Some(Constant::Int(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div if b != 0 => a.wrapping_div(b),
        BinaryOp::Rem if b != 0 => a.wrapping_rem(b),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::Shl => a.wrapping_shl(b as u32),
        BinaryOp::Shr => a.wrapping_shr(b as u32),
        _ => return compare(op, a, b),
    }))
}

fn float_binary(op: BinaryOp, a: f32, b: f32) -> Option<Constant> {
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        _ => return compare(op, a, b),
    };
    // Which NaN comes out depends on the host, and the output must not.
    Some(Constant::Float(if value.is_nan() { f32::from_bits(0xffc0_0000) } else { value }))
}

fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> Option<Constant> {
    Some(truth(match op {
        BinaryOp::Eq => a == b,
        BinaryOp::Ne => a != b,
        BinaryOp::Lt => a < b,
        BinaryOp::Le => a <= b,
        BinaryOp::Gt => a > b,
        BinaryOp::Ge => a >= b,
        _ => return None,
    }))
}
