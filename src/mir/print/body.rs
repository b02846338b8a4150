//! A function's blocks and instructions.

use std::fmt::{self, Display, Formatter, from_fn};

use super::{FunctionPrinter, Part, Parts};
use crate::mir::verbatim::{BundlePart, MemoryText};
use crate::mir::{BlockId, Effect, Inst, MemOperand, Opcode, Operand, Place, RegFlags, Slot};
use crate::runtime::ARRAY_STACK_SYMBOL;
use crate::support::text::separated;

pub(crate) const LAST_USE_FLAG: &str = "\"amdgpu-last-use\" ";

impl FunctionPrinter<'_> {
    /// The body as a YAML key. A function with `llc`'s properties gets its spacing too.
    pub(super) fn body(self) -> impl Display {
        from_fn(move |f| match self.function.text.properties.is_empty() {
            true => write!(f, "body: |\n{}", self.blocks("  ", "\n", "")),
            false => write!(f, "body:             |\n{}", self.blocks("  ", "  \n", "  \n")),
        })
    }

    /// The function as LLVM's `-print-after` frames it.
    pub fn dump(self) -> impl Display {
        let (head, blocks, name) = (self.head(), self.blocks("", "\n", ""), &self.function.name);
        from_fn(move |f| writeln!(f, "{head}\n{blocks}\n# End machine code for function {name}."))
    }

    /// The lines of that before the first block.
    pub fn head(self) -> impl Display {
        from_fn(move |f| {
            let function = self.function;
            let has_phis = function.blocks.values().any(|block| !block.phis().is_empty());
            let is_ssa = function.def_counts().values().all(|&count| count <= 1);
            let properties = [
                (function.virt_reg_count > 0 && is_ssa, "IsSSA"),
                (!has_phis, "NoPHIs"),
                (true, "TracksLiveness"),
                (function.virt_reg_count == 0, "NoVRegs"),
            ];
            let properties = properties.iter().filter(|(holds, _)| *holds).map(|(_, name)| name);
            writeln!(
                f,
                "# Machine code for function {}: {}",
                function.name,
                separated(properties, ", ")
            )?;
            if !function.frame.is_empty() {
                writeln!(f, "Frame Objects:")?;
            }
            for (slot, object) in &function.frame {
                write!(f, "  {}: size={}", self.operand(Operand::Frame(slot)), object.size)?;
                object.offset.map_or(Ok(()), |offset| write!(f, ", at location [SP+{offset}]"))?;
                writeln!(f)?;
            }
            Ok(())
        })
    }

    /// The lines before a block's first instruction.
    pub fn block_head(self, id: BlockId) -> impl Display {
        from_fn(move |f| self.write_block_header(f, id, "").map(drop))
    }

    fn blocks(self, indent: &str, between_blocks: &str, after_lists: &str) -> impl Display {
        from_fn(move |f| {
            for (id, block) in &self.function.blocks {
                f.write_str(if id == BlockId::ENTRY { "" } else { between_blocks })?;
                if self.write_block_header(f, id, indent)? && !block.insts.is_empty() {
                    f.write_str(after_lists)?;
                }
                for inst in &block.insts {
                    let text = self.inst(inst);
                    match inst.text.as_ref().and_then(|text| text.bundle) {
                        None => writeln!(f, "{indent}  {text}")?,
                        Some(BundlePart::Header) => writeln!(f, "{indent}  {text} {{")?,
                        Some(BundlePart::Inner) => writeln!(f, "{indent}    {text}")?,
                        Some(BundlePart::Last) => writeln!(f, "{indent}    {text}\n{indent}  }}")?,
                    }
                }
            }
            Ok(())
        })
    }

    /// Returns whether it wrote a list of successors or of live-ins.
    fn write_block_header(
        self,
        f: &mut Formatter<'_>,
        id: BlockId,
        indent: &str,
    ) -> Result<bool, fmt::Error> {
        let block = &self.function.blocks[id];
        let text = block.text.as_deref();
        let (name, attributes) = text.map_or(("", ""), |text| (&text.name, &text.attributes));
        writeln!(f, "{indent}bb.{}{name}{attributes}:", self.block_number(id))?;

        // Without a list, a reader takes a block to run into the next.
        let has_successors = !text.is_some_and(|text| text.omits_successors)
            && (!block.successors.is_empty() || block.falls_through());
        if has_successors {
            let weights =
                text.map(|text| &text.weights).filter(|all| all.len() == block.successors.len());
            let successors = block.successors.iter().enumerate().map(|(index, &successor)| {
                let weight = weights.map_or("", |weights| &weights[index]);
                from_fn(move |f| write!(f, " {}{weight}", self.operand(Operand::Block(successor))))
            });
            writeln!(f, "{indent}  successors:{}", separated(successors, ","))?;
        }
        match text.and_then(|text| text.live_ins.as_ref()) {
            Some(live_ins) => writeln!(f, "{indent}  liveins: {live_ins}")?,
            None if block.live_ins.is_empty() => return Ok(has_successors),
            None => {
                let live_ins = block.live_ins.iter().map(|&reg| self.operand(reg.into()));
                writeln!(f, "{indent}  liveins: {}", separated(live_ins, ", "))?
            }
        }
        Ok(true)
    }

    pub fn inst(self, inst: &Inst) -> impl Display {
        from_fn(move |f| self.write_parts(inst, &mut |_, text| text.fmt(f)))
    }

    /// Without the details.
    pub fn brief(self, inst: &Inst) -> impl Display {
        from_fn(move |f| {
            self.write_parts(inst, &mut |part, text| match part {
                Part::Essential => text.fmt(f),
                Part::Detail => Ok(()),
            })
        })
    }

    pub fn write_parts(self, inst: &Inst, out: Parts<'_>) -> fmt::Result {
        let text = inst.text.as_deref();
        let def_count = text.map_or_else(|| own_def_count(inst.opcode), |text| text.def_count);
        for index in 0..def_count {
            self.write_operand(inst, index, RegFlags::DEF, out)?;
            out(Part::Essential, &if index + 1 < def_count { ", " } else { " = " })?;
        }
        out(
            Part::Essential,
            &format_args!("{}{}", text.map_or("", |text| &text.flags), inst.name()),
        )?;

        // From the first register mask or implicit operand on, all is detail.
        let (mut rest, mut separator) = (Part::Essential, " ");
        for (index, operand) in inst.operands.iter().enumerate().skip(def_count) {
            let is_implicit =
                matches!(operand, Operand::Reg(_, flags) if flags.contains(RegFlags::IMPLICIT));
            if is_implicit || matches!(operand, Operand::RegMask(_)) {
                rest = Part::Detail;
            }
            out(rest, &std::mem::replace(&mut separator, ", "))?;
            self.write_operand(inst, index, RegFlags::empty(), &mut |part, text| {
                out(part.max(rest), text)
            })?;
        }
        for annotation in text.iter().flat_map(|text| &text.annotations) {
            out(rest, &format_args!("{}{annotation}", std::mem::replace(&mut separator, ", ")))?;
        }
        inst.memory.map_or(Ok(()), |memory| self.write_access(inst, memory, out))
    }

    /// Of an access, only a last-use mark is more than a detail.
    fn write_access(self, inst: &Inst, memory: MemOperand, out: Parts<'_>) -> fmt::Result {
        let text = inst.text.as_ref().and_then(|text| text.memory.as_ref());
        let opening = text.map_or("(", |text| &text.before_mark);
        let access = from_fn(|f| match text {
            Some(text) => self.write_access_as_read(f, memory, text),
            None => self.write_own_access(f, memory, inst.opcode),
        });
        if !memory.is_last_use {
            return out(Part::Detail, &format_args!(" :: {opening}{access})"));
        }
        out(Part::Essential, &format_args!(" :: {opening}{}", LAST_USE_FLAG.trim_end()))?;
        out(Part::Detail, &format_args!(" {access}"))?;
        out(Part::Essential, &")")
    }

    pub fn memory(self, memory: MemOperand, opcode: Opcode) -> impl Display {
        from_fn(move |f| {
            let flag = if memory.is_last_use { LAST_USE_FLAG } else { "" };
            write!(f, "({flag}{})", from_fn(|f| self.write_own_access(f, memory, opcode)))
        })
    }

    fn write_own_access(
        self,
        f: &mut Formatter<'_>,
        memory: MemOperand,
        opcode: Opcode,
    ) -> fmt::Result {
        let (access, words, preposition) = match opcode.form().effect {
            Effect::Load(words) => ("load", words, "from"),
            Effect::Store(words) => ("store", words, "into"),
            _ => ("store", 1, "into"),
        };
        write!(
            f,
            "{access} (s{})",
            opcode.form().narrow.map_or(32 * u32::from(words), |bytes| 8 * u32::from(bytes))
        )?;
        match memory.place {
            Place::Frame(slot) => {
                write!(f, " {preposition} {}, addrspace 5", self.operand(Operand::Frame(slot)))
            }
            Place::OutgoingArgument(offset) => {
                write!(f, " {preposition} stack + {offset}, addrspace 5")
            }
            Place::Global(id) => {
                write!(f, " {preposition} @{}, addrspace 1", self.module.data.globals[id].name)
            }
            Place::Array(offset) => {
                write!(f, " {preposition} @{ARRAY_STACK_SYMBOL} + {offset}, addrspace 1")
            }
            Place::Data => write!(f, ", addrspace 1"),
        }
    }

    fn write_access_as_read(
        self,
        f: &mut Formatter<'_>,
        memory: MemOperand,
        text: &MemoryText,
    ) -> fmt::Result {
        f.write_str(&text.before_slot)?;
        if let Place::Frame(slot) = memory.place {
            self.operand(Operand::Frame(slot)).fmt(f)?;
        }
        f.write_str(text.rest.strip_suffix(')').expect("the reader has seen the parenthesis"))
    }
}

pub(in crate::mir) fn own_def_count(opcode: Opcode) -> usize {
    opcode.form().slots.iter().take_while(|slot| matches!(slot, Slot::Def(_))).count()
}
