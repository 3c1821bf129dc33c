//! Why a refused output may be right all the same. A hint never changes the verdict.

use super::outcome::{Outcome, Panic};
use super::verdict::Verdict;
use crate::shell::xtask_command;
use crate::workspace::{Case, Golden, Problem, Role};
use serde_json::json;
use xtask_text::{Comparison, Rule};

/// The tolerances that statements often give, the strictest first. A larger error is more likely a bug.
const TOLERANCES: [f64; 4] = [1e-9, 1e-6, 1e-5, 1e-4];
/// What Rust calls an operation that overflows, and the method that lets it.
const WRAPPING_METHODS: [(&str, &str); 6] = [
    ("add", "wrapping_add"),
    ("subtract", "wrapping_sub"),
    ("multiply", "wrapping_mul"),
    ("negate", "wrapping_neg"),
    ("shift left", "wrapping_shl"),
    ("shift right", "wrapping_shr"),
];
/// What a web page puts in the place of a plain character.
const LOOKALIKES: [(char, &str); 9] = [
    ('\u{a0}', " "),
    ('\u{2002}', " "),
    ('\u{2009}', " "),
    ('\u{3000}', " "),
    ('\u{200b}', ""),
    ('\u{2013}', "-"),
    ('\u{2212}', "-"),
    ('\u{201c}', "\""),
    ('\u{201d}', "\""),
];
const ENTITIES: [(&str, &str); 5] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
/// A longer text was not copied from a page.
const MAX_SAMPLE_BYTES: usize = 64 << 10;

/// Finds what may lie behind a verdict that does not pass.
pub fn for_outcome(problem: &Problem, outcome: &Outcome) -> Option<String> {
    if outcome.verdict == Verdict::OutputLimit {
        let length = outcome.expected.as_ref()?.len() as u64;
        let set =
            set_command(problem, &[format!("output-limit-mb={}", 2 * length.div_ceil(1 << 20))]);
        return (length > problem.limits().output)
            .then(|| format!("the answer is that long too: {set}"));
    }
    // Rust names the error of a thread that cannot start in one of these ways.
    let is_thread_refused =
        ["WouldBlock", "os error 11"].iter().any(|sign| outcome.run.stderr.contains(sign));
    if !problem.profile.threads && !outcome.verdict.passes() && is_thread_refused {
        return Some(for_refused_thread(problem));
    }
    if outcome.verdict.passes() || outcome.failure.is_some() || outcome.run.interaction.is_some() {
        return None;
    }
    let output = &outcome.run.stdout;
    if problem.config.output_file.is_some() && output.is_empty() {
        return Some("the output file is empty; `println!` does not write to it".into());
    }
    match (&outcome.checker_result, &outcome.expected) {
        (None, Some(expected)) => for_near_miss(problem, expected, output),
        (Some(_), None) => {
            let add = xtask_command(["add", &problem.name, "reference"]);
            Some(format!("the checker got an empty answer; if it needs one: {add}"))
        }
        _ => None,
    }
}

/// Names the way out of an overflow, for a solver that is right or not known to be wrong.
pub fn for_overflow(panic: &Panic) -> Option<String> {
    let is_cause =
        |(verb, _): &(&str, &str)| panic.message == format!("attempt to {verb} with overflow");
    let (_, method) = WRAPPING_METHODS.into_iter().find(is_cause)?;
    Some(format!("if it is meant to wrap, use `{method}` or `Wrapping`"))
}

pub fn for_score(problem: &Problem, role: Role, score: f64) -> String {
    let set = set_command(problem, &[format!("{role}.full-marks=[{score}]")]);
    format!("its score is {score}; if that is full marks: {set}")
}

/// Spells the `KEY=VALUE`s that change one comparison into another.
pub fn assignments(current: Comparison, wanted: Comparison) -> Vec<String> {
    let mut assignments = Vec::new();
    if wanted.rule != current.rule {
        assignments.push(format!("compare={}", json!(wanted.rule).as_str().unwrap_or_default()));
    }
    if let Some(tolerance) = wanted.tolerance
        && wanted.tolerance != current.tolerance
    {
        assignments.push(format!("tolerance={tolerance:e}"));
    }
    assignments
}

pub fn set_command(problem: &Problem, assignments: &[String]) -> String {
    xtask_command(["set", &problem.name].into_iter().chain(assignments.iter().map(String::as_str)))
}

fn for_refused_thread(problem: &Problem) -> String {
    let limits = problem.limits();
    let stack = if limits.stack >= limits.memory {
        "is unlimited, up to the memory limit".into()
    } else {
        format!("has {} MB", limits.stack >> 20)
    };
    let judge = &problem.profile.name;
    format!("{judge} lets a program start no thread; do the work in `main`, whose stack {stack}")
}

