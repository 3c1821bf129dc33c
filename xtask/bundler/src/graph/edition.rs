//! Rust's editions. A library is written for its own, but is compiled in the judge's.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edition(pub u16);

impl Edition {
    pub const E2015: Self = Self(2015);
    pub const E2021: Self = Self(2021);
    pub const E2024: Self = Self(2024);

    pub fn of_year(year: &str) -> Self {
        year.parse().map_or(Self::E2015, Self)
    }

    /// Returns the edition that rustc uses when it is given these flags.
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
