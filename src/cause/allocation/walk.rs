//! Runs a function before and after allocation side by side, along one path, on symbols in place of
//! numbers. It stops at the first operand that finds another symbol than it should.

use rustc_hash::FxHashMap;

use crate::backend::checks::allocation::{Action, Place};
use crate::mir::{BlockId, FrameRole, Function, Inst, VirtReg};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    /// A constant, or what a register holds on entry.
    Initial(Place),
    /// A word that the caller has put on the stack, by its offset.
    Argument(u32),
    /// By the number of the action, and of its result.
    Result(usize, usize),
    Nothing,
}

/// What a place holds before allocation.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub symbol: Symbol,
    /// The last virtual register that it has been in.
    pub name: Option<VirtReg>,
    /// If that is a phi's: the number of the action that entered its block, and the value taken.
    pub phi: Option<(usize, Place)>,
}

/// A place after allocation gets new contents.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub place: Place,
    pub symbol: Symbol,
    pub name: Option<VirtReg>,
    /// The number of the action, which is `None` for what the place holds on entry.
    pub action: Option<usize>,
    /// The write whose value a move has copied, and the one that this has replaced.
    pub source: Option<usize>,
    pub replaced: Option<usize>,
    /// Whether an operand has been right to read it, here or in a copy.
    pub is_used: bool,
}

pub(super) struct Walk<'a> {
    pub functions: [&'a Function; 2],
    pub actions: &'a [Action<'a>],
    pub writes: Vec<Write>,
    /// The last write to each place.
    pub contents: FxHashMap<Place, usize>,
    values: FxHashMap<Place, Held>,
    /// The virtual registers that have held each symbol, in order.
    names: FxHashMap<Symbol, Vec<VirtReg>>,
}

/// The operand of an operation that reads `found` in place of `wanted`.
pub(super) struct Failure<'a> {
    pub action: usize,
    pub inst: &'a Inst,
    pub wanted: Held,
    pub found: usize,
}

impl<'a> Walk<'a> {
    pub fn new(functions: [&'a Function; 2], actions: &'a [Action<'a>]) -> Self {
        let (writes, contents, values, names) = Default::default();
        Walk { functions, actions, writes, contents, values, names }
    }

    pub fn first_failure(&mut self) -> Option<Failure<'a>> {
        for (number, action) in self.actions.iter().enumerate() {
            match *action {
                Action::Enter(_, ref phis) => {
                    let taken = phis.iter().map(|&(result, from)| {
                        (result, Held { phi: Some((number, from)), ..self.held(from) })
                    });
                    Vec::from_iter(taken)
                        .into_iter()
                        .for_each(|(result, held)| self.assign(result, held));
                }
                Action::Operation { inst, ref reads, ref results, ref lost } => {
                    // All operands are read, so that the right ones count as uses.
                    let wrong = Vec::from_iter(reads.iter().filter_map(|&read| self.read(read)));
                    if let Some(&(wanted, found)) = wrong.first() {
                        return Some(Failure { action: number, inst, wanted, found });
                    }
                    lost.iter().for_each(|&place| self.write(place, Symbol::Nothing, number, None));
                    for (index, &(value, holder)) in results.iter().enumerate() {
                        let symbol = Symbol::Result(number, index);
                        self.assign(value, Held { symbol, name: None, phi: None });
                        self.write(holder, symbol, number, None);
                    }
                }
                Action::MoveBefore { to, from } => self.assign(to, self.held(from)),
                Action::MoveAfter { to, from } => self.copy([(to, from)], number),
                Action::Swap(a, b) => self.copy([(a, b), (b, a)], number),
                Action::LastUse(slot) => self.write(slot, Symbol::Nothing, number, None),
            }
        }
        None
    }

    /// The blocks entered up to this action.
    pub fn path(&self, action: usize) -> impl DoubleEndedIterator<Item = BlockId> {
        self.actions[..=action].iter().filter_map(|action| match *action {
            Action::Enter(block, _) => Some(block),
            _ => None,
        })
    }

    /// `write`, and the earlier writes to its place.
    pub fn history(&self, write: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(write), |&write| self.writes[write].replaced)
    }

    /// The virtual register that has last held `symbol`.
    pub fn name_of(&self, symbol: Symbol) -> Option<VirtReg> {
        self.names.get(&symbol)?.last().copied()
    }

    pub fn has_held(&self, name: VirtReg, symbol: Symbol) -> bool {
        self.names.get(&symbol).is_some_and(|names| names.contains(&name))
    }

    fn read(&mut self, (value, holder): (Place, Place)) -> Option<(Held, usize)> {
        let (wanted, found) = (self.held(value), self.last_write(holder));
        if wanted.symbol != Symbol::Nothing && wanted.symbol != self.writes[found].symbol {
            return Some((wanted, found));
        }
        let mut next = Some(found);
        while let Some(write) = next.map(|it| &mut self.writes[it]).filter(|it| !it.is_used) {
            (write.is_used, next) = (true, write.source);
        }
        None
    }

    fn held(&self, place: Place) -> Held {
        let initial = || Held { symbol: initial(self.functions[0], place), name: None, phi: None };
        self.values.get(&place).copied().unwrap_or_else(initial)
    }

    fn assign(&mut self, place: Place, mut held: Held) {
        if let Place::Virtual(name, _) = place {
            held.name = Some(name);
            self.names.entry(held.symbol).or_default().push(name);
        }
        self.values.insert(place, held);
    }

    fn last_write(&mut self, place: Place) -> usize {
        *self.contents.entry(place).or_insert_with(|| {
            let symbol = initial(self.functions[1], place);
            let (name, action, source, replaced, is_used) = Default::default();
            self.writes.push(Write { place, symbol, name, action, source, replaced, is_used });
            self.writes.len() - 1
        })
    }

    fn copy<const N: usize>(&mut self, moves: [(Place, Place); N], action: usize) {
        for (to, source) in moves.map(|(to, from)| (to, self.last_write(from))) {
            self.write(to, self.writes[source].symbol, action, Some(source));
        }
    }

    fn write(&mut self, place: Place, symbol: Symbol, action: usize, source: Option<usize>) {
        let (replaced, name) = (Some(self.last_write(place)), self.name_of(symbol));
        self.contents.insert(place, self.writes.len());
        self.writes.push(Write {
            place,
            symbol,
            name,
            action: Some(action),
            source,
            replaced,
            is_used: false,
        });
    }
}

fn initial(function: &Function, place: Place) -> Symbol {
    match place {
        Place::Slot(slot, word) => {
            let object = &function.frame[slot];
            let offset = object.offset.filter(|_| object.role == FrameRole::Argument);
            offset.map_or(Symbol::Nothing, |offset| Symbol::Argument(offset + 4 * u32::from(word)))
        }
        Place::Virtual(..) => Symbol::Nothing,
        _ => Symbol::Initial(place),
    }
}
