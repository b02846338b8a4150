//! The command that starts someone else's compiler. No shell is involved, so a file's name cannot
//! become part of the command.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use crate::pipeline::OptLevel;

const SOURCE: &str = "{src}";
const OUTPUT: &str = "{out}";
const LEVEL: &str = "{opt}";

#[derive(Clone)]
pub(crate) struct CompilerCommand {
    /// Each as an option such as `--lib=` and the rest, in which a relative path has been resolved.
    words: Vec<(String, OsString)>,
}

impl CompilerCommand {
    /// Splits `line` as a shell would, and expands nothing.
    pub fn parse(line: &str) -> Result<CompilerCommand, String> {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        if !words.iter().skip(1).any(|word| word.contains(SOURCE)) {
            return Err(format!("the command needs a program, and `{SOURCE}` for the source file"));
        }
        let words = words.iter().enumerate().map(|(index, word)| resolve(word, index == 0));
        Ok(CompilerCommand { words: words.collect() })
    }

    /// If not, the compiler writes to its standard output.
    pub fn names_output(&self) -> bool {
        self.words.iter().any(|(text, _)| text.contains(OUTPUT))
    }

    pub fn takes_level(&self) -> bool {
        self.words.iter().any(|(text, _)| text.contains(LEVEL))
    }

    pub fn instantiate(&self, source: &Path, output: &Path, level: OptLevel) -> Command {
        let level = format!("-{level:?}");
        let values = [
            (SOURCE, source.as_os_str()),
            (OUTPUT, output.as_os_str()),
            (LEVEL, OsStr::new(&level)),
        ];
        let mut words = self.words.iter().map(|(text, path)| {
            let mut word = OsString::new();
            for piece in text.split_inclusive('}') {
                let filled = values
                    .iter()
                    .find_map(|&(name, value)| Some((piece.strip_suffix(name)?, value)));
                let (before, value) = filled.unwrap_or((piece, OsStr::new("")));
                word.extend([OsStr::new(before), value]);
            }
            word.push(path);
            word
        });
        let mut command = Command::new(words.next().expect("a command has a program"));
        command.args(words);
        command
    }
}

/// The compiler runs in another folder, so a word that names something here becomes absolute: as a
/// whole, after a `=`, or after an option such as `-I`.
fn resolve(word: &str, is_program: bool) -> (String, OsString) {
    let is_on_path = || {
        std::env::var_os("PATH").is_some_and(|path| {
            std::env::split_paths(&path).any(|folder| folder.join(word).is_file())
        })
    };
    let starts = [Some(0), word.find('=').map(|at| at + 1), word.starts_with('-').then_some(2)];
    for (option, rest) in starts.into_iter().flatten().filter_map(|at| word.split_at_checked(at)) {
        // A bare word such as `build` may be a folder's name by chance.
        let is_path = match Path::new(rest) {
            path if rest.contains(['/', '.']) => path.exists(),
            path if is_program => path.is_file() && !is_on_path(),
            path => path.is_file() && (option.is_empty() || option.ends_with('=')),
        };
        if let (true, Ok(path)) = (is_path, std::path::absolute(rest)) {
            return (option.into(), path.into());
        }
    }
    (word.into(), OsString::new())
}
