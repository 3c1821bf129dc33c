//! Inputs are written on one line, with `/` for each line break.

use super::grid::{Position, TokenGrid, WidthUnit, bulk};
use super::learn::learn;
use super::measure::{Counter, Measure, Property, Span};
use super::region::{Boundary, Region};
use super::rules::Rule;
use super::shape::InputShape;
use fastrand::Rng;

type Generator = fn(&mut Rng) -> String;

fn bytes(input: &str) -> Vec<u8> {
    format!("{input}/").replace('/', "\n").into_bytes()
}

fn grid(input: &str) -> TokenGrid {
    TokenGrid::parse(&bytes(input)).unwrap()
}

fn samples(generate: impl Fn(&mut Rng) -> String) -> Vec<String> {
    (0..200).map(|seed| generate(&mut Rng::with_seed(seed))).collect()
}

/// The format, learnt with `failing` among the samples.
fn format(generate: impl Fn(&mut Rng) -> String, failing: &str) -> InputShape {
    let samples: Vec<Vec<u8>> = samples(generate).iter().map(|sample| bytes(sample)).collect();
    InputShape::learn(&bytes(failing), &samples).unwrap()
}

/// Every input that one edit makes of this one.
fn edited(format: &InputShape, input: &str) -> Vec<String> {
    let input = format.read(&bytes(input)).unwrap();
    let texts = input.edits().filter_map(|edit| String::from_utf8(input.apply(&edit)?).ok());
    texts.map(|text| text.strip_suffix('\n').unwrap().replace('\n', "/")).collect()
}

/// Checks the case alone, as the only one of `t`, and as the second of `t`.
#[track_caller]
fn check(generate: Generator, case: &str, made: &[&str], refused: &[&str]) {
    let second = format!("2/{case}/");
    for (head, most_cases) in [("", None), ("1/", Some(1)), (&second, Some(3))] {
        let input = format!("{head}{case}");
        let whole = |rng: &mut Rng| match most_cases.map(|most| rng.usize(1..=most)) {
            Some(t) => format!("{t}/{}", join("/", (0..t).map(|_| generate(rng)))),
            None => generate(rng),
        };
        let results = edited(&format(whole, &input), &input);
        for legal in made.iter().map(|case| format!("{head}{case}")) {
            assert!(results.contains(&legal), "{input} never became {legal}");
        }
        for illegal in refused.iter().map(|case| format!("{head}{case}")) {
            assert!(!results.contains(&illegal), "{input} became {illegal}");
        }
    }
}

