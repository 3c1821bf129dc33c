pub mod names;
pub mod scaffold;

use crate::packages;
use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::{ProblemConfig, Profiles, Workspace};
use anyhow::{Context, Result, bail, ensure};
use camino::Utf8PathBuf;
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
    /// Take its limits, cases and helpers from a Kattis, Polygon, Library Checker or Hydro package
    #[arg(long, value_name = "PATH")]
    from: Option<Utf8PathBuf>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let mut config = config(&workspace, &scaffold::one_line(&args.name))?;
    let name = if names::is_plain(&args.name) {
        args.name.clone()
    } else if let Some(package) = names::existing(&workspace, &config) {
        bail!("that problem exists already, as `{}`", package.name);
    } else {
        names::unused_name(&workspace, &config)
    };
    if let Some(path) = &args.from {
        let adjust = |own: &mut ProblemConfig| {
            own.url = config.url.or(own.url.take());
            args.override_limits(own);
        };
        let unpacked = packages::unpack(&workspace, &name, args.judge.as_deref(), path, adjust);
        let mut unpacked = unpacked.with_context(|| format!("no problem was made from {path}"))?;
        if args.time_limit_ms.is_some() {
            unpacked.caveats.retain(|caveat| !matches!(caveat, packages::Caveat::NoTimeLimit));
        }
        reporter.tell(IntakeEvent::Unpacked(&unpacked));
    } else {
        config.judge = args.judge.clone().unwrap_or(config.judge);
        args.override_limits(&mut config);
        let (problem, ()) = scaffold::create(&workspace, &name, &config, |_| Ok(()))?;
        reporter.tell(IntakeEvent::Created(&problem));
    }
    Ok(Status::Passed)
}

impl Args {
    fn override_limits(&self, config: &mut ProblemConfig) {
        config.time_limit_ms = self.time_limit_ms.unwrap_or(config.time_limit_ms);
        config.memory_limit_mb = self.memory_limit_mb.unwrap_or(config.memory_limit_mb);
    }
}

/// Returns the table for a title or a URL. A URL's title is its short name, or else its last part.
fn config(workspace: &Workspace, text: &str) -> Result<ProblemConfig> {
    ensure!(!text.is_empty(), "NAME is empty");
    if !text.starts_with("https://") && !text.starts_with("http://") {
        return Ok(ProblemConfig::new(text, Profiles::DEFAULT));
    }
    let last_part = text.trim_end_matches('/').rsplit('/').next().unwrap_or(text);
    let title = workspace.profiles.problem_id(text, "").unwrap_or(last_part.into());
    let judge = &workspace.profiles.recognise(text, "").name;
    Ok(ProblemConfig { url: Some(text.into()), ..ProblemConfig::new(&title, judge) })
}
