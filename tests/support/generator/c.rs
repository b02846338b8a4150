//! Writes random C that is well defined if integers wrap and types may be punned: mixed widths,
//! pointers, integers kept in pointers, structures, unions, designated initialisers, `switch` and
//! `goto`. Only statements have side effects.

use std::fmt::Write;

use fastrand::Rng;

use super::initializers;

const INTEGERS: [&str; 10] = [
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "_Bool",
];
const FLOATS: [&str; 2] = ["float", "double"];
const CONSTANTS: [&str; 22] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "-9",
    "31",
    "32",
    "100",
    "255",
    "256",
    "-128",
    "65535",
    "2147483647",
    "4294967295u",
    "4294967296L",
    "-4294967297L",
    "1000000007L",
    "9223372036854775807L",
    "0x8000000000000000uL",
    "9007199791611905L",
];

const PRELUDE: &str = "\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define COUNT(array) (sizeof array / sizeof *array)
#define AT(array, index) array[(unsigned long)(index) % COUNT(array)]
static long divisor(long d) { return (int)d == 0 || (int)d == -1 ? 7 : d; }
static double tame(double x) { return x > -1e15 && x < 1e15 ? x : 1.5; }
static unsigned long hash;
static void mix(unsigned long x) { hash = (hash ^ x) * 1099511628211uL + (hash >> 29); }
static void mix_bytes(const void *p, int n) { while (n--) mix(((const unsigned char *)p)[n]); }
typedef union { unsigned long whole; unsigned words[2]; short halves[4]; signed char bytes[8]; void *pointer; } Pun;
static void *box = (void *)0x123456789abcL;
static void *exchange(void *in) { void *out = box; box = in; return out; }
";

pub fn program(seed: u64) -> String {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), out: PRELUDE.into(), ..Generator::default() };
    generator.globals();
    for _ in 0..generator.rng.usize(2..5) {
        generator.function();
    }
    generator.main();
    generator.out
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    out: String,
    /// The types of the fields of `Record`, and of the variables `v0`, `v1`, ...
    fields: Vec<&'static str>,
    variables: Vec<&'static str>,
    /// What `p` points to, and `wide` holds.
    element: &'static str,
    functions: usize,
    labels: usize,
    loops: usize,
}

