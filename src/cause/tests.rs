//! Each test makes a mistake by editing the text that toyc's own pass has printed.

use super::*;
use crate::exec::Limits;
use crate::pipeline::{self, Code, OptLevel, Options, Outcome, Unobserved};
use crate::support::source::Source;
use crate::{Dialect, ir, ir_reader, mir};

const LOOP: &str = "int main() {
  int s = 0;
  int i = 0;
  while (i < 5) {
    if (i % 2 == 1)
      s = s + i;
    i = i + 1;
  }
  putint(s);
  return s;
}";

const BRANCH: &str = "int f(int c) {
  int x = 1;
  int y = 2;
  if (c > 0) {
    x = 10;
    x = 11;
    y = x;
  } else {
    y = x + 5;
  }
  return x * 100 + y;
}
int main() { putint(f(0)); putint(f(1)); return 0; }";

const MEMORY: &str = "int g;
void set(int *p) { *p = *p + 7; g = g + 1; }
void put(int *p) { *p = 3; }
int main() {
  int x = 1;
  int y = 5;
  g = 4;
  put(&y);
  putint(y);
  set(&x);
  putint(x + g);
  return 0;
}";

const CALLS: &str = "int twice(int x) { putint(x); return x + x; }
int main() {
  int n = getint();
  int k = getint();
  int s = 0;
  int i = 0;
  while (i < n) {
    s = s + twice(i) * k;
    i = i + 1;
  }
  return s;
}";

type Edits<'a> = &'a [(&'a str, &'a str)];

fn edited(text: String, edits: Edits<'_>) -> String {
    edits.iter().fold(text, |text, (old, new)| {
        assert!(text.contains(old), "no `{old}` in\n{text}");
        text.replace(old, new)
    })
}

fn ir_at(level: OptLevel, source: &Source) -> ir::Module {
    pipeline::build_ir(source, &Options { level, ..Options::default() }).unwrap()
}

fn ir_cause(before: &ir::Module, after: &str, source: &Source) -> Option<String> {
    let after = ir_reader::parse_unverified(Source::new("after.ll", after).first()).unwrap();
    of_wrong_run(before, &after, source, Dialect::default(), b"", &Limits::default())
}

/// Of a pass that takes the IR at `level`, and gives that at -O1 with `edits`.
#[track_caller]
fn expect_in_ir(level: OptLevel, program: &str, edits: Edits<'_>, expected: &[&str]) {
    let source = Source::new("test.c", program);
    let after = edited(ir_at(OptLevel::O1, &source).to_string(), edits);
    expect(ir_cause(&ir_at(level, &source), &after, &source), expected);
}

#[track_caller]
fn expect(cause: Option<String>, expected: &[&str]) {
    let cause = cause.unwrap_or_default();
    assert_eq!(cause.is_empty(), expected.is_empty(), "{cause}");
    assert!(expected.iter().all(|part| cause.contains(part)), "{cause}");
}

#[test]
fn names_the_mistakes_of_mem2reg() {
    let check = |program, edits: Edits<'_>, expected: &[&str]| {
        expect_in_ir(OptLevel::O0, program, edits, expected)
    };
    check(LOOP, &[], &[]);
    let no_phi = ("%op26 = phi i32 [ 0, %label_entry ], [ %op27, %label22 ]", "");
    check(
        LOOP,
        &[no_phi, ("%op26", "0")],
        &[
            "line 6: `s` should be 1 here, and is 0.\nTwo definitions of `s` meet in `label4`, which has no phi for it.",
        ],
    );
    let no_inner_phi = ("%op27 = phi i32 [ %op26, %label9 ], [ %op21, %label18 ]", "");
    check(LOOP, &[no_inner_phi, ("%op27", "%op26")], &["`s` meet in `label22`, which has no phi"]);
    check(
        LOOP,
        &[no_inner_phi, ("%op27", "%op21")],
        &[
            "a path reaches `label22` without passing `label18`",
            "`s` meet in `label22`, which has no phi",
        ],
    );
    // This one never ends.
    check(
        LOOP,
        &[("[ %op24, %label22 ]", "[ 0, %label22 ]")],
        &[
            "line 4: `i` should be 1 here, and is 0.",
            "The phi `%op25` for `i` in `label4` takes `0` from `label22`, an older value",
            "It should be `%op24`, which `i` gets on line 7",
        ],
    );
    check(
        BRANCH,
        &[("[ 1, %label12 ], [ 11, %label10 ]", "[ 11, %label12 ], [ 1, %label10 ]")],
        &[
            "line 11: `x` should be 1 here, and is 11.",
            "for `x` in `label15` has its incoming values swapped",
        ],
    );
    check(
        BRANCH,
        &[("add i32 1, 5", "add i32 11, 5")],
        &[
            "line 9: `x` should be 1 here, and is 11.",
            "which `x` gets on line 6, in `label10`",
            "Is the stack of `x` not popped",
        ],
    );
    check(
        LOOP,
        &[("ret i32 %op26", "ret i32 %op21")],
        &["line 10: `s` is `%op21` here", "stack of `s` not popped"],
    );
    check(
        LOOP,
        &[("@put_int(i32 %op26)", "@put_int(i32 %op25)")],
        &["line 9: `s` should be 4 here, and is 5.", "which `i` gets from the phi in `label4`"],
    );
    check(
        LOOP,
        &[(", [ %op24, %label22 ]", "")],
        &["for `i` in `label4` has no incoming value for the predecessor `label22`"],
    );
    check(
        LOOP,
        &[("srem i32 %op25", "srem i32 %op10")],
        &["line 5: `i` is `%op10` here", "has not replaced this use by `%op25`"],
    );
}

