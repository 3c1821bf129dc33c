//! `verify`: each main.rs as it is on disk, as its judge would take it.

mod verdicts;

pub use verdicts::{Verdicts, announce};

use crate::block::{self, BlockFault, Bundle};
use crate::build::{Build, Builder, Source};
use crate::judge::panics::PanicFinder;
use crate::judge::{Judge, Pool, parallel};
use crate::report::{self, Detail, Event, Reporter, Rerun, Status, Terminal};
use crate::shell::{self, parse_program};
use crate::workspace::cases::{self, Listing};
use crate::workspace::{Fault, Problem, Selection, Workspace, files};
use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use std::num::NonZeroUsize;
use std::time::Instant;
use xtask_runner::Program;

/// With `--verbose`, this much of each end of a solver's stderr is kept.
const VERBOSE_STDERR_KEPT: usize = 32 << 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Only the case with this name, or else those whose names contain it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    case: Option<String>,
    /// Judge each main.rs with a new block, accepted ones too, to see what a library's change broke
    #[arg(long, conflicts_with = "program")]
    fresh: bool,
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

/// All that is built for one problem before its cases run.
#[derive(Debug)]
struct Prepared<'a> {
    judge: Judge<'a>,
    solver: Solver,
}

#[derive(Debug, Default)]
struct Solver {
    /// `None` if the fault of its block is all that there is to say.
    build: Option<Build>,
    /// The text of main.rs, if that is the solver.
    source: Option<Source>,
    block_fault: Option<Fault>,
    warnings: Vec<String>,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let start = Instant::now();
    if args.json {
        terminal.reserve_stdout();
    }
    if args.verbose {
        terminal.detail = Detail::Whole;
    }
    if let Some(path) = &args.junit
        && path.is_file()
    {
        files::write(path, &report::unfinished_junit()?)?;
    }
    let mut reporter = Reporter::new(terminal);
    verify_all(args, &Workspace::find()?, &mut reporter)?;
    reporter.report(Event::Summary { elapsed: start.elapsed() });
    if args.json {
        reporter.terminal.data(reporter.results.json());
    }
    if let Some(path) = &args.junit {
        files::write(path, &reporter.results.junit()?)?;
    }
    Ok(reporter.status)
}

fn verify_all(args: &Args, workspace: &Workspace, reporter: &mut Reporter) -> Result<()> {
    let Selection { mut problems, unsolved, unreadable } = workspace.select(&args.problems)?;
    if let Some(judge) = &args.judge {
        for problem in &mut problems {
            problem.profile = workspace.profile_for(problem, judge)?;
        }
    }
    let mut builder = Builder::new(workspace)?;
    if let Some(rustc) = &args.rustc {
        builder.set_solver_rustc(rustc)?;
    }
    let mut pool = Pool::with_jobs(args.jobs, &builder.cancel)?;

    let mut has_reported = !unreadable.is_empty();
    for (name, error) in unreadable {
        reporter.fault(&name, &Fault::in_set_up(error));
    }
    if args.problems.is_empty() && args.case.is_none() {
        for name in workspace.orphaned_testdata() {
            let testdata = workspace.relative(&workspace.testdata(&name));
            let message =
                format!("{testdata} has no problem: rename it after its crate, or remove it");
            reporter.fault(&name, &Fault::new(message));
        }
    }
    reporter.report(Event::Selected { problems: problems.len(), unsolved: unsolved.len() });

    // Later problems compile while the earlier ones run, unless `--jobs 1` asks for a quiet machine.
    let threads = args.jobs.min(Pool::cores());
    let work = |problem| {
        let listing = cases::choose(problem, args.case.as_deref())?;
        Some((problem, listing, xtask_runner::with_shared_cpu(|| prepare(args, &builder, problem))))
    };
    parallel::map_in_order(threads, problems.iter(), work, |results| {
        for (problem, listing, prepared) in results.flatten() {
            has_reported = true;
            announce(problem, &listing, reporter);
            let result = prepared.and_then(|prepared| {
                verify(args, &builder, &prepared, &listing, &mut pool, reporter)
            });
            if let Err(error) = result {
                reporter.fault(&problem.name, &Fault::in_set_up(error));
            }
        }
    });
    if let Some(text) = &args.case {
        ensure!(has_reported, cases::none_matches(text));
    }
    Ok(())
}

