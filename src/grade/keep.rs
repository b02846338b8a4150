//! Keeps the files of a failed case, which would otherwise go with its temporary folder.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::files::read;
use super::trial::{Program, Trial};
use super::verdict::Finding;

/// Writes them into a folder below `root` that is named after the case.
pub(super) fn keep(
    root: &Path,
    trial: &Trial<'_>,
    compiled: Option<&Program>,
    failure: &Finding,
) -> io::Result<()> {
    let path = &trial.case.path;
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let folder = root.join(PathBuf::from_iter(names)).join(format!("{:?}", trial.options.level));
    fs::create_dir_all(&folder)?;
    let compiled = compiled.filter(|program| program.is_output);
    compiled.map_or(Ok(()), |program| fs::write(folder.join(&program.name), &program.text))?;
    fs::write(folder.join(path.file_name().unwrap_or_default()), &trial.source)?;
    failure.files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    fs::write(folder.join("input"), &trial.input)?;
    fs::write(
        folder.join("expected"),
        read(&trial.case.answer).ok().flatten().unwrap_or_default(),
    )?;
    fs::write(folder.join("printed"), &failure.printed)?;
    fs::write(folder.join("message"), format!("{}\n", failure.message))
}
