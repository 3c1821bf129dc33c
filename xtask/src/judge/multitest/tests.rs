//! Bugs that are planted in solvers of several formats. Functions stand for the programs.

use super::search::{Multitest, Reply, WrongTest};
use fastrand::Rng;
use std::collections::VecDeque;
use xtask_text::{Comparison, Rule};

/// A test that holds this number meets the planted bug.
const MARK: i64 = 777;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    WrongAnswer,
    Crash,
    /// A test is wrong if the one before it has the mark.
    LeftOverState,
    DropsLastLineOfOutput,
    LeavesLastLineUnread,
}

#[derive(Clone, Copy, Debug)]
enum Reader {
    Tokens,
    /// It takes the end of the input for empty lines, as `read_line` does.
    Lines,
}

struct Format {
    /// Gives the number of tokens on each line that follows a test's first, which is `n`.
    widths: fn(n: usize) -> Vec<usize>,
    answer: fn(number: usize, rows: &[Vec<i64>]) -> Vec<String>,
}

const FORMATS: [Format; 5] = [
    Format { widths: |n| vec![n], answer: |_, rows| vec![sum(rows).to_string()] },
    // Its last rows often do not matter, so a solver that lacks them prints the same.
    Format {
        widths: |n| vec![n; n],
        answer: |_, rows| vec![rows.concat().contains(&0).to_string()],
    },
    Format {
        widths: |n| vec![2; n],
        answer: |_, rows| rows.iter().map(|row| format!("{row:?}")).collect(),
    },
    Format {
        widths: |n| vec![n, 1],
        answer: |number, rows| vec![format!("Case #{number}: {}", sum(rows))],
    },
    Format {
        widths: |n| vec![3; n],
        answer: |_, rows| vec!["YES".into(), format!("{} 1", sum(rows))],
    },
];

fn sum(rows: &[Vec<i64>]) -> i64 {
    rows.iter().flatten().sum()
}

fn solve(format: &Format, reader: Reader, bug: Bug, input: &str) -> Reply {
    let numbers =
        |line: &str| line.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let mut lines: VecDeque<Vec<i64>> = input.lines().map(numbers).collect();
    let mut tokens: VecDeque<i64> = lines.iter().flatten().copied().collect();
    let mut read = |width: usize| match reader {
        Reader::Tokens => (0..width).map(|_| tokens.pop_front()).collect(),
        Reader::Lines => Some(lines.pop_front().unwrap_or_default()),
    };
    let mut output = String::new();
    let mut was_marked = false;
    let Some([count]) = read(1).and_then(|line: Vec<i64>| <[i64; 1]>::try_from(line).ok()) else {
        return Reply::Crashed("no count".into());
    };
    for number in 1..=count as usize {
        let Some(&[n @ 1..100]) = read(1).as_deref() else { return Reply::Crashed("no n".into()) };
        let mut widths = (format.widths)(n as usize);
        if bug == Bug::LeavesLastLineUnread && n == 1 {
            widths.pop();
        }
        let Some(rows) = widths.into_iter().map(&mut read).collect::<Option<Vec<_>>>() else {
            return Reply::Crashed("no row".into());
        };
        let is_marked = rows.concat().contains(&MARK);
        let mut answer = (format.answer)(number, &rows);
        match bug {
            Bug::Crash if is_marked => return Reply::Crashed("planted".into()),
            Bug::WrongAnswer if is_marked => answer[0] += "0",
            Bug::LeftOverState if was_marked && !answer.is_empty() => answer[0] += "0",
            Bug::DropsLastLineOfOutput if is_marked => drop(answer.pop()),
            _ => {}
        }
        was_marked = is_marked;
        output.extend(answer.iter().map(|line| format!("{line}\n")));
    }
    Reply::Printed(output)
}

fn find(input: &str, answer: &str, mut solver: impl FnMut(&str) -> Reply) -> Option<WrongTest> {
    let comparison = Comparison { rule: Rule::Testlib, tolerance: None };
    Multitest::parse(input, answer, comparison)?.first_wrong_test(&mut |input| solver(&input))
}

/// Returns the texts of some tests. Only the one at `marked` has the mark, and only it has n = 1 if `is_tiny`.
fn tests(format: &Format, random: &mut Rng, marked: usize, is_tiny: bool) -> Vec<String> {
    let test = |index| {
        let n = if is_tiny && index == marked { 1 } else { random.usize(2..5) };
        let row = |width| Vec::from_iter((0..width).map(|_| random.i64(0..9)));
        let mut rows: Vec<Vec<i64>> = (format.widths)(n).into_iter().map(row).collect();
        if index == marked {
            rows[0][0] = MARK;
        }
        let row = |row: &Vec<i64>| Vec::from_iter(row.iter().map(i64::to_string)).join(" ");
        format!("{n}\n{}", Vec::from_iter(rows.iter().map(row)).join("\n"))
    };
    (0..12).map(test).collect()
}

