//! Reads one of cargo-compete's test files: a problem's cases, time limit and comparison.

use crate::packages::archive::{Archive, Entry};
use crate::packages::pairing::case_name;
use crate::packages::tree::Node;
use crate::packages::{Caveat, limit, yaml};
use crate::workspace::files;
use crate::workspace::import::NewCase;
use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use std::num::NonZeroU32;
use xtask_text::Rule;

#[derive(Debug, Default)]
pub struct Suite {
    pub time_limit_ms: Option<NonZeroU32>,
    /// `None` leaves the comparison to the judge's own rule.
    pub compare: Option<Rule>,
    pub tolerance: Option<f64>,
    pub is_interactive: bool,
    pub cases: Vec<NewCase>,
    pub caveats: Vec<Caveat>,
}

impl Suite {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let read = || Self::of(&yaml::parse(str::from_utf8(&text)?)?, path);
        read().with_context(|| format!("cannot read {path}"))
    }

    fn of(keys: &Node, path: &Utf8Path) -> Result<Self> {
        let mut suite = Self::default();
        match keys.text("type") {
            Some("Batch" | "Unsubmittable") => {}
            Some("Interactive") => suite.is_interactive = true,
            _ => bail!("its `type` is not cargo-compete's Batch, Interactive or Unsubmittable"),
        }
        if let Some(text) = keys.text("timelimit") {
            let time = milliseconds(text).with_context(|| format!("its timelimit is {text:?}"))?;
            suite.time_limit_ms = Some(limit("timelimit", time)?);
        }
        for (case, number) in keys.all("cases/-").into_iter().zip(1..) {
            let name = case.text("name").map_or(format!("case-{number}"), case_name);
            let input =
                case.exact_text("in").with_context(|| format!("its case {name} has no `in`"))?;
            suite.cases.push(NewCase {
                name,
                input: input.into(),
                answer: case.exact_text("out").map(Vec::from),
            });
        }
        for more in keys.all("extend/-") {
            suite.extend(more, &path.with_file_name(""))?;
        }
        suite.read_match(keys)?;
        let keys = Vec::from_iter(keys.unread());
        if !keys.is_empty() {
            suite.caveats.push(Caveat::UnusedKeys {
                file: path.file_name().unwrap_or_default().into(),
                keys,
            });
        }
        Ok(suite)
    }

    fn read_match(&mut self, keys: &Node) -> Result<()> {
        match keys.text("match") {
            // These stand in for the judge's rule, which the profile knows better.
            None | Some("Lines" | "Exact") => {}
            // No rule forgives line breaks and minds the case of every word.
            Some("SplitWhitespace") if self.has_yes_or_no() => {
                self.compare = Some(Rule::LineTokens);
                self.caveats.push(Caveat::MindsLineBreaks);
            }
            Some("SplitWhitespace") => self.compare = Some(Rule::Testlib),
            Some(other) => bail!("its match is {other:?}"),
        }
        if keys.first("match/Checker").is_some() {
            keys.ignore(&["match"]);
            self.caveats.push(Caveat::ShellChecker);
        }
        let relative = keys.number("match/Float/relative_error")?;
        let absolute = keys.number("match/Float/absolute_error")?;
        self.tolerance =
            relative.into_iter().chain(absolute).filter(|&error| error > 0.0).reduce(f64::min);
        if relative != absolute {
            self.caveats.push(Caveat::OneTolerance);
        }
        Ok(())
    }

    fn has_yes_or_no(&self) -> bool {
        let answers = self.cases.iter().filter_map(|case| case.answer.as_ref());
        answers
            .flat_map(|answer| answer.split(u8::is_ascii_whitespace))
            .any(xtask_text::is_yes_or_no)
    }

    /// Adds the cases that are files of their own.
    fn extend(&mut self, keys: &Node, beside: &Utf8Path) -> Result<()> {
        if keys.text("type") != Some("Text") {
            keys.ignore_all();
            self.caveats.push(Caveat::unusable(
                "the judge's own tests",
                "`cargo xtask import` takes their folder",
            ));
            return Ok(());
        }
        let [Some(folder), Some(inputs), Some(answers)] =
            ["path", "in", "out"].map(|key| keys.text(key))
        else {
            bail!("its `extend` lacks `path`, `in` or `out`");
        };
        // The folder starts out empty, so git does not keep it.
        let folder = beside.join(folder);
        if !folder.exists() {
            return Ok(());
        }
        let mut archive = Archive::open(&folder)?;
        let mut unused = archive.entries.clone();
        let inputs: Vec<_> = unused.extract_if(.., |entry| matches(inputs, &entry.path)).collect();
        for input in inputs {
            let name = Utf8Path::new(&input.path).file_stem();
            let is_its_answer = |entry: &mut Entry| {
                matches(answers, &entry.path) && Utf8Path::new(&entry.path).file_stem() == name
            };
            let answer = unused.extract_if(.., is_its_answer).next();
            let answer = answer.map(|answer| archive.read(&answer)).transpose()?;
            self.cases.push(NewCase {
                name: case_name(name.unwrap_or_default()),
                input: archive.read(&input)?,
                answer,
            });
        }
        if !unused.is_empty() {
            self.caveats.push(Caveat::UnusedFiles(
                unused.iter().map(|entry| folder.join(&entry.path).into()).collect(),
            ));
        }
        Ok(())
    }
}

