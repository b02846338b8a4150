//! Calls of what is not simply the name of a function, and arguments that have no parameter.

use crate::diagnostic::{Code, Result};
use crate::dialect::Rule;
use crate::frontend::ast::*;
use crate::frontend::check::Checker;
use crate::frontend::facts::Role;
use crate::frontend::types::Signature;

impl Checker<'_, '_> {
    /// In SysY functions have a name space of their own: `int f; f(f);` is fine in a block.
    pub fn function_named(&mut self, name: &str) -> Option<DeclId> {
        let visible = self.lookup(name);
        let types = &self.facts.types;
        let is_callable = |decl: &DeclId| {
            let declared = self.facts.declared[*decl];
            declared.is_broken
                || types.target(declared.ty).is_some_and(|target| types.signature(target).is_some())
        };
        visible.filter(|decl| !self.follows(Rule::TakesAllOfSysY) || is_callable(decl)).or_else(
            || {
                let hidden = [&self.linked, &self.library]
                    .into_iter()
                    .filter_map(|names| names.get(name).copied());
                hidden.filter(|_| visible.is_some()).find(|&decl| self.role(decl) == Role::Function)
            },
        )
    }

    pub fn signature_of(&self, callee: ExprId) -> Result<Signature> {
        let (ty, types) = (self.facts.type_of[callee], &self.facts.types);
        types.target(ty).and_then(|target| types.signature(target)).cloned().ok_or_else(|| {
            Code::TypeMismatch
                .at(self.span(callee), format!("expected a function, found `{}`", self.spell(ty)))
        })
    }

    /// Checks the arguments after the first `fixed`, for which there are no parameters.
    pub fn extra_arguments(
        &mut self,
        callee: ExprId,
        args: &[ExprId],
        fixed: usize,
        is_variadic: bool,
    ) -> Result<()> {
        args[fixed..]
            .iter()
            .try_for_each(|&arg| self.value(arg).and_then(|_| self.extra_argument(arg)))?;
        if is_variadic
            && fixed > 0
            && let ExprKind::Name(name) = self.ast.exprs[callee].kind
        {
            self.check_format(name, &args[fixed - 1..]);
        }
        Ok(())
    }

    /// One for which there is no parameter.
    pub fn extra_argument(&mut self, arg: ExprId) -> Result<()> {
        let ty = self.facts.type_of[arg].unqualified();
        self.note_widening(arg, ty, ty.as_extra_argument());
        if ty.is_void() { Err(self.not_a_number(arg)) } else { Ok(()) }
    }
}
