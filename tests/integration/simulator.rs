use toyc::{Dialect, Executable, OptLevel, Source, Stats};

use crate::support::{compile, options, simulate};

/// A file whose kernel runs `code` and exits with v0. `s[4:5]` is the address of 16 bytes of data.
fn kernel(code: &str) -> String {
    let address = |pair: u8, label: &str| {
        let high = pair + 1;
        format!(
            "s_getpc_b64 s[{pair}:{high}]
             s_add_co_u32 s{pair}, s{pair}, {label}@rel32@lo+4
             s_add_co_ci_u32 s{high}, s{high}, {label}@rel32@hi+12"
        )
    };
    format!(
        "start: s_mov_b32 s32, 0
         {}
         {}
         {}
         s_swappc_b64 s[30:31], s[0:1]
         .data
         words: .long 10, 20, 30, 40
         .rodata
         .amdhsa_kernel start
         .amdhsa_next_free_sgpr 106
         .amdhsa_next_free_vgpr 8
         .amdhsa_float_denorm_mode_32 3
         .amdhsa_enable_private_segment 1
         .amdhsa_private_segment_fixed_size 64
         .end_amdhsa_kernel",
        address(4, "words"),
        code.replace(" / ", "\n"),
        address(0, "__toyc_exit"),
    )
}

fn result_of(code: &str) -> Result<i32, String> {
    simulate(&kernel(code), b"").0.result.map_err(|fault| fault.to_string())
}

fn timed(code: &str) -> Stats {
    let text = kernel(code).replace("30, 40", "30, 40\n.zero 8192");
    let executable = Executable::load(&Source::new("test.s", text)).unwrap();
    let run = executable.run_with_cycles(&mut &b""[..], &mut Vec::new(), &Default::default());
    run.result.unwrap();
    run.stats
}

#[track_caller]
fn assert_mentions(result: Result<i32, String>, phrases: &[&str]) {
    let message = result.unwrap_err();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}

/// Compiles `text`, damages the assembly, and runs it.
fn run_edited(text: &str, edit: impl Fn(&str) -> String) -> Result<i32, String> {
    let assembly = compile(text, &options(OptLevel::O0, 256, Dialect::SysY));
    simulate(&edit(&assembly), b"").0.result.map_err(|fault| fault.to_string())
}

const READS_TWICE: &str = "int main() {\n  int x = 4;\n  int y = x + 1;\n  return x * y;\n}";

#[test]
fn a_wrong_last_use_mark_stops_the_run() {
    assert_eq!(run_edited(READS_TWICE, str::to_owned), Ok(20));
    let mark_first_load = |assembly: &str| {
        let load = assembly.lines().find(|line| line.contains("scratch_load")).unwrap();
        assembly.replacen(load, &load.replace(" ;", " th:TH_LOAD_LU ;"), 1)
    };
    let phrases = ["is read after its last-use load", "at `scratch_load_b32", "from test.c:4"];
    assert_mentions(run_edited(READS_TWICE, mark_first_load), &phrases);
}

#[test]
fn a_missing_wait_stops_the_run() {
    let result = run_edited(READS_TWICE, |assembly| assembly.replacen("s_wait_loadcnt 1", "", 1));
    assert_mentions(result, &["before an `s_wait_loadcnt`", "at `v_add_nc_u32", "from test.c:3"]);
}

#[test]
fn a_store_makes_a_given_up_slot_usable_again() {
    let code = "scratch_store_b32 off, v0, s32 / scratch_load_b32 v1, off, s32 th:TH_LOAD_LU / v_mov_b32 v0, 7 \
        / scratch_store_b32 off, v0, s32 / scratch_load_b32 v0, off, s32 / s_wait_loadcnt 0";
    assert_eq!(result_of(code), Ok(7));
}

#[test]
fn a_counted_wait_covers_only_the_older_loads() {
    let loads = "global_load_b32 v1, v0, s[4:5] / global_load_b64 v[2:3], v0, s[4:5] offset:4 / s_wait_loadcnt 1";
    assert_eq!(result_of(&format!("{loads} / v_mov_b32 v0, v1")), Ok(10));
    assert_mentions(result_of(&format!("{loads} / v_mov_b32 v0, v3")), &["v3 is used before"]);
    assert_mentions(result_of(&format!("{loads} / v_mov_b32 v2, 0")), &["v2 is used before"]);
}