/// Tells whether a path matches a pattern such as `/in/*.txt`.
fn matches(pattern: &str, path: &str) -> bool {
    let parts = pattern.trim_start_matches('/').split_once('*');
    parts.is_some_and(|(start, end)| path.starts_with(start) && path.ends_with(end))
}

/// Reads a time such as `2s 500ms`.
fn milliseconds(text: &str) -> Option<f64> {
    let mut total = 0.0;
    let mut rest = text;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, after) =
            after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let scale = match unit {
            "ms" | "msec" => 1.0,
            "s" | "sec" | "secs" | "second" | "seconds" => 1e3,
            "m" | "min" => 6e4,
            _ => return None,
        };
        total += number.trim().parse::<f64>().ok()? * scale;
        rest = after;
    }
    Some(total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;

    fn read(text: &str) -> Result<Suite> {
        Suite::read(&TempWorkspace::new().write("a.yml", format!("type: Batch\n{text}")))
    }

    #[test]
    fn a_time_is_a_sum_of_parts() {
        for (text, time) in [
            ("2s", Some(2e3)),
            ("2s 500ms", Some(2500.0)),
            ("1m5 s", Some(65e3)),
            ("2", None),
            ("2d", None),
        ] {
            assert_eq!(milliseconds(text), time, "{text}");
        }
    }

    #[test]
    fn a_match_gives_a_rule_or_the_stricter_tolerance_or_is_named() {
        for (text, expected) in [
            ("Lines", "None None []"),
            ("SplitWhitespace", "Some(Testlib) None []"),
            (
                "SplitWhitespace\ncases: [{in: 1, out: Yes}]",
                "Some(LineTokens) None [MindsLineBreaks]",
            ),
            (
                "{Float: {relative_error: 0, absolute_error: 0.01}}",
                "None Some(0.01) [OneTolerance]",
            ),
            ("{Float: {relative_error: 1e-6, absolute_error: 0.000001}}", "None Some(1e-6) []"),
            (
                "{Float: {relative_error: ~, absolute_error: 0.01}}",
                "None Some(0.01) [OneTolerance]",
            ),
            (
                "{Float: {relative_error: 0.5, absolute_error: 0.01}}",
                "None Some(0.01) [OneTolerance]",
            ),
            ("{Checker: {cmd: ./check, shell: Bash}}", "None None [ShellChecker]"),
        ] {
            let Suite { compare, tolerance, caveats, .. } =
                read(&format!("match: {text}")).unwrap();
            assert_eq!(format!("{compare:?} {tolerance:?} {caveats:?}"), expected);
        }
    }

    #[test]
    fn a_case_keeps_its_very_text_and_an_empty_answer_is_one() {
        let suite = read(
            "cases:\n- {name: ../a, in: \" 1 \\n\", out: ''}\n- {in: 2, out: ~, timelimit: 9s}",
        )
        .unwrap();
        let cases: Vec<_> = suite
            .cases
            .iter()
            .map(|case| (&*case.name, &*case.input, case.answer.as_deref()))
            .collect();
        assert_eq!(cases, [("a", &b" 1 \n"[..], Some(&b""[..])), ("case-2", b"2", None)]);
        assert!(format!("{:?}", suite.caveats).contains("cases.timelimit"));
    }

    #[test]
    fn what_is_wrong_is_named() {
        for (text, cause) in [
            ("type: Other", "its `type` is not"),
            ("timelimit: soon", "its timelimit is \"soon\""),
            ("match: Words", "its match is \"Words\""),
            ("cases: [{name: a}]", "its case a has no `in`"),
            ("extend: [{type: Text}]", "lacks `path`"),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.contains("a.yml") && error.contains(cause), "{error}");
        }
    }
}
