//! Operands.

use std::fmt::{self, Display, Formatter, from_fn};

use super::{FunctionPrinter, Part, Parts};
use crate::mir::*;
use crate::support::id::EntityRef;
use crate::support::text::separated;

impl FunctionPrinter<'_> {
    /// Operand `index` with its flags, apart from those that its position implies.
    pub(super) fn write_operand(
        self,
        inst: &Inst,
        index: usize,
        implied: RegFlags,
        out: Parts<'_>,
    ) -> fmt::Result {
        let operand = inst.operands[index];
        if let Operand::Reg(_, flags) = operand {
            write_flags(
                if flags.contains(RegFlags::IMPLICIT) { flags } else { flags - implied },
                out,
            )?;
        }
        match operand {
            // LLVM has no place for the callee in this opcode, but allows an extra symbol.
            Operand::Function(id) if inst.opcode == Opcode::S_CALL_B64 => out(
                Part::Essential,
                &format_args!("<mcsymbol {}>", self.module.functions[id].name),
            )?,
            _ => out(Part::Essential, &self.operand(operand))?,
        }
        let class = own_class(&self.function.classes, operand);
        match (inst.operand_text(index).map(|text| &text.suffix), class) {
            (Some(suffix), _) if class.is_none() || suffix.strip_prefix(':') != class => {
                out(Part::Essential, suffix)
            }
            (_, Some(class)) => out(Part::Detail, &format_args!(":{class}")),
            (_, None) => Ok(()),
        }
    }

    /// Without flags.
    pub fn operand(self, operand: Operand) -> impl Display {
        from_fn(move |f| match operand {
            Operand::Reg(reg, flags) => self.write_reg(f, reg, flags),
            Operand::Imm(value) => value.fmt(f),
            Operand::WideImm([low, high]) => (i64::from(high) << 32 | i64::from(low as u32)).fmt(f),
            Operand::Block(block) => {
                let text = self.function.blocks.get(block).and_then(|block| block.text.as_ref());
                let text = text.filter(|_| self.function.text.names_blocks_in_operands);
                write!(f, "%bb.{}{}", self.block_number(block), text.map_or("", |text| &text.name))
            }
            Operand::Function(id) => write!(f, "@{}", self.module.functions[id].name),
            Operand::Frame(slot) => {
                let object = &self.function.frame[slot];
                let list = if object.role == FrameRole::Argument { "fixed-stack" } else { "stack" };
                match &object.text {
                    Some(text) => write!(f, "%{list}.{}{}", text.number, text.name),
                    None => write!(f, "%{list}.{}", slot.index()),
                }
            }
            Operand::Relative(label, half) => self.write_relative(f, label, half),
            Operand::RegMask(mask) if self.function.masks[mask] == RegMask::CSR_AMDGPU => {
                f.write_str("csr_amdgpu")
            }
            Operand::RegMask(mask) => {
                let regs = self.function.masks[mask].iter();
                // To LLVM a pair is a register of its own.
                let pairs = self.function.masks[mask].sgprs.whole_pairs().iter().step_by(2);
                let preserved =
                    Reg::RESERVED.into_iter().chain(regs).chain(pairs.map(Reg::SgprPair));
                let preserved = preserved
                    .map(|reg| from_fn(move |f| self.write_reg(f, reg, RegFlags::empty())));
                write!(f, "CustomRegMask({})", separated(preserved, ","))
            }
            Operand::Other => Ok(()),
        })
    }

    pub(super) fn block_number(self, block: BlockId) -> u32 {
        let text = self.function.blocks.get(block).and_then(|block| block.text.as_ref());
        text.and_then(|text| text.number).unwrap_or(block.index() as u32)
    }

    fn write_relative(self, f: &mut Formatter<'_>, label: Label, half: Half) -> fmt::Result {
        write!(f, "target-flags(amdgpu-rel32-{}) ", if half == Half::Low { "lo" } else { "hi" })?;
        match label {
            Label::Block(block) => write!(f, "<mcsymbol .Lbb{}>", self.block_number(block)),
            Label::Function(id) => write!(f, "@{}", self.module.functions[id].name),
            Label::Data => write!(f, "@{DATA_SYMBOL}"),
            Label::InitialValues => write!(f, "@{INITIAL_VALUES_SYMBOL}"),
        }
    }

    fn write_reg(self, f: &mut Formatter<'_>, reg: Reg, flags: RegFlags) -> fmt::Result {
        match reg {
            Reg::Virtual(reg) => match self.function.text.register_names.get(&reg) {
                Some(name) => write!(f, "%{name}"),
                None => write!(f, "%{}", reg.index()),
            },
            Reg::Vgpr(number) => write!(f, "$vgpr{number}"),
            Reg::VgprTuple(first, _) => reg.vgprs().try_for_each(|number| {
                write!(f, "{}vgpr{number}", if number == first { '$' } else { '_' })
            }),
            Reg::Sgpr(number) => write!(f, "$sgpr{number}"),
            Reg::SgprPair(first) => write!(f, "$sgpr{first}_sgpr{}", first + 1),
            Reg::Vcc => {
                f.write_str(if flags.contains(RegFlags::IMPLICIT) { "$vcc" } else { "$vcc_lo" })
            }
            Reg::Scc => f.write_str("$scc"),
            Reg::Exec => {
                f.write_str(if flags.contains(RegFlags::IMPLICIT) { "$exec" } else { "$exec_lo" })
            }
            Reg::Mode => f.write_str("$mode"),
            Reg::FlatScratch => f.write_str("$flat_scr"),
            Reg::Null => f.write_str("$sgpr_null"),
            Reg::Other => Ok(()),
        }
    }
}

/// A virtual register is given its class where it is defined.
pub(in crate::mir) fn own_class(classes: &RegClasses, operand: Operand) -> Option<&'static str> {
    match operand {
        Operand::Reg(Reg::Virtual(reg), flags) if flags.contains(RegFlags::DEF) => {
            RegClass::NAMES.iter().find(|(_, class)| *class == classes[reg]).map(|&(name, _)| name)
        }
        _ => None,
    }
}

fn write_flags(mut flags: RegFlags, out: Parts<'_>) -> fmt::Result {
    let details = RegFlags::RENAMABLE | RegFlags::KILLED | RegFlags::DEAD;
    for (keyword, flag) in RegFlags::KEYWORDS {
        if flags.contains(flag) {
            flags -= flag;
            let part = if details.contains(flag) { Part::Detail } else { Part::Essential };
            out(part, &format_args!("{keyword} "))?;
        }
    }
    Ok(())
}
