//! The body of a function: its blocks, and the values that its instructions name.

use rustc_hash::FxHashMap;

use super::errors::misfit;
use super::names::Operand;
use super::names::{Entry, Key, Meaning};
use super::parser::{Body, Parser};
use super::symbols::Definition;
use super::tokens::{Kind, NewName};
use crate::analysis::loops::Loops;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Block, BlockId, Builder, Function, InstKind, Type, Value};
use crate::support::source::Span;

impl<'a> Parser<'a> {
    pub(super) fn function_body(
        &mut self,
        definition: Definition<'a>,
        verifies: bool,
    ) -> Result<()> {
        self.cursor = definition.body;
        let function = self.module.functions[definition.id].clone();
        let mut params = (0..function.params.len() as u32).map(Value::Param);
        self.body = Body { function, result: definition.result, ..Body::default() };
        if self.passed_back(definition.result)?.1 {
            params.next();
        }
        for (name, ty) in definition.params {
            let parts = params.by_ref().take(self.leaves(ty)?.len()).collect();
            self.define_value(name, Operand { ty, parts }, true)?;
        }
        while self.body.layout.is_empty() || self.cursor.peek() != "}" {
            self.block()?;
        }
        if !verifies {
            self.body.definitions.extend(self.body.names.excuse_undefined_values());
        }
        self.module.functions[definition.id] = std::mem::take(&mut self.body).finish()?;
        Ok(())
    }

    /// The constant expressions in a global's initialiser become instructions of no function.
    pub(super) fn begin_scratch_body(&mut self) {
        self.body = Body { start: self.cursor.span(), ..Body::default() };
        self.body.layout.push(self.body.function.blocks.push(Block::default()));
    }

    /// A block needs no label: one starts after each terminator.
    fn block(&mut self) -> Result<()> {
        let name = self.cursor.definition(Kind::Label);
        let key = self.body.names.claim(name)?;
        let block = self.block_named(key, name.span)?;
        self.body.names.define(key, Meaning::Block(block), name.span);
        self.body.definitions.push((key, Meaning::Block(block)));
        self.body.layout.push(block);
        loop {
            if self.cursor.kind() == Kind::Label || self.cursor.peek() == "}" {
                return Err(Diagnostic::at(
                    self.cursor.span(),
                    "the block before this has no terminator",
                )
                .with_help("a block ends in `br`, `ret` or `unreachable`"));
            }
            self.statement()?;
            let last = self.body.function.insts_of(block).next_back();
            if last.is_some_and(|(_, inst)| inst.kind.is_terminator()) {
                return Ok(());
            }
        }
    }

    /// An instruction, with the name of its result and its annotations.
    fn statement(&mut self) -> Result<()> {
        if self.cursor.peek().starts_with("#dbg_") {
            self.cursor.advance();
            return self.cursor.skip_group();
        }
        self.body.start = self.cursor.span();
        let name = self.cursor.definition(Kind::Local);
        if name.text.is_some() {
            self.cursor.expect("=")?;
        }
        let (first_new, opcode) = (self.body.function.insts.next_key(), self.cursor.peek());
        match self.instruction()? {
            Some(result) => {
                let is_new = matches!(result.parts[..], [Value::Inst(id)] if id >= first_new);
                self.define_value(name, result, is_new)?
            }
            None if name.text.is_some() => {
                return Err(Diagnostic::at(name.span, "this instruction has no result to name"));
            }
            None => {}
        }
        self.cursor.skip_annotations(opcode)
    }

    fn define_value(
        &mut self,
        name: NewName<'a>,
        mut operand: Operand,
        is_new: bool,
    ) -> Result<()> {
        // One early name must not stand for another: they could form a circle.
        for part in &mut operand.parts {
            if self.body.function.definition(*part) == Some(&InstKind::Unreachable) {
                *part = self.out().select(Value::Bool(true), *part, *part);
            }
        }
        let key = self.body.names.claim(name)?;
        let meaning = Meaning::Value(operand.clone());
        if is_new {
            self.body.definitions.push((key, meaning.clone()));
        }
        match self.body.names.define(key, meaning, name.span) {
            None => Ok(()),
            Some(Entry { meaning: Meaning::Value(early), .. }) if early.ty == operand.ty => {
                for (early, value) in
                    early.parts.iter().filter_map(|it| it.inst()).zip(operand.parts)
                {
                    self.body.replacements[early] = Some(value);
                }
                Ok(())
            }
            Some(Entry { span, .. }) => {
                let message = format!("this has type {}", self.describe(operand.ty));
                Err(Diagnostic::at(name.span, message).with_label(span, "but not here"))
            }
        }
    }

