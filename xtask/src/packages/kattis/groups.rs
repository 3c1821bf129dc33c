//! Reads the settings that Kattis's cases inherit from the YAML files under `data`.

use super::constants::Constants;
use crate::packages::files::folders;
use crate::packages::tree::Node;
use crate::packages::{Caveat, Package, yaml};
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

pub const SAMPLES: &str = "data/sample";
pub const SECRETS: &str = "data/secret";
/// These include the keys that only add up the cases' verdicts.
const HARMLESS_KEYS: &[&str] = &[
    "description",
    "hint",
    "full_feedback",
    "input_visualizer_args",
    "output_visualizer_args",
    "on_reject",
    "accept_score",
    "reject_score",
    "require_pass",
    "grading",
    "range",
    "max_score",
    "score_aggregation",
    "grader_flags",
    "scoring/score",
    "scoring/aggregation",
];
/// Each version of the format has its own key for these.
const MAXIMUM: &[&str] = &["max_score", "scoring/score", "range"];
const AGGREGATION: &[&str] = &["score_aggregation", "scoring/aggregation", "grader_flags"];

#[derive(Debug)]
pub struct Groups {
    /// Each file's keys by the folder, or the case's input, that they are for.
    settings: HashMap<String, Rc<Node>>,
    inputs: Vec<String>,
}

type Flags = Vec<String>;

impl Groups {
    pub fn read(package: &mut Package, constants: &Constants) -> Result<Self> {
        let inputs = Vec::from_iter(package.cases.iter().map(|case| case.input.path.clone()));
        let mut settings = HashMap::new();
        for entry in package.files.under("data") {
            let Some(stem) = entry.path.strip_suffix(".yaml") else { continue };
            let folder = stem.strip_suffix("test_group").or(stem.strip_suffix("testdata"));
            let place = folder
                .filter(|folder| folder.ends_with('/'))
                .map_or(format!("{stem}.in"), String::from);
            if settings.contains_key(&place)
                || !inputs.iter().any(|input| input.starts_with(&place))
            {
                continue;
            }
            let parse =
                |text: &str| yaml::parse(str::from_utf8(&constants.expand(text.as_bytes()))?);
            let keys = package.files.keys(&entry.path, parse)?;
            ensure!(keys.words("args").is_empty(), "{} gives the solver arguments", entry.path);
            keys.ignore(HARMLESS_KEYS);
            settings.insert(place, keys);
        }
        Ok(Self { settings, inputs })
    }

    /// Returns the output validator's flags. A problem here has one set, so the secret cases must
    /// agree.
    pub fn output_flags(&self, package: &mut Package) -> Result<Flags> {
        let keys =
            ["output_validator_args", "output_validator_flags/flags", "output_validator_flags"];
        let samples = self.flags(SAMPLES, &keys);
        let secrets = self.flags(SECRETS, &keys);
        let mut chosen = if secrets.is_empty() { samples.iter() } else { secrets.iter() };
        let flags = chosen.next().cloned().unwrap_or_default();
        if let Some(other) = chosen.next() {
            bail!("its cases are compared with different flags, {flags:?} and {other:?}");
        }
        if samples.iter().any(|other| *other != flags) {
            package.caveats.push(Caveat::SamplesHaveOwnFlags);
        }
        Ok(flags)
    }

    /// Returns the flags of the input validator of this name, or `None` if the cases do not agree.
    pub fn input_flags(&self, name: &str) -> Option<Flags> {
        let own = format!("input_validator_args/{name}");
        let keys =
            [&own, "input_validator_args", "input_validator_flags/flags", "input_validator_flags"];
        let mut flags = self.flags("data", &keys);
        if flags.len() == 1 { flags.pop_first() } else { None }
    }

