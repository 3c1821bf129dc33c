//! Expands calls of `macro_rules!` macros. The expansion only guides the pruning: the block has the
//! call itself, and rustc expands that.

use super::fragments::{skip_fragment, skip_token_tree};
use super::macro_syntax::{
    Repetition, RuleNode, RulePart, has_metavariables, parse_nodes, share_a_metavariable,
};
use crate::lex::limits::{MAX_EXPANDED_TOKENS, MAX_MUNCHED_TOKENS};
use crate::lex::tokens::{Cursor, Token};
use std::ops::Range;

#[derive(Debug)]
pub struct MacroDefinition<'a> {
    name: &'a str,
    rules: Vec<MacroRule<'a>>,
}

#[derive(Debug)]
struct MacroRule<'a> {
    matcher: Vec<RuleNode<'a>>,
    transcriber: Vec<RuleNode<'a>>,
}

/// The tokens that a matcher's metavariables are bound to.
#[derive(Debug, Default)]
struct Bindings<'a> {
    variables: Vec<(&'a str, &'a [Token])>,
    /// Each repetition in the matcher is listed with its iterations.
    repetitions: Vec<(&'a Repetition<'a>, Vec<Iteration<'a>>)>,
}

/// One match of a repetition, over a range of the arguments.
#[derive(Debug)]
struct Iteration<'a> {
    range: Range<usize>,
    bindings: Bindings<'a>,
}

impl<'a> MacroDefinition<'a> {
    /// Parses a macro from its `rules`, which stand between the braces of its definition.
    pub fn new(name: &'a str, rules: &'a [Token]) -> Self {
        let mut parsed = Vec::new();
        let mut matcher = Cursor::start(rules);
        while !matcher.is_at_end() {
            let transcriber = skip_token_tree(matcher.skip_group());
            parsed.push(MacroRule {
                matcher: parse_nodes(matcher.inside(), RulePart::Matcher),
                transcriber: parse_nodes(transcriber.inside(), RulePart::Transcriber),
            });
            matcher = transcriber.find(&[";"]).skip(1);
        }
        Self { name, rules: parsed }
    }

    /// Returns the expansion of a call, or `None` if no rule matches. One that is over
    /// [`MAX_EXPANDED_TOKENS`] is cut short soon after that.
    pub fn expand(&self, arguments: &[Token]) -> Option<Vec<Token>> {
        let (rule, bindings) = self.match_rule(arguments)?;
        let mut expansion = Vec::new();
        transcribe(&self.rules[rule].transcriber, &[&bindings], &mut expansion);
        Some(expansion)
    }

    /// Splits the arguments into ranges that the macro treats independently, so that any may be
    /// left out: `A` and `B` in `m!(A, B)`. Arguments that cannot be split make one range.
    pub fn split_arguments(&self, arguments: &[Token]) -> Vec<Range<usize>> {
        let ranges = self.split_repetition(arguments).or_else(|| self.split_recursion(arguments));
        let whole = 0..arguments.len();
        ranges.filter(|ranges| !ranges.is_empty()).unwrap_or(vec![whole])
    }

    /// Splits the arguments of a rule such as `($($t:ty),*) => { $(…)* }`.
    fn split_repetition(&self, arguments: &[Token]) -> Option<Vec<Range<usize>>> {
        let (rule, bindings) = self.match_rule(arguments)?;
        let mut lists =
            bindings.repetitions.iter().filter(|(list, _)| has_metavariables(&list.nodes));
        let (Some((_, iterations)), None) = (lists.next(), lists.next()) else { return None };
        let only_repeats = |node: &RuleNode| matches!(node, RuleNode::Repetition(_));
        let before = &arguments[..iterations.first()?.range.start];
        let after = &arguments[iterations.last()?.range.end..];
        let matches_alone = |iteration: &Iteration| {
            self.rule_for(&[before, &arguments[iteration.range.clone()], after].concat())
                == Some(rule)
        };
        let is_list = self.rules[rule].transcriber.iter().all(only_repeats)
            && iterations.iter().all(matches_alone);
        if !is_list {
            return None;
        }
        Some(iterations.iter().map(|iteration| iteration.range.clone()).collect())
    }

