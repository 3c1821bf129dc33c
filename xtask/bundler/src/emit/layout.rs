//! Decides how much whitespace the block has.

use crate::lex::tokens::{Cursor, Gap, is_word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// The code has its author's line breaks and indentation.
    Readable,
    /// A line ends only where a module does, and a space stays only where it may matter.
    Squeezed,
}

/// Returns the gap to write before the token at the cursor, given the one that it has.
pub fn gap_before(at: Cursor, gap: Gap, layout: Layout) -> Gap {
    if gap == Gap::None {
        // A macro's expansion can put two words side by side.
        return if is_word(at.before(1)) && is_word(at.text()) { Gap::Space } else { Gap::None };
    }
    match layout {
        Layout::Readable => gap,
        Layout::Squeezed if can_touch(at.before(1), at.text()) => Gap::None,
        Layout::Squeezed => Gap::Space,
    }
}

/// Tells whether two tokens are sure to stay two with nothing between them.
fn can_touch(left: &str, right: &str) -> bool {
    let is_delimiter = |text: &str| text.len() == 1 && "()[]{},;".contains(text);
    let is_operator = |text: &str| text.starts_with(|c| "+-*/%^!&|<>=:?@".contains(c));
    let is_method_call = right == "." && (is_word(left) || left == "?");
    let is_before_reference = matches!(left, ":" | "=" | ">") && matches!(right, "&" | "*");
    // Relocating may remove the leading colons of `if ::core::a`.
    let is_absolute_path = right == "::";
    is_delimiter(left)
        || is_delimiter(right)
        || is_method_call
        || is_before_reference
        || is_operator(left) != is_operator(right) && left != ".." && !is_absolute_path
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    #[test]
    fn squeezing_joins_no_two_tokens() {
        let table = [
            ("fn f(a: &u8, b: ::B) -> u8 {\n    a\n.g() + 1\n}", "fn f(a:&u8,b: ::B)->u8{a.g()+1}"),
            ("a < -b / *c & &d - -e", "a< -b/ *c& &d- -e"),
            ("let x: V<T> = || 1 .max(2. .min(y));", "let x:V<T> = ||1 .max(2. .min(y));"),
            ("return \"a  b\" as &'a T; b 'x' r #a", "return \"a  b\" as&'a T;b 'x' r #a"),
            ("if ::core::a { }", "if ::core::a{}"),
            ("m!(0 .. => $a $b)", "m!(0 .. =>$a $b)"),
        ];
        for (code, expected) in table {
            let tokens = tokens_of(code);
            let mut squeezed = String::new();
            for (at, token) in Cursor::each(&tokens).zip(&tokens) {
                if gap_before(at, token.gap, Layout::Squeezed) == Gap::Space {
                    squeezed.push(' ');
                }
                squeezed += at.text();
            }
            assert_eq!(squeezed, expected);
        }
    }
}
