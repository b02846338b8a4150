//! The kernel: where the machine starts. It sets up the reserved registers, gives the globals
//! their initial values, calls `main`, and hands the result to the library.

use smallvec::smallvec;

use super::calls::Call;

use crate::mir::Operand::{self, Imm};
use crate::mir::{Block, BlockId, Function, Inst, Label, Module, Opcode, Place, Reg};
use crate::runtime::{EXIT_SYMBOL, KERNEL_SYMBOL};
use crate::support::source::Span;

const TABLE: Reg = Reg::SgprPair(2);

fn inst(opcode: Opcode, operands: &[Operand]) -> Inst {
    Inst::new(opcode, operands, Span::default())
}

/// A module without `main`, such as the input of a pass test, gets no kernel.
pub(super) fn add_kernel(module: &mut Module) {
    let is_main =
        |(_, function): &(_, &Function)| function.name == "main" && !function.is_declaration();
    let Some((main, _)) = module.functions.iter().find(is_main) else { return };
    let exit = module.functions.push(Function { name: EXIT_SYMBOL.into(), ..Function::default() });
    let mut kernel =
        Function { name: KERNEL_SYMBOL.into(), is_kernel: true, ..Function::default() };

    let insts = vec![
        inst(Opcode::S_MOV_B32, &[Reg::STACK_POINTER.into(), Imm(0)]),
        inst(Opcode::S_MOV_B32, &[Reg::ARRAY_POINTER.into(), Imm(module.data.array_stack as i32)]),
        Inst::address_of(Reg::DATA_BASE, Label::Data, Span::default()),
    ];
    let mut last = kernel.blocks.push(Block { insts, ..Block::default() });
    if !module.data.initial_values.is_empty() {
        last = add_initialization(&mut kernel, module.data.initial_values.len());
    }
    // The result of the first call is the argument of the second.
    let call_main = Call { callee: main, address: None, argument_count: 0, result_words: 1 };
    let call_exit =
        Call { callee: exit, address: Some(Reg::JUMP_TARGET), argument_count: 1, result_words: 0 };
    let calls = [call_main, call_exit].map(|call| call.insts(&mut kernel, Span::default()));
    kernel.blocks[last]
        .insts
        .extend(calls.into_iter().flatten().chain([inst(Opcode::S_ENDPGM, &[])]));
    module.functions.push(kernel);
}

/// Adds a loop over the table of (address, value) pairs, and returns the empty block after it.
fn add_initialization(kernel: &mut Function, count: usize) -> BlockId {
    let [cursor, address, value] = [0, 1, 2].map(|number| Operand::from(Reg::Vgpr(number)));
    let body = BlockId::ENTRY.next();
    let done = body.next();

    let entry = &mut kernel.blocks[BlockId::ENTRY];
    entry.successors.push(body);
    entry.insts.extend([
        Inst::address_of(TABLE, Label::InitialValues, Span::default()),
        inst(Opcode::V_MOV_B32_e32, &[cursor, Imm(0)]),
        Inst::jump(body, Span::default()),
    ]);
    let insts = vec![
        inst(Opcode::GLOBAL_LOAD_DWORD_SADDR, &[address, TABLE.into(), cursor, Imm(0)])
            .accessing(Place::Data),
        inst(Opcode::GLOBAL_LOAD_DWORD_SADDR, &[value, TABLE.into(), cursor, Imm(4)])
            .accessing(Place::Data),
        inst(Opcode::V_ADD_U32_e32, &[cursor, Imm(8), cursor]),
        inst(Opcode::GLOBAL_STORE_DWORD_SADDR, &[address, value, Reg::DATA_BASE.into(), Imm(0)])
            .accessing(Place::Data),
        inst(Opcode::V_CMP_NE_U32_e32, &[Imm(8 * count as i32), cursor]),
        inst(Opcode::S_CBRANCH_VCCNZ, &[Operand::Block(body)]),
        Inst::jump(done, Span::default()),
    ];
    kernel.blocks.push(Block { successors: smallvec![body, done], insts, ..Block::default() });
    kernel.blocks.push(Block::default())
}
