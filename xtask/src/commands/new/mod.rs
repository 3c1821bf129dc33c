//! `new`: a problem, from nothing or from a package.

mod moving_in;
pub mod names;
pub mod scaffold;

use super::caveats;
use super::import::print_imported;
use crate::packages::{self, cargo_compete};
use crate::report::{Status, Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::{Problem, ProblemConfig, Profiles, Workspace, one_line};
use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::num::NonZeroU32;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The name of its crate, its title in any script, or its URL, which is not fetched
    name: String,
    /// Its judge profile, if not `default`, the URL's or the package's own
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Its time limit, if not 1000 or the package's own
    #[arg(long, value_name = "N")]
    time_limit_ms: Option<NonZeroU32>,
    /// Its memory limit, if not 256 or the package's own
    #[arg(long, value_name = "N")]
    memory_limit_mb: Option<NonZeroU32>,
    /// Take its limits, cases and helpers from a Kattis, Polygon, Library Checker or Hydro package.
    /// Or move in a package of cargo-compete's, whose binary `a` becomes NAME-a
    #[arg(long, value_name = "PATH")]
    from: Option<Utf8PathBuf>,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    if let Some(dir) = &args.from
        && cargo_compete::is_package(dir)
    {
        return moving_in::run(args, dir, terminal);
    }
    let workspace = Workspace::find()?;
    let mut config = config(&workspace, &one_line(&args.name))?;
    let name = if names::is_plain(&args.name) {
        args.name.clone()
    } else if let Some(package) = names::existing(&workspace, &config) {
        bail!("that problem exists already, as `{0}`: cargo xtask test {0}", package.name);
    } else {
        names::unused_name(&workspace, &config)
    };
    if let Some(path) = &args.from {
        from_package(args, &workspace, &name, path, config.url, terminal)
            .with_context(|| format!("no problem was made from {path}"))?;
        return Ok(Status::Passed);
    }
    config.judge = args.judge.clone().unwrap_or(config.judge);
    args.override_limits(&mut config);
    let (problem, ()) = scaffold::create(&workspace, &name, &config, |_| Ok(()))?;

    let [dir, testdata] = [&problem.dir, &problem.testdata].map(|path| problem.relative(path));
    terminal.good("Created", format_args!("{dir} and {testdata}"));
    let limits = [
        format!("time-limit-ms={}", config.time_limit_ms),
        format!("memory-limit-mb={}", config.memory_limit_mb),
    ];
    let set =
        xtask_command(["set", &name, &format!("judge={}", config.judge), &limits[0], &limits[1]]);
    terminal.good("Next", format_args!("if these are wrong, change them in `{set}`"));
    terminal
        .good("", format_args!("paste a sample into `{}`", xtask_command(["add", &name, "case"])));
    print_next_steps("", &problem, terminal);
    Ok(Status::Passed)
}

/// Makes the whole problem, or nothing. The arguments have the last word on its table.
fn from_package(
    args: &Args,
    workspace: &Workspace,
    name: &str,
    path: &Utf8Path,
    url: Option<String>,
    terminal: &mut Terminal,
) -> Result<()> {
    let import = xtask_command(["import", name, path.as_str()]);
    let mut package =
        packages::read(workspace, name, args.judge.as_deref(), path).map_err(|error| {
            anyhow!(
                "{error:#}\nto take only its cases: `cargo xtask new {name}`, and then `{import}`"
            )
        })?;
    let mut config = package.config.clone();
    config.url = url.or(config.url);
    args.override_limits(&mut config);
    ensure!(
        !package.lacks_time_limit || args.time_limit_ms.is_some(),
        "it has no time limit; give the statement's with --time-limit-ms"
    );
    let populate = |problem: &Problem| package.write_into(workspace, problem);
    let (problem, imported) = scaffold::create(workspace, name, &config, populate)?;

    let dir = problem.relative(&problem.dir);
    terminal
        .good("Created", format_args!("{dir} for {}: {}", visible(&config.title), limits(&config)));
    print_imported(&problem, &imported, terminal);
    caveats::print(&problem, &package.caveats, terminal);
    print_next_steps("Next", &problem, terminal);
    Ok(())
}

fn limits(config: &ProblemConfig) -> String {
    format!("{} ms, {} MB", config.time_limit_ms, config.memory_limit_mb)
}

pub fn print_next_steps(label: &str, problem: &Problem, terminal: &mut Terminal) {
    terminal.good(label, format_args!("write {}", problem.relative(&problem.main_rs)));
    terminal.good("", xtask_command(["test", &problem.name]));
}

impl Args {
    fn override_limits(&self, config: &mut ProblemConfig) {
        config.time_limit_ms = self.time_limit_ms.unwrap_or(config.time_limit_ms);
        config.memory_limit_mb = self.memory_limit_mb.unwrap_or(config.memory_limit_mb);
    }
}

/// Returns the table for a title or a URL.
fn config(workspace: &Workspace, text: &str) -> Result<ProblemConfig> {
    ensure!(!text.is_empty(), "NAME is empty; give a name, a title or a URL");
    if !text.starts_with("https://") && !text.starts_with("http://") {
        return Ok(ProblemConfig::new(text, Profiles::DEFAULT));
    }
    let title = names::title_from_url(workspace, text);
    let judge = &workspace.profiles.recognise(text, "").name;
    Ok(ProblemConfig { url: Some(text.into()), ..ProblemConfig::new(&title, judge) })
}
