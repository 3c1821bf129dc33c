//! Reads Hydro's test data with its `config.yaml`, or a problem as Hydro exports it.

use super::tree::Node;
use super::{ANY_SCORE, Caveat, Format, Package, limit, yaml};
use crate::packages::archive::Archive;
use crate::packages::pairing::{CaseFiles, case_name, pair};
use crate::workspace::{FileName, Helper, Protocol, Role, layout};
use anyhow::{Context, Error, Result, bail, ensure};
use camino::Utf8Path;
use xtask_text::Rule;

pub(super) const FORMAT: Format =
    Format { name: "hydro", descriptors: &["config.yaml", "config.yml"], read };

/// The files that `judge_extra_files` names are accounted for as files.
const HARMLESS_KEYS: &[&str] = &[
    "detail",
    "score",
    "judge_extra_files",
    "checker/lang",
    "interactor/lang",
    "validator/lang",
    "cases/-/score",
    "cases/-/id",
    "subtasks/-/id",
    "subtasks/-/score",
    "subtasks/-/type",
    "subtasks/-/if",
    "subtasks/-/cases/-/score",
    "subtasks/-/cases/-/id",
];
/// The stock checkers of testlib that Hydro offers, but for the two that give scores.
const STOCK_CHECKERS: [&str; 19] = [
    "acmp", "caseicmp", "casencmp", "casewcmp", "dcmp", "fcmp", "hcmp", "icmp", "lcmp", "ncmp",
    "nyesno", "rcmp", "rcmp4", "rcmp6", "rcmp9", "rncmp", "uncmp", "wcmp", "yesno",
];
/// Hydro reads a checker's score as a fraction, or as a percentage if it is above 1.
const FULL_MARKS: [f64; 2] = [1.0, 100.0];

/// A kind of limit. A whole number with no unit is in milliseconds or in megabytes.
#[derive(Debug)]
struct Quantity {
    key: &'static str,
    default: &'static str,
    /// A unit may end in this letter, as in `ms` and `mb`.
    suffix: char,
    units: &'static [(&'static str, f64)],
}

