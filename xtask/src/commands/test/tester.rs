//! One test of one problem: the cases on the first build, and then the judge's verdict.

use super::first_run::{FirstFailure, FirstRun};
use crate::block::{self, Bundle, Rewrite};
use crate::build::{Build, BuildMode, Builder, Source, source};
use crate::commands::verify::{Verdicts, announce};
use crate::judge::panics::PanicFinder;
use crate::judge::{CaseResult, Judge, Outcome, Pool, Verdict};
use crate::report::{Event, Evidence, Reporter, Rerun, Status, Terminal, visible};
use crate::workspace::cases::Listing;
use crate::workspace::{Case, Fault, Problem, files};
use anyhow::Result;
use std::slice;
use std::thread::{self, Scope};
use xtask_runner::CancelToken;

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
        announce(problem, listing, reporter);
        let cancel_prebuild = self.builder.cancel.child();
        thread::scope(|scope| {
            let passed = self.build_and_run(scope, &cancel_prebuild, problem, listing, reporter);
            cancel_prebuild.cancel();
            passed
        })
    }

    fn build_and_run<'scope>(
        &mut self,
        scope: &'scope Scope<'scope, '_>,
        cancel_prebuild: &'scope CancelToken,
        problem: &'scope Problem,
        listing: &Listing,
        reporter: &mut Reporter,
    ) -> Result<Option<String>>
    where
        'a: 'scope,
    {
        let builder = self.builder;
        let text = files::read_source(&problem.main_rs)?;
        let on_disk = Source::on_disk(text.clone());
        // The judge's build takes the longest, so it starts at once. It has a lower priority than
        // the first build, which can show a failure sooner.
        let bundle = scope.spawn(move || -> Result<Bundle> {
            xtask_runner::lower_thread_priority();
            let bundle = Bundle::new(builder, problem, text)?;
            scope.spawn(bundle.prebuild(cancel_prebuild.clone()));
            Ok(bundle)
        });
        let judge = scope.spawn(move || Judge::new(builder, problem));
        let first_build = builder.compile(problem, &on_disk, BuildMode::First);
        let mut judge = judge.join().expect("no build panics")?;
        judge.keep_stderr(STDERR_KEPT);

        let mut first_run = FirstRun::default();
        if let Ok(Build::Ready(compiled)) = &first_build {
            let terminal = &mut *reporter.terminal;
            Evidence::new(terminal.detail).compiler(&compiled.warnings).print(terminal);
            if judge.missing_interactor().is_none() {
                let panics = PanicFinder::new(&judge, builder, &on_disk).in_first_build();
                first_run = FirstRun::run(
                    &compiled.program,
                    panics,
                    &listing.cases,
                    &mut self.pool,
                    terminal,
                )?;
            }
        }
        let bundle = bundle.join().expect("no build panics");
        if let Some(failure) = &first_run.failure {
            let mut passes_at_judge = false;
            if let Ok(bundle) = &bundle {
                passes_at_judge = self.passes_at_judge(failure, &judge, bundle)?;
                self.hint_at_wrapping(failure, &judge, bundle, reporter.terminal)?;
            }
            if !passes_at_judge {
                first_run.record(problem, reporter);
                listing.withdraw_pending()?;
                self.finish_after_failure(problem, &bundle?, reporter)?;
                return Ok(None);
            }
            explain_difference(reporter.terminal);
        }

        // The compiler explains a library's unclosed bracket or missing file better than the bundler does.
        if let (Err(_), Ok(Build::Failed(error))) = (&bundle, &first_build)
            && error.is_in_library
        {
            reporter.report(Event::CompileError { problem, error, cases: &listing.cases });
            return Ok(None);
        }
        let bundle = bundle?;
        let fresh = bundle.compile()?;
        block::explain_if_frozen(builder, problem, reporter.terminal);
        fresh.warn(reporter.terminal);
        if !fresh.build.has_failed() {
            explain_if_failed(&first_build, reporter.terminal);
        }
        if self.rewrite.allows(problem) {
            bundle.write(&fresh, reporter.terminal)?;
        }
        let panics =
            PanicFinder::new(&judge, builder, &fresh.source).trusting(&first_run.clean_inputs);
        let verdicts = Verdicts {
            judge: &judge,
            listing,
            rerun: Rerun::TEST,
            checks_every_case: true,
            panics: Some(panics),
        };
        reporter.hold_if_many(&listing.cases);
        verdicts.run_and_report(&fresh.submission(problem), &mut self.pool, reporter)?;
        let text = fresh.source.text;
        if !fresh.build.has_failed() {
            report_output_hazards(problem, &text, reporter);
            reporter.report(Event::Finished { problem, size: Some(problem.measure(&text)) });
        }
        let has_passed = reporter.status <= Status::Unanswered && listing.others.is_empty();
        Ok(has_passed.then_some(text))
    }

    /// Tells whether the failure is only the first build's. A panic is what the checks are for, and
    /// always stands.
    fn passes_at_judge(
        &mut self,
        failure: &FirstFailure,
        judge: &Judge,
        bundle: &Bundle,
    ) -> Result<bool> {
        if failure.has_panicked || !bundle.may_differ_from_first_build() {
            return Ok(false);
        }
        Ok(self.verdict_at_judge(judge, bundle, failure.case)?.is_some_and(Verdict::passes))
    }

    /// An overflow is likely to be meant only if the output is not wrong.
    fn hint_at_wrapping(
        &mut self,
        failure: &FirstFailure,
        judge: &Judge,
        bundle: &Bundle,
        terminal: &mut Terminal,
    ) -> Result<()> {
        if let Some(hint) = &failure.overflow_hint
            && let Some(verdict) = self.verdict_at_judge(judge, bundle, failure.case)?
            && !verdict.fails()
        {
            let case = visible(&failure.case.name);
            terminal
                .warn("Hint", format_args!("with no checks, {case} is {}; {hint}", verdict.code()));
        }
        Ok(())
    }

    fn verdict_at_judge(
        &mut self,
        judge: &Judge,
        bundle: &Bundle,
        case: &Case,
    ) -> Result<Option<Verdict>> {
        let Build::Ready(solver) = bundle.compile()?.build else { return Ok(None) };
        let verdict = |_: &mut _, _, outcome: Outcome| Ok(outcome.verdict);
        judge.run_cases(
            &mut self.pool,
            &solver.program,
            slice::from_ref(case),
            verdict,
            |results| {
                Ok(match results.next().transpose()? {
                    Some(CaseResult::Judged(verdict)) => Some(verdict),
                    _ => None,
                })
            },
        )
    }

    /// The verdict has been shown. This waits for the judge's build only if there is a block to write.
    fn finish_after_failure(
        &self,
        problem: &Problem,
        bundle: &Bundle,
        reporter: &mut Reporter,
    ) -> Result<()> {
        block::explain_if_frozen(self.builder, problem, reporter.terminal);
        if !self.rewrite.allows(problem) || bundle.may_be_fresh() {
            bundle.warn(reporter.terminal);
        } else if let Some(fresh) = block::compile_or_explain(bundle, reporter.terminal)? {
            bundle.write(&fresh, reporter.terminal)?;
        }
        report_output_hazards(problem, bundle.reachable_code(), reporter);
        Ok(())
    }
}

fn explain_difference(terminal: &mut Terminal) {
    terminal
        .warn("Differs", "only the build with checks fails that case; the judge's build follows");
    terminal.more(
        "the usual cause is code under `debug_assertions`, work inside `debug_assert!`, or a clock",
    );
}

/// Shows why there was no first build of a file that the judge compiles.
fn explain_if_failed(first_build: &Result<Build>, terminal: &mut Terminal) {
    let mut evidence = Evidence::new(terminal.detail);
    match first_build {
        Ok(Build::Ready(_)) => return,
        Ok(Build::Failed(error)) => evidence.compiler(&error.messages),
        Err(error) => evidence.compiler(&format!("{error:#}")),
    };
    terminal
        .warn("Warning", "the judge's build compiles, but cargo's with debug assertions does not:");
    evidence.print(terminal);
}

/// The cases may all miss the branch on which the output goes wrong, so this fails whatever they say.
fn report_output_hazards(problem: &Problem, text: &str, reporter: &mut Reporter) {
    for hazard in source::solver_hazards(problem, text) {
        reporter.fault(&problem.name, &Fault::new(hazard));
    }
}
