//! The JSON of MIR. It has no `killed` or `dead` flags and no live-in lists: toyc works those out.

mod from_module;
mod into_text;

use serde::{Deserialize, Serialize};

pub(crate) use self::from_module::write;
pub(super) use self::into_text::to_text;
use super::{a_line_each, is_false, on_one_line, operands};

#[derive(Serialize, Deserialize)]
pub(super) struct Program {
    format: String,
    version: u64,
    #[serde(skip_deserializing)]
    max_vgprs: usize,
    /// The lines of the IR module that declares the symbols.
    preamble: Vec<String>,
    functions: Vec<Function>,
}

#[derive(Serialize, Deserialize)]
struct Function {
    name: String,
    #[serde(default, skip_serializing_if = "is_false")]
    kernel: bool,
    /// Whether a virtual register may have several definitions.
    #[serde(default, skip_serializing_if = "is_false")]
    left_ssa: bool,
    #[serde(default)]
    frame_size: u32,
    #[serde(default, serialize_with = "a_line_each")]
    slots: Vec<Slot>,
    #[serde(default, serialize_with = "a_line_each")]
    registers: Vec<Register>,
    blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    name: String,
    #[serde(default)]
    kind: SlotKind,
    size: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u32>,
    /// The one that it saves.
    #[serde(skip_serializing_if = "Option::is_none")]
    register: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    variable: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SlotKind {
    #[default]
    Spill,
    Variable,
    SavedRegister,
    Argument,
}

/// A virtual one.
#[derive(Serialize, Deserialize)]
struct Register {
    name: String,
    class: String,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    variable: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Block {
    name: String,
    #[serde(skip_deserializing, serialize_with = "on_one_line")]
    predecessors: Vec<String>,
    /// Only their order is read back.
    #[serde(default, serialize_with = "on_one_line")]
    successors: Vec<String>,
    #[serde(serialize_with = "a_line_each")]
    instructions: Vec<Instruction>,
}

#[derive(Serialize, Deserialize)]
struct Instruction {
    op: String,
    #[serde(default, deserialize_with = "operands")]
    operands: Vec<String>,
    /// One for each operand. Without them, the opcode tells.
    roles: Option<Vec<Role>>,
    /// The same, if some operand is `undef` or `renamable`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flags: Vec<String>,
    #[serde(skip_deserializing)]
    defs: Vec<String>,
    #[serde(skip_deserializing)]
    uses: Vec<String>,
    #[serde(skip_deserializing, skip_serializing_if = "is_false")]
    terminator: bool,
    /// For a call: the VGPRs that its mask promises to leave alone.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    preserves: Option<Vec<String>>,
    /// The slot that it loads, or stores.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    loads: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    stores: Option<String>,
    /// What any other load or store touches, as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    last_use: bool,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Role {
    Def,
    Use,
    ImplicitDef,
    ImplicitUse,
    /// Not a register.
    Other,
}
