//! What a build with overflow checks and debug assertions can tell.

use super::Judge;
use crate::build::BuildMode;
use crate::model::{Failure, Outcome, Panic, Verdict};
use anyhow::Result;
use xtask_runner::Runner;

const PANIC: &str = " panicked at ";

/// Whether a checked build failed only for lack of room, which says nothing of the submission.
pub fn is_inconclusive(outcome: &Outcome) -> bool {
    match &outcome.failure {
        Some(Failure::Deadlock(_)) | None => false,
        Some(Failure::Stack(_) | Failure::ThreadStack) => true,
        Some(failure) => failure.is_exhaustion(),
    }
}

impl Judge<'_> {
    /// Adds to a failed outcome the line of `source` on which a build with checks panics, if it does.
    pub fn find_panic(
        &self,
        runner: &mut Runner,
        source: &str,
        outcome: &mut Outcome,
    ) -> Result<()> {
        if !matches!(outcome.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            return Ok(());
        }
        let main_rs = self.problem.relative(&self.problem.main_rs);
        outcome.panic = match panic_in(&outcome.run.stderr, &main_rs, source) {
            None => self.panic_on(runner, source, &outcome.input, outcome.expected.as_deref())?,
            panic => panic,
        };
        Ok(())
    }

    /// Where a build of `source` with checks panics on this input, if it does.
    pub fn panic_on(
        &self,
        runner: &mut Runner,
        source: &str,
        input: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<Option<Panic>> {
        let main_rs = self.problem.relative(&self.problem.main_rs);
        // The quick build settles most cases. The other is for a large input, or a panic inside std
        // or a library.
        for mode in [BuildMode::Checked, BuildMode::Backtrace] {
            let Ok(solver) = self.builder.alone(self.problem, source, mode)? else { break };
            let mut job = self.job(&solver, b"");
            job.env.insert("RUST_BACKTRACE".into(), "1".into());
            let outcome = self.evaluate_job(runner, &job, input.into(), expected.map(Vec::from))?;
            if let Some(panic) = panic_in(&outcome.run.stderr, &main_rs, source) {
                return Ok(Some(panic));
            }
            if !outcome.run.stderr.contains(PANIC) && !is_inconclusive(&outcome) {
                break;
            }
        }
        Ok(None)
    }
}

/// The first panic in stderr, at the first line that it gives in the user's own code.
fn panic_in(stderr: &str, main_rs: &str, source: &str) -> Option<Panic> {
    let (_, report) = stderr.split_once(PANIC)?;
    let report = report.replace('\\', "/");
    let places = report.split(main_rs).skip(1);
    let mut lines = places.filter_map(|rest| rest.split(':').nth(1)?.parse::<usize>().ok());
    let line = lines.find(|&line| !xtask_bundler::is_generated(source, line))?;
    let code = source.lines().nth(line.checked_sub(1)?)?.trim().into();
    Some(Panic { message: report.lines().nth(1)?.into(), line, code })
}
