//! Short names, no two alike.

use std::collections::BTreeMap;

use crate::Keyword;

const MAX_WORDS: usize = 4;
const MAX_CHARACTERS: usize = 34;
/// A keyword with this share of the first one's score belongs in the name.
const WORTHY: f64 = 0.4;
const MAX_PARTS: usize = 5;

/// What a group could be called.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// The most telling first.
    pub parts: Vec<String>,
    /// How many of them the name has, unless another group's would be the same.
    pub length: usize,
}

impl Naming {
    /// A lone word gets company, and a phrase only worthy company.
    pub fn of_keywords(keywords: &[Keyword]) -> Self {
        let (mut words, mut characters) = (0, 0);
        let fits = |keyword: &&Keyword| {
            let before = words;
            (words, characters) =
                (words + keyword.words, characters + keyword.text.chars().count() + 2);
            let least = if before == 1 { WORTHY / 3.0 } else { WORTHY };
            before == 0
                || words <= MAX_WORDS
                    && characters <= MAX_CHARACTERS
                    && keyword.score >= least * keywords[0].score
        };
        Self {
            length: keywords.iter().take(3).take_while(fits).count(),
            parts: keywords.iter().map(|keyword| keyword.text.clone()).collect(),
        }
    }

    fn name(&self) -> String {
        self.parts[..self.length.min(self.parts.len())].join(", ")
    }
}

/// A name for each group, which is empty where it has no parts. Those with the same parts in any order
/// get more, and at last their numbers.
///
/// ```
/// use gasmap_describe::{Naming, distinct_names};
///
/// let naming = |parts: [&str; 2]| Naming { parts: parts.map(String::from).to_vec(), length: 1 };
/// let names = distinct_names(vec![naming(["card", "lost"]), naming(["fee", "high"]), naming(["card", "new"])]);
/// assert_eq!(names, ["card, lost", "fee", "card, new"]);
/// ```
pub fn distinct_names(mut namings: Vec<Naming>) -> Vec<String> {
    let clashes = |namings: &[Naming]| {
        let mut same: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (group, naming) in
            namings.iter().enumerate().filter(|(_, naming)| !naming.parts.is_empty())
        {
            let mut parts = Vec::from_iter(
                naming.parts.iter().take(naming.length).map(|part| part.to_lowercase()),
            );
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
    clashes(&namings).into_iter().for_each(|group| names[group] += &format!(" ({group})"));
    names
}
