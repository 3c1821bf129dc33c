//! New problems and cases.

pub mod archive;
pub mod companion;
pub mod import;
pub mod inbox;
pub mod init;
pub mod names;
pub mod package;
pub mod pairing;
pub mod receive;
pub mod roles;
pub mod scaffold;
pub mod upgrade;
