//! Keeps the commands in the manual true.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::case::files_under;
use crate::support::path_with_toyc;

/// A `console` block shows commands after `$ `, each followed by what it prints. A line `...`
/// stands for any lines.
#[test]
fn console_blocks_show_what_the_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut commands = 0;
    for page in files_under(&root.join("docs")).into_iter().chain([root.join("README.md")]) {
        let text = fs::read_to_string(page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for (command, shown) in blocks
            .flat_map(|block| block.split("\n$ ").skip(1))
            .map(|step| step.split_once('\n').unwrap())
        {
            let mut shell = Command::new("sh");
            let output = shell
                .args(["-c", &format!("exec 2>&1; {command}")])
                .env("PATH", path_with_toyc())
                .current_dir(root)
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            let mut rest = printed.as_str();
            for part in shown.split("...\n") {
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
