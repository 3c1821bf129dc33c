//! What may lie behind a compile error, and what the compiler cannot know from main.rs alone.

use super::Cause;
use super::dependencies::Dependencies;
use crate::store::Store;
use crate::workspace::{Problem, Workspace, files};
use xtask_bundler::{BlockOrigin, HandWritten};

pub fn of(
    workspace: &Workspace,
    store: &Store,
    problem: &Problem,
    source: &str,
    messages: &str,
) -> Vec<Cause> {
    let judge = &problem.profile;
    let mut mismatches = Dependencies::of(workspace, store, problem, judge).mismatches;
    mismatches.retain(|mismatch| judge.crates.is_named(&mismatch.package, source));
    let mut causes: Vec<Cause> = mismatches.into_iter().map(Cause::VersionMismatch).collect();
    if first_error_line(messages).is_some_and(|line| xtask_bundler::is_generated(source, line)) {
        causes.push(Cause::InLibrary { problem: problem.name.clone() });
    }
    let on_disk = files::read_source(&problem.main_rs).unwrap_or_default();
    if on_disk != source && BlockOrigin::of(&on_disk) == BlockOrigin::Edited {
        causes.push(Cause::EditedBlock);
    }
    for library in workspace.libraries_among(&xtask_bundler::crates_named(source)) {
        if problem.package.dependencies.iter().all(|it| library.name != it.name) {
            let library = library.name.to_string();
            causes.push(Cause::Undeclared { library, problem: problem.name.clone() });
        }
    }
    causes
}

/// Lists what may make a file too long for its judge.
pub fn of_length(source: &str) -> Vec<Cause> {
    let block = HandWritten::of(source).map_or("", |it| it.block());
    let has_io = block.contains("pub mod io_util") && block.contains("pub struct Io");
    if has_io { vec![Cause::LargeIo] } else { Vec::new() }
}

/// Finds the line of main.rs that rustc's first error points at.
fn first_error_line(messages: &str) -> Option<usize> {
    let messages = console::strip_ansi_codes(messages);
    let mut from_error = messages.lines().skip_while(|line| !line.starts_with("error"));
    let (_, place) = from_error.find_map(|line| line.split_once("main.rs:"))?;
    place.split(':').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_not_the_first_error() {
        for (messages, line) in [
            (
                "warning: unused\n --> main.rs:3:1\n\x1b[31merror\x1b[0m: no\n --> src/main.rs:17:5",
                Some(17),
            ),
            ("warning: unused\n --> main.rs:3:1\nerror: linking failed", None),
        ] {
            assert_eq!(first_error_line(messages), line);
        }
    }
}
