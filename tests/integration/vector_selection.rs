//! Vector IR that the vectoriser would not write: random, with more vectors and masks than there
//! are registers, and with all of them live across loops, branches and calls.

use std::fmt::Write;

use fastrand::Rng;
use toyc::{Dialect, OptLevel, Options, Source};

use crate::support::{interpreted_transcript, options, simulated_transcript, try_compile};

const SCALAR: &str = "i32";
const VECTOR: &str = "<32 x i32>";
const MASK: &str = "<32 x i1>";
const TYPES: [&str; 3] = [SCALAR, VECTOR, MASK];
const REDUCTIONS: [&str; 7] = ["add", "mul", "and", "or", "xor", "smin", "smax"];
const GATHER: &str = "@llvm.masked.gather.v32i32.v32p0i32";
const SCATTER: &str = "@llvm.masked.scatter.v32i32.v32p0i32";

struct Writer {
    rng: Rng,
    text: String,
    count: usize,
    block: String,
    /// The values that dominate the current point, with their types.
    values: Vec<(&'static str, String)>,
}

impl Writer {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn name(&mut self) -> String {
        self.count += 1;
        format!("t{}", self.count)
    }

    fn emit(&mut self, instruction: &str) -> String {
        let name = format!("%{}", self.name());
        self.line(&format!("{name} = {instruction}"));
        name
    }

    fn keep(&mut self, ty: &'static str, instruction: &str) {
        let name = self.emit(instruction);
        self.values.push((ty, name));
    }

    fn start(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.into();
    }

    fn pick(&mut self, ty: &str) -> String {
        let reach = self.rng.choice([3, 1000]).unwrap();
        let latest = self.values.iter().rev().filter(|value| value.0 == ty).take(reach);
        self.rng.choice(Vec::from_iter(latest)).unwrap().1.clone()
    }

    fn splat(&mut self, scalar: &str) -> String {
        let first = self.emit(&format!("insertelement {VECTOR} undef, i32 {scalar}, i32 0"));
        self.emit(&format!(
            "shufflevector {VECTOR} {first}, {VECTOR} undef, {VECTOR} zeroinitializer"
        ))
    }

    /// Neighbouring elements from `start` on. Those of the lanes that are off are far outside.
    fn addresses(&mut self, start: &str, mask: &str) -> String {
        let (start, outside) = (self.splat(start), self.splat("500000000"));
        let mut indices = self.emit(&format!("add {VECTOR} %lanes, {start}"));
        if self.rng.bool() {
            indices =
                self.emit(&format!("select {MASK} {mask}, {VECTOR} {indices}, {VECTOR} {outside}"));
        }
        let addresses = self
            .emit(&format!("getelementptr [64 x i32], [64 x i32]* @a, i32 0, {VECTOR} {indices}"));
        format!("<32 x i32*> {addresses}, i32 4, {MASK} {mask}")
    }

    fn statement(&mut self, depth: usize) {
        let ([s, v, m], [t, w, n]) = (TYPES.map(|ty| self.pick(ty)), TYPES.map(|ty| self.pick(ty)));
        let op = self.rng.choice(["xor", "or", "add", "sub", "mul"]).unwrap();
        let logic = self.rng.choice(["and", "or", "xor"]).unwrap();
        let test = self.rng.choice(["ne", "slt", "sge", "ult", "ugt"]).unwrap();
        let lane = self.emit(&format!("and i32 {s}, 31"));
        let start = if self.rng.bool() { lane.clone() } else { self.rng.u8(..3).to_string() };
        match self.rng.u8(..if depth < 2 { 17 } else { 15 }) {
            0 => self.keep(SCALAR, &format!("{op} i32 {s}, {t}")),
            1 => self.keep(SCALAR, &format!("extractelement {VECTOR} {v}, i32 {lane}")),
            2 => self.keep(SCALAR, &format!("call i32 @power(i32 {s}, i32 2)")),
            3 => {
                let op = self.rng.choice(REDUCTIONS).unwrap();
                self.keep(
                    SCALAR,
                    &format!("call i32 @llvm.vector.reduce.{op}.v32i32({VECTOR} {v})"),
                );
            }
            4 => self.keep(VECTOR, &format!("{op} {VECTOR} {v}, {w}")),
            5 => {
                let uniform = self.splat(&s);
                self.keep(VECTOR, &format!("{op} {VECTOR} {uniform}, {v}"));
            }
            6 => self.keep(VECTOR, &format!("select {MASK} {m}, {VECTOR} {v}, {VECTOR} {w}")),
            7 => self.keep(VECTOR, &format!("insertelement {VECTOR} {v}, i32 {t}, i32 {lane}")),
            8 => {
                let addresses = self.addresses(&start, &m);
                self.keep(VECTOR, &format!("call {VECTOR} {GATHER}({addresses}, {VECTOR} {v})"));
            }
            9 | 10 => {
                let addresses = self.addresses(&start, &m);
                self.line(&format!("call void {SCATTER}({VECTOR} {v}, {addresses})"));
            }
            11 => self.keep(MASK, &format!("icmp {test} {VECTOR} {v}, {w}")),
            12 => self.keep(MASK, &format!("{logic} {MASK} {m}, {n}")),
            13 => self.keep(MASK, &format!("bitcast i32 {s} to {MASK}")),
            14 => self.line(&format!("call void @put_int(i32 {s})")),
            15 => self.repeat(depth + 1),
            _ => self.perhaps(&format!("icmp {test} i32 {s}, {t}"), depth + 1),
        }
    }

    fn statements(&mut self, count: usize, depth: usize) {
        (0..count).for_each(|_| self.statement(depth));
    }

