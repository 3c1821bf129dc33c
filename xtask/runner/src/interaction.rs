//! A solver and an interactor, each reading what the other prints.
//!
//! The verdict depends on who ended first, so that must not be left to chance. A side sees the end
//! of its input only after the other's exit has been noted, so an end that it causes always comes
//! second. That leaves a tie: the interactor prints -1 and exits, while the solver reads the -1 and
//! panics. So after a crash, an interactor that is still working gets to finish. If it ends without
//! waiting for more, it had made up its mind already, and counts as first.

use super::job::{InteractorJob, Job};
use super::watched::{TICK, Watched};
use super::wire::{Recorder, Wire};
use super::{command, os};
use crate::{Exit, Interaction, Limit, Run, Speaker, Stall};
use anyhow::Result;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A process that is asleep at every look for this long is waiting for something. Windows
/// cannot tell it from one that waits only for a processor, so there it gets longer.
const WAITING: Duration = Duration::from_millis(if cfg!(windows) { 250 } else { 25 });
const DEADLOCKED: Duration = Duration::from_millis(500);

struct Side {
    watched: Watched,
    /// Carries what it prints.
    wire: Wire,
    last_awake: Instant,
    _folder: TempDir,
}

struct Meeting {
    solver: Side,
    interactor: Side,
    acceptance: Exit,
    first_to_end: Option<Speaker>,
    stall: Option<Stall>,
}

/// It gives up with the error of `go_on`.
pub fn run(job: &Job, interactor: &InteractorJob, go_on: &dyn Fn() -> Result<()>) -> Result<Run> {
    let recorder = Recorder::default();
    let mut meeting = Meeting::start(job, interactor, &recorder)?;
    while !meeting.step()? {
        go_on()?;
    }
    Ok(meeting.finish(&recorder))
}

impl Meeting {
    fn start(job: &Job, interactor: &InteractorJob, recorder: &Recorder) -> Result<Self> {
        let from_solver = Wire::new(Speaker::Solver, recorder)?;
        let from_interactor = Wire::new(Speaker::Interactor, recorder)?;
        let (solver_input, interactor_input) =
            (from_interactor.listener_end()?, from_solver.listener_end()?);
        Ok(Self {
            interactor: Side::start(&interactor.job, interactor_input, from_interactor)?,
            solver: Side::start(job, solver_input, from_solver)?,
            acceptance: interactor.acceptance,
            first_to_end: None,
            stall: None,
        })
    }

    /// Waits a moment, acts on what has happened, and tells whether both have ended.
    fn step(&mut self) -> Result<bool> {
        let running = [&self.solver.watched, &self.interactor.watched]
            .into_iter()
            .filter(|it| !it.has_ended());
        os::wait_for_any(&running.map(Watched::process).collect::<Vec<_>>(), TICK);
        let solver_was_running = !self.solver.watched.has_ended();
        self.interactor.check()?;
        self.solver.check()?;

        if self.interactor.watched.has_ended() {
            self.first_to_end.get_or_insert(Speaker::Interactor);
            self.interactor.wire.close();
            if self.interactor.watched.own_exit() != Some(self.acceptance) {
                self.solver.watched.stop();
            }
        } else if self.solver.watched.exceeded() == Some(Limit::Wall) {
            self.on_wall_clock();
        } else if self.solver.watched.has_ended() {
            if solver_was_running {
                // It may not have woken yet for the solver's last words.
                self.interactor.last_awake = Instant::now();
            }
            self.on_solvers_end();
        }
        Ok(self.solver.watched.has_ended() && self.interactor.watched.has_ended())
    }

    fn on_wall_clock(&mut self) {
        if self.first_to_end.is_none() && self.solver.has_slept(DEADLOCKED) {
            let is_deadlock = self.interactor.has_slept(DEADLOCKED);
            self.stall = Some(if is_deadlock { Stall::Deadlock } else { Stall::BusyInteractor });
        }
        self.first_to_end = Some(Speaker::Solver);
        self.interactor.watched.stop();
    }

    fn on_solvers_end(&mut self) {
        let has_crashed =
            self.solver.watched.own_exit().is_some_and(|exit| exit != Exit::Status(0));
        if !has_crashed || self.interactor.has_slept(WAITING) {
            self.first_to_end = Some(Speaker::Solver);
            self.solver.wire.close();
        }
    }

    fn finish(self, recorder: &Recorder) -> Run {
        let (solver, interactor) = (self.solver.finish(), self.interactor.finish());
        let interaction = Interaction {
            interactor,
            first_to_end: self.first_to_end.expect("both have ended"),
            stall: self.stall,
            dialogue: recorder.dialogue(),
        };
        Run { interaction: Some(Box::new(interaction)), ..solver }
    }
}

impl Side {
    fn start(job: &Job, input: std::io::PipeReader, wire: Wire) -> Result<Self> {
        let _folder = command::empty_folder()?;
        let mut command = command::of(job, _folder.path());
        command.stdin(input).stdout(wire.speaker_end()?);
        Ok(Self {
            watched: Watched::spawn(command, job)?,
            wire,
            last_awake: Instant::now(),
            _folder,
        })
    }

    fn check(&mut self) -> Result<()> {
        if !self.watched.has_ended() && self.watched.process().is_awake() {
            self.last_awake = Instant::now();
        }
        self.watched.check(self.wire.bytes())
    }

    fn has_slept(&self, time: Duration) -> bool {
        self.last_awake.elapsed() > time
    }

    fn finish(self) -> Run {
        let run = self.watched.finish(self.wire.bytes());
        self.wire.drain();
        run
    }
}
