//! IR and MIR as JSON, so that a pass in another language needs no parser. `docs/json.md` has the
//! format.
//!
//! There is no second reader and no second verifier: JSON is turned back into text, and read as any
//! other file is. Some fields, such as `uses` and `predecessors`, only save a pass some work. They
//! are ignored on the way back, so a pass need not keep them up to date.

mod ir;
mod mir;
mod names;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::to_raw_value;

pub(crate) use self::ir::write as of_ir;
pub(crate) use self::mir::write as of_mir;
pub(crate) use self::names::{SourceNames, glossed};
use crate::support::text::printable;

/// It changes only if a reader of the old format would get the new one wrong.
const VERSION: u64 = 1;
const IR: &str = "toyc-ir";
const MIR: &str = "toyc-mir";

pub(crate) enum Text {
    Ir(String),
    Mir(String),
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `format` and a `version`")]
struct Header {
    format: String,
    version: u64,
}

pub(crate) fn is_mir(json: &str) -> bool {
    parse::<Header>(json).is_ok_and(|header| header.format == MIR)
}

/// Fails if `json` has not the shape of a program. What the program says is for the readers to check.
pub(crate) fn to_text(json: &str) -> Result<Text, String> {
    let Header { format, version } = parse(json)?;
    match &*format {
        IR | MIR if version != VERSION => Err(format!(
            "this is version {version} of the format, and toyc reads version {VERSION}"
        )),
        IR => ir::to_text(parse(json)?).map(Text::Ir),
        MIR => mir::to_text(parse(json)?).map(Text::Mir),
        _ => Err(format!("the `format` must be `{IR}` or `{MIR}`")),
    }
}

/// The error quotes the place, since a program's JSON is often one long line.
pub(crate) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    const REACH: usize = 50;
    serde_json::from_str(json).map_err(|error| {
        let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let start = line.floor_char_boundary(error.column().saturating_sub(REACH));
        let near = line[start..line.floor_char_boundary(error.column() + REACH)].trim();
        let message = printable(error.to_string());
        if near.is_empty() { message } else { format!("{message}, near `{}`", printable(near)) }
    })
}

fn pretty(program: &impl Serialize) -> String {
    serde_json::to_string_pretty(program).expect("all keys are strings") + "\n"
}

fn on_one_line<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
    to_raw_value(value).expect("all keys are strings").serialize(out)
}

fn a_line_each<S: Serializer>(items: &[impl Serialize], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(items.iter().map(|item| to_raw_value(item).expect("all keys are strings")))
}

/// toyc writes each operand as a string, and a pass may also write a constant as what it is.
fn operands<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let spelled = |operand| match operand {
        Value::String(text) => Ok(text),
        Value::Bool(truth) => Ok(truth.to_string()),
        Value::Number(number) => Ok(match number.as_f64().filter(|_| number.is_f64()) {
            Some(real) => format!("{:#x}", real.to_bits()),
            None => number.to_string(),
        }),
        other => Err(D::Error::custom(format!("an operand must be a string, not `{other}`"))),
    };
    Vec::deserialize(input)?.into_iter().map(spelled).collect()
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// Says where a mistake is.
fn within(function: &str, block: &str, index: usize, op: &str, mistake: &str) -> String {
    printable(format!("the `{op}` at index {index} of `{block}` in `{function}` {mistake}"))
}
