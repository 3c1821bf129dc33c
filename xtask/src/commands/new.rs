use crate::intake::{package, scaffold};
use crate::model::{ProblemConfig, Profiles};
use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use camino::Utf8PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The name of its crate
    name: String,
    /// Its judge profile, if not `default` or the package's own
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Take its limits, cases and helpers from a Kattis or Polygon package: a folder or a zip
    #[arg(long, value_name = "PATH")]
    from: Option<Utf8PathBuf>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let judge = args.judge.as_deref();
    if let Some(path) = &args.from {
        let unpacked = package::unpack(&workspace, &args.name, judge, path);
        let unpacked = unpacked.with_context(|| format!("no problem was made from {path}"))?;
        reporter.tell(IntakeEvent::Unpacked(&unpacked));
    } else {
        let config = ProblemConfig::new(&args.name, judge.unwrap_or(Profiles::DEFAULT));
        let (problem, ()) = scaffold::create(&workspace, &args.name, &config, |_| Ok(()))?;
        reporter.tell(IntakeEvent::Created(&problem));
    }
    Ok(Status::Passed)
}
