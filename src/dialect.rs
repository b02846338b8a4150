//! The one table of toyc's languages.
//!
//! One front end reads them all. A dialect differs from the others in two ways. Its definition has
//! certain [`Feature`]s, and `--strict` refuses the rest. And where two languages give the same
//! text different meanings, it follows certain [`Rule`]s.

use std::path::Path;

use self::Feature::*;
use self::Rule::*;

/// A variant of the language, with its runtime library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// SysYF, the language of the USTC compiler lab.
    SysYF,
    /// SysY 2022, the language of the national compiler contest.
    SysY,
    /// The SysY of BUAA's compiler course.
    Buaa,
    /// C17.
    C,
    /// cminus-f, the language of USTC's other compiler course.
    CMinus,
    /// SysYF, unless a file is plainly C: it includes one of C's standard headers, or uses `double`,
    /// `long` or `unsigned` as a type. Such a file means what it does in C, and may still use SysYF's
    /// library.
    #[default]
    Auto,
    /// What `Auto` becomes for a file that is plainly C.
    #[doc(hidden)]
    PlainC,
}

struct Row {
    /// As after `--dialect`.
    name: &'static str,
    /// How the names of its files end.
    extension: &'static str,
    /// The dialect whose runtime library it uses.
    library: Dialect,
    /// What it may call without a declaration besides SysY's library, even under `--strict`.
    own_functions: &'static [&'static str],
    rules: &'static [Rule],
    /// The features that it has and SysY has not, and the other way round.
    adds: &'static [Feature],
    lacks: &'static [Feature],
}

const SYSY: Row = Row {
    name: "sysy",
    extension: "sy",
    library: Dialect::SysY,
    own_functions: &[],
    rules: &[TakesAllOfSysY, DeclaresLibrary],
    adds: &[Putf],
    lacks: &[],
};

const SYSYF: Row = Row {
    name: "sysyf",
    library: Dialect::SysYF,
    rules: &[TakesAllOfSysY, DeclaresLibrary, BracesStartRows],
    adds: &[],
    ..SYSY
};

const BUAA: Row = Row {
    name: "buaa",
    library: Dialect::Buaa,
    own_functions: &["getchar"],
    rules: &[TakesAllOfSysY, DeclaresLibrary, GlobalsReadGlobals, GetintTakesNewline],
    adds: &[For, Char, Static, Comma, CharacterLiteral, StringValue, Printf],
    lacks: &[Float, LibraryFunction],
    ..SYSY
};

#[rustfmt::skip]
const CMINUS: Row = Row {
    name: "cminus",
    extension: "cminus",
    library: Dialect::CMinus,
    own_functions: &["input", "output", "outputFloat", "neg_idx_except"],
    rules: &[TakesAllOfSysY, NoOctal, VoidMain, CheckedSubscripts],
    adds: &[VoidParameters, AssignmentValue, TruthValue],
    lacks: &[
        Const, Initializer, ArrayOfArrays, EmptyParameters, SeveralNames, LateDeclaration, Break,
        Continue, UnaryOperator, LogicOrRemainder, Getint, LibraryFunction,
    ],
};

/// It has every feature.
const C: Row = Row {
    name: "c",
    extension: "c",
    rules: &[JoinsLines, LiteralsOfC, DeclarationsOfC, WarnsAsGcc, WarnsOfVoidMain],
    ..SYSY
};

const AUTO: Row = Row {
    name: "auto",
    rules: &[TakesAllOfSysY, DeclaresLibrary, BracesStartRows, MayBePlainC, WarnsOfVoidMain],
    ..SYSYF
};

const PLAIN_C: Row = Row {
    rules: &[TakesAllOfSysY, JoinsLines, LiteralsOfC, DeclarationsOfC, WarnsAsGcc, WarnsOfVoidMain],
    ..AUTO
};

/// A way to read a program, on which the dialects disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// What is right in SysY is taken even where C refuses it: `long` as a name, `a--b`, a variable
    /// with the name of a function that it calls, and so on.
    TakesAllOfSysY,
    /// The IR declares the whole runtime library, as the lab's does.
    DeclaresLibrary,
    /// An inner brace of an initialiser moves on to the next row, and may run over its end.
    BracesStartRows,
    /// A file that turns out to be plainly C is read again, as [`Dialect::PlainC`].
    MayBePlainC,

    /// The initialiser of a global may read the initial value of an earlier one.
    GlobalsReadGlobals,
    /// `getint` also takes the blanks and one newline after the number.
    GetintTakesNewline,

    /// `010` is ten.
    NoOctal,
    /// `void main(void)` is the usual `main`, and returns 0.
    VoidMain,
    /// A subscript may be a `float`, and a negative one ends the program.
    CheckedSubscripts,

    /// A backslash at the end of a line joins it to the next, even within a token or a comment.
    JoinsLines,
    /// `0.1` is a `double`, `0x80000000` is positive, and `'ab'` is a number.
    LiteralsOfC,
    /// A file is one part of a program: what it declares may be defined in another. `f()` says
    /// nothing of the parameters, a global may be declared twice, and `printf` is a function.
    DeclarationsOfC,
    /// What C forbids but gcc 12 lets pass is only a warning, except under `--strict`.
    WarnsAsGcc,
    /// The same for `void main`, which then returns 0.
    WarnsOfVoidMain,
}

