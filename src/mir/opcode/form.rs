//! The kinds of facts that the [opcode table](super) holds, and the families of opcodes
//! that share them.

use super::Opcode;
use crate::mir::Reg::{self, Exec, FlatScratch, Mode, Scc, Vcc};
use crate::mir::RegClass;

/// The part of the machine that runs an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// None: a pass replaces the instruction before it is printed.
    Pseudo,
    Vector,
    /// Branches and waits count as scalar instructions.
    Scalar,
    Memory,
}

/// What an instruction does besides writing its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    None,
    /// Of this many words.
    Load(u8),
    Store(u8),
    Call,
    /// It may go to its target. The opcode is the branch that is taken when this one is not.
    Branch(Opcode),
    /// Control never goes on to the next instruction.
    Barrier,
    /// Something else that depends on its place, such as a wait.
    Pinned,
}

/// What a register operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accepts {
    /// A register of this class or, as a source of one scalar word, a constant.
    Class(RegClass),
    /// Any register of one word, or a constant.
    Word,
    /// Whatever is as wide as the instruction's other operands.
    Any,
}

/// The role of an explicit operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Def(Accepts),
    /// A constant here that is not *inline* adds a word to the instruction.
    Src(Accepts),
    /// The result's register again: a lane that reads from one that is off keeps its old value.
    /// toyc has all lanes on there, so this is always `undef`.
    Old,
    Target,
    Callee,
    /// Where in scratch: an SGPR or, until the frame is laid out, a frame object.
    ScratchBase,
    /// A 16-bit number in the instruction itself.
    Field,
    /// A constant of 64 bits.
    WideConstant,
    /// Bytes added to an address.
    Offset,
    /// Bit 0 negates the source that follows.
    Modifiers,
    /// 3 marks a load as a last use.
    CachePolicy,
    /// [`ROW_XMASK`] + N: each lane reads the first source from the lane whose number differs from
    /// its own in the bits of N. This is one pattern of DPP (RDNA4 ISA, 7.9).
    Exchange,
    /// A field to which toyc always gives this value, such as the clamping of a result.
    Fixed(i32),
}

pub(crate) const ROW_XMASK: i32 = 0x160;

/// All that toyc knows about an opcode but its names.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub unit: Unit,
    pub effect: Effect,
    /// In bytes, without a literal.
    pub size: u32,
    /// The cycles until its result can be used, by LLVM's scheduling model.
    pub latency: u32,
    pub slots: &'static [Slot],
    /// The operands in assembly; `$2` stands for explicit operand 2.
    pub syntax: &'static str,
    pub implicit_defs: &'static [Reg],
    pub implicit_uses: &'static [Reg],
    /// Whether the SCC that it writes says that its result is not zero.
    pub tests_result: bool,
    pub commutes: bool,
    /// The other opcode that gives the same result with the sources swapped.
    pub mirror: Option<Opcode>,
    /// Whether the right-hand operand comes first, as a vector shift's count does.
    pub is_reversed: bool,
    /// The same in the long encoding, in which a comparison can write any SGPR.
    pub long: Option<Opcode>,
    /// The same on the scalar unit, which has no reversed opcodes.
    pub scalar: Option<Opcode>,
    /// The same on `double`s.
    pub double: Option<Opcode>,
    /// The bytes that a load or store moves, if that is less than a word.
    pub narrow: Option<u8>,
    /// The same with an [`Slot::Exchange`].
    pub exchanging: Option<Opcode>,
    /// The two opcodes that this one does at once.
    pub halves: Option<[Opcode; 2]>,
}

use Slot::{CachePolicy, Callee, Exchange, Field, Fixed, Modifiers, Offset, Old, ScratchBase};

pub(super) const V_DEF: Slot = Slot::Def(Accepts::Class(RegClass::VGPR));
pub(in crate::mir) const S_DEF: Slot = Slot::Def(Accepts::Class(RegClass::SGPR));
pub(super) const PAIR_DEF: Slot = Slot::Def(Accepts::Class(RegClass::SGPR_PAIR));
pub(super) const V: Slot = Slot::Src(Accepts::Class(RegClass::VGPR));
pub(in crate::mir) const S: Slot = Slot::Src(Accepts::Class(RegClass::SGPR));
pub(super) const PAIR: Slot = Slot::Src(Accepts::Class(RegClass::SGPR_PAIR));
pub(super) const WORD: Slot = Slot::Src(Accepts::Word);
pub(super) const ZERO: Slot = Fixed(0);

