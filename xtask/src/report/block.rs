//! What is worth knowing about a block: where it may differ from cargo's build, and why it is long.

use super::{Event, Reporter};
use crate::model::{BlockNotes, Caution, Difference, VersionMismatch, Weight};

impl Event for &BlockNotes {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        for Weight { module, bytes, trail } in &self.largest {
            let trail = trail.join(" → ");
            terminal
                .quiet("│", format_args!("{bytes:>6} bytes in {module}, from main.rs → {trail}"));
        }
        for caution in &self.cautions {
            terminal.warn("Warning", describe(caution));
        }
    }
}

impl Event for &[VersionMismatch] {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        for versions in self {
            terminal.warn("Warning", mismatch(versions));
        }
    }
}

fn describe(caution: &Caution) -> String {
    match caution {
        Caution::BuildScript { package } => {
            format!("`{package}` goes in without whatever its build script sets")
        }
        Caution::Exit => {
            "`process::exit` loses what `Io` has not flushed; return, or `drop(io)` first".into()
        }
        Caution::Edition { package, own, judges, item, difference } => format!(
            "`{package}` is of edition {own}, and the judge compiles it as {judges}; \
             check `{item}`: {}",
            advice(*difference)
        ),
    }
}

pub fn mismatch(
    VersionMismatch { judge, package, offered, user, asked }: &VersionMismatch,
) -> String {
    let offered = offered.to_string();
    format!(
        "{judge} has {package} {}, and `{user}` asks for {asked}; \
         run `cargo add {package}@{offered} -p {user}`",
        offered.trim_start_matches(['=', '^'])
    )
}

fn advice(difference: Difference) -> &'static str {
    match difference {
        Difference::ArrayIntoIter => {
            "an array's `.into_iter()` gives references before 2021, and values since; \
             `.iter()` is the same in both"
        }
        Difference::BoxedSliceIntoIter => {
            "a boxed slice's `.into_iter()` gives references before 2024, and values since; \
             `.iter()` is the same in both"
        }
        Difference::GuardInIfLet => {
            "before 2024, a borrow or a lock in an `if let` is still held in its `else`; \
             a `let` of its own ends it in both"
        }
    }
}
