//! A program in either language.

use std::fmt;

use crate::diagnostic::Result;
use crate::json::{self, SourceNames};
use crate::{ir, mir};

#[derive(Clone)]
pub(crate) enum Code {
    Ir(ir::Module),
    Mir(mir::Module),
}

impl Code {
    pub fn to_json(&self, names: &SourceNames) -> Result<String> {
        match self {
            Code::Ir(module) => Ok(json::of_ir(module, names)),
            Code::Mir(module) => json::of_mir(module, names),
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Code::Ir(module) => module.fmt(f),
            Code::Mir(module) => module.fmt(f),
        }
    }
}
