//! The keys of a function's document: its frame, and what is only passed on.

use rustc_hash::FxHashMap;

use super::piece::Piece;
use super::yaml::{self, Node};
use super::{Parser, operands};
use crate::diagnostic::Result;
use crate::mir::verbatim::{ObjectText, Property};
use crate::mir::{FrameObject, FrameRole, Reg, VirtReg};
use crate::support::id::EntityRef;

impl<'a> Parser<'a> {
    /// Returns the text of the body, if there is one.
    pub(super) fn properties(
        &mut self,
        keys: &[(Piece<'a>, Piece<'a>)],
    ) -> Result<Option<Piece<'a>>> {
        let mut sections = FxHashMap::default();
        let mut objects = Vec::new();
        self.function.text.omits_live_ins = true;
        for &(key, section) in keys {
            if sections.insert(key.text, section).is_some() {
                return Err(key.error("this key is given twice"));
            }
            if key.text != "body" {
                let property = self.property(key.text, section, &mut objects)?;
                self.function.text.properties.push(property);
                self.header += &without_comments(section);
            }
        }

        // Passes may have something to put under these keys.
        let missing = [
            ("frameInfo", Property::FrameInfo(String::new(), None)),
            ("stack", Property::Objects { are_fixed: false, when_empty: String::new() }),
        ];
        let missing = missing.into_iter().filter(|(key, _)| !sections.contains_key(key));
        self.function.text.properties.extend(missing.map(|(_, property)| property));
        objects.iter().try_for_each(|(is_fixed, node)| self.frame_object(*is_fixed, node))?;
        sections.get("body").map(|&section| block_scalar(section)).transpose()
    }

    fn property(
        &mut self,
        key: &str,
        section: Piece<'a>,
        objects: &mut Vec<(bool, Node<'a>)>,
    ) -> Result<Property> {
        let (value, text) = (yaml::value(section)?, without_comments(section));
        Ok(match key {
            "registers" => {
                for entry in &value.children {
                    if let Some(id) =
                        entry.number::<usize>("id")?.filter(|&id| id < self.max_register)
                    {
                        self.note_class(VirtReg::new(id), entry.text("class"));
                    }
                }
                Property::AboutVirtualRegisters(text)
            }
            "liveins" | "isSSA" | "noPhis" | "noVRegs" => {
                self.function.has_left_ssa |= key == "isSSA" && value.scalar == "false";
                Property::AboutVirtualRegisters(text)
            }
            "frameInfo" if let Some(size) = value.get("stackSize") => {
                self.function.frame_size = value.number("stackSize")?.unwrap_or(0);
                let (before, rest) = section.split_at(size.piece.start - section.start);
                let after = &rest.text[size.piece.text.len()..];
                Property::FrameInfo(before.text.into(), Some(format!("{}\n", after.trim_end())))
            }
            "tracksRegLiveness" => {
                self.function.text.omits_live_ins = value.scalar != "true";
                Property::Other(text)
            }
            "frameInfo" => Property::FrameInfo(text, None),
            "fixedStack" | "stack" => {
                let are_fixed = key == "fixedStack";
                let when_empty = if value.children.is_empty() { text } else { String::new() };
                objects.extend(value.children.into_iter().map(|node| (are_fixed, node)));
                Property::Objects { are_fixed, when_empty }
            }
            _ => Property::Other(text),
        })
    }

    fn frame_object(&mut self, is_fixed: bool, node: &Node<'_>) -> Result<()> {
        let number =
            node.number("id")?.ok_or_else(|| node.piece.error("this object has no `id`"))?;
        let saved = node.text("callee-saved-register").strip_prefix('$');
        let role = match saved.map(|name| operands::physical_register(name, false)) {
            _ if is_fixed => FrameRole::Argument,
            _ if node.text("type") == "spill-slot" => FrameRole::SpillSlot,
            Some(reg @ Reg::Sgpr(_)) => FrameRole::SavedRegister(reg),
            _ => FrameRole::Variable,
        };
        // `llc` gives an offset of zero to what has none yet.
        let offset = node.number::<i64>("offset")?.or(is_fixed.then_some(0));
        let offset =
            offset.filter(|&offset| (is_fixed || self.function.frame_size > 0) && offset < 1 << 30);
        let name = Some(node.text("name")).filter(|name| !name.is_empty());
        let text = ObjectText {
            number,
            name: name.map(|name| format!(".{name}")).unwrap_or_default(),
            entry: match node.piece.text.starts_with('{') {
                true => format!("  - {}", node.piece.text),
                false => format!("  - {}", reindented(node)),
            },
        };
        let slot = self.function.frame.push(FrameObject {
            role,
            size: node.number("size")?.unwrap_or(0),
            offset: offset.and_then(|offset| offset.try_into().ok()),
            escapes: node.text("isAliased") == "true",
            text: Some(Box::new(text)),
        });
        self.local_block.extend(node.get("local-offset").map(|_| slot));
        match self.objects.insert((is_fixed, number), slot) {
            Some(_) => Err(node.piece.error("another object has this `id`")),
            None => Ok(()),
        }
    }
}

/// A map with a key on each line, moved to the column where the printer starts an entry.
fn reindented(node: &Node<'_>) -> String {
    node.piece.text.replace(&format!("\n{:1$}", "", node.column), "\n    ")
}

fn without_comments(section: Piece<'_>) -> String {
    let lines = section.lines().filter(|&line| !yaml::is_blank(line));
    lines.flat_map(|line| [line.text.trim_end_matches('\n'), "\n"]).collect()
}

/// The lines under `body: |`.
fn block_scalar(section: Piece<'_>) -> Result<Piece<'_>> {
    let (first, rest) = section.split_while(|c| c != '\n');
    let (_, value) = first.split_while(|c| c != ':');
    match value.split_at(1).1.trim().first_word().0 {
        word if ["|", "|-", "|+", "''", ""].contains(&word.text) => Ok(rest),
        word => Err(word.expected("`|`, and the blocks on the next lines")),
    }
}
