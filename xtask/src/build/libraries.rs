//! The libraries that a program links to.
//!
//! Cargo builds them and says where it put each file. rustc then compiles the program against them.

use super::cargo::{self, Cargo, EmptyPackage, Purpose};
use super::dep_info::DepInfo;
use super::rustc::Rustc;
use super::tool;
use crate::store::{Store, hash};
use crate::workspace::layout;
use anyhow::{Context, Result, anyhow};
use camino::Utf8Path;
use cargo_metadata::{Artifact, Metadata};
use serde::{Deserialize, Serialize};
use std::process::Command;
use std::{env, fs};
use xtask_runner::confinement;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Libraries {
    /// What rustc needs to find them.
    pub flags: Vec<String>,
    /// The digest of the compiled files, which a program's key must hold.
    pub digest: u64,
}

/// Builds the dependencies of a package for this compiler.
pub fn build(
    store: &Store,
    rustc: &Rustc,
    package: EmptyPackage,
    purpose: &Purpose,
) -> Result<Libraries> {
    let built = try_build(store, rustc, package, purpose)?;
    built.map_err(|messages| anyhow!("\n{}", console::strip_ansi_codes(messages.trim_end())))
}

/// Does what [`build`] does. If a library does not compile, the inner error is cargo's report.
pub fn try_build(
    store: &Store,
    rustc: &Rustc,
    mut package: EmptyPackage,
    purpose: &Purpose,
) -> Result<Result<Libraries, String>> {
    package.set_purpose(purpose);
    let versions = versions(store, rustc, &package)?;
    let entry = store.entry(("libraries", &package, purpose, rustc.path()), (rustc, versions));
    if let Some(libraries) = entry.get() {
        return Ok(Ok(libraries));
    }
    let draft = entry.draft()?;
    let cargo = package.write(store, &draft.folder)?;
    let metadata = cargo.metadata(rustc.host())?;
    // No other command may clean cargo's files before they are copied.
    let _target_dir = store.lock_cargo()?;
    clean_local_packages(&cargo, rustc, &metadata)?;
    let output = build_command(&cargo, rustc, purpose).output().context("cannot run cargo")?;
    if !output.status.success() {
        return Ok(Err(String::from_utf8_lossy(&output.stderr).into()));
    }
    // No other message reads as an artifact. To parse them all as `Message` would lengthen our build.
    let messages = String::from_utf8_lossy(&output.stdout);
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let own_id = &cargo::root_package(&metadata)?.id;
    let (own, built): (Vec<_>, Vec<_>) =
        artifacts.partition(|artifact| artifact.package_id == *own_id);
    let own_file = own
        .iter()
        .flat_map(|artifact| &artifact.filenames)
        .next()
        .context("cargo built nothing")?;
    let libraries = collect(&built, &metadata, &own_file.with_file_name(""), &draft.folder)?;

    let mut sources = cargo.manifests(&metadata);
    // Every new problem changes the workspace's lock file. What counts of it is in the key.
    sources.retain(|file| !layout::is_lock(file));
    // Beside a library that it was asked for, cargo lists the local sources of that and its own.
    let dep_info = DepInfo::read(&own_file.with_extension("d"))?;
    sources.extend(dep_info.files.iter().map(|file| draft.folder.join(file)));
    draft.keep(&libraries, sources);
    Ok(Ok(libraries))
}

/// Returns the digest of the versions that cargo chooses for a package.
fn versions(store: &Store, rustc: &Rustc, package: &EmptyPackage) -> Result<u64> {
    store.remember(("versions", package), (), |folder| {
        let cargo = package.write(store, folder)?;
        let metadata = cargo.metadata(rustc.host())?;
        Ok((xtask_text::digest(&fs::read(layout::lock(folder))?), cargo.manifests(&metadata)))
    })
}

/// Makes cargo compile the user's own libraries afresh. It goes by the times of their files, and so
/// would miss one that was restored from a backup.
fn clean_local_packages(cargo: &Cargo, rustc: &Rustc, metadata: &Metadata) -> Result<()> {
    let local = cargo::local_packages(metadata);
    let packages: Vec<String> =
        local.map(|package| format!("--package={}", package.name)).collect();
    if !packages.is_empty() {
        let mut clean = cargo.command("clean");
        tool::run(
            clean.args(["--profile", cargo::PROFILE, "--target", rustc.host()]).args(packages),
        )?;
    }
    Ok(())
}

/// Starts a `cargo build` whose output suits `rustc`, whatever the user's configuration says.
fn build_command(cargo: &Cargo, rustc: &Rustc, purpose: &Purpose) -> Command {
    let mut command = cargo.command("build");
    command.args(["--profile", cargo::PROFILE, "--target", rustc.host(), "--color=always"]);
    command.arg("--message-format=json-render-diagnostics");
    // With bitcode, the libraries suit a judge with `lto` as well as one without.
    let mut flags = vec!["-Cembed-bitcode=yes", "-Awarnings"];
    if let Purpose::FirstBuild { cfgs, env: variables } = purpose {
        flags.extend(cfgs.iter().map(String::as_str));
        for (name, _) in env::vars_os() {
            if !name.as_encoded_bytes().starts_with(b"CARGO") && !confinement::is_for_helpers(&name)
            {
                command.env_remove(name);
            }
        }
        command.envs(*variables);
    }
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    command.env("RUSTC", rustc.path()).env("CARGO_BUILD_DEP_INFO_BASEDIR", cargo.folder());
    command
}

/// Copies the files that rustc needs into one folder, where no later build can change them.
fn collect(
    built: &[Artifact],
    metadata: &Metadata,
    target_output: &Utf8Path,
    folder: &Utf8Path,
) -> Result<Libraries> {
    let externs = cargo::externs(metadata, cargo::root_package(metadata)?);
    let mut flags = vec![format!("-Ldependency={folder}")];
    let mut digests = Vec::new();
    for artifact in built {
        for file in
            artifact.filenames.iter().filter(|file| is_linked(artifact, file, target_output))
        {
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

/// Tells whether a program links to a file of an artifact. A library that is built only for a
/// procedural macro or a build script is outside `target_output`.
fn is_linked(artifact: &Artifact, file: &Utf8Path, target_output: &Utf8Path) -> bool {
    match file.extension() {
        Some("so" | "dylib" | "dll") => artifact.target.is_proc_macro(),
        Some("rlib" | "rmeta") => file.starts_with(target_output),
        _ => false,
    }
}
