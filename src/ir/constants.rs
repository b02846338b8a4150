//! Constant numbers: how a [`Value`] holds one of each type, and how to get at its bits.

use super::{Type, Value};

/// Packed, like [`Bits`], so that a [`Value`] takes three words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed)]
pub(crate) struct Integer {
    sign_extended: i64,
    width: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub(crate) struct Bits(u64);

impl Bits {
    pub fn get(self) -> u64 {
        self.0
    }
}

impl Value {
    /// `value`, wrapped to the width of the integer type `ty`.
    pub fn int_of(ty: Type, value: i64) -> Value {
        match ty.int_bits().expect("this is an integer type") {
            1 => Value::Bool(value & 1 == 1),
            32 => Value::Int(value as i32),
            bits => Value::OtherInt(Integer {
                sign_extended: value << (64 - bits) >> (64 - bits),
                width: bits as u8,
            }),
        }
    }

    /// 0, 0.0 or `null`.
    pub fn zero(ty: Type) -> Value {
        Value::from_bits(ty, 0).unwrap_or(Value::Null(ty))
    }

    pub fn double(value: f64) -> Value {
        Value::Double(Bits(value.to_bits()))
    }

    /// The number of type `ty` that has the low bits of `bits`.
    pub fn from_bits(ty: Type, bits: u64) -> Option<Value> {
        match ty {
            Type::FLOAT => Some(Value::Float(bits as u32)),
            Type::DOUBLE => Some(Value::Double(Bits(bits))),
            _ => ty.is_int().then(|| Value::int_of(ty, bits as i64)),
        }
    }

    /// An integer constant of any width, taken as signed. So `true` is -1.
    pub fn integer(self) -> Option<i64> {
        match self {
            Value::Bool(value) => Some(-i64::from(value)),
            Value::Int(value) => Some(value.into()),
            Value::OtherInt(integer) => Some(integer.sign_extended),
            _ => None,
        }
    }

    /// A `float` or `double` constant.
    pub fn real(self) -> Option<f64> {
        match self {
            Value::Float(bits) => Some(f32::from_bits(bits).into()),
            Value::Double(bits) => Some(f64::from_bits(bits.get())),
            _ => None,
        }
    }

    /// The type of a constant number.
    pub fn number_type(self) -> Option<Type> {
        match self {
            Value::Bool(_) => Some(Type::I1),
            Value::Int(_) => Some(Type::I32),
            Value::OtherInt(integer) => Some(Type::int(integer.width.into())),
            Value::Float(_) => Some(Type::FLOAT),
            Value::Double(_) => Some(Type::DOUBLE),
            _ => None,
        }
    }

    /// The bits of a 32-bit constant.
    pub fn bits(self) -> Option<u32> {
        match self {
            Value::Int(value) => Some(value as u32),
            Value::Float(bits) => Some(bits),
            _ => None,
        }
    }

    /// The bits of any constant number or of `null`, extended with zeros.
    pub fn all_bits(self) -> Option<u64> {
        match self {
            Value::Bool(value) => Some(value.into()),
            Value::OtherInt(Integer { sign_extended, width }) => {
                Some(sign_extended as u64 & u64::MAX >> (64 - width))
            }
            Value::Double(bits) => Some(bits.get()),
            Value::Null(_) => Some(0),
            _ => self.bits().map(u64::from),
        }
    }
}