#[test]
fn names_a_promoted_variable_whose_address_escapes() {
    let check =
        |edits: Edits<'_>, expected: &[&str]| expect_in_ir(OptLevel::O0, MEMORY, edits, expected);
    let [store_x, store_y] =
        ["store i32 1, i32* %op1", "store i32 5, i32* %op2"].map(|it| (it, ""));
    let load_y = [("%op3 = load i32, i32* %op2", ""), ("@put_int(i32 %op3)", "@put_int(i32 5)")];
    check(
        &[store_y, load_y[0], load_y[1]],
        &[
            "line 9: `y` should be 3 here, and is 5.",
            "the store on line 3, in `put`",
            "The address of `y` escapes on line 8",
        ],
    );
    check(
        &[store_y, load_y[0], load_y[1], ("%op2 = alloca i32", "")],
        &["The address of `y` escapes on line 8"],
    );
    check(
        &[store_x],
        &[
            "line 2: `*p` should be 1 here, and is undefined.",
            "the store on line 5, in `main`. The pass has removed that store.",
            "The address of `x` escapes on line 10",
        ],
    );
}

#[test]
fn names_the_mistakes_of_an_optimisation() {
    let check = |program, edits: Edits<'_>, expected: &[&str]| {
        expect_in_ir(OptLevel::O1, program, edits, expected)
    };
    let folded = |value| [("%op14 = add i32 1, 5", ""), ("%op14", value)];
    check(BRANCH, &folded("6"), &[]);
    check(
        BRANCH,
        &folded("4"),
        &[
            "line 11: `y` should be 6 here, and is 4.",
            "It should be the result of `%op14 = add i32 1, 5`",
        ],
    );
    // The right change before it is not blamed.
    check(
        BRANCH,
        &[folded("6")[0], folded("6")[1], ("mul i32 %op21, 100", "shl i32 %op21, 7")],
        &["line 11: `x * 100` should be 100 here, and is 128.", "into `%op17 = shl i32 %op21, 7`"],
    );
    check(LOOP, &[("srem i32 %op25, 2", "srem i32 2, %op25")], &["line 5: ", "division by zero"]);
    let only_then = [("br i1 %op8, label %label10, label %label12", "br label %label10")];
    check(
        BRANCH,
        &only_then,
        &["line 4: the program should go on to `label12` here, and goes to `label10`."],
    );
    check(
        LOOP,
        &[("call void @put_int(i32 %op26)", "")],
        &["line 9: the program should make the call `putint(s)`"],
    );
    check(
        MEMORY,
        &[("call void @put(i32* %op2)", "")],
        &["line 9: `y` should be 3", "the call `put(&y)` on line 8, which the pass has removed"],
    );
    let (load, call) = ("%op5 = load i32, i32* @g", "call void @set(i32* %op1)");
    check(
        MEMORY,
        &[(load, ""), (call, &format!("{load}\n{call}"))],
        &["line 11: `g` should be 5 here, and is 4.", "moved"],
    );
    let guarded = "int main() {\n int d = getch() + 1;\n if (d)\n  return 7 / d;\n return 0;\n}";
    let division = "%op9 = sdiv i32 7, %op3";
    check(
        guarded,
        &[(division, ""), ("br i1", &format!("{division}\nbr i1"))],
        &["line 4: ", "division by zero", "has moved"],
    );
}

#[test]
fn needs_no_names() {
    let no_phi = ("%op26 = phi i32 [ 0, %label_entry ], [ %op27, %label22 ]", "");
    let renamed = [("%op2", "%v"), ("%op1", "%op2"), ("label9", "label0"), ("label4", "label9")];
    expect_in_ir(OptLevel::O0, LOOP, &renamed, &[]);
    expect_in_ir(
        OptLevel::O0,
        LOOP,
        &[&[no_phi, ("%op26", "0")], &renamed[..]].concat(),
        &[
            "line 6: `s` should be 1 here, and is 0.",
            "`s` meet in `label9` (formerly `label4`), which has no phi for it.",
        ],
    );
}

/// The MIR before `pass` with its spans, and that after it with `edits`.
fn mir_around(pass: &str, source: &Source, level: OptLevel, edits: Edits<'_>) -> [mir::Module; 2] {
    let options = Options { level, max_vgprs: 8, ..Options::default() };
    let stopped = Options { stop_before: Some(pass.into()), ..options.clone() };
    let Ok(Outcome::Code(Code::Mir(own))) = pipeline::build(source, &stopped, &mut Unobserved)
    else {
        panic!()
    };
    let mut before = mir::parse(&own.to_string()).unwrap();
    for (read, own) in before.definitions_mut().zip(own.definitions()) {
        read.insts_mut().zip(own.insts()).for_each(|(read, own)| read.span = own.span);
    }
    let after =
        pipeline::compile(source, &Options { stop_after: Some(pass.into()), ..options }).unwrap();
    let after = after.replace("killed ", "").replace("renamable ", "");
    [before, mir::parse(&edited(after, edits)).unwrap()]
}

