use crate::intake::upgrade::upgrade;
use crate::pipeline::Status;
use crate::report::{Reporter, WorkspaceEvent};
use crate::workspace::Workspace;
use anyhow::Result;

pub fn run(reporter: &mut Reporter) -> Result<Status> {
    let files = upgrade(&Workspace::find()?.root)?;
    reporter.tell(WorkspaceEvent::Upgraded { files });
    Ok(Status::Passed)
}
