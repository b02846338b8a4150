//! Passes the fields of a small structure in registers, where a call used to pass its address.
//!
//! ```text
//! int length(struct span *s)              int length(int from, int to)
//!   return s->to - s->from;         =>      return to - from;
//! ... length(&copy) ...                   ... length(copy.from, copy.to) ...
//! ```
//!
//! The front end passes every structure as the address of a copy, so this is mostly for those. The
//! function must only load from the parameter. Each caller must give it a local variable whose address
//! goes nowhere else, so that nothing can change it during the call. This needs the whole program. It
//! follows LLVM's ArgumentPromotion.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::sroa;
use crate::ir::{
    Builder, FuncId, Function, InstId, InstKind, Module, Param, Replacements, Type, Value,
};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::alias::is_in_bounds;

const MAX_FIELDS: usize = 8;

/// What a function loads through a parameter.
#[derive(Default)]
struct Fields {
    /// Each has its offset and its type.
    places: Vec<(i32, Type)>,
    /// Each with its index in `places`.
    loads: Vec<(InstId, usize)>,
}

/// By function and position.
type Promoted = BTreeMap<(FuncId, u32), Fields>;

pub(crate) fn run(module: &mut Module) {
    let Some(main) = module.main_of_whole_program() else { return };
    let mut promoted = Promoted::new();
    for (id, function) in module.functions.iter().filter(|&(id, it)| id != main && !it.is_variadic)
    {
        promoted.extend(read_params(module, function).map(|(position, it)| ((id, position), it)));
    }
    if promoted.is_empty() {
        return;
    }
    let taken = module.address_taken();
    promoted.retain(|(id, _), _| taken.binary_search(id).is_err());
    module.definitions().for_each(|caller| keep_private(module, caller, &mut promoted));
    if !promoted.is_empty() {
        module.each_function(|module, id, function| {
            Builder::rewrite_all(module, function, |out, inst| {
                out.pass_fields(inst, &promoted);
                true
            });
            receive_fields(function, id, &promoted);
        });
        // Now the copies need no address.
        sroa::run(module);
    }
}

/// How often the address of each variable is used, other than to load or to store.
fn count_escapes(function: &Function) -> FxHashMap<Value, usize> {
    let mut counts = FxHashMap::default();
    for (_, inst) in function.all_insts().filter(|&(id, _)| !function.is_traced_pointer(id)) {
        inst.kind.for_each_escaping_operand(|value| {
            *counts.entry(function.root(value)).or_default() += 1
        });
    }
    counts
}

/// The parameters through which `function` only loads, and from a few fixed places.
fn read_params(
    module: &Module,
    function: &Function,
) -> impl Iterator<Item = (u32, Fields)> + use<> {
    // `None` for one that is used in another way.
    let mut params: BTreeMap<u32, Option<Fields>> = BTreeMap::new();
    let has_pointers = function.params.iter().any(|param| module.types.is_pointer(param.ty));
    for (id, inst) in function.all_insts().take_while(|_| has_pointers) {
        let Some(address) = inst.kind.address() else { continue };
        let Value::Param(position) = function.root(address) else { continue };
        let sum = Linear::of(&module.types, function, address);
        let entry = params.entry(position).or_insert_with(|| Some(Fields::default()));
        let is_field =
            !inst.kind.has_effect() && sum.terms.is_empty() && module.types.lane(inst.ty).is_none();
        entry.take_if(|it| !is_field || it.places.len() > MAX_FIELDS);
        if let Some(Fields { places, loads }) = entry {
            let known = places.iter().position(|&place| place == (sum.offset, inst.ty));
            loads.push((id, known.unwrap_or(places.len())));
            places.extend(known.is_none().then_some((sum.offset, inst.ty)));
        }
    }
    params.retain(|_, fields| fields.as_ref().is_some_and(|it| it.places.len() <= MAX_FIELDS));
    let escapes = if params.is_empty() { FxHashMap::default() } else { count_escapes(function) };
    let kept = params
        .into_iter()
        .filter(move |&(position, _)| !escapes.contains_key(&Value::Param(position)));
    kept.filter_map(|(position, fields)| Some((position, fields?)))
}

/// Drops the parameters to which `caller` gives anything but a variable that is theirs alone.
fn keep_private(module: &Module, caller: &Function, promoted: &mut Promoted) {
    let escapes = std::cell::LazyCell::new(|| count_escapes(caller));
    for (_, inst) in caller.all_insts() {
        let (Some(callee), InstKind::Call { args, .. }) = (inst.kind.callee(), &inst.kind) else {
            continue;
        };
        for (position, &arg) in (0..).zip(args) {
            let Some(fields) = promoted.get(&(callee, position)) else { continue };
            let sum = Linear::of(&module.types, caller, arg);
            let is_inside = |&(offset, ty): &(i32, Type)| {
                let field = Linear { offset: sum.offset.saturating_add(offset), ..sum.clone() };
                is_in_bounds(module, caller, &field, module.types.access_size(ty))
            };
            if sum.root.is_constant()
                || !fields.places.iter().all(is_inside)
                || escapes[&sum.root] > 1
            {
                promoted.remove(&(callee, position));
            }
        }
    }
}

fn of_function(
    promoted: &Promoted,
    id: FuncId,
) -> impl DoubleEndedIterator<Item = (usize, &Fields)> {
    promoted.range((id, 0)..=(id, u32::MAX)).map(|(&(_, position), it)| (position as usize, it))
}

impl Builder<'_> {
    fn pass_fields(&mut self, call: InstId, promoted: &Promoted) -> Option<()> {
        let callee = self.function.insts[call].kind.callee()?;
        for (position, fields) in of_function(promoted, callee).rev() {
            let InstKind::Call { args, .. } = &self.function.insts[call].kind else { return None };
            let base = args[position];
            let load = |&(offset, ty): &(i32, Type)| {
                let address = self.part_at(base, offset, ty);
                self.load(address, ty)
            };
            let values = Vec::from_iter(fields.places.iter().map(load));
            if let InstKind::Call { args, .. } = &mut self.function.insts[call].kind {
                args.splice(position..=position, values);
            }
            self.function
                .remark(call, "The callee only reads this variable, so it gets the values.");
        }
        Some(())
    }
}

fn receive_fields(function: &mut Function, id: FuncId, promoted: &Promoted) {
    if of_function(promoted, id).next().is_none() {
        return;
    }
    let (mut values, mut loaded) = (Vec::new(), Replacements::default());
    for (position, param) in (0..).zip(std::mem::take(&mut function.params)) {
        let first = function.params.len();
        let Some(fields) = promoted.get(&(id, position)) else {
            values.push(Value::Param(first as u32));
            function.params.push(param);
            continue;
        };
        values.push(Value::Undef(param.ty));
        function.params.extend(fields.places.iter().map(|&(_, ty)| Param::new(ty)));
        for &(load, field) in &fields.loads {
            function.remark(load, "The callers pass this field itself.");
            loaded.insert(load, Value::Param((first + field) as u32));
        }
    }
    function.remark_on_itself("It takes a structure's fields in place of its address.");
    function.replace_params(&values);
    loaded.apply(function);
}
