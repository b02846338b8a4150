//! A command with placeholders. No shell is involved, so a file's name cannot become part of it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

pub(crate) const SOURCE: &str = "{src}";
pub(crate) const OUTPUT: &str = "{out}";
pub(crate) const LEVEL: &str = "{opt}";
pub(crate) const EXECUTABLE: &str = "{exe}";
pub(crate) const RUNTIME: &str = "{runtime}";

#[derive(Clone)]
pub(crate) struct Template {
    words: Vec<String>,
}

impl Template {
    /// Splits `line` as a shell would, and expands nothing.
    pub fn parse(line: &str) -> Result<Template, &'static str> {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        if words.is_empty() { Err("the command is empty") } else { Ok(Template { words }) }
    }

    pub fn program(&self) -> &str {
        &self.words[0]
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// Relative paths start at `home`.
    pub fn instantiate(&self, home: &Path, values: &[(&str, &OsStr)]) -> Command {
        let fill = |word: &String| {
            let mut filled = OsString::new();
            for piece in word.split_inclusive('}') {
                let found = values
                    .iter()
                    .find_map(|&(name, value)| Some((piece.strip_suffix(name)?, value)));
                let (before, value) = found.unwrap_or((piece, OsStr::new("")));
                filled.extend([OsStr::new(before), value]);
            }
            filled
        };
        let mut words = self.words.iter().enumerate().map(|(index, word)| {
            let before = index.checked_sub(1).map(|before| self.words[before].as_str());
            resolve(word, before, home).unwrap_or_else(|| fill(word))
        });
        let mut command = Command::new(words.next().expect("a command has a program"));
        command.args(words);
        command
    }
}

/// The command runs in another folder, so a word that names something in `home` becomes absolute:
/// as a whole, after a `=`, or after an option such as `-I`. No word comes `before` the program.
fn resolve(word: &str, before: Option<&str>, home: &Path) -> Option<OsString> {
    let starts = [Some(0), word.find('=').map(|at| at + 1), word.starts_with('-').then_some(2)];
    starts.into_iter().flatten().find_map(|at| {
        let (option, rest) = word.split_at_checked(at)?;
        let takes_folders = takes_folders(if at == 0 { before.unwrap_or("") } else { option });
        let absolute = |name: &Path| {
            let path = home.join(name);
            // A bare word such as `build` may be a folder's name by chance.
            let is_path = match () {
                // Java reads `lib/*` as all the archives in that folder.
                () if takes_folders && name.ends_with("*") => path.parent()?.is_dir(),
                () if takes_folders || rest.contains(['/', '.']) => path.exists(),
                () if before.is_none() => path.is_file() && !is_on_path(word),
                () => path.is_file() && (option.is_empty() || option.ends_with('=')),
            };
            std::path::absolute(path).ok().filter(|_| is_path && !rest.is_empty())
        };
        let resolved = absolute(rest.as_ref()).map(OsString::from).or_else(|| {
            // A list such as `lib/a.jar:out`.
            let names = Vec::from_iter(env::split_paths(rest));
            names.iter().find_map(|name| absolute(name))?;
            env::join_paths(names.into_iter().map(|name| absolute(&name).unwrap_or(name))).ok()
        })?;
        Some([OsStr::new(option), &resolved].into_iter().collect())
    })
}

/// Whether folders follow this word, as they do `-cp`, `--class-path=` and `PYTHONPATH=`.
fn takes_folders(option: &str) -> bool {
    const ENDINGS: [&str; 6] = ["-cp", "path", "dir", "directory", "prefix", "project"];
    let name = option.trim_end_matches('=').to_ascii_lowercase();
    ["-I", "-L", "-C"].contains(&option)
        || (option.starts_with('-') || option.ends_with('='))
            && ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn is_on_path(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// For a line that has no placeholders.
pub(super) fn shell(line: &str, folder: &Path) -> Command {
    let [shell, option] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut command = Command::new(shell);
    command.args([option, line]).current_dir(folder);
    command
}
