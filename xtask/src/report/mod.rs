//! What commands share in telling their results: the terminal, diffs, JSON and JUnit.
//!
//! A command prints its own words on a [`Terminal`]. Only an [`Event`], which JSON and JUnit record
//! too, goes through a [`Reporter`].

mod case;
mod diff;
mod evidence;
mod excerpt;
mod reporter;
mod results;
mod status;
mod terminal;
pub mod words;

pub use case::{CaseReport, Rerun};
pub use evidence::Evidence;
pub use excerpt::visible;
pub use reporter::{Event, Reporter};
pub use results::unfinished_junit;
pub use status::Status;
pub use terminal::{Detail, Terminal};
