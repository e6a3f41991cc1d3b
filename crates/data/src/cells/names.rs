use std::collections::{HashMap, HashSet};

/// Gives a name that comes again the ending `-1`, `-2` and so on, as scanpy does.
pub(super) fn made_unique(mut names: Vec<String>) -> Vec<String> {
    let (mut taken, mut repeats) = (HashSet::<_>::from_iter(names.clone()), HashMap::new());
    for name in &mut names {
        let count = repeats.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
        while *count > 0 {
            let other = format!("{name}-{count}");
            if taken.insert(other.clone()) {
                *name = other;
                break;
            }
            *count += 1;
        }
    }
    names
}

#[test]
fn repeated_names_get_endings_that_no_other_has() {
    let names = ["a", "b", "a", "a-1", "a"].map(String::from);
    assert_eq!(made_unique(names.into()), ["a", "b", "a-2", "a-1", "a-3"]);
}
