//! Reads Kattis's problem package, in the legacy format or that of 2025-09.

mod constants;
mod groups;

use super::tree::Node;
use super::{ANY_SCORE, Caveat, Format, Package, limit, yaml};
use crate::packages::archive::Entry;
use crate::packages::pairing::{CaseFiles, case_name};
use crate::workspace::helpers::Language;
use crate::workspace::{Helper, Protocol, Role, layout};
use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use constants::Constants;
use groups::Groups;
use std::collections::BTreeSet;
use xtask_text::Rule;

pub(super) const FORMAT: Format = Format { name: "kattis", descriptors: &["problem.yaml"], read };

const VERSIONS: [&str; 5] = ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09"];
/// The values of `type` and `validation` that can be judged here, unlike `multi-pass` and
/// `submit-answer`.
const SUPPORTED_KINDS: [&str; 6] =
    ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
const DEFAULT_MEMORY_MB: f64 = 2048.0;
const DEFAULT_VALIDATION_SECONDS: f64 = 60.0;
const DEFAULT_MAX_SCORE: f64 = 100.0;
const INCLUDED: &str = "the judge compiles it with a solution, which here stands alone";
const HARMLESS_FILES: &[&str] = &[
    "statement",
    "problem_statement",
    "solution",
    "problem_slide",
    "data/invalid_input",
    "data/invalid_inputs",
    "data/invalid_output",
    "data/invalid_outputs",
    "data/invalid_answer",
    "data/invalid_answers",
    "data/valid_output",
    "*.desc",
    "*.hint",
    "*.interaction",
    "*.statement",
    "*.download",
];
/// These include the keys by which the authors chose the time limit.
const HARMLESS_KEYS: &[&str] = &[
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "embargo_until",
    "grading/show_test_data_groups",
    "scoring/show_test_data_groups",
    "grading/objective",
    "scoring/objective",
    "limits/time_multiplier",
    "limits/time_multipliers",
    "limits/time_safety_margin",
    "limits/time_resolution",
];

fn read(package: &mut Package) -> Result<()> {
    let problem = &package.files.keys("problem.yaml", yaml::parse)?;
    problem.ignore(HARMLESS_KEYS);
    package.files.ignore(HARMLESS_FILES);
    let version = problem.text("problem_format_version").unwrap_or(VERSIONS[0]);
    ensure!(VERSIONS.contains(&version), "its format, {version:?}, is neither legacy nor 2025-09");
    let kinds = [problem.words("type"), problem.words("validation")].concat();
    let has_kind = |kind: &str| kinds.iter().any(|other| other == kind);
    if let Some(kind) = kinds.iter().find(|kind| !SUPPORTED_KINDS.contains(&kind.as_str())) {
        bail!("it is a {kind} problem, which cannot be judged here");
    }
    package.set_title(problem.first("name").and_then(title));
    set_limits(package, problem)?;
    add_cases(package)?;
    for folder in ["include/rust", "include/default"] {
        if !package.files.under(folder).is_empty() {
            package.leave_out(folder, INCLUDED);
        }
    }

    let constants = Constants::read(problem)?;
    let groups = Groups::read(package, &constants)?;
    let seconds = problem.number("limits/validation_time")?.unwrap_or(DEFAULT_VALIDATION_SECONDS);
    let time_limit_ms = Some(limit("validation time", 1000.0 * seconds)?);
    let args = [problem.words("validator_flags"), groups.output_flags(package)?].concat();
    let role = if has_kind("interactive") { Role::Interactor } else { Role::Checker };
    let is_scored = has_kind("scoring") || has_kind("score");
    let is_custom = has_kind("custom") || has_kind("interactive");
    // Since the legacy format, it is enough that a validator is there.
    let is_default = !is_custom && (is_legacy(problem) || has_kind("default"));
    let path = if is_default { None } else { output_validator(package)? };
    let helper = match &path {
        Some(path) => {
            let helper = package.add_program(role, path, Protocol::Kattis)?;
            Some(Helper { unscored_samples: is_scored, ..helper })
        }
        None if is_custom => {
            bail!("it needs an output validator, and has none")
        }
        None => default_validator(package, &args)?,
    };
    let helper = helper.map(|helper| Helper { args, time_limit_ms, ..helper });
    match role {
        Role::Interactor => package.config.interactor = helper,
        _ => package.config.checker = helper,
    }
    package.config.validator =
        input_validator(package, &groups).map(|helper| Helper { time_limit_ms, ..helper });
    for source in package.sources.values_mut() {
        *source = constants.expand(source);
    }
    if path.is_some() {
        package.set_full_marks(if is_scored {
            full_marks(problem, &groups)
        } else {
            ANY_SCORE.into()
        });
    }
    if is_scored {
        package.caveats.push(Caveat::Scored);
    }
    Ok(())
}

fn is_legacy(problem: &Node) -> bool {
    problem.text("problem_format_version").is_none_or(|version| version.starts_with("legacy"))
}

/// Returns the scores that are AC in a scored problem, or none if they are not known.
fn full_marks(problem: &Node, groups: &Groups) -> Vec<f64> {
    let objective = problem.text("scoring/objective").or(problem.text("grading/objective"));
    let is_score_ignored =
        is_legacy(problem) && !problem.words("validation").contains(&"score".into());
    // Where the lowest score is the best, no score fails.
    if objective == Some("min") || is_score_ignored {
        return ANY_SCORE.into();
    }
    let total = if is_legacy(problem) { None } else { Some(DEFAULT_MAX_SCORE) };
    let mut marks = groups.full_marks(total).unwrap_or_default();
    marks.sort_by(f64::total_cmp);
    marks.dedup();
    marks
}

