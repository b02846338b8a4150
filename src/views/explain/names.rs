//! What to call a value, so that the program's author knows it.
//!
//! The IR has no debug information. But an alloca's span is its variable's name, and a value that
//! the front end stores to a variable can be called by that name in every later stage.

use rustc_hash::FxHashMap;

use super::recording::Recording;
use crate::ir::{self, InstKind, Value};
use crate::mir::{self, Operand};
use crate::pipeline::{Language, OptLevel, Options};
use crate::support::source::{Source, Span};
use crate::support::text::printable;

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
    Inst {
        start: u32,
        end: u32,
        opcode: &'static str,
        ty: ir::Type,
    },
    /// By its number, which stays when a parameter before it is removed.
    Param {
        function_start: u32,
        number: u32,
    },
}

pub(crate) struct Names<'a> {
    pub source: &'a Source,
    is_sysy: bool,
    is_optimised: bool,
    /// By the start of the name in the declaration.
    declarations: FxHashMap<u32, Variable>,
    variables: FxHashMap<Origin, Variable>,
    /// The IR value in each virtual register and variable's slot, by the function's name.
    selected: FxHashMap<(&'a str, Operand), (&'a ir::Function, Value)>,
}

impl<'a> Names<'a> {
    pub fn new(source: &'a Source, options: &Options, recording: &'a Recording) -> Self {
        let is_sysy = options.language == Language::Source;
        let mut names = Names {
            source,
            is_sysy,
            is_optimised: options.level > OptLevel::O1,
            declarations: Default::default(),
            variables: Default::default(),
            selected: Default::default(),
        };
        if let Some(module) = recording.first_ir.as_ref().filter(|_| is_sysy) {
            module.globals.values().for_each(|global| names.declare(global.span, None));
            module.definitions().for_each(|function| names.add_variables(function));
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

    /// Without a `name`, the text at `span` is the name.
    fn declare(&mut self, span: Span, name: Option<&str>) {
        let name = name.unwrap_or(self.source.slice(span)).to_owned();
        self.declarations
            .extend((!span.is_empty()).then_some((span.start, Variable { name, span })));
    }

    fn add_variables(&mut self, function: &ir::Function) {
        for (id, inst) in function.all_insts() {
            let (value, address) = match inst.kind {
                InstKind::Alloca(..) => {
                    self.declare(inst.span, (inst.span == function.span).then_some("return value"));
                    continue;
                }
                InstKind::Load { address: Value::Inst(address) } => (Value::Inst(id), address),
                InstKind::Store { value, address: Value::Inst(address) } => (value, address),
                _ => continue,
            };
            let is_alloca = matches!(function.insts[address].kind, InstKind::Alloca(..));
            if let Some(origin) = origin(function, value).filter(|_| is_alloca)
                && let Some(variable) = self.named_at(function.insts[address].span)
            {
                self.variables.entry(origin).or_insert(variable);
            }
        }
    }

    /// The variable that is declared at `span`. Its alloca has that span, and so have its phis.
    pub fn named_at(&self, span: Span) -> Option<Variable> {
        self.declarations.get(&span.start).filter(|variable| variable.span == span).cloned()
    }

    /// The variable that `value` is the address of, or a value of.
    pub fn variable(&self, function: &ir::Function, value: Value) -> Option<Variable> {
        let stored_to = |value| self.variables.get(&origin(function, value)?).cloned();
        let Value::Inst(id) = value else { return stored_to(value) };
        let ir::Inst { ref kind, span, .. } = function.insts[id];
        match kind {
            InstKind::Alloca(..) => self.named_at(span),
            // The passes of -O2 make phis too, whose spans tell less than their operands.
            InstKind::Phi(incoming) => {
                let declared =
                    self.named_at(span).filter(|_| span != function.span || !self.is_optimised);
                declared.or_else(|| incoming.iter().find_map(|&(operand, _)| stored_to(operand)))
            }
            _ => stored_to(value),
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
            (None, Value::Inst(id)) => Some(function.insts[id].span)
                .filter(|&span| span != function.span)
                .and_then(|span| self.excerpt(span)),
            (None, _) => None,
        }
    }

    pub fn meaning_of_place(&self, function: &mir::Function, place: Operand) -> Option<String> {
        let (function, value) = self.selected(&function.name, place)?;
        self.meaning(function, value)
    }

    /// The source text of `span`, short and on one line. A lone brace would tell nothing.
    pub fn excerpt(&self, span: Span) -> Option<String> {
        let text = Some(self.source.slice(span)).filter(|_| self.is_sysy)?;
        let mut characters = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
        let start: String = characters.by_ref().take(MAX_EXCERPT).collect();
        let dots = if characters.next().is_some() { "..." } else { "" };
        (!matches!(text, "" | "}")).then(|| printable(start + dots))
    }

    /// Such as `on line 3 (a + b)`, unless it has no line.
    pub fn place(&self, span: Span) -> Option<String> {
        let line = Some(self.line(span)).filter(|&line| line > 0)?;
        Some(glossed(format_args!("on line {line}"), self.excerpt(span)))
    }

    /// 0 for code that the compiler has made, or that an included file has.
    pub fn line(&self, span: Span) -> u32 {
        if span.is_empty() || !self.source.is_in_first(span) {
            0
        } else {
            self.source.line_number(span)
        }
    }
}

fn origin(function: &ir::Function, value: Value) -> Option<Origin> {
    match value {
        Value::Inst(id) => {
            let ir::Inst { ref kind, ty, span: Span { start, end }, .. } = function.insts[id];
            Some(Origin::Inst { start, end, opcode: kind.opcode(), ty })
        }
        Value::Param(index) => match function.params[index as usize].name {
            ir::Name::Number(number) => {
                Some(Origin::Param { function_start: function.span.start, number })
            }
            _ => None,
        },
        _ => None,
    }
}

/// Such as `%op1 (a)`.
pub(crate) fn glossed(name: impl std::fmt::Display, meaning: Option<String>) -> String {
    meaning.map_or_else(|| name.to_string(), |meaning| format!("{name} ({meaning})"))
}
