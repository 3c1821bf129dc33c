//! From what Competitive Companion sent to a problem with its samples.

use super::companion::{CompanionProblem, IoSpec};
use crate::commands::new::names;
use crate::commands::new::scaffold::{self, one_line};
use crate::workspace::import::{Conflicts, Imported, NewCase, import};
use crate::workspace::{Problem, ProblemConfig, Role, Workspace, helpers};
use anyhow::Result;
use std::num::NonZeroU32;

#[derive(Debug)]
pub struct Received {
    pub problem: Problem,
    pub is_new: bool,
    pub samples: Imported,
    /// Whether it is interactive, and has no interactor yet.
    pub needs_interactor: bool,
}

pub fn receive(sent: &CompanionProblem) -> Result<Received> {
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
    let is_new = existing.is_none();
    let (problem, samples) = match existing {
        Some(package) => {
            let problem = workspace.problem(package)?;
            let samples = add_samples(&problem)?;
            (problem, samples)
        }
        None => {
            let name = names::unused_name(&workspace, &config);
            scaffold::create(&workspace, &name, &config, add_samples)?
        }
    };
    let needs_interactor =
        config.interactive && helpers::find(&problem, Role::Interactor).is_none();
    Ok(Received { problem, is_new, samples, needs_interactor })
}

fn config(workspace: &Workspace, sent: &CompanionProblem) -> ProblemConfig {
    let limit = |value: Option<f64>| NonZeroU32::new(value?.ceil() as u32);
    let file_name = |channel: &Option<IoSpec>| channel.as_ref()?.file_name.clone()?.try_into().ok();
    let judge = sent.group.split(" - ").next().unwrap_or("");
    let title = Some(one_line(&sent.name)).filter(|title| !title.is_empty());
    let profile = workspace.profiles.recognise(&sent.url, judge);
    let usual = ProblemConfig::new(title.as_deref().unwrap_or("Untitled"), &profile.name);
    ProblemConfig {
        time_limit_ms: limit(sent.time_limit).unwrap_or(usual.time_limit_ms),
        memory_limit_mb: limit(sent.memory_limit).unwrap_or(usual.memory_limit_mb),
        url: Some(one_line(&sent.url)).filter(|url| !url.is_empty()),
        interactive: sent.interactive == Some(true),
        input_file: file_name(&sent.input),
        output_file: file_name(&sent.output),
        ..usual
    }
}
