//! Prints the final MIR as assembly, one line for each instruction.
//!
//! ```text
//! $vgpr0 = SCRATCH_LOAD_DWORD_SADDR $sgpr32, 8, 3 :: ("amdgpu-last-use" load from %stack.2)
//!     =>    scratch_load_b32 v0, off, s32 offset:8 th:TH_LOAD_LU ; reload
//! ```
//!
//! That is the reload of `n` in `fib.c`. The opcode table in `mir/opcode/` gives its mnemonic, and
//! the template `$0, off, $1$2$3` for its operands, in which `$2` stands for operand 2. The table
//! also gives each operand's role, its [`Slot`]: here a result, the stack pointer, an offset, and
//! the cache policy. `off` says that no VGPR adds to the address. The syntax is that of LLVM's
//! "Syntax of GFX12 Instructions".
//!
//! Between marking and printing, small passes have finished the code. You can see their work in the
//! assembly of `fib`:
//!
//! | Pass | What it does |
//! |---|---|
//! | `prologepilog` | Gives the slots offsets from s32, and moves s32 past the frame around a call whose callee needs the stack |
//! | `postrapseudos` | Turns `COPY` into `v_mov_b32`, and `SI_RETURN` into `s_setpc_b64` |
//! | `branch-folder`, `block-placement` | Remove jumps, and copy a loop's test to its end |
//! | `gcn-create-vopd` | Pairs two instructions into one, such as `v_dual_mov_b32` |
//! | `si-insert-waitcnts` | Adds `s_wait_loadcnt` before a loaded value is first used, and at a function's start for its caller's loads |
//! | `amdgpu-wait-sgpr-hazards` | Adds `s_wait_alu` before a newly written SGPR is read |

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashSet;

use super::symbols::symbol;
use crate::mir::*;
use crate::support::id::EntityRef;
use crate::support::source::{Source, Span};

pub(super) fn write_text(f: &mut Formatter<'_>, module: &Module, source: &Source) -> fmt::Result {
    let is_called =
        module.call_graph().callees.values().flatten().copied().collect::<FxHashSet<_>>();
    // The library functions that the program calls are left for the linker to find.
    for (id, function) in &module.functions {
        if function.is_declaration() && is_called.contains(&id) {
            writeln!(f, "\t.hidden {}", symbol(&function.name))?;
        }
    }
    writeln!(f, "\n\t.text")?;
    for (id, function) in module.functions.iter().filter(|(_, function)| !function.is_declaration())
    {
        Printer {
            f,
            module,
            source,
            id,
            function,
            span: Span::default(),
            line: 0,
            bytes_since_getpc: 0,
        }
        .write_function()?;
    }
    // The instruction prefetcher reads past the last instruction, and must find `s_code_end`.
    writeln!(f, "\t.p2alignl 7, 0xbf9f0000\n\t.fill 96, 4, 0xbf9f0000")
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    module: &'a Module,
    source: &'a Source,
    id: FuncId,
    function: &'a Function,
    /// The previous instruction's position.
    span: Span,
    line: u32,
    /// A library function's address is computed from the program counter that `s_getpc_b64` gives.
    bytes_since_getpc: u32,
}

impl Printer<'_, '_> {
    fn write_function(&mut self) -> fmt::Result {
        let name = symbol(&self.function.name);
        if self.function.is_kernel {
            writeln!(self.f, "\t.globl {name}\n\t.protected {name}\n\t.p2align 8\n\t.loc 1 0")?;
        }
        writeln!(self.f, "\t.type {name},@function\n{name}:")?;
        let is_entry_a_target =
            self.function.blocks.values().any(|block| block.successors.contains(&BlockId::ENTRY));
        for (id, block) in &self.function.blocks {
            if id != BlockId::ENTRY || is_entry_a_target {
                self.write_label(Label::Block(id))?;
                self.f.write_str(":\n")?;
            }
            block.insts.iter().try_for_each(|inst| self.write_inst(inst))?;
        }
        writeln!(self.f, "\t.size {name}, .-{name}\n")
    }

    fn write_inst(&mut self, inst: &Inst) -> fmt::Result {
        // A `.loc` directive tells a debugger, and the simulator, the source line of what follows.
        if !inst.span.is_empty() && std::mem::replace(&mut self.span, inst.span) != inst.span {
            let line = self.source.line_number(inst.span);
            if std::mem::replace(&mut self.line, line) != line {
                writeln!(self.f, "\t.loc 1 {line}")?;
            }
        }
        let description = inst.opcode.description();
        assert_ne!(
            description.form.unit,
            Unit::Pseudo,
            "{} should have been expanded",
            description.name
        );
        self.f.write_str("\t")?;
        self.f.write_str(description.mnemonic)?;
        let mut syntax = description.form.syntax;
        if !syntax.is_empty() {
            self.f.write_str(" ")?;
        }
        while let Some(dollar) = syntax.bytes().position(|byte| byte == b'$') {
            self.f.write_str(&syntax[..dollar])?;
            self.write_operand(inst, usize::from(syntax.as_bytes()[dollar + 1] - b'0'))?;
            syntax = &syntax[dollar + 2..];
        }
        self.f.write_str(syntax)?;
        self.write_comment(inst)?;
        self.bytes_since_getpc = match inst.opcode {
            Opcode::S_GETPC_B64 => 0,
            _ => self.bytes_since_getpc.wrapping_add(inst.size()),
        };
        self.f.write_str("\n")
    }

