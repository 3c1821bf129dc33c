//! What the tests in the process share.

use crate::judge::{Outcome, Verdict};
use crate::report::Terminal;
use crate::workspace::{Problem, ProblemConfig, Profiles, Workspace, layout};
use camino::Utf8PathBuf;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};
use tempfile::TempDir;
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
    problem_of(&workspace_at("/w".into()), judge)
}

fn problem_of(workspace: &Workspace, judge: &str) -> Problem {
    let dir = layout::new_crate(&workspace.root, "p");
    workspace.problem_in(&dir, "p", ProblemConfig::new("Title", judge)).unwrap()
}

fn workspace_at(root: Utf8PathBuf) -> Workspace {
    let profiles = Profiles::new(&Value::Null).unwrap();
    Workspace { target_dir: root.join("target"), root, packages: Vec::new(), profiles }
}

/// A workspace in a temporary folder, which is filled in without cargo.
pub struct TempWorkspace {
    pub workspace: Workspace,
    _folder: TempDir,
}

impl TempWorkspace {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned().try_into().unwrap();
        Self { workspace: workspace_at(root), _folder: folder }
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> Utf8PathBuf {
        let path = self.workspace.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Adds a problem with this table. Its main.rs is the one that was saved last.
    pub fn add(&mut self, name: &str, table: Value) {
        let main_rs = self.write(&format!("crates/{name}/src/main.rs"), "");
        let saved_at = UNIX_EPOCH + Duration::from_secs(self.workspace.packages.len() as u64);
        File::options().write(true).open(main_rs).unwrap().set_modified(saved_at).unwrap();
        let manifest = layout::manifest(&layout::new_crate(&self.workspace.root, name));
        let package = json!({
            "name": name, "id": name, "version": "0.0.0", "manifest_path": manifest,
            "dependencies": [], "targets": [], "features": {}, "metadata": {"problem": table},
        });
        self.workspace.packages.push(serde_json::from_value(package).unwrap());
    }

    /// Returns the problem `p`, whose cases are in `testdata/p`.
    pub fn problem(&self) -> Problem {
        problem_of(&self.workspace, "default")
    }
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
