//! Code as a flat list of tokens that remember their spacing, with a cursor to read it.

/// Words that cannot be names in a library of any edition, `dyn` in 2015 aside.
const KEYWORDS: [&str; 36] = [
    "as", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern", "false", "fn",
    "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
    "return", "Self", "self", "static", "struct", "super", "trait", "true", "type", "unsafe",
    "use", "where", "while",
];

/// Words that the latest edition reserves. An older library may use some as names.
const OTHER_RESERVED_WORDS: [&str; 16] = [
    "abstract", "async", "await", "become", "box", "do", "final", "gen", "macro", "override",
    "priv", "try", "typeof", "unsized", "virtual", "yield",
];

/// A token is as in Rust, except that `::`, `..`, `$name` and `'lifetime` are each one token, and
/// other operators have one for each character.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub gap: Gap,
    /// Lines count from 1. A token that is in no file has 0.
    pub line: usize,
}

/// The whitespace before a token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    None,
    Space,
    Line { indent: usize },
}

/// A position in a list of tokens. Past either end, the text is empty.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    tokens: &'a [Token],
    pub index: usize,
}

impl Token {
    pub fn new(text: &str, gap: Gap) -> Self {
        Self { text: text.into(), gap, line: 0 }
    }
}

impl<'a> Cursor<'a> {
    pub fn start(tokens: &'a [Token]) -> Self {
        Self { tokens, index: 0 }
    }

    /// Returns a cursor at each token in turn.
    pub fn each(tokens: &'a [Token]) -> impl Iterator<Item = Self> {
        (0..tokens.len()).map(move |index| Self { tokens, index })
    }

    pub fn is_at_end(self) -> bool {
        self.index >= self.tokens.len()
    }

    pub fn text(self) -> &'a str {
        self.after(0)
    }

    pub fn line(self) -> usize {
        self.rest().first().map_or(0, |token| token.line)
    }

    /// Returns the text of the token `distance` places ahead.
    pub fn after(self, distance: usize) -> &'a str {
        let index = self.index + distance;
        if index < self.tokens.len() { self.tokens[index].text.as_str() } else { "" }
    }

    /// Returns the text of the token `distance` places back.
    pub fn before(self, distance: usize) -> &'a str {
        match self.back(distance) {
            Some(earlier) => earlier.text(),
            None => "",
        }
    }

    pub fn back(self, count: usize) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(count)?, ..self })
    }

    /// Tells whether the tokens from here on have these texts.
    pub fn starts_with(self, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(distance, text)| self.after(distance) == *text)
    }

    pub fn skip(self, count: usize) -> Self {
        Self { index: self.index + count, ..self }
    }

    /// Moves from an opening bracket to just after its partner, or from any other token to the
    /// next.
    pub fn skip_group(mut self) -> Self {
        let mut depth = 0;
        while !self.is_at_end() {
            match self.text().as_bytes() {
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" => depth -= 1,
                _ => {}
            }
            self.index += 1;
            if depth <= 0 {
                break;
            }
        }
        self
    }

    /// Moves from a `<` to just after its `>`.
    pub fn skip_angles(self) -> Self {
        self.skip(1).find_in_signature(&[">"]).skip(1)
    }

    /// Moves to the next of these texts that is not inside a group, or to the end.
    pub fn find(mut self, texts: &[&str]) -> Self {
        while !self.is_at_end() && !texts.contains(&self.text()) {
            self = self.skip_group();
        }
        self
    }

    /// Does what [`find`](Self::find) does, but takes `<` and `>` for brackets too.
    pub fn find_in_signature(mut self, texts: &[&str]) -> Self {
        let mut depth = 0;
        while !self.is_at_end() {
            let is_arrow = self.text() == ">" && self.angle_change() == 0;
            if depth <= 0 && texts.contains(&self.text()) && !is_arrow {
                break;
            }
            depth += self.angle_change();
            self = self.skip_group();
        }
        self
    }

    /// Returns 1 at a `<`, -1 at a `>` that is not part of `->`, and 0 elsewhere.
    pub fn angle_change(self) -> isize {
        match self.text().as_bytes() {
            b"<" => 1,
            b">" if self.before(1) != "-" => -1,
            _ => 0,
        }
    }

    pub fn whole(self) -> &'a [Token] {
        self.tokens
    }

    /// Returns the tokens before this one.
    pub fn passed(self) -> &'a [Token] {
        &self.tokens[..self.index.min(self.tokens.len())]
    }

    /// Returns this token and those after it.
    pub fn rest(self) -> &'a [Token] {
        self.tokens.get(self.index..).unwrap_or_default()
    }

    pub fn up_to(self, end: Self) -> &'a [Token] {
        end.passed().get(self.index..).unwrap_or_default()
    }

    /// Returns the tokens between this opening bracket and its partner.
    pub fn inside(self) -> &'a [Token] {
        match self.up_to(self.skip_group()) {
            [_open, inside @ .., _close] => inside,
            _ => &[],
        }
    }

    /// Returns true at the `f` of `f!(x)`, but not at the `if` of `if !(x)`.
    pub fn is_macro_call(self) -> bool {
        let is_keyword = matches!(self.text(), "if" | "while" | "return" | "in" | "match");
        !is_keyword && self.after(1) == "!" && matches!(self.after(2), "(" | "[" | "{")
    }

    /// Returns true at a `use`, but not at the bound `use<T>`.
    pub fn starts_import(self) -> bool {
        self.text() == "use" && self.after(1) != "<"
    }

    /// Returns true at the `a` of `a::b` and of `::a::b`, but not at `b`, nor at the `a` of `x.a`.
    pub fn starts_path(self) -> bool {
        match self.before(1) {
            "." => false,
            "::" => self.follows_leading_colons(),
            _ => true,
        }
    }

    /// Returns true at the `a` of `a::b`, but not at that of `a::<T>()`, which is no crate or module.
    pub fn has_more_segments(self) -> bool {
        self.after(1) == "::" && self.after(2) != "<"
    }

    /// Tells whether the `::` just before this token starts its path.
    fn follows_leading_colons(self) -> bool {
        match self.before(2) {
            // The colons lead in `-> ::a` and `=> ::a`, but not in `Vec<T>::a`.
            ">" => matches!(self.before(3), "-" | "="),
            "use" | "impl" | "for" | "as" | "in" | "dyn" | "mut" | "return" | "match" | "if" => {
                true
            }
            other => !is_word(other) && !is_metavariable(other),
        }
    }
}