/// Plants a bug in every format, reader and test. Returns how often a test was named, of how many.
fn named(bug: Bug) -> (usize, usize) {
    let mut random = Rng::with_seed(1);
    let mut named = 0;
    let mut tried = 0;
    for format in &FORMATS {
        for reader in [Reader::Tokens, Reader::Lines] {
            for marked in 0..12 - usize::from(bug == Bug::LeftOverState) {
                let tests = tests(format, &mut random, marked, bug == Bug::LeavesLastLineUnread);
                let input = format!("{}\n{}\n", tests.len(), tests.join("\n"));
                let Reply::Printed(answer) = solve(format, reader, Bug::None, &input) else {
                    panic!("{input}")
                };
                tried += 1;
                let Some(found) = find(&input, &answer, |input| solve(format, reader, bug, input))
                else {
                    continue;
                };
                named += 1;
                let wrong = marked + usize::from(bug == Bug::LeftOverState);
                assert_eq!(found.number, wrong + 1, "{bug:?} {reader:?}\n{input}");
                // The lines of a test are those that the solver takes for it.
                if bug != Bug::LeavesLastLineUnread {
                    assert_eq!(found.input, tests[wrong], "{bug:?} {reader:?}\n{input}");
                }
                let passes_alone =
                    found.remark.is_some_and(|remark| remark.contains("passes alone"));
                assert_eq!(passes_alone, bug == Bug::LeftOverState);
                assert_eq!(found.mismatch.is_none(), bug == Bug::Crash);
            }
        }
    }
    (named, tried)
}

#[test]
fn a_wrong_answer_or_a_crash_is_always_traced_to_its_test() {
    for bug in [Bug::WrongAnswer, Bug::Crash] {
        assert_eq!(named(bug), (120, 120), "{bug:?}");
    }
}

#[test]
fn a_test_that_passes_alone_is_said_to() {
    // Here only a reader that fails at the end of its input shows every border.
    let (named, tried) = named(Bug::LeftOverState);
    assert!(named >= tried * 3 / 4, "{named} of {tried}");
}

#[test]
fn a_line_that_is_dropped_never_puts_the_blame_on_the_next_test() {
    for bug in [Bug::DropsLastLineOfOutput, Bug::LeavesLastLineUnread] {
        let (named, tried) = named(bug);
        assert!(named < tried);
    }
}

#[test]
fn the_first_of_several_is_named_with_only_what_is_known_of_it() {
    let input = "4\n1\n5\n1\n777\n1\n6\n1\n777\n";
    let answer = "5\n777\n6\n777\n";
    let found =
        |bug| find(input, answer, |input| solve(&FORMATS[0], Reader::Tokens, bug, input)).unwrap();
    let wrong = found(Bug::WrongAnswer);
    let mismatch = wrong.mismatch.unwrap();
    assert_eq!((wrong.number, &*mismatch.expected, &*mismatch.output), (2, "777\n", "7770\n"));
    let crash = found(Bug::Crash);
    assert_eq!((crash.number, crash.input.as_str()), (2, "1\n777"));
    assert!(wrong.remark.unwrap().contains("a later test is wrong"));
    assert!(crash.remark.unwrap().contains("may have more"));
}

#[test]
fn an_input_that_merely_starts_with_a_count_has_no_tests() {
    type Solver = fn(&[i64]) -> Vec<i64>;
    let solvers: [Solver; 5] = [
        |values| vec![values.iter().sum()],
        |values| vec![*values.iter().max().unwrap()],
        |values| (1..=values.len()).map(|end| values[..end].iter().sum()).collect(),
        |values| (1..=values.len()).map(|end| *values[..end].iter().max().unwrap()).collect(),
        |values| values.iter().rev().copied().collect(),
    ];
    let lines =
        |values: &[i64]| values.iter().map(|value| format!("{value}\n")).collect::<String>();
    let mut random = Rng::with_seed(1);
    for solver in solvers.repeat(20) {
        let values: Vec<i64> = (0..8).map(|_| random.i64(1..1000)).collect();
        let mut answer = solver(&values);
        let wrong = random.usize(..answer.len());
        answer[wrong] += 1;
        let found = find(&format!("8\n{}", lines(&values)), &lines(&answer), |input| {
            let numbers: Vec<i64> =
                input.split_whitespace().map(|token| token.parse().unwrap()).collect();
            match numbers.get(1..=numbers[0] as usize) {
                Some(values) => Reply::Printed(lines(&solver(values))),
                None => Reply::Crashed(String::new()),
            }
        });
        assert!(found.is_none(), "{values:?} {answer:?} {found:?}");
    }
}

#[test]
fn nor_has_it_any_for_a_solver_that_forgets_to_sort_or_to_add() {
    let echo = |input: &str| {
        let (count, rest) = input.split_once('\n').unwrap();
        let count = count.split(' ').next().unwrap().parse().unwrap();
        let values: Vec<&str> = rest.split_whitespace().take(count).collect();
        if values.len() == count {
            Reply::Printed(values.join("\n"))
        } else {
            Reply::Crashed(String::new())
        }
    };
    for (input, answer, is_named) in [
        ("5 1 3 2 4 5", "1 2 3 4 5", false),
        ("5 1 2 3 4 5", "1 3 6 10 15", false),
        ("5 1 2 3 4 5", "1 7 3 8 5", true),
    ] {
        let [input, answer] = [input, answer].map(|text| text.replace(' ', "\n"));
        assert_eq!(find(&input, &answer, echo).is_some(), is_named, "{answer}");
    }
    assert!(find("2 2\n1\n2\n", "1\n3\n", echo).is_none());
}
