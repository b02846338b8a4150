//! Writes random programs that are well defined, and mean the same as C++ with wrapping integers.
//! They keep many values live across loops, branches and calls, to work the register allocator.

pub mod c;
mod idioms;
pub mod loops;

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;

const ARRAY_LEN: usize = 8;
const ARRAYS: [&str; 5] = ["row", "local", "table", "grid[1]", "grid[2]"];

/// Guards that keep division, indexing and float conversion defined.
const PRELUDE: &str = "\
#define LENGTH (4 + 4)
int wrap(int);
int g0 = 3, g1, table[LENGTH] = {5, -7, 11}, fixed[] = {'a', 1 << 9, ~7, 0, 2, 3, 5, 8}, grid[3][8] = {{1, 2}, {3}};
float gf = 0.5f;
const int frozen[8] = {3, 4, -5, 0, 9, 1, 1, 6};
int divisor(int d) { if (d == 0 || d == -1) return 7; return d; }
int wrap(int i) { return (i % 8 + 8) % 8; }
float tame(float x) { if (x > -1000.0 && x < 1000.0) return x; return 1.5; }
";

/// `SEEDS` may give another count, or a range such as `500..900`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(seeds) = std::env::var("SEEDS") else { return 0..count };
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

pub fn program(seed: u64) -> String {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), out: PRELUDE.into(), ..Generator::default() };
    generator.recursion();
    generator.guarded_stores();
    for index in 0..generator.rng.usize(1..5) {
        generator.function(index);
    }
    generator.main();
    generator.out
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    out: String,
    /// For each function so far, whether each scalar parameter is a float.
    signatures: Vec<Vec<bool>>,
    ints: Vec<String>,
    floats: Vec<String>,
    loop_depth: usize,
    /// Bounds the run time.
    calls_left: usize,
}

impl Generator {
    fn function(&mut self, index: usize) {
        let limit = self.pick(&[2, 6, 14, 40]);
        let signature: Vec<bool> =
            (0..self.rng.usize(0..limit)).map(|_| self.rng.u8(0..4) == 0).collect();
        (self.ints, self.floats) = (Vec::new(), Vec::new());
        write!(self.out, "int f{index}(int depth, int row[]").unwrap();
        for (number, &is_float) in signature.iter().enumerate() {
            write!(self.out, ", {} p{number}", if is_float { "float" } else { "int" }).unwrap();
            (if is_float { &mut self.floats } else { &mut self.ints }).push(format!("p{number}"));
        }
        self.out.push_str(") {\n");
        self.signatures.push(signature);
        self.body();
    }

    fn main(&mut self) {
        (self.ints, self.floats) = (Vec::new(), Vec::new());
        self.out.push_str("int main() {\nint depth = 3, row[8] = {1};\n");
        self.body();
    }

    fn body(&mut self) {
        self.calls_left = 3;
        let first = self.int(0);
        writeln!(self.out, "int local[{ARRAY_LEN}] = {{{first}}}, sum = 0;").unwrap();
        self.ints.push("sum".into());
        let limit = self.pick(&[3, 10, 30, 60]);
        for number in 0..self.rng.usize(1..limit) {
            if self.rng.u8(0..4) == 0 {
                let value = self.float(1);
                writeln!(self.out, "float x{number} = tame({value});").unwrap();
                self.floats.push(format!("x{number}"));
            } else {
                let value = self.int(1);
                writeln!(self.out, "int v{number} = {value};").unwrap();
                self.ints.push(format!("v{number}"));
            }
        }
        self.statements(3, 10);
        for name in self.ints.iter().filter(|_| self.rng.u8(0..4) > 0) {
            writeln!(self.out, "sum = sum * 31 + {name};").unwrap();
        }
        for name in self.floats.iter().filter(|_| self.rng.bool()) {
            writeln!(self.out, "putfloat({name}); putch(32);").unwrap();
        }
        self.out.push_str("putint(sum + g0 + g1); putch(10);\nreturn sum + local[1];\n}\n");
    }