pub fn for_crlf(problem: &Problem) -> String {
    let judge = &problem.profile.name;
    format!("it passes with LF, but {judge} ends its lines in CRLF; use `trim_end()` on each line")
}

/// Names the keys that would pass an output. Where the judge's own rule is known to refuse it, it is
/// the output that must change.
fn for_near_miss(problem: &Problem, expected: &[u8], output: &[u8]) -> Option<String> {
    let current = problem.comparison();
    let looser = looser(current, expected, output)?;
    let judge = &problem.profile;
    // Under `testlib`, each problem has a checker of its own, which may forgive more.
    let is_rule_known = judge.is_rule_known && judge.compare != Rule::Testlib;
    if is_rule_known && current.rule == judge.compare && looser.rule != current.rule {
        let advice = layout_advice(looser.rule, expected, output);
        return Some(format!("{advice}, since {} minds that", judge.name));
    }
    Some(format!(
        "if the statement allows it, it passes after: {}",
        set_command(problem, &assignments(current, looser))
    ))
}

/// Says what to change in an output, given the strictest rule that forgives it.
fn layout_advice(forgiving: Rule, expected: &[u8], output: &[u8]) -> &'static str {
    if matches!(forgiving, Rule::Testlib | Rule::Tokens) {
        "print the line breaks and capitals as the answer has them"
    } else if forgiving == Rule::LineTokens {
        "print the spaces and empty lines as the answer has them"
    } else if output.len() > expected.len() {
        "remove the trailing spaces or final empty lines from the output"
    } else {
        "end each line of the output as the answer does"
    }
}

/// Finds the least change to the comparison that would pass the output.
fn looser(comparison: Comparison, expected: &[u8], output: &[u8]) -> Option<Comparison> {
    let passes = |looser: &Comparison| looser.accepts(expected, output);
    // A tolerance that has been set is the statement's.
    let mut tolerances = vec![comparison.tolerance];
    if comparison.tolerance.is_none() {
        tolerances.extend(TOLERANCES.map(Some));
    }
    if !passes(&Comparison { rule: Rule::Tokens, tolerance: *tolerances.last()? })
        && !passes(&Comparison { rule: Rule::Tokens, ..comparison })
    {
        return None;
    }
    let mut candidates = tolerances.into_iter().flat_map(|tolerance| {
        [comparison.rule]
            .into_iter()
            .chain(Rule::ALL)
            .map(move |rule| Comparison { rule, tolerance })
    });
    candidates.find(passes)
}

/// Finds what a failed case lost on its way from the statement, if that explains the failure.
pub fn for_damaged_case(problem: &Problem, case: &Case, outcome: &Outcome) -> Option<String> {
    let is_official = matches!(case.golden, Some(Golden::Answer(_)));
    if !is_official || outcome.verdict.passes() || outcome.checker_result.is_some() {
        return None;
    }
    let answer = sample_text(outcome.expected.as_ref()?)?;
    let output = sample_text(&outcome.run.stdout)?;
    let mut damage = None;
    if outcome.failure.is_none() {
        damage = answer_damage(case, answer, output, problem.comparison());
    }
    // This one is a guess, which must not take the place of a proven hint.
    if damage.is_none() && outcome.hint.is_none() {
        damage = lookalike("input", sample_text(&outcome.input)?);
    }
    Some(format!("{}; check the case against the statement", damage?))
}

/// Finds the damage whose repair would make an answer agree with an output.
fn answer_damage(
    case: &Case,
    answer: &str,
    output: &str,
    comparison: Comparison,
) -> Option<String> {
    let agree =
        |answer: &str, output: &str| comparison.accepts(answer.as_bytes(), output.as_bytes());
    let plain =
        LOOKALIKES.iter().fold(answer.to_string(), |text, (odd, plain)| text.replace(*odd, plain));
    if agree(&plain, output) {
        return lookalike("answer", answer);
    }
    let decoded = ENTITIES
        .iter()
        .fold(answer.to_string(), |text, (entity, plain)| text.replace(entity, plain));
    if agree(&decoded, output) {
        return Some("the answer holds a web page's entities, such as &lt;".into());
    }
    // In a judge's own data, whitespace is as it was meant.
    if !case.is_sample() {
        return None;
    }
    if agree(&answer.replace("\n\n", "\n"), output) {
        return Some("the answer's line breaks are doubled, as by copying from a web page".into());
    }
    let trimmed: String = output.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    if agree(answer, &trimmed) || !agree(answer, trimmed.trim_start()) {
        return None;
    }
    Some("the answer is the output with whitespace trimmed, as Competitive Companion does to samples".into())
}

