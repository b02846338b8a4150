//! Every function that a program may call without defining it, by its name in IR: those of the
//! dialects, and the part of the C library that toyc has. Natively that part is glibc's, so the
//! table also has the names that glibc's headers and clang's optimiser turn calls into.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::CType::{Double, Float, Int, Long, Pointer};
use super::{Builtin, Kind};
use crate::dialect::Dialect;

/// The type of a parameter or a result. `Long` is also `size_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CType {
    Int,
    Long,
    Float,
    Double,
    Pointer,
}

impl CType {
    pub fn words(self) -> u32 {
        if matches!(self, Int | Float) { 1 } else { 2 }
    }
}

/// Who has the code of a function when toyc runs the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provider {
    /// Each engine, in `exec::library`.
    Engine,
    /// The C in `libc/`, which is compiled with the program.
    C,
    /// That too, but the interpreter has its own, which it checks.
    Checked,
}

bitflags::bitflags! {
    /// What a call does besides giving its result. With none of these it is pure, and cannot fail.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Effects: u8 {
        /// Reads what its pointer arguments point to.
        const READS = 1;
        /// Writes through them.
        const WRITES = 1 << 1;
        /// Does input or output, or uses the library's own state. Such calls keep their order.
        const IO = 1 << 2;
        /// Takes a block from the heap or gives one back. A pointer that it returns is new.
        const ALLOCATES = 1 << 3;
        const NEVER_RETURNS = 1 << 4;
        /// Calls the program back, or keeps a pointer: it may do what an unknown function may.
        const UNKNOWN = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LibraryFunction {
    pub name: &'static str,
    pub params: &'static [CType],
    pub is_variadic: bool,
    pub result: Option<CType>,
    pub effects: Effects,
    pub provider: Provider,
    /// The one dialect that has it. In the others, `input` is more likely a function of another file.
    pub only_in: Option<Dialect>,
}

impl LibraryFunction {
    /// glibc's headers rename a few functions after the standard that they follow.
    pub fn plain_name(&self) -> &'static str {
        self.name.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_")
    }
}

const PURE: Effects = Effects::empty();
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::WRITES;
const COPIES: Effects = READS.union(WRITES);
const IO: Effects = Effects::IO;
const PRINTS: Effects = IO.union(READS);
const SCANS: Effects = IO.union(COPIES);
const ALLOCATES: Effects = Effects::ALLOCATES;
const ENDS: Effects = PRINTS.union(Effects::NEVER_RETURNS);
const UNKNOWN: Effects = SCANS.union(Effects::UNKNOWN);

/// Names, and the parameters, result and effects that they share.
type Row = (&'static str, &'static [CType], Option<CType>, Effects);

/// `printf` writes through an argument for `%n`.
const VARIADIC: &[Row] = &[
    ("printf scanf __isoc99_scanf __isoc23_scanf", &[Pointer], Some(Int), SCANS),
    ("fprintf fscanf __isoc99_fscanf __isoc23_fscanf", &[Pointer; 2], Some(Int), SCANS),
    ("sprintf sscanf __isoc99_sscanf __isoc23_sscanf", &[Pointer; 2], Some(Int), COPIES),
    ("snprintf", &[Pointer, Long, Pointer], Some(Int), COPIES),
];

