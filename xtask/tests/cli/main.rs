//! The real command, with real `rustc` and real processes, in temporary workspaces.

mod builds;
mod bundle;
mod checkers;
mod choosing;
mod faults;
mod import;
mod interactors;
mod judges;
mod layers;
mod like_cargo;
mod limits;
mod listen;
mod new;
mod offered;
mod old_formats;
mod outside;
mod packages;
mod planted;
mod portable;
mod pruning;
mod review;
mod round;
mod sandbox;
mod stress;
mod submissions;
mod verify;
