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

fn table(input: &str) -> Table {
    parse(&mut Scanner::new(input.as_bytes())).unwrap()
}

/// Checks each deal that the reference decides, and counts the endless ones.
fn endless_among(deals: impl Iterator<Item = String>) -> usize {
    let decided = deals.filter_map(|deal| Some((reference::answer(&deal)?, deal)));
    let checked = decided.inspect(|(answer, deal)| assert_eq!(&output(deal), answer, "{deal}"));
    checked.filter(|(answer, _)| answer == "-1").count()
}

#[test]
fn agrees_with_the_reference() {
    assert!(
        endless_among((0..4000).map(|seed| generator::generate(seed, 1 + seed as u32 % 100))) > 50
    );
}

/// These provoke both shortcuts: the ranks that are alike, and the form that restores itself.
#[test]
fn agrees_on_deals_of_mostly_one_rank() {
    let mut rng = fastrand::Rng::with_seed(1);
    let deals = (0..10_000).map(|i| generator::deal(&mut rng, [1 + i % 9, 1 + i / 9 % 9], 13, 70));
    assert!(endless_among(deals) > 200);
}

#[test]
fn the_proofs_settle_huge_periods_early() {
    // Its period is 406,477,456 plays.
    let huge = "AAAAAAAJAAAAAAAAQAAAAAAAA87A K2AAAAAAAAAAXAAAA3AAAAAA4A";
    for rank in ["A", "5"] {
        assert_eq!(play(&mut table(&huge.replace('A', rank)), 10_000), Outcome::Restores);
    }
    let several_ranks = "KAAAAAAAA6AAAAAQA3AA3A5AAAAAAA AAAAA56AAAAAAAAAAAKAAAAAAAAAAA";
    assert_eq!(play(&mut table(several_ranks), 200_000), Outcome::Repeats);
}

#[test]
fn the_slowest_known_deal_takes_as_long_as_the_readme_says() {
    let mut table = table("AAAAAAA3AA5A6A5AAAAAAAAAAAAA6A AKAAAAAAAKAAAAAAA3QAAAAAAAAAAA");
    assert_eq!((play(&mut table, MAX_PLAYS), table.plays), (Outcome::Repeats, 106_356));
}

/// Formats cards as an explanation lists them.
fn listed(cards: &str) -> String {
    let commas = |cards: &str| cards.chars().map(String::from).collect::<Vec<_>>().join(",");
    match cards.len() {
        0..=60 => format!("[{}]", commas(cards)),
        len => {
            format!("[{},({} more),{}]", commas(&cards[..30]), len - 60, commas(&cards[len - 30..]))
        }
    }
}

/// Returns the mover's hand, the other and the pile, with `b` for each rank that was dealt once.
fn form(game: &reference::Game, deal: &str) -> [String; 3] {
    let once = |card: char| deal.matches(card).count() == 1;
    [&game.hands[game.player], &game.hands[1 - game.player], &game.pile]
        .map(|it| it.replace(once, "b"))
}

/// Checks every play and position of the explanation by the reference's rules, and then its
/// conclusion. Returns the kind of conclusion.
fn replay(deal: &str) -> &'static str {
    let text = explain::answer(&mut Scanner::new(deal.as_bytes())).unwrap();
    let (reasoning, answer) = text.rsplit_once("\n\n").unwrap();
    assert!(answer == output(deal) && text.lines().count() < 250, "{text}");
    let hands = deal.lines().map(String::from).collect();
    let start = reference::Game { hands, pile: String::new(), player: 0 };
    let mut game = start.clone();
    let mut plays = 0;
    let mut won = None;
    let mut cited = Vec::new();
    for line in reasoning.lines() {
        let player = ["A", "B"][game.player];
        if let Some(action) = line.strip_prefix(&format!("{}. ", plays + 1)) {
            let mover = game.player;
            let hand = game.hands[mover].clone();
            won = game.play();
            plays += 1;
            let takes = match &game.hands[mover][hand.len() - 1..] {
                "" => String::new(),
                trick => format!(" and takes {}", listed(trick)),
            };
            assert_eq!(
                action,
                format!("{player} plays {}{takes}. Pile: {}", &hand[..1], listed(&game.pile))
            );
        } else if let Some((_, count)) = line.to_lowercase().split_once("after play ") {
            game = start.clone();
            plays = count.trim_end_matches(':').parse().unwrap();
            assert!((0..plays).all(|_| game.play().is_none()), "{text}");
            cited.push((plays, form(&game, deal)));
        } else if let Some(shown) = line.strip_prefix("    ") {
            let [a, b, pile] = [&game.hands[0], &game.hands[1], &game.pile].map(|it| listed(it));
            let true_lines = [
                format!("A: {a}"),
                format!("B: {b}"),
                format!("Pile: {pile}, and {player} is to play"),
            ];
            assert!(true_lines.contains(&shown.into()), "{line} in {text}");
        } else {
            assert!(!line.starts_with(|c: char| c.is_ascii_digit()), "a play is missing: {text}");
        }
    }

    if reasoning.contains(&format!("so {} wins", ["B", "A"][game.player])) {
        assert_eq!(won.as_deref(), Some(answer), "{text}");
        return "won";
    }
    assert_eq!(answer, "-1");
    if reasoning.ends_with("come round for ever.") {
        let [.., earlier, later] = &cited[..] else { panic!("{text}") };
        assert!(earlier.0 < later.0 && earlier.1 == later.1, "{text}");
        return "repeats";
    }
    let [mover, other, pile] = form(&game, deal);
    let rank = &mover[..1];
    let unpaired = |hand: &str| hand.replace(&rank.repeat(2), "").replace('b', "");
    for hand in [&mover[1..], &other] {
        assert_eq!(hand.strip_suffix(rank).map(unpaired).as_deref(), Some(""), "{text}");
    }
    assert!(
        pile.chars().all(|card| card == 'b') && text.contains(&format!("Only the rank {rank}"))
    );
    "restores"
}

