//! The one table of facts about opcodes.
//!
//! LLVM's names are older than the gfx12 mnemonics, so the two often differ. `_e32` marks the
//! short encoding, whose second source must be a VGPR, and `_e64` the long one.

use super::Reg::{self, Exec, FlatScratch, Mode, Scc, Vcc};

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

/// What a register operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Vgpr,
    /// This many consecutive VGPRs.
    Tuple(u8),
    /// An SGPR or VCC or, as a source, a constant.
    Scalar,
    Pair,
    /// Any 32-bit register, or a constant.
    Any,
}

/// The role of an explicit operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Def(Class),
    /// A constant here that is not *inline* adds a word to the instruction.
    Src(Class),
    Target,
    Callee,
    /// Where in scratch: an SGPR or, until the frame is laid out, a frame object.
    ScratchBase,
    /// A 16-bit number in the instruction itself.
    Field,
    /// Bytes added to an address.
    Offset,
    /// Bit 0 negates the source that follows.
    Modifiers,
    /// 3 marks a load as a last use.
    CachePolicy,
    /// A field that toyc leaves at zero: the clamping or scaling of a result, or the distance of a
    /// call, which the assembler fills in.
    Zero,
}

/// What a family of opcodes has in common.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub unit: Unit,
    /// In bytes, without a literal.
    pub size: u32,
    pub slots: &'static [Slot],
    /// The operands in assembly; `$2` stands for explicit operand 2.
    pub syntax: &'static str,
    pub implicit_defs: &'static [Reg],
    pub implicit_uses: &'static [Reg],
}

use Slot::{CachePolicy, Callee, Field, Modifiers, Offset, ScratchBase, Target, Zero};

const V_DEF: Slot = Slot::Def(Class::Vgpr);
const S_DEF: Slot = Slot::Def(Class::Scalar);
const PAIR_DEF: Slot = Slot::Def(Class::Pair);
const V: Slot = Slot::Src(Class::Vgpr);
const S: Slot = Slot::Src(Class::Scalar);
const PAIR: Slot = Slot::Src(Class::Pair);
const ANY: Slot = Slot::Src(Class::Any);

impl Form {
    const fn new(unit: Unit, size: u32, slots: &'static [Slot], syntax: &'static str) -> Form {
        let implicit_uses: &[Reg] = match unit {
            Unit::Vector | Unit::Memory => &[Exec],
            Unit::Pseudo | Unit::Scalar => &[],
        };
        Form { unit, size, slots, syntax, implicit_defs: &[], implicit_uses }
    }

    const fn defs(self, implicit_defs: &'static [Reg]) -> Form {
        Form { implicit_defs, ..self }
    }

    const fn uses(self, implicit_uses: &'static [Reg]) -> Form {
        Form { implicit_uses, ..self }
    }

    const fn float(self) -> Form {
        self.uses(&[Mode, Exec])
    }
}

const fn pseudo(slots: &'static [Slot]) -> Form {
    Form::new(Unit::Pseudo, 0, slots, "")
}

const fn scalar(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Scalar, 4, slots, syntax)
}

const fn vector_e32(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Vector, 4, slots, syntax)
}

const fn vector_e64(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Vector, 8, slots, syntax)
}

const fn memory(slots: &'static [Slot], syntax: &'static str) -> Form {
    Form::new(Unit::Memory, 12, slots, syntax)
}

const SOP1: Form = scalar(&[S_DEF, S], "$0, $1");
const SOP2: Form = scalar(&[S_DEF, S, S], "$0, $1, $2").defs(&[Scc]);
const SOPP: Form = scalar(&[Field], "$0");
const BRANCH: Form = scalar(&[Target], "$0");
const VOP1: Form = vector_e32(&[V_DEF, ANY], "$0, $1");
const VOP2: Form = vector_e32(&[V_DEF, ANY, V], "$0, $1, $2");
const VOPC: Form = vector_e32(&[ANY, V], "vcc_lo, $0, $1").defs(&[Vcc]);
const VOP3_BINARY: Form = vector_e64(&[V_DEF, ANY, ANY], "$0, $1, $2");
const VOP3_TERNARY: Form = vector_e64(&[V_DEF, ANY, ANY, ANY], "$0, $1, $2, $3");
const VOP3_FLOAT: Form = vector_e64(
    &[V_DEF, Modifiers, ANY, Modifiers, ANY, Modifiers, ANY, Zero, Zero],
    "$0, $2, $4, $6",
)
.float();
const DIV_SCALE: Form = vector_e64(
    &[V_DEF, S_DEF, Modifiers, ANY, Modifiers, ANY, Modifiers, ANY, Zero, Zero],
    "$0, $1, $3, $5, $7",
)
.float();
const MULTIPLY_ADD: Form = vector_e64(&[V_DEF, ANY, ANY, ANY, Zero], "$0, $1, $2, $3");
const SELECT: Form = vector_e64(&[V_DEF, Modifiers, ANY, Modifiers, ANY, S], "$0, $2, $4, $5");
const CARRY_OUT: Form = vector_e64(&[V_DEF, S_DEF, ANY, ANY, Zero], "$0, $1, $2, $3");
const CARRY_IN: Form = vector_e64(&[V_DEF, S_DEF, ANY, ANY, S, Zero], "$0, $1, $2, $3, $4");
/// A move, and beside it another instruction.
const fn dual(syntax: &'static str) -> Form {
    vector_e64(&[V_DEF, V_DEF, ANY, ANY, V], syntax)
}

