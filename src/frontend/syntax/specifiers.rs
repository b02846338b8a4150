//! The first half of a declaration: `static const unsigned long`, or a whole `struct { ... }`.

use super::Parser;
use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::{Keyword, Lexeme, Token};
use crate::support::source::Span;

/// The words that make up one type, which may come in any order.
#[derive(Default)]
struct Words {
    base: Option<Base>,
    shorts: u8,
    longs: u8,
    is_unsigned: Option<bool>,
    has_clash: bool,
}

impl Words {
    fn is_empty(&self) -> bool {
        self.base.is_none() && !self.has_modifier()
    }

    fn has_modifier(&self) -> bool {
        self.shorts > 0 || self.longs > 0 || self.is_unsigned.is_some()
    }

    fn set(&mut self, base: Base) {
        self.has_clash |= self.base.replace(base).is_some();
    }

    fn combined(&self, span: Span) -> Result<Base> {
        let clash = || Code::Unexpected.at(span, "these words do not make a type");
        let signed = match (self.base.unwrap_or_default(), self.shorts, self.longs) {
            _ if self.has_clash => return Err(clash()),
            (base, ..) if !self.has_modifier() => return Ok(base),
            (Base::Basic(Ty::CHAR), 0, 0) => Ty::SIGNED_CHAR,
            (Base::Basic(Ty::INT), 1, 0) => Ty::SHORT,
            (Base::Basic(Ty::INT), 0, longs @ 0..=2) => {
                [Ty::INT, Ty::LONG, Ty::LONG_LONG][usize::from(longs)]
            }
            (Base::Basic(Ty::DOUBLE), 0, 1) if self.is_unsigned.is_none() => {
                return Err(not_in_language(span, "`long double`", "use `double`"));
            }
            _ => return Err(clash()),
        };
        Ok(Base::Basic(if self.is_unsigned == Some(true) { signed.unsigned() } else { signed }))
    }
}

