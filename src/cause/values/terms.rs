//! What a message calls the variables, values, blocks and places of a function.

use rustc_hash::FxHashSet;

use super::pairing::Pair;
use super::probes::Object;
use super::ssa::{Definition, as_phi, operands};
use crate::cause::words::{code, line, quoted};
use crate::exec::Seen;
use crate::ir::{BlockId, FunctionPrinter, InstId, InstKind, Module, Type, Value};
use crate::support::source::{Source, Span};

const OLD_NAME: &str = " (formerly ";

#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub pair: &'a Pair<'a>,
    pub source: &'a Source,
}

impl Terms<'_> {
    fn span(self, old: InstId) -> Span {
        self.pair.before.function.insts[old].span
    }

    /// A variable by its alloca or its phi, or any other value by the expression that it comes from.
    pub fn name(self, old: InstId) -> String {
        name(self.pair.before, self.source, old)
    }

    /// The operand `index` of `old`, and the instruction that has its place in the source.
    pub fn operand(self, old: InstId, index: usize) -> (String, InstId) {
        let operand = operands(self.pair.original.function, old)[index];
        let is_expression = |id: &InstId| {
            !matches!(
                self.pair.before.function.insts[*id].kind,
                InstKind::Phi(_) | InstKind::Alloca(..)
            ) && !self.span(*id).is_empty()
        };
        // A function has one `ret`, at its end. The statement that sets the result says more.
        if let InstKind::Return(Some(value)) = self.pair.before.function.insts[old].kind
            && let Some(result) = self.pair.variable_read(old, index)
            && let [store] =
                Vec::from_iter(self.pair.definitions.iter().filter(|it| it.variable == result))[..]
            && store.value == value
            && store.copy_of.is_some()
        {
            return self.operand(store.inst, 0);
        }
        let place = operand.inst().filter(is_expression).unwrap_or(old);
        let subject = match (self.pair.variable_read(old, index).or(operand.inst()), operand) {
            (Some(id), _)
                if let InstKind::Alloca(..) = self.pair.before.function.insts[id].kind
                    && operand == Value::Inst(id) =>
            {
                format!("the address of {}", self.name(id))
            }
            (Some(id), _) => self.name(id),
            (None, Value::Param(_)) => code(self.pair.before.value(operand)),
            (None, _) => format!("an operand of {}", self.name(old)),
        };
        (subject, place)
    }

    /// How a message about `old`, which is in `block`, starts: "line 5".
    pub fn heading(self, old: InstId, block: BlockId) -> String {
        line(self.source, self.span(old)).unwrap_or_else(|| self.in_block(block))
    }

    pub fn block_heading(self, old: BlockId) -> String {
        let function = self.pair.original.function;
        let mut insts = function.blocks[old].insts[function.phis(old).len()..].iter();
        let first = insts.find_map(|&id| line(self.source, self.span(id)));
        first.unwrap_or_else(|| self.in_block(old))
    }

    fn in_block(self, old: BlockId) -> String {
        format!(
            "in {} of {}",
            self.old_block(old),
            code(format_args!("@{}", self.pair.before.function.name))
        )
    }

    /// "on line 4", or else "in `label3`".
    pub fn at(self, old: InstId) -> String {
        let in_block =
            || format!("in {}", self.old_block(self.pair.original.function.homes()[old]));
        line(self.source, self.span(old)).map_or_else(in_block, |line| format!("on {line}"))
    }

    /// "on line 4, in `label3`", or "from the phi in `label7`".
    pub fn defined_at(self, definition: &Definition) -> String {
        let block = self.old_block(definition.block);
        match line(self.source, self.span(definition.inst)) {
            _ if definition.value == Value::Inst(definition.inst) => {
                format!("from the phi in {block}")
            }
            Some(line) => format!("on {line}, in {block}"),
            None => format!("in {block}"),
        }
    }

    pub fn old_block(self, old: BlockId) -> String {
        self.pair.blocks.new[old]
            .map_or_else(|| label(self.pair.before, old), |new| self.block(new))
    }

    /// With its old name too, if the pass has given it another.
    pub fn block(self, new: BlockId) -> String {
        let own = label(self.pair.after, new);
        match self.pair.blocks.old[new].map(|old| label(self.pair.before, old)) {
            Some(old) if old != own => format!("{own}{OLD_NAME}{old})"),
            _ => own,
        }
    }

    /// In the names after the pass. `None` if it has none.
    pub fn old_value(self, old: Value) -> Option<String> {
        match old {
            Value::Inst(id) => self.pair.insts.new[id].map(|new| self.value(Value::Inst(new))),
            Value::Param(index) if (index as usize) < self.pair.after.function.params.len() => {
                Some(self.value(old))
            }
            _ => Some(code(self.pair.before.value(old))),
        }
    }

    /// A sentence, if the pass has put `old` in another place.
    pub fn moved(self, old: InstId) -> Option<String> {
        let pair = self.pair;
        let new = pair.insts.new[old].filter(|_| !pair.is_in_step[old])?;
        let (from, to) = (self.old_block(pair.homes[0][old]), self.block(pair.homes[1][new]));
        let way = match pair.has_stayed(old) {
            _ if as_phi(pair.before.function, Value::Inst(old)).is_some() => return None,
            true => format!("to another place in {to}"),
            false => format!("from {from} to {to}"),
        };
        Some(format!("The pass has moved {} {way}.", self.old_inst(old)))
    }

    pub fn value(self, new: Value) -> String {
        code(self.pair.after.value(new))
    }

    pub fn old_inst(self, old: InstId) -> String {
        code(self.pair.original.inst(old))
    }

    pub fn inst(self, new: InstId) -> String {
        code(self.pair.after.inst(new))
    }
}

