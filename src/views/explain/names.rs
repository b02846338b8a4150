//! What to call a value, so that the program's author knows it.

use rustc_hash::FxHashMap;

use super::lines::Lines;
use super::origins::Origins;
use super::recording::Recording;
use crate::ir::{self, Value};
use crate::mir::{self, Operand};
use crate::pipeline::{Language, Options};
use crate::support::source::{Origin, Source, Span};
use crate::support::text::printable;

/// Longer expressions are cut short.
const MAX_EXCERPT: usize = 28;

#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    /// The name in its declaration.
    pub span: Span,
}

pub(crate) struct Names<'a> {
    pub source: &'a Source,
    pub lines: Lines<'a>,
    pub origins: &'a Origins,
    is_source: bool,
    /// The spans of the functions' names, by their starts.
    functions: FxHashMap<u32, Span>,
    /// The same for the names in the variables' declarations.
    declarations: FxHashMap<u32, Span>,
    /// The IR value in each virtual register and variable's slot, by the function's name.
    selected: FxHashMap<(&'a str, Operand), (&'a ir::Function, Value)>,
}

impl<'a> Names<'a> {
    pub fn new(source: &'a Source, options: &Options, recording: &'a Recording) -> Self {
        let by_start = |span: Span| (span.start, span);
        let functions = recording.first_ir.iter().flat_map(ir::Module::definitions);
        let mut selected = FxHashMap::default();
        if let Some(module) = &recording.last_ir {
            // A cast may have the register of its operand, and comes after that.
            for selection in &recording.selections {
                let function = &module.functions[selection.function];
                let key = (function.name.as_str(), selection.place);
                selected.entry(key).or_insert((function, selection.value));
            }
        }
        Names {
            source,
            lines: Lines::new(source),
            origins: &recording.origins,
            is_source: options.language == Language::Source,
            functions: functions.map(|function| by_start(function.span)).collect(),
            declarations: recording.origins.declarations().map(by_start).collect(),
            selected,
        }
    }

    /// The variable that is declared at `span`. Its alloca has that span, and so have its phis.
    pub fn named_at(&self, span: Span) -> Option<Variable> {
        let is_result = self.functions.get(&span.start) == Some(&span);
        let name = if is_result { "return value" } else { self.source.slice(span) };
        (self.declarations.get(&span.start) == Some(&span))
            .then(|| Variable { name: name.into(), span })
    }

    /// The variable that `value` is the address of, or a value of.
    pub fn variable(&self, function: &ir::Function, value: Value) -> Option<Variable> {
        self.named_at(self.origins.variable(function, value)?)
    }

    /// The IR value for which instruction selection made a register or a slot.
    pub fn selected(&self, function: &str, place: Operand) -> Option<(&'a ir::Function, Value)> {
        let selected: &FxHashMap<(&str, Operand), _> = &self.selected;
        selected.get(&(function, place)).copied()
    }

    /// The variable's name, or else the expression that it is the value of, or is only needed for.
    pub fn meaning(&self, function: &ir::Function, value: Value) -> Option<String> {
        if let Some(variable) = self.variable(function, value) {
            return Some(variable.name);
        }
        let inst =
            Some(&function.insts[value.inst()?]).filter(|inst| inst.span != function.span)?;
        let excerpt = self.excerpt(inst.span)?;
        let only_serves = inst.origin == Origin::NONE || self.named_at(inst.span).is_some();
        Some(if only_serves { format!("for {excerpt}") } else { excerpt })
    }

    pub fn meaning_of_place(&self, function: &mir::Function, place: Operand) -> Option<String> {
        let (function, value) = self.selected(&function.name, place)?;
        self.meaning(function, value)
    }

    /// The source text of `span`, short and on one line. A lone brace would tell nothing.
    pub fn excerpt(&self, span: Span) -> Option<String> {
        let text = Some(self.source.slice(span)).filter(|_| self.is_source)?;
        let mut characters = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
        let start: String = characters.by_ref().take(MAX_EXCERPT).collect();
        let dots = if characters.next().is_some() { "..." } else { "" };
        (!matches!(text, "" | "}")).then(|| printable(start + dots))
    }

    /// Such as `on line 3 (a + b)`, unless it has no line.
    pub fn place(&self, span: Span) -> Option<String> {
        let line = Some(self.line(span)).filter(|&line| line > 0)?;
        Some(glossed(format_args!("on {}", self.lines.label(line)), self.excerpt(span)))
    }

    /// See [`Lines::number`].
    pub fn line(&self, span: Span) -> u32 {
        self.lines.number(span)
    }

    /// Such as `line 3`.
    pub fn label(&self, span: Span) -> String {
        self.lines.label(self.line(span))
    }
}

/// Such as `%op1 (a)`.
pub(crate) fn glossed(name: impl std::fmt::Display, meaning: Option<String>) -> String {
    meaning.map_or_else(|| name.to_string(), |meaning| format!("{name} ({meaning})"))
}
