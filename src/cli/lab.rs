//! `toyc lab list`, `toyc lab new NAME FOLDER` and `toyc lab check FOLDER`

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::test::{TestArgs, test};
use super::{Failure, files};
use crate::grade::files::write_new;
use crate::grade::labs::{CASES, LABS, Lab, Manifest};

const EXAMPLES: &str = "\
Examples:
  toyc lab new mem2reg my-lab
  toyc lab check my-lab
  toyc lab check my-lab --filter 03";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct LabArgs {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List the labs
    List,
    /// Write a lab's text, starter code and cases into FOLDER
    New {
        /// The lab
        #[arg(value_parser = Lab::named)]
        name: &'static Lab,
        /// It is made if it is not there. No file in it is replaced
        folder: PathBuf,
    },
    /// Grade the work in a lab's folder, as `toyc test` does
    #[command(after_help = EXAMPLES, mut_arg("paths", |paths| {
        paths.value_name("FOLDER").help("The lab's folder, and perhaps other cases than its own")
    }), mut_arg("timeout", |it| it.help("Stop a command or a program after this much time [default: 10]")))]
    Check(Box<TestArgs>),
}

pub fn lab(args: LabArgs) -> Result<u8, Failure> {
    match args.action {
        Action::List => {
            let width = LABS.iter().map(|lab| lab.name.len()).max().unwrap_or(0);
            let lines = LABS.iter().map(|lab| format!("{:width$}  {}\n", lab.name, lab.summary));
            files::write_output(None, &String::from_iter(lines)).map(|()| 0)
        }
        Action::New { name, folder } => new(name, &folder).map(|()| 0),
        Action::Check(mut args) => {
            let folder = args.suite.paths.remove(0);
            let lab = Manifest::read(&folder).and_then(|manifest| Lab::named(&manifest.lab));
            if args.suite.paths.is_empty() {
                args.suite.paths.push(folder.join(CASES));
            }
            test(&args, Some((lab.map_err(Failure::new)?, &folder)))
        }
    }
}

fn new(lab: &Lab, folder: &Path) -> Result<(), Failure> {
    let all = Vec::from_iter(lab.files().into_iter().map(|(path, text)| (folder.join(path), text)));
    if let Some((path, _)) = all.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let name = files::name_of(path);
        return Err(Failure::new(format!("{name} is there already, so nothing has been written")));
    }
    all.iter().try_for_each(|(path, text)| write_new(path, text)).map_err(Failure::new)?;
    let (text, folder) = (files::name_of(&folder.join("README.md")), files::name_of(folder));
    let folder = shlex::try_quote(&folder).unwrap_or_default();
    files::write_output(
        None,
        &format!("Read {text}, and check your work with `toyc lab check {folder}`.\n"),
    )
}
