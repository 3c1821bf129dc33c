//! `import`: a judge's test data, from a folder or a zip.

use crate::packages;
use crate::packages::archive::Archive;
use crate::packages::pairing::{Pairing, pair};
use crate::report::words::count;
use crate::report::{Status, Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::import::{Conflicts, Imported, import};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    problem: String,
    /// A folder or a zip
    path: Utf8PathBuf,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    all_or_none(args, terminal).with_context(|| format!("nothing was imported from {}", args.path))
}

fn all_or_none(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.named_problem(&args.problem)?;
    let mut archive = Archive::open(&args.path)?;
    let Pairing { pairs, unpaired } = pair(&archive.entries);
    for path in unpaired {
        terminal.warn("Unpaired", visible(path));
    }
    if packages::is_package(&archive) {
        let new = xtask_command(["new", "NAME", "--from", args.path.as_str()]);
        terminal.warn("Package", visible(format!("for its limits and its checker too: {new}")));
    }
    ensure!(!pairs.is_empty(), "it has no input with exactly one answer, such as 1.in with 1.out");
    let cases = pairs.iter().map(|pair| pair.read(&mut archive));
    let imported = import(&workspace, &problem, Conflicts::Reported, cases)?;
    print_imported(&problem, &imported, terminal);
    Ok(if imported.conflicts.is_empty() { Status::Passed } else { Status::Failed })
}

pub fn print_imported(problem: &Problem, imported: &Imported, terminal: &mut Terminal) {
    for (wanted, given) in &imported.renamed {
        terminal.warn("Renamed", format_args!("{wanted} to {given}: that name is another case's"));
    }
    for (new, known) in &imported.conflicts {
        print_conflict(new, known, terminal);
    }
    let cases = count(imported.added, "case");
    let folder = problem.relative(&problem.testdata);
    let mut text = format!("{cases} into {folder}; {} already there", imported.already);
    if imported.answered > 0 {
        text += &format!("; {} for inputs that had none", count(imported.answered, "answer"));
    }
    terminal.good("Imported", text);
}

pub fn print_conflict(new: &str, known: &str, terminal: &mut Terminal) {
    let text =
        format!("{new} is not stored: case {known} has the same input and a different answer");
    terminal.bad("Conflict", visible(text));
    terminal.more("to take the new answer, delete that case's golden and do this again");
}
