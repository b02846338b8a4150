//! Linking: makes one program of several files, and gives it what it uses of the C library.
//!
//! That library is compiled from C, so this stage imports the front end, and the back end need not.
//! A SysY program in one file passes through unchanged.

pub(crate) mod link_library;
mod linker;
mod printed_pointers;
mod variable_arrays;
mod variadic;

pub(crate) use self::linker::link;
