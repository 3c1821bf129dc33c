//! What every command may have to say of a problem.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::reporter::{Event, Reporter};
use crate::build::CompileError;
use crate::judge::Verdict;
use crate::workspace::{Case, Fault, Problem, ProblemStatus};
use console::style;
use serde_json::json;
use xtask_runner::{MachineLimit, Usage};

#[derive(Debug)]
pub enum ProblemEvent<'a> {
    Started(&'a Problem),
    /// A fault of the problem of this name. There may be no `Problem`, if its table cannot be read.
    Fault(&'a str, &'a Fault),
    MachineLimit(MachineLimit),
    Marked(&'a Problem, ProblemStatus),
    /// main.rs does not compile, and each of the cases counts as CE.
    CompileError(&'a Problem, &'a CompileError, &'a [Case]),
}

impl Event for ProblemEvent<'_> {
    fn show(self, Reporter { terminal, record, is_crowded }: &mut Reporter) {
        match self {
            Self::Started(Problem { name, config, profile, .. }) => {
                if *is_crowded {
                    terminal.hold();
                }
                let name = style(name).bold();
                let title = visible(&config.title);
                let files = [("reading", &config.input_file), ("writing", &config.output_file)];
                let files = files.iter().filter_map(|(verb, file)| {
                    Some(format!(", {verb} {}", file.as_ref()?.as_str()))
                });
                terminal.say(format_args!(
                    "{name}: {title}, judged as {}{}",
                    profile.name,
                    files.collect::<String>()
                ));
            }
            Self::Fault(problem, fault) => {
                let message = describe(problem, fault);
                let mut lines = message.lines();
                terminal.bad("FAULT", visible(lines.next().unwrap_or("")));
                lines.for_each(|line| terminal.quiet("│", visible(line)));
                record.add_fault(problem, message);
            }
            Self::Marked(problem, status) => {
                terminal.good("Marked", format_args!("{} as {}", problem.name, json!(status)));
            }
            Self::MachineLimit(machine_limit) => terminal.warn("Warning", machine_limit),
            Self::CompileError(problem, error, cases) => {
                let verdict = Verdict::CompileError;
                let mut evidence = Evidence::new(terminal);
                terminal.bad(verdict.code(), problem.relative(&problem.main_rs));
                evidence.compile_error(error).print(terminal);
                for case in cases {
                    record.add_case(
                        &problem.name,
                        &case.name,
                        verdict,
                        Usage::default(),
                        &evidence,
                    );
                }
            }
        }
    }
}

fn describe(problem: &str, fault: &Fault) -> String {
    match fault {
        Fault::StaleBlock { main_rs } => {
            format!("the block in {main_rs} is stale: run `cargo xtask bundle {problem}`")
        }
        Fault::NoCases { testdata } => {
            format!("there are no cases: add NAME.in and NAME.ans to {testdata}")
        }
        Fault::NoInteractor => format!(
            "it is interactive, and has no interactor: run `cargo xtask add {problem} interactor`"
        ),
        Fault::Ownerless { testdata } => {
            format!("{testdata} has no problem: rename it after its crate, or remove it")
        }
        Fault::Orphan { golden } => format!("{golden} has no input beside it"),
        Fault::Stray { file } => format!(
            "{file} is not run: a case is NAME.in, with NAME.ans, in the problem's own folder\nrename it, or move it away and use `cargo xtask import`"
        ),
        Fault::Illegal { input, message } => {
            format!("the validator refuses {input}\n{}", message.trim()).trim_end().into()
        }
        Fault::Misnamed { file } => format!("the name of {file} is not UTF-8: rename the file"),
        Fault::Unbundled(error) | Fault::Unreadable(error) | Fault::SetUp(error) => {
            format!("{error:#}")
        }
    }
}
