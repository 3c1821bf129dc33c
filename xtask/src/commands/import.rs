use crate::packages;
use crate::packages::archive::Archive;
use crate::packages::pairing::{Pairing, pair};
use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::Workspace;
use crate::workspace::import::{Conflicts, import};
use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    problem: String,
    /// A folder or a zip
    path: Utf8PathBuf,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    all_or_none(args, reporter).with_context(|| format!("nothing was imported from {}", args.path))
}

fn all_or_none(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.one_problem(&args.problem)?;
    let mut archive = Archive::open(&args.path)?;
    let Pairing { pairs, unpaired } = pair(&archive.entries);
    reporter.tell(IntakeEvent::Unpaired(&unpaired));
    if packages::is_package(&archive) {
        reporter.tell(IntakeEvent::IsPackage(&args.path));
    }
    ensure!(!pairs.is_empty(), "it has no input with exactly one answer, such as 1.in with 1.out");
    let imported = import(
        &workspace,
        &problem,
        Conflicts::Reported,
        pairs.iter().map(|pair| pair.read(&mut archive)),
    )?;
    reporter.tell(IntakeEvent::Imported(&problem, &imported));
    Ok(if imported.conflicts.is_empty() { Status::Passed } else { Status::Failed })
}
