//! A folder holds the old run, the new one, or a mark that it is mixed.

use std::fs;
use std::path::Path;

use gasmap_staging::{MARK, StagedFolder};

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn staged(path: &Path, earlier: &[&str], new: &[&str]) -> StagedFolder {
    let mut folder =
        StagedFolder::open(path, || earlier.iter().map(|name| name.to_string()).collect()).unwrap();
    new.iter().for_each(|name| folder.add(name, |out| out.write_all(b"new")).unwrap());
    folder
}

#[test]
fn a_commit_that_breaks_off_is_marked_and_the_next_run_clears_up() {
    let desk = tempfile::tempdir().unwrap();
    let path = desk.path();
    for name in ["a", "old", "mine", ".a.backup", ".mine.x7Kq2P"] {
        fs::write(path.join(name), "old").unwrap();
    }
    let folder = staged(path, &["a", "old"], &["a", "extra", "b"]);
    // Nothing can be renamed over a folder, so the commit ends there, as at a kill.
    fs::create_dir(path.join("b")).unwrap();
    assert_eq!(folder.commit().unwrap_err().path, path.join("b"));
    assert!(fs::read_to_string(path.join(MARK)).unwrap().contains("two different runs"));

    fs::remove_dir(path.join("b")).unwrap();
    fs::write(path.join(".b.x7Kq2P"), "").unwrap();
    staged(path, &[], &["a"]).commit().unwrap();
    assert_eq!(names(path), [".a.backup", ".mine.x7Kq2P", "a", "mine"]);
}

#[test]
fn nothing_is_left_of_a_folder_that_was_never_committed() {
    let desk = tempfile::tempdir().unwrap();
    drop(staged(&desk.path().join("new/deep"), &[], &["a"]));
    assert_eq!(names(desk.path()), [""; 0]);
}

#[test]
fn nothing_outside_the_folder_is_removed() {
    let desk = tempfile::tempdir().unwrap();
    fs::write(desk.path().join("outside"), "").unwrap();
    staged(&desk.path().join("out"), &["../outside"], &["a"]).commit().unwrap();
    assert_eq!(names(desk.path()), ["out", "outside"]);
}

#[test]
fn a_folder_takes_one_run_at_a_time() {
    let desk = tempfile::tempdir().unwrap();
    let path = &desk.path().join("out");
    let first = staged(path, &[], &["a"]);
    let error = StagedFolder::open(path, Vec::new).unwrap_err();
    assert!(error.problem().starts_with("another run is writing"), "{error}");
    first.commit().unwrap();
    assert_eq!(staged(path, &["a", "gone"], &["b"]).commit().unwrap(), ["a"]);
}

#[test]
fn a_file_that_came_during_the_work_is_not_replaced() {
    let desk = tempfile::tempdir().unwrap();
    let folder = staged(desk.path(), &[], &["a", "b"]);
    fs::write(desk.path().join("b"), "mine").unwrap();
    assert!(folder.commit().unwrap_err().problem().contains("would replace b,"));
    assert_eq!(names(desk.path()), ["b"]);
}
