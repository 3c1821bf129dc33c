//! The programs that help to judge a solver, in any of their languages.

use super::builder::Builder;
use super::{c_helper, rust_helper, source, tool};
use crate::shell::with_args;
use crate::workspace::helpers::{self, Language, Sources};
use crate::workspace::{Problem, Protocol, Role, examples, files};
use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};
use xtask_runner::{Job, Limits, Program, ProgramKind, confinement};

const PYTHON_PATH: &str = "PYTHONPATH";
const PYTHONS: [&str; 3] = ["python3", "python", "py"];

#[derive(Clone, Debug)]
pub struct BuiltHelper {
    pub program: Program,
    pub protocol: Protocol,
    /// The manifest's arguments, which follow the protocol's own.
    pub args: Vec<String>,
    pub limits: Limits,
    pub full_marks: Vec<f64>,
    pub unscored_samples: bool,
    /// What to tell the user, if it is still the example from `add`.
    pub unfitted: Option<String>,
    python_path: String,
}

impl BuiltHelper {
    /// Returns the job that runs it on streams, with the protocol's arguments and then its own.
    pub fn job(&self, args: &[String]) -> Job {
        let program = with_args(self.program.clone(), args.iter().chain(&self.args));
        let mut job = Job::on_streams(&program, self.limits);
        job.env.insert(PYTHON_PATH.into(), self.python_path.clone());
        job
    }
}

impl Builder<'_> {
    /// Builds one of a problem's helpers, or returns `None` if it has no such helper.
    pub fn helper(&self, problem: &Problem, role: Role) -> Result<Option<BuiltHelper>> {
        helpers::ensure_only_one(problem, role)?;
        let Some(helper) = helpers::find(problem, role) else { return Ok(None) };
        let name = format!("the {role} {}", problem.relative(&helper.source));
        let sources =
            Sources::read(&helper.source).with_context(|| format!("{name} is no program"))?;
        let program = match sources.language {
            Language::Rust => rust_helper::compile(self, problem, &sources.roots[0]),
            Language::C => c_helper::compile(&self.store, problem, &c_helper::C, &sources.roots),
            Language::Cpp => {
                c_helper::compile(&self.store, problem, &c_helper::CPP, &sources.roots)
            }
            Language::Python => self.python_program(&sources.roots[0]),
            Language::Scripts => self.run_build_script(&sources),
        };
        let program = program.with_context(|| format!("{name} does not compile"))?;
        if sources.language == Language::Rust && matches!(role, Role::Reference | Role::Generator) {
            for file in sources.all.iter().filter(|file| Language::of(file) == Some(Language::Rust))
            {
                let text = files::read_source(file)?;
                let hazards = source::helper_hazards(&problem.relative(file), &text);
                ensure!(hazards.is_empty(), "{name} cannot be believed\n{}", hazards.join("\n"));
            }
        }
        let mut built = BuiltHelper {
            protocol: helper.protocol,
            args: helper.args,
            full_marks: helper.full_marks,
            unscored_samples: helper.unscored_samples,
            ..self.as_helper(problem, program)?
        };
        if let Some(milliseconds) = helper.time_limit_ms {
            built.limits.time = Duration::from_millis(milliseconds.get().into());
        }
        if examples::is_still_example(&helper.source, role) {
            built.unfitted = Some(format!("{name} is still the example: fit it to the problem"));
        }
        Ok(Some(built))
    }

    /// Takes a program as a helper of `problem`, with the usual protocol and limits.
    pub fn as_helper(&self, problem: &Problem, program: Program) -> Result<BuiltHelper> {
        Ok(BuiltHelper {
            program,
            protocol: Protocol::default(),
            args: Vec::new(),
            limits: problem.limits().for_helper(),
            full_marks: Vec::new(),
            unscored_samples: false,
            unfitted: None,
            python_path: self.python_path()?,
        })
    }

    /// Returns the user's `PYTHONPATH`, with our `sitecustomize.py` first. That reaches Python
    /// however it is started, also by a `run` script or by a command that the user types.
    fn python_path(&self) -> Result<String> {
        let folder: Utf8PathBuf = self.store.remember("sitecustomize", (), |folder| {
            fs::write(folder.join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
            Ok((folder.to_owned(), Vec::new()))
        })?;
        let separator = if cfg!(windows) { ';' } else { ':' };
        Ok(match env::var(PYTHON_PATH) {
            Ok(own) if !own.is_empty() => format!("{folder}{separator}{own}"),
            _ => folder.into(),
        })
    }

    /// Calls the interpreter by its own path, since a version manager's shim can take a tenth of a second.
    fn python_program(&self, script: &Utf8Path) -> Result<Program> {
        let python = self.python.get_or_init(|| {
            let code = "import sys; assert sys.version_info[0] >= 3; print(sys.executable)";
            let ask = |name| tool::run(Command::new(name).args(["-Xutf8", "-c", code])).ok();
            Some(String::from_utf8_lossy(&PYTHONS.into_iter().find_map(ask)?).trim().into())
        });
        let python = python.as_ref().context("there is no Python: install python3")?;
        Ok(with_args(Program::file(ProgramKind::Helper, python), ["-B", script.as_str()]))
    }

    /// Copies a helper's folder and runs its `build` there, which may write whatever `run` needs.
    fn run_build_script(&self, sources: &Sources) -> Result<Program> {
        let original = &sources.roots[0];
        self.store.remember(("helper", original), &sources.all, |folder| {
            let copy = folder.join("program");
            for file in &sources.all {
                copy_executable(file, &copy.join(file.strip_prefix(original)?))?;
            }
            let build = copy.join("build");
            if build.exists() {
                let (program, args) = script_words(&build);
                let mut command = Command::new(program);
                confinement::keep_only_helper_variables(command.args(args));
                confinement::confine(&mut command, copy.as_std_path(), None);
                tool::run(&mut command)
                    .map_err(|error| anyhow!(confinement::with_hint(format!("{error:#}"))))?;
            }
            let run = copy.join("run");
            ensure!(run.exists(), "it has no `run` script, and `build` made none; write one");
            let (program, args) = script_words(&run);
            Ok((with_args(Program::file(ProgramKind::Helper, program), args), sources.all.clone()))
        })
    }
}

/// Returns the program and the argument that run a script. Windows reads no `#!` line, so there it
/// takes an `sh`, such as Git's.
fn script_words(script: &Utf8Path) -> (&Utf8Path, Option<&Utf8Path>) {
    if cfg!(windows) { ("sh".into(), Some(script)) } else { (script, None) }
}

/// Copies a file and lets anyone run it, since a zip does not keep who may.
fn copy_executable(from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    fs::copy(from, to)?;
    #[cfg(unix)]
    fs::set_permissions(to, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