macro_rules! features {
    ($($name:ident = $words:literal,)*) => {
        /// A construct that the definition of some dialect lacks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Feature { $($name,)* }

        impl Feature {
            /// What a message calls it. `{}` stands for the way in which it is spelled there.
            pub fn words(self) -> &'static str {
                match self { $($name => $words,)* }
            }
        }
    };
}

features! {
    // SysY has these, up to `LibraryFunction`.
    Float = "`float`",
    Const = "`const`",
    Initializer = "an initialiser",
    ArrayOfArrays = "an array of arrays",
    EmptyParameters = "`()` in place of `(void)`",
    SeveralNames = "a declaration of several names",
    LateDeclaration = "a declaration after a statement",
    Break = "`break`",
    Continue = "`continue`",
    UnaryOperator = "the unary `{}`",
    LogicOrRemainder = "`{}`",
    Getint = "`getint`",
    LibraryFunction = "`{}`",

    // Literals and directives.
    Directive = "`#{}`",
    BinaryNumber = "a binary number",
    Suffix = "the suffix `{}`",
    CharacterLiteral = "a character literal",
    StringValue = "a string as a value",

    // Declarations. `Keyword` is for each word of C that has no feature of its own.
    Keyword = "`{}`",
    Char = "`char`",
    Static = "`static`",
    Pointer = "a pointer",
    ConstAfterType = "`const` after the type",
    ParenthesizedDeclarator = "a declarator in parentheses",
    Prototype = "a prototype",
    VoidParameters = "`void` for no parameters",
    ConstParameter = "a `const` parameter",
    SizedParameter = "a size in a parameter's first brackets",
    Ellipsis = "`...`",
    OpenArray = "an array whose initialiser gives its size",
    VariableLength = "a variable-length array",
    Designator = "a designated initialiser",
    StraySemicolon = "a `;` outside a function",

    // Statements.
    For = "`for`",
    DoWhile = "`do`/`while`",
    Label = "a label",
    VoidReturnValue = "returning a call to a `void` function",

    // Expressions.
    TruthValue = "`{}` outside a condition",
    AssignmentValue = "an assignment as an expression",
    ParenthesizedTarget = "a target in parentheses",
    CompoundAssignment = "the compound assignment `{}=`",
    Step = "`{}{}`",
    BitOperator = "the bit operator `{}`",
    Shift = "the shift `{}`",
    Conditional = "`?:`",
    Comma = "the comma operator",
    Cast = "a cast",
    CompoundLiteral = "a compound literal",
    IndirectCall = "a call of an expression",

    // The library.
    OtherLibraryName = "the other dialect's name `{}`",
    Putf = "`putf` in SysYF",
    Printf = "`printf`",
    FormatOfC = "all that C's `printf` has beyond `%d`, `%c` and `%f`",
}

impl Feature {
    /// The feature that a keyword of C stands for.
    pub fn of_keyword(word: &str) -> Feature {
        match word {
            "char" => Char,
            "static" => Static,
            "for" => For,
            "do" => DoWhile,
            _ => Keyword,
        }
    }
}

impl Dialect {
    /// Those that `--dialect` offers.
    pub(crate) const NAMED: &[Dialect] =
        &[Dialect::Auto, Dialect::SysYF, Dialect::SysY, Dialect::Buaa, Dialect::CMinus, Dialect::C];

    fn row(self) -> &'static Row {
        match self {
            Dialect::SysYF => &SYSYF,
            Dialect::SysY => &SYSY,
            Dialect::Buaa => &BUAA,
            Dialect::CMinus => &CMINUS,
            Dialect::C => &C,
            Dialect::Auto => &AUTO,
            Dialect::PlainC => &PLAIN_C,
        }
    }

    /// The dialect of a file whose name tells. The courses call their SysY files `.sy` or `.c`.
    pub(crate) fn of(path: &Path) -> Option<Dialect> {
        path.extension()?.eq_ignore_ascii_case(CMINUS.extension).then_some(Dialect::CMinus)
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn extension(self) -> &'static str {
        self.row().extension
    }

    pub(crate) fn library(self) -> Dialect {
        self.row().library
    }

    pub(crate) fn own_functions(self) -> &'static [&'static str] {
        self.row().own_functions
    }

    pub(crate) fn follows(self, rule: Rule) -> bool {
        self.row().rules.contains(&rule)
    }

    /// Whether the dialect's own definition has `feature`.
    pub(crate) fn has(self, feature: Feature) -> bool {
        let is_of_sysy = feature as u8 <= LibraryFunction as u8;
        let Row { adds, lacks, .. } = self.row();
        self == Dialect::C || adds.contains(&feature) || is_of_sysy && !lacks.contains(&feature)
    }
}