#[test]
fn a_global_access_may_lie_across_words() {
    let load = "global_load_b32 v0, v0, s[4:5] offset:2 / s_wait_loadcnt 0";
    assert_eq!(result_of(load), Ok(20 << 16));
}

#[test]
fn bad_addresses_stop_the_run() {
    assert_mentions(
        result_of("global_load_b32 v1, v0, s[4:5] offset:16"),
        &["outside the program's memory"],
    );
    assert_mentions(result_of("scratch_load_b32 v1, off, s32 offset:-4"), &["negative"]);
    assert_mentions(result_of("s_setpc_b64 s[4:5]"), &["no instruction"]);
    let wild_index = "int a[2];\nint main() {\n  return a[100000000];\n}";
    assert_mentions(run_edited(wild_index, str::to_owned), &["bad address", "from test.c:3"]);
}

#[test]
fn running_out_of_either_stack_stops_the_run() {
    let endless =
        |locals| format!("int f() {{ {locals} return f() + 1; }} int main() {{ return f(); }}");
    assert_mentions(run_edited(&endless(""), str::to_owned), &["out of stack", "scratch"]);
    for array in ["int a[100000];", "int a[100000]; a[99999] = 1;"] {
        assert_mentions(
            run_edited(&endless(array), str::to_owned),
            &["out of stack", "local arrays"],
        );
    }
}

#[test]
fn a_library_call_overwrites_exactly_the_caller_saved_registers() {
    let survives = |reg: &str| {
        let set = if reg.starts_with('v') { "v_mov_b32" } else { "s_mov_b32" };
        let code = format!(
            "{set} {reg}, 77 / s_getpc_b64 s[0:1] / s_add_co_u32 s0, s0, getch@rel32@lo+4 \
             / s_add_co_ci_u32 s1, s1, getch@rel32@hi+12 / s_swappc_b64 s[30:31], s[0:1] / v_mov_b32 v0, {reg}"
        );
        simulate(&kernel(&code).replace("free_vgpr 8", "free_vgpr 256"), b"").0.result.unwrap()
            == 77
    };
    assert!(["v40", "v47", "v56", "v255", "s34", "s48", "s105"].into_iter().all(survives));
    assert!(!["v1", "v39", "v48", "v247", "s2", "s29", "s40", "s95"].into_iter().any(survives));
}

#[test]
fn exec_decides_which_lanes_compute() {
    let lane_ids = "s_mov_b32 exec_lo, -1 / v_mbcnt_lo_u32_b32 v1, -1, 0";
    let finish = "s_mov_b32 exec_lo, 1 / v_mov_b32 v0, s6";
    let mask = format!("{lane_ids} / s_mov_b32 exec_lo, 0xff0 / v_cmp_gt_u32 s6, 6, v1 / {finish}");
    assert_eq!(result_of(&mask), Ok(0b11_0000));

    for (lane, expected) in [(2, 102), (3, 3)] {
        let code = format!(
            "{lane_ids} / v_cmp_gt_u32 vcc_lo, 3, v1 / s_and_saveexec_b32 s7, vcc_lo / v_add_nc_u32 v1, 100, v1 \
             / s_mov_b32 exec_lo, s7 / scratch_store_b32 off, v1, s32 / scratch_load_b32 v2, off, s32 \
             / s_wait_loadcnt 0 / v_readlane_b32 s6, v2, {lane} / {finish}"
        );
        assert_eq!(result_of(&code), Ok(expected));
    }
}

#[test]
fn statistics_count_by_class() {
    let code = "scratch_store_b32 off, v0, s32 / scratch_load_b32 v1, off, s32 / scratch_load_b32 v2, off, s32 th:TH_LOAD_LU \
        / s_wait_loadcnt 0 / v_mov_b32 v0, v1";
    let stats = simulate(&kernel(code), b"").0.stats;
    assert_eq!((stats.scratch_stores, stats.scratch_loads, stats.last_use_loads), (1, 2, 1));
    assert_eq!((stats.vector_alu, stats.scalar_alu, stats.branches, stats.waits), (1, 7, 1, 1));
    assert_eq!(stats.instructions, 13);
}

