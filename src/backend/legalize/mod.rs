//! Legalisation: rewrites what gfx1200 lacks in terms of what it has, so that selection stays
//! short.
//!
//! ```text
//!                                     %s.lo  = add i32 %a.lo, %b.lo
//! %s = add i64 %a, %b           =>    %carry = icmp ult i32 %s.lo, %a.lo
//!                                     %s.hi  = add i32 (add i32 %a.hi, %b.hi), (zext %carry)
//! %c = add i8 %x, %y            =>    %c = and i32 (add i32 %x, %y), 255
//! ```
//!
//! | The machine lacks                 | What stands for it                                     |
//! |-----------------------------------|--------------------------------------------------------|
//! | an integer of less than 32 bits   | an `i32` whose upper bits are zero: it is *promoted*   |
//! | one of more                       | two `i32`s: it is *expanded*                           |
//! | arithmetic on `i1`                | that on `i32`                                          |
//! | `select` and `fneg` of a `double` | the same of its two words                              |
//! | pointers of 8 bytes               | one word in a register, and a zero after it in memory  |
//! | a pointer that uses all 8         | an `i64`, which is then expanded                       |
//! | a call through a pointer          | a search among the functions whose addresses are taken |
//!
//! Other integers remain only as *carriers*: they are put together just before a store, a call, a
//! return or a `bitcast`, and taken apart just after the opposite.
//! The two methods are those of LLVM's `DAGTypeLegalizer`. A SysY program needs none of this.

mod conversions;
mod function_pointers;
mod long;
mod long_division;
mod memory;
mod pointers;
mod rewrite;
mod words;

use crate::ir::Module;

pub(crate) fn run(module: &mut Module) {
    function_pointers::replace(module);
    pointers::widen(module);
    for id in module.definition_ids() {
        if rewrite::is_needed(module, &module.functions[id]) {
            let mut function = module.take_function(id);
            rewrite::run(module, &mut function);
            module.functions[id] = function;
        }
    }
}
