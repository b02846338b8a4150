//! Cuts a failing case down to a few lines that fail in the same way.
//!
//! It tries one edit after another for as long as one is kept: Zeller and Hildebrandt, "Simplifying and
//! Isolating Failure-Inducing Input", 2002. A smaller program must also still have one meaning, or
//! the failure drifts to undefined behaviour, for which no compiler is to blame: Regehr et al.,
//! "Test-Case Reduction for C Compiler Bugs", 2012.

mod names;
mod oracle;
mod places;
mod tokens;

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use self::oracle::{Oracle, is_alike};
use self::tokens::{Kind, tidied, tokens};
use super::verdict::Finding;
use super::{Case, Settings, was_interrupted};

/// Pieces of the text, each with what takes its place.
type Edit = Vec<(Range<usize>, String)>;

/// From the coarsest. Most of their edits leave no program, which toyc finds out quickly.
const PASSES: [fn(&str) -> Vec<Edit>; 7] = [
    places::delete_statements,
    places::unwrap_brackets,
    names::delete_parameters,
    names::inline_functions,
    names::inline_variables,
    places::delete_tokens,
    places::use_constants,
];

pub(crate) struct Shrunk {
    pub text: String,
    pub failure: Finding,
}

/// `progress` is told of each smaller program. After an interruption, the result is the last.
pub(crate) fn shrink(
    case: &Case,
    settings: &Settings,
    progress: impl Fn(&str),
) -> Result<Shrunk, String> {
    let (mut oracle, mut best) =
        Oracle::new(case, settings).map_err(|reason| format!("{}: {reason}", case.name))?;
    let mut attempt = |best: &mut Shrunk, text: String| {
        let Some(failure) = oracle.failure_of(&text).filter(|it| is_alike(it, &best.failure))
        else {
            return false;
        };
        progress(&text);
        *best = Shrunk { text, failure };
        true
    };
    let mut tried = FxHashSet::default();
    let mut is_new = |text: &str| {
        tried.insert(FxBuildHasher.hash_one(Vec::from_iter(tokens(text).map(|it| it.text))))
    };
    let mut pass = 0;
    while let Some(edits_of) = PASSES.get(pass) {
        let (before, mut next) = (size(&best.text), 0);
        // The edits before one that is kept have just failed, and need no second try yet.
        while let text = best.text.clone()
            && let limit = size(&text)
            && let Some(kept) =
                edits_of(&text).iter().skip(next).take_while(|_| !was_interrupted()).position(
                    |edit| {
                        let smaller = applied(&text, 0..text.len(), edit);
                        size(&smaller) < limit && is_new(&smaller) && attempt(&mut best, smaller)
                    },
                )
        {
            next += kept;
        }
        pass = if size(&best.text) < before { 0 } else { pass + 1 };
    }
    // This is tried like any edit, in case it is the layout that the compiler gets wrong.
    let tidy = tidied(&best.text);
    attempt(&mut best, tidy);
    Ok(best)
}

/// That `part` of the text, after the edit. A piece within another goes with that.
fn applied(text: &str, part: Range<usize>, edit: &Edit) -> String {
    let mut pieces = Vec::from_iter(edit);
    pieces.sort_by_key(|(range, _)| range.start);
    let (mut result, mut done) = (String::new(), part.start);
    for (range, replacement) in pieces {
        if range.start >= done && range.end <= part.end {
            result.extend([&text[done..range.start], replacement]);
            done = range.end;
        }
    }
    result + &text[done..part.end]
}

/// Each edit that is kept makes this less, so shrinking ends.
fn size(text: &str) -> [usize; 3] {
    tokens(text).fold([0; 3], |[words, count, bytes], token| {
        [words + usize::from(token.kind == Kind::Word), count + 1, bytes + token.text.len()]
    })
}
