//! A function's body: blocks, their lists, and the braces of bundles.

use super::piece::{Piece, is_name_char};
use super::{Parser, operands};
use crate::diagnostic::Result;
use crate::mir::verbatim::{BlockText, BundlePart};
use crate::mir::{Block, BlockId, Inst, Opcode};
use crate::support::id::EntityRef;

impl<'a> Parser<'a> {
    pub(super) fn body(&mut self, body: Piece<'a>) -> Result<()> {
        // An operand may name a later block, so the labels come first.
        let mut blocks: Vec<Vec<Piece<'a>>> = Vec::new();
        for line in body.lines().filter(|line| !line.text.trim_start().starts_with('#')) {
            let line = line.cut(";").map_or(line.trim(), |(code, _)| code);
            match (line.strip_prefix("bb."), blocks.last_mut()) {
                (Some(label), _) => blocks.push(self.block_label(label)?.into_iter().collect()),
                (None, _) if line.is_empty() => {}
                (None, Some(lines)) => lines.push(line),
                (None, None) => return Err(line.expected("a block such as `bb.0:`")),
            }
        }
        self.count_numbered_registers(blocks.iter().flatten().copied())?;
        for (index, lines) in blocks.iter().enumerate() {
            self.block(BlockId::new(index), lines)?;
        }
        Ok(())
    }

