//! A *probe* is a call that pauses the interpreter and shows some values. Here they are put into a
//! copy of a program, which is then run from one to the next.
//!
//! ```text
//! %op9 = add i32 %op7, 1       =>      %op9 = add i32 %op7, 1
//!                                      call void @toyc.pause(i32 4, i32 %op7, i32 1, i32 %op9)
//! ```

use std::io;

use rustc_hash::FxHashMap;

use super::pairing::{Pairs, plain_type};
use super::ssa::{as_phi, operands};
use crate::dialect::Dialect;
use crate::exec::host::Host;
use crate::exec::{Interpreter, Limits, PAUSE_SYMBOL, Seen, Stop, Watch};
use crate::ir::{
    BlockId, Callee, FuncId, Function, GlobalId, InstId, InstKind, Module, Signature, Type, Value,
};
use crate::link::link_library;
use crate::runtime::is_buaa;
use crate::support::id::{EntityRef, SecondaryMap};
use crate::support::source::{Source, Span};

/// What all runs of one case share.
pub(super) struct Bench<'a> {
    pub source: &'a Source,
    pub dialect: Dialect,
    pub input: &'a [u8],
    pub limits: Limits,
}

impl<'a> Bench<'a> {
    pub fn new(source: &'a Source, dialect: Dialect, input: &'a [u8], limits: &Limits) -> Self {
        // The runs must repeat exactly, and leave no trace.
        let start_time = limits.host.start_time.or(Some(Default::default()));
        let host = Host { start_time, show_error: None, files: None, ..limits.host.clone() };
        Bench { source, dialect, input, limits: Limits { host, ..limits.clone() } }
    }

    pub fn load(&self, mut module: Module) -> Option<Interpreter> {
        let declared = module.functions.values().filter(|it| it.is_declaration());
        let is_buaa = is_buaa(self.dialect, declared.map(|it| &it.name));
        link_library::for_interpreter(&mut module);
        Interpreter::new(module, self.source, is_buaa).ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Point {
    Start(BlockId),
    /// Shows the operands.
    Before(InstId),
    /// Shows the operands, and then the result. Of a phi it shows only the result.
    After(InstId),
}

#[derive(Clone, Copy)]
pub(super) struct Probe<R> {
    pub function: FuncId,
    pub point: Point,
    pub role: R,
}

/// What a pointer points into, in the program before the pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Object {
    Global(GlobalId),
    Local(FuncId, InstId),
}

impl Object {
    /// The interpreter knows an object by its span. So in a copy with probes, a span is a code for
    /// the object, and partners have the same.
    fn as_span(self) -> Span {
        match self {
            Object::Global(id) => Span::new(id.index() + 1, 0),
            Object::Local(function, id) => {
                Span { start: id.index() as u32 + 1, end: !(function.index() as u32) }
            }
        }
    }

    /// With the offset into it.
    pub fn of(seen: Seen) -> Option<(Object, i64)> {
        let (Span { start, end }, offset) = seen.target?;
        let index = start.checked_sub(1)? as usize;
        Some(match end {
            0 => (Object::Global(GlobalId::new(index)), offset),
            _ => (Object::Local(FuncId::new(!end as usize), InstId::new(index)), offset),
        })
    }
}

/// A program with probes in it.
pub(super) struct Probed<R> {
    interpreter: Interpreter,
    pub probes: Vec<Probe<R>>,
}

impl<R> Probed<R> {
    pub fn new(mut module: Module, probes: Vec<Probe<R>>, bench: &Bench<'_>) -> Option<Self> {
        let signature = Signature { result: Type::VOID, params: [].into(), is_variadic: true };
        let pause = module.add_function(Function::declared(PAUSE_SYMBOL, &signature));
        let mut numbers: SecondaryMap<FuncId, FxHashMap<Point, Vec<i32>>> = SecondaryMap::new();
        for (number, probe) in (0..).zip(&probes) {
            numbers[probe.function].entry(probe.point).or_default().push(number);
        }
        module.each_function(|module, id, function| insert(module, function, pause, &numbers[id]));
        Some(Probed { interpreter: bench.load(module)?, probes })
    }

