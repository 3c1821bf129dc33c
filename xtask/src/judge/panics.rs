//! Where a build with overflow checks and debug assertions panics.

use super::evaluate::Judge;
use super::hints;
use super::outcome::{Outcome, Panic};
use super::verdict::Verdict;
use crate::build::{Build, BuildMode, Builder, Source, source};
use anyhow::Result;
use camino::Utf8Path;
use xtask_runner::Runner;

pub(super) const PANIC: &str = " panicked at ";

#[derive(Clone, Copy, Debug)]
pub struct PanicFinder<'a> {
    pub judge: &'a Judge<'a>,
    builder: &'a Builder<'a>,
    pub source: &'a Source,
    /// The first of these that compiles and ends within its limits decides.
    modes: &'static [BuildMode],
    /// The digests of the inputs on which the first build has ended with no panic.
    clean_inputs: &'a [u64],
}

#[derive(Debug)]
pub enum CheckedRun {
    Clean,
    Panics(Panic),
    /// No build with checks compiles and ends within its limits.
    Unfinished,
}

impl<'a> PanicFinder<'a> {
    /// Searches builds of the submission, for inputs on which that ends within its limits.
    pub fn new(judge: &'a Judge, builder: &'a Builder, source: &'a Source) -> Self {
        let modes = &[BuildMode::Checked, BuildMode::OverflowChecked];
        Self { judge, builder, source, modes, clean_inputs: &[] }
    }

    /// Searches only for the place of a panic that the first build has had, which needs no block.
    pub fn in_first_build(self) -> Self {
        Self { modes: &[BuildMode::FirstWithBacktrace], ..self }
    }

    pub fn trusting(self, clean_inputs: &'a [u64]) -> Self {
        Self { clean_inputs, ..self }
    }

    /// Adds to an outcome the line on which a build with checks panics, if it does. That makes an RE
    /// of an output that nothing has refused.
    pub fn check(&self, runner: &mut Runner, outcome: &mut Outcome) -> Result<()> {
        let is_refused = outcome.verdict.fails();
        // A build with checks would only take longer to go over a limit too.
        let is_over_limit = outcome.run.exceeded.is_some() || outcome.may_pass_with_higher_limits();
        // A program that panics with no checks too, and still passes, may mean to.
        if is_over_limit || !is_refused && has_panicked(outcome) {
            return Ok(());
        }
        outcome.panic = self.panic_in(&outcome.run.stderr).filter(|panic| panic.place.is_some());
        if outcome.panic.is_some() {
            return Ok(());
        }
        match self.find(runner, &outcome.input, outcome.expected.as_deref())? {
            CheckedRun::Clean => {}
            CheckedRun::Panics(panic) => {
                if !is_refused {
                    outcome.verdict = Verdict::RuntimeError;
                    outcome.hint = hints::for_overflow(&panic);
                }
                outcome.panic = Some(panic);
            }
            CheckedRun::Unfinished => outcome.is_unchecked = true,
        }
        Ok(())
    }

    /// Runs a build with checks on an input.
    pub fn find(
        &self,
        runner: &mut Runner,
        input: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<CheckedRun> {
        if self.clean_inputs.contains(&xtask_text::digest(input)) {
            return Ok(CheckedRun::Clean);
        }
        for &mode in self.modes {
            let Some(outcome) = self.run(runner, mode, input, expected)? else { continue };
            if let Some(panic) = self.panic_in(&outcome.run.stderr) {
                return Ok(CheckedRun::Panics(panic));
            }
            if outcome.run.exceeded.is_none() && !outcome.may_pass_with_higher_limits() {
                return Ok(CheckedRun::Clean);
            }
        }
        Ok(CheckedRun::Unfinished)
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
        // To read a backtrace takes time, which the first build's short limit may not have left.
        job.limits.time = job.limits.time.max(self.judge.problem.limits().time);
        let line_ends = self.judge.line_ends_for(&job);
        self.judge
            .run(runner, &job, line_ends, input.into(), expected.map(Vec::from), None)
            .map(Some)
    }

    fn panic_in(&self, stderr: &str) -> Option<Panic> {
        let problem = self.judge.problem;
        let main_rs = problem.main_rs_for_builds();
        let mut panic = parse(stderr, &main_rs, &self.source.text)?;
        if let Some((file, line, column)) = location(stderr) {
            if file.replace('\\', "/") == main_rs {
                panic.in_library = self.source.place_in_library(problem, line, column);
            } else if Utf8Path::new(file).is_file() {
                panic.in_library = Some(format!("{}:{line}", problem.relative(file.into())));
            }
        }
        Some(panic)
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
    Some(Panic {
        message: report.lines().nth(1).unwrap_or_default().into(),
        place,
        in_library: None,
    })
}

/// Reads the file, the line and the column that the first panic gives for itself.
fn location(stderr: &str) -> Option<(&str, usize, usize)> {
    let place = stderr.split_once(PANIC)?.1.lines().next()?.strip_suffix(':')?;
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    Some((file, line.parse().ok()?, column.parse().ok()?))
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
            let Panic { message, place, .. } = panic.unwrap();
            let found = place.map(|(line, code)| format!("{line} {code} {message}"));
            assert_eq!(found.as_deref(), expected, "{report}");
        }
    }
}