const GLOBAL_LOAD: Form = memory(&[V_DEF, PAIR, V, Offset, CachePolicy], "$0, $2, $1$3$4");
const GLOBAL_STORE: Form = memory(&[V, V, PAIR, Offset, CachePolicy], "$0, $1, $2$3$4");
const SCRATCH_LOAD: Form = memory(&[V_DEF, ScratchBase, Offset, CachePolicy], "$0, off, $1$2$3")
    .uses(&[Exec, FlatScratch]);
const SCRATCH_STORE: Form =
    memory(&[V, ScratchBase, Offset, CachePolicy], "off, $0, $1$2$3").uses(&[Exec, FlatScratch]);

const fn wide_load<const N: u8>() -> Form {
    Form {
        slots: const { &[Slot::Def(Class::Tuple(N)), PAIR, V, Offset, CachePolicy] },
        ..GLOBAL_LOAD
    }
}

const fn wide_store<const N: u8>() -> Form {
    Form {
        slots: const { &[V, Slot::Src(Class::Tuple(N)), PAIR, Offset, CachePolicy] },
        ..GLOBAL_STORE
    }
}

pub(crate) struct Description {
    pub name: &'static str,
    pub mnemonic: &'static str,
    pub form: Form,
}

macro_rules! opcodes {
    ($($name:ident $mnemonic:literal $form:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "these are LLVM's names")]
        pub(crate) enum Opcode { $($name,)* }

        impl Opcode {
            pub fn named(name: &str) -> Opcode {
                match name {
                    $(stringify!($name) => Opcode::$name,)*
                    _ => Opcode::UNKNOWN,
                }
            }
        }

        static DESCRIPTIONS: &[Description] =
            &[$(Description { name: stringify!($name), mnemonic: $mnemonic, form: $form },)*];
    };
}

