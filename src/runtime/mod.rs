//! The runtime library's interface: what a program may call, and under which names.
//!
//! The library has two implementations: `runtime.c` for IR that is built natively, and
//! `exec::library` for toyc's engines. Of C's library, the engines get a part from `libc/`.

pub(crate) mod format;
mod functions;
mod headers;
pub(crate) mod libc;

#[cfg(feature = "cli")]
pub(crate) use self::functions::reaches_host;
pub(crate) use self::functions::{
    CType, Effects, LibraryFunction, Provider, STREAMS, library_function,
};
pub(crate) use self::headers::HEADERS;

use crate::dialect::{Dialect, Rule};

/// A function of the runtime library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    GetInt,
    GetFloat,
    GetChar,
    GetIntArray,
    GetFloatArray,
    PutInt,
    PutFloat,
    PutChar,
    PutIntArray,
    PutFloatArray,
    StartTime,
    StopTime,
}

/// The type of a [`Builtin`]'s parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    Float,
    IntArray,
    FloatArray,
}

impl Builtin {
    /// In the order in which the lab declares them.
    pub const ALL: [Builtin; 12] = [
        Builtin::GetInt,
        Builtin::GetFloat,
        Builtin::GetChar,
        Builtin::GetIntArray,
        Builtin::GetFloatArray,
        Builtin::PutInt,
        Builtin::PutFloat,
        Builtin::PutChar,
        Builtin::PutIntArray,
        Builtin::PutFloatArray,
        Builtin::StartTime,
        Builtin::StopTime,
    ];

    /// The name in a program of `dialect`.
    pub fn source_name(self, dialect: Dialect) -> &'static str {
        match (self, dialect.library()) {
            (Builtin::GetFloatArray, Dialect::SysYF) => "get_float_array",
            (Builtin::PutFloatArray, Dialect::SysYF) => "putfloatarray",
            (Builtin::StartTime, _) => "starttime",
            (Builtin::StopTime, _) => "stoptime",
            _ => self.link_name(Dialect::SysY),
        }
    }

    /// The name in IR and assembly.
    pub fn link_name(self, dialect: Dialect) -> &'static str {
        let (sysy, sysyf) = match self {
            Builtin::GetInt => ("getint", "get_int"),
            Builtin::GetFloat => ("getfloat", "get_float"),
            Builtin::GetChar => ("getch", "get_char"),
            Builtin::GetIntArray => ("getarray", "get_int_array"),
            Builtin::GetFloatArray => ("getfarray", "get_float_array"),
            Builtin::PutInt => ("putint", "put_int"),
            Builtin::PutFloat => ("putfloat", "put_float"),
            Builtin::PutChar => ("putch", "put_char"),
            Builtin::PutIntArray => ("putarray", "put_int_array"),
            Builtin::PutFloatArray => ("putfarray", "put_float_array"),
            Builtin::StartTime => ("_sysy_starttime", "_sysy_starttime"),
            Builtin::StopTime => ("_sysy_stoptime", "_sysy_stoptime"),
        };
        match dialect.library() {
            Dialect::SysYF => sysyf,
            _ => sysy,
        }
    }

    /// The function that `name` links to. The name alone tells the dialect, so IR and assembly
    /// need no `--dialect`.
    pub fn from_link_name(name: &str) -> Option<(Builtin, Dialect)> {
        [Dialect::SysYF, Dialect::SysY]
            .into_iter()
            .flat_map(|dialect| Builtin::ALL.map(|builtin| (builtin, dialect)))
            .find(|&(builtin, dialect)| builtin.link_name(dialect) == name)
    }

    /// The parameters at link level. A timer's is the line number, which the compiler supplies.
    pub fn params(self) -> &'static [Kind] {
        match self {
            Builtin::GetInt | Builtin::GetFloat | Builtin::GetChar => &[],
            Builtin::GetIntArray => &[Kind::IntArray],
            Builtin::GetFloatArray => &[Kind::FloatArray],
            Builtin::PutInt | Builtin::PutChar => &[Kind::Int],
            Builtin::PutFloat => &[Kind::Float],
            Builtin::PutIntArray => &[Kind::Int, Kind::IntArray],
            Builtin::PutFloatArray => &[Kind::Int, Kind::FloatArray],
            Builtin::StartTime | Builtin::StopTime => &[Kind::Int],
        }
    }

    pub fn result(self) -> Option<Kind> {
        match self {
            Builtin::GetInt | Builtin::GetChar => Some(Kind::Int),
            Builtin::GetIntArray | Builtin::GetFloatArray => Some(Kind::Int),
            Builtin::GetFloat => Some(Kind::Float),
            _ => None,
        }
    }

    pub fn is_timer(self) -> bool {
        matches!(self, Builtin::StartTime | Builtin::StopTime)
    }
}