    /// A loop of three trips that carries a value of each type.
    fn repeat(&mut self, depth: usize) {
        let (before, header) = (self.block.clone(), self.name());
        let first = TYPES.map(|ty| self.pick(ty));
        self.line(&format!("br label %{header}"));
        self.start(&header);
        self.keep(SCALAR, &format!("phi i32 [0, %{before}], [%{header}.next, %{header}.latch]"));
        let counter = self.values.last().unwrap().1.clone();
        for (index, ty) in TYPES.into_iter().enumerate() {
            let first = &first[index];
            self.keep(
                ty,
                &format!("phi {ty} [{first}, %{before}], [%{header}.{index}, %{header}.latch]"),
            );
        }
        self.statements(6, depth);
        self.line(&format!("br label %{header}.latch"));
        self.start(&format!("{header}.latch"));
        for (index, ty) in TYPES.into_iter().enumerate() {
            let value = self.pick(ty);
            self.line(&format!("%{header}.{index} = freeze {ty} {value}"));
        }
        self.line(&format!("%{header}.next = add i32 {counter}, 1"));
        let again = self.emit(&format!("icmp slt i32 %{header}.next, 3"));
        self.line(&format!("br i1 {again}, label %{header}, label %{header}.done"));
        self.start(&format!("{header}.done"));
    }

    fn perhaps(&mut self, condition: &str, depth: usize) {
        let (before, arm, known) = (self.block.clone(), self.name(), self.values.len());
        let (condition, old) = (self.emit(condition), TYPES.map(|ty| self.pick(ty)));
        self.line(&format!("br i1 {condition}, label %{arm}, label %{arm}.done"));
        self.start(&arm);
        self.statements(3, depth);
        let (last, new) = (self.block.clone(), TYPES.map(|ty| self.pick(ty)));
        self.line(&format!("br label %{arm}.done"));
        self.start(&format!("{arm}.done"));
        self.values.truncate(known);
        for (ty, (old, new)) in TYPES.into_iter().zip(old.iter().zip(&new)) {
            self.keep(ty, &format!("phi {ty} [{old}, %{before}], [{new}, %{last}]"));
        }
    }

    /// Prints a hash of every lane of every value.
    fn finish(&mut self) {
        let mut hash = "0".to_owned();
        for (ty, value) in std::mem::take(&mut self.values) {
            let bits = match ty {
                SCALAR => value,
                MASK => self.emit(&format!("bitcast {MASK} {value} to i32")),
                _ => {
                    let weighted = self.emit(&format!("mul {VECTOR} {value}, %odd"));
                    self.emit(&format!(
                        "call i32 @llvm.vector.reduce.add.v32i32({VECTOR} {weighted})"
                    ))
                }
            };
            let scaled = self.emit(&format!("mul i32 {hash}, 31"));
            hash = self.emit(&format!("add i32 {scaled}, {bits}"));
        }
        self.line(&format!("call void @put_int(i32 {hash})"));
    }
}

fn program(seed: u64) -> String {
    let values = vec![(SCALAR, "%seven".into()), (VECTOR, "%odd".into())];
    let mut out = Writer {
        rng: Rng::with_seed(seed),
        text: String::new(),
        count: 0,
        block: "entry".into(),
        values,
    };
    // Half of the programs have more masks than there are SGPRs.
    for _ in 0..if seed.is_multiple_of(2) { 110 } else { 2 } {
        let factor = out.rng.i32(..).to_string();
        let factor = out.splat(&factor);
        let product = out.emit(&format!("mul {VECTOR} %odd, {factor}"));
        out.keep(MASK, &format!("icmp slt {VECTOR} {product}, %lanes"));
    }
    out.statements(40, 0);
    out.finish();

    let numbers = |scale: i32| {
        Vec::from_iter((0..32).map(|lane| format!("i32 {}", lane * scale + scale - 1))).join(", ")
    };
    let reductions =
        REDUCTIONS.map(|op| format!("declare i32 @llvm.vector.reduce.{op}.v32i32({VECTOR})\n"));
    format!(
        "@a = global [64 x i32] zeroinitializer
declare void @put_int(i32)
declare void @put_int_array(i32, i32*)
declare {VECTOR} {GATHER}(<32 x i32*>, i32, {MASK}, {VECTOR})
declare void {SCATTER}({VECTOR}, <32 x i32*>, i32, {MASK})
{}
define i32 @power(i32 %base, i32 %n) {{
entry:
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %one, label %more
one:
  ret i32 1
more:
  %less = sub i32 %n, 1
  %rest = call i32 @power(i32 %base, i32 %less)
  %product = mul i32 %rest, %base
  ret i32 %product
}}

define i32 @main() {{
entry:
  %seven = call i32 @power(i32 7, i32 1)
  %lanes = freeze {VECTOR} <{}>
  %odd = freeze {VECTOR} <{}>
{}  %start = getelementptr [64 x i32], [64 x i32]* @a, i32 0, i32 0
  call void @put_int_array(i32 64, i32* %start)
  ret i32 0
}}
",
        reductions.concat(),
        numbers(1),
        numbers(2),
        out.text
    )
}

#[test]
fn random_vector_code_gives_the_interpreters_result() {
    for seed in 0..10 {
        let source = Source::new("vectors.ll", program(seed));
        let expected = interpreted_transcript(&source, &Options::default(), b"").unwrap();
        for (level, max_vgprs) in [(OptLevel::O0, 8), (OptLevel::O2, 9), (OptLevel::O2, 256)] {
            let mut options = options(level, max_vgprs, Dialect::SysYF);
            options.verify_each = true;
            let found = try_compile(&source, &options)
                .and_then(|assembly| simulated_transcript(&assembly, b""));
            assert_eq!(found.as_ref(), Ok(&expected), "seed {seed}, {level:?}, {max_vgprs} VGPRs");
        }
    }
}
