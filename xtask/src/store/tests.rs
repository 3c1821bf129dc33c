use super::*;
use std::time::{Duration, SystemTime};

fn utf8(folder: &TempDir) -> &Utf8Path {
    folder.path().try_into().unwrap()
}

/// Writes a file as a restored backup would be, with a time long ago.
fn restore(path: &Utf8Path, text: &str) {
    fs::write(path, text).unwrap();
    set_time(path, SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 20));
}

fn set_time(path: &Utf8Path, time: SystemTime) {
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

/// Returns the folder of a result that holds 1,000 bytes.
fn result(store: &Store, slot: &str, key: u8, files: &[&Utf8Path]) -> Utf8PathBuf {
    let make = |folder: &Utf8Path| {
        fs::write(folder.join("binary"), [0; 1000])?;
        Ok((folder.to_owned(), files.iter().map(Into::into).collect()))
    };
    store.remember(slot, key, make).unwrap()
}

#[test]
fn a_result_is_stale_once_its_key_or_the_contents_of_a_file_change() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(utf8(&folder)).unwrap();
    let file = utf8(&folder).join("source");
    let mut last = result(&store, "a", 0, &[&file]);
    for (key, text, is_stale) in
        [(0, "new", true), (0, "new", false), (0, "old", true), (1, "old", true), (1, "old", false)]
    {
        restore(&file, text);
        let next = result(&store, "a", key, &[&file]);
        assert_eq!(next != last, is_stale, "{key} {text}");
        last = next;
    }
}

#[test]
fn what_is_damaged_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(utf8(&folder)).unwrap();
    let damages: [fn(&Utf8Path); 3] = [
        |file| fs::write(file, "").unwrap(),
        |file| restore(file, &"x".repeat(1000)),
        |file| fs::remove_file(file).unwrap(),
    ];
    for damage in damages {
        let old = result(&store, "a", 0, &[]);
        damage(&old.join("binary"));
        assert_ne!(result(&store, "a", 0, &[]), old);

        let tool_folder = store.lock_cargo().unwrap();
        let [damaged, other] = ["a", "b"].map(|name| tool_folder.path.join(name));
        fs::write(&damaged, [0; 1000]).and_then(|()| fs::write(&other, "")).unwrap();
        drop(tool_folder);
        store.lock_cargo().unwrap();
        assert!(other.exists());
        damage(&damaged);
        store.lock_cargo().unwrap();
        assert!(!other.exists());
    }
}

#[test]
fn a_result_is_not_kept_if_a_file_was_saved_while_it_was_made() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(utf8(&folder)).unwrap();
    let file = utf8(&folder).join("source");
    restore(&file, "old");
    let draft = store.entry("a", 0).draft().unwrap();
    set_time(&file, SystemTime::now());
    draft.keep(&1, vec![file]);
    assert_eq!(store.entry("a", 0).get::<u8>(), None);
}

#[test]
fn only_the_last_command_to_leave_sweeps() {
    let folder = tempfile::tempdir().unwrap();
    let first = Store::open(utf8(&folder)).unwrap();
    let second = Store::open(utf8(&folder)).unwrap();
    let old = result(&first, "a", 0, &[]);
    set_time(&old.join(entry::RECORD), SystemTime::UNIX_EPOCH);
    let new = result(&second, "a", 1, &[]);
    let unfinished = second.entry("b", 0).draft().unwrap().folder;
    let abandoned = second.scratch_folder().unwrap().keep();

    drop(second);
    assert!(old.exists() && unfinished.exists() && abandoned.exists());
    drop(first);
    assert!(!old.exists() && !unfinished.exists() && !abandoned.exists());
    assert!(new.exists());
}

#[test]
fn a_full_cache_drops_what_was_used_longest_ago() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(utf8(&folder)).unwrap();
    let entries = ["a", "b", "c"].map(|slot| result(&store, slot, 0, &[]));
    for (age, entry) in [30, 20, 10].into_iter().zip(&entries) {
        set_time(&entry.join(entry::RECORD), SystemTime::now() - Duration::from_secs(age));
    }
    result(&store, "a", 0, &[]);
    sweep::cache(&store.dir.join(CACHE), 2900);
    assert_eq!(entries.map(|entry| entry.exists()), [true, false, true]);
}
