//! Says why a main.rs was not copied or sent, and how it can be all the same.

use crate::report::{Reporter, Status, Terminal};
use crate::shell::xtask_command;
use crate::workspace::Problem;

const OLD_CLIPBOARD: &str = "if the clipboard holds a solution, it is an older version";

pub fn not_copied(problem: &Problem, reporter: &mut Reporter) {
    let reason = reason(reporter).unwrap_or("only some cases were run");
    reporter.terminal.warn("Not copied", format_args!("since {reason}; {OLD_CLIPBOARD}"));
    suggest_force(problem, reporter);
}

/// The error has been printed, and may have come before any problem was chosen.
pub fn not_copied_after_error(problem: Option<&str>, terminal: &mut Terminal) {
    terminal.warn("Not copied", format_args!("since that is an error; {OLD_CLIPBOARD}"));
    if let Some(name) = problem {
        terminal.more(format_args!("if main.rs is not its cause: {}", force(name)));
    }
}

pub fn not_sent(problem: &Problem, reporter: &mut Reporter) {
    let reason = reason(reporter).unwrap_or("no case has passed with AC");
    reporter.terminal.warn("Not sent", format_args!("since {reason}"));
    suggest_force(problem, reporter);
}

/// Returns `None` if nothing has gone wrong.
fn reason(reporter: &Reporter) -> Option<&'static str> {
    if reporter.has_compile_error {
        Some("the judge would not compile it")
    } else if reporter.results.totals().faults > 0 {
        Some("it has a fault")
    } else if reporter.status > Status::Unanswered {
        Some("not every case passed")
    } else {
        None
    }
}

fn suggest_force(problem: &Problem, reporter: &mut Reporter) {
    if !reporter.has_compile_error {
        reporter.terminal.more(format_args!("to hand it over anyway: {}", force(&problem.name)));
    }
}

fn force(name: &str) -> String {
    xtask_command(["submit", name, "--force"])
}
