//! Sends jobs to a launcher process, and reads its replies.

use crate::cancel::CancelToken;
use crate::interrupt;
use crate::io_dir::IoDir;
use crate::job::Job;
use crate::launcher::{self, Reply};
use crate::limits::Limit;
use crate::run::Run;
use anyhow::{Context, Result, bail};
use std::env;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex, RwLock};

const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
/// Runs share this lock, and a retry after a wall-clock timeout holds it exclusively.
static CPU_LOCK: RwLock<()> = RwLock::new(());

/// Does CPU-heavy `work`, such as compiling, so that it never overlaps a retry by [`Runner::run`].
pub fn with_shared_cpu<T>(work: impl FnOnce() -> T) -> T {
    let _shared = CPU_LOCK.read();
    work()
}

/// Returns a path to the program that is running. On Linux it holds even after the file has been
/// replaced, as by a rebuild or `cargo install` while `test --watch` runs.
pub fn own_executable() -> std::io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { env::current_exe() }
}

/// A runner runs programs one at a time, through a launcher process of its own.
#[derive(Debug)]
pub struct Runner {
    launcher: Child,
    jobs: JobSender,
    replies: BufReader<ChildStderr>,
    pub io_dir: IoDir,
}

/// A shared handle to the launcher's stdin. Closing it makes the launcher kill its program
/// and exit.
#[derive(Clone, Debug)]
struct JobSender(Arc<Mutex<Option<ChildStdin>>>);

impl JobSender {
    fn send(&self, job: &Job) -> Result<()> {
        let mut pipe = self.0.lock().expect("no sender panics");
        let pipe = pipe.as_mut().context("the run was stopped")?;
        Ok(pipe.write_all((serde_json::to_string(job)? + "\n").as_bytes())?)
    }

    fn close(&self) {
        self.0.lock().expect("no sender panics").take();
    }
}

impl Runner {
    /// Starts a launcher. The current executable must handle [`launcher::COMMAND`]. Once `cancel` is
    /// cancelled, the program that is running is killed, and every run fails.
    pub fn new(cancel: &CancelToken) -> Result<Self> {
        let io_dir = IoDir::new()?;
        let mut command = Command::new(own_executable()?);
        command.arg(launcher::COMMAND).arg(&io_dir.path);
        command.stdin(Stdio::piped()).stdout(io_dir.output.try_clone()?).stderr(Stdio::piped());
        if let Some(paths) = library_path_without_cargo() {
            command.env(LIBRARY_PATH, paths);
        }
        interrupt::keep_from(&mut command);
        let mut launcher = command.spawn().context("cannot start the launcher")?;
        let replies = BufReader::new(launcher.stderr.take().expect("it is piped"));
        let jobs = JobSender(Arc::new(Mutex::new(launcher.stdin.take())));
        let sender = jobs.clone();
        cancel.on_cancel(move || sender.close());
        Ok(Self { launcher, jobs, replies, io_dir })
    }

    /// Runs the job on `input`, and returns what happened. It is an error if the program cannot
    /// start.
    ///
    /// A busy machine can make a program exceed only the wall-clock limit, so such a job is retried
    /// once while nothing else runs. A deadlock and a checked build are not retried.
    pub fn run(&mut self, job: &Job, input: &[u8]) -> Result<Run> {
        let run = with_shared_cpu(|| self.run_once(job, input))?;
        if run.exceeded != Some(Limit::Wall) || run.is_deadlock() || job.program.kind.has_checks() {
            return Ok(run);
        }
        let _exclusive = CPU_LOCK.write();
        self.run_once(job, input)
    }

    fn run_once(&mut self, job: &Job, input: &[u8]) -> Result<Run> {
        self.io_dir.set_input(input)?;
        self.jobs.send(job)?;

        let mut reply = String::new();
        self.replies.read_line(&mut reply)?;
        let mut run = match serde_json::from_str(&reply) {
            Ok(Reply::Finished(run)) => run,
            Ok(Reply::Failed(cause)) => bail!(cause),
            Err(_) => bail!("the launcher failed: {reply}"),
        };
        run.stdout = self.io_dir.read_output(run.usage.output.min(job.limits.output))?;
        Ok(run)
    }
}

/// Returns `LD_LIBRARY_PATH` without the folders that `cargo run` adds, or `None` if it is not set.
/// A helper or a user's command would search them at every start.
fn library_path_without_cargo() -> Option<OsString> {
    let xtask = env::current_exe().ok()?;
    let is_from_cargo = |path: &PathBuf| {
        xtask.parent().is_some_and(|folder| path.starts_with(folder))
            || path.iter().any(|part| part == "toolchains")
    };
    env::join_paths(
        env::split_paths(&env::var_os(LIBRARY_PATH)?).filter(|path| !is_from_cargo(path)),
    )
    .ok()
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.jobs.close();
        self.launcher.wait().ok();
    }
}
