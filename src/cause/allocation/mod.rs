//! Says how a register allocation loses a value. The allocation checker gives a path on which it
//! does, and [`walk`] follows each value along that. The mistake is a write to a register or a slot
//! that held the value, or a move that takes it from the wrong place.

mod walk;

use self::walk::{Failure, Symbol, Walk, Write};
use super::words::{capitalised, code, line, listed, path, quoted};
use crate::backend::checks::allocation::{self, Action, Place, counterexample};
use crate::mir::{Bank, BlockId, FunctionPrinter, Module, Opcode, Operand, Reg, VirtReg};
use crate::support::source::Source;
use crate::support::text::printable;

/// `None` if the allocation is right on every path. `after` must have passed the verifier.
/// `variable` gives the source's name for a virtual register of the function of that name.
pub(crate) fn of_allocation(
    before: &Module,
    after: &Module,
    source: &Source,
    variable: &dyn Fn(&str, Operand) -> Option<String>,
) -> Option<String> {
    let violation = allocation::check(before, after).err()?;
    let in_source_terms = || {
        let (id, actions) = counterexample(before, after)?;
        let [before, after] = [before, after]
            .map(|module| FunctionPrinter { module, function: &module.functions[id] });
        let mut walk = Walk::new([before.function, after.function], &actions);
        let failure = walk.first_failure()?;
        Some(Story { walk: &walk, failure, before, after, source, variable }.tell())
    };
    Some(
        in_source_terms()
            .unwrap_or_else(|| format!("{}.", capitalised(&printable(violation.to_string())))),
    )
}

struct Story<'a> {
    walk: &'a Walk<'a>,
    failure: Failure<'a>,
    before: FunctionPrinter<'a>,
    after: FunctionPrinter<'a>,
    source: &'a Source,
    variable: &'a dyn Fn(&str, Operand) -> Option<String>,
}

