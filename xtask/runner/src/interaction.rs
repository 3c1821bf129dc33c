//! Runs a solver and an interactor, each reading what the other prints.
//!
//! The verdict depends on which ended first, so that must not be left to chance. A side sees the
//! end of its input only after the other's exit has been recorded, so an exit that this causes
//! always comes second.
//!
//! One race remains: the interactor prints -1 and exits, while the solver reads the -1 and panics.
//! So after the solver crashes, an interactor that is still working may finish. If it exits without
//! waiting for more input, it had already decided, and counts as first.
//!
//! Neither side pays for the other's time. While both run, the wall clock counts against the
//! interactor when that is working, and otherwise against the solver.

use crate::job::{InteractorJob, Job};
use crate::limited_process::{LimitedProcess, POLL_INTERVAL};
use crate::limits::Limit;
use crate::pipe::{Pipe, Recorder};
use crate::run::{Exit, Interaction, Run, Speaker};
use crate::{command, io_dir, os};
use anyhow::Result;
use std::io::PipeReader;
use std::path::Path;
use std::time::{Duration, Instant};

/// A process that is asleep at every poll for this long is taken to be waiting for input. Windows
/// cannot tell that from waiting for a CPU, so there it gets longer.
const IDLE_AFTER: Duration = Duration::from_millis(if cfg!(windows) { 250 } else { 25 });
/// If both sides have been idle for this long at a wall-clock timeout, that is a deadlock.
const DEADLOCKED_AFTER: Duration = Duration::from_millis(500);

/// A side is the solver or the interactor.
#[derive(Debug)]
struct Side {
    process: LimitedProcess,
    /// Carries what the side prints.
    pipe: Pipe,
    last_awake: Instant,
}

#[derive(Debug)]
struct InteractiveRun {
    solver: Side,
    interactor: Side,
    accepting_exit: Exit,
    first_to_end: Option<Speaker>,
    is_deadlock: bool,
    last_poll: Instant,
}

/// Runs both programs to their end, and returns the solver's run with the interactor's inside it.
/// It calls `ensure_not_stopped` after every poll, and kills both if that fails.
pub fn run(
    job: &Job,
    folder: &Path,
    interactor: &InteractorJob,
    ensure_not_stopped: &dyn Fn() -> Result<()>,
) -> Result<Run> {
    let recorder = Recorder::default();
    let interactor_folder = io_dir::work_dir()?;
    let mut run =
        InteractiveRun::start(job, folder, interactor, interactor_folder.path(), &recorder)?;
    while !(run.solver.process.has_ended() && run.interactor.process.has_ended()) {
        run.step()?;
        ensure_not_stopped()?;
    }
    Ok(run.finish(&recorder))
}

impl InteractiveRun {
    fn start(
        job: &Job,
        folder: &Path,
        interactor: &InteractorJob,
        interactor_folder: &Path,
        recorder: &Recorder,
    ) -> Result<Self> {
        let from_solver = Pipe::new(Speaker::Solver, recorder)?;
        let from_interactor = Pipe::new(Speaker::Interactor, recorder)?;
        let solver_input = from_interactor.reader()?;
        let interactor_input = from_solver.reader()?;
        Ok(Self {
            interactor: Side::start(
                &interactor.job,
                interactor_folder,
                interactor_input,
                from_interactor,
            )?,
            solver: Side::start(job, folder, solver_input, from_solver)?,
            accepting_exit: interactor.accepting_exit,
            first_to_end: None,
            is_deadlock: false,
            last_poll: Instant::now(),
        })
    }

    /// Waits for one poll, and acts on what has happened.
    fn step(&mut self) -> Result<()> {
        let running: Vec<_> = [&self.solver.process, &self.interactor.process]
            .into_iter()
            .filter(|process| !process.has_ended())
            .map(LimitedProcess::os_process)
            .collect();
        os::wait_for_any(&running, POLL_INTERVAL);
        let solver_was_running = !self.solver.process.has_ended();
        self.interactor.check()?;
        self.solver.check()?;
        if solver_was_running {
            let is_interactor_working = self.interactor.has_worked_since(self.last_poll);
            let other = if is_interactor_working { &mut self.solver } else { &mut self.interactor };
            other.process.excuse(self.last_poll.elapsed());
            self.last_poll = Instant::now();
        }

        if self.interactor.process.has_ended() {
            self.first_to_end.get_or_insert(Speaker::Interactor);
            self.interactor.pipe.close();
            if self.interactor.process.exit_within_limits() != Some(self.accepting_exit) {
                self.solver.process.stop();
            }
        } else if self.solver.process.exceeded() == Some(Limit::Wall) {
            self.on_wall_timeout();
        } else if self.solver.process.has_ended() {
            if solver_was_running {
                // The interactor may not yet have woken to read the solver's last output.
                self.interactor.last_awake = Instant::now();
            }
            self.on_solver_exit();
        }
        Ok(())
    }

    /// Records whether both were waiting when the solver ran out of wall-clock time, and stops the
    /// interactor.
    fn on_wall_timeout(&mut self) {
        if self.first_to_end.is_none() {
            self.is_deadlock = self.solver.has_been_idle_for(DEADLOCKED_AFTER)
                && self.interactor.has_been_idle_for(DEADLOCKED_AFTER);
        }
        self.first_to_end = Some(Speaker::Solver);
        self.interactor.process.stop();
    }

    /// Counts the solver as first and ends the interactor's input, unless the solver crashed and
    /// the interactor is still working.
    fn on_solver_exit(&mut self) {
        let has_crashed =
            self.solver.process.exit_within_limits().is_some_and(|exit| exit != Exit::Status(0));
        if !has_crashed || self.interactor.has_been_idle_for(IDLE_AFTER) {
            self.first_to_end = Some(Speaker::Solver);
            self.solver.pipe.close();
        }
    }

    fn finish(self, recorder: &Recorder) -> Run {
        let solver = self.solver.finish();
        let interactor = self.interactor.finish();
        let interaction = Interaction {
            interactor,
            first_to_end: self.first_to_end.expect("both have ended"),
            is_deadlock: self.is_deadlock,
            dialogue: recorder.dialogue(),
        };
        Run { interaction: Some(Box::new(interaction)), ..solver }
    }
}

impl Side {
    fn start(job: &Job, folder: &Path, input: PipeReader, pipe: Pipe) -> Result<Self> {
        let mut command = command::for_job(job, folder);
        command.stdin(input).stdout(pipe.writer()?);
        Ok(Self { process: LimitedProcess::spawn(command, job)?, pipe, last_awake: Instant::now() })
    }

    fn check(&mut self) -> Result<()> {
        if !self.process.has_ended() && self.process.os_process().is_awake() {
            self.last_awake = Instant::now();
        }
        self.process.check(self.pipe.bytes_carried())
    }

    /// A `sleep` counts too, where the system can tell it from a wait for input.
    fn has_worked_since(&self, time: Instant) -> bool {
        #[cfg(target_os = "linux")]
        if self.last_awake <= time && !self.process.has_ended() {
            return self.process.os_process().is_in_timed_sleep();
        }
        self.last_awake > time
    }

    fn has_been_idle_for(&self, time: Duration) -> bool {
        self.last_awake.elapsed() > time
    }

    fn finish(self) -> Run {
        let run = self.process.finish(self.pipe.bytes_carried());
        self.pipe.drain();
        run
    }
}
