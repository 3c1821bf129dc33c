//! The libraries that a solver links to.

use super::builder::Builder;
use super::cargo::{EmptyPackage, Purpose};
use super::libraries::{self, Libraries};
use super::source::{self, judge_crates_named};
use crate::workspace::{JudgeCrate, Problem, Profile};
use anyhow::{Context, Result};

/// Builds the judge's crates that a submission needs.
pub(super) fn of_judge(builder: &Builder, problem: &Problem, source: &str) -> Result<Libraries> {
    let crates = judge_crates_for(builder, problem, source);
    if crates.is_empty() {
        return Ok(Libraries::default());
    }
    build_judge_crates(builder, &problem.profile, &crates, &Purpose::Submission)
}

/// Builds all the libraries of the first build: the judge's crates, and the problem's other
/// dependencies. The inner error is cargo's report on one that does not compile.
pub(super) fn of_first_build(
    builder: &Builder,
    problem: &Problem,
    source: &str,
) -> Result<Result<Libraries, String>> {
    if source::possible_crates(xtask_bundler::crates_named(source)).is_empty() {
        return Ok(Ok(Libraries::default()));
    }
    let judge = &problem.profile;
    let own = builder.workspace.package(problem);
    let is_bundled = |dependency: &_| !judge.crates.serves(own, dependency);
    let mut package = EmptyPackage::with_some_of(&problem.root, own, is_bundled);
    package.add_judge_crates(&judge_crates_for(builder, problem, source));
    let purpose = Purpose::first_build(judge);
    libraries::try_build(&builder.store, &builder.solver_rustc, package, &purpose)
}

/// Builds some of a judge's crates ahead of time, so that no build of a solver waits long for them.
pub fn prebuild(builder: &Builder, judge: &Profile, crates: &[&JudgeCrate]) -> Result<()> {
    for purpose in [Purpose::first_build(judge), Purpose::Submission] {
        build_judge_crates(builder, judge, crates, &purpose)?;
    }
    Ok(())
}

fn build_judge_crates(
    builder: &Builder,
    judge: &Profile,
    crates: &[&JudgeCrate],
    purpose: &Purpose,
) -> Result<Libraries> {
    let package = EmptyPackage::with_judge_crates(&builder.workspace.root, crates);
    libraries::build(&builder.store, &builder.solver_rustc, package, purpose)
        .with_context(|| format!("cannot build {}'s version of {}", judge.name, names(crates)))
}

/// Lists the judge's crates for a file: none if it names none, and else also those that its package
/// depends on. So the problems that start from one template share a build, whatever each uses.
fn judge_crates_for<'a>(
    builder: &Builder,
    problem: &'a Problem,
    source: &str,
) -> Vec<&'a JudgeCrate> {
    let judge = &problem.profile;
    let named = judge_crates_named(judge, source);
    if named.is_empty() {
        return named;
    }
    let package = builder.workspace.package(problem);
    let is_needed = |krate: &&JudgeCrate| {
        named.iter().any(|other| other.key == krate.key) || krate.is_declared_by(package)
    };
    judge.crates.all().iter().filter(is_needed).collect()
}

pub fn names(crates: &[&JudgeCrate]) -> String {
    crates.iter().map(|krate| krate.key.as_str()).collect::<Vec<_>>().join(", ")
}
