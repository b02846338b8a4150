//! Lays out the program's addressable memory:
//!
//! ```text
//! 0: margin | globals, smallest first | stack of local arrays, growing upward | margin
//! ```
//!
//! It is all one zero-filled section, so every global's address is a constant, and a large array
//! takes no room in the file. Local arrays are here because scratch has only 2 MiB.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::{BlockId, FuncId, GlobalId, InstId, InstKind, Module};
use crate::mir::{Data, DataObject};
use crate::support::id::{PrimaryMap, SecondaryMap};

/// Programs that read just outside an array get away with it elsewhere, and so they do here.
pub(super) const MARGIN: u64 = 4096;
/// The extra array stack for a recursive program, whose depth is not known.
const RECURSION_RESERVE: u64 = 256 << 20;

/// Each function's part of the array stack.
pub(super) struct ArrayFrames {
    /// Where each alloca is in its function's part.
    pub offsets: FxHashMap<(FuncId, InstId), u64>,
    pub sizes: SecondaryMap<FuncId, u64>,
    /// Whether the function, or anything that it calls, has a part.
    pub is_user: SecondaryMap<FuncId, bool>,
}

pub(super) fn lay_out_data(module: &Module) -> Result<(Data, ArrayFrames)> {
    let bytes = |ty| 4 * module.types.words(ty);
    let too_large = "the program's variables need more than 4 GiB of memory";

    // Small globals come first, where the 24-bit offset of a load or store reaches them.
    let mut by_size: Vec<GlobalId> = module.globals.keys().collect();
    by_size.sort_by_key(|&id| bytes(module.globals[id].ty));
    let object = |name: &str| DataObject { name: name.into(), address: 0 };
    let mut globals: PrimaryMap<_, _> =
        module.globals.values().map(|global| object(&global.name)).collect();
    let mut initial_values = Vec::new();
    let mut next = MARGIN as u32;
    for id in by_size {
        let (global, address) = (&module.globals[id], next);
        next = u32::try_from(u64::from(address) + bytes(global.ty))
            .map_err(|_| Code::DataTooLarge.at(global.span, too_large))?;
        globals[id].address = address;
        initial_values.extend(
            global
                .initial
                .iter()
                .filter_map(|piece| Some((address + piece.offset, piece.value.bits()?))),
        );
    }

    let mut offsets = FxHashMap::default();
    let mut sizes: SecondaryMap<FuncId, u64> = SecondaryMap::new();
    for (id, function) in module.functions.iter().filter(|(_, function)| !function.is_declaration())
    {
        let is_variable = function.local_variables(module);
        for (inst, data) in
            function.insts_of(BlockId::ENTRY).filter(|&(inst, _)| !is_variable[inst])
        {
            if let InstKind::Alloca(ty, _) = data.kind {
                offsets.insert((id, inst), sizes[id]);
                sizes[id] += bytes(ty);
            }
        }
    }

    let graph = module.call_graph();
    let needed = u64::from(next) + graph.deepest_stack(|id| sizes[id]) + MARGIN;
    let needed = u32::try_from(needed)
        .map_err(|_| Diagnostic::error(too_large).or_code(Code::DataTooLarge))?;
    let reserve =
        if graph.has_recursion && !offsets.is_empty() { RECURSION_RESERVE as u32 } else { 0 };
    let data = Data {
        globals,
        array_stack: next,
        size: needed.saturating_add(reserve) & !3,
        initial_values,
    };
    let is_user = graph.reaches(|id| sizes[id] > 0);
    Ok((data, ArrayFrames { offsets, sizes, is_user }))
}
