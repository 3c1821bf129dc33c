//! A file or a folder for each command, with its arguments, its flow and its words. An `Err` from any
//! of them means that the call, the set-up or the machine is wrong.

pub mod add;
pub mod bundle;
mod caveats;
pub mod import;
pub mod init;
pub mod list;
pub mod listen;
pub mod mark;
pub mod new;
pub mod review;
pub mod run;
pub mod set;
pub mod stress;
pub mod submit;
pub mod test;
pub mod upgrade;
pub mod verify;
