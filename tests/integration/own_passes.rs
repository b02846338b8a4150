//! `--replace-pass` and `-emit-json`. The commands here are lines for the shell.

use crate::folder::Folder;

const LOOP: &str = "int main() {
  int step = getint(), i = 0, scale = 2 + 1;
  while (i < 3) { putint(i * step * (scale + 1)); i = i + 1; }
  return 0;
}";
const PRINTED: &str = "02040";
const MARKING: &str = "amdgpu-mark-last-scratch-load";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.c", LOOP);
    folder.write("a.in", "5");
    folder.write("a.out", &format!("{PRINTED}\n0\n"));
    folder
}

/// The verdict and the message.
fn graded(folder: &Folder, options: &str) -> [String; 2] {
    let case = folder.shell(&format!("toyc test a.c --json - {options}")).cases().remove(0);
    ["verdict", "message"].map(|key| case[key].as_str().unwrap().to_owned())
}

#[test]
fn the_command_gets_what_stop_before_writes() {
    let folder = folder();
    for pass in ["mem2reg", "sccp", "isel", "regalloc", MARKING] {
        for (format, flag) in [("text", ""), ("json", "-emit-json")] {
            let replace = format!("--pass-format {format} --replace-pass {pass}='cat >given'");
            folder.shell(&format!("toyc -O2 a.c {replace}"));
            let written = folder.shell(&format!("toyc -O2 a.c --stop-before={pass} {flag}"));
            assert_eq!(folder.read("given"), written.stdout, "{pass} {format}");
        }
    }
}

#[test]
fn json_reads_back_as_the_same_program() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/testcases/examples");
    let folder = folder();
    for source in ["a.c".into(), format!("'{cases}/fib.c'"), format!("'{cases}/pressure.c'")] {
        for (stage, emit) in [("-O0", "-emit-llvm"), ("-O3", "-emit-llvm"), ("-O3", "-emit-mir")] {
            let text = folder.shell(&format!("toyc {stage} {emit} {source}")).stdout;
            let line =
                format!("toyc {stage} {emit} -emit-json {source} -o a.json && toyc {emit} a.json");
            assert!(text.contains("main"));
            assert_eq!(folder.shell(&line).stdout, text, "{line}");
        }
    }
    folder.shell("toyc -emit-json a.c -o a.json");
    folder.write("saved.json", &format!("\u{feff}{}", folder.read("a.json").replace('\n', "\r\n")));
    assert_eq!(folder.shell("toyc run saved.json <a.in").stdout, PRINTED);
}

#[test]
fn a_pass_that_does_nothing_fails_and_toycs_own_passes() {
    let folder = folder();
    for (pass, language, verdict) in [
        ("mem2reg", "ir", "not-promoted"),
        ("sccp", "ir", "not-done"),
        ("regalloc", "mir", "wrong-pass"),
        (MARKING, "mir", "not-done"),
        ("stack-slot-coloring", "mir", "not-done"),
    ] {
        let level = if pass == "sccp" { "-O2" } else { "-O1 --max-vgprs 8" };
        assert_eq!(
            graded(&folder, &format!("{level} --replace-pass {pass}=cat"))[0],
            verdict,
            "{pass}"
        );
        let own = format!("{level} --replace-pass {pass}='toyc -x {language} --run-pass={pass} -'");
        let [verdict, message] = graded(&folder, &own);
        assert!(
            verdict == "pass" && (message.is_empty() || message.starts_with("100%")),
            "{pass}: {message}"
        );
    }
}

#[test]
fn a_case_with_nothing_to_mark_says_so() {
    let [verdict, message] = graded(&folder(), &format!("--replace-pass {MARKING}=cat"));
    assert!(verdict == "pass" && message.contains("no reload to mark"), "{message}");
}

#[test]
fn a_command_that_crashes_hangs_or_prints_rubbish_gets_a_message() {
    let folder = folder();
    for (options, command, verdict, part) in [
        ("", "echo oops >&2; exit 3", "crashed", "exit status: 3\nits standard error:\n  oops"),
        ("", "kill -SEGV $$", "crashed", "signal: 11"),
        ("--timeout 0.2", "sleep 100", "time-out", "passed the limit of 0.2 s"),
        ("", "yes", "output-limit", "bytes of output"),
        ("", "true", "wrong-pass", "has printed nothing"),
        ("", "echo hello; cat", "wrong-pass", "found `hello`"),
        ("", "echo {}", "wrong-pass", "add `--pass-format json`"),
        (
            "--pass-format json",
            "echo hello; cat",
            "wrong-pass",
            "print anything else to standard error",
        ),
        ("--pass-format json", "sed /version/s/1/2/", "wrong-pass", "version 2 of the format"),
    ] {
        let options = format!("{options} --replace-pass mem2reg='{command}'");
        let [found, message] = graded(&folder, &options);
        assert!(found == verdict && message.contains(part), "{command}: {found}: {message}");
        folder.write("a.s", "earlier");
        let outcome = folder.shell(&format!("toyc a.c -o a.s {options}"));
        assert!(
            outcome.status == 1 && outcome.stderr.contains(part.lines().next().unwrap()),
            "{command}"
        );
        assert_eq!(folder.read("a.s"), "earlier");
    }
}

#[test]
fn a_pass_that_would_not_run_cannot_be_replaced() {
    for options in [
        "-O0 --replace-pass mem2reg=cat",
        "-emit-llvm --replace-pass regalloc=cat",
        "--replace-pass mem3reg=cat",
    ] {
        assert_eq!(folder().toyc(&format!("a.c {options}")).status, 2, "{options}");
    }
}

#[test]
fn run_compare_report_and_shrink_use_the_command() {
    let folder = folder();
    let wrong = "--replace-pass mem2reg='toyc -x ir -O1 -emit-llvm - | sed s/mul/xor/'";
    assert_eq!(folder.shell(&format!("toyc run a.c {wrong} <a.in")).stdout, "103");
    let compared = folder.shell(&format!("toyc compare a.c {wrong}"));
    assert!(compared.status == 1 && compared.stdout.contains("xor i32"), "{}", compared.stdout);
    let page = folder.shell(&format!("toyc report a.c {wrong} -o a.html && cat a.html")).stdout;
    assert!(page.contains("xor") && page.contains(r#""replaced":["mem2reg"]"#));
    let page = folder.shell("toyc report a.c -O2 --replace-pass sccp=cat").stdout;
    assert!(page.contains(" (step)\"") && !page.contains("(for getint())"));
    folder.write("b.c", "int main() {\n  int n = 3;\n  putint(7);\n  return n * n;\n}\n");
    let small = folder.shell(&format!("toyc shrink b.c {wrong}")).stdout;
    assert!(small.contains("n * ") && !small.contains("putint"), "{small}");
}
