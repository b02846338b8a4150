//! What the releases wrote still opens, and their reports still have their fields. The files in
//! `tests/released/` are the first release's own output, and those in its folder `2` the second's.
//! They are never written again.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::folder::Folder;
use crate::support::case::files_under;

fn released(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "released", name].iter().collect()
}

fn folder_with_case() -> Folder {
    let folder = Folder::new();
    for name in ["tally.c", "tally.in", "tally.out"] {
        fs::copy(released(name), folder.path(name)).unwrap();
    }
    folder
}

#[test]
fn the_case_passes() {
    let outcome = folder_with_case().toyc("test --exact -O0 -O1 -O2 tally.c");
    assert_eq!(outcome.stdout, "3 passed, 0 failed\n");
}

/// `case` names the `.in` and the `.out` file.
fn assert_runs(path: &Path, case: &str) {
    let (folder, name) = (Folder::new(), path.file_name().unwrap().to_str().unwrap());
    let [input, expected] =
        ["in", "out"].map(|kind| fs::read_to_string(released(case).with_extension(kind)).unwrap());
    fs::copy(path, folder.path(name)).unwrap();
    let engines = if name.ends_with(".ll") { &["gfx", "ir"][..] } else { &["gfx"] };
    for engine in engines {
        let command = format!("run --verify-each --out-format --engine {engine} {name}");
        let outcome = folder.toyc_with(&command, "", &input);
        assert_eq!(outcome.stdout, expected, "{command}: {}", outcome.stderr);
    }
}

#[test]
fn ir_mir_and_assembly_run() {
    let outputs = files_under(&released("outputs"));
    assert_eq!(outputs.len(), 9);
    outputs.iter().for_each(|path| assert_runs(path, "tally"));
}

#[test]
fn code_with_the_c_library_and_with_vectors_runs() {
    let outputs = files_under(&released("2/outputs"));
    assert_eq!(outputs.len(), 10);
    for path in outputs {
        let (case, _) = path.file_name().unwrap().to_str().unwrap().split_once('-').unwrap();
        assert_runs(&path, &format!("2/{case}"));
    }
}

#[test]
fn ir_and_mir_are_printed_as_they_were_read() {
    let folder = Folder::new();
    for path in files_under(&released("outputs")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if !name.ends_with(".s") {
            fs::copy(&path, folder.path(name)).unwrap();
            assert_eq!(
                folder.toyc(&format!("--run-pass=none {name}")).stdout,
                folder.read(name),
                "{name}"
            );
        }
    }
}

/// The fields of `old` that `new` lacks, or has with another type.
fn lost_fields(old: &Value, new: &Value, place: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let lost = |(key, old)| match new.get(key) {
                Some(new) => lost_fields(old, new, &format!("{place}.{key}")),
                None => vec![format!("{place}.{key}")],
            };
            old.iter().flat_map(lost).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).flat_map(|(old, new)| lost_fields(old, new, place)).collect()
        }
        (Value::Array(_), _) => vec![place.into()],
        _ if std::mem::discriminant(old) == std::mem::discriminant(new) => Vec::new(),
        _ => vec![place.into()],
    }
}

#[test]
fn reports_keep_their_fields() {
    let folder = folder_with_case();
    folder.write("twice.c", "int main() { int a; int a; }");
    let toyc = |arguments| folder.toyc_with(arguments, "", &folder.read("tally.in"));
    for (name, new) in [
        ("test", toyc("test tally.c --json -").stdout),
        ("gradescope", toyc("test tally.c --gradescope -").stdout),
        ("compare", toyc("compare --json --scratch-cache 512 tally.c").stdout),
        ("stats", toyc("run -O1 --stats=json --cycles --scratch-cache 512 tally.c").stderr),
        ("ir-stats", toyc("run --engine ir --stats=json tally.c").stderr),
        ("diagnostic", toyc("--diagnostics json twice.c").stderr),
    ] {
        for reports in ["reports", "2/reports"] {
            assert_keeps_fields(&format!("{reports}/{name}.json"), &new);
        }
    }
}

#[track_caller]
fn assert_keeps_fields(released_report: &str, new: &str) {
    let old = fs::read_to_string(released(released_report)).unwrap();
    let [old, new] = [&old, new].map(|text| serde_json::from_str(text).expect(released_report));
    assert_eq!(lost_fields(&old, &new, released_report), [""; 0]);
}

/// The journal holds hashes of the command and of the files' times, which depend on the system.
#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_class_goes_on_and_gets_the_same_marks() {
    let (folder, class) = (Folder::new(), released("2/class"));
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    for path in files_under(&class) {
        folder.write(path.strip_prefix(&class).unwrap().to_str().unwrap(), &read(&path));
    }
    folder.write("marks/unfinished.jsonl", &read(&released("2/marks/unfinished.jsonl")));
    let outcome = folder.shell(
        "touch -d @1000000000 cases/* students/*/*
         GOES_ON=1 toyc grade students cases --compiler 'sh cc {src}' --counts -j 1",
    );
    assert!(outcome.stderr.starts_with("going on after 2 results"), "{}", outcome.stderr);
    assert_eq!(folder.read("marks/marks.csv"), read(&released("2/marks/marks.csv")));
    assert_keeps_fields("2/marks/ada.json", &folder.read("marks/reports/ada.json"));
}
