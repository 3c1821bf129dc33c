//! Reads Kattis's problem package, in the legacy format or that of 2025-09.

use super::{Caveat, Files, Package, limit};
use crate::intake::pairing::{CaseFiles, case_name};
use crate::model::{Helper, ProblemConfig, Protocol, Role, Rule};
use crate::workspace::helpers::Language;
use crate::workspace::layout;
use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use std::collections::{BTreeSet, HashMap};
use yaml_rust2::{Yaml, YamlLoader};

const VERSIONS: [&str; 5] = ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09"];
/// These values of `type` and `validation` can be judged here, unlike `multi-pass` and
/// `submit-answer`.
const SUPPORTED_KINDS: [&str; 6] =
    ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
const DEFAULT_MEMORY_MB: f64 = 2048.0;
const SAMPLES: &str = "data/sample/";
const SECRETS: &str = "data/secret/";

type Flags = Vec<String>;

pub(super) fn read(files: &mut Files, config: ProblemConfig) -> Result<Package> {
    let problem = yaml(files, "problem.yaml")?;
    let version = problem["problem_format_version"].as_str().unwrap_or(VERSIONS[0]);
    ensure!(VERSIONS.contains(&version), "its format, {version:?}, is neither legacy nor 2025-09");
    let kinds = [words(&problem["type"]), words(&problem["validation"])].concat();
    let has_kind = |kind: &str| kinds.iter().any(|it| it == kind);
    if let Some(kind) = kinds.iter().find(|kind| !SUPPORTED_KINDS.contains(&kind.as_str())) {
        bail!("it is a {kind} problem, which cannot be judged here");
    }

    let mut package = Package::new(config);
    if has_kind("scoring") || has_kind("score") {
        package.caveats.push(Caveat::Scored);
    }
    if let Some(title) = title(&problem["name"]) {
        package.config.title = title;
    }
    set_limits(files, &problem["limits"], &mut package)?;
    package.cases = cases(files)?;
    let flags = [words(&problem["validator_flags"]), case_flags(files, &mut package)?].concat();
    if has_kind("interactive") {
        package.config.interactor =
            Some(add_validator(files, Role::Interactor, flags, &mut package)?);
    } else if has_kind("custom") || !files.under("output_validator/").is_empty() {
        package.config.checker = Some(add_validator(files, Role::Checker, flags, &mut package)?);
    } else {
        set_comparison(flags, &mut package)?;
    }
    Ok(package)
}

/// Returns the title, in English if it is given in several languages.
fn title(name: &Yaml) -> Option<String> {
    let any = || name.as_hash()?.values().find_map(scalar);
    scalar(name).or_else(|| scalar(&name["en"])).or_else(any)
}

fn set_limits(files: &mut Files, limits: &Yaml, package: &mut Package) -> Result<()> {
    // A legacy package has no key for the time limit, but the tools that write one add a file.
    let ini = files.text("domjudge-problem.ini")?.unwrap_or_default();
    let in_ini =
        ini.lines().find_map(|line| line.trim().strip_prefix("timelimit")).map(String::from);
    match scalar(&limits["time_limit"]).or(files.text(".timelimit")?).or(in_ini) {
        Some(seconds) => {
            let milliseconds = (1000.0 * number("time limit", &seconds)?).round();
            package.config.time_limit_ms = limit("time limit", milliseconds)?;
        }
        None => package.caveats.push(Caveat::NoTimeLimit),
    }
    let megabytes = |key: &str| scalar(&limits[key]).map(|it| number(key, &it)).transpose();
    package.config.memory_limit_mb =
        limit("memory", megabytes("memory")?.unwrap_or(DEFAULT_MEMORY_MB))?;
    package.config.output_limit_mb =
        megabytes("output")?.map(|it| limit("output", it)).transpose()?;
    Ok(())
}

fn cases(files: &Files) -> Result<Vec<CaseFiles>> {
    let data = [files.under(SAMPLES), files.under(SECRETS)].concat();
    let mut cases = Vec::new();
    for entry in &data {
        ensure!(
            !entry.path.contains(".files/"),
            "a case needs extra files, such as {}",
            entry.path
        );
        if let Some(stem) = entry.path.strip_suffix(".in") {
            let answer = files.get(&format!("{stem}.ans"));
            let name = case_name(stem.trim_start_matches("data/"));
            cases.push(CaseFiles { name, input: entry.clone(), answer });
        }
    }
    Ok(cases)
}

/// Returns the output validator's flags. A problem here has one set, so the secret cases must agree.
fn case_flags(files: &mut Files, package: &mut Package) -> Result<Flags> {
    let mut settings = HashMap::new();
    for entry in files.under("data/").iter().filter(|entry| entry.path.ends_with(".yaml")) {
        let keys = yaml(files, &entry.path)?;
        ensure!(words(&keys["args"]).is_empty(), "{} gives the solver arguments", entry.path);
        let flags = ["output_validator_args", "output_validator_flags"].map(|key| &keys[key]);
        if let Some(flags) = flags.into_iter().find(|flags| !flags.is_badvalue()) {
            settings.insert(entry.path.clone(), words(flags));
        }
    }
    let flags_under = |folder: &str| -> BTreeSet<Flags> {
        let inputs =
            package.cases.iter().map(|case| &case.input.path).filter(|it| it.starts_with(folder));
        inputs.map(|input| inherited_flags(&settings, input)).collect()
    };
    let (samples, secrets) = (flags_under(SAMPLES), flags_under(SECRETS));
    let mut chosen = if secrets.is_empty() { samples.iter() } else { secrets.iter() };
    let flags = chosen.next().cloned().unwrap_or_default();
    if let Some(other) = chosen.next() {
        bail!("its cases are compared with different flags, {flags:?} and {other:?}");
    }
    if samples.iter().any(|it| *it != flags) {
        package.caveats.push(Caveat::SamplesHaveOwnFlags);
    }
    Ok(flags)
}

