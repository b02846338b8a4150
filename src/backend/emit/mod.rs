//! Prints the final MIR as one self-contained assembly file: code, data, and the kernel's
//! descriptor and metadata.

mod code;
mod sections;
mod symbols;

use std::fmt::{self, Display};

use crate::mir::Module;
use crate::support::source::Source;

/// `source` gives the file name and line numbers for the `.loc` directives.
pub(crate) fn assembly(module: &Module, source: &Source) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "\t.amdgcn_target \"amdgcn-amd-amdhsa--{}\"", module.target.cpu.name())?;
        writeln!(f, "\t.amdhsa_code_object_version 5")?;
        writeln!(f, "\t.file 1 \"{}\"", symbols::escaped(source.name()))?;
        code::write_text(f, module, source)?;
        // The input of a pass test may be a few functions and no program.
        if module.data.size > 0 {
            sections::write_data(f, &module.data)?;
        }
        if module.has_kernel() {
            sections::write_kernel_description(f, module)?;
        }
        Ok(())
    })
}
