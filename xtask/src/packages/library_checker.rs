//! Reads a problem of Library Checker's repository, once its tests have been generated.

use super::{Format, Package, limit, toml};
use crate::packages::archive::Archive;
use crate::packages::pairing::pair;
use crate::workspace::{Protocol, Role, layout};
use anyhow::{Result, ensure};
use camino::Utf8Path;

pub(super) const FORMAT: Format =
    Format { name: "library-checker", descriptors: &["info.toml"], read };

/// The judge has these limits for every problem.
const MEMORY_MB: f64 = 1024.0;
const CHECKER_MS: f64 = 10_000.0;

fn read(package: &mut Package) -> Result<()> {
    let info = &package.files.keys("info.toml", toml::parse)?;
    // The parameters are in the generated params.h, and the two programs without an extension are
    // compiled from sources that are used.
    info.ignore(&["forum", "solutions", "tests", "params"]);
    package.files.ignore(&["hash.json", "checker", "verifier", "*.exe", "*.html"]);
    package.set_title(info.text("title"));
    package.set_time_limit(info.number("timelimit")?)?;
    package.config.memory_limit_mb = limit("memory", MEMORY_MB)?;

    package.cases = pair(&[package.files.under("in"), package.files.under("out")].concat()).pairs;
    let counts = info.all("tests/-").into_iter().map(|tests| tests.number("number"));
    let count: f64 = counts.collect::<Result<Vec<_>>>()?.into_iter().flatten().sum();
    ensure!(
        package.cases.len() as f64 >= count.max(1.0),
        "its tests have not all been generated: run `python3 generate.py CATEGORY/NAME/info.toml` \
         at the top of its repository"
    );

    add_common_headers(package)?;
    let checker = info.text("checker").unwrap_or("checker.cpp");
    let mut checker = package.add_program(Role::Checker, checker, Protocol::Testlib)?;
    checker.time_limit_ms = Some(limit("checker's time", CHECKER_MS)?);
    let verifier = info.text("verifier").unwrap_or("verifier.cpp");
    package.config.validator = package.try_program(Role::Validator, verifier, Protocol::Testlib);
    package.config.checker = Some(checker);
    Ok(())
}

/// Copies the headers of `common`, which is in what the user gave or up to two folders above it.
fn add_common_headers(package: &mut Package) -> Result<()> {
    let origin = package.origin.canonicalize_utf8()?;
    let mut folders = origin.ancestors().take(3).map(|folder| folder.join("common"));
    let place = folders.find(|folder| folder.join("testlib.h").is_file()).unwrap_or(origin);
    let mut archive = Archive::open(&place)?;
    for entry in archive.entries.clone() {
        let path = place.join(&entry.path);
        let is_common = path.parent().and_then(Utf8Path::file_name) == Some("common");
        if is_common
            && path.extension() == Some("h")
            && let Some(name) = path.file_name()
        {
            package.sources.insert(layout::helper_in_crate(name), archive.read(&entry)?);
        }
    }
    Ok(())
}
