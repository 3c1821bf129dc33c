//! One module for each command. An `Err` from any of them means that the call or set-up is wrong.

pub mod add;
pub mod bundle;
pub mod import;
pub mod init;
pub mod listen;
pub mod mark;
pub mod new;
pub mod review;
pub mod run;
pub mod stress;
pub mod submit;
pub mod test;
pub mod upgrade;
pub mod verify;
