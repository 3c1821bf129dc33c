//! How a checker or an interactor is called, and how its end is read.
//!
//! | Protocol | Arguments | Verdict |
//! |---|---|---|
//! | testlib | `INPUT OUTPUT ANSWER` | Status 0 AC, 1 WA, 2 PE, 3 JE. The message is on stderr. |
//! | Kattis | `INPUT ANSWER FEEDBACK/`, and the output on stdin | Status 42 AC, 43 WA. The message is in the folder. |
//!
//! A testlib interactor writes OUTPUT, for the checker to read.

use super::failure;
use super::outcome::{CheckerResult, Failure};
use super::verdict::Verdict;
use crate::build::BuiltHelper;
use crate::workspace::{Protocol, Role};
use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use std::fs;
use std::path::MAIN_SEPARATOR;
use xtask_runner::{Exit, IoDir, Job, Run};

const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
const OUTPUT: &str = "case.out";

/// A helper with its arguments, whose files are in place.
#[derive(Debug)]
pub struct Call {
    pub job: Job,
    role: Role,
    feedback: Feedback,
    full_marks: Vec<f64>,
}

/// Where the helper may write.
#[derive(Debug)]
enum Feedback {
    Testlib { output: Utf8PathBuf },
    Kattis { folder: Utf8PathBuf },
}

#[derive(Debug)]
pub struct Texts<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub answer: &'a [u8],
}

impl Call {
    pub fn new(role: Role, helper: &BuiltHelper, io_dir: &IoDir, texts: &Texts) -> Result<Self> {
        let files = [(INPUT, texts.input), (ANSWER, texts.answer), (OUTPUT, texts.output)];
        let folder = io_dir.protocol_folder(&files)?;
        let [input, answer, output] = files.map(|(name, _)| folder.join(name));
        let (args, feedback) = match helper.protocol {
            Protocol::Testlib => ([input, output.clone(), answer], Feedback::Testlib { output }),
            Protocol::Kattis => {
                let folder = folder.join("feedback");
                fs::create_dir(&folder)?;
                let with_separator = format!("{folder}{MAIN_SEPARATOR}").into();
                ([input, answer, with_separator], Feedback::Kattis { folder })
            }
        };
        let job = Job { writable: Some(folder), ..helper.job(&args.map(String::from)) };
        Ok(Self { job, role, feedback, full_marks: helper.full_marks.clone() })
    }

    /// Reads the verdict and the message of the helper's run.
    pub fn result(&self, run: &Run) -> CheckerResult {
        let status = match run.exit {
            Exit::Status(status) if run.exceeded.is_none() => Some(status),
            _ => None,
        };
        let (verdict, message) = match &self.feedback {
            Feedback::Testlib { .. } => (
                status.and_then(|status| testlib_verdict(status, &run.stderr, &self.full_marks)),
                run.stderr.clone(),
            ),
            Feedback::Kattis { folder } => (
                status.and_then(|status| kattis_verdict(status, folder, &self.full_marks)),
                kattis_message(folder, &run.stderr),
            ),
        };
        let mut failure = None;
        if verdict.is_none() {
            failure = Some(failure::of(run, &self.job.limits).unwrap_or(Failure::Crash(run.exit)));
        }
        CheckerResult {
            role: self.role,
            verdict: verdict.unwrap_or(Verdict::JudgeError),
            message: message.trim().into(),
            failure,
        }
    }

    /// Returns what an interactor wrote for the checker, which only testlib's can.
    pub fn output(&self) -> Option<Vec<u8>> {
        match &self.feedback {
            Feedback::Testlib { output } => Some(fs::read(output).unwrap_or_default()),
            Feedback::Kattis { .. } => None,
        }
    }
}

/// Reads the verdict of a testlib helper, or returns `None` if it broke.
fn testlib_verdict(status: i32, stderr: &str, full_marks: &[f64]) -> Option<Verdict> {
    let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
    // testlib's `_pc(n)` exits with n as its status, even if that is 0.
    if says(&format!("partially correct ({status})")) || status != 0 && says("partially correct (")
    {
        return Some(Verdict::WrongAnswer);
    }
    // Python exits with 1 when it crashes.
    let python_signs =
        ["Traceback (most recent call last)", "SyntaxError", "IndentationError", "TabError"];
    if status != 0 && python_signs.into_iter().any(says) {
        return None;
    }
    let score = points(status, stderr);
    match status {
        0 | 7 if score.is_some_and(|score| is_full(score, full_marks)) => Some(Verdict::Accepted),
        0 if score.is_some() => Some(Verdict::WrongAnswer),
        0 => Some(Verdict::Accepted),
        1 | 7 => Some(Verdict::WrongAnswer),
        2 | 4 | 8 => Some(Verdict::Presentation),
        3 => Some(Verdict::JudgeError),
        _ => None,
    }
}

/// Returns the score that testlib's `quitp` gives, with status 7. With status 0 the line must hold
/// nothing else, since "points 1 and 2 are inside" is only a message.
fn points(status: i32, stderr: &str) -> Option<f64> {
    stderr.lines().find_map(|line| {
        let rest = line.strip_prefix("points ")?.trim();
        let number = if status == 7 { rest.split(' ').next()? } else { rest };
        number.parse().ok()
    })
}

