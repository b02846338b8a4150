//! The pass that `docs/writing-a-pass.md` builds. It is compiled only to keep that page true.

use crate::mir::{Function, Inst, Opcode, Operand};

pub(crate) fn run(function: &mut Function) {
    for inst in function.insts_mut() {
        if inst.opcode == Opcode::V_ADD_U32_e32 && inst.operands[1] == Operand::Imm(0) {
            *inst = Inst::copy(inst.operands[0], inst.operands[2], inst.span);
        }
    }
}

#[test]
fn the_page_shows_this_pass_and_what_it_does() {
    let [page, code] =
        [include_str!("../../docs/writing-a-pass.md"), include_str!("example_pass.rs")]
            .map(|text| text.replace("\r\n", "\n"));
    let block = |language| page.split(language).nth(1).unwrap().split("```").next().unwrap();
    assert!(code.contains(block("```rust\n")));

    let test = block("```yaml\n");
    let mut module = crate::mir::parse(test).unwrap();
    module.definitions_mut().for_each(run);
    let expected = test
        .lines()
        .filter_map(|line| Some(line.strip_prefix("# CHECK")?.split_once(':')?.1.trim()));
    let found = expected.map(|line| module.to_string().contains(line));
    assert_eq!(Vec::from_iter(found), [true; 2]);
}
