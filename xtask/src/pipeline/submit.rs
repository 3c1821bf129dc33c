//! `test`, and then the profile's own command. We log in to no judge.

use super::prepare::Pipeline;
use super::save::save;
use super::status::Status;
use super::test;
use crate::build::is_same_source;
use crate::judge::Pool;
use crate::report::{Reporter, TestEvent, VerifyEvent};
use crate::shell::Shell;
use crate::workspace::{Problem, cases, files};
use anyhow::{Context, Result, ensure};
use std::process::Command;
use std::time::Instant;

pub fn submit(pipeline: &Pipeline, problem: &Problem, reporter: &mut Reporter) -> Result<Status> {
    let start = Instant::now();
    let url = problem.config.url.as_deref();
    let words = problem.profile.submit.as_ref().map(|it| words(it, url, problem.main_rs.as_str()));
    let words =
        words.transpose().with_context(|| format!("`submit` of {}", problem.profile.name))?;

    let listing = cases::choose(problem, None).expect("no case was asked for");
    let mut pool = Pool::new(&pipeline.cancel)?;
    let tested = test::run(pipeline, problem, &listing, save, &mut pool, reporter)?;
    reporter.tell(VerifyEvent::Summary(start.elapsed()));
    let Some(source) = tested.passing_source else { return Ok(tested.status) };

    let Some(words) = words else {
        reporter.tell(TestEvent::NoSubmitCommand(problem));
        reporter.copy(problem, &source)?;
        return Ok(Status::Passed);
    };
    let is_as_tested = is_same_source(&files::read_source(&problem.main_rs)?, &source);
    ensure!(is_as_tested, "main.rs was saved while it was tested; run this again");
    reporter.tell(TestEvent::Submitting(problem, &source));
    let exit = Command::new(&words[0]).args(&words[1..]).current_dir(&problem.root).status();
    let exit = exit.with_context(|| format!("cannot run `{}`", words[0]))?;
    if exit.success() {
        return Ok(Status::Passed);
    }
    reporter.tell(TestEvent::SubmitFailed(&words[0], exit));
    Ok(Status::Failed)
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
        let parts: Vec<_> = word.split("{url}").map(|it| it.replace("{file}", file)).collect();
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
            assert_eq!(found.map_or_else(|it| it.to_string(), |it| it.join("|")), expected);
        }
    }
}
