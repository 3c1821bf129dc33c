//! Says, for `new` and `import`, where a problem differs from the package that it came from.

use crate::packages::Caveat;
use crate::report::words::count;
use crate::report::{Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::Problem;
use xtask_runner::confinement;

pub fn print(problem: &Problem, caveats: &[Caveat], terminal: &mut Terminal) {
    let lines = caveats.iter().map(|caveat| describe(problem, caveat));
    let (warnings, left_out): (Vec<_>, Vec<_>) = lines.partition(|(label, _)| *label == "Warning");
    for (label, text) in left_out.into_iter().chain(warnings) {
        terminal.warn(label, visible(text));
    }
}

/// Returns a caveat's label and text.
fn describe(problem: &Problem, caveat: &Caveat) -> (&'static str, String) {
    let in_crate = |path| problem.relative(&problem.dir.join(path));
    let warning = match caveat {
        Caveat::Unusable { name, why } => return ("Left out", format!("{name}: {why}")),
        Caveat::UnusedKeys { file, keys } => {
            return ("Left out", format!("in {file}: {}", keys.join(", ")));
        }
        Caveat::UnusedFiles(paths) => return ("Left out", paths.join(", ")),
        Caveat::Scored => {
            format!(
                "it is scored, and here each case only passes or fails{}",
                passing_scores(problem)
            )
        }
        Caveat::NoAnswers => {
            "it lacks answers, and has no solution that can give them here, so its \
            checker may refuse a right output: take Polygon's full package"
                .into()
        }
        Caveat::LimitsDiffer(kind) => {
            format!("its cases differ in their {kind} limits, and all get the largest")
        }
        Caveat::MissingTests(numbers) => format!(
            "it lacks {} that Polygon's full package has: {}",
            count(numbers.len(), "test"),
            ranges(numbers)
        ),
        Caveat::SamplesHaveOwnFlags => {
            "the samples are compared with the secret cases' flags".into()
        }
        Caveat::ShellChecker => {
            let add = xtask_command(["add", &problem.name, "checker"]);
            return (
                "Left out",
                format!("its checker, which is a shell command; to write one: {add}"),
            );
        }
        Caveat::MindsLineBreaks => {
            let set = xtask_command(["set", &problem.name, "compare=testlib"]);
            format!("its line breaks now count; `{set}` forgives them, and any case of yes and no")
        }
        Caveat::OneTolerance => {
            "its tolerance is now both absolute and relative, and the smaller if it had two".into()
        }
        Caveat::NoTestlib(source) => {
            let source = in_crate(source);
            format!("{source} includes testlib.h, which the package lacks: put a copy beside it")
        }
        Caveat::Program(source) => {
            let source = in_crate(source);
            let text = format!("`verify` will run the package's program {source}");
            match confinement::gap() {
                Some(gap) => format!("{text}, and this system cannot keep it from {gap}"),
                None => format!("{text}; it is confined, but can read your files"),
            }
        }
    };
    ("Warning", warning)
}

/// Returns a clause on the scores that pass, which is empty if the package does not say.
fn passing_scores(Problem { config, .. }: &Problem) -> String {
    let Some(helper) = config.checker.as_ref().or(config.interactor.as_ref()) else {
        return String::new();
    };
    if helper.full_marks.iter().all(|&mark| mark == 0.0) {
        return String::new();
    }
    let marks: Vec<String> = helper.full_marks.iter().map(f64::to_string).collect();
    format!("; a score passes if it is {} or more", marks.join(", "))
}

/// Formats ascending numbers as in "2, 4-9".
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}
