//! Writes random C loops on every type, with counters that are narrow, unsigned, wide or pointers, and
//! that may wrap. All arrays but those of floats lie in two pools of bytes, so they overlap in any way.

use std::fmt::Write;

use fastrand::Rng;

/// `zero` is always 0, which the compiler cannot know. Floats stay small, so that each converts to an
/// integer. An index is in `0..256`, and each array has 40 elements to spare on both sides.
const PRELUDE: &str = "\
int printf(const char *, ...);
double sqrt(double), fabs(double), floor(double), ceil(double), fmod(double, double);
float sqrtf(float), fabsf(float);
int abs(int), toupper(int);
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef signed char i8;
struct item { char tag; short count; int key; double weight; long total; } items[340];
u64 pool[2][720], hash = 1;
double reals[2][340], *rows[340];
float singles[2][340];
int zero;
struct pair { short low; u64 high; char tail; };
struct list { int length; u8 cells[256]; int after; } list;
const int steps[3] = {1, 7, 12};
u64 weigh(struct pair it, int depth) { return depth > 0 ? weigh((struct pair){it.tail, it.high * 3, it.low}, depth - 1) + it.low : it.high - it.tail; }
u64 peek(const struct pair *it, struct pair *other, int depth) { other->high += depth; return depth > 0 ? peek(other, other, depth - 1) ^ it->high : it->low; }
void mix(u64 x) { hash = hash * 1099511628211ul + x + (hash >> 29); zero = hash * hash & 2; if (zero) printf(\"?\"); }
void fill(u64 mask) {
  for (int i = 0; i < 1440; i++) { mix(i); pool[i & 1][i / 2] = hash & mask; }
  for (int i = 0; i < 340; i++) {
    mix(i);
    reals[0][i] = hash % 101 * 0.37 - 9, reals[1][i] = hash % 7, singles[0][i] = hash % 53 * 0.3, singles[1][i] = hash % 5 - 2.0;
    items[i] = (struct item){hash >> 8, hash >> 16, hash >> 24 & mask, hash % 19 * 0.25, hash & mask};
    rows[i] = &reals[hash >> 40 & 1][hash % 300];
  }
}
void show(void) {
  for (int i = 0; i < 1440; i++) mix(pool[i & 1][i / 2]);
  for (int i = 0; i < 340; i++) {
    mix((long)(reals[0][i] * 1e9 + reals[1][i] * 3e9 + singles[0][i] * 5e9 + singles[1][i] * 7e9));
    mix(items[i].tag + items[i].count * 3 + items[i].key * 5L + (long)(items[i].weight * 1e9) + (u64)items[i].total);
  }
  printf(\"%lx\\n\", hash);
}
";
const INTEGERS: [&str; 8] = ["i8", "u8", "short", "u16", "int", "u32", "long", "u64"];
const TRIPS: [i32; 12] = [0, 1, 5, 31, 32, 33, 63, 64, 65, 97, 130, 200];
const DIVISORS: [&str; 10] = [
    "2305843009213693951",
    "-10000000019",
    "3",
    "7",
    "10",
    "16",
    "641",
    "1000000007",
    "1073741823",
    "4294967291u",
];

pub fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), out: PRELUDE.into(), ..Writer::default() };
    let calls = Vec::from_iter((0..writer.rng.usize(2..5)).flat_map(|index| writer.kernel(index)));
    let mask = writer.pick(&["~0ul", "~0ul", "0x0303030303030303", "0x000000ff000000ff"]);
    writer.line(format!("int main(void) {{\nfill({mask});\n{}\nshow();\n}}", calls.join("\n")));
    writer.out
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    out: String,
    /// The number of the element that this trip works on.
    index: &'static str,
    /// Whether the loop walks `p` and `q` themselves.
    walks: bool,
    /// Whether it has a statement that counts in `count`.
    packs: bool,
    locals: Vec<String>,
}

