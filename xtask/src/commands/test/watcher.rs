//! Noticing a save. It polls, which works alike on every system and with every editor.

use super::watched::Watched;
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};
use xtask_runner::interrupt;

/// The main.rs under test is looked at this often.
const INTERVAL: Duration = Duration::from_millis(15);
/// After a look at all the other files, it rests this many times as long, up to `LONGEST_REST`.
const REST_FACTOR: u32 = 300;
const LONGEST_REST: Duration = Duration::from_secs(3);
/// An editor has finished saving once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
pub struct Watcher {
    watched: Watched,
    /// The files as the latest run found them.
    known: Mutex<Stamps>,
}

/// The time and the length of each file that exists.
type Stamps = BTreeMap<Utf8PathBuf, (SystemTime, u64)>;

impl Watcher {
    /// Watches other files. One that is new to the watcher counts as changed if it was saved since
    /// `start`. A change to one that it watched already still counts, even a removal.
    pub fn watch(&mut self, watched: Watched, start: SystemTime) {
        let watched_before = BTreeSet::from_iter(self.watched.paths());
        self.watched = watched;
        let now = self.scan();
        let since_start = start..=SystemTime::now();
        let mut known = self.known();
        known.retain(|path, _| now.contains_key(path) || !path.exists());
        for (path, (time, len)) in now {
            if !watched_before.contains(&path) && !since_start.contains(&time) {
                known.entry(path).or_insert((time, len));
            }
        }
    }

    pub fn watched(&self) -> &Watched {
        &self.watched
    }

    /// Lets us write `text` to a file without taking that for a save.
    pub fn own_write<T>(&self, path: &Utf8Path, text: &str, write: impl FnOnce() -> T) -> T {
        let mut known = self.known();
        let result = write();
        if let Some(stamp) = stamp(path)
            && fs::read(path).is_ok_and(|it| it == text.as_bytes())
        {
            known.insert(path.into(), stamp);
        }
        result
    }

    /// Waits for a save or Ctrl-C, and tells whether one came before `give_up` said so.
    pub fn wait(&self, give_up: impl Fn() -> bool) -> bool {
        let mut next_scan = Instant::now();
        while !give_up() {
            let start = Instant::now();
            let known = self.known();
            let main_rs = &self.watched.main_rs;
            if interrupt::is_pending() || known.get(main_rs) != stamp(main_rs).as_ref() {
                return true;
            }
            if start >= next_scan {
                if *known != self.scan() {
                    return true;
                }
                next_scan = start + LONGEST_REST.min(REST_FACTOR * start.elapsed());
            }
            drop(known);
            thread::park_timeout(INTERVAL);
        }
        false
    }

    /// Once the editor has finished, returns the files that it saved or removed.
    pub fn take_changes(&self) -> BTreeSet<Utf8PathBuf> {
        let mut now = self.scan();
        loop {
            thread::sleep(QUIET);
            let before = std::mem::replace(&mut now, self.scan());
            if before == now {
                break;
            }
        }
        let mut known = self.known();
        let paths = now.keys().chain(known.keys());
        let changed = paths.filter(|path| now.get(*path) != known.get(*path)).cloned().collect();
        *known = now;
        changed
    }

    fn scan(&self) -> Stamps {
        let paths = self.watched.paths().into_iter();
        paths.filter_map(|path| stamp(&path).map(|stamp| (path, stamp))).collect()
    }

    fn known(&self) -> MutexGuard<'_, Stamps> {
        self.known.lock().expect("no scan panics")
    }
}

fn stamp(path: &Utf8Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_is_renamed_during_a_run_is_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let testdata = Utf8Path::from_path(folder.path()).unwrap();
        let [kept, old, new] = ["kept.in", "old.in", "new.in"].map(|name| testdata.join(name));
        for path in [&kept, &old] {
            fs::File::create(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        let mut watched = Watched::default();
        watched.testdata = testdata.into();
        let mut watcher = Watcher::default();
        let start = SystemTime::now();
        watcher.watch(watched.clone(), start);

        fs::rename(&old, &new).unwrap();
        watcher.watch(watched, start);
        assert_eq!(watcher.take_changes(), BTreeSet::from([old, new]));
    }
}
