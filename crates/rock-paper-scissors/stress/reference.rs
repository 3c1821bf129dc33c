//! The statement, transcribed: score every sequence of throws, and keep the smallest that fits.

const BEATS: [(&str, &str); 3] = [("shitou", "jiandao"), ("jiandao", "bu"), ("bu", "shitou")];

fn main() {
    println!("{}", answer(&std::io::read_to_string(std::io::stdin()).unwrap()));
}

/// Returns the answer by brute force. Panics on input that the statement does not allow, except for
/// its size.
pub fn answer(input: &str) -> String {
    let words: Vec<&str> = input.split_whitespace().collect();
    let [x, y, ref zh @ .., "end"] = words[..] else { panic!("not `x y THROW... end`") };
    assert!(zh.iter().all(|word| BEATS.iter().any(|pair| pair.0 == *word)), "not a throw");
    let claimed: (i64, i64) = (x.parse().unwrap(), y.parse().unwrap());

    let mut fitting = Vec::new();
    for_each_sequence(&mut Vec::new(), zh.len(), &mut |lx| {
        if (score(lx, zh), score(zh, lx)) == claimed {
            fitting.push(lx.to_vec());
        }
    });
    fitting.iter().min().map_or("zh is a pianzhi".into(), |lx| lx.join(" "))
}

fn for_each_sequence(
    throws: &mut Vec<&'static str>,
    rounds: usize,
    visit: &mut dyn FnMut(&[&'static str]),
) {
    if throws.len() == rounds {
        return visit(throws);
    }
    for (throw, _) in BEATS {
        throws.push(throw);
        for_each_sequence(throws, rounds, visit);
        throws.pop();
    }
}

/// Returns the score of the player who throws `own`.
pub fn score(own: &[&str], other: &[&str]) -> i64 {
    let points = |(&own, &other)| match (own, other) {
        round if BEATS.contains(&round) => 2,
        _ if own == other => 0,
        _ => -1,
    };
    own.iter().zip(other).map(points).sum()
}
