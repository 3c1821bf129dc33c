//! From a failing input to a small one that fails in the same way.
//!
//! First the generator is asked for smaller inputs, which are legal. Then the smallest is edited,
//! with only the edits that keep its [`InputShape`], which is learnt from the generator's other inputs.
//!
//! Say the input is `t` arrays, and the solver fails whenever an array holds a 7:
//!
//! ```text
//! 2           1           1           1
//! 2           4           2           1
//! 5 3    →    9 7 4 8  →  9 7    →    7
//! 4
//! 9 7 4 8
//! ```
//!
//! 1. Every sample is a number, and then that many pairs of lines. So a pair is a case ([`layout`]).
//! 2. Of many guesses ([`learn`]), a few hold in every case and become [`rules`]. One says that the
//!    width of the second line, less the number on the first, is exactly 0 ([`measure`]).
//! 3. The edits come boldest first. Without its second case the input passes, so the first one goes.
//! 4. Cutting `4 8` alone breaks the rule, so no program is run on it. Cutting it while the 4 falls
//!    to 2 keeps the rule, and still fails ([`cuts`]). The 9 goes in the same way.
//! 5. Vertices would be merged next ([`merge`]), and last, numbers are lowered ([`edits`]). No value
//!    below 7 fails, so the search ends.
//!
//! The rules are guesses. One such as "n is prime" is never learnt, and an edit may break it. So
//! an edited input may be saved only if the problem has a validator, which every edit must pass.

mod cuts;
mod edits;
mod grid;
mod learn;
mod line_formula;
mod measure;
mod region;
mod rules;
mod shape;
#[cfg(test)]
mod tests;
mod vertices;

use super::trial::{GeneratorArgs, StressPrograms, Trial};
use crate::judge::{HelperOutput, Validity};
use crate::model::{Failure, Outcome, hash};
use anyhow::Result;
use shape::{Edit, InputShape};
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use xtask_runner::{Pool, Runner};

// No stage starts a candidate after its deadline, which counts from the start of shrinking.
const REGENERATION_DEADLINE: Duration = Duration::from_secs(10);
const SAMPLING_DEADLINE: Duration = Duration::from_secs(15);
const EDITING_DEADLINE: Duration = Duration::from_secs(20);
const REGENERATIONS: usize = 1000;
/// The sizes rise, so once this many inputs in a row are no smaller than the best, few will be.
const PATIENCE: usize = 50;
const SAMPLES: usize = 200;
const MIN_SAMPLES: usize = 20;
/// The bytes of examples to learn from. A finding longer than this is not edited.
const SAMPLE_BYTES: usize = 512 << 10;
/// A longer input that goes over a limit does so by its size. Edits would only bring it to the edge
/// of the limit, where it fails on some runs and not on others.
const EXHAUSTING_BYTES: usize = 4 << 10;

pub struct Shrunk {
    /// The smallest finding that is known to be legal.
    pub finding: Outcome,
    pub is_edited: bool,
    /// A smaller one that may be illegal, since the problem has no validator.
    pub lead: Option<Outcome>,
}

struct Shrinker<'a> {
    programs: &'a StressPrograms<'a>,
    pool: &'a mut Pool,
    seed: u64,
    start: Instant,
    /// The hashes of inputs that did not fail alike.
    tried: Mutex<HashSet<u64>>,
}

/// `size` is the one at which the generator made the finding.
pub fn shrink(
    programs: &StressPrograms,
    pool: &mut Pool,
    seed: u64,
    size: u64,
    finding: Outcome,
) -> Result<Shrunk> {
    let mut shrinker =
        Shrinker { programs, pool, seed: !seed, start: Instant::now(), tried: Mutex::default() };
    let printed = shrinker.regenerate(finding, size)?;
    let edited = match shrinker.learn(&printed)? {
        Some(format) => shrinker.edit(&printed, &format)?,
        None => None,
    };
    Ok(match edited {
        Some(finding) if programs.judge.has_validator() => {
            Shrunk { finding, is_edited: true, lead: None }
        }
        lead => Shrunk { finding: printed, is_edited: false, lead },
    })
}

