//! Writes random loops of the kinds that lanes can share, and near misses that they cannot. Arrays
//! overlap, and the numbers of trips lie round 0, 32 and 64.

use std::fmt::Write;

use fastrand::Rng;

/// `zero` is always 0, which the compiler cannot know. A counter is in `0..100`, and an inner one
/// in `0..9`.
const PRELUDE: &str = "\
int a[1100], b[1100], c[1100], order[104], wide[12][104], tall[104][12], rows[2][1100];
float f[1100], g[1100];
int hash = 1, zero, total;
void mix(int x) { hash = hash * 31 + x; zero = hash * hash & 2; if (zero) putint(x); }
void fill(int v[], int n, int m) { for (int i = 0; i < n; i++) { mix(i); v[i] = hash / 7 % m; } }
void show(int v[], int n) { for (int i = 0; i < n; i++) mix(v[i]); }
int clamp(int x, int low, int high) { if (x < low) return low; if (x > high) return high; return x; }
int digits(int x) { int n = 0; while (x) { if (x % 10 == 7) return -n; x = x / 10; n++; } return n; }
int gcd(int x, int y) { if (y == 0) return x; return gcd(y, x % y); }
";
const TRIPS: [i32; 16] = [0, 1, 2, 5, 17, 31, 32, 33, 40, 63, 64, 65, 66, 70, 95, 96];

pub fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), out: PRELUDE.into(), ..Writer::default() };
    let kernels = writer.rng.usize(1..4);
    (0..kernels).for_each(|index| writer.kernel(index));
    writer.main(kernels);
    writer.out
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    out: String,
    /// The element that the loop mostly writes, and the arrays that it mostly reads.
    target: String,
    sources: Vec<&'static str>,
    /// The variables of this trip, and the counters of the inner loops.
    locals: Vec<String>,
    counters: Vec<String>,
    /// What `continue` must do first, for each loop.
    steps: Vec<String>,
    names: usize,
    /// Whether the last loop has left its counter where the next can go on.
    can_go_on: bool,
}

