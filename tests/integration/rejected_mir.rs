//! Broken MIR, for the parser, the verifiers and the passes' own conditions.

use toyc::{Options, Source};

use crate::support::try_compile;

/// `body` has `/` for a new line, and `~` for `, implicit $exec`.
fn function(body: &str) -> String {
    let body = body.replace(" / ", "\n    ").replace('~', ", implicit $exec");
    format!(
        "--- |\n  declare void @g()\n...\n---\nname: f\ntracksRegLiveness: true\n\
         stack:\n  - {{ id: 0, type: spill-slot, size: 4 }}\nbody: |\n  bb.0:\n    liveins: $vgpr0, $sgpr0_sgpr1\n    {body}\n"
    )
}

fn assert_rejected(text: &str, pass: Option<&str>, verify_each: bool, complaint: &str) {
    let mut options = Options::default();
    options.run_passes = Some(pass.into_iter().map(String::from).collect());
    (options.verify_each, options.max_vgprs) = (verify_each, 8);
    let error = try_compile(&Source::new("test.mir", text), &options).expect_err(text);
    assert!(error.contains(complaint) && error.contains("test.mir:"), "{text}\n{error}");
}

#[test]
fn the_documents_must_be_yaml_with_the_right_keys() {
    for (text, complaint) in [
        ("---\nbody: |\n  bb.0:", "has no `name`"),
        ("---\nname: f\n---\nname: f", "defined twice"),
        ("---\nname: f\nname: g", "key is given twice"),
        ("---\nname: f\nstack: [ {", "not valid YAML"),
        ("---\nname: f\nstack: [ { size: 4 } ]", "has no `id`"),
        ("---\nname: f\nstack: [ { id: 0 }, { id: 0 } ]", "another object has this `id`"),
        ("---\nname: f\nstack: [ { id: zero } ]", "expected a number"),
        ("---\nname: f\nbody: bb.0", "expected `|`"),
        ("---\nname: f\nbody: |\n  SI_RETURN", "expected a block"),
        ("---\nname: f\n--- |\n  declare void @g()", "only the first document"),
        ("int main() {}", "expected a key"),
        ("--- |\n  @__toyc_data = global i32 0\n", "does not describe toyc's memory"),
    ] {
        assert_rejected(text, None, false, complaint);
    }
}

#[test]
fn a_syntax_error_is_pointed_at() {
    for (body, complaint) in [
        ("S_BRANCH %bb.1", "no block with this number"),
        ("S_BRANCH %bb.0.entry", "has another name"),
        ("bb.0:", "another block has this number"),
        ("bb.1", "ends in `:`"),
        ("successors: %bb.0(often)", "expected a weight"),
        ("liveins: %0", "expected a physical register"),
        ("S_NOP 0 / successors: %bb.0", "before the instructions"),
        ("$vgpr0 = V_MOV_B32_e32 %stack.1~", "`stack:` has no object"),
        ("$vgpr0 V_MOV_B32_e32 0", "expected an opcode"),
        ("$vgpr0 = v_mov_b32 0", "expected an opcode"),
        ("5 = COPY $vgpr0", "expected a register"),
        ("$vgpr0 = COPY $vgpr0 $vgpr1", "expected `,`"),
        ("$vgpr0 = V_ADD_U32_e32 1 $vgpr0~", "expected an operand"),
        ("$vgpr0 = COPY killed", "expected a register"),
        ("S_NOP 0,, 1", "expected an operand"),
        ("%99999999999:vgpr_32 = COPY $vgpr0", "too large"),
        ("S_NOP 0 :: (load (s32)", "expected a memory operand"),
        ("BUNDLE { / S_NOP 0", "never closed"),
        ("S_NOP 0 / }", "a bundle is one instruction"),
    ] {
        assert_rejected(&function(body), None, false, complaint);
    }
}

#[test]
fn any_mir_must_have_a_sound_structure() {
    for (body, complaint) in [
        ("SI_RETURN / $vgpr1 = COPY $vgpr0", "terminators last"),
        ("successors: / S_BRANCH %bb.0", "successors must include"),
        ("killed $vgpr1 = COPY $vgpr0", "only a use can be `killed`"),
        ("$vgpr1 = COPY dead $vgpr0", "only a definition can be `dead`"),
        (
            "$vgpr1 = V_FMAC_F32_e32 $vgpr0, $vgpr0, $vgpr1(tied-def 1)",
            "must tie a use to a definition",
        ),
        ("$vgpr1 = COPY %3", "has no definition"),
        ("%0:vgpr_32 = COPY $vgpr0 / bb.1: / %1:vgpr_32 = PHI %0, %bb.1", "each predecessor"),
        ("$vgpr1 = V_ADD_U32_e32 $vgpr0~", "needs more operands"),
        ("$vgpr1 = V_MOV_B32_e32 1, 2~", "fewer explicit operands"),
        ("$vgpr1 = V_ADD_U32_e32 $vgpr0, 1~", "must be a VGPR"),
        ("$sgpr0 = S_MOV_B32 $vgpr0", "must be scalar"),
        ("S_SETPC_B64 $sgpr0", "pair of SGPRs"),
        ("$vgpr1 = V_MOV_B32_e32 $sgpr0_sgpr1~", "must have 32 bits"),
        ("$vgpr1 = V_ADD3_U32_e64 $sgpr0, $sgpr1, 1000~", "only two scalar inputs"),
        ("%0:sgpr_64 = COPY $vgpr0", "must keep the width"),
        ("%0:sgpr_32 = V_MOV_B32_e32 0~", "must be a VGPR"),
        ("S_BRANCH 1", "do not fit the opcode"),
        ("$vgpr1 = V_MUL_LO_U32_e64 1000, 2000~", "only one literal"),
        ("$vgpr1 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 8388608, 0~", "only 24 bits"),
    ] {
        assert_rejected(&function(body), None, false, complaint);
    }
}

