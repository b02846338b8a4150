//! `toyc explain`, and `--emit-dot`.

use crate::folder::Folder;
use crate::support::generator;

const COLLATZ: &str = include_str!("../../testcases/tutorial/collatz.c");
const PRESSURE: &str = include_str!("../../testcases/examples/pressure.c");

/// The output on one line, with single blanks, so that wrapping does not matter.
fn explain(name: &str, text: &str, options: &str) -> String {
    let folder = Folder::new();
    folder.write(name, text);
    let outcome = folder.toyc(&format!("explain {name} {options}"));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in its place in\n{text}")).1
    });
}

#[test]
fn forwarding_shows_the_four_tables() {
    let program = "int g; int main() { int a = 1, v[2]; a = 2; int b = a; g = b; return 0; }";
    assert_in_order(
        &explain("a.c", program, ""),
        &[
            "%op1 (a) can be promoted",
            "%op2 (v) cannot be promoted: it is an array",
            "@g cannot be promoted: it is a global variable",
            "%op1 (a) is now 2; the store before it is overwritten",
            "%op3 (b) is now 2, since %op4 is in forward_list",
            "defined_list %op1 (a) -> store i32 2, i32* %op1 |",
            "new_value %op1 (a) -> 2 | %op3 (b) -> 2 |",
            "forward_list %op4 -> 2 | %op5 -> 2",
            "delete_list %op1 (a) -> store i32 1, i32* %op1 => deletes 2 loads and 1 store",
            "%op1 (a) is not one of them",
            "%op1 (a) is removed",
            "%op2 (v) stays",
        ],
    );
}

#[test]
fn phis_have_their_causes_and_the_walk_its_stacks() {
    let program = "int main() { int x; while (getint()) if (getint()) x = 5; return x; }";
    assert_in_order(
        &explain("a.c", program, "-O0"),
        &[
            "%op1 (x) defined in label11",
            "label11 has the frontier label12",
            "in label12, which is in the frontier of label11, where a store defines x",
            "in label3, which is in the frontier of label12, where a phi defines x",
            "label11 defines %op1 (x)",
            "takes undef: %op1 (x) has no value on this path",
            "label11: entered from label6 value_status %op1 (x) [%op13]",
            "pushes 5 for %op1 (x): [%op13, 5]",
            "label11: left, which pops its defined_var: %op1 (x)",
        ],
    );
}

#[test]
fn ir_may_have_escaping_allocas_and_unreachable_blocks() {
    let ir =
        "declare void @f(i32*)\ndefine i32 @main() {\nentry:\n  %x = alloca i32\n  %y = alloca i32
        call void @f(i32* %y)\n  ret i32 0\nlost:\n  %v = load i32, i32* %x\n  store i32 %v, i32* %x
        br label %lost\n}";
    assert_in_order(
        &explain("a.ll", ir, ""),
        &[
            "%y cannot be promoted: its address escapes on line 6, where it is passed to f",
            "lost: no path leads here",
            "is replaced by undef",
            "never runs, and is deleted",
        ],
    );
}

#[test]
fn spills_are_told_by_source_name_and_cause() {
    assert_in_order(
        &explain("a.c", PRESSURE, "--pass regalloc --max-vgprs 8 --function mix"),
        &[
            "more than the limit of 8",
            "(seed)",
            "(seed): spilled to %stack.",
            "Evicted on line",
            "is among the furthest",
        ],
    );
    assert_in_order(
        &explain("a.c", PRESSURE, "--pass regalloc"),
        &["within the limit", "Spills: none"],
    );
    assert_in_order(
        &explain("a.c", COLLATZ, "--pass regalloc --max-vgprs 8"),
        &["must outlive the call on line 8", "(gap): spilled"],
    );
}

#[test]
fn names_survive_the_passes_of_o2() {
    let program = "int f(int unused, int kept) { if (getint()) { f(0, getint()); f(0, getint()); putint(kept); } }
        int main() { f(0, getint()); f(0, getint()); }";
    let told = explain("a.c", program, "-O2 --pass regalloc --max-vgprs 8 --function f");
    assert!(told.contains("(kept") && !told.contains("unused"), "{told}");
    let told = explain("a.c", COLLATZ, "-O2 --pass regalloc --max-vgprs 8");
    assert!(told.contains("(steps): spilled") && !told.contains("return value"), "{told}");
}

