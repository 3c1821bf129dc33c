//! Embeds the source of `io-util`, which `init` and `upgrade` copy into a workspace.
//!
//! It is embedded as text, so a typo in `io-util` does not break xtask.

use std::path::Path;
use std::{env, fs, io};

/// `cargo package` follows the link, and so puts the files inside the package. A checkout on Windows
/// may have no links.
const FOLDERS: [&str; 2] = ["io-util-src", "../crates/io-util/src"];

fn main() -> io::Result<()> {
    let folder = FOLDERS.into_iter().map(Path::new).find(|folder| folder.is_dir());
    let folder = folder.expect("crates/io-util is missing");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".rs") && !name.starts_with('.') && name != "tests.rs" {
            files.push((name, fs::read_to_string(entry.path())?));
        }
    }
    files.sort();
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out_dir).join("io_util.rs"), format!("&{files:?}"))?;
    Ok(())
}
