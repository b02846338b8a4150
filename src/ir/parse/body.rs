//! The body of a function: its blocks, and the values that its instructions name.

use super::errors::unsupported;
use super::names::{Entry, Key, Meaning};
use super::parser::{Body, Parser, Symbol};
use super::symbols::Definition;
use super::tokens::{Kind, NewName};
use super::written::Written;
use crate::analysis::loops::Loops;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Block, BlockId, Function, InstKind, Type, Value};
use crate::support::source::Span;

impl<'a> Parser<'a> {
    pub(super) fn function_body(&mut self, definition: Definition<'a>) -> Result<()> {
        self.cursor = definition.body;
        let function = self.module.functions[definition.id].clone();
        self.body = Body { function, ..Body::default() };
        for (index, name) in definition.param_names.into_iter().enumerate() {
            let ty = Written::Ir(self.body.function.params[index].ty);
            self.define_value(name, Value::Param(index as u32), ty, true)?;
        }
        while self.body.layout.is_empty() || self.cursor.peek() != "}" {
            self.block()?;
        }
        self.module.functions[definition.id] = std::mem::take(&mut self.body).finish()?;
        Ok(())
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
            Some((value, ty)) => {
                let is_new = matches!(value, Value::Inst(id) if id >= first_new);
                self.define_value(name, value, ty, is_new)?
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
        value: Value,
        ty: Written,
        is_new: bool,
    ) -> Result<()> {
        let key = self.body.names.claim(name)?;
        let meaning = Meaning::Value(value, ty.clone());
        if is_new {
            self.body.definitions.push((key, meaning.clone()));
        }
        match self.body.names.define(key, meaning, name.span) {
            None => Ok(()),
            Some(Entry { meaning: Meaning::Value(Value::Inst(early), used_as), .. })
                if used_as == ty =>
            {
                self.body.replacements[early] = Some(value);
                Ok(())
            }
            Some(Entry { span, .. }) => {
                let message = format!("this has type {}", self.describe(&ty));
                Err(Diagnostic::at(name.span, message).with_label(span, "but not here"))
            }
        }
    }

    /// Appends an instruction that spans the text read so far.
    pub(super) fn emit(&mut self, kind: InstKind, ty: Type) -> Value {
        let body = &mut self.body;
        let is_alloca = matches!(kind, InstKind::Alloca(..));
        let id = body.function.new_inst(kind, ty, self.cursor.since(body.start));
        match body.layout[..] {
            [_, .., block] if is_alloca || body.is_in_phi => {
                body.hoisted.push(id);
                body.late_allocas.extend(is_alloca.then_some((id, block)));
            }
            _ => body.function.blocks[body.layout[body.layout.len() - 1]].insts.push(id),
        }
        Value::Inst(id)
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.body.function, value)
    }

    /// `lane`, or a vector of that if any of `operands` is a vector.
    pub(super) fn shaped_like(&mut self, operands: &[Value], lane: Type) -> Written {
        let len = operands.iter().find_map(|&value| self.module.types.lanes(self.type_of(value)).0);
        Written::Ir(len.map_or(lane, |len| self.module.types.vector_of(len, lane)))
    }

    /// Whether `value` stands for a name that has not been defined yet.
    pub(super) fn is_early(&self, value: Value) -> bool {
        matches!(value, Value::Inst(id) if matches!(self.body.function.insts[id].kind, InstKind::Unreachable))
    }

    /// `TYPE VALUE`
    pub(super) fn typed_value(&mut self) -> Result<(Value, Written)> {
        let ty = self.value_type()?;
        Ok((self.value(&ty)?, ty))
    }

    /// `, TYPE VALUE`
    pub(super) fn next_typed_value(&mut self) -> Result<Value> {
        self.cursor.expect(",")?;
        Ok(self.typed_value()?.0)
    }

    /// `TYPE VALUE`, for a type that the IR has.
    pub(super) fn exact_value(&mut self) -> Result<Value> {
        let ty = self.exact(Self::value_type)?;
        self.value(&Written::Ir(ty))
    }

    pub(super) fn value(&mut self, ty: &Written) -> Result<Value> {
        let start = self.cursor.span();
        let (value, actual) = match (self.cursor.kind(), self.cursor.peek()) {
            (Kind::Local, _) => self.local(ty)?,
            (Kind::Global, _) => match self.symbol()? {
                Symbol::Global(id) => {
                    (Value::Global(id), Written::Ir(self.module.globals[id].pointer_ty))
                }
                _ => return Err(unsupported(start, "a function as a value")),
            },
            (_, "getelementptr" | "bitcast" | "addrspacecast") => {
                self.nested(Self::constant_address)?
            }
            (_, "<" | "splat" | "zeroinitializer")
                if let Some(lane) = self.module.types.lane(ty.ir()) =>
            {
                return self.vector_constant(lane);
            }
            _ => return self.scalar_constant(ty),
        };
        if actual != *ty {
            let message =
                format!("this has type {}, not {}", self.describe(&actual), self.describe(ty));
            return Err(Diagnostic::at(self.cursor.since(start), message));
        }
        Ok(value)
    }

    fn local(&mut self, ty: &Written) -> Result<(Value, Written)> {
        let (span, name) = (self.cursor.span(), self.cursor.name(Kind::Local, "a value")?);
        let entry = self.body.names.entries.entry(Key::new(name)).or_insert_with(|| {
            let early = self.body.function.new_inst(InstKind::Unreachable, ty.ir(), span);
            Entry {
                meaning: Meaning::Value(Value::Inst(early), ty.clone()),
                is_defined: false,
                span,
            }
        });
        match &entry.meaning {
            Meaning::Value(value, ty) => Ok((*value, ty.clone())),
            Meaning::Block(_) => Err(Diagnostic::at(span, "this is a block, not a value")),
        }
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
    fn finish(mut self) -> Result<Function> {
        if let Some(span) = self.names.first_undefined() {
            return Err(Diagnostic::at(span, "this name is not defined in the function"));
        }
        self.note_looping_allocas();
        let entry = &mut self.function.blocks[BlockId::ENTRY].insts;
        let terminator = entry.len() - 1;
        entry.splice(terminator..terminator, self.hoisted);
        for inst in self.function.insts.values_mut() {
            inst.kind.for_each_operand_mut(|value| {
                if let Value::Inst(id) = *value {
                    *value = self.replacements[id].unwrap_or(*value);
                }
            });
        }
        self.names.apply(&self.definitions, &mut self.function);
        self.function.set_layout(&self.layout);
        Ok(self.function)
    }

    fn note_looping_allocas(&mut self) {
        if self.late_allocas.is_empty() || self.restores_stack {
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
