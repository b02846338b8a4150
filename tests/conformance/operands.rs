//! What the simulator accepts must assemble, to the same size. This has both judge generated forms
//! of every instruction that the simulator knows.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use toyc::{Executable, Source};

use crate::support::generator;
use crate::support::tools::Workspace;

const ASSEMBLE: &str = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -show-encoding";
/// The simulator's table, from which the names are taken so that none is forgotten.
const TABLE: &str = include_str!("../../src/exec/gfx/syntax.rs");
const FORMS_PER_MNEMONIC: usize = 150;

/// Enough to make a plain form of any instruction.
const PLAIN: [&str; 12] = [
    "v1", "s2", "v[2:3]", "s[4:5]", "7", "end", "v[4:6]", "v[4:7]", "s[8:10]", "s[8:11]",
    "s[16:23]", "s[16:31]",
];
const OPERANDS: &str = "v0 v1 v2 v3 v5 v255 v256 s0 s1 s2 s3 s105 s106 v[0:1] v[1:2] v[4:6] v[4:7] s[0:1] s[2:3] \
    s[1:2] s[4:6] s[4:7] s[6:9] s[16:31] v[3:3] v[2:1] vcc_lo vcc_hi vcc exec_lo exec m0 null off src_private_base \
    0 1 -1 64 65 -16 -17 1000 0x1234 0xffff 0x10000 -32768 -32769 0x7fffff 0x800000 0x7fffffff 0xffffffff 0xfffffff0 \
    0x100000000 -2147483648 -2147483649 0xffffffffffffffff 0x3f800000 0x3ff0000000000000 0x3e22f983 010 08 1+2 \
    0.0 -0.0 1.0 -4.0 1.5 0.15915494 1e3 1e40 1e-40 1e-50 +1.0 --1.0 -v1 |v1| -|v2| -s0 |s1| -vcc_lo |1.0| -null \
    end end-start end@rel32@lo+4 -end";
const MODIFIERS: &str = "offset:4 offset:-8 offset:0x800000 th:TH_LOAD_LU scope:SCOPE_SYS row_xmask:1 row_xmask:16 \
    row_shr:0 row_shl:15 row_ror:1 row_share:0 row_mirror row_half_mirror quad_perm:[1,0,3,2] quad_perm:[4,0,0,0] \
    row_mask:0xf row_mask:16 bank_mask:0x3 bound_ctrl:0 bound_ctrl:1 fi:1 fi:2 op_sel:[1,0] op_sel:[2,0] op_sel:[0,1,1] op_sel:[1,0,0,1] op_sel_hi:[0,1] clamp \
    depctr_sa_sdst(0) depctr_va_vdst(15) depctr_va_vcc(2) instid0(VALU_DEP_1) instskip(NEXT) instid1(NEXT) | ,";
const SUFFIXES: [&str; 4] = ["_e32", "_e64", "_dpp", "_e64_dpp"];

pub fn check() -> Result<(), String> {
    let mut lines = BTreeSet::new();
    let mut plain = BTreeMap::new();
    for mnemonic in mnemonics() {
        let operands =
            plain_form(&mnemonic).ok_or(format!("the simulator accepts no form of {mnemonic}"))?;
        plain.insert(mnemonic, operands);
    }
    for seed in generator::seeds(1) {
        let rng = &mut Rng::with_seed(seed);
        for (mnemonic, operands) in &plain {
            lines.insert(format!("{mnemonic} {}", operands.join(", ")));
            lines.extend((0..FORMS_PER_MNEMONIC).map(|_| variant(rng, mnemonic, operands)));
        }
        lines.extend((0..100 * FORMS_PER_MNEMONIC).map(|_| pair(rng, &plain)));
    }
    let accepted: Vec<&String> = lines.iter().filter(|line| load(line, "").is_ok()).collect();

    let workspace = Workspace::new();
    let text: String = accepted.iter().map(|line| format!("{line}\n")).collect();
    workspace.write("forms.s", format!("start:\n{text}end:\n"));
    let listing = workspace.run(&format!("{ASSEMBLE} forms.s"))?;
    let encodings = listing.lines().filter_map(|line| line.split_once("; encoding: ["));
    let sizes: Vec<usize> = encodings.map(|(_, bytes)| bytes.split(',').count()).collect();
    if sizes.len() != accepted.len() {
        return Err(format!("{} lines give {} instructions", accepted.len(), sizes.len()));
    }
    let differs = |&(line, size): &(&&String, usize)| !has_size(line, size);
    let wrong = accepted
        .iter()
        .zip(sizes)
        .filter(differs)
        .map(|(line, size)| format!("`{line}` has {size} bytes\n"));
    match wrong.collect::<String>() {
        wrong if !wrong.is_empty() => Err(wrong),
        _ => {
            println!(
                "\n{} mnemonics: the simulator accepts {} of {} forms",
                plain.len(),
                accepted.len(),
                lines.len()
            );
            Ok(())
        }
    }
}

