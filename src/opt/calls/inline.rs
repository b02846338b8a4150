//! Inlining: replaces a call by a copy of the callee. That saves the call, and shows the other
//! passes the callee together with its arguments.
//!
//! ```text
//! int twice(int x) { return x + x; }
//! ... y = twice(a) ...              =>    ... y = a + a ...
//! ```
//!
//! Callees come first, so a copy has had its own calls inlined. A call is inlined if the callee is
//! small, or if it is the only call. A callee that is not large is inlined in a loop too, and where it
//! is given a function to call (after Scheifler, "An Analysis of Inline Substitution", 1977). A small
//! recursive function is unfolded into itself a few times. Functions that are left without callers go.

use crate::analysis::loops::Loops;
use crate::ir::{Block, BlockId, Callee, FuncId, Function, InstId, InstKind, Module, Type, Value};
use crate::opt::control::simplifycfg;
use crate::opt::support::fragment::Fragment;
use crate::opt::support::splice::{Spliced, splice};
use crate::runtime::STACK_TAKE_SYMBOL;
use crate::support::id::{PrimaryMap, SecondaryMap};

/// Sizes of callees, in instructions.
const SMALL: usize = 40;
const WORTH_IT_IN_A_LOOP: usize = 250;
const WORTH_IT_ONCE: usize = 5000;
/// The size up to which a recursive function is unfolded, and how often at most.
const UNFOLDED: usize = 130;
const MAX_UNFOLDINGS: usize = 3;
/// All copies together may be this many times the program, and a little more.
const GROWTH: usize = 3;
const LEAST_BUDGET: usize = 4000;
/// Inlined arrays add up in the caller's frame, where they used to take turns.
const MAX_ARRAY_SCALARS: u64 = 1 << 16;
/// Each level of a recursion pays for them, so there they must be a few small structures at most.
const MAX_SCALARS_IN_RECURSION: u64 = 16;
const ARRAY_BUDGET: u64 = 1 << 22;

struct Body {
    fragment: Fragment,
    size: usize,
    array_scalars: u64,
}

impl Body {
    fn of(module: &Module, function: &Function) -> Body {
        let scalars = function.insts_of(BlockId::ENTRY).map(|(_, inst)| match inst.kind {
            InstKind::Alloca(ty, _) => module.types.size(ty).div_ceil(4),
            _ => 0,
        });
        let fragment = Fragment::of(function, &function.blocks.keys().collect::<Vec<_>>());
        Body {
            fragment,
            size: function.size(),
            array_scalars: scalars.fold(0, u64::saturating_add),
        }
    }
}

pub(crate) fn run(module: &mut Module) {
    remove_uncalled(module);
    let graph = module.call_graph();
    let (is_recursive, callers, is_whole) =
        (graph.recursive(), graph.callers(), module.main_of_whole_program().is_some());
    let mut budget =
        LEAST_BUDGET + GROWTH * module.definitions().map(Function::size).sum::<usize>();
    let mut array_budget = ARRAY_BUDGET;
    let take_stack = module.declaration_of(STACK_TAKE_SYMBOL);
    let mut bodies: PrimaryMap<FuncId, Option<Body>> =
        module.functions.keys().map(|_| None).collect();
    for &id in graph.bottom_up.iter() {
        if module.functions[id].is_declaration() {
            continue;
        }
        let mut function = module.take_function(id);
        if graph.callees[id].iter().any(|&callee| bodies[callee].is_some()) {
            let loops = Loops::compute(&function.prune());
            inline_calls(&mut function, |block, callee, args| {
                let body = bodies[callee].as_ref()?;
                let limit = match () {
                    _ if is_whole && callers[callee].len() == 1 => WORTH_IT_ONCE,
                    _ if loops.depth(block) > 0 || is_recursive[id] => WORTH_IT_IN_A_LOOP,
                    _ if args.iter().any(|arg| matches!(arg, Value::Function(_))) => {
                        WORTH_IT_IN_A_LOOP
                    }
                    _ => SMALL,
                };
                let most =
                    if is_recursive[id] { MAX_SCALARS_IN_RECURSION } else { MAX_ARRAY_SCALARS };
                let array_limit = most.min(array_budget);
                (body.size <= limit.min(budget) && body.array_scalars <= array_limit).then(|| {
                    (budget, array_budget) =
                        (budget - body.size, array_budget - body.array_scalars);
                    &body.fragment
                })
            });
        }
        if function.is_variadic || take_stack.is_some_and(|it| graph.callees[id].contains(&it)) {
            // `va_start` needs a call of its own, and variable-length arrays end with the call.
        } else if is_recursive[id] {
            unfold(module, id, &mut function);
        } else if !callers[id].is_empty() && function.size() <= WORTH_IT_ONCE {
            bodies[id] = Some(Body::of(module, &function));
        }
        function.name_new_values();
        module.functions[id] = function;
    }
    remove_uncalled(module);
}

