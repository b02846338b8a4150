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
