//! The actions for declarators, parameters, members and initialisers.

use super::{NotAFunction, Scope, Tree, Words};
use crate::diagnostic::Code;
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::tokens::Lexeme;
use crate::support::source::Span;

impl<'s> Tree<'s, '_> {
    pub fn begin_declaration(&mut self, words: Words) {
        self.declaring = self.finish(words);
    }

    /// From here on the name is in scope, even in its own initialiser.
    pub fn declare(&mut self, id: DeclId, attributes: Ids<AttributeId>) -> DeclId {
        self.with_attributes(id, attributes);
        self.give_type(id, self.declaring);
        let Decl { name, specifiers, .. } = self.ast.decls[id];
        let is_typedef = specifiers.storage == Some(Storage::Typedef);
        self.typedefs.borrow_mut().declare(name.text, is_typedef.then_some(id));
        id
    }

    /// As in `struct node;`.
    pub fn tag_alone(&mut self, semicolon: Lexeme<'s>) -> StmtKind<'s> {
        if !matches!(self.declaring.specifiers.base, Base::Tagged(..)) {
            self.reporter.error(Code::Unexpected.at(semicolon.span, "expected a name, found `;`"));
            return StmtKind::Empty;
        }
        let id = self.unnamed(Ids::new());
        self.give_type(id, self.declaring);
        StmtKind::Declare(self.ast.append(Ids::new(), id))
    }

    fn give_type(&mut self, id: DeclId, Words { specifiers, span, .. }: Words) {
        let own = self.ast.decls[id].specifiers.attributes;
        let attributes = self.ast.concat(own, specifiers.attributes);
        let decl = &mut self.ast.decls[id];
        decl.specifiers = Specifiers { attributes, ..specifiers };
        if decl.name.span.is_empty() {
            decl.name.span = span;
        }
    }

    pub fn with_attributes(&mut self, id: DeclId, attributes: Ids<AttributeId>) -> DeclId {
        self.ast.decls[id].specifiers.attributes = attributes;
        id
    }

    pub fn declarator(&mut self, name: Lexeme<'s>, derivations: Ids<DerivationId>) -> DeclId {
        self.ast.decls.push(Decl { name: name.into(), derivations, ..Decl::default() })
    }

    pub fn unnamed(&mut self, derivations: Ids<DerivationId>) -> DeclId {
        self.ast.decls.push(Decl { derivations, ..Decl::default() })
    }

    pub fn parenthesized(
        &mut self,
        open: Lexeme<'s>,
        id: DeclId,
        more: Ids<DerivationId>,
    ) -> DeclId {
        self.reporter.extension(open.span, Feature::ParenthesizedDeclarator);
        self.ast.decls[id].derivations = self.ast.concat(self.ast.decls[id].derivations, more);
        id
    }

    pub fn point(&mut self, (star, words): (Span, Words), id: DeclId) -> DeclId {
        self.reporter.extension(star, Feature::Pointer);
        let Specifiers { is_const, is_volatile, attributes, .. } =
            self.plain(words, "a pointer").specifiers;
        let pointer = self.ast.derivations.push(Derivation::Pointer { is_const, is_volatile });
        self.ast.decls[id].derivations = self.ast.append(self.ast.decls[id].derivations, pointer);
        if !attributes.is_empty() {
            let message = "an attribute after `*` is not part of this language";
            self.reporter.error(
                Code::NotInLanguage.at(words.span, message).with_help("put it after the name"),
            );
        }
        id
    }

    pub fn array(&mut self, length: Option<ExprId>) -> DerivationId {
        self.ast.derivations.push(Derivation::Array(length))
    }

    pub fn function(&mut self, mut params: Ids<DeclId>, dots: Option<Lexeme<'s>>) -> DerivationId {
        let is_empty = params.is_empty();
        if let Some(dots) = dots {
            self.reporter.extension(dots.span, Feature::Ellipsis);
        } else if let [only] = self.ast[params]
            && let Decl { name, specifiers, derivations, .. } = self.ast.decls[only]
            && matches!(
                specifiers,
                Specifiers { base: Base::Basic(Ty::VOID), is_const: false, storage: None, .. }
            )
            && name.text.is_empty()
            && derivations.is_empty()
        {
            self.reporter.extension(name.span, Feature::VoidParameters);
            params = Ids::new();
        }
        self.ast.derivations.push(Derivation::Function {
            params,
            is_variadic: dots.is_some(),
            is_empty,
        })
    }

    pub fn parameter(&mut self, mut words: Words, id: Option<DeclId>) -> DeclId {
        // Of the storage classes, a parameter may have `register`.
        words.specifiers.storage.take_if(|storage| *storage == Storage::Auto);
        let id = id.unwrap_or_else(|| self.unnamed(Ids::new()));
        self.give_type(id, self.plain(words, "a parameter"));
        id
    }

    pub fn type_name(&mut self, words: Words, id: Option<DeclId>, span: Span) -> DeclId {
        let id = id.unwrap_or_else(|| self.unnamed(Ids::new()));
        let name = std::mem::replace(&mut self.ast.decls[id].name, Ident { text: "", span });
        if !name.text.is_empty() {
            let message = format!("expected only a type, found the name `{}`", name.text);
            self.reporter.error(Code::Unexpected.at(name.span, message));
        }
        self.give_type(id, self.plain(words, "a type name"));
        id
    }

    /// Opens the scope of the parameters.
    pub fn begin_function(&mut self, id: DeclId) -> Result<(DeclId, Scope), NotAFunction> {
        let scope = self.open_scope();
        for &param in self.ast.params(id).ok_or(NotAFunction)? {
            self.typedefs.borrow_mut().declare(self.ast.decls[param].name.text, None);
        }
        self.function_name = self.ast.decls[id].name.text;
        Ok((id, scope))
    }

    pub fn define(&mut self, (id, scope): (DeclId, Scope), body: StmtId) -> StmtKind<'s> {
        self.ast.decls[id].body = Some(body);
        let names = self.ast.append(Ids::new(), id);
        self.close_scope(scope, StmtKind::Declare(names))
    }

    /// Adds one declaration's members to the `earlier` ones. With none, it is an anonymous member.
    pub fn members(
        &mut self,
        earlier: Ids<DeclId>,
        words: Words,
        mut new: Ids<DeclId>,
    ) -> Ids<DeclId> {
        if new.is_empty() {
            let anonymous = self.unnamed(Ids::new());
            new = self.ast.append(new, anonymous);
        }
        let words = self.plain(words, "a member");
        let members = self.ast[new].to_vec();
        members.into_iter().for_each(|member| self.give_type(member, words));
        self.ast.concat(earlier, new)
    }

    pub fn bit_field(
        &mut self,
        id: Option<DeclId>,
        width: ExprId,
        attributes: Ids<AttributeId>,
    ) -> DeclId {
        let id = id.unwrap_or_else(|| self.unnamed(Ids::new()));
        self.ast.widths.insert(id, width);
        self.with_attributes(id, attributes)
    }

    pub fn enumerator(&mut self, name: Lexeme<'s>, value: Option<ExprId>) -> DeclId {
        self.typedefs.borrow_mut().declare(name.text, None);
        let init = value.map(|value| self.ast.inits.push(Init::Value(value)));
        self.ast.decls.push(Decl { name: name.into(), init, ..Decl::default() })
    }

    pub fn initialize(&mut self, id: DeclId, init: InitId) -> DeclId {
        self.ast.decls[id].init = Some(init);
        id
    }

    pub fn list(&mut self, items: Ids<InitId>, span: Span) -> InitId {
        let error =
            || Code::Unexpected.at(span, "C17 has no empty initialiser").with_help("write `{0}`");
        self.reporter.pedantic(|| items.is_empty().then(error));
        self.ast.inits.push(Init::List { items, span })
    }

    pub fn designate(&mut self, first: Lexeme<'s>, init: Init<'s>) -> InitId {
        self.reporter.extension(first.span, Feature::Designator);
        self.ast.inits.push(init)
    }
}