impl Story<'_> {
    fn tell(&self) -> String {
        let Failure { action, inst, wanted, found } = self.failure;
        let (found, function) = (&self.walk.writes[found], code(&self.after.function.name));
        let heading = line(self.source, inst.span).unwrap_or_else(|| format!("in {function}"));
        let user = match inst.callee() {
            Some(callee) => {
                format!("the call of {}", code(&self.before.module.functions[callee].name))
            }
            None => code(inst.name()),
        };
        let mut lines = vec![format!(
            "{heading}: {user} in {} should read {} from {}, which holds {}.",
            self.block_at(action),
            self.value(wanted.symbol, wanted.name),
            self.place(found.place),
            self.contents(found),
        )];
        let (reason, culprit) = self.reason();
        lines.push(reason);
        if let Some((entry, Place::Virtual(taken, _))) = wanted.phi
            && culprit.is_none_or(|culprit| culprit < entry)
            && let Some(from) = self.walk.path(entry).nth_back(1)
        {
            let (own, taken) = (self.wanted(), self.value(wanted.symbol, Some(taken)));
            let (from, to) = (self.block(from), self.block_at(entry));
            lines.push(format!(
                "{own} comes from a phi in {to}, which takes {taken} on the edge from {from}."
            ));
        }
        let blocks = Vec::from_iter(
            self.walk.path(action).map(|it| self.after.operand(Operand::Block(it)).to_string()),
        );
        if blocks.len() > 1 {
            lines.push(format!(
                "This happens in {function} on the path {}.",
                printable(path(&blocks))
            ));
        }
        lines.join("\n")
    }

    /// With the number of the action that is to blame, if there is one.
    fn reason(&self) -> (String, Option<usize>) {
        let writes = &self.walk.writes;
        // The moves that have brought the wrong value, as far as nothing else needed them.
        let earlier = |&write: &usize| writes[write].source.filter(|_| !writes[write].is_used);
        let moves = Vec::from_iter(std::iter::successors(Some(self.failure.found), earlier));
        let wrong_slot =
            moves.iter().find_map(|&it| Some((self.wrong_slot(it)?, writes[it].action)));
        let overwritten = |&it: &usize| Some((self.overwritten(it)?, self.overwriter(it)?.action));
        let found = wrong_slot.or_else(|| self.suspects(&moves).iter().find_map(overwritten));
        found.unwrap_or_else(|| (self.never_arrives(&moves), None))
    }

    /// Those of `moves` whose place should have kept the wanted value, the likeliest first. If the
    /// value is reloaded, its register was free until then, and it is the slot that had to keep it.
    fn suspects(&self, moves: &[usize]) -> Vec<usize> {
        let writes = &self.walk.writes;
        let Some(slot) = moves.iter().position(|&it| is_slot(writes[it].place)) else {
            return moves.iter().rev().copied().collect();
        };
        let has_evicted = |write: &&usize| {
            let replaced = writes[**write].replaced;
            replaced.is_some_and(|it| writes[it].symbol == self.failure.wanted.symbol)
        };
        let (reloads, spills) = (moves[..slot].iter().rev(), moves[slot + 1..].iter().rev());
        [&moves[slot]]
            .into_iter()
            .chain(reloads.filter(has_evicted))
            .chain(spills)
            .copied()
            .collect()
    }

    /// Whether `write` has a value that the wanted virtual register had earlier.
    fn is_stale(&self, write: &Write) -> bool {
        self.failure.wanted.name.is_some_and(|name| self.walk.has_held(name, write.symbol))
    }

    /// Whether `write` has something that the program before the pass does not know.
    fn is_junk(&self, write: &Write) -> bool {
        match write.symbol {
            Symbol::Initial(Place::Register(..)) => {
                write.name.or(self.walk.name_of(write.symbol)).is_none()
            }
            symbol => symbol == Symbol::Nothing,
        }
    }

    /// How many phis have got the wanted value at once, as `s` and `i` both get 0. Each needs a slot.
    fn twins(&self) -> usize {
        let Some((entry, taken)) = self.failure.wanted.phi else { return 1 };
        let Action::Enter(_, phis) = &self.walk.actions[entry] else { return 1 };
        phis.iter().filter(|&&(_, value)| value == taken).count()
    }

    fn wrong_slot(&self, reload: usize) -> Option<String> {
        let write = &self.walk.writes[reload];
        let source = write.source.filter(|_| !write.is_used)?;
        let slot = self.walk.writes[source].place;
        let right = Vec::from_iter(
            self.holders(reload).into_iter().filter(|&it| is_slot(it)).map(|it| self.place(it)),
        );
        let is_other = is_slot(slot) && !self.is_stale(write) && self.overwriter(source).is_none();
        // The empty slot may well be the phi's own, which has not got its copy.
        let may_lack_copy = self.failure.wanted.phi.is_some() && self.is_junk(write);
        (is_other && !may_lack_copy && right.len() >= self.twins()).then(|| {
            let (at, slot, wanted) = (self.at(write), self.place(slot), self.wanted());
            format!(
                "The reload {at} reads the wrong slot: it reads {slot}, and {wanted} is in {}.",
                listed(&right)
            )
        })
    }

    /// The write that has ended the wanted value's stay in the place of `write`.
    fn overwriter(&self, write: usize) -> Option<&Write> {
        let writes = &self.walk.writes;
        let mut history = self.walk.history(write).map(|it| &writes[it]);
        history.find(|it| {
            it.replaced.is_some_and(|it| writes[it].symbol == self.failure.wanted.symbol)
        })
    }

    fn overwritten(&self, write: usize) -> Option<String> {
        let culprit = self.overwriter(write)?;
        let (place, at) = (self.place(culprit.place), self.at(culprit));
        // On its way to a phi, the value still has the name of the phi's operand.
        let operand = match self.failure.wanted.phi {
            Some((entry, Place::Virtual(taken, _))) if culprit.action? < entry => Some(taken),
            _ => None,
        };
        let wanted = operand.map_or_else(|| self.wanted(), |it| self.register(it));
        let text = match self.walk.actions[culprit.action?] {
            Action::LastUse(_) => {
                return Some(format!(
                    "A load {at} is marked as the last use of {place}, which empties it."
                ));
            }
            Action::Operation { inst, .. } if inst.opcode.is_call() => {
                format!(
                    "{wanted} is in {place} across the call {at}, which overwrites that register."
                )
            }
            _ if operand.is_none() && self.is_stale(culprit) => {
                let verb = self.verb(culprit);
                format!("{wanted} is in {place} until an older value of it is {verb} {at}.")
            }
            _ if self.is_junk(culprit) => {
                let verb = self.verb(culprit);
                format!("{wanted} is in {place} until something that is no value is {verb} {at}.")
            }
            _ => {
                let (verb, other) = (self.verb(culprit), self.value(culprit.symbol, culprit.name));
                format!(
                    "Two live values share {place}: {wanted} is there and still needed when {other} is {verb} {at}."
                )
            }
        };
        let places = self.whereabouts();
        Some(match places.is_empty() {
            true => text,
            false => format!(
                "{text}\n{wanted} is still in {}, but nothing brings it back from there.",
                listed(&places)
            ),
        })
    }

    fn never_arrives(&self, moves: &[usize]) -> String {
        let (writes, wanted) = (&self.walk.writes, self.wanted());
        let last = moves.iter().rev().map(|&it| &writes[it]).find(|it| !it.place.is_constant());
        let last = last.unwrap_or(&writes[moves[0]]);
        let (place, verb) =
            (self.place(last.place), if is_slot(last.place) { "stored" } else { "put" });
        let mut text = match last.place == writes[moves[0]].place {
            true => format!("Nothing has {verb} {wanted} in {place}."),
            false => format!("That comes from {place}, but nothing has {verb} {wanted} there."),
        };
        if last.action.is_some() && last.symbol != Symbol::Nothing {
            text += &format!(" What it holds was {} {}.", self.verb(last), self.at(last));
        }
        let places = self.whereabouts();
        let first = writes
            .iter()
            .find(|it| it.symbol == self.failure.wanted.symbol && !it.place.is_constant());
        match (&places[..], first) {
            ([], None) => text,
            ([], _) if self.twins() > 1 => text,
            ([], Some(first)) => format!("{text} {wanted} was in {}.", self.place(first.place)),
            _ => format!("{text} {wanted} is in {}.", listed(&places)),
        }
    }

    /// Where the wanted value is in the end, unless that cannot be told from where its twins are.
    fn whereabouts(&self) -> Vec<String> {
        let places = self.holders(self.walk.writes.len()).into_iter().filter(|_| self.twins() == 1);
        places.map(|it| self.place(it)).collect()
    }

    /// The places that hold the wanted value just before this write.
    fn holders(&self, write: usize) -> Vec<Place> {
        let then = self
            .walk
            .contents
            .values()
            .filter_map(|&last| self.walk.history(last).find(|&it| it < write));
        let then = then.map(|it| &self.walk.writes[it]);
        let holders =
            then.filter(|it| it.symbol == self.failure.wanted.symbol && !it.place.is_constant());
        let mut places = Vec::from_iter(holders.map(|it| it.place));
        places.sort();
        places
    }

    fn verb(&self, write: &Write) -> String {
        match write.source.map(|it| self.walk.writes[it].place) {
            Some(from) if is_slot(from) => format!("reloaded from {}", self.place(from)),
            Some(from) if is_slot(write.place) => format!("spilled from {}", self.place(from)),
            Some(from) if !from.is_constant() => format!("copied from {}", self.place(from)),
            _ => "written".into(),
        }
    }

    /// "on line 4, in `%bb.2`". A move has the line of the next operation in its block.
    fn at(&self, write: &Write) -> String {
        let Some(action) = write.action else { return "on entry".into() };
        let rest =
            self.walk.actions[action..].iter().take_while(|it| !matches!(it, Action::Enter(..)));
        let mut spans = rest.filter_map(|action| match action {
            Action::Operation { inst, .. } => Some(inst.span),
            _ => None,
        });
        match spans.next().and_then(|span| line(self.source, span)) {
            Some(line) => format!("in {} ({line})", self.block_at(action)),
            None => format!("in {}", self.block_at(action)),
        }
    }

    fn contents(&self, write: &Write) -> String {
        let origin =
            std::iter::successors(Some(write), |it| Some(&self.walk.writes[it.source?])).last();
        let is_call = |action| matches!(self.walk.actions[action], Action::Operation { .. });
        let name = write.name.or(self.walk.name_of(write.symbol));
        match write.symbol {
            Symbol::Nothing if origin.and_then(|it| it.action).is_some_and(is_call) => {
                "what a call has left there".into()
            }
            _ if self.is_junk(write) => "no value".into(),
            _ if self.is_stale(write) => "an older value of it".into(),
            symbol => self.value(symbol, name.filter(|_| !is_constant(symbol))),
        }
    }

    fn wanted(&self) -> String {
        let wanted = self.failure.wanted;
        wanted.name.map_or_else(|| self.value(wanted.symbol, None), |it| self.register(it))
    }

    /// "`%5` (`s + i`, line 4)"
    fn value(&self, symbol: Symbol, name: Option<VirtReg>) -> String {
        let Some(name) = name else {
            return match symbol {
                Symbol::Initial(Place::Constant(value)) => format!("the constant {value}"),
                Symbol::Initial(place @ Place::Register(..)) => {
                    format!("what {} held on entry", self.place(place))
                }
                Symbol::Initial(_) => "an address".into(),
                Symbol::Argument(_) => "an argument".into(),
                Symbol::Result(..) => "the result of an instruction".into(),
                Symbol::Nothing => "no value".into(),
            };
        };
        let definition = self.before.function.insts().find(|inst| inst.writes(Reg::Virtual(name)));
        let (span, is_phi) =
            definition.map_or(Default::default(), |it| (it.span, it.opcode == Opcode::PHI));
        let variable = (self.variable)(&self.before.function.name, Reg::Virtual(name).into());
        let variable =
            variable.map(|it| if it.contains(' ') { format!("the {it}") } else { code(it) });
        let words = match symbol {
            // A phi has the span of its variable's declaration.
            _ if is_phi => [variable.or_else(|| quoted(self.source, span)), None],
            Symbol::Initial(Place::Constant(value)) => {
                [Some(format!("the constant {value}")), None]
            }
            Symbol::Initial(Place::Register(..)) | Symbol::Argument(_) => {
                [variable.or(Some("an argument".into())), None]
            }
            _ => [variable.or_else(|| quoted(self.source, span)), line(self.source, span)],
        };
        let words = Vec::from_iter(words.into_iter().flatten());
        match words.is_empty() {
            true => self.register(name),
            false => format!("{} ({})", self.register(name), words.join(", ")),
        }
    }

    fn register(&self, name: VirtReg) -> String {
        code(self.before.operand(Reg::Virtual(name).into()))
    }

    fn place(&self, place: Place) -> String {
        match place {
            Place::Register(Bank::Vector, number) => {
                code(self.after.operand(Reg::Vgpr(number).into()))
            }
            Place::Register(_, number) => code(self.after.operand(Reg::Sgpr(number).into())),
            Place::Slot(slot, _) => code(self.after.operand(Operand::Frame(slot))),
            _ => "a constant".into(),
        }
    }

    fn block(&self, block: BlockId) -> String {
        code(self.after.operand(Operand::Block(block)))
    }

    fn block_at(&self, action: usize) -> String {
        self.block(self.walk.path(action).next_back().expect("a path starts by entering a block"))
    }
}

fn is_slot(place: Place) -> bool {
    matches!(place, Place::Slot(..))
}

fn is_constant(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Initial(place) if place.is_constant())
}
