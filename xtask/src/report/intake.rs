//! New problems and cases.

use super::excerpt::visible;
use super::reporter::{Event, Reporter};
use super::terminal::Terminal;
use super::words::count;
use crate::commands::listen::companion::HttpError;
use crate::commands::listen::receive::Received;
use crate::packages::Unpacked;
use crate::shell::xtask_command;
use crate::workspace::batch::Added;
use crate::workspace::examples::AddedHelper;
use crate::workspace::import::Imported;
use crate::workspace::{Problem, layout};
use camino::Utf8Path;
use std::net::SocketAddr;

#[derive(Debug)]
pub enum IntakeEvent<'a> {
    Created(&'a Problem),
    Unpacked(&'a Unpacked),
    Helper(&'a Problem, &'a AddedHelper),
    /// Asks for this part of a case.
    Paste(&'a str),
    Case(&'a Problem, &'a Added),
    /// These of the judge's crates have become dependencies.
    Declared(&'a Problem, &'a str),
    CannotDeclare(&'a Problem, &'a anyhow::Error),
    /// `import` was given a whole package, and takes only its cases.
    IsPackage(&'a Utf8Path),
    Listening(&'a [SocketAddr]),
    Built {
        judge: &'a str,
        crates: &'a str,
    },
    Refused(&'a HttpError),
    Received(&'a Received),
    /// The files at these paths have no partner.
    Unpaired(&'a [String]),
    Imported(&'a Problem, &'a Imported),
}

impl Event for IntakeEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        match self {
            Self::Created(problem) => created(terminal, problem),
            Self::Unpacked(it) => unpacked(terminal, it),
            Self::Helper(problem, AddedHelper::Created(path)) => {
                let path = problem.relative(path);
                terminal.good("Created", format_args!("{path}, an example to fit to your problem"))
            }
            Self::Helper(problem, AddedHelper::Exists(path)) => {
                terminal.warn(
                    "Skipped",
                    format_args!("{}, which exists already", problem.relative(path)),
                );
            }
            Self::Paste(what) => {
                let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                terminal.good("Paste", format_args!("{what}, then {keys} on an empty line"));
            }
            Self::Case(problem, added) => case(terminal, problem, added),
            Self::Declared(problem, names) => {
                let manifest = problem.relative(&problem.package.manifest_path);
                terminal.good("Added", format_args!("{names} to {manifest}"));
            }
            Self::CannotDeclare(problem, error) => {
                let manifest = problem.relative(&problem.package.manifest_path);
                let text = format!("cannot add the judge's crates to {manifest}: {error:#}");
                terminal.warn("Warning", text);
            }
            Self::IsPackage(path) => {
                let new = xtask_command(["new", "NAME", "--from", path.as_str()]);
                terminal
                    .warn("Package", visible(format!("for its limits and its checker too: {new}")));
            }
            Self::Listening(addresses) => {
                let address =
                    addresses.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
                let text = format!("on {address} for Competitive Companion; Ctrl-C stops");
                terminal.good("Listening", text);
            }
            Self::Built { judge, crates } => {
                terminal.good("Built", format_args!("{crates} for {judge}"))
            }
            Self::Refused(refusal) => {
                terminal.warn("Refused", format_args!("a request: {}", visible(&refusal.reason)));
            }
            Self::Received(it) => received(terminal, it),
            Self::Unpaired(paths) => {
                paths.iter().for_each(|path| terminal.warn("Unpaired", visible(path)))
            }
            Self::Imported(problem, it) => imported(terminal, problem, it),
        }
    }
}

fn created(terminal: &mut Terminal, problem: &Problem) {
    let [dir, testdata, manifest] =
        [&problem.dir, &problem.testdata, &problem.package.manifest_path]
            .map(|path| problem.relative(path));
    terminal.good("Created", format_args!("{dir} and {testdata}"));
    let time = problem.config.time_limit_ms;
    let memory = problem.config.memory_limit_mb;
    terminal.good("Next", format_args!("check the limits in {manifest}: {time} ms, {memory} MB"));
    terminal.good(
        "",
        format_args!("paste a sample into `{}`", xtask_command(["add", &problem.name, "case"])),
    );
    next_steps(terminal, "", problem);
}

fn unpacked(terminal: &mut Terminal, Unpacked { problem, imported: cases, caveats }: &Unpacked) {
    let dir = problem.relative(&problem.dir);
    let title = visible(&problem.config.title);
    let time = problem.config.time_limit_ms;
    let memory = problem.config.memory_limit_mb;
    terminal.good("Created", format_args!("{dir} for {title}: {time} ms, {memory} MB"));
    imported(terminal, problem, cases);
    super::package::caveats(terminal, problem, caveats);
    next_steps(terminal, "Next", problem);
}

fn received(terminal: &mut Terminal, received: &Received) {
    let Received { problem, samples, .. } = received;
    let dir = problem.relative(&problem.dir);
    let title = visible(&problem.config.title);
    let label = if received.is_new { "Created" } else { "Kept" };
    terminal.good(
        label,
        format_args!("{dir} for {title}, with {}", count(samples.added, "new sample")),
    );
    conflicts(terminal, samples);
    if received.needs_interactor {
        let add = xtask_command(["add", &problem.name, "interactor"]);
        terminal.warn(
            "Warning",
            format_args!("it is interactive, so its cases need an interactor: {add}"),
        );
        terminal
            .quiet("│", "a sample is a dialogue, so rewrite its .in as the interactor's secret");
    }
    next_steps(terminal, "Next", problem);
}

fn case(terminal: &mut Terminal, problem: &Problem, added: &Added) {
    let file = |name, extension| problem.relative(&layout::case_file(problem, name, extension));
    match added {
        Added::New(name) => terminal.good("Created", file(name, layout::INPUT)),
        Added::Answered(name) => terminal.good("Created", file(name, layout::ANSWER)),
        Added::Already(name) => terminal.good("Kept", format_args!("{name}, which has this input")),
        Added::Conflict(name) => conflict(terminal, "it", name),
    }
}

fn next_steps(terminal: &mut Terminal, label: &str, problem: &Problem) {
    let name = &problem.name;
    terminal.good(label, format_args!("write {}", problem.relative(&problem.main_rs)));
    terminal.good("", xtask_command(["test", name]));
}

fn imported(terminal: &mut Terminal, problem: &Problem, imported: &Imported) {
    for (wanted, given) in &imported.renamed {
        terminal.warn("Renamed", format_args!("{wanted} to {given}: that name is another case's"));
    }
    conflicts(terminal, imported);
    let cases = count(imported.added, "case");
    let folder = problem.relative(&problem.testdata);
    let mut text = format!("{cases} into {folder}; {} already there", imported.already);
    if imported.answered > 0 {
        text += &format!("; {} for inputs that had none", count(imported.answered, "answer"));
    }
    terminal.good("Imported", text);
}

fn conflicts(terminal: &mut Terminal, imported: &Imported) {
    for (new, known) in &imported.conflicts {
        conflict(terminal, new, known);
    }
}

fn conflict(terminal: &mut Terminal, new: &str, known: &str) {
    let text =
        format!("{new} is not stored: case {known} has the same input and a different answer");
    terminal.bad("Conflict", visible(text));
    terminal.quiet("│", "to take the new answer, delete that case's golden and do this again");
}
