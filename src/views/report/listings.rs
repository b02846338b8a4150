//! Turns source, IR, MIR and assembly into rows that know their source line and their values.

use std::fmt::{Display, Write};

use super::holders::{Held, held_values};
use super::rows::{Mentions, Piece, Row, RowId, Rows};
use super::values::{ValueId, Values};
use crate::ir::{self, InstKind, Value};
use crate::mir::{self, Operand, Part, Reg, RegFlags};
use crate::pipeline::OptLevel;
use crate::support::source::Span;
use crate::views::explain::names::{Names, Variable};

pub(super) struct Lister<'a> {
    pub rows: &'a mut Rows,
    pub values: &'a mut Values,
    pub names: &'a Names<'a>,
    pub level: OptLevel,
    /// What the instructions were selected from.
    pub last_ir: &'a ir::Module,
}

impl Lister<'_> {
    /// `module` is the front end's. Its accesses show where the source mentions each variable.
    pub fn source(&mut self, module: &ir::Module) -> Vec<RowId> {
        let source = self.names.source;
        let mut mentions = self.variable_mentions(module).into_iter().peekable();
        let row = |(number, line): (u32, &str)| {
            let mut done = source.first().line_start(number);
            let (line_end, mut pieces) = (done + line.len(), Vec::new());
            while let Some((start, end, value)) = mentions.next_if(|&(start, ..)| start < line_end)
            {
                if let Some(before) = source.text().get(done..start) {
                    pieces.extend([
                        Piece::Text(before.into()),
                        Piece::Value(source.text()[start..end].into(), value),
                    ]);
                    done = end;
                }
            }
            pieces.push(Piece::Text(source.text()[done..line_end].into()));
            self.rows.add(Row(number, pieces))
        };
        (1..).zip(source.text().lines()).map(row).collect()
    }

    /// The start and end of each name in the source, in order.
    fn variable_mentions(&mut self, module: &ir::Module) -> Vec<(usize, usize, ValueId)> {
        let names = self.names;
        let global = |id| names.named_at(module.globals[id].span);
        let mut candidates =
            Vec::from_iter(module.globals.iter().map(|(id, own)| (own.span, global(id))));
        for function in module.definitions() {
            for (id, inst) in function.all_insts() {
                let address = match inst.kind {
                    InstKind::Gep { base, .. } => base,
                    ref other => other.address().unwrap_or(Value::Inst(id)),
                };
                candidates.push((
                    inst.span,
                    match address {
                        Value::Global(id) => global(id),
                        Value::Inst(id)
                            if matches!(function.insts[id].kind, InstKind::Alloca(..)) =>
                        {
                            names.variable(function, address)
                        }
                        _ => None,
                    },
                ));
            }
        }

        // An access that does not begin with the variable's name has no word to light up.
        let mention = |(span, variable): (Span, Option<Variable>)| {
            let (start, variable) = (span.start as usize, variable?);
            let end = start + variable.name.len();
            let rest = names.source.text().get(start..)?.strip_prefix(&variable.name)?;
            (!rest.starts_with(|c: char| c == '_' || c.is_alphanumeric()))
                .then(|| (start, end, self.values.of_variable(variable, names)))
        };
        let mut mentions: Vec<_> = candidates.into_iter().filter_map(mention).collect();
        mentions.sort_unstable();
        mentions.dedup_by_key(|&mut (start, ..)| start);
        mentions
    }

    pub fn ir(&mut self, module: &ir::Module) -> Vec<RowId> {
        let mut rows = self.ir_globals(module);
        for function in module.definitions() {
            rows.extend(self.ir_function(ir::FunctionPrinter { module, function }));
        }
        rows
    }

    pub fn ir_globals(&mut self, module: &ir::Module) -> Vec<RowId> {
        let mut rows = Vec::new();
        for global in module.globals.values() {
            let text = module.display_global(global).to_string();
            rows.extend(
                text.lines().map(|text| self.rows.plain(self.names.line(global.span), text)),
            );
        }
        rows
    }

    pub fn ir_function(&mut self, printer: ir::FunctionPrinter<'_>) -> Vec<RowId> {
        let function = printer.function;
        let mut insts = function.all_insts();
        let row = |text: &str| {
            let inst = text.starts_with(' ').then(|| insts.next()).flatten();
            match (inst, text.split_once("  ;")) {
                (Some((id, _)), _) => self.ir_row(printer, id, text),
                _ if text.starts_with("define ") => {
                    let params = (0..function.params.len() as u32).map(Value::Param);
                    let mentions = self.ir_mentions(printer, params);
                    self.rows.linked(self.names.line(function.span), &[(text, false)], mentions)
                }
                (_, Some((label, comment))) => {
                    self.rows.plain(0, &format!("{}  ;{comment}", label.trim_end()))
                }
                _ => self.rows.plain(0, text),
            }
        };
        printer.to_string().lines().chain([""]).map(row).collect()
    }

    pub fn ir_inst(&mut self, printer: ir::FunctionPrinter<'_>, id: ir::InstId) -> RowId {
        self.ir_row(printer, id, &format!("  {}", printer.inst(id)))
    }

    fn ir_row(&mut self, printer: ir::FunctionPrinter<'_>, id: ir::InstId, text: &str) -> RowId {
        let inst = &printer.function.insts[id];
        let mut values = Vec::from_iter((inst.ty != ir::Type::VOID).then_some(Value::Inst(id)));
        inst.kind.for_each_operand(|value| values.push(value));
        let mentions = self.ir_mentions(printer, values);
        self.rows.linked(self.names.line(inst.span), &[(text, false)], mentions)
    }

    fn ir_mentions(
        &mut self,
        printer: ir::FunctionPrinter<'_>,
        values: impl IntoIterator<Item = Value>,
    ) -> Mentions {
        let mention = |value| {
            let id = self.values.of_ir(printer, value, self.names)?;
            Some((printer.value(value).to_string(), id))
        };
        Mentions { read: values.into_iter().filter_map(mention).collect(), ..Mentions::default() }
    }

    /// `reference` is the module when it last had virtual registers. Each row comes with whether it
    /// has a slot index: a block's label, or an instruction.
    pub fn mir_function(
        &mut self,
        module: &mir::Module,
        reference: &mir::Module,
        id: mir::FuncId,
    ) -> Vec<(RowId, bool)> {
        let function = &module.functions[id];
        let printer = mir::FunctionPrinter { module, function };
        let mut insts = function.insts().zip(self.held(module, reference, id));
        let (mut rows, mut is_in_body) = (Vec::new(), false);
        for text in printer.dump().to_string().lines() {
            is_in_body |= text.starts_with("bb.");
            let is_list = text.starts_with("  successors:") || text.starts_with("  liveins:");
            let is_inst = is_in_body && text.starts_with(' ') && !is_list;
            if let Some((inst, held)) = is_inst.then(|| insts.next()).flatten() {
                let mentions =
                    mentions(inst, &held, |operand| printer.operand(operand).to_string());
                let parts = parts(printer, inst);
                let parts = Vec::from_iter(
                    parts.iter().map(|(text, part)| (&**text, *part == Part::Detail)),
                );
                rows.push((self.rows.linked(self.names.line(inst.span), &parts, mentions), true));
            } else if !text.is_empty() {
                let text = if text.starts_with("# End") { "" } else { text };
                let is_title = text.starts_with('#');
                let span = self.last_ir.functions.get(id).filter(|_| is_title).map(|own| own.span);
                let line = self.names.line(span.unwrap_or_default());
                rows.push((self.rows.plain(line, text), text.starts_with("bb.")));
            }
        }
        rows
    }

    fn held(
        &mut self,
        module: &mir::Module,
        reference: &mir::Module,
        id: mir::FuncId,
    ) -> Vec<Held> {
        let function = &module.functions[id];
        let printer = mir::FunctionPrinter {
            module: reference,
            function: reference.functions.get(id).unwrap_or(function),
        };
        held_values(function, printer.function, |place, span| self.value_in(printer, place, span))
    }

    /// The value in a virtual register or a slot, which is mentioned at `span`.
    pub fn value_in(
        &mut self,
        printer: mir::FunctionPrinter<'_>,
        place: Operand,
        span: Span,
    ) -> Option<ValueId> {
        let selected =
            self.names.selected(&printer.function.name, place).and_then(|(function, value)| {
                self.values.of_ir(
                    ir::FunctionPrinter { module: self.last_ir, function },
                    value,
                    self.names,
                )
            });
        selected.or_else(|| {
            Some(self.values.of_machine(printer, self.level, place.virt_reg()?, span, self.names))
        })
    }

    /// Each row comes with its line in `text`. The rows' own line numbers stand in for `.loc`.
    pub fn assembly(
        &mut self,
        text: &str,
        module: &mir::Module,
        reference: &mir::Module,
    ) -> Vec<(RowId, u32)> {
        let mut insts = Vec::new();
        for (id, function) in &module.functions {
            insts.extend(function.insts().zip(self.held(module, reference, id)));
        }
        let mut insts = insts.into_iter();
        let spell = |operand: Operand| match operand.reg() {
            Some(Reg::Vgpr(number)) => format!("v{number}"),
            _ => String::new(),
        };
        let row = |(number, text): (u32, &str)| {
            let is_inst = text.starts_with('\t') && !text.starts_with("\t.");
            let row = match is_inst.then(|| insts.next()).flatten() {
                Some((inst, held)) => self.rows.linked(
                    self.names.line(inst.span),
                    &[(text, false)],
                    mentions(inst, &held, spell),
                ),
                None => self.rows.plain(0, text),
            };
            (row, number)
        };
        (1..).zip(text.lines()).filter(|(_, text)| !text.starts_with("\t.loc ")).map(row).collect()
    }
}

/// The indented instruction, in runs of one kind.
fn parts(printer: mir::FunctionPrinter<'_>, inst: &mir::Inst) -> Vec<(String, Part)> {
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

fn mentions(inst: &mir::Inst, held: &Held, spell: impl Fn(Operand) -> String) -> Mentions {
    let mut mentions = Mentions::default();
    for (&operand, &value) in inst.operands.iter().zip(held) {
        let is_shown =
            matches!(operand, Operand::Reg(Reg::Virtual(_) | Reg::Vgpr(_), _) | Operand::Frame(_));
        let word = Some(operand).filter(|_| is_shown).map(&spell).filter(|word| !word.is_empty());
        match (operand, word) {
            (_, None) => {}
            (Operand::Reg(_, flags), _) if flags.contains(RegFlags::IMPLICIT) => {}
            (Operand::Reg(_, flags), Some(word)) if flags.contains(RegFlags::DEF) => {
                mentions.written.insert(word, value);
            }
            (_, Some(word)) => mentions.read.extend(value.map(|value| (word, value))),
        }
    }
    mentions
}