    fn statements(&mut self, depth: usize, most: usize) {
        (0..self.rng.usize(1..=most)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: usize) {
        let line = match self.rng.u8(0..32) {
            0..3 if depth > 0 => return self.if_statement(depth),
            3..6 if depth > 0 => return self.while_statement(depth),
            6 | 7 if self.loop_depth > 0 => {
                format!("if ({}) {};", self.condition(), self.pick(&["break", "continue"]))
            }
            8 if self.rng.u8(0..4) == 0 => {
                format!("if ({}) return {};", self.condition(), self.int(1))
            }
            9 | 10 if self.calls_left > 0 => self.call(),
            11 => {
                let [a, b, c] = [(); 3].map(|()| self.int_variable());
                format!("{{ int t = {a}; {a} = {b}; {b} = {c}; {c} = t; }}")
            }
            12 => format!("{} = {};", self.element(), self.int(2)),
            13 => format!("{} = {};", self.pick(&["g0", "g1"]), self.int(2)),
            14 => format!("putint({}); putch(32);", self.int(2)),
            15 | 16 => format!("{} = tame({});", self.float_variable(), self.float(2)),
            17 => format!("{} = tame({});", self.int_variable(), self.float(1)),
            20 | 21 => format!(
                "{} {}= {};",
                self.target(),
                self.pick(&["+", "-", "*", "&", "|", "^"]),
                self.int(2)
            ),
            22 => format!(
                "{}{}, {}{};",
                self.target(),
                self.pick(&["++", "--"]),
                self.pick(&["++", "--"]),
                self.target()
            ),
            23 => format!("g1 = {} = {};", self.int_variable(), self.int(2)),
            24 => format!(
                "{{ int t = {}++; printf(\"%d%% %f\\n\", t, tame({})); }}",
                self.target(),
                self.float(1)
            ),
            25 if depth > 0 => return self.sweep(),
            26 | 27 => return self.count(),
            28 | 29 => self.guarded(),
            30 => format!("sum += fold({} & 7, {}, {});", self.int(0), self.int(0), self.int(0)),
            31 => self.call_of_guarded_stores(),
            _ => format!("{} = {};", self.int_variable(), self.int(3)),
        };
        writeln!(self.out, "{line}").unwrap();
    }

    fn if_statement(&mut self, depth: usize) {
        let condition = self.condition();
        writeln!(self.out, "if ({condition}) {{").unwrap();
        self.statements(depth - 1, 4);
        if self.rng.bool() {
            self.out.push_str("} else {\n");
            self.statements(depth - 1, 4);
        }
        self.out.push_str("}\n");
    }

    fn while_statement(&mut self, depth: usize) {
        let (i, trips) = (format!("i{}", self.loop_depth), self.rng.u8(0..5));
        let (head, tail) = match self.rng.u8(0..6) {
            0 => (format!("while (1) {{ if ({i} >= {trips}) break; {i} = {i} + 1;"), "".into()),
            1 => (format!("while ({i} < {trips} && {}) {{ {i} = {i} + 1;", self.int(1)), "".into()),
            2 => (format!("while ({i}++ < {trips}) {{"), "".into()),
            3 => ("do {".into(), format!(" while (++{i} < {trips});")),
            4 => (format!("for (; {i} < (depth & 3) + {trips}; {i} += 2) {{"), "".into()),
            _ => (format!("for (int k = {trips}; k; k--) {{ sum += k;"), "".into()),
        };
        writeln!(self.out, "{{ int {i} = 0; {head}").unwrap();
        self.loop_depth += 1;
        self.statements(depth - 1, 6);
        self.loop_depth -= 1;
        writeln!(self.out, "}}{tail} }}").unwrap();
    }

    /// A call with side effects stands alone, since C++ leaves the order of operands open.
    fn call(&mut self) -> String {
        self.calls_left -= 1;
        let callee = self.rng.usize(..self.signatures.len());
        let row = self.pick(&["row", "local", "table", "grid[1]"]);
        let signature = self.signatures[callee].clone();
        let argument = |is_float| {
            if is_float {
                format!(", tame({})", self.float(1))
            } else {
                format!(", {}", self.int(1))
            }
        };
        let arguments: String = signature.into_iter().map(argument).collect();
        format!(
            "if (depth > {}) {} = f{callee}(depth - {0} - 1, {row}{arguments});",
            self.loop_depth.min(2),
            self.int_variable()
        )
    }

    fn condition(&mut self) -> String {
        let relation = self.relation();
        match self.rng.u8(0..8) {
            0 => {
                format!("({} {} {})", self.condition(), self.pick(&["&&", "||"]), self.condition())
            }
            1 => format!("!({})", self.condition()),
            2 => format!("{} {relation} {}", self.float(1), self.float(1)),
            3 => format!("{} % 2", self.int(1)),
            _ => format!("{} {relation} {}", self.int(1), self.int(1)),
        }
    }

    fn int(&mut self, depth: usize) -> String {
        if depth == 0 {
            return match self.rng.u8(0..10) {
                0 => format!("({})", self.rng.i32(-20..100)),
                1 => format!("({})", self.rng.i32(i32::MIN + 1..)),
                2 => self.pick(&["g0", "g1", "depth"]).into(),
                _ => self.int_variable(),
            };
        }
        let left = self.int(depth - 1);
        match self.rng.u8(0..22) {
            0 => format!("({left} {} divisor({}))", self.pick(&["/", "%"]), self.int(depth - 1)),
            1 => format!(
                "({left} {} ({}))",
                self.pick(&["/", "%"]),
                self.pick(&[1, 2, 3, 7, 8, -4, -5, 100, 65536, 1000000007])
            ),
            2 => format!("(-{left})"),
            3 => {
                format!("({left} {} {})", self.pick(&["<", "==", "&&", "||"]), self.int(depth - 1))
            }
            4 => self.element(),
            5..8 => left,
            8 | 9 => format!("({left} {} {})", self.pick(&["&", "|", "^"]), self.int(depth - 1)),
            10 => format!("({left} {} ({} & 31))", self.pick(&["<<", ">>"]), self.int(0)),
            11 => format!("({} ? {left} : {})", self.int(0), self.int(depth - 1)),
            12 => format!("(~{left} + fixed[{} & 7])", self.int(0)),
            13 => format!("(int) tame((float) ({left} % 99) / 4)"),
            _ => format!("({left} {} {})", self.pick(&["+", "-", "*"]), self.int(depth - 1)),
        }
    }

    fn float(&mut self, depth: usize) -> String {
        match (depth, self.rng.u8(0..7)) {
            (0, 0) => format!("{:?}", f32::from(self.rng.u8(..)) / 8.0),
            (0, _) => self.float_variable(),
            (_, 0) => format!("({} * {})", self.float(depth - 1), self.int(0)),
            (_, 1) => format!("(-{})", self.float(depth - 1)),
            (_, 2) => format!("({} ? {} : {})", self.int(0), self.float(depth - 1), self.float(0)),
            _ => format!(
                "({} {} {})",
                self.float(depth - 1),
                self.pick(&["+", "-", "*", "/"]),
                self.float(depth - 1)
            ),
        }
    }

    fn element(&mut self) -> String {
        let array = self.pick(&ARRAYS);
        if self.rng.bool() {
            format!("{array}[{}]", self.rng.usize(..ARRAY_LEN))
        } else {
            format!("{array}[wrap({})]", self.int(0))
        }
    }

    fn target(&mut self) -> String {
        if self.rng.bool() { self.int_variable() } else { self.element() }
    }

    fn int_variable(&mut self) -> String {
        self.rng.choice(&self.ints).cloned().unwrap_or("g0".into())
    }

    fn float_variable(&mut self) -> String {
        self.rng.choice(&self.floats).cloned().unwrap_or("gf".into())
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
