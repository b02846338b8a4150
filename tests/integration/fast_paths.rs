//! The simulator's fast paths, for one lane and for the wave, against its plain way of going lane by
//! lane, which it takes when it counts cycles.

use fastrand::Rng;
use toyc::{Executable, Limits, Source};

/// `V`, `S` and `M` stand for random registers, and `X` for a register or a constant.
const COMPUTING: &str = "v_mov_b32 V, X / v_not_b32 V, X / v_add_nc_u32 V, X, X / v_sub_nc_u32 V, X, X
    v_subrev_nc_u32 V, X, X / v_and_b32 V, X, X / v_or_b32 V, X, X / v_xor_b32 V, X, X / v_lshlrev_b32 V, X, X
    v_lshrrev_b32 V, X, X / v_ashrrev_i32 V, X, X / v_mul_lo_u32 V, X, X / v_mul_hi_u32 V, X, X / v_mul_hi_i32 V, X, X
    v_min_i32 V, X, X / v_max_i32 V, X, X / v_min_u32 V, X, X / v_max_u32 V, X, X / v_mul_i32_i24 V, X, X
    v_lshl_add_u32 V, V, X, X / v_add3_u32 V, X, V, X / v_add_lshl_u32 V, X, X, V / v_xad_u32 V, V, X, X
    v_lshl_or_b32 V, V, X, X / v_and_or_b32 V, V, X, X / v_mad_u32_u24 V, V, X, X / v_bfe_u32 V, V, X, X
    v_bfe_i32 V, V, X, X / v_med3_i32 V, V, X, X / v_mbcnt_lo_u32_b32 V, X, X / v_cndmask_b32 V, X, V, M
    v_add_co_u32 V, M, X, X / v_add_co_ci_u32 V, M, X, V, M / v_sub_co_u32 V, M, X, X
    v_cmp_lt_i32 M, X, X / v_cmp_ge_u32 M, X, X / v_cmp_ne_u32 M, X, X / v_cmp_nlt_f32 M, X, -V / v_cmpx_le_i32 X, X
    v_cvt_f32_i32 V, X / v_cvt_f32_u32 V, X / v_cvt_i32_f32 V, X / v_cvt_u32_f32 V, X
    v_readfirstlane_b32 S, V / v_readlane_b32 S, V, S / v_writelane_b32 V, S, 5
    v_add_nc_u32_dpp V, V, V row_xmask:4 / v_max_i32_dpp V, V, V row_shr:3 / v_mov_b32_dpp V, V row_shl:1 bound_ctrl:1
    s_add_co_i32 S, S, S / s_add_co_ci_u32 S, S, S / s_cmp_lt_i32 S, S / s_cselect_b32 S, S, S / s_bcnt1_i32_b32 S, S
    s_xor_b32 S, S, M / s_mul_hi_u32 S, S, S / s_lshl2_add_u32 S, S, S / s_or_saveexec_b32 S, M
    s_mov_b32 exec_lo, -1 / s_mov_b32 exec_lo, -1 / s_mov_b32 exec_lo, 1 / s_mov_b32 exec_lo, M";
/// These write v7, whose bits are kept only if it is a number: the host chooses among NaNs.
const FLOATS: &str = "v_add_f32 v7, X, |V| / v_sub_f32 v7, X, X / v_mul_f32 v7, -V, X / v_fma_f32 v7, -V, X, X
    v_rcp_f32 v7, X / v_div_scale_f32 v7, M, V, V, X / v_div_fmas_f32 v7, X, V, V / v_div_fixup_f32 v7, V, X, X";
const ACCESSES: &str = "global_load_b32 V, v6, s[4:5] / global_store_b32 v6, V, s[4:5] / global_load_b64 v[5:6], v6, s[4:5]
    global_load_b64 v[1:2], v6, s[4:5] / scratch_store_b32 off, V, s32 offset:4 / scratch_load_b32 V, off, s32 offset:4
    scratch_store_b64 off, v[2:3], s32 / scratch_load_b64 v[2:3], off, s32";

