//! Gives the path of each of the user's files.
//!
//! ```text
//! crates/NAME/src/main.rs       the submission
//! crates/NAME/stress/ROLE.rs    a helper, which may be in another language
//! crates/template.rs            what a new main.rs starts as, unless there is a template.JUDGE.rs
//! testdata/NAME/CASE.in         with CASE.ans, CASE.out or CASE.snap, and perhaps CASE.snap.new
//! ```

use super::{Case, Golden, Problem, Role};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use std::ffi::OsStr;
use std::iter;

pub const INPUT: &str = "in";
pub const ANSWER: &str = "ans";
/// Read like [`ANSWER`], and never written.
pub const OTHER_ANSWER: &str = "out";
pub const SNAPSHOT: &str = "snap";
pub const PENDING: &str = "snap.new";
/// A file with this extension says that a case with no golden is held only to the limits.
pub const LIMITS_ONLY: &str = "limits";

pub fn crates(root: &Utf8Path) -> Utf8PathBuf {
    root.join("crates")
}

pub fn new_crate(root: &Utf8Path, name: &str) -> Utf8PathBuf {
    crates(root).join(name)
}

/// Resolves `.` and `..` as cargo does, with no regard to links.
pub fn without_dots(path: &Utf8Path) -> Utf8PathBuf {
    let mut plain = Utf8PathBuf::new();
    for part in path.components() {
        if part == Utf8Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// Spells the way from one folder to another, with `/` on every system.
pub fn way_between(from: &Utf8Path, to: &Utf8Path) -> String {
    match from
        .ancestors()
        .enumerate()
        .find_map(|(up, common)| Some((up, to.strip_prefix(common).ok()?)))
    {
        Some((up, down)) => iter::repeat_n("..", up).chain(down).collect::<Vec<_>>().join("/"),
        // They are on two drives.
        None => to.to_string(),
    }
}

pub fn io_util(root: &Utf8Path) -> Utf8PathBuf {
    new_crate(root, "io-util")
}

pub fn version_file(root: &Utf8Path) -> Utf8PathBuf {
    root.join(".xtask.toml")
}

pub fn xtask_source(root: &Utf8Path) -> Utf8PathBuf {
    root.join("xtask")
}

/// Lists where the template for a judge may be, in the order of preference.
pub fn templates(root: &Utf8Path, judge: &str) -> [Utf8PathBuf; 2] {
    [new_crate(root, &format!("template.{judge}.rs")), new_crate(root, "template.rs")]
}

pub fn manifest(dir: &Utf8Path) -> Utf8PathBuf {
    dir.join("Cargo.toml")
}

pub fn lock(root: &Utf8Path) -> Utf8PathBuf {
    root.join("Cargo.lock")
}

pub fn main_rs(dir: &Utf8Path) -> Utf8PathBuf {
    dir.join("src").join("main.rs")
}

pub fn is_main_rs(path: &Utf8Path) -> bool {
    path.ends_with(main_rs("".into()))
}

pub fn is_lock(path: &Utf8Path) -> bool {
    path.ends_with(lock("".into()))
}

pub fn is_manifest(path: &Utf8Path) -> bool {
    path.ends_with(manifest("".into()))
}

pub fn helper(problem: &Problem, role: Role) -> Utf8PathBuf {
    problem.dir.join(helper_in_crate(&format!("{role}.rs")))
}

/// Spells a helper's path from its crate, as a manifest does.
pub fn helper_in_crate(name: &str) -> Utf8PathBuf {
    format!("stress/{name}").into()
}

pub fn readme(dir: &Utf8Path) -> Utf8PathBuf {
    dir.join("README.md")
}

/// Returns the folder that holds the test data of every problem.
pub fn testdata(root: &Utf8Path) -> Utf8PathBuf {
    root.join("testdata")
}

pub fn case_file(problem: &Problem, case: &str, extension: &str) -> Utf8PathBuf {
    problem.testdata.join(format!("{case}.{extension}"))
}

/// Returns where a case's snapshot is or would be, or `None` if it has an official answer.
pub fn snapshot(case: &Case) -> Option<Utf8PathBuf> {
    match &case.golden {
        Some(Golden::Answer(_)) => None,
        Some(Golden::Snapshot(path)) => Some(path.clone()),
        None => Some(case.input.with_extension(SNAPSHOT)),
    }
}

pub fn pending(case: &Case) -> Utf8PathBuf {
    case.input.with_extension(PENDING)
}

pub fn is_pending(file_name: &OsStr) -> bool {
    file_name.as_encoded_bytes().ends_with(PENDING.as_bytes())
}
