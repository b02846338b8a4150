//! What a MIR file says beyond toyc's model of it.
//!
//! LLVM has thousands of opcodes and dozens of properties, and toyc needs few of them. The parser
//! keeps the rest as text beside the object that it belongs to, and the printer puts it back. Code
//! that toyc has generated has no such text, and a pass need not look at it:
//! [`known`](super::known) keeps from a pass the functions that it could get wrong.

use rustc_hash::FxHashMap;

use super::{Operand, VirtReg};

/// The property of a function that [has left SSA form](super::Function::has_left_ssa).
pub(super) const NOT_SSA: &str = "isSSA: false\n";

#[derive(Clone, Default)]
pub(crate) struct FunctionText {
    /// The place of the function's document in the file.
    pub position: usize,
    /// All but the body, in the file's order. Empty if toyc would print the same by itself.
    pub properties: Vec<Property>,
    /// For registers such as `%sum`.
    pub register_names: FxHashMap<VirtReg, String>,
    /// Whether the file refers to blocks as `%bb.1.then`.
    pub names_blocks_in_operands: bool,
    /// Whether the file lacks `tracksRegLiveness: true`.
    pub omits_live_ins: bool,
}

/// The lines of one top-level key.
#[derive(Clone)]
pub(crate) enum Property {
    Other(String),
    /// True only until registers are allocated.
    AboutVirtualRegisters(String),
    /// `frameInfo`, as the text before and after the value of `stackSize`, if it has one.
    FrameInfo(String, Option<String>),
    /// `fixedStack` or `stack`, and its text if it was empty. The objects keep their own.
    Objects {
        are_fixed: bool,
        when_empty: String,
    },
}

#[derive(Clone, Default)]
pub(crate) struct BlockText {
    /// The N of `bb.N`, until the blocks are renumbered.
    pub number: Option<u32>,
    /// With its dot.
    pub name: String,
    /// Such as ` (align 16)`.
    pub attributes: String,
    /// For each successor, such as `(0x40000000)`.
    pub weights: Vec<String>,
    /// The lists as they were, until they are computed anew.
    pub omits_successors: bool,
    pub live_ins: Option<String>,
}

#[derive(Clone)]
pub(crate) struct ObjectText {
    /// The N of `%stack.N`.
    pub number: u32,
    /// With its dot.
    pub name: String,
    /// The object's whole entry in its list.
    pub entry: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct InstText {
    pub opcode: String,
    /// How many operands stand before the `=`.
    pub def_count: usize,
    /// Such as `frame-setup nsw `.
    pub flags: String,
    pub operands: Vec<OperandText>,
    /// What follows the operands, such as `debug-location !7`.
    pub annotations: Vec<String>,
    pub memory: Option<MemoryText>,
    pub bundle: Option<BundlePart>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OperandText {
    pub index: usize,
    /// The text applies for as long as no pass has replaced this operand. Flags do not count.
    pub operand: Operand,
    /// What follows the part that toyc can print, such as `.sub0:vreg_64(tied-def 1)`.
    pub suffix: String,
    /// Whether a virtual register has a class that is no [`RegClass`](super::RegClass).
    pub has_other_class: bool,
    pub has_subregister: bool,
    /// The index of the definition that must get the same register.
    pub tied_to: Option<usize>,
}

/// All memory operands, cut where the first has its last-use flag and its frame object.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MemoryText {
    pub before_mark: String,
    pub before_slot: String,
    pub rest: String,
}

/// A bundle is a run of instructions that must stay together: `header { inner ... last }`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BundlePart {
    Header,
    Inner,
    Last,
}

impl InstText {
    /// For a vector spill or a scratch access, whether it loads, and how many bytes it moves.
    pub(super) fn stack_transfer(&self) -> Option<(bool, u32)> {
        if let Some(spill) = self.opcode.strip_prefix("SI_SPILL_") {
            let (class, direction) = spill.trim_start_matches("WWM_").split_once('_')?;
            let bits: u32 = class.trim_start_matches(['A', 'V']).parse().ok()?;
            return ["RESTORE", "SAVE"]
                .contains(&direction)
                .then_some((direction == "RESTORE", bits / 8));
        }
        let access = self.opcode.strip_prefix("SCRATCH_")?.strip_suffix("_SADDR")?;
        let (direction, words) = access.split_once("_DWORDX")?;
        Some((direction == "LOAD", 4 * u32::from(words.parse::<u8>().ok()?)))
    }
}
