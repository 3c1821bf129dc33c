//! The ways in which a solver is built, and rustc's flags for each.

use super::diagnostics;
use super::rustc::Rustc;
use crate::workspace::{Problem, without_flags};
use cargo_metadata::Edition;
use xtask_runner::ProgramKind;

const OVERFLOW_CHECKS: [&str; 2] = ["-Coverflow-checks", "-Clto=off"];
/// Bitcode serves only `lto`, and the usual 256 units would take longer to write than they save.
const INCREMENTAL: [&str; 3] = ["-Cincremental=cache", "-Cembed-bitcode=no", "-Ccodegen-units=8"];
const BACKTRACE: [&str; 2] = ["-Cdebuginfo=1", "-Cstrip=none"];

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum BuildMode {
    /// The whole file, with the judge's flags. No other build gives a pass.
    Submission,
    /// The user's own lines against the libraries as crates, as the editor sees them. It has overflow
    /// checks and debug assertions, and is incremental and unoptimised, so it is ready first.
    First,
    /// The first build with a backtrace, which takes longer to link.
    FirstWithBacktrace,
    /// The submission with those checks and a backtrace, for a case that is too much for the first build.
    Checked,
    /// The checked build with no debug assertions, for when those are too slow or do not compile.
    OverflowChecked,
}

impl BuildMode {
    /// Tells whether the libraries are crates, and the block is left out.
    pub(super) fn is_against_crates(self) -> bool {
        self.program_kind() == ProgramKind::FirstBuild
    }

    pub(super) fn program_kind(self) -> ProgramKind {
        match self {
            Self::Submission => ProgramKind::Submission,
            Self::First | Self::FirstWithBacktrace => ProgramKind::FirstBuild,
            Self::Checked | Self::OverflowChecked => ProgramKind::Checked,
        }
    }

    /// Lists the judge's flags and then our own. Of two values for an option, the later wins.
    pub(super) fn flags(
        self,
        rustc: &Rustc,
        problem: &Problem,
        crate_edition: Edition,
    ) -> Vec<String> {
        let mut flags = diagnostics::judge_flags(&problem.profile);
        let mut own = vec![diagnostics::AS_JSON];
        // If the judge links `std` dynamically, the program must find it with no `LD_LIBRARY_PATH`.
        // Other programs get no search path, since glibc crashes a static one that has it.
        if flags.iter().any(|flag| flag.contains("prefer-dynamic")) {
            own.push("-Crpath");
        }
        if self.is_against_crates() {
            flags = without_flags(&flags, &["--edition"]);
            flags.push(format!("--edition={crate_edition}"));
            own.extend(["-Copt-level=0", "-Cdebug-assertions", diagnostics::IN_COLOUR]);
        }
        if self != Self::Submission {
            own.extend(OVERFLOW_CHECKS);
        }
        match self {
            Self::Submission => {}
            Self::First => own.extend(INCREMENTAL),
            Self::FirstWithBacktrace | Self::OverflowChecked => own.extend(BACKTRACE),
            Self::Checked => own.extend(BACKTRACE.into_iter().chain(["-Cdebug-assertions"])),
        }
        flags.extend(rustc.link_flags(problem.limits().for_build(self.program_kind()).stack));
        flags.extend(own.into_iter().map(String::from));
        flags
    }
}
