//! Mem2Reg's events, told as a story of small steps that the terminal and the page both show.

mod allocas;
mod forwarding;
mod narrator;
mod placement;
mod renaming;
mod text;

use serde::Serialize;

pub(crate) use self::allocas::obstacles;
use self::narrator::Narrator;
pub(super) use self::text::write;
use super::names::Names;
use super::recording::Promotion;
use crate::ir::FuncId;
use crate::opt::mem2reg::Event;

/// The lab's name for each part of the story, and what happens in it.
pub(crate) const PHASES: [(&str, &str); 6] = [
    (
        "isLocalVarOp",
        "Mem2Reg deletes only allocas, loads and stores, and only those of local int, float and \
         pointer variables. A variable's alloca is its lvalue; a value stored to it is an rvalue.",
    ),
    (
        "insideBlockForwarding",
        "Each block on its own. defined_list holds each variable's latest store in the block, and \
         new_value what that stored. A load after a store goes into forward_list with that value, \
         and a store that is overwritten goes into delete_list. Both kinds are then deleted.",
    ),
    (
        "genPhi",
        "A load that is left reads a value from another block: its variable is one of the globals. \
         Each such variable gets a queue of the blocks that define it, and a phi in the dominance \
         frontier of each, where its value can meet another. A phi defines it too, so its block \
         joins the queue.",
    ),
    (
        "valueDefineCounting",
        "defined_var lists the lvalues that each block defines, once for each phi and each store. \
         That is exactly what the next step pushes in the block, and must pop on leaving it.",
    ),
    (
        "valueForwarding",
        "A depth-first walk of the control-flow graph. value_status has a stack for each variable, \
         with its current value on top (here on the right). A store pushes its rvalue. A phi \
         pushes itself, since it defines the variable too. A load is replaced by the top, and the \
         successors' phis take the top as their operand. The loads and stores are deleted.",
    ),
    ("removeAlloc", "Nothing mentions the promoted variables any more, so their allocas go."),
];

pub(crate) struct Story {
    pub function: FuncId,
    pub steps: Vec<Step>,
}

/// Blocks and instructions are given by the indexes of their ids.
#[derive(Default, Serialize)]
pub(crate) struct Step {
    /// An index into [`PHASES`].
    pub phase: usize,
    pub block: Option<usize>,
    /// Other blocks that the step is about.
    pub related: Vec<usize>,
    pub inst: Option<usize>,
    /// An instruction, a variable or a block.
    pub subject: String,
    pub note: String,
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub role: Role,
}

/// Where a step stands in the text.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Line,
    /// Opens a group of lines.
    Heading,
    /// Closes a group. The tables of step 1 are complete here.
    Summary,
}

/// What a step does to the code or to one of the lab's tables.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Change {
    Delete {
        inst: usize,
    },
    /// The uses of `name` become uses of `value`.
    Replace {
        name: String,
        value: String,
    },
    /// Adds `text` to a phi, which is new or gains an operand.
    Phi {
        block: usize,
        inst: usize,
        variable: String,
        text: String,
    },
    Set {
        table: &'static str,
        key: String,
        value: String,
    },
    /// The walk's path gains or loses a block.
    Enter {
        block: usize,
    },
    Leave {
        block: usize,
    },
    Clear {
        table: &'static str,
    },
    Push {
        table: &'static str,
        key: String,
        value: String,
    },
    Pop {
        table: &'static str,
        key: String,
    },
}

/// A story for each function that `is_wanted` picks by its name.
pub(crate) fn stories(
    promotion: &Promotion,
    names: &Names<'_>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Story> {
    let groups = promotion.events.chunk_by(|_, next| !matches!(next, Event::Function(_)));
    let story = |events: &[Event]| match *events {
        [Event::Function(function), ref events @ ..] => {
            is_wanted(&promotion.before.functions[function].name).then(|| Story {
                function,
                steps: Narrator::new(promotion, function, names).tell(events),
            })
        }
        _ => unreachable!("a function's events begin with its id"),
    };
    groups.filter_map(story).collect()
}
