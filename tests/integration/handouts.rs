//! The labs of `toyc lab`: their starters, their model solutions, and mistakes planted in those.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::folder::Folder;

/// Each with the first case that its starter fails, and how the message starts.
const LABS: [(&str, &str, &str); 6] = [
    ("dominators", "02", "line 5: in @sign, the frontier of `label9` lacks `label10`."),
    ("mem2reg", "01", "line 3: `a` is still in memory"),
    ("sccp", "01", "the pass has changed nothing, though there is something to do"),
    ("liveness", "01", "line 10: in @main, `%op8` (`a`) is live into `label_ret`"),
    (
        "regalloc",
        "01",
        "the pass that replaces `regalloc` has printed wrong MIR\nline 3: `%2` (`a`)",
    ),
    (
        "last-use",
        "21",
        "line 6: in @main, `%stack.0` (the slot of half the return address) is live",
    ),
];

/// With the lab in `lab/`.
fn handout(lab: &str) -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.toyc(&format!("lab new {lab} lab")).status, 0);
    folder
}

/// Puts the model solution in place of the starter, with each text in `edits` replaced by the next.
fn solve(folder: &Folder, lab: &str, edits: &[&str]) {
    let name = format!("{}.py", lab.replace('-', "_"));
    let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/labs").join(&name);
    let text = edits.chunks(2).fold(fs::read_to_string(model).unwrap(), |text, edit| {
        assert_eq!(text.matches(edit[0]).count(), 1, "{}", edit[0]);
        text.replace(edit[0], edit[1])
    });
    folder.write(&format!("lab/{name}"), &text);
}

fn check(folder: &Folder, number: &str) -> Vec<Value> {
    folder.toyc(&format!("lab check lab --timeout 60 --json - --filter cases/{number}")).cases()
}

#[test]
fn each_starter_runs_and_fails_with_a_first_step() {
    let list = Folder::new().toyc("lab list").stdout;
    assert!(list.lines().map(|line| line.split(' ').next().unwrap()).eq(LABS.map(|lab| lab.0)));
    for (lab, number, start) in LABS {
        let case = &check(&handout(lab), number)[0];
        assert!(
            case["points"] == 0 && case["message"].as_str().unwrap().starts_with(start),
            "{case}"
        );
    }
}

/// `make conformance` has all the cases.
#[test]
fn each_model_solution_gets_full_marks_where_the_starter_fails() {
    for (lab, number, _) in LABS {
        let folder = handout(lab);
        solve(&folder, lab, &[]);
        let case = &check(&folder, number)[0];
        assert_eq!(case["points"], 1, "{lab}: {case}");
    }
}

#[test]
fn a_students_work_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("lab/mem2reg.py", "mine");
    let outcome = folder.toyc("lab new mem2reg lab");
    assert!(outcome.status == 1 && outcome.stderr.contains("lab/mem2reg.py is there already"));
    assert_eq!(folder.read("lab/mem2reg.py"), "mine");
    assert!(!folder.path("lab/README.md").exists());
}

