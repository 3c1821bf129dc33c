//! The real command, with real `rustc` and real processes, in temporary workspaces.

#![cfg(unix)]

mod bundle;
mod import;
mod limits;
mod listen;
mod new;
mod planted;
mod review;
mod sandbox;
mod stress;
mod submissions;
mod verify;
