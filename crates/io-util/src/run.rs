//! The `main` of a solution that reads with a [`Scanner`].

use super::{Scanner, fail};
use std::fmt::Display;
use std::io::{BufWriter, Result, StdinLock, Write, stdin, stdout};

/// A scanner of standard input.
pub type Stdin = Scanner<StdinLock<'static>>;

/// Runs `solve` on standard input, and prints its answer and a newline. An error goes to stderr
/// instead, with exit status 1. Input that has arrived but was not needed gets a warning.
///
/// ```no_run
/// io_util::run(|input| Ok(input.int::<i64>("a")? + input.int::<i64>("b")?));
/// ```
pub fn run<T: Display>(solve: impl FnOnce(&mut Stdin) -> Result<T>) {
    let mut input = Scanner::new(stdin().lock());
    let mut out = BufWriter::new(stdout());
    if let Err(error) = solve(&mut input).and_then(|it| writeln!(out, "{it}")).and(out.flush()) {
        fail(error.to_string());
    }
    // Look only at what has arrived, because waiting for more would hang at a terminal.
    input.eof = true;
    if input.word("").is_ok() {
        eprintln!("warning: {}", input.reject("no more input"));
    }
}
