//! Contest input and output. [`Io`] is the short way:
//!
//! ```no_run
//! let mut io = io_util::Io::new();
//! let (n, k): (usize, i64) = io.read();
//! let mut values: Vec<i64> = io.vec(n);
//! values.retain(|&value| value > k);
//! io.print(&values);
//! ```
//!
//! [`Scanner`] and [`run()`] are for a solution that names every value, and refuses bad input in its
//! own words. Either way, an error gives the place, what was expected and what was found, on one line.
//!
//! Input is UTF-8. Tokens are separated by blanks: Unicode whitespace, byte-order marks and Ctrl-Z.
//! Lines end in LF, CRLF or CR. A read never waits for more than the blank after a token, so it suits
//! a terminal. A token, a line or a run of blanks may be 1 GiB long for an `Io`, and 64 MiB for a
//! `Scanner`; the refusal of longer ones bounds time and memory on endless input.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod io;
mod output;
mod place;
mod printable;
mod readable;
mod run;
mod scanner;
mod swar;

pub use self::io::Io;
pub use self::output::Output;
pub use self::printable::Printable;
pub use self::readable::Readable;
pub use self::run::{Stdin, run};
pub use self::scanner::{Scanner, is_blank};

/// Prints the error on stderr, and exits with status 1.
fn fail(message: String) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

#[cfg(test)]
mod tests;
