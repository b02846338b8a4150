//! Collects the mistakes of one program, from all steps of the front end.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Dialect, Feature, Rule};
use crate::support::source::Span;

/// Nobody reads more, and finding them takes time.
pub(super) const MAX_MESSAGES: usize = 20;

/// Every step recurses once per level, so this bounds the stack they need.
const MAX_NESTING: u32 = 10_000;

/// How deep a step is in statements, or in one expression.
#[derive(Default)]
pub(super) struct Nesting(u32);

impl Nesting {
    pub fn enter(&mut self, span: Span) -> Result<()> {
        // The assignment or the initialiser around an expression is not counted against it.
        if self.0 > MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return Err(Code::TooDeep.at(Span { end: span.start, ..span }, message));
        }
        self.0 += 1;
        Ok(())
    }

    pub fn leave(&mut self) {
        self.0 -= 1;
    }

    /// For statements, around which there is nothing more.
    pub fn in_function() -> Nesting {
        Nesting(1)
    }
}

#[derive(Default)]
pub(super) struct Reporter {
    dialect: Dialect,
    strict: bool,
    errors: RefCell<Vec<Diagnostic>>,
    warnings: RefCell<Vec<Diagnostic>>,
    /// The file has turned out to be plainly C, so this reading of it is abandoned.
    must_restart: Cell<bool>,
    /// If it is there, each feature is noted in it, and none is refused.
    pub census: Option<RefCell<FxHashSet<Feature>>>,
    /// Each extension is refused once.
    refused: RefCell<FxHashSet<String>>,
    /// Names that may have been declared in code that was skipped, or have been reported already.
    excused: RefCell<FxHashSet<String>>,
}

impl Reporter {
    pub fn new(dialect: Dialect, strict: bool) -> Reporter {
        Reporter { dialect, strict, ..Reporter::default() }
    }

    pub fn error(&self, diagnostic: Diagnostic) {
        let is_too_deep = |error: &Diagnostic| error.code() == Some(Code::TooDeep);
        let is_repeated = is_too_deep(&diagnostic) && self.has(is_too_deep);
        if diagnostic.code().is_some() && !self.is_full() && !is_repeated {
            self.errors.borrow_mut().push(diagnostic);
        }
    }

    pub fn warn(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_MESSAGES {
            warnings.push(warning);
        }
    }

    /// For a mistake of which gcc only warns. Fails with it, unless the dialect does as gcc does.
    pub fn allow(&self, mistake: Diagnostic) -> Result<()> {
        self.allow_under(Rule::WarnsAsGcc, mistake)
    }

    pub fn allow_under(&self, rule: Rule, mistake: Diagnostic) -> Result<()> {
        if self.strict || !self.dialect.follows(rule) {
            return Err(mistake);
        }
        self.warn(mistake.with_code(Code::Tolerated));
        Ok(())
    }

    /// As [`Reporter::allow`], for a caller that goes on either way.
    pub fn tolerate(&self, mistake: Diagnostic) {
        self.note(self.allow(mistake));
    }

    /// For a mistake that only `--strict` minds in C: gcc takes it in silence, and C23 allows it.
    pub fn pedantic(&self, find: impl FnOnce() -> Option<Diagnostic>) {
        if self.strict && !self.is_strict() {
            find().into_iter().for_each(|mistake| self.error(mistake));
        }
    }

    /// Forgets all that has been reported.
    pub fn start_again(&self) {
        _ = (self.errors.take(), self.warnings.take(), self.refused.take(), self.excused.take());
    }

    /// Reports the error, if it is one.
    pub fn note<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    /// Whether what a course's language lacks is refused.
    pub fn is_strict(&self) -> bool {
        self.strict && self.dialect != Dialect::C
    }

    /// Whether there is no use in reading on.
    pub fn is_full(&self) -> bool {
        self.errors.borrow().len() == MAX_MESSAGES || self.must_restart()
    }

    /// The file includes one of C's standard headers, or uses `double`, `long` or `unsigned` as a type.
    pub fn found_plain_c(&self) {
        self.must_restart.set(!self.strict && self.dialect.follows(Rule::MayBePlainC));
    }

    pub fn must_restart(&self) -> bool {
        self.must_restart.get()
    }

    pub fn has(&self, is_wanted: impl Fn(&Diagnostic) -> bool) -> bool {
        self.errors.borrow().iter().any(is_wanted)
    }

    /// The program uses `feature`. Under `--strict` that is an error, unless the dialect has it.
    pub fn extension(&self, span: Span, feature: Feature) {
        self.spelled_extension(span, feature, "");
    }

    /// The same for a keyword of C.
    pub fn keyword(&self, span: Span, word: &str) {
        self.spelled_extension(span, Feature::of_keyword(word), word);
    }

    /// The same for a feature that has several spellings, such as the shifts.
    pub fn spelled_extension(&self, span: Span, feature: Feature, spelling: &str) {
        if let Some(census) = &self.census {
            census.borrow_mut().insert(feature);
        } else if self.strict
            && !self.dialect.has(feature)
            && let what = feature.words().replace("{}", spelling)
            && self.refused.borrow_mut().insert(what.clone())
        {
            self.error(
                Code::Extension
                    .at(span, format!("{what} is an extension, which `--strict` refuses")),
            );
        }
    }

    /// From now on it is no news that `name` is unknown. Returns whether it was until now.
    pub fn excuse(&self, name: &str) -> bool {
        self.excused.borrow_mut().insert(name.into())
    }

    /// Returns the warnings.
    pub fn finish(self) -> Result<Vec<Diagnostic>> {
        let is_full = self.is_full();
        match Diagnostic::join(self.errors.into_inner()) {
            Some(errors) if is_full => {
                Err(errors.with_note(format!("toyc stops after {MAX_MESSAGES} errors")))
            }
            Some(errors) => Err(errors),
            None => Ok(self.warnings.into_inner()),
        }
    }
}
