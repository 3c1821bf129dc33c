use super::Status;
use crate::build::{Build, Builder};
use crate::embed::Bundle;
use crate::find::snapshot::Snapshot;
use crate::find::{Problem, Workspace};
use crate::judge::Verdict;
use crate::judge::reference::Trouble;
use crate::judge::trial::{Finding, Recipe, Rig, Trial};
use crate::report::{self, Evidence, count};
use crate::run::{Pool, Program, Runner};
use crate::shrink::{self, Shrunk};
use crate::store::cases::Batch;
use anyhow::{Context, Result, anyhow, bail};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Instant;

/// The sizes rise from 1 to 100 over this many runs, and then start again.
const RAMP: usize = 1000;
/// How often the reference may run out of time or memory.
const MAX_EXHAUSTED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Inputs to try for each problem
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: NonZeroUsize,
    /// Random if not given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Test this command instead of main.rs
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    program: Option<Program>,
    /// Use this command instead of stress/reference.rs
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    reference: Option<Program>,
    /// Use this command instead of stress/generator.rs; SEED and SIZE are appended
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    generator: Option<Program>,
}

#[derive(Default)]
struct Tally {
    agreed: usize,
    declined: usize,
    exhausted: usize,
}

/// Every problem gets its turn. The worst outcome is the command's.
pub fn run(workspace: &Workspace, args: &Args) -> Result<Status> {
    let problems = workspace.problems(&args.problems)?;
    let builder = Builder::new(workspace, None)?;
    let mut pool = Pool::new(Pool::cores())?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    let mut outcome = Ok(Status::Passed);
    for problem in &problems {
        report::verify::heading(problem);
        let status = rig(workspace, args, &builder, problem).and_then(|rig| match rig {
            Some(rig) => stress(workspace, &rig, &mut pool, args.runs.get(), seed),
            None => Ok(Status::Failed),
        });
        outcome = match (outcome, status) {
            (Err(earlier), Err(later)) => {
                report::error(&earlier);
                Err(later)
            }
            (Err(error), _) | (_, Err(error)) => Err(error),
            (Ok(earlier), Ok(later)) => Ok(earlier.max(later)),
        };
    }
    outcome
}

/// Nothing, if the solver does not compile.
fn rig<'a>(
    workspace: &Workspace,
    args: &Args,
    builder: &Builder,
    problem: &'a Problem,
) -> Result<Option<Rig<'a>>> {
    let helper = |given: &Option<Program>, name: &str, job: &str| match given {
        Some(program) => Ok(program.clone()),
        None => builder.stress_program(problem, name)?.with_context(|| {
            let path = workspace.relative(&problem.dir.join(format!("stress/{name}.rs")));
            format!(
                "{} has no {name}: write {path}, a program that {job}, or pass --{name} CMD",
                problem.name
            )
        }),
    };
    let reference = helper(&args.reference, "reference", "solves the problem in the plainest way");
    let generator = helper(
        &args.generator,
        "generator",
        "takes SEED and SIZE (1 to 100) and prints one legal input",
    );
    let (reference, generator) = match (reference, generator) {
        (Err(one), Err(other)) => bail!("{one:#}\n{other:#}"),
        (reference, generator) => (reference?, generator?),
    };
    let build = match &args.program {
        Some(program) => Build::Ready(program.clone()),
        None => {
            let source = problem.source()?;
            Bundle::complaint(workspace, problem, &source)
                .inspect(|it| report::warn("Warning", it));
            builder.submission(problem, &source)?
        }
    };
    Ok(match build {
        Build::Ready(solver) => Some(Rig { problem, solver, reference, generator }),
        Build::Failed(messages) => {
            report::verdict(Verdict::CompileError, workspace.relative(&problem.main_rs()));
            Evidence::default().text("compiler", messages.as_bytes()).print();
            None
        }
    })
}

fn stress(
    workspace: &Workspace,
    rig: &Rig,
    pool: &mut Pool,
    runs: usize,
    seed: u64,
) -> Result<Status> {
    let (start, mut tally) = (Instant::now(), Tally::default());
    if let Some((recipe, finding)) = search(rig, pool, runs, seed, &mut tally)? {
        let Recipe { seed: first, size } = recipe;
        let place =
            format!("on run {} of --seed {seed}: generator {first} {size}", tally.runs() + 1);
        report::verdict(finding.verdict, place);
        let before = finding.input.len();
        show_and_save(
            workspace,
            rig.problem,
            &shrink::shrink(rig, pool, seed, size, finding)?,
            before,
        )?;
        return Ok(Status::Failed);
    }
    let (agreed, undecided) = (count(tally.agreed, "run"), tally.runs() - tally.agreed);
    let rate = tally.runs() as f64 / start.elapsed().as_secs_f64();
    let text = format!(
        "{agreed} agreed, {undecided} undecided by the reference; {rate:.0} a second, --seed {seed}"
    );
    if tally.agreed == 0 {
        report::bad("Failed", format_args!("nothing was compared: {text}"));
        return Ok(Status::Failed);
    }
    report::good("Passed", text);
    Ok(Status::Passed)
}

