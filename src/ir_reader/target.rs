//! The machine that a file was written for. toyc lays out memory as x86-64 Linux does, so it checks
//! that the file's `target datalayout` says the same, or that the program cannot tell the difference.

use super::errors::unsupported;
use super::parser::Parser;
use crate::diagnostic::Result;
use crate::ir::{CastOp, Function, Inst, InstKind, Module, Type, Value};
use crate::runtime::{CType, library_function};

impl Parser<'_> {
    /// Each target has a `va_list` of its own.
    pub(super) fn check_va_list(&self) -> Result<()> {
        match self.triple.filter(|it| !it.starts_with("x86_64") || it.contains("windows")) {
            None | Some("") => Ok(()),
            Some(other) => Err(unsupported(self.so_far(), &format!("the `va_list` of `{other}`"))),
        }
    }

    pub(super) fn check_layout(&self) -> Result<()> {
        let Some(at) = self.layout else { return Ok(()) };
        let specifications = Vec::from_iter(at.peek().trim_matches('"').split('-'));
        if specifications.contains(&"E") {
            return Err(unsupported(at.span(), "a big-endian target"));
        }
        let Some(difference) = difference(&specifications) else { return Ok(()) };
        if !depends_on_layout(&self.module) {
            return Ok(());
        }
        Err(unsupported(at.span(), &format!("a target with {difference}")).with_help(
            "toyc has the sizes of x86-64 Linux: give clang `--target=x86_64-linux-gnu`",
        ))
    }
}

/// `p:32:32` gives the size and the alignment of a pointer, and `i64:32` the alignment of an `i64`.
fn difference(specifications: &[&str]) -> Option<String> {
    let first_number = |name: &str| {
        let numbers = specifications.iter().find_map(|it| it.strip_prefix(name)?.strip_prefix(':'));
        numbers?.split(':').next()
    };
    if let Some(bits) = first_number("p").or(first_number("p0")).filter(|&bits| bits != "64") {
        return Some(format!("pointers of {bits} bits"));
    }
    ["i8", "i16", "i32", "i64", "f32", "f64"].into_iter().find_map(|name| {
        let (size, default) = (&name[1..], if name == "i64" { "32" } else { &name[1..] });
        let align = first_number(name).unwrap_or(default);
        (align != size).then(|| format!("`{name}` aligned to {align} bits"))
    })
}

/// A SysY program does not, and course compilers often name the 32-bit target of their contest. It
/// has no structures, keeps a pointer only in a variable of its own, and has no `long` to pass.
fn depends_on_layout(module: &Module) -> bool {
    let types = &module.types;
    let has_own_layout = |ty: Type| types.is_aggregate(ty) && !types.innermost(ty).is_number();
    let is_pointer_variable = |function: &Function, address| match address {
        Value::Global(id) => types.is_pointer(module.globals[id].ty),
        _ => {
            matches!(function.definition(address), Some(&InstKind::Alloca(ty, _)) if types.is_pointer(ty))
        }
    };
    let depends = |function: &Function, inst: &Inst| match inst.kind {
        InstKind::Alloca(ty, _) => has_own_layout(ty),
        InstKind::Gep { pointee, .. } => !types.innermost(pointee).is_number(),
        InstKind::Cast { op, .. } => matches!(op, CastOp::PtrToInt | CastOp::IntToPtr),
        InstKind::Load { address } => {
            types.is_pointer(inst.ty) && !is_pointer_variable(function, address)
        }
        InstKind::Store { value, address } => {
            types.is_pointer(module.type_of(function, value))
                && !is_pointer_variable(function, address)
        }
        ref other => other.callee().is_some_and(|id| has_long(&module.functions[id])),
    };
    module.globals.values().any(|global| has_own_layout(global.ty))
        || module.definitions().any(|it| it.all_insts().any(|(_, inst)| depends(it, inst)))
}

/// The length that `memset` and its like take fits in any width.
fn has_long(callee: &Function) -> bool {
    let known = library_function(&callee.name).filter(|it| !it.name.starts_with("mem"));
    callee.is_variadic
        || callee.is_declaration()
            && known
                .is_some_and(|it| it.params.iter().chain(&it.result).any(|&ty| ty == CType::Long))
}
