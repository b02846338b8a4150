//! Gives toyc the IR that clang writes, and its own after LLVM's optimiser.

use toyc::{Dialect, Emit, OptLevel, Source};

use crate::native::{C_FLAGS, Runtimes, check_ir_built_by_clang};
use crate::support::case::Case;
use crate::support::tools::Workspace;
use crate::support::{emitting, options, try_compile};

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
const AS_CPP: &str = "-w -x c++ -include prelude.h -fno-operator-names \
    -fno-strict-return -Wno-c++11-narrowing -fbracket-depth=5000 -Xclang -cl-single-precision-constant";

/// toyc must read clang's IR at each level and run it rightly, and LLVM must accept what toyc makes of it.
pub fn check_clang(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    workspace.write("prelude.h", PRELUDE);
    workspace.write("prog.c", case.source.text());
    let flags = if case.dialect == Dialect::C { C_FLAGS } else { AS_CPP };
    for (clangs, level) in [("-O0", OptLevel::O1), ("-O1", OptLevel::O0), ("-O2", OptLevel::O3)] {
        let ir = workspace.run(&format!("clang-22 {clangs} -S -emit-llvm {flags} prog.c -o -"))?;
        let (name, input, expected) =
            (case.name.clone(), case.input.clone(), case.expected.clone());
        let read = Case { source: Source::new("clang.ll", ir), name, input, expected, ..*case };
        let options = options(level, 256, case.dialect);
        workspace.write("read.ll", try_compile(&read.source, &emitting(Emit::Ir, &options))?);
        workspace.run("llvm-as-22 read.ll -o /dev/null")?;
        read.check_on_engines(&options).map_err(|error| format!("clang {clangs}: {error}"))?;
    }
    Ok(())
}

/// toyc's IR must mean the same to LLVM: after `opt -O2` it runs rightly on the host and on both engines.
pub fn check_after_opt(case: &Case, runtimes: &Runtimes) -> Result<(), String> {
    let (workspace, options) = (Workspace::new(), options(OptLevel::O0, 256, case.dialect));
    workspace.write("prog.ll", try_compile(&case.source, &emitting(Emit::Ir, &options))?);
    let ir = workspace.run("opt-22 -O2 -S prog.ll")?;
    check_ir_built_by_clang(case, &ir, runtimes)?;
    let (name, input, expected) = (case.name.clone(), case.input.clone(), case.expected.clone());
    Case { source: Source::new("opt.ll", ir), name, input, expected, ..*case }
        .check_on_engines(&options)
}