    /// `N.name (attributes):`. Returns what else is on the line.
    fn block_label(&mut self, label: Piece<'a>) -> Result<Option<Piece<'a>>> {
        let (header, rest) =
            label.cut(":").ok_or_else(|| label.error("a block's label ends in `:`"))?;
        let (digits, after) = header.split_while(|c| c.is_ascii_digit());
        let number = digits.text.parse().map_err(|_| header.expected("a block's number"))?;
        let (name, attributes) = after.split_while(|c| c == '.' || is_name_char(c));
        if !attributes.is_empty() && !attributes.trim().text.starts_with('(') {
            return Err(attributes.trim().expected("`:`"));
        }
        let text = BlockText {
            number: Some(number),
            name: name.text.into(),
            attributes: attributes.text.into(),
            omits_successors: true,
            ..BlockText::default()
        };
        let id =
            self.function.blocks.push(Block { text: Some(Box::new(text)), ..Block::default() });
        match self.blocks.insert(number, id) {
            Some(_) => Err(digits.error("another block has this number")),
            None => Ok(Some(rest).filter(|rest| !rest.is_empty())),
        }
    }

    /// Registers with names are numbered after those that have numbers.
    fn count_numbered_registers(&mut self, lines: impl Iterator<Item = Piece<'a>>) -> Result<()> {
        for line in lines {
            for (at, _) in line.text.match_indices('%') {
                let (digits, _) = line.split_at(at + 1).1.split_while(|c| c.is_ascii_digit());
                match digits.text.parse::<usize>() {
                    Ok(number) if number < self.max_register => {
                        self.function.virt_reg_count = self.function.virt_reg_count.max(number + 1)
                    }
                    _ if digits.is_empty() => {}
                    _ => return Err(digits.error("this number is too large for a register")),
                }
            }
        }
        Ok(())
    }

    fn block(&mut self, id: BlockId, lines: &[Piece<'a>]) -> Result<()> {
        let mut insts = Vec::new();
        let mut open_bundle = None;
        for &line in lines {
            match (line.strip_prefix("successors:"), line.strip_prefix("liveins:")) {
                (None, None) => self.instructions(line, &mut insts, &mut open_bundle)?,
                _ if !insts.is_empty() => {
                    return Err(line.error("this list must come before the instructions"));
                }
                (Some(list), _) => self.successors(id, list)?,
                (_, Some(list)) => self.live_ins(id, list)?,
            }
        }
        if let Some(brace) = open_bundle {
            return Err(brace.error("this bundle is never closed"));
        }
        self.function.blocks[id].insts = insts;
        if self.block_text(id).omits_successors {
            self.infer_successors(id);
        }
        Ok(())
    }

    fn block_text(&mut self, id: BlockId) -> &mut BlockText {
        self.function.blocks[id].text.get_or_insert_default()
    }

    fn successors(&mut self, id: BlockId, list: Piece<'a>) -> Result<()> {
        self.block_text(id).omits_successors = false;
        for item in list.items() {
            let (name, weight) = item.split_while(|c| c != '(');
            let successor = self.block_reference(name.trim())?;
            let digits = weight.text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let is_number = |digits: &str| {
                u32::from_str_radix(digits.trim_start_matches("0x"), 16).is_ok()
                    || digits.parse::<u32>().is_ok()
            };
            if !weight.is_empty() && !digits.is_some_and(is_number) {
                return Err(weight.expected("a weight such as `(32)`"));
            }
            self.function.blocks[id].successors.push(successor);
            self.block_text(id).weights.push(weight.text.into());
        }
        Ok(())
    }

    fn live_ins(&mut self, id: BlockId, list: Piece<'a>) -> Result<()> {
        for item in list.items() {
            let name =
                item.strip_prefix("$").ok_or_else(|| item.expected("a physical register"))?;
            let (name, lanes) = name.split_while(is_name_char);
            if !lanes.is_empty() && !lanes.text.starts_with(':') {
                return Err(lanes.trim().expected("`,`"));
            }
            self.function.blocks[id].live_ins.push(operands::physical_register(name.text, true));
            match &mut self.block_text(id).live_ins {
                Some(text) => text.extend([", ", item.text]),
                none => *none = Some(item.text.into()),
            }
        }
        Ok(())
    }

    /// As LLVM does: the blocks that the instructions name, and the next unless control stops.
    fn infer_successors(&mut self, id: BlockId) {
        let has_next = self.function.blocks.is_valid(id.next());
        let block = &mut self.function.blocks[id];
        let insts =
            block.insts.iter().filter(|inst| !inst.name().ends_with("PHI") && !inst.is_debug());
        let named = insts.clone().flat_map(|inst| &inst.operands).filter_map(|it| it.block());
        // In doubt there is an edge, which makes no analysis wrong.
        let stops = |last: &Inst| match last.opcode {
            Opcode::UNKNOWN => last.name().split('_').any(|word| {
                word.starts_with("RET")
                    || word.ends_with("RETURN")
                    || ["ENDPGM", "PseudoRET"].contains(&word)
            }),
            opcode => opcode.is_barrier(),
        };
        let next = (has_next && !insts.clone().next_back().is_some_and(stops)).then_some(id.next());
        for successor in named.chain(next) {
            if !block.successors.contains(&successor) {
                block.successors.push(successor);
            }
        }
    }

    /// One line: usually one instruction, but braces may stand before and after it.
    fn instructions(
        &mut self,
        mut line: Piece<'a>,
        insts: &mut Vec<Inst>,
        open_bundle: &mut Option<Piece<'a>>,
    ) -> Result<()> {
        loop {
            let (code, rest) =
                line.split_at(line.find_outside(&["{", "}"]).unwrap_or(line.text.len()));
            let code = Some(code.trim()).filter(|code| !code.is_empty());
            if let Some(code) = code {
                insts.push(self.instruction(code, open_bundle.map(|_| BundlePart::Inner))?);
            }
            if rest.is_empty() {
                return Ok(());
            }
            let brace;
            (brace, line) = rest.split_at(1);
            let last = insts.last_mut().map(|last| &mut super::instructions::text_of(last).bundle);
            *open_bundle = match (brace.text, open_bundle.is_some(), last) {
                ("{", false, Some(part)) if code.is_some() => {
                    *part = Some(BundlePart::Header);
                    Some(brace)
                }
                ("}", true, Some(part)) => {
                    *part = (*part == Some(BundlePart::Inner)).then_some(BundlePart::Last);
                    None
                }
                _ => {
                    return Err(
                        brace.error("a bundle is one instruction, and then others in braces")
                    );
                }
            };
        }
    }
}
