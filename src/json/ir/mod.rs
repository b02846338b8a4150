//! The JSON of IR.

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
    /// The data layout and the structure types, as lines of IR.
    #[serde(default)]
    preamble: Vec<String>,
    #[serde(default, serialize_with = "a_line_each")]
    globals: Vec<Global>,
    #[serde(default, serialize_with = "a_line_each")]
    declarations: Vec<Declaration>,
    functions: Vec<Function>,
}

#[derive(Serialize, Deserialize)]
struct Global {
    #[serde(default)]
    name: String,
    /// That of its address.
    #[serde(default, rename = "type")]
    ty: String,
    #[serde(skip_deserializing)]
    constant: bool,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Declaration {
    #[serde(skip_deserializing)]
    name: String,
    text: String,
    /// How many definitions come before it.
    #[serde(default)]
    position: usize,
}

#[derive(Serialize, Deserialize)]
struct Function {
    name: String,
    #[serde(rename = "type")]
    result: String,
    #[serde(default, skip_serializing_if = "is_false")]
    internal: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    variadic: bool,
    #[serde(default, serialize_with = "a_line_each")]
    params: Vec<Param>,
    blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
struct Param {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    variable: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Block {
    name: String,
    #[serde(skip_deserializing, serialize_with = "on_one_line")]
    predecessors: Vec<String>,
    #[serde(skip_deserializing, serialize_with = "on_one_line")]
    successors: Vec<String>,
    #[serde(serialize_with = "a_line_each")]
    instructions: Vec<Instruction>,
}

#[derive(Default, Serialize, Deserialize)]
struct Instruction {
    op: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    predicate: Option<String>,
    /// What an `alloca` holds, or what a `getelementptr` steps over.
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    align: Option<u64>,
    /// The parameters of a variadic callee.
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
    #[serde(default, deserialize_with = "operands")]
    operands: Vec<String>,
    /// One for each operand.
    #[serde(default)]
    types: Vec<String>,
    /// Where a `br` goes, or where each operand of a `phi` comes from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<String>,
    #[serde(skip_deserializing)]
    uses: Vec<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    variable: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}
