//! Warns where the arguments of `printf`, `scanf` and their kin do not fit the format. C lets
//! `scanf("%d", n)` through, since nothing gives the type of an argument for `...`.

use crate::diagnostic::Code;
use crate::frontend::ast::{ExprId, ExprKind, Ty};
use crate::frontend::check::Checker;
use crate::frontend::format_string::{self, Wanted};

use crate::runtime::library_function;
use crate::support::text::counted;

impl Checker<'_, '_> {
    /// `args` begins with the format.
    pub fn check_format(&mut self, callee: &str, args: &[ExprId]) {
        let (format, values) = (args[0], &args[1..]);
        let ExprKind::String(text) = self.ast.exprs[format].kind else { return };
        if library_function(callee).is_none() {
            return;
        }
        let all = format_string::arguments(&self.ast.strings[text].units, callee.contains("scanf"));
        if all.len() > values.len() {
            let (needed, given) = (counted(all.len(), "value"), values.len());
            let message = format!("this format needs {needed}, but is given {given}");
            return self.reporter.warn(Code::FormatMismatch.at(self.span(format), message));
        }
        let misfit =
            all.into_iter().zip(values).find(|&(wanted, &value)| !self.fits(wanted, value));
        let Some((wanted, &value)) = misfit else { return };
        let found = self.facts.type_of[value].unqualified();
        let (ty, lacks_address) = match wanted {
            Wanted::Number(ty) => (ty, false),
            Wanted::PointerTo(ty) => (self.facts.types.pointer_to(ty), ty == found),
        };
        let message = format!(
            "the format takes `{}` here, but is given `{}`",
            self.spell(ty),
            self.spell(found)
        );
        let mut warning = Code::FormatMismatch.at(self.span(value), message);
        if lacks_address && callee.contains("scanf") {
            warning = warning.with_help("give the variable's address, with `&`");
        }
        self.reporter.warn(warning);
    }

    /// Signs do not matter, nor does the width of an integer that is printed.
    fn fits(&self, wanted: Wanted, value: ExprId) -> bool {
        let (found, types) = (self.facts.type_of[value], &self.facts.types);
        match wanted {
            Wanted::Number(ty) => found.is_number() && found.is_integer() == ty.is_integer(),
            Wanted::PointerTo(ty) => types.target(found).is_some_and(|target| {
                let target = types.innermost(target);
                let is_alike = target.is_number() && target.is_integer() == ty.is_integer();
                ty == Ty::VOID
                    || target.is_void()
                    || is_alike && types.size(target) == types.size(ty)
            }),
        }
    }
}