/// The dialect whose library a program needs, if it imports the functions `names` and was said to
/// be in the dialect `given`. IR from a student's compiler shows its course in this way.
pub(crate) fn library_for<'a>(
    given: Dialect,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Dialect {
    if given == Dialect::Buaa || names.clone().any(|name| name == "putstr") {
        return Dialect::Buaa;
    }
    let mut builtins = names.clone().filter_map(Builtin::from_link_name);
    let shown = builtins.find(|(builtin, _)| !builtin.is_timer()).map(|(_, dialect)| dialect);
    let own = || names.clone().find_map(|name| library_function(name)?.only_in);
    match shown {
        Some(Dialect::SysYF) => Dialect::SysYF,
        _ => own().or(shown).unwrap_or(Dialect::SysYF),
    }
}

/// Whether a program that declares the functions `declared` needs BUAA's `getint`.
pub(crate) fn is_buaa<'a>(given: Dialect, declared: impl Iterator<Item = &'a String>) -> bool {
    let names = Vec::from_iter(declared.map(String::as_str));
    library_for(given, names.into_iter()).follows(Rule::GetintTakesNewline)
}

/// What cminus-f calls for a negative subscript.
pub(crate) const NEGATIVE_INDEX_SYMBOL: &str = "neg_idx_except";
/// What `va_start` calls. It has no code: linking replaces each call, and LLVM knows it as an intrinsic.
pub(crate) const VA_START_SYMBOL: &str = "__toyc_va_start";
/// The stack of variable-length arrays: LLVM's `alloca` of a number of bytes, `llvm.stacksave` and
/// `llvm.stackrestore`.
pub(crate) const STACK_TAKE_SYMBOL: &str = "__toyc_stack_take";
pub(crate) const STACK_TOP_SYMBOL: &str = "__toyc_stack_top";
pub(crate) const STACK_RELEASE_SYMBOL: &str = "__toyc_stack_release";
/// The kernel that an assembly file defines.
pub(crate) const KERNEL_SYMBOL: &str = "__toyc_start";
/// The function to which the kernel passes `main`'s result.
pub(crate) const EXIT_SYMBOL: &str = "__toyc_exit";
/// The label of the memory that holds local arrays.
pub(crate) const ARRAY_STACK_SYMBOL: &str = "__toyc_array_stack";
/// The label of the one section that holds all of the program's addressable memory.
pub(crate) const DATA_SYMBOL: &str = "__toyc_data";
/// The label of the table from which the kernel sets the globals.
pub(crate) const INITIAL_VALUES_SYMBOL: &str = "__toyc_initial_values";
/// What a division of 64 bits divides by its divisor, to estimate the reciprocal from below.
pub(crate) const LONG_DIVISION_NUMERATOR: f64 = 1.0 - 4.0 * f64::EPSILON;
/// Four times a smaller divisor fits in a word, which makes a division of 64 bits by it short.
/// The usual moduli, such as 10^9 + 7, are below it.
pub(crate) const SMALL_DIVISOR: u64 = 1 << 30;
/// AMD's runtime grants a lane no more scratch than this.
pub(crate) const GRANTED_SCRATCH: u32 = 262_112;
/// The extra array stack for a recursive program, whose depth is not known.
pub(crate) const RECURSION_RESERVE: u64 = 256 << 20;
/// So many bytes below the first variable are left to programs that stray a little from an array.
pub(crate) const TOLERATED_BYTES: u64 = 2048;
pub(crate) const OWN_SYMBOLS: [&str; 5] =
    [KERNEL_SYMBOL, EXIT_SYMBOL, ARRAY_STACK_SYMBOL, DATA_SYMBOL, INITIAL_VALUES_SYMBOL];

/// The runtime library of `dialect` as C source, to be linked with toyc's IR.
pub fn runtime_library(dialect: Dialect) -> String {
    let (name, float_format) = match dialect.library() {
        Dialect::SysYF => ("SysYF", "%f"),
        _ => ("SysY", "%a"),
    };
    let mut text = include_str!("runtime.c").replace("DIALECT", name).replace("%a", float_format);
    let flag = if dialect.follows(Rule::GetintTakesNewline) { "1" } else { "0" };
    text = text.replace("IS_BUAA", flag);
    for builtin in Builtin::ALL {
        let [from, to] = [Dialect::SysY, dialect].map(|d| format!(" {}(", builtin.link_name(d)));
        text = text.replace(&from, &to);
    }
    text + if dialect == Dialect::CMinus { include_str!("cminus.c") } else { "" }
}