#[test]
fn what_the_hardware_cannot_encode_is_refused() {
    for (code, complaint) in [
        ("v_frobnicate v0", "does not know the instruction"),
        ("v_add_nc_u32_e32 v0, v1, 5", "need the `_e64` encoding"),
        ("v_mul_lo_u32 v0, 1000, 2000", "only one literal"),
        ("v_add3_u32 v0, s0, s1, s2", "2 scalar inputs at most"),
        ("v_lshlrev_b64 v[0:1], s0, s[2:3]", "1 scalar input at most"),
        ("v_dual_mov_b32 v0, 100 :: v_dual_mov_b32 v1, 200", "only one literal"),
        ("s_mov_b32_e64 s0, 1", "does not know the instruction"),
        ("v_cmp_lg_u32 vcc_lo, v0, v1", "does not know the instruction"),
        ("s_wait_alu everything", "no such field"),
        ("v_readlane_b32 s0, v0, 100", "an inline constant"),
        (".amdhsa_next_free_vgpr 8", "must follow an `.amdhsa_kernel`"),
        (".amdhsa_kernel k / .amdhsa_colour 1", "no such field"),
        (
            ".amdhsa_kernel k / .amdhsa_next_free_vgpr 8 / .end_amdhsa_kernel",
            "lacks `.amdhsa_next_free_sgpr`",
        ),
        ("v_mov_b32 v8, 0", "beyond `.amdhsa_next_free_vgpr`"),
        ("v_mov_b32 s0, 0", "expected a VGPR"),
        ("s_getpc_b64 s[1:2]", "expected a pair"),
        ("scratch_load_b32 v0, off, s32 offset:8388608", "24 bits"),
        ("s_branch nowhere", "`nowhere` is not defined"),
        ("s_branch far / .fill 32768, 4, 0 / far:", "16-bit range"),
        ("v_add_f32 v0, v0, v0", "denorm_mode"),
        ("v_dual_mov_b32 v1, v0 :: v_dual_mov_b32 v0, v1", "overwrite each other's sources"),
    ] {
        let text = kernel(code).replace(".amdhsa_float_denorm_mode_32 3", "");
        let error = Executable::load(&Source::new("bad.s", text)).err().unwrap().to_string();
        assert!(error.contains(complaint), "{code}: {error}");
    }
}

#[test]
fn the_model_of_time_charges_for_stalls() {
    let cycles = |code: &str| timed(code).cycles.unwrap();
    let independent = cycles("v_mov_b32 v1, 1 / v_mov_b32 v0, 2");
    assert_eq!(cycles("v_mov_b32 v1, 1 / v_mov_b32 v0, v1"), independent + 4);
    assert_eq!(cycles("v_dual_mov_b32 v1, 1 :: v_dual_mov_b32 v0, 2"), independent - 1);

    let load = |reg| format!("global_load_b32 {reg}, v2, s[4:5]");
    let (first, second, wait) = (load("v0"), load("v1"), "s_wait_loadcnt 0x0");
    let overlapped = cycles(&format!("v_mov_b32 v2, 0 / {first} / {second} / {wait}"));
    let in_turn = cycles(&format!("v_mov_b32 v2, 0 / {first} / {wait} / {second} / {wait}"));
    assert_eq!(in_turn, overlapped + 319);
}

#[test]
fn instructions_that_only_llvm_writes_compute_as_the_isa_says() {
    for (code, expected) in [
        ("s_not_b64 s[6:7], 5 / s_sub_co_i32 s6, s6, s7 / v_mov_b32 v0, s6", -5),
        ("v_trunc_f32 v0, 0xc0300000 / v_cvt_i32_f32 v0, v0", -2),
        ("s_mul_f32 s6, 4.0, 0.5 / s_cvt_i32_f32 s6, s6 / v_mov_b32 v0, s6", 2),
        ("v_med3_i32 v0, 9, -3, 4", 4),
        ("v_mov_b32 v3, 8 / s_mov_b32 m0, 2 / v_movrels_b32 v0, v1", 8),
        // Both halves of a pair read before either writes.
        ("v_mov_b32 v1, 7 / v_dual_mov_b32 v1, 2 :: v_dual_mov_b32 v0, v1", 7),
        ("v_mov_b32 v1, 7 / v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, 2", 7),
    ] {
        assert_eq!(result_of(code), Ok(expected), "{code}");
    }
}

