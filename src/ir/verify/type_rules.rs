//! Which types each instruction takes and gives.

use crate::ir::{
    Callee, CastOp, Function, Inst, InstKind, LANES, Module, Signature, Type, Types, Value,
};

pub(super) fn types_fit(module: &Module, function: &Function, inst: &Inst) -> bool {
    let types = &module.types;
    let type_of = |value| module.type_of(function, value);
    let lanes_of = |value| types.lanes(type_of(value));
    let points_to =
        |pointer, pointee| pointer == Type::PTR || types.pointee(pointer) == Some(pointee);
    let is_value = |ty| types.size(ty) > 0 && !types.is_aggregate(ty);
    let is_scalar = |ty| is_value(ty) && types.lane(ty).is_none();
    let is_masked_access = |data: Type, addresses: Value, mask: Value| {
        let ((count, scalar), (address_count, address)) = (types.lanes(data), lanes_of(addresses));
        count.is_some()
            && (address_count, lanes_of(mask)) == (count, (count, Type::I1))
            && points_to(address, scalar)
    };
    // An operation on vectors has the rules of the one on their lanes.
    let (count, lane) = types.lanes(inst.ty);

    match inst.kind {
        InstKind::Alloca(contents, _) => points_to(inst.ty, contents),
        InstKind::Load { address } => is_value(inst.ty) && points_to(type_of(address), inst.ty),
        InstKind::Store { value, address } => {
            is_value(type_of(value)) && points_to(type_of(address), type_of(value))
        }
        InstKind::Gep { pointee, base, ref indices } => {
            let reached = types.gep_target(pointee, indices);
            let counts = indices.iter().chain([&base]).filter_map(|&value| lanes_of(value).0);
            points_to(lanes_of(base).1, pointee)
                && indices.iter().all(|&index| matches!(lanes_of(index).1, Type::I32 | Type::I64))
                && reached.is_some_and(|reached| points_to(lane, reached))
                && [counts.clone().min(), counts.max()] == [count; 2]
        }
        InstKind::Binary { op, lhs, rhs } => {
            let is_allowed = if op.is_float() { lane.is_float() } else { lane.is_int() };
            is_allowed && [type_of(lhs), type_of(rhs)] == [inst.ty; 2]
        }
        InstKind::FNeg(value) | InstKind::Math { value, .. } => {
            lane.is_float() && type_of(value) == inst.ty
        }
        InstKind::Compare { predicate, lhs, rhs } => {
            let (operand_count, ty) = lanes_of(lhs);
            is_scalar(ty)
                && (type_of(rhs), count, lane) == (type_of(lhs), operand_count, Type::I1)
                && predicate.is_float() == ty.is_float()
        }
        InstKind::Cast { op, value } => match (lanes_of(value), (count, lane)) {
            ((from_count, from), _) if from_count == count => can_cast(types, op, from, lane),
            ((Some(LANES), Type::I1), (None, Type::I32))
            | ((None, Type::I32), (Some(LANES), Type::I1)) => op == CastOp::BitCast,
            _ => false,
        },
        InstKind::Select { condition, if_true, if_false } => {
            is_value(inst.ty)
                && [(None, Type::I1), (count, Type::I1)].contains(&lanes_of(condition))
                && [if_true, if_false].map(type_of) == [inst.ty; 2]
        }
        InstKind::Freeze(value) => is_value(inst.ty) && type_of(value) == inst.ty,
        InstKind::TrailingZeros(value) => [type_of(value), inst.ty] == [Type::I32; 2],
        InstKind::InsertElement { vector, element, index } => {
            count.is_some() && [vector, element, index].map(type_of) == [inst.ty, lane, Type::I32]
        }
        InstKind::ExtractElement { vector, index } => {
            types.lane(type_of(vector)) == Some(inst.ty) && type_of(index) == Type::I32
        }
        InstKind::Broadcast(vector) => count.is_some() && type_of(vector) == inst.ty,
        InstKind::Shuffle { vector, order: Value::Vector(order) } => {
            let is_lane = |lane: &Value| matches!(*lane, Value::Int(it) if (it as u32) < LANES);
            (count, type_of(vector)) == (Some(LANES), inst.ty)
                && module.vectors[order].lanes.iter().filter(|lane| is_lane(lane)).count()
                    == LANES as usize
        }
        InstKind::Shuffle { .. } => false,
        InstKind::Gather { addresses, mask, otherwise } => {
            is_masked_access(inst.ty, addresses, mask) && type_of(otherwise) == inst.ty
        }
        InstKind::Scatter { values, addresses, mask } => {
            is_masked_access(type_of(values), addresses, mask)
        }
        InstKind::Reduce { vector, .. } => {
            inst.ty == Type::I32 && types.lane(type_of(vector)) == Some(Type::I32)
        }
        InstKind::Call { callee, ref args } => {
            let fits = |it: &Signature| it.takes(args.iter().map(|&arg| type_of(arg)), inst.ty);
            match callee {
                Callee::Direct(id) => fits(&module.functions[id].signature()),
                Callee::Indirect(pointer) => {
                    let signature =
                        types.pointee(type_of(pointer)).and_then(|ty| types.signature(ty));
                    signature.map_or(type_of(pointer) == Type::PTR, fits)
                }
            }
        }
        InstKind::Phi(ref incoming) => {
            is_value(inst.ty) && incoming.iter().all(|&(value, _)| type_of(value) == inst.ty)
        }
        InstKind::Jump(_) | InstKind::Unreachable => true,
        InstKind::Branch { condition, .. } => type_of(condition) == Type::I1,
        InstKind::Return(value) => value.map_or(Type::VOID, type_of) == function.result,
    }
}

fn can_cast(types: &Types, op: CastOp, from: Type, to: Type) -> bool {
    let widths = from.int_bits().zip(to.int_bits());
    match op {
        CastOp::ZExt | CastOp::SExt => widths.is_some_and(|(from, to)| from < to),
        CastOp::Trunc => widths.is_some_and(|(from, to)| from > to),
        CastOp::SIToFP | CastOp::UIToFP => from.is_int() && to.is_float(),
        CastOp::FPToSI | CastOp::FPToUI => from.is_float() && to.is_int(),
        CastOp::FPExt => (from, to) == (Type::FLOAT, Type::DOUBLE),
        CastOp::FPTrunc => (from, to) == (Type::DOUBLE, Type::FLOAT),
        CastOp::PtrToInt => types.is_pointer(from) && to.is_int(),
        CastOp::IntToPtr => from.is_int() && types.is_pointer(to),
        CastOp::BitCast => {
            let twins = [[Type::I32, Type::FLOAT], [Type::I64, Type::DOUBLE]];
            types.is_pointer(from) && types.is_pointer(to)
                || twins.iter().any(|&pair| pair == [from, to] || pair == [to, from])
        }
    }
}
