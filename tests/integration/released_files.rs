//! What version 0.1.0 wrote still opens, and its reports still have their fields. The files in
//! `tests/released/` are its own output for `tally.c`, and are never written again.

use std::fs;
use std::path::PathBuf;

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

#[test]
fn ir_mir_and_assembly_run() {
    let folder = folder_with_case();
    let outputs = files_under(&released("outputs"));
    assert_eq!(outputs.len(), 9);
    for path in outputs {
        let name = path.file_name().unwrap().to_str().unwrap();
        fs::copy(&path, folder.path(name)).unwrap();
        let engines = if name.ends_with(".ll") { &["gfx", "ir"][..] } else { &["gfx"] };
        for engine in engines {
            let command = format!("run --verify-each --out-format --engine {engine} {name}");
            let outcome = folder.toyc_with(&command, "", &folder.read("tally.in"));
            assert_eq!(outcome.stdout, folder.read("tally.out"), "{command}: {}", outcome.stderr);
        }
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
        let old = fs::read_to_string(released(&format!("reports/{name}.json"))).unwrap();
        let [old, new] = [old, new].map(|text| serde_json::from_str(&text).expect(name));
        assert_eq!(lost_fields(&old, &new, name), [""; 0]);
    }
}
