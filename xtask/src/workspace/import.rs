//! Adding cases from elsewhere to a problem.

use crate::workspace::batch::{Added, Batch};
use crate::workspace::{Problem, Workspace};
use anyhow::Result;

#[derive(Debug)]
pub struct NewCase {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

#[derive(Debug, Default)]
pub struct Imported {
    pub added: usize,
    /// How many inputs were there with no golden, and gained one.
    pub answered: usize,
    pub already: usize,
    /// A case that was left out, and the one that has its input with another answer.
    pub conflicts: Vec<(String, String)>,
    /// The name that a case came with, and the one that it got.
    pub renamed: Vec<(String, String)>,
}

/// What becomes of a second answer for one input.
#[derive(Clone, Copy, Debug)]
pub enum Conflicts {
    Reported,
    /// Both are stored. In a package both are the judge's, and an interactor may find its secret in one.
    Kept,
}

/// Adds all of the cases to a problem, or none of them.
pub fn import(
    workspace: &Workspace,
    problem: &Problem,
    conflicts: Conflicts,
    cases: impl Iterator<Item = Result<NewCase>>,
) -> Result<Imported> {
    let mut batch = Batch::new(workspace, problem)?;
    let mut imported = Imported::default();
    for case in cases {
        let case = case?;
        let answer = case.answer.as_deref();
        let added = match (batch.add(&case.name, &case.input, answer)?, conflicts) {
            (Added::Conflict(_), Conflicts::Kept) => {
                Added::New(batch.add_new(&case.name, &case.input, answer)?)
            }
            (added, _) => added,
        };
        match added {
            Added::Already(_) => imported.already += 1,
            Added::Answered(_) => imported.answered += 1,
            Added::Conflict(known) => imported.conflicts.push((case.name, known)),
            Added::New(name) => {
                imported.added += 1;
                if name != case.name {
                    imported.renamed.push((case.name, name));
                }
            }
        }
    }
    batch.commit()?;
    Ok(imported)
}
