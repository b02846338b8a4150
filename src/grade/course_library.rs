//! A course's own runtime library. Its functions take the place of toyc's, and may add to them.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{load, read};
use crate::dialect::Dialect;
use crate::ir::{Module, Type};
use crate::pipeline::{Language, Options, build_ir};
use crate::runtime::library_function;
use crate::support::source::Surroundings;
use crate::support::text::is_plain_symbol;

pub(super) struct CourseLibrary {
    pub path: PathBuf,
    /// For the engines, or why toyc cannot read it.
    pub ir: Result<String, String>,
    /// Of the functions that it adds, since a course's programs call them without a declaration.
    pub prototypes: String,
}

impl CourseLibrary {
    pub fn read(path: &Path, surroundings: &Surroundings) -> io::Result<CourseLibrary> {
        let name = path.display().to_string();
        let text = read(path).map_err(|finding| io::Error::other(finding.message))?;
        let text = text.ok_or_else(|| io::Error::other(format!("there is no file {name}")))?;
        let source = load(vec![(name, path.into(), text)], surroundings.clone(), Dialect::C);
        let options =
            Options { language: Language::of(path), dialect: Dialect::C, ..Options::default() };
        let module = build_ir(&source, &options).map_err(|error| {
            let help = "help: toyc's engines cannot use this library, but `--engine clang` can";
            format!("cannot compile the runtime library\n{}{help}", error.render(&source, false))
        });
        Ok(CourseLibrary {
            path: std::path::absolute(path)?,
            prototypes: module.as_ref().map(prototypes).unwrap_or_default(),
            ir: module.map(|module| module.to_string()),
        })
    }
}

fn prototypes(module: &Module) -> String {
    let in_c = |ty| match ty {
        Type::VOID => "void",
        Type::I8 => "char",
        Type::I32 => "int",
        Type::I64 => "long",
        Type::FLOAT => "float",
        Type::DOUBLE => "double",
        _ => "const void *",
    };
    let mut text = String::new();
    for function in module.definitions().filter(|function| !function.is_internal) {
        let name = &function.name;
        if is_plain_symbol(name) && !name.contains('.') && library_function(name).is_none() {
            let params = Vec::from_iter(function.params.iter().map(|param| in_c(param.ty)));
            _ = writeln!(text, "{} {name}({});", in_c(function.result), params.join(", "));
        }
    }
    text
}