#[test]
fn an_explanation_replays_under_the_references_rules() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut deals: Vec<_> =
        (0..1500).map(|seed| generator::generate(seed, 1 + seed as u32 % 100)).collect();
    deals.extend((0..1500).map(|i| generator::deal(&mut rng, [1 + i % 9, 1 + i / 9 % 9], 13, 70)));
    deals.push(generator::deal(&mut rng, [300, 200], 13, 0));
    let conclusions: std::collections::HashSet<_> = deals.iter().map(|deal| replay(deal)).collect();
    assert_eq!(conclusions.len(), 3);
}

#[test]
fn running_out_of_plays_is_not_an_answer() {
    assert_eq!(play(&mut table("23 456"), 2), Outcome::Undecided);
    assert!(matches!(play(&mut table("23 456"), 3), Outcome::Won(_)));
}

#[test]
fn a_game_past_the_cap_is_an_error() {
    let hand: String = (1..MAX_HAND).map(|i| if i % 143 == 0 { '2' } else { 'A' }).collect();
    let undecided = "error: the game is still undecided after 500000000 plays";
    assert_eq!(output(&format!("2{hand}\nK{hand}")), undecided);
}

#[test]
fn hands_read_as_people_type_them() {
    for input in [
        "K8X 27",
        "k810\n27",
        "K 8 10\n2 7",
        "[K,8,X]\n[2,7]",
        "[K, 8, 10] [2, 7]",
        "[K 8 X][2 7]",
        "K, 8 ,X\n2，7",
        "K,8,X 2,7",
    ] {
        let Table { mover, other, .. } = table(input);
        assert_eq!([*mover, *other], [vec![12, 7, 9], vec![1, 6]], "{input}");
    }
    assert_eq!(output("K 8\n2 7 3"), output("K8\n273"));
    assert_eq!(output("K 8\n"), "8");
    assert_eq!(output("K8 2\n7"), output("K8\n2"));
    assert_eq!(output(&format!("2\n{}", "K ".repeat(MAX_HAND))), "K".repeat(MAX_HAND));
}

#[test]
fn error_messages() {
    let (long, spaced) = ("A".repeat(1001), "A ".repeat(1001));
    let inputs = [
        "", "K8X\n\n", "K8X\n2B7", "K81 27", "[]\n27", "K8\n,", "[K,8\n27", "[[K]]", "K] 2", &long,
        &spaced,
    ];
    insta::assert_snapshot!(
        inputs
            .map(|input| format!(
                "{:?}\n  {}\n",
                format_args!("{input:.12}").to_string(),
                output(input)
            ))
            .concat()
    );
}

#[test]
fn no_bytes_make_the_parser_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..20_000 {
        let mut bytes = generator::generate(seed, 40).into_bytes();
        for _ in 0..rng.usize(1..5) {
            let noise = [rng.u8(..), rng.choice(*b"A10[], \n").unwrap()];
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..rng.usize(at..=bytes.len().min(at + 2)), rng.choice(noise));
        }
        if let Err(error) = parse(&mut Scanner::new(&bytes[..])) {
            assert!(error.to_string().starts_with("line "), "{bytes:?}");
        }
    }
}