/// Turns the wave on with each lane's number in v1, runs `code`, and reads v2 in `lane`.
fn in_lane(lane: u32, code: &str) -> Result<i32, String> {
    result_of(&format!(
        "s_mov_b32 exec_lo, -1 / v_mbcnt_lo_u32_b32 v1, -1, 0 / v_mov_b32 v2, 99 / {code} \
         / v_readlane_b32 s6, v2, {lane} / s_mov_b32 exec_lo, 1 / v_mov_b32 v0, s6"
    ))
}

#[test]
fn shuffles_fetch_from_the_lane_that_the_isa_names() {
    let without_lane_4 = "s_mov_b32 exec_lo, 0xffffffef / v_mov_b32_dpp v2, v1 row_xmask:1";
    let identity = "s_mov_b32 s7, 0x76543210";
    for (code, lane, expected) in [
        ("v_add_nc_u32_dpp v2, v1, v1 row_xmask:8 row_mask:0xf bank_mask:0xf", 17, 25 + 17),
        ("v_sub_nc_u32_dpp v2, v1, v2 row_shl:3", 2, 5 - 99),
        ("v_mov_b32_dpp v2, v1 row_shr:3", 20, 17),
        ("v_mov_b32_dpp v2, v1 row_shr:3", 18, 99),
        ("v_mov_b32_dpp v2, v1 row_shr:3 bound_ctrl:1", 18, 0),
        ("v_mov_b32_dpp v2, v1 row_ror:3", 18, 31),
        ("v_mov_b32_dpp v2, v1 row_share:5", 30, 21),
        ("v_mov_b32_dpp v2, v1 row_mirror", 1, 14),
        ("v_mov_b32_dpp v2, v1 row_half_mirror", 9, 14),
        ("v_mov_b32_dpp v2, v1 quad_perm:[3,0,1,2]", 8, 11),
        ("v_mov_b32_dpp v2, v1 row_xmask:1 row_mask:0x1", 16, 99),
        ("v_mov_b32_dpp v2, v1 row_xmask:1 bank_mask:0xd", 21, 99),
        ("v_mov_b32 v2, v1 / v_mov_b32_dpp v2, v2 row_xmask:1", 1, 0),
        (without_lane_4, 5, 99),
        (&format!("{without_lane_4} fi:1"), 5, 4),
        (&format!("{identity} / v_permlanex16_b32 v2, v1, s7, 0xfedcba98"), 9, 25),
        ("v_permlanex16_b32 v2, v1, -1, -1 op_sel:[1,0]", 20, 15),
        ("v_permlane16_b32 v2, v1, 0, 0", 20, 16),
    ] {
        assert_eq!(in_lane(lane, code), Ok(expected), "{code}");
    }
}

#[test]
fn each_saveexec_combines_its_source_with_exec() {
    let (source, exec) = (0b1100, 0b1010);
    for (name, expected) in [
        ("and", source & exec),
        ("or", source | exec),
        ("xor", source ^ exec),
        ("nand", !(source & exec)),
        ("nor", !(source | exec)),
        ("xnor", !(source ^ exec)),
        ("and_not0", !source & exec),
        ("or_not0", !source | exec),
        ("and_not1", source & !exec),
        ("or_not1", source | !exec),
    ] {
        let code = format!(
            "s_mov_b32 exec_lo, {exec} / s_{name}_saveexec_b32 s6, {source} \
             / s_lshl4_add_u32 s6, exec_lo, s6 / s_mov_b32 exec_lo, 1 / v_mov_b32 v0, s6"
        );
        assert_eq!(result_of(&code), Ok(16 * expected + exec), "{name}");
    }
}

