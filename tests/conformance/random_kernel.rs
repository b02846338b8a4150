//! Random kernels in LLVM IR, which `llc` has to spill.

use std::fmt::Write;

use fastrand::Rng;

/// Each lane has four words of `@results`.
pub const RESULT_WORDS: usize = 4 * 32;
/// The value of `n`.
pub const INPUT: u32 = 123456789;

/// The work of one lane, as the function `@work(lane, n)`. It has more values than
/// registers, of one, two or four words, in nested branches and loops. With `diverges` their
/// conditions depend on the lane too, and not only on `n`.
pub fn work(seed: u64, diverges: bool) -> String {
    let mut rng = Rng::with_seed(seed);
    let types = (0..rng.usize(16..32))
        .map(|_| ["i64", "<4 x i32>"].get(rng.usize(0..12)).unwrap_or(&"i32"));
    let types = types.copied().collect();
    let mut kernel = Kernel { types, rng, diverges, text: String::new(), names: 0 };
    for (variable, ty) in kernel.types.clone().into_iter().enumerate() {
        kernel.line(format_args!("%v{variable} = alloca {ty}, addrspace(5)"));
        kernel.refill(variable);
    }
    kernel.statements(3);
    for variable in 0..kernel.types.len() {
        if kernel.rng.bool() {
            kernel.output(variable);
        }
    }
    format!(
        "@results = hidden addrspace(1) global [{RESULT_WORDS} x i32] zeroinitializer, align 16
         define internal void @work(i32 %lane, i32 %n) alwaysinline {{
           %p = getelementptr <4 x i32>, ptr addrspace(1) @results, i32 %lane
           %shifted = shl i32 %n, 5
           %key = or i32 %shifted, %lane
           {}ret void
         }}\n",
        kernel.text
    )
}

/// Goes with [`work`]: the kernel `k`, in which each lane does its own.
pub fn for_gpu(seed: u64) -> String {
    let limit = 12 + seed % 8;
    format!(
        "@n = hidden addrspace(4) externally_initialized global i32 {INPUT}
         define amdgpu_kernel void @k() nounwind \"amdgpu-num-vgpr\"=\"{limit}\" {{
           %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
           %n = load i32, ptr addrspace(4) @n
           call void @work(i32 %lane, i32 %n)
           ret void
         }}"
    )
}

/// Goes with [`work`] too: does one lane after the other, and prints the results as `putarray` does.
pub const FOR_HOST: &str = r#"
    @format = constant [4 x i8] c" %d\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
      br label %lanes
    lanes:
      %lane = phi i32 [ 0, %0 ], [ %next.lane, %lanes ]
      call void @work(i32 %lane, i32 123456789)
      %next.lane = add i32 %lane, 1
      %more.lanes = icmp ult i32 %next.lane, 32
      br i1 %more.lanes, label %lanes, label %words
    words:
      %word = phi i32 [ 0, %lanes ], [ %next.word, %words ]
      %address = getelementptr i32, ptr addrspace(1) @results, i32 %word
      %value = load i32, ptr addrspace(1) %address
      call i32 (ptr, ...) @printf(ptr @format, i32 %value)
      %next.word = add i32 %word, 1
      %more.words = icmp ult i32 %next.word, 128
      br i1 %more.words, label %words, label %end
    end:
      ret i32 0
    }"#;

struct Kernel {
    rng: Rng,
    diverges: bool,
    types: Vec<&'static str>,
    text: String,
    names: usize,
}

impl Kernel {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn read(&mut self, variable: usize) -> usize {
        let (name, ty) = (self.fresh(), self.types[variable]);
        self.line(format_args!("%t{name} = load {ty}, ptr addrspace(5) %v{variable}"));
        name
    }

    fn refill(&mut self, variable: usize) {
        let (name, ty) = (self.fresh(), self.types[variable]);
        self.line(format_args!("%t{name} = load volatile {ty}, ptr addrspace(1) %p"));
        let salt =
            if ty.starts_with('<') { format!("splat (i32 {name})") } else { name.to_string() };
        self.line(format_args!("%u{name} = add {ty} %t{name}, {salt}"));
        self.line(format_args!("store {ty} %u{name}, ptr addrspace(5) %v{variable}"));
    }

