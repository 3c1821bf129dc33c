//! From a failing input to a small one that fails in the same way.
//!
//! First the generator is asked for smaller inputs. Then the smallest is edited, in ways that keep
//! the counts and bounds of the generator's other inputs, the samples. Say the input is `t` arrays,
//! and the solver fails whenever an array holds a 7:
//!
//! ```text
//! 2           1           1           1
//! 2           4           2           1
//! 5 3    →    9 7 4 8  →  9 7    →    7
//! 4
//! 9 7 4 8
//! ```
//!
//! 1. Every sample is a number and then that many pairs of lines, so a pair is one instance of the
//!    problem ([`line_formula`]). Its first line counts the tokens of its second ([`constraints`]).
//! 2. Whole instances go first ([`shape`]). Without the second the input passes, so the first goes.
//! 3. Cutting `4 8` alone breaks the count, so no program is run on it. Cutting it while the 4 falls
//!    to 2 keeps the count, and still fails ([`cuts`]). The 9 goes in the same way.
//! 4. Vertices would be removed next ([`vertices`]), and last, numbers are lowered. No value below 7
//!    fails, so the search ends.
//!
//! Only a validator knows that edges must form a tree, or that `n` is prime. So an edited input may
//! be saved only if the problem has one, which every edit must pass.

mod constraints;
mod cuts;
mod grid;
mod line_formula;
mod shape;
mod size;
#[cfg(test)]
mod tests;
mod vertices;

use super::programs::{GeneratorArgs, InputResult, StressPrograms};
use super::search::Search;
use crate::judge::parallel::in_order;
use crate::judge::{Failure, HelperOutput, Outcome, Pool, Validity};
use crate::store::hash;
use anyhow::Result;
use grid::TokenGrid;
use shape::{Edit, InputShape, Resume};
use size::InputSize;
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use xtask_runner::{CancelToken, Runner};

// No stage starts a candidate after its deadline, which counts from the start of shrinking.
const REGENERATION_DEADLINE: Duration = Duration::from_secs(10);
const SAMPLING_DEADLINE: Duration = Duration::from_secs(15);
const EDITING_DEADLINE: Duration = Duration::from_secs(20);
/// The programs that are still running then are killed.
const LAST_DEADLINE: Duration = Duration::from_secs(25);

const REGENERATIONS: usize = 1000;
/// The sizes rise, so once this many inputs in a row are no smaller than the best, few will be.
const PATIENCE: usize = 50;
const SAMPLES: usize = 200;
const MIN_SAMPLES: usize = 20;
/// The most bytes of samples to learn from. A finding longer than this is not edited.
const SAMPLE_BYTES: usize = 512 << 10;
/// The longest finding over a time or memory limit that is edited. Edits would only bring a longer
/// one to the edge of the limit, where it fails on some runs and not on others.
const OVER_LIMIT_BYTES: usize = 4 << 10;

#[derive(Debug)]
pub struct Shrunk {
    /// The smallest finding that is known to be legal.
    pub finding: Outcome,
    pub is_edited: bool,
    /// A smaller one that may be illegal, since the problem has no validator.
    pub unchecked: Option<Outcome>,
}

/// What the shrinker asks of a problem's programs. Its tests put functions in their place.
trait Programs: Sync {
    /// What one thread needs to run them.
    type Worker: Send;

    /// Returns what the generator prints, or `None` if it fails.
    fn input(&self, worker: &mut Self::Worker, args: GeneratorArgs) -> Result<Option<Vec<u8>>>;

    /// Returns the outcome, if the input is legal and the solver fails on it.
    fn finding(&self, worker: &mut Self::Worker, input: Vec<u8>) -> Result<Option<Outcome>>;

    fn has_validator(&self) -> bool;
}

struct Shrinker<'a, P: Programs> {
    programs: &'a P,
    workers: &'a mut [P::Worker],
    /// Cancelled at the last deadline.
    cancel: CancelToken,
    seed: u64,
    max_size: u64,
    start: Instant,
    /// The hashes of the inputs that were illegal, or did not fail alike.
    rejected: Mutex<HashSet<u64>>,
}

#[derive(Debug)]
enum Attempt {
    NoSmaller,
    Rejected,
    FailsAlike(Box<Outcome>),
}

