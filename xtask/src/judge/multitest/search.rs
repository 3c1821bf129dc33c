//! Finds the wrong test with no knowledge of the format, by asking the solver.
//!
//! 1. With the count lowered to k, the solver answers the first k tests. So bisection finds the
//!    first k that is wrong or crashes.
//! 2. The fewest lines that give the same output are those of the first k tests. A solver that reads
//!    past the end without failing needs too few, so a border counts only if those lines twice over
//!    give that output twice. An input that merely starts with a count fails this too.
//! 3. A solver that keeps state from test to test fails it as well. There the proof is that each
//!    test around k gets its answer when it is run alone.
//!
//! Where the runs allow two readings, no test is named.

use super::answer::{Answer, count_lines, count_tokens};
use std::ops::Range;
use xtask_text::Comparison;

/// A border is looked for in this many lines after the last that the solver needs.
const MAX_UNNEEDED_LINES: usize = 30;
/// This many tests on each side must pass alone too, or the "tests" may be queries that share state.
const NEIGHBOURS: usize = 4;

#[derive(Debug)]
pub struct Multitest {
    count: usize,
    /// The lines of the tests, and then a blank one, for a solver that skips one after each test.
    lines: Vec<String>,
    answer: Answer,
}

#[derive(Debug)]
pub struct WrongTest {
    /// It counts from 1.
    pub number: usize,
    pub count: usize,
    pub input: String,
    /// `None` if the solver crashed on it.
    pub mismatch: Option<Mismatch>,
    pub remark: Option<&'static str>,
}

#[derive(Debug)]
pub struct Mismatch {
    pub expected: String,
    pub output: String,
    pub comparison: Comparison,
}

#[derive(Debug, PartialEq)]
pub enum Reply {
    Printed(String),
    /// The text tells one crash from another.
    Crashed(String),
    /// It went over a limit, or the search is out of time.
    Stopped,
}

struct Search<'a> {
    case: &'a Multitest,
    solver: &'a mut dyn FnMut(String) -> Reply,
}

/// Where a test starts, in the input's lines and in the answer.
#[derive(Clone, Copy, Debug)]
struct Start {
    line: usize,
    position: usize,
}

impl Multitest {
    /// Returns `None` if the input does not start with a line that counts several tests.
    pub(super) fn parse(input: &str, answer: &str, comparison: Comparison) -> Option<Self> {
        let (first, rest) = input.trim_start().split_once('\n')?;
        let count = first.trim().parse().ok()?;
        let lines: Vec<String> =
            rest.trim_end().lines().chain([""]).map(|line| format!("{line}\n")).collect();
        if !(2..lines.len()).contains(&count) {
            return None;
        }
        Some(Self { count, lines, answer: Answer::new(answer, comparison) })
    }

    pub(super) fn first_wrong_test(
        &self,
        solver: &mut dyn FnMut(String) -> Reply,
    ) -> Option<WrongTest> {
        let mut search = Search { case: self, solver };
        let Self { count, lines, answer, .. } = self;
        let number = bisect(1..count + 1, |number| {
            search.output(number, lines).is_none_or(|output| answer.end_of(&output, 0).is_none())
        })?;
        let reply = search.run(number, lines);
        search.failing_alone(number, &reply).or_else(|| search.passing_alone(number, &reply))
    }

    fn has_one_line_each(&self) -> bool {
        self.lines.len() == self.count + 1
    }

    fn mismatch(&self, expected: Range<usize>, output: &str) -> Mismatch {
        let expected = self.answer.text(expected.start, expected.end);
        Mismatch { expected, output: output.into(), comparison: self.answer.comparison }
    }

    fn wrong_test(&self, number: usize, lines: Range<usize>) -> WrongTest {
        let input = self.lines[lines].concat().trim_matches('\n').into();
        WrongTest { number, count: self.count, input, mismatch: None, remark: None }
    }
}