/// Returns the title, in English if it is given in several languages.
fn title(name: &Node) -> Option<&str> {
    name.text("").or(name.text("en")).or_else(|| name.children.first()?.text(""))
}

fn set_limits(package: &mut Package, problem: &Node) -> Result<()> {
    // A legacy package has no key for the time limit, but the tools that write one add a file.
    let ini = package.files.keys("domjudge-problem.ini", Node::from_ini)?;
    ini.ignore(&[
        "name",
        "probid",
        "externalid",
        "short-name",
        "color",
        "points",
        "allow_submit",
        "allow_judge",
    ]);
    let file =
        package.files.keys(".timelimit", |text| Node::from_ini(&format!("timelimit={text}")))?;
    let by_tools = file.number("timelimit")?.or(ini.number("timelimit")?);
    package.set_time_limit(problem.number("limits/time_limit")?.or(by_tools))?;

    let memory = problem.number("limits/memory")?.unwrap_or(DEFAULT_MEMORY_MB);
    package.config.memory_limit_mb = limit("memory", memory)?;
    let output = problem.number("limits/output")?;
    package.config.output_limit_mb =
        output.map(|megabytes| limit("output", megabytes)).transpose()?;
    Ok(())
}

fn add_cases(package: &mut Package) -> Result<()> {
    let files = &mut package.files;
    for entry in [files.under(groups::SAMPLES), files.under(groups::SECRETS)].concat() {
        let path = &entry.path;
        ensure!(!path.contains(".files/"), "a case needs extra files, such as {path}");
        if let Some(stem) = path.strip_suffix(".in") {
            let answer = files.get(&format!("{stem}.ans"));
            // A `.out` beside the answer is only for the statement.
            if let Some(shown) = answer.as_ref().and(files.get(&format!("{stem}.out"))) {
                files.mark_used(&shown);
            }
            let name = case_name(stem.trim_start_matches("data/"));
            package.cases.push(CaseFiles { name, input: entry, answer });
        }
    }
    Ok(())
}

/// Returns the output validator's path, or `None` if there is none.
fn output_validator(package: &Package) -> Result<Option<String>> {
    let has = |folder| !package.files.under(folder).is_empty();
    if has("output_validator") {
        return Ok(Some("output_validator".into()));
    }
    // The legacy folder holds programs, where the newer one is a program.
    let mut programs = programs(package, "output_validators");
    ensure!(programs.len() <= 1, "it has several output validators, and a problem here has one");
    if programs.is_empty() && has("output_validators") {
        return Ok(Some("output_validators".into()));
    }
    Ok(programs.pop_first())
}

/// Adds the first input validator that can be used, or returns `None` if none can.
fn input_validator(package: &mut Package, groups: &Groups) -> Option<Helper> {
    let folders = ["input_validators", "input_format_validators"];
    for path in folders.map(|folder| programs(package, folder)).into_iter().flatten() {
        let Some(args) = groups.input_flags(Utf8Path::new(&path).file_stem().unwrap_or("")) else {
            package.leave_out(&path, "the cases give it different arguments");
            continue;
        };
        if let Some(helper) = package.try_program(Role::Validator, &path, Protocol::Kattis) {
            return Some(Helper { args, ..helper });
        }
    }
    None
}

/// Lists the folders, and the files in a helper's language, that are directly in a folder.
fn programs(package: &Package, folder: &str) -> BTreeSet<String> {
    let program = |entry: Entry| match entry.path.split('/').collect::<Vec<_>>()[..] {
        [_, name, _, ..] => Some(format!("{folder}/{name}")),
        _ => Language::of(Utf8Path::new(&entry.path)).map(|_| entry.path.clone()),
    };
    package.files.under(folder).into_iter().filter_map(program).collect()
}

/// Compares as the default validator does. That takes a checker of ours if there are flags, since
/// unlike `tolerance` they apply to integers too.
fn default_validator(package: &mut Package, flags: &[String]) -> Result<Option<Helper>> {
    for folder in ["output_validator", "output_validators"] {
        if !package.files.under(folder).is_empty() {
            package.leave_out(
                folder,
                "`validation` is not `custom`, so outputs are compared with the answers",
            );
        }
    }
    if flags.is_empty() {
        package.config.compare = Some(Rule::Tokens);
        return Ok(None);
    }
    check_flags(flags)?;
    let source = layout::helper_in_crate("checker.rs");
    package.sources.insert(source.clone(), include_bytes!("kattis/checker.rs.txt").into());
    Ok(Some(Helper::new(source, Protocol::Kattis)))
}

/// Fails unless the default validator knows every flag.
fn check_flags(flags: &[String]) -> Result<()> {
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        match flag {
            "case_sensitive" | "space_change_sensitive" => {}
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let value = words.next().unwrap_or("");
                value.parse::<f64>().with_context(|| format!("its {flag} is {value:?}"))?;
            }
            _ => bail!("the default validator has no flag {flag:?}"),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_validator_knows_only_its_flags() {
        for (flags, error) in [
            ("float_relative_tolerance 0.1 case_sensitive", None),
            ("space_change_sensitive float_tolerance 2", None),
            ("float_tolerance", Some("its float_tolerance is \"\"")),
            ("lenient", Some("the default validator has no flag \"lenient\"")),
        ] {
            let result = check_flags(&Node::new("", flags).words(""));
            assert_eq!(result.err().map(|error| error.to_string()).as_deref(), error, "{flags}");
        }
    }
}