    fn write_operand(&mut self, inst: &Inst, index: usize) -> fmt::Result {
        let slots = inst.opcode.form().slots;
        // A float operand may have a modifier before it, which negates it.
        if index > 0
            && slots[index - 1] == Slot::Modifiers
            && inst.operands[index - 1] != Operand::Imm(0)
        {
            self.f.write_str("-")?;
        }
        match (slots[index], inst.operands[index]) {
            (Slot::Offset | Slot::CachePolicy, Operand::Imm(0)) => Ok(()),
            (Slot::Offset, Operand::Imm(offset)) => write!(self.f, " offset:{offset}"),
            // The only policy that toyc has besides 0 is the last-use mark.
            (Slot::CachePolicy, _) => self.f.write_str(" th:TH_LOAD_LU"),
            (Slot::Exchange, Operand::Imm(pattern)) => {
                write!(self.f, "row_xmask:{}", pattern - ROW_XMASK)
            }
            (Slot::Field, Operand::Imm(value)) if value > 64 => write!(self.f, "{value:#x}"),
            // Small numbers in decimal, inline floats as floats, and the rest by their bits.
            (_, operand @ Operand::Imm(value)) => match value {
                -0xffff..=0xffff => value.fmt(self.f),
                _ if operand.is_literal() || value << 9 != 0 => write!(self.f, "{value:#x}"),
                _ => write!(self.f, "{:?}", f32::from_bits(value as u32)),
            },
            (_, Operand::Reg(reg, _)) => self.write_reg(reg),
            (_, Operand::Block(block)) => self.write_label(Label::Block(block)),
            (_, Operand::Function(callee)) => self.write_label(Label::Function(callee)),
            (_, Operand::Relative(label, half)) => {
                // The linker measures from the literal, which is 4 bytes into this instruction.
                self.write_label(label)?;
                write!(
                    self.f,
                    "@rel32@{}+{}",
                    if half == Half::Low { "lo" } else { "hi" },
                    self.bytes_since_getpc + 4
                )
            }
            (_, operand) => unreachable!("{operand:?} has no assembly form"),
        }
    }

    fn write_reg(&mut self, reg: Reg) -> fmt::Result {
        match reg {
            Reg::Vgpr(number) => write!(self.f, "v{number}"),
            Reg::VgprTuple(first, count) => write!(self.f, "v[{first}:{}]", first + (count - 1)),
            Reg::Sgpr(number) => write!(self.f, "s{number}"),
            Reg::SgprPair(first) => write!(self.f, "s[{first}:{}]", first + 1),
            Reg::Vcc => self.f.write_str("vcc_lo"),
            Reg::Exec => self.f.write_str("exec_lo"),
            Reg::Null => self.f.write_str("null"),
            _ => unreachable!("{reg:?} is not an explicit operand of final code"),
        }
    }

    fn write_label(&mut self, label: Label) -> fmt::Result {
        match label {
            Label::Block(block) => write!(self.f, ".LBB{}_{}", self.id.index(), block.index()),
            Label::Function(id) => symbol(&self.module.functions[id].name).fmt(self.f),
            Label::Data => self.f.write_str(DATA_SYMBOL),
            Label::InitialValues => self.f.write_str(INITIAL_VALUES_SYMBOL),
        }
    }

    /// Says what a load or store is for, which its numeric address does not.
    fn write_comment(&mut self, inst: &Inst) -> fmt::Result {
        let comment = match inst.memory.map(|memory| memory.place) {
            None | Some(Place::Data | Place::Array(_)) => return Ok(()),
            Some(Place::Global(id)) => &self.module.data.globals[id].name,
            Some(Place::OutgoingArgument(_)) => "argument",
            Some(Place::Frame(slot)) => match self.function.frame[slot].role {
                FrameRole::Argument => "argument",
                FrameRole::SavedRegister(_) => "return address",
                FrameRole::Variable => "variable",
                FrameRole::SpillSlot if inst.opcode.is_load() => "reload",
                FrameRole::SpillSlot => "spill",
            },
        };
        self.f.write_str(" ; ")?;
        self.f.write_str(comment)
    }
}
