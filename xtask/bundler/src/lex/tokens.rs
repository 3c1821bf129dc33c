//! Code as a flat list of tokens that remember their layout, and a cursor to read it with.

const KEYWORDS: [&str; 36] = [
    "as", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern", "false", "fn",
    "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
    "return", "Self", "self", "static", "struct", "super", "trait", "true", "type", "unsafe",
    "use", "where", "while",
];

const OTHER_RESERVED_WORDS: [&str; 16] = [
    "abstract", "async", "await", "become", "box", "do", "final", "gen", "macro", "override",
    "priv", "try", "typeof", "unsized", "virtual", "yield",
];

/// As in Rust, except that `::`, `..`, `$name` and `'lifetime` are each one token.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub gap: Gap,
}

/// What comes before a token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    None,
    Space,
    Line { indent: usize },
}

/// A place in some tokens. Past either end, all text is empty.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    tokens: &'a [Token],
    pub index: usize,
}

impl Token {
    pub fn new(text: &str, gap: Gap) -> Self {
        Self { text: text.into(), gap }
    }
}

impl<'a> Cursor<'a> {
    pub fn start(tokens: &'a [Token]) -> Self {
        Self { tokens, index: 0 }
    }

    /// A cursor at each token in turn.
    pub fn each(tokens: &'a [Token]) -> impl Iterator<Item = Self> {
        (0..tokens.len()).map(move |index| Self { tokens, index })
    }

    pub fn is_at_end(self) -> bool {
        self.index >= self.tokens.len()
    }

    pub fn text(self) -> &'a str {
        self.after(0)
    }

    pub fn after(self, distance: usize) -> &'a str {
        let index = self.index + distance;
        if index < self.tokens.len() { self.tokens[index].text.as_str() } else { "" }
    }

    pub fn before(self, distance: usize) -> &'a str {
        match self.index.checked_sub(distance) {
            Some(index) => Self { index, ..self }.text(),
            None => "",
        }
    }

    pub fn skip(self, count: usize) -> Self {
        Self { index: self.index + count, ..self }
    }

    /// From an opening bracket to just after its partner, and from any other token to the next.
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

    /// From a `<` to just after its `>`.
    pub fn skip_angles(self) -> Self {
        self.skip(1).find_in_signature(&[">"]).skip(1)
    }

    /// The next of these texts that is not inside a group, or the end.
    pub fn find(mut self, texts: &[&str]) -> Self {
        while !self.is_at_end() && !texts.contains(&self.text()) {
            self = self.skip_group();
        }
        self
    }

    /// As [`find`](Self::find), where `<` and `>` are brackets too.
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

    /// 1 at a `<`, and -1 at a `>` that is not the tip of `->`.
    pub fn angle_change(self) -> isize {
        match self.text().as_bytes() {
            b"<" => 1,
            b">" if self.before(1) != "-" => -1,
            _ => 0,
        }
    }

    /// The tokens before this one.
    pub fn passed(self) -> &'a [Token] {
        &self.tokens[..self.index.min(self.tokens.len())]
    }

    /// This token and those after it.
    pub fn rest(self) -> &'a [Token] {
        self.tokens.get(self.index..).unwrap_or_default()
    }

    pub fn up_to(self, end: Self) -> &'a [Token] {
        end.passed().get(self.index..).unwrap_or_default()
    }

    /// The tokens between this opening bracket and its partner.
    pub fn inside(self) -> &'a [Token] {
        match self.up_to(self.skip_group()) {
            [_open, inside @ .., _close] => inside,
            _ => &[],
        }
    }

    /// True at the `f` of `f!(x)`, but not at the `if` of `if !(x)`.
    pub fn is_macro_call(self) -> bool {
        let is_keyword = matches!(self.text(), "if" | "while" | "return" | "in" | "match");
        !is_keyword && self.after(1) == "!" && matches!(self.after(2), "(" | "[" | "{")
    }

    /// True at a `use`, but not at the bound `use<T>`.
    pub fn starts_import(self) -> bool {
        self.text() == "use" && self.after(1) != "<"
    }

    /// True at the `a` of `a::b` and of `::a::b`, but not at `b`, nor at the `a` of `x.a`.
    pub fn starts_path(self) -> bool {
        match self.before(1) {
            "." => false,
            "::" => self.follows_leading_colons(),
            _ => true,
        }
    }

    /// Whether the `::` just before this token has no part of the path before it.
    fn follows_leading_colons(self) -> bool {
        match self.before(2) {
            // `-> ::a` and `=> ::a`, as against `Vec<T>::a`.
            ">" => matches!(self.before(3), "-" | "="),
            "use" | "impl" | "for" | "as" | "in" | "dyn" | "mut" | "return" | "match" | "if" => {
                true
            }
            other => !is_word(other) && !is_metavariable(other),
        }
    }
}

/// A name or a keyword, and not a literal such as `b"…"`.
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

/// A macro's `$name`.
pub fn is_metavariable(text: &str) -> bool {
    text.starts_with('$')
}

pub fn contains(tokens: &[Token], text: &str) -> bool {
    tokens.iter().any(|token| token.text == text)
}

/// The names that these keywords introduce.
pub fn words_after<'a>(tokens: &'a [Token], keywords: &[&str]) -> Vec<&'a str> {
    Cursor::each(tokens)
        .filter(|at| keywords.contains(&at.before(1)) && is_word(at.text()))
        .map(Cursor::text)
        .collect()
}

/// The name of each attribute that the tokens start with: the `cfg` of `#[cfg(test)] mod a;`.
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

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word) || matches!(word, "_" | "$crate")
}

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