const TIME: Quantity = Quantity {
    key: "time",
    default: "1s",
    suffix: 's',
    units: &[("", 1000.0), ("m", 1.0), ("u", 0.001)],
};
const MEMORY: Quantity = Quantity {
    key: "memory",
    default: "256m",
    suffix: 'b',
    units: &[("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)],
};

/// Tells whether the `problem.yaml` in this folder is Hydro's, which has only a title and tags.
pub(super) fn is_export(archive: &Archive, top: &str) -> bool {
    let has = |folder| {
        archive.entries.iter().any(|entry| entry.path.starts_with(&format!("{top}{folder}/")))
    };
    has("testdata") && !has("data")
}

fn read(package: &mut Package) -> Result<()> {
    if package.files.get("problem.yaml").is_some() {
        let problem = package.files.keys("problem.yaml", yaml::parse)?;
        problem.ignore_all();
        package.set_title(problem.text("title"));
        package.files.enter("testdata/");
    }
    let name = FORMAT.descriptors.iter().find(|name| package.files.get(name).is_some());
    ensure!(
        name.is_some() || package.files.get("config.ini").is_none(),
        "its cases and limits are in config.ini, which is not read; write a config.yaml, or delete it"
    );
    let config = &package.files.keys(name.unwrap_or(&FORMAT.descriptors[0]), yaml::parse)?;
    config.ignore(HARMLESS_KEYS);
    if config.number("multi_pass")?.is_some_and(|passes| passes > 1.0) {
        bail!("it is a multi-pass problem, which cannot be judged here");
    }
    match config.text("type").unwrap_or("default") {
        "default" => set_checker(package, config)?,
        "interactive" => {
            let path = program(config, Role::Interactor).context("it names no interactor")?;
            let interactor = package.add_program(Role::Interactor, path, Protocol::Testlib)?;
            package.config.interactor = Some(interactor);
        }
        kind => bail!("its type is {kind}, which cannot be judged here"),
    }
    // Of a Kattis checker, Hydro reads only the status.
    let is_kattis =
        config.text("checker_type") == Some("kattis") && package.config.checker.is_some();
    package.set_full_marks(if is_kattis { ANY_SCORE.into() } else { FULL_MARKS.into() });
    if let Some(path) = program(config, Role::Validator) {
        package.config.validator = package.try_program(Role::Validator, path, Protocol::Testlib);
    }
    if let Some(stem) = config.text("filename") {
        let file =
            |extension| FileName::try_from(format!("{stem}.{extension}")).map_err(Error::msg);
        package.config.input_file = Some(file("in")?);
        package.config.output_file = Some(file("out")?);
    }
    if config.first("subtasks/-").is_some() {
        package.caveats.push(Caveat::Scored);
    }

    package.config.time_limit_ms =
        limit("time limit", largest_limit(package, config, &TIME)?.round())?;
    package.config.memory_limit_mb = limit("memory", largest_limit(package, config, &MEMORY)?)?;
    add_cases(package, config)
}

fn set_checker(package: &mut Package, config: &Node) -> Result<()> {
    let protocol = match config.text("checker_type").unwrap_or("default") {
        kind @ ("default" | "strict") => {
            package.config.compare =
                Some(if kind == "strict" { Rule::Exact } else { Rule::TrimLines });
            return Ok(());
        }
        "testlib" => Protocol::Testlib,
        "kattis" => Protocol::Kattis,
        kind => bail!("its checker_type is {kind}, and a checker here is testlib's or Kattis's"),
    };
    let path = program(config, Role::Checker).context("it names no checker")?;
    if STOCK_CHECKERS.contains(&path) {
        let source = layout::helper_in_crate("checker.rs");
        package.sources.insert(source.clone(), include_bytes!("hydro/checker.rs.txt").into());
        let checker = Helper::new(source, Protocol::Testlib);
        package.config.checker = Some(Helper { args: vec![path.into()], ..checker });
        return Ok(());
    }
    package.config.checker = Some(package.add_program(Role::Checker, path, protocol)?);
    Ok(())
}

fn program(config: &Node, role: Role) -> Option<&str> {
    config.text(&role.to_string()).or(config.text(&format!("{role}/file")))
}

/// Returns the largest limit that any case has for Rust. A case that has none of its own takes its
/// subtask's, or else the problem's, or else Hydro's default.
fn largest_limit(package: &mut Package, config: &Node, quantity: &Quantity) -> Result<f64> {
    let key = quantity.key;
    let own = config.text(key).unwrap_or(quantity.default);
    // A list of cases takes the place of the subtasks.
    let mut groups = config.all("subtasks/-");
    if groups.is_empty() || config.first("cases/-").is_some() {
        groups = vec![config];
    }
    let mut texts = Vec::new();
    for group in groups {
        let inherited = group.text(key).unwrap_or(own);
        let cases = group.all("cases/-");
        texts.extend(cases.iter().map(|case| case.text(key).unwrap_or(inherited)));
        if cases.is_empty() {
            texts.push(inherited);
        }
    }
    let parse = |text: &str| quantity.parse(text).with_context(|| format!("its {key} is {text:?}"));
    let values = texts.into_iter().map(parse).collect::<Result<Vec<f64>>>()?;
    if values.iter().any(|value| *value != values[0]) {
        package.caveats.push(Caveat::LimitsDiffer(key));
    }
    let rate = config.number(&format!("{key}_limit_rate/rs"))?.unwrap_or(1.0);
    Ok(rate * values.into_iter().fold(0.0, f64::max))
}

impl Quantity {
    /// Parses a number and its unit, such as `1.5s` or `256MB`.
    fn parse(&self, text: &str) -> Option<f64> {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let number: f64 = digits.trim().parse().ok()?;
        let unit = text[digits.len()..].to_lowercase();
        if unit.is_empty() && number.fract() == 0.0 {
            return Some(number);
        }
        let unit = unit.strip_suffix(self.suffix).unwrap_or(&unit);
        let (_, factor) = self.units.iter().find(|(name, _)| *name == unit)?;
        Some(number * factor)
    }
}

/// Adds the cases that are listed, or else those that the files' names make.
fn add_cases(package: &mut Package, config: &Node) -> Result<()> {
    let mut listed = config.all("cases/-");
    if listed.is_empty() {
        listed = config.all("subtasks/-/cases/-");
    }
    if listed.is_empty() {
        package.cases = pair(&package.files.under("")).pairs;
    }
    for case in listed {
        let file = |path: &str| {
            package.files.get(path).with_context(|| format!("its {path} is not in it"))
        };
        let input = file(case.text("input").context("one of its cases has no input")?)?;
        let answer =
            case.text("output").filter(|path| *path != "/dev/null").map(file).transpose()?;
        let name = case_name(Utf8Path::new(&input.path).file_stem().unwrap_or(""));
        package.cases.push(CaseFiles { name, input, answer });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_may_have_a_unit() {
        for (text, quantity, value) in [
            ("1500", TIME, Some(1500.0)),
            ("1500ms", TIME, Some(1500.0)),
            ("1.5S", TIME, Some(1500.0)),
            ("1.5", TIME, Some(1500.0)),
            ("2.0", TIME, Some(2.0)),
            ("1500m", TIME, Some(1500.0)),
            ("1.5", MEMORY, None),
            ("1h", TIME, None),
            ("256", MEMORY, Some(256.0)),
            ("256MB", MEMORY, Some(256.0)),
            ("2048k", MEMORY, Some(2.0)),
            ("1 g", MEMORY, Some(1024.0)),
            ("256b", MEMORY, None),
            ("m", MEMORY, None),
        ] {
            assert_eq!(quantity.parse(text), value, "{text}");
        }
    }
}
