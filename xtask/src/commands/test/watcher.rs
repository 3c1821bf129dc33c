//! Noticing a save. It polls, which works alike on every system and with every editor.

use crate::build::Dependencies;
use crate::model::Problem;
use crate::store::Store;
use crate::workspace::{Workspace, layout};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant, SystemTime};
use walkdir::{DirEntry, WalkDir};

const INTERVAL: Duration = Duration::from_millis(10);

/// The files that a problem's verdict depends on.
#[derive(Debug)]
pub struct Watcher {
    roots: Vec<Utf8PathBuf>,
    /// The files as the latest run found them.
    known: Mutex<Stamps>,
}

type Stamps = BTreeMap<PathBuf, Stamp>;

#[derive(Debug, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
}

impl Watcher {
    pub fn new(workspace: &Workspace, problem: &Problem) -> Self {
        let roots = roots(workspace, problem);
        Self { known: Mutex::new(scan(&roots)), roots }
    }

    /// Follows the problem's libraries as they now are.
    pub fn follow(&mut self, workspace: &Workspace, problem: &Problem) {
        let roots = roots(workspace, problem);
        if roots != self.roots {
            *self = Self::new(workspace, problem);
        }
    }

    /// Lets us write a file without taking that for a save.
    pub fn own_write<E>(
        &self,
        path: &Utf8Path,
        write: impl FnOnce() -> Result<Metadata, E>,
    ) -> Result<(), E> {
        let mut known = self.known();
        known.insert(path.into(), Stamp::of(&write()?));
        Ok(())
    }

    /// Waits for a save, and tells whether one came before `give_up` said so.
    pub fn wait(&self, give_up: impl Fn() -> bool) -> bool {
        while !give_up() {
            let start = Instant::now();
            let known = self.known();
            if *known != scan(&self.roots) {
                return true;
            }
            drop(known);
            // A large library is looked at less often, and never takes more than a tenth of a core.
            thread::park_timeout(INTERVAL.max(10 * start.elapsed()));
        }
        false
    }

    /// Once the editor has finished, returns the files that it saved or removed.
    pub fn take_changes(&self) -> Vec<PathBuf> {
        let mut now = scan(&self.roots);
        loop {
            thread::sleep(INTERVAL / 2);
            let before = std::mem::replace(&mut now, scan(&self.roots));
            if before == now {
                break;
            }
        }
        let mut known = self.known();
        let paths = now.keys().chain(known.keys().filter(|path| !now.contains_key(*path)));
        let changed = paths.filter(|path| now.get(*path) != known.get(*path)).cloned().collect();
        *known = now;
        changed
    }

    fn known(&self) -> MutexGuard<'_, Stamps> {
        self.known.lock().expect("no scan panics")
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self { modified: metadata.modified().ok(), len: metadata.len() }
    }
}

/// Tells whether a change to this file calls for the workspace to be read again.
pub fn is_manifest(path: &std::path::Path) -> bool {
    path.ends_with(layout::manifest("".into()))
}

/// Lists what to watch: the profiles, the cases, the crate, and its libraries and theirs.
fn roots(workspace: &Workspace, problem: &Problem) -> Vec<Utf8PathBuf> {
    let mut roots =
        vec![layout::manifest(&workspace.root), problem.testdata.clone(), problem.dir.clone()];
    if let Ok(store) = Store::open(&workspace.target_dir) {
        roots.extend(Dependencies::of(workspace, &store, problem, &problem.profile).folders);
    }
    roots
}

fn scan(roots: &[Utf8PathBuf]) -> Stamps {
    let walk = |root| {
        WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(|it| it.depth() == 0 || !is_noise(it))
    };
    let files = roots.iter().flat_map(walk).flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some((file.path().into(), Stamp::of(&file.metadata().ok()?)))).collect()
}

/// Tells whether an editor, cargo or xtask left this beside the user's files.
fn is_noise(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_vims_probe = name == "4913";
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || name.ends_with(layout::PENDING)
        || name == "target"
        || is_vims_probe
}
