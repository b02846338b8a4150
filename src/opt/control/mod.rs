//! Passes that work on branches.

pub(crate) mod adce;
pub(crate) mod if_convert;
pub(crate) mod jump_threading;
pub(crate) mod simplifycfg;
pub(crate) mod sink;
