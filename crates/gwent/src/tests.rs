use super::*;

#[allow(dead_code)]
#[path = "../stress/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../stress/reference.rs"]
mod reference;

/// Returns the solver's answer, or its error message.
fn output(input: &str) -> String {
    match answer(&mut Scanner::new(input.as_bytes())) {
        Ok(answer) => answer,
        Err(error) => format!("error: {error}"),
    }
}

fn assert_agrees(input: &str) {
    assert_eq!(output(input), reference::answer(input), "{input}");
}

#[test]
fn agrees_with_the_reference() {
    (0..3000).for_each(|seed| assert_agrees(&generator::generate(seed, 1 + seed as u32 % 66)));
    (0..12).for_each(|seed| assert_agrees(&generator::generate(seed, 90)));
}

/// The shapes provoke ties, horns on the opponent's rows and full cover, where the bound, the guess
/// at the weather and the transposition table's key could each go wrong.
#[test]
fn agrees_on_every_shape_with_two_horns() {
    let mut rng = fastrand::Rng::with_seed(1);
    for shape in &generator::SHAPES {
        (0..250).for_each(|_| assert_agrees(&shape.deal(&mut rng, 5, 2)));
    }
}

/// Returns the card that a line of an explanation names, as the input writes it.
fn card_named(action: &str) -> Vec<i64> {
    let numbers = action.split([' ', '.']).filter_map(|word| word.parse().ok());
    match action.split([' ', ',', '.']).next().unwrap() {
        "unit" => [1].into_iter().chain(numbers).collect(),
        "weather" => [2].into_iter().chain(numbers).collect(),
        "clear" => vec![3],
        "scorch" => vec![4],
        "horn" => vec![5],
        _ => panic!("no card in {action:?}"),
    }
}

/// Returns one side of the reference's table as an explanation shows it, unpadded, and its score.
fn side_of(table: &reference::Table, mine: bool) -> (String, i64) {
    let mut text = String::from(if mine { "You" } else { "They" });
    let mut score = 0;
    for row in 0..3 {
        let units = table.units.iter().filter(|unit| (unit.mine, unit.row) == (mine, row));
        let mut powers: Vec<i64> = units.map(|unit| unit.power).collect();
        let is_covered = table.covered.contains(&row);
        score += if is_covered { powers.len() as i64 } else { powers.iter().sum() };
        powers.sort();
        text += &format!(" {}{powers:?}", if is_covered { "~" } else { "" }).replace(',', "");
    }
    (format!("{text} = {score}"), score)
}

/// Plays the explained line by the reference's rules, and checks every board and the final lead.
fn assert_replays(input: &str) {
    let text = explain::answer(&mut Scanner::new(input.as_bytes())).unwrap();
    let paragraphs: Vec<&str> = text.split("\n\n").collect();
    let [_, ref turns @ .., answer] = paragraphs[..] else { panic!("{text}") };
    assert_eq!(answer, output(input));

    let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
    let mut dealt: Vec<Vec<i64>> = input.lines().map(numbers).collect();
    let mut mine = dealt.remove(0)[0] == 0;
    let mut hand = dealt.split_off(dealt.len() / 2);
    let mut table = reference::Table::default();
    for turn in turns {
        let lines: Vec<&str> = turn.lines().collect();
        let play = if mine { ". You play " } else { ". They play " };
        let action = lines[0].split_once(play).unwrap().1.trim_start_matches("a ");
        let card = card_named(action);
        if mine {
            hand.remove(hand.iter().position(|held| *held == card).unwrap());
        } else {
            assert_eq!(dealt.remove(0), card, "{input}{text}");
        }
        // The reference gives one table for each open row and side, in this order.
        let open = (0..3).filter(|row| !table.covered.contains(row));
        let horn = |row| ["your", "their"].map(|side| format!("horn on {side} row {row}."));
        let target = open.flat_map(horn).position(|it| it == action);
        let mut tables = reference::play(&table, &card, mine);
        assert_eq!(target.is_some(), tables.len() > 1, "{input}{text}");
        table = tables.swap_remove(target.unwrap_or(0));
        let shown = lines[1..].iter().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
        assert!(shown.eq([false, true].map(|side| side_of(&table, side).0)), "{input}{text}");
        mine = !mine;
    }
    assert!(hand.is_empty() && dealt.is_empty(), "{input}{text}");
    let lead = side_of(&table, true).1 - side_of(&table, false).1;
    assert!(answer.starts_with(&format!("{lead} ")), "{input}{text}");
}

#[test]
fn an_explanation_replays_under_the_references_rules() {
    assert_replays("0 0\n");
    (0..3000).for_each(|seed| assert_replays(&generator::generate(seed, 1 + seed as u32 % 100)));
    let mut rng = fastrand::Rng::with_seed(1);
    for shape in &generator::SHAPES {
        [9, 11, 14].into_iter().for_each(|n| assert_replays(&shape.deal(&mut rng, n, 2)));
    }
}

#[test]
fn the_largest_count_and_score_fit() {
    // The order makes no difference, and each horn has six targets: 14! * 36.
    let idle = format!("0 14 {} 5 5", "3 ".repeat(26));
    assert_eq!(output(&idle), "0 3138418483200");
    // Twelve units and then both horns: 12! * 2 ways to 12 * 4,000,000.
    let strong = format!("0 14 {}{}5 5", "3 ".repeat(14), "1 1000000 0 ".repeat(12));
    assert_eq!(output(&strong), "48000000 958003200");
}

#[test]
fn error_messages() {
    let inputs = [
        "",
        "2 1",
        "0 15",
        "0 -1",
        "0 1\n3",
        "0 1\n6",
        "0 1\n1 0 0",
        "0 1\n1 1000001 0",
        "0 1\n1 5 3",
        "0 1\n2 x",
        "0 1\n5\n3",
        "0 3\n3\n3\n3\n5\n5\n5",
    ];
    insta::assert_snapshot!(
        inputs.map(|input| format!("{input:?}\n  {}\n", output(input))).concat()
    );
}

#[test]
fn no_bytes_make_the_parser_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..20_000 {
        let mut bytes = generator::generate(seed, 40).into_bytes();
        for _ in 0..rng.usize(1..5) {
            let noise = [rng.u8(..), rng.choice(*b"0123459- \n").unwrap()];
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..rng.usize(at..=bytes.len().min(at + 2)), rng.choice(noise));
        }
        if let Err(error) = parse(&mut Scanner::new(&bytes[..])) {
            assert!(error.to_string().starts_with("line "), "{bytes:?}");
        }
    }
}