    /// An index that differs between lanes takes a loop, with a trip for each value of it.
    fn insert(&mut self, variable: usize) {
        if !self.types[variable].starts_with('<') {
            return self.combine(variable);
        }
        let (old, index, new) = (self.read(variable), self.small_number(), self.fresh());
        self.line(format_args!(
            "%t{new} = insertelement <4 x i32> %t{old}, i32 %lane, i32 {index}"
        ));
        self.line(format_args!("store <4 x i32> %t{new}, ptr addrspace(5) %v{variable}"));
    }

    /// A value from 0 to 3.
    fn small_number(&mut self) -> String {
        let key = if self.diverges && self.rng.usize(..4) > 0 { "%key" } else { "%n" };
        let (name, factor) = (self.fresh(), self.rng.u32(..) >> 1);
        self.line(format_args!(
            "%h{name} = mul i32 {key}, {factor}\n%t{name} = lshr i32 %h{name}, 30"
        ));
        format!("%t{name}")
    }

    fn condition(&mut self) -> String {
        let (number, name, bound) = (self.small_number(), self.fresh(), self.rng.u32(1..4));
        self.line(format_args!("%c{name} = icmp ult i32 {number}, {bound}"));
        format!("%c{name}")
    }

    fn output(&mut self, variable: usize) {
        let (name, ty) = (self.read(variable), self.types[variable]);
        self.line(format_args!("%o{name} = load volatile {ty}, ptr addrspace(1) %p"));
        self.line(format_args!("%u{name} = sub {ty} %t{name}, %o{name}"));
        self.line(format_args!("store volatile {ty} %u{name}, ptr addrspace(1) %p"));
    }

    fn combine(&mut self, variable: usize) {
        let ty = self.types[variable];
        let others = (0..self.types.len()).filter(|&other| self.types[other] == ty);
        let other = self.rng.choice(others.collect::<Vec<_>>()).unwrap();
        let (a, b, result) = (self.read(variable), self.read(other), self.fresh());
        self.line(format_args!("%t{result} = add {ty} %t{a}, %t{b}"));
        self.line(format_args!("store {ty} %t{result}, ptr addrspace(5) %v{variable}"));
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(3..9) {
            let variable = self.rng.usize(..self.types.len());
            match self.rng.usize(0..if depth > 0 { 9 } else { 7 }) {
                0..3 => self.output(variable),
                3..5 => self.combine(variable),
                5 => self.insert(variable),
                6 => self.refill(variable),
                7 => self.branch(depth - 1),
                _ => self.repeat(depth - 1),
            }
        }
    }

    fn branch(&mut self, depth: usize) {
        let (id, condition) = (self.fresh(), self.condition());
        self.line(format_args!("br i1 {condition}, label %then{id}, label %else{id}"));
        for arm in ["then", "else"] {
            self.line(format_args!("{arm}{id}:"));
            if arm == "then" || self.rng.bool() {
                self.statements(depth);
            }
            self.line(format_args!("br label %join{id}"));
        }
        self.line(format_args!("join{id}:"));
    }

    fn repeat(&mut self, depth: usize) {
        let id = self.fresh();
        self.line(format_args!("br label %before{id}\nbefore{id}:\nbr label %loop{id}\nloop{id}:"));
        self.line(format_args!("%i{id} = phi i32 [ 0, %before{id} ], [ %next{id}, %latch{id} ]"));
        self.statements(depth);
        if self.rng.usize(..3) == 0 {
            let condition = self.condition();
            self.line(format_args!(
                "br i1 {condition}, label %rest{id}, label %done{id}\nrest{id}:"
            ));
            self.statements(0);
        }
        self.line(format_args!("br label %latch{id}\nlatch{id}:\n%next{id} = add i32 %i{id}, 1"));
        let trips = self.small_number();
        self.line(format_args!("%c{id} = icmp slt i32 %next{id}, {trips}"));
        self.line(format_args!("br i1 %c{id}, label %loop{id}, label %done{id}\ndone{id}:"));
    }
}
