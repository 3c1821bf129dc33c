//! What `init` and `upgrade` say.

use super::excerpt::visible;
use super::reporter::{Event, Reporter};
use super::words::count;
use camino::Utf8Path;

#[derive(Debug)]
pub enum WorkspaceEvent<'a> {
    Created(&'a Utf8Path),
    Upgraded { files: usize },
}

impl Event for WorkspaceEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        match self {
            Self::Created(dir) => {
                terminal.good("Created", format_args!("a workspace in {}", visible(dir.as_str())));
                terminal.quiet(
                    "Next",
                    "go there, and run `cargo xtask listen` or `cargo xtask new NAME`",
                );
            }
            Self::Upgraded { files: 0 } => terminal.good("Fresh", "io-util needs no upgrade"),
            Self::Upgraded { files } => {
                terminal.good("Upgraded", format_args!("{} of io-util", count(files, "file")));
                terminal.quiet(
                    "Next",
                    "`cargo xtask bundle` refreshes each solution that is not accepted",
                );
            }
        }
    }
}
