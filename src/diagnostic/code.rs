//! The stable codes. `docs/diagnostics.md` explains each, and a number is never given a new meaning.

macro_rules! codes {
    ($($name:ident = $code:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code { $($name,)* }

        const CODES: &[&str] = &[$($code,)*];
    };
}

codes! {
    StrayCharacter = "E0101",
    LookAlike = "E0102",
    UnclosedComment = "E0103",
    UnclosedQuote = "E0104",
    MalformedNumber = "E0105",
    IntegerTooLarge = "E0106",
    MalformedCharacter = "E0107",
    MalformedMacro = "E0108",
    Directive = "E0109",
    Include = "E0110",
    ErrorDirective = "E0111",

    Unexpected = "E0201",
    MissingPunctuation = "E0202",
    UnmatchedBrace = "E0203",
    NotInLanguage = "E0204",
    Extension = "E0205",

    UnknownVariable = "E0301",
    UnknownFunction = "E0302",
    Redefinition = "E0303",
    PrototypeMismatch = "E0304",
    NeverDefined = "E0305",
    Main = "E0306",
    Storage = "E0307",
    Label = "E0308",
    UnknownMember = "E0309",

    NotANumber = "E0401",
    NotAnInteger = "E0402",
    TooManySubscripts = "E0403",
    ArgumentCount = "E0404",
    ArgumentType = "E0405",
    NotAssignable = "E0406",
    ConstantChanged = "E0407",
    WrongReturn = "E0408",
    OutsideLoop = "E0409",
    Format = "E0410",
    TypeMismatch = "E0411",
    InvalidType = "E0412",

    NotConstant = "E0501",
    ArraySize = "E0502",
    MissingValue = "E0503",
    Initializer = "E0504",
    Assertion = "E0505",

    SourceTooLarge = "E0601",
    TooDeep = "E0602",
    MacroTooLarge = "E0603",
    DataTooLarge = "E0604",

    InvalidIr = "E0701",
    UnsupportedIr = "E0702",
    InvalidMir = "E0703",
    InvalidAssembly = "E0704",

    Uninitialized = "W0001",
    MissingReturn = "W0002",
    IndexOutOfRange = "W0003",
    DivisionByZero = "W0004",
    AssignmentAsCondition = "W0005",
    DiffersFromC = "W0006",
    FormatMismatch = "W0007",
    Tolerated = "W0008",
}

impl Code {
    pub fn text(self) -> &'static str {
        CODES[self as usize]
    }
}
