use crate::judge::{Judge, Pool};
use crate::pipeline::cases::{CaseRun, announce};
use crate::pipeline::{Pipeline, Solver, Status, tell_fault, tell_if_error};
use crate::report::{self, Detail, Reporter, Rerun, VerifyEvent};
use crate::shell::parse_program;
use crate::store::Store;
use crate::workspace::{Fault, Problem, Selection, Workspace, cases, files};
use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use std::num::NonZeroUsize;
use std::time::Instant;
use xtask_runner::Program;

const VERBOSE_STDERR_KEPT: usize = 32 << 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Only the case with this name, or else those whose names contain it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    case: Option<String>,
    /// Use this judge profile instead of each problem's own
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Compile with this rustc
    #[arg(long, value_name = "PATH")]
    rustc: Option<Utf8PathBuf>,
    /// Run this command instead of main.rs
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    program: Option<Program>,
    /// How many cases run at once
    #[arg(long, value_name = "N", default_value_t = Pool::cores())]
    jobs: NonZeroUsize,
    /// Show whole inputs, outputs, stderr and compiler messages
    #[arg(long)]
    verbose: bool,
    /// Print the results as JSON, and the report on stderr
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<Utf8PathBuf>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let start = Instant::now();
    if args.json {
        reporter.reserve_stdout();
    }
    if args.verbose {
        reporter.set_detail(Detail::Whole);
    }
    if let Some(path) = args.junit.as_ref().filter(|path| path.is_file()) {
        files::write(path, &report::unfinished_junit()?)?;
    }
    let status = verify(args, &Workspace::find()?, reporter)?;
    reporter.tell(VerifyEvent::Summary(start.elapsed()));
    if args.json {
        reporter.print_json();
    }
    if let Some(path) = &args.junit {
        files::write(path, &reporter.junit()?)?;
    }
    Ok(status)
}

fn verify(args: &Args, workspace: &Workspace, reporter: &mut Reporter) -> Result<Status> {
    let Selection { mut problems, unsolved, unreadable } = workspace.select(&args.problems)?;
    if let Some(judge) = &args.judge {
        let profile = workspace.profiles.get(judge)?;
        problems.iter_mut().for_each(|problem| problem.profile = profile.clone());
    }
    let store = Store::open(&workspace.target_dir)?;
    let pipeline = Pipeline::new(workspace, &store, args.rustc.as_deref())?;
    let mut pool = Pool::with_jobs(args.jobs, &pipeline.cancel)?;
    let mut status = Status::Passed;
    let mut reported = unreadable.len();
    for (name, error) in unreadable {
        status.worsen(tell_fault(reporter, &name, &Fault::SetUp(error)));
    }

    if args.problems.is_empty() && args.case.is_none() {
        for name in workspace.orphaned_testdata() {
            let testdata = workspace.relative(&workspace.testdata(&name));
            status.worsen(tell_fault(reporter, &name, &Fault::Ownerless { testdata }));
        }
    }
    reporter.tell(VerifyEvent::Selected { problems: problems.len(), unsolved: unsolved.len() });

    // Later problems compile while the earlier ones run.
    let mut compiler_threads = vec![(); args.jobs.min(Pool::cores()).get()];
    let compile = |(): &mut (), problem| {
        let listing = cases::choose(problem, args.case.as_deref())?;
        let programs = xtask_runner::with_shared_cpu(|| build_programs(args, &pipeline, problem));
        Some((problem, listing, programs))
    };
    let rerun = args.rerun();
    let is_trial = args.judge.is_some() || args.rustc.is_some() || args.program.is_some();
    crate::judge::parallel::in_order(&mut compiler_threads, problems.iter(), compile, |compiled| {
        for (problem, listing, programs) in compiled.flatten() {
            reported += 1;
            status.worsen(announce(problem, &listing, reporter));
            let result = programs.and_then(|(judge, solver)| {
                let run = CaseRun {
                    judge: &judge,
                    listing: &listing,
                    rerun: &rerun,
                    is_trial,
                    panics: None,
                };
                run.verify(&solver, &mut pool, reporter)
            });
            status.worsen(tell_if_error(reporter, problem, result));
        }
    });
    if let Some(text) = &args.case {
        ensure!(reported > 0, cases::none_matches(text));
    }
    Ok(status)
}

fn build_programs<'a>(
    args: &Args,
    pipeline: &'a Pipeline,
    problem: &'a Problem,
) -> Result<(Judge<'a>, Solver)> {
    let mut judge = Judge::new(&pipeline.helpers, problem)?;
    if args.verbose {
        judge.keep_stderr(VERBOSE_STDERR_KEPT);
    }
    Ok((judge, pipeline.prepare(problem, args.program.as_ref())?))
}

impl Args {
    fn rerun(&self) -> Rerun {
        let flags = [
            ("--judge", self.judge.clone()),
            ("--rustc", self.rustc.as_ref().map(ToString::to_string)),
            ("--program", self.program.as_ref().map(crate::shell::spell)),
        ];
        let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        Rerun { command: "verify", flags: given.collect() }
    }
}
