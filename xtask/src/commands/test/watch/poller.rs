//! Noticing a save. It polls, which works alike on every system and with every editor.

use super::list::WatchList;
use crate::workspace::{files, layout};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::{BTreeSet, HashMap};
use std::thread;
use std::time::{Duration, Instant, SystemTime};
use xtask_runner::{CancelToken, interrupt};

/// The main.rs under test is looked at this often.
const INTERVAL: Duration = Duration::from_millis(5);
/// After a look at all the other files, it rests this many times as long, up to `LONGEST_REST`.
const REST_FACTOR: u32 = 300;
const LONGEST_REST: Duration = Duration::from_secs(3);
/// An editor has finished saving once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
pub struct Poller {
    list: WatchList,
    /// The files that exist, as the latest run found them.
    known: HashMap<Utf8PathBuf, Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    saved_at: SystemTime,
    /// `None` for a main.rs. A new block changes its length and not its time, and is no save.
    len: Option<u64>,
}

impl Poller {
    /// Replaces the list of files, without missing a save that was made since `start`.
    pub fn watch(&mut self, list: WatchList, start: SystemTime) {
        let listed_before = BTreeSet::from_iter(self.list.paths());
        self.list = list;
        let now = self.scan();
        let since_start = start..=SystemTime::now();
        // A file that has gone stays known, so that its removal counts as a change.
        self.known.retain(|path, _| now.contains_key(path) || !path.exists());
        for (path, stamp) in now {
            if !listed_before.contains(&path) && !since_start.contains(&stamp.saved_at) {
                self.known.entry(path).or_insert(stamp);
            }
        }
    }

    pub fn list(&self) -> &WatchList {
        &self.list
    }

    /// Waits for a save or a signal, and tells whether one came before `cancel` was cancelled.
    pub fn wait(&self, cancel: &CancelToken) -> bool {
        let waiter = thread::current();
        cancel.on_cancel(move || waiter.unpark());
        let main_rs = &self.list.main_rs;
        let mut next_scan = Instant::now();
        while !cancel.is_cancelled() {
            let start = Instant::now();
            if interrupt::is_pending() || self.known.get(main_rs) != Stamp::of(main_rs).as_ref() {
                return true;
            }
            if start >= next_scan {
                if self.has_changes() {
                    return true;
                }
                next_scan = start + LONGEST_REST.min(REST_FACTOR * start.elapsed());
            }
            thread::park_timeout(INTERVAL);
        }
        false
    }

    pub fn has_changes(&self) -> bool {
        self.known != self.scan()
    }

    /// Once the editor has finished, returns the files that it saved or removed.
    pub fn take_changes(&mut self) -> BTreeSet<Utf8PathBuf> {
        let mut now = self.scan();
        loop {
            thread::sleep(QUIET);
            let before = std::mem::replace(&mut now, self.scan());
            if before == now {
                break;
            }
        }
        let paths = now.keys().chain(self.known.keys());
        let changed =
            paths.filter(|path| now.get(*path) != self.known.get(*path)).cloned().collect();
        self.known = now;
        changed
    }

    /// Takes a file as it is now, so that no change until now counts as a save.
    pub fn accept(&mut self, path: &Utf8Path) {
        self.known.extend(Stamp::of(path).map(|stamp| (path.into(), stamp)));
    }

    pub fn was_saved_alone(&self, path: &Utf8Path, within: Duration) -> bool {
        let saved_at = self.known.get(path).map(|stamp| stamp.saved_at);
        let mut others = self.known.iter().filter(|(other, _)| *other != path);
        !others.any(|(_, stamp)| files::are_within(within, saved_at, Some(stamp.saved_at)))
    }

    fn scan(&self) -> HashMap<Utf8PathBuf, Stamp> {
        let paths = self.list.paths().into_iter();
        paths.filter_map(|path| Stamp::of(&path).map(|stamp| (path, stamp))).collect()
    }
}

impl Stamp {
    fn of(path: &Utf8Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let len = if layout::is_main_rs(path) { None } else { Some(metadata.len()) };
        Some(Self { saved_at: metadata.modified().ok()?, len })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::workspace::Problem;
    use std::fs::{self, File};

    #[test]
    fn a_rename_during_a_run_is_a_change_and_a_new_block_is_none() {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap();
        let [main_rs, kept, old, new] =
            ["src/main.rs", "kept.in", "old.in", "new.in"].map(|name| root.join(name));
        fs::create_dir(root.join("src")).unwrap();
        for path in [&main_rs, &kept, &old] {
            File::create(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        let mut list = WatchList::default();
        let problem = testing::problem("default");
        list.add_problem(&Problem { main_rs: main_rs.clone(), testdata: root.into(), ..problem });
        let mut poller = Poller::default();
        let start = SystemTime::now();
        poller.watch(list.clone(), start);

        fs::rename(&old, &new).unwrap();
        files::replace_keeping_time(&main_rs, "", "a block").unwrap();
        poller.watch(list, start);
        assert_eq!(poller.take_changes(), BTreeSet::from([old, new]));
        fs::write(&main_rs, "a saved").unwrap();
        assert_eq!(poller.take_changes(), BTreeSet::from([main_rs]));
    }
}
