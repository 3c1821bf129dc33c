//! What the layers above need to know of Rust's source. They do not call the bundler themselves.

use crate::workspace::{JudgeCrate, Problem, Profile, Role, Workspace, helpers};
use cargo_metadata::Package;
use std::collections::BTreeSet;
use xtask_bundler::{Edition, Hazard, Input};

/// Cargo or rustc refuses these as the name of a crate, beside the keywords.
const RESERVED_NAMES: [&str; 10] = [
    "alloc",
    "build",
    "core",
    "deps",
    "examples",
    "incremental",
    "proc-macro",
    "proc_macro",
    "std",
    "test",
];

/// Returns a line of a main.rs, counted from 1, unless it is in the block.
pub fn hand_written_line(source: &str, number: usize) -> Option<&str> {
    if xtask_bundler::generated_lines(source).contains(&number) {
        return None;
    }
    source.lines().nth(number.checked_sub(1)?)
}

/// Words each place where a main.rs may overtake or lose what it has printed through `Io`, with the
/// edit that mends it.
pub fn solver_hazards(problem: &Problem, source: &str) -> Vec<String> {
    let is_interactive =
        problem.config.interactive || helpers::find(problem, Role::Interactor).is_some();
    let input = if is_interactive { Input::Dialogue } else { Input::File };
    let hazards = xtask_bundler::output_hazards(source, &problem.profile.rustc, input);
    describe_hazards(&problem.relative(&problem.main_rs), hazards)
}

/// Does the same for a file of a reference or a generator.
pub fn helper_hazards(path: &str, source: &str) -> Vec<String> {
    describe_hazards(path, xtask_bundler::output_hazards(source, &[], Input::File))
}

fn describe_hazards(path: &str, hazards: BTreeSet<(usize, Hazard)>) -> Vec<String> {
    let describe = |(line, hazard)| {
        let (danger, edit) = match hazard {
            Hazard::Print => ("`print!` can overtake", "`write!(io, …)`, or `eprint!` to debug"),
            Hazard::Println => {
                ("`println!` can overtake", "`writeln!(io, …)`, or `eprintln!` to debug")
            }
            Hazard::Exit => ("`process::exit` can lose", "`io.exit(…)`, or `return`"),
        };
        format!("{path}:{line}: {danger} what `Io` has not flushed\nuse {edit}")
    };
    hazards.into_iter().map(describe).collect()
}

/// Lists the user's libraries that a file names.
pub fn libraries_named<'a>(workspace: &'a Workspace, source: &str) -> Vec<&'a Package> {
    workspace.libraries_among(&xtask_bundler::crates_named(source))
}

/// Lists the judge's crates that a file names, and those that these need.
pub fn judge_crates_named<'a>(judge: &'a Profile, source: &str) -> Vec<&'a JudgeCrate> {
    // Most judges have none, and then the file need not be read.
    if judge.crates.all().is_empty() {
        return Vec::new();
    }
    let names = xtask_bundler::crates_named(source);
    let all = judge.crates.all();
    let is_named = |krate: &JudgeCrate| names.iter().any(|name| krate.is_called(name));
    let is_needed = |krate: &JudgeCrate| {
        all.iter().any(|other| other.needs.contains(&krate.key) && is_named(other))
    };
    all.iter().filter(|krate| is_named(krate) || is_needed(krate)).collect()
}

/// Returns the edition of a new crate: its judge's, but none before 2021.
pub fn edition_for(judge: &Profile) -> u16 {
    Edition::of_flags(&judge.rustc).max(Edition::E2021).0
}

pub fn is_reserved_name(name: &str) -> bool {
    RESERVED_NAMES.contains(&name.to_ascii_lowercase().as_str())
        || xtask_bundler::is_reserved_word(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn a_crate_brings_only_those_that_it_needs() {
        let atcoder = testing::problem("atcoder").profile;
        for (source, keys) in [
            ("use proconio::input;", vec!["proconio"]),
            ("#[derive(num_derive::Zero)] struct A(u8);", vec!["num-derive", "num-traits"]),
            ("use rand_pcg::rand_core::SeedableRng;", vec!["rand_core", "rand_pcg"]),
        ] {
            let named = judge_crates_named(&atcoder, source);
            assert_eq!(Vec::from_iter(named.iter().map(|krate| &krate.key)), keys);
            assert!(named.iter().all(|krate| !krate.table.contains_key("needs")));
        }
    }
}
