//! Finds the names that code refers to. It reads tokens, not syntax, so it sees into macros as
//! well.

use super::imports::{Import, parse_use_tree};
use super::paths::{Path, parse_path};
use crate::lex::tokens::{Cursor, Token, is_keyword, is_metavariable, is_string, is_word};

/// Macros that take ordinary code, and give its words no new meaning.
pub const STANDARD_MACROS: [&str; 17] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "matches",
    "panic",
    "print",
    "println",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// Everything that a piece of code may refer to.
#[derive(Debug, Default)]
pub struct References {
    pub paths: Vec<Path>,
    /// The macros that it calls, each by its last segment.
    pub macros: Vec<String>,
    /// Words that may name methods or associated items.
    pub members: Vec<String>,
    /// Words that are passed to macros, which may use them as any kind of name.
    pub macro_arguments: Vec<String>,
    /// Words that follow a `$module::`, and so could be in any module.
    pub in_any_module: Vec<String>,
    /// The leaves of the `use` statements inside it.
    pub imports: Vec<Import>,
}

impl References {
    pub fn of(tokens: &[Token]) -> Self {
        let mut found = Self::default();
        let mut at = Cursor::start(tokens);
        let mut macro_call_end = 0;
        while !at.is_at_end() {
            let text = at.text();
            if at.starts_import() {
                at = parse_use_tree(at.skip(1), Path::new(), &mut found.imports);
                continue;
            }
            if is_string(text) {
                found.paths.extend(captures(text).map(|name| vec![name]));
            } else if is_word(text) || text == "$crate" {
                if at.is_macro_call() {
                    if !STANDARD_MACROS.contains(&text) {
                        macro_call_end = macro_call_end.max(at.skip(2).skip_group().index);
                    }
                    found.add_macro(text);
                }
                found.add_word(at, macro_call_end);
            }
            at = at.skip(1);
        }
        found.paths.sort();
        found.paths.dedup();
        found
    }

    fn add_macro(&mut self, name: &str) {
        self.macros.push(name.into());
        if matches!(name, "write" | "writeln") {
            self.members.push("write_fmt".into());
        }
    }

    fn add_word(&mut self, at: Cursor, macro_call_end: usize) {
        let is_member = match at.before(1) {
            // In a macro, a metavariable may stand for the arguments.
            "." => matches!(at.after(1), "(" | "::") || is_metavariable(at.after(1)),
            // Every solution can reach a `process::exit`, which must not keep each method of that name.
            "::" => at.before(2) != "process",
            _ => false,
        };
        if !is_member && at.index < macro_call_end {
            self.macro_arguments.push(at.text().into());
        }
        if is_member {
            self.members.push(at.text().into());
        }
        if at.before(1) == "::" && is_metavariable(at.before(2)) && at.before(2) != "$crate" {
            self.in_any_module.push(at.text().into());
        } else if at.starts_path() && (at.after(1) == "::" || may_be_a_reference(at)) {
            self.paths.push(parse_path(at));
        }
    }
}

fn may_be_a_reference(word: Cursor) -> bool {
    word.before(1) != "fn" && !is_keyword(word.text())
}

/// Returns the names that a format string may capture, as in `{MOD}` and `{:WIDTH$}`.
fn captures(literal: &str) -> impl Iterator<Item = String> {
    let after_braces = literal.split('{').skip(1);
    let fields = after_braces.filter_map(|rest| rest.split_once('}').map(|(field, _)| field));
    let words = fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_'));
    // In `{:0WIDTH$}`, the zero is a flag and no part of the name.
    let names = words.map(|word| word.trim_start_matches('0'));
    names.filter(|name| is_word(name)).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    fn references(body: &str) -> References {
        References::of(&tokens_of(body))
    }

    #[test]
    fn paths_are_found_wherever_they_start() {
        let table = [
            ("a::b(x.y)", "a::b x"),
            ("-> ::a::B", "a::B"),
            ("Vec::<T>::new", "T Vec"),
            ("$crate::a::$f()", "$crate::a::*"),
            ("\"{MOD} {0:WIDTH$}\"", "MOD WIDTH"),
            ("\"{:0WIDTH$} {:+#0W2$.PLACES$e} {:0>PAD$} {:08.3}\"", "PAD PLACES W2 WIDTH e"),
        ];
        for (body, expected) in table {
            let paths: Vec<String> =
                references(body).paths.iter().map(|path| path.join("::")).collect();
            assert_eq!(paths.join(" "), expected, "{body}");
        }
    }

    #[test]
    fn a_member_is_called_or_qualified() {
        let found =
            references("x.field.call(); T::make; if !(y) { apply!(given); vec![z] } $m::far()");
        assert_eq!(found.members, ["call", "make", "far"]);
        assert_eq!(found.macro_arguments, ["apply", "given"]);
        assert_eq!(found.macros, ["apply", "vec"]);
        assert_eq!(found.in_any_module, ["far"]);
        assert_eq!(references("process::exit(0); io.exit(0)").members, ["exit"]);
    }
}
