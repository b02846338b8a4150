//! Keeps the commands in the manual true.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::case::files_under;
use crate::support::path_with_toyc;

/// A `console` block shows commands after `$ `, each followed by what it prints. `...` stands
/// for any text. A command that is shown without output must succeed in silence.
#[test]
fn console_blocks_show_what_the_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    // The commands see the repository, but the files that they write go elsewhere.
    let folder = TempDir::new().unwrap();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        symlink(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let mut commands = 0;
    let pages = files_under(&root.join("docs")).into_iter().chain([root.join("README.md")]);
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for (command, shown) in blocks
            .flat_map(|block| block.split("\n$ ").skip(1))
            .map(|step| step.split_once('\n').unwrap_or((step, "")))
        {
            let mut shell = Command::new("sh");
            let output = shell
                .args(["-c", &format!("exec 2>&1; {command}")])
                .env("PATH", path_with_toyc())
                .current_dir(&folder)
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(
                !shown.is_empty() || output.status.success() && printed.is_empty(),
                "`{command}` prints\n{printed}"
            );
            let mut rest = printed.as_str();
            for part in shown.split("...\n").flat_map(|lines| lines.split("...")) {
                rest = rest
                    .split_once(part)
                    .unwrap_or_else(|| panic!("`{command}` does not print\n{part}\nbut\n{printed}"))
                    .1;
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
}