#[test]
fn names_the_mistakes_of_an_allocation() {
    let source = Source::new("test.c", CALLS);
    let check = |edits: Edits<'_>, expected: &[&str]| {
        let [before, after] = mir_around("regalloc", &source, OptLevel::O1, edits);
        expect(of_allocation(&before, &after, &source, &|_, _| None), expected);
    };
    check(&[], &[]);
    check(
        &[("$vgpr3", "$vgpr0")],
        &["line 8: ", "Two live values share `$vgpr0`: `%7`", "`%5` (`getint()`, line 4)"],
    );
    check(
        &[("$vgpr1 = V_ADD_U32_e32 1", "$vgpr2 = V_ADD_U32_e32 1")],
        &["line 7: ", "an older value of it", "Nothing has put `%0` in `$vgpr1`"],
    );
    check(
        &[("RESTORE %stack.4", "RESTORE %stack.3")],
        &[
            "line 8: ",
            "`%1` (`s`)",
            "reads the wrong slot: it reads `%stack.3`, and `%1` is in `%stack.4`",
        ],
    );
    check(
        &[
            ("SAVE $vgpr2, %stack.4", "SAVE $vgpr2, %stack.3"),
            ("RESTORE %stack.4", "RESTORE %stack.3"),
        ],
        &["line 9: ", "Two live values share `%stack.3`"],
    );
    check(
        &[("SI_SPILL_V32_SAVE $vgpr0, %stack.5", "; ")],
        &["line 8: ", "`%stack.5`, but nothing has stored `%5` there"],
    );
    check(
        &[("$vgpr1 = SI_SPILL_V32_RESTORE %stack.3", "; ")],
        &["line 9: ", "`%0` is in `$vgpr1` across the call in `%bb.2` (line 8)"],
    );
    check(
        &[("$vgpr2 = V_MOV_B32_e32 0", "; ")],
        &["`%1` comes from a phi in `%bb.1`", "edge from `%bb.0`"],
    );
}

#[test]
fn names_a_mark_that_is_too_early() {
    let source = Source::new("test.c", CALLS);
    let check = |level, slot: &str, expected: &[&str]| {
        let load = format!("(load (s32) from %stack.{slot}");
        let marked = load.replace("(load", "(\"amdgpu-last-use\" load");
        let [before, after] = mir_around(pipeline::MARKING, &source, level, &[(&load, &marked)]);
        expect(of_marks(&before, &after, &source), expected);
    };
    let [before, after] = mir_around(pipeline::MARKING, &source, OptLevel::O1, &[]);
    expect(of_marks(&before, &after, &source), &[]);
    check(
        OptLevel::O1,
        "5",
        &[
            "line 8: the load of `%stack.5` in `%bb.2` is marked as a last use, but it is inside the loop at `%bb.1`",
            "%bb.2 -> %bb.1 -> %bb.2",
        ],
    );
    check(OptLevel::O0, "6", &["(`i`)", "it is read again in"]);
}

/// One operand of toyc's own output is replaced by another value, in programs that no test was written for.
#[test]
#[cfg(feature = "cli")]
fn finds_an_operand_that_has_been_changed_at_random() {
    use crate::grade::generate;
    use crate::ir::{FunctionPrinter, Type, Value};

    let (mut rng, mut named) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..8 {
        let source =
            Source::new("test.c", generate::program(seed, Dialect::SysYF, &generate::OPTIONAL));
        let [before, right] = [OptLevel::O0, OptLevel::O1].map(|level| ir_at(level, &source));
        for _ in 0..12 {
            let (mut after, id) = (right.clone(), right.main().unwrap());
            let function = &right.functions[id];
            let is_int = |value| right.type_of(function, value) == Type::I32;
            let values = Vec::from_iter(
                function.all_insts().map(|it| Value::Inst(it.0)).filter(|&it| is_int(it)),
            );
            let homes = function.homes();
            let (user, _) = rng.choice(Vec::from_iter(function.all_insts())).unwrap();
            let mut new =
                Some(if rng.bool() { Value::Int(12345) } else { *rng.choice(&values).unwrap() });
            after.functions[id].insts[user].kind.for_each_operand_mut(|value| {
                if is_int(*value) {
                    *value = new.take().unwrap_or(*value);
                }
            });
            let limits = Limits::default();
            let Some(cause) = of_wrong_run(&before, &after, &source, Dialect::SysYF, b"", &limits)
            else {
                continue;
            };
            let block = FunctionPrinter { module: &right, function }.label(homes[user]).to_string();
            named += 1;
            assert!(cause.contains(&format!("`{}`", &block[1..])), "{seed}, {block}: {cause}");
        }
    }
    // The others change nothing that the run shows.
    assert!(named >= 40, "{named}");
}
