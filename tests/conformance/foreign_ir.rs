//! Gives toyc the IR that clang writes.

use toyc::{Emit, OptLevel, Source};

use crate::support::case::Case;
use crate::support::tools::Workspace;
use crate::support::{emitting, options, simulated_transcript, try_compile};

/// Makes a SysY program a C++ program.
const PRELUDE: &str = r#"
extern "C" {
int getint(), getch(), getarray(void *), getfarray(void *);
float getfloat();
void putint(int), putch(int), putfloat(float), putarray(int, const void *), putfarray(int, const void *);
}
#define starttime()
#define stoptime()
#define delete delete_
#define new new_
#define this this_
#define true true_
#define false false_
"#;
const CLANG: &str = "clang-22 -O0 -S -emit-llvm -w -x c++ -include prelude.h -fno-operator-names \
    -fno-strict-return -Wno-c++11-narrowing -fbracket-depth=5000 -Xclang -cl-single-precision-constant";

/// toyc must read `clang -O0`'s IR and compile it rightly, and LLVM must accept it after Mem2Reg.
pub fn check_clang(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    workspace.write("prelude.h", PRELUDE);
    workspace.write("prog.c", case.source.text());
    let source = Source::new("clang.ll", workspace.run(&format!("{CLANG} prog.c -o -"))?);
    let options = options(OptLevel::O1, 256, case.dialect);
    workspace.write("promoted.ll", try_compile(&source, &emitting(Emit::Ir, &options))?);
    workspace.run("llvm-as-22 promoted.ll -o /dev/null")?;
    case.check("clang's IR", &simulated_transcript(&try_compile(&source, &options)?, &case.input)?)
}
