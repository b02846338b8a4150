//! Characters that pass for ASCII, as input methods and word processors write them.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::support::encoding::is_byte;
use crate::support::source::{File, Span};

pub(crate) struct LookAlike {
    found: char,
    name: &'static str,
    pub meant: char,
}

impl LookAlike {
    pub fn of(found: char) -> Option<LookAlike> {
        let (name, meant) = match found {
            '\u{a0}' | '\u{202f}' => ("a no-break space", ' '),
            '\u{3000}' => ("a full-width space", ' '),
            '\u{2000}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
                ("a special or invisible space", ' ')
            }
            '“' | '”' | '„' => ("a curly quote", '"'),
            '‘' | '’' => ("a curly quote", '\''),
            '\u{2010}'..='\u{2015}' | '−' => ("a dash", '-'),
            '×' => ("a multiplication sign", '*'),
            '÷' => ("a division sign", '/'),
            '【' => ("a Chinese bracket", '['),
            '】' => ("a Chinese bracket", ']'),
            '《' => ("a Chinese bracket", '<'),
            '》' => ("a Chinese bracket", '>'),
            '、' => ("a Chinese comma", ','),
            '。' => ("a Chinese full stop", '.'),
            '\u{37e}' => ("a Greek question mark", ';'),
            '！'..='～' => ("a full-width character", char::from_u32(u32::from(found) - 0xfee0)?),
            _ => return None,
        };
        Some(LookAlike { found, name, meant })
    }

    pub fn diagnostic(&self, span: Span) -> Diagnostic {
        let LookAlike { found, name, meant } = *self;
        let code = u32::from(found);
        match meant {
            ' ' => Code::LookAlike
                .at(span, format!("this is {name} (U+{code:04X})"))
                .with_help("write an ordinary space instead"),
            _ => Code::LookAlike
                .at(span, format!("`{found}` is {name} (U+{code:04X})"))
                .with_help(format!("write `{meant}` instead")),
        }
    }
}

/// The error for a character that shows that the file is not in UTF-8.
pub(crate) fn wrong_encoding(found: char, span: Span) -> Option<Diagnostic> {
    let message = match found {
        '\0' => "here is a zero byte, as in UTF-16 without a byte order mark",
        _ if is_byte(found) => {
            "these bytes are not UTF-8, and may stand only in a comment or a string"
        }
        _ => return None,
    };
    Some(Code::StrayCharacter.at(span, message).with_help("save the file as UTF-8"))
}

/// UTF-16 without its mark would be one mistake after another, so it is refused at once.
pub(crate) fn check_start(file: &File) -> Result<()> {
    let zero =
        file.text().bytes().take(2).position(|byte| byte == 0).map(|at| file.start() + at as u32);
    zero.and_then(|at| wrong_encoding('\0', Span::between(at, at + 1))).map_or(Ok(()), Err)
}

/// For the readers of IR, MIR and assembly: a better error, if the line of this one has a
/// look-alike or is in another encoding.
pub(crate) fn blame(error: Diagnostic, text: &str) -> Diagnostic {
    let better = || {
        let at = text.floor_char_boundary(error.span()?.start as usize);
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let code = text[start..].split(['\n', ';']).next()?;
        code.char_indices().find_map(|(offset, c)| {
            let span = Span::new(start + offset, start + offset + c.len_utf8());
            LookAlike::of(c).map(|like| like.diagnostic(span)).or_else(|| wrong_encoding(c, span))
        })
    };
    better().unwrap_or(error)
}
