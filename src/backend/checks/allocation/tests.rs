use super::*;
use crate::mir;

const BEFORE: &str = "
--- |
  declare void @g()
...
---
name: f
body: |
  bb.0:
    %0:vgpr_32 = COPY $vgpr0
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    $sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @g, csr_amdgpu
  bb.1:
    successors: %bb.1, %bb.2
    %2:vgpr_32 = PHI %1, %bb.0, %3, %bb.1
    %3:vgpr_32 = V_SUB_U32_e32 %2, %0, implicit $exec
    S_CBRANCH_VCCNZ %bb.1, implicit $vcc
  bb.2:
    $vgpr0 = COPY %3
    SI_RETURN implicit $vgpr0
";

/// With a spill, a constant made late, a block on the back edge, and a swap.
const AFTER: &str = "
--- |
  declare void @g()
...
---
name: f
stack: [ { id: 0, type: spill-slot, size: 4 } ]
body: |
  bb.0:
    SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0, implicit $exec
    $sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @g, csr_amdgpu
    $vgpr1 = V_MOV_B32_e32 7, implicit $exec
  bb.1:
    successors: %bb.2, %bb.3
    $vgpr2 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec :: (load (s32) from %stack.0)
    $vgpr0 = V_SUB_U32_e32 $vgpr1, $vgpr2, implicit $exec
    S_CBRANCH_VCCNZ %bb.2, implicit $vcc
    S_BRANCH %bb.3
  bb.2:
    $vgpr0 = V_XOR_B32_e32 $vgpr0, $vgpr1, implicit $exec
    $vgpr1 = V_XOR_B32_e32 $vgpr1, $vgpr0, implicit $exec
    $vgpr0 = V_XOR_B32_e32 $vgpr0, $vgpr1, implicit $exec
    S_BRANCH %bb.1
  bb.3:
    SI_RETURN implicit $vgpr0
";

fn verdict(after: &str) -> Result<(), &'static str> {
    let [before, after] = [BEFORE, after].map(|text| mir::parse(text).unwrap());
    check(&before, &after).map_err(|violation| violation.complaint)
}

#[test]
fn accepts_a_right_allocation() {
    assert_eq!(verdict(AFTER), Ok(()));
    let reload = AFTER.lines().find(|line| line.contains("RESTORE")).unwrap();
    let in_preserved_register = AFTER
        .replace("SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0,", "$vgpr40 = COPY $vgpr0,")
        .replace(reload, "    $vgpr2 = COPY $vgpr40");
    assert_eq!(verdict(&in_preserved_register), Ok(()));
    let in_lost_register = in_preserved_register.replace("$vgpr40", "$vgpr39");
    assert_eq!(verdict(&in_lost_register), Err("an operand does not survive a call on the way"));
}

#[test]
fn rejects_each_kind_of_mistake() {
    for (right, wrong, complaint) in [
        ("(load", "(\"amdgpu-last-use\" load", "a last-use load has emptied"),
        ("SAVE $vgpr0", "SAVE $vgpr1", "never gets its value"),
        ("V_MOV_B32_e32 7", "V_MOV_B32_e32 8", "the wrong constant"),
        ("$vgpr0 = V_SUB", "$vgpr3 = V_SUB", "holds another value"),
        ("V_SUB_U32_e32", "V_ADD_U32_e32", "changed or left out"),
        ("$vgpr1 = V_XOR_B32_e32 $vgpr1", "$vgpr1 = V_XOR_B32_e32 $vgpr2", "has been added"),
        (
            "VCCNZ %bb.2, implicit $vcc\n    S_BRANCH %bb.3",
            "VCCNZ %bb.3, implicit $vcc",
            "control flow",
        ),
        // Right on the first trip, and wrong on the second.
        (
            "    S_BRANCH %bb.1",
            "    $vgpr1 = COPY $vgpr0\n    S_BRANCH %bb.1",
            "holds another value",
        ),
    ] {
        let found = verdict(&AFTER.replace(right, wrong));
        assert!(found.is_err_and(|found| found.contains(complaint)), "{wrong}: {found:?}");
    }
}

#[test]
fn follows_scalar_registers_and_lanes() {
    let function = |body: &str| {
        let body = body.replace(" / ", "\n    ").replace('~', ", implicit $exec");
        mir::parse(&format!("---\nname: f\nbody: |\n  bb.0:\n    {body}\n")).unwrap()
    };
    let before = function(
        "%0:sgpr_32 = S_MUL_I32 $sgpr32, 3 / $exec_lo = S_MOV_B32 -1 / \
         %1:vgpr_32 = V_MBCNT_LO_U32_B32_e64 -1, 0~ / $exec_lo = S_MOV_B32 1 / \
         $exec_lo = S_MOV_B32 -1 / %2:vgpr_32 = V_ADD_U32_e32 %0, %1~ / SI_RETURN",
    );
    // The scalar goes by way of a VGPR, and the vector is copied once.
    let after = "$sgpr4 = S_MUL_I32 $sgpr32, 3 / $vgpr5 = COPY $sgpr4 / $exec_lo = S_MOV_B32 -1 / \
         $vgpr0 = V_MBCNT_LO_U32_B32_e64 -1, 0~ / $vgpr1 = COPY $vgpr0 / $exec_lo = S_MOV_B32 1 / \
         $exec_lo = S_MOV_B32 -1 / $sgpr6 = V_READFIRSTLANE_B32 $vgpr5~ / \
         $vgpr2 = V_ADD_U32_e32 $sgpr6, $vgpr1~ / SI_RETURN";
    let verdict = |after: &str| check(&before, &function(after)).map_err(|found| found.complaint);
    assert_eq!(verdict(after), Ok(()));
    let wrong_sgpr = after.replace("COPY $sgpr4", "COPY $sgpr5");
    assert_eq!(verdict(&wrong_sgpr), Err("on some path, an operand holds another value"));
    let (copy, narrow) = ("$vgpr1 = COPY $vgpr0", "$exec_lo = S_MOV_B32 1");
    let late_copy = after.replace(&format!("{copy} / {narrow}"), &format!("{narrow} / {copy}"));
    assert_eq!(verdict(&late_copy), Err("a vector is moved while lanes are off"));
}