    /// Splits the arguments of a tt muncher: `(… $($rest:tt)*) => { … m!($($rest)*); }`, with the
    /// base case `() => {}`.
    fn split_recursion(&self, arguments: &[Token]) -> Option<Vec<Range<usize>>> {
        if arguments.len() > MAX_MUNCHED_TOKENS || !self.expand(&[])?.is_empty() {
            return None;
        }
        let mut ranges = Vec::new();
        let mut start = 0;
        while start < arguments.len() {
            let remaining = &arguments[start..];
            let (rule, bindings) = self.match_rule(remaining)?;
            let (rest, iterations) = bindings.repetitions.last()?;
            let length =
                iterations.first().map_or(remaining.len(), |iteration| iteration.range.start);
            let is_step = length > 0 && self.rules[rule].recurses_on(rest, self.name);
            if !is_step || self.rule_for(&remaining[..length]) != Some(rule) {
                return None;
            }
            ranges.push(start..start + length);
            start += length;
        }
        Some(ranges)
    }

    fn rule_for(&self, arguments: &[Token]) -> Option<usize> {
        Some(self.match_rule(arguments)?.0)
    }

    /// Returns the index and the bindings of the first rule that matches.
    fn match_rule<'m>(&'m self, arguments: &'m [Token]) -> Option<(usize, Bindings<'m>)> {
        for (index, rule) in self.rules.iter().enumerate() {
            let mut bindings = Bindings::default();
            let end = bindings.match_nodes(&rule.matcher, Cursor::start(arguments));
            if end.is_some_and(Cursor::is_at_end) {
                return Some((index, bindings));
            }
        }
        None
    }
}

impl MacroRule<'_> {
    /// Tells whether the matcher ends in `rest`, and the transcriber uses that only for a final
    /// `name!($($rest)*)`.
    fn recurses_on(&self, rest: &Repetition, name: &str) -> bool {
        let Some(RuleNode::Repetition(last)) = self.matcher.last() else { return false };
        let transcriber = match &self.transcriber[..] {
            [transcriber @ .., RuleNode::Token(semicolon)] if semicolon.text == ";" => transcriber,
            transcriber => transcriber,
        };
        let [work @ .., RuleNode::Token(callee), _bang, RuleNode::Group { nodes, .. }] =
            transcriber
        else {
            return false;
        };
        let [RuleNode::Repetition(passed)] = &nodes[..] else { return false };
        std::ptr::eq(last, rest)
            && callee.text == name
            && passed.nodes.len() == 1
            && share_a_metavariable(&passed.nodes, &rest.nodes)
            && !share_a_metavariable(work, &rest.nodes)
    }
}

impl<'a> Bindings<'a> {
    /// Matches the nodes at the cursor and returns the position after them, or `None` on a
    /// mismatch.
    fn match_nodes(&mut self, nodes: &'a [RuleNode<'a>], mut at: Cursor<'a>) -> Option<Cursor<'a>> {
        for node in nodes {
            at = match node {
                RuleNode::Token(token) if at.text() == token.text => at.skip(1),
                RuleNode::Group { open, nodes, .. } if at.text() == open.text => {
                    let end = self.match_nodes(nodes, Cursor::start(at.inside()))?;
                    if !end.is_at_end() {
                        return None;
                    }
                    at.skip_group()
                }
                RuleNode::Metavariable { token, fragment } => {
                    let end = skip_fragment((*fragment)?, at)?;
                    self.variables.push((&token.text, at.up_to(end)));
                    end
                }
                RuleNode::Repetition(repetition) => self.match_repetition(repetition, at)?,
                _ => return None,
            };
        }
        Some(at)
    }

    fn match_repetition(
        &mut self,
        repetition: &'a Repetition<'a>,
        mut at: Cursor<'a>,
    ) -> Option<Cursor<'a>> {
        let mut iterations = Vec::new();
        while iterations.is_empty() || repetition.operator != "?" {
            let separator = if iterations.is_empty() { &[] } else { repetition.separator };
            if !separator.iter().enumerate().all(|(i, token)| at.after(i) == token.text) {
                break;
            }
            let start = at.skip(separator.len());
            let mut bindings = Bindings::default();
            match bindings.match_nodes(&repetition.nodes, start) {
                Some(end) if end.index > at.index => at = end,
                _ => break,
            }
            iterations.push(Iteration { range: start.index..at.index, bindings });
        }
        if iterations.is_empty() && repetition.operator == "+" {
            return None;
        }
        self.repetitions.push((repetition, iterations));
        Some(at)
    }
}

