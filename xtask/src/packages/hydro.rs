//! Reads Hydro's test data, with its `config.yaml`.

use super::tree::Node;
use super::{Caveat, Format, Package, limit, yaml};
use crate::packages::pairing::{CaseFiles, case_name, pair};
use crate::workspace::{FileName, Protocol, Role};
use anyhow::{Context, Error, Result, bail};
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
const MILLISECONDS: &[(&str, f64)] = &[("", 1.0), ("ms", 1.0), ("s", 1000.0), ("us", 0.001)];
const MEGABYTES: &[(&str, f64)] = &[("", 1.0), ("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)];
/// Hydro reads a checker's score as a fraction, or as a percentage if it is above 1.
const FULL_MARKS: [f64; 2] = [1.0, 100.0];

fn read(package: &mut Package) -> Result<()> {
    let mut names = FORMAT.descriptors.iter();
    let name =
        names.find(|name| package.files.get(name).is_some()).context("it has no config.yaml")?;
    let config = &package.files.keys(name, yaml::parse)?;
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
    for helper in package.config.checker.iter_mut().chain(&mut package.config.interactor) {
        helper.full_marks = FULL_MARKS.into();
    }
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
        package.set_scored(FULL_MARKS.into());
    }

    let milliseconds = largest_limit(package, config, "time", MILLISECONDS)?;
    package.set_time_limit(milliseconds.map(|milliseconds| milliseconds / 1000.0))?;
    if let Some(megabytes) = largest_limit(package, config, "memory", MEGABYTES)? {
        package.config.memory_limit_mb = limit("memory", megabytes)?;
    }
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
    package.config.checker = Some(package.add_program(Role::Checker, path, protocol)?);
    Ok(())
}

fn program(config: &Node, role: Role) -> Option<&str> {
    config.text(&role.to_string()).or(config.text(&format!("{role}/file")))
}

/// Returns the largest limit that any case has, or `None` if none is set. A case that has none of
/// its own takes its subtask's, or else the problem's.
fn largest_limit(
    package: &mut Package,
    config: &Node,
    key: &'static str,
    units: &[(&str, f64)],
) -> Result<Option<f64>> {
    let own = config.text(key);
    let mut texts: Vec<&str> =
        config.all("cases/-").iter().filter_map(|case| case.text(key).or(own)).collect();
    for subtask in config.all("subtasks/-") {
        let inherited = subtask.text(key).or(own);
        texts.extend(subtask.all("cases/-").iter().filter_map(|case| case.text(key).or(inherited)));
        if subtask.first("cases/-").is_none() {
            texts.extend(inherited);
        }
    }
    if texts.is_empty() {
        texts.extend(own);
    }
    let parse =
        |text: &str| quantity(text, units).with_context(|| format!("its {key} is {text:?}"));
    let values = texts.into_iter().map(parse).collect::<Result<Vec<f64>>>()?;
    if values.iter().any(|value| *value != values[0]) {
        package.caveats.push(Caveat::LimitsDiffer(key));
    }
    Ok(values.into_iter().reduce(f64::max))
}

/// Parses a number and its unit, such as `1.5s` or `256MB`.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    let is_unit = |name: &str| unit == name || !name.is_empty() && unit == format!("{name}b");
    let (_, factor) = units.iter().find(|(name, _)| is_unit(name))?;
    Some(number.trim().parse::<f64>().ok()? * factor)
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
        for (text, units, value) in [
            ("1500", MILLISECONDS, Some(1500.0)),
            ("1500ms", MILLISECONDS, Some(1500.0)),
            ("1.5S", MILLISECONDS, Some(1500.0)),
            ("1h", MILLISECONDS, None),
            ("256", MEGABYTES, Some(256.0)),
            ("256MB", MEGABYTES, Some(256.0)),
            ("2048k", MEGABYTES, Some(2.0)),
            ("1 g", MEGABYTES, Some(1024.0)),
            ("256b", MEGABYTES, None),
            ("m", MEGABYTES, None),
        ] {
            assert_eq!(quantity(text, units), value, "{text}");
        }
    }
}
