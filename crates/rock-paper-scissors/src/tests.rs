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
        Ok(answer) => answer.to_string(),
        Err(error) => format!("error: {error}"),
    }
}

#[test]
fn agrees_with_the_reference() {
    for seed in 0..4000 {
        let input = generator::generate(seed, if seed < 40 { 100 } else { 1 + seed as u32 % 70 });
        assert_eq!(output(&input), reference::answer(&input), "{input}");
    }
}

#[test]
fn agrees_on_every_small_claim() {
    for throws in ["", "bu", "shitou jiandao", "jiandao shitou bu", "bu bu jiandao shitou"] {
        for (x, y) in (-9..=9).flat_map(|x| (-9..=9).map(move |y| (x, y))) {
            let input = format!("{x} {y}\n{throws} end");
            assert_eq!(output(&input), reference::answer(&input), "{input}");
        }
    }
}

/// Scores the explained rounds by the reference's rules. Returns the cause, if the claim is a lie.
fn replay(input: &str) -> Option<String> {
    let text = explain::answer(&mut Scanner::new(input.as_bytes())).unwrap().to_string();
    let (reasoning, answer) = text.rsplit_once("\n\n").unwrap();
    assert_eq!(answer, reference::answer(input), "{text}");
    let words: Vec<&str> = input.split_whitespace().collect();
    let [x, y, ref zh @ .., "end"] = words[..] else { panic!("{input}") };
    let x: i64 = x.parse().unwrap();
    let y: i64 = y.parse().unwrap();
    let stated = reasoning.lines().filter(|line| line.starts_with("  ") && line.contains('='));
    let stated: Vec<&str> = stated.map(|line| line.rsplit("= ").next().unwrap()).collect();

    if let Some(cause) = reasoning.lines().last().unwrap().strip_suffix(", so ZH is lying.") {
        assert_eq!(answer, "zh is a pianzhi");
        let impossible = stated.last().unwrap();
        match impossible.strip_suffix(" / 3") {
            Some(thrice) => assert!(thrice.parse() == Ok(2 * x + y) && (2 * x + y) % 3 != 0),
            None => assert!(impossible.starts_with('-'), "{text}"),
        }
        return Some(cause.into());
    }
    let mut lx = Vec::new();
    let mut results = Vec::new();
    for line in reasoning.lines().skip_while(|line| !line.starts_with("Round")).skip(1) {
        let cells: Vec<&str> = line.split_whitespace().collect();
        let points = reference::score(&cells[2..3], &cells[1..2]);
        assert!([("win", 2), ("loss", -1), ("draw", 0)].contains(&(cells[3], points)), "{text}");
        assert_eq!(cells[1], zh[lx.len()], "{text}");
        lx.push(cells[2]);
        results.push(cells[3]);
        let scores = [reference::score(&lx, zh), reference::score(zh, &lx)];
        assert_eq!(cells[4..6], scores.map(|score| score.to_string()), "{text}");
    }
    let count = |result| results.iter().filter(|&&it| it == result).count().to_string();
    assert_eq!(stated, ["win", "loss", "draw"].map(count), "{text}");
    assert_eq!((reference::score(&lx, zh), reference::score(zh, &lx)), (x, y), "{text}");
    assert_eq!(lx.join(" "), answer);
    None
}

#[test]
fn an_explanation_replays_under_the_references_rules() {
    let inputs = (0..3000).map(|seed| generator::generate(seed, 1 + seed as u32 % 70));
    let largest = [1, -1].map(|sign| format!("{0} {0} bu end", sign * MAX_SCORE));
    let causes: std::collections::HashSet<_> =
        inputs.chain(largest).map(|it| replay(&it)).collect();
    assert_eq!(causes.len(), 5, "each of the four lies, and the truth: {causes:?}");
}

#[test]
fn the_caps_are_answered_and_no_more() {
    assert_eq!(output(&format!("{MAX_SCORE} {MAX_SCORE} end")), "zh is a pianzhi");
    assert_eq!(output(&format!("-{MAX_SCORE} -{MAX_SCORE} end")), "zh is a pianzhi");
    let draws = |rounds| format!("0 0 {}end", "bu ".repeat(rounds));
    assert!(output(&draws(MAX_ROUNDS)) == "bu ".repeat(MAX_ROUNDS).trim_end());
    insta::assert_snapshot!(
        output(&draws(MAX_ROUNDS + 1)),
        @r#"error: line 1, column 30000005: expected end after at most 10000000 rounds, found "bu""#
    );
}

#[test]
fn error_messages() {
    let inputs = ["", "2", "two 1", "0 1000000000000000001", "2 -1\nshitou", "2 -1\nbu rock end"];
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
            let noise = [rng.u8(..), rng.choice(*b"0129-bue \n").unwrap()];
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..rng.usize(at..=bytes.len().min(at + 2)), rng.choice(noise));
        }
        if let Err(error) = parse(&mut Scanner::new(&bytes[..])) {
            assert!(error.to_string().starts_with("line "), "{bytes:?}");
        }
    }
}
