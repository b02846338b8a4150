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
    /// What a call may do besides giving its result. With none of these it is pure, and cannot fail.
    ///
    /// This is all that the optimiser knows of a library function, so it must be true of glibc's
    /// function as well as of toyc's. A pointer result may point anywhere, as `strchr`'s points into
    /// its argument, unless the function `ALLOCATES`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Effects: u16 {
        /// Reads what its pointer arguments point to.
        const READS = 1;
        /// Writes through its first argument, as `strcpy` does.
        const WRITES_FIRST = 1 << 1;
        /// Writes through any of its arguments.
        const WRITES = 1 << 2;
        /// Leaves a pointer argument where it can be found after the call: `strtok` remembers its
        /// text, `strtol` stores a pointer into it, and `%p` prints an address.
        const KEEPS = 1 << 3;
        /// Reads and writes memory that no argument points to: through a pointer that it has kept
        /// or finds in memory, or in a buffer of its own that it has handed out.
        const REACHES_FURTHER = 1 << 4;
        /// Does input or output, or uses state that only the library sees. Such calls keep their order.
        const IO = 1 << 5;
        /// Takes a block from the heap or gives one back. A pointer that it returns is new.
        const ALLOCATES = 1 << 6;
        const NEVER_RETURNS = 1 << 7;
        /// Calls a function of the program, as `qsort` does, and so may do anything.
        const CALLS_BACK = 1 << 8;
        /// This counts only in a program that also has a function that `SHOWS_ERRNO`.
        const SETS_ERRNO = 1 << 9;
        /// Reads `errno` or gives its address.
        const SHOWS_ERRNO = 1 << 10;
        /// Keeps a function to be called later, as `atexit` does.
        const KEEPS_HANDLER = 1 << 11;
        /// Calls the functions that were kept, if the program has any, as `exit` does.
        const CALLS_HANDLERS = 1 << 12;
        /// What must be assumed of another file's function.
        const UNKNOWN = !Self::ALLOCATES.bits();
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

/// Whether glibc's function of this name can reach files, programs or variables outside the process.
#[cfg(feature = "cli")]
pub(crate) fn reaches_host(name: &str) -> bool {
    ["fopen", "freopen", "remove", "rename", "system", "getenv"].contains(&name)
}

const PURE: Effects = Effects::empty();
/// Pure, but for the `errno` that reports an argument or a result out of range.
const MAY_FAIL: Effects = Effects::SETS_ERRNO;
const READS: Effects = Effects::READS;
const WRITES: Effects = Effects::WRITES;
const FILLS: Effects = Effects::WRITES_FIRST;
const COPIES: Effects = READS.union(FILLS);
const KEEPS: Effects = Effects::KEEPS;
/// Any argument may be read, written (`%n`, or the end of `strtol`'s number) and kept.
const CONVERTS: Effects = READS.union(WRITES).union(KEEPS).union(MAY_FAIL);
const IO: Effects = Effects::IO.union(MAY_FAIL);
const PRINTS: Effects = IO.union(READS);
const SCANS: Effects = PRINTS.union(WRITES);
const ALLOCATES: Effects = Effects::ALLOCATES.union(MAY_FAIL);
const ENDS: Effects = PRINTS.union(Effects::NEVER_RETURNS);
const CALLS_BACK: Effects = Effects::CALLS_BACK.union(KEEPS);
const REACHES_FURTHER: Effects = Effects::REACHES_FURTHER;
const UNKNOWN: Effects = Effects::UNKNOWN;
/// Converts the arguments that a `va_list` leads to.
const CONVERTS_LIST: Effects = IO.union(CONVERTS).union(REACHES_FURTHER);

/// Names, and the parameters, result and effects that they share.
type Row = (&'static str, &'static [CType], Option<CType>, Effects);

const VARIADIC: &[Row] = &[
    ("printf", &[Pointer], Some(Int), IO.union(CONVERTS)),
    ("fprintf", &[Pointer; 2], Some(Int), IO.union(CONVERTS)),
    ("scanf __isoc99_scanf __isoc23_scanf", &[Pointer], Some(Int), SCANS),
    ("fscanf __isoc99_fscanf __isoc23_fscanf", &[Pointer; 2], Some(Int), SCANS),
    ("sprintf sscanf __isoc99_sscanf __isoc23_sscanf", &[Pointer; 2], Some(Int), CONVERTS),
    ("snprintf", &[Pointer, Long, Pointer], Some(Int), CONVERTS),
];

