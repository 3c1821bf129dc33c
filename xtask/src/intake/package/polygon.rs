//! Polygon's problem package.

use super::{Caveat, Files, Package, limit};
use crate::intake::archive::MAX_FILES;
use crate::intake::pairing::{Pair, case_name};
use crate::model::{FileName, Helper, ProblemConfig, Protocol, Role};
use crate::workspace::layout;
use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::camino::Utf8Path;
use roxmltree::{Document, Node};

pub(super) fn read(files: &mut Files, config: ProblemConfig) -> Result<Package> {
    let text = files.text("problem.xml")?.unwrap_or_default();
    let document = Document::parse(text.trim_start()).context("problem.xml is not XML")?;
    let problem = document.root_element();
    let judging = child(problem, "judging")?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        bail!("it is a multi-pass problem, which cannot be judged here");
    }
    let is_main = |testset: &Node| testset.attribute("name") == Some("tests");
    let testset =
        children(judging, "testset").find(is_main).map_or_else(|| child(judging, "testset"), Ok)?;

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
    package.config.checker = helper(files, problem, Role::Checker, &mut package)?;
    package.config.interactor = helper(files, problem, Role::Interactor, &mut package)?;
    Ok(package)
}

fn title<'a>(problem: Node<'a, '_>) -> Option<&'a str> {
    let names = || children(problem, "names").flat_map(|names| children(names, "name"));
    let english = names().find(|name| name.attribute("language") == Some("english"));
    english.or_else(|| names().next())?.attribute("value")
}

fn file_name(name: Option<&str>) -> Result<Option<FileName>> {
    let name = name.filter(|name| !["", "stdin", "stdout"].contains(name));
    name.map(|name| FileName::try_from(name.to_string()).map_err(|cause| anyhow!(cause)))
        .transpose()
}

fn add_cases(files: &Files, testset: Node, package: &mut Package) -> Result<()> {
    let [inputs, answers] =
        ["input-path-pattern", "answer-path-pattern"].map(|it| text(testset, it));
    let (inputs, answers) = (inputs?, answers?);
    let count = number(testset, "test-count")? as usize;
    for number in 1..=count.min(MAX_FILES) {
        let Some(input) = files.get(&fill(inputs, number)?) else { continue };
        let name = case_name(Utf8Path::new(&input.path).file_stem().unwrap_or(""));
        package.cases.push(Pair { name, input, answer: files.get(&fill(answers, number)?) });
    }
    ensure!(!package.cases.is_empty(), "its tests are not in it; take Polygon's full package");
    if package.cases.len() < count {
        package.caveats.push(Caveat::MissingTests(count - package.cases.len()));
    }
    if testset.descendants().any(|test| test.has_tag_name("test") && test.has_attribute("points")) {
        package.caveats.push(Caveat::Scored);
    }
    Ok(())
}

/// As in `tests/%02d`.
fn fill(pattern: &str, number: usize) -> Result<String> {
    let parts = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        Some((before, if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() }, after))
    };
    let (before, width, after) = parts().with_context(|| format!("{pattern:?} is no pattern"))?;
    Ok(format!("{before}{number:0width$}{after}"))
}

/// Takes a helper's source, and the headers that it may include.
fn helper(
    files: &mut Files,
    problem: Node,
    role: Role,
    package: &mut Package,
) -> Result<Option<Helper>> {
    let Ok(node) = child(problem, "assets").and_then(|assets| child(assets, &role.to_string()))
    else {
        return Ok(None);
    };
    let path = child(node, "source")?.attribute("path").unwrap_or("");
    let copy = child(node, "copy").ok().and_then(|copy| files.get(copy.attribute("path")?));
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

fn children<'a, 'x>(node: Node<'a, 'x>, tag: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn child<'a, 'x>(node: Node<'a, 'x>, tag: &str) -> Result<Node<'a, 'x>> {
    children(node, tag).next().with_context(|| format!("problem.xml has no <{tag}>"))
}

fn text<'a>(node: Node<'a, '_>, tag: &str) -> Result<&'a str> {
    Ok(child(node, tag)?.text().unwrap_or("").trim())
}

fn number(node: Node, tag: &str) -> Result<f64> {
    let text = text(node, tag)?;
    text.parse().with_context(|| format!("its <{tag}> is {text:?}"))
}
