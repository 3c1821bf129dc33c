//! One direction of a dialogue.

use crate::{Dialogue, Speaker};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

/// How much of a dialogue's end is kept.
const TURNS_KEPT: usize = 200;
const TURN_BYTES_KEPT: usize = 16 << 10;

/// We hold both of its ends. So the listener sees the end of its input only when we
/// [`close`](Self::close) it, and the speaker is never killed for talking to nobody.
pub struct Pipe {
    writer: Option<PipeWriter>,
    reader: PipeReader,
    bytes: Arc<AtomicU64>,
}

#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Transcript>>);

#[derive(Default)]
struct Transcript {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    has_earlier_part: bool,
}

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
    pub fn bytes(&self) -> u64 {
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
        let transcript = self.transcript();
        let turns = transcript
            .turns
            .iter()
            .map(|(speaker, bytes)| (*speaker, String::from_utf8_lossy(bytes).into()));
        Dialogue { has_earlier_part: transcript.has_earlier_part, turns: turns.collect() }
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

impl Transcript {
    fn add(&mut self, speaker: Speaker, message: &[u8]) {
        match self.turns.back_mut() {
            Some((last, turn)) if *last == speaker => {
                turn.extend_from_slice(message);
                if turn.len() > 2 * TURN_BYTES_KEPT {
                    turn.drain(..turn.len() - TURN_BYTES_KEPT);
                    self.keep_last(1);
                }
            }
            _ => self.turns.push_back((speaker, message.into())),
        }
        if self.turns.len() > TURNS_KEPT {
            self.keep_last(TURNS_KEPT);
        }
    }

    fn keep_last(&mut self, turns: usize) {
        self.turns.drain(..self.turns.len() - turns);
        self.has_earlier_part = true;
    }
}
