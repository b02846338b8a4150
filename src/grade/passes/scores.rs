//! Scores a pass against toyc's own. `docs/teaching.md` has the rules in words.

use std::io;

use super::{Bench, changes};
use crate::analysis::loops::Loops;
use crate::exec::{Interpreter, Limits};
use crate::grade::score::Score;
use crate::grade::verdict::{Finding, Verdict};
use crate::mir::{Inst, Module, Opcode};
use crate::pipeline::{Code, Options};
use crate::run::{Engine, Runnable};

/// Code in a loop counts this many times as much as the code around it, down to a depth.
const LOOP_WEIGHT: u64 = 8;
const MAX_DEPTH: u32 = 4;
/// A run that takes this many times the steps of toyc's has hung.
const PATIENCE: u64 = 100;

/// `None` if the run does not come to its end.
fn executed(bench: &Bench<'_>, runnable: &Runnable<'_>, max_steps: Option<u64>) -> Option<u64> {
    let limits = &bench.trial.limits;
    let max_steps = max_steps.into_iter().chain(limits.max_steps).min();
    let limits = Limits { skips_checks: true, max_steps, ..limits.clone() };
    let run = runnable.run(&mut &bench.trial.input[..], &mut io::sink(), &limits);
    run.result.ok().map(|_| run.stats.instructions)
}

/// By the IR instructions that it saves, of those that toyc's pass saves on the same input. Each run
/// is the program before, after the student's pass, and after toyc's.
pub(super) fn of_optimisation(
    bench: &Bench<'_>,
    pass: &str,
    runs: &[[Code; 3]],
) -> Result<Option<Score>, Finding> {
    let count = |code: &Code| {
        let Code::Ir(module) = code else { return None };
        let program = Interpreter::of_module(module.clone(), &bench.source, &bench.program.options);
        executed(bench, &Runnable::Ir(Box::new(program.ok()?)), None)
    };
    let total = |side: usize| runs.iter().map(|run| count(&run[side])).sum::<Option<u64>>();
    let Some([before, yours, own]) = (|| Some([total(0)?, total(1)?, total(2)?]))() else {
        return Ok(None);
    };
    if own >= before {
        return Ok(Some(Score::new(own, yours, &[("executed instructions", yours, own)])));
    } else if yours < before {
        let (saved, possible) = (before - yours, before - own);
        return Ok(Some(Score::new(
            saved,
            possible,
            &[("executed instructions saved", saved, possible)],
        )));
    }
    let example = runs.iter().find_map(|[before, _, own]| changes::example(before, own));
    let message = format!(
        "the pass saves no executed instruction, where toyc's `{pass}` saves {}",
        before - own
    );
    let example = example.map(|example| format!("for one, it {example}")).unwrap_or_default();
    Err(Finding::new(Verdict::NotDone, message).with(&example))
}

/// By the machine instructions that the whole program executes, with a tenth to spare.
pub(super) fn of_machine_code(bench: &Bench<'_>) -> Option<Score> {
    let count = |options: &Options, max_steps| {
        executed(bench, &Runnable::compile(&bench.source, options, Engine::Gfx).ok()?, max_steps)
    };
    let own = count(&bench.trial.options, None)?;
    let yours = count(&bench.program.options, Some(own.saturating_mul(PATIENCE)))?;
    Some(Score::new(own + own / 10, yours, &[("executed instructions", yours, own)]))
}

/// By the cost of the spills, reloads and copies. toyc's allocator splits live ranges and knows what
/// each callee overwrites, so full marks allow twice its cost, plus 1 for each instruction given.
pub(super) fn of_allocation(before: &Module, after: &Module, own: &Module) -> Score {
    let given = Tally::of(before);
    let [yours, own] = [after, own].map(|module| {
        let Tally { stores, loads, copies, xors, .. } = Tally::of(module);
        let added = |now: Count, then: Count| [0, 1].map(|it| now[it].saturating_sub(then[it]));
        let swaps = added(xors, given.xors);
        [
            added(stores, given.stores),
            added(loads, given.loads),
            [0, 1].map(|it| copies[it] + swaps[it]),
        ]
    });
    let cost = |[spills, reloads, copies]: [Count; 3]| 2 * (spills[1] + reloads[1]) + copies[1];
    let allowed = 2 * cost(own) + given.all[1];
    let measure = |name, index: usize| (name, yours[index][0], own[index][0]);
    let costs = ("cost", cost(yours), cost(own));
    let measures = [measure("spills", 0), measure("reloads", 1), measure("copies", 2), costs];
    Score::new(allowed, cost(yours), &measures)
}

/// How many instructions, and the same with each weighed by the loops around it.
type Count = [u64; 2];

#[derive(Default)]
struct Tally {
    all: Count,
    stores: Count,
    loads: Count,
    copies: Count,
    /// Three of these can swap two registers.
    xors: Count,
}

impl Tally {
    fn of(module: &Module) -> Tally {
        let is_copy = |inst: &Inst| {
            let moves = matches!(inst.opcode, Opcode::V_MOV_B32_e32 | Opcode::S_MOV_B32);
            let bank = |index: usize| Some(inst.operands[index].reg()?.physical()?.0.bank);
            inst.opcode == Opcode::COPY || moves && bank(1).is_some() && bank(0) == bank(1)
        };
        let mut tally = Tally::default();
        for function in module.definitions().filter(|function| !function.is_kernel) {
            let loops = Loops::compute(&function.cfg());
            for (id, block) in &function.blocks {
                let weight = LOOP_WEIGHT.pow(loops.depth(id).min(MAX_DEPTH));
                let add = |count: &mut Count| *count = [count[0] + 1, count[1] + weight];
                for inst in &block.insts {
                    add(&mut tally.all);
                    match (inst.slot_access(), inst.opcode) {
                        (Some(access), _) if access.is_load => add(&mut tally.loads),
                        (Some(_), _) => add(&mut tally.stores),
                        (_, Opcode::V_XOR_B32_e32 | Opcode::S_XOR_B32) => add(&mut tally.xors),
                        _ if is_copy(inst) => add(&mut tally.copies),
                        _ => {}
                    }
                }
            }
        }
        tally
    }
}
