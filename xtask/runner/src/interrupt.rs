//! Defers Ctrl-C while several files are written, so that all of them change or none does.

use libc::{SIG_DFL, SIG_IGN, SIGINT, SIGTERM, c_int, sighandler_t};
use std::process::Command;
use std::sync::Once;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};

/// How many guards are alive.
static GUARDS: AtomicUsize = AtomicUsize::new(0);
/// The signal that was deferred, or 0.
static PENDING_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// A deferred signal ends the process when the last of these guards is dropped.
#[derive(Debug)]
pub struct InterruptGuard(());

/// Defers Ctrl-C, `SIGTERM` and the `SIGHUP` of a closed terminal, until the guard is dropped.
pub fn defer() -> InterruptGuard {
    static CATCH: Once = Once::new();
    CATCH.call_once(|| {
        catch(SIGINT);
        catch(SIGTERM);
        #[cfg(unix)]
        catch(libc::SIGHUP);
    });
    GUARDS.fetch_add(1, SeqCst);
    InterruptGuard(())
}

/// Tells whether a signal has come and is being deferred.
pub fn is_pending() -> bool {
    PENDING_SIGNAL.load(SeqCst) != 0
}

/// Puts a command in a process group of its own, so that Ctrl-C at the terminal does not reach it.
pub fn keep_from(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        if GUARDS.fetch_sub(1, SeqCst) == 1 && PENDING_SIGNAL.load(SeqCst) != 0 {
            reraise(PENDING_SIGNAL.load(SeqCst));
        }
    }
}

/// Installs the handler, unless the signal is ignored, as it is in a background job.
fn catch(signal: c_int) {
    // SAFETY: the handler uses only atomics and calls that are allowed in one.
    unsafe {
        if libc::signal(signal, on_signal as *const () as sighandler_t) == SIG_IGN {
            libc::signal(signal, SIG_IGN);
        }
    }
}

extern "C" fn on_signal(signal: c_int) {
    let was_pending = PENDING_SIGNAL.swap(signal, SeqCst) != 0;
    // A second Ctrl-C means "now". The other signals come twice unasked: from a closed terminal and
    // then its shell, or from `timeout` to the process and then its group.
    let is_urgent = was_pending && signal == SIGINT;
    if is_urgent || GUARDS.load(SeqCst) == 0 {
        reraise(signal);
    }
}

/// Ends the process with the signal, as if it had never been caught.
fn reraise(signal: c_int) {
    // SAFETY: the calls take only integers.
    unsafe {
        libc::signal(signal, SIG_DFL);
        libc::raise(signal);
    }
}
