//! A new problem from a package, and where it differs from the package.

use super::excerpt::visible;
use super::intake::{imported, next_steps};
use super::terminal::Terminal;
use super::words::count;
use crate::intake::package::{Caveat, Unpacked};
use crate::model::Problem;

pub(super) fn unpacked(
    terminal: &mut Terminal,
    Unpacked { problem, imported: cases, caveats }: &Unpacked,
) {
    let Problem { config, dir, package, .. } = problem;
    let title = visible(&config.title);
    let time = config.time_limit_ms;
    let memory = config.memory_limit_mb;
    terminal.good(
        "Created",
        format_args!("{} for {title}: {time} ms, {memory} MB", problem.relative(dir)),
    );
    imported(terminal, problem, cases);
    for caveat in caveats {
        let text = match caveat {
            Caveat::Scored => "it is scored, and here each case only passes or fails".into(),
            Caveat::NoTimeLimit => {
                format!(
                    "the package has no time limit: set it in {}",
                    problem.relative(&package.manifest_path)
                )
            }
            Caveat::MissingTests(number) => {
                format!(
                    "it lacks {} that Polygon generates; its full package has them",
                    count(*number, "test")
                )
            }
            Caveat::SamplesHaveOwnFlags => {
                "the samples are compared with the secret cases' flags".into()
            }
        };
        terminal.warn("Warning", text);
    }
    for helper in config.checker.iter().chain(&config.interactor) {
        let source = problem.relative(&dir.join(&helper.source));
        terminal.warn(
            "Warning",
            format_args!("`verify` will run the package's program {source}, with no sandbox"),
        );
    }
    next_steps(terminal, "Next", problem);
}
