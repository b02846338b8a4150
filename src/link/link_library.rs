//! Gives a program the C library, and the start that C promises it.
//!
//! ```text
//! declare i64 @strlen(ptr)            =>    define i64 @strlen(ptr %text) { ... }
//! ```
//!
//! Input, output and mathematics are the engines' own. The rest is written in C, in
//! `runtime/libc`, and toyc compiles it like any other file. A SysY program needs none of this.

use super::linker;
use super::printed_pointers;
use crate::dialect::Dialect;
use crate::frontend;
use crate::ir::{self, Linkage, MemoryOp, Module, Type, Value};
use crate::ir_analysis::linear::Linear;
use crate::opt::mem2reg;
use crate::runtime::{self, Provider, libc, library_function};
use crate::support::source::{Source, Span};

fn compile(text: &str) -> Module {
    let source = Source::new("libc.c", text);
    let arena = bumpalo::Bump::new();
    let checked = frontend::analyze(&source, source.first(), &arena, Dialect::C, false)
        .expect("the library is valid C");
    let mut module = frontend::lower(&checked, &source);
    mem2reg::run(&mut module, &mut Default::default());
    module.map_spans(|_| Span::default());
    module
}

/// The files of the library that define `names`.
fn library(names: &[&str], is_wanted: fn(Provider) -> bool) -> Module {
    let mut module = compile(&libc::source_of(names));
    for function in module.functions.values_mut() {
        let known = library_function(function.name.trim_end_matches(".1"));
        if let Some(known) = known.filter(|known| !is_wanted(known.provider)) {
            *function = ir::Function {
                pointer_ty: function.pointer_ty,
                ..ir::Function::declared(known.name, &function.signature())
            };
        }
        function.is_internal = !function.is_declaration();
    }
    module.globals.values_mut().for_each(|global| global.linkage = Linkage::Internal);
    module
}

pub(crate) fn run(module: &mut Module) {
    if module.functions.values().any(prints) {
        printed_pointers::wrap(module, |module, caller, callee, args| {
            let callee = &module.functions[callee];
            let format = args.get(callee.params.len().wrapping_sub(1)).filter(|_| prints(callee));
            callee.is_declaration()
                && format.is_some_and(|&format| constant_text(module, caller, format).is_none())
        });
    }
    link(
        module,
        |_| true,
        |name| match MemoryOp::of(name) {
            Some(MemoryOp::Move) => Some("__toyc_move"),
            Some(MemoryOp::Set) => Some("__toyc_set"),
            None if name == printed_pointers::HELPER => Some(name),
            None => written_in_c(name, |provider| provider != Provider::Engine),
        },
    )
}

/// The interpreter has a heap of its own, and copies memory itself, so that it can check both.
pub(crate) fn for_interpreter(module: &mut Module) {
    link(
        module,
        |provider| provider == Provider::C,
        |name| written_in_c(name, |provider| provider == Provider::C),
    )
}

fn written_in_c(name: &str, is_wanted: fn(Provider) -> bool) -> Option<&str> {
    match library_function(name) {
        Some(known) => is_wanted(known.provider).then(|| known.plain_name()),
        None => runtime::STREAMS.contains(&name).then_some(name),
    }
}

/// `provider` names the library's definition for what the program imports, if it is to have one.
fn link(module: &mut Module, is_wanted: fn(Provider) -> bool, provider: fn(&str) -> Option<&str>) {
    super::variable_arrays::release_at_returns(module);
    let has_handlers = imports(module).any(|name| name == "atexit");
    let mut is_mistyped = give_main_a_result(module);
    add_start(module, has_handlers);
    let provider = as_provider(|name| match name {
        "exit" if has_handlers => Some("__toyc_exit_after_handlers"),
        _ => provider(name),
    });
    let needed = Vec::from_iter(imports(module).filter_map(provider));
    if !needed.is_empty() {
        *module = linker::link_library(module, &library(&needed, is_wanted), provider);
    }
    super::variadic::expand(module);
    is_mistyped |= correct_declarations(module);
    if is_mistyped || module.functions.values().any(prints) {
        module.make_names_distinct();
        module.fit_calls_with(formatted_integers);
    }
}

/// Tells Rust that the result lives as long as the argument, which it does not infer for a closure.
fn as_provider<F: Fn(&str) -> Option<&str>>(provider: F) -> F {
    provider
}

