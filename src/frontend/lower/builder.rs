//! Appends instructions to a function under construction.

use crate::ir::{Block, BlockId, Function, InstId, InstKind, Type, Value};
use crate::support::source::Span;

#[derive(Default)]
pub(super) struct Builder {
    pub function: Function,
    current: BlockId,
    /// A block can be a branch target before it has a place in the layout.
    layout: Vec<BlockId>,
    hoisted_allocas: Vec<InstId>,
}

impl Builder {
    pub fn new(signature: Function) -> Builder {
        let mut builder = Builder { function: signature, ..Builder::default() };
        let entry = builder.new_block();
        builder.name(entry, "label_entry");
        builder.start(entry);
        builder
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    pub fn name(&mut self, block: BlockId, name: &str) {
        self.function.blocks[block].name = self.function.text_name(name);
    }

    /// Gives `block` the next place in the layout.
    pub fn place(&mut self, block: BlockId) {
        self.layout.push(block);
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.current = block;
    }

    pub fn start(&mut self, block: BlockId) {
        self.place(block);
        self.switch_to(block);
    }

    /// Sends the code after a jump to a block that will be dropped.
    pub fn start_unreachable(&mut self) {
        self.current = self.new_block();
    }

    #[inline(always)]
    pub fn emit(&mut self, kind: InstKind, ty: Type, span: Span) -> Value {
        // An alloca in a loop would take new stack on every trip.
        let is_hoisted = matches!(kind, InstKind::Alloca(..)) && self.current != BlockId::ENTRY;
        let id = self.function.new_inst(kind, ty, span);
        if is_hoisted {
            self.hoisted_allocas.push(id);
        } else {
            self.function.blocks[self.current].insts.push(id);
        }
        Value::Inst(id)
    }

    pub fn store(&mut self, value: Value, address: Value, span: Span) {
        self.emit(InstKind::Store { value, address }, Type::VOID, span);
    }

    pub fn jump(&mut self, target: BlockId, span: Span) {
        self.emit(InstKind::Jump(target), Type::VOID, span);
    }

    pub fn branch(&mut self, condition: Value, if_true: BlockId, if_false: BlockId, span: Span) {
        self.emit(InstKind::Branch { condition, if_true, if_false }, Type::VOID, span);
    }

    pub fn switch(
        &mut self,
        value: Value,
        cases: &mut [(Value, BlockId)],
        default: BlockId,
        span: Span,
    ) {
        self.layout.extend(self.function.switch(self.current, value, cases, default, span));
        self.start_unreachable();
    }

    pub fn finish(mut self) -> Function {
        let entry = &mut self.function.blocks[BlockId::ENTRY].insts;
        let terminator = entry.len() - 1;
        entry.splice(terminator..terminator, self.hoisted_allocas);

        let reachable = self.function.cfg().reachable();
        self.layout.retain(|&block| reachable[block]);
        self.function.set_layout(&self.layout);
        self.function.name_new_values();
        self.function
    }
}
