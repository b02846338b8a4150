//! The first half of a declaration, such as `static const unsigned long` or `struct { ... }`.
//! Its words may come in any order. Each is [`Words`] by itself, and they are joined one by one.

use super::Tree;
use crate::diagnostic::Code;
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::{Lexeme, Token};
use crate::support::source::Span;

#[derive(Clone, Copy, Default)]
pub(in crate::frontend::syntax) struct Words {
    pub(super) specifiers: Specifiers,
    pub(super) span: Span,
    /// How many words name a type, as `int` does, and how many change one.
    bases: u8,
    shorts: u8,
    longs: u8,
    signs: u8,
    is_unsigned: bool,
    /// They end in the `}` of a tag, which any attribute after it belongs to.
    ends_in_brace: bool,
}

impl Words {
    fn of(base: Base, span: Span) -> Words {
        let specifiers = Specifiers { base, ..Specifiers::default() };
        Words { specifiers, span, bases: 1, ..Words::default() }
    }

    fn has_modifier(&self) -> bool {
        self.shorts > 0 || self.longs > 0 || self.signs > 0
    }
}

impl<'s> Tree<'s, '_> {
    pub fn word(&self, Lexeme { token, text, span }: Lexeme<'s>) -> Words {
        let basic = |ty| Words::of(Base::Basic(ty), span);
        if token.is_keyword_of_c() {
            self.reporter.keyword(span, text);
        }
        if matches!(text, "double" | "long" | "unsigned") {
            self.reporter.found_plain_c();
        }
        let mut words = Words { span, ..Words::default() };
        match text {
            "int" => return basic(Ty::INT),
            "float" => return basic(Ty::FLOAT),
            "void" => return basic(Ty::VOID),
            "const" => words.specifiers.is_const = true,

            "_Bool" => return basic(Ty::BOOL),
            "char" => return basic(Ty::CHAR),
            "double" => return basic(Ty::DOUBLE),
            "short" => words.shorts = 1,
            "long" => words.longs = 1,
            "signed" | "unsigned" => (words.signs, words.is_unsigned) = (1, text == "unsigned"),
            "typedef" => words.specifiers.storage = Some(Storage::Typedef),
            "static" => words.specifiers.storage = Some(Storage::Static),
            "extern" => words.specifiers.storage = Some(Storage::Extern),
            "auto" | "register" => words.specifiers.storage = Some(Storage::Auto),
            "inline" => words.specifiers.is_inline = true,
            "volatile" => words.specifiers.is_volatile = true,
            // `restrict` and `_Noreturn` are promises, and with one thread all is `_Thread_local`.
            _ => {}
        }
        words
    }

    pub fn typedef(&self, name: Lexeme<'s>) -> Words {
        let typedef =
            self.typedefs.borrow().get(name.text).expect("the token says that it is visible");
        Words::of(Base::Typedef(typedef), name.span)
    }

    pub fn attribute_word(&mut self, attribute: AttributeId, span: Span) -> Words {
        let attributes = self.ast.append(Ids::new(), attribute);
        Words {
            specifiers: Specifiers { attributes, ..Specifiers::default() },
            span,
            ..Words::default()
        }
    }

    /// `listed` has the members or enumerators, and the brace after them.
    pub fn tag(
        &mut self,
        word: Lexeme<'s>,
        attributes: Ids<AttributeId>,
        name: Option<Lexeme<'s>>,
        listed: Option<(Ids<DeclId>, Lexeme<'s>)>,
    ) -> Words {
        let kind = match self.keyword(word, word.token) {
            Token::Enum => TagKind::Enum,
            _ if word.text == "union" => TagKind::Union,
            _ => TagKind::Struct,
        };
        let name = name.map_or(Ident { text: "", span: word.span }, Ident::from);
        let tag = self.ast.decls.push(Decl { name, ..Decl::default() });
        self.ast.listed.extend(listed.map(|(list, _)| (tag, list)));
        let span = word.span.to(listed.map_or(name.span, |(_, brace)| brace.span));
        let base = Base::Tagged(kind, self.with_attributes(tag, attributes));
        Words { ends_in_brace: listed.is_some(), ..Words::of(base, span) }
    }

    pub fn join(&mut self, mut words: Words, next: Words) -> Words {
        let (old, new) = (words.specifiers, next.specifiers);
        if let (true, Base::Tagged(_, tag), &[attribute]) =
            (words.ends_in_brace, old.base, &self.ast[new.attributes])
            && !matches!(self.ast.attributes[attribute], Attribute::AlignAs(_))
        {
            let attributes = self.ast.append(self.ast.decls[tag].specifiers.attributes, attribute);
            self.with_attributes(tag, attributes);
            return words;
        }
        if words.ends_in_brace && (next.bases > 0 || next.has_modifier()) {
            let end = Span { start: words.span.end, ..words.span };
            let error =
                Code::MissingPunctuation.at(end, "expected `;` before the next declaration");
            self.reporter.error(error.with_help("add `;` here"));
            return next;
        }
        if new.is_const && (words.bases > 0 || words.has_modifier()) {
            self.reporter.extension(next.span, Feature::ConstAfterType);
        }
        if old.storage.is_some() && new.storage.is_some() {
            self.reporter.error(
                Code::Storage.at(next.span, "a declaration can have only one storage class"),
            );
        }
        words.specifiers = Specifiers {
            base: if next.bases > 0 { new.base } else { old.base },
            is_const: old.is_const || new.is_const,
            is_volatile: old.is_volatile || new.is_volatile,
            is_inline: old.is_inline || new.is_inline,
            storage: old.storage.or(new.storage),
            attributes: self.ast.concat(old.attributes, new.attributes),
        };
        Words {
            span: words.span.to(next.span),
            bases: words.bases.saturating_add(next.bases),
            shorts: words.shorts.saturating_add(next.shorts),
            longs: words.longs.saturating_add(next.longs),
            signs: words.signs.saturating_add(next.signs),
            is_unsigned: words.is_unsigned || next.is_unsigned,
            ends_in_brace: next.ends_in_brace,
            ..words
        }
    }

    /// Works out the one type that the words make.
    pub(super) fn finish(&self, mut words: Words) -> Words {
        let clash = || Code::Unexpected.at(words.span, "these words do not make a type");
        let signed = match (words.specifiers.base, words.shorts, words.longs) {
            _ if words.bases > 1 || words.signs > 1 => Err(clash()),
            _ if !words.has_modifier() => return words,
            (Base::Basic(Ty::CHAR), 0, 0) => Ok(Ty::SIGNED_CHAR),
            (Base::Basic(Ty::INT), 1, 0) => Ok(Ty::SHORT),
            (Base::Basic(Ty::INT), 0, longs @ 0..=2) => {
                Ok([Ty::INT, Ty::LONG, Ty::LONG_LONG][usize::from(longs)])
            }
            (Base::Basic(Ty::DOUBLE), 0, 1) if words.signs == 0 => {
                Err(not_in_language(words.span, "`long double`", "use `double`"))
            }
            _ => Err(clash()),
        };
        let signed = self.reporter.note(signed).unwrap_or(Ty::INT);
        words.specifiers.base =
            Base::Basic(if words.is_unsigned { signed.unsigned() } else { signed });
        words
    }

    /// The same for `what`, which is no variable of its own.
    pub(super) fn plain(&self, mut words: Words, what: &str) -> Words {
        if words.specifiers.storage.take().is_some() {
            self.reporter
                .error(Code::Storage.at(words.span, format!("{what} cannot have a storage class")));
        }
        self.finish(words)
    }
}