fn pick(rng: &mut Rng, templates: &str) -> String {
    let template = rng.choice(templates.split(['/', '\n']).collect::<Vec<_>>()).unwrap();
    let fill = |letter: char| match if letter == 'X' {
        rng.choice(['V', 'V', 'S', 'K']).unwrap()
    } else {
        letter
    } {
        'V' => format!("v{}", rng.u8(1..6)),
        'S' => format!("s{}", rng.u8(6..10)),
        'M' => rng.choice(["vcc_lo", "s6", "s7"]).unwrap().into(),
        'K' => rng.i32(-16..65).to_string(),
        other => other.into(),
    };
    template.chars().map(fill).collect::<String>() + "\n"
}

/// Random instructions, and then a hash of the registers in all lanes as the exit status.
fn program(rng: &mut Rng) -> String {
    let mut code = String::from("s_mov_b32 exec_lo, -1\nv_mbcnt_lo_u32_b32 v0, -1, 0\n");
    for reg in 1..6 {
        code += &format!(
            "v_mul_lo_u32 v{reg}, v0, {}\ns_mov_b32 s{}, {}\n",
            rng.u32(..),
            reg + 5,
            rng.u32(..)
        );
    }
    for _ in 0..40 {
        code += &match rng.u8(..8) {
            0 => {
                pick(rng, FLOATS)
                    + "v_cmp_o_f32 s10, v7, v7\n"
                    + &pick(rng, "v_cndmask_b32 V, 0, v7, s10")
            }
            1 | 2 => {
                let (stride, start) =
                    (rng.choice([0, 4, 4, 8, 260]).unwrap(), rng.u32(940..990) * 4);
                let access = pick(rng, ACCESSES);
                format!(
                    "s_mov_b32 s11, {stride}\nv_mad_u32_u24 v6, v0, s11, {start}\n{access}s_wait_loadcnt 0\n"
                )
            }
            _ => pick(rng, COMPUTING),
        };
    }
    let words = (1..6)
        .flat_map(|reg| (0..32).map(move |lane| format!("v_readlane_b32 s6, v{reg}, {lane}")));
    let hash: String = words
        .map(|read| format!("s_mul_i32 s7, s7, 31\ns_add_co_i32 s7, s7, s6\n{read}\n"))
        .collect();
    let address = |pair: u8, label: &str| {
        format!(
            "s_getpc_b64 s[{pair}:{0}]\ns_add_co_u32 s{pair}, s{pair}, {label}@rel32@lo+4\ns_add_co_ci_u32 s{0}, s{0}, {label}@rel32@hi+12",
            pair + 1
        )
    };
    format!(
        "start: s_mov_b32 s32, 0\n{}\n{code}{hash}s_mov_b32 exec_lo, 1\nv_xor3_b32 v0, s7, s8, 0\n{}
         s_swappc_b64 s[30:31], s[0:1]\n.data\nwords: .zero 3800\n.long {}\n.zero 9000\n.rodata\n.amdhsa_kernel start
         .amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 106\n.amdhsa_float_denorm_mode_32 3
         .amdhsa_enable_private_segment 1\n.amdhsa_private_segment_fixed_size 64\n.end_amdhsa_kernel",
        address(4, "words"),
        address(0, "__toyc_exit"),
        Vec::from_iter((0..200).map(|_| rng.u32(..).to_string())).join(", "),
    )
}

#[test]
fn the_fast_paths_agree_with_the_plain_one() {
    for seed in 0..500 {
        let text = program(&mut Rng::with_seed(seed));
        let executable = Executable::load(&Source::new("random.s", text)).unwrap();
        let (input, output, limits) =
            (&mut std::io::empty(), &mut std::io::sink(), &Limits::default());
        let (fast, mut plain) = (
            executable.run(input, output, limits),
            executable.run_with_cycles(input, output, limits),
        );
        plain.stats.cycles = None;
        assert_eq!(
            (fast.result.unwrap(), fast.stats),
            (plain.result.unwrap(), plain.stats),
            "seed {seed}"
        );
    }
}