opcodes! {
    UNKNOWN                     ""                      pseudo(&[]); // from a file: see `InstText`
    PHI                         ""                      pseudo(&[V_DEF]);
    COPY                        ""                      pseudo(&[V_DEF, ANY]);
    SI_SPILL_V32_SAVE           ""                      pseudo(&[V, ScratchBase, S, Offset]).uses(&[Exec]);
    SI_SPILL_V32_RESTORE        ""                      pseudo(&[V_DEF, ScratchBase, S, Offset]).uses(&[Exec]);
    SI_PC_ADD_REL_OFFSET        ""                      pseudo(&[PAIR_DEF, S, S]).defs(&[Scc]);
    SI_RETURN                   ""                      pseudo(&[]);

    S_MOV_B32                   "s_mov_b32"             SOP1;
    S_SEXT_I32_I16              "s_sext_i32_i16"        SOP1;
    S_ADD_I32                   "s_add_co_i32"          SOP2;
    S_ADD_U32                   "s_add_co_u32"          SOP2;
    S_ADDC_U32                  "s_add_co_ci_u32"       SOP2.uses(&[Scc]);
    S_GETPC_B64                 "s_getpc_b64"           scalar(&[PAIR_DEF], "$0");
    S_SETPC_B64                 "s_setpc_b64"           scalar(&[PAIR], "$0");
    S_SETPC_B64_return          "s_setpc_b64"           scalar(&[PAIR], "$0");
    S_CALL_B64                  "s_call_b64"            scalar(&[PAIR_DEF, Zero, Callee], "$0, $2");
    SI_CALL                     "s_swappc_b64"          scalar(&[PAIR_DEF, PAIR, Callee], "$0, $1");
    S_BRANCH                    "s_branch"              BRANCH;
    S_CBRANCH_VCCZ              "s_cbranch_vccz"        BRANCH.uses(&[Vcc]);
    S_CBRANCH_VCCNZ             "s_cbranch_vccnz"       BRANCH.uses(&[Vcc]);
    S_ENDPGM                    "s_endpgm"              scalar(&[Zero], "");
    S_TRAP                      "s_trap"                SOPP;
    S_WAIT_LOADCNT_DSCNT        "s_wait_loadcnt_dscnt"  SOPP;
    S_WAIT_LOADCNT              "s_wait_loadcnt"        SOPP;
    S_WAITCNT_DEPCTR            "s_wait_alu"            SOPP;

    V_MOV_B32_e32               "v_mov_b32_e32"         VOP1;
    V_READFIRSTLANE_B32         "v_readfirstlane_b32"   vector_e32(&[S_DEF, V], "$0, $1");
    V_ADD_U32_e32               "v_add_nc_u32_e32"      VOP2;
    V_SUB_U32_e32               "v_sub_nc_u32_e32"      VOP2;
    V_SUBREV_U32_e32            "v_subrev_nc_u32_e32"   VOP2;
    V_MAX_I32_e32               "v_max_i32_e32"         VOP2;
    V_MIN_I32_e32               "v_min_i32_e32"         VOP2;
    V_MIN_U32_e32               "v_min_u32_e32"         VOP2;
    V_AND_B32_e32               "v_and_b32_e32"         VOP2;
    V_OR_B32_e32                "v_or_b32_e32"          VOP2;
    V_XOR_B32_e32               "v_xor_b32_e32"         VOP2;
    V_LSHLREV_B32_e32           "v_lshlrev_b32_e32"     VOP2;
    V_LSHRREV_B32_e32           "v_lshrrev_b32_e32"     VOP2;
    V_ASHRREV_I32_e32           "v_ashrrev_i32_e32"     VOP2;
    V_MUL_LO_U32_e64            "v_mul_lo_u32"          VOP3_BINARY;
    V_MUL_HI_U32_e64            "v_mul_hi_u32"          VOP3_BINARY;
    V_MUL_HI_I32_e64            "v_mul_hi_i32"          VOP3_BINARY;
    V_LSHL_ADD_U32_e64          "v_lshl_add_u32"        VOP3_TERNARY;
    V_ADD_LSHL_U32_e64          "v_add_lshl_u32"        VOP3_TERNARY;
    V_ADD3_U32_e64              "v_add3_u32"            VOP3_TERNARY;
    V_XAD_U32_e64               "v_xad_u32"             VOP3_TERNARY;
    V_LSHL_OR_B32_e64           "v_lshl_or_b32"         VOP3_TERNARY;
    V_AND_OR_B32_e64            "v_and_or_b32"          VOP3_TERNARY;
    V_BFE_U32_e64               "v_bfe_u32"             VOP3_TERNARY;
    V_MAD_I32_I24_e64           "v_mad_i32_i24"         MULTIPLY_ADD;
    V_ADD_CO_U32_e64            "v_add_co_u32"          CARRY_OUT;
    V_ADDC_U32_e64              "v_add_co_ci_u32_e64"   CARRY_IN;
    V_CNDMASK_B32_e64           "v_cndmask_b32_e64"     SELECT;

    V_ADD_F32_e32               "v_add_f32_e32"         VOP2.float();
    V_SUB_F32_e32               "v_sub_f32_e32"         VOP2.float();
    V_SUBREV_F32_e32            "v_subrev_f32_e32"      VOP2.float();
    V_MUL_F32_e32               "v_mul_f32_e32"         VOP2.float();
    V_FMA_F32_e64               "v_fma_f32"             VOP3_FLOAT;
    V_RCP_F32_e32               "v_rcp_f32_e32"         VOP1.float();
    V_RCP_IFLAG_F32_e32         "v_rcp_iflag_f32_e32"   VOP1.float();
    V_DIV_SCALE_F32_e64         "v_div_scale_f32"       DIV_SCALE;
    V_DIV_FMAS_F32_e64          "v_div_fmas_f32"        VOP3_FLOAT.uses(&[Mode, Vcc, Exec]);
    V_DIV_FIXUP_F32_e64         "v_div_fixup_f32"       VOP3_FLOAT;
    V_CVT_F32_I32_e32           "v_cvt_f32_i32_e32"     VOP1.float();
    V_CVT_F32_U32_e32           "v_cvt_f32_u32_e32"     VOP1.float();
    V_CVT_I32_F32_e32           "v_cvt_i32_f32_e32"     VOP1.float();
    V_CVT_U32_F32_e32           "v_cvt_u32_f32_e32"     VOP1.float();

    V_CMP_EQ_U32_e32            "v_cmp_eq_u32_e32"      VOPC;
    V_CMP_NE_U32_e32            "v_cmp_ne_u32_e32"      VOPC;
    V_CMP_GT_U32_e32            "v_cmp_gt_u32_e32"      VOPC;
    V_CMP_GE_U32_e32            "v_cmp_ge_u32_e32"      VOPC;
    V_CMP_LT_I32_e32            "v_cmp_lt_i32_e32"      VOPC;
    V_CMP_LE_I32_e32            "v_cmp_le_i32_e32"      VOPC;
    V_CMP_GT_I32_e32            "v_cmp_gt_i32_e32"      VOPC;
    V_CMP_GE_I32_e32            "v_cmp_ge_i32_e32"      VOPC;
    V_CMP_EQ_F32_e32            "v_cmp_eq_f32_e32"      VOPC.float();
    V_CMP_NEQ_F32_e32           "v_cmp_neq_f32_e32"     VOPC.float();
    V_CMP_LG_F32_e32            "v_cmp_lg_f32_e32"      VOPC.float();
    V_CMP_O_F32_e32             "v_cmp_o_f32_e32"       VOPC.float();
    V_CMP_LT_F32_e32            "v_cmp_lt_f32_e32"      VOPC.float();
    V_CMP_LE_F32_e32            "v_cmp_le_f32_e32"      VOPC.float();
    V_CMP_GT_F32_e32            "v_cmp_gt_f32_e32"      VOPC.float();
    V_CMP_GE_F32_e32            "v_cmp_ge_f32_e32"      VOPC.float();

    V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx12      "v_dual_mov_b32" vector_e64(&[V_DEF, V_DEF, ANY, ANY], "$0, $2 :: v_dual_mov_b32 $1, $3");
    V_DUAL_MOV_B32_e32_X_ADD_U32_e32_gfx12      "v_dual_mov_b32" dual("$0, $2 :: v_dual_add_nc_u32 $1, $3, $4");
    V_DUAL_MOV_B32_e32_X_AND_B32_e32_gfx12      "v_dual_mov_b32" dual("$0, $2 :: v_dual_and_b32 $1, $3, $4");
    V_DUAL_MOV_B32_e32_X_LSHLREV_B32_e32_gfx12  "v_dual_mov_b32" dual("$0, $2 :: v_dual_lshlrev_b32 $1, $3, $4");

    GLOBAL_LOAD_DWORD_SADDR     "global_load_b32"       GLOBAL_LOAD;
    GLOBAL_LOAD_DWORDX2_SADDR   "global_load_b64"       wide_load::<2>();
    GLOBAL_LOAD_DWORDX3_SADDR   "global_load_b96"       wide_load::<3>();
    GLOBAL_LOAD_DWORDX4_SADDR   "global_load_b128"      wide_load::<4>();
    GLOBAL_STORE_DWORD_SADDR    "global_store_b32"      GLOBAL_STORE;
    GLOBAL_STORE_DWORDX2_SADDR  "global_store_b64"      wide_store::<2>();
    GLOBAL_STORE_DWORDX3_SADDR  "global_store_b96"      wide_store::<3>();
    GLOBAL_STORE_DWORDX4_SADDR  "global_store_b128"     wide_store::<4>();
    SCRATCH_LOAD_DWORD_SADDR    "scratch_load_b32"      SCRATCH_LOAD;
    SCRATCH_STORE_DWORD_SADDR   "scratch_store_b32"     SCRATCH_STORE;
}

