//! The program, its functions and their variables.

use super::{ARRAY_LEN, Body, Function, Generator, Kind, Variable};
use crate::dialect::{Dialect, Feature};

const MAX_NESTING: u32 = 3;
/// A call passes a depth below this.
const MAX_RECURSION: u32 = 4;

impl Generator {
    pub(super) fn program(&mut self) {
        if self.dialect == Dialect::C {
            self.line("#include <stdio.h>");
        }
        self.globals();
        let global_assignments = std::mem::take(&mut self.assignments);
        if !self.has(Feature::LogicOrRemainder) {
            self.line("\nint rem(int a, int b) {");
            self.line("return a - a / b * b;");
            self.line("}");
        }
        if self.has(Feature::Pointer) {
            self.line("\nvoid exchange(int *a, int *b) {");
            for line in ["int t = *a;", "*a = *b;", "*b = t;", "}"] {
                self.line(line);
            }
        }
        self.line("\nint trace(int x) {");
        self.line(self.print("x"));
        self.line("return x;");
        self.line("}");
        (0..self.rng.u8(1..4)).for_each(|_| self.function());
        self.assignments = global_assignments;
        self.main();
    }

    fn globals(&mut self) {
        let mut kinds = vec![Kind::Int, Kind::Int, Kind::Array];
        let has_initializers = self.has(Feature::Initializer);
        kinds.extend((has_initializers && self.has(Feature::Const)).then_some(Kind::Constant));
        // BUAA's course has not had them in every year.
        let has_matrices = self.has(Feature::ArrayOfArrays) && self.dialect != Dialect::Buaa;
        kinds.extend((has_initializers && has_matrices).then_some(Kind::Matrix));
        for kind in kinds {
            self.declare(kind, false);
        }
    }

    fn function(&mut self) {
        let (scope, is_pure) = (self.variables.len(), self.one_in(3));
        let (has_result, is_recursive) = (is_pure || !self.one_in(3), self.one_in(3));
        let mut params = Vec::from_iter(is_recursive.then_some(Kind::Counter));
        for _ in 0..self.pick(&[0, 1, 2, 3, 4, 10]) {
            let kind = self.pick(&[Kind::Int, Kind::Int, Kind::Int, Kind::Array, Kind::Float]);
            params.push(if kind == Kind::Float && !self.has(Feature::Float) {
                Kind::Int
            } else {
                kind
            });
        }
        let function =
            Function { name: self.fresh_name("f"), params, has_result, is_pure, work: 0 };
        let params = Vec::from_iter(function.params.iter().map(|&kind| self.parameter(kind)));
        let params = if params.is_empty() { self.no_params().into() } else { params.join(", ") };
        self.line(format!(
            "\n{} {}({params}) {{",
            if has_result { "int" } else { "void" },
            function.name
        ));
        self.start_body(Body { is_pure, has_result, ..Body::default() });
        if is_recursive {
            self.recursive_call(&function, &self.variables[scope].name.clone());
        }
        self.statements(MAX_NESTING - 1, 5);
        let last = self.return_statement();
        self.line(last);
        self.line("}");
        self.variables.truncate(scope);
        let work = self.body.work * if is_recursive { MAX_RECURSION } else { 1 };
        self.functions.push(Function { work, ..function });
    }

    fn parameter(&mut self, kind: Kind) -> String {
        let name = self.fresh_name("p");
        self.variables.push(Variable { name: name.clone(), kind, is_local: kind != Kind::Array });
        match kind {
            Kind::Float => format!("float {name}"),
            Kind::Array => format!("int {name}[]"),
            _ => format!("int {name}"),
        }
    }

