//! Hints, in words.

use super::evidence::Evidence;
use super::words::command;
use crate::model::{Cause, Comparison, Damage, Hint, Problem};
use serde_json::json;

pub fn add(evidence: &mut Evidence, problem: &Problem, hint: Hint) {
    let manifest = problem.relative(&problem.package.manifest_path);
    match hint {
        Hint::Looser(Comparison { rule, tolerance }) => {
            evidence.note(format_args!(
                "hint: it would pass with this in {manifest}, if the statement allows it:"
            ));
            evidence.note("  # under [package.metadata.problem]");
            let current = problem.comparison();
            if rule != current.rule {
                evidence.note(format_args!("  compare = {}", json!(rule)));
            }
            if let Some(tolerance) = tolerance.filter(|_| tolerance != current.tolerance) {
                evidence.note(format_args!("  tolerance = {tolerance:e}"));
            }
        }
        Hint::Damaged(damage) => {
            evidence.note(format_args!(
                "hint: {}; check the case against the statement",
                describe(damage)
            ));
        }
        Hint::NoAnswer => {
            let add = command(["add", &problem.name, "reference"]);
            evidence.note(format_args!(
                "hint: the checker got an empty answer; if it needs one: {add}"
            ));
        }
        Hint::EmptyFile => {
            evidence.note("hint: the output file is empty; `println!` does not write to it");
        }
        Hint::LongAnswer => {
            evidence.note(format_args!(
                "hint: the answer is that long too; set `output-limit-mb` in {manifest}"
            ));
        }
    }
}

pub fn cause(cause: &Cause) -> String {
    match cause {
        Cause::VersionMismatch(versions) => super::block::mismatch(versions),
        Cause::InLibrary { problem } => format!(
            "hint: that line is a library's; `cargo check -p {problem}` shows it in its own file"
        ),
        Cause::Undeclared { library, problem } => format!(
            "hint: the manifest lacks the library {library}; run `cargo add {library} -p {problem}`"
        ),
    }
}

fn describe(damage: Damage) -> String {
    let copied = |side: &str, odd: char| {
        format!(
            "the {side} holds U+{:04X}, which a web page puts for a plain character",
            odd as u32
        )
    };
    match damage {
        Damage::Trimmed => {
            "the answer is the output with whitespace trimmed, as Competitive Companion does to samples".into()
        }
        Damage::AnswerCharacter(odd) => copied("answer", odd),
        Damage::InputCharacter(odd) => copied("input", odd),
        Damage::Entities => "the answer holds a web page's entities, such as &lt;".into(),
        Damage::DoubledLineBreaks => "the answer's line breaks are doubled, as by copying from a web page".into(),
    }
}
