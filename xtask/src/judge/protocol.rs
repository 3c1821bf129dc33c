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
use crate::workspace::{Case, Protocol, Role};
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
    is_scored: bool,
}

/// Where the helper may write.
#[derive(Debug)]
enum Feedback {
    Testlib { output: Utf8PathBuf },
    Kattis { folder: Utf8PathBuf },
}

/// What a helper that did not break has said.
#[derive(Debug)]
enum Said {
    Verdict(Verdict),
    /// The output is legal, and has this score.
    Score(f64),
    /// The output is legal, and has less than full marks.
    Partial,
}

#[derive(Clone, Copy, Debug)]
pub struct Texts<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub answer: &'a [u8],
    /// The case that they are of, if there is one.
    pub case: Option<&'a Case>,
}

impl Call {
    pub fn new(role: Role, helper: &BuiltHelper, io_dir: &IoDir, texts: Texts) -> Result<Self> {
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
        let is_sample = texts.case.is_some_and(|case| case.name.starts_with("sample-"));
        let is_scored = !(is_sample && helper.unscored_samples);
        Ok(Self { job, role, feedback, full_marks: helper.full_marks.clone(), is_scored })
    }

    /// Reads the verdict and the message of the helper's run.
    pub fn result(&self, run: &Run) -> CheckerResult {
        let status = match run.exit {
            Exit::Status(status) if run.exceeded.is_none() => Some(status),
            _ => None,
        };
        let (said, message) = match &self.feedback {
            Feedback::Testlib { .. } => {
                (status.and_then(|status| read_testlib(status, &run.stderr)), run.stderr.clone())
            }
            Feedback::Kattis { folder } => (
                status.and_then(|status| read_kattis(status, folder)),
                kattis_message(folder, &run.stderr),
            ),
        };
        let mut failure = None;
        let mut unrated_score = None;
        let verdict = match said {
            None => {
                failure =
                    Some(failure::of(run, &self.job.limits).unwrap_or(Failure::Crash(run.exit)));
                Verdict::JudgeError
            }
            Some(Said::Verdict(Verdict::Accepted) | Said::Score(_) | Said::Partial)
                if failure::has_dead_thread(run) =>
            {
                failure = Some(Failure::ThreadPanic);
                Verdict::JudgeError
            }
            Some(Said::Verdict(verdict)) => verdict,
            Some(Said::Score(_) | Said::Partial) if !self.is_scored => Verdict::Accepted,
            Some(Said::Score(score)) if self.full_marks.is_empty() => {
                unrated_score = Some(score);
                Verdict::WrongAnswer
            }
            Some(Said::Score(score)) if is_full(score, &self.full_marks) => Verdict::Accepted,
            Some(Said::Score(_) | Said::Partial) => Verdict::WrongAnswer,
        };
        let message = message.trim().into();
        CheckerResult { role: self.role, verdict, message, failure, unrated_score }
    }

    /// Returns what an interactor wrote for the checker, which only testlib's can.
    pub fn output(&self) -> Option<Vec<u8>> {
        match &self.feedback {
            Feedback::Testlib { output } => Some(fs::read(output).unwrap_or_default()),
            Feedback::Kattis { .. } => None,
        }
    }
}

/// Reads what a testlib helper said, or returns `None` if it broke.
fn read_testlib(status: i32, stderr: &str) -> Option<Said> {
    let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
    // testlib's `_pc(n)` exits with n as its status, even if that is 0.
    if says(&format!("partially correct ({status})")) || status != 0 && says("partially correct (")
    {
        return Some(Said::Partial);
    }
    Some(match (status, points(status, stderr)) {
        (0 | 7, Some(score)) => Said::Score(score),
        (0, None) => Said::Verdict(Verdict::Accepted),
        (1 | 7, _) => Said::Verdict(Verdict::WrongAnswer),
        (2 | 4 | 8, _) => Said::Verdict(Verdict::Presentation),
        (3, _) => Said::Verdict(Verdict::JudgeError),
        _ => return None,
    })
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

fn read_kattis(status: i32, feedback: &Utf8Path) -> Option<Said> {
    let number = |file: &str| read(&feedback.join(file)).trim().parse::<f64>().ok();
    Some(match (status, number("score.txt"), number("score_multiplier.txt")) {
        (42, ..) if feedback.join("nextpass.in").exists() => Said::Verdict(Verdict::JudgeError),
        (42, _, Some(..1.0)) => Said::Partial,
        (42, Some(score), _) => Said::Score(score),
        (42, ..) => Said::Verdict(Verdict::Accepted),
        (43, ..) => Said::Verdict(Verdict::WrongAnswer),
        _ => return None,
    })
}

/// Returns true if a score is one of the full marks, or above them all.
fn is_full(score: f64, full_marks: &[f64]) -> bool {
    const ROUNDING: f64 = 1e-5;
    full_marks.iter().all(|&mark| score > mark)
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

    fn call(feedback: Feedback, full_marks: &[f64]) -> Call {
        let limits = testing::problem("default").limits().for_helper();
        let job = Job::on_streams(&Program::file(ProgramKind::Helper, "checker".into()), limits);
        Call { job, role: Role::Checker, feedback, full_marks: full_marks.into(), is_scored: true }
    }

    fn code(call: &Call, status: i32, stderr: &str) -> &'static str {
        let run = Run { exit: Exit::Status(status), stderr: stderr.into(), ..testing::run("") };
        let result = call.result(&run);
        if result.failure.is_some() { "broke" } else { result.verdict.code() }
    }

    fn testlib(status: i32, stderr: &str, full_marks: &[f64]) -> &'static str {
        code(&call(Feedback::Testlib { output: "case.out".into() }, full_marks), status, stderr)
    }

    fn kattis(status: i32, file: &str, text: &str, full_marks: &[f64]) -> &'static str {
        let temp = tempfile::tempdir().unwrap();
        fs::write(temp.path().join(file), text).unwrap();
        let folder = temp.path().to_owned().try_into().unwrap();
        code(&call(Feedback::Kattis { folder }, full_marks), status, "")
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
            (0, "thread '<unnamed>' (7) panicked at a.rs:1:1:", "broke"),
            (7, "points 1\nthread '<unnamed>' (7) panicked at a.rs:1:1:", "broke"),
            (1, "thread '<unnamed>' (7) panicked at a.rs:1:1:", "WA"),
            (0, "thread 'main' panicked at a.rs:1:1:\nand that was caught", "AC"),
        ] {
            assert_eq!(testlib(status, stderr, &[]), verdict, "{status} {stderr}");
        }
    }

    #[test]
    fn only_full_marks_are_accepted() {
        let full_marks = [1.0, 100.0 / 3.0];
        for (score, verdict) in
            [("0", "WA"), ("0.5", "WA"), ("1", "AC"), ("33", "WA"), ("33.3333", "AC"), ("40", "AC")]
        {
            let stderr = format!("points {score} for it");
            assert_eq!(testlib(7, &stderr, &full_marks), verdict, "{score}");
            assert_eq!(kattis(42, "score.txt", score, &full_marks), verdict, "{score}");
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
            (42, "score.txt", "5\n", "WA"),
            (42, "nextpass.in", "", "JE"),
        ] {
            assert_eq!(kattis(status, file, text, &[]), verdict, "{status} {file} {text}");
        }
    }

    #[test]
    fn a_helper_that_breaks_gives_je_and_the_cause() {
        let call = call(Feedback::Testlib { output: "case.out".into() }, &[]);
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
