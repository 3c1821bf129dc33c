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
mod vertices;

use super::programs::{GeneratorArgs, InputResult, StressPrograms};
use crate::judge::{Failure, HelperOutput, Outcome, Pool, Validity};
use crate::store::hash;
use anyhow::Result;
use grid::TokenGrid;
use shape::{Edit, InputShape, Resume};
use std::collections::HashSet;
use std::sync::Mutex;
use std::thread;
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

#[derive(Debug)]
struct Shrinker<'a> {
    programs: &'a StressPrograms<'a>,
    pool: Pool,
    /// Cancelled at the last deadline.
    cancel: CancelToken,
    seed: u64,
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

/// What shrinking lowers, in order of importance.
#[derive(Debug, Default, PartialEq, PartialOrd)]
struct InputSize {
    lines: usize,
    tokens: usize,
    bytes: usize,
    /// The sum of the numbers, without their signs.
    magnitude: u128,
}

/// Returns the smallest input found that fails like `finding`, which was generated at `size`.
pub fn shrink(
    programs: &StressPrograms,
    search_seed: u64,
    size: u64,
    finding: Outcome,
) -> Result<Shrunk> {
    let start = Instant::now();
    let cancel = CancelToken::default();
    let pool = Pool::new(&cancel)?;
    let timer = cancel.clone();
    thread::spawn(move || {
        thread::sleep(LAST_DEADLINE);
        timer.cancel();
    });
    // With the search's own seed, the generator would only repeat the inputs that have passed.
    let seed = !search_seed;
    let mut shrinker = Shrinker { programs, pool, cancel, seed, start, rejected: Mutex::default() };
    let generated = shrinker.regenerate(finding, size)?;
    let edited = match shrinker.learn(&generated)? {
        Some(shape) => shrinker.edit(&generated, &shape)?,
        None => None,
    };
    Ok(match edited {
        Some(finding) if programs.judge.has_validator() => {
            Shrunk { finding, is_edited: true, unchecked: None }
        }
        unchecked => Shrunk { finding: generated, is_edited: false, unchecked },
    })
}

impl Shrinker<'_> {
    /// Returns the smallest finding among the generator's inputs, with most tries at small sizes.
    fn regenerate(&mut self, mut best: Outcome, size: u64) -> Result<Outcome> {
        let programs = self.programs;
        let seed = self.seed;
        let largest = if is_over_limit(&best) { size.min(GeneratorArgs::MAX_SIZE) } else { size };
        let generate = |runner: &mut Runner, &run: &usize| {
            let size = (largest as f64).powf(run as f64 / REGENERATIONS as f64);
            let args = GeneratorArgs::nth(seed, SAMPLES + run, size.round() as u64);
            Ok(printed(programs.generate(runner, args)?))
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
        let generate = |runner: &mut Runner, run: usize| {
            // Half are tiny, to show the lower bounds.
            let size = if run.is_multiple_of(2) { 1 + run % 3 } else { 1 + run / 2 };
            let args = GeneratorArgs::nth(self.seed, run, size as u64);
            let sample = printed(self.programs.generate(runner, args)?);
            Ok(sample.filter(|sample| sample.len() < SAMPLE_BYTES / MIN_SAMPLES))
        };
        let samples = self.pool.run(runs, generate, |samples| samples.collect::<Result<Vec<_>>>());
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
                |_: &mut Runner, (_, edit): &(usize, Edit)| Ok(shape.apply(&instances, edit));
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
        input_of: impl Fn(&mut Runner, &Candidate) -> Result<Option<Vec<u8>>> + Sync,
    ) -> Result<Option<(Candidate, Outcome)>> {
        let best_size = InputSize::of(&best.input);
        let work = |runner: &mut Runner, candidate| match input_of(runner, &candidate)? {
            Some(input) if InputSize::of(&input) < best_size => {
                Ok((candidate, attempt(self.programs, runner, &self.rejected, best, input)?))
            }
            _ => Ok((candidate, Attempt::NoSmaller)),
        };
        let in_time = candidates.take_while(|_| self.start.elapsed() < deadline);
        let found = self.pool.run(in_time, work, |attempts| {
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

/// Tries one input. The validator goes first, since an illegal input may hang the other programs.
fn attempt(
    programs: &StressPrograms,
    runner: &mut Runner,
    rejected: &Mutex<HashSet<u64>>,
    best: &Outcome,
    input: Vec<u8>,
) -> Result<Attempt> {
    let key = hash(&input);
    let rejected = || rejected.lock().expect("no job panics");
    if rejected().contains(&key) {
        return Ok(Attempt::Rejected);
    }
    if programs.judge.validate_input(runner, &input)? == Validity::Legal
        && let InputResult::Finding(finding) = programs.try_input(runner, input)?
        && finding.fails_like(best)
    {
        return Ok(Attempt::FailsAlike(finding));
    }
    rejected().insert(key);
    Ok(Attempt::Rejected)
}

fn is_over_limit(finding: &Outcome) -> bool {
    finding.failure.as_ref().is_some_and(Failure::is_tle_or_mle)
}

fn printed(output: HelperOutput) -> Option<Vec<u8>> {
    match output {
        HelperOutput::Printed(input) => Some(input),
        HelperOutput::Failed(_) => None,
    }
}

impl InputSize {
    fn of(input: &[u8]) -> Self {
        let text = String::from_utf8_lossy(input);
        let mut size = Self { lines: text.lines().count(), bytes: input.len(), ..Self::default() };
        for token in text.split_ascii_whitespace() {
            size.tokens += 1;
            size.magnitude += u128::from(token.parse().map_or(0, i64::unsigned_abs));
        }
        size
    }
}

#[cfg(test)]
mod tests {
    use super::InputSize;

    #[test]
    fn size_weighs_lines_then_tokens_then_bytes_then_numbers() {
        let rising = ["8", "9", "-1", "100000", "1 1", "1\n1"];
        assert!(rising.map(|input| InputSize::of(input.as_bytes())).is_sorted_by(|a, b| a < b));
    }
}
