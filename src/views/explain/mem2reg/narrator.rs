//! Puts each event into words. It decides nothing: every fact here is one that the pass recorded.

use super::allocas::obstacles;
use super::{Change, Role, Step};
use crate::ir::{BlockId, FuncId, Function, FunctionPrinter, InstId, InstKind, Module, Value};
use crate::opt::mem2reg::Event;
use crate::support::id::{EntityRef, SecondaryMap};
use crate::views::explain::names::{Names, glossed};
use crate::views::explain::recording::Promotion;
use crate::views::explain::words::listed;

pub(super) struct Narrator<'a> {
    pub module: &'a Module,
    pub names: &'a Names<'a>,
    /// The function before the pass. Its arena has the phis too, and operands follow the story.
    pub function: Function,
    pub block_of: SecondaryMap<InstId, BlockId>,
    pub replacements: SecondaryMap<InstId, Option<Value>>,
    pub defined_var: SecondaryMap<BlockId, Vec<InstId>>,
    pub steps: Vec<Step>,
    pub phase: usize,
}

impl<'a> Narrator<'a> {
    pub fn new(promotion: &'a Promotion, id: FuncId, names: &'a Names<'a>) -> Self {
        let mut function = promotion.before.functions[id].clone();
        for phi in promotion.after.functions[id].insts.values().skip(function.insts.len()) {
            function.insts.push(crate::ir::Inst { kind: InstKind::Phi(Vec::new()), ..*phi });
        }
        Narrator {
            module: &promotion.before,
            names,
            block_of: function.homes(),
            function,
            replacements: SecondaryMap::new(),
            defined_var: SecondaryMap::new(),
            steps: Vec::new(),
            phase: 0,
        }
    }

    pub fn tell(mut self, events: &[Event]) -> Vec<Step> {
        let mut is_removed: SecondaryMap<InstId, bool> = SecondaryMap::new();
        for event in events {
            if let Event::Removed(alloca) = *event {
                is_removed[alloca] = true;
            }
        }
        let allocas = obstacles(self.module, &self.function, self.names);
        for &(alloca, ref obstacle) in &allocas {
            let note = match is_removed[alloca] {
                true => format!("{} can be promoted", self.lvalue(alloca)),
                false => format!("{} cannot be promoted: {obstacle}", self.lvalue(alloca)),
            };
            self.about_inst(alloca, note);
        }
        self.tell_of_global_variables();

        self.phase = 1;
        self.tell_forwarding(events);
        self.phase = 2;
        self.tell_placement(events);
        self.phase = 3;
        self.tell_counting(events);
        self.phase = 4;
        self.tell_walk(events);

        self.phase = 5;
        for &(alloca, ref obstacle) in &allocas {
            if is_removed[alloca] {
                let step = self.about_inst(alloca, format!("{} is removed", self.lvalue(alloca)));
                step.changes.push(Change::Delete { inst: alloca.index() });
            } else {
                self.about_inst(alloca, format!("{} stays: {obstacle}", self.lvalue(alloca)));
            }
        }
        self.steps
    }

    fn tell_of_global_variables(&mut self) {
        let mut globals = Vec::new();
        for (_, inst) in self.function.all_insts() {
            inst.kind.for_each_operand(|value| {
                if let Value::Global(id) = value {
                    globals.push(id);
                }
            });
        }
        globals.sort_unstable();
        globals.dedup();
        for id in globals {
            let note =
                "cannot be promoted: it is a global variable, which other functions can reach";
            self.say(self.value(Value::Global(id)), note.into());
        }
    }

    pub fn say(&mut self, subject: String, note: String) -> &mut Step {
        self.steps.push(Step { phase: self.phase, subject, note, ..Step::default() });
        self.steps.last_mut().expect("a step was just added")
    }

    pub fn about_block(&mut self, block: BlockId, role: Role, note: String) -> &mut Step {
        let step = self.say(self.label(block), note);
        (step.block, step.role) = (Some(block.index()), role);
        step
    }

    pub fn about_inst(&mut self, inst: InstId, note: String) -> &mut Step {
        let block = self.block_of[inst];
        let step = self.say(self.text(inst), note);
        (step.block, step.inst) = (Some(block.index()), Some(inst.index()));
        step
    }

    /// The change for a load whose uses get `value`.
    pub fn replace(&mut self, load: InstId, value: Value) -> Change {
        self.replacements[load] = Some(self.current(value));
        Change::Replace {
            name: self.value(Value::Inst(load)),
            value: self.value(self.current(value)),
        }
    }

    /// What stands for `value` now. The pass itself rewrites the uses only at its end.
    pub fn current(&self, mut value: Value) -> Value {
        while let Value::Inst(load) = value
            && let Some(next) = self.replacements[load]
        {
            value = next;
        }
        value
    }

    fn printer(&self) -> FunctionPrinter<'_> {
        FunctionPrinter { module: self.module, function: &self.function }
    }

    pub fn text(&self, inst: InstId) -> String {
        self.printer().inst(inst).to_string().trim_end().to_owned()
    }

    pub fn value(&self, value: Value) -> String {
        self.printer().value(value).to_string()
    }

    pub fn label(&self, block: BlockId) -> String {
        self.printer().label(block).to_string().split_off(1)
    }

    pub fn labels(&self, blocks: &[BlockId]) -> String {
        listed(blocks.iter().map(|&block| self.label(block)))
    }

    /// Such as `%op1 (a)`.
    pub fn lvalue(&self, alloca: InstId) -> String {
        let address = Value::Inst(alloca);
        glossed(self.value(address), self.names.meaning(&self.function, address))
    }

    /// Such as `a`.
    pub fn short_name(&self, alloca: InstId) -> String {
        let variable = self.names.variable(&self.function, Value::Inst(alloca));
        variable.map_or_else(|| self.value(Value::Inst(alloca)), |variable| variable.name)
    }
}
