//! Whether the reference gives the official answers. One that does not confirms nothing.

use super::outcome::{Mistake, NoAnswer};
use super::protocol::Texts;
use super::reference::{Answer, Reference};
use crate::workspace::{Case, Golden, cases, files};
use anyhow::Result;
use xtask_runner::Runner;

/// The cases go from small to large, so after this many that are beyond it, the rest will be too.
const MAX_TOO_LARGE: usize = 3;
const SHOWN_CHARACTERS: usize = 400;

/// Returns the first official case that the reference gets wrong. `is_right` is given an input, its
/// official answer and the reference's.
pub fn find(
    reference: &Reference,
    runner: &mut Runner,
    is_right: impl Fn(&mut Runner, Texts) -> Result<bool>,
) -> Result<Option<Mistake>> {
    let mut official = cases::list(reference.problem).cases;
    official.retain(|case| matches!(case.golden, Some(Golden::Answer(_))));
    official.sort_by_cached_key(|case| (!case.is_sample(), size(case)));
    let mut too_large = 0;
    for (index, case) in official.iter().enumerate() {
        let input = files::read_text(&case.input)?;
        let answer = cases::expected(case)?.unwrap_or_default();
        let mistake = |failure, said: &str| {
            let said = said.trim().chars().take(SHOWN_CHARACTERS).collect();
            Ok(Some(Mistake { case: case.name.clone(), failure, said }))
        };
        match reference.answer(runner, &input)? {
            Answer::Given(output) => {
                let texts =
                    Texts { input: &input, output: &output, answer: &answer, case: Some(case) };
                if !is_right(runner, texts)? {
                    return mistake(None, &String::from_utf8_lossy(&output));
                }
            }
            Answer::None(NoAnswer::Failed(how)) if how.failure.may_pass_with_higher_limits() => {
                too_large += 1
            }
            // A brute force may well overflow on the judge's large data, but not on a sample.
            Answer::None(NoAnswer::Failed(how)) if index == 0 || case.is_sample() => {
                return mistake(Some(how.failure), &how.stderr);
            }
            Answer::None(_) => {}
        }
        if too_large == MAX_TOO_LARGE {
            break;
        }
    }
    Ok(None)
}

fn size(case: &Case) -> u64 {
    case.input.metadata().map_or(0, |metadata| metadata.len())
}