/// The first finding. Each time the reference is exhausted, the sizes that follow stay smaller.
fn search(
    rig: &Rig,
    pool: &mut Pool,
    runs: usize,
    seed: u64,
    tally: &mut Tally,
) -> Result<Option<(Recipe, Finding)>> {
    let (bar, ramp, mut largest) =
        (report::progress("Stress", runs), runs.min(RAMP), Recipe::MAX_SIZE);
    loop {
        let size = |index: usize| {
            1 + (index % ramp * (largest as usize - 1)).div_ceil((ramp - 1).max(1)) as u32
        };
        let recipes = (tally.runs()..runs).map(|index| Recipe::nth(seed, index, size(index)));
        let work = |runner: &mut Runner, recipe| {
            let input = rig
                .generate(runner, recipe)?
                .map_err(|it| blame("generator", recipe, None, &it))?;
            Ok((recipe, rig.try_input(runner, &input)?, input))
        };
        let stop = pool.each(recipes, work, |(recipe, trial, input)| {
            match trial {
                Trial::Agreed => tally.agreed += 1,
                Trial::Undecided => tally.declined += 1,
                _ => return ControlFlow::Break((recipe, trial, input)),
            }
            bar.inc(1);
            ControlFlow::Continue(())
        })?;
        match stop {
            Some((recipe, Trial::Failed(finding), _)) => return Ok(Some((recipe, *finding))),
            Some((recipe, Trial::Exhausted(trouble), _))
                if tally.agreed > 0 && tally.exhausted < MAX_EXHAUSTED =>
            {
                tally.exhausted += 1;
                largest = (recipe.size * 3 / 4).max(1);
                let text = format!(
                    "the reference {} at size {}; going on up to size {largest}",
                    trouble.cause, recipe.size
                );
                bar.suspend(|| report::warn("Warning", text));
            }
            Some((recipe, Trial::Exhausted(trouble) | Trial::Broken(trouble), input)) => {
                return Err(blame("reference", recipe, Some(&input), &trouble));
            }
            _ => return Ok(None),
        }
    }
}

fn blame(
    helper: &str,
    Recipe { seed, size }: Recipe,
    input: Option<&[u8]>,
    trouble: &Trouble,
) -> anyhow::Error {
    let mut evidence = Evidence::default();
    input.map(|input| evidence.text("input", input));
    let text = format!(
        "the {helper} {}, for generator {seed} {size}\n{}",
        trouble.cause,
        evidence.stderr(&trouble.stderr)
    );
    anyhow!("{}", text.trim_end())
}

fn show_and_save(
    workspace: &Workspace,
    problem: &Problem,
    shrunk: &Shrunk,
    before: usize,
) -> Result<()> {
    let Finding { input, answer, run, cause, .. } = &shrunk.finding;
    let mut evidence = Evidence::default();
    evidence.text("input", input);
    answer.as_ref().map(|answer| evidence.text("reference", answer));
    evidence.text("output", &run.stdout);
    match (cause, answer) {
        (None, Some(answer)) => {
            evidence.diff(["reference", "output"], answer, &run.stdout, problem.comparison())
        }
        (cause, _) => evidence.note(format_args!("it {}", cause.as_deref().unwrap_or("failed"))),
    };
    let origin = if shrunk.is_edited {
        "edited within the generator's format"
    } else {
        "as the generator printed it"
    };
    report::warn(
        "Shrunk",
        format_args!("from {before} to {}, {origin}", count(input.len(), "byte")),
    );
    evidence.stderr(&run.stderr).print();

    let mut batch = Batch::new(&problem.testdata)?;
    let path = |name: &str| workspace.relative(&problem.testdata.join(format!("{name}.in")));
    if let Some(name) = batch.find(input)? {
        report::warn("Known", format_args!("it is {} already", path(&name)));
        return Ok(());
    }
    let name = batch.free_name("stress");
    batch.stage(&name, "in", input)?;
    if let Some(answer) = answer {
        let snapshot = Snapshot::of(answer, "the reference's answer".into());
        if problem.comparison().accepts(snapshot.text.as_bytes(), answer) {
            batch.stage(&name, "snap", snapshot.render(&path(&name)).as_bytes())?;
        } else {
            batch.stage(&name, "ans", answer)?;
        }
    }
    batch.commit()?;
    report::warn(
        "Saved",
        format_args!(
            "{}: {}",
            path(&name),
            report::command(["verify", &problem.name, "--case", &name])
        ),
    );
    Ok(())
}

impl Tally {
    fn runs(&self) -> usize {
        self.agreed + self.declined + self.exhausted
    }
}
