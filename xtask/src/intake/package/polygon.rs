//! Reads Polygon's problem package.

use super::xml::Element;
use super::{Caveat, Files, Package, limit};
use crate::intake::archive::MAX_FILES;
use crate::intake::pairing::{CaseFiles, case_name};
use crate::model::{FileName, Helper, ProblemConfig, Protocol, Role};
use crate::workspace::layout;
use anyhow::{Context, Error, Result, bail, ensure};
use camino::Utf8Path;

pub(super) fn read(files: &mut Files, config: ProblemConfig) -> Result<Package> {
    let text = files.text("problem.xml")?.unwrap_or_default();
    let problem = &Element::parse(&text).context("problem.xml is not XML")?;
    let judging = required(problem, "judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        bail!("it is a multi-pass problem, which cannot be judged here");
    }
    let testset = main_testset(judging)?;

    let mut package = Package::new(config);
    if let Some(title) = title(problem) {
        package.config.title = title.into();
    }
    package.config.time_limit_ms = limit("time limit", number(testset, "time-limit")?)?;
    let megabytes = number(testset, "memory-limit")? / f64::from(1 << 20);
    package.config.memory_limit_mb = limit("memory limit", megabytes)?;
    package.config.input_file = file_name(judging.attribute("input-file"))?;
    package.config.output_file = file_name(judging.attribute("output-file"))?;
    add_cases(files, testset, &mut package)?;
    package.config.checker = add_helper(files, problem, Role::Checker, &mut package)?;
    package.config.interactor = add_helper(files, problem, Role::Interactor, &mut package)?;
    Ok(package)
}

/// Returns the testset called `tests`, or else the first one.
fn main_testset(judging: &Element) -> Result<&Element> {
    match judging.children("testset").find(|it| it.attribute("name") == Some("tests")) {
        Some(testset) => Ok(testset),
        None => required(judging, "testset"),
    }
}

/// Returns the English title, or else the first one.
fn title(problem: &Element) -> Option<&str> {
    let names = problem.child("names")?;
    let english = names.children("name").find(|it| it.attribute("language") == Some("english"));
    english.or(names.child("name"))?.attribute("value")
}

/// Returns the file that the solver reads or writes, or `None` if it uses a standard stream.
fn file_name(name: Option<&str>) -> Result<Option<FileName>> {
    match name {
        None | Some("" | "stdin" | "stdout") => Ok(None),
        Some(name) => Ok(Some(FileName::try_from(name.to_string()).map_err(Error::msg)?)),
    }
}

fn add_cases(files: &Files, testset: &Element, package: &mut Package) -> Result<()> {
    let inputs = required(testset, "input-path-pattern")?.text();
    let answers = required(testset, "answer-path-pattern")?.text();
    let count = number(testset, "test-count")? as usize;
    for number in 1..=count.min(MAX_FILES) {
        let Some(input) = files.get(&test_path(inputs, number)?) else { continue };
        let name = case_name(Utf8Path::new(&input.path).file_stem().unwrap_or(""));
        let answer = files.get(&test_path(answers, number)?);
        package.cases.push(CaseFiles { name, input, answer });
    }
    ensure!(!package.cases.is_empty(), "its tests are not in it; take Polygon's full package");
    if package.cases.len() < count {
        package.caveats.push(Caveat::MissingTests(count - package.cases.len()));
    }
    let mut tests = testset.children("tests").flat_map(|tests| tests.children("test"));
    if tests.any(|test| test.attribute("points").is_some()) {
        package.caveats.push(Caveat::Scored);
    }
    Ok(())
}

/// Puts a test's number into a `printf` pattern, such as `tests/%02d`.
fn test_path(pattern: &str, number: usize) -> Result<String> {
    let error = || format!("{pattern:?} is no pattern");
    let (before, rest) = pattern.split_once('%').with_context(error)?;
    let (width, after) = rest.split_once('d').with_context(error)?;
    let width: u8 = if width.is_empty() { 0 } else { width.parse().ok().with_context(error)? };
    Ok(format!("{before}{number:0width$}{after}", width = width.into()))
}

/// Adds a helper's source to the package, with the headers that it may include. Returns `None` if
/// the problem has no such helper.
fn add_helper(
    files: &mut Files,
    problem: &Element,
    role: Role,
    package: &mut Package,
) -> Result<Option<Helper>> {
    let Some(asset) = problem.child("assets").and_then(|it| it.child(&role.to_string())) else {
        return Ok(None);
    };
    let path = required(asset, "source")?.attribute("path").unwrap_or("");
    let copy = asset.child("copy").and_then(|copy| files.get(copy.attribute("path")?));
    let entry =
        files.get(path).or(copy).with_context(|| format!("its {role}, {path}, is not in it"))?;
    let extension = Utf8Path::new(&entry.path).extension().unwrap_or("");
    let source = layout::helper_in_crate(&format!("{role}.{extension}"));
    package.files.push((source.clone(), files.archive.read(&entry)?));
    package.check_program(&source).with_context(|| format!("cannot use its {role}, {path}"))?;

    for header in files.under("") {
        let name = header.path.trim_start_matches("files/");
        if !name.contains('/') && matches!(Utf8Path::new(name).extension(), Some("h" | "hpp")) {
            package.files.push((layout::helper_in_crate(name), files.archive.read(&header)?));
        }
    }
    Ok(Some(Helper::new(source, Protocol::Testlib)))
}

fn required<'a>(parent: &'a Element, tag: &str) -> Result<&'a Element> {
    parent.child(tag).with_context(|| format!("problem.xml has no <{tag}>"))
}

fn number(parent: &Element, tag: &str) -> Result<f64> {
    let text = required(parent, tag)?.text();
    text.parse().with_context(|| format!("its <{tag}> is {text:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gives_the_path_of_a_test() {
        for (pattern, number, expected) in [
            ("tests/%02d", 7, Some("tests/07")),
            ("tests/%02d.a", 123, Some("tests/123.a")),
            ("data/%d.dat", 7, Some("data/7.dat")),
            ("tests/01", 1, None),
            ("tests/%s", 1, None),
            ("tests/%999999999d", 1, None),
        ] {
            assert_eq!(test_path(pattern, number).ok().as_deref(), expected, "{pattern}");
        }
    }

    #[test]
    fn the_english_title_comes_first() {
        for (names, expected) in [
            ("<name value='Да'/><name language='english' value='Yes'/>", Some("Yes")),
            ("<name value='Да'/><name value='Oui'/>", Some("Да")),
            ("", None),
        ] {
            let problem = Element::parse(&format!("<problem><names>{names}</names></problem>"));
            assert_eq!(title(&problem.unwrap()), expected);
        }
    }
}
