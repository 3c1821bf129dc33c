//! Words for where a submitted file may not do what its author expects.

use crate::report::Terminal;
use crate::workspace::Problem;
use xtask_bundler::{BlockWarning, EditionDifference};

pub const EDITED: &str = "the generated block may have been edited by hand, and such an edit is left out; \
    move it above the BEGIN line, or into the library";

/// Warns of each `dbg!` in a file that is on its way to the judge, where it would cost time.
pub fn warn_of_dbg(problem: &Problem, source: &str, terminal: &mut Terminal) {
    let main_rs = problem.relative(&problem.main_rs);
    for line in xtask_bundler::dbg_lines(source, &problem.profile.rustc) {
        terminal.warn(
            "Warning",
            format_args!("{main_rs}:{line} has a `dbg!`, which the judge will run"),
        );
    }
}

pub fn describe(warning: &BlockWarning) -> String {
    match warning {
        BlockWarning::BuildScript { package } => {
            format!("`{package}` goes in without whatever its build script sets")
        }
        BlockWarning::FeatureInMacro { item } => format!(
            "`{item}!` tests a feature: the block takes the library's, and cargo the caller's; \
             move the test out of the macro"
        ),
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
