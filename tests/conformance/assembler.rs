//! Has LLVM 22 assemble and link the back end's output, and the simulator run LLVM's.

use std::collections::{BTreeSet, HashSet};

use crate::native::Runtimes;
use crate::support::case::Case;
use crate::support::tools::{Workspace, succeed};
use crate::support::{configurations, llvm, simulated_transcript, try_compile, unverified};

const ASSEMBLE: &str = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -filetype=obj";

const LIBRARY: &str = "__toyc_exit _sysy_starttime _sysy_stoptime \
    getint getch getfloat getarray getfarray putint putch putfloat putarray putfarray \
    get_int get_char get_float get_int_array get_float_array \
    put_int put_char put_float put_int_array put_float_array \
    printf fprintf sprintf snprintf scanf sscanf getchar putchar puts fputc ungetc feof exit abort _Exit \
    fopen freopen tmpfile fclose fgetc fputs fread fwrite fscanf fseek ftell ferror clearerr remove rename \
    __signbit frexp modf \
    sqrt sqrtf sin exp log pow floor ceil round lround fabs fabsf fmod atan2 isnan";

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
    let assemblies = configurations(case.dialect)
        .map(|options| try_compile(&case.source, &unverified(&options)));
    for assembly in assemblies.into_iter().collect::<Result<BTreeSet<_>, _>>()? {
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

    // `None` outside such a sum, where the same instructions add numbers of 64 bits.
    let mut address = None;
    for (inst, encoding) in dump.lines().filter_map(|line| line.split_once("// ")) {
        let words: Vec<u64> = encoding.split([':', ' ']).filter_map(hex).collect();
        match (inst.split_whitespace().next(), &words[..]) {
            (Some("s_getpc_b64"), &[here, _]) => address = Some(here + 4),
            (Some("s_add_co_u32"), &[_, _, low]) => address = address.map(|it| it + low),
            (Some("s_add_co_ci_u32"), &[_, _, high]) => {
                let Some(address) = address.take() else { continue };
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

/// Tests the simulator against code that toyc did not write.
pub fn check_llvms_assembly(case: &Case) -> Result<(), String> {
    // The exit status is left out, since LLVM's is anything if `main` has no `return`.
    let printed = |transcript: &str| {
        Vec::from_iter(transcript.split_whitespace().rev().skip(1).map(String::from))
    };
    for assembly in llvm::assemblies(case.source.text(), case.dialect)? {
        let found = simulated_transcript(&assembly, &case.input)?;
        if printed(&found) != printed(&case.expected) {
            return Err(format!("it gives:\n{found}"));
        }
    }
    Ok(())
}
