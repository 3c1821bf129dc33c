//! A new problem crate.

use super::names;
use crate::build::{Bundle, offered};
use crate::store::Store;
use crate::workspace::{FileName, Problem, ProblemConfig, Workspace, files, layout, manifest};
use anyhow::{Context, Result};
use camino::Utf8Path;
use cargo_metadata::Package;
use serde_json::{Value, json};
use std::fs;
use xtask_runner::interrupt;

/// A crate is put together in this folder of the workspace, where cargo does not see it.
const DRAFT: &str = ".new-problem";

/// Makes the crate and its `testdata/` folder, or nothing. `populate` may add to them.
///
/// The crate moves in after its cases. So if xtask is killed first, the same call finishes the job.
pub fn create<T>(
    workspace: &Workspace,
    name: &str,
    config: &ProblemConfig,
    populate: impl FnOnce(&Problem) -> Result<T>,
) -> Result<(Problem, T)> {
    let store = Store::open(&workspace.target_dir)?;
    let _lock = store.lock("new")?;
    names::check(workspace, name)?;
    let flags = &workspace.profiles.get(&config.judge)?.rustc;
    let edition = if flags.iter().any(|flag| flag.ends_with("2024")) { "2024" } else { "2021" };
    let source = main_rs(workspace, config)?;
    let manifest = manifest::render(name, edition, config, &libraries(workspace, &source));

    let _guard = interrupt::defer();
    let dir = workspace.root.join(DRAFT);
    fs::remove_dir_all(&dir).ok();
    let folder =
        tempfile::Builder::new().prefix(DRAFT).rand_bytes(0).tempdir_in(&workspace.root)?;
    let draft = draft_problem(workspace, &dir.join(name), &manifest)?;
    files::write(&draft.package.manifest_path, manifest.as_bytes())?;
    files::write(&layout::readme(&draft.dir), readme(config).as_bytes())?;
    files::write(&draft.main_rs, source.as_bytes())?;
    let had_testdata = draft.testdata.exists();
    let populated = populate(&draft)?;
    fs::create_dir_all(&draft.testdata)
        .with_context(|| format!("cannot create {}", draft.testdata))?;

    let dir = layout::new_crate(&workspace.root, name);
    files::rename(&draft.dir, &dir)?;
    drop(folder);
    let problem = finish(&store, name, &source).inspect_err(|_| {
        fs::remove_dir_all(&dir).ok();
        if !had_testdata {
            fs::remove_dir_all(&draft.testdata).ok();
        }
    })?;
    Ok((problem, populated))
}

/// Describes the problem of a crate that is not yet in the workspace, and so is unknown to cargo.
fn draft_problem(workspace: &Workspace, dir: &Utf8Path, manifest: &str) -> Result<Problem> {
    let package = &toml_edit::de::from_str::<Value>(manifest)?["package"];
    let described = json!({
        "name": package["name"], "metadata": package["metadata"],
        "manifest_path": layout::manifest(dir),
        "id": "", "version": "0.0.0", "dependencies": [], "targets": [], "features": {},
    });
    // Going through text reuses the deserializer of cargo's output, which shortens xtask's build.
    workspace.problem(&serde_json::from_str(&described.to_string())?)
}

/// Completes a crate that is in its place, since its block depends on what cargo makes of it there.
fn finish(store: &Store, name: &str, source: &str) -> Result<Problem> {
    let workspace = Workspace::find()?;
    let problem = workspace.one_problem(name)?;
    // If the judge's crates cannot be had just now, `test` tries again and says why.
    offered::declare(&workspace, store, &problem, source).ok();
    let bundle = Bundle::new(&workspace, store, &problem, source)?;
    // If main.rs has been edited already, its block is left to `test`.
    files::replace_keeping_time(&problem.main_rs, source, &bundle.pruned).ok();
    Ok(problem)
}

/// Returns the user's template for a judge, or else ours.
pub fn template(workspace: &Workspace, judge: &str) -> Result<String> {
    let Some(own) = layout::templates(&workspace.root, judge).into_iter().find(|it| it.exists())
    else {
        return Ok(include_str!("../../workspace/examples/main.rs.txt").replace("\r\n", "\n"));
    };
    String::from_utf8(files::read_text(&own)?).with_context(|| format!("{own} is not UTF-8 text"))
}

/// Returns a new main.rs: the title, and the template with the problem's named files put in.
fn main_rs(workspace: &Workspace, config: &ProblemConfig) -> Result<String> {
    let mut source = template(workspace, &config.judge)?;
    if config.named_files().is_some() {
        let input = config.input_file.as_ref().map_or("-", FileName::as_str);
        let output = config.output_file.as_ref().map_or("-", FileName::as_str);
        source = source.replace("Io::new()", &format!("Io::files({input:?}, {output:?})"));
    }
    Ok(format!("// Problem: {}\n\n{source}", one_line(&config.title)))
}

/// Lists the user's libraries that the source names, each with its path from a new crate.
fn libraries(workspace: &Workspace, source: &str) -> Vec<(String, String)> {
    let named = workspace.libraries_among(&xtask_bundler::crates_named(source));
    let named = named.into_iter().filter(|package| package.name != "io-util");
    let dependency = |package: &Package| {
        let dir = workspace.relative(&package.manifest_path.with_file_name(""));
        (package.name.to_string(), layout::from_new_crate(&dir))
    };
    named.map(dependency).collect()
}

fn readme(config: &ProblemConfig) -> String {
    let escape = |text: &str| -> String {
        let escaped = |c| "\\`*_[]<>&#~$|".contains(c).then_some('\\').into_iter().chain([c]);
        one_line(text).chars().flat_map(escaped).collect()
    };
    let url =
        config.url.as_ref().map_or(String::new(), |url| format!("\nStatement: {}\n", escape(url)));
    format!("# {}\n{url}", escape(&config.title))
}

/// Makes a text one line that is safe in a comment.
pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || xtask_bundler::breaks_a_comment(c);
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
