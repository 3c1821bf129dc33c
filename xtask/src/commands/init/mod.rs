pub mod init;

use crate::pipeline::Status;
use crate::report::{Reporter, WorkspaceEvent};
use anyhow::{Context, Result};
use camino::Utf8PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Its folder, which is made if it is missing
    dir: Utf8PathBuf,
}

pub fn run(Args { dir }: &Args, reporter: &mut Reporter) -> Result<Status> {
    init::create(dir).with_context(|| format!("no workspace was made in {dir}"))?;
    reporter.tell(WorkspaceEvent::Created(dir));
    Ok(Status::Passed)
}
