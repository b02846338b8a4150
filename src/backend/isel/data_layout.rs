//! Lays out the program's addressable memory:
//!
//! ```text
//! 0: margin | globals, smallest first | arguments for `...` | stack of local arrays, growing upward | margin
//! ```
//!
//! It is all one zero-filled section, so every global's address is a constant, and a large array
//! takes no room in the file. Local arrays are here because scratch has only 2 MiB.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::{BlockId, FuncId, GlobalId, InstId, InstKind, Module, Value};
use crate::mir::{Data, DataObject};
use crate::runtime::RECURSION_RESERVE;
use crate::support::id::{PrimaryMap, SecondaryMap};

/// Programs that read just outside an array get away with it elsewhere, and so they do here.
pub(super) const MARGIN: u64 = 4096;
/// A program that has null pointers gets a wider first margin, so that the simulator also notices
/// a member or an element that is far from the start.
const MARGIN_AFTER_NULL: u64 = 1 << 20;

/// Each function's part of the array stack.
pub(super) struct ArrayFrames {
    /// Where each alloca is in its function's part.
    pub offsets: FxHashMap<(FuncId, InstId), u64>,
    pub sizes: SecondaryMap<FuncId, u64>,
    /// Whether the function, or anything that it calls, has a part.
    pub is_user: SecondaryMap<FuncId, bool>,
    /// Where a call puts its arguments for `...`. The library never calls back, so one place is enough.
    pub variadic_area: u32,
}

pub(super) fn lay_out_data(module: &Module) -> Result<(Data, ArrayFrames)> {
    // Whatever has an address has whole words to itself.
    let bytes = |ty| module.types.size(ty).max(1).next_multiple_of(4);
    let too_large = "the program's variables need more than 4 GiB of memory";

    // Small globals come first, where the 24-bit offset of a load or store reaches them.
    let mut by_size: Vec<GlobalId> = module.globals.keys().collect();
    by_size.sort_by_key(|&id| bytes(module.globals[id].ty));
    let object = |name: &str| DataObject { name: name.into(), address: 0 };
    let mut globals: PrimaryMap<_, _> =
        module.globals.values().map(|global| object(&global.name)).collect();
    let mut has_null = false;
    module.for_each_value(|value| has_null |= matches!(value, Value::Null(_)));
    let mut next = if has_null { MARGIN_AFTER_NULL } else { MARGIN };
    for &id in &by_size {
        let global = &module.globals[id];
        let address = next.next_multiple_of(module.types.variable_align(global.ty, global.align));
        next = address + bytes(global.ty);
        u32::try_from(next).map_err(|_| Code::DataTooLarge.at(global.span, too_large))?;
        globals[id].address = address as u32;
    }
    let initial_values = initial_words(module, &by_size, &globals);
    let variadic_area = next as u32;
    next += 8 * most_further_arguments(module);

    let mut stack_align = 4;
    let mut offsets = FxHashMap::default();
    let mut sizes: SecondaryMap<FuncId, u64> = SecondaryMap::new();
    for (id, function) in module.functions.iter().filter(|(_, function)| !function.is_declaration())
    {
        let is_variable = function.local_variables(module);
        for (inst, data) in
            function.insts_of(BlockId::ENTRY).filter(|&(inst, _)| !is_variable[inst])
        {
            if let InstKind::Alloca(ty, align) = data.kind {
                let align = module.types.variable_align(ty, align);
                let offset =
                    *offsets.entry((id, inst)).or_insert(sizes[id].next_multiple_of(align));
                (sizes[id], stack_align) = (offset + bytes(ty), stack_align.max(align));
            }
        }
    }
    sizes
        .values_mut()
        .chain([&mut next])
        .for_each(|size| *size = size.next_multiple_of(stack_align));

    let graph = module.call_graph();
    let needed = next + graph.deepest_stack(|id| sizes[id]) + MARGIN;
    let needed = u32::try_from(needed)
        .map_err(|_| Diagnostic::error(too_large).or_code(Code::DataTooLarge))?;
    let reserve =
        if graph.has_recursion && !offsets.is_empty() { RECURSION_RESERVE as u32 } else { 0 };
    let data = Data {
        globals,
        array_stack: next as u32,
        size: needed.saturating_add(reserve) & !3,
        initial_values,
    };
    let is_user = graph.reaches(|id| sizes[id] > 0);
    Ok((data, ArrayFrames { offsets, sizes, is_user, variadic_area }))
}

/// The address and the bits of each word that does not start as zero.
fn initial_words(
    module: &Module,
    order: &[GlobalId],
    globals: &PrimaryMap<GlobalId, DataObject>,
) -> Vec<(u32, u32)> {
    let mut words: Vec<(u32, u32)> = Vec::new();
    for &id in order {
        for piece in &module.globals[id].initial {
            let bits = match piece.value {
                Value::Global(target) => {
                    globals[target].address.wrapping_add_signed(piece.addend).into()
                }
                number => number.all_bits().unwrap_or(0),
            };
            let bytes = bits.to_le_bytes().into_iter().take(piece.size(&module.types) as usize);
            for (at, byte) in
                (globals[id].address + piece.offset..).zip(bytes).filter(|&(_, byte)| byte != 0)
            {
                let (word, bits) = (at & !3, u32::from(byte) << (8 * (at % 4)));
                match words.last_mut().filter(|last| last.0 == word) {
                    Some(last) => last.1 |= bits,
                    None => words.push((word, bits)),
                }
            }
        }
    }
    words
}

fn most_further_arguments(module: &Module) -> u64 {
    let insts = module.definitions().flat_map(|function| function.all_insts());
    let counts = insts.filter_map(|(_, inst)| match &inst.kind {
        call @ InstKind::Call { args, .. } => {
            Some(args.len() - module.functions[call.callee()?].params.len())
        }
        _ => None,
    });
    counts.max().unwrap_or(0) as u64
}
