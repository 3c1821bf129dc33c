//! What the layers above need to know of Rust's source. They do not call the bundler themselves.

use super::cargo;
use super::diagnostics::Span;
use crate::workspace::{JudgeCrate, Problem, Profile, Role, Workspace, helpers};
use anyhow::Result;
use camino::Utf8Path;
use cargo_metadata::{DependencyKind, Package};
use std::collections::BTreeSet;
use xtask_bundler::{Block, Edition, HandWritten, Hazard, Input};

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

/// The words in lower case that start a path and need no dependency.
const BUILT_IN: [&str; 23] = [
    "std", "core", "alloc", "crate", "self", "super", "bool", "char", "str", "f32", "f64", "i8",
    "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

/// A text of main.rs.
#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    /// Its block, if that has just been made, and so may be in no file.
    new_block: Option<Block>,
}

impl Source {
    pub fn on_disk(text: String) -> Self {
        Self { text, new_block: None }
    }

    pub fn with_new_block(text: String, block: Block) -> Self {
        Self { text, new_block: Some(block) }
    }

    pub(super) fn has_new_block(&self) -> bool {
        self.new_block.is_some()
    }

    /// Returns only the user's own lines, each with the number that it has in the file.
    pub(super) fn without_block(&self) -> Result<Self> {
        Ok(Self::on_disk(HandWritten::of(&self.text)?.text().trim_end().into()))
    }

    /// Returns the library's file and line for code that is in a new block.
    pub(super) fn origin(&self, span: &Span) -> Option<(&Utf8Path, usize)> {
        if span.file_name != "main.rs" {
            return None;
        }
        self.new_block.as_ref()?.origin(&self.text, span.byte_start)
    }

    /// Spells the library's file and line for a line and a column that are in a new block.
    pub fn place_in_library(
        &self,
        problem: &Problem,
        line: usize,
        column: usize,
    ) -> Option<String> {
        let start: usize =
            self.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        let (offset, _) = self.text[start..].char_indices().nth(column.checked_sub(1)?)?;
        let (file, line) = self.new_block.as_ref()?.origin(&self.text, start + offset)?;
        Some(format!("{}:{line}", problem.relative(file)))
    }

    /// Spells the file and the line at which the user finds some code of the submission.
    pub(super) fn place(&self, problem: &Problem, span: &Span) -> String {
        let (file, line) = self.origin(span).unwrap_or((&problem.main_rs, span.line_start));
        format!("{}:{line}", problem.relative(file))
    }
}

/// Returns a main.rs with no block. What is wrong with its markers is reported when it is bundled.
pub(super) fn own_lines(source: &str) -> String {
    HandWritten::of(source).map(|parts| parts.fill("")).unwrap_or_default()
}

/// Lists the words that start paths in the user's own lines.
pub fn crates_named(source: &str) -> BTreeSet<String> {
    xtask_bundler::crates_named(&own_lines(source))
}

/// Keeps, of the words that start paths, those that may be dependencies.
pub(super) fn possible_crates(mut words: BTreeSet<String>) -> BTreeSet<String> {
    words
        .retain(|word| !word.starts_with(char::is_uppercase) && !BUILT_IN.contains(&word.as_str()));
    words
}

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

/// Lists the user's libraries that have one of these names, and that a problem does not depend on.
pub(super) fn undeclared_libraries<'a>(
    workspace: &'a Workspace,
    problem: &Problem,
    names: &BTreeSet<String>,
) -> Vec<&'a Package> {
    let own = workspace.package(problem);
    let mut libraries = workspace.libraries_among(names);
    libraries.retain(|library| {
        let mut declared = cargo::dependencies(own, DependencyKind::Normal);
        library.id != own.id && declared.all(|dependency| library.name != dependency.name)
    });
    libraries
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

/// Finds a crate that a file names and lacks, with a judge that has it.
pub(super) fn crate_of_another_judge<'a>(
    workspace: &'a Workspace,
    problem: &Problem,
    source: &str,
) -> Option<(&'a str, &'a str)> {
    let names = crates_named(source);
    let is_missing = |krate: &&JudgeCrate| {
        names.iter().any(|name| krate.is_called(name))
            && !krate.is_declared_by(workspace.package(problem))
            && problem.profile.crates.all().iter().all(|own| own.key != krate.key)
    };
    workspace.profiles.iter().find_map(|judge| {
        Some((judge.name.as_str(), judge.crates.all().iter().find(is_missing)?.key.as_str()))
    })
}

/// Returns the edition in which a judge compiles.
pub fn judge_edition(judge: &Profile) -> u16 {
    Edition::of_flags(&judge.rustc).0
}

/// Returns the edition of a new crate: its judge's, but none before 2021.
pub fn edition_for(judge: &Profile) -> u16 {
    judge_edition(judge).max(Edition::E2021.0)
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
