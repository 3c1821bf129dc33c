//! A new problem crate.

use super::names;
use crate::block::Bundle;
use crate::build::{Builder, declare, source};
use crate::store::Store;
use crate::workspace::{
    FileName, Problem, ProblemConfig, Workspace, examples, files, layout, manifest, one_line,
};
use anyhow::{Context, Result};
use std::fs;
use xtask_runner::interrupt;

/// A crate is put together in this folder of the workspace, where cargo does not see it.
const DRAFT: &str = ".new-problem";

/// Makes a problem from its template, or nothing. `populate` may add to its crate and its cases.
pub fn create<T>(
    workspace: &Workspace,
    name: &str,
    config: &ProblemConfig,
    populate: impl FnOnce(&Problem) -> Result<T>,
) -> Result<(Problem, T)> {
    let _guard = interrupt::defer();
    let testdata = workspace.testdata(name);
    let had_testdata = testdata.exists();
    let edition = source::edition_for(workspace.profiles.get(&config.judge)?);
    let populated =
        write(workspace, name, config, edition, &main_rs(workspace, config)?, populate)?;
    let problem = finish(name).inspect_err(|_| {
        fs::remove_dir_all(layout::new_crate(&workspace.root, name)).ok();
        if !had_testdata {
            fs::remove_dir_all(&testdata).ok();
        }
    })?;
    Ok((problem, populated))
}

/// Makes a crate with this main.rs, and its `testdata/` folder, or nothing.
///
/// The crate moves in after its cases. So if xtask is killed first, the same call finishes the job.
pub fn write<T>(
    workspace: &Workspace,
    name: &str,
    config: &ProblemConfig,
    edition: u16,
    source: &str,
    populate: impl FnOnce(&Problem) -> Result<T>,
) -> Result<T> {
    let store = Store::open(&workspace.target_dir)?;
    let _lock = store.lock("new")?;
    names::check(workspace, name)?;
    let manifest = manifest::render(name, &edition.to_string(), config);

    let _guard = interrupt::defer();
    let dir = workspace.root.join(DRAFT);
    // A `new` that was killed has left its draft here.
    fs::remove_dir_all(&dir).ok();
    let _removed_at_the_end =
        tempfile::Builder::new().prefix(DRAFT).rand_bytes(0).tempdir_in(&workspace.root)?;
    let draft = workspace.problem_in(&dir.join(name), name, config.clone())?;
    files::write(&draft.manifest, manifest.as_bytes())?;
    files::write(&layout::readme(&draft.dir), readme(config).as_bytes())?;
    files::write(&draft.main_rs, source.as_bytes())?;
    let populated = populate(&draft)?;
    fs::create_dir_all(&draft.testdata)
        .with_context(|| format!("cannot create {}", draft.testdata))?;

    files::rename(&draft.dir, &layout::new_crate(&workspace.root, name))?;
    Ok(populated)
}

/// Completes a crate that is in its place, since its block depends on what cargo makes of it there.
fn finish(name: &str) -> Result<Problem> {
    let mut workspace = Workspace::find()?;
    let problem = workspace.named_problem(name)?;
    // A template is not compiled first, since that would keep a whole contest waiting.
    let names = source::crates_named(&files::read_source(&problem.main_rs)?);
    if declare::libraries_among(&workspace, &problem, &names)?.is_some() {
        workspace = Workspace::find()?;
    }
    let builder = Builder::new(&workspace)?;
    // If the judge's crates cannot be had just now, `test` tries again and says why.
    declare::judge_crates(&workspace, &problem).ok();
    // If main.rs has been saved meanwhile, its block is left to `test` too.
    Bundle::read(&builder, &problem)?.write_pruned().ok();
    Ok(problem)
}

/// Returns a new main.rs: the title, and the template with the problem's named files put in.
fn main_rs(workspace: &Workspace, config: &ProblemConfig) -> Result<String> {
    let mut source = examples::template(workspace, &config.judge)?;
    if config.named_files().is_some() {
        let input = config.input_file.as_ref().map_or("-", FileName::as_str);
        let output = config.output_file.as_ref().map_or("-", FileName::as_str);
        source = source.replace("Io::new()", &format!("Io::files({input:?}, {output:?})"));
    }
    Ok(format!("// Problem: {}\n\n{source}", one_line(&config.title)))
}

fn readme(config: &ProblemConfig) -> String {
    let mut text = format!("# {}\n", as_markdown(&config.title));
    if let Some(url) = &config.url {
        text += &format!("\nStatement: {}\n", as_markdown(url));
    }
    text
}

fn as_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        if "\\`*_[]<>&#~$|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
