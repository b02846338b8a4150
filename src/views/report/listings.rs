//! Turns source and IR into rows that know their source line and their values.

use smallvec::SmallVec;

use super::level::Level;
use super::rows::{Draft, Mentions, Piece, Row, RowId, Rows, pieces};
use super::values::{ValueId, Values};
use crate::ir::{FunctionPrinter, InstId, InstKind, Module, Type, Value};
use crate::support::source::{File, Span};
use crate::views::explain::names::Names;

pub(super) struct Lister<'a> {
    pub rows: &'a mut Rows,
    pub values: &'a mut Values,
    pub names: &'a Names<'a>,
    pub level: &'a Level,
}

/// Where a variable's name stands in the source.
type Mention = (u32, usize, ValueId);

impl Lister<'_> {
    /// A row for each line of the program's own files.
    pub fn source(&mut self) -> Vec<RowId> {
        let (files, mentions) = (&self.names.lines.files, self.variable_mentions());
        let mut rows = Vec::new();
        for &(file, first) in files {
            // An editor has a line after a file's last newline, and that has a number too.
            rows.extend((rows.len() as u32 + 1..first).map(|line| self.rows.plain(line, "")));
            for (line, text) in (1..).zip(file.text().lines()) {
                let pieces = source_pieces(file, file.line_start(line), text, &mentions);
                rows.push(self.rows.add(Row(first + line - 1, pieces, None)));
            }
        }
        rows
    }

    /// The front end's accesses show where the source mentions each variable. They are in order.
    fn variable_mentions(&mut self) -> Vec<Mention> {
        let (names, module) = (self.names, self.level.first_ir());
        let mut candidates =
            Vec::from_iter(module.globals.values().map(|own| (own.span, own.span)));
        for function in module.definitions() {
            for (id, inst) in function.all_insts() {
                let address = match inst.kind {
                    InstKind::Gep { base, .. } => base,
                    ref other => other.address().unwrap_or(Value::Inst(id)),
                };
                let declaration = match (address, function.definition(address)) {
                    (Value::Global(id), _) => Some(module.globals[id].span),
                    (_, Some(InstKind::Alloca(..))) => names.origins.variable(function, address),
                    _ => None,
                };
                candidates.extend(declaration.map(|declaration| (inst.span, declaration)));
            }
        }

        // An access that does not begin with the variable's name has no word to light up.
        let mention = |(span, declaration): (Span, Span)| {
            let (file, name) = (names.source.file_at(span), names.named_at(declaration)?.name);
            let rest = file.text().get(file.range(span).start..)?.strip_prefix(&name)?;
            let is_whole = !rest.starts_with(|c: char| c == '_' || c.is_alphanumeric());
            Some((
                span.start,
                name.len(),
                self.values.of_variable(declaration, names).filter(|_| is_whole)?,
            ))
        };
        let mut mentions: Vec<_> = candidates.into_iter().filter_map(mention).collect();
        mentions.sort_unstable();
        mentions.dedup_by_key(|&mut (start, ..)| start);
        mentions
    }

    pub fn ir(&mut self, module: &Module) -> Vec<RowId> {
        let mut rows = self.ir_globals(module);
        for function in module.definitions() {
            rows.extend(self.ir_function(FunctionPrinter { module, function }));
        }
        rows
    }

    pub fn ir_globals(&mut self, module: &Module) -> Vec<RowId> {
        let mut rows = Vec::new();
        for global in module.globals.values() {
            let text = module.display_global(global).to_string();
            rows.extend(
                text.lines().map(|text| self.rows.plain(self.names.line(global.span), text)),
            );
        }
        rows
    }

    pub fn ir_function(&mut self, printer: FunctionPrinter<'_>) -> Vec<RowId> {
        let function = printer.function;
        let params = SmallVec::from_iter((0..function.params.len() as u32).map(Value::Param));
        let mut rows =
            vec![self.ir_row(printer, function.span, format!("{} {{", printer.head()), params)];
        for (block, predecessors) in &function.cfg().predecessors {
            rows.push(
                self.rows.plain(0, &printer.block_head(block, predecessors, "  ").to_string()),
            );
            rows.extend(function.blocks[block].insts.iter().map(|&id| self.ir_inst(printer, id)));
        }
        rows.extend(["}", ""].map(|text| self.rows.plain(0, text)));
        rows
    }

    pub fn ir_inst(&mut self, printer: FunctionPrinter<'_>, id: InstId) -> RowId {
        let inst = &printer.function.insts[id];
        let mut mentioned = SmallVec::from_iter((inst.ty != Type::VOID).then_some(Value::Inst(id)));
        inst.kind.for_each_operand(|value| mentioned.push(value));
        self.ir_row(printer, inst.span, format!("  {}", printer.inst(id)), mentioned)
    }

    fn ir_row(
        &mut self,
        printer: FunctionPrinter<'_>,
        span: Span,
        text: String,
        mentioned: SmallVec<[Value; 4]>,
    ) -> RowId {
        let values = mentioned.iter().map(|&value| self.values.of_ir(printer, value, self.names));
        let draft = Draft { lines: (self.names.line(span), None), text, values: values.collect() };
        self.rows.drafted(draft, |Draft { text, values, .. }| {
            let word =
                |(&value, &id): (_, &Option<_>)| Some((printer.value(value).to_string(), id?));
            let read = mentioned.iter().zip(values).filter_map(word).collect();
            pieces(&[(text, false)], Mentions { read, ..Mentions::default() })
        })
    }
}

/// For the line `text`, which begins at byte `start` of `file`.
fn source_pieces(file: &File, start: usize, text: &str, mentions: &[Mention]) -> Vec<Piece> {
    let start = file.start() + start as u32;
    let (mut done, mut pieces) = (0, Vec::new());
    for &(at, len, value) in &mentions[mentions.partition_point(|&(at, ..)| at < start)..] {
        let at = (at - start) as usize;
        let Some((before, word)) = text.get(done..at).zip(text.get(at..at + len)) else { break };
        pieces.extend([Piece::Text(before.into()), Piece::Value(word.into(), value)]);
        done = at + len;
    }
    pieces.push(Piece::Text(text[done..].into()));
    pieces
}
