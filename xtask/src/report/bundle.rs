//! What became of a generated block.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::hints;
use super::reporter::{Event, Reporter};
use super::terminal::Terminal;
use crate::build::{Bundle, CompileError, causes};
use crate::judge::Verdict;
use crate::workspace::{Problem, SourceSize};
use camino::Utf8Path;
use xtask_bundler::{BlockWarning, EditionDifference};

/// Each `&str` is a whole main.rs.
#[derive(Debug)]
pub enum BundleEvent<'a> {
    Fresh(&'a Problem, &'a str),
    Written(&'a Problem, &'a str),
    /// The old main.rs is in this file, because its block may have been edited by hand.
    Kept(&'a Problem, &'a Utf8Path),
    Printed(&'a str),
    /// Warns if the file is too long for its judge.
    SizeCheck(&'a Problem, &'a str),
    /// Where the block may differ from cargo's build, and why it is long.
    Notes(&'a Bundle<'a>),
    /// The libraries went in whole, because the pruned block gave this error.
    Whole(&'a CompileError),
    CompileError(&'a Problem, &'a CompileError),
}

impl Event for BundleEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        let main_rs = |problem: &Problem| problem.relative(&problem.main_rs);
        let sized = |problem: &Problem, source| {
            let SourceSize { size, limit, unit } = problem.profile.source_limit.measure(source);
            format!("{}, {size} of {limit} {unit}", main_rs(problem))
        };
        match self {
            Self::Fresh(problem, source) => terminal.good("Fresh", sized(problem, source)),
            Self::Written(problem, source) => terminal.good("Bundled", sized(problem, source)),
            Self::Kept(problem, copy) => {
                let copy = problem.relative(copy);
                terminal.warn(
                    "Kept",
                    format!("the old main.rs as {copy}, with anything typed in its block"),
                );
            }
            Self::Printed(source) => terminal.data(source),
            Self::SizeCheck(problem, source) => {
                if !problem.profile.source_limit.measure(source).fits() {
                    let text =
                        format!("{} is too long for {}", main_rs(problem), problem.profile.name);
                    terminal.warn("Warning", text);
                    for cause in causes::of_length(source) {
                        terminal.quiet("│", hints::cause(&cause));
                    }
                }
            }
            Self::Notes(bundle) => notes(terminal, bundle),
            Self::Whole(error) => {
                let cause = visible(error.headlines().first().map_or("an error", String::as_str));
                let text = format!("the libraries go in whole; the pruned block gave {cause}");
                terminal.warn("Warning", text);
            }
            Self::CompileError(problem, error) => {
                let path = main_rs(problem);
                let judge = &problem.profile.name;
                let text = format!("{path} would not compile for {judge}, so it is left as it was");
                terminal.bad(Verdict::CompileError.code(), text);
                Evidence::new(terminal).compile_error(error).print(terminal);
            }
        }
    }
}

fn notes(terminal: &mut Terminal, bundle: &Bundle) {
    for warning in &bundle.notes {
        terminal.warn("Warning", describe(warning));
    }
    for mismatch in &bundle.mismatches {
        terminal.warn("Warning", hints::mismatch(mismatch));
    }
}

fn describe(warning: &BlockWarning) -> String {
    match warning {
        BlockWarning::BuildScript { package } => {
            format!("`{package}` goes in without whatever its build script sets")
        }
        BlockWarning::EditedBlock => hints::EDITED_BLOCK.into(),
        BlockWarning::FeatureInMacro { item } => format!(
            "`{item}!` tests a feature: the block takes the library's, and cargo the caller's; \
             move the test out of the macro"
        ),
        BlockWarning::UnflushedExit => {
            "`process::exit` loses what `Io` has not flushed; return, or `drop(io)` first".into()
        }
        BlockWarning::Edition { package, library_edition, judge_edition, item, difference } => {
            format!(
                "`{package}` is of edition {library_edition}, and the judge compiles it as {judge_edition}; \
             check `{item}`: {}",
                advice(*difference)
            )
        }
    }
}

fn advice(difference: EditionDifference) -> &'static str {
    match difference {
        EditionDifference::ArrayIntoIter => {
            "an array's `.into_iter()` gives references before 2021, and values since; \
             `.iter()` is the same in both"
        }
        EditionDifference::BoxedSliceIntoIter => {
            "a boxed slice's `.into_iter()` gives references before 2024, and values since; \
             `.iter()` is the same in both"
        }
        EditionDifference::GuardInIfLet => {
            "before 2024, a borrow or a lock in an `if let` is still held in its `else`; \
             a `let` of its own ends it in both"
        }
        EditionDifference::PatFragment => {
            "a macro's `:pat` matches `a | b` only since 2021; `:pat_param` is the same in both"
        }
    }
}
