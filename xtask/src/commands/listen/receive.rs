//! From what Competitive Companion sent to a problem with its samples.

use super::companion::{CompanionProblem, IoSpec};
use super::resent;
use crate::commands::import::print_conflict;
use crate::commands::new::{names, print_next_steps, scaffold};
use crate::report::words::count;
use crate::report::{Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::import::{Conflicts, NewCase, import};
use crate::workspace::{
    ChosenBy, FileName, Problem, ProblemConfig, Role, Workspace, helpers, one_line,
};
use anyhow::Result;
use std::num::NonZeroU32;

/// Makes the problem, or gives the one that is there already any new samples and limits.
pub fn store(sent: &CompanionProblem, terminal: &mut Terminal) -> Result<()> {
    let workspace = Workspace::find()?;
    let config = config(&workspace, sent);
    let add_samples = |problem: &Problem| {
        let samples = (1..).zip(&sent.tests).map(|(number, sample)| {
            let input = sample.input.clone().into();
            let answer = sample.output.clone().into();
            Ok(NewCase { name: format!("sample-{number}"), input, answer: Some(answer) })
        });
        import(&workspace, problem, Conflicts::Reported, samples)
    };
    let existing = names::existing(&workspace, &config);
    let (label, problem, samples) = match existing {
        Some(package) => {
            let problem = workspace.problem(package, ChosenBy::Name)?;
            let samples = add_samples(&problem)?;
            ("Kept", problem, samples)
        }
        None => {
            let name = names::unused_name(&workspace, &config);
            let (problem, samples) = scaffold::create(&workspace, &name, &config, add_samples)?;
            ("Created", problem, samples)
        }
    };

    let dir = problem.relative(&problem.dir);
    let title = visible(&problem.config.title);
    terminal.good(
        label,
        format_args!("{dir} for {title}, with {}", count(samples.added, "new sample")),
    );
    if existing.is_some() {
        resent::update(&workspace, &problem, &config, &samples, terminal)?;
    }
    for (new, known) in &samples.conflicts {
        print_conflict(new, known, terminal);
    }
    if config.interactive && helpers::find(&problem, Role::Interactor).is_none() {
        let add = xtask_command(["add", &problem.name, "interactor"]);
        terminal.warn(
            "Warning",
            format_args!("it is interactive, so its cases need an interactor: {add}"),
        );
        terminal.more("a sample is a dialogue, so rewrite its .in as the interactor's secret");
    }
    print_next_steps("Next", &problem, terminal);
    Ok(())
}

fn config(workspace: &Workspace, sent: &CompanionProblem) -> ProblemConfig {
    let judge = sent.group.split(" - ").next().unwrap_or("");
    let profile = workspace.profiles.recognise(&sent.url, judge);
    let title = one_line(&sent.name);
    let url = one_line(&sent.url);
    let usual =
        ProblemConfig::new(if title.is_empty() { "Untitled" } else { &title }, &profile.name);
    ProblemConfig {
        time_limit_ms: limit(sent.time_limit_ms).unwrap_or(usual.time_limit_ms),
        memory_limit_mb: limit(sent.memory_limit_mb).unwrap_or(usual.memory_limit_mb),
        url: if url.is_empty() { None } else { Some(url) },
        interactive: sent.interactive == Some(true),
        input_file: sent.input.as_ref().and_then(file_name),
        output_file: sent.output.as_ref().and_then(file_name),
        ..usual
    }
}

fn limit(value: Option<f64>) -> Option<NonZeroU32> {
    NonZeroU32::new(value?.ceil() as u32)
}

fn file_name(spec: &IoSpec) -> Option<FileName> {
    spec.file_name.clone()?.try_into().ok()
}
