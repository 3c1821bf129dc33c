//! The one way to stop work that is under way.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

/// Lets one thread stop what others are waiting for. Whoever starts a process tells the token how
/// to kill it, and fails once that has happened. The caller then asks the token whether an error
/// was only that.
#[derive(Clone, Default)]
pub struct CancelToken(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_cancelled: bool,
    actions: Vec<Box<dyn FnOnce() + Send>>,
}

impl CancelToken {
    pub fn cancel(&self) {
        let mut state = self.state();
        state.is_cancelled = true;
        let actions = std::mem::take(&mut state.actions);
        drop(state);
        for action in actions {
            action();
        }
    }

    pub fn cancel_after(&self, time: Duration) {
        let token = self.clone();
        thread::spawn(move || {
            thread::sleep(time);
            token.cancel();
        });
    }

    pub fn is_cancelled(&self) -> bool {
        self.state().is_cancelled
    }

    /// Calls `action` when the token is cancelled, or at once if it has been.
    pub fn on_cancel(&self, action: impl FnOnce() + Send + 'static) {
        let mut state = self.state();
        if state.is_cancelled {
            drop(state);
            action();
        } else {
            state.actions.push(Box::new(action));
        }
    }

    /// Returns a token for a part of the work. It is cancelled with this one, or on its own.
    pub fn child(&self) -> Self {
        let child = Self::default();
        let handle = child.clone();
        self.on_cancel(move || handle.cancel());
        child
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl fmt::Debug for CancelToken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("CancelToken").field("is_cancelled", &self.is_cancelled()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc;

    #[test]
    fn an_action_runs_once_whether_it_comes_early_or_late() {
        let token = CancelToken::default();
        let (sender, calls) = mpsc::channel();
        let late_sender = sender.clone();
        token.on_cancel(move || sender.send("early").unwrap());
        assert!(calls.try_recv().is_err());
        token.cancel();
        token.cancel();
        token.on_cancel(move || late_sender.send("late").unwrap());
        assert_eq!(Vec::from_iter(calls), ["early", "late"]);
    }

    #[test]
    fn a_child_follows_its_parent_and_not_the_reverse() {
        let parent = CancelToken::default();
        let [first, second] = [parent.child(), parent.child()];
        first.cancel();
        assert!(!parent.is_cancelled() && !second.is_cancelled());
        parent.cancel();
        assert!(second.is_cancelled());
    }
}
