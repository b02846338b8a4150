//! The linker makes one module of several. A declaration becomes the definition of its name, if some
//! module has one. The result has opaque pointers, so files need not agree on what they point to.
//!
//! Symbols are copied as they are found to be needed, so a library gives only what is used.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Result};
use crate::ir::{
    Callee, CastOp, FuncId, Function, Global, InstKind, Linkage, MemoryOp, Module, Replacements,
    Type, TypeKind, Value,
};
use crate::support::source::Span;

/// A global or a function, in the module of this number.
type Symbol = (usize, Value);

pub(crate) fn link(modules: &[Module]) -> Result<Module> {
    let mut linker = Linker::new(modules.iter().collect());
    let mut exports: FxHashMap<&str, (Symbol, Span)> = FxHashMap::default();
    for (unit, module) in modules.iter().enumerate() {
        for (value, name, span) in module.symbols(|linkage| linkage == Linkage::External) {
            // The front end adds this to a name that a library has too.
            if let Some((_, first)) =
                exports.insert(name.strip_suffix(".1").unwrap_or(name), ((unit, value), span))
            {
                let error =
                    Code::Redefinition.at(span, format!("`{name}` is defined in two files"));
                return Err(error
                    .with_label(first, "first here")
                    .with_help("`static` gives each file its own"));
            }
        }
    }
    for (unit, module) in modules.iter().enumerate() {
        for (value, name, span) in module.symbols(|linkage| linkage == Linkage::Imported) {
            let Some(&(definition, there)) = exports.get(name) else { continue };
            if matches!(value, Value::Function(_)) != matches!(definition.1, Value::Function(_)) {
                let message =
                    format!("`{name}` is a function in one file, and a variable in another");
                return Err(Code::Redefinition.at(span, message).with_label(there, "defined here"));
            }
            if let (Value::Function(own), (other, Value::Function(id))) = (value, definition) {
                check_convention(&module.functions[own], &modules[other].functions[id])?;
            }
            linker.bindings.insert((unit, value), definition);
        }
    }
    Ok(linker.run(modules.len()))
}

/// toyc passes every structure by address, and clang passes a small one in registers.
fn check_convention(declaration: &Function, definition: &Function) -> Result<()> {
    let has_prototype = !(declaration.is_variadic && declaration.params.len() <= 1);
    if declaration.by_address == definition.by_address || !has_prototype {
        return Ok(());
    }
    let message = format!("two files disagree on how `{}` passes a structure", declaration.name);
    Err(Code::Redefinition
        .at(declaration.span, message)
        .with_label(definition.span, "defined here")
        .with_note(
            "toyc passes a structure by its address, and clang passes a small one in registers",
        )
        .with_help("pass a pointer instead, or give both files to the same compiler"))
}

/// `provider` names the library's definition for a declaration of either module, if it is to have one.
pub(super) fn link_library(
    program: &Module,
    library: &Module,
    provider: impl Fn(&str) -> Option<&str>,
) -> Module {
    let mut linker = Linker::new(vec![program, library]);
    let all = |linkage| linkage != Linkage::Imported;
    let offered: FxHashMap<&str, Value> = library
        .symbols(all)
        .map(|(value, name, _)| (name.strip_suffix(".1").unwrap_or(name), value))
        .collect();
    for (unit, module) in [program, library].into_iter().enumerate() {
        for (value, name, _) in module.symbols(|linkage| linkage == Linkage::Imported) {
            let is_same_kind =
                |it: &&Value| std::mem::discriminant(*it) == std::mem::discriminant(&value);
            let definition = provider(name).and_then(|name| offered.get(name)).filter(is_same_kind);
            linker.bindings.extend(definition.map(|&definition| ((unit, value), (1, definition))));
        }
    }
    linker.run(1)
}

struct Linker<'a> {
    modules: Vec<&'a Module>,
    bindings: FxHashMap<Symbol, Symbol>,
    out: Module,
    copies: FxHashMap<Symbol, Value>,
    /// What no module defines, by its name.
    imports: FxHashMap<(&'a str, bool), Value>,
    types: FxHashMap<(usize, Type), Type>,
    /// The copies whose contents still speak of their own module.
    pending: Vec<Symbol>,
}

impl<'a> Linker<'a> {
    fn new(modules: Vec<&'a Module>) -> Self {
        let mut out = Module::default();
        out.types.has_opaque_pointers = true;
        let (bindings, copies, imports, types) = Default::default();
        Linker { modules, bindings, out, copies, imports, types, pending: Vec::new() }
    }

    /// The first `whole` modules keep all that they define.
    fn run(mut self, whole: usize) -> Module {
        for unit in 0..whole {
            for (value, ..) in self.modules[unit].symbols(|linkage| linkage != Linkage::Imported) {
                self.symbol((unit, value));
            }
        }
        while let Some((unit, copy)) = self.pending.pop() {
            match copy {
                Value::Function(id) => self.translate_body(unit, id),
                Value::Global(id) => {
                    let mut pieces = std::mem::take(&mut self.out.globals[id].initial);
                    pieces.iter_mut().for_each(|piece| piece.value = self.value(unit, piece.value));
                    self.out.globals[id].initial = pieces;
                }
                _ => unreachable!("this is no symbol"),
            }
        }
        self.out.make_names_distinct();
        self.out.fit_calls();
        self.out
    }

