//! The values that can be pointed at. One value has one number, in every stage and at every level.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

use crate::ir::{self, InstKind};
use crate::mir::{self, VirtReg};
use crate::pipeline::OptLevel;
use crate::support::source::Span;
use crate::views::explain::names::{Names, Variable, glossed};

pub(super) type ValueId = usize;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// By the position of its declaration.
    Variable(u32),
    /// By its function's name and its own, which no pass changes.
    Ir(String, String),
    /// One that the back end has made.
    Machine(String, u8, VirtReg),
}

#[derive(Serialize)]
struct Value {
    title: String,
    /// The variable that it is a value of.
    variable: Option<ValueId>,
    /// The source line that computes it, and the bytes of the expression within that line.
    place: Option<(u32, u32, u32)>,
    /// For a phi, its function and its name, by which the page finds what has placed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    phi: Option<(String, String)>,
}

#[derive(Default)]
pub(super) struct Values(IndexMap<Key, Value, FxBuildHasher>);

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.values())
    }
}

impl Values {
    fn add(&mut self, key: Key, make: impl FnOnce(&mut Values) -> Value) -> ValueId {
        self.0.get_index_of(&key).unwrap_or_else(|| {
            let value = make(self);
            self.0.insert_full(key, value).0
        })
    }

    pub fn of_variable(&mut self, Variable { name, span }: Variable, names: &Names<'_>) -> ValueId {
        self.add(Key::Variable(span.start), |_| Value {
            title: format!("the variable {name}"),
            variable: None,
            phi: None,
            place: place(span, names),
        })
    }

    /// An alloca or a global counts as its variable. A constant is no value.
    pub fn of_ir(
        &mut self,
        printer: ir::FunctionPrinter<'_>,
        value: ir::Value,
        names: &Names<'_>,
    ) -> Option<ValueId> {
        let function = printer.function;
        let (span, is_alloca) = match value {
            ir::Value::Inst(id) => {
                (function.insts[id].span, matches!(function.insts[id].kind, InstKind::Alloca(..)))
            }
            ir::Value::Global(id) => {
                return Some(
                    self.of_variable(names.named_at(printer.module.globals[id].span)?, names),
                );
            }
            ir::Value::Param(_) => (function.span, false),
            _ => return None,
        };
        let variable =
            |values: &mut Values| Some(values.of_variable(names.variable(function, value)?, names));
        if let Some(variable) = is_alloca.then(|| variable(self)).flatten() {
            return Some(variable);
        }
        let name = printer.value(value).to_string();
        let is_phi = matches!(function.definition(value), Some(InstKind::Phi(_)));
        Some(self.add(Key::Ir(function.name.clone(), name.clone()), |values| Value {
            phi: is_phi.then(|| (function.name.clone(), name.clone())),
            title: glossed(name, names.meaning(function, value)),
            variable: variable(values),
            place: place(span, names),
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
        self.add(Key::Machine(printer.function.name.clone(), level as u8, reg), |_| Value {
            title: format!("{}, which the back end has made", printer.operand(reg.into())),
            variable: None,
            phi: None,
            place: place(span, names),
        })
    }
}

fn place(span: Span, names: &Names<'_>) -> Option<(u32, u32, u32)> {
    let line = Some(names.line(span)).filter(|&line| line > 0)?;
    let start = span.start - names.source.first().line_start(line) as u32;
    Some((line, start, start + (span.end - span.start)))
}
