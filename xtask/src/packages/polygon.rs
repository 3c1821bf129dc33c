//! Reads Polygon's problem package.

use super::tree::Node;
use super::{Caveat, Format, Package, limit, xml};
use crate::packages::archive::MAX_FILES;
use crate::packages::pairing::{CaseFiles, case_name};
use crate::workspace::{FileName, Helper, Protocol, Role};
use anyhow::{Context, Error, Result, bail, ensure};
use camino::Utf8Path;

pub(super) const FORMAT: Format = Format { name: "polygon", descriptors: &["problem.xml"], read };

const HARMLESS_FILES: &[&str] = &[
    "statements",
    "statement-sections",
    "scripts",
    "stresses",
    "files/tests",
    "tags",
    "doall.sh",
    "wipe.sh",
    "*.bat",
    "*.exe",
    "*.jar",
    "*.pys3",
    "*.sty",
    "*.ftl",
    "*.desc",
];
/// The files that these keys name are accounted for as files.
const HARMLESS_KEYS: &[&str] = &[
    "revision",
    "short-name",
    "url",
    "names",
    "statements",
    "tutorials",
    "documents",
    "materials",
    "tags",
    "properties",
    "stresses",
    "judging/cpu-name",
    "judging/cpu-speed",
    "files/executables",
    "files/attachments",
    "files/resources/file/path",
    "files/resources/file/type",
    "assets/solutions",
    "assets/validators",
    "assets/checker/name",
    "assets/checker/type",
    "assets/checker/testset",
    "judging/testset/name",
    "judging/testset/groups",
    "judging/testset/tests",
];

fn read(package: &mut Package) -> Result<()> {
    let problem = &package.files.keys("problem.xml", xml::parse)?;
    problem.ignore(HARMLESS_KEYS);
    package.files.ignore(HARMLESS_FILES);
    if problem.text("judging/run-count").is_some_and(|count| count != "1") {
        bail!("it is a multi-pass problem, which cannot be judged here");
    }
    let testset = main_testset(package, problem)?;
    package.set_title(title(problem));
    package.config.time_limit_ms = limit("time limit", number(testset, "time-limit")?)?;
    let megabytes = number(testset, "memory-limit")? / f64::from(1 << 20);
    package.config.memory_limit_mb = limit("memory limit", megabytes)?;
    package.config.input_file = file_name(problem.text("judging/input-file"))?;
    package.config.output_file = file_name(problem.text("judging/output-file"))?;
    package.config.checker = add_helper(package, problem, Role::Checker)?;
    package.config.interactor = add_helper(package, problem, Role::Interactor)?;
    package.config.validator = add_validator(package, problem, testset);
    // In an interactive problem a solution does not turn an input into its answer.
    if package.config.interactor.is_none() {
        package.config.reference = add_reference(package, problem);
    }
    let points = testset.all("tests/test/points");
    if problem.text("judging/treat-points-from-checker-as-percent") == Some("true") {
        package.set_full_marks(vec![100.0]);
        package.caveats.push(Caveat::Scored);
    } else if !points.is_empty() {
        let numbers = points.iter().filter_map(|node| node.text("")?.parse().ok());
        package.set_full_marks(numbers.filter(|points| *points > 0.0).collect());
        package.caveats.push(Caveat::Scored);
    }
    add_cases(package, testset)
}

/// Returns the testset called `tests`, or else the first one.
fn main_testset<'a>(package: &mut Package, problem: &'a Node) -> Result<&'a Node> {
    let mut others = problem.all("judging/testset");
    ensure!(!others.is_empty(), "problem.xml has no <testset>");
    let called_tests = others.iter().position(|testset| testset.text("name") == Some("tests"));
    let main = others.remove(called_tests.unwrap_or(0));
    for other in others {
        other.ignore_all();
        let name = format!("the testset {}", other.text("name").unwrap_or("with no name"));
        package.caveats.push(Caveat::unusable(&name, "a problem here has one set of cases"));
    }
    Ok(main)
}

/// Returns the English title, or else the first one.
fn title(problem: &Node) -> Option<&str> {
    let names = problem.all("names/name");
    let english = names.iter().find(|name| name.text("language") == Some("english"));
    english.or(names.first())?.text("value")
}

/// Returns the file that the solver reads or writes, or `None` if it uses a standard stream.
fn file_name(name: Option<&str>) -> Result<Option<FileName>> {
    match name {
        None | Some("stdin" | "stdout") => Ok(None),
        Some(name) => Ok(Some(FileName::try_from(name.to_string()).map_err(Error::msg)?)),
    }
}

