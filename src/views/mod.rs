//! Ways to look at a compilation. They run the pipeline and show what its passes record.

mod analyses;
pub(crate) mod compare;
pub(crate) mod dot;
pub(crate) mod explain;
pub(crate) mod log;
pub(crate) mod report;
pub(crate) mod variables;
