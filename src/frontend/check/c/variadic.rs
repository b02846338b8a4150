//! Checks `va_start` and `va_arg`. The rest of `stdarg.h` is ordinary C.

use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;
use crate::frontend::check::Checker;

impl Checker<'_, '_> {
    pub fn va_start(&self, callee: ExprId) -> Result<()> {
        let own = self.body.function.map(|function| self.facts.declared[function].ty);
        if own.is_some_and(|ty| self.facts.types.signature(ty).is_none_or(|it| it.is_variadic)) {
            return Ok(());
        }
        let message = "`va_start` needs a function whose parameters end in `...`";
        Err(Code::TypeMismatch.at(self.span(callee), message))
    }

    pub fn va_arg(&mut self, id: ExprId, list: ExprId, wanted: DeclId) -> Result<Ty> {
        let (own, ty) = (self.value(list)?, self.declared_type(wanted)?.unqualified());
        let types = &self.facts.types;
        let record = types.target(own).filter(|&it| types.size(it) == Some(24));
        if record.and_then(|it| types.record(it)).is_none_or(|it| it.tag != "__va_list_tag") {
            let message = format!("expected a `va_list`, found `{}`", self.spell(own));
            return Err(Code::TypeMismatch.at(self.span(list), message));
        }
        self.size_of(ty, self.span(id), "an argument")?;
        let passed = self.facts.types.decayed(ty).as_extra_argument();
        if passed != ty {
            let [ty, passed] = [ty, passed].map(|ty| self.spell(ty));
            let message = format!("no argument for `...` has the type `{ty}`");
            return Err(Code::TypeMismatch
                .at(self.span(id), message)
                .with_help(format!("it is passed as `{passed}`, so ask for that")));
        }
        Ok(ty)
    }
}
