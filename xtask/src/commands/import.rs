//! `import`: a judge's test data, from a folder or a zip.

use super::caveats;
use crate::judge::hints;
use crate::packages;
use crate::packages::archive::Archive;
use crate::packages::cargo_compete::Suite;
use crate::packages::pairing::{Pairing, pair};
use crate::report::words::count;
use crate::report::{Status, Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::import::{Conflicts, Imported, import};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xtask_text::Comparison;

#[derive(Debug, clap::Args)]
pub struct Args {
    problem: String,
    /// A folder, a zip, or a test file of cargo-compete's
    path: Utf8PathBuf,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    all_or_none(args, terminal).with_context(|| format!("nothing was imported from {}", args.path))
}

fn all_or_none(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.named_problem(&args.problem)?;
    let imported = if matches!(args.path.extension(), Some("yml" | "yaml")) {
        from_suite(&workspace, &problem, &args.path, terminal)?
    } else {
        from_archive(&workspace, &problem, &args.path, terminal)?
    };
    print_imported(&problem, &imported, terminal);
    Ok(if imported.conflicts.is_empty() { Status::Passed } else { Status::Failed })
}

fn from_suite(
    workspace: &Workspace,
    problem: &Problem,
    path: &Utf8Path,
    terminal: &mut Terminal,
) -> Result<Imported> {
    let suite = Suite::read(path)?;
    ensure!(!suite.cases.is_empty(), "it has no cases");
    print_other_limits(problem, &suite, terminal);
    caveats::print(problem, &suite.caveats, terminal);
    import(workspace, problem, Conflicts::Reported, suite.cases.into_iter().map(Ok))
}

/// Says where a test file differs from the table of a problem that was there before it.
pub fn print_other_limits(problem: &Problem, suite: &Suite, terminal: &mut Terminal) {
    let Suite { time_limit_ms, compare, tolerance, .. } = *suite;
    let mut assignments = Vec::new();
    if let Some(time) = time_limit_ms.filter(|&time| time != problem.config.time_limit_ms) {
        assignments.push(format!("time-limit-ms={time}"));
    }
    let current = problem.comparison();
    let wanted = Comparison { rule: compare.unwrap_or(current.rule), tolerance };
    assignments.extend(hints::assignments(current, wanted));
    if !assignments.is_empty() {
        terminal.warn(
            "Left out",
            format_args!(
                "its limits; to take them too: {}",
                hints::set_command(problem, &assignments)
            ),
        );
    }
}

fn from_archive(
    workspace: &Workspace,
    problem: &Problem,
    path: &Utf8Path,
    terminal: &mut Terminal,
) -> Result<Imported> {
    let mut archive = Archive::open(path)?;
    let Pairing { pairs, unpaired } = pair(&archive.entries);
    for path in unpaired {
        terminal.warn("Unpaired", visible(path));
    }
    if packages::is_package(&archive) {
        let new = xtask_command(["new", "NAME", "--from", path.as_str()]);
        terminal.warn("Package", visible(format!("for its limits and its checker too: {new}")));
    }
    ensure!(
        !pairs.is_empty(),
        "it has no input with exactly one answer; name its files in pairs, such as 1.in and 1.out"
    );
    let cases = pairs.iter().map(|pair| pair.read(&mut archive));
    import(workspace, problem, Conflicts::Reported, cases)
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
