//! Adding cases to a problem, all of them or none.
//!
//! The files wait in a scratch folder, and then all move in while Ctrl-C is put off. Should xtask be
//! killed even then, what has arrived is a prefix of the batch, with each input before its golden,
//! and the same batch again adds just the rest.

use super::{Case, Golden, Problem, Snapshot, Workspace, cases, files, layout};
use crate::store::Store;
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use tempfile::TempDir;
use xtask_runner::interrupt;
use xtask_text::Rule;

/// The name of a file while it is copied from another file system.
const INCOMING: &str = ".incoming";

#[derive(Debug)]
pub struct Batch<'a> {
    problem: &'a Problem,
    /// The names that are taken, in lower case, since some file systems ignore case.
    names: HashSet<String>,
    /// The problem's cases and the batch's, by the digests of their inputs.
    cases: HashMap<u64, Vec<Case>>,
    staging: Utf8PathBuf,
    /// The names of the files in `staging`, in the order that they are to move in.
    staged: Vec<String>,
    // These three are held only for what their drop does, in this order.
    _scratch: TempDir,
    _lock: File,
    _store: Store,
}

/// What became of a new case. Each variant holds the name of the case that has its input.
#[derive(Debug)]
pub enum Added {
    New(String),
    /// It had this input and no golden, and gains the answer.
    Answered(String),
    Already(String),
    /// It has this input and another answer.
    Conflict(String),
}

impl<'a> Batch<'a> {
    pub fn new(workspace: &Workspace, problem: &'a Problem) -> Result<Self> {
        let store = Store::open(&workspace.target_dir)?;
        let lock = store.lock("testdata")?;
        let scratch = store.scratch_folder()?;
        let files = cases::file_names(problem)?;
        let stems = files.iter().filter_map(|file| Utf8Path::new(file.to_str()?).file_stem());
        let names = stems.map(str::to_lowercase).collect();
        let mut by_input: HashMap<u64, Vec<Case>> = HashMap::new();
        for case in cases::list(problem).cases {
            by_input
                .entry(xtask_text::digest(&plain(files::read_text(&case.input)?)))
                .or_default()
                .push(case);
        }
        let staging = scratch.path().to_owned().try_into()?;
        Ok(Self {
            problem,
            names,
            cases: by_input,
            staging,
            staged: Vec::new(),
            _scratch: scratch,
            _lock: lock,
            _store: store,
        })
    }

    /// Adds an input and its answer as `name`, or as `name-2` and so on while those are taken.
    pub fn add(&mut self, name: &str, input: &[u8], answer: Option<&[u8]>) -> Result<Added> {
        let mut comparison = self.problem.comparison();
        let staging = self.staging.clone();
        if comparison.rule == Rule::None {
            comparison.rule = Rule::TrimWhitespace;
        }
        let Some(known) = self.case_with(input)? else {
            return self.add_new(name, input, answer).map(Added::New);
        };
        let name = known.name.clone();
        match (cases::expected(known)?, answer) {
            (None, Some(answer)) => {
                let file = format!("{name}.{}", layout::ANSWER);
                known.golden = Some(Golden::Answer(staging.join(&file)));
                self.stage(file, answer)?;
                Ok(Added::Answered(name))
            }
            (Some(golden), Some(answer))
                if !comparison.accepts(&plain(golden.clone()), &plain(answer.into())) =>
            {
                Ok(Added::Conflict(name))
            }
            _ => Ok(Added::Already(name)),
        }
    }

    /// Adds a finding as the first free `stress-N`, with the reference's answer, unless a case has its input.
    pub fn add_finding(&mut self, input: &[u8], answer: Option<&[u8]>) -> Result<Added> {
        if let Some(known) = self.case_with(input)? {
            return Ok(Added::Already(known.name.clone()));
        }
        let name = self.numbered_name("stress");
        let comparison = self.problem.comparison();
        let description = Snapshot::REFERENCES_ANSWER.into();
        let digest = xtask_text::digest(input);
        let Some(snapshot) = answer
            .and_then(|answer| Snapshot::from_output(digest, answer, comparison, description))
        else {
            return self.add_new(&name, input, answer).map(Added::New);
        };
        self.add_new(&name, input, None)?;
        let input_file =
            self.problem.relative(&layout::case_file(self.problem, &name, layout::INPUT));
        self.stage(
            format!("{name}.{}", layout::SNAPSHOT),
            snapshot.render(&input_file).as_bytes(),
        )?;
        Ok(Added::New(name))
    }