const OF_ENGINES: &[Row] = &[
    (super::VA_START_SYMBOL, &[Pointer], None, FILLS),
    ("putstr", &[Pointer], None, PRINTS),
    // In C, another file may well have its own `input` or `output`.
    ("input", &[], Some(Int), UNKNOWN),
    ("output", &[Int], None, UNKNOWN),
    ("outputFloat", &[Float], None, UNKNOWN),
    ("getchar", &[], Some(Int), IO),
    ("putchar", &[Int], Some(Int), IO),
    ("puts", &[Pointer], Some(Int), PRINTS),
    ("exit", &[Int], None, ENDS.union(Effects::CALLS_HANDLERS)),
    ("_Exit", &[Int], None, ENDS),
    ("abort neg_idx_except", &[], None, ENDS),
    ("time", &[Pointer], Some(Long), SCANS),
    ("clock", &[], Some(Long), IO),
    ("fgetc feof ferror fflush fclose", &[Pointer], Some(Int), IO),
    ("clearerr", &[Pointer], None, IO),
    ("fputs rename", &[Pointer; 2], Some(Int), PRINTS),
    ("remove", &[Pointer], Some(Int), PRINTS),
    ("fwrite", &[Pointer, Long, Long, Pointer], Some(Long), PRINTS.union(KEEPS)),
    ("fread", &[Pointer, Long, Long, Pointer], Some(Long), SCANS),
    ("fopen", &[Pointer; 2], Some(Pointer), PRINTS),
    ("freopen", &[Pointer; 3], Some(Pointer), PRINTS),
    ("tmpfile", &[], Some(Pointer), IO),
    ("fseek", &[Pointer, Long, Int], Some(Int), IO),
    ("ftell", &[Pointer], Some(Long), IO),
    ("vprintf vscanf __isoc99_vscanf __isoc23_vscanf", &[Pointer; 2], Some(Int), CONVERTS_LIST),
    ("vfprintf vfscanf __isoc99_vfscanf __isoc23_vfscanf", &[Pointer; 3], Some(Int), CONVERTS_LIST),
    ("vsprintf vsscanf __isoc99_vsscanf __isoc23_vsscanf", &[Pointer; 3], Some(Int), CONVERTS_LIST),
    ("vsnprintf", &[Pointer, Long, Pointer, Pointer], Some(Int), CONVERTS_LIST),
    ("fputc ungetc", &[Int, Pointer], Some(Int), IO),
    ("sqrt cbrt exp exp2 expm1 log log2 log10 log1p", &[Double], Some(Double), MAY_FAIL),
    ("sqrtf cbrtf expf exp2f expm1f logf log2f log10f log1pf", &[Float], Some(Float), MAY_FAIL),
    ("sin cos tan asin acos atan sinh cosh tanh", &[Double], Some(Double), MAY_FAIL),
    ("sinf cosf tanf asinf acosf atanf sinhf coshf tanhf", &[Float], Some(Float), MAY_FAIL),
    ("asinh acosh atanh erf tgamma lgamma", &[Double], Some(Double), MAY_FAIL),
    ("fabs floor ceil trunc round rint nearbyint", &[Double], Some(Double), PURE),
    ("fabsf floorf ceilf truncf roundf rintf nearbyintf", &[Float], Some(Float), PURE),
    ("fmin fmax copysign", &[Double; 2], Some(Double), PURE),
    ("fminf fmaxf copysignf", &[Float; 2], Some(Float), PURE),
    ("pow atan2 hypot fmod remainder fdim nextafter", &[Double; 2], Some(Double), MAY_FAIL),
    ("powf atan2f hypotf fmodf", &[Float; 2], Some(Float), MAY_FAIL),
    ("fma", &[Double; 3], Some(Double), PURE),
    ("fmaf", &[Float; 3], Some(Float), PURE),
    ("ldexp scalbn", &[Double, Int], Some(Double), MAY_FAIL),
    ("ldexpf", &[Float, Int], Some(Float), MAY_FAIL),
    ("frexp modf", &[Double, Pointer], Some(Double), WRITES),
    ("lround llround lrint llrint", &[Double], Some(Long), PURE),
    ("isnan isinf __finite __signbit", &[Double], Some(Int), PURE),
];

const CHECKED: &[Row] = &[
    (super::STACK_TAKE_SYMBOL, &[Long], Some(Pointer), Effects::ALLOCATES),
    (super::STACK_TOP_SYMBOL, &[], Some(Pointer), Effects::IO),
    (super::STACK_RELEASE_SYMBOL, &[Pointer], None, Effects::IO.union(REACHES_FURTHER)),
    ("malloc", &[Long], Some(Pointer), ALLOCATES),
    ("calloc aligned_alloc", &[Long; 2], Some(Pointer), ALLOCATES),
    ("realloc", &[Pointer, Long], Some(Pointer), ALLOCATES.union(COPIES)),
    ("free", &[Pointer], None, ALLOCATES.union(WRITES)),
    ("memset", &[Pointer, Int, Long], Some(Pointer), FILLS),
    ("memcpy memmove", &[Pointer, Pointer, Long], Some(Pointer), COPIES),
];

