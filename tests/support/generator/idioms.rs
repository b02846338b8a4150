//! Adds to a program of `toyc generate` what a course's cases must not have: toyc's extensions,
//! integers that wrap, and the shapes that the optimiser looks for, with operands at the edges of
//! what it may assume.
//!
//! The added statements work on variables of their own, so the rest of the program stays well
//! defined. Those variables live across its loops, branches and calls, which works the register
//! allocator.

use std::fmt::Write;

use fastrand::Rng;

const PRELUDE: &str = "\
#define LENGTH (4 + 4)
int divisor(int);
int checksum, row[LENGTH] = {5, -7, 11}, other[] = {'a', 1 << 9, ~7, 0, 2, 3, 5, 8}, grid[3][8] = {{1, 2}, {3}};
const int frozen[8] = {3, 4, -5, 0, 9, 1, 1, 6};
int divisor(int d) { if (d == 0 || d == -1) return 7; return d; }
";
/// C++ may call the functions of one expression in any order, so only `main` prints and uses the
/// global arrays. The other functions have these, and only add to `checksum`.
const LOCAL_ARRAYS: &str = "int row[8] = {sum}, other[8] = {1, sum}, grid[3][8] = {};";
const ARRAYS: [&str; 4] = ["row", "other", "grid[1]", "grid[2]"];
const EDGES: [&str; 9] =
    ["0", "1", "(-1)", "(-9)", "100", "8388607", "16777216", "2147483640", "(-2147483640)"];
const FACTORS: [i32; 11] = [1, 2, 3, 4, 7, 10, 256, 1000, 65536, 8388609, 998244353];

pub fn added_to(program: &str, seed: u64) -> String {
    let mut idioms = Idioms { rng: Rng::with_seed(seed), out: PRELUDE.into(), ints: Vec::new() };
    idioms.recursion();
    idioms.guarded_stores();
    idioms.overlapping_sweep();
    let (mut is_in_body, mut is_in_main) = (false, false);
    // Each line is whole statements, or opens or closes a block, so another fits before it.
    for line in program.lines() {
        if is_in_body && line.starts_with("  return") {
            idioms.end_of_body(is_in_main);
            is_in_body = false;
        } else if is_in_body && idioms.rng.u8(0..4) == 0 {
            idioms.statement(is_in_main);
        }
        writeln!(idioms.out, "{line}").unwrap();
        if ["int f", "void f", "int main("].iter().any(|start| line.starts_with(start)) {
            (is_in_body, is_in_main) = (true, line.starts_with("int main("));
            idioms.start_of_body(is_in_main);
        }
    }
    idioms.out
}

struct Idioms {
    rng: Rng,
    out: String,
    /// The variables that the added statements use.
    ints: Vec<String>,
}

impl Idioms {
    fn start_of_body(&mut self, is_main: bool) {
        // `g1` is the program's first global.
        writeln!(self.out, "int sum = g1; {}", if is_main { "" } else { LOCAL_ARRAYS }).unwrap();
        self.ints = vec!["sum".into()];
        let most = self.pick(&[3, 10, 30, 60]);
        for number in 0..self.rng.usize(1..most) {
            let (value, element) = (self.arithmetic(), self.element());
            writeln!(self.out, "int w{number} = {value} + {element};").unwrap();
            self.ints.push(format!("w{number}"));
        }
    }

    fn end_of_body(&mut self, is_main: bool) {
        for name in self.ints.iter().filter(|_| self.rng.u8(0..4) > 0) {
            writeln!(self.out, "sum = sum * 31 + {name};").unwrap();
        }
        self.out.push_str("checksum += sum + row[1] + other[2] + grid[1][3];\n");
        self.out.push_str(if is_main { "putint(checksum);\n" } else { "" });
    }

