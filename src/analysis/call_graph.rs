//! Who calls whom.

use crate::support::id::{EntityRef, PrimaryMap, SecondaryMap};

pub(crate) struct CallGraph<F: EntityRef> {
    pub callees: PrimaryMap<F, Vec<F>>,
    /// All functions, each after its callees except where they are recursive.
    pub bottom_up: Vec<F>,
    pub has_recursion: bool,
}

impl<F: EntityRef> CallGraph<F> {
    /// Builds the graph from each function's callees, given in id order.
    pub fn new(callees: impl Iterator<Item = Vec<F>>) -> Self {
        #[derive(Clone, Copy)]
        enum State {
            Unseen,
            OnPath,
            Done,
        }

        let callees: PrimaryMap<F, Vec<F>> = callees.collect();
        let mut states = SecondaryMap::with_default(State::Unseen);
        let mut bottom_up = Vec::with_capacity(callees.len());
        let mut has_recursion = false;
        // The walk starts at an imaginary function that calls all the others.
        let all: Vec<F> = callees.keys().collect();
        let mut path = vec![(None, all.iter())];
        while let Some((function, untried)) = path.last_mut() {
            match untried.next().map(|&callee| (callee, states[callee])) {
                Some((callee, State::Unseen)) => {
                    states[callee] = State::OnPath;
                    path.push((Some(callee), callees[callee].iter()));
                }
                Some((_, State::OnPath)) => has_recursion = true,
                Some((_, State::Done)) => {}
                None => {
                    if let Some(function) = *function {
                        states[function] = State::Done;
                        bottom_up.push(function);
                    }
                    path.pop();
                }
            }
        }
        CallGraph { callees, bottom_up, has_recursion }
    }

    /// The most stack that a chain of calls needs, not counting recursive calls.
    pub fn deepest_stack(&self, frame_size: impl Fn(F) -> u64) -> u64 {
        let mut need: SecondaryMap<F, u64> = SecondaryMap::new();
        for &function in &self.bottom_up {
            let below = self.callees[function].iter().map(|&callee| need[callee]).max();
            need[function] = frame_size(function) + below.unwrap_or(0);
        }
        need.values().copied().max().unwrap_or(0)
    }

    /// For each function, whether a chain of calls leads from it back to it. This is the second
    /// half of Kosaraju's algorithm for strongly connected components.
    pub fn recursive(&self) -> SecondaryMap<F, bool> {
        let (mut callers, mut result) = (self.callers(), SecondaryMap::new());
        let mut components: SecondaryMap<F, Option<F>> = SecondaryMap::new();
        for &root in self.bottom_up.iter().rev() {
            let mut worklist = vec![root];
            while let Some(function) = worklist.pop() {
                components[function].get_or_insert(root);
                for caller in std::mem::take(&mut callers[function]) {
                    if *components[caller].get_or_insert(root) == root {
                        result[caller] = true;
                        worklist.push(caller);
                    }
                }
            }
        }
        result
    }

    pub fn callers(&self) -> SecondaryMap<F, Vec<F>> {
        let mut callers: SecondaryMap<F, Vec<F>> = SecondaryMap::new();
        for (caller, callees) in &self.callees {
            callees.iter().for_each(|&callee| callers[callee].push(caller));
        }
        callers
    }

    /// For each function, whether it or anything it can lead to has `property`.
    pub fn reaches(&self, property: impl Fn(F) -> bool) -> SecondaryMap<F, bool> {
        let mut callers = self.callers();
        let mut result = SecondaryMap::new();
        let mut worklist: Vec<F> = self.callees.keys().filter(|&f| property(f)).collect();
        while let Some(function) = worklist.pop() {
            result[function] = true;
            worklist.append(&mut callers[function]);
        }
        result
    }
}
