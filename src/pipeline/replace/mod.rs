//! Runs someone else's pass in place of one of the table's. The program goes out as text or JSON,
//! and what comes back is read as a file would be, given its source lines again, and checked.

mod checks;
mod ir_origins;
mod mir_origins;

use std::fmt;

use super::code::Code;
use super::passes::ALLOCATION;
use super::replacement::{Format, Replacement};
use crate::diagnostic::{self, Diagnostic, Result};
use crate::json::{self, SourceNames, Text};
use crate::support::source::Source;
use crate::{cause, ir, ir_reader, mir};

impl Replacement {
    /// `target` is that of the MIR that must come back, or `None` for IR.
    pub(super) fn run(
        &self,
        before: &Code,
        target: Option<mir::Target>,
        names: &SourceNames,
    ) -> Result<Code> {
        let given = match self.format {
            Format::Text => before.to_string(),
            Format::Json => before.to_json(names)?,
        };
        let output = Source::new("", (self.filter)(&given).map_err(Diagnostic::error)?);
        let text = self.as_text(output.text(), target.is_some())?;
        let file = Source::new(format!("<after {}>", self.pass), text);
        match (before, target) {
            (_, Some(target)) => self.read_mir(&file, before, target, names),
            (Code::Ir(before), None) => self.read_ir(&file, before, names),
            (Code::Mir(_), None) => unreachable!("MIR never becomes IR"),
        }
    }

    fn as_text(&self, output: &str, is_mir: bool) -> Result<String> {
        if output.trim().is_empty() {
            return Err(self.error("nothing").with_help("it must print the whole program"));
        }
        let hint =
            "standard output is for the program alone; print anything else to standard error";
        match self.format {
            Format::Text if output.trim_start().starts_with('{') => {
                Err(self.error("JSON").with_help("add `--pass-format json`"))
            }
            Format::Text => Ok(output.into()),
            Format::Json => match (json::to_text(output), is_mir) {
                (Ok(Text::Ir(text)), false) | (Ok(Text::Mir(text)), true) => Ok(text),
                (Ok(_), true) => Err(self.error("IR, where MIR is due")),
                (Ok(_), false) => Err(self.error("MIR, where IR is due")),
                (Err(why), _) => Err(match json::parse::<serde::de::IgnoredAny>(output) {
                    Ok(_) => self.error(format_args!("an invalid program: {why}")),
                    Err(_) => self.error(format_args!("no JSON: {why}")).with_help(hint),
                }),
            },
        }
    }

    fn read_ir(&self, file: &Source, before: &ir::Module, names: &SourceNames) -> Result<Code> {
        let invalid = diagnostic::Code::InvalidIr;
        let mut after = ir_reader::parse(file.first()).map_err(|error| {
            let unverified = ir_reader::parse_unverified(file.first()).ok();
            match unverified.and_then(|after| cause::of_invalid_ir(before, &after, &names.source)) {
                Some(cause) => self.error("invalid IR").with_details(&cause).or_code(invalid),
                None => self.unreadable(&error, file, invalid),
            }
        })?;
        ir_origins::restore(before, &mut after);
        Ok(Code::Ir(after))
    }

    fn read_mir(
        &self,
        file: &Source,
        before: &Code,
        target: mir::Target,
        names: &SourceNames,
    ) -> Result<Code> {
        let invalid = diagnostic::Code::InvalidMir;
        let before = if let Code::Mir(before) = before { Some(before) } else { None };
        let mut after = mir::parse(file.text()).map_err(|error| {
            let error = self.unreadable(&error, file, invalid);
            match self.pass == ALLOCATION && before.is_some_and(has_other_classes) {
                true => error.with_note("in this program, not every virtual register is one VGPR"),
                false => error,
            }
        })?;
        after.target = target;
        mir_origins::restore(before, &mut after);
        checks::check(&self.pass, before, &mut after, names)
            .map_err(|flaw| self.error("wrong MIR").with_details(&flaw).or_code(invalid))?;
        Ok(Code::Mir(after))
    }

    fn error(&self, what: impl fmt::Display) -> Diagnostic {
        Diagnostic::error(format!("the pass that replaces `{}` has printed {what}", self.pass))
    }

    /// The excerpt is of `file`, which is not the source that the result will be shown with.
    fn unreadable(&self, error: &Diagnostic, file: &Source, code: diagnostic::Code) -> Diagnostic {
        let rendered = error.render(file, false);
        let excerpt = rendered.trim_end().split_once('\n').map_or("", |(_, rest)| rest);
        self.error(format_args!("an invalid program: {error}")).with_details(excerpt).or_code(code)
    }
}

/// An allocator that was written for the lab knows only single VGPRs.
fn has_other_classes(module: &mir::Module) -> bool {
    module.definitions().any(|function| {
        let regs = function.insts().flat_map(mir::Inst::regs);
        let mut regs = regs.filter_map(|(reg, _)| reg.virt_reg());
        regs.any(|reg| function.classes[reg] != mir::RegClass::VGPR)
    })
}
