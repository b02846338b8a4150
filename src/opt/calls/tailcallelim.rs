//! Turns a function's last call to itself into a jump to its start.
//!
//! ```text
//! int f(int n) {                          int f(int n) {
//!   if (n == 0) return 1;           =>      int product = 1;
//!   return n * f(n - 1);                    while (n != 0) { product *= n; n = n - 1; }
//! }                                         return product * 1; }
//! ```
//!
//! One integer `+` or `*` may follow the call. It moves into an *accumulator*, since the order of
//! those does not matter (Burstall and Darlington, "A Transformation System for Developing
//! Recursive Programs", 1977).

use crate::ir::{
    BinaryOp, Block, BlockId, Builder, Callee, CastOp, FuncId, Function, InstId, InstKind, Module,
    Replacements, Type, Value,
};
use crate::opt::support::alias::declared_effects;
use crate::runtime::Effects;

pub(crate) fn run(module: &mut Module) {
    let hides_pointers = module.definitions().any(|function| {
        function.all_insts().any(|(_, inst)| hides_pointer(module, function, &inst.kind))
    });
    module.each_function(|module, id, function| {
        if function.is_variadic || !function.callees().contains(&id) {
            return;
        }
        // The next trip reuses this one's arrays, so it must not be given them, or find them in memory.
        let has_arrays = function
            .insts_of(BlockId::ENTRY)
            .any(|(_, inst)| matches!(inst.kind, InstKind::Alloca(..)));
        if has_arrays && hides_pointers {
            return;
        }
        duplicate_returns(function);
        let may_be_local = |&value: &Value| {
            has_arrays
                && module.types.is_pointer(module.type_of(function, value))
                && function.root(value).inst().is_some()
        };
        let mut calls: Vec<TailCall> =
            function.blocks.keys().filter_map(|block| tail_call(function, id, block)).collect();
        let op = calls.iter().find_map(|call| Some(call.then?.0));
        calls.retain(|call| {
            !call.args.iter().any(may_be_local) && call.then.is_none_or(|(own, _)| Some(own) == op)
        });
        // A function that never returns is better off running out of stack than running forever.
        let returns = function
            .blocks
            .keys()
            .filter(|&block| matches!(function.exit(block), InstKind::Return(_)));
        if !calls.is_empty() && returns.count() > calls.len() {
            for call in &calls {
                function.remark_on_exit(
                    call.block,
                    "The function calls itself last, so it can jump to its start.",
                );
            }
            make_loop(module, function, calls, op);
        }
    });
}

/// Whether the instruction may leave a pointer to a local array where a later call can find it.
fn hides_pointer(module: &Module, function: &Function, kind: &InstKind) -> bool {
    let is_pointer = |value| module.types.is_pointer(module.type_of(function, value));
    match *kind {
        InstKind::Store { value, .. } => is_pointer(value),
        InstKind::Cast { op, .. } => op == CastOp::PtrToInt,
        InstKind::Call { ref args, .. } => {
            // The body of a definition is looked at like any other.
            let keeps = |callee: &Function| match callee.is_declaration() {
                true => declared_effects(callee).contains(Effects::KEEPS),
                false => callee.is_variadic,
            };
            args.iter().any(|&arg| is_pointer(arg) && !function.root(arg).is_constant())
                && kind.callee().is_none_or(|callee| keeps(&module.functions[callee]))
        }
        _ => false,
    }
}

/// The front end ends a function in one block. This gives each path a `ret` of its own.
fn duplicate_returns(function: &mut Function) {
    let cfg = function.prune();
    for block in cfg.reverse_postorder().into_iter().rev() {
        let InstKind::Return(result) = *function.exit(block) else { continue };
        let phis = function.phis(block);
        if phis.len() + 1 < function.blocks[block].insts.len() {
            continue;
        }
        let paths: Vec<(Option<Value>, BlockId)> = match result
            .and_then(Value::inst)
            .filter(|phi| phis.contains(phi))
        {
            Some(phi) => {
                function.incoming(phi).iter().map(|&(value, from)| (Some(value), from)).collect()
            }
            None => cfg.predecessors[block].iter().map(|&from| (result, from)).collect(),
        };
        for (value, from) in paths {
            if let InstKind::Jump(_) = function.exit(from) {
                *function.exit_mut(from) = InstKind::Return(value);
            } else {
                let own = function.new_block(
                    InstKind::Return(value),
                    function.insts[function.terminator(block)].span,
                );
                function.retarget(from, block, own);
            }
        }
    }
    function.prune();
}

