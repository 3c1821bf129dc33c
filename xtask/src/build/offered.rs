//! The judge's own crates, which cargo builds once for each set of them that a solution uses.

use super::Builder;
use super::compile::{cargo, run_cargo};
use crate::model::{JudgeCrate, Problem, hash};
use crate::workspace::{files, layout, memo};
use anyhow::{Context, Result};
use cargo_metadata::Artifact;
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;

const MANIFEST_HEAD: &str = "[workspace]\n[package]\nname = 'judge'\nedition = '2021'\n\
    [lib]\npath = 'lib.rs'\n[dependencies]\n";

impl Builder<'_> {
    /// What rustc needs to find those of the judge's crates that the source names.
    pub(super) fn offered_flags(&self, problem: &Problem, source: &str) -> Result<Vec<String>> {
        let offers = problem.profile.crates.named_in(source);
        if offers.is_empty() {
            return Ok(Vec::new());
        }
        let manifest = manifest(&offers, &problem.root);
        let all_sets = layout::judges_crates(&self.workspace.cache);
        let folder = all_sets.join(format!("{:016x}", hash((&manifest, &self.rustc))));
        let flags = memo::remember(&folder.join("flags.json"), &folder, || {
            files::write(&layout::manifest(&folder), manifest.as_bytes())?;
            files::write(&folder.join("lib.rs"), b"")?;
            Ok((self.build_crates(&folder, &all_sets.join("target"))?, Vec::new()))
        });
        flags.with_context(|| {
            let names: Vec<&str> = offers.iter().map(|offer| offer.key.as_str()).collect();
            format!("cannot build {}'s version of {}", problem.profile.name, names.join(", "))
        })
    }

    fn build_crates(&self, folder: &Utf8Path, target_dir: &Utf8Path) -> Result<Vec<String>> {
        let mut cargo = cargo("build", folder);
        cargo.args(["--release", "--target-dir", target_dir.as_str()]);
        cargo.env("RUSTC", self.rustc.path());
        // With bitcode, the libraries suit a judge with `lto` as well as one without.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Cembed-bitcode=yes");
        let artifacts = run_cargo(&mut cargo)?;

        let resolve = cargo_metadata::MetadataCommand::new()
            .current_dir(folder)
            .exec()?
            .resolve
            .context("cargo resolved nothing")?;
        let root = resolve.nodes.iter().filter(|node| Some(&node.id) == resolve.root.as_ref());
        let mut flags = Vec::new();
        for dependency in root.flat_map(|node| &node.deps) {
            let mut built = artifacts.iter().filter(|it| it.package_id == dependency.pkg);
            let file = built.find_map(library_file).context("cargo built no library")?;
            flags.push(format!("--extern={}={file}", dependency.name));
            flags.push(format!("-Ldependency={}", file.with_file_name("")));
        }
        Ok(flags)
    }
}

/// A crate that a procedural macro also uses is built twice, and not optimised for that.
fn library_file(artifact: &Artifact) -> Option<&Utf8PathBuf> {
    let is_for_solver = artifact.target.is_proc_macro() || artifact.profile.opt_level != "0";
    let mut files =
        artifact.filenames.iter().filter(|_| is_for_solver && !artifact.target.is_custom_build());
    files.find(|file| matches!(file.extension(), Some("rlib" | "so" | "dylib" | "dll")))
}

/// A `path` starts at the workspace's root.
fn manifest(offers: &[&JudgeCrate], root: &Utf8Path) -> String {
    let mut manifest = MANIFEST_HEAD.to_string();
    for offer in offers {
        let mut table = offer.table.clone();
        if let Some(Value::String(path)) = table.get_mut("path") {
            *path = root.join(&path).into();
        }
        // But for tables, JSON is TOML.
        let pairs = table.into_iter().map(|(key, value)| format!("{} = {value}", Value::from(key)));
        let pairs = pairs.collect::<Vec<_>>().join(", ");
        manifest += &format!("{} = {{ {pairs} }}\n", Value::from(offer.key.as_str()));
    }
    manifest
}
