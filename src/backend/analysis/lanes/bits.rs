//! What one lane knows about the masks: its own bit in EXEC and in the scalar registers.
//!
//! A mask has a bit for each lane, and the instructions that combine masks work bit by bit. So a
//! lane can follow them by itself, without knowing what the other 31 do.

use crate::mir::{Inst, Operand, Reg, RegFlags};

/// A set of scalar registers, with a bit at each one's hardware number.
pub(super) type Scalars = u128;

pub(super) const VCC: Scalars = Reg::Vcc.scalar_bits();
pub(super) const EXEC: Scalars = 1 << 126;
/// Not a register: the mask of lane 0, which tells a lane its bit in a constant such as 1.
pub(super) const LANE_0: Scalars = 1 << 127;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bit {
    Unknown,
    /// This lane's. The others' may differ.
    Lane(bool),
    /// Every lane's.
    Wave(bool),
}

impl Bit {
    pub fn may_be(self, value: bool) -> bool {
        self != Bit::Lane(!value) && self != Bit::Wave(!value)
    }

    fn in_other_lanes(self) -> Bit {
        if let Bit::Wave(_) = self { self } else { Bit::Unknown }
    }
}

/// A [`Bit`] for each scalar register.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct LaneBits {
    known: Scalars,
    ones: Scalars,
    wave_wide: Scalars,
}

impl LaneBits {
    pub fn get(self, register: Scalars) -> Bit {
        match self.ones & register != 0 {
            _ if self.known & register == 0 => Bit::Unknown,
            value if self.wave_wide & register != 0 => Bit::Wave(value),
            value => Bit::Lane(value),
        }
    }

    pub fn with(self, register: Scalars, bit: Bit) -> LaneBits {
        let (rest, only_if) = (self.only(!register), |holds| if holds { register } else { 0 });
        LaneBits {
            known: rest.known | only_if(bit != Bit::Unknown),
            ones: rest.ones | only_if(!bit.may_be(false)),
            wave_wide: rest.wave_wide | only_if(matches!(bit, Bit::Wave(_))),
        }
    }

    /// Forgets all other registers.
    pub fn only(self, kept: Scalars) -> LaneBits {
        let LaneBits { known, ones, wave_wide } = self;
        LaneBits { known: known & kept, ones: ones & kept, wave_wide: wave_wide & kept }
    }

    pub fn is_on(self) -> bool {
        self.ones & EXEC != 0
    }

