//! A module's *symbols* are its globals and its functions: what has a name with `@`.

use rustc_hash::FxHashSet;

use super::{FuncId, Function, Linkage, MemoryOp, Module, Value};
use crate::analysis::call_graph::CallGraph;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::runtime::{STREAMS, library_function};
use crate::support::source::Span;

pub(crate) fn never_defined(name: &str, span: Span) -> Diagnostic {
    Code::NeverDefined
        .at(span, format!("`@{name}` is neither defined here nor in the runtime library"))
}

impl Module {
    pub fn declaration_of(&self, name: &str) -> Option<FuncId> {
        let is_wanted = |function: &Function| function.name == name && function.is_declaration();
        self.functions.keys().find(|&id| is_wanted(&self.functions[id]))
    }

    pub fn main(&self) -> Option<FuncId> {
        let is_main = |function: &Function| function.name == "main" && !function.is_declaration();
        self.functions.keys().find(|&id| is_main(&self.functions[id]))
    }

    pub fn call_graph(&self) -> CallGraph<FuncId> {
        CallGraph::new(self.functions.values().map(Function::callees))
    }

    /// Visits the operands of all instructions, and the initial values of all globals.
    pub fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        self.globals
            .values()
            .flat_map(|global| &global.initial)
            .for_each(|piece| visit(piece.value));
        let insts = self.definitions().flat_map(Function::all_insts);
        insts.for_each(|(_, inst)| inst.kind.for_each_operand(&mut visit));
    }

    pub fn for_each_value_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        self.globals
            .values_mut()
            .flat_map(|global| &mut global.initial)
            .for_each(|piece| visit(&mut piece.value));
        for function in self.functions.values_mut() {
            for &id in function.blocks.values().flat_map(|block| &block.insts) {
                function.insts[id].kind.for_each_operand_mut(&mut visit);
            }
        }
    }

    /// The functions that a pointer may lead to, in order.
    pub fn address_taken(&self) -> Vec<FuncId> {
        let mut taken = std::collections::BTreeSet::new();
        self.for_each_value(|value| {
            if let Value::Function(id) = value {
                taken.insert(id);
            }
        });
        taken.into_iter().collect()
    }

    /// `main`, unless the module needs something that only another file can have. That file could
    /// use anything here.
    pub fn main_of_whole_program(&self) -> Option<FuncId> {
        let is_supplied = |name: &str| {
            library_function(name).is_some_and(|it| it.only_in.is_none())
                || MemoryOp::of(name).is_some()
        };
        let is_whole =
            self.functions.values().all(|it| !it.is_declaration() || is_supplied(&it.name))
                && self
                    .globals
                    .values()
                    .all(|it| it.linkage != Linkage::Imported || STREAMS.contains(&&*it.name));
        self.main().filter(|_| is_whole)
    }

    /// For a program that is to run, or to get its addresses.
    pub fn check_globals_are_defined(&self) -> Result<()> {
        let mut missing = None;
        if self.globals.values().any(|global| global.linkage == Linkage::Imported) {
            self.for_each_value(|value| match value {
                Value::Global(id) if self.globals[id].linkage == Linkage::Imported => {
                    missing = missing.or(Some(id))
                }
                _ => {}
            });
        }
        missing
            .map_or(Ok(()), |id| Err(never_defined(&self.globals[id].name, self.globals[id].span)))
    }

    /// The globals and functions whose linkage is wanted, each with its name and its place.
    pub fn symbols(
        &self,
        is_wanted: impl Fn(Linkage) -> bool,
    ) -> impl Iterator<Item = (Value, &str, Span)> {
        let globals = self
            .globals
            .iter()
            .map(|(id, it)| (it.linkage, (Value::Global(id), &*it.name, it.span)));
        let functions = self
            .functions
            .iter()
            .map(|(id, it)| (it.linkage(), (Value::Function(id), &*it.name, it.span)));
        globals
            .chain(functions)
            .filter(move |(linkage, _)| is_wanted(*linkage))
            .map(|(_, symbol)| symbol)
    }

    /// For a module that is not the first in its source, or is no part of it.
    pub fn map_spans(&mut self, change: impl Fn(Span) -> Span) {
        let apply = |span: &mut Span| *span = if span.is_empty() { *span } else { change(*span) };
        self.globals.values_mut().for_each(|global| apply(&mut global.span));
        for function in self.functions.values_mut() {
            apply(&mut function.span);
            function.insts.values_mut().for_each(|inst| apply(&mut inst.span));
            function.looping_allocas.iter_mut().flatten().for_each(apply);
        }
    }

    /// Where two symbols have one name, the one that the outside world knows keeps it.
    pub fn make_names_distinct(&mut self) {
        let globals = self.globals.values_mut().map(|it| (it.linkage, &mut it.name));
        let mut names: Vec<_> = globals
            .chain(self.functions.values_mut().map(|it| (it.linkage(), &mut it.name)))
            .collect();
        names.sort_by_key(|(linkage, _)| {
            [Linkage::Imported, Linkage::External].iter().position(|it| it == linkage).unwrap_or(2)
        });
        let mut taken = FxHashSet::default();
        names.retain(|(_, name)| !taken.insert(name.to_string()));
        let mut suffixes = 2..;
        for (_, name) in names {
            let mut candidates = suffixes.by_ref().map(|suffix| format!("{name}.{suffix}"));
            *name = candidates
                .find(|candidate| taken.insert(candidate.clone()))
                .expect("there is no end to the suffixes");
        }
    }
}

impl Function {
    fn linkage(&self) -> Linkage {
        match (self.is_declaration(), self.is_internal) {
            (true, _) => Linkage::Imported,
            (_, true) => Linkage::Internal,
            _ => Linkage::External,
        }
    }
}
