//! The labs that toyc hands out. Their texts, starters and cases are in the folder `labs/`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::exercise::{CommandLine, Exercise, Subject, Task};
use super::files::read;
use crate::pipeline::Analysis::{Dominators, Frontiers, LiveStacks, Liveness};
use crate::pipeline::{ALLOCATION, Analysis, Format, MARKING, OptLevel};
use crate::support::source::Source;
use crate::support::text::printable;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/labs");
/// In a student's folder.
pub(crate) const MANIFEST: &str = "lab.json";
pub(crate) const CASES: &str = "cases";

pub(crate) struct Lab {
    pub name: &'static str,
    pub summary: &'static str,
    pub level: OptLevel,
    pub max_vgprs: usize,
    pass: Option<&'static str>,
    analyses: &'static [Analysis],
    /// Folders of `labs/cases/`.
    cases: &'static [&'static str],
}

const PLAIN: Lab = Lab {
    name: "",
    summary: "",
    level: OptLevel::O1,
    max_vgprs: 256,
    pass: None,
    analyses: &[],
    cases: &[],
};

/// In the order of a term.
pub(crate) const LABS: &[Lab] = &[
    Lab {
        name: "dominators",
        summary: "Find each block's immediate dominator and its dominance frontier",
        level: OptLevel::O0,
        analyses: &[Dominators, Frontiers],
        cases: &["flow", "programs"],
        ..PLAIN
    },
    Lab {
        name: "mem2reg",
        summary: "Move variables from memory into SSA values, in five steps",
        pass: Some("mem2reg"),
        cases: &["flow", "variables", "programs"],
        ..PLAIN
    },
    Lab {
        name: "sccp",
        summary: "Propagate constants, and delete the branches that they decide",
        level: OptLevel::O2,
        pass: Some("sccp"),
        cases: &["constants"],
        ..PLAIN
    },
    Lab {
        name: "liveness",
        summary: "Find the values that are live into and out of each block",
        analyses: &[Liveness],
        cases: &["flow", "variables", "programs"],
        ..PLAIN
    },
    Lab {
        name: "regalloc",
        summary: "Fit a program into 8 registers, and spill what does not fit",
        max_vgprs: 8,
        pass: Some(ALLOCATION),
        cases: &["flow", "spills", "programs"],
        ..PLAIN
    },
    Lab {
        name: "last-use",
        summary: "Find where stack slots are live, and mark each value's last load",
        max_vgprs: 8,
        pass: Some(MARKING),
        analyses: &[LiveStacks],
        cases: &["spills", "programs"],
        ..PLAIN
    },
];

impl Lab {
    pub fn named(name: &str) -> Result<&'static Lab, String> {
        let found = LABS.iter().find(|lab| lab.name == name);
        found.ok_or_else(|| format!("there is no lab `{}`; see `toyc lab list`", printable(name)))
    }

    /// What is handed out, by the paths in the student's folder.
    pub fn files(&self) -> Vec<(PathBuf, &'static [u8])> {
        let own = ["common", self.name].map(|folder| (folder.to_owned(), ""));
        let cases = self.cases.iter().map(|group| (format!("cases/{group}"), CASES));
        let files = own.into_iter().chain(cases).flat_map(|(from, to)| {
            let files = FILES.get_dir(from).expect("the table names folders of `labs/`").files();
            files.map(move |file| {
                (Path::new(to).join(file.path().file_name().unwrap_or_default()), file.contents())
            })
        });
        files.collect()
    }

    pub fn exercise(&self, folder: &Path) -> Exercise {
        let analyses = (!self.analyses.is_empty()).then(|| Subject::Analyses(self.analyses.into()));
        let subjects = self.pass.map(|name| Subject::Pass(name.into())).into_iter().chain(analyses);
        let task = |subject| Task { subject, command: CommandLine::OfLab(self.name) };
        Exercise {
            tasks: subjects.map(task).collect(),
            format: Format::Json,
            folder: folder.into(),
        }
    }
}

/// What a student's folder says of itself.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    pub lab: String,
    pub command: String,
    pub format: Option<Format>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Manifest, String> {
        let path = folder.join(MANIFEST);
        let name = printable(path.as_os_str().as_encoded_bytes());
        let bytes = read(&path).map_err(|failure| failure.message)?;
        let bytes =
            bytes.ok_or_else(|| format!("there is no {name}; `toyc lab new` writes one"))?;
        crate::json::parse(Source::new("", bytes).text()).map_err(|why| format!("{name}: {why}"))
    }
}
