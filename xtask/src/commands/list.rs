//! `list`: one line for each problem.

use crate::report::words::count;
use crate::report::{Status, Terminal, visible};
use crate::workspace::{Problem, Selection, Workspace, cases};
use anyhow::Result;
use serde_json::json;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let Selection { mut problems, unsolved, unreadable } =
        Workspace::find()?.select(&args.problems)?;
    problems.extend(unsolved);
    problems.sort_by(|a, b| natord::compare(&a.name, &b.name));
    let name_width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
    let judge_width = problems.iter().map(|problem| problem.config.judge.len()).max().unwrap_or(0);
    for problem @ Problem { name, config, .. } in &problems {
        let status = json!(config.status);
        let status = status.as_str().unwrap_or_default();
        let cases = count(cases::list(problem).cases.len(), "case");
        let [judge, title] = [&config.judge, &config.title].map(visible);
        terminal.say(format_args!(
            "{name:name_width$}  {status:8}  {judge:judge_width$}  {cases:9}  {title}"
        ));
    }
    for (_, error) in &unreadable {
        terminal.error(error);
    }
    Ok(if unreadable.is_empty() { Status::Passed } else { Status::SetUpIsWrong })
}