impl Writer {
    fn line(&mut self, text: impl AsRef<str>) {
        writeln!(self.out, "{}", text.as_ref()).unwrap();
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    /// Returns its calls.
    fn kernel(&mut self, number: usize) -> Vec<String> {
        let [to, from, kept, counter] = [(); 4].map(|()| self.pick(&INTEGERS));
        let from = self.pick(&[from, to]);
        let real = self.pick(&["double", "float"]);
        let size = self.pick(&["int", "u32", "long", "u64"]);
        self.line(format!(
            "static void kernel{number}({to} *p, {from} *q, {real} *f, {real} *g, {size} n, int d, int again) {{"
        ));
        if self.rng.u8(..3) == 0 {
            // Then it is not inlined, and its arrays may be any.
            self.line(format!(
                "if (again) kernel{number}(p + 1, q, g, f, n, d, again - 1), mix(1);"
            ));
        }
        self.line(format!(
            "{kept} sum = d, best = 90, before = 7; {real} least = 3, total = 0.5, last = 1;"
        ));
        self.line("int at = -1, count = 0; void *first = p; list.length = n;");
        let divisor =
            self.pick(&["d * 6 + 1", "hash | 1", "(u32)hash | 1", "-(long)(hash >> 20) - 2"]);
        let ty = self.pick(&["long", "u64", "u32"]);
        self.line(format!("{ty} divisor = {divisor};"));
        self.repeat(counter, to);
        self.line("mix(sum); mix(best); mix(before); mix(at); mix(count); mix(list.cells[7]);");
        self.line(
            "mix((long)(least * 1e9)); mix((long)(total * 1e6)); mix((long)(last * 1e9));\n}",
        );

        let floats = if real == "double" { "reals" } else { "singles" };
        let call = |_| {
            let [p, q, f, g] = [0, 1, 0, 1].map(|usual| usual ^ usize::from(self.rng.u8(..4) == 0));
            let [a, b, c, e] = [(); 4].map(|()| 40 + self.pick(&[0, 0, 0, 1, 2, 8, 33]));
            let (n, d) = (self.pick(&TRIPS), self.pick(&[-7, -1, 0, 1, 3, 32]));
            format!(
                "kernel{number}(({to} *)pool[{p}] + {a}, ({from} *)pool[{q}] + {b}, {floats}[{f}] + {c} / 2, \
                 {floats}[{g}] + {e} / 2, {n} + zero, {d} + zero, zero);"
            )
        };
        (0..3).map(call).collect()
    }

    fn repeat(&mut self, counter: &str, element: &str) {
        let wide = self.pick(&["int", "u32", "long", "u64"]);
        let counter = if counter == "i8" { wide } else { counter };
        let (head, index) = match self.rng.u8(..18) {
            0 => (format!("{counter} i = n; i-- > 0;"), "i"),
            1 => (format!("{counter} i = 0; i != n; i++"), "i"),
            2 => (format!("{counter} i = 1; i <= n; i += 2"), "i"),
            3 => ("u8 i = 240; i != (u8)(n + 240); i++".into(), "i"),
            4 => ("u32 i = -40; i != (u32)n - 40; i++".into(), "(u32)(i + 40)"),
            5 => ("u64 i = 0xffffffe0; i < 0xffffffe0ul + n; i++".into(), "(i - 0xffffffe0)"),
            6 => ("u64 i = n - 1ul; i < n; i--".into(), "i"),
            7 | 8 => (
                format!("{element} *end = p + n; p {} end; p++, q++", self.pick(&["!=", "<"])),
                "0",
            ),
            9 => (format!("{counter} i = 0; i < n && q[i] != d; i++"), "i"),
            10 => ("int i = 0; i < list.length; i++".into(), "i"),
            11 => {
                let (offset, step) = (self.pick(&["1", "3", "(d & 7)"]), self.pick(&[1, 1, 2]));
                (
                    format!(
                        "{counter} i = 1; i + {offset} {} n; i += {step}",
                        self.pick(&["<", "<="])
                    ),
                    "i",
                )
            }
            12 => (format!("{counter} i = n; i {} 0; i--", self.pick(&[">", "!="])), "i"),
            13 => (format!("{counter} left = n; left--; p++, q++"), "0"),
            _ => (format!("{counter} i = 0; i < n; i++"), "i"),
        };
        (self.index, self.walks, self.packs) = (index, index == "0", false);
        self.line(format!("for ({head}) {{"));
        self.block(2, 4);
        self.line("}");
    }

    fn block(&mut self, depth: u32, most: usize) {
        let scope = self.locals.len();
        (0..self.rng.usize(1..=most)).for_each(|_| self.statement(depth));
        self.locals.truncate(scope);
    }

    fn statement(&mut self, depth: u32) {
        let (value, real, condition) = (self.value(2), self.real(2), self.condition());
        let (place, i, less) = (self.place(), self.index, self.pick(&["<", "<=", ">", ">="]));
        let name = format!("x{}", self.out.len());
        let line = match self.rng.u8(..if depth == 0 { 20 } else { 24 }) {
            _ if self.rng.u8(..6) == 0 => self.serial_statement(&value, &condition),
            _ if self.rng.u8(..8) == 0 => self.recurrence(&value, &real),
            0..=3 => format!("p[{place}] {} {value};", self.pick(&["=", "=", "^=", "+="])),
            4 | 5 => format!("f[{place}] = {};", self.bounded(&real)),
            6 => format!(
                "items[{i} + 9].{} = {value};",
                self.pick(&["tag", "count", "key", "total"])
            ),
            7 => format!("items[{i} + 9].weight = {};", self.bounded(&real)),
            8 => {
                self.locals.push(name.clone());
                format!("{} {name} = {value};", self.pick(&INTEGERS))
            }
            9 | 10 => format!("sum {} {value};", self.pick(&["+=", "+=", "-=", "^=", "|=", "*="])),
            11 => format!("sum += {value}; p[{place}] = sum;"),
            12 => format!("p[{place}] = (u64)q[{i}] - before; before = q[{i}];"),
            13 => format!("f[{place}] = (g[{i}] + last) / 2; last = g[{i}];"),
            14 if !std::mem::replace(&mut self.packs, true) => {
                format!("if ({condition}) p[count++ - 30] = {value};")
            }
            14 | 15 => format!(
                "if (q[{place}] {less} best) best = q[{place}]{};",
                self.pick(&["", &format!(", at = {i}")])
            ),
            16 => format!("if (g[{place}] {less} least) least = g[{place}], at = {i};"),
            17 => format!("{{ double r = {real}; if (r {less} least) least = r; }}"),
            18 => format!("total += {real};"),
            19 => format!("if ({condition} && {value} % 23 == 1) break;"),
            20..=22 => {
                self.line(format!("if ({condition}) {{"));
                self.block(depth - 1, 2);
                "}".into()
            }
            _ => {
                let bound = self.pick(&["d", "5", &format!("{i} % 9")]).to_owned();
                self.locals.push(name.clone());
                format!(
                    "u64 {name} = 0; for (int k = 0; k < (int)({bound}); k++) \
                     {name} += (u64)q[(long){i} - k] * (long)rows[{i}][k] + {value};"
                )
            }
        };
        self.line(line);
    }

    /// One that is stored in each trip, and perhaps loaded by the next.
    fn recurrence(&mut self, value: &str, real: &str) -> String {
        let (i, back) = (self.index, self.pick(&["- 1", "- 1", "- 1", "+ 1", "- 2"]));
        let real = self.bounded(real);
        self.pick(&[
            format!("p[{i}] = (u64)p[(long){i} {back}] + {value};"),
            format!("p[{i}] = p[(long){i} {back}] / 2 ^ {value};"),
            format!("f[{i}] = f[(long){i} {back}] / 4 + {real} / 2;"),
            format!("items[{i} + 9].key = (u32)items[{i} + 9 {back}].key + {value};"),
            format!("total = total / 4 + {real} / 2; f[{i}] = fabs(total) < 100 ? total : 1.5;"),
        ])
    }

    /// What is for the optimiser of one lane: bytes that form words, fields, and structures as arguments.
    fn serial_statement(&mut self, value: &str, condition: &str) -> String {
        let (i, [a, b]) = (self.index, [(); 2].map(|()| self.bytes()));
        let (unit, count) = self.pick(&[("u8", 4), ("u8", 7), ("u8", 12), ("u16", 4)]);
        let step = self.pick(&[
            "a[k] = b[k];",
            "a[k] = b[k], a[k + 1] ^= 1;",
            "{ int t = a[k]; a[k] = b[k], b[k] = t; }",
            "a[k] = k * 77, sum += b[k];",
            "a[k] = word >> k % 4 * 8;",
            "a[3 - k] = b[3 - k];",
        ]);
        match self.rng.u8(..11) {
            // A `short` at an odd address would be undefined.
            0..=2 if unit == "u16" => format!(
                "{{ u16 *a = (u16 *)pool[0] + {i} + 40, *b = (u16 *)pool[zero] + 41 + d + {i}; u32 word = {value};\n\
                 for (int k = 0; k < {count}; k++) {step} }}"
            ),
            0..=2 => format!(
                "{{ u8 *a = {a}, *b = {b}; u32 word = {value};\nfor (int k = 0; k < {count}; k++) {step} }}"
            ),
            3 => format!(
                "{{ u8 *a = {a}, *b = {b}; u32 low = a[0] | a[1] << 8; b[2] = {value};\n\
                 sum ^= (u32)a[3] << 24 | low | a[2] << 16; }}"
            ),
            4 => format!(
                "items[(u8){value}].key = items[{i} + 9].count + items[d + 9].key, items[d + 9].count++;"
            ),
            5 => format!("list.cells[{i}] = {value};"),
            6 => format!("((u8 *)&list)[{i} % 66 * 4] &= {value};"),
            7 => format!("sum += weigh((struct pair){{{value}, sum, d}}, {i} & 1);"),
            8 => format!(
                "{{ struct pair a = {{d, {value}}}, b = a; sum += peek(&a, {}, {i} & 1); }}",
                self.pick(&["&a", "&b"])
            ),
            9 => format!("if ({condition}) at++; sum += (char *)p - (char *)first;"),
            _ => format!(
                "for (int k = 0; k < 3; k++) for (u64 bits = {value}; bits; bits >>= steps[k] * 3) sum += k;"
            ),
        }
    }

    /// A pointer to 16 bytes of a pool, with a few more before them.
    fn bytes(&mut self) -> String {
        let (i, pool, stride) =
            (self.index, self.pick(&["0", "1", "zero"]), self.pick(&[1, 4, 6, 12]));
        let index = self.pick(&[i, i, "(d + 7)", "(u8)sum"]);
        format!(
            "(u8 *)pool[{pool}] + {} + (int){index} * {stride}",
            self.pick(&[16, 16, 17, 18, 20])
        )
    }

    /// Within 100 of zero.
    fn bounded(&mut self, real: &str) -> String {
        match self.rng.u8(..4) {
            0 => format!("fmod({real}, 9.5)"),
            _ => format!("(fabs({real}) < 100 ? {real} : 1.5)"),
        }
    }

    fn place(&mut self) -> String {
        let i = self.index;
        match self.rng.u8(..12) {
            0 => format!("(long){i} - 1"),
            1 => format!("{i} + 1"),
            2 => format!("(int){i} + d"),
            3 if !self.walks => format!("255 - {i}"),
            4 if !self.walks => format!("{i} / 2"),
            _ => i.into(),
        }
    }

    fn condition(&mut self) -> String {
        let relation = self.pick(&["<", ">=", "!="]);
        match self.rng.u8(..4) {
            0 => format!("{} {relation} {}", self.real(1), self.real(0)),
            1 => format!("({} & 1)", self.value(1)),
            _ => format!("{} {relation} {}", self.value(1), self.value(0)),
        }
    }

    /// Whatever can overflow is unsigned.
    fn value(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            let (place, i) = (self.place(), self.index);
            return match self.rng.u8(..12) {
                0 | 1 if !self.locals.is_empty() => self.pick(&self.locals.clone()),
                2 => self.pick(&[i, i, "d", "3", "0x9e3779b97f4a7c15"]).into(),
                3 => format!("items[{i} + 9].{}", self.pick(&["tag", "count", "key", "total"])),
                4 => format!("p[{place}]"),
                _ => format!("q[{place}]"),
            };
        }
        let (left, right) = (self.value(depth - 1), self.value(depth - 1));
        let (unsigned, distance) = (self.pick(&["u32", "u64"]), self.rng.u8(1..32));
        match self.rng.u8(..21) {
            16 => format!("({left} {} divisor)", self.pick(&["/", "%"])),
            17 => format!(
                "((long)(int){left} * {})",
                self.pick(&[&format!("(int){right}"), "1", "-3"])
            ),
            18 => format!("((u32){} * (u32)d + (u32){left})", self.index),
            19 => format!("((short){left} * (i8){right} + 5)"),
            20 => format!("((int){left} < -9 ? -9 : (int){left} > 60 ? 60 : abs((int){left}))"),
            0 | 1 => format!("({left} {} {})", self.pick(&["/", "%"]), self.pick(&DIVISORS)),
            2 => format!("({right} > 0 ? {left} {} {right} : 1)", self.pick(&["/", "%"])),
            3 => format!("({left} >> {distance})"),
            4 => format!("(({unsigned}){left} << ({right} & 31))"),
            5 => format!("((u32){left} << {distance} | (u32){left} >> (32 - {distance}))"),
            6 => format!("({}){left}", self.pick(&INTEGERS)),
            7 => format!("({left} {} {right} ? {left} : {right})", self.pick(&["<", ">"])),
            8 => format!("(({unsigned}){left} {} ({left} < {right}))", self.pick(&["+", "-"])),
            9 => format!("({})({} * 3)", self.pick(&["int", "long"]), self.real(1)),
            10 => format!("{}((u8){left})", self.pick(&["abs", "toupper"])),
            _ => format!(
                "(({unsigned}){left} {} ({unsigned}){right})",
                self.pick(&["+", "-", "*", "^", "|"])
            ),
        }
    }

    fn real(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            let (place, i) = (self.place(), self.index);
            return match self.rng.u8(..10) {
                0 => format!("items[{i} + 9].weight"),
                1 => format!("rows[{i}][3]"),
                2 => format!("({} % 10)", self.value(0)),
                3 => format!("f[{place}]"),
                4 => self.pick(&["0.1", "2.5f", "-0.0"]).into(),
                _ => format!("g[{place}]"),
            };
        }
        let (left, right) = (self.real(depth - 1), self.real(depth - 1));
        match self.rng.u8(..10) {
            0 => format!("sqrt(fabs({left}))"),
            1 => format!("sqrtf(fabsf({left}))"),
            2 => format!("{}({left})", self.pick(&["floor", "ceil", "-(float)"])),
            3 => format!("({left} / (fabs({right}) + 1))"),
            _ => format!("(1.0f * {left} {} {right})", self.pick(&["+", "-", "*"])),
        }
    }
}
