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
        let unmarked = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| text.encode_utf16().flat_map(order).collect());
        for bytes in variants(text).into_iter().chain(unmarked) {
            fs::write(folder.path(name), &bytes).unwrap();
            let outcome = folder.toyc(name);
            assert_eq!(outcome.stdout, clean, "{name}: {}", outcome.stderr);
        }
    }
}

#[test]
fn even_one_common_character_in_gbk_is_read_as_that() {
    for pair in (0xb0..0xd7).flat_map(|lead| (0xa1..0xff).map(move |trail| [lead, trail])) {
        for count in [1, 2] {
            let bytes = [b"// ", &pair.repeat(count)[..], b"\nint a;\n"].concat();
            let text = encoding_rs::GBK.decode(&bytes).0;
            if std::str::from_utf8(&bytes).is_err() {
                assert_eq!(toyc::Source::new("a.c", &bytes).text(), text);
            }
        }
    }
}

#[test]
fn a_comment_may_hold_any_bytes() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut noise = || Vec::from_iter((0..rng.usize(1..9)).map(|_| rng.u8(0x80..)));
        let bytes = [b"/*", &noise()[..], b"*/int main() { //", &noise(), b"\n}"].concat();
        let source = toyc::Source::new("a.c", &bytes);
        assert!(
            source.text().contains("*/int main() { //") && source.text().ends_with("\n}"),
            "{bytes:?}"
        );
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
