//! Loads or stores four neighbouring bytes, or two `short`s, as one word.
//!
//! ```text
//! to[0] = from[0]; ... to[3] = from[3];                =>    *(int *)to = *(int *)from;
//! x = p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24;      =>    x = *(int *)p;
//! ```
//!
//! Nothing is gained if the word must be put together or taken apart. So what is stored must be
//! constants, the pieces of one value, or bytes that can be loaded as a word too. The loads of a word
//! move up to the first of them, and the stores down to the last, if no other access is in the way.
//! (Davidson and Jinturkar, "Memory Access Coalescing", 1994.)

use smallvec::SmallVec;

use crate::ir::BinaryOp::{AShr, Add, LShr, Mul, Or};
use crate::ir::{
    BlockId, Builder, CastOp, FuncId, Function, InstId, InstKind, Module, Type, Value,
};
use crate::opt::support::alias::{Aliases, Location};
use crate::support::id::SecondaryMap;

/// In loads and stores, between the parts of a word.
const MAX_DISTANCE: usize = 64;

pub(crate) fn run(module: &mut Module) {
    let is_narrow = |module: &Module, function: &Function, id: InstId| {
        function.insts[id].kind.address().is_some()
            && matches!(module.accessed_type(function, id), Type::I8 | Type::I16)
    };
    let has_work = |module: &Module, function: &Function, block: BlockId| {
        let narrow = function.insts_of(block).filter(|&(id, _)| is_narrow(module, function, id));
        narrow.count() >= 4
    };
    if !module.definitions().any(|it| it.blocks.keys().any(|block| has_work(module, it, block))) {
        return;
    }
    let aliases = Aliases::compute(module);
    module.each_function(|module, id, function| {
        let mut changes = SecondaryMap::new();
        for block in function.blocks.keys().filter(|&block| has_work(module, function, block)) {
            Merger::new(module, &aliases, id, function, block, &mut changes).find_words(block);
        }
        let mut words: SecondaryMap<InstId, Option<Value>> = SecondaryMap::new();
        Builder::rewrite_all(module, function, |out, inst| {
            out.make_change(inst, &changes[inst], &mut words)
        });
    });
}

/// The parts of a word, from the lowest address up, by their positions among the block's accesses.
type Parts = SmallVec<[usize; 4]>;

#[derive(Clone, Copy)]
enum Word {
    Value(Value),
    /// What is loaded before this narrow load.
    LoadedAt(InstId),
}

#[derive(Clone, Default)]
struct Change {
    /// For a load: a word is loaded too, which starts this many bytes from its address.
    loads_word: Option<i32>,
    becomes: Becomes,
}

#[derive(Clone, Copy, Default)]
enum Becomes {
    #[default]
    Itself,
    Nothing,
    /// A store of the word, this many bytes from its address.
    Store(Word, i32),
    Copy(Word),
}

struct Merger<'a> {
    function: &'a Function,
    /// In order. `None` for what may touch any memory, such as a call.
    accesses: Vec<(InstId, Option<Location>)>,
    changes: &'a mut SecondaryMap<InstId, Change>,
}

impl<'a> Merger<'a> {
    fn new(
        module: &Module,
        aliases: &Aliases,
        id: FuncId,
        function: &'a Function,
        block: BlockId,
        changes: &'a mut SecondaryMap<InstId, Change>,
    ) -> Self {
        let access = |&inst: &InstId| match &function.insts[inst].kind {
            kind if kind.address().is_some() => {
                Some((inst, Some(aliases.location(module, id, function, inst))))
            }
            kind => (kind.has_effect() || matches!(kind, InstKind::Gather { .. }))
                .then_some((inst, None)),
        };
        Merger {
            function,
            accesses: function.blocks[block].insts.iter().filter_map(access).collect(),
            changes,
        }
    }