/// Returns the smallest input found that fails like `finding`, which was generated at `size`.
pub fn shrink(
    programs: &StressPrograms,
    search: &Search,
    size: u64,
    finding: Outcome,
) -> Result<Shrunk> {
    let cancel = CancelToken::default();
    let mut pool = Pool::new(&cancel)?;
    cancel.cancel_after(LAST_DEADLINE);
    Shrinker::new(programs, pool.runners(), cancel, search).run(finding, size)
}

impl<'a, P: Programs> Shrinker<'a, P> {
    fn new(
        programs: &'a P,
        workers: &'a mut [P::Worker],
        cancel: CancelToken,
        search: &Search,
    ) -> Self {
        // With the search's own seed, the generator would only repeat the inputs that have passed.
        let seed = !search.seed;
        let max_size = search.max_size;
        Self {
            programs,
            workers,
            cancel,
            seed,
            max_size,
            start: Instant::now(),
            rejected: Mutex::default(),
        }
    }

    fn run(mut self, finding: Outcome, size: u64) -> Result<Shrunk> {
        let generated = self.regenerate(finding, size)?;
        let edited = match self.learn(&generated)? {
            Some(shape) => self.edit(&generated, &shape)?,
            None => None,
        };
        Ok(match edited {
            Some(finding) if self.programs.has_validator() => {
                Shrunk { finding, is_edited: true, unchecked: None }
            }
            unchecked => Shrunk { finding: generated, is_edited: false, unchecked },
        })
    }

    /// Returns the smallest finding among the generator's inputs, with most tries at small sizes.
    fn regenerate(&mut self, mut best: Outcome, size: u64) -> Result<Outcome> {
        let programs = self.programs;
        let seed = self.seed;
        let largest = if is_over_limit(&best) { size.min(self.max_size) } else { size };
        let generate = |worker: &mut P::Worker, &run: &usize| {
            let size = (largest as f64).powf(run as f64 / REGENERATIONS as f64);
            let args = GeneratorArgs::nth(seed, SAMPLES + run, size.round() as u64);
            programs.input(worker, args)
        };
        let mut runs = 0..REGENERATIONS;
        while let Some((run, smaller)) =
            self.improve(&best, REGENERATION_DEADLINE, PATIENCE, runs.clone(), generate)?
        {
            best = smaller;
            runs.start = run + 1;
        }
        Ok(best)
    }

    /// Returns the shape of the generator's inputs, or `None` if the finding is too long to edit,
    /// the inputs are more than tokens on lines, or too few came in time.
    fn learn(&mut self, finding: &Outcome) -> Result<Option<InputShape>> {
        let longest = if is_over_limit(finding) { OVER_LIMIT_BYTES } else { SAMPLE_BYTES };
        if finding.input.len() > longest {
            return Ok(None);
        }
        let runs = (0..SAMPLES).take_while(|_| self.start.elapsed() < SAMPLING_DEADLINE);
        let generate = |worker: &mut P::Worker, run: usize| {
            // Half are tiny, to show the lower bounds.
            let size = if run.is_multiple_of(2) { 1 + run % 3 } else { 1 + run / 2 };
            let args = GeneratorArgs::nth(self.seed, run, self.max_size.min(size as u64));
            let sample = self.programs.input(worker, args)?;
            Ok(sample.filter(|sample| sample.len() < SAMPLE_BYTES / MIN_SAMPLES))
        };
        let samples =
            in_order(self.workers, runs, generate, |samples| samples.collect::<Result<Vec<_>>>());
        if self.cancel.is_cancelled() {
            return Ok(None);
        }
        let mut samples: Vec<Vec<u8>> = samples?.into_iter().flatten().collect();
        if samples.len() < MIN_SAMPLES {
            return Ok(None);
        }
        samples.sort_by_key(Vec::len);
        let mut bytes = 0;
        samples.retain(|sample| {
            bytes += sample.len();
            bytes <= SAMPLE_BYTES
        });
        let inputs = [&finding.input].into_iter().chain(&samples);
        let grids: Option<Vec<TokenGrid>> = inputs.map(|input| TokenGrid::parse(input)).collect();
        Ok(grids.map(|grids| InputShape::learn(&grids)))
    }

