//! Checks declarations: what they declare, for how long, and for whom.

use super::{Checker, redefinition};
use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;
use crate::frontend::facts::{Declared, Linkage, Role};

impl Checker<'_, '_> {
    pub(super) fn declaration(&mut self, id: DeclId) {
        let Decl { name, specifiers, body, .. } = self.ast.decls[id];
        if name.text.is_empty() {
            self.reporter.note(self.tag_alone(id));
            return;
        }
        let ty = self.reporter.note(self.declared_type(id));
        let is_function = ty.map_or(body.is_some(), |ty| self.facts.types.signature(ty).is_some());
        let role = match specifiers.storage {
            Some(Storage::Typedef) => Role::Typedef,
            _ if is_function => Role::Function,
            None | Some(Storage::Auto) if self.body.function.is_some() => Role::Local,
            _ => Role::Static,
        };
        self.facts.declared[id] = Declared {
            ty: ty.unwrap_or_default(),
            role,
            first: id,
            is_broken: ty.is_none(),
            ..Declared::default()
        };
        if role != Role::Local && self.reporter.note(self.link(id)).is_none() {
            (self.facts.declared[id].first, self.facts.declared[id].is_broken) = (id, true);
        }
        self.enter_name(id);
        match role {
            Role::Function => self.function(id),
            _ if self.facts.declared[id].is_broken => {}
            Role::Typedef => _ = self.reporter.note(self.refuse_value(id, "a `typedef`")),
            _ => {
                let has_failed = self.reporter.note(self.variable(id)).is_none();
                let own = &mut self.facts.declared[id];
                own.is_broken |=
                    has_failed && (own.ty.is_const() || self.facts.types.size(own.ty).is_none());
            }
        }
    }

    /// `struct s;` makes a new type, whatever the outer scopes have.
    fn tag_alone(&mut self, id: DeclId) -> Result<()> {
        match self.ast.decls[id].specifiers.base {
            Base::Tagged(kind, tag) if !self.ast.listed.contains_key(&tag) => {
                self.find_tag(kind, tag, true).map(drop)
            }
            _ => self.declared_type(id).map(drop),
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
    fn link(&mut self, id: DeclId) -> Result<()> {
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
        self.facts.declared[id].first = first;
        self.facts.declared[first].ty = self.facts.types.fuller(old.ty, new.ty);
        self.facts.declared[first].is_broken |= new.is_broken;
        Ok(())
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

    fn variable(&mut self, id: DeclId) -> Result<()> {
        let Decl { name, specifiers, init, .. } = self.ast.decls[id];
        let Declared { first, role, linkage, .. } = self.facts.declared[id];
        let Declared { ty, is_defined, has_value, .. } = self.facts.declared[first];
        if specifiers.storage == Some(Storage::Extern)
            && (init.is_none() || self.body.function.is_some())
        {
            return self.refuse_value(id, "an `extern` variable");
        }
        // C lets a global be defined many times, if only one has a value.
        if is_defined && (!self.is_c() || has_value && init.is_some()) {
            return Err(redefinition(name, self.ast.decls[first].name));
        }
        self.facts.declared[first].is_defined = true;
        let is_open = matches!(self.facts.types.array(ty), Some((_, None)));
        match init {
            Some(init) => self.initializer(first, init)?,
            None if ty.is_const() && !self.is_c() => {
                return Err(Code::MissingValue
                    .at(name.span, format!("the constant `{}` needs a value", name.text)));
            }
            None if linkage == Linkage::External && self.is_c() && !ty.is_void() => return Ok(()),
            None if is_open => {
                let message = format!("the array `{}` needs a size or an initialiser", name.text);
                return Err(Code::ArraySize.at(name.span, message));
            }
            None => return self.size_of(ty, name.span, "a variable").map(drop),
        }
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
}
