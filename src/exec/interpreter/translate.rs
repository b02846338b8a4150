//! Makes a [`Program`] of a module: a place in memory for each global, and code for each function.

use super::code::{Object, Program, Routine, Storage};
use super::flatten::flatten;
use super::memory::{FIRST_OBJECT, variable};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::{FuncId, Inst, InstKind, Module};
use crate::runtime::{STACK_TAKE_SYMBOL, libc};
use crate::support::id::PrimaryMap;
use crate::support::source::{Source, Span};

/// The extra bytes of local arrays for a program that recurses.
const RECURSION_RESERVE: u64 = 256 << 20;
const MAX_BYTES: u64 = 4 << 30;

pub(super) fn translate(module: Module, source: &Source, has_breakpoints: bool) -> Result<Program> {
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
        open_calls: Vec::new(),
        objects: vec![Object::default()],
        locals: Vec::new(),
        stack: 0..0,
        shared_variables: Vec::new(),
        is_buaa: false,
        has_breakpoints,
    };
    module.check_globals_are_defined()?;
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
    let mut next = FIRST_OBJECT;
    for global in module.globals.values() {
        let storage = if global.is_constant { Storage::Constant } else { Storage::Global };
        let layout = (global.ty, global.align);
        let object = variable(&module.types, layout, program.origins.len(), storage);
        let start = object.aligned(next);
        program.origins.push(global.span);
        program.objects.push(Object { base: start, start, ..object });
        program.shared_variables.extend(libc::shared_variable(&global.name).map(|it| (it, start)));
        next = start + object.room();
    }
    let graph = module.call_graph();
    let locals = graph.deepest_stack(|id| {
        let bytes = |(_, inst): (_, &Inst)| match inst.kind {
            InstKind::Alloca(ty, align) => {
                let padding = module.types.variable_align(ty, align).saturating_sub(4);
                padding + module.types.size(ty).next_multiple_of(4)
            }
            _ => 0,
        };
        module.functions[id].all_insts().map(bytes).sum()
    });
    if next + locals > MAX_BYTES {
        return Err(Diagnostic::error("the program's variables need more than 4 GiB of memory")
            .or_code(Code::DataTooLarge));
    }
    let has_variable_arrays = module.declaration_of(STACK_TAKE_SYMBOL).is_some();
    let reserve =
        if graph.has_recursion || has_variable_arrays || !module.address_taken().is_empty() {
            RECURSION_RESERVE
        } else {
            0
        };
    program.stack = next..next + locals + reserve;
    Ok(())
}
