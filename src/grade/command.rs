//! A command with placeholders. No shell is involved, so a file's name cannot become part of it.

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
        let mut words = (self.words.iter().enumerate())
            .map(|(index, word)| resolve(word, index == 0, home).unwrap_or_else(|| fill(word)));
        let mut command = Command::new(words.next().expect("a command has a program"));
        command.args(words);
        command
    }
}

/// The command runs in another folder, so a word that names something in `home` becomes absolute:
/// as a whole, after a `=`, or after an option such as `-I`.
fn resolve(word: &str, is_program: bool, home: &Path) -> Option<OsString> {
    let starts = [Some(0), word.find('=').map(|at| at + 1), word.starts_with('-').then_some(2)];
    starts.into_iter().flatten().find_map(|at| {
        let (option, rest) = word.split_at_checked(at)?;
        let path = home.join(rest);
        // A bare word such as `build` may be a folder's name by chance.
        let is_path = match () {
            () if rest.contains(['/', '.']) => path.exists(),
            () if is_program => path.is_file() && !is_on_path(word),
            () => path.is_file() && (option.is_empty() || option.ends_with('=')),
        };
        let path = std::path::absolute(path).ok().filter(|_| is_path)?;
        Some([OsStr::new(option), path.as_os_str()].into_iter().collect())
    })
}

pub(super) fn is_on_path(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).is_file())
}