#[test]
fn verify_each_follows_control_and_values() {
    const SAVE: &str = "SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0~";
    const RELOAD: &str = "$vgpr0 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0~";
    const LAST: &str = ":: (\"amdgpu-last-use\" load (s32) from %stack.0)";
    const CALL: &str = "$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @g";
    const FORK: &str =
        "V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc~ / S_CBRANCH_VCCZ %bb.2, implicit $vcc";
    for (body, complaint) in [
        ("$vgpr1 = COPY $vgpr0", "must not leave the function"),
        ("successors: %bb.0 / SI_RETURN", "must be where the block can go"),
        ("SI_RETURN / SI_RETURN", "second terminator"),
        ("$vgpr1 = V_MOV_B32_e32 0 / SI_RETURN", "implicit operand of the opcode is missing"),
        (&format!("{CALL} / SI_RETURN"), "needs a register mask"),
        ("$sgpr30_sgpr31 = S_CALL_B64 0, <mcsymbol g>, csr_amdgpu / SI_RETURN", "reaches only"),
        ("$vgpr8 = COPY $vgpr0 / SI_RETURN", "beyond the limit"),
        ("%0:vgpr_32 = COPY $vgpr0 / %0 = COPY $vgpr0 / SI_RETURN", "one definition"),
        (
            &format!("{FORK} / bb.1: / %0 = V_MOV_B32_e32 0~ / bb.2: / SI_RETURN implicit %0"),
            "must dominate",
        ),
        (
            "$vgpr1 = COPY killed $vgpr0 / SI_RETURN implicit $vgpr0",
            "`killed` register is read again",
        ),
        ("dead $vgpr1 = COPY $vgpr0 / SI_RETURN implicit $vgpr1", "`dead` register is read later"),
        ("SI_RETURN implicit $vgpr1", "nor in its `liveins`"),
        (
            "bb.1: / $vgpr1 = V_MOV_B32_e32 0~ / bb.2: / liveins: $vgpr0 / SI_RETURN implicit $vgpr0",
            "successor's live-in",
        ),
        (
            "%0:vgpr_32 = V_MOV_B32_e32 0~ / $exec_lo = S_MOV_B32 -1 / %1:vgpr_32 = V_ADD_U32_e32 1, %0~ / SI_RETURN",
            "read in a lane that is off here",
        ),
        (
            "$vgpr1 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0, 0~, implicit $sgpr0 / SI_RETURN",
            "needs EXEC to be -1",
        ),
        (
            &format!("$sgpr4 = S_MOV_B32 0 / {CALL}, csr_amdgpu / SI_RETURN implicit $sgpr4"),
            "does not preserve",
        ),
        ("SI_RETURN implicit $scc", "condition is read before it is set"),
        (&format!("{CALL}, csr_amdgpu / SI_RETURN implicit $vgpr0"), "does not preserve"),
        (
            &format!("{FORK} / bb.1: / liveins: $vgpr0 / {SAVE} / bb.2: / {RELOAD} / SI_RETURN"),
            "nothing is spilled",
        ),
        (&format!("{SAVE} / {RELOAD} {LAST} / {RELOAD} / SI_RETURN"), "the slot is read again"),
        (
            &format!("{SAVE} / bb.1: / {RELOAD} {LAST} / S_CBRANCH_EXECNZ %bb.1"),
            "the slot is read again",
        ),
    ] {
        assert_rejected(&function(body), None, true, complaint);
    }
}

#[test]
fn the_allocator_refuses_what_it_cannot_take() {
    const COPY: &str = "%0:vgpr_32 = COPY $vgpr0";
    let all_registers: String = (0..8).map(|number| format!("implicit $vgpr{number}, ")).collect();
    for (body, complaint) in [
        ("S_NOP 0 / SI_RETURN", "does not know this opcode"),
        ("undef %0:vgpr_32 = COPY $vgpr0 / SI_RETURN", "with these operands"),
        ("$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @h, csr_amdgpu", "neither defines nor declares"),
        ("$vgpr0 = V_MOV_B32_e32 4294967295~", "signed 32-bit numbers"),
        (
            "$exec_lo = S_MOV_B32 -1 / %0:vgpr_32 = V_MOV_B32_e32 0~ / $exec_lo = S_MOV_B32 1 / \
             $exec_lo = S_MOV_B32 -1 / %1:vgpr_32 = V_ADD_U32_e32 1, %0~ / SI_RETURN",
            "turns off lanes in which a virtual VGPR is still needed",
        ),
        ("$sgpr2 = COPY $m0 / SI_RETURN", "with these operands"),
        ("%0:agpr_32 = COPY $vgpr0 / SI_RETURN", "one or two VGPRs or SGPRs"),
        ("S_TRAP 2 { / S_TRAP 2 / } / SI_RETURN", "does not make bundles"),
        ("$vgpr0 = V_MOV_B32_e32 %stack.0~ / SI_RETURN", "only loaded and stored"),
        (&format!("{COPY} / S_BRANCH %bb.0"), "branch to the entry block"),
        (&format!("bb.1: / {COPY} / SI_RETURN"), "set in the block that reads it"),
        (
            &format!("$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @g, csr_amdgpu / {COPY} / SI_RETURN"),
            "live through a call",
        ),
        (&format!("{COPY} / S_TRAP 2, implicit %0 / SI_RETURN"), "may be implicit VGPRs"),
        (&format!("{COPY} / SI_RETURN {all_registers} implicit %0"), "too few VGPRs"),
    ] {
        assert_rejected(&function(body), Some("regalloc"), false, complaint);
    }
}