/// Appends the nodes to the expansion, substituting their metavariables. The `scope` holds the
/// bindings of the whole rule, then those of each enclosing iteration.
fn transcribe(nodes: &[RuleNode], scope: &[&Bindings], expansion: &mut Vec<Token>) {
    for node in nodes {
        if expansion.len() > MAX_EXPANDED_TOKENS {
            return;
        }
        match node {
            RuleNode::Token(token) => expansion.push((*token).clone()),
            RuleNode::Group { open, nodes, close } => {
                expansion.push((*open).clone());
                transcribe(nodes, scope, expansion);
                expansion.push((*close).clone());
            }
            RuleNode::Metavariable { token, .. } => {
                let mut variables = scope.iter().flat_map(|bindings| &bindings.variables);
                match variables.find(|(name, _)| *name == token.text) {
                    Some((_, tokens)) => expansion.extend_from_slice(tokens),
                    None => expansion.push((*token).clone()),
                }
            }
            RuleNode::Repetition(repetition) => transcribe_repetition(repetition, scope, expansion),
        }
    }
}

fn transcribe_repetition(repetition: &Repetition, scope: &[&Bindings], expansion: &mut Vec<Token>) {
    let is_entered = |iterations: &[Iteration]| {
        iterations
            .iter()
            .any(|iteration| scope.iter().any(|&outer| std::ptr::eq(outer, &iteration.bindings)))
    };
    let lists: Vec<&[Iteration]> = (scope.iter().flat_map(|bindings| &bindings.repetitions))
        .filter(|(list, iterations)| {
            !is_entered(iterations) && share_a_metavariable(&repetition.nodes, &list.nodes)
        })
        .map(|(_, iterations)| &iterations[..])
        .collect();
    for i in 0..lists.iter().map(|iterations| iterations.len()).min().unwrap_or(0) {
        if expansion.len() > MAX_EXPANDED_TOKENS {
            return;
        }
        if i > 0 {
            expansion.extend_from_slice(repetition.separator);
        }
        let iterations = lists.iter().map(|iterations| &iterations[i].bindings);
        let scope: Vec<&Bindings> = scope.iter().copied().chain(iterations).collect();
        transcribe(&repetition.nodes, &scope, expansion);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    fn text(tokens: &[Token]) -> String {
        tokens.iter().map(|token| token.text.as_str()).collect()
    }

    #[test]
    fn the_first_rule_that_matches_is_expanded() {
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
            let expansion =
                MacroDefinition::new("m", &tokens_of(rules)).expand(&tokens_of(arguments));
            assert_eq!(expansion.as_deref().map(text).as_deref(), expected, "{rules}");
        }
    }

    #[test]
    fn arguments_are_split_only_if_they_do_not_depend_on_each_other() {
        let table = [
            ("($s:literal $($t:ty),*) => { $(f!($s, $t);)* }", "1 A, B", "A | B"),
            ("() => {}; ($t:ty; $($r:tt)*) => { f!($t); m!($($r)*); }", "A; B;", "A; | B;"),
            ("($($t:ty),*) => { struct S($($t),*); }", "A, B", "A,B"),
            ("($t:ty) => {}; ($($t:ty),*) => { $(f!($t);)* }", "A, B", "A,B"),
            ("() => {}; ($t:tt $($r:tt)*) => { f!($t $($r)*); m!($($r)*); }", "A B", "AB"),
        ];
        for (rules, arguments, expected) in table {
            let arguments = tokens_of(arguments);
            let ranges = MacroDefinition::new("m", &tokens_of(rules)).split_arguments(&arguments);
            let ranges: Vec<String> =
                ranges.into_iter().map(|range| text(&arguments[range])).collect();
            assert_eq!(ranges.join(" | "), expected, "{rules}");
        }
    }
}
