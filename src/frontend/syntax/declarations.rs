//! Declarations, their declarators and initialisers, and the definitions of functions.

use super::Parser;
use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::tokens::{Keyword, Token};
use crate::support::source::Span;

impl<'s> Parser<'s, '_> {
    /// One that is in no function.
    pub(super) fn outer_declaration(&mut self) -> Result<StmtId> {
        let start = self.span;
        let kind = match self.current() {
            Token::Semicolon => {
                self.reporter.extension(start, Feature::StraySemicolon);
                self.advance();
                StmtKind::Empty
            }
            _ if self.starts_declaration() => self.declaration()?,
            _ => return Err(self.no_declaration()),
        };
        Ok(self.stmt(kind, start))
    }

    pub(super) fn starts_declaration(&mut self) -> bool {
        match self.token {
            Token::Name => self.starts_type() && self.peek().token != Token::Colon,
            token => self.starts_type() || token == Token::Keyword(Keyword::StaticAssert),
        }
    }

    pub(super) fn declaration(&mut self) -> Result<StmtKind<'s>> {
        if self.eat(Token::Keyword(Keyword::StaticAssert)) {
            return self.assertion();
        }
        let (start, specifiers, mut list) = (self.span, self.specifiers(true)?, Ids::new());
        let is_tag_alone =
            self.token == Token::Semicolon && matches!(specifiers.base, Base::Tagged(..));
        loop {
            let id = self.declarator(specifiers, !is_tag_alone)?;
            let is_typedef = specifiers.storage == Some(Storage::Typedef);
            self.typedefs.declare(self.ast.decls[id].name.text, is_typedef.then_some(id));
            if self.token == Token::OpenBrace && list.is_empty() && self.ast.params(id).is_some() {
                self.function_body(id, start)?;
                return Ok(StmtKind::Declare(self.ast.append(list, id)));
            }
            if self.eat(Token::Assign) {
                self.ast.decls[id].init = Some(self.initializer()?);
            }
            list = self.ast.append(list, id);
            if !self.eat(Token::Comma) {
                return self
                    .close(Token::Semicolon, Span::default())
                    .map(|()| StmtKind::Declare(list));
            }
        }
    }

    fn assertion(&mut self) -> Result<StmtKind<'s>> {
        self.reporter.keyword(self.previous, "_Static_assert");
        self.expect(Token::OpenParen, "(")?;
        let (opening, condition) = (self.previous, self.choice()?);
        self.expect(Token::Comma, ",")?;
        let message = self.string()?;
        self.close(Token::CloseParen, opening)?;
        self.close(Token::Semicolon, Span::default())?;
        Ok(StmtKind::Assert { condition, message })
    }

    fn function_body(&mut self, id: DeclId, start: Span) -> Result<()> {
        if !self.open_braces.is_empty() {
            return Err(self.nested_function(start));
        }
        let scope = self.typedefs.enter();
        for &param in self.ast.params(id).unwrap_or_default() {
            self.typedefs.declare(self.ast.decls[param].name.text, None);
        }
        self.function_name = self.ast.decls[id].name.text;
        let body = self.block();
        self.typedefs.leave(scope);
        self.ast.decls[id].body = Some(body?);
        Ok(())
    }

    /// Such as `*name[3]`.
    pub(super) fn declarator(
        &mut self,
        specifiers: Specifiers,
        needs_name: bool,
    ) -> Result<DeclId> {
        let mut name = Ident { text: "", span: self.previous };
        let derivations = self.derivations(needs_name, &mut name)?;
        Ok(self.ast.decls.push(Decl { name, specifiers, derivations, init: None, body: None }))
    }

    /// What stands to the right of a name binds more tightly than the stars to its left.
    fn derivations(&mut self, needs_name: bool, name: &mut Ident<'s>) -> Result<Ids<DerivationId>> {
        let (mut pointers, mut found) = (Vec::new(), Ids::new());
        while self.eat(Token::Star) {
            self.reporter.extension(self.previous, Feature::Pointer);
            let (is_const, is_volatile) = self.qualifiers();
            pointers.push(Derivation::Pointer { is_const, is_volatile });
        }
        match self.current() {
            Token::Keyword(word)
                if !self.is_c() && pointers.is_empty() && self.is_name_position() =>
            {
                self.keywords_as_names.push(word);
                *name = Ident { text: self.text, span: self.advance() };
            }
            Token::OpenParen if needs_name || !self.starts_parameters() => {
                let opening = self.advance();
                self.reporter.extension(opening, Feature::ParenthesizedDeclarator);
                found = self.nested(|parser| parser.derivations(needs_name, name))?;
                self.close(Token::CloseParen, opening)?;
            }
            token if needs_name || token == Token::Name => *name = self.name()?,
            _ => {}
        }
        loop {
            let derivation = match self.token {
                Token::OpenBracket => self.dimension()?,
                Token::OpenParen => self.nested(Self::parameters)?,
                _ if let Some(pointer) = pointers.pop() => pointer,
                _ => return Ok(found),
            };
            let id = self.ast.derivations.push(derivation);
            found = self.ast.append(found, id);
        }
    }

    fn is_name_position(&mut self) -> bool {
        !self.type_follows() && self.peek().token != Token::Name
    }

    /// Returns whether `const` and `volatile` are among them.
    fn qualifiers(&mut self) -> (bool, bool) {
        let (mut is_const, mut is_volatile) = (false, false);
        while matches!(
            self.token,
            Token::Const | Token::Keyword(Keyword::Volatile | Keyword::Restrict)
        ) {
            is_const |= self.token == Token::Const;
            is_volatile |= self.token == Token::Keyword(Keyword::Volatile);
            self.advance();
        }
        (is_const, is_volatile)
    }

    fn starts_parameters(&mut self) -> bool {
        self.peek().token == Token::CloseParen || self.type_follows()
    }

    fn dimension(&mut self) -> Result<Derivation> {
        let opening = self.advance();
        // In a parameter these are hints to the optimiser.
        self.qualifiers();
        self.eat(Token::Keyword(Keyword::Static));
        self.qualifiers();
        if self.token == Token::Star && self.peek().token == Token::CloseBracket {
            self.advance();
        }
        let len = (self.token != Token::CloseBracket).then(|| self.value()).transpose()?;
        self.close(Token::CloseBracket, opening).map(|()| Derivation::Array(len))
    }

    fn parameters(&mut self) -> Result<Derivation> {
        let (opening, mut params, mut is_variadic) = (self.advance(), Ids::new(), false);
        let is_empty = self.token == Token::CloseParen;
        if self.token == Token::Void && self.peek().token == Token::CloseParen {
            self.reporter.extension(self.span, Feature::VoidParameters);
            self.advance();
        }
        while if params.is_empty() {
            self.token != Token::CloseParen
        } else {
            self.eat(Token::Comma)
        } {
            if !params.is_empty() && self.eat(Token::Ellipsis) {
                self.reporter.extension(self.previous, Feature::Ellipsis);
                is_variadic = true;
                break;
            }
            let specifiers = self.plain_specifiers("a parameter", true)?;
            let param = self.declarator(specifiers, false)?;
            params = self.ast.append(params, param);
        }
        self.close(Token::CloseParen, opening)?;
        Ok(Derivation::Function { params, is_variadic, is_empty })
    }

    /// As in a cast.
    pub(super) fn type_name(&mut self) -> Result<DeclId> {
        let (start, specifiers) = (self.span, self.plain_specifiers("a type name", false)?);
        let (id, span) = (self.declarator(specifiers, false)?, self.since(start));
        let name = &mut self.ast.decls[id].name;
        if !name.text.is_empty() {
            return Err(Code::Unexpected
                .at(name.span, format!("expected only a type, found the name `{}`", name.text)));
        }
        name.span = span;
        Ok(id)
    }

    pub(super) fn initializer(&mut self) -> Result<InitId> {
        if !self.eat(Token::OpenBrace) {
            let value = self.value()?;
            return Ok(self.ast.inits.push(Init::Value(value)));
        }
        let (opening, mut items) = (self.previous, Ids::new());
        while self.token != Token::CloseBrace || items.is_empty() && self.is_c() {
            let item = self.nested(Self::designated)?;
            items = self.ast.append(items, item);
            if !self.eat(Token::Comma) {
                break;
            }
        }
        self.expect(Token::CloseBrace, "}")?;
        Ok(self.ast.inits.push(Init::List { items, span: self.since(opening) }))
    }

    /// An initialiser, perhaps after something like `.a[2] =`.
    fn designated(&mut self) -> Result<InitId> {
        let rest = |parser: &mut Self| match parser.token {
            Token::Dot | Token::OpenBracket => parser.nested(Self::designated),
            _ => parser.expect(Token::Assign, "=").and_then(|()| parser.initializer()),
        };
        let start = self.span;
        let init = if self.eat(Token::Dot) {
            Init::Member(Box::new(self.name()?), rest(self)?)
        } else if self.eat(Token::OpenBracket) {
            let index = self.choice()?;
            self.close(Token::CloseBracket, start)?;
            Init::Element(index, rest(self)?)
        } else {
            return self.initializer();
        };
        self.reporter.extension(start, Feature::Designator);
        Ok(self.ast.inits.push(init))
    }
}
