//! The judge's own crates, which cargo builds once for each set of them that a solution uses.

use super::Builder;
use super::compile::{cargo, run_cargo};
use crate::model::{JudgeCrate, OtherVersion, Problem, hash};
use crate::workspace::{files, layout, memo, outside};
use anyhow::{Context, Result};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Artifact, DependencyKind, Package};
use serde_json::Value;

const MANIFEST_HEAD: &str = "[workspace]\n[package]\nname = 'judge'\nedition = '2021'\n\
    [lib]\npath = 'lib.rs'\n[dependencies]\n";

impl Builder<'_> {
    /// What rustc needs to find those of the judge's crates that the source names.
    pub(super) fn offered_flags(&self, problem: &Problem, source: &str) -> Result<Vec<String>> {
        let offers = named_offers(problem, source);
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

    /// For the crates that the source names, in its manifest and in those of its libraries.
    pub(super) fn other_versions(&self, problem: &Problem, source: &str) -> Vec<OtherVersion> {
        let mut found = Vec::new();
        for user in self.with_libraries(&problem.package) {
            for dependency in
                user.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal)
            {
                if let Some(offer) = problem.profile.crates.find(dependency)
                    && let Some(offered) = &offer.version
                    && !offer.suits(&dependency.req)
                    && named_offers(problem, source).iter().any(|named| named.key == offer.key)
                {
                    found.push(OtherVersion {
                        judge: problem.profile.name.clone(),
                        package: offer.package.clone(),
                        offered: offered.clone(),
                        user: user.name.to_string(),
                        asked: dependency.req.clone(),
                    });
                }
            }
        }
        found
    }

    /// The package, and the members of the workspace that it leads to.
    fn with_libraries<'p>(&'p self, package: &'p Package) -> Vec<&'p Package> {
        let mut found = vec![package];
        let mut next = 0;
        while let Some(&user) = found.get(next) {
            for member in user.dependencies.iter().filter_map(|it| self.workspace.member(it)) {
                if found.iter().all(|known| known.id != member.id) {
                    found.push(member);
                }
            }
            next += 1;
        }
        found
    }

    fn build_crates(&self, folder: &Utf8Path, target_dir: &Utf8Path) -> Result<Vec<String>> {
        let mut cargo = cargo("build", folder);
        cargo.args(["--release", "--target-dir", target_dir.as_str()]);
        cargo.env("RUSTC", self.rustc.path());
        // With bitcode, the libraries suit a judge with `lto` as well as one without.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Cembed-bitcode=yes");
        let artifacts = run_cargo(&mut cargo)?;

        let resolve = outside::metadata(folder)?.resolve.context("cargo resolved nothing")?;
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

fn named_offers<'a>(problem: &'a Problem, source: &str) -> Vec<&'a JudgeCrate> {
    let offers = &problem.profile.crates.0;
    if offers.is_empty() {
        return Vec::new();
    }
    let names = xtask_bundler::crates_named(source);
    offers.iter().filter(|offer| names.iter().any(|name| offer.answers_to(name))).collect()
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