impl<'s> Parser<'s, '_> {
    pub(super) fn starts_type(&self) -> bool {
        self.is_word_of_type(self.token, self.text)
    }

    /// The same for the token after the next.
    pub(super) fn type_follows(&mut self) -> bool {
        let Lexeme { token, text, .. } = self.peek();
        self.is_word_of_type(token, text)
    }

    fn is_word_of_type(&self, token: Token, text: &str) -> bool {
        use Keyword::*;
        match token {
            Token::Int | Token::Float | Token::Void | Token::Const => true,
            Token::Name => self.typedefs.get(text).is_some(),
            Token::Keyword(word) => !matches!(
                word,
                For | Do
                    | Switch
                    | Case
                    | Default
                    | Goto
                    | Sizeof
                    | Alignof
                    | Generic
                    | StaticAssert
            ),
            _ => false,
        }
    }

    /// `may_name` is false in a cast, where no name can follow.
    pub(super) fn specifiers(&mut self, may_name: bool) -> Result<Specifiers> {
        let (start, mut words, mut specifiers) =
            (self.span, Words::default(), Specifiers::default());
        loop {
            match self.current() {
                Token::Int => words.set(Base::Basic(Ty::INT)),
                Token::Float => words.set(Base::Basic(Ty::FLOAT)),
                Token::Void => words.set(Base::Basic(Ty::VOID)),
                Token::Const => {
                    if !words.is_empty() {
                        self.reporter.extension(self.span, Feature::ConstAfterType);
                    }
                    specifiers.is_const = true;
                }
                Token::Name
                    if words.is_empty()
                        && let Some(id) = self.typedefs.get(self.text) =>
                {
                    words.set(Base::Typedef(id))
                }
                Token::Keyword(_) if may_name && self.is_keyword_declared(&words) => break,
                Token::Keyword(word) if self.starts_type() => {
                    self.word_of_type(word, &mut words, &mut specifiers)?;
                    continue;
                }
                _ if words.is_empty() => return Err(self.expected("a type")),
                _ => break,
            }
            self.advance();
        }
        Ok(Specifiers { base: words.combined(self.since(start))?, ..specifiers })
    }

    /// Whether the keyword here is the name in a declaration of SysY, as in `int long = 1`.
    fn is_keyword_declared(&mut self, words: &Words) -> bool {
        use Token::*;
        !self.is_c()
            && matches!(words.base, Some(Base::Basic(Ty::INT | Ty::FLOAT | Ty::VOID)))
            && !words.has_modifier()
            && matches!(
                self.peek().token,
                Semicolon | Comma | Assign | OpenBracket | OpenParen | CloseParen
            )
    }

    fn word_of_type(
        &mut self,
        word: Keyword,
        words: &mut Words,
        specifiers: &mut Specifiers,
    ) -> Result<()> {
        let span = self.advance();
        self.reporter.keyword(span, word.text());
        if matches!(word, Keyword::Double | Keyword::Long | Keyword::Unsigned) {
            self.reporter.found_plain_c();
        }
        let mut store = |storage| match specifiers.storage.replace(storage) {
            Some(_) => Err(Code::Storage.at(span, "a declaration can have only one storage class")),
            None => Ok(()),
        };
        match word {
            Keyword::Bool => words.set(Base::Basic(Ty::BOOL)),
            Keyword::Char => words.set(Base::Basic(Ty::CHAR)),
            Keyword::Double => words.set(Base::Basic(Ty::DOUBLE)),
            Keyword::Short => words.shorts = words.shorts.saturating_add(1),
            Keyword::Long => words.longs = words.longs.saturating_add(1),
            Keyword::Signed | Keyword::Unsigned => {
                words.has_clash |= words.is_unsigned.replace(word == Keyword::Unsigned).is_some()
            }
            Keyword::Struct => words.set(self.tagged(TagKind::Struct)?),
            Keyword::Union => words.set(self.tagged(TagKind::Union)?),
            Keyword::Enum => words.set(self.tagged(TagKind::Enum)?),
            Keyword::Typedef => store(Storage::Typedef)?,
            Keyword::Static => store(Storage::Static)?,
            Keyword::Extern => store(Storage::Extern)?,
            Keyword::Auto | Keyword::Register => store(Storage::Auto)?,
            // A program has no signals and one thread, so it cannot tell.
            Keyword::Restrict | Keyword::ThreadLocal => {}
            Keyword::Volatile => specifiers.is_volatile = true,
            Keyword::Inline | Keyword::Noreturn => {}
            _ => {
                return Err(not_in_language(
                    span,
                    format_args!("`{}`", word.text()),
                    "leave it out",
                ));
            }
        }
        Ok(())
    }

    /// What follows `struct`, `union` or `enum`.
    fn tagged(&mut self, kind: TagKind) -> Result<Base> {
        let name = match self.token {
            Token::OpenBrace => Ident { text: "", span: self.previous },
            _ => self.name()?,
        };
        let tag = self.ast.decls.push(Decl { name, ..Decl::default() });
        let list = if kind == TagKind::Enum { Self::enumerators } else { Self::members };
        if self.eat(Token::OpenBrace) {
            let listed = self.nested(list)?;
            self.ast.listed.insert(tag, listed);
        }
        Ok(Base::Tagged(kind, tag))
    }

    fn members(&mut self) -> Result<Ids<DeclId>> {
        let mut members = Ids::new();
        while members.is_empty() || !self.eat(Token::CloseBrace) {
            let specifiers = self.plain_specifiers("a member", true)?;
            loop {
                let is_unnamed = matches!(self.token, Token::Semicolon | Token::Colon);
                let member = self.declarator(specifiers, !is_unnamed)?;
                if self.token == Token::Colon {
                    return Err(not_in_language(
                        self.span,
                        "a bit-field",
                        "use a whole integer, with masks and shifts",
                    ));
                }
                members = self.ast.append(members, member);
                if !self.eat(Token::Comma) {
                    break;
                }
            }
            self.close(Token::Semicolon, Span::default())?;
        }
        Ok(members)
    }

    fn enumerators(&mut self) -> Result<Ids<DeclId>> {
        let mut enumerators = Ids::new();
        while enumerators.is_empty() || self.eat(Token::Comma) && self.token != Token::CloseBrace {
            let name = self.name()?;
            let value = self.eat(Token::Assign).then(|| self.choice()).transpose()?;
            let init = value.map(|value| self.ast.inits.push(Init::Value(value)));
            self.typedefs.declare(name.text, None);
            let enumerator = self.ast.decls.push(Decl { name, init, ..Decl::default() });
            enumerators = self.ast.append(enumerators, enumerator);
        }
        self.expect(Token::CloseBrace, "}").map(|()| enumerators)
    }

    /// Those of `what`, which is no variable of its own.
    pub(super) fn plain_specifiers(&mut self, what: &str, may_name: bool) -> Result<Specifiers> {
        let (start, specifiers) = (self.span, self.specifiers(may_name)?);
        match specifiers.storage {
            None => Ok(specifiers),
            Some(Storage::Auto) if what == "a parameter" => Ok(specifiers),
            Some(_) => {
                Err(Code::Storage
                    .at(self.since(start), format!("{what} cannot have a storage class")))
            }
        }
    }
}