    fn statement(&mut self, is_in_main: bool) {
        let [a, b, c] = [(); 3].map(|()| self.int_variable());
        let [x, y] = [(); 2].map(|()| self.arithmetic());
        let (target, trips) = (self.target(), self.rng.u8(0..5));
        let line = match self.rng.u8(0..20) {
            0 | 1 => return self.sweep(),
            2..5 => return self.count(),
            5..8 => self.guarded(),
            8 => format!("sum += fold({a} & 7, {b}, {c});"),
            9 => self.call_of_guarded_stores(),
            10 => format!("{{ int t = {a}; {a} = {b}; {b} = {c}; {c} = t; }}"),
            11 => format!("{target}{}, {}{a};", self.pick(&["++", "--"]), self.pick(&["++", "--"])),
            12 => format!("{{ int t; {a} = t = {c} ? {x} : ~{y}; {b} += t; }}"),
            13 => format!("{a} = (int) ((float) ({x} % 99) / 7 * ({b} ? 1.5f : -0.3f));"),
            14 => format!(
                "{{ int k = 0; do {{ if ({x} & 1) {}; {target} += {y}; }} while (++k < {trips}); }}",
                self.pick(&["break", "continue"])
            ),
            15 if is_in_main => format!("printf(\"%d%% %f\\n\", {target}++, 0.1f);"),
            16 if is_in_main => {
                let [first, second] = [(); 2].map(|()| self.pick(&ARRAYS));
                format!("{a} = mingle({first}, {second}, {b});")
            }
            _ => format!("{target} {}= {x};", self.pick(&["", "+", "-", "*", "&", "|", "^"])),
        };
        writeln!(self.out, "{line}").unwrap();
    }

    /// A function, `mingle`, that cannot tell which arrays it has been given.
    fn overlapping_sweep(&mut self) {
        self.ints = vec!["sum".into()];
        self.out.push_str("int mingle(int row[], int other[], int sum) {\n");
        self.sweep();
        self.out.push_str("return sum;\n}\n");
    }

    /// A counted loop over arrays that may overlap.
    fn sweep(&mut self) {
        let (start, end) =
            (format!("{} & 3", self.int_variable()), format!("({} & 7)", self.int_variable()));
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
            let (value, operator) = (self.arithmetic(), self.pick(&["+", "-", "*", "^"]));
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
    fn recursion(&mut self) {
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
    fn guarded_stores(&mut self) {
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

    fn call_of_guarded_stores(&mut self) -> String {
        // No square is 2 more than a multiple of 4, which the optimiser does not know.
        let never = format!("(({0} * {0} & 3) == 2)", self.int_variable());
        let (array, writes) = match self.rng.bool() {
            true => ("frozen", never),
            false => (self.pick(&ARRAYS), format!("{} & 3", self.int_variable())),
        };
        format!(
            "{{ int t = peek({array}, {} & 7, {writes}, {writes}); sum += t; }}",
            self.int_variable()
        )
    }

    /// A loop whose counter may be near the end of the integers, or wrap.
    fn count(&mut self) {
        let (start, trips) = (self.edge_or_variable(), format!("({} & 15)", self.int_variable()));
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
    fn guarded(&mut self) -> String {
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
            text = match self.rng.u8(0..10) {
                0 | 8 => format!(
                    "({text} {} {})",
                    self.pick(&["+", "-", "*", "&", "|", "^"]),
                    self.edge_or_variable()
                ),
                1 => format!("({text} {} {})", self.pick(&["<<", ">>"]), self.rng.u8(0..32)),
                2 => format!("({text} {} {})", self.relation(), self.edge_or_variable()),
                3 => match (self.pick(&["/", "%", "<<", ">>"]), self.edge_or_variable()) {
                    (shift @ ("<<" | ">>"), count) => format!("({text} {shift} ({count} & 31))"),
                    (division, divisor) => format!("({text} {division} divisor({divisor}))"),
                },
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

    fn element(&mut self) -> String {
        let index = format!("{} & 7", self.int_variable());
        format!("{}[{}]", self.pick(&ARRAYS), self.pick(&["0", "1", "7", &index, &index]))
    }

    fn target(&mut self) -> String {
        if self.rng.bool() { self.int_variable() } else { self.element() }
    }

    fn int_variable(&mut self) -> String {
        self.rng.choice(&self.ints).unwrap().clone()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.rng.choice(choices).unwrap()
    }

    fn relation(&mut self) -> &'static str {
        self.pick(&["<", "<=", ">", ">=", "==", "!="])
    }
}
