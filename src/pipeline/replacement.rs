//! Someone else's pass, as the options name it. [`replace`](super::replace) runs it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::code::Code;

/// How a program is written for another pass, and read from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

/// From a program to a program, or to why there is none.
pub(crate) type Filter = dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Replacement {
    pub pass: String,
    pub format: Format,
    pub filter: Arc<Filter>,
}

// `Options` is both, and a filter is not used again after a panic.
impl UnwindSafe for Replacement {}
impl RefUnwindSafe for Replacement {}

impl fmt::Debug for Replacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a replacement for {}", self.pass)
    }
}

/// One run of a replaced pass.
pub(crate) struct Exchange {
    pub pass: &'static str,
    pub before: Code,
    pub after: Code,
}
