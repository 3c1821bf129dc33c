//! Code that a judge never compiles: tests, and features that are off.

use super::tokens::{Cursor, Token, attributes};

/// The value of a `cfg` condition on a judge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    True,
    False,
    /// It is for the judge's compiler to say, as with `unix`.
    Unknown,
}

/// Whether the attributes that these tokens start with rule their item out.
pub fn is_cfg_disabled(tokens: &[Token]) -> bool {
    attributes(tokens).any(|attribute| match attribute.text() {
        "test" | "bench" => true,
        "cfg" => eval_cfg(attribute.skip(2)) == Truth::False,
        _ => false,
    })
}

/// Of the condition at the cursor. [`source`](super::source) has made each feature `all()` or `any()`.
pub fn eval_cfg(condition: Cursor) -> Truth {
    match condition.text() {
        "all" => all(&terms(condition)),
        "any" => any(&terms(condition)),
        "not" => not(all(&terms(condition))),
        "test" | "doc" | "doctest" | "docsrs" | "miri" => Truth::False,
        _ => Truth::Unknown,
    }
}

fn terms(operator: Cursor) -> Vec<Truth> {
    let mut terms = Vec::new();
    let mut at = Cursor::start(operator.skip(1).inside());
    while !at.is_at_end() {
        terms.push(eval_cfg(at));
        at = at.find(&[","]).skip(1);
    }
    terms
}

fn all(terms: &[Truth]) -> Truth {
    if terms.contains(&Truth::False) {
        Truth::False
    } else if terms.contains(&Truth::Unknown) {
        Truth::Unknown
    } else {
        Truth::True
    }
}

fn any(terms: &[Truth]) -> Truth {
    if terms.contains(&Truth::True) {
        Truth::True
    } else if terms.contains(&Truth::Unknown) {
        Truth::Unknown
    } else {
        Truth::False
    }
}

fn not(term: Truth) -> Truth {
    match term {
        Truth::True => Truth::False,
        Truth::False => Truth::True,
        Truth::Unknown => Truth::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens_of;

    #[test]
    fn a_condition_is_known_only_if_the_judge_cannot_change_it() {
        let table = [
            ("test", Truth::False),
            ("not(test)", Truth::True),
            ("unix", Truth::Unknown),
            ("not(target_os = \"linux\")", Truth::Unknown),
            ("all()", Truth::True),
            ("any()", Truth::False),
            ("all(unix, test)", Truth::False),
            ("any(unix, test)", Truth::Unknown),
            ("any(unix, not(doc))", Truth::True),
        ];
        for (condition, expected) in table {
            assert_eq!(eval_cfg(Cursor::start(&tokens_of(condition))), expected, "{condition}");
        }
    }
}