impl Form {
    const fn new(unit: Unit, size: u32, slots: &'static [Slot], syntax: &'static str) -> Form {
        let (latency, implicit_uses): (u32, &[Reg]) = match unit {
            Unit::Vector | Unit::Memory => (5, &[Exec]),
            Unit::Pseudo | Unit::Scalar => (2, &[]),
        };
        Form {
            unit,
            effect: Effect::None,
            size,
            latency,
            slots,
            syntax,
            implicit_defs: &[],
            implicit_uses,
            tests_result: false,
            commutes: false,
            mirror: None,
            is_reversed: false,
            long: None,
            scalar: None,
            double: None,
            narrow: None,
            exchanging: None,
            halves: None,
        }
    }

    pub(super) const fn defs(self, implicit_defs: &'static [Reg]) -> Form {
        Form { implicit_defs, ..self }
    }

    pub(super) const fn uses(self, implicit_uses: &'static [Reg]) -> Form {
        Form { implicit_uses, ..self }
    }

    pub(super) const fn float(self) -> Form {
        self.uses(&[Mode, Exec])
    }

    pub(super) const fn does(self, effect: Effect) -> Form {
        Form { effect, ..self }
    }

    pub(super) const fn takes(self, latency: u32) -> Form {
        Form { latency, ..self }
    }

    pub(super) const fn commutes(self) -> Form {
        Form { commutes: true, ..self }
    }

    pub(super) const fn mirror(self, mirror: Opcode) -> Form {
        Form { mirror: Some(mirror), ..self }
    }

    pub(super) const fn reversed(self) -> Form {
        Form { is_reversed: true, ..self }
    }

    pub(super) const fn long(self, long: Opcode) -> Form {
        Form { long: Some(long), ..self }
    }

    pub(super) const fn scalar(self, scalar: Opcode) -> Form {
        Form { scalar: Some(scalar), ..self }
    }

    pub(super) const fn double(self, double: Opcode) -> Form {
        Form { double: Some(double), ..self }
    }

    pub(super) const fn narrow(self, bytes: u8) -> Form {
        Form { narrow: Some(bytes), ..self }
    }

    pub(super) const fn dpp(self, exchanging: Opcode) -> Form {
        Form { exchanging: Some(exchanging), ..self }
    }

    const fn loads(self, words: u8) -> Form {
        self.does(Effect::Load(words)).takes(320)
    }
}

pub(super) const fn pseudo(slots: &'static [Slot]) -> Form {
    Form::new(Unit::Pseudo, 0, slots, "")
}

pub(super) const fn scalar(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Scalar, 4, slots, syntax)
}

pub(super) const fn vector_e32(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Vector, 4, slots, syntax)
}

pub(super) const fn vector_e64(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Vector, 8, slots, syntax)
}

const fn memory(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Memory, 12, slots, syntax)
}

pub(super) const SOP1: Form = scalar(&[S_DEF, S], "$0, $1");
pub(super) const SOP2: Form = scalar(&[S_DEF, S, S], "$0, $1, $2").defs(&[Scc]);
pub(super) const SOP2_BITS: Form = Form { tests_result: true, ..SOP2 };
pub(super) const SOPC: Form = scalar(&[S, S], "$0, $1").defs(&[Scc]);
pub(super) const SOPP: Form = scalar(&[Field], "$0").does(Effect::Pinned);
pub(super) const JUMP: Form = scalar(&[Slot::Target], "$0").does(Effect::Barrier);
pub(super) const SET_PC: Form = scalar(&[PAIR], "$0").does(Effect::Barrier);
/// The assembler fills in the distance.
pub(super) const NEAR_CALL: Form = scalar(&[PAIR_DEF, ZERO, Callee], "$0, $2").does(Effect::Call);
pub(super) const FAR_CALL: Form = scalar(&[PAIR_DEF, PAIR, Callee], "$0, $1").does(Effect::Call);

