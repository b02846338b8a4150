//! What a running program gets from the world around it.

use std::time::UNIX_EPOCH;

use crate::folder::Folder;

const RUN: [&str; 3] = ["run", "run -O2", "run --engine ir"];

/// A folder whose `a.c` has `body` as that of `main`.
fn with_main(body: &str) -> Folder {
    let folder = Folder::new();
    let headers =
        ["stdio", "stdlib", "string", "time"].map(|name| format!("#include <{name}.h>\n"));
    folder
        .write("a.c", &format!("{}int main(int argc, char **argv) {{ {body} }}", headers.concat()));
    folder
}

#[test]
fn the_time_is_real_unless_runs_are_compared() {
    let folder = with_main(r#"printf("%ld\n", time(NULL) / 1000);"#);
    for run in RUN {
        let told: u64 = folder.toyc(&format!("{run} a.c")).stdout.trim().parse().unwrap();
        assert!(told.abs_diff(UNIX_EPOCH.elapsed().unwrap().as_secs() / 1000) <= 1, "{told}");
    }
    folder.write("a.out", "0\n0\n");
    assert_eq!(folder.toyc("test --json - a.c").verdicts(), ["pass"]);
}

#[cfg(unix)]
#[test]
fn standard_error_comes_in_its_place() {
    let folder = with_main(r#"printf("a"); fputs("b", stderr); puts("c"); fprintf(stderr, "d");"#);
    for run in RUN {
        assert_eq!(folder.shell(&format!("toyc {run} a.c 2>&1")).stdout, "abc\nd");
    }
}

/// Were each call to look at the rest of the text, the limit would stop it.
#[test]
fn reading_numbers_from_a_long_string_takes_linear_time() {
    let folder = with_main(
        r#"char *text = calloc(400000, 1), *at = text; memset(text, ' ', 399999);
        for (int i = 0; i < 1000; i++) text[2 * i] = '7';
        int sum = 0, value, length;
        for (int i = 0; i < 500; i++) {
          sum += strtod(at, &at);
          sscanf(at, "%d%n", &value, &length), sum += value, at += length;
        }
        printf("%d", sum);"#,
    );
    assert_eq!(folder.toyc("run --timeout 20 a.c").stdout, "7000");
}

#[test]
fn compare_reads_a_pipe_and_says_when_the_input_runs_out() {
    let folder = with_main(r#"int a, b; scanf("%d %d", &a, &b); printf("%d", 1000 / (a + b));"#);
    let enough = folder.toyc_with("compare a.c", "", "1 2").stdout;
    assert!(enough.ends_with("agree: 3 bytes of output, and exit status 0.\n"), "{enough}");
    let short = folder.toyc_with("compare a.c", "", "1").stdout;
    assert!(short.contains("needs more input") && !short.contains("undefined"), "{short}");
    for run in RUN {
        let stderr = folder.toyc_with(&format!("{run} a.c"), "", "0").stderr;
        assert!(stderr.contains("the input ran out"), "{run}: {stderr}");
    }
}

#[test]
fn main_gets_its_arguments_and_environment() {
    let folder = with_main(
        r#"for (int i = 0; argv[i]; i++) printf("<%s>", argv[i]);
        printf("%s", getenv("TOYC_FLAGS")); return argc;"#,
    );
    for run in RUN {
        let outcome = folder.toyc_with(&format!("{run} a.c -- x  -O9"), "-w", "");
        assert_eq!((outcome.status, &*outcome.stdout), (4, "<a.c><x><><-O9>-w"), "{run}");
    }
    folder.write(
        "b.c",
        "int main(int n, char **a, char **environment) { return *environment ? 7 : 0; }",
    );
    assert_eq!(folder.toyc("run b.c").status, 7);
    assert_eq!(folder.toyc("run -- a.c").status, 1);
    folder.toyc("a.c -o a.s");
    assert_eq!(folder.toyc("run a.s -- y").stdout, "<a.s><y>");
    folder.write("a.out", "<>(null)\n1\n");
    assert_eq!(folder.toyc("test --json - a.c").verdicts(), ["pass"]);
}

#[cfg(unix)]
#[test]
fn only_run_reaches_files_and_only_those_that_it_is_allowed() {
    let folder = with_main(
        r#"for (int i = 1; i < argc; i++) {
          FILE *file = fopen(argv[i], "a");
          putchar(file ? fputc('y', file) : 'n');
        }"#,
    );
    folder.write("here/below/old", "");
    folder.write("beside/old", "");
    std::os::unix::fs::symlink("../beside", folder.path("here/link")).unwrap();
    let names =
        "new below/old $(pwd -P)/new ../here/new ../beside/old below/../../beside/old link/old";
    let run = |flags| folder.shell(&format!("cd here && toyc run {flags} ../a.c -- {names}"));
    let confined = run("");
    assert_eq!((&*confined.stdout, &*folder.read("beside/old")), ("yyyynnn", ""));
    assert!(confined.stderr.contains("--allow-folder"), "{}", confined.stderr);
    assert_eq!(folder.read("here/new"), "yyy");
    assert_eq!(run("--engine ir --allow-folder ../beside").stdout, "yyyyynn");
    assert_eq!(run("--allow-folder ..").stdout, "yyyyyyy");
}

#[test]
fn other_commands_give_private_files_of_limited_size() {
    let folder = with_main(
        r#"FILE *file = fopen("made", "w");
        fseek(file, 1 << 30, SEEK_SET), fputc('x', file);
        printf("%d %d %d", !fopen("a.c", "r"), remove("a.c"), fclose(file));"#,
    );
    folder.write("a.out", "1 -1 -1\n0\n");
    for engine in ["gfx", "ir"] {
        assert_eq!(
            folder.toyc(&format!("test --engine {engine} --json - a.c")).verdicts(),
            ["pass"]
        );
    }
    assert!(folder.toyc("compare --json a.c").stdout.contains("1 -1 -1"));
    assert!(folder.toyc("report --run a.c").stdout.contains("1 -1 -1"));
    assert!(!folder.path("made").exists());
}

#[test]
fn a_stream_that_is_not_open_stops_the_program() {
    for (body, complaint) in [
        (
            r#"FILE *file = fopen("none", "r"); perror("open"); getc(file);"#,
            "open: No such file or directory\nerror: a null pointer",
        ),
        ("FILE *file = tmpfile(); fclose(file); fclose(file);", "is no open one"),
    ] {
        for run in RUN {
            let outcome = with_main(body).toyc(&format!("{run} a.c"));
            assert!(
                outcome.status == 134 && outcome.stderr.contains(complaint),
                "{}",
                outcome.stderr
            );
        }
    }
}

#[test]
fn a_va_list_can_be_printed_and_scanned() {
    let folder = Folder::new();
    folder.write(
        "a.c",
        r#"#include <stdio.h>
        #include <stdarg.h>
        char text[12];
        void convert(int prints, const char *format, ...) {
          va_list list;
          va_start(list, format);
          prints ? vsnprintf(text, sizeof text, format, list) : vsscanf(text, format, list);
          va_end(list);
        }
        int main(void) {
          long number;
          convert(1, "%d %.1f %s", -7, 0.5, "okay!"), convert(0, "%ld", &number);
          printf("%s %ld", text, number);
        }"#,
    );
    for run in RUN.into_iter().chain(["run --max-vgprs 8"]) {
        assert_eq!(folder.toyc(&format!("{run} a.c")).stdout, "-7 0.5 okay -7", "{run}");
    }
}
