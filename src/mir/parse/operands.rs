//! Operands. A register is `flags %name.subregister:class(tied-def N)`.

use super::Parser;
use super::piece::{Piece, is_name_char};
use crate::diagnostic::Result;
use crate::mir::print::own_class;
use crate::mir::verbatim::{InstText, OperandText};
use crate::mir::*;
use crate::support::id::EntityRef;
use crate::support::text::is_plain_symbol;

/// What else begins with `%`.
const NOT_REGISTERS: &[&str] = &[
    "%bb.",
    "%stack.",
    "%fixed-stack.",
    "%ir.",
    "%ir-block.",
    "%const.",
    "%jump-table.",
    "%subreg.",
];
const SGPR_COUNT: u8 = 106;

impl<'a> Parser<'a> {
    /// Adds an operand to `inst`. `flags` are those that its position implies.
    pub(super) fn operand(
        &mut self,
        item: Piece<'a>,
        mut flags: RegFlags,
        inst: &mut Inst,
        text: &mut InstText,
    ) -> Result<()> {
        let mut rest = item;
        while let (word, after) = rest.first_word()
            && let Some(&(_, flag)) = RegFlags::KEYWORDS.iter().find(|(name, _)| *name == word.text)
        {
            (flags, rest) = (flags | flag, after);
        }
        let mut details = OperandText {
            index: inst.operands.len(),
            operand: Operand::Other,
            suffix: String::new(),
            has_other_class: false,
            has_subregister: false,
            tied_to: None,
        };
        let is_register = rest.text.starts_with(['$', '%'])
            && !NOT_REGISTERS.iter().any(|prefix| rest.text.starts_with(prefix));
        let operand = if is_register || rest.text == "_" {
            Operand::Reg(self.register(rest, flags, &mut details)?, flags)
        } else if !flags.is_empty() {
            return Err(rest.expected("a register"));
        } else if let Some(operand) = self.known_operand(rest, inst.opcode)? {
            operand
        } else if rest.is_empty() || !rest.is_balanced() || is_two_operands(rest) {
            return Err(rest.expected("an operand"));
        } else {
            details.suffix = rest.text.into();
            Operand::Other
        };
        inst.operands.push(operand);
        let is_own = match own_class(&self.function.classes, operand) {
            Some(class) => details.suffix.strip_prefix(':') == Some(class),
            None => details.suffix.is_empty(),
        };
        if !is_own || details.has_other_class {
            text.operands.push(OperandText { operand: operand.without_flags(), ..details });
        }
        Ok(())
    }

    fn register(
        &mut self,
        text: Piece<'a>,
        flags: RegFlags,
        details: &mut OperandText,
    ) -> Result<Reg> {
        let (sigil, rest) = text.split_at(1);
        let (name, mut rest) = rest.split_while(is_name_char);
        let is_implicit = flags.contains(RegFlags::IMPLICIT);
        let reg = match sigil.text {
            "_" => Reg::Other,
            _ if name.is_empty() => return Err(text.expected("a register's name")),
            "%" => Reg::Virtual(self.virtual_register(name.text)),
            _ => physical_register(name.text, is_implicit),
        };
        match reg {
            Reg::Other => details.suffix = format!("{}{}", sigil.text, name.text),
            Reg::Vcc | Reg::Exec if is_implicit && name.text.ends_with("_lo") => {
                details.suffix = "_lo".into()
            }
            _ => {}
        }

        while let Some(mark) = rest.text.chars().next().filter(|&c| c == '.' || c == ':') {
            let word;
            (word, rest) = rest.split_at(1).1.split_while(is_name_char);
            // Older versions of LLVM wrote a subregister with a colon, like a class.
            let is_subregister = mark == '.' || word.text.starts_with("sub");
            if word.is_empty() {
                return Err(rest.expected("a subregister or a class"));
            } else if let Some(reg) = reg.virt_reg().filter(|_| !is_subregister) {
                self.note_class(reg, word.text);
            }
            details.has_subregister |= is_subregister;
            details.suffix.extend([if is_subregister { "." } else { ":" }, word.text]);
        }
        details.has_other_class =
            reg.virt_reg().is_some_and(|reg| self.of_other_class.contains(&reg));

        // What remains is in parentheses: a tie, or a type.
        let rest = rest.trim();
        if !(rest.is_empty()
            || rest.text.starts_with('(') && rest.text.ends_with(')') && rest.is_balanced())
        {
            return Err(rest.expected("`,`"));
        }
        if let Some(tie) = rest.strip_prefix("(tied-def") {
            let index = tie.split_while(|c| c != ')').0.trim();
            details.tied_to =
                Some(index.text.parse().map_err(|_| index.expected("an operand's index"))?);
        }
        details.suffix += rest.text;
        Ok(reg)
    }

