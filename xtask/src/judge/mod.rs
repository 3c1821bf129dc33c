//! From a solver and an input to an outcome. Every command judges through [`Judge::evaluate`].

mod cases;
mod checker;
mod evaluate;
mod failure;
pub mod hints;
mod interactor;
mod mistake;
pub mod multitest;
mod outcome;
pub mod panics;
pub mod parallel;
mod pool;
pub mod proposals;
mod protocol;
mod reference;
pub mod trust;
mod validator;
mod verdict;

pub use cases::CaseResult;
pub use evaluate::{Evaluation, Judge};
pub use outcome::{
    CheckerResult, Failure, HelperFailure, Mistake, NoAnswer, Outcome, OutputCheck, Panic,
};
pub use pool::Pool;
pub use reference::{Answer, HelperOutput, run_helper};
pub use validator::Validity;
pub use verdict::Verdict;
