//! What a `macro_rules!` macro writes. This only informs the pruning: the block has the call, and
//! rustc expands that.

use super::fragments::{skip_fragment, skip_token_tree};
use super::parts::{Part, Repetition, Side, has_variables, parse_nodes, share_a_variable};
use super::tokens::{Cursor, Token};
use std::ops::Range;

pub struct Macro<'a> {
    name: &'a str,
    rules: Vec<Rule<'a>>,
}

struct Rule<'a> {
    pattern: Vec<Part<'a>>,
    body: Vec<Part<'a>>,
}

/// What some parts of a pattern matched.
#[derive(Default)]
struct Match<'a> {
    variables: Vec<(&'a str, &'a [Token])>,
    /// For each repetition in the pattern, its rounds.
    repetitions: Vec<(&'a Repetition<'a>, Vec<Round<'a>>)>,
}

struct Round<'a> {
    range: Range<usize>,
    matched: Match<'a>,
}

impl<'a> Macro<'a> {
    /// The `rules` are what stands between the braces of its definition.
    pub fn new(name: &'a str, rules: &'a [Token]) -> Self {
        let mut parsed = Vec::new();
        let mut pattern = Cursor::start(rules);
        while !pattern.is_at_end() {
            let body = skip_token_tree(pattern.skip_group());
            parsed.push(Rule {
                pattern: parse_nodes(pattern.inside(), Side::Pattern),
                body: parse_nodes(body.inside(), Side::Body),
            });
            pattern = body.find(&[";"]).skip(1);
        }
        Self { name, rules: parsed }
    }

    /// Nothing, if no rule seems to match.
    pub fn expand(&self, arguments: &[Token]) -> Option<Vec<Token>> {
        let (rule, matched) = self.choose(arguments)?;
        let mut written = Vec::new();
        write(&self.rules[rule].body, &[&matched], &mut written);
        Some(written)
    }

    /// The stretches of the arguments that the macro treats one by one, so that any may be left
    /// out: `A` and `B` in `m!(A, B)`. It may be just one, with all of them.
    pub fn pieces(&self, arguments: &[Token]) -> Vec<Range<usize>> {
        let pieces = self.pieces_of_list(arguments).or_else(|| self.pieces_of_chain(arguments));
        let whole = 0..arguments.len();
        pieces.filter(|pieces| !pieces.is_empty()).unwrap_or(vec![whole])
    }

    /// For `($($t:ty),*) => { $(…)* }`.
    fn pieces_of_list(&self, arguments: &[Token]) -> Option<Vec<Range<usize>>> {
        let (rule, matched) = self.choose(arguments)?;
        let mut lists = matched.repetitions.iter().filter(|(it, _)| has_variables(&it.parts));
        let (Some((_, rounds)), None) = (lists.next(), lists.next()) else { return None };
        let only_repeats = |part: &Part| matches!(part, Part::Repetition(_));
        let before = &arguments[..rounds.first()?.range.start];
        let after = &arguments[rounds.last()?.range.end..];
        let stands_alone = |round: &Round| {
            self.rule_for(&[before, &arguments[round.range.clone()], after].concat()) == Some(rule)
        };
        let is_list =
            self.rules[rule].body.iter().all(only_repeats) && rounds.iter().all(stands_alone);
        is_list.then(|| rounds.iter().map(|round| round.range.clone()).collect())
    }

    /// For `(… $($rest:tt)*) => { … m!($($rest)*); }`, beside `() => {}`.
    fn pieces_of_chain(&self, arguments: &[Token]) -> Option<Vec<Range<usize>>> {
        if !self.expand(&[])?.is_empty() {
            return None;
        }
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < arguments.len() {
            let link = &arguments[start..];
            let (rule, matched) = self.choose(link)?;
            let (rest, rounds) = matched.repetitions.last()?;
            let length = rounds.first().map_or(link.len(), |round| round.range.start);
            let is_link = length > 0 && self.rules[rule].hands_on(rest, self.name);
            if !is_link || self.rule_for(&link[..length]) != Some(rule) {
                return None;
            }
            pieces.push(start..start + length);
            start += length;
        }
        Some(pieces)
    }

    fn rule_for(&self, arguments: &[Token]) -> Option<usize> {
        Some(self.choose(arguments)?.0)
    }

    /// The index of the first rule that matches.
    fn choose<'m>(&'m self, arguments: &'m [Token]) -> Option<(usize, Match<'m>)> {
        self.rules.iter().enumerate().find_map(|(index, rule)| {
            let mut matched = Match::default();
            let end = matched.parts(&rule.pattern, Cursor::start(arguments))?;
            end.is_at_end().then_some((index, matched))
        })
    }
}

impl Rule<'_> {
    /// Whether the pattern ends in `rest`, and all that the body does with it is `name!($($rest)*)`.
    fn hands_on(&self, rest: &Repetition, name: &str) -> bool {
        let Some(Part::Repetition(last)) = self.pattern.last() else { return false };
        let body = match &self.body[..] {
            [body @ .., Part::Token(semicolon)] if semicolon.text == ";" => body,
            body => body,
        };
        let [work @ .., Part::Token(callee), _bang, Part::Group { parts, .. }] = body else {
            return false;
        };
        let [Part::Repetition(handed)] = &parts[..] else { return false };
        std::ptr::eq(last, rest)
            && callee.text == name
            && handed.parts.len() == 1
            && share_a_variable(&handed.parts, &rest.parts)
            && !share_a_variable(work, &rest.parts)
    }
}

