//! Whether toyc's own pass has found something to do, and an example of it.

use rustc_hash::FxHashSet;

use crate::ir::{self, InstKind, Name};
use crate::mir::{self, Operand};
use crate::pipeline::Code;

/// Each instruction's place and kind, and its text. Of IR, the jumps, the phis and the operands are
/// left out: a pass that has only prepared its ground, say by giving a loop a preheader, has done
/// nothing that another must do too.
fn outline(code: &Code) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    match code {
        Code::Ir(module) => module.definitions().for_each(|function| {
            let at = ir::FunctionPrinter { module, function };
            for block in function.blocks.keys() {
                let is_work =
                    |it: &ir::Inst| !matches!(it.kind, InstKind::Phi(_) | InstKind::Jump(_));
                lines.extend(function.insts_of(block).filter(|it| is_work(it.1)).map(
                    |(id, inst)| {
                        let name = (inst.name != Name::Unnamed)
                            .then(|| at.value(ir::Value::Inst(id)).to_string());
                        let key = format!(
                            "{} {} {} {name:?}",
                            function.name,
                            at.label(block),
                            inst.kind.opcode()
                        );
                        (key, at.inst(id).to_string())
                    },
                ));
            }
        }),
        Code::Mir(module) => module.definitions().for_each(|function| {
            let at = mir::FunctionPrinter { module, function };
            for (id, block) in &function.blocks {
                lines.extend(block.insts.iter().map(|inst| {
                    let text = at.brief(inst).to_string();
                    (format!("{} {} {text}", function.name, at.operand(Operand::Block(id))), text)
                }));
            }
        }),
    }
    lines
}

/// The end of a sentence about the pass that has made `after`. `None` if it has done nothing.
pub(super) fn example(before: &Code, after: &Code) -> Option<String> {
    let [old, new] = [before, after].map(outline);
    let only_in = |lines: &[(String, String)], others: &[(String, String)]| {
        let others = FxHashSet::from_iter(others.iter().map(|(key, _)| key));
        lines.iter().find(|(key, _)| !others.contains(key)).map(|(_, text)| text.clone())
    };
    let gone = only_in(&old, &new).map(|text| format!("deletes, moves or changes `{text}`"));
    let added = || only_in(&new, &old).map(|text| format!("adds `{text}`"));
    let moved = || {
        let first = old.iter().zip(&new).find(|(old, new)| old.0 != new.0);
        first.map(|(_, (_, text))| format!("moves `{text}`"))
    };
    gone.or_else(added).or_else(moved)
}
