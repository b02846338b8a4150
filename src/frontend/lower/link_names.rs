//! Keeps a program's global names from capturing the names of libraries.
//!
//! A program may call its own function `putchar` or `memset`. Under that name the linker would
//! hand it the runtime library's calls, and LLVM would take it for the C function. Such a name
//! gets the suffix `.1`, which no SysY name can have.

use crate::runtime::Builtin;

/// What the runtime library calls, what C libraries let a program replace, and what compilers
/// call on their own or believe they know.
const C_LIBRARY_NAMES: &[&str] = &[
    "bcmp",
    "calloc",
    "fprintf",
    "fputc",
    "fputs",
    "free",
    "fwrite",
    "getc",
    "getchar",
    "gettimeofday",
    "malloc",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
    "printf",
    "putc",
    "putchar",
    "puts",
    "realloc",
    "scanf",
    "stderr",
    "stdin",
    "stdout",
    "abs",
    "ffs",
    "fls",
    "isascii",
    "isdigit",
    "toascii",
    "data_start",
    "_start",
    "_init",
    "_fini",
    "_end",
    "_edata",
    "_etext",
    "_IO_stdin_used",
    "_DYNAMIC",
    "_GLOBAL_OFFSET_TABLE_",
];

pub(super) fn link_name(name: &str) -> String {
    let is_taken = name.starts_with("__")
        || C_LIBRARY_NAMES.contains(&name)
        || Builtin::from_link_name(name).is_some();
    if is_taken { format!("{name}.1") } else { name.to_owned() }
}
