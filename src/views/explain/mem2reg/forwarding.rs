//! The story of `insideBlockForwarding`.

use super::narrator::Narrator;
use super::{Change, Role};
use crate::ir::{InstId, Value};
use crate::opt::mem2reg::Event;
use crate::support::id::EntityRef;
use crate::support::text::counted;

/// The tables that start empty in each block.
pub(super) const BLOCK_TABLES: [&str; 4] =
    ["defined_list", "new_value", "forward_list", "delete_list"];

impl Narrator<'_> {
    pub fn tell_forwarding(&mut self, events: &[Event]) {
        for group in events.split_inclusive(|event| matches!(event, Event::Forwarded(_))) {
            let [accesses @ .., Event::Forwarded(block)] = group else { continue };
            if accesses.is_empty() {
                continue;
            }
            let heading = self.about_block(*block, Role::Heading, "the tables start empty".into());
            heading.changes.extend(BLOCK_TABLES.map(|table| Change::Clear { table }));

            let (mut loads, mut stores, mut changes) = (Vec::new(), Vec::new(), Vec::new());
            for event in accesses {
                match *event {
                    Event::Store { store, lvalue, rvalue, value, overwrites } => {
                        self.tell_store(store, lvalue, [rvalue, value], overwrites);
                        stores.extend(overwrites);
                    }
                    Event::Load { load, lvalue, value } => {
                        self.tell_load(load, lvalue, value);
                        changes.extend(value.map(|value| self.replace(load, value)));
                        loads.extend(value.map(|_| load));
                    }
                    _ => unreachable!("step 1 meets only loads and stores"),
                }
            }
            let note = match (loads.len(), stores.len()) {
                (0, 0) => "nothing to delete".into(),
                (loads, stores) => {
                    format!("deletes {} and {}", counted(loads, "load"), counted(stores, "store"))
                }
            };
            let deleted = loads.into_iter().chain(stores);
            changes.extend(deleted.map(|inst| Change::Delete { inst: inst.index() }));
            self.about_block(*block, Role::Summary, note).changes = changes;
        }
    }

    fn tell_store(
        &mut self,
        store: InstId,
        lvalue: InstId,
        [rvalue, value]: [Value; 2],
        overwrites: Option<InstId>,
    ) {
        let (key, new_value) = (self.lvalue(lvalue), self.value(value));
        let mut note = format!("{key} is now {new_value}");
        if rvalue != value {
            let load = self.value(rvalue);
            note += &format!(", since {load} is in forward_list and is deleted");
        }
        let mut changes = vec![
            Change::Set { table: "defined_list", key: key.clone(), value: self.text(store) },
            Change::Set { table: "new_value", key, value: new_value },
        ];
        if let Some(earlier) = overwrites {
            note += "; the store before it is overwritten, and goes into delete_list";
            let (key, value) = (self.lvalue(lvalue), self.text(earlier));
            changes.push(Change::Push { table: "delete_list", key, value });
        }
        self.about_inst(store, note).changes = changes;
    }

    fn tell_load(&mut self, load: InstId, lvalue: InstId, value: Option<Value>) {
        let variable = self.lvalue(lvalue);
        let Some(value) = value.map(|value| self.value(value)) else {
            self.about_inst(load, format!("{variable} is not in new_value, so this stays for now"));
            return;
        };
        let key = self.value(Value::Inst(load));
        let step =
            self.about_inst(load, format!("{variable} is in new_value: {key} is just {value}"));
        step.changes.push(Change::Set { table: "forward_list", key, value });
    }
}
