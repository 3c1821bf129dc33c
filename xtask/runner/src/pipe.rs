//! Carries one direction of a dialogue, and records what passes.

use crate::run::{Dialogue, Speaker};
use crate::transcript::Transcript;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

/// Joins one program's stdout to another's stdin, through a thread that records each message.
///
/// The launcher keeps both ends open. So the reading program sees the end of its input only after
/// [`close`](Self::close), and the writing program never gets `SIGPIPE`.
#[derive(Debug)]
pub struct Pipe {
    writer: Option<PipeWriter>,
    reader: PipeReader,
    bytes: Arc<AtomicU64>,
}

/// A recorder shares one transcript between the two pipes of a dialogue.
#[derive(Clone, Debug, Default)]
pub struct Recorder(Arc<Mutex<Transcript>>);

impl Pipe {
    pub fn new(speaker: Speaker, recorder: &Recorder) -> io::Result<Self> {
        let (from, writer) = io::pipe()?;
        let (reader, to) = io::pipe()?;
        let bytes = Arc::new(AtomicU64::new(0));
        let recorder = recorder.clone();
        let counter = bytes.clone();
        thread::spawn(move || recorder.relay(speaker, from, to, &counter));
        Ok(Self { writer: Some(writer), reader, bytes })
    }

    /// Returns the end for the speaker's stdout. It panics after [`close`](Self::close).
    pub fn writer(&self) -> io::Result<PipeWriter> {
        self.writer.as_ref().expect("it is open").try_clone()
    }

    /// Returns the end for the other program's stdin.
    pub fn reader(&self) -> io::Result<PipeReader> {
        self.reader.try_clone()
    }

    pub fn bytes_carried(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Lets the reading program see the end of its input. Call it once the speaker has ended.
    pub fn close(&mut self) {
        self.writer = None;
    }

    /// Waits until the last message has been recorded. Call it once both programs have ended.
    pub fn drain(mut self) {
        self.close();
        io::copy(&mut self.reader, &mut io::sink()).ok();
    }
}

impl Recorder {
    pub fn dialogue(&self) -> Dialogue {
        self.transcript().dialogue()
    }

    /// Copies `from` to `to`, and counts the bytes. A message is recorded before it is passed on,
    /// so it always comes before its reply.
    fn relay(
        &self,
        speaker: Speaker,
        mut from: PipeReader,
        mut to: PipeWriter,
        bytes: &AtomicU64,
    ) -> io::Result<()> {
        let mut chunk = [0; 1 << 16];
        while let len @ 1.. = from.read(&mut chunk)? {
            self.transcript().add(speaker, &chunk[..len]);
            bytes.fetch_add(len as u64, Ordering::Relaxed);
            to.write_all(&chunk[..len])?;
        }
        Ok(())
    }

    fn transcript(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().expect("no relay panics")
    }
}
