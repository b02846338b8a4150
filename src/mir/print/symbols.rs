//! The IR module at the top of a MIR file. It declares the symbols, and records the target and the
//! layout of memory in a form that LLVM reads too.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::mir::{Cpu, DATA_SYMBOL, Data, INITIAL_VALUES_SYMBOL, Module, Target};
use crate::runtime::ARRAY_STACK_SYMBOL;
use crate::support::text::separated;

pub(super) fn ir_module(module: &Module) -> impl Display {
    from_fn(move |f| {
        writeln!(f, "  target triple = \"amdgcn-amd-amdhsa\"")?;
        write_data(f, &module.data)?;
        for function in module.functions.values() {
            let convention = if function.is_kernel { "amdgpu_kernel " } else { "" };
            if function.is_declaration() {
                writeln!(f, "  declare hidden void @{}()", function.name)?;
            } else {
                writeln!(f, "  define {convention}void @{}() #0 {{ unreachable }}", function.name)?;
            }
        }
        write_attributes(f, module.target)
    })
}

/// One array of bytes, and an alias for each part of it.
fn write_data(f: &mut Formatter<'_>, data: &Data) -> fmt::Result {
    let Data { globals, array_stack, size, initial_values } = data;
    writeln!(f, "  @{DATA_SYMBOL} = internal addrspace(1) global [{size} x i8] zeroinitializer")?;
    let parts = globals.values().map(|global| (global.name.as_str(), global.address));
    for (name, address) in parts.chain([(ARRAY_STACK_SYMBOL, *array_stack)]) {
        let pointer =
            format_args!("getelementptr (i8, ptr addrspace(1) @{DATA_SYMBOL}, i64 {address})");
        writeln!(f, "  @{name} = internal alias i32, {pointer}")?;
    }
    if !initial_values.is_empty() {
        let words = initial_values.iter().flat_map(|&(address, bits)| [address, bits]);
        let words = separated(words.map(|word| format!("i32 {}", word as i32)), ", ");
        let ty = format_args!("[{} x i32]", 2 * initial_values.len());
        writeln!(f, "  @{INITIAL_VALUES_SYMBOL} = internal addrspace(1) constant {ty} [{words}]")?;
    }
    Ok(())
}

fn write_attributes(f: &mut Formatter<'_>, target: Target) -> fmt::Result {
    // With a larger work-group LLVM would keep some of the 256 VGPRs out of use.
    write!(f, r#"  attributes #0 = {{ "amdgpu-flat-work-group-size"="1,1""#)?;
    if target.max_vgprs < Target::ALL_VGPRS {
        write!(f, r#" "amdgpu-num-vgpr"="{}""#, target.max_vgprs)?;
    }
    if target.cpu != Cpu::default() {
        write!(f, r#" "target-cpu"="{}""#, target.cpu.name())?;
    }
    writeln!(f, " }}")
}
