//! Keeps the commands in the manual true.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::case::files_under;
use crate::support::path_with_toyc;

/// A `console` block shows commands after `$ `, each followed by what it prints.
#[test]
fn console_blocks_show_what_the_commands_print() {
    // The commands see the repository, but the files that they write go elsewhere.
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), TempDir::new().unwrap());
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        symlink(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let mut verdicts = Vec::new();
    let pages = files_under(&root.join("docs")).into_iter().chain([root.join("README.md")]);
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let complain = |mistake| format!("{}: `{command}` {mistake}", page.display());
            verdicts.push(check(command, shown, folder.path()).map_err(complain));
        }
    }
    assert!(!verdicts.is_empty());
    let mistakes: Vec<String> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

/// `...` stands for any text. A command that is shown without output must succeed in silence.
fn check(command: &str, shown: &str, folder: &Path) -> Result<(), String> {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", path_with_toyc());
    let output = shell.current_dir(folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    if shown.is_empty() && !(output.status.success() && printed.is_empty()) {
        return Err(format!("ends with {}, and prints\n{printed}", output.status));
    }
    let mut rest = printed.as_str();
    for part in shown.split("...\n").flat_map(|lines| lines.split("...")) {
        let missing = || format!("does not print\n{part}\nbut\n{printed}");
        rest = rest.split_once(part).ok_or_else(missing)?.1;
    }
    Ok(())
}
