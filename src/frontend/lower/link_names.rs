//! Keeps a program's global names from capturing the names of libraries.
//!
//! A program may call its own function `putchar` or `memset`. Under that name the linker would
//! hand it the runtime library's calls, and LLVM would take it for the C function. Such a name
//! gets the suffix `.1`, which no SysY name can have.

use crate::runtime::Builtin;

/// What the runtime library calls, what C libraries let a program replace, and what compilers
/// call on their own or believe they know.
const C_LIBRARY_NAMES: &str = "bcmp calloc data_start fprintf fputc fputs free fwrite getc getchar \
    gettimeofday malloc memcmp memcpy memmove memset printf putc putchar puts realloc scanf stderr \
    stdin stdout abs ffs fls htonl isascii isdigit ntohl toascii";

/// Compilers know the `float` forms of these too, whose names end in `f`.
const MATH_NAMES: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf \
    exp exp10 exp2 expm1 fabs fdim floor fmax fmin fmod hypot ilogb ldexp log log10 log1p log2 logb \
    nearbyint nextafter pow remainder rint round roundeven scalbn sin sinh sqrt tan tanh tgamma trunc";

/// With `is_imported`, the file uses the library's function of that name as well.
pub(super) fn link_name(name: &str, is_imported: bool) -> String {
    let is_in = |list: &str, name| list.split_ascii_whitespace().any(|listed| listed == name);
    let is_taken = is_imported
        || name.starts_with('_')
        || is_in(C_LIBRARY_NAMES, name)
        || name.strip_suffix('f').is_some_and(|stem| is_in(MATH_NAMES, stem))
        || Builtin::from_link_name(name).is_some();
    if is_taken { format!("{name}.1") } else { name.to_owned() }
}
