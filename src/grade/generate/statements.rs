//! Statements.

use super::{ARRAY_LEN, Generator, Kind};
use crate::dialect::{Dialect, Feature};

impl Generator {
    /// `depth` is how much deeper they may nest.
    pub(super) fn statements(&mut self, depth: u32, most: u32) {
        (0..self.rng.u32(1..=most)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: u32) {
        self.body.work += self.body.trips;
        let (target, has_effects) = (self.target(), !self.body.is_pure);
        let line = match self.rng.u8(0..24) {
            0..4 if depth > 0 => return self.if_statement(depth - 1),
            4..7 if depth > 0
                && let Some(counter) = self.body.counters.pop() =>
            {
                self.counted_loop(&counter, depth - 1);
                return self.body.counters.push(counter);
            }
            7 if depth > 0 => return self.shadowing_block(depth - 1),
            8 if self.has(Feature::Pointer) && self.rng.bool() => {
                return self.through_address(&target);
            }
            8 | 9 => return self.swap(),
            10 | 11 if self.body.may_jump => {
                format!("if ({}) {};", self.condition(), self.pick(&["break", "continue"]))
            }
            12 if !self.body.is_main => {
                format!("if ({}) {}", self.condition(), self.return_statement())
            }
            13..16 if has_effects && let Some(callee) = self.callee(|it| !it.is_pure) => {
                let call = self.call(&callee, 1);
                if callee.has_result { format!("{target} = {call};") } else { call + ";" }
            }
            16 if has_effects => {
                let value = self.wide_value(2);
                self.print(&value)
            }
            17 | 18 if let Some(element) = self.element(1, true) => {
                format!("{element} = {};", self.value(2))
            }
            19 if let Some(float) = self.variable(&[Kind::Float], true) => {
                format!("{} = {};", float.name, self.float_value(1))
            }
            20 if let Some(float) = self.float(true) => format!("{target} = {float};"),
            21 if has_effects && let Some(float) = self.float(false) => self.print_float(&float),
            _ => format!("{target} = {};", self.value(3)),
        };
        self.line(line);
    }

    pub(super) fn target(&mut self) -> String {
        self.variable(&[Kind::Int], true).expect("each function has a variable").name
    }

    pub(super) fn return_statement(&mut self) -> String {
        if self.body.has_result { format!("return {};", self.value(2)) } else { "return;".into() }
    }

    fn if_statement(&mut self, depth: u32) {
        let condition = self.condition();
        self.line(format!("if ({condition}) {{"));
        self.statements(depth, 3);
        if self.rng.bool() {
            self.line("} else {");
            self.statements(depth, 3);
        }
        self.line("}");
    }

    fn counted_loop(&mut self, counter: &str, depth: u32) {
        let trips = self.rng.u32(0..ARRAY_LEN);
        let (test, step) = (format!("{counter} < {trips}"), format!("{counter} = {counter} + 1"));
        let has_for = self.has(Feature::For) && (self.dialect == Dialect::Buaa || self.rng.bool());
        // A `continue` must not skip the step.
        let steps_last = !has_for && self.rng.bool();
        if has_for {
            self.line(format!("for ({counter} = 0; {test}; {step}) {{"));
        } else {
            self.line(format!("{counter} = 0;"));
            self.line(format!("while ({test}) {{"));
            if !steps_last {
                self.line(format!("{step};"));
            }
        }
        let outer = (self.body.trips, self.body.may_jump);
        (self.body.trips, self.body.may_jump) = (
            outer.0 * trips.max(1),
            !steps_last && self.has(Feature::Break) && self.has(Feature::Continue),
        );
        self.statements(depth, 4);
        (self.body.trips, self.body.may_jump) = outer;
        if steps_last {
            self.line(format!("{step};"));
        }
        self.line("}");
    }

    fn shadowing_block(&mut self, depth: u32) {
        let (name, value) = (self.target(), self.constant());
        self.line("{");
        self.declare_scalar("int", &name, &value);
        self.end_declarations();
        self.statements(depth, 3);
        self.line("}");
    }

    /// A variable whose address escapes in either way must not be promoted.
    fn through_address(&mut self, target: &str) {
        let (other, value) = (self.target(), self.value(2));
        if self.rng.bool() {
            return self.line(format!("exchange(&{target}, &{other});"));
        }
        let condition = self.condition();
        self.line("{");
        self.line(format!("int *q = &{target};"));
        self.line(format!("if ({condition}) q = &{other};"));
        self.line(format!("*q = {value};"));
        self.line("}");
    }

    /// In a loop, this makes phis that read each other.
    fn swap(&mut self) {
        let (a, b) = (self.target(), self.target());
        self.line("{");
        self.declare_scalar("int", "t", &a);
        self.end_declarations();
        self.line(format!("{a} = {b};"));
        self.line(format!("{b} = t;"));
        self.line("}");
    }

    pub(super) fn print(&self, value: &str) -> String {
        match self.dialect {
            Dialect::Buaa | Dialect::C => format!("printf(\"%d\\n\", {value});"),
            Dialect::CMinus => format!("output({value});"),
            _ => format!("putint({value}); putch(10);"),
        }
    }

    pub(super) fn print_float(&self, value: &str) -> String {
        match self.dialect {
            Dialect::C => format!("printf(\"%f\\n\", {value});"),
            Dialect::CMinus => format!("outputFloat({value});"),
            _ => format!("putfloat({value}); putch(10);"),
        }
    }
}
