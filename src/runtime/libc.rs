//! The part of the C library that is written in C. It is compiled with each program that uses it,
//! so a program gets only the files that it needs.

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
    source
}

/// In these files, each definition starts a line, and has its name just before a `(` or a `=`.
fn defined_names(text: &str) -> impl Iterator<Item = &str> {
    let heads = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    heads.filter_map(|line| line.split_once(['(', '='])?.0.trim_end().rsplit([' ', '*']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_names_all_that_it_needs() {
        for (file, _, text) in FILES {
            let source = source_of(&Vec::from_iter(defined_names(text)));
            for (other, _, missing) in FILES.into_iter().filter(|it| !source.contains(it.2)) {
                let called =
                    defined_names(missing).find(|name| text.contains(&format!(" {name}(")));
                assert_eq!(called, None, "{file} needs {other}");
            }
        }
    }
}
