//! `--explain`: the game play by play, and why it ends or cannot. A judge never compiles this.

use super::{MAX_PLAYS, Outcome, Play, RANKS, Rank, Table, has, name, parse, play};
use io_util::Scanner;
use std::io::{Read, Result};

/// A long game shows this many plays at its start, and again at its end.
const PLAYS_SHOWN: u64 = 30;
/// A long hand shows this many cards at each end. No hand of a legal deal is that long.
const CARDS_SHOWN: usize = 30;

pub fn answer(input: &mut Scanner<impl Read>) -> Result<String> {
    let deal = parse(input)?;
    let mut last = deal.clone();
    let outcome = play(&mut last, MAX_PLAYS);
    let answer = outcome.answer()?;
    let (plays, conclusion) = match outcome {
        Outcome::Won(_) => (last.plays, why_won(&last)),
        Outcome::Repeats => {
            let (earlier, later) = first_repeat(&deal, &last);
            (later.plays, why_it_repeats(&earlier, &later))
        }
        Outcome::Restores => (last.plays, why_it_restores_itself(&last)),
        Outcome::Undecided => unreachable!("it has no answer"),
    };
    Ok(format!("{}\n{conclusion}\n{answer}", history(deal, plays)))
}

/// Returns the first table that comes again, and its repeat. The solver may notice only a later
/// one.
fn first_repeat(deal: &Table, on_cycle: &Table) -> (Table, Table) {
    let repeated = deal.repeated_ranks();
    let mut earlier = deal.clone();
    let mut later = deal.clone();
    // Once round the cycle puts `later` a period ahead.
    let mut lap = on_cycle.clone();
    while later.plays == 0 || !lap.is_equivalent(on_cycle, repeated) {
        lap.play_card();
        later.play_card();
    }
    while !later.is_equivalent(&earlier, repeated) {
        earlier.play_card();
        later.play_card();
    }
    (earlier, later)
}

/// Replays the game as text. Like the statement, it shows the hands after each trick.
fn history(mut table: Table, plays: u64) -> String {
    let mut text = format!(
        "A hand's next card is on the left, and the pile's top is on the right.\n\n{}",
        hands(&table)
    );
    while table.plays < plays {
        if table.plays == PLAYS_SHOWN && plays > 3 * PLAYS_SHOWN {
            while table.plays < plays - PLAYS_SHOWN {
                table.play_card();
            }
            text +=
                &format!("... and so on, until after play {}:\n{}", table.plays, position(&table));
        }
        text += &next_play(&mut table);
    }
    text
}

fn next_play(table: &mut Table) -> String {
    let player = players(table).0;
    let card = name(table.mover[0]);
    let kept = table.mover.len() - 1;
    let play = table.play_card();
    let start = format!("{}. {player} plays {card}", table.plays);
    let pile = list(&table.pile);
    match play {
        Play::Passes | Play::Loses => format!("{start}. Pile: {pile}\n"),
        Play::Takes => {
            let trick = list(table.mover.range(kept..));
            format!("{start} and takes {trick}. Pile: {pile}\n{}", hands(table))
        }
    }
}

fn why_won(last: &Table) -> String {
    let (loser, winner) = players(last);
    format!("{loser} has no card left and took nothing, so {winner} wins.\n{}", hands(last))
}

fn why_it_repeats(earlier: &Table, later: &Table) -> String {
    let mut text = format!(
        "After play {}:\n{}After play {}:\n{}These are the same",
        earlier.plays,
        position(earlier),
        later.plays,
        position(later)
    );
    if earlier.a_moves != later.a_moves {
        text += ", with A and B exchanged";
    }
    text += ".\n";
    if (&earlier.mover, &earlier.other, &earlier.pile) != (&later.mover, &later.other, &later.pile)
    {
        text += "They differ only in ranks that were dealt once. Those never match, so they are all alike.\n";
    }
    let period = later.plays - earlier.plays;
    text + &format!("So the same {period} plays come round for ever.\n")
}

fn why_it_restores_itself(last: &Table) -> String {
    let repeated = last.repeated_ranks();
    let rank = (0..RANKS.len() as Rank).find(|&rank| has(repeated, rank));
    let r = name(rank.expect("a trick was taken"));
    let (mover, other) = players(last);
    format!(
        "After play {}:\n{}\
         Only the rank {r} was dealt more than once, so no other card can match, and the pile has no {r}.\n\
         Both hands end in {r}, and player {mover} also leads one. Every other {r} is one of a pair, side by side.\n\
         After that lead, whoever plays the next {r} takes a trick that begins and ends in {r}. If that was\n\
         their last card, the trick is their new hand. If not, its twin is their next lead, and their old\n\
         last {r} pairs with the trick's first. Either way the taker has the form that player {mover} has now,\n\
         and the other has that of player {other}. Neither form is empty, so the game never ends.\n",
        last.plays,
        position(last)
    )
}

fn position(table: &Table) -> String {
    format!(
        "{}    Pile: {}, and {} is to play\n",
        hands(table),
        list(&table.pile),
        players(table).0
    )
}

fn hands(table: &Table) -> String {
    let mover = list(table.mover.iter());
    let other = list(table.other.iter());
    let (a, b) = if table.a_moves { (mover, other) } else { (other, mover) };
    format!("    A: {a}\n    B: {b}\n")
}

/// Returns the names of the mover and of the other player.
fn players(table: &Table) -> (char, char) {
    if table.a_moves { ('A', 'B') } else { ('B', 'A') }
}

/// Formats cards as the statement writes them: `[K,8,X]`.
fn list<'a>(cards: impl IntoIterator<Item = &'a Rank>) -> String {
    let mut names: Vec<String> = cards.into_iter().map(|&card| name(card).into()).collect();
    if names.len() > 2 * CARDS_SHOWN {
        let hidden = CARDS_SHOWN..names.len() - CARDS_SHOWN;
        names.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
    }
    format!("[{}]", names.join(","))
}