fn unfold(module: &Module, id: FuncId, function: &mut Function) {
    let body = Body::of(module, function);
    for _ in (0..MAX_UNFOLDINGS).filter(|_| body.array_scalars == 0) {
        let calls = function.callees().into_iter().filter(|&callee| callee == id).count();
        if function.size() + calls * body.size <= UNFOLDED {
            inline_calls(function, |_, callee, _| (callee == id).then_some(&body.fragment));
        }
    }
}

/// `choose` is asked about each call that is there at the start.
fn inline_calls<'a>(
    function: &mut Function,
    mut choose: impl FnMut(BlockId, FuncId, &[Value]) -> Option<&'a Fragment>,
) {
    splice(function, |function, call, [home, current], allocas| {
        let InstKind::Call { callee: Callee::Direct(callee), args } = &function.insts[call].kind
        else {
            return None;
        };
        let callee = choose(home, *callee, args)?;
        function.remark(
            call,
            "The callee is small enough, or has no other caller, so it is copied in.",
        );
        Some(inline_call(function, call, callee, current, allocas))
    });
    simplifycfg::simplify(function);
}

/// Ends `block` in a jump to a copy of the callee. Returns the block that goes on, and the result.
fn inline_call(
    function: &mut Function,
    call: InstId,
    callee: &Fragment,
    block: BlockId,
    allocas: &mut Vec<InstId>,
) -> Spliced {
    let (ty, span) = (function.insts[call].ty, function.insts[call].span);
    let mut args = Vec::new();
    function.insts[call].kind.for_each_operand(|value| args.push(value));
    let copy = callee.paste(function, &args);
    let (entry, after) = (copy.block(BlockId::ENTRY), function.blocks.push(Block::default()));
    let jump = function.new_inst(InstKind::Jump(entry), Type::VOID, span);
    function.blocks[block].insts.push(jump);
    allocas.extend(function.take_allocas(entry));

    let mut returned = Vec::new();
    for block in copy.blocks() {
        if let InstKind::Return(value) = *function.exit(block) {
            returned.extend(value.map(|value| (value, block)));
            *function.exit_mut(block) = InstKind::Jump(after);
        }
    }
    let result = (ty != Type::VOID).then(|| function.new_inst(InstKind::Phi(returned), ty, span));
    function.blocks[after].insts.extend(result);
    (after, result.map(Value::Inst))
}

/// Drops the functions that neither `main` nor a pointer leads to.
fn remove_uncalled(module: &mut Module) {
    let Some(main) = module.main_of_whole_program() else { return };
    let mut worklist = module.address_taken();
    // A pointer may have become a constant.
    if !worklist.is_empty() {
        module.fit_calls();
        worklist = module.address_taken();
    }
    let mut is_called: SecondaryMap<FuncId, bool> = SecondaryMap::new();
    worklist.push(main);
    while let Some(id) = worklist.pop() {
        if !std::mem::replace(&mut is_called[id], true) {
            worklist.extend(module.functions[id].callees());
        }
    }
    let mut new_ids: SecondaryMap<FuncId, FuncId> = SecondaryMap::new();
    for (id, function) in
        std::mem::take(&mut module.functions).into_iter().filter(|&(id, _)| is_called[id])
    {
        new_ids[id] = module.functions.push(function);
    }
    for inst in module.functions.values_mut().flat_map(|function| function.insts.values_mut()) {
        if let InstKind::Call { callee: Callee::Direct(callee), .. } = &mut inst.kind {
            *callee = new_ids[*callee];
        }
    }
    module.for_each_value_mut(|value| {
        if let Value::Function(id) = value {
            *id = new_ids[*id];
        }
    });
}