fn join(separator: &str, items: impl Iterator<Item: ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn values(rng: &mut Rng, n: usize) -> String {
    join(" ", (0..n).map(|_| rng.u32(1..=30)))
}

fn array(rng: &mut Rng) -> String {
    let n = rng.usize(1..=12);
    format!("{n}/{}", values(rng, n))
}

fn edges(rng: &mut Rng, n: usize) -> String {
    let mut labels: Vec<usize> = (1..=n).collect();
    rng.shuffle(&mut labels);
    join("/", (1..n).map(|child| format!("{} {}", labels[rng.usize(..child)], labels[child])))
}

#[test]
fn a_sheet_prints_back_as_it_was_written() {
    for input in ["1 -2/abc", "007 +1 -0 1.50 99999999999999999999", "1//2", "石头 0"] {
        assert_eq!(grid(input).to_string().as_bytes(), bytes(input));
    }
    assert_eq!(TokenGrid::parse(b"1 2 \r\n3"), Some(grid("1 2/3")));
    for spaced in [&b" 1"[..], b"#  #", b"\xff"] {
        assert_eq!(TokenGrid::parse(spaced), None);
    }
}

#[test]
fn bulk_weighs_lines_then_tokens_then_bytes_then_numbers() {
    let rising = ["8", "9", "-1", "100000", "1 1", "1/1"];
    assert!(rising.is_sorted_by(|a, b| bulk(&bytes(a)) < bulk(&bytes(b))));
}

#[test]
fn measures_read_what_they_name() {
    let body = || Region::below(Boundary::Top(1));
    let all = || body().field(None);
    let n = Counter::Header(Position::FIRST);
    for (measure, input, least, most) in [
        (Measure::WidthMinusCount(body(), WidthUnit::Character, n), "3/abc/1010", 0, 1),
        (Measure::Step(all()), "3/1 5 4", -1, 4),
        (Measure::CountMinusValue(all(), Position::FIRST), "5/1 5 4", 0, 4),
        (Measure::Lag(all()), "4/1 1 3", -1, 0),
        (Measure::Rise { region: body(), from: 0, to: 1 }, "2/1 4/3 3", 0, 3),
        (Measure::RepeatedTokens(all()), "1/1 2 1 1", 2, 2),
        (Measure::Graph(body(), Property::Components), "4/1 2/2 1", 3, 3),
        (Measure::Graph(body(), Property::Cycles), "3/1 2/2 3/3 1", 1, 1),
        (Measure::Graph(body(), Property::ParallelEdges), "2/1 2/2 1", 1, 1),
        (Measure::Asymmetry, "2/0 1/2 0", 1, 1),
        (Measure::Character('S'), "S./.S", 2, 2),
        (Measure::UnmatchedBrackets, "(())/)(", 0, 2),
    ] {
        assert_eq!(measure.read(&grid(input)), Some(Span { least, most }), "{measure:?}");
    }
}

#[test]
fn an_array_has_a_length_and_a_floor_but_no_order() {
    let grids: Vec<TokenGrid> = samples(array).iter().map(|sample| grid(sample)).collect();
    let (rules, list) = (learn(&grids), Region::line(1));
    let length =
        Measure::WidthMinusCount(list.clone(), WidthUnit::Token, Counter::Header(Position::FIRST));
    assert!(rules.contains(&Rule::Exactly(length, 0)), "{rules:#?}");
    assert!(rules.contains(&Rule::AtLeast(Measure::Value(list.field(None)), 1)), "{rules:#?}");
    assert!(!rules.iter().any(|rule| matches!(rule, Rule::AtLeast(Measure::Step(_), _))));
    check(array, "4/9 7 4 8", &["2/9 7", "4/1 7 4 8"], &["4/9 7", "4/0 7 4 8", "2/9 7 4 8"]);
}

#[test]
fn whole_cases_are_cut_first_but_never_all() {
    let arrays = |rng: &mut Rng| format!("2/{}/{}", array(rng), array(rng));
    let input = "2/2/5 3/4/9 7 4 8";
    let format = format(arrays, input);
    let results = edited(&format, input);
    assert_eq!(results[..2], ["1/2/5 3", "1/4/9 7 4 8"]);
    assert!(!results.contains(&"0".into()));
    let input = format.read(&bytes(input)).unwrap();
    assert!(input.edits().next().unwrap().is_cut());
    assert!(!input.edits().last().unwrap().is_cut());
}

#[test]
fn a_count_that_the_generator_keeps_fixed_may_fall() {
    let points = |rng: &mut Rng| format!("5/{}", join("/", (0..5).map(|_| values(rng, 2))));
    check(points, "5/1 2/3 4/5 6/7 8/9 9", &["1/1 2"], &["5/1 2"]);
}

#[test]
fn a_tree_stays_a_tree() {
    let tree = |rng: &mut Rng| {
        let n = rng.usize(2..=12);
        format!("{n}/{}", edges(rng, n))
    };
    check(tree, "3/1 2/1 3", &["2/1 2"], &["3/1 2/1 2", "3/1 1/1 3", "2/1 3", "3/1 2"]);
}

#[test]
fn a_vertex_goes_with_its_value() {
    let tree = |rng: &mut Rng| {
        let n = rng.usize(2..=12);
        format!("{n}/{}/{}", values(rng, n), edges(rng, n))
    };
    check(tree, "4/5 6 7 8/1 2/2 3/2 4", &["3/5 7 8/1 2/1 3"], &["3/5 6 7 8/1 2/2 3"]);
}

#[test]
fn edges_are_not_taken_for_queries() {
    let tree = |rng: &mut Rng| {
        let (n, q) = (rng.usize(2..=9), rng.usize(1..=9));
        let queries =
            join("/", (0..q).map(|_| format!("{} {}", rng.usize(1..=n), rng.usize(1..=n))));
        format!("{n} {q}/{}/{queries}", edges(rng, n))
    };
    check(tree, "3 2/1 2/2 3/1 2/3 3", &["3 1/1 2/2 3/3 3"], &["3 1/1 2/1 2/3 3"]);
}

#[test]
fn a_parent_stays_before_its_child() {
    let parents = |rng: &mut Rng| {
        let n = rng.usize(2..=12);
        format!("{n}/{}", join(" ", (2..=n).map(|child| rng.usize(1..child))))
    };
    check(parents, "6/1 1 3 4 1", &["5/1 1 3 4", "5/1 2 3 1"], &["5/1 3 4 1"]);
}

#[test]
fn a_maze_keeps_its_start_and_an_exit() {
    let maze = |rng: &mut Rng| {
        let (n, m) = (rng.usize(1..=6), rng.usize(3..=6));
        let mut cells: Vec<char> = (0..n * m).map(|_| if rng.bool() { '.' } else { '#' }).collect();
        cells[0] = 'S';
        cells[1..=rng.usize(1..=2)].fill('E');
        rng.shuffle(&mut cells);
        format!("{n} {m}/{}", join("/", cells.chunks(m).map(String::from_iter)))
    };
    check(maze, "3 3/S.E/E../...", &["1 3/S.E"], &["2 3/E../..."]);
    check(maze, "2 3/S../E..", &[], &["1 3/S.."]);
}
