//! What to run, and how it is connected.

use crate::file_name::FileName;
use crate::limits::Limits;
use crate::program::Program;
use crate::run::Exit;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub program: Program,
    pub limits: Limits,
    /// The bytes that are kept from each end of stderr.
    pub stderr_kept: usize,
    /// Variables to set.
    pub env: BTreeMap<String, String>,
    pub connection: Connection,
}

/// How a program gets its input, and where its output goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Connection {
    /// Stdin and stdout.
    Streams,
    /// Files in its folder, each in the place of its stream.
    Files(NamedFiles),
    /// Both, so that a reference may be written in either way.
    FilesOrStreams(NamedFiles),
    /// Its streams are joined to another program's, and it never sees the input.
    Interactor(Box<InteractorJob>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InteractorJob {
    pub job: Job,
    /// After any other end of the interactor, the solver is stopped.
    pub acceptance: Exit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<FileName>,
    pub output: Option<FileName>,
}

impl NamedFiles {
    pub fn includes(&self, name: &str) -> bool {
        self.input.iter().chain(&self.output).any(|file| file.as_str() == name)
    }
}

impl Job {
    pub const STDERR_KEPT: usize = 8 << 10;

    pub fn on_streams(program: &Program, limits: Limits) -> Self {
        Self {
            program: program.clone(),
            limits,
            stderr_kept: Self::STDERR_KEPT,
            env: BTreeMap::new(),
            connection: Connection::Streams,
        }
    }
}
