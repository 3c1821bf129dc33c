//! `--explain`: the results that the scores force, and then each round. A judge never compiles this.

use super::{Answer, Claim, RoundResult, Throw, parse, solve};
use io_util::Scanner;
use std::fmt::{self, Formatter};
use std::io::{Read, Result};

/// The reasoning and the answer. The text is made while it is printed, because there may be
/// millions of rounds.
pub struct Explanation {
    claim: Claim,
    answer: Answer,
}

pub fn answer(input: &mut Scanner<impl Read>) -> Result<Explanation> {
    let claim = parse(input)?;
    Ok(Explanation { answer: solve(&claim), claim })
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write_results(f, &self.claim)?;
        match &self.answer {
            Answer::Throws(lx) if !lx.is_empty() => write_rounds(f, lx, &self.claim.zh_throws)?,
            Answer::Throws(_) => {
                writeln!(f, "There are no rounds, so the answer is an empty line.")?
            }
            Answer::Lie => {}
        }
        write!(f, "\n{}", self.answer)
    }
}

/// Writes the counts of wins, losses and draws, and stops at the first that is impossible.
fn write_results(f: &mut Formatter, claim: &Claim) -> fmt::Result {
    let x = claim.lx_score;
    let y = claim.zh_score;
    let rounds = claim.zh_throws.len() as i64;
    writeln!(
        f,
        "LX's score is x = {x} and ZH's is y = {y}. A win gains 2 and a loss drops 1, so for LX:"
    )?;
    let wins = (2 * x + y) / 3;
    let losses = (x + 2 * y) / 3;
    if (2 * x + y) % 3 != 0 {
        writeln!(f, "  wins = (2x + y) / 3 = {} / 3", 2 * x + y)?;
        return writeln!(f, "That is not a whole number, so ZH is lying.");
    }
    for (name, formula, count) in [
        ("wins", "(2x + y) / 3".into(), wins),
        ("losses", "(x + 2y) / 3".into(), losses),
        ("draws", format!("{rounds} - wins - losses"), rounds - wins - losses),
    ] {
        writeln!(f, "  {name} = {formula} = {count}")?;
        if count < 0 {
            return writeln!(f, "The {name} cannot be negative, so ZH is lying.");
        }
    }
    Ok(())
}

fn write_rounds(f: &mut Formatter, lx_throws: &[Throw], zh_throws: &[Throw]) -> fmt::Result {
    writeln!(
        f,
        "Each round, LX takes the first of bu, jiandao and shitou whose result is left.\n"
    )?;
    writeln!(f, "Round  ZH       LX       Result     x     y")?;
    let mut x = 0;
    let mut y = 0;
    for (round, (&lx, &zh)) in (1..).zip(lx_throws.iter().zip(zh_throws)) {
        let (result, points) = result_of(lx, zh);
        x += points;
        y += result_of(zh, lx).1;
        write!(f, "{round:5}  {:7}  {:7}  {result:6} {x:5} {y:5}", zh.name(), lx.name())?;
        for &smaller in Throw::ALL.iter().take_while(|&&throw| throw != lx) {
            write!(f, "  No {} is left for {}.", result_of(smaller, zh).0, smaller.name())?;
        }
        writeln!(f)?;
    }
    Ok(())
}

/// Returns the name of `own`'s result against `other`, and the points that it scores.
fn result_of(own: Throw, other: Throw) -> (&'static str, i64) {
    match own.against(other) {
        RoundResult::Win => ("win", 2),
        RoundResult::Loss => ("loss", -1),
        RoundResult::Draw => ("draw", 0),
    }
}
