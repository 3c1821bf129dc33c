//! From a solver and an input to an outcome. Every command judges through [`Judge::evaluate`].

pub mod cases;
mod checker;
mod evaluate;
mod failure;
mod hints;
mod interactor;
mod outcome;
pub mod panics;
pub mod parallel;
mod pool;
pub mod proposals;
mod protocol;
mod reference;
mod refutation;
pub mod review;
mod validator;
mod verdict;

pub use evaluate::{Evaluation, Judge};
pub use outcome::{
    CheckerResult, Damage, Failure, HelperFailure, Hint, LayoutDifference, NoAnswer, Outcome,
    Panic, ReferenceCheck, Refutation,
};
pub use pool::Pool;
pub use reference::{Answer, HelperOutput, run_helper};
pub use validator::Validity;
pub use verdict::Verdict;