    pub fn with_run<T>(
        &self,
        bench: &Bench<'_>,
        watch: impl FnOnce(&mut Watched<'_, R>) -> T,
    ) -> T {
        let (mut input, mut output) = (bench.input, io::sink());
        watch(&mut Watched {
            watch: Watch::new(&self.interpreter, &mut input, &mut output, &bench.limits),
            probes: &self.probes,
            hits: vec![0; self.probes.len()],
            shown: Vec::new(),
        })
    }
}

pub(super) struct Watched<'a, R> {
    pub watch: Watch<'a>,
    pub probes: &'a [Probe<R>],
    /// How often each probe has been reached.
    pub hits: Vec<u64>,
    /// By the last probe.
    pub shown: Vec<Seen>,
}

impl<R> Watched<'_, R> {
    /// The number of the next probe, or how the run has ended.
    pub fn advance(&mut self) -> Result<usize, Stop> {
        match self.watch.resume() {
            Stop::Pause => {}
            end => return Err(end),
        }
        let mut arguments = self.watch.arguments();
        // A program may have a call of its own with this name.
        let number = arguments.next().ok_or(Stop::Fault)?.bits as usize;
        *self.hits.get_mut(number).ok_or(Stop::Fault)? += 1;
        self.shown.clear();
        self.shown.extend(arguments);
        Ok(number)
    }
}

/// The values that a probe at `point` shows.
pub(super) fn shown_at(function: &Function, point: Point) -> Vec<Value> {
    match point {
        Point::Start(_) => Vec::new(),
        Point::Before(id) => operands(function, id).to_vec(),
        Point::After(id) if as_phi(function, Value::Inst(id)).is_some() => vec![Value::Inst(id)],
        Point::After(id) => {
            let result = (function.insts[id].ty != Type::VOID).then_some(Value::Inst(id));
            operands(function, id).into_iter().chain(result).collect()
        }
    }
}

fn insert(
    module: &Module,
    function: &mut Function,
    pause: FuncId,
    numbers: &FxHashMap<Point, Vec<i32>>,
) {
    let add = |function: &mut Function, list: &mut Vec<InstId>, point| {
        for &number in numbers.get(&point).into_iter().flatten() {
            // A vector is not shown.
            let shown = shown_at(function, point).into_iter().map(|value| {
                let ty = plain_type(module, module.type_of(function, value));
                ty.map_or(Value::Undef(Type::I32), |_| value)
            });
            let args = [Value::Int(number)].into_iter().chain(shown).collect();
            let call = InstKind::Call { callee: Callee::Direct(pause), args };
            list.push(function.new_inst(call, Type::VOID, Span::default()));
        }
    };
    for block in function.blocks.keys() {
        let (mut list, insts) =
            (function.phis(block).to_vec(), function.blocks[block].insts.clone());
        let (phis, others) = insts.split_at(list.len());
        add(function, &mut list, Point::Start(block));
        phis.iter().for_each(|&phi| add(function, &mut list, Point::After(phi)));
        for &id in others {
            add(function, &mut list, Point::Before(id));
            list.push(id);
            add(function, &mut list, Point::After(id));
        }
        function.blocks[block].insts = list;
    }
}

/// A copy of the program before the pass (`side` 0) or after it (1), whose spans tell its [`Object`]s.
pub(super) fn with_marked_objects(pairs: &Pairs<'_>, side: usize) -> Module {
    let mut module = [&pairs.ssa.module, pairs.after][side].clone();
    module.map_spans(|_| Span::default());
    module.functions.values_mut().for_each(|function| function.looping_allocas.clear());
    let olds = pairs.ssa.module.globals.iter().map(|(id, global)| (&*global.name, id));
    let olds = FxHashMap::from_iter(olds);
    for global in module.globals.values_mut() {
        global.span =
            olds.get(&*global.name).map_or(global.span, |&id| Object::Global(id).as_span());
    }
    for (&id, pair) in &pairs.functions {
        for (old, inst) in pair.before.function.insts_of(BlockId::ENTRY) {
            if let (InstKind::Alloca(..), Some(own)) =
                (&inst.kind, [Some(old), pair.insts.new[old]][side])
            {
                module.functions[pair.ids[side]].insts[own].span = Object::Local(id, old).as_span();
            }
        }
    }
    module
}

/// Whether `found` will do where the program before the pass has `right`, of the type `ty`.
pub(super) fn agree(ty: Type, right: Seen, found: Seen) -> bool {
    let is_nan = |bits: u64| match ty {
        Type::FLOAT => f32::from_bits(bits as u32).is_nan(),
        _ => ty == Type::DOUBLE && f64::from_bits(bits).is_nan(),
    };
    match (right.target, found.target) {
        _ if right.is_unset || found.is_unset => right.is_unset,
        _ if ty != Type::PTR => {
            right.bits == found.bits || is_nan(right.bits) && is_nan(found.bits)
        }
        // The addresses themselves change when a variable leaves memory.
        (Some((old, offset)), Some((new, same))) => {
            offset == same && (old == new || old.is_empty() || new.is_empty())
        }
        _ => (right.bits == 0) == (found.bits == 0),
    }
}
