//! From what Competitive Companion sent to a problem with its samples.

use super::companion::{CompanionProblem, IoSpec};
use super::import::{Conflicts, Imported, NewCase, import};
use super::names;
use super::scaffold::{self, one_line};
use crate::model::{Problem, ProblemConfig, Role};
use crate::workspace::{Workspace, helpers};
use anyhow::Result;
use cargo_metadata::Package;
use std::num::NonZeroU32;

#[derive(Debug)]
pub struct Received {
    pub problem: Problem,
    pub is_new: bool,
    pub samples: Imported,
    /// Whether it is interactive, and has no interactor yet.
    pub needs_interactor: bool,
}

pub fn receive(task: &CompanionProblem) -> Result<Received> {
    let workspace = Workspace::find()?;
    let config = config(&workspace, task);
    let short_name = workspace.profiles.short_name(&task.url);
    let known = known(&workspace, &config, short_name.as_deref())
        .map(|it| workspace.problem(it))
        .transpose()?;
    let is_new = known.is_none();
    let problem = match known {
        Some(problem) => problem,
        None => {
            let name = names::unused_name(&workspace, short_name.as_ref().unwrap_or(&config.title));
            scaffold::create(&workspace, &name, &config, |_| Ok(()))?.0
        }
    };
    let samples = (1..).zip(&task.tests).map(|(number, sample)| {
        let input = sample.input.clone().into();
        let answer = sample.output.clone().into();
        Ok(NewCase { name: format!("sample-{number}"), input, answer: Some(answer) })
    });
    let samples = import(&workspace, &problem, Conflicts::Reported, samples)?;
    let needs_interactor =
        config.interactive && helpers::find(&problem, Role::Interactor).is_none();
    Ok(Received { problem, is_new, samples, needs_interactor })
}

/// Finds the crate that the workspace has for this page already, even if its table has a slip.
fn known<'a>(
    workspace: &'a Workspace,
    config: &ProblemConfig,
    short_name: Option<&str>,
) -> Option<&'a Package> {
    workspace.packages.iter().find(|package| {
        let [url, title] = ["url", "title"].map(|key| package.metadata["problem"][key].as_str());
        match (short_name, url) {
            (Some(name), Some(url)) => workspace.profiles.short_name(url).as_deref() == Some(name),
            (Some(name), None) => package.name == name && title.is_some(),
            // Some judges show a whole contest at one address, so the title counts too.
            (None, url) => {
                url.map(page) == config.url.as_deref().map(page) && title == Some(&config.title)
            }
        }
    })
}

/// Strips from a URL what makes no difference to the page.
fn page(url: &str) -> &str {
    let place = url.split_once("://").map_or(url, |(_, place)| place);
    place.trim_start_matches("www.").trim_end_matches('/')
}

fn config(workspace: &Workspace, task: &CompanionProblem) -> ProblemConfig {
    let limit = |value: Option<f64>| NonZeroU32::new(value?.ceil() as u32);
    let file_name = |channel: &Option<IoSpec>| channel.as_ref()?.file_name.clone()?.try_into().ok();
    let judge = task.group.split(" - ").next().unwrap_or("");
    let title = Some(one_line(&task.name)).filter(|title| !title.is_empty());
    let profile = workspace.profiles.recognise(&task.url, judge);
    let usual = ProblemConfig::new(title.as_deref().unwrap_or("Untitled"), &profile.name);
    ProblemConfig {
        time_limit_ms: limit(task.time_limit).unwrap_or(usual.time_limit_ms),
        memory_limit_mb: limit(task.memory_limit).unwrap_or(usual.memory_limit_mb),
        url: Some(one_line(&task.url)).filter(|url| !url.is_empty()),
        interactive: task.interactive == Some(true),
        input_file: file_name(&task.input),
        output_file: file_name(&task.output),
        ..usual
    }
}
