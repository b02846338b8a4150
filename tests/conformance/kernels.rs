//! Compares toyc's last-use marks with LLVM's, on random kernels that `llc` has to spill.

use std::fmt::Write;

use fastrand::Rng;
use toyc::{Options, Source};

use crate::support::tools::{LLC, Workspace};
use crate::support::try_compile;

const KERNELS: usize = 120;
const MARK: &str = "\"amdgpu-last-use\" ";
const PASS: &str = "amdgpu-mark-last-scratch-load";
/// Without these, uniform branches too get extra blocks with paths that cannot be taken. LLVM knows
/// a value to be undefined there, which the MIR no longer says.
const KEEP_UNIFORM_BRANCHES: &str =
    "-structurizecfg-skip-uniform-regions -structurizecfg-relaxed-uniform-regions";

/// With LLVM's marks stripped, toyc's pass must restore each of them and change nothing else.
pub fn check_marks() -> Result<(), String> {
    let workspace = Workspace::new();
    let mut options = Options::default();
    (options.run_passes, options.verify_each) = (Some(vec![PASS.into()]), true);
    let (mut kernels, mut reloads, mut theirs, mut ours) = (0, 0, 0, 0);
    for seed in 0..2 * KERNELS as u64 {
        workspace.write("kernel.ll", kernel(seed));
        workspace.run("opt-22 -passes=mem2reg kernel.ll -o kernel.bc")?;
        let marked = workspace
            .run(&format!("{LLC} {KEEP_UNIFORM_BRANCHES} -stop-after={PASS} kernel.bc -o -"))?;
        let stripped = marked.replace(MARK, "");
        let restored = try_compile(&Source::new("kernel.mir", &stripped), &options)?;
        if restored.replace(MARK, "") != stripped {
            return Err(format!("kernel {seed}: toyc changes more than the marks"));
        }
        let is_lost = |(llvm, toyc): &(&str, &str)| llvm.contains(MARK) && llvm != toyc;
        if let Some((line, _)) = marked.lines().zip(restored.lines()).find(is_lost) {
            return Err(format!("kernel {seed}: toyc does not mark\n{line}"));
        }

        kernels += usize::from(marked.contains(MARK));
        reloads += marked.matches("_RESTORE ").count();
        theirs += marked.matches(MARK).count();
        ours += restored.matches(MARK).count();
        if kernels == KERNELS {
            println!("\n{kernels} kernels, {reloads} reloads: LLVM marks {theirs}, toyc {ours}");
            return Ok(());
        }
    }
    Err(format!("llc marks reloads in only {kernels} kernels"))
}

/// More values than registers, of one, two or four words, in nested branches and loops.
fn kernel(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let types = (0..rng.usize(16..32))
        .map(|_| ["i64", "<4 x i32>"].get(rng.usize(0..12)).unwrap_or(&"i32"));
    let mut kernel = Kernel { types: types.copied().collect(), rng, text: String::new(), names: 0 };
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
    let limit = kernel.rng.usize(12..20);
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) #0 {{\n{}ret void\n}}\n\
         attributes #0 = {{ nounwind \"amdgpu-num-vgpr\"=\"{limit}\" }}\n",
        kernel.text
    )
}

struct Kernel {
    rng: Rng,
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
        self.line(format_args!("store {ty} %t{name}, ptr addrspace(5) %v{variable}"));
    }

    fn output(&mut self, variable: usize) {
        let (name, ty) = (self.read(variable), self.types[variable]);
        self.line(format_args!("store volatile {ty} %t{name}, ptr addrspace(1) %p"));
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
                3..6 => self.combine(variable),
                6 => self.refill(variable),
                7 => self.branch(depth - 1),
                _ => self.repeat(depth - 1),
            }
        }
    }

    fn branch(&mut self, depth: usize) {
        let id = self.fresh();
        self.line(format_args!("%c{id} = icmp slt i32 %n, {id}"));
        self.line(format_args!("br i1 %c{id}, label %then{id}, label %else{id}"));
        for arm in ["then", "else"] {
            self.line(format_args!("{arm}{id}:"));
            self.statements(depth);
            self.line(format_args!("br label %join{id}"));
        }
        self.line(format_args!("join{id}:"));
    }

    fn repeat(&mut self, depth: usize) {
        let id = self.fresh();
        self.line(format_args!("br label %before{id}\nbefore{id}:\nbr label %loop{id}\nloop{id}:"));
        self.line(format_args!("%i{id} = phi i32 [ 0, %before{id} ], [ %next{id}, %latch{id} ]"));
        self.statements(depth);
        self.line(format_args!("br label %latch{id}\nlatch{id}:\n%next{id} = add i32 %i{id}, 1"));
        self.line(format_args!("%c{id} = icmp slt i32 %next{id}, %n"));
        self.line(format_args!("br i1 %c{id}, label %loop{id}, label %done{id}\ndone{id}:"));
    }
}