/// Keeps only the first mention of each block's old name.
pub(super) fn without_repeats(message: &str) -> String {
    let (mut pieces, mut seen) = (message.split(OLD_NAME), FxHashSet::default());
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once("`)") {
            Some((name, rest)) if !seen.insert(name) => kept += rest,
            _ => kept.extend([OLD_NAME, piece]),
        }
    }
    kept
}

/// A bare number would look like a constant.
fn label(at: FunctionPrinter<'_>, block: BlockId) -> String {
    let label = at.label(block).to_string();
    code(label.strip_prefix('%').filter(|it| it.parse::<u64>().is_err()).unwrap_or(&label))
}

fn name(at: FunctionPrinter<'_>, source: &Source, id: InstId) -> String {
    let inst = &at.function.insts[id];
    match quoted(source, inst.span) {
        Some(name) if inst.span == at.function.span => format!("the result of {name}"),
        Some(text) => text,
        None if inst.ty == Type::VOID => code(at.inst(id)),
        None => code(at.value(Value::Inst(id))),
    }
}

pub(super) fn object_name(module: &Module, source: &Source, object: Object) -> String {
    match object {
        Object::Global(id) => {
            let global = &module.globals[id];
            quoted(source, global.span).unwrap_or_else(|| code(format_args!("@{}", global.name)))
        }
        Object::Local(id, alloca) => {
            name(FunctionPrinter { module, function: &module.functions[id] }, source, alloca)
        }
    }
}

/// A value that a run has shown.
pub(super) fn amount(module: &Module, source: &Source, ty: Type, seen: Seen) -> String {
    match (ty, Object::of(seen)) {
        _ if seen.is_unset => "undefined".into(),
        (Type::PTR, Some((object, 0))) => {
            format!("the address of {}", object_name(module, source, object))
        }
        (Type::PTR, Some((object, offset))) => {
            format!("the address of byte {offset} of {}", object_name(module, source, object))
        }
        (Type::PTR, None) => match seen.target {
            Some((_, offset)) => format!("the address of byte {offset} of an object"),
            None if seen.bits == 0 => "null".into(),
            None => "an address".into(),
        },
        (Type::I1, _) => (seen.bits != 0).to_string(),
        (Type::FLOAT, _) => format!("{:?}", f32::from_bits(seen.bits as u32)),
        (Type::DOUBLE, _) => format!("{:?}", f64::from_bits(seen.bits)),
        _ => {
            Value::from_bits(ty, seen.bits).and_then(Value::integer).unwrap_or_default().to_string()
        }
    }
}
