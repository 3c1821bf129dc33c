//! `submit`: `test`, and then the profile's own command. We log in to no judge.

use super::bundle::add_all_missing_crates;
use super::test::{self, Tester, clipboard, held_back};
use crate::block::{self, Bundle, Rewrite};
use crate::build::{Build, Builder, source};
use crate::report::{Detail, Event, Reporter, Status, Terminal, visible};
use crate::shell::{Shell, xtask_command};
use crate::workspace::{ChosenBy, Fault, Problem, ProblemStatus, Workspace, cases};
use anyhow::{Context, Result, bail, ensure};
use std::process::Command;
use std::slice;
use std::time::{Duration, Instant};

/// Files that were saved within this time of each other were saved by a tool, in an order of its own.
const AT_ONCE: Duration = Duration::from_secs(1);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
    /// Run no case: hand main.rs over if it compiles for its judge
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    terminal.detail = Detail::Debugging;
    let workspace = Workspace::find()?;
    let problem = workspace.named_or_current_problem(args.problem.as_deref())?;
    ensure_meant(args, &workspace, &problem)?;
    test::explain_choice("Taking", &problem, terminal);
    let judge = &problem.profile;
    let url = problem.config.url.as_deref();
    let lacks_url =
        url.is_none() && judge.submit.as_ref().is_some_and(|command| command.contains("{url}"));
    ensure!(
        !lacks_url,
        "`submit` of {} takes a URL: {}",
        judge.name,
        xtask_command(["set", &problem.name, "url=URL"])
    );
    let words = judge.submit.as_ref().map(|command| words(command, url, problem.main_rs.as_str()));
    let words =
        words.transpose().with_context(|| format!("`submit` of {} in Cargo.toml", judge.name))?;

    let workspace = add_all_missing_crates(
        workspace,
        slice::from_ref(&problem),
        Rewrite::UnlessFrozen,
        terminal,
    )?;
    let builder = Builder::new(&workspace)?;
    let mut reporter = Reporter::new(terminal);
    let source = if args.force {
        compile(&builder, &problem, &mut reporter)?
    } else {
        test(&builder, &problem, &mut reporter)?
    };
    let Some(source) = source else { return Ok(reporter.status.max(Status::Failed)) };
    block::replace_if_frozen(&builder, &problem, terminal, |terminal| match words {
        Some(words) => send(&words, &problem, &source, terminal),
        None => copy(&problem, &source, terminal),
    })
}

/// A submission cannot be undone, so a problem that was not named must be beyond doubt.
fn ensure_meant(args: &Args, workspace: &Workspace, problem: &Problem) -> Result<()> {
    let name = &problem.name;
    let submit = xtask_command(["submit", name].into_iter().chain(args.force.then_some("--force")));
    if problem.chosen_by != ChosenBy::Name && problem.config.status == ProblemStatus::Accepted {
        bail!("{name} is accepted already; name the problem that you mean, as in `{submit}`");
    }
    if problem.chosen_by == ChosenBy::LastSave
        && let Some(other) = workspace.saved_at_same_time(problem, AT_ONCE)?
    {
        bail!(
            "{name} and {other} were saved at once; name the one that you mean, as in `{submit}`"
        );
    }
    if problem.chosen_by == ChosenBy::Letter
        && let Some(other) = workspace.rival_of_latest_contest(AT_ONCE)?
    {
        bail!(
            "that letter may be in the contest of {name} or of {other}; give the whole name, as in `{submit}`"
        );
    }
    Ok(())
}

/// Returns the text to submit, if a case has passed and none has failed.
fn test(builder: &Builder, problem: &Problem, reporter: &mut Reporter) -> Result<Option<String>> {
    let start = Instant::now();
    let mut tester = Tester::new(builder, Rewrite::UnlessFrozen)?;
    let passed = tester.test(problem, &cases::all(problem), reporter).unwrap_or_else(|error| {
        reporter.fault(&problem.name, &Fault::in_set_up(error));
        None
    });
    reporter.report(Event::Summary { elapsed: start.elapsed() });
    if passed.is_some() && reporter.results.totals().passed > 0 {
        return Ok(passed);
    }
    held_back::not_sent(problem, reporter);
    Ok(None)
}

/// Returns the text to submit, if the judge would compile it.
fn compile(
    builder: &Builder,
    problem: &Problem,
    reporter: &mut Reporter,
) -> Result<Option<String>> {
    let bundle = Bundle::read(builder, problem)?;
    let fresh = bundle.compile()?;
    fresh.warn(reporter.terminal);
    if let Build::Failed(error) = &fresh.submission(problem) {
        reporter.report(Event::CompileError { problem, error, cases: &[] });
        return Ok(None);
    }
    if Rewrite::UnlessFrozen.allows(problem) {
        bundle.write(&fresh, reporter.terminal)?;
    }
    reporter.terminal.warn(
        "Forced",
        format_args!("{} compiles for its judge, and no case was run", problem.name),
    );
    for hazard in source::solver_hazards(problem, &fresh.source.text) {
        reporter.terminal.warn("Warning", hazard.replace('\n', "; "));
    }
    Ok(Some(fresh.source.text))
}

fn copy(problem: &Problem, source: &str, terminal: &mut Terminal) -> Result<Status> {
    let judge = &problem.profile;
    let mut place = visible(problem.config.url.as_deref().unwrap_or("the judge's page"));
    if let Some(edition) = judge.other_edition {
        place += &format!(", as Rust {edition}");
    }
    terminal.good("Paste", format_args!("at {place} ({} has no `submit` key)", judge.name));
    clipboard::copy(problem, source, terminal)?;
    Ok(Status::Passed)
}

fn send(
    words: &[String],
    problem: &Problem,
    source: &str,
    terminal: &mut Terminal,
) -> Result<Status> {
    block::ensure_on_disk(problem, source)?;
    block::warn_of_dbg(problem, source, terminal);
    terminal.good("Sending", format_args!("{}'s main.rs", problem.name));
    let program = &words[0];
    let exit = Command::new(program).args(&words[1..]).current_dir(&problem.root).status();
    let exit = exit.with_context(|| {
        format!("cannot run `{program}`; install it, or change `submit` in Cargo.toml")
    })?;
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