impl Writer {
    fn line(&mut self, text: impl AsRef<str>) {
        writeln!(self.out, "{}", text.as_ref()).unwrap();
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn main(&mut self, kernels: usize) {
        self.line("int main() {");
        let range = self.pick(&[3, 20, 1000, 100000]);
        for array in ["a", "b", "c", "rows[0]", "rows[1]"] {
            self.line(format!("fill({array}, 1100, {range});"));
        }
        let factor = self.pick(&[1, 37, 37, 26, 0]);
        self.line(format!(
            "for (int i = 0; i < 104; i++) {{ mix(i); order[i] = i * {factor} % 104; }}"
        ));
        self.line("for (int i = 0; i < 12; i++) fill(wide[i], 104, 50);");
        self.line("for (int i = 0; i < 104; i++) fill(tall[i], 12, 50);");
        self.line(
            "for (int i = 0; i < 1100; i++) { mix(i); f[i] = a[i] % 64 * 0.3; g[i] = b[i] % 9; }",
        );
        for index in 0..kernels {
            for _ in 0..self.rng.usize(1..4) {
                let [p, q] = [(); 2].map(|()| self.pick(&["a", "b", "c", "rows[0]", "rows[1]"]));
                let (n, d, m) = (
                    self.pick(&TRIPS),
                    self.pick(&[-33, -4, -1, 0, 1, 3, 31, 32, 70]),
                    self.rng.i32(0..9),
                );
                self.line(format!(
                    "mix(kernel{index}({p}, {q}, {n} + zero, {d} + zero, {m} + zero, zero));"
                ));
            }
        }
        for array in ["a", "b", "c", "rows[0]", "rows[1]"] {
            self.line(format!("show({array}, 1100);"));
        }
        self.line("for (int i = 0; i < 12; i++) show(wide[i], 104);");
        self.line("for (int i = 0; i < 104; i++) show(tall[i], 12);");
        self.line("for (int i = 0; i < 1100; i++) mix(f[i] * 16 + g[i]);");
        self.line("putint(hash + total);\nreturn 0;\n}");
    }

    fn kernel(&mut self, index: usize) {
        self.line(format!(
            "int kernel{index}(int p[], int q[], int n, int d, int m, int again) {{"
        ));
        if self.one_in(3) {
            // Then it is not inlined, and its arrays may be any.
            self.line(format!("if (again) mix(kernel{index}(q, p, n, d, m, again - 1));"));
        }
        self.line("int i = 0, sum = d, bits = 5, low = 50, high = d, at = -1, last = 7, kept = 0, outer[4] = {};");
        self.line("float real = 0.5;");
        self.can_go_on = false;
        (0..self.rng.usize(1..4)).for_each(|_| self.outer_loop());
        self.line("mix(sum); mix(bits); mix(low); mix(high); mix(at); mix(last); mix(kept); mix(real); mix(outer[1]);");
        self.line("return i;\n}");
    }

    fn outer_loop(&mut self) {
        self.sources = vec!["a", "b", "c"];
        self.rng.shuffle(&mut self.sources);
        if self.one_in(3) {
            self.sources = vec!["q", "q", "p"];
        }
        let array = self.sources.pop().unwrap();
        self.target = format!("{array}[{}]", self.index());

        let constant = self.pick(&TRIPS).to_string();
        let (bound, start) = (self.pick(&["n", "n", &constant]), self.pick(&["0", "0", "1", "m"]));
        let goes_on = self.can_go_on && self.rng.bool();
        let (first, test, step) = match self.rng.u8(0..12) {
            _ if goes_on => ("i".into(), format!("i < {bound}"), "i = i + 1;"),
            0 => (format!("{bound} - 1"), format!("i >= {start}"), "i = i - 1;"),
            1 => (bound.into(), format!("i > {start}"), "i = i - 3;"),
            2 => (start.into(), format!("i <= {bound}"), "i = i + 2;"),
            3 => ("0".into(), format!("i != {bound}"), "i = i + 1;"),
            4 => (start.into(), format!("i < {bound}"), "i = i + (m + 1);"),
            5 => {
                (start.into(), format!("i < {bound} && {}[i] != d", self.sources[0]), "i = i + 1;")
            }
            6 => (start.into(), format!("i * i < {bound} * 90"), "i = i + 1;"),
            _ => (start.into(), format!("i < {bound}"), "i = i + 1;"),
        };
        self.can_go_on = step == "i = i + 1;";
        self.line(format!("i = {first};\nwhile ({test}) {{"));
        self.steps.push(step.into());
        self.block(3, 1..5);
        self.steps.pop();
        self.line(format!("{step}\n}}\nmix(i);"));
    }

    fn block(&mut self, depth: u32, statements: std::ops::Range<usize>) {
        let scope = self.locals.len();
        (0..self.rng.usize(statements)).for_each(|_| self.statement(depth));
        self.locals.truncate(scope);
    }

    fn statement(&mut self, depth: u32) {
        let (value, condition) = (self.value(2), self.condition());
        match self.rng.u8(0..if depth == 0 { 14 } else { 22 }) {
            0..=2 => {
                let name = self.name("x");
                self.line(format!("int {name} = {value};"));
                self.locals.push(name);
            }
            3..=5 if !self.locals.is_empty() => {
                let (name, operator) =
                    (self.pick(&self.locals.clone()), self.pick(&["=", "+=", "^="]));
                self.line(format!("{name} {operator} {value};"));
            }
            3..=8 => {
                let (target, operator) = (self.destination(), self.pick(&["=", "=", "+="]));
                self.line(format!("{target} {operator} {value};"));
            }
            9..=11 => self.carry(&value, &condition),
            12 => self.leave(&condition),
            13 => {
                let index = self.index();
                self.line(format!("f[i + 128] = g[{index}] / 3 + {value} % 100 * 0.25;"));
            }
            14..=17 => {
                self.line(format!("if ({condition}) {{"));
                self.block(depth - 1, 1..3);
                if self.rng.bool() {
                    self.line("} else {");
                    self.block(depth - 1, 1..3);
                }
                self.line("}");
            }
            18..=20 => self.inner_loop(depth),
            _ => self.local_array(&value),
        }
    }

    /// Something that goes from one trip to the next, or is used after the loop.
    fn carry(&mut self, value: &str, condition: &str) {
        let (name, less) = (self.name("v"), self.pick(&["<", "<="]));
        let line = match self.rng.u8(0..27) {
            0..=4 => format!("sum = sum + {value};"),
            5 => format!("sum -= {value};"),
            6 => format!("total += {value};"),
            7..=9 => format!("bits {} {value};", self.pick(&["^=", "|=", "&=", "*="])),
            10..=11 => format!("int {name} = {value}; if ({name} {less} low) low = {name};"),
            12..=13 => format!("int {name} = {value}; high = {name} {less} high ? high : {name};"),
            14..=15 => {
                format!("int {name} = {value}; if ({name} {less} low) {{ low = {name}; at = i; }}")
            }
            16..=18 => format!("if ({condition}) last = {value};"),
            19..=20 => format!("kept = {value};"),
            21 => format!("real = real * 0.5 + {value} % 8;"),
            23 => format!("real = real + {value} % 8 * 0.1;"),
            24 => format!("bits = (bits * 3 + {value}) % (m + 1000);"),
            25 => {
                format!("if ({condition}) {{ kept = kept / 2 + {value}; at = at + (kept > 9); }}")
            }
            22 => format!("outer[{value} & 3] += i;"),
            _ => format!("{} = sum + last;", self.target),
        };
        self.line(line);
    }

    fn leave(&mut self, condition: &str) {
        let step = self.steps.last().unwrap().clone();
        let rarely = format!("{} % 37 == 5", self.value(1));
        let line = match self.rng.u8(0..8) {
            0..=3 => format!("if ({condition}) {{ {step} continue; }}"),
            4..=6 if self.steps.len() > 1 => format!("if ({condition}) break;"),
            4..=6 => format!("if ({rarely}) break;"),
            _ => format!("if ({rarely}) return sum + i;"),
        };
        self.line(line);
    }

    fn inner_loop(&mut self, depth: u32) {
        let (counter, uneven) = (self.name("k"), format!("({} & 7)", self.value(1)));
        let (start, bound) =
            (self.pick(&["0", "0", "1", "i % 3"]), self.pick(&["m", "m", "8", &uneven, &uneven]));
        let step = format!("{counter} = {counter} + 1;");
        self.line(format!("int {counter} = {start};\nwhile ({counter} < {bound}) {{"));
        self.counters.push(counter.clone());
        self.steps.push(step.clone());
        self.block(depth - 1, 1..4);
        self.steps.pop();
        self.counters.pop();
        let after = self.name("x");
        self.line(format!("{step}\n}}\nint {after} = {counter};"));
        self.locals.push(after);
    }

    fn local_array(&mut self, value: &str) {
        let (array, result, other) = (self.name("t"), self.name("x"), self.value(1));
        let len = self.pick(&[4, 8, 64]);
        let line = match self.rng.u8(0..3) {
            0 => format!("int {array}[{len}] = {{1, {other}}};"),
            1 => format!(
                "int {array}[{len}]; for (int j = 0; j < {len}; j++) {array}[j] = j * {other};"
            ),
            _ => format!(
                "int {array}[{len}]; {array}[0] = {other}; for (int j = 1; j < {len}; j++) {array}[j] = {array}[j - 1] * 3 + j;"
            ),
        };
        self.line(line);
        self.line(format!(
            "{array}[{value} & {}] += i; int {result} = {array}[({other} + i) & {0}];",
            len - 1
        ));
        self.locals.push(result);
    }

    fn destination(&mut self) -> String {
        let inner = self.inner_counter();
        match self.rng.u8(0..12) {
            0 => self.element(),
            1 => format!("wide[{inner} + 1][i + 1]"),
            2 => format!("tall[i + 1][{inner} + 1]"),
            3 => format!("{}[{}]", &self.target.clone()[..1], self.index()),
            _ => self.target.clone(),
        }
    }

    fn inner_counter(&mut self) -> String {
        self.rng.choice(&self.counters).map_or("2".into(), String::clone)
    }

    fn index(&mut self) -> String {
        let (offset, k) =
            (128 + self.pick(&[0, 0, 0, 0, -1, 1, 2, -8, 8, 40]), self.inner_counter());
        match self.rng.u8(0..20) {
            0 => format!("2 * i + {offset}"),
            1 => format!("{offset} + 100 - i"),
            2 => format!("i + d + {offset}"),
            3 => format!("{offset} + m"),
            4 | 5 => format!("order[i] + {offset}"),
            6 => format!("i * m + {k} + {offset}"),
            7 => format!("{k} * n + i + {offset}"),
            8 => format!("i * 9 + {k}"),
            9 => format!("i + {k} + {offset}"),
            _ => format!("i + {offset}"),
        }
    }

    fn element(&mut self) -> String {
        let (k, [row, column]) =
            (self.inner_counter(), [(); 2].map(|()| self.pick(&[1, 1, 1, 0, 2])));
        match self.rng.u8(0..16) {
            0 => format!("wide[{k} + {row}][i + {column}]"),
            1 => format!("tall[i + {row}][{k} + {column}]"),
            2 => self.target.clone(),
            3 => format!("{}[{}]", &self.target.clone()[..1], self.index()),
            _ => format!("{}[{}]", self.pick(&self.sources.clone()), self.index()),
        }
    }

    fn condition(&mut self) -> String {
        let (left, right) = (self.value(1), self.value(0));
        match self.rng.u8(0..8) {
            0 => format!("m > {}", self.rng.i32(0..8)),
            1 => format!("{} % 2 == d % 2", self.inner_counter()),
            2 => format!("{left} > 0 && {right} % 3 != 1"),
            3 => format!("m == 3 || {left} < {right}"),
            4 => format!("{right} > 1 && 1000 / {right} > {left}"),
            5 => format!("{left} & 1"),
            _ => format!("{left} {} {right}", self.pick(&["<", ">=", "!="])),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        if depth == 0 || self.one_in(4) {
            return match self.rng.u8(0..10) {
                0..=2 if !self.locals.is_empty() => self.pick(&self.locals.clone()),
                0 | 3 => self.pick(&["i", "i", "m", "d", "3", "1000"]).into(),
                4 => self.inner_counter(),
                _ => self.element(),
            };
        }
        let (left, right) = (self.value(depth - 1), self.value(depth - 1));
        match self.rng.u8(0..16) {
            0 => format!("({left} / {})", self.pick(&[2, 7, -3])),
            1 => format!("({right} > 0 ? {left} % {right} : 1)"),
            2 => format!("(d > 0 ? {left} + 99 / d : {right})"),
            3 => format!("clamp({left}, -5, {right})"),
            4 => format!("digits({left})"),
            5 => format!("gcd({left} & 255, {right} & 63)"),
            6 => format!("({left} < {right})"),
            _ => format!("({left} {} {right})", self.pick(&["+", "+", "-", "*", "^"])),
        }
    }
}
