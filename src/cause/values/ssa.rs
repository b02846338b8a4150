//! The program before the pass, in SSA form. An instruction has the same id in both forms, and each
//! operand is the definition that reaches it, whatever loads and stores it went through.

use smallvec::SmallVec;

use crate::ir::{BlockId, FuncId, Function, InstId, InstKind, Module, Replacements, Value};
use crate::opt::mem2reg::{self, Event};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;
use crate::support::source::Span;

pub(super) struct Ssa<'a> {
    pub original: &'a Module,
    pub module: Module,
    /// Those of one block are in order.
    pub definitions: SecondaryMap<FuncId, Vec<Definition>>,
}

/// A store or a phi that gives a variable a value.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    /// Its alloca. A phi that the original has too stands for its variable itself.
    pub variable: InstId,
    pub inst: InstId,
    pub block: BlockId,
    pub value: Value,
    /// The variable from which the store has just loaded that.
    pub copy_of: Option<InstId>,
}

impl<'a> Ssa<'a> {
    pub fn new(original: &'a Module) -> Self {
        let (mut module, mut all) = (original.clone(), SecondaryMap::new());
        for id in module.definition_ids() {
            read_each_variable(&mut module, id);
            let mut events = Recorder::on();
            mem2reg::promote(&mut module, id, &mut events);
            let (mut loads, mut variables) = (Replacements::default(), SecondaryMap::new());
            for event in events.take() {
                match event {
                    Event::Load { load, lvalue, value: Some(value) }
                    | Event::Read { load, lvalue, value } => {
                        loads.insert(load, value);
                        variables[load] = Some(lvalue);
                    }
                    Event::Store { store: inst, lvalue, .. }
                    | Event::Phi { phi: inst, lvalue, .. } => variables[inst] = Some(lvalue),
                    _ => {}
                }
            }
            let (old, new) = (&original.functions[id], &module.functions[id]);
            let mut definitions = Vec::new();
            for block in old.cfg().reverse_postorder() {
                for &inst in new.phis(block) {
                    let variable = variables[inst].unwrap_or(inst);
                    definitions.push(Definition {
                        variable,
                        inst,
                        block,
                        value: Value::Inst(inst),
                        copy_of: None,
                    });
                }
                for (inst, data) in old.insts_of(block) {
                    if let (Some(variable), &InstKind::Store { value, .. }) =
                        (variables[inst], &data.kind)
                    {
                        let load =
                            value.inst().filter(|&id| old.insts[id].kind.address().is_some());
                        let (copy_of, value) =
                            (load.and_then(|id| variables[id]), loads.resolve(value));
                        definitions.push(Definition { variable, inst, block, value, copy_of });
                    }
                }
            }
            all[id] = definitions;
        }
        Ssa { original, module, definitions: all }
    }
}

/// toyc gives no phis to a variable that is read only after a store in the same block. A student's
/// pass may, and they need partners. So each variable is read once more, at the very start.
fn read_each_variable(module: &mut Module, id: FuncId) {
    let is_variable = module.functions[id].local_variables(module);
    let (function, mut loads) = (&mut module.functions[id], Vec::new());
    for alloca in function.blocks[BlockId::ENTRY].insts.clone() {
        if let (&InstKind::Alloca(ty, _), true) =
            (&function.insts[alloca].kind, is_variable[alloca])
        {
            loads.push(function.new_inst(
                InstKind::Load { address: Value::Inst(alloca) },
                ty,
                Span::default(),
            ));
        }
    }
    function.blocks[BlockId::ENTRY].insts.splice(0..0, loads);
}

pub(super) fn operands(function: &Function, inst: InstId) -> SmallVec<[Value; 4]> {
    let mut operands = SmallVec::new();
    function.insts[inst].kind.for_each_operand(|value| operands.push(value));
    operands
}

pub(super) fn as_phi(function: &Function, value: Value) -> Option<InstId> {
    value.inst().filter(|&id| matches!(function.insts[id].kind, InstKind::Phi(_)))
}
