//! `submit`: `test`, and then the profile's own command. We log in to no judge.

use super::test::{self, Tester, clipboard};
use crate::block::{self, Rewrite};
use crate::build::Builder;
use crate::report::{Detail, Event, Reporter, Status, Terminal, visible};
use crate::shell::Shell;
use crate::workspace::{Workspace, cases};
use anyhow::{Context, Result, ensure};
use std::process::Command;
use std::time::Instant;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let start = Instant::now();
    terminal.detail = Detail::Debugging;
    let workspace = Workspace::find()?;
    let problem = workspace.named_or_current_problem(args.problem.as_deref())?;
    test::explain_choice("Taking", &problem, terminal);
    let judge = &problem.profile;
    let url = problem.config.url.as_deref();
    let words = judge.submit.as_ref().map(|command| words(command, url, problem.main_rs.as_str()));
    let words = words.transpose().with_context(|| format!("`submit` of {}", judge.name))?;

    let problems = std::slice::from_ref(&problem);
    let workspace =
        super::bundle::declare_all(workspace, problems, Rewrite::UnlessFrozen, terminal)?;
    let builder = Builder::new(&workspace)?;
    let mut reporter = Reporter::new(terminal);
    let passed = Tester::new(&builder, Rewrite::UnlessFrozen)?.test(
        &problem,
        &cases::all(&problem),
        &mut reporter,
    )?;
    reporter.report(Event::Summary { elapsed: start.elapsed() });
    let Some(source) = passed else { return Ok(reporter.status) };
    block::replace_if_frozen(&builder, &problem, terminal)?;

    let Some(words) = words else {
        let place = visible(url.unwrap_or("the judge's page"));
        terminal.good("Paste", format_args!("at {place} ({} has no `submit` key)", judge.name));
        clipboard::copy(&problem, &source, terminal)?;
        return Ok(Status::Passed);
    };
    block::ensure_on_disk(&problem, &source)?;
    block::warn_of_dbg(&problem, &source, terminal);
    terminal.good("Sending", format_args!("{}'s main.rs", problem.name));
    let program = &words[0];
    let exit = Command::new(program).args(&words[1..]).current_dir(&problem.root).status();
    let exit = exit.with_context(|| format!("cannot run `{program}`"))?;
    if !exit.success() {
        terminal.bad("Failed", format_args!("`{program}` ended with {exit}"));
        return Ok(Status::Failed);
    }
    Ok(Status::Passed)
}

/// Splits a command into words, and only then puts in `{url}` and `{file}`.
fn words(command: &str, url: Option<&str>, file: &str) -> Result<Vec<String>> {
    let words = Shell::NATIVE.split(command).context("a quote is not closed")?;
    ensure!(!words.is_empty(), "it is empty");
    ensure!(
        url.is_some() || !command.contains("{url}"),
        "it takes a `url`, and the problem has none"
    );
    let fill = |word: &String| {
        let parts: Vec<_> = word.split("{url}").map(|part| part.replace("{file}", file)).collect();
        parts.join(url.unwrap_or(""))
    };
    Ok(words.iter().map(fill).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_url_and_the_file_stay_single_words() {
        let url = Some("u?a=1&b='{file}' $x");
        for (command, url, expected) in [
            ("oj s {url} {file}", url, "oj|s|u?a=1&b='{file}' $x|a b/{url}.rs"),
            ("\"my oj\" --file={file}", None, "my oj|--file=a b/{url}.rs"),
            ("oj {url}", None, "it takes a `url`, and the problem has none"),
            ("oj \"s", url, "a quote is not closed"),
            (" ", url, "it is empty"),
        ] {
            let found = words(command, url, "a b/{url}.rs");
            assert_eq!(
                found.map_or_else(|error| error.to_string(), |words| words.join("|")),
                expected
            );
        }
    }
}
