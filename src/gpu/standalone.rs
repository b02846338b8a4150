//! Rewrites the assembly that `-S` prints, so that it needs nothing but its launcher:
//!
//! - Each function of the runtime library gets a stub, which passes the call to the host.
//! - `__toyc_data` leaves the file, since the runtime would keep a copy of it on the host. The
//!   kernel asks the launcher for its address.
//! - In a recursive program each function first checks both stacks, which hardware does not.
//! - The descriptor counts the stubs' registers.
//!
//! `branch-relaxation` has left room in each function for what is added here.

use std::fmt::Write;

use super::{BEGIN, Manifest, OUT_OF_STACK};
use crate::exec::Executable;
use crate::exec::library::Native;
use crate::runtime::{
    ARRAY_STACK_SYMBOL, CType, DATA_SYMBOL, GRANTED_SCRATCH, KERNEL_SYMBOL, RECURSION_RESERVE,
};

const STUBS: &str = include_str!("stubs.s");
const STUB_VGPRS: u32 = 32;
/// The first variable, whatever its name.
pub(super) const FIRST_VARIABLE: &str = "first";

/// Those of the stubs.
const VARIABLES: &str = "\t.bss
\t.p2align 3
\t.globl __toyc_mailbox
\t.protected __toyc_mailbox
\t.type __toyc_mailbox,@object
\t.size __toyc_mailbox, 8
__toyc_mailbox: .zero 8
__toyc_asked: .zero 4
__toyc_queued: .zero 4
";

/// Follows the instruction that has put the address of [`BEGIN`] where that of the data belongs.
const ASK_FOR_DATA: &str = "\ts_wait_alu 0xff9e
\ts_swappc_b64 s[30:31], s[36:37]
\ts_wait_alu 0xff9e
\tv_readfirstlane_b32 s36, v0
\tv_readfirstlane_b32 s37, v1
\ts_wait_alu 0xf19f
";

pub(super) fn assembly(executable: &Executable, cpu: &str) -> Result<String, String> {
    let (original, imports, is_buaa) = executable.interface();
    let functions = imports.chain([BEGIN, OUT_OF_STACK]).map(String::from).collect();
    let (toyc_manifest, cpu) = (Manifest::VERSION, cpu.into());
    let mut manifest = Manifest { toyc_manifest, cpu, functions, is_buaa, ..Manifest::default() };

    let field = |name: &str| original.lines().find_map(|line| line.trim().strip_prefix(name));
    let number = |name| {
        let value = field(name).map_or(Ok(0), |value| value.trim().parse::<u32>());
        value.map_err(|_| format!("on a card, `{name}` must be a plain number"))
    };
    let (frames, is_recursive) =
        (number(".amdhsa_private_segment_fixed_size")?, number(".amdhsa_uses_dynamic_stack")? == 1);
    // `frames` counts each frame of the longest chain of calls once.
    manifest.scratch_bytes = if is_recursive { GRANTED_SCRATCH } else { frames };
    manifest.scratch_limit = GRANTED_SCRATCH.saturating_sub(frames);
    let vgprs = number(".amdhsa_next_free_vgpr")?.max(STUB_VGPRS);

    let text = take_data(original, &mut manifest);
    let array_stack = manifest.landmark(ARRAY_STACK_SYMBOL);
    let array_stack = array_stack.filter(|stack| stack.end - stack.start > RECURSION_RESERVE);
    let array_limit = array_stack.map_or(u32::MAX.into(), |stack| stack.start + RECURSION_RESERVE);

    let (mut out, mut function) = (String::new(), "");
    for (number, line) in text.lines().enumerate() {
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        let (word, rest) = code.split_once([' ', '\t']).unwrap_or((code, ""));
        let cpu = &manifest.cpu;
        _ = match word {
            ".amdgcn_target" => writeln!(out, "{indent}{word} \"amdgcn-amd-amdhsa--{cpu}\""),
            "amdhsa.target:" => writeln!(out, "{indent}{word} amdgcn-amd-amdhsa--{cpu}"),
            ".amdhsa_next_free_vgpr" | ".vgpr_count:" => writeln!(out, "{indent}{word} {vgprs}"),
            ".amdhsa_forward_progress" => Ok(()),
            ".end_amdhsa_kernel" => writeln!(out, "\t\t.amdhsa_forward_progress 1\n{line}"),
            _ if manifest.data_bytes > 0 && rest.contains(&format!("{DATA_SYMBOL}@rel32")) => {
                let ask = if rest.contains("@hi") { ASK_FOR_DATA } else { "" };
                write!(out, "{}\n{ask}", line.replace(DATA_SYMBOL, BEGIN))
            }
            _ => writeln!(out, "{line}"),
        };
        if word == ".type" {
            function = rest.strip_suffix(",@function").unwrap_or_default();
        } else if is_recursive
            && word.strip_suffix(':') == Some(function)
            && function != KERNEL_SYMBOL
        {
            out += &stack_check(number, manifest.scratch_limit, array_limit);
        }
    }
    Ok(out + &appendix(&manifest))
}

