//! The IR's type for each of the source's. The IR knows neither signs nor unions.

use super::Lowering;
use crate::frontend::ast::Ty;
use crate::frontend::types::{self, Kind};
use crate::ir::{CastOp, Function, Signature, Type, Value};

impl Lowering<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Ty) -> Type {
        if ty.is_number() { ty.as_number() } else { self.derived_type(ty) }
    }

    fn derived_type(&mut self, ty: Ty) -> Type {
        if let Some(&known) = self.types.get(&ty.index()) {
            return known;
        }
        let lowered = match *self.facts.types.kind(ty) {
            Kind::Basic => Type::VOID,
            Kind::Pointer(target) => self.pointer_to(target),
            Kind::Array(element, len) => {
                let element = self.ty(element);
                self.module.types.array_of(len.unwrap_or(0), element)
            }
            Kind::VariableArray(element, _) => {
                let element = self.ty(element);
                self.module.types.array_of(0, element)
            }
            Kind::Function(ref signature) => {
                let signature = self.signature(signature);
                self.module.types.function_type(signature)
            }
            Kind::Record(_) => {
                let record = self.facts.types.record(ty).expect("this is a record");
                let tag = if record.tag.is_empty() { "anon" } else { record.tag };
                self.module.types.declare_struct(&format!("{}.{tag}", record.keyword()))
            }
        };
        self.types.insert(ty.index(), lowered);
        if self.facts.types.of_library.contains(&ty.unqualified()) {
            self.define_records(&[ty]);
        }
        lowered
    }

    /// The IR has no pointer to `void`.
    pub(super) fn pointer_to(&mut self, target: Ty) -> Type {
        let target = if target.is_void() { Type::I8 } else { self.ty(target) };
        self.module.types.pointer_to(target)
    }

    /// The type of what stands for a value of type `ty`, which for a record is its address.
    pub(super) fn value_type(&mut self, ty: Ty) -> Type {
        if self.is_record(ty) { self.pointer_to(ty) } else { self.ty(ty) }
    }

    /// A record is passed as the address of a copy. For one that is returned, the caller passes the
    /// address of a place, before the other arguments.
    pub(super) fn signature(&mut self, signature: &types::Signature) -> Signature {
        let place = Some(signature.result).filter(|&result| self.is_record(result));
        Signature {
            result: if place.is_some() { Type::VOID } else { self.ty(signature.result) },
            params: place.iter().chain(&signature.params).map(|&ty| self.value_type(ty)).collect(),
            is_variadic: signature.is_variadic || !signature.has_prototype,
        }
    }

    /// Notes what code from another compiler must know, and the IR's types do not say.
    pub(super) fn describe_passing(&mut self, function: Value, signature: &types::Signature) {
        /// x86-64 too returns a larger record through an address.
        const MAX_BYTES_IN_REGISTERS: u64 = 16;
        let Value::Function(id) = function else { return };
        let (types, function) = (&self.facts.types, &mut self.module.functions[id]);
        let has_place = types.record(signature.result).is_some();
        let is_small = types.size(signature.result) <= Some(MAX_BYTES_IN_REGISTERS);
        function.by_address |= u64::from(has_place && is_small);
        let params = function.params.iter_mut().enumerate().skip(has_place.into());
        for ((index, param), &ty) in params.zip(&signature.params) {
            function.by_address |= Function::param_bit(index, types.record(ty).is_some());
            let extension = || if ty.is_signed() { CastOp::SExt } else { CastOp::ZExt };
            param.extension = matches!(param.ty, Type::I8 | Type::I16).then(extension);
        }
    }

    /// A union becomes its most aligned member, and bytes for the rest. An irregular record is only
    /// bytes.
    pub(super) fn define_records(&mut self, records: &[Ty]) {
        let types = &self.facts.types;
        for &ty in records {
            let record = types.record(ty).expect("this is a record");
            let members = record.members.iter().map(|member| member.ty);
            let fields = match members
                .clone()
                .rev()
                .max_by_key(|&own| (types.align(own), types.size(own)))
            {
                _ if record.is_irregular => {
                    vec![self.module.types.array_of(self.size_of(ty) as u32, Type::I8)]
                }
                Some(widest) if record.is_union => {
                    let rest = (self.size_of(ty) - types.size(widest).unwrap_or(0)) as u32;
                    let padding = (rest > 0).then(|| self.module.types.array_of(rest, Type::I8));
                    [self.ty(widest)].into_iter().chain(padding).collect()
                }
                _ => members.map(|own| self.ty(own)).collect::<Vec<_>>(),
            };
            let lowered = self.ty(ty);
            self.module.types.define_struct(lowered, &fields, false);
        }
    }
}
