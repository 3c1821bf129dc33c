//! The way of a problem from main.rs to its verdicts, for every command that runs a solver.
//!
//! 1. [`prepare`] or [`refresh`] deals with the block, and builds the solver.
//! 2. [`admit`] decides whether that solver may run, and reports why not.
//! 3. [`cases`] gives the judge's verdict on each case. Before that, [`mod@test`] tries them with checks on.
//!    [`stress`] takes generated inputs in their place.
//!
//! [`submit`] is [`mod@test`] and then the profile's command. [`run`] builds the solver, and judges nothing.

pub mod admit;
pub mod cases;
mod checked;
mod offered;
mod prepare;
pub mod refresh;
pub mod run;
mod save;
mod status;
pub mod stress;
pub mod submit;
pub mod test;

pub use offered::add_offered_crates;
pub use prepare::{Pipeline, Solver};
pub use save::save;
pub use status::{Status, tell_fault, tell_if_error};
