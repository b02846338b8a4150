//! A program with its input and its expected result.

use std::fs;
use std::path::{Path, PathBuf};

use toyc::{Dialect, Emit, OptLevel, Options, Source};

use super::{
    configurations, describe, emitting, interpreted_transcript, options, simulated_transcript,
    try_compile, unverified,
};

/// The levels and register limits at which the project's own cases are stopped and resumed.
pub const WAYS_TO_RESUME: [(OptLevel, usize); 4] =
    [(OptLevel::O0, 256), (OptLevel::O1, 12), (OptLevel::O2, 256), (OptLevel::O3, 12)];

pub struct Case {
    pub name: String,
    pub source: Source,
    pub dialect: Dialect,
    pub input: Vec<u8>,
    pub expected: String,
}

/// The files under `folder`, at any depth, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect()
}

/// Every `.sy` or `.c` file under `root`. `dialect_of` is given the name of the file's folder.
pub fn find_cases(root: &Path, dialect_of: impl Fn(&str) -> Dialect) -> Vec<Case> {
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "sy" || extension == "c")
    };
    let read = |path: PathBuf| {
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    let case = |path: PathBuf| {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().into_owned();
        Case {
            source: Source::new(&name, read(path.clone())),
            dialect: dialect_of(&path.parent().unwrap().file_name().unwrap().to_string_lossy()),
            input: fs::read(path.with_extension("in")).unwrap_or_default(),
            expected: String::from_utf8_lossy(&read(path.with_extension("out"))).into_owned(),
            name,
        }
    };
    let cases: Vec<Case> = files_under(root).into_iter().filter(is_source).map(case).collect();
    assert!(!cases.is_empty(), "there are no cases in {}", root.display());
    cases
}

/// The project's own cases. Those in the folders `sysy` and `c` are in those dialects, and
/// the others have no option.
pub fn own_cases() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testcases");
    find_cases(&root, |folder| match folder {
        "sysy" => Dialect::SysY,
        "c" => Dialect::C,
        _ => Dialect::Auto,
    })
}

impl Case {
    /// Forgives CRLF, blanks at the ends of lines, and a missing final newline.
    pub fn check(&self, how: &str, transcript: &str) -> Result<(), String> {
        let mut lines =
            [self.expected.as_str(), transcript].map(|text| text.lines().map(str::trim_end));
        for number in 1.. {
            match [lines[0].next(), lines[1].next()] {
                [None, None] => break,
                [expected, found] if expected == found => {}
                [expected, found] => {
                    return Err(format!(
                        "{how}: line {number} should be {expected:?}, but is {found:?}"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Stopping after any pass and going on from the text must give the MIR of one run, and that
    /// MIR the same assembly.
    pub fn check_resuming(&self, ways: &[(OptLevel, usize)]) -> Result<(), String> {
        for &(level, max_vgprs) in ways {
            let options =
                emitting(Emit::Mir, &unverified(&options(level, max_vgprs, self.dialect)));
            let whole = try_compile(&self.source, &options)?;
            let mut previous = String::new();
            for pass in toyc::pass_names() {
                let [mut first, mut second] = [options.clone(), options.clone()];
                (first.stop_after, second.start_after) = (Some(pass.into()), Some(pass.into()));
                let text = try_compile(&self.source, &first)?;
                if std::mem::replace(&mut previous, text.clone()) == text {
                    continue;
                }
                let name = if text.starts_with("---") { "stopped.mir" } else { "stopped.ll" };
                if try_compile(&Source::new(name, text), &second)? != whole {
                    return Err(format!("{}: resuming after {pass} differs", describe(&options)));
                }
            }

            let options = emitting(Emit::Assembly, &options);
            let code = |source: &Source| -> Result<String, String> {
                let is_code =
                    |line: &&str| !line.starts_with("\t.loc") && !line.starts_with("\t.file");
                Ok(try_compile(source, &options)?.split_inclusive('\n').filter(is_code).collect())
            };
            if code(&self.source)? != code(&Source::new("final.mir", whole))? {
                return Err(format!("{}: the final MIR gives other assembly", describe(&options)));
            }
        }
        Ok(())
    }

    pub fn check_on_both_engines(&self) -> Result<(), String> {
        configurations(self.dialect).iter().try_for_each(|options| self.check_on_engines(options))
    }

    pub fn check_on_engines(&self, options: &Options) -> Result<(), String> {
        let how = describe(options);
        let transcript = simulated_transcript(&try_compile(&self.source, options)?, &self.input);
        self.check(&how, &transcript.map_err(|fault| format!("{how}: {fault}"))?)?;
        let (how, transcript) = (
            format!("{how}, interpreted"),
            interpreted_transcript(&self.source, options, &self.input),
        );
        self.check(&how, &transcript.map_err(|fault| format!("{how}: {fault}"))?)
    }
}
