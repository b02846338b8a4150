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
fn a_string_keeps_its_bytes() {
    let folder = Folder::new();
    // GBK, Latin-1, and the UTF-8 of a character that toyc uses to carry other bytes.
    for bytes in [&b"\xc4\xe3\xba\xc3"[..], b"caf\xe9", b"\xef\x9e\x80\x80"] {
        let head = b"#include <stdio.h>\n#define QUOTE(x) #x\nchar s[] = \"";
        let tail = b"); return sizeof s; }";
        let text =
            [&head[..], bytes, b"\"; int main() { printf(\"%s%s\", s, QUOTE(", bytes, b")", tail];
        fs::write(folder.path("a.c"), text.concat()).unwrap();
        let ir = [b"@s = constant [5 x i8] c\"", bytes, b"\\00\"\ndeclare i32 @printf(i8*, ...)\n\
            define i32 @main() {\n call i32 (i8*, ...) @printf(ptr @s)\n call i32 (i8*, ...) @printf(ptr @s)\n ret i32 5\n}"];
        fs::write(folder.path("a.ll"), ir.concat()).unwrap();
        for name in ["a.c", "a.ll"] {
            let output = folder.command("toyc").args(["run", name]).output().unwrap();
            assert_eq!((output.stdout, output.status.code()), (bytes.repeat(2), Some(5)), "{name}");
        }
    }
}

#[test]
fn another_encoding_is_named_in_every_language() {
    let folder = Folder::new();
    folder.write("a.c", TEXT);
    let [ir, mir] = ["a.c -emit-llvm", "a.c -emit-mir"].map(|command| folder.toyc(command).stdout);
    for (name, text) in [("b.c", TEXT), ("b.ll", &ir), ("b.mir", &mir)] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            fs::write(folder.path(name), Vec::from_iter(text.encode_utf16().flat_map(order)))
                .unwrap();
            let message = folder.toyc(name).stderr;
            assert!(message.lines().next().unwrap().contains("UTF-16"), "{name}: {message:.300}");
        }
    }
    fs::write(folder.path("b.c"), b"int main() { return 0\xa3\xbb }").unwrap();
    assert!(folder.toyc("b.c").stderr.contains("save the file as UTF-8"));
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
