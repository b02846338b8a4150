//! The values that can be pointed at. One value has one number, in every stage and at every level.
//!
//! Each level numbers its new values for itself, and a pass may turn an instruction into another. So a
//! name is not enough to know a value by: its key has all that the page says of it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

use crate::ir::{self, InstKind};
use crate::mir::{self, VirtReg};
use crate::pipeline::OptLevel;
use crate::support::source::{Origin, Span};
use crate::views::explain::names::{Names, Variable, glossed};
use crate::views::explain::origins::identity;

pub(super) type ValueId = usize;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// By the position of its declaration.
    Variable(u32),
    Ir {
        function: usize,
        name: ir::Name,
        span: [u32; 2],
        meaning: Meaning,
        is_phi: bool,
    },
    /// One that the back end has made.
    Machine {
        function: usize,
        level: u8,
        reg: VirtReg,
    },
}

#[derive(PartialEq, Eq, Hash)]
enum Meaning {
    Variable(u32),
    Expression,
    None,
}

#[derive(Default, Serialize)]
struct Value {
    title: String,
    /// The variable that it is a value of.
    variable: Option<ValueId>,
    /// The source line that computes it, and the bytes of the expression within that line.
    place: Option<(u32, u32, u32)>,
    /// For a phi, its function and its name, by which the page finds what has placed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    phi: Option<(String, String)>,
    /// For a variable.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// For a variable that is in memory at the page's level, why it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    stays: Option<String>,
}

#[derive(Default)]
pub(super) struct Values {
    all: IndexMap<Key, Value, FxBuildHasher>,
    /// A key has the index of its function's name.
    functions: IndexSet<String, FxBuildHasher>,
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.all.values())
    }
}

impl Values {
    fn add(&mut self, key: Key, make: impl FnOnce(&mut Values) -> Value) -> ValueId {
        self.all.get_index_of(&key).unwrap_or_else(|| {
            let value = make(self);
            self.all.insert_full(key, value).0
        })
    }

    fn function(&mut self, name: &str) -> usize {
        self.functions
            .get_index_of(name)
            .unwrap_or_else(|| self.functions.insert_full(name.into()).0)
    }

    /// Of the variable that is declared at `span`, if one is.
    pub fn of_variable(&mut self, span: Span, names: &Names<'_>) -> Option<ValueId> {
        let key = Key::Variable(span.start);
        self.all.get_index_of(&key).or_else(|| {
            let Variable { name, span } = names.named_at(span)?;
            let (title, place) = (format!("the variable {name}"), place(span, names));
            Some(self.add(key, |_| Value { title, place, name: Some(name), ..Value::default() }))
        })
    }

    pub fn variable_of(&self, value: ValueId) -> Option<ValueId> {
        self.all[value].variable
    }

    pub fn say_why_in_memory(&mut self, variable: ValueId, reason: String) {
        self.all[variable].stays.get_or_insert(reason);
    }

    /// An alloca or a global counts as its variable. A constant is no value.
    pub fn of_ir(
        &mut self,
        printer: ir::FunctionPrinter<'_>,
        value: ir::Value,
        names: &Names<'_>,
    ) -> Option<ValueId> {
        let function = printer.function;
        let (name, span, origin) = match value {
            ir::Value::Inst(id) => {
                (function.insts[id].name, function.insts[id].span, function.insts[id].origin)
            }
            ir::Value::Global(id) => {
                return self.of_variable(printer.module.globals[id].span, names);
            }
            ir::Value::Param(index) => {
                (function.params[index as usize].name, function.span, Origin::NONE)
            }
            _ => return None,
        };
        let declaration = names.origins.variable(function, value);
        let meaning = match (declaration, function.definition(value)) {
            (Some(span), Some(InstKind::Alloca(..))) => return self.of_variable(span, names),
            (Some(span), _) => Meaning::Variable(span.start),
            (None, _) if origin == Origin::NONE => Meaning::None,
            (None, _) => Meaning::Expression,
        };
        let is_phi = matches!(function.definition(value), Some(InstKind::Phi(_)));
        let (_, owner) = identity(function);
        let key = Key::Ir {
            function: self.function(owner),
            name,
            span: [span.start, span.end],
            meaning,
            is_phi,
        };
        Some(self.add(key, |values| Value {
            title: glossed(printer.value(value), names.meaning(function, value)),
            variable: declaration.and_then(|span| values.of_variable(span, names)),
            place: place(span, names),
            phi: is_phi.then(|| (owner.into(), printer.value(value).to_string())),
            ..Value::default()
        }))
    }

    /// For a virtual register that stands for no IR value. `span` is that of its first mention.
    pub fn of_machine(
        &mut self,
        printer: mir::FunctionPrinter<'_>,
        level: OptLevel,
        reg: VirtReg,
        span: Span,
        names: &Names<'_>,
    ) -> ValueId {
        let function = self.function(&printer.function.name);
        self.add(Key::Machine { function, level: level as u8, reg }, |_| Value {
            title: format!("{}, which the back end has made", printer.operand(reg.into())),
            place: place(span, names),
            ..Value::default()
        })
    }
}

fn place(span: Span, names: &Names<'_>) -> Option<(u32, u32, u32)> {
    let (line, file) =
        (Some(names.line(span)).filter(|&line| line > 0)?, names.source.file_at(span));
    let range = file.range(span);
    let line_start = file.line_start(file.line_at(range.start));
    Some((line, (range.start - line_start) as u32, (range.end - line_start) as u32))
}
