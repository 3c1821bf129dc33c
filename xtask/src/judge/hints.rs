//! Why a refused output may be right all the same. A hint never changes the verdict.

use super::{Damage, Hint, LayoutDifference, Outcome};
use crate::workspace::{Case, Golden, Problem};
use xtask_text::{Comparison, Rule};

/// The tolerances that statements give, the strictest first.
const TOLERANCES: [f64; 6] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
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

/// Finds what may lie behind an output that the problem's rule refuses.
pub fn for_refused(problem: &Problem, expected: &[u8], output: &[u8]) -> Option<Hint> {
    let comparison = problem.comparison();
    let is_rule_known = problem.profile.is_rule_known && comparison.rule == problem.profile.compare;
    match looser(comparison, expected, output) {
        Some(looser) if is_rule_known && looser.rule != comparison.rule => {
            Some(Hint::Layout(layout_difference(looser.rule, expected, output)))
        }
        Some(looser) => Some(Hint::Looser(looser)),
        None => has_same_shape(expected, output).then_some(Hint::Checker),
    }
}

/// Names the difference, given the strictest rule that forgives it.
fn layout_difference(forgiving: Rule, expected: &[u8], output: &[u8]) -> LayoutDifference {
    match forgiving {
        Rule::Tokens => LayoutDifference::LineBreaksOrCase,
        Rule::LineTokens => LayoutDifference::Spacing,
        _ if output.len() > expected.len() => LayoutDifference::ExtraTrailingWhitespace,
        _ => LayoutDifference::MissingTrailingWhitespace,
    }
}

/// Tells whether two texts have numbers and words in the same places.
fn has_same_shape(expected: &[u8], output: &[u8]) -> bool {
    let shape = |bytes| {
        let line =
            |line: &str| line.split_whitespace().map(|it| it.parse::<f64>().is_ok()).collect();
        sample_text(bytes).map(|text| text.trim_end().lines().map(line).collect::<Vec<Vec<_>>>())
    };
    shape(expected).is_some_and(|it| Some(it) == shape(output))
}

/// Finds the least change to the comparison that would pass the output.
fn looser(comparison: Comparison, expected: &[u8], output: &[u8]) -> Option<Comparison> {
    let passes = |it: &Comparison| it.accepts(expected, output);
    let loosest = Comparison { rule: Rule::Tokens, tolerance: TOLERANCES.last().copied() };
    if !passes(&loosest) && !passes(&Comparison { rule: Rule::Tokens, ..comparison }) {
        return None;
    }
    let tolerances = [comparison.tolerance].into_iter().chain(TOLERANCES.map(Some));
    let mut candidates = tolerances.flat_map(|tolerance| {
        [comparison.rule]
            .into_iter()
            .chain(Rule::ALL)
            .map(move |rule| Comparison { rule, tolerance })
    });
    candidates.find(passes)
}

/// Finds what a failed case lost on its way from the statement, if that explains the failure.
pub fn damage(case: &Case, outcome: &Outcome, comparison: Comparison) -> Option<Damage> {
    let Some(Golden::Answer(_)) = case.golden else { return None };
    let answer = sample_text(outcome.expected.as_ref()?)?;
    let output = sample_text(&outcome.run.stdout)?;
    if outcome.failure.is_none()
        && let Some(damage) = answer_damage(case.is_sample(), answer, output, comparison)
    {
        return Some(damage);
    }
    // What is left is a guess, which must not take the place of a proven hint.
    if !matches!(outcome.hint, None | Some(Hint::Checker)) {
        return None;
    }
    lookalike(sample_text(&outcome.input)?).map(Damage::InputCharacter)
}

/// Finds the damage whose repair would make an answer agree with an output.
fn answer_damage(
    is_sample: bool,
    answer: &str,
    output: &str,
    comparison: Comparison,
) -> Option<Damage> {
    let agree =
        |answer: &str, output: &str| comparison.accepts(answer.as_bytes(), output.as_bytes());
    let plain =
        LOOKALIKES.iter().fold(answer.to_string(), |text, (odd, plain)| text.replace(*odd, plain));
    if agree(&plain, output) {
        return lookalike(answer).map(Damage::AnswerCharacter);
    }
    let decoded = ENTITIES
        .iter()
        .fold(answer.to_string(), |text, (entity, plain)| text.replace(entity, plain));
    if agree(&decoded, output) {
        return Some(Damage::Entities);
    }
    // In a judge's own data, whitespace is as it was meant.
    if !is_sample {
        return None;
    }
    if agree(&answer.replace("\n\n", "\n"), output) {
        return Some(Damage::DoubledLineBreaks);
    }
    let trimmed: String = output.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    (!agree(answer, &trimmed) && agree(answer, trimmed.trim_start())).then_some(Damage::Trimmed)
}

fn sample_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_SAMPLE_BYTES)
}

fn lookalike(text: &str) -> Option<char> {
    LOOKALIKES.iter().map(|pair| pair.0).find(|&odd| text.contains(odd))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_loosening_that_passes_is_found() {
        let strict = Comparison { rule: Rule::TrimWhitespace, tolerance: None };
        for (answer, output, found) in [
            ("YES", "Yes", Some((Rule::Tokens, None))),
            ("1 2", "1  2", Some((Rule::LineTokens, None))),
            ("2.333333333333", "2.333333333", Some((Rule::TrimWhitespace, Some(1e-9)))),
            ("YES 0.33333333", "yes 0.3333", Some((Rule::Tokens, Some(1e-4)))),
            ("1001", "1000", None),
        ] {
            let looser = looser(strict, answer.as_bytes(), output.as_bytes());
            assert_eq!(looser.map(|it| (it.rule, it.tolerance)), found, "{output}");
        }
    }

    #[test]
    fn a_shape_is_where_the_numbers_and_the_words_are() {
        for (output, is_same) in [
            ("YES\n2 1\n", true),
            ("yes\n2  1.5", true),
            ("NO\n", false),
            ("YES 2 1\n", false),
            ("YES\n2 x\n", false),
        ] {
            assert_eq!(has_same_shape(b"YES\n1 2\n", output.as_bytes()), is_same, "{output}");
        }
    }

    #[test]
    fn damage_is_named_only_if_its_repair_passes_the_output() {
        let exact = Comparison { rule: Rule::Exact, tolerance: None };
        for (case, answer, output, damage) in [
            ("a", "1\u{a0}\u{2212}2", "1 -2", Some(Damage::AnswerCharacter('\u{a0}'))),
            ("a", "1\u{a0}2", "1 3", None),
            ("a", "1&lt;2", "1<2", Some(Damage::Entities)),
            ("sample-1", "1\n\n2\n\n", "1\n2\n", Some(Damage::DoubledLineBreaks)),
            ("Example", "*\n***\n", " *\n***\n", Some(Damage::Trimmed)),
            ("sample-1", "1 2\n", "1 2 \n", None),
            ("secret", "*\n***\n", " *\n***\n", None),
        ] {
            let case = Case { name: case.into(), input: "a.in".into(), golden: None };
            assert_eq!(
                answer_damage(case.is_sample(), answer, output, exact),
                damage,
                "{answer:?}"
            );
        }
    }
}
