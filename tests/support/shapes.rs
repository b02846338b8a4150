//! Programs that grow in one direction. Given the input 1, each prints its size.

use super::stress::repeat;
use super::tools::run_with_caps;

pub struct Shape {
    pub name: &'static str,
    /// The size that toyc promises to take, or else a large one.
    pub size: usize,
    pub program: fn(usize) -> String,
}

impl Shape {
    pub fn check(&self, size: usize, level: &str) -> Result<(), String> {
        let output = run_with_caps(&(self.program)(size), level);
        let is_right = output.status.success() && output.stdout == size.to_string().as_bytes();
        is_right.then_some(()).ok_or_else(|| format!("{} {level}: {output:?}", self.name))
    }
}

fn in_main(body: String) -> String {
    format!("int main() {{ int one = getint(), x = 0;\n{body}\nputint(x); }}")
}

fn nested(depth: usize, open: &str, core: &str, close: &str) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

pub const FLAT: &[Shape] = &[
    Shape { name: "lines", size: 100_000, program: |n| in_main("x = x + one;\n".repeat(n)) },
    Shape {
        name: "blocks",
        size: 30_000,
        program: |n| in_main("if (one) x = x + one;\n".repeat(n)),
    },
    Shape {
        name: "cases",
        size: 10_000,
        program: |n| {
            let cases: String = (1..=n).map(|i| format!("case {i}: x = x + one;\n")).collect();
            in_main(format!("switch (one) {{ {cases} }}"))
        },
    },
    Shape {
        name: "loops",
        size: 10_000,
        program: |n| in_main("for (int i = 0; i < one; i++) x++;\n".repeat(n)),
    },
    Shape {
        name: "variables",
        size: 20_000,
        program: |n| {
            in_main(
                repeat(n, |i| format!("int v{i} = one + {i};\n"))
                    + &repeat(n, |i| format!("x += v{i} - {i};\n")),
            )
        },
    },
    Shape {
        name: "variables and exits",
        size: 5_000,
        program: |n| {
            let exits = repeat(n, |i| format!("if (one == -{i}) return v{i};\n"));
            in_main(
                repeat(n, |i| format!("int v{i} = one + {i};\n")) + &exits + &format!("x = {n};"),
            )
        },
    },
    Shape {
        name: "functions",
        size: 20_000,
        program: |n| {
            repeat(n, |i| format!("int f{i}(int x) {{ return x + 1; }}\n"))
                + &in_main(repeat(n, |i| format!("x = f{i}(x);\n")))
        },
    },
    Shape {
        name: "mutual recursion",
        size: 10_000,
        program: |n| {
            let function = |i: usize| {
                let (effect, next) = (if i == 0 { "g++; a[0]++;" } else { "" }, (i + 1).min(n - 1));
                let calls = format!("f{next}(a, x - 1); f{}(a, x - 1);", i.saturating_sub(1));
                format!("void f{i}(int a[], int x) {{ if (x) {{ {effect} {calls} }} }}\n")
            };
            format!("int g;\n{}", repeat(n, |i| format!("void f{i}(int a[], int x);\n")))
                + &repeat(n, function)
                + &in_main(format!("int a[2] = {{}}; f0(a, one); x = {n} * g * a[0];"))
        },
    },
    Shape {
        name: "callbacks",
        size: 3_000,
        program: |n| {
            let class = |i| {
                format!("struct C{i} {{ int (*get)(struct C{i} *); int value; }};\n")
                    + &format!("int get{i}(struct C{i} *self) {{ return self->value; }}\n")
                    + &format!("struct C{i} c{i} = {{get{i}, 1}};\n")
            };
            repeat(n, class) + &in_main(repeat(n, |i| format!("x += c{i}.get(&c{i});\n")))
        },
    },
    Shape {
        name: "pointer chain",
        size: 20_000,
        program: |n| {
            let stores = repeat(n, |i| format!("*p++ = {i};\n"));
            format!("int a[{n}];") + &in_main(format!("int *p = a;\n{stores}x = a[{n} - one] + 1;"))
        },
    },
    Shape {
        name: "globals",
        size: 20_000,
        program: |n| {
            repeat(n, |i| format!("int g{i} = 1;\n"))
                + &in_main(repeat(n, |i| format!("x += g{i};\n")))
        },
    },
    Shape {
        name: "sum",
        size: 200_000,
        program: |n| in_main(format!("x = 0{};", " + one".repeat(n))),
    },
    Shape {
        name: "&& chain",
        size: 20_000,
        program: |n| in_main(format!("if (one{}) x = {n};", " && one".repeat(n))),
    },
    Shape {
        name: "else if",
        size: 5_000,
        program: |n| {
            in_main(
                repeat(n, |i| format!("if (one == {}) x = {}; else\n", n - i, i + 1)) + "x = -1;",
            )
        },
    },
    Shape {
        name: "macro",
        size: 200_000,
        program: |n| {
            format!("#define TEN{}\n", " x++;".repeat(10)) + &in_main("TEN\n".repeat(n / 10))
        },
    },
    Shape {
        name: "array",
        size: 400_000_000,
        program: |n| {
            format!("int a[{n}] = {{1}};")
                + &in_main(format!("x = a[one - 1] * {n} + a[{n} - one];"))
        },
    },
    Shape {
        name: "local array",
        size: 200_000,
        program: |n| in_main(format!("int a[{n}] = {{}}; x = {n} + a[one];")),
    },
    Shape {
        name: "comment",
        size: (64 << 20) - 100,
        program: |n| in_main(format!("x = {n}; /*{}*/", " ".repeat(n))),
    },
];

/// These are refused if they are any larger.
pub const NESTED: &[Shape] = &[
    Shape {
        name: "nested operators",
        size: 10_000,
        program: |n| in_main(format!("x = {};", nested(n, "one + one * (", "0", ")"))),
    },
    Shape {
        name: "nested signs",
        size: 10_000,
        program: |n| in_main(format!("x = {}{n};", "- ".repeat(n))),
    },
    Shape {
        name: "nested braces",
        size: 10_000,
        program: |n| in_main(format!("int y = {}; x = y;", nested(n, "{", &n.to_string(), "}"))),
    },
    Shape {
        name: "nested ||",
        size: 10_000,
        program: |n| {
            in_main(format!("x = {}; x *= {n};", nested(n, "one - 1 || (", "one", ") + 0")))
        },
    },
    Shape {
        name: "nested ?:",
        size: 10_000,
        program: |n| in_main(format!("x = {};", nested(n, "one ? ", &n.to_string(), " : 0"))),
    },
    Shape {
        name: "nested if",
        size: 10_000,
        program: |n| in_main(nested(n, "if (one) { x++;", "", "}")),
    },
    Shape {
        name: "nested while",
        size: 10_000,
        program: |n| in_main(nested(n, &format!("while (x < {n}) {{ x++;"), "", "}")),
    },
    Shape {
        name: "nested do",
        size: 10_000,
        program: |n| in_main(nested(n, "do { x++;", "", "} while (one == 0);")),
    },
];