macro_rules! put {
    ($generator:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        writeln!($generator.out, "{text}").unwrap()
    }};
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.rng.choice(choices).unwrap()
    }

    fn number_type(&mut self) -> &'static str {
        if self.rng.u8(..5) == 0 { self.pick(&FLOATS) } else { self.pick(&INTEGERS) }
    }

    fn constants(&mut self, count: usize) -> String {
        Vec::from_iter((0..count).map(|_| self.pick(&CONSTANTS[..14]))).join(", ")
    }

    fn globals(&mut self) {
        self.element = self.pick(&INTEGERS[..9]);
        self.fields = (0..self.rng.usize(1..5)).map(|_| self.number_type()).collect();
        let fields = self.fields.iter().enumerate().map(|(index, ty)| format!("{ty} f{index}; "));
        put!(
            self,
            "typedef struct Record {{ {}int n; {} row[3]; struct Record *next; }} Record;",
            fields.collect::<String>(),
            self.element
        );
        put!(
            self,
            "Record ring[40] = {{ {{ {}, .next = ring + 1 }}, [1].next = &ring[0] }};",
            self.constants(1)
        );
        let element = self.element;
        put!(self, "static {element} wide[70] = {{ {} }}, *cursor = &wide[2];", self.constants(5));
        put!(self, "int words[70] = {{ {} }};", self.constants(4));
        put!(self, "const {} table[] = {{ {} }};", self.pick(&INTEGERS), self.constants(6));
        put!(self, "Pun pun = {{ .halves = {{ {} }} }};", self.constants(3));
        put!(self, "{}", initializers::table("nested", &CONSTANTS, &mut self.rng));
    }

    fn function(&mut self) {
        let name = format!("f{}", self.functions);
        put!(
            self,
            "static Record {name}(Record r, Record *q, {} *p, long a, double b, unsigned char c) {{",
            self.element
        );
        self.body("a", "b");
        put!(self, "mix(c); return {};\n}}", self.pick(&["r", "*q", "s"]));
        self.functions += 1;
    }

    fn main(&mut self) {
        put!(
            self,
            "int main(void) {{\nRecord r = ring[0], *q = calloc(2, sizeof *q);\nq->next = ring;"
        );
        put!(self, "{} *p = wide;", self.element);
        self.body("5", "0.1");
        for index in 0..self.functions {
            self.call(&format!("f{index}"));
        }
        put!(self, "mix_bytes(nested, sizeof nested), mix((unsigned long)box);");
        put!(self, "for (int i = 0; i < 70; i++) mix(wide[i]), mix(words[i]), mix(AT(ring, i).n);");
        put!(
            self,
            "printf(\"%lu %lx %hhd %.17g\\n\", hash, pun.whole, r.n, (double)r.f0);\nreturn hash % 251;\n}}"
        );
    }

    fn body(&mut self, integer: &str, float: &str) {
        self.variables = (0..self.rng.usize(3..9)).map(|_| self.number_type()).collect();
        for (index, ty) in self.variables.clone().into_iter().enumerate() {
            let start = if FLOATS.contains(&ty) { float } else { integer };
            put!(self, "{ty} v{index} = {start} + {};", self.pick(&CONSTANTS[..14]));
        }
        let start = self.constants(2);
        put!(self, "{} local[4] = {{ {start} }};", self.element);
        put!(
            self,
            "Record s = {{ .n = {integer}, .next = q }};\nPun u = {{ {integer} }};\nint fuel = 6;"
        );
        put!(self, "void *held = (void *)({integer} - 4294967297L);");
        let count = self.rng.usize(4..10);
        self.statements(count, 3);
        let variables = (0..self.variables.len()).map(|index| format!("v{index}"));
        let fields = (0..self.fields.len()).map(|index| format!("s.f{index}"));
        for name in variables.chain(fields) {
            put!(self, "mix((long)tame({name} * 8.0));");
        }
        put!(self, "mix(u.whole + local[1] + s.n + s.row[2] + (unsigned long)held);");
    }

    /// With whether it holds a float.
    fn place(&mut self, depth: u32) -> (String, bool) {
        let (variable, field) =
            (self.rng.usize(..self.variables.len()), self.rng.usize(..self.fields.len()));
        let record = self.pick(&["r.", "s.", "s.", "q->", "s.next->", "ring[1]."]);
        let text = match self.rng.u8(..16) {
            0..7 => return (format!("v{variable}"), FLOATS.contains(&self.variables[variable])),
            7..10 => return (format!("{record}f{field}"), FLOATS.contains(&self.fields[field])),
            10 => self
                .pick(&["*p", "*cursor", "u.whole", "pun.whole", "local[1]", "s.n", "s.row[2]"])
                .into(),
            11 => self
                .pick(&[
                    "u.words[1]",
                    "u.bytes[3]",
                    "pun.halves[1]",
                    "((char *)words)[5]",
                    "words[1]",
                ])
                .into(),
            _ if depth == 0 => format!("{record}n"),
            _ => {
                let array = self.pick(&[
                    "wide",
                    "words",
                    "local",
                    "u.bytes",
                    "pun.halves",
                    "pun.words",
                    "q->row",
                ]);
                format!("AT({array}, {})", self.integer(depth - 1))
            }
        };
        (text, false)
    }

    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..6) == 0 {
            return match self.place(depth) {
                (place, false) if self.rng.u8(..4) > 0 => place,
                _ => format!("({})", self.pick(&CONSTANTS)),
            };
        }
        let (a, b) = (self.integer(depth - 1), self.integer(depth - 1));
        match self.rng.u8(..16) {
            0..6 => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|", "^", "+"])),
            6 => {
                format!("({a} {} {b})", self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"]))
            }
            7 => format!(
                "({a} {} ({})divisor({b}))",
                self.pick(&["/", "%"]),
                self.pick(&INTEGERS[5..9])
            ),
            8 => format!(
                "({a} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&["3", "8", "-9", "16uL", "1000000007L", "4294967296L"])
            ),
            9 => format!("((unsigned long){a} << ({b} & 63) >> {})", self.rng.u8(..64)),
            10 => format!("({a} >> ({b} & (sizeof +{a} * 8 - 1)))"),
            11 | 12 => format!("({}){a}", self.pick(&INTEGERS)),
            13 => format!(
                "({} ? {a} : {}({b}))",
                self.condition(depth - 1),
                self.pick(&["-", "~", "!", "+"])
            ),
            14 => format!("(long)tame({})", self.float(depth - 1)),
            _ => self
                .pick(&[
                    "(cursor - wide)",
                    "(p == cursor)",
                    "(q->next != 0)",
                    "AT(table, s.n)",
                    "(long)held",
                    "(held == box)",
                    "(!held)",
                ])
                .into(),
        }
    }

    fn float(&mut self, depth: u32) -> String {
        match (depth, self.rng.u8(..6)) {
            (0, 0) => self.pick(&["0.1", "2.5f", "-1e-3", "3e9"]).into(),
            (0, _) | (_, 0) => format!("({}){}", self.pick(&FLOATS), self.place(depth).0),
            (_, 1) => format!("({}){}", self.pick(&FLOATS), self.integer(depth - 1)),
            (_, 2) => format!("-({})", self.float(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.float(depth - 1),
                self.pick(&["+", "-", "*", "/"]),
                self.float(depth - 1)
            ),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let relation = self.pick(&["<", ">=", "!=", "==", ">"]);
        let operand = if self.rng.u8(..4) == 0 { Self::float } else { Self::integer };
        format!("{} {relation} {}", operand(self, depth), operand(self, depth))
    }

    fn statements(&mut self, count: usize, depth: u32) {
        (0..count).for_each(|_| self.statement(depth));
    }

    fn block(&mut self, head: &str, depth: u32) {
        put!(self, "{head} {{");
        let count = self.rng.usize(1..4);
        self.statements(count, depth - 1);
        put!(self, "}}");
    }

    fn statement(&mut self, depth: u32) {
        match self.rng.u8(..if depth == 0 { 12 } else { 21 }) {
            0..6 => self.assignment(),
            6 | 7 => self.integer_in_pointer(),
            8 => put!(self, "mix({});", self.integer(3)),
            9 => match self.rng.u8(..3) {
                0 => put!(self, "cursor = &AT(wide, {});", self.integer(1)),
                _ => put!(
                    self,
                    "p = {};",
                    self.pick(&["cursor", "local + 2", "s.row", "&q->row[1]", "&r.row[2]"])
                ),
            },
            10 | 11 => put!(
                self,
                "{};",
                self.pick(&[
                    "r = s, r.next = ring",
                    "s = *q, s.next = q",
                    "ring[1] = r",
                    "u = pun",
                    "pun = u",
                    "s.next = ring + 1",
                    "memmove(wide + 1, wide, 3 * sizeof *wide)",
                    "memset(&u.bytes[1], s.n, 5)",
                    "memset(local, 0, sizeof local)",
                    "memcpy(&pun, (char *)words + 2, 6)",
                    "s = (Record){ .row = { r.n, 2 }, .next = q }",
                ])
            ),
            12 | 13 => {
                let head = format!("if ({})", self.condition(2));
                self.block(&head, depth);
                self.block("else", depth);
            }
            14 | 15 => {
                let (i, ty, trips) =
                    (format!("i{}", self.loops), self.pick(&INTEGERS[..9]), self.rng.u8(1..5));
                self.loops += 1;
                self.block(&format!("for ({ty} {i} = 0; {i} < {trips}; {i}++)"), depth);
                self.loops -= 1;
            }
            16 => self.switch(depth),
            17 => self.tangle(depth),
            18 if self.functions > 0 && self.loops == 0 => {
                let [a, b] = [(); 2].map(|()| self.rng.usize(..self.functions));
                let callee = format!("({} ? f{a} : f{b})", self.condition(0));
                self.call(&callee);
            }
            20 => {
                let table = initializers::table("t", &["s.n", "fuel", "-1", "77"], &mut self.rng);
                put!(self, "{{ {table} mix_bytes(t, sizeof t); }}");
            }
            _ => self.array_loop(),
        }
    }

    fn assignment(&mut self) {
        match (self.place(1), self.rng.u8(..8)) {
            ((place, true), _) => put!(self, "{place} = tame({});", self.float(2)),
            ((place, _), 0) => {
                put!(self, "({place}){};", self.pick(&["++", "--", " >>= 3", " /= 5"]))
            }
            ((place, _), _) => put!(
                self,
                "{place} {} {};",
                self.pick(&["=", "=", "+=", "-=", "^=", "*="]),
                self.integer(3)
            ),
        }
    }

    /// All 64 bits of a pointer count. No result depends on the address of an object.
    fn integer_in_pointer(&mut self) {
        let (holder, number) = (self.pick(&["held", "box", "u.pointer"]), self.integer(1));
        let source = self.pick(&["held", "box", "pun.pointer", "u.pointer"]);
        match self.rng.u8(..5) {
            0 => put!(self, "{holder} = (void *)(long){number};"),
            1 => put!(self, "{holder} = {number} ? {source} : (void *)-1L;"),
            2 => put!(self, "{{ void *old = exchange({source}); {holder} = old; }}"),
            3 => put!(self, "memcpy(&{holder}, words + 1, sizeof held);"),
            _ => put!(
                self,
                "{{ long key = {number}; void *tagged = (void *)((long)cursor ^ key); p = (void *)((long)tagged ^ key); }}"
            ),
        }
    }

    fn call(&mut self, callee: &str) {
        let (record, pointer) = (self.pick(&["r", "s", "*q"]), self.pick(&["q", "&s", "ring"]));
        let numbers =
            [self.integer(1), format!("tame({})", self.float(1)), self.integer(1)].join(", ");
        put!(
            self,
            "r = {callee}({record}, {pointer}, p, {numbers}), r.next = ring, s.next = q, q->next = ring[0].next = ring;"
        );
    }

    fn switch(&mut self, depth: u32) {
        put!(
            self,
            "switch (({})({} % 9)) {{",
            self.pick(&["int", "long", "char"]),
            self.integer(2)
        );
        let count = self.rng.usize(1..7);
        for label in self.rng.choose_multiple(-3..7, count) {
            self.block(
                &if label == 6 { "default:".into() } else { format!("case {label}:") },
                depth,
            );
            put!(self, "{}", self.pick(&["break;", "break;", ""]));
        }
        put!(self, "}}");
    }

    /// Cycles with several ways in.
    fn tangle(&mut self, depth: u32) {
        let labels = self.labels..self.labels + self.rng.usize(2..5);
        self.labels = labels.end;
        let entry = self.rng.usize(labels.start + 1..labels.end);
        put!(self, "if ({}) goto l{entry};", self.condition(1));
        for label in labels.clone() {
            let (depth, target) = (self.rng.u32(1..=depth), self.rng.usize(labels.clone()));
            self.block(&format!("l{label}:"), depth);
            put!(self, "if ({} && fuel > 0 && fuel--) goto l{target};", self.condition(0));
        }
        put!(self, "if (fuel > 0 && fuel--) goto l{};", labels.start);
    }

    /// Some of these can be shared among the lanes.
    fn array_loop(&mut self) {
        let places =
            ["words[i]", "words[i + 1]", "ring[i].n", "ring[i + 2].n", "wide[i]", "s.n", "q->n"];
        let (target, source) = (self.pick(&places[..5]), self.pick(&places[..5]));
        let other = self.pick(&[places[0], places[3], places[5], places[6], "i"]);
        put!(
            self,
            "for (int i = 0; i < {}; i++) {target} = {source} * 3 + {other};",
            self.pick(&["38", "33", "(s.n & 31) + 6"])
        );
    }
}