    /// Writes instructions that span the text read so far. Nothing may stand before a phi, so its
    /// constant expressions go to the entry block.
    pub(super) fn out(&mut self) -> Builder<'_> {
        let (span, Body { function, layout, is_in_phi, .. }) = (self.so_far(), &mut self.body);
        let block = layout[if *is_in_phi { 0 } else { layout.len() - 1 }];
        Builder { module: &mut self.module, function, block, span }
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.body.function, value)
    }

    /// `TYPE VALUE`
    pub(super) fn typed_value(&mut self) -> Result<Operand> {
        let ty = self.sized_type()?;
        self.value(ty)
    }

    /// `, TYPE VALUE`
    pub(super) fn next_typed_value(&mut self) -> Result<Operand> {
        self.cursor.expect(",")?;
        self.typed_value()
    }

    /// `TYPE VALUE`, of a number or a pointer.
    pub(super) fn scalar(&mut self) -> Result<Value> {
        let operand = self.typed_value()?;
        match operand.parts[..] {
            [only] if self.type_of(only) == operand.ty && !self.is_wave(operand.ty) => Ok(only),
            _ => Err(misfit(self.so_far())),
        }
    }

    pub(super) fn next_scalar(&mut self) -> Result<Value> {
        self.cursor.expect(",")?;
        self.scalar()
    }

    pub(super) fn value(&mut self, ty: Type) -> Result<Operand> {
        if self.cursor.kind() != Kind::Local {
            return self.constant(ty);
        }
        let (span, key) = (self.cursor.span(), Key::new(self.cursor.name(Kind::Local, "a value")?));
        let operand = match self.body.names.entries.get(&key).map(|entry| &entry.meaning) {
            Some(Meaning::Value(operand)) => operand.clone(),
            Some(Meaning::Block(_)) => {
                return Err(Diagnostic::at(span, "this is a block, not a value"));
            }
            None => {
                let early = self.build(ty, |parser, _, (ty, _)| {
                    Ok(Value::Inst(parser.body.function.new_inst(InstKind::Unreachable, ty, span)))
                })?;
                let meaning = Meaning::Value(early.clone());
                self.body.names.entries.insert(key, Entry { meaning, is_defined: false, span });
                early
            }
        };
        self.check_type(operand.ty, ty, span).map(|()| operand)
    }

    /// Of the value that has been read since `start`.
    pub(super) fn check_type(&self, actual: Type, expected: Type, start: Span) -> Result<()> {
        if actual == expected {
            return Ok(());
        }
        let message =
            format!("this has type {}, not {}", self.describe(actual), self.describe(expected));
        Err(Diagnostic::at(self.cursor.since(start), message))
    }

    /// `%name`, of a block.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        let (span, name) = (self.cursor.span(), self.cursor.name(Kind::Local, "a label with `%`")?);
        self.block_named(Key::new(name), span)
    }

    fn block_named(&mut self, key: Key<'a>, span: Span) -> Result<BlockId> {
        let entry = self.body.names.entries.entry(key).or_insert_with(|| {
            let meaning = Meaning::Block(self.body.function.blocks.push(Block::default()));
            Entry { meaning, is_defined: false, span }
        });
        match entry.meaning {
            Meaning::Block(block) => Ok(block),
            Meaning::Value(..) => Err(Diagnostic::at(span, "this names a value, not a block")),
        }
    }
}

impl Body<'_> {
    /// Of the file's own allocas.
    pub(super) fn note_alloca(&mut self, alloca: Value) {
        if let (Value::Inst(id), [_, .., block]) = (alloca, &self.layout[..]) {
            self.late_allocas.push((id, *block));
        }
    }

    /// The last block has ended in a `switch`, whose search has `added` blocks.
    pub(super) fn note_switch(&mut self, added: Vec<BlockId>) {
        let block = self.layout[self.layout.len() - 1];
        for &from in [block].iter().chain(&added) {
            for to in self.function.exit(from).successors() {
                self.switch_edges.entry((block, to)).or_default().push(from);
            }
        }
        self.layout.extend(added);
    }

    /// Gives phis their entries for the blocks that stand for a `switch`.
    fn mend_phis(&mut self) {
        for block in self.function.blocks.keys() {
            for phi in self.function.phis(block).to_vec() {
                let (mut mended, mut seen) = (Vec::new(), FxHashMap::default());
                for &(value, from) in self.function.incoming(phi) {
                    match self.switch_edges.get(&(from, block)) {
                        Some(_) if seen.insert(from, value) == Some(value) => {}
                        Some(edges) => mended.extend(edges.iter().map(|&from| (value, from))),
                        None => mended.push((value, from)),
                    }
                }
                *self.function.incoming_mut(phi) = mended;
            }
        }
    }

    fn finish(mut self) -> Result<Function> {
        if let Some(span) = self.names.first_undefined() {
            return Err(Diagnostic::at(span, "this name is not defined in the function"));
        }
        self.note_looping_allocas();
        for inst in self.function.insts.values_mut() {
            inst.kind.for_each_operand_mut(|value| {
                if let Value::Inst(id) = *value {
                    *value = self.replacements[id].unwrap_or(*value);
                }
            });
        }
        if !self.switch_edges.is_empty() {
            self.mend_phis();
        }
        self.names.apply(&self.definitions, &mut self.function);
        self.function.set_layout(&self.layout);
        Ok(self.function)
    }

    fn note_looping_allocas(&mut self) {
        if self.late_allocas.is_empty() || self.saves_stack {
            return;
        }
        let (function, loops) = (&self.function, Loops::compute(&self.function.cfg()));
        let looping = self.late_allocas.iter().filter(|&&(_, block)| loops.depth(block) > 0);
        let spans = looping.map(|&(alloca, block)| {
            [alloca, function.terminator(block)].map(|id| function.insts[id].span)
        });
        self.function.looping_allocas = spans.collect();
    }
}
