//! Right passes must get through the grader, whoever has written them and by whatever method.

use libtest_mimic::Trial;

use crate::support::path_with_toyc;
use crate::support::tools::{LLC, Workspace, succeed};

const SOLUTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/labs");

/// Each with the options that make its fresh cases.
const LABS: [(&str, &str); 6] = [
    ("dominators", "--dialect c"),
    ("mem2reg", "--dialect c"),
    ("sccp", ""),
    ("liveness", "--dialect c"),
    ("regalloc", ""),
    ("last-use", "--dialect c"),
];

const HAS_FULL_MARKS: &str = r#"python3 -c 'import json; it = json.load(open("marks.json"))
assert it["points"] == it["max_points"] >= 14, it["points"]'"#;

/// A name, a lab whose cases are used, and the options of `toyc test`.
const OTHERS: [(&str, &str, &str); 6] = [
    (
        "maximal SSA",
        "mem2reg",
        r#"--replace-pass mem2reg='python3 "$SOLUTIONS/others/maximal_ssa.py"'"#,
    ),
    ("LLVM's mem2reg", "mem2reg", "--replace-pass mem2reg='opt-22 -S -passes=mem2reg'"),
    ("LLVM's sccp", "sccp", "--replace-pass sccp='opt-14 -S -passes=sccp,simplifycfg'"),
    (
        "linear scan",
        "regalloc",
        r#"-O1 --max-vgprs 8 --pass-format json --replace-pass regalloc='python3 "$SOLUTIONS/others/linear_scan.py"'"#,
    ),
    (
        "spilling everything",
        "regalloc",
        r#"-O1 --max-vgprs 8 --pass-format json --replace-pass regalloc='python3 "$SOLUTIONS/others/linear_scan.py" --spill-all'"#,
    ),
    (
        "LLVM's allocator",
        "regalloc",
        "-O1 --max-vgprs 8 --replace-pass regalloc='$LLC -x mir -o - \
         -run-pass=phi-node-elimination,twoaddressinstruction,greedy,virtregrewriter'",
    ),
];

/// The wrong value comes only after the loop. The caps are far above what linear work needs.
const LONG_RUN: &str = r#"
echo 'int main() { int i = 0, t = 7; while (i < 2000000) i = i + 1;
  if (i < 0) t = 5;
  return t; }' >a.c
echo 7 >a.out
ulimit -t 120; ulimit -v 4000000
toyc test a.c -j1 --timeout 120 --replace-pass mem2reg='toyc -x ir -O1 -emit-llvm - | sed "/phi/s/\[ 7,/[ 5,/"' >said
grep 'line 3: `t` should be 7 here, and is 5' said || { cat said; false; }"#;

pub fn trials() -> Vec<Trial> {
    let models = LABS.map(|(lab, fresh)| {
        let file = lab.replace('-', "_");
        let script = format!(
            "toyc lab new {lab} lab && cp \"$SOLUTIONS/{file}.py\" lab && \
             toyc generate --seed 1 --count 4 {fresh} -o fresh && \
             toyc lab check lab lab/cases fresh -j1 --timeout 120 --json marks.json && {HAS_FULL_MARKS}"
        );
        (format!("model of {lab}"), script)
    });
    let others = OTHERS.map(|(name, lab, options)| {
        (name.into(), format!("toyc lab new {lab} lab && toyc test lab/cases -j1 {options}"))
    });
    let all = models.into_iter().chain(others).chain([("long run".into(), LONG_RUN.into())]);
    let trial = |(name, script): (String, String)| {
        Trial::test(format!("own pass: {name}"), move || {
            let workspace = Workspace::new();
            let mut shell = workspace.command("sh -c");
            shell
                .arg(script)
                .env("PATH", path_with_toyc())
                .env("SOLUTIONS", SOLUTIONS)
                .env("LLC", LLC);
            Ok(succeed(&mut shell).map(drop)?)
        })
    };
    all.map(trial).collect()
}
