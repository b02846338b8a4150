//! What the playground's worker is told, without a browser. `make browsers` tries the rest.

use serde_json::{Value, json};
use toyc::playground::{Host, answer, choices};

use crate::folder::Folder;
use crate::support::case::own_cases;

const FIB: &str = include_str!("../../testcases/examples/fib.c");

fn reply(request: &str) -> Value {
    answer(request, &Host { clock: Default::default(), echo: |_| {}, echo_error: |_| Ok(()) })
        .parse()
        .unwrap()
}

/// `changes` may have a `text` for the only file.
pub fn ask(task: Value, changes: Value) -> Value {
    let mut program = json!({
        "files": [{ "name": "program.c", "text": changes.get("text").unwrap_or(&FIB.into()) }],
        "input": "3", "inputEnds": true, "dialect": "sysyf", "level": "o1", "lastUse": "all",
        "maxVgprs": 256,
    });
    changes.as_object().unwrap().iter().for_each(|(name, value)| program[name] = value.clone());
    reply(&json!({ "task": task, "program": program }).to_string())
}

fn moment(goal: Value, changes: Value) -> Value {
    ask(json!({ "step": goal }), changes)["moment"].take()
}

#[test]
fn it_offers_the_dialects_of_the_command_line() {
    let choices: Value = choices().parse().unwrap();
    let names = choices["dialect"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    let (offered, help) = (Vec::from_iter(names).join(", "), Folder::new().toyc("--help").stdout);
    assert!(
        help.contains(&format!("[possible values: {offered}]")),
        "{offered} differs from\n{help}"
    );
}

#[test]
fn a_wrong_request_gets_an_error() {
    let replies = [
        (reply("{"), "malformed"),
        (ask("ir".into(), json!({ "dialect": "pascal" })), "no dialect `pascal`"),
        (ask("ir".into(), json!({ "maxVgprs": 2 })), "not a possible number"),
        (ask("run".into(), json!({ "text": "int f() { return 1; }" })), "no `main`"),
        (ask(json!({ "show": [] }), json!({ "text": "" })), "no `main`"),
        (ask("ir".into(), json!({ "files": [{ "name": "a.h", "text": "" }] })), "nothing to"),
    ];
    for (reply, wanted) in replies {
        assert!(reply["diagnostics"][0]["message"].as_str().unwrap().contains(wanted), "{reply}");
    }
}

#[test]
fn a_part_is_left_out_unless_it_is_asked_for() {
    let parts = [
        ("passes", "/stages/1/alignment"),
        ("levels", "/levels/2"),
        ("mem2reg", "/functions/0/mem2reg"),
        ("graphs", "/functions/0/graph"),
        ("registers", "/functions/0/allocation"),
    ];
    for (asked, _) in parts {
        let contents = &ask(json!({ "show": [asked] }), json!({ "level": "o2" }))["contents"];
        for (part, path) in parts {
            let is_there = contents.pointer(path).is_some_and(|found| !found.is_null());
            assert_eq!(is_there, part == asked, "{part} with {asked}");
        }
    }
}

#[test]
fn stepping_ends_where_the_run_does() {
    let mut compared = 0;
    for (case, level) in own_cases().iter().zip(["o0", "o1", "o2", "o3"].into_iter().cycle()) {
        let program = json!({
            "text": case.source.text(), "input": String::from_utf8_lossy(&case.input),
            "dialect": format!("{:?}", case.dialect).to_lowercase(), "level": level, "maxVgprs": 12,
        });
        let end = moment(json!({ "at": 100_000 }), program.clone());
        if !end["status"].is_null() {
            let run = &ask("run".into(), program)["contents"]["run"];
            assert_eq!(
                [&end["steps"], &end["status"]],
                [&run["stats"]["instructions"], &run["status"]],
                "{}",
                case.name
            );
            assert!(run["output"].as_str().unwrap().ends_with(end["output"].as_str().unwrap()));
            compared += 1;
        }
        assert!(end["fault"].is_null(), "{}: {}", case.name, end["fault"]);
    }
    assert!(compared > 20);
}

#[test]
fn a_slot_dies_at_its_last_use_or_else_with_its_call() {
    let life = |marking: &str| {
        let mut states: Vec<Value> = Vec::new();
        for steps in 0..200 {
            let moment =
                moment(json!({ "at": steps }), json!({ "lastUse": marking, "input": "2" }));
            // `n`, in the first call of `fib`.
            let slots = moment["slots"].as_array().unwrap().iter();
            let own = slots.filter(|slot| slot["address"] == 24 && slot["lanes"][0] == 2);
            states.extend(own.map(|slot| slot["state"].clone()));
        }
        states.dedup();
        states
    };
    assert_eq!(life("all"), ["stored", "lastUse", "dead"]);
    assert_eq!(life("off"), ["stored", "read", "abandoned"]);
}

#[test]
fn a_goal_is_sought_forwards_and_back_and_an_endless_search_ends() {
    let line = moment(json!({ "at": 30 }), json!({}))["line"].take();
    let next = moment(json!({ "after": [30, [line]] }), json!({}));
    assert!(next["line"] == line && next["steps"].as_u64() > Some(30));
    assert_eq!(moment(json!({ "before": [next["steps"], [line]] }), json!({}))["steps"], 30);

    let endless = json!({ "text": "int main() { while (1) {} }" });
    assert_eq!(moment(json!({ "after": [0, []] }), endless)["isAtLimit"], true);
}

#[test]
fn files_are_linked_or_included_by_their_names() {
    let files = json!([
        { "name": "own.h", "text": "int twice(int n);\nint seven(void);" },
        { "name": "main.c", "text": "#include \"./own.h\"\nint main() { return twice(seven()); }" },
        { "name": "twice.c", "text": "#include \"own.h\"\nint twice(int n) { return 2 * n; }" },
        { "name": "seven.ll", "text": "define i32 @seven() {\n  ret i32 7\n}" },
    ]);
    assert_eq!(ask("run".into(), json!({ "files": files }))["contents"]["run"]["status"], 14);
}

#[test]
fn a_program_waits_for_input_unless_that_has_ended() {
    let text = "int main() { int a = getint(); putint(a); return a + getint(); }";
    let run = |input: &str, ends: bool| {
        let program = json!({ "text": text, "input": input, "inputEnds": ends });
        let run = ask("run".into(), program)["contents"]["run"].take();
        json!([run["waitsForInput"], run["output"], run["status"]])
    };
    assert_eq!(run("", false), json!([true, "", null]));
    assert_eq!(run("4", false), json!([true, "4", null]));
    assert_eq!(run("4 5", false), json!([false, "4", 9]));
    assert_eq!(run("4", true), json!([false, "4", 4]));
}

/// The variables when `line` is next for the first time, each as `name: type = value`.
fn variables_at(line: u32, text: &str) -> Vec<String> {
    let goal = json!({ "stepLines": { "after": [0, [line]] } });
    let reply = ask(goal, json!({ "text": text, "dialect": "c" }));
    assert_eq!(reply["scene"]["line"], line, "{reply}");
    let text = |value: &Value| value.as_str().or(value[0].as_str()).unwrap().to_owned();
    let entry = |entry: &Value| {
        let value = String::from_iter(entry["value"].as_array().unwrap().iter().map(text));
        format!("{}: {} = {value}", text(&entry["name"]), text(&entry["type"]))
    };
    let group = |group: &Value| {
        let entries = group["entries"].as_array().unwrap().iter().map(entry);
        Vec::from_iter([text(&group["title"])].into_iter().chain(entries))
    };
    reply["scene"]["groups"].as_array().unwrap().iter().flat_map(group).collect()
}

#[test]
fn variables_are_shown_by_name_and_pointers_by_their_targets() {
    let text = "#include <stdlib.h>
        struct node { int value; struct node *next; };
        int table[3] = {1, 2};
        static void set(int *p) {
          *p = 9;
        }
        int main(void) {
          char word[4] = \"hi\"; int unset, *inner = &table[2]; double half = 0.5;
          struct node *head = malloc(sizeof *head), *gone = malloc(sizeof *gone);
          head->next = calloc(1, sizeof *head); head->value = 7; free(gone);
          { int hidden = 1; }
          set(&unset);
          int later = 0; return later;
        }";
    let expected = [
        "set, at line 5",
        "p: int * = → unset in main",
        "main, at line 12",
        "word: char[4] = \"hi\"",
        "unset: int = ?",
        "inner: int * = → table[2]",
        "half: double = 0.5",
        "head: struct node * = → block 1",
        "gone: struct node * = → block 2, which has been freed",
        "Globals",
        "table: int[3] = {1, 2, 0}",
        "Heap",
        "block 1: struct node, from line 9 = {value = 7, next = → block 3}",
        "block 3: struct node, from line 10 = {value = 0, next = NULL}",
    ];
    assert_eq!(variables_at(5, text), expected);
}

#[test]
fn stepping_by_lines_ends_where_the_run_does() {
    for case in own_cases() {
        let program = json!({
            "text": case.source.text(), "input": String::from_utf8_lossy(&case.input),
            "dialect": format!("{:?}", case.dialect).to_lowercase(),
        });
        for steps in [5, 20, 100_000] {
            let scene = &ask(json!({ "stepLines": { "at": steps } }), program.clone())["scene"];
            assert!(scene["groups"].is_array() && scene["fault"].is_null(), "{}", case.name);
            if let Some(status) = scene["status"].as_u64() {
                let expected = case.expected.lines().last();
                assert_eq!(Some(&*status.to_string()), expected, "{}", case.name);
            }
        }
    }
}

#[test]
fn a_step_knows_the_masks_and_the_lanes_whose_results_are_kept() {
    let text = "int a[32];\nint main() {\nint n = getint();\nfor (int i = 0; i < n; i++) {\n\
        int x = i;\nif (i & 1)\nx = i * i * 77;\na[i] = x; }\nreturn a[7]; }";
    let program = json!({ "text": text, "input": "20", "level": "o3" });
    let assembly = ask("assembly".into(), program.clone())["text"].take();
    let lines = (1..).zip(assembly.as_str().unwrap().lines());
    let products = Vec::from_iter(lines.filter(|it| it.1.ends_with(", 77")).map(|it| it.0));
    let moment = moment(json!({ "after": [0, products] }), program);
    assert_eq!([&moment["exec"], &moment["kept"]], [u32::MAX, 0xa_aaaa]);
    let mut masks = moment["sgprs"].as_array().unwrap().iter().filter(|it| it["isMask"] == true);
    assert!(masks.any(|mask| mask["contents"] == 0xf_ffff), "{moment}");
}
