//! Everything that is printed. Commands [`tell`](Reporter::tell) typed events, and only this module
//! turns them into text.

mod bundle;
mod clipboard;
mod evidence;
mod excerpt;
mod hints;
mod intake;
mod machine;
mod package;
mod problem;
mod progress;
mod reporter;
mod review;
mod run;
mod stress;
mod terminal;
mod test;
mod verify;
mod words;
mod workspace;

pub use bundle::BundleEvent;
pub use intake::IntakeEvent;
pub use machine::unfinished_junit;
pub use problem::ProblemEvent;
pub use reporter::Reporter;
pub use review::{Choice, ReviewEvent};
pub use run::RunEvent;
pub use stress::StressEvent;
pub use terminal::Detail;
pub use test::TestEvent;
pub use verify::{Rerun, VerifyEvent};
pub use workspace::WorkspaceEvent;
