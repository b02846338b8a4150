//! Files as editors save them, and outputs that cannot be written.

use std::fs;
use std::process::Stdio;

use crate::folder::Folder;
use crate::support::stress::repeat;

const TEXT: &str = "// 注释\nint main() {\n  putint(getint() + getint());\n  return 3;\n}\n";

fn variants(text: &str) -> Vec<Vec<u8>> {
    let with_mark = format!("\u{feff}{text}");
    let mut variants = vec![
        with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_mark.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::GBK.encode(text).0.into_owned(),
    ];
    let texts =
        [with_mark, text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.trim_end().into()];
    variants.extend(texts.map(String::into_bytes));
    variants
}

#[test]
fn source_ir_and_mir_give_the_same_code_however_they_are_saved() {
    let folder = Folder::new();
    folder.write("a.c", TEXT);
    let ir = format!("; 注释\n{}", folder.toyc("a.c -emit-llvm").stdout);
    let mir = format!("# 注释\n{}", folder.toyc("a.c -emit-mir").stdout);
    for (name, text) in [("a.c", TEXT), ("a.ll", &ir), ("a.mir", &mir)] {
        folder.write(name, text);
        let clean = folder.toyc(name).stdout;
        assert!(clean.contains("main:"));
        for bytes in variants(text) {
            fs::write(folder.path(name), &bytes).unwrap();
            let outcome = folder.toyc(name);
            assert_eq!(outcome.stdout, clean, "{name}: {}", outcome.stderr);
        }
    }
}

#[test]
fn a_case_passes_however_its_files_are_saved() {
    let folder = Folder::new();
    folder.write("我的 作业/第 1 题.c", TEXT);
    for (input, expected) in variants("20\n22\n").into_iter().zip(variants("42\n3\n")) {
        fs::write(folder.path("我的 作业/第 1 题.in"), input).unwrap();
        fs::write(folder.path("我的 作业/第 1 题.out"), expected).unwrap();
        let output = folder.command("toyc").args(["test", "我的 作业"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn a_look_alike_is_named_in_every_language() {
    let folder = Folder::new();
    for (name, text) in [
        ("a.c", "int main（) {}"),
        ("a.ll", "define i32 @main（) { ret i32 0 }"),
        ("a.mir", "---\nname: main\nbody: |\n  bb.0:\n    successors: %bb.0（1)\n"),
    ] {
        folder.write(name, text);
        let message = folder.toyc(name).stderr;
        assert!(message.contains("U+FF08") && message.contains("`(`"), "{message}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("a.c", &format!("int main() {{ {} }}", repeat(9000, |i| format!("putint({i});"))));
    let mut command = folder.command("toyc");
    let mut child =
        command.arg("a.c").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn output_can_go_to_a_device() {
    let folder = Folder::new();
    assert_eq!(folder.toyc("a.c -o /dev/null").status, 0);
    let full = folder.toyc("a.c -o /dev/full");
    assert!(full.status == 1 && full.stderr.contains("cannot write /dev/full"), "{}", full.stderr);
}

#[test]
fn an_extension_may_be_in_capitals() {
    let folder = Folder::new();
    let expected = folder.toyc("run a.c").stdout;
    for (option, name) in [("-emit-llvm", "B.LL"), ("-emit-mir", "B.MIR"), ("-S", "B.S")] {
        folder.toyc(&format!("a.c {option} -o {name}"));
        let outcome = folder.toyc(&format!("run {name}"));
        assert_eq!((&outcome.stdout, &outcome.stderr[..]), (&expected, ""), "{name}");
    }
}