fn sample_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_SAMPLE_BYTES)
}

/// Names the first character of an input or an answer that only looks like a plain one.
fn lookalike(side: &str, text: &str) -> Option<String> {
    let (odd, _) = LOOKALIKES.into_iter().find(|&(odd, _)| text.contains(odd))?;
    let code = u32::from(odd);
    Some(format!("the {side} holds U+{code:04X}, which a web page puts for a plain character"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn the_least_loosening_that_passes_is_found() {
        let strict = Comparison { rule: Rule::TrimWhitespace, tolerance: None };
        for (answer, output, found) in [
            ("YES", "Yes", Some((Rule::Testlib, None))),
            ("BOB", "Bob", Some((Rule::Tokens, None))),
            ("1 2", "1  2", Some((Rule::LineTokens, None))),
            ("2.333333333333", "2.333333333", Some((Rule::TrimWhitespace, Some(1e-9)))),
            ("BOB 0.33333333", "bob 0.3333", Some((Rule::Tokens, Some(1e-4)))),
            ("1001", "1000", None),
            ("100.5", "101.0", None),
        ] {
            let looser = looser(strict, answer.as_bytes(), output.as_bytes());
            assert_eq!(looser.map(|looser| (looser.rule, looser.tolerance)), found, "{output}");
        }
    }

    #[test]
    fn a_hint_names_the_remedy_and_never_loosens_a_rule_that_is_known() {
        let tokens = &"it passes after: cargo xtask set p compare=tokens".to_string();
        let both = &format!("{tokens} tolerance=1e-4");
        let tolerance = "cargo xtask set p tolerance=1e-6";
        let trailing =
            "remove the trailing spaces or final empty lines from the output, since pta minds that";
        let statement = |damage| format!("{damage}; check the case against the statement");
        let odd = |side, code| {
            statement(format!(
                "the {side} holds U+{code}, which a web page puts for a plain character"
            ))
        };
        let entities = &statement("entities, such as &lt;".into());
        let doubled = &statement("doubled, as by copying from a web page".into());
        let trimmed = &statement("as Competitive Companion does to samples".into());
        for (judge, case, [input, answer, output], ending) in [
            ("default", "a", ["", "BOB", "Bob"], Some(tokens.as_str())),
            ("codeforces", "a", ["", "BOB", "Bob"], Some(tokens)),
            ("default", "a", ["", "BOB 0.33333333", "bob 0.3333"], Some(both)),
            ("default", "sample-1", ["\u{3000}", "1.5000001 2\n", "1.5 2 \n"], Some(tolerance)),
            ("default", "sample-1", ["", "2 1.5\n", "1.5 2\n"], None),
            ("default", "a", ["1\u{3000}2", "3", "4"], Some(&odd("input", "3000"))),
            ("default", "a", ["", "1&lt;2", "1<2"], Some(entities)),
            ("pta", "a", ["", "1\u{a0}\u{2212}2", "1 -2"], Some(&odd("answer", "00A0"))),
            ("pta", "a", ["", "1\u{a0}2", "1 3"], None),
            ("pta", "sample-1", ["\u{3000}", "1.5 2\n", "1.5 2 \n"], Some(trailing)),
            ("pta", "secret", ["", "1\n", "1 \n"], Some(trailing)),
            ("pta", "a", ["", "1 \n", "1\n"], Some("as the answer does, since pta minds that")),
            ("pta", "sample-1", ["", "1\n\n2\n\n", "1\n2\n"], Some(doubled)),
            ("pta", "Example", ["", "*\n***\n", " *\n*** \n"], Some(trimmed)),
            (
                "pta",
                "secret",
                ["", "*\n***\n", " *\n***\n"],
                Some("has them, since pta minds that"),
            ),
        ] {
            let problem = testing::problem(judge);
            let golden = Some(Golden::Answer("a.ans".into()));
            let case = Case { name: case.into(), input: "a.in".into(), golden };
            let mut outcome = testing::outcome(input, answer, output);
            outcome.hint = for_outcome(&problem, &outcome);
            let hint = for_damaged_case(&problem, &case, &outcome).or(outcome.hint);
            assert_eq!(hint.is_some(), ending.is_some(), "{output:?}: {hint:?}");
            let hint = hint.unwrap_or_default();
            assert!(hint.ends_with(ending.unwrap_or_default()), "{output:?}: {hint}");
        }
    }
}
