//! The source's lines and variables, for the values of IR and the registers and slots of MIR.

use rustc_hash::FxHashMap;

use crate::backend::events::Selection;
use crate::ir::{Function, InstId, InstKind, Module, Value};
use crate::mir::Operand;
use crate::support::source::{Source, Span};
use crate::support::text::is_plain_symbol;

/// An instruction keeps its span and its opcode from pass to pass.
type Origin = (u32, u32, &'static str);

#[derive(Clone)]
pub(crate) struct SourceNames {
    pub source: Source,
    insts: FxHashMap<Origin, String>,
    /// These two are by the function's name.
    params: FxHashMap<(String, u32), String>,
    places: FxHashMap<(String, Operand), String>,
}

/// A register or a value with its variable, for a message. A name of several words is no code.
pub(crate) fn glossed(name: impl std::fmt::Display, variable: Option<&str>) -> String {
    match variable {
        Some(words) if words.contains(' ') => format!("`{name}` (the {words})"),
        Some(variable) => format!("`{name}` (`{variable}`)"),
        None => format!("`{name}`"),
    }
}

/// Mem2Reg gives a phi the span of its variable's alloca.
fn origin(function: &Function, id: InstId) -> Origin {
    let inst = &function.insts[id];
    let opcode = if matches!(inst.kind, InstKind::Phi(_)) { "alloca" } else { inst.kind.opcode() };
    (inst.span.start, inst.span.end, opcode)
}

impl SourceNames {
    /// `lowered` is what the front end has made of `source`. Without it there are only lines.
    pub fn new(source: &Source, lowered: Option<&Module>) -> SourceNames {
        let (insts, params, places) = Default::default();
        let mut names = SourceNames { source: source.clone(), insts, params, places };
        lowered.into_iter().flat_map(Module::definitions).for_each(|it| names.add_variables(it));
        names
    }

    /// An alloca's span is its variable's name. What is loaded from it or stored to it gets that too.
    fn add_variables(&mut self, function: &Function) {
        for (id, inst) in function.all_insts() {
            let (value, address) = match inst.kind {
                InstKind::Alloca(..) => (Value::Inst(id), id),
                InstKind::Load { address: Value::Inst(address) } => (Value::Inst(id), address),
                InstKind::Store { value, address: Value::Inst(address) } => (value, address),
                _ => continue,
            };
            let variable = &function.insts[address];
            let name = match self.source.slice(variable.span) {
                _ if !matches!(variable.kind, InstKind::Alloca(..)) => continue,
                _ if variable.span == function.span => "return value".to_owned(),
                name if is_plain_symbol(name) => name.to_owned(),
                _ => continue,
            };
            match value {
                Value::Inst(id) if !function.insts[id].span.is_empty() => {
                    self.insts.entry(origin(function, id)).or_insert(name);
                }
                Value::Param(index) => {
                    self.params.entry((function.name.clone(), index)).or_insert(name);
                }
                _ => {}
            }
        }
    }

    /// Passes the names of `module`'s values on to their registers and slots.
    pub fn follow_selection(&mut self, module: &Module, selections: &[Selection]) {
        for &Selection { function, value, place } in selections {
            let function = &module.functions[function];
            if let Some(name) = self.of_value(function, value) {
                self.places.entry((function.name.clone(), place)).or_insert(name);
            }
        }
    }

    /// The variable that `value` is the address of, or a value of.
    pub fn of_value(&self, function: &Function, value: Value) -> Option<String> {
        match value {
            Value::Inst(id) => self.insts.get(&origin(function, id)).cloned(),
            Value::Param(index) => self.params.get(&(function.name.clone(), index)).cloned(),
            _ => None,
        }
    }

    pub fn of_place(&self, function: &str, place: Operand) -> Option<String> {
        self.places.get(&(function.to_owned(), place)).cloned()
    }

    /// `None` for code that the compiler has made, or that another file has.
    pub fn line(&self, span: Span) -> Option<u32> {
        (!span.is_empty() && self.source.is_in_first(span)).then(|| self.source.line_number(span))
    }
}
