//! What to call a value, so that the program's author knows it.
//!
//! The IR has no debug information. But an alloca's span is its variable's name, and a value that
//! the front end stores to a variable can be called by that name in every later stage.

use rustc_hash::FxHashMap;

use super::recording::Recording;
use crate::ir::{self, InstId, InstKind, Value};
use crate::mir::{self, Operand};
use crate::pipeline::Language;
use crate::source::{Source, Span};
use crate::text::printable;

/// Longer expressions are cut short.
const MAX_EXCERPT: usize = 28;

#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    /// The name in its declaration.
    pub span: Span,
}

/// How an IR value is recognised after passes have moved or copied it.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Inst { start: u32, end: u32, opcode: &'static str, ty: ir::Type },
    Param { function_start: u32, index: u32 },
}

pub(crate) struct Names<'a> {
    pub source: &'a Source,
    is_sysy: bool,
    variables: FxHashMap<Origin, Variable>,
    /// The IR value in each virtual register and variable's slot, by the function's name.
    selected: FxHashMap<(&'a str, Operand), (&'a ir::Function, Value)>,
}

impl<'a> Names<'a> {
    pub fn new(source: &'a Source, language: Language, recording: &'a Recording) -> Self {
        let is_sysy = language == Language::Source;
        let mut names =
            Names { source, is_sysy, variables: Default::default(), selected: Default::default() };
        for function in recording.first_ir.iter().flat_map(ir::Module::definitions) {
            names.add_variables(function);
        }
        if let Some(module) = &recording.last_ir {
            for selection in &recording.selections {
                let function = &module.functions[selection.function];
                let key = (function.name.as_str(), selection.place);
                names.selected.entry(key).or_insert((function, selection.value));
            }
        }
        names
    }

    fn add_variables(&mut self, function: &ir::Function) {
        for (id, inst) in function.all_insts() {
            let (value, address) = match inst.kind {
                InstKind::Load { address: Value::Inst(address) } => (Value::Inst(id), address),
                InstKind::Store { value, address: Value::Inst(address) } => (value, address),
                _ => continue,
            };
            let is_alloca = matches!(function.insts[address].kind, InstKind::Alloca(_));
            if let Some(origin) = origin(function, value).filter(|_| is_alloca)
                && let Some(variable) = self.declared(function, address)
            {
                self.variables.entry(origin).or_insert(variable);
            }
        }
    }

    /// The variable of an alloca, or of a phi that Mem2Reg has made for one.
    fn declared(&self, function: &ir::Function, id: InstId) -> Option<Variable> {
        let span = function.insts[id].span;
        let variable = self.named_at(span)?;
        Some(if span == function.span {
            Variable { name: "return value".into(), span }
        } else {
            variable
        })
    }

    /// The variable that is declared at `span`, if that is a name.
    pub fn named_at(&self, span: Span) -> Option<Variable> {
        let text = self.source.text().get(span.range()).filter(|_| self.is_sysy)?;
        let is_name = !text.is_empty() && text.chars().all(|c| c == '_' || c.is_alphanumeric());
        is_name.then(|| Variable { name: text.to_owned(), span })
    }

    /// The variable that `value` is the address of, or a value of.
    pub fn variable(&self, function: &ir::Function, value: Value) -> Option<Variable> {
        match value {
            Value::Inst(id)
                if matches!(function.insts[id].kind, InstKind::Alloca(_) | InstKind::Phi(_)) =>
            {
                self.declared(function, id)
            }
            _ => self.variables.get(&origin(function, value)?).cloned(),
        }
    }

    /// The IR value for which instruction selection made a register or a slot.
    pub fn selected(&self, function: &str, place: Operand) -> Option<(&'a ir::Function, Value)> {
        let selected: &FxHashMap<(&str, Operand), _> = &self.selected;
        selected.get(&(function, place)).copied()
    }

    /// The variable's name, or else the expression.
    pub fn meaning(&self, function: &ir::Function, value: Value) -> Option<String> {
        match (self.variable(function, value), value) {
            (Some(variable), _) => Some(variable.name),
            (None, Value::Inst(id)) => self.excerpt(function.insts[id].span),
            (None, _) => None,
        }
    }

    pub fn meaning_of_place(&self, function: &mir::Function, place: Operand) -> Option<String> {
        let (function, value) = self.selected(&function.name, place)?;
        self.meaning(function, value)
    }

    /// The source text of `span`, short and on one line.
    pub fn excerpt(&self, span: Span) -> Option<String> {
        let text = self.source.text().get(span.range()).filter(|_| self.is_sysy)?;
        let mut characters = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
        let start: String = characters.by_ref().take(MAX_EXCERPT).collect();
        let dots = if characters.next().is_some() { "..." } else { "" };
        (!text.is_empty()).then(|| printable(start + dots))
    }

    /// 0 for code that the compiler has made.
    pub fn line(&self, span: Span) -> u32 {
        if span.is_empty() { 0 } else { self.source.line_number(span) }
    }
}

fn origin(function: &ir::Function, value: Value) -> Option<Origin> {
    match value {
        Value::Inst(id) => {
            let ir::Inst { ref kind, ty, span: Span { start, end }, .. } = function.insts[id];
            Some(Origin::Inst { start, end, opcode: kind.opcode(), ty })
        }
        Value::Param(index) => Some(Origin::Param { function_start: function.span.start, index }),
        _ => None,
    }
}

/// Such as `%op1 (a)`.
pub(crate) fn glossed(name: impl std::fmt::Display, meaning: Option<String>) -> String {
    meaning.map_or_else(|| name.to_string(), |meaning| format!("{name} ({meaning})"))
}
