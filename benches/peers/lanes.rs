//! The simulator's time for an instruction on 32 lanes, against its time for the same on one.
//!
//! Each loop below runs with one EXEC and then with the other. They are the kinds of loop that
//! `-O3` writes, from the plainest to those with a different page for each lane.

use std::time::Instant;

use toyc::{Executable, Limits, Source};

use crate::{Result, geometric_mean};

const TRIPS: u32 = 20_000;
const RUNS: usize = 50;

/// v0 is the lane's number, v1 the offset of its word in a row that moves with the trip, v2 the
/// same in a column of a matrix with rows of 1,000 bytes, and s8 is EXEC.
const LOOPS: [(&str, &str); 8] = [
    ("integers", "v_mul_lo_u32 v3, v3, 0x343fd / v_add_nc_u32 v3, v3, v0 / v_lshrrev_b32 v4, 7, v3
        v_xor_b32 v4, v4, v3 / v_cmp_lt_i32 vcc_lo, v4, v5 / s_wait_alu 0xfffd / v_cndmask_b32 v5, v5, v4, vcc_lo
        v_lshl_add_u32 v6, v4, 2, v6"),
    ("floats", "v_cvt_f32_i32 v3, v1 / v_mul_f32 v4, 0.5, v3 / v_add_f32 v4, v4, v3
        v_mul_f32 v4, v4, v3 / v_sub_f32 v5, v4, v3 / v_cvt_i32_f32 v6, v5"),
    ("float division", "v_cvt_f32_i32 v3, v1 / v_add_f32 v4, 1.0, v3 / v_div_scale_f32 v5, null, v4, v4, v3
        v_rcp_f32 v6, v5 / v_div_scale_f32 v7, vcc_lo, v3, v4, v3 / v_fma_f32 v8, -v5, v6, 1.0
        v_fma_f32 v6, v8, v6, v6 / v_mul_f32 v8, v7, v6 / v_fma_f32 v9, -v5, v8, v7
        v_fma_f32 v8, v9, v6, v8 / v_fma_f32 v5, -v5, v8, v7 / s_wait_alu 0xfffd / v_div_fmas_f32 v5, v5, v6, v8
        v_div_fixup_f32 v5, v5, v4, v3"),
    ("rows", "global_load_b32 v3, v1, s[4:5] / global_load_b32 v4, v1, s[4:5] offset:40004
        s_wait_loadcnt 1 / v_mul_lo_u32 v3, v3, s6 / s_wait_loadcnt 0 / v_add_nc_u32 v3, v3, v4
        global_store_b32 v1, v3, s[4:5] offset:40004"),
    ("rows under a mask", "v_xor_b32 v3, s6, v0 / v_and_b32 v3, 3, v3 / v_cmp_ne_u32 s9, 1, v3 / s_mov_b32 exec_lo, s9
        global_load_b32 v4, v1, s[4:5] / s_mov_b32 exec_lo, s8 / s_wait_loadcnt 0 / v_add_nc_u32 v4, 1, v4
        s_mov_b32 exec_lo, s9 / global_store_b32 v1, v4, s[4:5] / s_mov_b32 exec_lo, s8"),
    ("a row and a uniform value", "v_mov_b32 v4, s7 / global_load_b32 v3, v1, s[4:5] / global_load_b32 v4, v4, s[4:5]
        s_wait_loadcnt 0 / v_mul_lo_u32 v3, v3, v4 / v_add_nc_u32 v5, v3, v5"),
    ("columns", "v_add_nc_u32 v3, s7, v2 / global_load_b32 v4, v3, s[4:5] / s_wait_loadcnt 0
        v_mul_lo_u32 v5, v5, 3 / v_add_nc_u32 v5, v5, v4 / global_store_b32 v3, v5, s[4:5] offset:40000"),
    ("spills", "scratch_store_b32 off, v1, s32 / v_add_nc_u32 v3, v1, v0 / v_mul_lo_u32 v3, v3, v3
        v_xor_b32 v5, v5, v3 / scratch_load_b32 v4, off, s32 th:TH_LOAD_LU / s_wait_loadcnt 0 / v_add_nc_u32 v5, v5, v4"),
];

pub fn compare() -> Result<()> {
    let mut ratios = Vec::new();
    for (name, body) in LOOPS {
        let mut best = [f64::INFINITY; 2];
        for side in [0, 1].repeat(RUNS) {
            best[side] = best[side].min(nanoseconds_per_instruction(body, [1, -1][side])?);
        }
        let [one, all] = best;
        println!("{name}: {:.1} times ({all:.2} ns on 32 lanes, {one:.2} ns on one)", all / one);
        ratios.push(all / one);
    }
    let mean = geometric_mean(ratios.into_iter());
    println!(
        "An instruction takes the simulator {mean:.1} times as long on 32 lanes as on one (the geometric mean)"
    );
    Ok(())
}

fn nanoseconds_per_instruction(body: &str, exec: i32) -> Result<f64> {
    let text = format!(
        "start: s_getpc_b64 s[4:5] / s_add_co_u32 s4, s4, words@rel32@lo+4 / s_add_co_ci_u32 s5, s5, words@rel32@hi+12
         s_mov_b32 s32, 0 / s_mov_b32 s6, 0 / s_mov_b32 s8, {exec} / s_mov_b32 exec_lo, s8
         v_mbcnt_lo_u32_b32 v0, -1, 0 / v_mul_lo_u32 v2, v0, 1000
         again: s_and_b32 s7, s6, 0x1f80 / v_lshl_add_u32 v1, v0, 2, s7
         {body}
         s_add_co_i32 s6, s6, 128 / s_cmp_lt_i32 s6, {} / s_cbranch_scc1 again / s_endpgm
         .bss / words: .zero 100000
         .rodata / .amdhsa_kernel start / .amdhsa_next_free_vgpr 16 / .amdhsa_next_free_sgpr 34
         .amdhsa_float_denorm_mode_32 3 / .amdhsa_enable_private_segment 1
         .amdhsa_private_segment_fixed_size 16 / .end_amdhsa_kernel",
        128 * TRIPS
    );
    let executable = Executable::load(&Source::new("loop.s", text.replace(" / ", "\n")))?;
    let start = Instant::now();
    let run = executable.run(&mut std::io::empty(), &mut std::io::sink(), &Limits::default());
    let seconds = start.elapsed().as_secs_f64();
    run.result?;
    Ok(1e9 * seconds / run.stats.instructions as f64)
}
