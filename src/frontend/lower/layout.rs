//! The function under construction, and the order in which its blocks will be printed.

use crate::ir::{Block, BlockId, Function};

#[derive(Default)]
pub(super) struct Layout {
    pub function: Function,
    /// Where the next instruction goes.
    pub current: BlockId,
    /// A block can be a branch target before it has a place here.
    order: Vec<BlockId>,
}

impl Layout {
    pub fn new(signature: Function) -> Layout {
        let mut layout = Layout { function: signature, ..Layout::default() };
        let entry = layout.new_block();
        layout.name(entry, "label_entry");
        layout.start(entry);
        layout
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    pub fn name(&mut self, block: BlockId, name: &str) {
        self.function.blocks[block].name = self.function.text_name(name);
    }

    /// Gives `block` the next place in the order.
    pub fn place(&mut self, block: BlockId) {
        self.order.push(block);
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

    pub fn finish(mut self) -> Function {
        let reachable = self.function.cfg().reachable();
        self.order.retain(|&block| reachable[block]);
        self.function.set_layout(&self.order);
        self.function.name_new_values();
        self.function
    }
}