pub(super) const fn branch(condition: &'static [Reg], opposite: Opcode) -> Form {
    JUMP.uses(condition).does(Effect::Branch(opposite))
}

pub(super) const VOP1: Form = vector_e32(&[V_DEF, WORD], "$0, $1");
pub(super) const VOP2: Form = vector_e32(&[V_DEF, WORD, V], "$0, $1, $2");
pub(super) const VOPC: Form = vector_e32(&[WORD, V], "vcc_lo, $0, $1").defs(&[Vcc]);
pub(super) const VOP3_COMPARE: Form = vector_e64(&[S_DEF, WORD, WORD], "$0, $1, $2");
pub(super) const VOP3_COMPARE_FLOAT: Form =
    vector_e64(&[S_DEF, Modifiers, WORD, Modifiers, WORD, ZERO], "$0, $2, $4").float();
pub(super) const VOP3_BINARY: Form = vector_e64(&[V_DEF, WORD, WORD], "$0, $1, $2");
pub(super) const VOP3_TERNARY: Form = vector_e64(&[V_DEF, WORD, WORD, WORD], "$0, $1, $2, $3");
pub(super) const VOP3_FLOAT: Form = vector_e64(
    &[V_DEF, Modifiers, WORD, Modifiers, WORD, Modifiers, WORD, ZERO, ZERO],
    "$0, $2, $4, $6",
)
.float();
pub(super) const DIV_SCALE: Form = vector_e64(
    &[V_DEF, S_DEF, Modifiers, WORD, Modifiers, WORD, Modifiers, WORD, ZERO, ZERO],
    "$0, $1, $3, $5, $7",
)
.float();
pub(super) const MULTIPLY_ADD: Form =
    vector_e64(&[V_DEF, WORD, WORD, WORD, ZERO], "$0, $1, $2, $3");
pub(super) const FUNNEL_SHIFT: Form =
    vector_e64(&[V_DEF, ZERO, WORD, ZERO, WORD, ZERO, WORD, ZERO, ZERO], "$0, $2, $4, $6");
pub(super) const SELECT: Form =
    vector_e64(&[V_DEF, Modifiers, WORD, Modifiers, WORD, S], "$0, $2, $4, $5");
pub(super) const CARRY_OUT: Form = vector_e64(&[V_DEF, S_DEF, WORD, WORD, ZERO], "$0, $1, $2, $3");
pub(super) const CARRY_IN: Form =
    vector_e64(&[V_DEF, S_DEF, WORD, WORD, S, ZERO], "$0, $1, $2, $3, $4");

/// A `double`.
pub(super) const D_DEF: Slot = Slot::Def(Accepts::Class(RegClass::VGPR_PAIR));
pub(super) const D: Slot = Slot::Src(Accepts::Class(RegClass::VGPR_PAIR));

const fn on_doubles(form: Form) -> Form {
    form.float().takes(38)
}

pub(super) const TO_DOUBLE: Form = on_doubles(vector_e32(&[D_DEF, WORD], "$0, $1"));
pub(super) const FROM_DOUBLE: Form = on_doubles(vector_e32(&[V_DEF, D], "$0, $1"));
pub(super) const DOUBLE_UNARY: Form = on_doubles(vector_e32(&[D_DEF, D], "$0, $1"));
pub(super) const DOUBLE_BINARY: Form = on_doubles(vector_e32(&[D_DEF, D, D], "$0, $1, $2"));
pub(super) const DOUBLE_BINARY_LONG: Form =
    on_doubles(vector_e64(&[D_DEF, Modifiers, D, Modifiers, D, ZERO, ZERO], "$0, $2, $4"));
pub(super) const DOUBLE_TERNARY: Form = on_doubles(vector_e64(
    &[D_DEF, Modifiers, D, Modifiers, D, Modifiers, D, ZERO, ZERO],
    "$0, $2, $4, $6",
));
pub(super) const DOUBLE_DIV_SCALE: Form = on_doubles(vector_e64(
    &[D_DEF, S_DEF, Modifiers, D, Modifiers, D, Modifiers, D, ZERO, ZERO],
    "$0, $1, $3, $5, $7",
));
pub(super) const DOUBLE_SCALE: Form =
    on_doubles(vector_e64(&[D_DEF, Modifiers, D, Modifiers, WORD, ZERO, ZERO], "$0, $2, $4"));
