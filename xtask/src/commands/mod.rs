//! One module for each command. An `Err` from any of them means that the call or set-up is wrong.

pub mod bundle;
pub mod import;
pub mod listen;
pub mod new;
pub mod review;
pub mod stress;
pub mod verify;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    Failed,
}