    /// From the end, so that the stores which have moved down already are out of the way.
    fn find_words(&mut self, block: BlockId) {
        let mut position = self.accesses.len();
        for (id, inst) in self.function.insts_of(block).rev() {
            position -= usize::from(position > 0 && self.accesses[position - 1].0 == id);
            match inst.kind {
                InstKind::Store { .. } => _ = self.merge_stores(position),
                InstKind::Binary { op: Or | Add, .. } if inst.ty == Type::I32 => {
                    if let Some(word) =
                        self.combined_loads(id).and_then(|it| self.load_word(&it, position))
                    {
                        self.changes[id].becomes = Becomes::Copy(word);
                    }
                }
                _ => {}
            }
        }
    }

    fn place(&self, position: usize) -> Option<&Location> {
        self.accesses[position].1.as_ref()
    }

    fn stored(&self, position: usize) -> Option<Value> {
        let id = self.accesses[position].0;
        match (&self.function.insts[id].kind, self.changes[id].becomes) {
            (&InstKind::Store { value, .. }, Becomes::Itself) => Some(value),
            _ => None,
        }
    }

    fn merge_stores(&mut self, last: usize) -> Option<()> {
        let own =
            self.stored(last).and(self.place(last)).filter(|it| matches!(it.size, 1 | 2))?.clone();
        let size = own.size as i32;
        let store_at = |distance: i32| {
            nearby(last + 1)
                .find(|&it| self.stored(it).is_some() && self.lies_at(it, &own, distance))
        };
        // The last store is mostly at one end of the word.
        let (start, parts) = [size - 4, 0].into_iter().find_map(|start| {
            let parts: Option<Parts> =
                (start..start + 4).step_by(size as usize).map(store_at).collect();
            Some((start, parts?))
        })?;
        parts.iter().all(|&part| self.can_pass(part, part + 1..last)).then_some(())?;
        let values: SmallVec<[Value; 4]> =
            parts.iter().filter_map(|&part| self.stored(part)).collect();
        self.fill_a_word(&values).then_some(())?;
        let word =
            self.whole_value(&values).map(Word::Value).or_else(|| self.load_word(&values, last))?;
        parts
            .iter()
            .for_each(|&part| self.changes[self.accesses[part].0].becomes = Becomes::Nothing);
        self.changes[self.accesses[last].0].becomes = Becomes::Store(word, start);
        self.accesses[last].1 = Some(own.widened(start, 4));
        Some(())
    }

    fn lies_at(&self, position: usize, other: &Location, distance: i32) -> bool {
        self.place(position).is_some_and(|it| {
            (it.size, it.sum.offset) == (other.size, other.sum.offset.wrapping_add(distance))
                && it.sum.is_parallel_to(&other.sum)
        })
    }

    /// Whether the access at `position` may change places with all of `others`.
    fn can_pass(&self, position: usize, mut others: std::ops::Range<usize>) -> bool {
        let writes =
            |position: usize| self.function.insts[self.accesses[position].0].kind.has_effect();
        others.all(|other| {
            // A store that has moved down has gone beyond the stores that are still to move.
            let is_gone = writes(position)
                && matches!(self.changes[self.accesses[other].0].becomes, Becomes::Nothing);
            is_gone
                || !writes(position) && !writes(other)
                || self.place(position).zip(self.place(other)).is_some_and(|(a, b)| !a.may_be(b))
        })
    }

    fn fill_a_word(&self, values: &[Value]) -> bool {
        values
            .iter()
            .all(|&it| self.function.local_type(it) == Some(Type::int(32 / values.len() as u32)))
    }

    /// The word whose pieces `values` are.
    fn whole_value(&self, values: &[Value]) -> Option<Value> {
        let bits = 32 / values.len() as i32;
        let constant =
            values.iter().rev().try_fold(0, |all, it| Some(all << bits | it.all_bits()?));
        let source = |(&value, index): (&Value, i32)| {
            let InstKind::Cast { op: CastOp::Trunc, value } = *self.function.definition(value)?
            else {
                return None;
            };
            let shifted =
                [LShr, AShr].into_iter().find_map(|op| self.function.with_constant(op, value));
            match index {
                0 => Some(value).filter(|&it| self.function.local_type(it) == Some(Type::I32)),
                _ => shifted.filter(|it| it.1 == bits * index).map(|it| it.0),
            }
        };
        let mut sources = values.iter().zip(0..).map(source);
        constant
            .map(|it| Value::Int(it as i32))
            .or_else(|| sources.next()?.filter(|&first| sources.all(|it| it == Some(first))))
    }