#[test]
fn the_scalar_unit_computes_as_the_isa_says() {
    for (code, expected) in [
        ("s_ctz_i32_b32 s6, 40", 3),
        ("s_ctz_i32_b32 s6, 0", -1),
        ("s_clz_i32_u32 s6, 40", 26),
        ("s_bcnt1_i32_b32 s6, 0xf01", 5),
        ("s_bcnt0_i32_b32 s6, 0xf01", 27),
        ("s_bfm_b32 s6, 3, 4", 0x70),
        ("s_bfm_b32 s6, 32, 0", 0),
        ("s_absdiff_i32 s6, 2, 5", 3),
        ("s_nor_b32 s6, 1, 2", -4),
        ("s_mov_b32 s6, 1 / s_bitset1_b32 s6, 4 / s_bitset0_b32 s6, 0", 16),
        ("s_mov_b32 s6, 1 / s_cmp_eq_u32 0, 1 / s_cmov_b32 s6, 2", 1),
        ("s_fmamk_f32 s6, 2.0, 3.0, 1.0 / s_cvt_i32_f32 s6, s6", 7),
        ("s_floor_f32 s6, -2.5 / s_cvt_i32_f32 s6, s6", -3),
        ("s_min_num_f32 s6, 0, 0x80000000", i32::MIN),
        ("s_max_num_f32 s6, 0x7fc00000, 1.0", 0x3f80_0000),
    ] {
        assert_eq!(result_of(&format!("{code} / v_mov_b32 v0, s6")), Ok(expected), "{code}");
    }
}

#[test]
fn a_constant_in_a_wide_operand_is_extended_as_the_isa_says() {
    for (code, high_half) in [
        ("s_mov_b64 s[6:7], 0xffffffff", 0),
        ("s_mov_b64 s[6:7], -1", -1),
        ("s_mov_b64 s[6:7], -17", 0),
        ("s_mov_b64 s[6:7], 1.0", 0x3ff0_0000),
        ("s_mov_b64 s[6:7], 0x3f800000", 0),
        ("s_add_nc_u64 s[6:7], 0xfffffff0, 16", 1),
        ("s_ashr_i64 s[6:7], 0x80000000, 1", -1),
        ("v_lshrrev_b64 v[2:3], 0, 0xfffffffe / v_readfirstlane_b32 s7, v3", 0),
        ("v_mad_co_i64_i32 v[2:3], null, 0, 0, -100 / v_readfirstlane_b32 s7, v3", -1),
    ] {
        assert_eq!(result_of(&format!("{code} / v_mov_b32 v0, s7")), Ok(high_half), "{code}");
    }
}

#[test]
fn the_library_is_called_on_lane_0_and_overwrites_every_lane() {
    let call = "s_getpc_b64 s[0:1] / s_add_co_u32 s0, s0, getch@rel32@lo+4 \
        / s_add_co_ci_u32 s1, s1, getch@rel32@hi+12 / s_swappc_b64 s[30:31], s[0:1]";
    for exec in [-1, 0, 2] {
        let code = format!("s_mov_b32 exec_lo, {exec} / {call}");
        assert_mentions(result_of(&code), &["lane 0 alone must be on"]);
    }
    assert_ne!(in_lane(7, &format!("s_mov_b32 exec_lo, 1 / {call}")).unwrap(), 99);
}

#[test]
fn a_last_use_takes_the_word_from_the_lanes_that_are_off_too() {
    let (store, load) = ("scratch_store_b32 off, v1, s32", "scratch_load_b32 v2, off, s32");
    let narrow = format!(
        "{store} / s_mov_b32 exec_lo, 0xff / {load} th:TH_LOAD_LU / s_wait_loadcnt 0 / {store}"
    );
    assert_eq!(in_lane(7, &format!("{narrow} / {load} / s_wait_loadcnt 0")), Ok(7));
    let widened =
        in_lane(7, &format!("{narrow} / s_mov_b32 exec_lo, -1 / {load} / s_wait_loadcnt 0"));
    assert_mentions(widened, &["in lane 8 is read after its last-use load"]);
}

