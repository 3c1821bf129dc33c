//! What can be wrong with a problem, apart from its cases' verdicts.

/// A fault fails the run, and the other problems still get their turn. Paths start at the workspace.
#[derive(Debug)]
pub enum Fault {
    StaleBlock {
        main_rs: String,
    },
    /// The block cannot be made.
    Unbundled(anyhow::Error),
    NoCases {
        testdata: String,
    },
    NoInteractor,
    /// A folder of test data belongs to no problem.
    Ownerless {
        testdata: String,
    },
    /// A golden has no input.
    Orphan {
        golden: String,
    },
    /// A file is meant as part of a case, but has the wrong name or place.
    Stray {
        file: String,
    },
    /// A file's name is not UTF-8.
    Misnamed {
        file: String,
    },
    /// The validator refuses an input.
    Illegal {
        input: String,
        message: String,
    },
    /// A file of a case cannot be read.
    Unreadable(anyhow::Error),
    /// The problem cannot be judged until its user mends something.
    SetUp(anyhow::Error),
}
