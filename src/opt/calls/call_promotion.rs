//! Turns a call through a pointer into tests of that pointer and direct calls, which can be inlined.
//!
//! ```text
//!                               if (compare == by_age)       r = by_age(a, b);
//! r = compare(a, b);      =>    else if (compare == by_name) r = by_name(a, b);
//!                               else                         r = compare(a, b);
//! ```
//!
//! The guesses are the functions of the pointer's type whose addresses are taken. The old call stays
//! for any other, so a wrong guess costs only time. (Calder and Grunwald, "Reducing Indirect
//! Function Call Overhead in C++ Programs", 1994.)

use rustc_hash::FxHashMap;

use crate::ir::{
    Block, BlockId, Callee, FuncId, Function, Inst, InstId, InstKind, Module, Predicate, Signature,
    Type, Value,
};
use crate::opt::support::splice::{Spliced, splice};

/// With more, the search that legalisation writes is shorter than a row of tests.
const MAX_GUESSES: usize = 3;

type Guesses = FxHashMap<Signature, Vec<FuncId>>;

pub(crate) fn run(module: &mut Module) {
    let mut by_type: Guesses = FxHashMap::default();
    for id in module.address_taken() {
        let function = &module.functions[id];
        if !function.is_declaration() && !function.is_variadic {
            by_type.entry(function.signature()).or_default().push(id);
        }
    }
    by_type.retain(|_, guesses| guesses.len() <= MAX_GUESSES);
    if !by_type.is_empty() {
        module.each_function(|module, _, function| promote_all(module, function, &by_type));
    }
}

fn promote_all(module: &Module, function: &mut Function, by_type: &Guesses) {
    splice(function, |function, call, [_, current], _| {
        let inst = &function.insts[call];
        let InstKind::Call { callee: Callee::Indirect(pointer), ref args } = inst.kind else {
            return None;
        };
        let params = args.iter().map(|&arg| module.type_of(function, arg)).collect();
        let guesses = by_type.get(&Signature { result: inst.ty, params, is_variadic: false })?;
        (module.functions[guesses[0]].pointer_ty == module.type_of(function, pointer)).then(|| {
            function.remark(call, "Few functions have this type, so each gets a direct call.");
            promote(function, call, guesses, current)
        })
    });
}

/// Ends `block` in the first test.
fn promote(
    function: &mut Function,
    call: InstId,
    guesses: &[FuncId],
    mut block: BlockId,
) -> Spliced {
    let Inst { kind: InstKind::Call { callee: Callee::Indirect(pointer), args }, ty, span, .. } =
        function.insts[call].clone()
    else {
        unreachable!("only a call through a pointer is promoted")
    };
    let append = |function: &mut Function, block: BlockId, kind, ty| {
        let id = function.new_inst(kind, ty, span);
        function.blocks[block].insts.push(id);
        Value::Inst(id)
    };
    let mut calls = Vec::new();
    for &guess in guesses {
        let [if_true, if_false] = [(); 2].map(|()| function.blocks.push(Block::default()));
        let (predicate, rhs) = (Predicate::Eq, Value::Function(guess));
        let test = InstKind::Compare { predicate, lhs: pointer, rhs };
        let condition = append(function, block, test, Type::I1);
        append(function, block, InstKind::Branch { condition, if_true, if_false }, Type::VOID);
        calls.push((Callee::Direct(guess), if_true));
        block = if_false;
    }
    calls.push((Callee::Indirect(pointer), block));

    let (after, mut returned) = (function.blocks.push(Block::default()), Vec::new());
    for (callee, block) in calls {
        let result = append(function, block, InstKind::Call { callee, args: args.clone() }, ty);
        append(function, block, InstKind::Jump(after), Type::VOID);
        returned.push((result, block));
    }
    (after, (ty != Type::VOID).then(|| append(function, after, InstKind::Phi(returned), ty)))
}
