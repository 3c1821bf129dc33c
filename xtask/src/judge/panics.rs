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
        outcome.panic = self.panic_in(&outcome.run.stderr).filter(|panic| panic.place.is_some());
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
        let mut unplaced = None;
        // The quick build settles most cases. The other is for a large input, or a panic inside std
        // or a library.
        for mode in [BuildMode::Checked, BuildMode::Backtrace] {
            let Some(outcome) = self.run(runner, mode, input, expected)? else { break };
            match self.panic_in(&outcome.run.stderr) {
                Some(panic) if panic.place.is_some() => return Ok(Some(panic)),
                Some(panic) => unplaced = Some(panic),
                None if outcome.may_pass_with_higher_limits() => {}
                None => break,
            }
        }
        Ok(unplaced)
    }

    /// Tells whether the judge's build of the solver gives this output.
    pub fn is_output_of_solver(
        &self,
        runner: &mut Runner,
        input: &[u8],
        output: &[u8],
    ) -> Result<bool> {
        let outcome = self.run(runner, BuildMode::Submission, input, Some(output))?;
        Ok(outcome.is_some_and(|outcome| outcome.verdict.passes()))
    }

    /// Returns `None` if the build does not compile.
    fn run(
        &self,
        runner: &mut Runner,
        mode: BuildMode,
        input: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<Option<Outcome>> {
        let build = self.builder.compile(self.judge.problem, self.source, mode)?;
        let Build::Ready(solver) = build else { return Ok(None) };
        let mut job = self.judge.job(&solver.program);
        job.env.insert("RUST_BACKTRACE".into(), "1".into());
        let line_ends = self.judge.line_ends_for(&job);
        self.judge
            .run(runner, &job, line_ends, input.into(), expected.map(Vec::from), None)
            .map(Some)
    }

    fn panic_in(&self, stderr: &str) -> Option<Panic> {
        let problem = self.judge.problem;
        parse(stderr, &problem.relative(&problem.main_rs), self.source)
    }
}

/// Tells whether a solver panicked, even in a thread whose end it ignored.
pub fn has_panicked(outcome: &Outcome) -> bool {
    outcome.run.stderr.contains(PANIC)
}

/// Reads the first panic in stderr, at the first line that it gives in the user's own code.
fn parse(stderr: &str, main_rs: &str, source: &str) -> Option<Panic> {
    let (_, report) = stderr.split_once(PANIC)?;
    let with_slashes = report.replace('\\', "/");
    let places = with_slashes.split(main_rs).skip(1);
    let mut lines = places.filter_map(|rest| rest.split(':').nth(1)?.parse::<usize>().ok());
    let place =
        lines.find_map(|line| Some((line, source::hand_written_line(source, line)?.trim().into())));
    Some(Panic { message: report.lines().nth(1).unwrap_or_default().into(), place })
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
            let Panic { message, place } = panic.unwrap();
            let found = place.map(|(line, code)| format!("{line} {code} {message}"));
            assert_eq!(found.as_deref(), expected, "{report}");
        }
    }
}
