//! Grades as a course would: its own folders, LLVM as the student's compiler, and RISC-V.

use std::path::Path;

use libtest_mimic::Trial;

use crate::grading::{WAYS, check_folder};
use crate::support::path_with_toyc;
use crate::support::tools::{Workspace, succeed};

/// Each is a name, a line for the shell, and the last lines that it must print.
const SCRIPTS: [(&str, &str, &str); 11] = [
    (
        "mem2reg by toyc",
        r#"toyc test "$SUITES/sysyf" --require mem2reg -O0 -O1 | grep -c -e '-O0: not promoted' -e '^68 passed'"#,
        "69\n",
    ),
    (
        "mem2reg by LLVM",
        r#"echo 'toyc -w -emit-llvm "$1" | opt-22 -S -passes=mem2reg' >cc
        toyc test "$SUITES/sysyf" --require mem2reg --compiler 'sh cc {src}'"#,
        "68 passed, 0 failed\n",
    ),
    (
        "refusals",
        r#"for compiler in 'toyc -Werror' true "sh -c 'kill -SEGV \$\$'"; do
          toyc test "$CORPORA/courses/nku-semant" --must-reject --compiler "$compiler {src}" | tail -n 1
        done"#,
        "18 passed, 0 failed\n0 passed, 18 failed\n0 passed, 18 failed\n",
    ),
    (
        "RISC-V",
        r#"echo 'toyc -w -O1 -emit-llvm "$1" | llc-22 -mtriple=riscv64-linux-gnu -mattr=+m,+d -o "$2"' >cc
        toyc test "$EXAMPLES" --compiler 'sh cc {src} {out}' \
          --link 'riscv64-linux-gnu-gcc -static {out} {runtime} -o {exe}' --run 'qemu-riscv64 {exe}'"#,
        "5 passed, 0 failed\n",
    ),
    (
        "MIPS",
        r#"echo 'int main() { printf("%d", getint()); return 0; }' >testfile1.txt; echo 7 | tee input1.txt >output1.txt
        printf '.text\nli $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n' >right.s
        sed 's/move $a0, $v0/li $a0, 8/' right.s >wrong.s
        for code in right.s wrong.s; do
          toyc test testfile1.txt --compiler "cp $code mips.txt" --run "'$EXAMPLES/../../scripts/run-mips' {out}" | tail -n 1
        done"#,
        "1 passed, 0 failed\n0 passed, 1 failed\n",
    ),
    (
        "generated like 2022",
        r#"toyc generate --like "$CORPORA/courses/buaa2022" --seed 0 --count 12 -o cases
        ! grep -rw for cases && toyc test cases --dialect buaa --strict"#,
        "12 passed, 0 failed\n",
    ),
    (
        "generated cases under gcc's sanitizer",
        r#"toyc generate --dialect c --seed 0 --count 12 -o cases
        toyc test cases --run {out} --compiler \
          'gcc -std=c17 -pedantic-errors -fsanitize=undefined -fno-sanitize-recover=all {src} -o {out}'"#,
        "12 passed, 0 failed\n",
    ),
    (
        "a course's library, natively",
        r#"printf '#include <stdio.h>\nvoid put_int(int x) { printf("<%%d>", x); }\nint two() { return 2; }' >lib.c
        echo 'int main() { putint(two()); putch(65); }' >a.c; printf '<2>A\n0' >a.out
        toyc test a.c --engine clang --runtime lib.c"#,
        "1 passed, 0 failed\n",
    ),
    (
        "a void main, natively",
        r#"printf 'declare void @output(i32)\ndefine void @main() { call void @output(i32 7) ret void }' >a.ll
        printf '7\n0' >a.out; toyc test a.ll --engine clang"#,
        "1 passed, 0 failed\n",
    ),
    (
        "a long case",
        r#"echo 'int main() { int i = 0; while (i < 2000000000) i = i + 1; }' >a.c; echo 0 >a.out
        toyc test a.c --engine ir --timeout 0.2 | grep -e FAIL -e help"#,
        "FAIL a.c: too slow for this engine\n    help: use `--engine clang`, or a larger `--timeout`\n",
    ),
    (
        "an endless case",
        r#"echo 'int main() { while (1) ; }' >a.c; echo 0 >a.out
        toyc test a.c --timeout 0.2 | grep -c -e 'FAIL a.c: time-out' -e 'seems to hang'"#,
        "2\n",
    ),
];

pub fn trials(suites: &Path, corpora: &Path) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (course, dialect) in [("buaa2022", "buaa"), ("buaa2024", "buaa"), ("cminus", "cminus")] {
        // Starting clang costs the most, and it sees the other levels on the other suites.
        for way in WAYS.map(|way| way.replace("clang -O0 -O1 -O2 -O3", "clang -O1")) {
            let folder = corpora.join("courses").join(course);
            let name = format!("course {course} {way}");
            trials.push(Trial::test(name, move || Ok(check_folder(&folder, dialect, &way)?)));
        }
    }
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("testcases/examples");
    let folders = [("SUITES", suites.into()), ("CORPORA", corpora.into()), ("EXAMPLES", examples)];
    for (name, line, ending) in SCRIPTS {
        let folders = folders.clone();
        trials.push(Trial::test(format!("course: {name}"), move || {
            let workspace = Workspace::new();
            let printed = succeed(
                workspace.command("sh -c").arg(line).envs(folders).env("PATH", path_with_toyc()),
            )?;
            let ends_rightly = format!("\n{printed}").ends_with(&format!("\n{ending}"));
            if ends_rightly { Ok(()) } else { Err(printed.into()) }
        }));
    }
    trials
}
