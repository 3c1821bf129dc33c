//! The libraries that a program links to: a judge's crates for a solver, or a helper's own.
//!
//! Cargo builds them and says where it put each file. rustc then compiles the program against them.

use super::cargo::{self, Cargo, EmptyPackage};
use super::dep_info::DepInfo;
use super::rustc::Rustc;
use super::tool;
use crate::store::{Store, hash};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Artifact, Metadata};
use serde::{Deserialize, Serialize};
use std::fs;
use std::process::Command;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Libraries {
    /// What rustc needs to find them.
    pub flags: Vec<String>,
    /// The digest of the compiled files, which a program's key must hold.
    pub digest: u64,
}

/// Builds the dependencies of a package for this compiler.
pub fn build(store: &Store, rustc: &Rustc, package: &EmptyPackage) -> Result<Libraries> {
    store.remember(("libraries", package, rustc.path()), rustc, |folder| {
        let cargo = package.write(store, folder)?;
        let metadata = cargo.metadata(rustc.host())?;
        // No other command may clean cargo's files before they are copied.
        let _lock = store.lock("cargo")?;
        clean_local_packages(&cargo, rustc, &metadata)?;
        let artifacts = compile(&cargo, rustc)?;
        let own_id = &cargo::root_package(&metadata)?.id;
        let (own, built): (Vec<_>, Vec<_>) =
            artifacts.into_iter().partition(|artifact| artifact.package_id == *own_id);
        let own_file = own
            .iter()
            .flat_map(|artifact| &artifact.filenames)
            .next()
            .context("cargo built nothing")?;

        let mut sources = cargo.manifests(&metadata);
        // Beside a library that it was asked for, cargo lists the local sources of that and its own.
        let dep_info = DepInfo::read(&own_file.with_extension("d"))?;
        sources.extend(dep_info.files.iter().map(|file| folder.join(file)));
        Ok((collect(&built, &metadata, folder)?, sources))
    })
}

/// Makes cargo compile the user's own libraries afresh. It goes by the times of their files, and so
/// would miss one that was restored from a backup.
fn clean_local_packages(cargo: &Cargo, rustc: &Rustc, metadata: &Metadata) -> Result<()> {
    let local = cargo::local_packages(metadata);
    let packages: Vec<String> =
        local.map(|package| format!("--package={}", package.name)).collect();
    if !packages.is_empty() {
        tool::run(command(cargo, "clean", rustc).args(packages))?;
    }
    Ok(())
}

/// Returns what cargo says that it built.
fn compile(cargo: &Cargo, rustc: &Rustc) -> Result<Vec<Artifact>> {
    let mut build = command(cargo, "build", rustc);
    let messages = tool::run(build.arg("--message-format=json-render-diagnostics"))?;
    let messages = String::from_utf8_lossy(&messages);
    // No other message reads as an artifact. To parse them all as `Message` would lengthen our build.
    Ok(messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
}

/// Starts a cargo command whose output suits `rustc`, whatever the user's configuration says.
fn command(cargo: &Cargo, subcommand: &str, rustc: &Rustc) -> Command {
    let mut command = cargo.command(subcommand);
    command.args(["--profile", cargo::PROFILE, "--target", rustc.host()]);
    command.env("RUSTC", rustc.path()).env("CARGO_BUILD_DEP_INFO_BASEDIR", cargo.folder());
    // With bitcode, the libraries suit a judge with `lto` as well as one without.
    command.env("CARGO_ENCODED_RUSTFLAGS", "-Cembed-bitcode=yes");
    command
}

/// Copies the files that rustc needs into one folder, where no later build can change them.
fn collect(built: &[Artifact], metadata: &Metadata, folder: &Utf8Path) -> Result<Libraries> {
    let externs = cargo::externs(metadata, cargo::root_package(metadata)?);
    let mut flags = vec![format!("-Ldependency={folder}")];
    let mut digests = Vec::new();
    for artifact in built {
        for file in linked_files(artifact) {
            let copy = folder.join(file.file_name().context("cargo named no file")?);
            fs::hard_link(file, &copy).or_else(|_| fs::copy(file, &copy).map(drop))?;
            digests.push(xtask_text::digest(&fs::read(&copy)?));
            let names = externs.iter().filter(|(_, package)| package.id == artifact.package_id);
            flags.extend(names.map(|(name, _)| format!("--extern={name}={copy}")));
        }
    }
    digests.sort_unstable();
    Ok(Libraries { flags, digest: hash(digests) })
}

/// Lists the files of an artifact that a program links to. What is built only for a procedural macro
/// or a build script is not optimised, and has none.
fn linked_files(artifact: &Artifact) -> impl Iterator<Item = &Utf8PathBuf> {
    let extensions: &[&str] = if artifact.target.is_proc_macro() {
        &["so", "dylib", "dll"]
    } else if artifact.profile.opt_level != "0" {
        &["rlib", "rmeta"]
    } else {
        &[]
    };
    artifact.filenames.iter().filter(|file| extensions.contains(&file.extension().unwrap_or("")))
}
