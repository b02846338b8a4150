//! The words that do not change what a program does. They are dropped, but only where LLVM
//! allows them.

use super::tokens::{Cursor, Kind};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::CastOp;

/// Before a global or a function.
const LINKAGE: &str = "addrspace common default dso_local dso_preemptable external \
    hidden local_unnamed_addr protected thread_local unnamed_addr weak weak_odr";
/// The same for a symbol of which each file has its own.
const INTERNAL: &str = "available_externally internal linkonce linkonce_odr private";
pub(super) const CONVENTIONS: &str = "ccc coldcc fastcc";
/// Of a parameter, an argument or a result.
pub(super) const OF_VALUES: &str = "align alignstack allocalign allocptr captures dead_on_return \
    dead_on_unwind dereferenceable dereferenceable_or_null immarg initializes inreg noalias \
    nocapture nofpclass nofree nonnull noundef range readnone readonly returned signext sret \
    writable writeonly zeroext";

/// Flags, and the opcodes that take them.
const FLAGS: [(&str, &str); 7] = [
    ("nsw nuw", "add sub mul shl trunc"),
    ("exact", "sdiv udiv lshr ashr"),
    ("disjoint", "or"),
    ("nneg", "zext uitofp"),
    ("samesign", "icmp"),
    ("inbounds nusw nuw", "getelementptr"),
    (
        "fast nnan ninf nsz arcp contract afn reassoc",
        "fadd fsub fmul fdiv frem fneg fcmp fpext fptrunc select phi call",
    ),
];

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl Cursor<'_> {
    /// Whether the next token could be such a word. Most are types, and need no search.
    fn is_at_keyword(&self) -> bool {
        self.kind() == Kind::Word && !matches!(self.peek(), "i32" | "i1" | "float" | "label")
    }

    pub fn skip_attributes(&mut self, allowed: &str) -> Result<()> {
        while self.is_at_keyword() && is_among(self.peek(), allowed) {
            if self.advance() == "align" || self.peek() == "(" {
                self.skip_group()?;
            }
        }
        Ok(())
    }

    /// What `signext` or `zeroext` says, among the attributes that come next.
    pub fn extension(self) -> Option<CastOp> {
        let words = std::iter::successors(Some(self), |at| Some(at.ahead()));
        words.take_while(|at| at.kind() == Kind::Word).find_map(|at| match at.peek() {
            "signext" => Some(CastOp::SExt),
            "zeroext" => Some(CastOp::ZExt),
            _ => None,
        })
    }

    /// Returns whether other files cannot see the symbol.
    pub fn linkage(&mut self) -> Result<bool> {
        let is_internal = is_among(self.peek(), INTERNAL);
        [INTERNAL, LINKAGE].into_iter().try_for_each(|words| self.skip_attributes(words))?;
        Ok(is_internal)
    }

    /// Returns whether there were any.
    pub fn skip_flags(&mut self, opcode: &str) -> Result<bool> {
        let mut seen = Vec::new();
        while self.is_at_keyword() {
            let flag = self.peek();
            let rows = FLAGS.iter().filter(|(flags, _)| is_among(flag, flags));
            let owners: Vec<&str> = rows.flat_map(|(_, opcodes)| opcodes.split(' ')).collect();
            if owners.is_empty() {
                break;
            } else if !owners.contains(&opcode) {
                return Err(Diagnostic::at(
                    self.span(),
                    format!("`{opcode}` has no flag `{flag}`"),
                )
                .with_help(format!("it is for `{}`", owners.join("`, `"))));
            } else if seen.contains(&flag) {
                return Err(Diagnostic::at(self.span(), "this flag is given twice"));
            }
            seen.push(self.advance());
        }
        Ok(!seen.is_empty())
    }

    /// Whether a comma comes, and after it an operand instead of an annotation.
    pub fn has_operand(&self) -> bool {
        let next = self.ahead();
        self.peek() == ","
            && next.kind() != Kind::Metadata
            && !matches!(next.peek(), "align" | "addrspace")
    }

    /// Passes `, align 4`, `, !dbg !7` and the like.
    pub fn skip_annotations(&mut self, opcode: &str) -> Result<()> {
        while self.peek() == "," && !self.has_operand() {
            self.advance();
            match (self.peek(), opcode) {
                (word @ "align", "alloca" | "load" | "store") | (word @ "addrspace", "alloca") => {
                    self.skip_attributes(word)?
                }
                (word @ ("align" | "addrspace"), _) => {
                    return Err(Diagnostic::at(self.span(), format!("`{opcode}` has no `{word}`")));
                }
                _ => {}
            }
            while self.kind() == Kind::Metadata {
                self.advance();
                if matches!(self.peek(), "(" | "{") {
                    self.skip_group()?;
                }
            }
        }
        Ok(())
    }
}
