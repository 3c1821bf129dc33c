//! The generated block at the end of a main.rs. Only this module knows these words:
//!
//! | Word | Meaning |
//! |---|---|
//! | fresh | The *fresh text* is main.rs with a block that has just been made. A file that holds it is fresh. |
//! | stale | The file holds another text, and its problem is not accepted. |
//! | frozen | The problem is accepted, so its block is the record of what was submitted. |
//! | edited | The block does not match its checksum, so to replace it may lose the user's work. |
//!
//! `verify` judges the file on disk. Every other pass is of the fresh text, which a command gets from a
//! [`Bundle`]. Its [`Rewrite`] says whether it also writes that to main.rs.

mod bundle;
mod warnings;

pub use bundle::{Bundle, FreshText};
pub use warnings::warn_of_dbg;

use crate::build::{Build, BuildMode, Builder, Source};
use crate::judge::Verdict;
use crate::report::{Evidence, Status, Terminal};
use crate::shell::xtask_command;
use crate::workspace::{Fault, Problem, ProblemStatus, files};
use anyhow::{Result, ensure};

/// Which blocks a command writes.
#[derive(Clone, Copy, Debug)]
pub enum Rewrite {
    Never,
    UnlessFrozen,
    /// A frozen one too, if the user has named its problem.
    EvenFrozenIfNamed,
}

impl Rewrite {
    pub fn allows(self, problem: &Problem) -> bool {
        match self {
            Self::Never => false,
            Self::UnlessFrozen => !is_frozen(problem),
            Self::EvenFrozenIfNamed => !is_frozen(problem) || problem.chosen_by.is_named(),
        }
    }
}

fn is_frozen(problem: &Problem) -> bool {
    problem.config.status == ProblemStatus::Accepted
}

/// What is wrong with the block of a main.rs as it is on disk.
#[derive(Debug)]
pub enum BlockFault {
    Stale(Fault),
    CannotBeMade(Fault),
}

pub fn find_fault(
    builder: &Builder,
    problem: &Problem,
    on_disk: &str,
) -> Result<Option<BlockFault>> {
    if is_frozen(problem) {
        return Ok(None);
    }
    Ok(match Bundle::new(builder, problem, on_disk.into()) {
        Ok(bundle) if bundle.is_fresh()? => None,
        Ok(_) => Some(BlockFault::Stale(Fault::new(stale_message(problem)))),
        Err(error) => Some(BlockFault::CannotBeMade(Fault::new(error))),
    })
}

/// Writes the fresh text to main.rs, if it compiles and `rewrite` allows.
pub fn update(
    builder: &Builder,
    problem: &Problem,
    rewrite: Rewrite,
    terminal: &mut Terminal,
) -> Result<Status> {
    if !rewrite.allows(problem) {
        return report_frozen(problem, terminal);
    }
    let bundle = Bundle::read(builder, problem)?;
    let Some(fresh) = compile_or_explain(&bundle, terminal)? else { return Ok(Status::Failed) };
    if bundle.is_on_disk(&fresh) {
        terminal.good("Fresh", bundle.describe(&fresh));
    }
    bundle.write(&fresh, terminal)?;
    Ok(Status::Passed)
}

/// Fails if the block is stale, or if [`update`] would fail.
pub fn check(builder: &Builder, problem: &Problem, terminal: &mut Terminal) -> Result<Status> {
    if is_frozen(problem) {
        return report_frozen(problem, terminal);
    }
    let bundle = match Bundle::new(builder, problem, files::read_source(&problem.main_rs)?) {
        Ok(bundle) => bundle,
        Err(error) => {
            terminal.fault(&format!("{error:#}"));
            return Ok(Status::Failed);
        }
    };
    let Some(fresh) = compile_or_explain(&bundle, terminal)? else { return Ok(Status::Failed) };
    if !bundle.is_on_disk(&fresh) {
        terminal.fault(&stale_message(problem));
        return Ok(Status::Failed);
    }
    terminal.good("Fresh", bundle.describe(&fresh));
    Ok(Status::Passed)
}

/// Returns the fresh text if it compiles for the judge, and else shows why it does not.
pub fn compile_or_explain(bundle: &Bundle, terminal: &mut Terminal) -> Result<Option<FreshText>> {
    let problem = bundle.problem();
    let main_rs = problem.relative(&problem.main_rs);
    let judge = &problem.profile.name;
    let fresh = bundle.compile()?;
    fresh.warn(terminal);
    if let Build::Failed(error) = &fresh.build {
        let text = format!("{main_rs} would not compile for {judge}, so it is left as it was");
        terminal.verdict(Verdict::CompileError, text);
        Evidence::of_compile_error(terminal.detail, error).print(terminal);
        return Ok(None);
    }
    if let Build::Failed(refusal) = fresh.submission(problem) {
        terminal.warn("Warning", format_args!("{judge} would refuse {main_rs}"));
        Evidence::of_compile_error(terminal.detail, &refusal).print(terminal);
    }
    Ok(Some(fresh))
}