/// Returns the case's own flags, or else those of the nearest folder that has any.
fn inherited_flags(settings: &HashMap<String, Flags>, input: &str) -> Flags {
    let own = format!("{}.yaml", input.trim_end_matches(".in"));
    let folders = input.rmatch_indices('/').map(|(at, _)| &input[..at]);
    let groups =
        folders.flat_map(|it| [format!("{it}/test_group.yaml"), format!("{it}/testdata.yaml")]);
    [own]
        .into_iter()
        .chain(groups)
        .find_map(|path| settings.get(&path).cloned())
        .unwrap_or_default()
}

/// Adds the output validator's files to the package, as its checker or its interactor.
fn add_validator(
    files: &mut Files,
    role: Role,
    flags: Flags,
    package: &mut Package,
) -> Result<Helper> {
    let is_legacy = files.under("output_validator/").is_empty();
    let mut folder =
        String::from(if is_legacy { "output_validators/" } else { "output_validator/" });
    let entries = files.under(&folder);
    let children: BTreeSet<&str> = entries
        .iter()
        .filter_map(|it| it.path[folder.len()..].split_inclusive('/').next())
        .collect();
    let programs = children
        .iter()
        .filter(|child| child.ends_with('/') || Language::of(Utf8Path::new(child)).is_some());
    ensure!(!children.is_empty(), "it needs an output validator, and has none");
    ensure!(
        !is_legacy || programs.count() <= 1,
        "it has several output validators, and a problem here has one {role}"
    );
    if let [only] = Vec::from_iter(children)[..]
        && only.ends_with('/')
    {
        folder += only;
    }

    let source = layout::helper_in_crate(&role.to_string());
    for entry in &entries {
        package.files.push((source.join(&entry.path[folder.len()..]), files.archive.read(entry)?));
    }
    package.check_program(&source).with_context(|| format!("cannot use {folder}"))?;
    Ok(Helper { args: flags, ..Helper::new(source, Protocol::Kattis) })
}

/// Compares as the default validator does: by a rule if one can express the flags, or else by a
/// checker.
fn set_comparison(flags: Flags, package: &mut Package) -> Result<()> {
    match &flags[..] {
        [] => package.config.compare = Some(Rule::Tokens),
        [flag, value] if flag == "float_tolerance" && number(flag, value)? < 1.0 => {
            package.config.compare = Some(Rule::Tokens);
            package.config.tolerance = Some(number(flag, value)?);
        }
        _ => {
            check_flags(&flags)?;
            let source = layout::helper_in_crate("checker.rs");
            package
                .files
                .push((source.clone(), include_bytes!("../template/kattis.rs.txt").into()));
            package.config.checker =
                Some(Helper { args: flags, ..Helper::new(source, Protocol::Kattis) });
        }
    }
    Ok(())
}

/// Fails unless the default validator knows every flag.
fn check_flags(flags: &[String]) -> Result<()> {
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        match flag {
            "case_sensitive" | "space_change_sensitive" => {}
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                number(flag, words.next().unwrap_or(""))?;
            }
            _ => bail!("the default validator has no flag {flag:?}"),
        }
    }
    Ok(())
}

fn yaml(files: &mut Files, path: &str) -> Result<Yaml> {
    let text = files.text(path)?.unwrap_or_default();
    let documents =
        YamlLoader::load_from_str(&text).with_context(|| format!("{path} is not YAML"))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// Returns the items of a list, or the words of a string.
fn words(value: &Yaml) -> Vec<String> {
    match value.as_vec() {
        Some(list) => list.iter().filter_map(scalar).collect(),
        None => scalar(value).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Parses a number, which in an ini file follows `=` and may be quoted.
fn number(name: &str, text: &str) -> Result<f64> {
    let digits = text.trim_matches(|c: char| c.is_whitespace() || "='\"".contains(c));
    digits.parse().with_context(|| format!("its {name} is {digits:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_a_rule_or_a_checker() {
        for (flags, expected) in [
            ("", "tokens within 0"),
            ("float_tolerance 1e-4", "tokens within 0.0001"),
            ("float_tolerance 2", "a checker"),
            ("float_relative_tolerance 0.1 case_sensitive", "a checker"),
            ("space_change_sensitive", "a checker"),
            ("float_tolerance", "its float_tolerance is \"\""),
            ("lenient", "the default validator has no flag \"lenient\""),
        ] {
            let mut package = Package::new(ProblemConfig::new("p", "kattis"));
            let result = set_comparison(words(&Yaml::String(flags.into())), &mut package);
            let ProblemConfig { compare, tolerance, checker, .. } = package.config;
            let found = match (result, compare, checker) {
                (Err(error), _, _) => error.to_string(),
                (_, Some(Rule::Tokens), None) => {
                    format!("tokens within {}", tolerance.unwrap_or(0.0))
                }
                (_, None, Some(checker)) if checker.args.join(" ") == flags => "a checker".into(),
                _ => "something else".into(),
            };
            assert_eq!(found, expected, "{flags}");
        }
    }

    #[test]
    fn a_case_inherits_the_nearest_flags() {
        let files = ["data/testdata.yaml", "data/a/test_group.yaml", "data/a/1.yaml"];
        let settings = files.map(|file| (file.to_string(), vec![file.to_string()])).into();
        for (input, file) in [
            ("data/a/1.in", "data/a/1.yaml"),
            ("data/a/b/1.in", "data/a/test_group.yaml"),
            ("data/ab/1.in", "data/testdata.yaml"),
        ] {
            assert_eq!(inherited_flags(&settings, input), [file]);
        }
    }
}