impl Opcode {
    pub fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    pub fn form(self) -> &'static Form {
        &self.description().form
    }

    pub fn is_load(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            GLOBAL_LOAD_DWORDX2_SADDR | GLOBAL_LOAD_DWORDX3_SADDR | GLOBAL_LOAD_DWORDX4_SADDR
        ) || matches!(
            self,
            GLOBAL_LOAD_DWORD_SADDR | SCRATCH_LOAD_DWORD_SADDR | SI_SPILL_V32_RESTORE
        )
    }

    pub fn is_call(self) -> bool {
        matches!(self, Opcode::S_CALL_B64 | Opcode::SI_CALL)
    }

    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        self.opposite_branch().is_some()
            || matches!(self, S_BRANCH | S_SETPC_B64 | S_SETPC_B64_return | SI_RETURN | S_ENDPGM)
    }

    /// Whether control never goes on to the next instruction.
    pub fn is_barrier(self) -> bool {
        self.is_terminator() && self.opposite_branch().is_none()
    }

    /// For a conditional branch, the one that is taken when this one is not.
    pub fn opposite_branch(self) -> Option<Opcode> {
        match self {
            Opcode::S_CBRANCH_VCCZ => Some(Opcode::S_CBRANCH_VCCNZ),
            Opcode::S_CBRANCH_VCCNZ => Some(Opcode::S_CBRANCH_VCCZ),
            _ => None,
        }
    }
}
