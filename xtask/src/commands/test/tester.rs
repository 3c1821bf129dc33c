//! One test of one problem: a new block, the cases with checks on, and then the judge's verdict.

use super::checked;
use crate::block::{self, Bundle, Rewrite};
use crate::build::{Build, BuildMode, Builder, source};
use crate::commands::bundle::add_judge_crates;
use crate::commands::verify::{Verdicts, announce};
use crate::judge::panics::PanicFinder;
use crate::judge::{Judge, Pool};
use crate::report::{Event, Evidence, Reporter, Rerun, Status};
use crate::workspace::cases::Listing;
use crate::workspace::{Fault, Problem};
use anyhow::Result;
use std::thread;

/// This much stderr is enough for any debugging, and an endless loop does not fill the memory.
const STDERR_KEPT: usize = 128 << 10;

#[derive(Debug)]
pub struct Tester<'a> {
    builder: &'a Builder<'a>,
    pool: Pool,
    rewrite: Rewrite,
}

impl<'a> Tester<'a> {
    pub fn new(builder: &'a Builder, rewrite: Rewrite) -> Result<Self> {
        Ok(Self { builder, pool: Pool::new(&builder.cancel)?, rewrite })
    }

    /// Returns the text to submit, if it ran on every case and nothing has failed.
    pub fn test(
        &mut self,
        problem: &Problem,
        listing: &Listing,
        reporter: &mut Reporter,
    ) -> Result<Option<String>> {
        let builder = self.builder;
        let may_write = self.rewrite.allows(problem);
        announce(problem, listing, reporter);
        // Even a watcher that leaves main.rs alone does this, or the editor would not know the crates.
        if Rewrite::UnlessFrozen.allows(problem) {
            add_judge_crates(builder, problem, reporter.terminal);
        }
        block::explain_if_frozen(builder, problem, reporter.terminal);
        let mut bundle = Bundle::read(builder, problem)?;
        thread::scope(|scope| {
            // The judge's build takes the longest, so it starts first. It has a lower priority than
            // the build with checks, which can show a failure sooner.
            let cancel_prebuild = builder.cancel.child();
            let prebuild = bundle.prebuild_submission(cancel_prebuild.clone());
            let prebuild = scope.spawn(|| {
                xtask_runner::lower_thread_priority();
                prebuild();
            });
            let judge = scope.spawn(|| Judge::new(builder, problem));

            let with_checks = bundle.compile(BuildMode::Checked)?;
            with_checks.warn(reporter.terminal);
            if may_write {
                bundle.write(&with_checks, reporter.terminal)?;
            }
            if let Build::Ready(compiled) = &with_checks.build {
                let mut warnings = Evidence::new(reporter.terminal.detail);
                warnings.compiler(&compiled.warnings).print(reporter.terminal);
            }

            let mut judge = judge.join().expect("no build panics")?;
            judge.keep_stderr(STDERR_KEPT);
            let verdicts = Verdicts {
                judge: &judge,
                listing,
                rerun: Rerun { command: "test", args: Vec::new() },
                explains_failures: true,
                panics: Some(PanicFinder { judge: &judge, builder, source: &with_checks.text }),
            };
            if !checked::passes(&verdicts, &with_checks.build, &mut self.pool, reporter)? {
                cancel_prebuild.cancel();
                if !with_checks.build.has_failed() {
                    report_output_hazards(problem, &with_checks.text, reporter);
                }
                return Ok(None);
            }

            prebuild.join().expect("no build panics");
            let submission = bundle.submission()?;
            // The two texts differ if only one of the builds needs whole libraries.
            if may_write {
                bundle.write(&submission, reporter.terminal)?;
            }
            verdicts.run_and_report(&submission.build, &mut self.pool, reporter)?;
            report_output_hazards(problem, &submission.text, reporter);
            reporter
                .report(Event::Finished { problem, size: Some(problem.measure(&submission.text)) });
            let has_passed = reporter.status <= Status::Unanswered && listing.others.is_empty();
            Ok(has_passed.then_some(submission.text))
        })
    }
}

/// The cases may all miss the branch on which the output goes wrong, so this fails whatever they say.
fn report_output_hazards(problem: &Problem, text: &str, reporter: &mut Reporter) {
    for hazard in source::solver_hazards(problem, text) {
        reporter.fault(&problem.name, &Fault::new(hazard));
    }
}
