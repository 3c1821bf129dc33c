//! A new problem crate.

use super::names;
use crate::build::Bundle;
use crate::model::{FileName, Problem, ProblemConfig};
use crate::store::Store;
use crate::workspace::{Workspace, files, layout, manifest};
use anyhow::{Context, Result};
use camino::Utf8Path;
use cargo_metadata::Package;
use std::fs;
use xtask_runner::interrupt;

/// Makes the crate and its `testdata/` folder, or nothing. `populate` may add to them.
pub fn create<T>(
    workspace: &Workspace,
    name: &str,
    config: &ProblemConfig,
    populate: impl FnOnce(&Problem) -> Result<T>,
) -> Result<(Problem, T)> {
    names::check(workspace, name)?;
    let flags = &workspace.profiles.get(&config.judge)?.rustc;
    let edition = if flags.iter().any(|flag| flag.ends_with("2024")) { "2024" } else { "2021" };
    let source =
        format!("// Problem: {}\n\n{}", one_line(&config.title), template(workspace, config)?);
    let libraries = libraries(workspace, &source);

    let _guard = interrupt::defer();
    let draft = tempfile::tempdir_in(&workspace.root)?;
    let folder = &<&Utf8Path>::try_from(draft.path())?.join(name);
    files::write(
        &layout::manifest(folder),
        manifest::render(name, edition, config, &libraries).as_bytes(),
    )?;
    files::write(&layout::readme(folder), readme(config).as_bytes())?;
    files::write(&layout::main_rs(folder), source.as_bytes())?;

    let dir = layout::new_crate(&workspace.root, name);
    files::rename(folder, &dir)?;
    finish(name, populate).inspect_err(|_| _ = fs::remove_dir_all(&dir))
}

/// Completes a crate that is in its place, since its block depends on what cargo makes of it there.
fn finish<T>(name: &str, populate: impl FnOnce(&Problem) -> Result<T>) -> Result<(Problem, T)> {
    let workspace = Workspace::find()?;
    let problem = workspace.one_problem(name)?;
    let source = files::read_source(&problem.main_rs)?;
    let store = Store::open(&workspace.target_dir)?;
    let bundle = Bundle::new(&workspace, &store, &problem, &source)?;
    files::write(&problem.main_rs, bundle.pruned.as_bytes())?;
    let populated = populate(&problem)?;
    fs::create_dir_all(&problem.testdata)
        .with_context(|| format!("cannot create {}", problem.testdata))?;
    Ok((problem, populated))
}

/// Returns the user's template or else ours, with the problem's named files put in.
fn template(workspace: &Workspace, config: &ProblemConfig) -> Result<String> {
    let own = layout::template(&workspace.root);
    let source = if own.exists() {
        String::from_utf8(files::read_text(&own)?)
            .with_context(|| format!("{own} is not UTF-8 text"))?
    } else {
        include_str!("template/main.rs.txt").replace("\r\n", "\n")
    };
    Ok(
        match [&config.input_file, &config.output_file].map(|it| it.as_ref().map(FileName::as_str))
        {
            [None, None] => source,
            [input, output] => {
                let input = input.unwrap_or("-");
                let output = output.unwrap_or("-");
                source.replace("Io::new()", &format!("Io::files({input:?}, {output:?})"))
            }
        },
    )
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