    pub(super) fn note_class(&mut self, reg: VirtReg, name: &str) {
        match RegClass::NAMES.iter().find(|(own, _)| *own == name) {
            Some(&(_, class)) => self.function.classes.set(reg, class),
            None => _ = self.of_other_class.insert(reg),
        }
    }

    fn virtual_register(&mut self, name: &'a str) -> VirtReg {
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            return VirtReg::new(name.parse().expect("the numbers have been counted"));
        }
        *self.named_registers.entry(name).or_insert_with(|| {
            let reg = self.function.new_virt_reg();
            self.function.text.register_names.insert(reg, name.into());
            reg
        })
    }

    fn known_operand(&mut self, piece: Piece<'a>, opcode: Opcode) -> Result<Option<Operand>> {
        let text = piece.text;
        if text.starts_with("%bb.") {
            return self.block_reference(piece).map(|block| Some(Operand::Block(block)));
        }
        if let (Opcode::V_MOV_B64_PSEUDO, Ok(bits)) = (opcode, text.parse::<i64>()) {
            return Ok(Some(Operand::wide(bits as u64)));
        }
        let callee = match opcode {
            Opcode::S_CALL_B64 => mcsymbol(text),
            _ => text.strip_prefix('@'),
        };
        Ok((self.frame_reference(piece)?.map(Operand::Frame))
            .or_else(|| text.parse().ok().map(Operand::Imm))
            .or_else(|| self.function_named(callee?).map(Operand::Function))
            .or_else(|| self.relative(text))
            .or_else(|| Some(Operand::RegMask(self.function.masks.push(register_mask(text)?)))))
    }

    fn function_named(&self, name: &str) -> Option<FuncId> {
        self.symbols.functions.get(name).copied().filter(|_| is_plain_symbol(name))
    }

    fn relative(&self, text: &str) -> Option<Operand> {
        let (half, symbol) =
            match text.strip_prefix("target-flags(amdgpu-rel32-")?.split_once(") ")? {
                ("lo", symbol) => (Half::Low, symbol),
                ("hi", symbol) => (Half::High, symbol),
                _ => return None,
            };
        let label = match symbol.strip_prefix('@') {
            Some(DATA_SYMBOL) => Label::Data,
            Some(INITIAL_VALUES_SYMBOL) => Label::InitialValues,
            Some(name) => Label::Function(self.function_named(name)?),
            None => Label::Block(
                *self.blocks.get(&mcsymbol(symbol)?.strip_prefix(".Lbb")?.parse().ok()?)?,
            ),
        };
        Some(Operand::Relative(label, half))
    }

    /// `%bb.1`, or `%bb.1.then`.
    pub(super) fn block_reference(&mut self, text: Piece<'a>) -> Result<BlockId> {
        let rest =
            text.strip_prefix("%bb.").ok_or_else(|| text.expected("a block such as `%bb.1`"))?;
        let (digits, name) = rest.split_while(|c| c.is_ascii_digit());
        let block = digits.text.parse().ok().and_then(|number| self.blocks.get(&number).copied());
        let block = block.ok_or_else(|| text.error("there is no block with this number"))?;
        if !name.is_empty() {
            if self.function.blocks[block].text.as_ref().is_none_or(|own| own.name != name.text) {
                return Err(text.error("the block with this number has another name"));
            }
            self.function.text.names_blocks_in_operands = true;
        }
        Ok(block)
    }

    /// `%stack.0`, `%stack.0.name` or `%fixed-stack.0`. `None` if the text is of another kind.
    pub(super) fn frame_reference(&self, text: Piece<'a>) -> Result<Option<FrameIndex>> {
        let fixed = text.strip_prefix("%fixed-stack.");
        let Some(rest) = fixed.or(text.strip_prefix("%stack.")) else { return Ok(None) };
        let (digits, name) = rest.split_while(|c| c.is_ascii_digit());
        if !name.is_empty() && (!name.text.starts_with('.') || name.text.contains(' ')) {
            return Err(name.trim().expected("`,`"));
        }
        let slot = digits
            .text
            .parse()
            .ok()
            .and_then(|number| self.objects.get(&(fixed.is_some(), number)));
        let list = if fixed.is_some() { "fixedStack" } else { "stack" };
        slot.map(|&slot| Some(slot))
            .ok_or_else(|| text.error(format!("`{list}:` has no object with this `id`")))
    }
}

