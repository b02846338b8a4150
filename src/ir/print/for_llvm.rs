//! What LLVM must be told so that the text means to it what it means to toyc. Each of these is
//! printed only where it matters, so the IR of an ordinary SysY program has none.

use std::fmt::{Display, from_fn};

use crate::ir::{Function, Module, Type};
use crate::runtime::{
    STACK_RELEASE_SYMBOL, STACK_TAKE_SYMBOL, STACK_TOP_SYMBOL, VA_START_SYMBOL, library_function,
};

/// Without this line, LLVM aligns an `i64` in a structure to 4 bytes. Its other defaults are toyc's.
pub(super) const DATA_LAYOUT: &str = "target datalayout = \"e-i64:64\"";

/// The C functions that LLVM replaces by their results, and whose types a SysY function can have.
const WITH_TYPES_OF_SYSY: &str = "atoi frexpf modff nanf remquof sincosf strcmp";
/// The C functions that LLVM knows, apart from those of toyc's own library.
const WITH_OTHER_TYPES: &str = "bcopy bzero cabs exp10 ffsl ffsll flsl flsll getenv htons ilogb logb \
    memalign memccpy mempcpy memrchr nan ntohs posix_memalign pvalloc reallocarray reallocf remquo \
    roundeven sincos stpncpy strlcat strlcpy strtold valloc vfprintf vprintf vsnprintf vsprintf wcslen";

impl Module {
    /// The attributes of every definition. LLVM takes a function that has the name and the type of
    /// one in the C library to be that function, unless its callers say otherwise.
    pub(super) fn no_builtins(&self) -> String {
        let mistaken = self.definitions().filter(|function| self.looks_like_c(function));
        mistaken.map(|function| format!(" \"no-builtin-{}\"", function.name)).collect()
    }

    fn looks_like_c(&self, function: &Function) -> bool {
        let is_in = |list: &str| list.split_ascii_whitespace().any(|name| name == function.name);
        let is_of_sysy = |ty| matches!(ty, Type::VOID | Type::I32 | Type::FLOAT);
        let has_type_of_sysy = is_of_sysy(function.result)
            && !function.is_variadic
            && function.params.iter().all(|it| is_of_sysy(it.ty) || self.types.is_pointer(it.ty));
        match has_type_of_sysy {
            true => is_in(WITH_TYPES_OF_SYSY),
            false => is_in(WITH_OTHER_TYPES) || library_function(&function.name).is_some(),
        }
    }
}

impl Function {
    /// LLVM's name for a function that toyc has in its library.
    fn intrinsic(&self) -> Option<&'static str> {
        match &*self.name {
            VA_START_SYMBOL => Some("llvm.va_start"),
            STACK_TOP_SYMBOL => Some("llvm.stacksave"),
            STACK_RELEASE_SYMBOL => Some("llvm.stackrestore"),
            _ => None,
        }
    }

    /// Whether a call of it is an `alloca` to LLVM.
    pub fn is_alloca(&self) -> bool {
        self.name == STACK_TAKE_SYMBOL
    }

    /// toyc passes structures by address, and clang's code does not. A function for which that
    /// matters gets another name, so that a linker refuses to join the two.
    pub fn printed_name(&self) -> impl Display {
        from_fn(|f| match self.by_address {
            _ if let Some(intrinsic) = self.intrinsic() => f.write_str(intrinsic),
            mask if mask == 0 || self.is_internal => f.write_str(&self.name),
            mask => write!(f, "{}{}{mask}", self.name, Function::BY_ADDRESS),
        })
    }
}
