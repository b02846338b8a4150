//! Small pieces that know nothing of compilers.

pub(crate) mod clock;
pub(crate) mod diff;
pub(crate) mod encoding;
pub(crate) mod hex_float;
pub(crate) mod id;
pub(crate) mod paint;
pub(crate) mod recorder;
pub(crate) mod rule;
pub(crate) mod source;
pub(crate) mod text;
pub(crate) mod transcript;