    fn of(self, source: Source) -> Bit {
        match (source, self.get(LANE_0)) {
            (Source::Register(register), _) => self.get(register),
            (Source::Constant(mask @ (0 | -1)), _) => Bit::Wave(mask != 0),
            (Source::Constant(mask), Bit::Lane(true)) => Bit::Lane(mask & 1 != 0),
            (Source::Constant(mask @ (1 | -2)), Bit::Lane(false)) => Bit::Lane(mask < 0),
            _ => Bit::Unknown,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Register(Scalars),
    Constant(i32),
    Unknown,
}

/// What an instruction does to the scalar registers.
pub(super) struct Effect {
    /// `result = operation(sources)`, where `result` is one register or none.
    result: Scalars,
    operation: fn(bool, bool) -> bool,
    sources: [Source; 2],
    /// Where a `saveexec` keeps the old EXEC.
    saved_exec: Scalars,
    /// What it writes in ways that are not followed.
    overwritten: Scalars,
}

impl Effect {
    /// `None` if it writes no scalar register. A call needs no care: valid code does not read what
    /// a call has overwritten, and a callee leaves EXEC as it found it.
    pub fn of(inst: &Inst) -> Option<Effect> {
        let is_def = |&index: &usize| matches!(inst.operands[index], Operand::Reg(_, flags) if flags.contains(RegFlags::DEF));
        let defs = (0..inst.operands.len()).filter(is_def);
        let first = defs.clone().find(|&index| scalars(inst, index) != 0)?;
        let overwritten = defs.fold(0, |all, index| all | scalars(inst, index));
        let and: fn(bool, bool) -> bool = |a, b| a & b;
        let unknown = Effect {
            result: 0,
            operation: and,
            sources: [Source::Unknown; 2],
            saved_exec: 0,
            overwritten,
        };
        let Source::Register(result) = source(inst, first) else { return Some(unknown) };

        let exec = Source::Register(EXEC);
        let name = inst.name().trim_end_matches("_term");
        if WRITE_A_BIT_PER_LANE.iter().any(|prefix| name.starts_with(prefix)) {
            let sources = [exec, Source::Unknown];
            return Some(Effect { result, sources, overwritten: overwritten & !result, ..unknown });
        }
        let name = match name {
            "COPY" | "EXIT_STRICT_WWM" => "S_MOV_B32",
            "ENTER_STRICT_WWM" => "S_OR_SAVEEXEC_B32",
            _ => name,
        };
        let saving = name.strip_suffix("_SAVEEXEC_B32");
        let Some(operation) = saving.or(name.strip_suffix("_B32")).and_then(operation) else {
            return Some(unknown);
        };
        // Any further definition on these is only a note to LLVM's scheduler or allocator.
        let known = Effect { result, operation, overwritten: 0, ..unknown };
        Some(match (saving, name) {
            (Some(_), _) => Effect {
                result: EXEC,
                sources: [source(inst, 1), exec],
                saved_exec: result,
                ..known
            },
            (_, "S_MOV_B32" | "S_NOT_B32") => Effect { sources: [source(inst, 1); 2], ..known },
            _ => Effect { sources: [source(inst, 1), source(inst, 2)], ..known },
        })
    }

    /// The registers that matter before the instruction, given those that matter after it.
    pub fn needs(&self, needed: Scalars) -> Scalars {
        let reads = self.sources.map(|source| match source {
            _ if needed & self.result == 0 => 0,
            Source::Register(register) => register,
            Source::Constant(0 | -1) | Source::Unknown => 0,
            Source::Constant(_) => LANE_0,
        });
        needed & !(self.result | self.saved_exec | self.overwritten) | reads[0] | reads[1] | EXEC
    }

    /// What a lane may know of the `needed` registers afterwards. Where a condition meets a mask
    /// there are two cases, since all that is made of the result will depend on which one holds.
    pub fn outcomes(&self, before: LaneBits, needed: Scalars) -> (LaneBits, Option<LaneBits>) {
        let [a, b] = self.sources.map(|source| before.of(source));
        let bit = match (
            self.result_for(a.in_other_lanes(), b.in_other_lanes()),
            self.result_for(a, b),
        ) {
            (Some(value), _) => Bit::Wave(value),
            (_, value) => value.map_or(Bit::Unknown, Bit::Lane),
        };
        let after = before.only(!self.overwritten).with(self.saved_exec, before.get(EXEC));
        let after = after.with(self.result, bit).only(needed);
        let meets_mask =
            (a == Bit::Unknown) != (b == Bit::Unknown) && !self.sources.contains(&Source::Unknown);
        let undecided = match after.get(EXEC) {
            Bit::Unknown => EXEC,
            _ if bit == Bit::Unknown && meets_mask && needed & self.result != 0 => self.result,
            _ => return (after, None),
        };
        (after.with(undecided, Bit::Lane(true)), Some(after.with(undecided, Bit::Lane(false))))
    }

    /// The operation's result, if it is the same for all that the sources may be.
    fn result_for(&self, a: Bit, b: Bit) -> Option<bool> {
        let cases = [(false, false), (false, true), (true, false), (true, true)].into_iter();
        let mut results =
            cases.filter(|&(x, y)| a.may_be(x) && b.may_be(y)).map(|(x, y)| (self.operation)(x, y));
        let first = results.next()?;
        results.all(|other| other == first).then_some(first)
    }
}

/// Comparisons and carries, which give 0 for a lane that is off.
const WRITE_A_BIT_PER_LANE: [&str; 6] =
    ["V_CMP", "V_ADD_CO_", "V_SUB_CO_", "V_SUBREV_CO_", "V_ADDC_", "V_SUBB"];

fn operation(name: &str) -> Option<fn(bool, bool) -> bool> {
    Some(match name {
        "S_MOV" => |a, _| a,
        "S_NOT" => |a, _| !a,
        "S_AND" => |a, b| a & b,
        "S_OR" => |a, b| a | b,
        "S_XOR" => |a, b| a ^ b,
        "S_XNOR" => |a, b| a == b,
        "S_ANDN2" => |a, b| a & !b,
        "S_ORN2" => |a, b| a | !b,
        _ => return None,
    })
}

fn source(inst: &Inst, index: usize) -> Source {
    match inst.operands.get(index) {
        Some(&Operand::Imm(mask)) => Source::Constant(mask),
        Some(Operand::Reg(Reg::Sgpr(_) | Reg::Vcc | Reg::Exec, _)) => {
            Source::Register(scalars(inst, index))
        }
        _ => Source::Unknown,
    }
}

/// The scalar registers that an operand overlaps.
pub(super) fn scalars(inst: &Inst, index: usize) -> Scalars {
    let part = |name: &str| match name {
        "vcc" => Some(VCC),
        "exec" => Some(EXEC),
        _ => (1 as Scalars).checked_shl(name.strip_prefix("sgpr")?.parse().ok()?),
    };
    match inst.operands[index].reg() {
        Some(Reg::Exec) => EXEC,
        Some(Reg::Other) => foreign_name(inst, index)
            .split(['$', '_'])
            .filter_map(part)
            .fold(0, |all, one| all | one),
        reg => reg.map_or(0, Reg::scalar_bits),
    }
}

/// Such as `$sgpr0_sgpr1_sgpr2_sgpr3`, for a register that toyc has no model of.
fn foreign_name(inst: &Inst, index: usize) -> &str {
    inst.operand_text(index).map_or("", |text| &text.suffix)
}