    fn no_params(&self) -> &'static str {
        if matches!(self.dialect, Dialect::CMinus | Dialect::C) { "void" } else { "" }
    }

    fn recursive_call(&mut self, function: &Function, depth: &str) {
        let others =
            function.params[1..].iter().map(|&kind| format!(", {}", self.argument(kind, 1)));
        let call = format!("{}({depth} - 1{})", function.name, String::from_iter(others));
        let statement =
            if function.has_result { format!("{} = {call}", self.target()) } else { call };
        self.line(format!("if ({depth} > 0) {statement};"));
    }

    /// It calls each function, and ends by printing all that it can see.
    fn main(&mut self) {
        self.line(format!(
            "\n{} main({}) {{",
            if self.is_cminus() { "void" } else { "int" },
            self.no_params()
        ));
        self.start_body(Body { is_main: true, ..Body::default() });
        for function in self.functions.clone() {
            self.statements(MAX_NESTING, 3);
            let call = self.call(&function, 1);
            self.line(if function.has_result { self.print(&call) } else { call + ";" });
        }
        if self.has(Feature::Pointer) {
            // So every program has a local that a call changes, and that is then printed.
            let [name, other] = [(); 2].map(|()| self.declare(Kind::Int, true));
            self.end_declarations();
            self.line(format!("exchange(&{name}, &{other});"));
        }
        for Variable { name, kind, .. } in self.variables.clone() {
            let element = self.rng.u32(..ARRAY_LEN);
            match kind {
                Kind::Int => self.line(self.print(&name)),
                Kind::Float => self.line(self.print_float(&name)),
                Kind::Array => self.line(self.print(&format!("{name}[{element}]"))),
                Kind::Matrix => self.line(self.print(&format!("{name}[1][{element}]"))),
                Kind::Counter | Kind::Constant => {}
            }
        }
        self.line(if self.is_cminus() { "return;" } else { "return 0;" });
        self.line("}");
    }

    fn start_body(&mut self, body: Body) {
        self.body = Body { trips: 1, work: 1, ..body };
        (0..self.rng.u8(2..6)).for_each(|_| _ = self.declare(Kind::Int, true));
        for (kind, is_allowed) in [(Kind::Array, true), (Kind::Float, self.has(Feature::Float))] {
            if is_allowed && self.rng.bool() {
                self.declare(kind, true);
            }
        }
        self.body.counters = (0..2).map(|_| self.declare(Kind::Counter, true)).collect();
        self.end_declarations();
    }

    /// Returns the new name.
    fn declare(&mut self, kind: Kind, is_local: bool) -> String {
        let (prefix, ty, value) = match kind {
            Kind::Int if is_local => ("v", "int", self.value(1)),
            Kind::Int => ("g", "int", self.constant()),
            Kind::Constant => ("k", "const int", self.constant()),
            Kind::Counter => ("i", "int", "0".into()),
            Kind::Float => ("x", "float", self.float_value(1)),
            Kind::Array | Kind::Matrix => ("a", "int", String::new()),
        };
        let name = self.fresh_name(prefix);
        match kind {
            Kind::Array if !self.has(Feature::Initializer) => {
                self.line(format!("int {name}[{ARRAY_LEN}];"));
                for index in 0..ARRAY_LEN {
                    let value = self.constant();
                    self.assignments.push(format!("{name}[{index}] = {value};"));
                }
            }
            Kind::Array => {
                let row = self.row();
                self.line(format!("int {name}[{ARRAY_LEN}] = {row};"));
            }
            Kind::Matrix => {
                let (first, second) = (self.row(), self.row());
                self.line(format!("int {name}[2][{ARRAY_LEN}] = {{{first}, {second}}};"));
            }
            _ => self.declare_scalar(ty, &name, &value),
        }
        self.variables.push(Variable { name: name.clone(), kind, is_local });
        name
    }

    /// For BUAA, with a value for each element.
    fn row(&mut self) -> String {
        let length =
            if self.dialect == Dialect::Buaa { ARRAY_LEN } else { self.rng.u32(1..=ARRAY_LEN) };
        format!("{{{}}}", Vec::from_iter((0..length).map(|_| self.constant())).join(", "))
    }

    pub(super) fn declare_scalar(&mut self, ty: &str, name: &str, value: &str) {
        if !self.has(Feature::Initializer) {
            self.line(format!("{ty} {name};"));
            self.assignments.push(format!("{name} = {value};"));
        } else {
            self.line(format!("{ty} {name} = {value};"));
        }
    }

    pub(super) fn end_declarations(&mut self) {
        std::mem::take(&mut self.assignments).into_iter().for_each(|line| self.line(line));
    }
}