fn imports(module: &Module) -> impl Iterator<Item = &str> {
    let globals = module.globals.values().filter(|it| it.linkage == Linkage::Imported);
    let functions = module.functions.values().filter(|it| it.is_declaration());
    globals.map(|it| &*it.name).chain(functions.map(|it| &*it.name))
}

fn prints(function: &ir::Function) -> bool {
    function.is_variadic && function.name.ends_with("printf")
}

/// `printf("%d", strlen(s))` is wrong, but works on x86-64, where every argument has 8 bytes. On the
/// GPU it would shift those after it. So an integer gets the width that a constant format says.
/// A pointer that is printed as a number becomes one.
fn formatted_integers(
    module: &Module,
    caller: &ir::Function,
    callee: ir::FuncId,
    args: &[Value],
) -> Vec<Option<Type>> {
    let format = args.last().filter(|_| prints(&module.functions[callee]));
    let text = format.and_then(|&format| constant_text(module, caller, format));
    frontend::printed_integers(&text.unwrap_or_default())
}

fn constant_text(module: &Module, caller: &ir::Function, pointer: Value) -> Option<Vec<u32>> {
    let Linear { root: Value::Global(id), offset, terms, .. } =
        Linear::of(&module.types, caller, pointer)
    else {
        return None;
    };
    let byte =
        |offset: i32| module.initial_value(id, offset.try_into().ok()?, Type::I8)?.all_bits();
    let text = (offset..).map_while(|at| byte(at).filter(|&byte| byte != 0));
    (terms.is_empty() && module.globals[id].is_constant)
        .then(|| text.map(|byte| byte as u32).collect())
}

/// Returns whether the program had a wrong idea of any function.
fn correct_declarations(module: &mut Module) -> bool {
    let mut is_any_wrong = false;
    for id in module.functions.keys() {
        let own = &module.functions[id];
        let Some(known) = library_function(&own.name).filter(|_| own.is_declaration()) else {
            continue;
        };
        let right = module.library_declaration(known);
        let own = &module.functions[id];
        let shape = |function: &ir::Function| {
            let types = function.params.iter().map(|param| param.ty).chain([function.result]);
            let types = types.map(|ty| if module.types.is_pointer(ty) { Type::PTR } else { ty });
            (types.collect::<Vec<_>>(), function.is_variadic)
        };
        if shape(own) != shape(&right) {
            module.functions[id] =
                ir::Function { pointer_ty: own.pointer_ty, span: own.span, ..right };
            is_any_wrong = true;
        }
    }
    is_any_wrong
}

/// A `void` `main`, as cminus-f has it, returns 0. Returns whether it was one.
fn give_main_a_result(module: &mut Module) -> bool {
    let main = module.main().map(|main| &mut module.functions[main]);
    let Some(main) = main.filter(|main| main.result == Type::VOID) else { return false };
    main.result = Type::I32;
    for inst in main.insts.values_mut() {
        if let ir::InstKind::Return(value) = &mut inst.kind {
            *value = Some(Value::Int(0));
        }
    }
    true
}

/// Puts the `main` of `start.c` in front of one that has parameters, or that must end in `exit`.
fn add_start(module: &mut Module, has_handlers: bool) {
    let needs_start =
        |&main: &ir::FuncId| has_handlers || !module.functions[main].params.is_empty();
    let Some(main) = module.main().filter(needs_start) else { return };
    let end = if has_handlers { "exit" } else { "return" };
    let mut start = compile(&format!("#define END {end}\n{}", libc::START));
    // With a dot, the name can be no other function's.
    let own = start.functions.values_mut().filter(|it| it.name == "own_main");
    own.chain([&mut module.functions[main]]).for_each(|it| it.name = "main.own".into());
    module.functions[main].is_internal = false;
    *module = linker::link(&[std::mem::take(module), start]).expect("the two share no other name");
}

#[test]
fn each_function_of_the_library_comes_with_all_that_it_calls() {
    let all = libc::all_names();
    assert!(all.len() > 90 && !libc::source_of(&["strlen"]).contains("strtok"));
    for name in &all {
        let module = compile(&libc::source_of(&[name]));
        assert!(module.definitions().any(|it| it.name.trim_end_matches(".1") == *name), "{name}");
        for callee in module.definitions().flat_map(ir::Function::callees) {
            let callee = &module.functions[callee];
            assert!(
                !callee.is_declaration() || !all.contains(&&*callee.name),
                "{name}: {}",
                callee.name
            );
        }
    }
}