/// Those that the simulator knows: the names in its table, and what it puts together from parts.
fn mnemonics() -> impl Iterator<Item = String> {
    let words = || TABLE.split('"').skip(1).step_by(2).filter(|word| !word.contains(' '));
    let mut names: BTreeSet<String> = words().map(String::from).collect();
    for word in words() {
        names.insert(format!("s_{word}_saveexec_b32"));
        for half in ["", "_d16", "_d16_hi"] {
            names.extend(
                ["u8", "i8", "b8", "u16", "i16", "b16"].map(|it| format!("{word}{half}_{it}")),
            );
        }
        names.extend([8, 16, 32, 64, 96, 128, 256, 512].map(|bits| format!("{word}_b{bits}")));
        for (unit, negation) in
            ["s_cmp", "v_cmp", "v_cmpx"].into_iter().flat_map(|unit| [(unit, ""), (unit, "n")])
        {
            names.extend(
                ["i16", "u16", "i32", "u32", "f32", "i64", "u64"]
                    .map(|ty| format!("{unit}_{negation}{word}_{ty}")),
            );
        }
    }
    let is_known =
        |name: &String| !load(name, "").is_err_and(|error| error.contains("does not know"));
    names
        .into_iter()
        .filter(|name| name.starts_with(char::is_alphabetic) && name.contains('_'))
        .filter(is_known)
}

/// Operands that the simulator accepts. Its complaint says which to replace by the next kind.
fn plain_form(mnemonic: &str) -> Option<Vec<&'static str>> {
    let search = |count: usize| {
        let mut choices = vec![0; count];
        loop {
            let operands = choices.iter().map(|&choice| PLAIN.get(choice).copied());
            let operands: Vec<&str> = operands.collect::<Option<_>>()?;
            let line = format!("{mnemonic} {}", operands.join(", "));
            let Err(error) = load(&line, "") else { return Some(operands) };
            let column: usize = error
                .split("form.s:2:")
                .nth(1)?
                .split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse()
                .ok()?;
            *choices.get_mut(line[..column - 1].matches(',').count())? += 1;
        }
    };
    (0..=5).find_map(search)
}

/// A plain form with some operands replaced, and perhaps a suffix or modifiers.
fn variant(rng: &mut Rng, mnemonic: &str, plain: &[&'static str]) -> String {
    let mut operands = plain.to_vec();
    for _ in 0..rng.usize(0..=3).min(plain.len()) {
        operands[rng.usize(..plain.len())] = pick(rng, OPERANDS);
    }
    if rng.usize(..20) == 0 {
        operands.pop();
    }
    let suffix = SUFFIXES.get(rng.usize(..12)).unwrap_or(&"");
    let count = rng.usize(..8).saturating_sub(4);
    let modifiers: Vec<&str> = (0..count).map(|_| pick(rng, MODIFIERS)).collect();
    format!("{mnemonic}{suffix} {} {}", operands.join(", "), modifiers.join(" "))
}

fn pair(rng: &mut Rng, plain: &BTreeMap<String, Vec<&'static str>>) -> String {
    const HALVES: &str = "mov_b32 cndmask_b32 add_f32 sub_f32 subrev_f32 mul_f32 fmac_f32 fmaak_f32 fmamk_f32 \
        min_num_f32 max_num_f32 add_nc_u32 lshlrev_b32 and_b32 or_b32";
    let mut half = || {
        let name = pick(rng, HALVES);
        let plain =
            plain[&format!("v_{name}")].iter().take(if name == "cndmask_b32" { 3 } else { 4 });
        let operands = plain.enumerate().map(|(index, &operand)| match rng.usize(..8) {
            _ if operand == "7" => pick(rng, "7 1000 0x1234").into(),
            0..4 if index == 1 => pick(rng, "s0 s1 s2 vcc_lo 7 1000 0x1234").into(),
            0 => pick(rng, OPERANDS).into(),
            _ => format!("v{}", rng.u8(..8)),
        });
        format!("v_dual_{name} {}", operands.collect::<Vec<String>>().join(", "))
    };
    format!("{} :: {}", half(), half())
}

fn pick(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

/// A branch has a target only where the simulator takes an instruction to start.
fn has_size(line: &str, size: usize) -> bool {
    load(line, &format!("s_branch start+{size}+4")).is_ok()
        && load(line, &format!("s_branch start+{size}+8")).is_err()
}

fn load(line: &str, next: &str) -> Result<Executable, String> {
    let text = format!(
        "start:\n{line}\n{next}\nend: s_endpgm\n.rodata\n.amdhsa_kernel start\n.amdhsa_next_free_vgpr 256
         .amdhsa_next_free_sgpr 106\n.amdhsa_float_denorm_mode_32 3\n.end_amdhsa_kernel"
    );
    let source = Source::new("form.s", text);
    Executable::load(&source).map_err(|error| error.render(&source, false))
}