    /// Marks a new case as one whose output is not judged until it has a golden.
    pub fn hold_only_to_limits(&mut self, name: &str) -> Result<()> {
        let text = "While this file is here and the case has no golden, only the limits count.\n";
        self.stage(format!("{name}.{}", layout::LIMITS_ONLY), text.as_bytes())?;
        Ok(())
    }

    /// Returns the first of `stem-1`, `stem-2` and so on that is free.
    pub fn numbered_name(&self, stem: &str) -> String {
        let mut names = (1..).map(|number| format!("{stem}-{number}"));
        names.find(|name| !self.names.contains(name)).expect("the names never end")
    }

    pub fn commit(self) -> Result<()> {
        let _guard = interrupt::defer();
        let dir = &self.problem.testdata;
        fs::create_dir_all(dir).with_context(|| format!("cannot create {dir}"))?;
        files::remove(&dir.join(INCOMING))?;
        for (done, file) in self.staged.iter().enumerate() {
            if let Err(error) = move_in(&self.staging.join(file), &dir.join(file)) {
                for moved in &self.staged[..done] {
                    files::remove(&dir.join(moved))?;
                }
                return Err(error.context(format!("cannot write {file} in {dir}")));
            }
        }
        Ok(())
    }

    fn case_with(&mut self, input: &[u8]) -> Result<Option<&mut Case>> {
        let input = plain(input.into());
        for case in self.cases.get_mut(&xtask_text::digest(&input)).into_iter().flatten() {
            if plain(files::read_text(&case.input)?) == input {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    /// Adds a case as [`Self::add`] does, even if another has its input.
    pub fn add_new(&mut self, wanted: &str, input: &[u8], answer: Option<&[u8]>) -> Result<String> {
        let is_free = |name: &String| !self.names.contains(&name.to_lowercase());
        let mut names =
            [wanted.into()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
        let name = names
            .find(|name| is_free(name) || self.is_orphan(name, answer))
            .expect("the names never end");
        let has_answer = !is_free(&name);
        let input_file = self.stage(format!("{name}.{}", layout::INPUT), input)?;
        let golden = match answer {
            Some(_) if has_answer => Some(layout::case_file(self.problem, &name, layout::ANSWER)),
            Some(answer) => Some(self.stage(format!("{name}.{}", layout::ANSWER), answer)?),
            None => None,
        };
        let case =
            Case { name: name.clone(), input: input_file, golden: golden.map(Golden::Answer) };
        self.names.insert(name.to_lowercase());
        self.cases.entry(xtask_text::digest(&plain(input.into()))).or_default().push(case);
        Ok(name)
    }

    /// Tells whether this very answer is there under this name, waiting for its input.
    fn is_orphan(&self, name: &str, answer: Option<&[u8]>) -> bool {
        let has_input = self.cases.values().flatten().any(|case| case.name == name);
        let stored = || fs::read(layout::case_file(self.problem, name, layout::ANSWER)).ok();
        !has_input && answer.is_some() && stored().as_deref() == answer
    }

    fn stage(&mut self, file: String, bytes: &[u8]) -> Result<Utf8PathBuf> {
        let path = self.staging.join(&file);
        fs::write(&path, bytes).with_context(|| format!("cannot write {path}"))?;
        self.staged.push(file);
        Ok(path)
    }
}

/// Strips from a text what depends only on how it was saved.
fn plain(bytes: Vec<u8>) -> Vec<u8> {
    let mut text = xtask_text::normalise(bytes);
    text.pop_if(|last| *last == b'\n');
    text
}

/// Moves a staged file in. It appears whole, and never in the place of another.
fn move_in(staged: &Utf8Path, path: &Utf8Path) -> Result<()> {
    if fs::hard_link(staged, path).is_ok() {
        return Ok(());
    }
    let incoming = tempfile::TempPath::try_from_path(path.with_file_name(INCOMING))?;
    fs::copy(staged, &incoming)?;
    Ok(incoming.persist_noclobber(path)?)
}