#[test]
fn each_load_has_its_verdict() {
    let program = "int main() {\nint a = getint();\nwhile (getint())\nputint(a * a);\nreturn 0; }";
    let verdicts = |options| explain("a.c", program, &format!("-O0 --pass last-use {options}"));
    assert_in_order(
        &verdicts(""),
        &[
            "(return value) segments [",
            "last use: the segment ends",
            "(a) segments [",
            "line 4 not the last: the load at",
            "line 4 not the last: the slot is live at the end of",
            "on the loop's next trip",
        ],
    );
    assert_in_order(&verdicts("--last-use spills"), &["(a)", "not marked: `--last-use spills`"]);
    assert!(!verdicts("--last-use off").contains("last use:"));
}

#[test]
fn the_story_agrees_with_the_code_on_random_programs() {
    let folder = Folder::new();
    for seed in generator::seeds(6) {
        let program = generator::program(seed);
        folder.write("a.c", &program);
        let told = explain("a.c", &program, "--pass all --max-vgprs 8");
        let code = |stop| folder.toyc(&format!("-O1 --max-vgprs 8 a.c --stop-after={stop}")).stdout;
        let (ir, mir) = (code("mem2reg"), code("amdgpu-mark-last-scratch-load"));
        assert!(mir.contains("amdgpu-last-use") && told.contains("The pressure peaks at "));
        assert_eq!(
            told.matches("which is in the frontier of").count(),
            ir.matches(" = phi ").count()
        );
        assert_eq!(
            told.matches("last use: the segment").count(),
            mir.matches("amdgpu-last-use").count()
        );

        let number_before = |text: &str| text.rsplit(' ').next().unwrap().parse::<usize>().ok();
        let reloads: usize = told.split(" reload").filter_map(number_before).sum();
        assert_eq!(reloads, mir.matches("SI_SPILL_V32_RESTORE").count(), "seed {seed}");
        for peak in told.split("The pressure peaks at ").skip(1) {
            let live = peak.split_once(" live ").unwrap().1.split("Spills:").next().unwrap();
            let live = live.split(" must outlive").next().unwrap().split(' ');
            // A shortened excerpt of the source may end in `%...`.
            let is_register =
                |word: &&str| matches!(word.as_bytes(), [b'%', b'0'..=b'9', ..] | [b'$', _, ..]);
            assert_eq!(
                peak.split(' ').next().unwrap(),
                live.filter(is_register).count().to_string(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn mir_is_explained_and_wrong_requests_are_refused() {
    let folder = Folder::new();
    folder.write("p.c", PRESSURE);
    assert_eq!(folder.toyc("-O1 --max-vgprs 8 p.c --stop-before=regalloc -o p.mir").status, 0);
    assert_in_order(&folder.toyc("explain p.mir").stdout, &["spilled to", "last use:"]);

    let outcome = folder.toyc("explain p.c --function max");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""));
    assert_in_order(&outcome.stderr, &["no function `max`", "mix, main"]);
    folder.write("bad.c", "int main() { return x; }");
    let cases = [
        ("p.mir --pass mem2reg", 2),
        ("p.c --pass isel", 2),
        ("p.s", 2),
        ("bad.c", 1),
        ("p.c -o p.c", 1),
    ];
    for (arguments, status) in cases {
        assert_eq!(folder.toyc(&format!("explain {arguments}")).status, status, "{arguments}");
    }
}

#[test]
fn the_source_cannot_control_the_terminal() {
    let program = "int main() { int a = getint(); putint(1 /*\x1b[2J*/); return a; }";
    let told = explain("a.c", program, "--pass all --max-vgprs 8");
    assert!(told.contains("\\x1b[2J") && !told.contains('\x1b'), "{told}");
}

#[test]
fn dot_has_the_edges_of_either_graph() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { while (getint()) putch(1); }");
    let edges = |options| {
        let text = folder.toyc(&format!("{options} a.c")).stdout;
        let edges = text.lines().filter(|line| line.contains("->"));
        edges.map(|line| line.trim().replace("f0b", "")).collect::<Vec<_>>()
    };
    assert_eq!(
        edges("--emit-dot"),
        ["0 -> 2", "2 -> 3", "2 -> 4", "3 -> 2 [style=dashed]", "4 -> 1"]
    );
    assert_eq!(edges("-emit-dot=dom"), ["4 -> 1", "0 -> 2", "2 -> 3", "2 -> 4"]);
    assert!(folder.toyc("--emit-dot --stop-after=isel a.c").stdout.contains("S_BRANCH"));
    assert_eq!(folder.toyc("--emit-dot --check a.c").status, 2);
}

const SWAP: &str = include_str!("../../playground/web/examples/swap.c");

#[test]
fn a_phi_joins_its_operands_or_copies_them_in_an_order() {
    assert_in_order(
        &explain("a.c", SWAP, "--pass phis"),
        &[
            "(n): the phi in %bb.1 is now the register",
            "From %bb.2, %8 (n) joins it, and needs no copy.",
            "From %bb.2, %2 (a) is copied on the edge: the two, or values that have joined them, are both live in %bb.1.",
            "%12 = COPY %6 the copies form a cycle, so %6 is set aside first",
            "%6 = COPY %5 reads %5 before it is overwritten",
            "%5 = COPY %12 closes the cycle",
        ],
    );
    let chain = "int main() { int a = getint(), b = 0, c = 0; \
        while (getint()) { putint(a + b + c); c = b; b = a; a = getint(); putint(b + c); } }";
    assert_in_order(
        &explain("a.c", chain, "--pass phis"),
        &["the constant 0) is made anew on the edge"],
    );
}

#[test]
fn each_value_has_its_register_its_reason_and_its_neighbours() {
    assert_in_order(
        &explain("a.c", SWAP, "--pass registers"),
        &[
            "%5 (a): v40, v41",
            "It gets v40 on line 3 (getint()): the lowest free one that the calls in its life leave alone.",
            "It moves to v40 on the way into %bb.1",
            "interferes %6 (b) | %8 (n)",
            "%9 (a - b): v0",
            "it will be an argument or a result there",
            "It interferes with nothing.",
        ],
    );
    assert_in_order(
        &explain("a.c", COLLATZ, "--pass registers --max-vgprs 8"),
        &["(gap)", "It is spilled, and"],
    );
    assert_in_order(&explain("a.c", COLLATZ, "--pass registers -O2"), &["It gets s"]);
}

#[test]
fn a_line_is_followed_through_the_passes_with_their_reasons() {
    let program = "int a[99], g;
        int twice(int x) { return x + x; }
        int main() {
          int n = getint(), k = getint(), four = 2;
          int unused = n * 99;
          four = four * 2;
          for (int i = 0; i < n; i++)
            a[i] = n * k;
          putint(k / 7);
          putint(k / 7 + four);
          for (int i = 0; i < 3; i++) putint(i);
          g = k;
          g = twice(n);
          putarray(9, a);
          return g + getint();
        }";
    let stories: [(u32, &[&str]); 7] = [
        (
            5,
            &[
                "adce:",
                "n * 99: No output, store or result depends on it.",
                "99 is removed",
                "What is left: no instruction",
            ],
        ),
        (6, &["sccp:", "four * 2: It is the same constant", "mul i32 2, 2 is replaced by 4"]),
        (7, &["loop-rotate:", "i < n: The test moves to the loop's bottom"]),
        (8, &["licm:", "n * k: It gives the same result on each trip", "moves out of a loop"]),
        (10, &["gvn:", "k / 7: Its value is already known", "is replaced by %op", "(k / 7)"]),
        (11, &["loop-unroll-full:", "The number of trips is 3"]),
        (13, &["inline:", "twice(n): The callee is small enough"]),
    ];
    for (line, parts) in stories {
        assert_in_order(&explain("a.c", program, &format!("-O2 --line {line}")), parts);
    }
    let folder = Folder::new();
    folder.write("a.c", program);
    for line in [0, 17] {
        let outcome = folder.toyc(&format!("explain -w a.c --line {line}"));
        assert!(outcome.status == 1 && outcome.stderr.contains("the file has 16 lines"));
    }
}

#[test]
fn the_passes_that_tidy_up_give_their_reasons_too() {
    let program = "int a[99], b[99], fixed = 5;
        int walk(int n, int unread) { if (n) { putint(walk(n - 1, 0)); } return n; }
        int main() {
          int n = getint(), k = getint(), sum = 0, i = 0;
          if (0) putint(1);
          putint(walk(n, k));
          putint(fixed);
          putint(n + k + n + n);
          while (i < n) {
            if (getint()) { putch(1); i++; continue; }
            putch(2); i++;
          }
          getarray(a); getarray(b);
          for (i = 0; i < n; i++) {
            if (a[i] > 7) sum = sum / a[i];
            sum += b[i];
          }
          return sum;
        }";
    let stories = [
        (5, "simplifycfg:", "Nothing else jumps to that block"),
        (6, "deadargelim:", "Argument 2 is never read"),
        (7, "globalopt:", "Nothing writes this global"),
        (8, "reassociate:", "It has like terms"),
        (10, "loop-simplify:", "it is done once where they meet"),
        (16, "load-hoist:", "it starts at the top"),
    ];
    let untold = stories.map(|(line, pass, reason)| {
        let text = explain("a.c", program, &format!("-O2 --line {line}"));
        let is_told = text.split_once(pass).is_some_and(|(_, rest)| rest.contains(reason));
        (!is_told).then_some((pass, text))
    });
    assert_eq!(Vec::from_iter(untold.into_iter().flatten()), []);
}
