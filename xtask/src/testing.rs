//! What the tests in the process share.

use crate::judge::{Outcome, Verdict};
use crate::report::Terminal;
use crate::workspace::{Problem, ProblemConfig, Profiles, Workspace};
use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use xtask_runner::{Exit, Run, Usage};

#[derive(Clone, Default)]
struct Screen(Rc<RefCell<Vec<u8>>>);

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns all that `print` puts on either stream, without colour.
pub fn screen(print: impl FnOnce(&mut Terminal)) -> String {
    let screen = Screen::default();
    print(&mut Terminal::new(screen.clone(), screen.clone()));
    console::strip_ansi_codes(str::from_utf8(&screen.0.borrow()).unwrap()).into()
}

/// Returns the problem `p` of a workspace that is on no disk.
pub fn problem(judge: &str) -> Problem {
    let workspace = Workspace {
        root: "/w".into(),
        target_dir: "/w/target".into(),
        packages: Vec::new(),
        profiles: Profiles::new(&serde_json::Value::Null).unwrap(),
    };
    workspace.problem_in("/w/crates/p".into(), "p", ProblemConfig::new("Title", judge)).unwrap()
}

/// Returns a run that printed this and ended well.
pub fn run(output: &str) -> Run {
    Run {
        exit: Exit::Status(0),
        usage: Usage::default(),
        exceeded: None,
        stdout: output.into(),
        interaction: None,
        missing_file: None,
        stderr: String::new(),
    }
}

/// Returns a WA.
pub fn outcome(input: &str, answer: &str, output: &str) -> Outcome {
    let outcome = Outcome::new(input.into(), Some(answer.into()), run(output), None);
    Outcome { verdict: Verdict::WrongAnswer, ..outcome }
}