pub(super) const DOUBLE_CLASS: Form = vector_e32(&[D, V], "vcc_lo, $0, $1").takes(38).defs(&[Vcc]);
pub(super) const DOUBLE_CLASS_LONG: Form =
    vector_e64(&[S_DEF, Modifiers, D, WORD], "$0, $2, $3").takes(38);
pub(super) const DOUBLE_COMPARE: Form =
    on_doubles(vector_e32(&[D, D], "vcc_lo, $0, $1")).defs(&[Vcc]);
pub(super) const DOUBLE_COMPARE_LONG: Form =
    on_doubles(vector_e64(&[S_DEF, Modifiers, D, Modifiers, D, ZERO], "$0, $2, $4"));

/// Every row of 16 lanes and every bank of 4 takes part.
const ALL: Slot = Fixed(0xf);
pub(super) const DPP1: Form =
    vector_e64(&[V_DEF, Old, V, Exchange, ALL, ALL, ZERO], "$0, $2 $3 row_mask:0xf bank_mask:0xf");
pub(super) const DPP2: Form = vector_e64(
    &[V_DEF, Old, V, V, Exchange, ALL, ALL, ZERO],
    "$0, $2, $3 $4 row_mask:0xf bank_mask:0xf",
);
/// The two scalars have four bits for each lane of a row, which say where in a row it reads.
pub(super) const PERMUTE: Form =
    vector_e64(&[V_DEF, ZERO, V, ZERO, S, ZERO, S, Old, ZERO], "$0, $2, $4, $6");

pub(super) const TWO_MOVES: &[Slot] = &[V_DEF, V_DEF, WORD, WORD];
pub(super) const MOVE_AND_BINARY: &[Slot] = &[V_DEF, V_DEF, WORD, WORD, V];
pub(super) const TWO_BINARIES: &[Slot] = &[V_DEF, V_DEF, WORD, V, WORD, V];

pub(super) const fn dual(
    slots: &'static [Slot],
    halves: [Opcode; 2],
    syntax: &'static str,
) -> Form {
    Form { halves: Some(halves), ..vector_e64(slots, syntax) }
}

/// The operand with the data of a load or store of `N` words.
struct Data<const N: u8>;

impl<const N: u8> Data<N> {
    const IN: Slot = Slot::Def(Accepts::Class(RegClass::vgprs(N)));
    const OUT: Slot = Slot::Src(Accepts::Class(RegClass::vgprs(N)));
}

pub(super) const fn global_load<const N: u8>() -> Form {
    memory(const { &[Data::<N>::IN, PAIR, V, Offset, CachePolicy] }, "$0, $2, $1$3$4").loads(N)
}

pub(super) const fn global_store<const N: u8>() -> Form {
    memory(const { &[V, Data::<N>::OUT, PAIR, Offset, CachePolicy] }, "$0, $1, $2$3$4")
        .does(Effect::Store(N))
}

pub(super) const fn scratch_load<const N: u8>() -> Form {
    memory(const { &[Data::<N>::IN, ScratchBase, Offset, CachePolicy] }, "$0, off, $1$2$3")
        .uses(&[Exec, FlatScratch])
        .loads(N)
}

pub(super) const fn scratch_store<const N: u8>() -> Form {
    memory(const { &[Data::<N>::OUT, ScratchBase, Offset, CachePolicy] }, "off, $0, $1$2$3")
        .uses(&[Exec, FlatScratch])
        .does(Effect::Store(N))
}

pub(super) const fn reload<const N: u8>() -> Form {
    pseudo(const { &[Data::<N>::IN, ScratchBase, S, Offset] }).uses(&[Exec]).loads(N)
}

pub(super) const fn spill<const N: u8>() -> Form {
    pseudo(const { &[Data::<N>::OUT, ScratchBase, S, Offset] }).uses(&[Exec]).does(Effect::Store(N))
}