/// Tells whether a token is an identifier or a keyword, and not a literal such as `b"…"`.
pub fn is_word(text: &str) -> bool {
    match text.as_bytes() {
        [.., b'"' | b'\'' | b'#'] => false,
        [first, ..] => first.is_ascii_alphabetic() || *first == b'_' || !first.is_ascii(),
        [] => false,
    }
}

pub fn is_string(text: &str) -> bool {
    matches!(text.as_bytes(), [_, .., b'"' | b'#'])
}

/// Tells whether a token is a macro's `$name`.
pub fn is_metavariable(text: &str) -> bool {
    text.starts_with('$')
}

pub fn contains(tokens: &[Token], text: &str) -> bool {
    tokens.iter().any(|token| token.text == text)
}

/// Returns each word that directly follows one of these keywords.
pub fn words_after<'a>(tokens: &'a [Token], keywords: &[&str]) -> Vec<&'a str> {
    Cursor::each(tokens)
        .filter(|at| keywords.contains(&at.before(1)) && is_word(at.text()))
        .map(Cursor::text)
        .collect()
}

/// Returns a cursor at the name of each leading attribute: the `cfg` of `#[cfg(test)] mod a;`.
pub fn attributes(tokens: &[Token]) -> impl Iterator<Item = Cursor<'_>> {
    let mut at = Cursor::start(tokens);
    std::iter::from_fn(move || {
        let open = match (at.text(), at.after(1)) {
            ("#", "!") => at.skip(2),
            ("#", _) => at.skip(1),
            _ => return None,
        };
        at = open.skip_group();
        Some(open.skip(1))
    })
}

/// Tells whether a token that looks like a name cannot be one.
pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word) || matches!(word, "_" | "$crate")
}

/// Tells whether any edition of Rust reserves a word, so that it cannot name a crate.
pub fn is_reserved_word(word: &str) -> bool {
    KEYWORDS.contains(&word) || OTHER_RESERVED_WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reserved_word_may_still_be_a_name_in_an_old_library() {
        let table = [
            ("fn", true, true),
            ("Self", true, true),
            ("gen", false, true),
            ("async", false, true),
            ("yield", false, true),
            ("_", true, false),
            ("union", false, false),
        ];
        for (word, keyword, reserved) in table {
            assert_eq!(is_keyword(word), keyword, "{word}");
            assert_eq!(is_reserved_word(word), reserved, "{word}");
        }
    }
}
