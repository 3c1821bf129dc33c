//! One direction of a dialogue.

use crate::run::{Dialogue, Speaker};
use crate::transcript::Transcript;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

/// We hold both of its ends. So the listener sees the end of its input only when we
/// [`close`](Self::close) it, and the speaker is never killed for talking to nobody.
#[derive(Debug)]
pub struct Pipe {
    writer: Option<PipeWriter>,
    reader: PipeReader,
    bytes: Arc<AtomicU64>,
}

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

    pub fn writer(&self) -> io::Result<PipeWriter> {
        self.writer.as_ref().expect("it is open").try_clone()
    }

    pub fn reader(&self) -> io::Result<PipeReader> {
        self.reader.try_clone()
    }

    /// How much it has carried.
    pub fn bytes_carried(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Once the speaker has ended.
    pub fn close(&mut self) {
        self.writer = None;
    }

    /// Once both sides have ended. It waits for their last words to be recorded.
    pub fn drain(mut self) {
        self.close();
        io::copy(&mut self.reader, &mut io::sink()).ok();
    }
}

impl Recorder {
    pub fn dialogue(&self) -> Dialogue {
        self.transcript().dialogue()
    }

    /// A message is recorded before it is passed on, and so before its reply.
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
