//! Short names, no two alike.

use std::collections::BTreeMap;

pub(crate) const MAX_PARTS: usize = 8;
/// A name that holds for fewer rows lists only the largest parts of its group, and ends in `…`.
const MOST_ROWS: f64 = 0.5;

/// What a group could be called.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// The most telling first, each with the share of the group that a name up to it holds for.
    pub parts: Vec<(String, f64)>,
    /// How many of them the name has, unless another group's would be the same.
    pub length: usize,
    /// Whether more parts would add rows, so that a name may trail off.
    pub is_list: bool,
}

impl Naming {
    /// The parts of the name.
    pub fn chosen(&self) -> &[(String, f64)] {
        &self.parts[..self.length.min(self.parts.len())]
    }

    /// The name and its coverage, if it has parts.
    fn name(&self) -> Option<(String, f64)> {
        let coverage = self.chosen().last()?.1;
        let end = if self.is_list && coverage < MOST_ROWS { "…" } else { "" };
        let parts = Vec::from_iter(self.chosen().iter().map(|part| &*part.0));
        Some((parts.join(", ") + end, coverage))
    }
}

/// Each group's name and coverage. Those with the same parts in any order get more, and at last their numbers.
///
/// ```
/// use gasmap_describe::{Naming, distinct_names};
///
/// let naming = |first: &str, second: &str| Naming { parts: vec![(first.into(), 0.7), (second.into(), 0.9)], length: 1, is_list: true };
/// let names = distinct_names(vec![naming("card", "lost"), naming("fee", "high"), naming("card", "new")]);
/// assert_eq!(names[..2], [Some(("card, lost".into(), 0.9)), Some(("fee".into(), 0.7))]);
/// ```
pub fn distinct_names(mut namings: Vec<Naming>) -> Vec<Option<(String, f64)>> {
    let clashes = |namings: &[Naming]| {
        let mut same: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (group, naming) in namings.iter().enumerate().filter(|own| !own.1.chosen().is_empty()) {
            let mut parts = Vec::from_iter(naming.chosen().iter().map(|own| own.0.to_lowercase()));
            parts.sort_unstable();
            same.entry(parts).or_default().push(group);
        }
        Vec::from_iter(same.into_values().filter(|groups| groups.len() > 1).flatten())
    };
    for _ in 1..MAX_PARTS {
        clashes(&namings)
            .into_iter()
            .for_each(|group| namings[group].length = MAX_PARTS.min(namings[group].length + 1));
    }
    let mut names = Vec::from_iter(namings.iter().map(Naming::name));
    for group in clashes(&namings) {
        names[group].iter_mut().for_each(|own| own.0 += &format!(" ({group})"));
    }
    names
}
