//! Makes the program's names safe to use in assembly.

use std::fmt::{self, Display};

/// Names that the assembler reads as registers or modifiers, alone or followed by digits.
const RESERVED_STEMS: &[&str] = &["v", "s", "a", "acc", "ttmp", "m", "lit"];
const RESERVED_NAMES: &[&str] = &[
    "abs",
    "neg",
    "sext",
    "off",
    "null",
    "pc",
    "scc",
    "vccz",
    "execz",
    "lds_direct",
    "shared_base",
    "shared_limit",
    "private_base",
    "private_limit",
    "pops_exiting_wave_id",
];
/// Names that it also knows with `_lo` and `_hi`.
const RESERVED_PAIRS: &[&str] = &["vcc", "exec", "tba", "tma", "flat_scratch", "xnack_mask"];

/// `name`, with a suffix if a function or variable called that would be taken for a register.
pub(super) fn symbol(name: &str) -> impl Display {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let pair = name.strip_suffix("_lo").or(name.strip_suffix("_hi")).unwrap_or(name);
    let is_reserved = RESERVED_STEMS.contains(&stem) && stem != name
        || RESERVED_NAMES.contains(&name)
        || RESERVED_PAIRS.contains(&pair)
        || name.starts_with("src_");
    fmt::from_fn(move |f| write!(f, "{name}{}", if is_reserved { ".sym" } else { "" }))
}

/// `text` as the inside of a quoted string.
pub(super) fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.bytes().try_for_each(|byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:03o}"),
        })
    })
}