/// Readies the block of a problem that is about to be marked accepted. One that compiles may be
/// what was submitted, so it stays even if it is stale.
pub fn freeze(builder: &Builder, problem: &Problem, terminal: &mut Terminal) -> Result<()> {
    let on_disk = files::read_source(&problem.main_rs)?;
    if builder
        .compile(problem, &Source::on_disk(on_disk.clone()), BuildMode::Submission)?
        .has_failed()
    {
        update(builder, problem, Rewrite::UnlessFrozen, terminal)?;
    } else if let Some(BlockFault::Stale(_)) = find_fault(builder, problem, &on_disk)? {
        let main_rs = problem.relative(&problem.main_rs);
        let bundle = xtask_command(["bundle", &problem.name]);
        terminal.warn(
            "Warning",
            format_args!("the block in {main_rs} is stale, and is frozen as it is"),
        );
        terminal.more(format_args!("if that is not what you submitted, run `{bundle}`"));
    }
    Ok(())
}

/// Says so if a frozen block differs from a new one, since `verify` and `test` may then disagree.
pub fn explain_if_frozen(builder: &Builder, problem: &Problem, terminal: &mut Terminal) {
    if is_frozen(problem) && Bundle::read(builder, problem).is_ok_and(|new| !new.may_be_fresh()) {
        let bundle = xtask_command(["bundle", &problem.name]);
        terminal.warn("Frozen", "main.rs keeps the block that was accepted, which `verify` judges");
        terminal.more(format_args!("`test` runs and copies a new one; `{bundle}` writes it"));
    }
}

/// Runs `hand_over` with the fresh text in the place of a frozen block, if its problem was named.
/// If that fails, the record of what was submitted is put back.
pub fn replace_if_frozen(
    builder: &Builder,
    problem: &Problem,
    terminal: &mut Terminal,
    hand_over: impl FnOnce(&mut Terminal) -> Result<Status>,
) -> Result<Status> {
    if !is_frozen(problem) || !Rewrite::EvenFrozenIfNamed.allows(problem) {
        return hand_over(terminal);
    }
    let bundle = Bundle::read(builder, problem)?;
    let fresh = bundle.compile()?;
    bundle.write(&fresh, terminal)?;
    let status = hand_over(terminal);
    if !matches!(status, Ok(Status::Passed)) && !bundle.is_on_disk(&fresh) {
        bundle.undo_write(&fresh)?;
        terminal.warn("Frozen", "main.rs has the block that was accepted again");
    }
    status
}

/// Fails unless main.rs holds the text that was tested, for a program that is about to read it.
pub fn ensure_on_disk(problem: &Problem, tested: &str) -> Result<()> {
    let is_there = files::read_source(&problem.main_rs)? == tested;
    ensure!(is_there, "main.rs was saved while it was tested; run this again");
    Ok(())
}

fn report_frozen(problem: &Problem, terminal: &mut Terminal) -> Result<Status> {
    let size = problem.measure(&files::read_source(&problem.main_rs)?);
    let main_rs = problem.relative(&problem.main_rs);
    terminal.good("Frozen", format_args!("{main_rs}, {size}, as it was accepted"));
    Ok(Status::Passed)
}

fn stale_message(problem: &Problem) -> String {
    let main_rs = problem.relative(&problem.main_rs);
    format!("the block in {main_rs} is stale: run `{}`", xtask_command(["bundle", &problem.name]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::workspace::ChosenBy;
    use ProblemStatus::{Accepted, Open, Unsolved};

    #[test]
    fn only_a_name_opens_a_frozen_block_and_only_to_some_commands() {
        let rewrites = [Rewrite::Never, Rewrite::UnlessFrozen, Rewrite::EvenFrozenIfNamed];
        for (status, chosen_by, allowed) in [
            (Open, ChosenBy::Group, [false, true, true]),
            (Unsolved, ChosenBy::Name, [false, true, true]),
            (Accepted, ChosenBy::Name, [false, false, true]),
            (Accepted, ChosenBy::Letter, [false, false, true]),
            (Accepted, ChosenBy::Group, [false; 3]),
            (Accepted, ChosenBy::LastSave, [false; 3]),
            (Accepted, ChosenBy::CurrentFolder, [false; 3]),
        ] {
            let mut problem = Problem { chosen_by, ..testing::problem("default") };
            problem.config.status = status;
            assert_eq!(
                rewrites.map(|rewrite| rewrite.allows(&problem)),
                allowed,
                "{status:?} {chosen_by:?}"
            );
        }
    }
}