const OF_ENGINES: &[Row] = &[
    ("putstr", &[Pointer], None, PRINTS),
    // In C, another file may well have its own `input` or `output`.
    ("input", &[], Some(Int), UNKNOWN),
    ("output", &[Int], None, UNKNOWN),
    ("outputFloat", &[Float], None, UNKNOWN),
    ("getchar", &[], Some(Int), IO),
    ("putchar", &[Int], Some(Int), IO),
    ("puts", &[Pointer], Some(Int), PRINTS),
    ("exit", &[Int], None, ENDS),
    ("abort neg_idx_except", &[], None, ENDS),
    ("time", &[Pointer], Some(Long), SCANS),
    ("clock", &[], Some(Long), IO),
    ("feof fflush", &[Pointer], Some(Int), IO),
    ("fputc ungetc", &[Int, Pointer], Some(Int), IO),
    ("sqrt cbrt exp exp2 expm1 log log2 log10 log1p", &[Double], Some(Double), PURE),
    ("sqrtf cbrtf expf exp2f expm1f logf log2f log10f log1pf", &[Float], Some(Float), PURE),
    ("sin cos tan asin acos atan sinh cosh tanh", &[Double], Some(Double), PURE),
    ("sinf cosf tanf asinf acosf atanf sinhf coshf tanhf", &[Float], Some(Float), PURE),
    ("asinh acosh atanh erf tgamma lgamma", &[Double], Some(Double), PURE),
    ("fabs floor ceil trunc round rint nearbyint", &[Double], Some(Double), PURE),
    ("fabsf floorf ceilf truncf roundf rintf nearbyintf", &[Float], Some(Float), PURE),
    ("pow atan2 hypot fmod fmin fmax copysign", &[Double; 2], Some(Double), PURE),
    ("powf atan2f hypotf fmodf fminf fmaxf copysignf", &[Float; 2], Some(Float), PURE),
    ("remainder fdim nextafter", &[Double; 2], Some(Double), PURE),
    ("fma", &[Double; 3], Some(Double), PURE),
    ("fmaf", &[Float; 3], Some(Float), PURE),
    ("ldexp scalbn", &[Double, Int], Some(Double), PURE),
    ("ldexpf", &[Float, Int], Some(Float), PURE),
    ("frexp modf", &[Double, Pointer], Some(Double), WRITES),
    ("lround llround lrint llrint", &[Double], Some(Long), PURE),
    ("isnan isinf __finite __signbit", &[Double], Some(Int), PURE),
];

const CHECKED: &[Row] = &[
    ("malloc", &[Long], Some(Pointer), ALLOCATES),
    ("calloc aligned_alloc", &[Long; 2], Some(Pointer), ALLOCATES),
    ("realloc", &[Pointer, Long], Some(Pointer), ALLOCATES.union(COPIES)),
    ("free", &[Pointer], None, ALLOCATES.union(WRITES)),
    ("memset", &[Pointer, Int, Long], Some(Pointer), WRITES),
    ("memcpy memmove", &[Pointer, Pointer, Long], Some(Pointer), COPIES),
];

