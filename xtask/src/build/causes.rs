//! What may lie behind a compiler's messages.

use super::{Builder, Dependencies};
use crate::model::{Cause, Problem};

impl Builder<'_> {
    pub(super) fn causes(&self, problem: &Problem, source: &str, messages: &str) -> Vec<Cause> {
        let judge = &problem.profile;
        let mut mismatches =
            Dependencies::of(self.workspace, &self.store, problem, judge).mismatches;
        mismatches.retain(|mismatch| judge.crates.is_named(&mismatch.package, source));
        let mut causes: Vec<Cause> = mismatches.into_iter().map(Cause::VersionMismatch).collect();
        if first_error_line(messages).is_some_and(|line| xtask_bundler::is_generated(source, line))
        {
            causes.push(Cause::InLibrary { problem: problem.name.clone() });
        }
        let named = xtask_bundler::crates_named(source);
        for (name, package) in self.workspace.libraries() {
            let is_named = named.contains(name);
            if is_named && problem.package.dependencies.iter().all(|it| package.name != it.name) {
                let (library, problem) = (package.name.to_string(), problem.name.clone());
                causes.push(Cause::Undeclared { library, problem });
            }
        }
        causes
    }
}

fn first_error_line(messages: &str) -> Option<usize> {
    let messages = console::strip_ansi_codes(messages);
    let mut from_error = messages.lines().skip_while(|line| !line.starts_with("error"));
    let (_, place) = from_error.find_map(|line| line.split_once("main.rs:"))?;
    place.split(':').next()?.parse().ok()
}