/// LLVM writes such accesses when it fills or copies the padding of a structure.
#[test]
fn a_word_of_scratch_may_be_at_any_address() {
    for (exec, offset, expected) in [(1, 1, 0x3322_1100), (1, 2, 0x2211_0000), (-1, 3, 0x1100_0000)]
    {
        let code = format!(
            "v_mov_b32 v1, 0 / scratch_store_b32 off, v1, s32 / s_mov_b32 exec_lo, {exec} / \
             v_mov_b32 v1, 0x44332211 / scratch_store_b32 off, v1, s32 offset:{offset} / \
             scratch_load_b32 v2, off, s32 / scratch_load_b32 v3, off, s32 offset:{offset} / \
             s_wait_loadcnt 0 / v_xor_b32 v1, v1, v3 / v_or_b32 v0, v1, v2 / s_mov_b32 exec_lo, 1"
        );
        assert_eq!(result_of(&code), Ok(expected));
    }
}

#[test]
fn statistics_count_the_lanes_that_are_on() {
    let code = "v_mov_b32 v0, 0 / s_mov_b32 exec_lo, -1 / s_mov_b32 s6, 3 / again: v_mbcnt_lo_u32_b32 v1, -1, 0 \
        / v_cmpx_gt_u32 5, v1 / scratch_store_b32 off, v1, s32 / s_mov_b32 exec_lo, -1 / s_add_co_i32 s6, s6, -1 \
        / s_cmp_lg_u32 s6, 0 / s_cbranch_scc1 again / s_mov_b32 exec_lo, 1 / v_mov_b32 v0, 0";
    for stats in [simulate(&kernel(code), b"").0.stats, timed(code)] {
        assert_eq!((stats.vector_instructions, stats.active_lanes), (11, 2 + 3 * (32 + 32 + 5)));
        assert_eq!(stats.lanes_at_work(), 209.0 / 352.0);
    }
}

#[test]
fn the_model_of_time_charges_an_access_by_its_cache_lines() {
    let cycles = |stride: u32, access: &str| {
        let code = format!(
            "s_mov_b32 exec_lo, -1 / v_mbcnt_lo_u32_b32 v1, -1, 0 / v_mul_lo_u32 v1, v1, {stride} / {access} \
             / s_wait_loadcnt 0 / s_mov_b32 exec_lo, 1"
        );
        timed(&code).cycles.unwrap()
    };
    for access in
        ["global_load_b32 v2, v1, s[4:5] offset:128", "global_store_b32 v1, v1, s[4:5] offset:128"]
    {
        let more = [4, 8, 128].map(|stride| cycles(stride, access) - cycles(0, access));
        assert_eq!(more, [0, 1, 31], "{access}");
    }
}

#[test]
fn recursion_declares_a_dynamic_stack_and_gets_all_of_scratch() {
    let text = "int f(int n) { if (n == 0) return 0; return f(n - 1) * 3 + n; } int main() { return f(getint()); }";
    let assembly = compile(text, &options(OptLevel::O1, 256, Dialect::SysY));
    assert!(
        assembly.contains(".amdhsa_uses_dynamic_stack 1")
            && assembly.contains(".uses_dynamic_stack: true")
    );
    let sizes = assembly.lines().filter(|line| line.contains("private_segment_fixed_size"));
    let is_small = |line: &str| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap() < 8192;
    assert_eq!(sizes.map(is_small).collect::<Vec<_>>(), [true, true]);
    assert!(simulate(&assembly, b"130000").0.result.is_ok());
    let flat = compile("int main() {}", &options(OptLevel::O1, 256, Dialect::SysY));
    assert!(flat.contains(".amdhsa_uses_dynamic_stack 0"));
}

#[test]
fn conversions_to_integers_saturate() {
    let edges =
        [0.0, 0.99, 1.0, 2.5, 16777217.0, 2147483520.0, 2147483648.0, 4294967040.0, 4294967296.0];
    for value in edges.into_iter().chain([1e-40, f32::INFINITY, f32::NAN]).flat_map(|x| [x, -x]) {
        let convert = |to| result_of(&format!("v_cvt_{to}_f32 v0, {}", value.to_bits()));
        assert_eq!(
            [convert("i32"), convert("u32")],
            [Ok(value as i32), Ok(value as u32 as i32)],
            "{value}"
        );
    }
}