    /// Lists the secret cases' maximum scores, or returns `None` if one is not known. `total` is the
    /// maximum of them all together where no file gives one.
    pub fn full_marks(&self, total: Option<f64>) -> Option<Vec<f64>> {
        let mut groups: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for input in self.inputs.iter().filter(|input| input.starts_with(SECRETS)) {
            let scored = self
                .inherited(input)
                .filter(|(_, settings)| !word_list(settings, MAXIMUM).is_empty());
            groups
                .entry(scored.last().map_or(SECRETS, |(place, _)| place))
                .or_default()
                .push(input);
        }
        let mut marks = Vec::new();
        for (place, inputs) in groups {
            let nearest = |keys| {
                let values =
                    self.inherited(inputs[0]).map(|(_, settings)| word_list(settings, keys));
                values.filter(|words| !words.is_empty()).last().unwrap_or_default()
            };
            if nearest(&["grading"]) == ["custom"] {
                return None;
            }
            let maximum =
                if place == SECRETS { total } else { nearest(MAXIMUM).last()?.parse().ok() };
            let is_sum = !nearest(AGGREGATION)
                .iter()
                .any(|word| ["min", "max", "avg"].contains(&word.as_str()));
            let share = if is_sum { inputs.len() } else { 1 };
            marks.push(maximum.filter(|maximum| maximum.is_finite())? / share as f64);
        }
        Some(marks)
    }

    /// Returns the different values that the cases under a folder have for the first of these keys.
    fn flags(&self, folder: &str, keys: &[&str]) -> BTreeSet<Flags> {
        let value = |(_, settings): (&str, &Node)| {
            keys.iter().find_map(|key| Some(settings.first(key)?.words("")))
        };
        let inputs = self.inputs.iter().filter(|input| input.starts_with(folder));
        // The values that a nearer one overrides are read too, since they are not left out.
        let nearest = |input| self.inherited(input).filter_map(value).last().unwrap_or_default();
        inputs.map(|input| nearest(input)).collect()
    }

    /// Returns the settings that apply to a case, each with its place. The nearest is the last.
    fn inherited<'a>(&'a self, input: &'a str) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let places = folders(input).chain([input]);
        places.filter_map(|place| Some((place, &**self.settings.get(place)?)))
    }
}

/// Returns the words of all of these keys.
fn word_list(settings: &Node, keys: &[&str]) -> Vec<String> {
    keys.iter().flat_map(|key| settings.words(key)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(settings: &[(&str, &str)], inputs: &str) -> Groups {
        let parse =
            |&(place, text): &(&str, &str)| (place.into(), Rc::new(yaml::parse(text).unwrap()));
        let inputs = inputs.split(' ').map(String::from).collect();
        Groups { settings: settings.iter().map(parse).collect(), inputs }
    }

    #[test]
    fn a_case_has_its_share_of_its_groups_score() {
        let inputs = "data/sample/1.in data/secret/a/1.in data/secret/a/2.in data/secret/b/1.in";
        for (secret, a, total, marks) in [
            ("", "", Some(90.0), Some(vec![30.0])),
            ("", "", None, None),
            ("score_aggregation: min", "", Some(100.0), Some(vec![100.0])),
            ("max_score: 70", "max_score: 30", None, Some(vec![70.0, 15.0])),
            ("range: 0 70", "{range: 0 30, grader_flags: min}", None, Some(vec![70.0, 30.0])),
            ("max_score: unbounded", "max_score: 30", Some(100.0), None),
            ("range: 0 inf", "", None, None),
            ("{range: 0 9, grading: custom}", "", None, None),
        ] {
            let groups = groups(&[("data/secret/", secret), ("data/secret/a/", a)], inputs);
            assert_eq!(groups.full_marks(total), marks, "{secret} {a}");
        }
    }

    #[test]
    fn a_case_inherits_the_nearest_flags() {
        let settings = [
            ("data/", "k: top"),
            ("data/a/", "k: a"),
            ("data/a/1.in", "k: own"),
            ("data/a/b/", "j: b"),
        ];
        for (input, flag) in
            [("data/a/1.in", "own"), ("data/a/b/1.in", "a"), ("data/ab/1.in", "top")]
        {
            assert_eq!(Vec::from_iter(groups(&settings, input).flags("data", &["k"])), [[flag]]);
        }
    }
}
