//! Has LLVM 22 judge the back end's output.

use std::collections::HashSet;

use toyc::{Emit, OptLevel};

use crate::native::Runtimes;
use crate::support::case::Case;
use crate::support::{configurations, emitting, options, try_compile};
use crate::tools::{Workspace, succeed};

const ASSEMBLE: &str = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -filetype=obj";
const LLC: &str = "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200";

const LIBRARY: &str = "__toyc_exit _sysy_starttime _sysy_stoptime \
    getint getch getfloat getarray getfarray putint putch putfloat putarray putfarray \
    get_int get_char get_float get_int_array get_float_array \
    put_int put_char put_float put_int_array put_float_array";

/// Defines every symbol that an assembly file may leave undefined.
pub fn build_stubs(workspace: &Workspace) -> Result<String, String> {
    let stub = |name| format!(".globl {name}\n.hidden {name}\n{name}: s_setpc_b64 s[30:31]\n");
    let stubs: String = LIBRARY.split_whitespace().map(stub).collect();
    workspace.write("stubs.s", format!(".amdhsa_code_object_version 5\n{stubs}"));
    workspace.run(&format!("{ASSEMBLE} stubs.s -o stubs.o"))
}

/// The assembly must assemble and link, and its computed addresses must come out right.
pub fn check_assembly(case: &Case, runtimes: &Runtimes) -> Result<(), String> {
    let workspace = Workspace::new();
    for options in configurations(case.dialect) {
        let assembly = try_compile(&case.source, &options)?;
        workspace.write("prog.s", &assembly);
        workspace
            .run(&format!("{ASSEMBLE} --fatal-warnings --save-temp-labels prog.s -o prog.o"))?;
        let mut linker = workspace.command(
            "ld.lld-22 -shared -Bsymbolic --no-undefined --discard-none prog.o -o prog.so",
        );
        succeed(linker.arg(runtimes.gpu()))?;
        check_computed_addresses(&assembly, &workspace.run("llvm-objdump-22 -d -t prog.so")?)?;
    }
    Ok(())
}

/// The addend in `label@rel32@lo+N` depends on the sizes of instructions. This redoes the sum
/// with the linked code's own numbers, where the simulator could share a mistake with the compiler.
fn check_computed_addresses(assembly: &str, dump: &str) -> Result<(), String> {
    let hex = |text: &str| u64::from_str_radix(text, 16).ok();
    let symbol = |line| {
        Some((hex(str::split_whitespace(line).next()?)?, str::split_whitespace(line).last()?))
    };
    let symbols: HashSet<(u64, &str)> = dump.lines().filter_map(symbol).collect();
    let mut labels =
        assembly.lines().filter_map(|line| line.split_once("@rel32@lo")?.0.rsplit(' ').next());

    let mut address = 0u64;
    for (inst, encoding) in dump.lines().filter_map(|line| line.split_once("// ")) {
        let words: Vec<u64> = encoding.split([':', ' ']).filter_map(hex).collect();
        match (inst.split_whitespace().next(), &words[..]) {
            (Some("s_getpc_b64"), &[here, _]) => address = here + 4,
            (Some("s_add_co_u32"), &[_, _, low]) => address += low,
            (Some("s_add_co_ci_u32"), &[_, _, high]) => {
                let (target, label) =
                    (address.wrapping_add(high << 32), labels.next().unwrap_or_default());
                if !symbols.contains(&(target, label)) {
                    return Err(format!("the address of {label} comes out as {target:#x}"));
                }
            }
            _ => {}
        }
    }
    labels.next().map_or(Ok(()), |label| {
        Err(format!("the linked code never computes the address of {label}"))
    })
}

/// LLVM must accept the final MIR, and its own passes must find no wait missing from it.
pub fn check_waits(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    for (level, max_vgprs) in [(OptLevel::O0, 256), (OptLevel::O1, 12)] {
        let mir = try_compile(
            &case.source,
            &emitting(Emit::Mir, &options(level, max_vgprs, case.dialect)),
        )?;
        workspace.write("prog.mir", &mir);
        let passes = "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";
        let checked = workspace
            .run(&format!("{LLC} -verify-machineinstrs -run-pass={passes} prog.mir -o -"))?;
        let is_wait = |line: &&str| {
            ["S_WAIT_LOADCNT ", "S_WAITCNT_DEPCTR ", "S_NOP ", "V_NOP"]
                .iter()
                .any(|wait| line.contains(wait))
        };
        let [ours, theirs] = [&mir, &checked].map(|text| text.lines().filter(is_wait).count());
        if theirs > ours {
            return Err(format!("-{level:?}: LLVM adds {} waits", theirs - ours));
        }
    }
    Ok(())
}

/// LLVM must accept the MIR between the passes too.
pub fn check_stages(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    let mut options = options(OptLevel::O1, 12, case.dialect);
    for pass in ["isel", "amdgpu-mark-last-scratch-load"] {
        options.stop_after = Some(pass.into());
        workspace.write("prog.mir", try_compile(&case.source, &options)?);
        workspace
            .run(&format!("{LLC} -verify-machineinstrs -run-pass=none prog.mir -o /dev/null"))?;
    }
    Ok(())
}