const IN_C: &[Row] = &[
    ("getc fgetc ferror", &[Pointer], Some(Int), IO),
    ("putc", &[Int, Pointer], Some(Int), IO),
    ("fputs", &[Pointer; 2], Some(Int), PRINTS),
    ("gets", &[Pointer], Some(Pointer), SCANS),
    ("fgets", &[Pointer, Int, Pointer], Some(Pointer), SCANS),
    ("fwrite", &[Pointer, Long, Long, Pointer], Some(Long), PRINTS),
    ("fread", &[Pointer, Long, Long, Pointer], Some(Long), SCANS),
    ("setbuf", &[Pointer; 2], None, UNKNOWN),
    ("setvbuf", &[Pointer, Pointer, Int, Long], Some(Int), UNKNOWN),
    ("__assert_fail", &[Pointer, Pointer, Int, Pointer], None, ENDS),
    ("atoi", &[Pointer], Some(Int), READS),
    ("atol atoll", &[Pointer], Some(Long), READS),
    ("atof", &[Pointer], Some(Double), READS),
    ("strtol strtoll __isoc23_strtol __isoc23_strtoll", STRTOL, Some(Long), COPIES),
    ("strtoul strtoull __isoc23_strtoul __isoc23_strtoull", STRTOL, Some(Long), COPIES),
    ("strtod", &[Pointer; 2], Some(Double), COPIES),
    ("strtof", &[Pointer; 2], Some(Float), COPIES),
    ("abs", &[Int], Some(Int), PURE),
    ("labs llabs", &[Long], Some(Long), PURE),
    ("rand", &[], Some(Int), IO),
    ("srand", &[Int], None, IO),
    ("qsort", &[Pointer, Long, Long, Pointer], None, UNKNOWN),
    ("bsearch", &[Pointer, Pointer, Long, Long, Pointer], Some(Pointer), UNKNOWN),
    ("strncpy strncat", &[Pointer, Pointer, Long], Some(Pointer), COPIES),
    ("memcmp bcmp strncmp strncasecmp", &[Pointer, Pointer, Long], Some(Int), READS),
    ("memchr", &[Pointer, Int, Long], Some(Pointer), READS),
    ("strlen", &[Pointer], Some(Long), READS),
    ("strnlen", &[Pointer, Long], Some(Long), READS),
    ("strcpy stpcpy strcat", &[Pointer; 2], Some(Pointer), COPIES),
    ("strcmp strcasecmp", &[Pointer; 2], Some(Int), READS),
    ("strchr strrchr", &[Pointer, Int], Some(Pointer), READS),
    ("strstr strpbrk", &[Pointer; 2], Some(Pointer), READS),
    ("strspn strcspn", &[Pointer; 2], Some(Long), READS),
    ("strtok", &[Pointer; 2], Some(Pointer), UNKNOWN),
    ("strdup", &[Pointer], Some(Pointer), ALLOCATES.union(READS)),
    ("strndup", &[Pointer, Long], Some(Pointer), ALLOCATES.union(READS)),
    ("isalnum isalpha isblank iscntrl isdigit isgraph islower", &[Int], Some(Int), PURE),
    ("isprint ispunct isspace isupper isxdigit tolower toupper", &[Int], Some(Int), PURE),
    ("__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc", &[], Some(Pointer), UNKNOWN),
];

const STRTOL: &[CType] = &[Pointer, Pointer, Int];

type ByName = FxHashMap<&'static str, LibraryFunction>;

// Two tables, so that a program that uses only SysY's library does not pay for building C's.
static OF_SYSY: LazyLock<ByName> = LazyLock::new(|| {
    let rows = [Dialect::SysY, Dialect::SysYF]
        .map(|dialect| Builtin::ALL.map(|builtin| builtin_row(builtin, dialect)));
    by_name(&[(rows.as_flattened(), Provider::Engine, false)])
});
static OF_C: LazyLock<ByName> = LazyLock::new(|| {
    by_name(&[
        (OF_ENGINES, Provider::Engine, false),
        (VARIADIC, Provider::Engine, true),
        (CHECKED, Provider::Checked, false),
        (IN_C, Provider::C, false),
    ])
});

/// The function that `name` links to, in a program that does not define it.
pub(crate) fn library_function(name: &str) -> Option<&'static LibraryFunction> {
    OF_SYSY.get(name).or_else(|| OF_C.get(name))
}

fn by_name(groups: &[(&[Row], Provider, bool)]) -> ByName {
    let mut table = ByName::default();
    for &(rows, provider, is_variadic) in groups {
        for &(names, params, result, effects) in rows {
            let function = |name| {
                let only_in = Some(Dialect::CMinus).filter(|it| it.own_functions().contains(&name));
                LibraryFunction { name, params, is_variadic, result, effects, provider, only_in }
            };
            table.extend(names.split(' ').map(|name| (name, function(name))));
        }
    }
    table
}

fn builtin_row(builtin: Builtin, dialect: Dialect) -> Row {
    let (params, effects): (&[CType], _) = match builtin.params() {
        [] => (&[], IO),
        [Kind::Int] => (&[Int], IO),
        [Kind::Float] => (&[Float], IO),
        [_array] => (&[Pointer], IO | WRITES),
        _ => (&[Int, Pointer], PRINTS),
    };
    let result = builtin.result().map(|kind| if kind == Kind::Float { Float } else { Int });
    (builtin.link_name(dialect), params, result, effects)
}

/// The library's only variables.
pub(crate) const STREAMS: [&str; 3] = ["stdin", "stdout", "stderr"];