struct TailCall {
    block: BlockId,
    args: Vec<Value>,
    /// What is done to the result before it is returned.
    then: Option<(BinaryOp, Value)>,
}

fn tail_call(function: &Function, id: FuncId, block: BlockId) -> Option<TailCall> {
    let InstKind::Return(mut result) = *function.exit(block) else { return None };
    let mut before = function.insts_of(block).rev().skip(1);
    let (mut last, mut then) = (before.next()?, None);
    if let InstKind::Binary { op: op @ (BinaryOp::Add | BinaryOp::Mul), lhs, rhs } = last.1.kind
        && result == Some(Value::Inst(last.0))
        && lhs != rhs
    {
        last = before.next()?;
        let (own, other) = if lhs == Value::Inst(last.0) { (lhs, rhs) } else { (rhs, lhs) };
        (result, then) = (Some(own), Some((op, other)));
    }
    let InstKind::Call { callee: Callee::Direct(callee), args } = &last.1.kind else { return None };
    (*callee == id && result.is_none_or(|result| result == Value::Inst(last.0))).then(|| TailCall {
        block,
        args: args.clone(),
        then,
    })
}

fn make_loop(
    module: &mut Module,
    function: &mut Function,
    calls: Vec<TailCall>,
    op: Option<BinaryOp>,
) {
    let (entry, span) = (BlockId::ENTRY, function.span);
    let mut starts: Vec<(Value, Type)> = function
        .params
        .iter()
        .zip(0..)
        .map(|(param, index)| (Value::Param(index), param.ty))
        .collect();
    starts.extend(
        op.map(|op| {
            (Value::int_of(function.result, (op == BinaryOp::Mul).into()), function.result)
        }),
    );
    let phis: Vec<InstId> = starts
        .iter()
        .map(|&(value, ty)| function.new_inst(InstKind::Phi(vec![(value, entry)]), ty, span))
        .collect();
    for (&phi, param) in phis.iter().zip(&function.params) {
        function.insts[phi].origin = param.origin;
    }
    let current = |value| {
        if let Value::Param(index) = value { Value::Inst(phis[index as usize]) } else { value }
    };
    for &id in function.blocks.values().flat_map(|block| &block.insts) {
        function.insts[id].kind.for_each_operand_mut(|value| *value = current(*value));
    }

    let mut allocas = function.take_allocas(entry);
    let body =
        Block { insts: std::mem::take(&mut function.blocks[entry].insts), ..Block::default() };
    let header = function.blocks.push(body);
    allocas.push(function.new_inst(InstKind::Jump(header), Type::VOID, span));
    function.blocks[entry].insts = allocas;
    function.rename_predecessors(|block| if block == entry { header } else { block });
    function.blocks[header].insts.splice(0..0, phis.iter().copied());

    let accumulator = op.and(phis.last().copied()).map(Value::Inst);
    for TailCall { block, args, then } in calls {
        let insts = &mut function.blocks[block].insts;
        insts.drain(insts.len() - 2 - usize::from(then.is_some())..insts.len() - 1);
        *function.exit_mut(block) = InstKind::Jump(header);
        let total = accumulator.map(|total| {
            then.map_or(total, |(op, other)| {
                Builder::before_exit(module, function, block).binary(op, total, current(other))
            })
        });
        for (&phi, value) in phis.iter().zip(args.into_iter().map(current).chain(total)) {
            function.incoming_mut(phi).push((value, block));
        }
    }
    for block in function.blocks.keys() {
        if let (&InstKind::Return(Some(value)), Some((op, total))) =
            (function.exit(block), op.zip(accumulator))
        {
            let mut out = Builder::before_exit(module, function, block);
            let result = out.binary(op, total, value);
            out.end_with(InstKind::Return(Some(result)));
        }
    }
    // A parameter that is only handed on needs no phi, which would hide it from `deadargelim`.
    let mut unchanged = Replacements::default();
    for (&phi, index) in phis.iter().zip(0..function.params.len() as u32) {
        if function.incoming(phi)[1..].iter().all(|&(value, _)| value == Value::Inst(phi)) {
            unchanged.insert(phi, Value::Param(index));
            function.blocks[header].insts.retain(|&id| id != phi);
        }
    }
    unchanged.apply(function);
}
