//! The C that toyc does not take, and what to write instead.

use std::fmt::Display;

use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Span;

pub(super) const INSTEAD_OF_POINTERS: &str =
    "pass an array, as in `int a[]`, or return the value, or use a global variable";
pub(super) const INSTEAD_OF_STRUCTURES: &str = "use a variable or an array for each member";

/// These are ordinary names in SysY, so they are explained only where they cause an error.
const WORDS: &[(&str, &str)] = &[
    ("double", "use `float`"),
    ("char", "use `int`, which can hold a character such as 'a'"),
    ("long short unsigned signed size_t", "use `int`, which has 32 bits and a sign"),
    ("bool _Bool true false", "use `int`, with 1 for true and 0 for false"),
    ("struct union", INSTEAD_OF_STRUCTURES),
    ("enum", "declare a `const int` for each value"),
    ("typedef", "write the type itself, or `#define` a name for it"),
    ("switch case default", "use `if` and `else if`"),
    ("goto", "use a loop, with `break`, `continue` or `return`"),
    ("static", "leave it out; a variable that must keep its value between calls can be global"),
    ("extern inline register volatile auto", "leave it out"),
    ("sizeof strlen", "keep the length of the array in a constant or a variable"),
    ("NULL", INSTEAD_OF_POINTERS),
    ("malloc calloc realloc free", "declare an array that is large enough"),
    ("scanf", "use `getint()`, `getfloat()` or `getch()`"),
    ("getchar", "use `getch()`"),
    ("putchar", "use `putch(c)`"),
    ("puts", "use `printf` with a string that ends in `\\n`"),
    ("memset memcpy", "use a loop, or an initialiser such as `= {0}`"),
    ("exit", "return from `main`"),
    ("abs fabs sqrt pow", "define the function in the program"),
];

pub(super) fn not_in_language(span: Span, what: impl Display, instead: &str) -> Diagnostic {
    Code::NotInLanguage.at(span, format!("{what} is not part of this language")).with_help(instead)
}

/// If `word` is a keyword or a well-known name of C.
pub(super) fn word_of_c(word: &str, span: Span) -> Option<Diagnostic> {
    let (_, instead) =
        WORDS.iter().find(|(words, _)| words.split(' ').any(|known| known == word))?;
    Some(not_in_language(span, format_args!("`{word}`"), instead))
}
