//! The instructions that LLVM spells as calls of *intrinsics*, functions that it knows by name.

use std::fmt::{Display, from_fn};

use smallvec::{SmallVec, smallvec};

use crate::ir::{Function, Inst, InstKind, Module, Type, TypeKind, Types, Value};

pub(crate) struct IntrinsicCall {
    pub name: String,
    pub args: SmallVec<[Value; 4]>,
}

impl IntrinsicCall {
    /// `None` if `inst` has an opcode of its own.
    pub fn of(module: &Module, function: &Function, inst: &Inst) -> Option<IntrinsicCall> {
        let type_of = |value| suffix(&module.types, module.type_of(function, value));
        let alignment = |data| {
            let lane = module.types.lanes(module.type_of(function, data)).1;
            Value::Int(module.types.align(lane).min(4) as i32)
        };
        let (name, args) = match inst.kind {
            InstKind::Gather { addresses, mask, otherwise } => (
                format!("llvm.masked.gather.{}.{}", type_of(otherwise), type_of(addresses)),
                smallvec![addresses, alignment(otherwise), mask, otherwise],
            ),
            InstKind::Scatter { values, addresses, mask } => (
                format!("llvm.masked.scatter.{}.{}", type_of(values), type_of(addresses)),
                smallvec![values, addresses, alignment(values), mask],
            ),
            InstKind::Reduce { op, vector } => (
                format!("llvm.vector.reduce.{}.{}", op.keyword(), type_of(vector)),
                smallvec![vector],
            ),
            InstKind::TrailingZeros(value) => {
                (format!("llvm.cttz.{}", type_of(value)), smallvec![value, Value::Bool(false)])
            }
            InstKind::Math { op, value } => {
                (format!("llvm.{}.{}", op.keyword(), type_of(value)), smallvec![value])
            }
            _ => return None,
        };
        Some(IntrinsicCall { name, args })
    }
}

/// A type as part of an intrinsic's name: `v32p0i32` is `<32 x i32*>`.
fn suffix(types: &Types, ty: Type) -> impl Display {
    from_fn(move |f| {
        let mut next = Some(ty);
        while let Some(ty) = next.take() {
            match types.kind(ty) {
                TypeKind::Vector { len, .. } => write!(f, "v{len}")?,
                TypeKind::Pointer(_) | TypeKind::OpaquePointer => f.write_str("p0")?,
                TypeKind::Float => f.write_str("f32")?,
                TypeKind::Double => f.write_str("f64")?,
                _ => types.display(ty).fmt(f)?,
            }
            next = types.lane(ty).or(types.pointee(ty));
        }
        Ok(())
    })
}
