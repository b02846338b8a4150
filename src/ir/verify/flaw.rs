//! What the verifier has found, and how to say it to the author of a file.

use crate::diagnostic::Diagnostic;
use crate::ir::{BlockId, Function, InstId, InstKind, Name};
use crate::support::text::{counted, printable};

#[derive(Clone, Copy)]
pub(crate) enum Flaw {
    Other(&'static str),
    /// A phi of `block` has not as many entries for `from` as there are edges from there.
    Entries {
        block: BlockId,
        from: BlockId,
        entries: usize,
        edges: usize,
    },
    Disagreement {
        from: BlockId,
    },
    Deleted {
        value: InstId,
    },
    /// For a phi, `used_in` is the predecessor.
    NotDominated {
        value: InstId,
        home: BlockId,
        used_in: BlockId,
    },
}

impl From<&'static str> for Flaw {
    fn from(rule: &'static str) -> Flaw {
        Flaw::Other(rule)
    }
}

impl Flaw {
    pub fn rule(self) -> &'static str {
        match self {
            Flaw::Other(rule) => rule,
            Flaw::Entries { .. } => "a phi must have one entry for each predecessor",
            Flaw::Disagreement { .. } => "a phi's entries for the same predecessor must agree",
            Flaw::Deleted { .. } => "an operand has been deleted",
            Flaw::NotDominated { .. } => "a definition must dominate its uses",
        }
    }

    pub fn explain(self, function: &Function, culprit: InstId) -> Diagnostic {
        let label = |block: BlockId| as_written(function, function.blocks[block].name);
        let end_of = |block| function.insts[function.terminator(block)].span;
        let inst = &function.insts[culprit];
        let (own, error) =
            (as_written(function, inst.name), |text| Diagnostic::at(inst.span, text));
        let diagnostic = match self {
            Flaw::Other(_) | Flaw::Deleted { .. } => return Diagnostic::at(inst.span, self.rule()),
            Flaw::Entries { block, from, entries, edges } => {
                let (span, block, from) = (end_of(from), label(block), label(from));
                let (message, remark) = match (entries, edges) {
                    (0, _) => (format!("has no entry for the predecessor {from}"), "branches"),
                    (_, 0) => (
                        format!("has an entry for {from}, which is no predecessor"),
                        "does not branch",
                    ),
                    _ => (
                        format!("needs {} for {from}, not {entries}", counted(edges, "value")),
                        "branches",
                    ),
                };
                error(format!("the phi {own} {message}"))
                    .with_label(span, format!("{from} {remark} to {block}"))
            }
            Flaw::Disagreement { from } => {
                error(format!("the phi {own} has different values for {}", label(from)))
            }
            Flaw::NotDominated { value, home, used_in } => {
                let definition = &function.insts[value];
                let (value, home, user) =
                    (as_written(function, definition.name), label(home), label(used_in));
                let bypass = format!("but a path reaches {user} without passing {home}");
                let message = match inst.kind {
                    InstKind::Phi(_) => {
                        format!("the phi {own} takes {value} from {user}, {bypass}")
                    }
                    _ if home == user => format!("{value} is used before it is defined"),
                    _ => format!("{value} is used in {user}, {bypass}"),
                };
                error(message)
                    .with_label(definition.span, format!("{value} is defined here, in {home}"))
            }
        };
        diagnostic.with_note(self.rule())
    }
}

/// The printer would put `op` or `label` before a number.
fn as_written(function: &Function, name: Name) -> String {
    match name {
        Name::Number(number) => format!("`%{number}`"),
        Name::Text(index) => format!("`%{}`", printable(&function.texts[index as usize])),
        Name::Unnamed => "this".into(),
    }
}
