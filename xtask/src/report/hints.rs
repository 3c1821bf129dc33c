//! Words the hints on a refused output, and the causes of a compile error.

use crate::build::Cause;
use crate::judge::{Damage, Hint, LayoutDifference};
use crate::shell::xtask_command;
use crate::workspace::{Problem, VersionMismatch};
use serde_json::json;
use xtask_text::Comparison;

pub const EDITED_BLOCK: &str = "the generated block was edited by hand, and bundling leaves the edit out; \
    move it above the BEGIN line, or into the library";

/// Words a hint, in one line or several.
pub fn hint(problem: &Problem, hint: Hint) -> String {
    let manifest = problem.relative(&problem.package.manifest_path);
    match hint {
        Hint::Looser(Comparison { rule, tolerance }) => {
            let mut text =
                format!("it would pass with this in {manifest}, if the statement allows it:");
            text += "\n  # under [package.metadata.problem]";
            let current = problem.comparison();
            if rule != current.rule {
                text += &format!("\n  compare = {}", json!(rule));
            }
            if let Some(tolerance) = tolerance.filter(|_| tolerance != current.tolerance) {
                text += &format!("\n  tolerance = {tolerance:e}");
            }
            text
        }
        Hint::Layout(difference) => {
            format!("{}, since {} minds that", advise(difference), problem.profile.name)
        }
        Hint::Checker => {
            format!(
                "if several answers are right: {}",
                xtask_command(["add", &problem.name, "checker"])
            )
        }
        Hint::Damaged(damage) => {
            format!("{}; check the case against the statement", describe(damage))
        }
        Hint::NoAnswer => {
            let add = xtask_command(["add", &problem.name, "reference"]);
            format!("the checker got an empty answer; if it needs one: {add}")
        }
        Hint::EmptyFile => "the output file is empty; `println!` does not write to it".into(),
        Hint::LongAnswer => {
            format!("the answer is that long too; set `output-limit-mb` in {manifest}")
        }
    }
}

pub fn cause(cause: &Cause) -> String {
    match cause {
        Cause::VersionMismatch(versions) => mismatch(versions),
        Cause::InLibrary { problem } => format!(
            "hint: that line is a library's; `cargo check -p {problem}` shows it in its own file"
        ),
        Cause::LargeIo => {
            "hint: `Io` takes much of that; `io_util::run` with its `Scanner` is half the size"
                .into()
        }
        Cause::EditedBlock => format!("hint: {EDITED_BLOCK}"),
        Cause::Undeclared { library, problem } => format!(
            "hint: the manifest lacks the library {library}; run `cargo add {library} -p {problem}`"
        ),
    }
}

fn advise(difference: LayoutDifference) -> &'static str {
    match difference {
        LayoutDifference::ExtraTrailingWhitespace => {
            "remove the trailing spaces or final empty lines from the output"
        }
        LayoutDifference::MissingTrailingWhitespace => {
            "end each line of the output as the answer does"
        }
        LayoutDifference::Spacing => "print the spaces and empty lines as the answer has them",
        LayoutDifference::LineBreaksOrCase => {
            "print the line breaks and capitals as the answer has them"
        }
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

pub fn mismatch(
    VersionMismatch { judge, package, offered, features, user, asked }: &VersionMismatch,
) -> String {
    let offered = offered.to_string();
    let features: String = features.iter().map(|feature| format!(" -F {feature}")).collect();
    format!(
        "{judge} has {package} {}, and `{user}` asks for {asked}; \
         run `cargo add {package}@{offered}{features} -p {user}`",
        offered.trim_start_matches(['=', '^'])
    )
}