    /// Edits the finding until no edit helps. Returns the result, or `None` if no edit ever did.
    fn edit(&mut self, finding: &Outcome, shape: &InputShape) -> Result<Option<Outcome>> {
        let mut edited = None;
        let mut resume = Resume::Start;
        loop {
            let best = edited.as_ref().unwrap_or(finding);
            let Some(grid) = TokenGrid::parse(&best.input) else { return Ok(edited) };
            let instances = shape.split(&grid);
            let edits = shape.edits(&instances).enumerate();
            let edits = edits.skip_while(|(index, edit)| resume.skips(*index, edit));
            let apply =
                |_: &mut P::Worker, (_, edit): &(usize, Edit)| Ok(shape.apply(&instances, edit));
            match self.improve(best, EDITING_DEADLINE, usize::MAX, edits, apply)? {
                Some(((index, edit), smaller)) => {
                    resume = Resume::after(index, &edit);
                    edited = Some(smaller);
                }
                None if resume != Resume::Start => resume = Resume::Start,
                None => return Ok(edited),
            }
        }
    }

    /// Returns the first candidate whose input is smaller, legal and fails alike, with its outcome.
    /// It gives up at the deadline, or when `patience` candidates in a row were no smaller.
    fn improve<Candidate: Send>(
        &mut self,
        best: &Outcome,
        deadline: Duration,
        patience: usize,
        candidates: impl Iterator<Item = Candidate> + Send,
        input_of: impl Fn(&mut P::Worker, &Candidate) -> Result<Option<Vec<u8>>> + Sync,
    ) -> Result<Option<(Candidate, Outcome)>> {
        let best_size = InputSize::of(&best.input);
        let work = |worker: &mut P::Worker, candidate| -> Result<(Candidate, Attempt)> {
            match input_of(worker, &candidate)? {
                Some(input) if InputSize::of(&input) < best_size => {
                    Ok((candidate, attempt(self.programs, worker, &self.rejected, best, input)?))
                }
                _ => Ok((candidate, Attempt::NoSmaller)),
            }
        };
        let in_time = candidates.take_while(|_| self.start.elapsed() < deadline);
        let found = in_order(self.workers, in_time, work, |attempts| {
            let mut no_smaller = 0;
            for attempt in attempts {
                match attempt? {
                    (candidate, Attempt::FailsAlike(smaller)) => {
                        return Ok(Some((candidate, *smaller)));
                    }
                    (_, Attempt::NoSmaller) => no_smaller += 1,
                    (_, Attempt::Rejected) => no_smaller = 0,
                }
                if no_smaller == patience {
                    break;
                }
            }
            Ok(None)
        });
        if self.cancel.is_cancelled() { Ok(None) } else { found }
    }
}

fn attempt<P: Programs>(
    programs: &P,
    worker: &mut P::Worker,
    rejected: &Mutex<HashSet<u64>>,
    best: &Outcome,
    input: Vec<u8>,
) -> Result<Attempt> {
    let key = hash(&input);
    let rejected = || rejected.lock().expect("no job panics");
    if rejected().contains(&key) {
        return Ok(Attempt::Rejected);
    }
    if let Some(finding) = programs.finding(worker, input)?
        && finding.fails_like(best)
    {
        return Ok(Attempt::FailsAlike(Box::new(finding)));
    }
    rejected().insert(key);
    Ok(Attempt::Rejected)
}

fn is_over_limit(finding: &Outcome) -> bool {
    finding.failure.as_ref().is_some_and(Failure::is_tle_or_mle)
}

impl Programs for StressPrograms<'_> {
    type Worker = Runner;

    fn input(&self, runner: &mut Runner, args: GeneratorArgs) -> Result<Option<Vec<u8>>> {
        Ok(match self.generate(runner, args)? {
            HelperOutput::Printed(input) => Some(input),
            HelperOutput::Failed(_) => None,
        })
    }

    fn finding(&self, runner: &mut Runner, input: Vec<u8>) -> Result<Option<Outcome>> {
        // The validator goes first, since an illegal input may hang the other programs.
        if self.judge.validate_input(runner, &input)? == Validity::Legal
            && let InputResult::Finding(finding) = self.try_input(runner, input)?
        {
            return Ok(Some(*finding));
        }
        Ok(None)
    }

    fn has_validator(&self) -> bool {
        self.judge.has_validator()
    }
}