#[test]
fn a_class_is_marked_on_the_lecturers_cases() {
    let folder = handout("dominators");
    solve(&folder, "dominators", &[]);
    let outcome = folder.shell(
        "mkdir -p class/empty; mv lab class/ada; toyc lab new dominators class/bo
        toyc lab new liveness class/other; rm class/bo/cases/*; toyc generate --seed 1 --count 1 -o hidden
        toyc grade class hidden; toyc grade class hidden --lab dominators",
    );
    assert!(outcome.stderr.contains("`--lab` must say which to grade"), "{}", outcome.stderr);
    let marks = folder.read("marks/marks.csv");
    let verdicts = marks.lines().skip(1).map(|line| line.rsplit(',').next().unwrap());
    assert!(verdicts.eq(["pass", "wrong-analysis", "build-failed", "build-failed"]), "{marks}");
}

/// The number of a case, the edits of the model solution, and what the case's message must then say.
type Mistake<'a> = (&'a str, &'a [&'a str], &'a [&'a str]);

#[track_caller]
fn assert_named(lab: &str, mistakes: &[Mistake<'_>]) {
    let (folder, mut unnamed) = (handout(lab), String::new());
    for (number, edits, parts) in mistakes {
        solve(&folder, lab, edits);
        let case = &check(&folder, number)[0];
        let message = case["message"].as_str().unwrap();
        if case["verdict"] == "pass" || !parts.iter().all(|part| message.contains(part)) {
            unnamed += &format!("{edits:?}\n{message}\n\n");
        }
    }
    assert!(unnamed.is_empty(), "{unnamed}");
}

#[test]
#[rustfmt::skip]
fn mistakes_in_mem2reg_are_named() {
    let swapped = &[r#"phi["blocks"].append(name)"#, r#"phi["blocks"].insert(0, name)"#];
    let not_popped = &["stacks[variable].pop()", "pass"];
    assert_named("mem2reg", &[
        ("02", &["while pending and variable in loaded:", "while False:"],
            &["line 6: `s` should be 0 here, and is 1.", "`s` meet in `label10`, which has no phi"]),
        ("05", &["pending.append(join)", "pass"],
            &["line 6: `odd` should be 1", "`odd` meet in `label6`, which has no phi"]),
        ("03", &["if join not in has_phi:", r#"if blocks[join]["instructions"][0]["op"] != "phi":"#],
            &["line 11: `high` should be 8", "`high` meet in `label19`, which has no phi"]),
        ("02", swapped, &["line 6: ", "for `s` in `label10` has its incoming values swapped"]),
        ("04", swapped, &["line 4: ", "for `sum` in `label6` has its incoming values swapped"]),
        ("02", &[r#"stacks[phi["lvalue"]][-1]"#, r#"stacks[phi["lvalue"]][:2][-1]"#],
            &["for `s` in `label10` takes `0` from `label9`, an older value", "should be `1`, which `s` gets on line 5"]),
        ("04", &[r#"if "lvalue" in phi:"#, r#"if "lvalue" in phi and not phi["blocks"]:"#],
            &["for `sum` in `label6` has no incoming value for the predecessor `label12`"]),
        ("11", not_popped, &["line 9: `x` is", "which `x` gets on line 3", "the stack of `x` not popped"]),
        ("04", not_popped, &["line 9: `i` is", "on line 6, in `label12`", "the stack of `i` not popped"]),
        ("04", &[r#"append(it["result"])"#, r#"append(stacks[it["lvalue"]][-1])"#],
            &["line 4: `i` should be 2", "which `i` gets from the phi in `label6`"]),
        ("15", &["variables.pop(operand, None)", "pass"], &["The address of `count` escapes on line 8"]),
        ("15", &["variables.pop(operand, None)", "pass", "    remove_alloc(function, variables)\n", ""],
            &["line 3: `*to` should be 1", "The address of `count` escapes on line 8"]),
        ("16", &[r#"it["operands"][:-1] if"#, "[] if"], &["The address of `left` escapes on line 4"]),
        ("14", &["if address(it) not in variables:", r#"if address(it) not in [*variables, "@calls"]:"#],
            &["line 13: `calls` should be 11", "the store on line 5, in `bump`"]),
        ("01", &["last_store[address(it)] = it", "last_store.setdefault(address(it), it)"],
            &["line 7: `c` should be 35", "an older value, which `a` gets on line 3"]),
        ("01", &["    replace_uses(function, forward)\n", ""], &["a load of `a` on line 4", "has not replaced this use"]),
        ("13", &[r#"it["element"][0] not in "[%{<" or it["element"][-1] == "*""#, r#"it["element"] == "i32""#],
            &["line 2: `values` is still in memory"]),
        ("02", &[".insert(0, phi)", ".append(phi)"], &["`phi` at index 1 of `label10`", "after the instruction that ends"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_an_optimisation_are_named() {
    let takes_first = &["VARYING if len(seen) > 1 else next(iter(seen), None)", "next(filter(None, inputs), None)"];
    assert_named("sccp", &[
        ("02", &["abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)", "a // b"],
            &["line 4: `a / b` should be -3 here, and is -4."]),
        ("03", &["(result + 2**31) % 2**32 - 2**31", "result"], &["line 5: `next < 0` should be 1"]),
        ("04", takes_first, &["line 11: ", "the pass has removed", "`side` in `label12`"]),
        ("07", takes_first, &["line 8: ", "into `br label %label10`", "has removed: `i` in `label5`"]),
        ("05", &[r#""true": it["blocks"][:1], "false": it["blocks"][1:]"#, r#""true": it["blocks"][1:], "false": it["blocks"][:1]"#],
            &["line 4: the program should go on to `label9` here, and goes to `label6`."]),
        ("06", &[" and b != 0", ""], &["ZeroDivisionError"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_an_allocation_are_named() {
    assert_named("regalloc", &[
        ("01", &[" if it not in taken]", "]"], &["line 5: ", "`%2` (`a`, line 3)", "Two live values share `$vgpr0`"]),
        ("04", &["if not live <= out[predecessor]:", "if False:"],
            &["line 4: ", "`%4` (`n`, line 3)", "Two live values share `$vgpr0`", "is written in `%bb.2`"]),
        ("21", &[" + overwritten_by(it, function)", ""],
            &["(`first`, line 3)", "in `$vgpr1` across the call in `%bb.0` (line 4)"]),
        ("22", &["reload(stand_ins[name], slots[name])", "reload(stand_ins[name], min(slots.values()))"],
            &["(`width`, line 3)", "(line 5) reads the wrong slot: it reads `%stack."]),
        ("22", &["name: new_slot(function) for name", "name: it for it in [new_slot(function)] for name"],
            &["line 5: ", "(`width`, line 3)", "Two live values share `%stack.2`"]),
        ("21", &["code += [it, *stores]", "code += [it]"],
            &["line 5: ", "(`first`, line 3)", "`%stack.2`, but nothing has stored `%2` there"]),
        ("09", &["carrier = new_register(function)", "carrier = result"],
            &["line 11: ", "`%1` is there and still needed when `%2` (`a`) is copied", "takes `%1` (`b`) on the edge from `%bb.5`"]),
        ("04", &["zip(inputs[::2], inputs[1::2])", "zip(inputs[:1], inputs[1:])"],
            &["line 4: ", "`%1` (`i`)", "until an older value of it is written in `%bb.1`"]),
        ("26", &["+ registers(function)\n", "+ registers(function) + ['$vgpr8']\n"], &["beyond the limit", "$vgpr8"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_the_marks_are_named() {
    let only_this_block = &["needed = set(live_out)", "needed = set()"];
    assert_named("last-use", &[
        ("24", only_this_block, &["line 8: the load of `%stack.3` in `%bb.2`", "inside the loop at `%bb.1`"]),
        ("23", only_this_block, &["line 4: the load of `%stack.2` in `%bb.0`", "read again in `%bb.1` (line 6)"]),
        ("22", &["not in needed", "not in live_out"], &["line 5: the load of `%stack.2`", "read again in `%bb.0` (line 7)"]),
        ("21", &[r#"it["loads"] not in needed"#, "False"], &["line 5: no path reads `%stack.2` again"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn mistakes_in_the_analyses_are_named() {
    assert_named("dominators", &[
        ("03", &["else idom.get(name)", r#"else block["predecessors"][0]"#],
            &["of `label19` is `label_entry`, not `label13`", "label_entry -> label16 -> label19"]),
        ("04", &["runner = idom[runner]", "break"], &["line 4: ", "the frontier of `label6` lacks `label6`"]),
    ]);
    assert_named("liveness", &[
        ("06", &["changed |= live != live_in[name]", "pass"], &["(`n`) is live out of `label34`"]),
        ("04", &["origin == predecessor and ", ""],
            &["(`sum`) is not live out of `label_entry`", "only on the way from `label12`"]),
        ("01", &[r#"live.discard(it.get("result", ""))"#, "pass"], &["(`b`) is not live into `label_entry`"]),
    ]);
}