/// Returns the text without toyc's section of data, of which `manifest` gets the layout.
fn take_data(text: &str, manifest: &mut Manifest) -> String {
    let Some((before, rest)) = text.split_once(&format!("\n{DATA_SYMBOL}:")) else {
        return text.into();
    };
    let (data, after) = rest.split_at(rest.find("\t.section").unwrap_or(rest.len()));
    let mut is_open = false;
    for line in data.lines().map(str::trim) {
        let size = &mut manifest.data_bytes;
        if let Some(Ok(bytes)) = line.strip_prefix(".zero ").map(str::parse::<u64>) {
            *size += bytes;
            manifest
                .landmarks
                .last_mut()
                .filter(|_| is_open)
                .into_iter()
                .for_each(|it| it.1.end = *size);
        } else if let Some((label, _)) = line.split_once(':') {
            if manifest.landmarks.is_empty() {
                manifest.landmarks.push((FIRST_VARIABLE.into(), *size..*size));
            }
            // Linking may have given the name a suffix.
            let name = label.split('.').next().filter(|name| name.starts_with("__toyc_"));
            is_open = name.is_some();
            manifest.landmarks.extend(name.map(|name| (name.into(), *size..*size)));
        }
    }
    format!("{before}\n{after}")
}

/// It changes SCC, and passes s32 to the host if a stack is full.
fn stack_check(label: usize, scratch_limit: u32, array_limit: u64) -> String {
    format!(
        "\ts_cmp_gt_u32 s32, {scratch_limit}
\ts_cbranch_scc1 .Lfull{label}
\ts_cmp_le_u32 s38, {array_limit}
\ts_cbranch_scc1 .Lroom{label}
.Lfull{label}:
\ts_getpc_b64 s[0:1]
\ts_wait_alu 0xff9e
\ts_sext_i32_i16 s1, s1
\ts_add_co_u32 s0, s0, {OUT_OF_STACK}@rel32@lo+12
\ts_wait_alu 0xff9e
\ts_add_co_ci_u32 s1, s1, {OUT_OF_STACK}@rel32@hi+24
\tv_mov_b32_e32 v0, s32
\ts_wait_alu 0xff9e
\ts_setpc_b64 s[0:1]
.Lroom{label}:
"
    )
}

/// The stubs, their variables and the manifest.
fn appendix(manifest: &Manifest) -> String {
    let mut out = String::from("\n\t.text\n\t.p2align 2\n");
    for (number, name) in (1..).zip(&manifest.functions) {
        let stub = if only_prints(name) { "__toyc_post" } else { "__toyc_call" };
        _ = writeln!(out, "{name}:\n\tv_mov_b32_e32 v8, {number}\n\ts_branch {stub}");
    }
    // The processor fetches instructions ahead, so the code is padded as it is in every file.
    _ = write!(out, "{STUBS}\t.p2alignl 7, 0xbf9f0000\n\t.fill 96, 4, 0xbf9f0000\n{VARIABLES}");
    let json = serde_json::to_string(manifest).expect("the fields are numbers and names");
    out + &format!("\t.section .rodata,\"a\",@progbits\n\t.ascii {json:?}\n")
}

/// Whether the function prints one word, so that the program need not wait for it.
fn only_prints(name: &str) -> bool {
    Native::named(name).is_some_and(|native| {
        let takes_word = matches!(native.function.params, [CType::Int | CType::Float]);
        takes_word && (name.starts_with("put") || name.starts_with("output"))
    })
}
