//! Evaluates `cfg` conditions, to find code that a judge never compiles: tests, and features that
//! are off.

use super::tokens::{Cursor, Token, attributes};

/// A `cfg` condition has one of these values on a judge. In this order, `all` is the least of its
/// terms and `any` the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CfgValue {
    False,
    /// Only the judge's compiler can tell, as with `unix`.
    Unknown,
    True,
}

/// Tells whether the attributes that the tokens start with keep their item out of a judge's build.
pub fn is_cfg_disabled(tokens: &[Token]) -> bool {
    attributes(tokens).any(|attribute| match attribute.text() {
        "test" | "bench" => true,
        "cfg" => eval_cfg(attribute.skip(2)) == CfgValue::False,
        _ => false,
    })
}

/// Evaluates the condition at the cursor. The lexer has already replaced each feature by `all()` or
/// `any()`.
pub fn eval_cfg(condition: Cursor) -> CfgValue {
    eval_cfg_with(condition, &|name| match name {
        "test" | "doc" | "doctest" | "docsrs" | "miri" => CfgValue::False,
        _ => CfgValue::Unknown,
    })
}

/// Evaluates a condition, given the value of each name in it.
pub fn eval_cfg_with(condition: Cursor, value_of: &dyn Fn(&str) -> CfgValue) -> CfgValue {
    match condition.text() {
        "all" => terms(condition, value_of).into_iter().min().unwrap_or(CfgValue::True),
        "any" => terms(condition, value_of).into_iter().max().unwrap_or(CfgValue::False),
        "not" => not(eval_cfg_with(Cursor::start(condition.skip(1).inside()), value_of)),
        name => value_of(name),
    }
}

/// Evaluates each argument of the `all` or `any` at the cursor.
fn terms(operator: Cursor, value_of: &dyn Fn(&str) -> CfgValue) -> Vec<CfgValue> {
    let mut terms = Vec::new();
    let mut at = Cursor::start(operator.skip(1).inside());
    while !at.is_at_end() {
        terms.push(eval_cfg_with(at, value_of));
        at = at.find(&[","]).skip(1);
    }
    terms
}

fn not(term: CfgValue) -> CfgValue {
    match term {
        CfgValue::True => CfgValue::False,
        CfgValue::False => CfgValue::True,
        CfgValue::Unknown => CfgValue::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::tokens::Gap;

    #[test]
    fn a_condition_is_known_only_if_the_judge_cannot_change_it() {
        let table = [
            ("test", CfgValue::False),
            ("not ( test )", CfgValue::True),
            ("unix", CfgValue::Unknown),
            ("not ( target_os = \"linux\" )", CfgValue::Unknown),
            ("all ( )", CfgValue::True),
            ("any ( )", CfgValue::False),
            ("all ( unix , test )", CfgValue::False),
            ("any ( unix , test )", CfgValue::Unknown),
            ("any ( unix , not ( doc ) )", CfgValue::True),
        ];
        for (condition, expected) in table {
            let tokens: Vec<Token> =
                condition.split(' ').map(|text| Token::new(text, Gap::Space)).collect();
            assert_eq!(eval_cfg(Cursor::start(&tokens)), expected, "{condition}");
        }
    }
}