impl Search<'_> {
    /// Returns the test if it fails whatever comes before it. `reply` is to the tests up to it.
    fn failing_alone(&mut self, number: usize, reply: &Reply) -> Option<WrongTest> {
        let before = self.output(number - 1, &self.case.lines)?;
        let position = self.case.answer.end_of(&before, 0)?;
        let start = Start { line: self.border(number - 1, &before)?, position };
        match reply {
            Reply::Printed(output) => self.wrong_answer(number, start, &before, output),
            Reply::Crashed(_) => self.crash(number, start),
            Reply::Stopped => None,
        }
    }

    /// `before` and `output` are what the solver prints without this test, and with it.
    fn wrong_answer(
        &mut self,
        number: usize,
        start: Start,
        before: &str,
        output: &str,
    ) -> Option<WrongTest> {
        let Multitest { count, lines, answer, .. } = self.case;
        let end = self.border(number, output)?;
        let whole = self.whole_output(*count, lines)?;
        let printed = added(before, output)?;
        let alone = self.output(1, &lines[start.line..end.max(start.line)])?;
        // If some test leaves a line unread, every border after it is in the wrong place.
        let rest = self.whole_output(count - number, &lines[end..])?;
        if end <= start.line
            || !answer.is_same(&format!("{before}\n{alone}\n{rest}"), &whole)
            || answer.may_be_displaced(printed, start.position, &whole)
        {
            return None;
        }
        let mut test = self.case.wrong_test(number, start.line..end);
        let next = match answer.start_of_ending(&rest) {
            Some(next) if next > start.position => next,
            Some(_) => return None,
            // Then only the lines' places say which part of the answer is this test's.
            None if count_lines(&whole) != answer.len() => return None,
            // Lines that should have been sorted or added up look like tests to a solver that forgets to.
            None if self.case.has_one_line_each() && !answer.is_mostly_right(&whole) => {
                return None;
            }
            None => {
                test.remark = Some("a later test is wrong too");
                answer.len().min(start.position + count_lines(printed))
            }
        };
        test.mismatch = Some(self.case.mismatch(start.position..next, printed));
        Some(test)
    }

    /// The crash may come before the test's last line. So the test ends where the later ones give the
    /// end of the answer, and if they never do, only what was read of it is known.
    fn crash(&mut self, number: usize, start: Start) -> Option<WrongTest> {
        let Multitest { count, lines, answer, .. } = self.case;
        let (read, Reply::Crashed(_)) = self.least_input(1, &lines[start.line..]) else {
            return None;
        };
        let read = start.line + read;
        let end = if number == *count {
            Some(lines.len())
        } else {
            (read..lines.len()).take(MAX_UNNEEDED_LINES).find(|&end| {
                let rest = self.whole_output(count - number, &lines[end..]);
                rest.and_then(|rest| answer.start_of_ending(&rest))
                    .is_some_and(|next| next > start.position)
            })
        };
        // An earlier test that left lines unread would be the cause, and this one would start later.
        let opens_a_test = |line: usize| shape(&lines[line..]) == shape(lines);
        for later in (start.line + 1..end.unwrap_or(read)).filter(|&line| opens_a_test(line)) {
            let rest = self.output(count - number + 1, &lines[later..]);
            if rest.is_some_and(|rest| answer.start_of_ending(&rest).is_some())
                || self.answer_alone(Start { line: later, ..start }).is_some()
            {
                return None;
            }
        }
        if let Some(end) = end {
            return Some(self.case.wrong_test(number, start.line..end));
        }
        // A crash on its very first line may be on a line that the test before has left unread.
        let fewest_lines = if self.case.has_one_line_each() { 1 } else { 2 };
        if number == 1 || read < start.line + fewest_lines || !opens_a_test(start.line) {
            return None;
        }
        let remark = Some("the crash needs only these lines, and the test may have more");
        Some(WrongTest { remark, ..self.case.wrong_test(number, start.line..read) })
    }

    /// Returns the test if it and its neighbours are right when each is run alone.
    fn passing_alone(&mut self, number: usize, reply: &Reply) -> Option<WrongTest> {
        let Multitest { count, lines, answer, .. } = self.case;
        let first = number.saturating_sub(NEIGHBOURS).max(1);
        let (line, Reply::Printed(skipped)) = self.least_input(first - 1, lines) else {
            return None;
        };
        let mut start = Start { line, position: answer.end_of(&skipped, 0)? };
        let mut found = None;
        for other in first..=(number + NEIGHBOURS).min(*count) {
            let position = self.answer_alone(start)?;
            let mut line = start.line + self.least_input(1, &lines[start.line..]).0;
            if other == *count {
                line = lines.len();
            }
            // No repetition can bear these borders out, so each test must at least start as the first does.
            if line == start.line
                || (line > start.line + 1 && shape(&lines[start.line..]) != shape(lines))
            {
                return None;
            }
            if other == number {
                found = Some((start.line..line, start.position..position));
            }
            start = Start { line, position };
        }
        let (lines_of_test, expected) = found?;
        let mut test = self.case.wrong_test(number, lines_of_test);
        if let Reply::Printed(output) = reply {
            test.mismatch = Some(
                self.case.mismatch(expected, added(&self.output(number - 1, lines)?, output)?),
            );
        }
        test.remark = Some("it passes alone, so state may be left over from an earlier test");
        Some(test)
    }

    /// Runs one test, and returns the position after its answer if it gives that.
    fn answer_alone(&mut self, start: Start) -> Option<usize> {
        let output = self.output(1, &self.case.lines[start.line..])?;
        if count_tokens(&output) == 0 {
            None
        } else {
            self.case.answer.end_of(&output, start.position)
        }
    }

    /// Returns the number of lines in the first `count` tests, which give this output.
    fn border(&mut self, count: usize, output: &str) -> Option<usize> {
        let lines = &self.case.lines;
        let (needed, _) = self.least_input(count, lines);
        (needed..=lines.len())
            .take(MAX_UNNEEDED_LINES)
            .find(|&end| self.repeats(count, &lines[..end], output))
    }

    /// Returns the output for the last tests, if they take all of these lines.
    fn whole_output(&mut self, count: usize, lines: &[String]) -> Option<String> {
        if count == 0 {
            return shape(lines).is_none().then(String::new);
        }
        let output = self.output(count, lines)?;
        if self.output(count + 1, lines).is_some() {
            return None;
        }
        let without_blank = lines.split_last()?.1;
        let is_whole =
            self.repeats(count, without_blank, &output) || self.repeats(count, lines, &output);
        is_whole.then_some(output)
    }

    /// Tells whether these tests twice over give their output twice.
    fn repeats(&mut self, count: usize, lines: &[String], output: &str) -> bool {
        let twice = self.output(2 * count, &[lines, lines].concat());
        twice.is_some_and(|twice| self.case.answer.is_same(&format!("{output}\n{output}"), &twice))
    }

    /// Returns the fewest of these lines on which the solver does what it does on all, and what that is.
    fn least_input(&mut self, count: usize, lines: &[String]) -> (usize, Reply) {
        let reply = self.run(count, lines);
        let least = bisect(0..lines.len(), |end| self.run(count, &lines[..end]) == reply);
        (least.unwrap_or(lines.len()), reply)
    }

    fn output(&mut self, count: usize, lines: &[String]) -> Option<String> {
        match self.run(count, lines) {
            Reply::Printed(output) => Some(output),
            Reply::Crashed(_) | Reply::Stopped => None,
        }
    }

    fn run(&mut self, count: usize, lines: &[String]) -> Reply {
        // No statement allows a count of 0, so no solver need expect it.
        if count == 0 {
            return Reply::Printed(String::new());
        }
        (self.solver)(format!("{count}\n{}", lines.concat()))
    }
}

/// Returns the first number that passes a test, which all later ones must pass too.
fn bisect(numbers: Range<usize>, mut passes: impl FnMut(usize) -> bool) -> Option<usize> {
    let mut unknown = numbers.clone();
    while !unknown.is_empty() {
        let middle = unknown.start.midpoint(unknown.end);
        if passes(middle) {
            unknown.end = middle;
        } else {
            unknown.start = middle + 1;
        }
    }
    numbers.contains(&unknown.start).then_some(unknown.start)
}

/// Returns what a longer output adds to a shorter one, or `None` if it does not start with that.
fn added<'a>(shorter: &str, longer: &'a str) -> Option<&'a str> {
    Some(longer.strip_prefix(shorter.trim_end())?.trim_start())
}

/// Sums up the first line that is not blank: how many tokens it has, and whether it starts with a digit.
fn shape(lines: &[String]) -> Option<(usize, bool)> {
    let line = lines.iter().map(|line| line.trim()).find(|line| !line.is_empty())?;
    Some((count_tokens(line), line.starts_with(|c: char| c.is_ascii_digit())))
}