fn add_cases(package: &mut Package, testset: &Node) -> Result<()> {
    let inputs = required(testset, "input-path-pattern")?;
    let answers = required(testset, "answer-path-pattern")?;
    let count = number(testset, "test-count")? as usize;
    ensure!(count <= MAX_FILES, "it has more than {MAX_FILES} tests");
    let mut missing = Vec::new();
    for number in 1..=count {
        let Some(input) = package.files.get(&test_path(inputs, number)?) else {
            missing.push(number);
            continue;
        };
        let name = case_name(Utf8Path::new(&input.path).file_stem().unwrap_or(""));
        let answer = package.files.get(&test_path(answers, number)?);
        package.cases.push(CaseFiles { name, input, answer });
    }
    let is_full = missing.is_empty() && package.cases.iter().all(|case| case.answer.is_some());
    // An interactive problem's statement shows a dialogue.
    if !is_full && package.config.interactor.is_none() {
        add_samples(package, testset, &mut missing);
    }
    ensure!(!package.cases.is_empty(), "its tests are not in it; take Polygon's full package");
    if package.config.reference.is_none() && package.cases.iter().any(|case| case.answer.is_none())
    {
        package.caveats.push(Caveat::NoAnswers);
    }
    if !missing.is_empty() {
        package.caveats.push(Caveat::MissingTests(missing));
    }
    Ok(())
}

/// Adds the statement's examples, which stand for the tests that are marked as samples. One whose
/// input is that of a test only gives that test its answer.
fn add_samples(package: &mut Package, testset: &Node, missing: &mut Vec<usize>) {
    let tests = testset.all("tests/test").into_iter().zip(1..);
    let samples = tests.filter(|(test, _)| test.text("sample") == Some("true"));
    let statements = package.files.under("statements");
    for ((_, number), example) in samples.zip(1..) {
        let find =
            |name: String| statements.iter().find(|entry| entry.path.ends_with(&name)).cloned();
        let Some(input) = find(format!("/example.{example:02}")) else { continue };
        let answer = package.files.get(&format!("{}.a", input.path));
        package.cases.push(CaseFiles { name: format!("sample-{example}"), input, answer });
        missing.retain(|other| *other != number);
    }
}

/// Puts a test's number into a `printf` pattern, such as `tests/%02d`.
fn test_path(pattern: &str, number: usize) -> Result<String> {
    let error = || format!("{pattern:?} is no pattern");
    let (before, rest) = pattern.split_once('%').with_context(error)?;
    let (width, after) = rest.split_once('d').with_context(error)?;
    let width: u8 = if width.is_empty() { 0 } else { width.parse().ok().with_context(error)? };
    Ok(format!("{before}{number:0width$}{after}", width = width.into()))
}

/// Adds the checker or the interactor, or returns `None` if the problem has none.
fn add_helper(package: &mut Package, problem: &Node, role: Role) -> Result<Option<Helper>> {
    let Some(asset) = problem.first(&format!("assets/{role}")) else { return Ok(None) };
    asset.ignore(&["source", "copy", "binary"]);
    let mut path = required(asset, "source/path")?;
    if let Some(copy) = asset.text("copy/path").and_then(|copy| package.files.get(copy)) {
        package.files.mark_used(&copy);
        if package.files.get(path).is_none() {
            path = required(asset, "copy/path")?;
        }
    }
    package.add_program(role, path, Protocol::Testlib).map(Some)
}

/// Adds the first validator, or returns `None` if there is none that can be used.
fn add_validator(package: &mut Package, problem: &Node, testset: &Node) -> Option<Helper> {
    let path = problem.text("assets/validators/validator/source/path")?;
    if testset.first("tests/test/group").is_some() {
        package.leave_out(path, "it expects to be told each test's group");
        return None;
    }
    package.try_program(Role::Validator, path, Protocol::Testlib)
}

/// Adds the main solution, or else another right one. Returns `None` if none can be used.
fn add_reference(package: &mut Package, problem: &Node) -> Option<Helper> {
    let solutions = problem.all("assets/solutions/solution");
    let tagged = |tag| solutions.iter().filter(move |solution| solution.text("tag") == Some(tag));
    let is_python_2 = |solution: &&&Node| {
        matches!(solution.text("source/type"), Some("python.2" | "python.pypy2"))
    };
    let right = tagged("main").chain(tagged("accepted")).filter(|solution| !is_python_2(solution));
    right
        .filter_map(|solution| solution.text("source/path"))
        .find_map(|path| package.try_program(Role::Reference, path, Protocol::Testlib))
}

fn required<'a>(parent: &'a Node, path: &str) -> Result<&'a str> {
    parent.text(path).with_context(|| format!("its <{}> has no {path}", parent.key))
}

fn number(parent: &Node, tag: &str) -> Result<f64> {
    parent.number(tag)?.with_context(|| format!("its <{}> has no {tag}", parent.key))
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
            let problem = xml::parse(&format!("<problem><names>{names}</names></problem>"));
            assert_eq!(title(&problem.unwrap()), expected);
        }
    }
}