/// `name` has no `$`. As a whole, VCC or EXEC is two registers wide, which only an implicit operand ignores.
pub(super) fn physical_register(name: &str, is_implicit: bool) -> Reg {
    let number = |name: &str, bank| name.strip_prefix(bank)?.parse::<u8>().ok();
    let sgpr = |name| number(name, "sgpr").filter(|&number| number < SGPR_COUNT);
    match name {
        "vcc_lo" => Reg::Vcc,
        "vcc" if is_implicit => Reg::Vcc,
        "scc" => Reg::Scc,
        "exec_lo" => Reg::Exec,
        "exec" if is_implicit => Reg::Exec,
        "mode" if is_implicit => Reg::Mode,
        "flat_scr" if is_implicit => Reg::FlatScratch,
        "sgpr_null" => Reg::Null,
        _ => match name.split_once('_').map(|(low, high)| (sgpr(low), sgpr(high))) {
            Some((Some(low), Some(high))) if low % 2 == 0 && high == low + 1 => Reg::SgprPair(low),
            Some(_) => {
                match name.split('_').map(|part| number(part, "vgpr")).collect::<Option<Vec<u8>>>()
                {
                    Some(all)
                        if all.len() <= 4
                            && all.is_sorted_by(|a, b| a.checked_add(1) == Some(*b)) =>
                    {
                        Reg::VgprTuple(all[0], all.len() as u8)
                    }
                    _ => Reg::Other,
                }
            }
            None => number(name, "vgpr")
                .map(Reg::Vgpr)
                .or(sgpr(name).map(Reg::Sgpr))
                .unwrap_or(Reg::Other),
        },
    }
}

/// A mask that says the same about the reserved registers as toyc's own.
fn register_mask(text: &str) -> Option<RegMask> {
    if text == "csr_amdgpu" {
        return Some(RegMask::CSR_AMDGPU);
    }
    let names = text.strip_prefix("CustomRegMask(")?.strip_suffix(')')?.split(',');
    let regs = names.map(|name| Some(physical_register(name.trim().strip_prefix('$')?, false)));
    let regs: Vec<Reg> = regs.collect::<Option<_>>()?;
    let mask = RegMask::from_iter(regs.iter().copied()) - RegMask::from_iter(Reg::RESERVED);
    let is_own = Reg::RESERVED.iter().all(|reg| regs.contains(reg))
        && regs.iter().all(|reg| reg.physical().is_some())
        && mask - RegMask::allocatable(Target::ALL_VGPRS) == RegMask::default();
    is_own.then_some(mask)
}

fn mcsymbol(text: &str) -> Option<&str> {
    text.strip_prefix("<mcsymbol ")?.strip_suffix('>')
}

/// Such as `0 $vgpr1`, where a comma is missing.
fn is_two_operands(text: Piece<'_>) -> bool {
    let (first, rest) = text.first_word();
    first.text.parse::<i64>().is_ok() && !rest.is_empty() && !rest.text.starts_with("/*")
}
