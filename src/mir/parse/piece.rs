//! A slice of the input that knows where it is, and the ways in which MIR is cut up.

use crate::diagnostic::Diagnostic;
use crate::support::source::Span;

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Piece<'a> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub fn error(self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::at(self.span(), message)
    }

    pub fn expected(self, what: &str) -> Diagnostic {
        Diagnostic::expected(self.span(), what, self.text)
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub fn split_at(self, index: usize) -> (Piece<'a>, Piece<'a>) {
        let (before, after) = self.text.split_at(index);
        (Piece { text: before, ..self }, Piece { text: after, start: self.start + index })
    }

    /// The longest start whose characters are all `wanted`, and the rest.
    pub fn split_while(self, wanted: impl Fn(char) -> bool) -> (Piece<'a>, Piece<'a>) {
        self.split_at(self.text.find(|c| !wanted(c)).unwrap_or(self.text.len()))
    }

    pub fn trim(self) -> Piece<'a> {
        let (_, rest) = self.split_while(char::is_whitespace);
        Piece { text: rest.text.trim_end(), ..rest }
    }

    pub fn strip_prefix(self, prefix: &str) -> Option<Piece<'a>> {
        self.text.starts_with(prefix).then(|| self.split_at(prefix.len()).1)
    }

    /// The first word, and what follows the blanks after it.
    pub fn first_word(self) -> (Piece<'a>, Piece<'a>) {
        let (word, rest) = self.split_while(|c| !c.is_whitespace());
        (word, rest.trim())
    }

    /// Each with its newline.
    pub fn lines(mut self) -> impl Iterator<Item = Piece<'a>> {
        self.text.split_inclusive('\n').map(move |text| {
            let line;
            (line, self) = self.split_at(text.len());
            line
        })
    }

    /// Where one of `patterns` first occurs outside all brackets, quotes and `/* comments */`.
    pub fn find_outside(self, patterns: &[&str]) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (mut index, mut depth) = (0, 0usize);
        while let Some(&byte) = bytes.get(index) {
            if depth == 0
                && patterns.iter().any(|pattern| bytes[index..].starts_with(pattern.as_bytes()))
            {
                return Some(index);
            }
            match byte {
                b'(' | b'<' | b'[' => depth += 1,
                b')' | b'>' | b']' => depth = depth.saturating_sub(1),
                b'"' | b'`' => index += 1 + self.text[index + 1..].find(char::from(byte))?,
                b'/' if bytes.get(index + 1) == Some(&b'*') => {
                    index += 1 + self.text[index..].find("*/")?
                }
                _ => {}
            }
            index += 1;
        }
        None
    }

    /// What is before and after the first such `separator`, trimmed.
    pub fn cut(self, separator: &str) -> Option<(Piece<'a>, Piece<'a>)> {
        let (before, rest) = self.split_at(self.find_outside(&[separator])?);
        Some((before.trim(), rest.split_at(separator.len()).1.trim()))
    }

    /// The items of a list with commas.
    pub fn items(self) -> impl Iterator<Item = Piece<'a>> {
        let mut rest = Some(self.trim()).filter(|rest| !rest.is_empty());
        std::iter::from_fn(move || {
            let all = rest?;
            let (item, after) = all.cut(",").unzip();
            rest = after;
            item.or(Some(all))
        })
    }

    /// Whether every bracket and quote is closed.
    pub fn is_balanced(self) -> bool {
        let padded = format!("{}\n", self.text);
        Piece { text: &padded, start: 0 }.find_outside(&["\n"]).is_some()
    }
}

/// What the name of a register or block may contain.
pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-$".contains(c)
}