fn prepare<'a>(args: &Args, builder: &'a Builder, problem: &'a Problem) -> Result<Prepared<'a>> {
    let mut judge = Judge::new(builder, problem)?;
    if args.verbose {
        judge.keep_stderr(VERBOSE_STDERR_KEPT);
    }
    let solver = if let Some(program) = &args.program {
        Solver { build: Some(Build::given(program)), ..Solver::default() }
    } else if args.fresh {
        Solver::with_new_block(builder, problem)?
    } else {
        Solver::on_disk(builder, problem)?
    };
    Ok(Prepared { judge, solver })
}

impl Solver {
    fn on_disk(builder: &Builder, problem: &Problem) -> Result<Self> {
        let source = Source::on_disk(files::read_source(&problem.main_rs)?);
        let build = builder.compile_submission(problem, &source)?;
        let (build, block_fault) = match block::find_fault(builder, problem, &source.text)? {
            // The compiler's errors may well follow from the old block.
            Some(BlockFault::Stale(fault)) if build.has_failed() => (None, Some(fault)),
            Some(BlockFault::Stale(fault) | BlockFault::CannotBeMade(fault)) => {
                (Some(build), Some(fault))
            }
            None => (Some(build), None),
        };
        Ok(Self { build, source: Some(source), block_fault, warnings: Vec::new() })
    }

    fn with_new_block(builder: &Builder, problem: &Problem) -> Result<Self> {
        let fresh = match Bundle::new(builder, problem, files::read_source(&problem.main_rs)?) {
            Ok(bundle) => bundle.compile()?,
            Err(error) => {
                return Ok(Self { block_fault: Some(Fault::new(error)), ..Self::default() });
            }
        };
        // A bundle is for the problem's own judge, which `--judge` may have replaced.
        let build = if problem.profile.name == problem.config.judge {
            fresh.submission(problem)
        } else {
            builder.compile_submission(problem, &fresh.source)?
        };
        Ok(Self {
            build: Some(build),
            source: Some(fresh.source),
            block_fault: None,
            warnings: fresh.warnings,
        })
    }
}

fn verify(
    args: &Args,
    builder: &Builder,
    Prepared { judge, solver }: &Prepared,
    listing: &Listing,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<()> {
    let problem = judge.problem;
    for warning in &solver.warnings {
        reporter.terminal.warn("Warning", warning);
    }
    if let Some(fault) = &solver.block_fault {
        reporter.fault(&problem.name, fault);
    }
    if let Some(build) = &solver.build {
        let rerun = Rerun { command: "verify", args: args.overrides() };
        let panics = match &solver.source {
            Some(source) if args.judges_the_submission() => {
                Some(PanicFinder::new(judge, builder, source))
            }
            _ => None,
        };
        let verdicts = Verdicts { judge, listing, rerun, panics, checks_every_case: false };
        verdicts.run_and_report(build, pool, reporter)?;
    }
    let has_failed =
        reporter.results.cases_of(&problem.name).iter().any(|case| !case.verdict.passes());
    if has_failed && args.judges_the_submission() {
        block::explain_if_frozen(builder, problem, reporter.terminal);
    }
    let size = solver.source.as_ref().map(|source| problem.measure(&source.text));
    reporter.report(Event::Finished { problem, size });
    Ok(())
}

impl Args {
    /// Only the file on disk, as its own judge builds it, says what a snapshot should be.
    fn judges_the_submission(&self) -> bool {
        !self.fresh && self.judge.is_none() && self.rustc.is_none() && self.program.is_none()
    }

    /// Spells the flags that change what is judged, or by whom.
    fn overrides(&self) -> Vec<String> {
        let mut words = Vec::new();
        if self.fresh {
            words.push("--fresh".into());
        }
        if let Some(judge) = &self.judge {
            words.extend(["--judge".into(), judge.clone()]);
        }
        if let Some(rustc) = &self.rustc {
            words.extend(["--rustc".into(), rustc.to_string()]);
        }
        if let Some(program) = &self.program {
            words.extend(["--program".into(), shell::spell(program)]);
        }
        words
    }
}
