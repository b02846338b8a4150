//! `--scratch-cache`. The model's own rules have unit tests.

use serde_json::Value;

use crate::folder::Folder;

/// Each level of the recursion keeps `n` and its return address on the stack.
const RECURSION: &str = "int f(int n) { if (n == 0) return 0; return f(n - 1) * 3 + n; }
    int main() { int n = getint(); putint(f(n)); putint(f(n)); }";

fn model(folder: &Folder, arguments: &str) -> Value {
    let outcome = folder.toyc(&format!("run --stats=json {arguments}"));
    let mut stats: Value = serde_json::from_str(outcome.stderr.lines().next().unwrap()).unwrap();
    stats["scratch_cache"].take()
}

fn write_backs(model: &Value) -> [u64; 3] {
    ["off", "spills", "all"].map(|policy| model[policy]["write_backs"].as_u64().unwrap())
}

#[test]
fn more_marks_save_more_and_a_small_cache_saves_less() {
    let folder = Folder::new();
    folder.write("a.c", RECURSION);
    let large = model(&folder, "-O1 a.c --scratch-cache 1M");
    let [off, spills, all] = write_backs(&large);
    assert!(off >= spills + 41 && spills > 0 && all == 0, "{large}");
    // Nothing is evicted, so without marks each line is written back once, at the end.
    assert_eq!(large["off"]["peak_dirty_bytes"], 128 * off);

    let small = model(&folder, "-O1 a.c --scratch-cache 1K");
    assert!(write_backs(&small)[0] > off && write_backs(&small)[2] > 0, "{small}");
    assert_eq!(small["all"]["peak_dirty_bytes"], 1024);

    let compared = folder.toyc("compare a.c --json --input - --scratch-cache 1K").stdout;
    assert_eq!(
        serde_json::from_str::<Value>(&compared).unwrap()["levels"][1]["scratch_cache"],
        small
    );
    folder.toyc("-O1 a.c --last-use spills -o a.s");
    assert_eq!(model(&folder, "a.s --scratch-cache 1K")["given"], small["spills"]);
}

#[test]
fn the_model_changes_nothing_else() {
    let folder = Folder::new();
    folder.write("a.c", RECURSION);
    let (plain, modelled) =
        (folder.toyc("run a.c --stats"), folder.toyc("run a.c --scratch-cache 512"));
    assert_eq!((plain.status, plain.stdout), (modelled.status, modelled.stdout));
    assert!(modelled.stderr.strip_prefix(&plain.stderr).unwrap().contains("a model, not a GPU"));
    assert!(model(&folder, "a.c").is_null());
}

#[test]
fn the_replays_of_an_endless_program_end_too() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { int a, b; while (1) { a = b + 1; b = a + 1; } }");
    assert!(write_backs(&model(&folder, "a.c --timeout 0.02 --scratch-cache 128"))[0] > 0);
}

#[test]
fn wrong_requests_are_refused() {
    let folder = Folder::new();
    for arguments in ["0", "100", "big", "1K --engine ir"] {
        assert_eq!(
            folder.toyc(&format!("run a.c --scratch-cache {arguments}")).status,
            2,
            "{arguments}"
        );
    }
}