impl<'a> Match<'a> {
    /// Matches the parts at the cursor, and returns the place after them.
    fn parts(&mut self, parts: &'a [Part<'a>], mut at: Cursor<'a>) -> Option<Cursor<'a>> {
        for part in parts {
            at = match part {
                Part::Token(token) if at.text() == token.text => at.skip(1),
                Part::Group { open, parts, .. } if at.text() == open.text => {
                    let end = self.parts(parts, Cursor::start(at.inside()))?;
                    end.is_at_end().then(|| at.skip_group())?
                }
                Part::Variable { token, fragment } => {
                    let end = skip_fragment((*fragment)?, at)?;
                    self.variables.push((&token.text, at.up_to(end)));
                    end
                }
                Part::Repetition(repetition) => self.repetition(repetition, at)?,
                _ => return None,
            };
        }
        Some(at)
    }

    fn repetition(&mut self, of: &'a Repetition<'a>, mut at: Cursor<'a>) -> Option<Cursor<'a>> {
        let mut rounds = Vec::new();
        while rounds.is_empty() || of.operator != "?" {
            let separator = if rounds.is_empty() { &[] } else { of.separator };
            if !separator.iter().enumerate().all(|(i, token)| at.after(i) == token.text) {
                break;
            }
            let start = at.skip(separator.len());
            let mut matched = Match::default();
            match matched.parts(&of.parts, start) {
                Some(end) if end.index > at.index => at = end,
                _ => break,
            }
            rounds.push(Round { range: start.index..at.index, matched });
        }
        if rounds.is_empty() && of.operator == "+" {
            return None;
        }
        self.repetitions.push((of, rounds));
        Some(at)
    }
}

/// The `scope` has the whole match, then the rounds of the repetitions that are being written.
fn write(parts: &[Part], scope: &[&Match], written: &mut Vec<Token>) {
    for part in parts {
        match part {
            Part::Token(token) => written.push((*token).clone()),
            Part::Group { open, parts, close } => {
                written.push((*open).clone());
                write(parts, scope, written);
                written.push((*close).clone());
            }
            Part::Variable { token, .. } => {
                let mut variables = scope.iter().flat_map(|matched| &matched.variables);
                match variables.find(|(name, _)| *name == token.text) {
                    Some((_, tokens)) => written.extend_from_slice(tokens),
                    None => written.push((*token).clone()),
                }
            }
            Part::Repetition(repetition) => write_repetition(repetition, scope, written),
        }
    }
}

fn write_repetition(repetition: &Repetition, scope: &[&Match], written: &mut Vec<Token>) {
    let is_entered = |rounds: &[Round]| {
        rounds.iter().any(|round| scope.iter().any(|&it| std::ptr::eq(it, &round.matched)))
    };
    let lists: Vec<&[Round]> = (scope.iter().flat_map(|matched| &matched.repetitions))
        .filter(|(list, rounds)| {
            !is_entered(rounds) && share_a_variable(&repetition.parts, &list.parts)
        })
        .map(|(_, rounds)| &rounds[..])
        .collect();
    for i in 0..lists.iter().map(|rounds| rounds.len()).min().unwrap_or(0) {
        if i > 0 {
            written.extend_from_slice(repetition.separator);
        }
        let rounds = lists.iter().map(|rounds| &rounds[i].matched);
        let scope: Vec<&Match> = scope.iter().copied().chain(rounds).collect();
        write(&repetition.parts, &scope, written);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens_of;

    fn text(tokens: &[Token]) -> String {
        tokens.iter().map(|token| token.text.as_str()).collect()
    }

    #[test]
    fn the_first_rule_that_matches_is_written() {
        let table = [
            ("(a) => { 1 }; ($x:ident) => { [$x] }", "b", Some("[b]")),
            (
                "($f:ident: $($t:ty),+ $(,)?) => { $($f($t));+ }",
                "g: A<B, C>, D,",
                Some("g(A<B,C>);g(D)"),
            ),
            (
                "($($k:tt [$($v:tt)*])*) => { $($($k=$v,)*)* }",
                "a[1 2] b[] c[3]",
                Some("a=1,a=2,c=3,"),
            ),
            ("($($a:tt)* ) => { $crate::f($($a)=>*) }", "+= x", Some("$crate::f(+==>x)")),
            ("($($x:literal)+) => {}", "", None),
        ];
        for (rules, arguments, expected) in table {
            let written = Macro::new("m", &tokens_of(rules)).expand(&tokens_of(arguments));
            assert_eq!(written.as_deref().map(text).as_deref(), expected, "{rules}");
        }
    }

    #[test]
    fn a_call_has_pieces_only_if_they_do_not_depend_on_each_other() {
        let table = [
            ("($s:literal $($t:ty),*) => { $(f!($s, $t);)* }", "1 A, B", "A | B"),
            ("() => {}; ($t:ty; $($r:tt)*) => { f!($t); m!($($r)*); }", "A; B;", "A; | B;"),
            ("($($t:ty),*) => { struct S($($t),*); }", "A, B", "A,B"),
            ("($t:ty) => {}; ($($t:ty),*) => { $(f!($t);)* }", "A, B", "A,B"),
            ("() => {}; ($t:tt $($r:tt)*) => { f!($t $($r)*); m!($($r)*); }", "A B", "AB"),
        ];
        for (rules, arguments, expected) in table {
            let arguments = tokens_of(arguments);
            let pieces = Macro::new("m", &tokens_of(rules)).pieces(&arguments);
            let pieces: Vec<String> = pieces.into_iter().map(|it| text(&arguments[it])).collect();
            assert_eq!(pieces.join(" | "), expected, "{rules}");
        }
    }
}
