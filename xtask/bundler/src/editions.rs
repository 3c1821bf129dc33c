//! A library is written for its own edition, and compiled in the judge's.

use super::libraries::Crate;
use super::tokens::{Cursor, Gap, Token, is_keyword, is_metavariable, is_string, is_word};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edition(pub u16);

/// What the prelude gained in 2021, each with the method that code may call without naming it.
pub const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

impl Edition {
    pub const E2015: Self = Self(2015);
    pub const E2021: Self = Self(2021);
    pub const E2024: Self = Self(2024);

    pub fn of_year(year: &str) -> Self {
        year.parse().map_or(Self::E2015, Self)
    }

    pub fn of_flags(rustc: &[String]) -> Self {
        let mut words = rustc.iter().flat_map(|flag| flag.split('='));
        words.find(|&word| word == "--edition");
        words.next().map_or(Self::E2015, Self::of_year)
    }
}

impl Default for Edition {
    fn default() -> Self {
        Self::E2015
    }
}

/// What edition 2024 wants in place of the token at the cursor, if it refuses that one.
pub fn spelling_in_2024(at: Cursor) -> Option<String> {
    match at.text() {
        "extern" if at.before(1) != "unsafe" => {
            let is_block = at.after(1) == "{" || is_string(at.after(1)) && at.after(2) == "{";
            is_block.then(|| "unsafe extern".into())
        }
        "no_mangle" | "export_name" | "link_section" if at.before(1) == "[" => {
            Some(format!("unsafe({}", at.text()))
        }
        "]" if at.before(1) == "no_mangle" && at.before(2) == "[" => Some(")]".into()),
        "]" if matches!(at.before(3), "export_name" | "link_section") && at.before(4) == "[" => {
            Some(")]".into())
        }
        _ => None,
    }
}

/// In edition 2015, `use a::b` and `::a::b` start at the crate's root. This spells that out.
pub fn with_2018_paths(tokens: &[Token], krate: &Crate) -> Vec<Token> {
    let is_in_root = |name: &str| {
        let is_crate = matches!(name, "std" | "core" | "alloc") || krate.externs.contains_key(name);
        !is_crate && !is_keyword(name) && !is_metavariable(name)
    };
    let mut modern = Vec::new();
    for (at, token) in Cursor::each(tokens).zip(tokens) {
        let next = at.skip(1);
        if at.text() == "::"
            && is_word(next.text())
            && next.starts_path()
            && is_in_root(next.text())
        {
            modern.extend([Token::new("crate", token.gap), Token::new("::", Gap::None)]);
        } else if at.before(1) == "use" && at.text() != "::" && is_in_root(at.text()) {
            modern.extend([Token::new("crate", token.gap), Token::new("::", Gap::None)]);
            modern.push(Token::new(at.text(), Gap::None));
        } else {
            modern.push(token.clone());
        }
    }
    modern
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judge_with_no_edition_flag_has_2015() {
        let table = [("-O", 2015), ("--edition 2024 -O", 2024), ("-C lto=no --edition=2018", 2018)];
        for (flags, year) in table {
            let flags: Vec<String> = flags.split(' ').map(String::from).collect();
            assert_eq!(Edition::of_flags(&flags), Edition(year));
        }
    }
}
