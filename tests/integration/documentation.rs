//! Keeps the commands, the paths and the links in the manual true.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::case::files_under;
use crate::support::path_with_toyc;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// A step that shows the exit status of the one before. Any other step must exit with 0.
const SHOW_STATUS: &str = "echo $?";

/// The pages at the top of the repository and in `docs/`, each with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let at_top = fs::read_dir(ROOT).unwrap().map(|entry| entry.unwrap().path());
    let files = at_top.chain(files_under(&Path::new(ROOT).join("docs")));
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// `check` gives a verdict for each thing that it finds in a page.
#[track_caller]
fn assert_pages(check: impl Fn(&Path, &str) -> Vec<Result<(), String>>) {
    let (mut count, mut mistakes) = (0, String::new());
    for (page, text) in pages() {
        for verdict in check(&page, &text) {
            count += 1;
            mistakes.extend(verdict.err().map(|it| format!("{}: {it}\n", page.display())));
        }
    }
    assert!(mistakes.is_empty(), "{mistakes}");
    assert!(count > 20, "only {count} were found");
}

/// A `console` block shows commands after `$ `, each followed by all that it prints.
#[test]
fn console_blocks_show_what_the_commands_print() {
    assert_pages(|_, text| {
        // The commands see the repository, but the files that they write go elsewhere.
        let folder = TempDir::new().unwrap();
        for entry in fs::read_dir(ROOT).unwrap().map(Result::unwrap) {
            symlink(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next());
        let steps = blocks.flatten().flat_map(|block| block.split("\n$ ").skip(1));
        let mut steps = steps.map(|step| step.split_once('\n').unwrap_or((step, ""))).peekable();
        let mut verdicts = Vec::new();
        while let Some((command, shown)) = steps.next() {
            let status = steps.next_if(|&(next, _)| next == SHOW_STATUS).map_or("0", |step| step.1);
            verdicts.push(check_step(command, shown, status, folder.path()));
        }
        verdicts
    });
}

fn check_step(command: &str, shown: &str, status: &str, folder: &Path) -> Result<(), String> {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", path_with_toyc());
    let output = shell.env_remove("TOYC_FLAGS").current_dir(folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    if !shows(shown, &printed) {
        Err(format!("`{command}` does not print\n{shown}\nbut\n{printed}"))
    } else if output.status.code() != status.parse().ok() {
        Err(format!("`{command}` ends with {}; `$ {SHOW_STATUS}` must show that", output.status))
    } else {
        Ok(())
    }
}

/// A line of only `...` stands for any lines, and `...` within a line for any text in that line.
fn shows(shown: &str, printed: &str) -> bool {
    fn lines(text: &str) -> Vec<&str> {
        text.trim_end().lines().map(str::trim_end).collect()
    }
    let (shown, printed) = (lines(shown), lines(printed));
    let line_fits = |pattern: &&str, line: &&str| {
        let parts = Vec::from_iter(pattern.split("...").map(str::as_bytes));
        fits(&parts, line.as_bytes(), u8::eq)
    };
    fits(&Vec::from_iter(shown.split(|&line| line == "...")), &printed, line_fits)
}

/// Whether `whole` is the `parts` in order, with anything between them and nothing round them.
fn fits<T>(parts: &[&[T]], whole: &[T], is_match: impl Fn(&T, &T) -> bool) -> bool {
    let mut next = 0;
    parts.iter().enumerate().all(|(index, part)| {
        let Some(latest) = whole.len().checked_sub(part.len()) else { return false };
        let is_at = |&start: &usize| {
            (index > 0 || start == 0)
                && (index + 1 < parts.len() || start == latest)
                && part.iter().zip(&whole[start..]).all(|(a, b)| is_match(a, b))
        };
        (next..=latest).find(is_at).inspect(|start| next = start + part.len()).is_some()
    })
}

#[test]
fn only_whole_lines_and_the_right_status_pass() {
    let printed = "FAIL a.c\n  why\n14 passed, 1 failed\n";
    assert!(shows("FAIL ...\n...\n14 passed, ... failed", printed));
    for shown in ["...\n4 passed, 1 failed", "...\n14 passed", "FAIL a.c", "FAIL...failed", ""] {
        assert!(!shows(shown, printed), "{shown}");
    }
    assert!(check_step("echo a; exit 3", "a", "3", Path::new(ROOT)).is_ok());
    assert!(check_step("echo a; exit 3", "a", "0", Path::new(ROOT)).is_err());
}

#[test]
fn the_paths_that_the_pages_name_exist() {
    const FOLDERS: [&str; 10] = [
        ".ci",
        "benches",
        "docs",
        "grammar",
        "labs",
        "playground",
        "scripts",
        "src",
        "testcases",
        "tests",
    ];
    let is_in_path = |c: char| c.is_ascii_alphanumeric() || "_-./*".contains(c);
    assert_pages(|_, text| {
        let check = |path: &str| {
            // In `tests/files/NAME.ll` and `tests/*.rs`, and for a file that the reader is to save,
            // only the folder can be checked.
            let placeholder = path.find(|c: char| c == '*' || c.is_ascii_uppercase());
            let end = placeholder.or(text.contains(&format!(" as `{path}`")).then_some(path.len()));
            let known = end.map_or(path, |end| path[..end].rsplit_once('/').unwrap().0);
            Path::new(ROOT).join(known).exists().then_some(()).ok_or(format!("there is no {path}"))
        };
        let words = text.split(|c| !is_in_path(c)).map(|word| word.trim_end_matches('.'));
        let is_path =
            |word: &&str| word.split_once('/').is_some_and(|(top, _)| FOLDERS.contains(&top));
        words.filter(is_path).map(check).collect()
    });
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |line: &str| {
        let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
        Some(
            title
                .replace(' ', "-")
                .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""),
        )
    };
    assert_pages(|page, text| {
        let check = |link: &str| {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().filter_map(anchor).any(|anchor| anchor == heading);
            let is_there = match heading {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(has_heading),
            };
            is_there.then_some(()).ok_or(format!("the link to {link} leads nowhere"))
        };
        // Every second piece is code, in which `a[i](x)` is no link.
        let prose = String::from_iter(text.split('`').step_by(2));
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        links.filter(|link| !link.contains("://")).map(check).collect()
    });
}
