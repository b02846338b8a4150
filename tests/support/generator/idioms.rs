//! The shapes that the optimiser looks for, with operands at the edges of what it may assume.

use std::fmt::Write;

use super::{ARRAYS, Generator};

const EDGES: [&str; 9] =
    ["0", "1", "(-1)", "(-9)", "100", "8388607", "16777216", "2147483640", "(-2147483640)"];
const FACTORS: [i32; 11] = [1, 2, 3, 4, 7, 10, 256, 1000, 65536, 8388609, 998244353];

impl Generator {
    /// A counted loop over arrays that may overlap.
    pub(super) fn sweep(&mut self) {
        let (start, end) = (format!("{} & 3", self.int(0)), format!("({} & 7)", self.int(0)));
        let (start, end) = (self.pick(&["0", "1", &start]), self.pick(&["7", "4", &end]));
        let head = match self.rng.u8(0..5) {
            0 => format!("int j = {end} - 1; j >= ({start}); j--"),
            1 => format!("int j = {start}; j < {end}; j += 2"),
            2 => format!("int j = {start}; j <= {end} - 1; j++"),
            _ => format!("int j = {start}; j < {end}; j++"),
        };
        writeln!(self.out, "for ({head}) {{").unwrap();
        for _ in 0..self.rng.usize(1..4) {
            let [a, b, c] = [(); 3].map(|()| {
                format!("{}[{}]", self.pick(&ARRAYS), self.pick(&["j", "j", "j + 1", "7 - j", "2"]))
            });
            let (value, operator) = (self.int(1), self.pick(&["+", "-", "*", "^"]));
            let line = match self.rng.u8(0..5) {
                0 => format!("{a} = {value};"),
                1 => format!("{} += {a} {operator} j;", self.target()),
                2 => format!("if ({b} < {c}) {a} = {b} {operator} {value};"),
                3 => format!("{a} = {b};"),
                _ => format!("{a} = {b} {operator} {c} * {value};"),
            };
            writeln!(self.out, "{line}").unwrap();
        }
        self.out.push_str("}\n");
    }

    /// A small recursive function without effects, `fold`. Its call may be a tail call.
    pub(super) fn recursion(&mut self) {
        self.ints = vec!["a".into(), "b".into(), "depth".into()];
        let [base, a, b, other] = [(); 4].map(|()| self.arithmetic());
        let (a, b) = (self.pick(&["a", "b", "b", &a]), self.pick(&["a", "b", &b]));
        let call = format!("fold(depth - {}, {a}, {b})", self.pick(&[1, 2]));
        let result = match self.rng.u8(0..5) {
            0 => call,
            1 => format!("{other} {} {call}", self.pick(&["+", "-", "*", "^"])),
            2 => format!("{call} {} {other}", self.pick(&["+", "-", "*"])),
            3 => format!("{call} + fold(depth - 2, b, a)"),
            _ => format!("a & 1 ? {call} * 3 : fold(depth - 1, b, {other}) + 1"),
        };
        writeln!(self.out, "int fold(int depth, int a, int b) {{").unwrap();
        writeln!(self.out, "if (depth <= 0) return {base};\nreturn {result};\n}}").unwrap();
    }

    /// A function, `peek`, whose loop stores to its array only if `writes` is set. Otherwise the
    /// array may be constant, and `by` zero.
    pub(super) fn guarded_stores(&mut self) {
        self.ints = vec!["s".into(), "n".into(), "j".into()];
        self.out.push_str("int peek(int a[], int n, int writes, int by) {\nint s = 0;\n");
        self.out.push_str("for (int j = 0; j < n; j++) {\n");
        for _ in 0..self.rng.usize(2..6) {
            let (place, value) = (self.pick(&["a[0]", "a[0]", "a[n]", "a[j]"]), self.arithmetic());
            let line = match self.rng.u8(0..8) {
                0 => format!("if (writes) {place} = {value};"),
                1 => format!("if (writes && j > 1) {place} += {value};"),
                2 => format!("for (int k = 0; k < writes; k++) {place} ^= {value};"),
                3 => format!(
                    "if (!writes) {}; {place} = {value};",
                    self.pick(&["break", "continue"])
                ),
                4 => "if (writes) s += n / by;".into(),
                _ => format!("s += {place};"),
            };
            writeln!(self.out, "{line}").unwrap();
        }
        self.out.push_str("}\nreturn s;\n}\n");
    }

