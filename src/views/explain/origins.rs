//! Follows values and instructions through the passes.
//!
//! Between two passes, this gives an [`Origin`] to each instruction that needs one. A pass keeps it
//! when it moves, changes or copies the instruction, and hands it on to one that it makes in its
//! place. So nothing has to be recognised by its looks.
//!
//! | Of | The origin says |
//! |---|---|
//! | An IR value | Which variable it is a value of, or that it is the value of its expression |
//! | Any other IR instruction | Which one it is, in its function |
//! | A machine instruction | Which one it is. Copies that are made after allocation share it. |
//!
//! A value that a pass has made for its own ends, such as a mask or a carry, has none.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, InstId, InstKind, Type, Value};
use crate::mir;
use crate::pipeline::Code;
use crate::support::id::EntityRef;
use crate::support::source::{Origin, Source, Span};

/// Of all values of the front end that are not a variable's.
const EXPRESSION: Origin = Origin(2);

#[derive(Default)]
pub(crate) struct Origins {
    /// How many have been given.
    count: u32,
    /// The name in each variable's declaration. A function's name stands for its result.
    variables: FxHashMap<Origin, Span>,
}

impl Origins {
    fn fresh(&mut self) -> Origin {
        self.count += 1;
        Origin(EXPRESSION.0 + self.count)
    }

    pub fn declarations(&self) -> impl Iterator<Item = Span> {
        self.variables.values().copied()
    }

    /// The declaration of the variable that `value` is the address of, or a value of.
    pub fn variable(&self, function: &ir::Function, value: Value) -> Option<Span> {
        let origin = match value {
            Value::Inst(id) => function.insts[id].origin,
            Value::Param(index) => function.params[index as usize].origin,
            _ => Origin::NONE,
        };
        self.variables.get(&origin).copied()
    }

    /// For the front end's IR. There an alloca's span is its variable's name, and a value belongs to
    /// the variable that it is loaded from, or else to the first that it is stored to.
    pub fn mark_values(&mut self, module: &mut ir::Module, source: &Source) {
        // A string or a table of initial values has a name of toyc's, and a static local a longer one.
        let is_declared =
            |it: &ir::Global| it.name.split('.').any(|part| part == source.slice(it.span));
        let origin = |it| if is_declared(it) { self.declare(it.span) } else { Origin::NONE };
        let globals = Vec::from_iter(module.globals.values().map(origin));
        for function in module.functions.values_mut() {
            for id in Vec::from_iter(function.all_insts().map(|(id, _)| id)) {
                self.mark_value(function, id, &globals);
                unmark_conversions(function, id);
            }
        }
    }

    fn mark_value(
        &mut self,
        ir::Function { insts, params, .. }: &mut ir::Function,
        id: InstId,
        globals: &[Origin],
    ) {
        let variable = match insts[id].kind.address() {
            Some(Value::Inst(id)) if matches!(insts[id].kind, InstKind::Alloca(..)) => {
                insts[id].origin
            }
            Some(Value::Global(id)) => globals[id.index()],
            _ => Origin::NONE,
        };
        let variable = Some(variable).filter(|&it| it != Origin::NONE);
        match (&insts[id].kind, variable) {
            (InstKind::Alloca(..), _) if insts[id].origin == Origin::NONE => {}
            (InstKind::Alloca(..), _) => insts[id].origin = self.declare(insts[id].span),
            (&InstKind::Store { value: Value::Inst(value), .. }, Some(variable))
                if insts[value].origin == EXPRESSION =>
            {
                insts[value].origin = variable
            }
            (&InstKind::Store { value: Value::Param(index), .. }, Some(variable)) => {
                params[index as usize].origin = variable
            }
            _ if insts[id].ty == Type::VOID => {}
            _ => insts[id].origin = variable.unwrap_or(EXPRESSION),
        }
    }

    /// A parameter need not have a name.
    fn declare(&mut self, span: Span) -> Origin {
        if span.is_empty() {
            return Origin::NONE;
        }
        let origin = self.fresh();
        self.variables.insert(origin, span);
        origin
    }

    /// For the code before the first pass, and after each.
    pub fn mark_instructions(&mut self, code: &mut Code) {
        match code {
            Code::Ir(module) => module.functions.values_mut().for_each(|it| self.mark_effects(it)),
            Code::Mir(module) => {
                for function in module.functions.values_mut() {
                    // Until allocation, a copy of an instruction computes another value.
                    let is_virtual = function.virt_reg_count > 0;
                    for inst in function.insts_mut() {
                        if is_virtual || inst.origins[0] == Origin::NONE {
                            inst.origins[0] = self.fresh();
                        }
                    }
                }
            }
        }
    }

    /// Of several copies, the one that was made first keeps the origin.
    fn mark_effects(&mut self, function: &mut ir::Function) {
        let effects = function.all_insts().filter(|(_, inst)| inst.ty == Type::VOID);
        let mut effects = Vec::from_iter(effects.map(|(id, _)| id));
        effects.sort_unstable();
        let mut taken = FxHashSet::from_iter([Origin::NONE]);
        for id in effects {
            if !taken.insert(function.insts[id].origin) {
                function.insts[id].origin = self.fresh();
            }
        }
    }
}

/// An operand's implicit conversion has the span of the whole operation, and is not its value.
fn unmark_conversions(function: &mut ir::Function, id: InstId) {
    let (kind, span) = (&function.insts[id].kind, function.insts[id].span);
    let (InstKind::Binary { lhs, rhs, .. } | InstKind::Compare { lhs, rhs, .. }) = *kind else {
        return;
    };
    for operand in [lhs, rhs].into_iter().filter_map(Value::inst) {
        let inst = &function.insts[operand];
        // The front end widens each comparison's result, and that is the value in C.
        let is_widened_bit =
            |value: Value| value.inst().is_some_and(|it| function.insts[it].ty == Type::I1);
        if inst.span == span
            && matches!(inst.kind, InstKind::Cast { value, .. } if !is_widened_bit(value))
        {
            function.insts[operand].origin = Origin::NONE;
        }
    }
}

/// For each instruction of `later`, its index in `earlier`, unless it has been added since. Both are
/// the same function, from the start of register allocation on.
pub(crate) fn originals(earlier: &mir::Function, later: &mir::Function) -> Vec<Option<usize>> {
    let mut indexes = FxHashMap::from_iter(earlier.insts().map(|inst| inst.origins[0]).zip(0..));
    indexes.remove(&Origin::NONE);
    later.insts().map(|inst| indexes.get(&inst.origins[0]).copied()).collect()
}

/// What a function is known by. Linking the library may put another `main` in front of the program's.
pub(crate) fn identity(function: &ir::Function) -> (u32, &str) {
    (function.span.start, function.name.trim_end_matches(".own"))
}
