//! Where in the program a token is. The tokens before it have been parsed, so their brackets match.
//! All numbers here are indices of tokens.

use crate::frontend::tokens::Lexeme;
use crate::frontend::tokens::Token::*;

#[derive(Default)]
pub(super) struct Place {
    /// The starts of the declaration or function, and of the innermost statement in it.
    pub item: usize,
    pub statement: usize,
    /// The braces of the blocks around the token, the innermost last.
    pub blocks: Vec<usize>,
    /// The brackets of all three kinds that the statement has opened and not closed.
    pub brackets: Vec<usize>,
    /// The braces of the function's blocks that have ended.
    pub closed_blocks: Vec<[usize; 2]>,
}

impl Place {
    pub fn after(tokens: &[Lexeme<'_>]) -> Place {
        let mut place = Place::default();
        for at in 0..tokens.len() {
            if place.ends_statement(tokens, at) {
                place.statement = at + 1;
                if place.blocks.is_empty() {
                    place.item = at + 1;
                    place.closed_blocks.clear();
                }
            }
        }
        place
    }

    /// Takes the token `at`, and returns whether a statement can start after it.
    fn ends_statement(&mut self, tokens: &[Lexeme<'_>], at: usize) -> bool {
        let (first, is_outermost) = (tokens[self.statement].token, self.brackets.is_empty());
        match tokens[at].token {
            OpenBrace if is_outermost && self.opens_block(&tokens[self.statement..at]) => {
                self.blocks.push(at);
                true
            }
            OpenParen | OpenBracket | OpenBrace => {
                self.brackets.push(at);
                false
            }
            CloseBrace if is_outermost => {
                self.closed_blocks.extend(self.blocks.pop().map(|opening| [opening, at]));
                true
            }
            CloseParen | CloseBracket | CloseBrace => {
                self.brackets.pop();
                self.brackets.is_empty() && matches!(first, If | While | For | Switch)
            }
            Semicolon | Else | Do => is_outermost,
            Colon => is_outermost && (first == Case || at == self.statement + 1),
            _ => false,
        }
    }

    /// Whether a brace after these tokens of a statement starts a block or a function's body.
    fn opens_block(&self, before: &[Lexeme<'_>]) -> bool {
        before.last().is_none_or(|last| {
            self.blocks.is_empty()
                && matches!(last.token, CloseParen | CloseBracket)
                && before.iter().all(|lexeme| lexeme.token != Assign)
        })
    }
}
