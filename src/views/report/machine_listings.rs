//! Turns MIR and assembly into rows that know their source lines and their values.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::assignments::{Assigned, Assignments};
use super::holders::{Held, held_values, is_copy, share};
use super::listings::Lister;
use super::rows::{Draft, Mentions, RowId, pieces};
use super::values::ValueId;
use crate::ir;
use crate::mir::{FuncId, FunctionPrinter, Inst, Module, Opcode, Operand, Part, Reg, RegFlags};
use crate::support::source::{Origin, Span};

/// What is known of each instruction after allocation. Later passes keep its origin.
pub(super) struct Allocated(FxHashMap<Origin, Known>);

struct Known {
    line: u32,
    values: SmallVec<[(Role, ValueId); 4]>,
}

/// An operand, apart from its position, which a later pass may change.
#[derive(PartialEq)]
enum Role {
    Read(Reg),
    Written(Reg),
    Slot,
}

impl Role {
    fn of(operand: Operand) -> Option<Role> {
        match operand {
            Operand::Reg(reg, flags) if flags.contains(RegFlags::DEF) => Some(Role::Written(reg)),
            Operand::Reg(reg, _) => Some(Role::Read(reg)),
            Operand::Frame(_) => Some(Role::Slot),
            _ => None,
        }
    }
}

impl Allocated {
    pub fn new(lister: &mut Lister<'_>) -> Allocated {
        let (level, mut all) = (lister.level, FxHashMap::default());
        let assignments = Assignments::find(level.first_ir(), lister.values, lister.names);
        let module = level.virtual_mir();
        [level.selected_mir(), module].into_iter().for_each(|it| lister.meet_definitions(it));
        for (given, allocated) in
            module.functions.values().zip(level.allocated_mir().functions.values())
        {
            let printer = FunctionPrinter { module, function: given };
            let known = given.insts().map(|inst| lister.held_virtually(printer, inst)).collect();
            for (inst, held) in allocated.insts().zip(held_values(allocated, given, known)) {
                let span = lister.assignment_of(inst, &held, &assignments).unwrap_or(inst.span);
                let values = inst.operands.iter().zip(held);
                let values = values.filter_map(|(&operand, value)| Role::of(operand).zip(value));
                all.insert(
                    inst.origins[0],
                    Known { line: lister.names.line(span), values: values.collect() },
                );
            }
        }
        Allocated(all)
    }

    fn draft(&self, inst: &Inst, text: String, lister: &Lister<'_>) -> Draft {
        let halves = inst.origins.map(|origin| self.0.get(&origin));
        let value = |&operand: &Operand| {
            let mut all = halves.iter().flatten().flat_map(|half| &half.values);
            let role = Role::of(operand)?;
            all.find(|(own, _)| *own == role).map(|&(_, value)| value)
        };
        let line = halves[0].map_or_else(|| lister.names.line(inst.span), |known| known.line);
        let other_line = halves[1].map(|known| known.line).filter(|&other| other != line);
        Draft { lines: (line, other_line), text, values: inst.operands.iter().map(value).collect() }
    }
}

