//! Turns the JSON of MIR into the text of a `.mir` file.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Block, Function, Instruction, Program, Role, Slot, SlotKind};
use crate::backend::analysis::live_registers;
use crate::json::within;
use crate::mir::{self, Effect, LAST_USE_FLAG, Opcode, Operand, Reg, RegFlags, known};
use crate::support::text::printable;

pub(in crate::json) fn to_text(program: Program) -> Result<String, String> {
    let preamble = String::from_iter(program.preamble.iter().map(|line| format!("  {line}\n")));
    let mut text = format!("--- |\n{preamble}...\n");
    for function in &program.functions {
        text += &format!("---\n{}body: |\n{}...\n", properties(function)?, body(function)?);
    }
    // What cannot be read is left for the caller's reader to complain about.
    let Ok(mut module) = mir::parse(&text) else { return Ok(text) };
    module.definitions_mut().filter(|it| known::is_known(it)).for_each(live_registers::refresh);
    Ok(module.to_string())
}

/// The N of a name such as `%bb.N`.
fn number_in(name: &str, prefix: &str) -> Result<u32, String> {
    let number = name.strip_prefix(prefix).and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| format!("the name `{}` must be `{prefix}` and a number", printable(name)))
}

/// As toyc prints them, so that the function goes on as if it had never been JSON.
fn properties(function: &Function) -> Result<String, String> {
    let Function { name, frame_size, .. } = function;
    let mut insts = function.blocks.iter().flat_map(|block| &block.instructions);
    let has_calls = insts.any(|inst| Opcode::named(&inst.op).is_call());
    let mut text = format!("name: '{name}'\ntracksRegLiveness: true\n");
    text += if function.left_ssa { "isSSA: false\n" } else { "" };
    _ = writeln!(text, "frameInfo: {{ stackSize: {frame_size}, hasCalls: {has_calls} }}");
    for (key, prefix, are_fixed) in
        [("fixedStack", "%fixed-stack.", true), ("stack", "%stack.", false)]
    {
        let slots = function.slots.iter().filter(|it| (it.kind == SlotKind::Argument) == are_fixed);
        let entries = slots.map(|slot| slot_entry(slot, prefix)).collect::<Result<String, _>>()?;
        if !entries.is_empty() {
            _ = write!(text, "{key}:\n{entries}");
        }
    }
    text += "machineFunctionInfo:\n";
    text += if function.kernel { "  isEntryFunction: true\n" } else { "" };
    Ok(text + mir::FIXED_REGISTERS)
}

fn slot_entry(slot: &Slot, prefix: &str) -> Result<String, String> {
    let (id, size) = (number_in(&slot.name, prefix)?, slot.size.unwrap_or(4));
    let ty = if slot.kind == SlotKind::Spill { "spill-slot" } else { "default" };
    let offset = slot.offset.map(|offset| format!(", offset: {offset}"));
    let saved = slot.register.as_ref().map(|name| format!(", callee-saved-register: '{name}'"));
    let more = String::from_iter(offset.into_iter().chain(saved));
    Ok(format!("  - {{ id: {id}, type: {ty}, size: {size}, alignment: 4{more} }}\n"))
}

fn body(function: &Function) -> Result<String, String> {
    let classes = function.registers.iter().map(|it| (&*it.name, &*it.class)).collect();
    let mut text = String::new();
    for (index, block) in function.blocks.iter().enumerate() {
        _ = writeln!(text, "  bb.{}:", number_in(&block.name, "%bb.")?);
        let successors = successors(block, function.blocks.get(index + 1));
        _ = writeln!(text, "    successors: {}", successors.join(", "));
        for (index, inst) in block.instructions.iter().enumerate() {
            let line = instruction(inst, &classes);
            let line =
                line.map_err(|it| within(&function.name, &block.name, index, &inst.op, it))?;
            _ = writeln!(text, "    {line}");
        }
    }
    Ok(text)
}

/// Where the instructions go, in the order of the block's own list as far as that has them.
fn successors(block: &Block, next: Option<&Block>) -> Vec<String> {
    let target = |operand: &String| match operand.split_once("<mcsymbol .Lbb") {
        Some((_, far)) => Some(format!("%bb.{}", far.trim_end_matches('>'))),
        None => operand.starts_with("%bb.").then(|| operand.clone()),
    };
    let insts = block.instructions.iter().filter(|inst| inst.op != "PHI");
    let stops = block.instructions.last().is_some_and(|last| Opcode::named(&last.op).is_barrier());
    let next = next.filter(|_| !stops).map(|next| next.name.clone());
    let named = insts.flat_map(|inst| &inst.operands).filter_map(target);
    let mut targets = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(named.chain(next)));
    targets.sort_by_key(|name| block.successors.iter().position(|listed| listed == name));
    targets
}

