//! The whole shrinker, with functions for programs.

mod formats;

use super::*;
use crate::testing;

struct Format {
    name: &'static str,
    has_validator: bool,
}

impl Programs for Format {
    type Worker = ();

    fn input(&self, _: &mut (), args: GeneratorArgs) -> Result<Option<Vec<u8>>> {
        Ok(Some(formats::generate(self.name, &args.seed.to_string(), args.size).into()))
    }

    fn finding(&self, _: &mut (), input: Vec<u8>) -> Result<Option<Outcome>> {
        let input = str::from_utf8(&input)?;
        let is_refused = self.has_validator && !formats::is_legal(self.name, input);
        if is_refused || !formats::shows_the_fault(input) {
            return Ok(None);
        }
        Ok(Some(testing::outcome(input, "true", "false")))
    }

    fn has_validator(&self) -> bool {
        self.has_validator
    }
}

impl Format {
    /// Shrinks the generator's first failing input, and returns the smallest, checked or not.
    fn smallest(&self, workers: usize) -> String {
        let mut inputs = (0..).map(|run| self.input(&mut (), GeneratorArgs::nth(1, run, 1)));
        let found = inputs.find_map(|input| self.finding(&mut (), input.unwrap()?).unwrap());
        let mut workers = vec![(); workers];
        let search = Search { runs: 1, time: Duration::MAX, seed: 1, size: None, max_size: 100 };
        let shrinker = Shrinker::new(self, &mut workers, CancelToken::default(), &search);
        let shrunk = shrinker.run(found.unwrap(), 1).unwrap();
        assert_eq!(shrunk.is_edited, self.has_validator);
        String::from_utf8(shrunk.unchecked.unwrap_or(shrunk.finding).input).unwrap()
    }
}

#[test]
fn with_a_validator_every_format_shrinks_and_stays_legal() {
    let inputs = formats::ALL.map(|name| Format { name, has_validator: true }.smallest(1));
    for (name, input) in formats::ALL.iter().zip(&inputs) {
        assert!(formats::is_legal(name, input), "not a legal {name}:\n{input}");
    }
    insta::assert_snapshot!("with_a_validator", inputs.join("\n"));
}

/// Only the learning keeps these legal, since the solver fails on any two lines that end in a 7 or an
/// `x`. That edges form a tree, or numbers a permutation, only a validator knows.
#[test]
fn with_no_validator_the_counts_and_bounds_that_were_learnt_are_kept() {
    for (name, smallest) in [
        ("array", "1\n7\n"),
        ("fixed", "1\n7\n"),
        ("two-arrays", "1\n7\n3\n"),
        ("rows", "1 1\n7\n"),
        ("tests", "1\n1\n7\n"),
        ("square", "2\n..\nx.\n"),
        ("parents", "8\n1 1 1 1 1 1 7\n"),
    ] {
        assert!(formats::is_legal(name, smallest), "{name}");
        assert_eq!(Format { name, has_validator: false }.smallest(1), smallest);
    }
}

#[test]
fn any_number_of_workers_finds_the_same() {
    let tree = Format { name: "tree", has_validator: true };
    assert_eq!(tree.smallest(1), tree.smallest(4));
}
