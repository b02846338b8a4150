//! The assignments that compute nothing, such as `i = 0` and `a = b`.
//!
//! Mem2Reg leaves no instruction of them: what they assign becomes an operand of a phi, which has no
//! place for a line. Much later, the allocator makes a move for that operand, with the line of the
//! branch after it. The page shows that move under the line of its assignment.

use rustc_hash::FxHashMap;

use super::values::{ValueId, Values};
use crate::ir::{InstKind, Module, Value};
use crate::support::source::Span;
use crate::views::explain::names::Names;

/// What is assigned.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Assigned {
    /// A word of a constant.
    Word(i32),
    Variable(ValueId),
}

/// By the variable and what it is given, in the order of the source.
pub(super) struct Assignments(FxHashMap<(ValueId, Assigned), Vec<Span>>);

impl Assignments {
    /// `module` is the front end's.
    pub fn find(module: &Module, values: &mut Values, names: &Names<'_>) -> Assignments {
        let mut all = FxHashMap::<_, Vec<Span>>::default();
        for function in module.definitions() {
            let mut variable_at = |address| {
                let is_alloca = matches!(function.definition(address), Some(InstKind::Alloca(..)));
                let declaration =
                    names.origins.variable(function, address).filter(|_| is_alloca)?;
                values.of_variable(declaration, names)
            };
            for (_, inst) in function.all_insts() {
                let InstKind::Store { value, address } = inst.kind else { continue };
                let Some(variable) = variable_at(address) else { continue };
                let mut assigned =
                    Vec::from_iter(words(module, function, value).map(Assigned::Word));
                if let Some(&InstKind::Load { address }) = function.definition(value) {
                    assigned.extend(variable_at(address).map(Assigned::Variable));
                }
                assigned
                    .into_iter()
                    .for_each(|it| all.entry((variable, it)).or_default().push(inst.span));
            }
        }
        all.values_mut().for_each(|spans| spans.sort_by_key(|span| span.start));
        Assignments(all)
    }

    /// The one that a move at `span` carries out. Of several that are alike, that is taken to be
    /// the last before it.
    pub fn of_move(&self, variable: ValueId, assigned: Assigned, span: Span) -> Option<Span> {
        match &self.0.get(&(variable, assigned))?[..] {
            &[only] => Some(only),
            all => all[..all.partition_point(|it| it.start < span.end)].last().copied(),
        }
    }
}

/// Of a constant. Any other value has none.
fn words(
    module: &Module,
    function: &crate::ir::Function,
    value: Value,
) -> impl Iterator<Item = i32> {
    let count = if module.type_of(function, value).has_two_words() { 2 } else { 1 };
    value.all_bits().into_iter().flat_map(|bits| [bits as i32, (bits >> 32) as i32]).take(count)
}
