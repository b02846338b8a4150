//! Compares the engines' runtime library with glibc's `scanf` and `printf`.

use fastrand::Rng;

use crate::support::tools::{Workspace, succeed};

/// A character says what to read next, so a difference in what is consumed shows too.
const PROGRAM: &str = "int main() {
  int i = 0;
  while (i < 12) {
    if (i % 3 == 1) putint(getint()); else putfloat(getfloat());
    putch(32); putint(getch()); putch(10);
    i = i + 1;
  }
}";
const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    "\t",
    "-",
    "+",
    ".",
    "0",
    "1",
    "7",
    "42",
    "2147483648",
    "99999999999999999999",
    "e",
    "E-3",
    "e+",
    "e38",
    "e-45",
    "0x",
    "0X1.8",
    "p",
    "p-140",
    "P+3",
    "a",
    "fff",
    "inf",
    "INFINITY",
    "infi",
    "i",
    "nan",
    "n",
    "x",
    ",",
    "16777217",
    "0.0000005",
    "3.4028236e38",
];
const CASES: u64 = 300;

pub fn check() -> Result<(), String> {
    for dialect in ["sysy", "sysyf"] {
        let workspace = Workspace::new();
        let toyc = |arguments: &str| {
            succeed(workspace.toyc().args(arguments.split(' ')).args(["--dialect", dialect]))
        };
        workspace.write("program", PROGRAM);
        toyc("program -emit-llvm -o program.ll")?;
        toyc("runtime -o runtime.c")?;
        workspace.run("clang-22 -w program.ll runtime.c -o native")?;
        std::fs::create_dir(workspace.path("cases")).unwrap();
        for seed in 0..CASES {
            let mut rng = Rng::with_seed(seed);
            let input: String =
                (0..rng.usize(0..40)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
            let path = |extension| format!("cases/{seed}.{extension}");
            workspace.write(&path("c"), PROGRAM);
            workspace.write(&path("in"), input);
            let stdin = std::fs::File::open(workspace.path(&path("in"))).unwrap();
            workspace
                .write(&path("out"), succeed(workspace.command("./native").stdin(stdin))? + "0\n");
        }
        toyc("test cases --exact --engine ir")?;
    }
    Ok(())
}
