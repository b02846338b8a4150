//! Runs toyc's launcher on AMD's real runtime, with a mock driver in place of a card and toyc's
//! simulator behind that.

use std::path::Path;

use libtest_mimic::Trial;

use crate::support::path_with_toyc;
use crate::support::tools::{Workspace, succeed};

/// Each processor, with the options that the cases get on it.
const WAYS: [(&str, &str); 4] = [
    ("gfx1200", "-O0"),
    ("gfx1200", "-O3 --max-vgprs 8"),
    ("gfx1201", "-O3"),
    ("gfx1201", "-O1 --max-vgprs 8"),
];

/// `run BODY OPTIONS` runs a `main` on the card, and prints all that it says and its status.
const PRELUDE: &str = r#"
run() {
  printf '#include <stdio.h>\n#include <stdlib.h>\n%s\nint main(int argc, char **argv) { %s }\n' "$BEFORE" "$1" >a.c
  shift; toyc run -w --engine gpu a.c "$@" 2>&1; echo "status $?"
}"#;

/// Each is a name, a line for the shell, and what its output must contain, in order.
const SCRIPTS: &[(&str, &str, &[&str])] = &[
    (
        "status",
        r#"run 'printf("%s %.1f\n", argv[1], 0.5); return 300;' -- x"#,
        &["x 0.5\nstatus 44"],
    ),
    ("time", "run '' --stats; run '' --stats=json", &["kernel time", "kernel_seconds"]),
    (
        "much output",
        r#"run 'for (int i = 0; i < 10000; i++) putchar(120); puts("b");' >out
        tr -d x <out; wc -c <out"#,
        &["b\nstatus 0\n10011"],
    ),
    (
        "prompt",
        r#"mkfifo in; (until grep -qs name out; do sleep 0.1; done; echo ada) >in &
        run 'char s[9]; putchar(63); printf("name "); scanf("%s", s); puts(s);' <in >out; cat out"#,
        &["?name ada\nstatus 0"],
    ),
    (
        "scratch",
        "BEFORE='int f(int n) { return n ? f(n + 1) + n : 0; }' run 'putchar(97); return f(1);'",
        &["aerror: out of stack: all 262112 bytes of scratch", "status 134"],
    ),
    (
        "array stack",
        "BEFORE='int f(int n) { int a[1 << 20]; a[n] = n; return f(n + 1) + a[n]; }' run 'return f(0);'",
        &["out of stack", "for local arrays", "status 134"],
    ),
    (
        "trap",
        r#"echo 'define i32 @main() { unreachable }' >a.ll; toyc run --engine gpu a.ll 2>&1; echo $?"#,
        &["has trapped", "134"],
    ),
    (
        "far address",
        "BEFORE='int a[1];' run 'a[900000000 * argc] = 1;'",
        &["bad address", "status 134"],
    ),
    ("null", "run 'int *p = NULL; return *p;'", &["bad address", "status 134"]),
    ("library's address", r#"run 'puts("a" + 900000000 * argc);'"#, &["bad address", "status 134"]),
    (
        "time-out",
        "MOCK_LOG=1 run 'putchar(97); for (;;);' --timeout 3",
        &["the queue was destroyed", "limit of 3 s", "status 124"],
    ),
    ("output limit", "run 'for (;;) putchar(97);' --max-output 9", &["9 bytes", "status 124"]),
    (
        "closed pipe",
        r#"echo 'int main() { while (1) putch(10); }' >a.c
        { toyc run --engine gpu a.c; echo "status $?" >status; } | head -n 1; cat status"#,
        &["status 141"],
    ),
    (
        "signal",
        r#"echo 'int main() { fputs("started", stderr); for (;;); }' | sed '1i #include <stdio.h>' >a.c
        MOCK_LOG=1 toyc run --engine gpu a.c 2>log &
        until grep -qs started log; do sleep 0.1; done; kill -INT $!; wait $!; echo "status $?" >>log; cat log"#,
        &["the queue was destroyed", "status 130"],
    ),
    (
        "heap",
        r#"echo 'int main() { long *p = calloc(9, 8); return p[8] + 5; }' | sed '1i #include <stdlib.h>' >a.c
        env time -f %M -o memory toyc run --engine gpu a.c; echo "status $?"
        [ "$(tail -n 1 memory)" -lt 500000 ] && echo small"#,
        &["status 5\nsmall"],
    ),
    (
        "no exit",
        "MOCK_KFD_EXECUTOR= run 'return 0;'",
        &["without reporting its exit", "status 134"],
    ),
    ("no ROCm", "ROCM_PATH=absent run ''", &["ROCm is not installed", "status 1"]),
    ("no driver", "LD_PRELOAD= run ''", &["ROCm finds no card", "status 1"]),
    (
        "another card",
        r#"cp -R "$MOCK_KFD_ROOT" root; sed -i 's/version 12000./version 110000/' root/sys/devices/virtual/kfd/kfd/topology/nodes/1/properties
        MOCK_KFD_ROOT=$PWD/root run ''"#,
        &["the card is a gfx1100", "status 1"],
    ),
    (
        "code objects",
        r#"for rocm in "$ROCM_PATH" absent; do
          ROCM_PATH=$rocm toyc -O1 "$ROOT/testcases/examples/gcd.c" -emit-hsaco -mcpu=gfx1201 -o a.hsaco
          echo "undefined: $(llvm-nm-22 -u a.hsaco | wc -l)"; toyc run --engine gpu a.hsaco
        done
        llvm-readelf-22 --notes a.hsaco | grep vgpr_count
        toyc "$ROOT/testcases/examples/gcd.c" -emit-hsaco -o b.hsaco; toyc run --engine gpu b.hsaco 2>&1
        PATH=$(dirname "$(command -v toyc)") ROCM_PATH=absent toyc -emit-hsaco "$ROOT/testcases/examples/gcd.c" 2>&1"#,
        &[
            "undefined: 0\n21",
            "undefined: 0\n21",
            ".vgpr_count:     32",
            "is for gfx1200",
            "there is no llvm-mc",
        ],
    ),
    (
        "private files",
        r#"printf '#include <stdio.h>\nint main() { return !fopen("case.hsaco", "r"); }' >a.c; echo 1 >a.out
        echo 'int a[1]; int main() { a[getint()] = 1; }' >0.c; echo 900000000 >0.in; echo 0 >0.out
        toyc test --engine gpu -j 1 ."#,
        &["0.c: run-time fault", "1 passed, 1 failed"],
    ),
    (
        "stubs",
        r#""$ROOT/scripts/make-stubs" | cmp - "$ROOT/src/gpu/stubs.s" && echo same"#,
        &["same"],
    ),
    (
        "owner's command",
        r#"mkdir -p scripts testcases/examples; cp -R "$ROOT"/scripts/*card scripts; cp "$ROOT"/testcases/examples/gcd.* testcases/examples
        BOUND=40 scripts/check-card; echo "status $?""#,
        &[
            "marks off, -O0: 1 passed, 0 failed",
            "marks all, -O3: 1 passed",
            "neighbouring slot: 0",
            "is off: error",
            "-O3: kernel time",
            "status 0",
        ],
    ),
];

/// `mock` is the command that runs another with the mock driver.
pub fn trials(mock: &Path, suites: &Path) -> Vec<Trial> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let trial = |name: String, cpu: &'static str, script: String, expected: &'static [&str]| {
        let mock = mock.to_owned();
        Trial::test(format!("card {name}"), move || {
            let executor =
                Path::new(env!("CARGO_BIN_EXE_toyc")).with_file_name("examples/libexecutor.so");
            let workspace = Workspace::new();
            let mut command = workspace.command("timeout 900");
            command.arg(mock).args(["sh", "-c", &format!("{PRELUDE}\n{script}\ntrue")]);
            command.env("MOCK_GFX", cpu).env("MOCK_KFD_EXECUTOR", executor);
            let printed = succeed(command.env("PATH", path_with_toyc()).env("ROOT", root))?;
            let rest =
                expected.iter().try_fold(&*printed, |rest, part| Some(rest.split_once(part)?.1));
            Ok(rest.map(drop).ok_or(format!("expected {expected:?} in\n{printed:.3000}"))?)
        })
    };
    let scripts = SCRIPTS
        .iter()
        .map(|&(name, script, expected)| trial(name.into(), "gfx1201", script.into(), expected));
    let mut trials = Vec::from_iter(scripts);
    let own = std::fs::read_dir(root.join("testcases")).unwrap().map(|entry| entry.unwrap().path());
    for folder in own.chain([suites.join("sysyf")]) {
        let name = folder.file_name().unwrap().to_string_lossy();
        let dialect = if ["c", "sysy", "sysyf"].contains(&&*name) { &name } else { "auto" };
        for (cpu, options) in WAYS {
            let path = folder.display();
            // A card has an eighth of the simulator's stack, and one case needs more.
            let script = format!(
                "cp -R '{path}' cases && rm -f cases/deep_recursion.* && \
                 toyc test --engine gpu -j 1 --timeout 300 --dialect {dialect} {options} cases"
            );
            trials.push(trial(
                format!("{cpu} {options} {name}"),
                cpu,
                script,
                &[" passed, 0 failed\n"],
            ));
        }
    }
    trials
}