    pub(super) fn call_of_guarded_stores(&mut self) -> String {
        // No square is 2 more than a multiple of 4, which the optimiser does not know.
        let never = format!("(({0} * {0} & 3) == 2)", self.int_variable());
        let (array, writes) = match self.rng.bool() {
            true => ("frozen", never),
            false => (self.pick(&ARRAYS), format!("{} & 3", self.int(0))),
        };
        format!("{{ int t = peek({array}, {} & 7, {writes}, {writes}); sum += t; }}", self.int(0))
    }

    /// A loop whose counter may be near the end of the integers, or wrap.
    pub(super) fn count(&mut self) {
        let (start, trips) = (self.edge_or_variable(), format!("({} & 15)", self.int(0)));
        let trips = self.pick(&["1", "5", "37", &trips, &trips]);
        let head = self.pick(&[
            "j < from + n; j++",
            "j != from + n * 3; j += 3",
            "j > from - n; j--",
            "j <= from + n && j >= from; j += 2",
            "j - from < n; j += 5",
        ]);
        writeln!(self.out, "{{ int from = {start}, n = {trips}, j = from; for (; {head}) {{")
            .unwrap();
        for _ in 0..self.rng.usize(0..3) {
            let (target, other) = (self.int_variable(), self.edge_or_variable());
            let value = self.arithmetic_on("j");
            let line = match self.rng.u8(0..7) {
                0 => format!("{target} += {other};"),
                1 => format!("{target} += j;"),
                2 => format!("if (j {} {other}) {target} = {value};", self.relation()),
                3 => format!("{target} = ({target} + {other}) % {};", self.pick(&FACTORS)),
                4 => format!("if (from {} {other}) {target} -= j * {other};", self.relation()),
                5 => format!("for (int q = 0; q < n; q++) {target} += q + {other};"),
                _ => format!("{target} += {value};"),
            };
            writeln!(self.out, "{line}").unwrap();
        }
        self.out.push_str("} sum += j; }\n");
    }

    /// Arithmetic on a value that tests have narrowed down.
    pub(super) fn guarded(&mut self) -> String {
        let (value, target) = (self.int_variable(), self.int_variable());
        let [a, b, c] =
            [(); 3].map(|()| format!("{value} {} {}", self.relation(), self.edge_or_variable()));
        let [then, otherwise] = [(); 2].map(|()| self.arithmetic_on(&value));
        let join = self.pick(&["&&", "&&", "||"]);
        format!("if ({a} {join} {b}) {target} = {then} + ({c}); else sum += {otherwise};")
    }

    fn arithmetic(&mut self) -> String {
        let value = self.int_variable();
        self.arithmetic_on(&value)
    }

    fn arithmetic_on(&mut self, value: &str) -> String {
        let mut text = value.to_owned();
        for _ in 0..self.rng.usize(1..4) {
            text = match self.rng.u8(0..8) {
                0 => format!(
                    "({text} {} {})",
                    self.pick(&["+", "-", "*", "&"]),
                    self.edge_or_variable()
                ),
                1 => format!("({text} {} {})", self.pick(&["<<", ">>"]), self.rng.u8(0..32)),
                2 => format!("({text} {} {})", self.relation(), self.edge_or_variable()),
                _ => {
                    format!("({text} {} {})", self.pick(&["+", "*", "/", "%"]), self.pick(&FACTORS))
                }
            };
        }
        text
    }

    fn edge_or_variable(&mut self) -> String {
        if self.rng.bool() { self.pick(&EDGES).into() } else { self.int_variable() }
    }

    pub(super) fn relation(&mut self) -> &'static str {
        self.pick(&["<", "<=", ">", ">=", "==", "!="])
    }
}
