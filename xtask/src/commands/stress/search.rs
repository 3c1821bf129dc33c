//! Inputs from small sizes up, until one fails.

use super::programs::{BrokenHelper, GeneratorArgs, InputResult, StressPrograms};
use super::progress::Progress;
use crate::judge::{HelperOutput, Outcome, Pool};
use crate::report::Terminal;
use crate::workspace::Role;
use anyhow::Result;
use std::collections::HashSet;
use std::time::{Duration, Instant};
use xtask_runner::{Runner, Usage};

/// The sizes rise from 1 over this many runs, and then start again.
const RAMP: usize = 1000;
/// How often the reference may run out of time or memory.
const MAX_SLOWDOWNS: usize = 8;

#[derive(Debug)]
pub struct Search {
    pub runs: usize,
    /// No run starts after this.
    pub time: Duration,
    pub seed: u64,
    /// The size of every run. With none, the sizes rise.
    pub size: Option<u64>,
    pub max_size: u64,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub passed: usize,
    pub undecided: usize,
    pub elapsed: Duration,
    /// The largest SIZE of a run that passed.
    pub size_reached: u64,
    /// The digests of the different inputs.
    pub inputs: HashSet<u64>,
    pub slowest: Option<(Duration, GeneratorArgs)>,
    /// The run that took the most bytes of memory.
    pub largest: Option<(u64, GeneratorArgs)>,
}

#[derive(Debug)]
pub enum StopReason {
    NothingFound,
    Found(GeneratorArgs, Box<Outcome>),
    JudgeError(GeneratorArgs, Box<Outcome>),
    BrokenHelper(GeneratorArgs, Box<BrokenHelper>),
}

impl Search {
    pub fn run(
        &self,
        programs: &StressPrograms,
        pool: &mut Pool,
        terminal: &mut Terminal,
    ) -> Result<(Tally, StopReason)> {
        let start = Instant::now();
        let mut tally = Tally::default();
        let mut largest = self.max_size;
        let mut slowdowns = 0;
        loop {
            let schedule = self.schedule(tally.runs(), largest, start);
            let reason = self.run_until_a_failure(programs, pool, schedule, &mut tally)?;
            tally.elapsed = start.elapsed();
            let may_go_smaller =
                self.size.is_none() && tally.passed > 0 && slowdowns < MAX_SLOWDOWNS;
            if let StopReason::BrokenHelper(GeneratorArgs { size, .. }, broken) = &reason
                && broken.role == Role::Reference
                && broken.how.failure.is_tle_or_mle()
                && may_go_smaller
            {
                slowdowns += 1;
                tally.undecided += 1;
                largest = (size * 3 / 4).max(1);
                let failure = &broken.how.failure;
                let text =
                    format!("the reference {failure} at size {size}; going on up to {largest}");
                terminal.warn("Warning", text);
                continue;
            }
            return Ok((tally, reason));
        }
    }

    fn run_until_a_failure(
        &self,
        programs: &StressPrograms,
        pool: &mut Pool,
        schedule: impl Iterator<Item = GeneratorArgs> + Send,
        tally: &mut Tally,
    ) -> Result<StopReason> {
        let mut progress = Progress::new();
        let work = |runner: &mut Runner, args| {
            let generated = programs.generate(runner, args)?;
            let digest = match &generated {
                HelperOutput::Printed(input) => Some(xtask_text::digest(input)),
                HelperOutput::Failed(_) => None,
            };
            Ok((args, digest, programs.try_generated(runner, generated)?))
        };
        pool.run(schedule, work, |results| {
            for result in results {
                let (args, digest, result) = result?;
                tally.inputs.extend(digest);
                match result {
                    InputResult::Passed(usage) => tally.add_pass(args, usage),
                    InputResult::Undecided => tally.undecided += 1,
                    InputResult::Finding(finding) => return Ok(StopReason::Found(args, finding)),
                    InputResult::JudgeError(outcome) => {
                        return Ok(StopReason::JudgeError(args, outcome));
                    }
                    InputResult::BrokenHelper(broken) => {
                        return Ok(StopReason::BrokenHelper(args, broken));
                    }
                }
                progress.show(tally.runs(), args.size);
            }
            Ok(StopReason::NothingFound)
        })
    }

    /// Yields the generator's arguments for each run from `first` on, while there is time. The very
    /// first always starts.
    fn schedule(
        &self,
        first: usize,
        largest: u64,
        start: Instant,
    ) -> impl Iterator<Item = GeneratorArgs> {
        let runs =
            (first..self.runs).take_while(move |&run| run == 0 || start.elapsed() < self.time);
        runs.map(move |run| self.args(run, largest))
    }

    fn args(&self, run: usize, largest: u64) -> GeneratorArgs {
        let ramp = self.runs.min(RAMP);
        let rise = (run % ramp * (largest as usize - 1)).div_ceil((ramp - 1).max(1));
        GeneratorArgs::nth(self.seed, run, self.size.unwrap_or(1 + rise as u64))
    }
}

impl Tally {
    fn add_pass(&mut self, args: GeneratorArgs, usage: Usage) {
        self.passed += 1;
        self.size_reached = self.size_reached.max(args.size);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(search: &Search, first: usize, largest: u64) -> Vec<u64> {
        search.schedule(first, largest, Instant::now()).map(|args| args.size).collect()
    }

    #[test]
    fn sizes_rise_to_the_largest_unless_one_is_given() {
        let rising = Search { runs: 4, seed: 1, size: None, max_size: 100, time: Duration::MAX };
        assert_eq!(sizes(&rising, 0, 100), [1, 34, 67, 100]);
        assert_eq!(sizes(&rising, 2, 10), [7, 10]);
        assert_eq!(sizes(&Search { size: Some(500), ..rising }, 0, 100), [500; 4]);
    }

    #[test]
    fn only_the_first_run_starts_once_the_time_is_up() {
        let search =
            Search { runs: 100, seed: 1, size: Some(7), max_size: 100, time: Duration::ZERO };
        assert_eq!(sizes(&search, 0, 100), [7]);
    }
}