fn kattis_verdict(status: i32, feedback: &Utf8Path, full_marks: &[f64]) -> Option<Verdict> {
    let number = |file: &str| read(&feedback.join(file)).trim().parse::<f64>().ok();
    let is_low =
        |score| if full_marks.is_empty() { score == 0.0 } else { !is_full(score, full_marks) };
    let is_partial = number("score_multiplier.txt").is_some_and(|multiplier| multiplier < 1.0)
        || number("score.txt").is_some_and(is_low);
    match status {
        42 if feedback.join("nextpass.in").exists() => Some(Verdict::JudgeError),
        42 if is_partial => Some(Verdict::WrongAnswer),
        42 => Some(Verdict::Accepted),
        43 => Some(Verdict::WrongAnswer),
        _ => None,
    }
}

/// Returns true if a score is one of the full marks, or above them all.
fn is_full(score: f64, full_marks: &[f64]) -> bool {
    const ROUNDING: f64 = 1e-5;
    let highest = full_marks.iter().copied().reduce(f64::max);
    highest.is_some_and(|highest| score > highest)
        || full_marks.iter().any(|mark| (score - mark).abs() <= ROUNDING * mark)
}

/// Returns all that a Kattis helper has said, in its feedback folder and on stderr.
fn kattis_message(feedback: &Utf8Path, stderr: &str) -> String {
    let mut parts = Vec::new();
    for (file, label) in [
        ("judgemessage.txt", ""),
        ("judgeerror.txt", ""),
        ("teammessage.txt", ""),
        ("score.txt", "score "),
        ("score_multiplier.txt", "score multiplier "),
    ] {
        let text = read(&feedback.join(file));
        if !text.trim().is_empty() {
            parts.push(format!("{label}{}", text.trim()));
        }
    }
    parts.push(stderr.trim().into());
    parts.join("\n")
}

fn read(path: &Utf8Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use xtask_runner::{Limit, Program, ProgramKind};

    fn code(verdict: Option<Verdict>) -> &'static str {
        verdict.map_or("broke", Verdict::code)
    }

    #[test]
    fn a_testlib_helper_speaks_by_its_status() {
        for (status, stderr, verdict) in [
            (0, "ok 3 numbers", "AC"),
            (1, "wrong answer", "WA"),
            (2, "", "PE"),
            (4, "", "PE"),
            (8, "unexpected eof", "PE"),
            (3, "FAIL the jury is worse", "JE"),
            (7, "points 0.5", "WA"),
            (0, "points 0.5", "WA"),
            (0, "points are all inside", "AC"),
            (0, "points 1 and 2 are inside", "AC"),
            (0, "ok\npartially correct answers are allowed", "AC"),
            (0, "partially correct (3 of them) but enough", "AC"),
            (0, "wrong answer is what the others gave", "AC"),
            (0, "partially correct (0)", "WA"),
            (3, "partially correct (3)", "WA"),
            (101, "panicked", "broke"),
            (1, "Traceback (most recent call last):", "broke"),
            (1, "  File \"a.py\"\nSyntaxError: invalid syntax", "broke"),
        ] {
            assert_eq!(code(testlib_verdict(status, stderr, &[])), verdict, "{status} {stderr}");
        }
    }

    #[test]
    fn only_full_marks_are_accepted() {
        let full_marks = [1.0, 100.0 / 3.0];
        for (score, verdict) in
            [("0", "WA"), ("0.5", "WA"), ("1", "AC"), ("33", "WA"), ("33.3333", "AC"), ("40", "AC")]
        {
            let stderr = format!("points {score} for it");
            assert_eq!(code(testlib_verdict(7, &stderr, &full_marks)), verdict, "{score}");
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("score.txt"), score).unwrap();
            let found = kattis_verdict(42, folder.path().try_into().unwrap(), &full_marks);
            assert_eq!(code(found), verdict, "{score}");
        }
    }

    #[test]
    fn a_kattis_helper_speaks_by_its_status_and_its_files() {
        for (status, file, text, verdict) in [
            (42, "judgemessage.txt", "fine", "AC"),
            (43, "judgemessage.txt", "no", "WA"),
            (0, "judgemessage.txt", "", "broke"),
            (42, "score_multiplier.txt", "0.5\n", "WA"),
            (42, "score_multiplier.txt", "1\n", "AC"),
            (42, "score.txt", "0\n", "WA"),
            (42, "nextpass.in", "", "JE"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(file), text).unwrap();
            let found = kattis_verdict(status, folder.path().try_into().unwrap(), &[]);
            assert_eq!(code(found), verdict, "{status} {file} {text}");
        }
    }

    #[test]
    fn a_helper_that_breaks_gives_je_and_the_cause() {
        let limits = testing::problem("default").limits().for_helper();
        let program = Program::file(ProgramKind::Helper, "checker".into());
        let call = Call {
            job: Job::on_streams(&program, limits),
            role: Role::Checker,
            feedback: Feedback::Testlib { output: "case.out".into() },
            full_marks: Vec::new(),
        };
        for (exit, exceeded, verdict, failure) in [
            (Exit::Status(0), None, "AC", None),
            (Exit::Status(1), None, "WA", None),
            (Exit::Status(3), None, "JE", None),
            (Exit::Status(101), None, "JE", Some("exited with status 101")),
            (Exit::Signal(9), None, "JE", Some("was killed by signal 9")),
            (Exit::Status(0), Some(Limit::Time), "JE", Some("used more than 3000 ms")),
        ] {
            let run = Run { exit, exceeded, stderr: "its words\n".into(), ..testing::run("") };
            let result = call.result(&run);
            assert_eq!((result.verdict.code(), result.message.as_str()), (verdict, "its words"));
            assert_eq!(result.failure.map(|failure| failure.to_string()).as_deref(), failure);
        }
    }
}
