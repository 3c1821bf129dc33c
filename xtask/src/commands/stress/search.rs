//! Trials from small sizes up, until one fails.

use super::trial::{BrokenHelper, GeneratorArgs, StressPrograms, Trial};
use crate::judge::{Failure, Outcome, Pool};
use crate::workspace::Role;
use anyhow::Result;
use std::time::{Duration, Instant};
use xtask_runner::{Runner, Usage};

/// The sizes rise from 1 to 100 over this many runs, and then start again.
const RAMP: usize = 1000;
/// How often the reference may run out of time or memory.
const MAX_EXHAUSTED: usize = 8;

#[derive(Debug)]
pub struct Search {
    pub runs: usize,
    pub seed: u64,
    /// The size of every run. With none, the sizes rise.
    pub size: Option<u64>,
    /// No run starts after this time.
    pub budget: Option<Duration>,
    /// Whether only the limits and crashes count.
    pub is_alone: bool,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub passed: usize,
    pub undecided: usize,
    pub slowest: Option<(Duration, GeneratorArgs)>,
    /// The run that took the most bytes of memory.
    pub largest: Option<(u64, GeneratorArgs)>,
}

#[derive(Debug)]
pub enum End {
    NothingFound,
    Found(GeneratorArgs, Box<Outcome>),
    JudgeError(GeneratorArgs, Box<Outcome>),
    BrokenHelper(GeneratorArgs, Box<BrokenHelper>),
}

#[derive(Debug)]
pub enum Progress<'a> {
    Ran,
    /// The reference ran out at `size`, so the sizes now go only up to `largest`.
    Exhausted {
        failure: &'a Failure,
        size: u64,
        largest: u64,
    },
}

impl Search {
    pub fn run(
        &self,
        programs: &StressPrograms,
        pool: &mut Pool,
        mut tell: impl FnMut(Progress),
    ) -> Result<(Tally, End)> {
        let mut tally = Tally::default();
        let mut largest = GeneratorArgs::MAX_SIZE;
        let mut exhausted = 0;
        let start = Instant::now();
        let has_time = |&run: &usize| run == 0 || self.budget.is_none_or(|it| start.elapsed() < it);
        loop {
            let all_args =
                (tally.runs()..self.runs).take_while(has_time).map(|run| self.args(run, largest));
            let work =
                |runner: &mut Runner, args| Ok((args, programs.try_generated(runner, args)?));
            let end = pool.run(all_args, work, |results| {
                for result in results {
                    let (args, trial) = result?;
                    match trial {
                        Trial::Passed(usage) => tally.add_pass(args, usage),
                        Trial::Undecided => tally.undecided += 1,
                        Trial::Finding(finding) => return Ok(End::Found(args, finding)),
                        Trial::JudgeError(outcome) => return Ok(End::JudgeError(args, outcome)),
                        Trial::BrokenHelper(broken) => return Ok(End::BrokenHelper(args, broken)),
                    }
                    tell(Progress::Ran);
                }
                Ok(End::NothingFound)
            })?;
            let may_go_on = self.size.is_none() && tally.passed > 0 && exhausted < MAX_EXHAUSTED;
            match end {
                End::BrokenHelper(GeneratorArgs { size, .. }, broken)
                    if may_go_on && ran_out(&broken) =>
                {
                    exhausted += 1;
                    tally.undecided += 1;
                    largest = (size * 3 / 4).max(1);
                    tell(Progress::Exhausted { failure: &broken.how.failure, size, largest });
                }
                end => return Ok((tally, end)),
            }
        }
    }

    fn args(&self, run: usize, largest: u64) -> GeneratorArgs {
        let ramp = self.runs.min(RAMP);
        let rise = (run % ramp * (largest as usize - 1)).div_ceil((ramp - 1).max(1));
        GeneratorArgs::nth(self.seed, run, self.size.unwrap_or(1 + rise as u64))
    }
}

fn ran_out(broken: &BrokenHelper) -> bool {
    broken.role == Role::Reference && broken.how.failure.is_exhaustion()
}

impl Tally {
    fn add_pass(&mut self, args: GeneratorArgs, usage: Usage) {
        self.passed += 1;
        if self.slowest.is_none_or(|(cpu, _)| usage.cpu > cpu) {
            self.slowest = Some((usage.cpu, args));
        }
        if usage.memory > self.largest.map_or(0, |(memory, _)| memory) {
            self.largest = Some((usage.memory, args));
        }
    }

    pub fn runs(&self) -> usize {
        self.passed + self.undecided
    }
}