fn instruction(
    inst: &Instruction,
    classes: &FxHashMap<&str, &str>,
) -> Result<String, &'static str> {
    let opcode = Opcode::named(&inst.op);
    let operands = match &inst.roles {
        _ if opcode == Opcode::UNKNOWN => return Err("is not an opcode that toyc knows"),
        None => completed(opcode, &inst.operands),
        Some(roles) if roles.len() == inst.operands.len() => {
            inst.operands.iter().cloned().zip(roles.iter().copied()).collect()
        }
        Some(_) => return Err("needs as many `roles` as `operands`, or no `roles` at all"),
    };
    let (mut results, mut rest) = (Vec::new(), Vec::new());
    for (index, (name, role)) in operands.iter().enumerate() {
        let flags = inst.flags.get(index).map_or("", String::as_str);
        let is_defined = matches!(role, Role::Def | Role::ImplicitDef) && name.starts_with('%');
        let class = classes.get(&**name).unwrap_or(&"vgpr_32");
        let class = if is_defined { format!(":{class}") } else { String::new() };
        let (list, keyword) = match role {
            Role::Def if rest.is_empty() => (&mut results, ""),
            Role::Def => (&mut rest, "def"),
            Role::ImplicitDef => (&mut rest, "implicit-def"),
            Role::ImplicitUse => (&mut rest, "implicit"),
            Role::Use | Role::Other => (&mut rest, ""),
        };
        list.push(
            format!("{keyword} {}", format!("{flags} {name}{class}").trim()).trim().to_owned(),
        );
    }
    let results = if results.is_empty() { String::new() } else { results.join(", ") + " = " };
    let memory = match (slot_access(opcode, &inst.operands).or(inst.memory.clone()), inst.last_use)
    {
        (Some(access), true) if opcode.is_load() => {
            format!(" :: {}", access.replacen('(', &format!("({LAST_USE_FLAG}"), 1))
        }
        (_, true) => return Err("is no load, so it cannot be a `last_use`"),
        (Some(access), false) => format!(" :: {access}"),
        (None, false) => String::new(),
    };
    Ok(format!("{results}{} {}{memory}", inst.op, rest.join(", ")))
}

/// A new instruction may leave out its implicit operands, and the explicit ones at its end that
/// are always the same.
fn completed(opcode: Opcode, given: &[String]) -> Vec<(String, Role)> {
    let (module, function) = Default::default();
    let printer = mir::FunctionPrinter { module: &module, function: &function };
    let name = |reg: Reg, flags| printer.operand(Operand::Reg(reg, flags)).to_string();
    let (form, is_spill) = (opcode.form(), opcode.description().name.starts_with("SI_SPILL"));
    let usual = form.slots.iter().skip(given.len()).map_while(|slot| match slot {
        mir::Slot::Src(_) if is_spill => Some(name(Reg::STACK_POINTER, RegFlags::empty())),
        mir::Slot::Offset | mir::Slot::CachePolicy | mir::Slot::Modifiers => Some("0".into()),
        mir::Slot::Fixed(value) => Some(value.to_string()),
        _ => None,
    });
    let role = |index| match form.slots.get(index) {
        Some(mir::Slot::Def(_)) => Role::Def,
        _ => Role::Use,
    };
    let explicit = given.iter().cloned().chain(usual).zip((0..).map(role));
    let implicit =
        [(form.implicit_defs, Role::ImplicitDef), (form.implicit_uses, Role::ImplicitUse)];
    let implicit =
        implicit.into_iter().flat_map(|(regs, role)| regs.iter().map(move |&it| (it, role)));
    explicit.chain(implicit.map(|(reg, role)| (name(reg, RegFlags::IMPLICIT), role))).collect()
}

/// The memory operand of a load or store that names a slot.
fn slot_access(opcode: Opcode, operands: &[String]) -> Option<String> {
    let slot =
        operands.get(1).filter(|it| it.starts_with("%stack.") || it.starts_with("%fixed-"))?;
    let (access, words, preposition) = match opcode.form().effect {
        Effect::Load(words) => ("load", words, "from"),
        Effect::Store(words) => ("store", words, "into"),
        _ => return None,
    };
    Some(format!("({access} (s{}) {preposition} {slot}, addrspace 5)", 32 * u32::from(words)))
}
