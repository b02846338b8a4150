//! The story of `valueDefineCounting` and `valueForwarding`.

use super::narrator::Narrator;
use super::{Change, Role};
use crate::ir::{BlockId, InstId, InstKind, Value};
use crate::opt::mem2reg::Event;
use crate::support::id::{EntityRef, SecondaryMap};
use crate::views::explain::words::listed;

pub(super) const VALUE_STATUS: &str = "value_status";

impl Narrator<'_> {
    pub fn tell_counting(&mut self, events: &[Event]) {
        for event in events {
            let Event::DefinedVar(defined_var) = event else { continue };
            for (block, lvalues) in defined_var.iter().filter(|(_, lvalues)| !lvalues.is_empty()) {
                let (key, value) = (self.label(block), self.lvalues(lvalues));
                let step = self.about_block(block, Role::Line, format!("defines {value}"));
                step.changes.push(Change::Set { table: "defined_var", key, value });
            }
            self.defined_var.clone_from(defined_var);
        }
    }

    pub fn tell_walk(&mut self, events: &[Event]) {
        let (mut path, mut block) = (Vec::new(), BlockId::ENTRY);
        let mut operand_counts: SecondaryMap<InstId, usize> = SecondaryMap::new();
        for event in events {
            match *event {
                Event::Enter { block: next, is_reachable } => {
                    self.tell_entry(next, path.last().copied(), is_reachable);
                    path.extend(is_reachable.then_some(next));
                    block = next;
                }
                Event::Push { by, lvalue, value } => self.tell_push(by, lvalue, value),
                Event::Read { load, lvalue, value } => self.tell_read(load, lvalue, value),
                Event::Dropped(store) => {
                    let step = self.about_inst(store, "never runs, and is deleted".into());
                    step.changes.push(Change::Delete { inst: store.index() });
                }
                Event::Operand { phi, lvalue, join, value } => {
                    self.tell_operand(phi, lvalue, [block, join], value, operand_counts[phi] == 0);
                    operand_counts[phi] += 1;
                }
                Event::Leave(block) => {
                    path.pop();
                    self.tell_exit(block);
                }
                _ => {}
            }
        }
    }

    fn tell_entry(&mut self, block: BlockId, parent: Option<BlockId>, is_reachable: bool) {
        let note = match parent {
            Some(parent) => format!("entered from {}", self.label(parent)),
            None if is_reachable => "the walk starts here".into(),
            None => "no path leads here, so every variable is undef".into(),
        };
        let step = self.about_block(block, Role::Heading, note);
        step.changes.extend(is_reachable.then_some(Change::Enter { block: block.index() }));
    }

    fn tell_push(&mut self, by: InstId, lvalue: InstId, value: Value) {
        let (key, value) = (self.lvalue(lvalue), self.current(value));
        let is_store = match &mut self.function.insts[by].kind {
            InstKind::Store { value: rvalue, .. } => {
                *rvalue = value;
                true
            }
            _ => false,
        };
        let value = self.value(value);
        let step = self.about_inst(by, format!("pushes {value} for {key}"));
        step.changes.push(Change::Push { table: VALUE_STATUS, key, value });
        step.changes.extend(is_store.then_some(Change::Delete { inst: by.index() }));
    }

    fn tell_read(&mut self, load: InstId, lvalue: InstId, value: Value) {
        let note = format!("is replaced by {}", self.top(lvalue, value));
        let changes = vec![self.replace(load, value), Change::Delete { inst: load.index() }];
        self.about_inst(load, note).changes = changes;
    }

    fn tell_operand(
        &mut self,
        phi: InstId,
        lvalue: InstId,
        [from, join]: [BlockId; 2],
        value: Value,
        is_first: bool,
    ) {
        let subject = format!("{} in {}", self.text(phi), self.label(join));
        let text = format!(
            "{} [ {}, %{} ]",
            if is_first { "" } else { "," },
            self.value(self.current(value)),
            self.label(from)
        );
        let variable = self.short_name(lvalue);
        let step = self.about_inst(phi, format!("takes {}", self.top(lvalue, value)));
        step.subject = subject;
        step.related.push(from.index());
        step.changes.push(Change::Phi { block: join.index(), inst: phi.index(), variable, text });
    }

    fn tell_exit(&mut self, block: BlockId) {
        let lvalues = &self.defined_var[block];
        let pop = |&lvalue| Change::Pop { table: VALUE_STATUS, key: self.lvalue(lvalue) };
        let changes =
            lvalues.iter().map(pop).chain([Change::Leave { block: block.index() }]).collect();
        let note = match lvalues[..] {
            [] => "left, with nothing to pop".into(),
            _ => format!("left, which pops its defined_var: {}", self.lvalues(lvalues)),
        };
        self.about_block(block, Role::Heading, note).changes = changes;
    }

    fn top(&self, lvalue: InstId, value: Value) -> String {
        match self.current(value) {
            Value::Undef(_) => format!("undef: {} has no value on this path", self.lvalue(lvalue)),
            value => format!("{}, the top for {}", self.value(value), self.lvalue(lvalue)),
        }
    }

    fn lvalues(&self, lvalues: &[InstId]) -> String {
        listed(lvalues.iter().map(|&lvalue| self.lvalue(lvalue)))
    }
}
