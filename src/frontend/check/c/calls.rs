//! Calls of what is not simply the name of a function, and arguments that have no parameter.

use crate::diagnostic::{Code, Result};
use crate::dialect::Rule;
use crate::frontend::ast::*;
use crate::frontend::check::Checker;
use crate::frontend::check::conversions::Purpose;
use crate::frontend::facts::{Declared, Role};
use crate::frontend::types::Signature;
use crate::runtime::VA_START_SYMBOL;
use crate::support::source::Span;

impl<'s> Checker<'_, 's> {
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

    /// As in old C, a function that is not declared returns an `int`, if something can define it.
    pub fn undeclared_function(&mut self, call: ExprId, name: Ident<'s>) -> Result<Ty> {
        if let Some(ty) = self.undeclared_library_function(name.text) {
            return Ok(ty);
        }
        let mistake = Code::UnknownFunction
            .at(name.span, format!("`{}` is called before it is declared", name.text))
            .with_help("put a prototype before the call");
        let can_be_defined = self.definitions.contains_key(name.text) || !self.is_alone;
        if !can_be_defined || self.reporter.allow(mistake).is_err() {
            return Err(self.unknown_function(name));
        }
        self.early_calls.push(call);
        let (result, params) = (Ty::INT, Vec::new());
        Ok(self.facts.types.function(Signature {
            result,
            params,
            is_variadic: false,
            has_prototype: false,
        }))
    }

    /// At the end of the file, gives such calls the type that their function has turned out to have.
    pub fn bind_early_calls(&mut self) {
        for call in std::mem::take(&mut self.early_calls) {
            if let ExprKind::Call { callee, args } = self.ast.exprs[call].kind
                && let ExprKind::Name(name) = self.ast.exprs[callee].kind
                && let Some(&definition) = self.definitions.get(name)
            {
                self.reporter.note(self.bind_early_call(callee, &self.ast[args], definition));
            }
        }
    }

    fn bind_early_call(
        &mut self,
        callee: ExprId,
        args: &[ExprId],
        definition: DeclId,
    ) -> Result<()> {
        let (name, Declared { ty, first, .. }) =
            (self.ast.decls[definition].name, self.sound(definition)?);
        (self.facts.bindings[callee], self.facts.type_of[callee]) = (Some(first), ty);
        let Signature { result, params, is_variadic, .. } = self.signature_of(callee)?;
        let has_count = args.len() == params.len() || is_variadic && args.len() > params.len();
        if !has_count || !matches!(result, Ty::INT | Ty::VOID) {
            return Err(Code::PrototypeMismatch
                .at(
                    self.span(callee),
                    format!("this call does not fit `{}`, which is not yet declared", name.text),
                )
                .with_label(name.span, format!("it is `{}`", self.spell(ty)))
                .with_help("move the definition up, or put a prototype before the call"));
        }
        args.iter().zip(params).try_for_each(|(&arg, param)| {
            let found = self.facts.types.decayed(self.facts.type_of[arg]);
            self.require_convertible(arg, found, param, Purpose::Argument(Span::default()))
        })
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
        if matches!(self.ast.exprs[callee].kind, ExprKind::Name(VA_START_SYMBOL)) {
            self.va_start(callee)?;
        }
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
