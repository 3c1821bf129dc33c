//! Describes what to run, and how its input and output are connected.

use crate::limits::Limits;
use crate::program::Program;
use crate::run::Exit;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A job is all that the launcher needs for one run, except the input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub program: Program,
    pub limits: Limits,
    /// The run keeps this many bytes from the start of stderr, and as many from its end.
    pub stderr_kept: usize,
    /// Environment variables that are added to those that the program inherits.
    pub env: BTreeMap<String, String>,
    pub connection: Connection,
    /// A folder that a confined program may write in, beside its own.
    pub writable: Option<Utf8PathBuf>,
    /// Whether a confined program may start threads. Only Linux can forbid that.
    pub may_start_threads: bool,
}

/// A connection says how a program gets its input, and where its output goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Connection {
    /// The program reads stdin and writes stdout.
    Streams,
    /// The program uses files in its working directory, each instead of its stream.
    Files(NamedFiles),
    /// The program may use the files or the streams, as a reference solution may.
    FilesOrStreams(NamedFiles),
    /// The program's streams are joined to an interactor's, and it never sees the input.
    Interactor(Box<InteractorJob>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InteractorJob {
    pub job: Job,
    /// The interactor accepts by exiting like this. After any other exit, the solver is stopped.
    pub accepting_exit: Exit,
}

/// The files that a problem uses instead of stdin and stdout. `None` means the stream.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    pub fn includes(&self, name: &str) -> bool {
        self.input.iter().chain(&self.output).any(|file| file == name)
    }
}

impl Job {
    /// The default for [`stderr_kept`](Self::stderr_kept).
    pub const STDERR_KEPT: usize = 8 << 10;

    /// Returns a job that reads stdin and writes stdout, with no extra variables.
    pub fn on_streams(program: &Program, limits: Limits) -> Self {
        Self {
            program: program.clone(),
            limits,
            stderr_kept: Self::STDERR_KEPT,
            env: BTreeMap::new(),
            connection: Connection::Streams,
            writable: None,
            may_start_threads: true,
        }
    }
}
