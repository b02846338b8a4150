//! Prints everything but the code: the program's memory, and what a launcher reads.

use std::fmt::{self, Formatter};

use super::symbols::symbol;
use crate::backend::stack::prologepilog;
use crate::mir::{DATA_SYMBOL, Data, INITIAL_VALUES_SYMBOL, Module};
use crate::runtime::{ARRAY_STACK_SYMBOL, GRANTED_SCRATCH, KERNEL_SYMBOL};

/// The runtime library may use any scalar register.
const SGPR_COUNT: u32 = 106;

pub(super) fn write_data(f: &mut Formatter<'_>, data: &Data) -> fmt::Result {
    writeln!(f, "\n\t.bss\n\t.p2align 8\n{DATA_SYMBOL}:")?;
    let mut labels: Vec<(u32, &str)> =
        data.globals.values().map(|global| (global.address, &*global.name)).collect();
    labels.sort_by_key(|&(address, _)| address);
    labels.push((data.array_stack, ARRAY_STACK_SYMBOL));
    let mut filled = 0;
    for (address, name) in labels {
        writeln!(
            f,
            "\t.zero {}\n{}: ; at {address} = {address:#x}",
            address - filled,
            symbol(name)
        )?;
        filled = address;
    }
    writeln!(f, "\t.zero {}", data.size - filled)?;

    writeln!(f, "\n\t.section .rodata,\"a\",@progbits")?;
    if !data.initial_values.is_empty() {
        writeln!(f, "\t.p2align 2\n{INITIAL_VALUES_SYMBOL}: ; address, value")?;
    }
    data.initial_values
        .iter()
        .try_for_each(|&(address, bits)| writeln!(f, "\t.long {address}, {}", bits as i32))
}

pub(super) fn write_kernel_description(f: &mut Formatter<'_>, module: &Module) -> fmt::Result {
    let vgpr_count = module.vgpr_count();
    let cpu = module.target.cpu.name();
    // As with LLVM, it is for the launcher to add a stack for recursion to the fixed size.
    let graph = module.call_graph();
    let is_dynamic = graph.has_recursion;
    let needed = prologepilog::scratch_needed(module, &graph);
    let scratch_size = if is_dynamic { needed.min(GRANTED_SCRATCH.into()) } else { needed };
    let dynamic_flag = u8::from(is_dynamic);
    write!(
        f,
        "\t.p2align 6
\t.amdhsa_kernel {KERNEL_SYMBOL}
\t\t.amdhsa_next_free_vgpr {vgpr_count}
\t\t.amdhsa_next_free_sgpr {SGPR_COUNT}
\t\t.amdhsa_wavefront_size32 1
\t\t.amdhsa_float_denorm_mode_32 3
\t\t.amdhsa_enable_private_segment 1
\t\t.amdhsa_private_segment_fixed_size {scratch_size}
\t\t.amdhsa_uses_dynamic_stack {dynamic_flag}
\t.end_amdhsa_kernel

\t.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--{cpu}
amdhsa.kernels:
  - .name: {KERNEL_SYMBOL}
    .symbol: {KERNEL_SYMBOL}.kd
    .kernarg_segment_size: 0
    .kernarg_segment_align: 4
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: {scratch_size}
    .uses_dynamic_stack: {is_dynamic}
    .wavefront_size: 32
    .sgpr_count: {SGPR_COUNT}
    .vgpr_count: {vgpr_count}
    .max_flat_workgroup_size: 1
...
\t.end_amdgpu_metadata
"
    )
}
