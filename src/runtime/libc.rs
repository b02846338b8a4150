//! The part of the C library that is written in C. It is compiled with each program that uses it,
//! so a program gets only the files that it needs, and of those only the functions.

use rustc_hash::FxHashMap;

/// Each file has its name, the later files that it needs, and its text.
const FILES: [(&str, &[&str], &str); 12] = [
    ("system", &["stdio", "string", "errno"], include_str!("libc/system.c")),
    ("messages", &["stdio", "errno"], include_str!("libc/messages.c")),
    ("printed_pointers", &["string"], include_str!("libc/printed_pointers.c")),
    ("numbers", &["string", "errno"], include_str!("libc/numbers.c")),
    ("stack", &["stdio"], include_str!("libc/stack.c")),
    ("sort", &["heap"], include_str!("libc/sort.c")),
    ("heap", &["string", "errno"], include_str!("libc/heap.c")),
    ("string", &["ctype"], include_str!("libc/string.c")),
    ("stdio", &[], include_str!("libc/stdio.c")),
    ("stdlib", &[], include_str!("libc/stdlib.c")),
    ("ctype", &[], include_str!("libc/ctype.c")),
    ("errno", &[], include_str!("libc/errno.c")),
];

/// By a macro of a header, or by the code for copying and clearing a structure.
const CALLED_UNSEEN: [&str; 3] = ["__errno_location", "__toyc_move", "__toyc_set"];

pub(crate) const START: &str = include_str!("libc/start.c");

/// The variables through which the engines and this code talk to each other. The launcher fills in
/// the first two, which have [`LIST_BYTES`] each.
pub(crate) const ARGUMENTS: &str = "__toyc_arguments";
pub(crate) const ENVIRONMENT: &str = "__toyc_environment";
pub(crate) const ERRNO: &str = "__toyc_errno";
pub(crate) const LIST_BYTES: u64 = 1 << 20;
/// A launcher that does not clear the heap sets the second of these to its size.
#[cfg(feature = "cli")]
pub(crate) const HEAP: &str = "__toyc_heap";
#[cfg(feature = "cli")]
pub(crate) const HEAP_DIRTY: &str = "__toyc_heap_dirty";

/// Which of those three a symbol is, if any. Linking may have given it a suffix.
pub(crate) fn shared_variable(symbol: &str) -> Option<&'static str> {
    let stem = symbol.split('.').next()?;
    [ARGUMENTS, ENVIRONMENT, ERRNO].into_iter().find(|&name| name == stem)
}

/// One source that defines all of `names`. In it, each file comes after those that it needs.
pub(crate) fn source_of(names: &[&str]) -> String {
    let (mut source, mut needed) = (String::new(), Vec::new());
    for (file, needs, text) in FILES {
        if needed.contains(&file) || defined_names(text).any(|name| names.contains(&name)) {
            needed.extend(needs);
            source.insert_str(0, text);
        }
    }
    without_unused(&source, names)
}

/// Drops the functions that neither `names` nor anything that stays mentions.
fn without_unused(source: &str, names: &[&str]) -> String {
    let pieces = pieces(source);
    let mut functions = FxHashMap::default();
    let mut pending = [names, &CALLED_UNSEEN].concat();
    for &(name, text) in &pieces {
        match name {
            Some(name) => _ = functions.insert(name, text),
            None => pending.push(text),
        }
    }
    while let Some(text) = pending.pop() {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        pending.extend(words.filter_map(|word| functions.remove(word)));
    }
    let is_used = |name: &Option<&str>| name.is_none_or(|name| !functions.contains_key(name));
    pieces.into_iter().filter(|(name, _)| is_used(name)).map(|(_, text)| text).collect()
}

/// Each function with its name, and each other line without one.
fn pieces(mut source: &str) -> Vec<(Option<&str>, &str)> {
    let mut pieces = Vec::new();
    while let Some((line, _)) = source.split_once('\n') {
        let head = line.split_once('{').map(|it| it.0).filter(|head| head.ends_with(") "));
        let name = head.and_then(|head| defined_names(head).next());
        let end = match name {
            Some(_) if !line.ends_with('}') => source.find("\n}\n").expect("it has an end") + 3,
            _ => line.len() + 1,
        };
        pieces.push((name, &source[..end]));
        source = &source[end..];
    }
    pieces
}

/// In these files, each definition starts a line, and has its name just before a `(` or a `=`.
fn defined_names(text: &str) -> impl Iterator<Item = &str> {
    let heads = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    heads.filter_map(|line| line.split_once(['(', '='])?.0.trim_end().rsplit([' ', '*']).next())
}

#[cfg(test)]
pub(crate) fn all_names() -> Vec<&'static str> {
    FILES.into_iter().flat_map(|(_, _, text)| pieces(text)).filter_map(|it| it.0).collect()
}