impl Lister<'_> {
    /// A register of the back end's has the place of its definition, though a phi may name it earlier.
    fn meet_definitions(&mut self, module: &Module) {
        for function in module.definitions() {
            let printer = FunctionPrinter { module, function };
            for inst in function.insts() {
                for (reg, _) in inst.virt_defs() {
                    self.value_in(printer, reg.into(), inst.span);
                }
            }
        }
    }

    fn held_virtually(&mut self, printer: FunctionPrinter<'_>, inst: &Inst) -> Held {
        let value = |&operand: &Operand| match operand {
            Operand::Reg(Reg::Virtual(reg), _) => self.value_in(printer, reg.into(), inst.span),
            Operand::Frame(_) => self.value_in(printer, operand, inst.span),
            _ => None,
        };
        inst.operands.iter().map(value).collect()
    }

    /// The value in a virtual register or a slot, which is mentioned at `span`.
    pub fn value_in(
        &mut self,
        printer: FunctionPrinter<'_>,
        place: Operand,
        span: Span,
    ) -> Option<ValueId> {
        let (module, level) = (self.level.last_ir(), self.level.options.level);
        match self.names.selected(&printer.function.name, place) {
            Some((function, value)) => {
                self.values.of_ir(ir::FunctionPrinter { module, function }, value, self.names)
            }
            None => {
                Some(self.values.of_machine(printer, level, place.virt_reg()?, span, self.names))
            }
        }
    }

    fn assignment_of(&self, inst: &Inst, held: &Held, all: &Assignments) -> Option<Span> {
        let variable = |index: usize| self.values.variable_of(held[index]?);
        let assigned = match (inst.opcode, inst.operands.get(1)?) {
            (Opcode::V_MOV_B32_e32 | Opcode::S_MOV_B32, &Operand::Imm(word)) => {
                Assigned::Word(word)
            }
            _ if is_copy(inst) => Assigned::Variable(variable(1)?),
            _ => return None,
        };
        all.of_move(variable(0)?, assigned, inst.span)
    }

    /// Each row comes with whether it has a slot index: a block's label, or an instruction.
    pub fn mir_function(
        &mut self,
        module: &Module,
        id: FuncId,
        allocated: &Allocated,
    ) -> Vec<(RowId, bool)> {
        let function = &module.functions[id];
        let printer = FunctionPrinter { module, function };
        let span = self.level.last_ir().functions.get(id).map(|own| own.span).unwrap_or_default();
        let lines = [self.names.line(span)].into_iter().chain(std::iter::repeat(0));
        let head = printer.head().to_string();
        let mut rows = Vec::from_iter(
            head.lines().zip(lines).map(|(text, line)| (self.rows.plain(line, text), false)),
        );
        for (block, data) in &function.blocks {
            let head = printer.block_head(block).to_string();
            rows.extend(
                head.lines()
                    .enumerate()
                    .map(|(index, text)| (self.rows.plain(0, text), index == 0)),
            );
            rows.extend(
                data.insts.iter().map(|inst| (self.mir_inst(printer, inst, allocated), true)),
            );
        }
        rows.push((self.rows.plain(0, ""), false));
        rows
    }

    fn mir_inst(
        &mut self,
        printer: FunctionPrinter<'_>,
        inst: &Inst,
        allocated: &Allocated,
    ) -> RowId {
        let text = printer.inst(inst).to_string();
        let draft = if printer.function.virt_reg_count > 0 {
            let mut values = self.held_virtually(printer, inst);
            if is_copy(inst) {
                share(&mut values);
            }
            Draft { lines: (self.names.line(inst.span), None), text, values }
        } else {
            allocated.draft(inst, text, self)
        };
        self.rows.drafted(draft, |draft| {
            let parts = parts(printer, inst);
            let parts =
                Vec::from_iter(parts.iter().map(|(text, part)| (&**text, *part == Part::Detail)));
            pieces(
                &parts,
                mentions(inst, draft, |operand| Some(printer.operand(operand).to_string())),
            )
        })
    }

    /// Each row comes with its line in the file. The rows' own line numbers stand in for `.loc`.
    pub fn assembly(&mut self, allocated: &Allocated) -> Vec<(RowId, u32)> {
        let level = self.level;
        let mut insts = level.final_mir().functions.values().flat_map(|function| function.insts());
        let spell = |operand: Operand| match operand.reg()? {
            Reg::Vgpr(number) => Some(format!("v{number}")),
            Reg::Sgpr(number) => Some(format!("s{number}")),
            _ => None,
        };
        let row = |(number, text): (u32, &str)| {
            let is_inst = text.starts_with('\t') && !text.starts_with("\t.");
            let Some(inst) = is_inst.then(|| insts.next()).flatten() else {
                return (self.rows.plain(0, text), number);
            };
            let draft = allocated.draft(inst, text.into(), self);
            let cut = |draft: &Draft| pieces(&[(text, false)], mentions(inst, draft, spell));
            (self.rows.drafted(draft, cut), number)
        };
        let lines = (1..).zip(level.recording.assembly.lines());
        lines.filter(|(_, text)| !text.starts_with("\t.loc ")).map(row).collect()
    }
}

/// The indented instruction, in runs of one kind.
fn parts(printer: FunctionPrinter<'_>, inst: &Inst) -> Vec<(String, Part)> {
    let mut runs = vec![("  ".to_owned(), Part::Essential)];
    let mut add = |part, text: &dyn Display| match runs.last_mut() {
        Some((run, last)) if *last == part => write!(run, "{text}"),
        _ => {
            runs.push((text.to_string(), part));
            Ok(())
        }
    };
    printer.write_parts(inst, &mut add).expect("a string takes any text");
    runs
}

fn mentions(inst: &Inst, draft: &Draft, spell: impl Fn(Operand) -> Option<String>) -> Mentions {
    let mut mentions = Mentions::default();
    for (&operand, &value) in inst.operands.iter().zip(&draft.values) {
        match (operand, Role::of(operand)) {
            (Operand::Reg(_, flags), _) if flags.contains(RegFlags::IMPLICIT) => {}
            (_, Some(Role::Written(_))) => {
                mentions.written.extend(spell(operand).map(|word| (word, value)))
            }
            _ => mentions.read.extend(value.and_then(|value| Some((spell(operand)?, value)))),
        }
    }
    mentions
}