const IN_C: &[Row] = &[
    ("getc", &[Pointer], Some(Int), IO),
    ("putc", &[Int, Pointer], Some(Int), IO),
    ("gets", &[Pointer], Some(Pointer), SCANS),
    ("fgets", &[Pointer, Int, Pointer], Some(Pointer), SCANS),
    ("rewind", &[Pointer], None, IO),
    ("fgetpos fsetpos", &[Pointer; 2], Some(Int), SCANS),
    ("__errno_location", &[], Some(Pointer), Effects::SHOWS_ERRNO),
    ("perror", &[Pointer], None, PRINTS.union(Effects::SHOWS_ERRNO)),
    ("strerror", &[Int], Some(Pointer), IO.union(REACHES_FURTHER)),
    ("getenv tmpnam", &[Pointer], Some(Pointer), SCANS.union(REACHES_FURTHER)),
    ("system", &[Pointer], Some(Int), PRINTS),
    ("atexit at_quick_exit", &[Pointer], Some(Int), IO.union(KEEPS).union(Effects::KEEPS_HANDLER)),
    ("quick_exit", &[Int], None, ENDS.union(Effects::CALLS_HANDLERS)),
    ("mblen", &[Pointer, Long], Some(Int), READS.union(MAY_FAIL)),
    ("mbtowc", &[Pointer, Pointer, Long], Some(Int), COPIES.union(MAY_FAIL)),
    ("wctomb", &[Pointer, Int], Some(Int), FILLS.union(MAY_FAIL)),
    ("mbstowcs wcstombs", &[Pointer, Pointer, Long], Some(Long), COPIES.union(MAY_FAIL)),
    // What the buffer holds from then on is indeterminate, so no later call counts as writing it.
    ("setbuf", &[Pointer; 2], None, SCANS.union(KEEPS)),
    ("setvbuf", &[Pointer, Pointer, Int, Long], Some(Int), SCANS.union(KEEPS)),
    ("__assert_fail", &[Pointer, Pointer, Int, Pointer], None, ENDS),
    ("atoi", &[Pointer], Some(Int), READS.union(MAY_FAIL)),
    ("atol atoll", &[Pointer], Some(Long), READS.union(MAY_FAIL)),
    ("atof", &[Pointer], Some(Double), READS.union(MAY_FAIL)),
    ("strtol strtoll __isoc23_strtol __isoc23_strtoll", STRTOL, Some(Long), CONVERTS),
    ("strtoul strtoull __isoc23_strtoul __isoc23_strtoull", STRTOL, Some(Long), CONVERTS),
    ("strtod", &[Pointer; 2], Some(Double), CONVERTS),
    ("strtof", &[Pointer; 2], Some(Float), CONVERTS),
    ("abs", &[Int], Some(Int), PURE),
    ("labs llabs", &[Long], Some(Long), PURE),
    ("rand", &[], Some(Int), IO),
    ("srand", &[Int], None, IO),
    ("qsort", &[Pointer, Long, Long, Pointer], None, CALLS_BACK),
    ("bsearch", &[Pointer, Pointer, Long, Long, Pointer], Some(Pointer), CALLS_BACK),
    ("strncpy stpncpy strncat mempcpy", &[Pointer, Pointer, Long], Some(Pointer), COPIES),
    ("memcmp bcmp strncmp strncasecmp", &[Pointer, Pointer, Long], Some(Int), READS),
    ("memchr memrchr", &[Pointer, Int, Long], Some(Pointer), READS),
    ("strlen wcslen", &[Pointer], Some(Long), READS),
    ("strnlen", &[Pointer, Long], Some(Long), READS),
    ("strcpy stpcpy strcat", &[Pointer; 2], Some(Pointer), COPIES),
    ("strcmp strcasecmp", &[Pointer; 2], Some(Int), READS),
    ("strchr strrchr", &[Pointer, Int], Some(Pointer), READS),
    ("strstr strpbrk", &[Pointer; 2], Some(Pointer), READS),
    ("strspn strcspn", &[Pointer; 2], Some(Long), READS),
    ("strtok", &[Pointer; 2], Some(Pointer), COPIES.union(KEEPS).union(REACHES_FURTHER)),
    ("strdup", &[Pointer], Some(Pointer), ALLOCATES.union(READS)),
    ("strndup", &[Pointer, Long], Some(Pointer), ALLOCATES.union(READS)),
    ("isalnum isalpha isblank iscntrl isdigit isgraph islower", &[Int], Some(Int), PURE),
    ("isprint ispunct isspace isupper isxdigit tolower toupper", &[Int], Some(Int), PURE),
    ("__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc", &[], Some(Pointer), REACHES_FURTHER),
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
    // Growing the table would take as long as filling it. A row has up to a few names.
    let rows: usize = groups.iter().map(|group| group.0.len()).sum();
    let mut table = ByName::with_capacity_and_hasher(2 * rows, Default::default());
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
