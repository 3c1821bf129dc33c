//! Where a build with overflow checks and debug assertions panics.

use super::evaluate::Judge;
use super::outcome::{Outcome, Panic};
use super::verdict::Verdict;
use crate::build::{Build, BuildMode, Builder, source};
use anyhow::Result;
use xtask_runner::Runner;

const PANIC: &str = " panicked at ";

#[derive(Clone, Copy, Debug)]
pub struct PanicFinder<'a> {
    pub judge: &'a Judge<'a>,
    pub builder: &'a Builder<'a>,
    /// The solver's main.rs.
    pub source: &'a str,
}

impl PanicFinder<'_> {
    /// Adds to a WA or an RE the line on which a build with checks panics, if it does.
    pub fn explain(&self, runner: &mut Runner, outcome: &mut Outcome) -> Result<()> {
        if !matches!(outcome.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            return Ok(());
        }
        outcome.panic = self.panic_in(&outcome.run.stderr);
        if outcome.panic.is_none() {
            outcome.panic = self.find(runner, &outcome.input, outcome.expected.as_deref())?;
        }
        Ok(())
    }

    /// Runs a build with checks on an input, and returns its panic if it has one.
    pub fn find(
        &self,
        runner: &mut Runner,
        input: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<Option<Panic>> {
        // The quick build settles most cases. The other is for a large input, or a panic inside std
        // or a library.
        for mode in [BuildMode::Checked, BuildMode::Backtrace] {
            let build = self.builder.compile(self.judge.problem, self.source, mode)?;
            let Build::Ready(solver) = build else { break };
            let mut job = self.judge.job(&solver.program);
            job.env.insert("RUST_BACKTRACE".into(), "1".into());
            let outcome = self.judge.run(runner, &job, input.into(), expected.map(Vec::from))?;
            if let Some(panic) = self.panic_in(&outcome.run.stderr) {
                return Ok(Some(panic));
            }
            if !outcome.run.stderr.contains(PANIC) && !outcome.may_pass_with_higher_limits() {
                break;
            }
        }
        Ok(None)
    }

    fn panic_in(&self, stderr: &str) -> Option<Panic> {
        let problem = self.judge.problem;
        parse(stderr, &problem.relative(&problem.main_rs), self.source)
    }
}

/// Reads the first panic in stderr, at the first line that it gives in the user's own code.
fn parse(stderr: &str, main_rs: &str, source: &str) -> Option<Panic> {
    let (_, report) = stderr.split_once(PANIC)?;
    let with_slashes = report.replace('\\', "/");
    let places = with_slashes.split(main_rs).skip(1);
    let mut lines = places.filter_map(|rest| rest.split(':').nth(1)?.parse::<usize>().ok());
    let (line, code) =
        lines.find_map(|line| Some((line, source::hand_written_line(source, line)?)))?;
    Some(Panic { message: report.lines().nth(1)?.into(), line, code: code.trim().into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_placed_at_the_first_line_of_the_user_s_own() {
        let source = xtask_bundler::HandWritten::of("fn main() {\n    f();\n}\n")
            .unwrap()
            .fill("fn f() {}\n");
        for (report, expected) in [
            ("p/main.rs:2:5:\noverflow", Some("2 f(); overflow")),
            ("p\\main.rs:2:5:\noverflow", Some("2 f(); overflow")),
            ("p\\main.rs:2:5:\ngot \"a\\n\"", Some("2 f(); got \"a\\n\"")),
            ("p/main.rs:6:1:\nin f\n at ./p/main.rs:6:1\n at ./p/main.rs:2:5", Some("2 f(); in f")),
            ("/rustc/vec.rs:9:1:\nin std\n at p/main.rs:1:9", Some("1 fn main() { in std")),
            ("p/main.rs:6:1:\nonly in the block", None),
            ("p/main.rs:99:1:\npast the end", None),
        ] {
            let panic =
                parse(&format!("noise\nthread 'main' panicked at {report}"), "p/main.rs", &source);
            let found =
                panic.map(|panic| format!("{} {} {}", panic.line, panic.code, panic.message));
            assert_eq!(found.as_deref(), expected, "{report}");
        }
    }
}