    fn symbol(&mut self, symbol: Symbol) -> Value {
        let (unit, value) = self.bindings.get(&symbol).copied().unwrap_or(symbol);
        if let Some(&copy) = self.copies.get(&(unit, value)) {
            return copy;
        }
        let module = self.modules[unit];
        let import = match value {
            Value::Global(id) => Some((&*module.globals[id].name, false))
                .filter(|_| module.globals[id].linkage == Linkage::Imported),
            Value::Function(id) => Some((&*module.functions[id].name, true))
                .filter(|_| module.functions[id].is_declaration()),
            _ => None,
        };
        let copy = import
            .and_then(|key| self.imports.get(&key).copied())
            .unwrap_or_else(|| self.copy(unit, value));
        self.imports.extend(import.map(|key| (key, copy)));
        self.copies.insert((unit, value), copy);
        copy
    }

    fn copy(&mut self, unit: usize, value: Value) -> Value {
        let module = self.modules[unit];
        let copy = match value {
            Value::Global(id) => {
                let ty = self.ty(unit, module.globals[id].ty);
                Value::Global(self.out.globals.push(Global {
                    ty,
                    pointer_ty: Type::PTR,
                    ..module.globals[id].clone()
                }))
            }
            Value::Function(id) => {
                let mut function = module.functions[id].clone();
                function.params.iter_mut().for_each(|param| param.ty = self.ty(unit, param.ty));
                function.result = self.ty(unit, function.result);
                match MemoryOp::of(&function.name) {
                    Some(op) => Value::Function(self.out.memory_intrinsic(op)),
                    None => Value::Function(self.out.add_function(function)),
                }
            }
            _ => unreachable!("this is no symbol"),
        };
        self.pending.push((unit, copy));
        copy
    }

    fn translate_body(&mut self, unit: usize, id: FuncId) {
        let ids: Vec<_> = self.out.functions[id].all_insts().map(|(id, _)| id).collect();
        let (mut insts, mut casts) =
            (std::mem::take(&mut self.out.functions[id].insts), Replacements::default());
        for id in ids {
            let inst = &mut insts[id];
            inst.ty = self.ty(unit, inst.ty);
            inst.kind.for_each_operand_mut(|value| *value = self.value(unit, *value));
            match &mut inst.kind {
                InstKind::Alloca(ty, _) | InstKind::Gep { pointee: ty, .. } => {
                    *ty = self.ty(unit, *ty)
                }
                InstKind::Call { callee: Callee::Direct(callee), .. } => {
                    let Value::Function(copy) = self.symbol((unit, Value::Function(*callee)))
                    else {
                        unreachable!("a function is bound to a function")
                    };
                    *callee = copy;
                }
                // A circle of casts can only be in unreachable code, and stays.
                &mut InstKind::Cast { op: CastOp::BitCast, value }
                    if inst.ty == Type::PTR && casts.resolve(value) != Value::Inst(id) =>
                {
                    casts.insert(id, value)
                }
                _ => {}
            }
        }
        self.out.functions[id].insts = insts;
        casts.apply(&mut self.out.functions[id]);
    }

    fn value(&mut self, unit: usize, value: Value) -> Value {
        match value {
            Value::Global(_) | Value::Function(_) => self.symbol((unit, value)),
            Value::Null(ty) => Value::Null(self.ty(unit, ty)),
            Value::Undef(ty) => Value::Undef(self.ty(unit, ty)),
            Value::Vector(id) => {
                let module = self.modules[unit];
                let (lane, lanes) =
                    (module.types.lanes(module.vectors[id].ty).1, &module.vectors[id].lanes);
                self.out.vector_constant(lane, lanes.iter().copied())
            }
            _ => value,
        }
    }

    fn ty(&mut self, unit: usize, ty: Type) -> Type {
        let types = &self.modules[unit].types;
        let copy = match types.kind(ty) {
            TypeKind::Void | TypeKind::Int(_) | TypeKind::Float | TypeKind::Double => return ty,
            TypeKind::OpaquePointer | TypeKind::Pointer(_) | TypeKind::Function(_) => {
                return Type::PTR;
            }
            _ if let Some(&copy) = self.types.get(&(unit, ty)) => return copy,
            TypeKind::Array { len, element } => {
                let element = self.ty(unit, element);
                self.out.types.array_of(len, element)
            }
            TypeKind::Vector { len, element } => {
                let element = self.ty(unit, element);
                self.out.types.vector_of(len, element)
            }
            TypeKind::Struct(_) => {
                let fields: Vec<Type> =
                    types.fields(ty).iter().map(|field| self.ty(unit, field.ty)).collect();
                let own = types.structure(ty).expect("this is a structure");
                let Some(name) = &own.name else {
                    return self.out.types.literal_struct(&fields, own.is_packed);
                };
                let copy = self.out.types.declare_struct(name);
                self.out.types.define_struct(copy, &fields, own.is_packed);
                copy
            }
        };
        *self.types.entry((unit, ty)).or_insert(copy)
    }
}
