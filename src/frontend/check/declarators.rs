//! Works out the type that a declaration spells.

use super::Checker;
use super::mistakes::redefinition;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::Declared;
use crate::frontend::types::Signature;
use crate::support::source::Span;

pub(super) const MAX_OBJECT_BYTES: u64 = 1 << 31;
const MAX_DIMENSIONS: usize = 256;
/// `typedef`s can double a type's spelling again and again, and the IR has to print it.
const MAX_PARTS: u32 = 1024;

impl Checker<'_, '_> {
    pub(super) fn declared_type(&mut self, id: DeclId) -> Result<Ty> {
        self.derived_type(id, &self.ast[self.ast.decls[id].derivations])
    }

    fn derived_type(&mut self, id: DeclId, derivations: &[DerivationId]) -> Result<Ty> {
        let Decl { name, specifiers, .. } = self.ast.decls[id];
        let base = match specifiers.base {
            Base::Basic(_) if self.is_void_main(id) => Ty::INT,
            Base::Basic(ty) => ty,
            Base::Typedef(typedef) => self.sound(typedef)?.ty,
            Base::Tagged(kind, tag) => self.tagged(kind, tag)?,
        };
        if derivations.len() > MAX_DIMENSIONS {
            let message =
                format!("a declarator may have at most {MAX_DIMENSIONS} dimensions and pointers");
            return Err(Code::DataTooLarge.at(name.span, message));
        }
        derivations.iter().try_rfold(
            base.const_if(specifiers.is_const).volatile_if(specifiers.is_volatile),
            |ty, &derivation| self.derive(ty, self.ast.derivations[derivation], name),
        )
    }

    /// Fails in silence if the declaration had a mistake.
    pub(super) fn sound(&self, id: DeclId) -> Result<Declared> {
        Some(self.facts.declared[id]).filter(|it| !it.is_broken).ok_or_else(Diagnostic::follow_on)
    }

    fn derive(&mut self, ty: Ty, derivation: Derivation, name: Ident<'_>) -> Result<Ty> {
        let types = &mut self.facts.types;
        if types.parts(ty) > MAX_PARTS {
            return Err(Code::DataTooLarge
                .at(name.span, format!("this type has more than {MAX_PARTS} parts")));
        }
        match derivation {
            Derivation::Pointer { is_const, is_volatile } => {
                Ok(types.pointer_to(ty).const_if(is_const).volatile_if(is_volatile))
            }
            Derivation::Array(len) => {
                let size = self.size_of(ty, name.span, "an array's element")?;
                if let Some(len) = len {
                    self.integer(len, "an array size")?;
                    if let Some(variable) = self.variable_array(ty, len) {
                        return Ok(variable);
                    }
                }
                let len = len.map(|len| self.length(len)).transpose()?;
                if len.is_some_and(|len| len.saturating_mul(size.max(1)) > MAX_OBJECT_BYTES) {
                    let message = format!("the array `{}` is larger than 2 GiB", name.text);
                    return Err(Code::DataTooLarge.at(name.span, message));
                }
                Ok(self.facts.types.array_of(ty, len.map(|len| len as u32)))
            }
            Derivation::Function { .. } if types.target(ty).is_some() && !types.is_pointer(ty) => {
                let message = format!("a function cannot return `{}`", self.spell(ty));
                Err(Code::InvalidType.at(name.span, message).with_help("return a pointer to it"))
            }
            Derivation::Function { params, is_variadic, is_empty } => {
                let params = self.nested(name.span, |checker| {
                    checker.in_scope(|checker| checker.parameters(params))
                })?;
                let (result, has_prototype) = (ty.unqualified(), !(is_empty && self.is_c()));
                Ok(self.facts.types.function(Signature {
                    result,
                    params,
                    is_variadic,
                    has_prototype,
                }))
            }
        }
    }

    /// Fails if `what` cannot have the type `ty`, because that has no size. A variable size counts as 0.
    pub(super) fn size_of(&self, ty: Ty, span: Span, what: &str) -> Result<u64> {
        let variable = || self.facts.types.has_variable_size(ty).then_some(0);
        self.facts.types.size(ty).or_else(variable).ok_or_else(|| {
            let reason = match () {
                () if self.facts.types.record(ty).is_some() => "its members are not known here",
                () if self.facts.types.array(ty).is_some() => "its length is not known here",
                () => "it has no size",
            };
            Code::InvalidType
                .at(span, format!("{what} cannot have the type `{}`: {reason}", self.spell(ty)))
        })
    }

    fn length(&mut self, id: ExprId) -> Result<u64> {
        let len = self.facts.integer(id).ok_or_else(|| self.not_constant(id, "an array size"))?;
        let message = match len {
            ..0 if self.facts.type_of[id].is_signed() => {
                format!("an array size cannot be negative, but this is {len}")
            }
            0 if !self.follows(Rule::TakesAllOfSysY) => {
                let mistake = Code::ArraySize.at(self.span(id), "an array size cannot be zero");
                return self.reporter.allow(mistake).map(|()| 0);
            }
            _ => return Ok(len as u64),
        };
        Err(Code::ArraySize.at(self.span(id), message))
    }

    fn parameters(&mut self, params: Ids<DeclId>) -> Result<Vec<Ty>> {
        let mut types = Some(Vec::new());
        for &param in &self.ast[params] {
            let (ty, name) =
                (self.reporter.note(self.parameter_type(param)), self.ast.decls[param].name);
            let declared = &mut self.facts.declared[param];
            (declared.first, declared.ty, declared.is_broken) =
                (param, ty.unwrap_or_default(), ty.is_none());
            if let (false, Err(earlier)) = (name.text.is_empty(), self.scopes.declare(param)) {
                self.reporter.error(redefinition(name, self.ast.decls[earlier].name));
            }
            match (&mut types, ty) {
                (Some(types), Some(ty)) => types.push(ty.unqualified()),
                _ => types = None,
            }
        }
        types.ok_or_else(Diagnostic::follow_on)
    }

    /// A parameter that is written as an array or a function is a pointer.
    fn parameter_type(&mut self, param: DeclId) -> Result<Ty> {
        let Decl { name, derivations, specifiers, .. } = self.ast.decls[param];
        if specifiers.is_const {
            self.reporter.extension(name.span, Feature::ConstParameter);
        }
        let ty = match self.ast[derivations].split_first() {
            Some((&first, rest))
                if let Derivation::Array(ignored) = self.ast.derivations[first] =>
            {
                if let Some(len) = ignored {
                    self.reporter.extension(self.span(len), Feature::SizedParameter);
                    self.integer(len, "an array size")?;
                }
                let element = self.derived_type(param, rest)?;
                self.derive(element, Derivation::Array(None), name)?
            }
            _ => self.declared_type(param)?,
        };
        match self.facts.types.target(ty) {
            Some(_) if !self.facts.types.is_pointer(ty) => Ok(self.facts.types.decayed(ty)),
            _ if ty.is_void() => self.size_of(ty, name.span, "a parameter").map(|_| ty),
            _ => Ok(ty),
        }
    }
}
