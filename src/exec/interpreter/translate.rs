//! Makes a [`Program`] of a module: a place in memory for each global, and code for each function.

use super::code::{Array, Program, Routine};
use super::flatten::flatten;
use crate::analysis::call_graph::CallGraph;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::{FuncId, Function, Inst, InstKind, Module};
use crate::support::id::PrimaryMap;
use crate::support::source::{Source, Span};

/// As in toyc's own code, unchecked programs may stray a little from their arrays.
pub(super) const MARGIN: u32 = 1024;
/// The extra words of local arrays for a program that recurses.
const RECURSION_RESERVE: u64 = 1 << 26;
/// Addresses are signed, so that an index far out of range cannot wrap around into it.
const MAX_WORDS: u64 = 1 << 30;

pub(super) fn translate(module: Module, source: &Source) -> Result<Program> {
    let is_main = |&id: &FuncId| module.functions[id].name == "main";
    let main = module.definition_ids().into_iter().find(is_main);
    let mut program = Program {
        main: main.ok_or_else(|| {
            Diagnostic::no_main(module.definitions().map(|function| &*function.name))
        })?,
        module: Module::default(),
        source: source.clone(),
        routines: PrimaryMap::new(),
        code: Vec::new(),
        sites: Vec::new(),
        arguments: Vec::new(),
        blocks: Vec::new(),
        origins: vec![Span::default()],
        arrays: vec![Array::default()],
        stack: 0..0,
    };
    lay_out_memory(&module, &mut program)?;
    for (id, function) in &module.functions {
        let routine = match function.is_declaration() {
            true => Routine::default(),
            false => flatten(&module, id, &mut program)?,
        };
        program.routines.push(routine);
    }
    Ok(Program { module, ..program })
}

fn lay_out_memory(module: &Module, program: &mut Program) -> Result<()> {
    let mut next = u64::from(MARGIN);
    for global in module.globals.values() {
        let (len, origin) = (module.types.words(global.ty), program.origins.len() as u32);
        program.origins.push(global.span);
        program.arrays.push(Array {
            start: next as u32,
            len: len as u32,
            origin,
            is_constant: global.is_constant,
        });
        next += len;
    }
    let graph = CallGraph::new(module.functions.values().map(Function::callees));
    let locals = graph.deepest_stack(|id| {
        let words = |(_, inst): (_, &Inst)| match inst.kind {
            InstKind::Alloca(ty, _) => module.types.words(ty),
            _ => 0,
        };
        module.functions[id].all_insts().map(words).sum()
    });
    if next + locals > MAX_WORDS {
        return Err(Diagnostic::error("the program's variables need more than 4 GiB of memory")
            .or_code(Code::DataTooLarge));
    }
    let reserve = if graph.has_recursion { RECURSION_RESERVE } else { 0 };
    program.stack = next as u32..(next + locals + reserve) as u32;
    Ok(())
}
