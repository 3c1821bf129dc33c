pub mod upgrade;

use crate::pipeline::Status;
use crate::report::{Reporter, WorkspaceEvent};
use crate::workspace::Workspace;
use anyhow::Result;
use upgrade::upgrade;

pub fn run(reporter: &mut Reporter) -> Result<Status> {
    let files = upgrade(&Workspace::find()?.root)?;
    reporter.tell(WorkspaceEvent::Upgraded { files });
    Ok(Status::Passed)
}
