use super::*;

#[allow(dead_code)]
#[path = "../stress/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../stress/reference.rs"]
mod reference;

/// The answer or the error.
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