impl Shrinker<'_> {
    /// The smallest finding among the generator's inputs, with most tries at the small sizes.
    fn regenerate(&mut self, mut best: Outcome, size: u64) -> Result<Outcome> {
        let programs = self.programs;
        let seed = self.seed;
        let largest = if is_exhaustion(&best) { size.min(GeneratorArgs::MAX_SIZE) } else { size };
        let args = |number: usize| {
            let size = (largest as f64).powf(number as f64 / REGENERATIONS as f64);
            GeneratorArgs::nth(seed, SAMPLES + number, size.round() as u64)
        };
        let mut next = 0;
        loop {
            let generate =
                |runner: &mut Runner, args| Ok(printed(programs.generate(runner, args)?));
            let all_args = (next..REGENERATIONS).map(args);
            match self.improve(&best, REGENERATION_DEADLINE, PATIENCE, all_args, generate)? {
                Some((index, smaller)) => (best, next) = (smaller, next + index + 1),
                None => return Ok(best),
            }
        }
    }

    /// Nothing, if the finding is not worth editing, or too few samples came in time.
    fn learn(&mut self, finding: &Outcome) -> Result<Option<InputShape>> {
        if finding.input.len()
            > if is_exhaustion(finding) { EXHAUSTING_BYTES } else { SAMPLE_BYTES }
        {
            return Ok(None);
        }
        // Half are tiny, to show the lower bounds.
        let size = |i: usize| if i.is_multiple_of(2) { 1 + i as u64 % 3 } else { 1 + i as u64 / 2 };
        let programs = self.programs;
        let seed = self.seed;
        let all_args = (0..SAMPLES).map(|i| GeneratorArgs::nth(seed, i, size(i)));
        let is_short = |sample: &Vec<u8>| sample.len() < SAMPLE_BYTES / MIN_SAMPLES;
        let work = |runner: &mut Runner, args| {
            Ok(printed(programs.generate(runner, args)?).filter(is_short))
        };
        let samples = self
            .pool
            .map(all_args.take_while(|_| self.start.elapsed() < SAMPLING_DEADLINE), work)?;
        let mut samples: Vec<Vec<u8>> = samples.into_iter().flatten().collect();
        if samples.len() < MIN_SAMPLES {
            return Ok(None);
        }
        samples.sort_by_key(Vec::len);
        let mut bytes = 0;
        samples.retain(|sample| {
            bytes += sample.len();
            bytes <= SAMPLE_BYTES
        });
        Ok(InputShape::learn(&finding.input, &samples))
    }

    /// Until no edit helps. Nothing, if none ever did.
    fn edit(&mut self, finding: &Outcome, format: &InputShape) -> Result<Option<Outcome>> {
        let mut edited = None;
        let mut resume = 0;
        loop {
            let best = edited.as_ref().unwrap_or(finding);
            let Some(input) = format.read(&best.input) else { return Ok(edited) };
            let apply = |_: &mut Runner, edit: Edit| Ok(input.apply(&edit));
            match self.improve(
                best,
                EDITING_DEADLINE,
                usize::MAX,
                input.edits().skip(resume),
                apply,
            )? {
                // After a cut, bigger cuts may work. After a lowered number, carry on to the next.
                Some((index, smaller)) => {
                    let was_cut =
                        input.edits().nth(resume + index).is_some_and(|edit| edit.is_cut());
                    resume = if was_cut { 0 } else { resume + index };
                    edited = Some(smaller);
                }
                None if resume > 0 => resume = 0,
                None => return Ok(edited),
            }
        }
    }

    /// The first candidate that is smaller, legal and fails alike, with its index. It gives up when
    /// the deadline has passed, or `patience` candidates in a row were no smaller.
    fn improve<Candidate>(
        &mut self,
        best: &Outcome,
        deadline: Duration,
        patience: usize,
        candidates: impl Iterator<Item = Candidate> + Send,
        input_of: impl Fn(&mut Runner, Candidate) -> Result<Option<Vec<u8>>> + Sync,
    ) -> Result<Option<(usize, Outcome)>> {
        let (programs, tried, bulk) = (self.programs, &self.tried, grid::bulk(&best.input));
        let work = |runner: &mut Runner, candidate| {
            Ok(match input_of(runner, candidate)? {
                Some(input) if grid::bulk(&input) < bulk => {
                    attempt(programs, runner, tried, best, input)?
                }
                _ => Attempt::NoSmaller,
            })
        };
        let (mut index, mut in_vain) = (0, 0);
        let in_time = candidates.take_while(|_| self.start.elapsed() < deadline);
        let end = self.pool.each(in_time, work, |attempt| {
            match attempt {
                Attempt::FailsAlike(smaller) => return ControlFlow::Break(Some((index, *smaller))),
                Attempt::NoSmaller => in_vain += 1,
                Attempt::Other => in_vain = 0,
            }
            index += 1;
            if in_vain < patience { ControlFlow::Continue(()) } else { ControlFlow::Break(None) }
        })?;
        Ok(end.flatten())
    }
}

enum Attempt {
    NoSmaller,
    FailsAlike(Box<Outcome>),
    Other,
}

fn attempt(
    programs: &StressPrograms,
    runner: &mut Runner,
    tried: &Mutex<HashSet<u64>>,
    best: &Outcome,
    input: Vec<u8>,
) -> Result<Attempt> {
    let (key, tried) = (hash(&input), || tried.lock().expect("no job panics"));
    if tried().contains(&key) {
        return Ok(Attempt::Other);
    }
    if programs.judge.validate_input(runner, &input)? == Validity::Legal
        && let Trial::Finding(finding) = programs.try_input(runner, input)?
        && finding.fails_like(best)
    {
        return Ok(Attempt::FailsAlike(finding));
    }
    tried().insert(key);
    Ok(Attempt::Other)
}

fn is_exhaustion(finding: &Outcome) -> bool {
    finding.failure.as_ref().is_some_and(Failure::is_exhaustion)
}

fn printed(output: HelperOutput) -> Option<Vec<u8>> {
    match output {
        HelperOutput::Printed(input) => Some(input),
        HelperOutput::Failed(_) => None,
    }
}
