//! The finer points of declarations: a name that is declared more than once, what a variable needs
//! to be complete, and the form of `main`.

use rustc_hash::FxHashMap;

use super::Checker;
use super::mistakes::redefinition;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::{Declared, Facts, Linkage, Role};
use crate::frontend::types::Signature;
use crate::runtime::STREAMS;

impl<'s> Checker<'_, 's> {
    /// Puts the name in the innermost scope, where only a declaration of the same thing may have it.
    pub(super) fn enter_name(&mut self, id: DeclId) {
        let name = self.ast.decls[id].name;
        if self.is_in_library {
            self.library.insert(name.text, id);
        } else if let Err(earlier) = self.scopes.declare(id) {
            let [old, new] = [earlier, id].map(|id| self.facts.declared[id]);
            let is_same_type = [old.role, new.role] == [Role::Typedef; 2] && old.ty == new.ty;
            if old.first != new.first && !is_same_type && !new.is_broken {
                self.reporter.error(redefinition(name, self.ast.decls[earlier].name));
            }
        }
    }

    /// Joins `id` to the earlier declarations of the same function or variable.
    pub(super) fn link(&mut self, id: DeclId) -> Result<()> {
        let (name, new) = (self.ast.decls[id].name, self.facts.declared[id]);
        let linkage = self.linkage(id)?;
        self.facts.declared[id].linkage = linkage;
        if linkage == Linkage::None || self.is_in_library {
            return Ok(());
        }
        let first = *self.linked.entry(name.text).or_insert(id);
        let (earlier, old) = (self.ast.decls[first].name, self.facts.declared[first]);
        if old.role != new.role {
            return Err(redefinition(name, earlier));
        } else if old.linkage != linkage {
            let message = format!("`{}` is declared both with `static` and without", name.text);
            return Err(Code::Storage
                .at(name.span, message)
                .with_label(earlier.span, "first declared here"));
        } else if !old.is_broken
            && !new.is_broken
            && !self.facts.types.are_compatible(old.ty, new.ty)
        {
            return Err(match new.role == Role::Static && !self.is_c() && old.is_defined {
                true => redefinition(name, earlier),
                false => Code::PrototypeMismatch
                    .at(name.span, format!("`{}` is `{}` here", name.text, self.spell(new.ty)))
                    .with_label(earlier.span, format!("but `{}` here", self.spell(old.ty))),
            });
        }
        if self.body.function.is_none() {
            let Specifiers { is_inline, storage, .. } = self.ast.decls[id].specifiers;
            self.facts.declared[first].is_inline =
                (first == id || old.is_inline) && is_inline && storage.is_none();
        }
        self.facts.declared[id].first = first;
        self.facts.declared[first].ty = self.facts.types.fuller(old.ty, new.ty);
        self.facts.declared[first].is_broken |= new.is_broken;
        Ok(())
    }

    /// A header may serve as the prototype of a function that the file itself defines further down.
    pub(super) fn prefer_own_definitions(&mut self) {
        let Facts { declared, types, bindings, .. } = &mut self.facts;
        let replaced = self.definitions.iter().filter_map(|(name, &own)| {
            let (header, own) = (*self.library.get(name)?, declared[own].first);
            let is_same = types.are_compatible(declared[header].ty, declared[own].ty);
            (is_same && header != own).then_some((header, own))
        });
        let replaced = FxHashMap::from_iter(replaced);
        for decl in bindings.values_mut().flatten() {
            *decl = replaced.get(decl).copied().unwrap_or(*decl);
        }
    }

    fn linkage(&mut self, id: DeclId) -> Result<Linkage> {
        let Decl { name, specifiers, .. } = self.ast.decls[id];
        let refuse = |message| Err(Code::Storage.at(name.span, message));
        Ok(match (specifiers.storage, self.role(id), self.body.function.is_some()) {
            (Some(Storage::Auto), ..) => {
                return refuse("only a local variable can be `auto` or `register`");
            }
            (Some(Storage::Static), Role::Function, true) => {
                return refuse("a function that is declared in a block cannot be `static`");
            }
            (Some(Storage::Typedef), ..) | (Some(Storage::Static), _, true) => Linkage::None,
            (Some(Storage::Static), ..) => Linkage::Internal,
            (None, Role::Static, _) => Linkage::External,
            // `extern` means "as declared before".
            _ => match self
                .scopes
                .lookup(name.text)
                .map(|visible| self.facts.declared[visible].linkage)
            {
                Some(Linkage::Internal) => Linkage::Internal,
                _ => Linkage::External,
            },
        })
    }

    /// In C, or among several files, the linker has the last word.
    pub(super) fn require_definition(
        &mut self,
        id: ExprId,
        name: &'s str,
        decl: DeclId,
    ) -> Result<()> {
        let is_own = self.linked.get(name) == Some(&decl);
        if is_own && self.definitions.contains_key(name) {
            return Ok(());
        }
        let is_external = self.facts.declared[decl].linkage == Linkage::External;
        if is_external && (self.is_in_a_library(name) || STREAMS.contains(&name)) {
            self.facts.imports.insert(name);
        } else if self.role(decl) == Role::Function && (self.is_whole_sysy || !is_external) {
            let error = Code::NeverDefined
                .at(self.span(id), format!("`{name}` is called, but never defined"));
            let error =
                error.with_label(self.ast.decls[decl].name.span, "this is only a prototype");
            return Err(if self.reporter.excuse(name) { error } else { Diagnostic::follow_on() });
        }
        Ok(())
    }

    /// Whether the declaration of a global or `static` variable also gives it its memory.
    pub(super) fn is_definition(&self, id: DeclId) -> Result<bool> {
        let (Decl { name, specifiers, init, .. }, first) =
            (self.ast.decls[id], self.facts.declared[id].first);
        let Declared { is_defined, has_value, .. } = self.facts.declared[first];
        if specifiers.storage == Some(Storage::Extern)
            && (init.is_none() || self.body.function.is_some())
        {
            return self.refuse_value(id, "an `extern` variable").map(|()| false);
        }
        // C lets a global be defined many times, if only one has a value.
        if is_defined && (!self.is_c() || has_value && init.is_some()) {
            return Err(redefinition(name, self.ast.decls[first].name));
        }
        Ok(true)
    }

    pub(super) fn without_initializer(&self, id: DeclId, ty: Ty) -> Result<()> {
        let name = self.ast.decls[id].name;
        if ty.is_const() && !self.is_c() {
            Err(Code::MissingValue
                .at(name.span, format!("the constant `{}` needs a value", name.text)))
        } else if self.facts.declared[id].linkage == Linkage::External
            && self.is_c()
            && !ty.is_void()
        {
            Ok(())
        } else if let Some((_, None)) = self.facts.types.array(ty) {
            let message = format!("the array `{}` needs a size or an initialiser", name.text);
            Err(Code::ArraySize.at(name.span, message))
        } else {
            self.size_of(ty, name.span, "a variable").map(drop)
        }
    }

    /// Sees to it that the initial value is constant where it must be. A constant of SysY is then
    /// only a value, and needs no memory.
    pub(super) fn note_constant(&mut self, id: DeclId, ty: Ty) -> Result<()> {
        let Declared { first, role, linkage, .. } = self.facts.declared[id];
        if role == Role::Static {
            let what =
                if linkage == Linkage::None { "a `static` variable" } else { "a global variable" };
            self.require_constant_initializer(first, format_args!("the initial value of {what}"))?;
        } else if ty.is_const() && self.reporter.is_strict() {
            self.require_constant_initializer(first, "the value of a constant")?;
        }
        let is_unseen =
            self.is_whole_sysy || self.is_in_library || role == Role::Local && !self.is_c();
        // After an earlier declaration, code may already have been told to read it from memory.
        self.facts.declared[first].is_only_a_value =
            is_unseen && first == id && ty.is_const() && self.constant_at(first, 0, ty).is_some();
        Ok(())
    }

    /// In C, the type of a global without a value has until the end of the file to be complete.
    pub(super) fn complete_globals(&mut self) {
        for (id, Decl { name, .. }) in &self.ast.decls {
            let Declared { ty, role: Role::Static, is_defined: true, is_broken: false, .. } =
                self.facts.declared[id]
            else {
                continue;
            };
            match self.facts.types.array(ty) {
                Some((element, None)) => {
                    self.facts.declared[id].ty = self.facts.types.array_of(element, Some(1))
                }
                _ => _ = self.reporter.note(self.size_of(ty, name.span, "a variable")),
            }
        }
    }

    pub(super) fn refuse_value(&self, id: DeclId, what: &str) -> Result<()> {
        match self.ast.decls[id] {
            Decl { init: None, body: None, .. } => Ok(()),
            Decl { name, .. } => {
                Err(Code::Initializer.at(name.span, format!("{what} cannot be given a value here")))
            }
        }
    }

    pub(super) fn prototype(&self, id: DeclId) {
        self.reporter.extension(self.ast.decls[id].name.span, Feature::Prototype);
        self.reporter.note(self.refuse_value(id, "a function"));
    }

    pub(super) fn define(&mut self, id: DeclId) -> Result<()> {
        let (name, own) = (self.ast.decls[id].name, self.sound(id)?);
        let first = &mut self.facts.declared[own.first];
        if std::mem::replace(&mut first.is_defined, true) {
            return Err(redefinition(name, self.ast.decls[self.definitions[name.text]].name));
        }
        let signature = self.facts.types.signature(own.ty).expect("this is a function").clone();
        if !signature.result.is_void() {
            self.size_of(signature.result, name.span, "a function's result")?;
        }
        // Here `()` does mean that there are no parameters.
        let ty = self.facts.types.function(Signature { has_prototype: true, ..signature });
        let declared = std::mem::replace(&mut self.facts.declared[own.first].ty, ty);
        match self.facts.types.are_compatible(declared, ty) {
            true => Ok(()),
            false => Err(Code::PrototypeMismatch
                .at(name.span, format!("`{}` has no parameters here", name.text))
                .with_label(self.ast.decls[own.first].name.span, "but it has here")),
        }
    }

    pub(super) fn named_parameter(&mut self, param: DeclId) -> Result<()> {
        let name = self.ast.decls[param].name;
        if name.text.is_empty() {
            return Err(Code::Unexpected.at(name.span, "expected a name for this parameter"));
        }
        // The parameter list has reported the names that it has twice.
        _ = self.scopes.declare(param);
        self.enter_tag_again(param);
        let size = self.size_of(self.sound(param)?.ty, name.span, "a parameter");
        self.facts.declared[param].is_broken = size.is_err();
        size.map(drop)
    }

    /// Such a `main` is taken for one that returns 0.
    pub(super) fn is_void_main(&self, id: DeclId) -> bool {
        let decl = &self.ast.decls[id];
        matches!(decl.specifiers.base, Base::Basic(Ty::VOID))
            && decl.name.text == "main"
            && self.ast[decl.derivations].len() == 1
            && self.ast.params(id).is_some()
    }

    /// Only running needs a `main`. But SysY's definition requires one, and a file without any
    /// function is surely not the one that was meant.
    pub(super) fn main(&mut self) -> Result<()> {
        let Some(&main) = self.definitions.get("main") else {
            return match self.is_whole_sysy
                && (self.reporter.is_strict() || self.definitions.is_empty())
            {
                true => Err(Diagnostic::no_main(self.definitions.keys().copied())),
                false => Ok(()),
            };
        };
        let (ty, types) = (self.sound(main)?.ty, &mut self.facts.types);
        let text = types.pointer_to(Ty::CHAR);
        let texts = types.pointer_to(text);
        let is_right =
            types.signature(ty).is_some_and(|Signature { result, params, .. }| match params[..] {
                _ if *result != Ty::INT => false,
                [Ty::INT, arguments] => types.are_compatible(arguments, texts),
                // The third is the environment.
                [Ty::INT, a, b] => [a, b].iter().all(|&it| types.are_compatible(it, texts)),
                _ => params.is_empty(),
            });
        let mistake = Code::Main
            .at(self.ast.decls[main].name.span, "`main` must be declared as `int main()`")
            .with_note("or as `int main(int argc, char **argv)`");
        if !is_right {
            Err(mistake)
        } else if self.is_void_main(main) && !self.follows(Rule::VoidMain) {
            self.reporter.allow_under(Rule::WarnsOfVoidMain, mistake)
        } else {
            Ok(())
        }
    }
}
