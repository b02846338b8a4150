//! Follows the chapter on extending the language: makes its changes to a copy of the source, builds
//! that, and compiles the chapter's program.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::support::tools::succeed;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CHAPTER: &str = include_str!("../../docs/extending-the-language.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let inside_fences = CHAPTER.split("```").skip(1).step_by(2);
    inside_fences.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

pub fn check_chapter() -> Result<(), String> {
    // Beside the other builds, so that the crates it needs are compiled only once.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("extended");
    let copy = target.join("source");
    _ = fs::remove_dir_all(&copy);
    fs::create_dir_all(&copy).unwrap();
    for entry in fs::read_dir(ROOT).unwrap().map(Result::unwrap) {
        match entry.file_name().to_str() {
            Some("target" | ".git") => {}
            Some("src" | "grammar" | "Cargo.toml") => {
                succeed(Command::new("cp").arg("-R").args([&entry.path(), &copy]))?;
            }
            _ => symlink(entry.path(), copy.join(entry.file_name())).unwrap(),
        }
    }
    blocks("diff").try_for_each(|diff| apply(diff, &copy))?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--locked", "--profile", "tool", "--target-dir"]).arg(&target);
    succeed(cargo.current_dir(&copy))?;

    fs::write(target.join("a.c"), blocks("c").next().unwrap()).unwrap();
    let shell = |line: &str| succeed(Command::new("sh").args(["-c", line]).current_dir(&target));
    let ir = shell("tool/toyc -O1 -emit-llvm --verify-each a.c")?;
    if !ir.contains(blocks("llvm").next().unwrap()) {
        return Err(format!("the chapter does not show a part of\n{ir}"));
    }
    (0..=3).try_for_each(|level| {
        let printed = shell(&format!("echo 10 | tool/toyc run -O{level} a.c"))?;
        let is_shown = printed.trim() == blocks("text").next().unwrap().trim();
        is_shown.then_some(()).ok_or(format!("at -O{level} it prints {printed}"))
    })
}

/// The lines without `+` must occur exactly once in the file.
fn apply(diff: &str, folder: &Path) -> Result<(), String> {
    let (name, lines) = diff.strip_prefix("--- ").and_then(|rest| rest.split_once('\n')).unwrap();
    let lines = lines.split_inclusive('\n');
    let old = String::from_iter(lines.clone().filter_map(|line| line.strip_prefix(' ')));
    let new = String::from_iter(lines.map(|line| &line[1..]));
    let text = fs::read_to_string(folder.join(name)).unwrap();
    match text.matches(&old).count() {
        1 => fs::write(folder.join(name), text.replace(&old, &new)).map_err(|it| it.to_string()),
        count => Err(format!("{name} has this {count} times:\n{old}")),
    }
}
