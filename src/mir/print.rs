//! Prints MIR in LLVM's format: a YAML document with an IR module that declares the symbols, then
//! a document for each function.

use std::fmt::{self, Display, Formatter, from_fn};

use super::*;
use crate::id::EntityRef;
use crate::runtime::ARRAY_STACK_SYMBOL;
use crate::text::separated;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "--- |")?;
        writeln!(f, "  target triple = \"amdgcn-amd-amdhsa\"")?;
        self.write_data(f)?;
        for function in self.functions.values() {
            let convention = if function.is_kernel { "amdgpu_kernel " } else { "" };
            if function.is_declaration() {
                writeln!(f, "  declare hidden void @{}()", function.name)?;
            } else {
                writeln!(f, "  define {convention}void @{}() #0 {{ unreachable }}", function.name)?;
            }
        }
        // With a larger work-group LLVM would keep some of the 256 VGPRs out of use.
        writeln!(f, r#"  attributes #0 = {{ "amdgpu-flat-work-group-size"="1,1" }}"#)?;
        writeln!(f, "...")?;
        let mut definitions = self.functions.values().filter(|function| !function.is_declaration());
        definitions.try_for_each(|function| FunctionPrinter { module: self, function }.write(f))
    }
}

impl Module {
    /// Describes the layout of memory: one array of bytes, and an alias for each part of it.
    fn write_data(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Data { globals, array_stack, size, initial_values } = &self.data;
        writeln!(
            f,
            "  @{DATA_SYMBOL} = internal addrspace(1) global [{size} x i8] zeroinitializer"
        )?;
        let parts = globals.values().map(|global| (global.name.as_str(), global.address));
        for (name, address) in parts.chain([(ARRAY_STACK_SYMBOL, *array_stack)]) {
            let pointer =
                format_args!("getelementptr (i8, ptr addrspace(1) @{DATA_SYMBOL}, i64 {address})");
            writeln!(f, "  @{name} = internal alias i32, {pointer}")?;
        }
        if !initial_values.is_empty() {
            let words = initial_values.iter().flat_map(|&(address, bits)| [address, bits]);
            let words = separated(words.map(|word| format!("i32 {}", word as i32)), ", ");
            let ty = format_args!("[{} x i32]", 2 * initial_values.len());
            writeln!(
                f,
                "  @{INITIAL_VALUES_SYMBOL} = internal addrspace(1) constant {ty} [{words}]"
            )?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct FunctionPrinter<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

impl FunctionPrinter<'_> {
    fn write(self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(f, "---\nname: '{}'\ntracksRegLiveness: true", function.name)?;
        let has_calls = function.insts().any(|inst| inst.opcode.is_call());
        writeln!(f, "frameInfo: {{ stackSize: {}, hasCalls: {has_calls} }}", function.frame_size)?;
        self.write_frame(f, "fixedStack", |role| role == FrameRole::Argument)?;
        self.write_frame(f, "stack", |role| role != FrameRole::Argument)?;
        writeln!(
            f,
            "machineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\n  frameOffsetReg: '$sgpr33'"
        )?;
        // GFX12 has no use for this descriptor. Naming it makes LLVM, too, treat these as reserved.
        writeln!(f, "  scratchRSrcReg: '$sgpr36_sgpr37_sgpr38_sgpr39'")?;
        write!(f, "body: |")?;
        for (id, block) in &function.blocks {
            writeln!(f, "\n  bb.{}:", id.index())?;
            if !block.successors.is_empty() {
                let successors =
                    block.successors.iter().map(|&block| self.operand(Operand::Block(block)));
                writeln!(f, "    successors: {}", separated(successors, ", "))?;
            }
            if !block.live_ins.is_empty() {
                let live_ins = block.live_ins.iter().map(|&reg| self.operand(reg.into()));
                writeln!(f, "    liveins: {}", separated(live_ins, ", "))?;
            }
            for inst in &block.insts {
                f.write_str("    ")?;
                self.write_inst(f, inst)?;
                f.write_str("\n")?;
            }
        }
        writeln!(f, "...")
    }

    fn write_frame(
        self,
        f: &mut Formatter<'_>,
        key: &str,
        belongs: fn(FrameRole) -> bool,
    ) -> fmt::Result {
        let objects = self.function.frame.iter().filter(|(_, object)| belongs(object.role));
        for (position, (id, object)) in objects.enumerate() {
            if position == 0 {
                writeln!(f, "{key}:")?;
            }
            let ty = if object.role == FrameRole::SpillSlot { "spill-slot" } else { "default" };
            write!(f, "  - {{ id: {}, type: {ty}, size: 4, alignment: 4", id.index())?;
            if let Some(offset) = object.offset {
                write!(f, ", offset: {offset}")?;
            }
            writeln!(f, " }}")?;
        }
        Ok(())
    }

    pub fn write_inst(self, f: &mut Formatter<'_>, inst: &Inst) -> fmt::Result {
        let def_count =
            inst.opcode.form().slots.iter().take_while(|&&slot| slot == Slot::Def).count();
        let (defs, rest) = inst.operands.split_at(def_count);
        if !defs.is_empty() {
            write!(f, "{} = ", separated(defs.iter().map(|&def| self.operand(def)), ", "))?;
        }
        f.write_str(inst.opcode.description().name)?;
        for (position, &operand) in rest.iter().enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            match (inst.opcode, operand) {
                // LLVM has no place for the callee in this opcode, but allows an extra symbol.
                (Opcode::S_CALL_B64, Operand::Function(id)) => {
                    write!(f, "<mcsymbol {}>", self.module.functions[id].name)?
                }
                _ => self.operand(operand).fmt(f)?,
            }
        }
        match inst.memory {
            Some(memory) => self.write_memory(f, memory, inst.opcode.is_load()),
            None => Ok(()),
        }
    }

    fn write_memory(self, f: &mut Formatter<'_>, memory: MemOperand, is_load: bool) -> fmt::Result {
        let flag = if memory.is_last_use { "\"amdgpu-last-use\" " } else { "" };
        let (access, preposition) = if is_load { ("load", "from") } else { ("store", "into") };
        write!(f, " :: ({flag}{access} (s32)")?;
        match memory.place {
            Place::Frame(slot) => {
                write!(f, " {preposition} {}, addrspace 5)", self.operand(Operand::Frame(slot)))
            }
            Place::OutgoingArgument(offset) => {
                write!(f, " {preposition} stack + {offset}, addrspace 5)")
            }
            Place::Global(id) => {
                write!(f, " {preposition} @{}, addrspace 1)", self.module.data.globals[id].name)
            }
            Place::Data => write!(f, ", addrspace 1)"),
        }
    }

    fn operand(self, operand: Operand) -> impl Display {
        from_fn(move |f| match operand {
            Operand::Reg(reg, flags) => write_reg(f, reg, flags),
            Operand::Imm(value) => value.fmt(f),
            Operand::Block(block) => write!(f, "%bb.{}", block.index()),
            Operand::Function(id) => write!(f, "@{}", self.module.functions[id].name),
            Operand::Frame(slot) => match self.function.frame[slot].role {
                FrameRole::Argument => write!(f, "%fixed-stack.{}", slot.index()),
                _ => write!(f, "%stack.{}", slot.index()),
            },
            Operand::Relative(label, half) => {
                write!(
                    f,
                    "target-flags(amdgpu-rel32-{}) ",
                    if half == Half::Low { "lo" } else { "hi" }
                )?;
                match label {
                    Label::Block(block) => write!(f, "<mcsymbol .Lbb{}>", block.index()),
                    Label::Function(id) => write!(f, "@{}", self.module.functions[id].name),
                    Label::Data => write!(f, "@{DATA_SYMBOL}"),
                    Label::InitialValues => write!(f, "@{INITIAL_VALUES_SYMBOL}"),
                }
            }
            Operand::RegMask(mask) if self.function.masks[mask] == VgprSet::CSR_AMDGPU => {
                f.write_str("csr_amdgpu")
            }
            Operand::RegMask(mask) => {
                let preserved = Reg::RESERVED
                    .into_iter()
                    .chain(self.function.masks[mask].iter().map(Reg::Vgpr));
                write!(
                    f,
                    "CustomRegMask({})",
                    separated(preserved.map(|reg| self.operand(reg.into())), ",")
                )
            }
        })
    }
}

fn write_reg(f: &mut Formatter<'_>, reg: Reg, flags: RegFlags) -> fmt::Result {
    let is_implicit = flags.contains(RegFlags::IMPLICIT);
    if is_implicit {
        f.write_str(if flags.contains(RegFlags::DEF) { "implicit-def " } else { "implicit " })?;
    }
    for (flag, keyword) in [
        (RegFlags::DEAD, "dead "),
        (RegFlags::KILLED, "killed "),
        (RegFlags::RENAMABLE, "renamable "),
    ] {
        if flags.contains(flag) {
            f.write_str(keyword)?;
        }
    }
    match reg {
        Reg::Virtual(reg) if flags.contains(RegFlags::DEF) => write!(f, "%{}:vgpr_32", reg.index()),
        Reg::Virtual(reg) => write!(f, "%{}", reg.index()),
        Reg::Vgpr(number) => write!(f, "$vgpr{number}"),
        Reg::Sgpr(number) => write!(f, "$sgpr{number}"),
        Reg::SgprPair(first) => write!(f, "$sgpr{first}_sgpr{}", first + 1),
        Reg::Vcc => f.write_str(if is_implicit { "$vcc" } else { "$vcc_lo" }),
        Reg::Scc => f.write_str("$scc"),
        Reg::Exec => f.write_str("$exec"),
        Reg::Mode => f.write_str("$mode"),
        Reg::FlatScratch => f.write_str("$flat_scr"),
        Reg::Null => f.write_str("$sgpr_null"),
    }
}
