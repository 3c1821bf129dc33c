//! `--explain`: one best line of play, turn by turn. A judge never compiles this.

use super::{ALL_ROWS, Card, Choice, Deal, NO_ROWS, Position, ROWS, Search, Side, Step};
use super::{members, parse};
use io_util::Scanner;
use std::io::{Read, Result};

/// A card as it was played.
struct Turn {
    side: Side,
    card: usize,
    target: Option<(Side, usize)>,
    after: Position,
}

pub fn answer(input: &mut Scanner<impl Read>) -> Result<String> {
    let deal = parse(input)?;
    let mut search = Search::new(&deal);
    let best = search.solve();
    let mut text = format!(
        "The best lead is {}. Ways to reach it: {}. Here is one.\n\
         Rows 0, 1 and 2 are in brackets. A ~ marks a covered row, where each unit scores 1.\n",
        best.gain, best.ways
    );
    let mut before = deal.start(NO_ROWS).to;
    for (index, turn) in best_line(&mut search, best.gain).iter().enumerate() {
        text += &format!("\n{}. {}\n", index + 1, describe(&deal, &before, turn));
        text += &board(&deal, &turn.after);
        before = turn.after;
    }
    Ok(format!("{text}\n{best}"))
}

/// Returns one best line of play. Each turn goes to a position from which the search still reaches
/// `lead`.
fn best_line(search: &mut Search, lead: i32) -> Vec<Turn> {
    let deal = search.deal;
    let mut reaches = |step: Step, played: usize, to_gain: i32| {
        let Step { to, gain } = deal.reply(step, played);
        if !deal.may_end_as_guessed(&to) {
            return false;
        }
        let rest = search.best_from(to, played, to_gain - gain);
        rest.ways > 0 && gain + rest.gain == to_gain
    };
    let mut starts = (NO_ROWS..=ALL_ROWS).map(|ending| deal.start(ending));
    let mut step = starts.find(|&start| reaches(start, 0, lead)).expect("some guess gave the lead");
    let mut line = Vec::new();
    let mut to_gain = lead;
    for (played, &reply) in deal.replies.iter().enumerate() {
        let Step { to: at, gain } = deal.reply(step, played);
        to_gain -= gain;
        line.extend(reply.map(|card| Turn { side: Side::Theirs, card, target: None, after: at }));

        let mut choices = Vec::new();
        deal.for_each_choice(&at, |choice| choices.push(choice));
        let is_best = |choice: &Choice| reaches(deal.choose(at, *choice), played + 1, to_gain);
        if let Some(choice @ Choice { card, target, .. }) = choices.into_iter().find(is_best) {
            step = deal.choose(at, choice);
            line.push(Turn { side: Side::Mine, card, target, after: step.to });
        }
    }
    line
}

fn describe(deal: &Deal, before: &Position, turn: &Turn) -> String {
    let card = match (deal.cards[turn.card], turn.target) {
        (Card::Unit { power, row }, _) => format!("a unit of {power} on row {row}"),
        (Card::Weather { row }, _) => format!("weather on row {row}"),
        (Card::Clear, _) => "a clear".into(),
        (Card::Scorch, _) => {
            let burnt = members(before.alive & !turn.after.alive);
            match &burnt.map(|unit| deal.power(before, unit)).collect::<Vec<_>>()[..] {
                [] => "a scorch, which burns nothing".into(),
                [power] => format!("a scorch, which burns the {power}"),
                [power, ..] => format!("a scorch, which burns every uncovered {power}"),
            }
        }
        (Card::Horn, Some((Side::Mine, row))) => format!("a horn on your row {row}"),
        (Card::Horn, Some((Side::Theirs, row))) => format!("a horn on their row {row}"),
        (Card::Horn, None) => "a horn, with every row covered".into(),
    };
    format!("{} play {card}.", name(turn.side))
}

/// Draws the board: a line for each side, with its rows in columns and then its score.
fn board(deal: &Deal, at: &Position) -> String {
    let on_table = |side, row| deal.units_of(side, row) & at.alive & !at.unplayed;
    let cell = |side, row: usize| {
        let mut powers: Vec<i32> =
            members(on_table(side, row)).map(|unit| deal.power(at, unit)).collect();
        powers.sort();
        let powers: Vec<String> = powers.iter().map(i32::to_string).collect();
        let cover = if at.weather & (1 << row) == NO_ROWS { "" } else { "~" };
        format!("{cover}[{}]", powers.join(" "))
    };
    let if_it_ended_now = Position { ending: at.weather, ..*at };
    let line = |side| {
        let mut cells = String::new();
        let mut score = 0;
        for row in 0..ROWS {
            let width = cell(Side::Mine, row).len().max(cell(Side::Theirs, row).len());
            cells += &format!("{:width$}  ", cell(side, row));
            score += deal.worth(&if_it_ended_now, on_table(side, row)).abs();
        }
        format!("   {:4}  {cells}= {score}\n", name(side))
    };
    line(Side::Theirs) + &line(Side::Mine)
}

fn name(side: Side) -> &'static str {
    if side == Side::Mine { "You" } else { "They" }
}
