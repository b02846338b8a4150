//! Where a syntax error is, as far as brackets and semicolons tell, and how far the damage goes.

use std::ops::Range;

use crate::frontend::tokens::{Lexeme, Token};

#[derive(Default)]
pub(super) struct Surroundings {
    /// The indices of the open brackets of all three kinds, the outermost first.
    pub open: Vec<usize>,
    /// How many of those are the braces of blocks, which come first.
    pub blocks: usize,
    /// Where the innermost statement or declaration starts.
    pub start: usize,
}

impl Surroundings {
    /// `tokens` are those before the error, so they are the start of some correct program.
    pub fn of(tokens: &[Lexeme<'_>]) -> Surroundings {
        let mut this = Surroundings::default();
        for (index, lexeme) in tokens.iter().enumerate() {
            let is_between_statements = this.open.len() == this.blocks;
            let ends_statement = match lexeme.token {
                Token::OpenBrace | Token::OpenParen | Token::OpenBracket => {
                    this.open.push(index);
                    let is_block = lexeme.token == Token::OpenBrace
                        && is_between_statements
                        && tokens[index - 1].token != Token::Assign;
                    this.blocks += usize::from(is_block);
                    is_block
                }
                Token::CloseBrace | Token::CloseParen | Token::CloseBracket => {
                    let opening = this.open.pop().unwrap_or_default();
                    this.blocks -= usize::from(is_between_statements);
                    is_between_statements || is_header(tokens, opening)
                }
                Token::Semicolon => is_between_statements,
                token => matches!(token, Token::Else | Token::Do),
            };
            if ends_statement {
                this.start = index + 1;
            }
        }
        this
    }

    /// If the error is in the parentheses of an `if` or a loop: what is in them.
    pub fn header(&self, tokens: &[Lexeme<'_>], at: usize) -> Option<Range<usize>> {
        let &opening = self.open.get(self.blocks).filter(|&&opening| is_header(tokens, opening))?;
        let mut depth = 0;
        let end = (opening..tokens.len()).find(|&index| {
            match tokens[index].token {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::Semicolon if tokens[opening - 1].token == Token::For => {}
                Token::OpenBrace | Token::CloseBrace | Token::Semicolon => return index >= at,
                _ => {}
            }
            depth == 0
        })?;
        Some(opening + 1..end + usize::from(tokens[end].token == Token::CloseParen))
    }

    /// The statement or declaration, with any braces that are part of it.
    pub fn statement(&self, tokens: &[Lexeme<'_>], at: usize) -> Range<usize> {
        let mut depth = 0;
        for (index, lexeme) in tokens.iter().enumerate().skip(self.start) {
            let next = tokens.get(index + 1).map(|next| next.token);
            match lexeme.token {
                Token::OpenBrace => depth += 1,
                Token::CloseBrace if depth == 0 => return self.start..index.max(at),
                Token::CloseBrace
                    if depth == 1
                        && index >= at
                        && !matches!(next, Some(Token::Semicolon | Token::Comma)) =>
                {
                    return self.start..index + 1;
                }
                Token::CloseBrace => depth -= 1,
                Token::Semicolon if index >= at && (depth == 0 || index == at) => {
                    return self.start..index + 1;
                }
                token
                    if index > self.start
                        && index >= at
                        && depth == 0
                        && starts_statement(token) =>
                {
                    return self.start..index;
                }
                _ => {}
            }
        }
        self.start..tokens.len()
    }
}

fn is_header(tokens: &[Lexeme<'_>], opening: usize) -> bool {
    tokens[opening].token == Token::OpenParen
        && matches!(tokens[opening - 1].token, Token::If | Token::While | Token::For)
}

/// Whether `token` can be nowhere but at the start of a statement.
pub(super) fn starts_statement(token: Token<'_>) -> bool {
    use Token::*;
    matches!(token, If | Else | While | For | Do | Break | Continue | Return)
}