    /// For `a | b << 8 | c << 16 | d << 24` in any order: `a`, `b`, `c` and `d`.
    fn combined_loads(&self, root: InstId) -> Option<SmallVec<[Value; 4]>> {
        let mut terms = SmallVec::<[(i32, Value); 4]>::new();
        let mut pending = SmallVec::<[Value; 4]>::from_elem(Value::Inst(root), 1);
        while let Some(value) = pending.pop() {
            let (value, factor) = self.function.with_constant(Mul, value).unwrap_or((value, 1));
            match *self.function.definition(value).filter(|_| terms.len() + pending.len() < 4)? {
                InstKind::Binary { op: Or | Add, lhs, rhs } if factor == 1 => {
                    pending.extend([lhs, rhs])
                }
                InstKind::Cast { op: CastOp::ZExt, value } => terms.push((factor, value)),
                _ => return None,
            }
        }
        terms.sort_unstable_by_key(|term| term.0);
        let bits = 32 / terms.len();
        let are_in_place =
            terms.iter().enumerate().all(|(index, term)| term.0 == 1 << (bits * index));
        are_in_place.then(|| terms.iter().map(|term| term.1).collect())
    }

    /// If `values` are loads of the parts of one word, not long before `user`.
    fn load_word(&mut self, values: &[Value], user: usize) -> Option<Word> {
        let position_of =
            |&value| nearby(user).find(|&it| Value::Inst(self.accesses[it].0) == value);
        let parts: Parts = values.iter().map(position_of).collect::<Option<_>>()?;
        let (lowest, &first) = (self.place(parts[0])?, parts.iter().min()?);
        let size = lowest.size as i32;
        let mut distances = parts.iter().copied().zip((0..).step_by(size as usize));
        let is_word = size * parts.len() as i32 == 4
            && self.fill_a_word(values)
            && distances.all(|(part, distance)| {
                self.lies_at(part, lowest, distance) && self.can_pass(part, first..part)
            });
        let (load, place) =
            (is_word.then_some(self.accesses[first].0)?, self.place(first)?.clone());
        let start = lowest.sum.offset.wrapping_sub(place.sum.offset);
        self.changes[load].loads_word = Some(start);
        self.accesses[first].1 = Some(place.widened(start, 4));
        Some(Word::LoadedAt(load))
    }
}

/// The positions that come shortly before `end`, from the nearest on.
fn nearby(end: usize) -> impl Iterator<Item = usize> {
    (end.saturating_sub(MAX_DISTANCE)..end).rev()
}

impl Builder<'_> {
    /// Returns whether the instruction stays. `words` has those that have been loaded.
    fn make_change(
        &mut self,
        id: InstId,
        change: &Change,
        words: &mut SecondaryMap<InstId, Option<Value>>,
    ) -> bool {
        let address = self.function.insts[id].kind.address();
        if let Some((address, start)) = address.zip(change.loads_word) {
            let address = self.part_at(address, start, Type::I32);
            words[id] = Some(self.load(address, Type::I32));
        }
        let value_of = |word| match word {
            Word::Value(value) => value,
            Word::LoadedAt(load) => words[load].expect("the load comes first"),
        };
        self.function.insts[id].kind = match (change.becomes, address) {
            (Becomes::Store(word, start), Some(address)) => InstKind::Store {
                value: value_of(word),
                address: self.part_at(address, start, Type::I32),
            },
            (Becomes::Copy(word), _) => InstKind::Freeze(value_of(word)),
            (Becomes::Itself, _) => return true,
            _ => {
                self.function.remark(id, "A later store writes the whole word.");
                return false;
            }
        };
        self.function.remark(id, "Neighbouring bytes make up a word, which is moved at once.");
        true
    }
}
