//! Words for groups of rows: keywords, a name and examples.

use data::shortest;
use describe::{Keyword, Naming, Telling, distinct_names};

use crate::input::Input;
use crate::row_texts::{EXAMPLES, Prose};
use crate::traits::Trait;
use crate::wording::shortened;

/// A second column joins a name if it tells this share of what the first does.
const WORTHY: f64 = 0.6;
/// The score of a word that half a group has, and a fifth of the other texts. One with less must not name what columns made.
const BEYOND_CHANCE: f64 = 0.7;
const GENES_IN_NAME: usize = 3;

/// One group, as far as it is known before it has words.
pub(crate) struct Group<'a> {
    /// Of the used rows.
    pub(crate) rows: Vec<usize>,
    pub(crate) parent: usize,
    pub(crate) telling: &'a [Telling],
    pub(crate) examples: &'a [String],
}

/// A mean, with the digits that show its difference.
fn figure(found: &Telling) -> String {
    let gap = (found.mean - found.mean_elsewhere)
        .abs()
        .max(found.mean.abs() * if found.is_middle { 1.0 } else { 1e-9 });
    let digits = (libm::log10(found.mean.abs() / gap).ceil().max(0.0) + 2.0).min(12.0) as usize;
    let mean = if found.mean.abs() < 1e-5 * gap { 0.0 } else { found.mean };
    shortest(format!("{mean:.digits$e}").parse().unwrap_or(mean))
}

/// A telling column as a part of a name, and with its value as a keyword.
fn in_words(found: &Telling, traits: &[Trait]) -> (String, String) {
    let own = &traits[found.column];
    // Only all rows are 100%.
    let percent =
        |share: f64| if share > 1.0 - 1e-5 { 100.0 } else { (100.0 * share).round().min(99.0) };
    if own.is_flag && own.name().parse::<u64>().is_err() {
        let (word, share) =
            if found.difference > 0.0 { ("", found.mean) } else { ("not ", 1.0 - found.mean) };
        // A flag that most rows lack may still be more common than elsewhere.
        let part = format!(
            "{}{word}{}",
            if share < 0.5 { "often " } else { "" },
            shortened(own.name(), 40)
        );
        return (part.clone(), format!("{part} ({}%)", percent(share)));
    }
    let Some(category) = own.category() else {
        let side = if found.is_middle {
            "medium"
        } else if found.difference > 0.0 {
            "high"
        } else {
            "low"
        };
        let kind = if own.name().parse::<u64>().is_ok() { "column " } else { "" };
        let part = format!("{side} {kind}{}", shortened(own.name(), 40));
        return (part.clone(), format!("{part} ({})", figure(found)));
    };
    let full = format!("{}: {}", own.name(), shortened(category, 40));
    let speaks = category.chars().filter(|letter| letter.is_alphabetic()).count() > 3
        && category.parse::<bool>().is_err()
        && traits.iter().filter(|other| other.category() == Some(category)).count() == 1;
    (
        if speaks { shortened(category, 40) } else { full.clone() },
        format!("{full} ({}%)", percent(found.mean)),
    )
}

/// Each group's name, which is empty if nothing can be said of it, and its keywords.
pub(crate) fn name(
    groups: &[Group<'_>],
    prose: &Prose<'_>,
    traits: &[Trait],
    input: &Input<'_>,
) -> Vec<(String, Vec<String>)> {
    let (rows, parents): (Vec<_>, Vec<_>) =
        groups.iter().map(|own| (&own.rows[..], own.parent)).unzip();
    let keywords = prose.keywords(&rows, &parents);
    let are_words = keywords.is_none()
        && input
            .source
            .ids
            .as_ref()
            .is_some_and(|ids| ids.name.starts_with("word") || ids.name.starts_with("vocab"));
    let of_group = |(index, group): (usize, &Group<'_>)| {
        if group.telling.first().is_some_and(|found| traits[found.column].gene().is_some()) {
            let word = |found: &Telling| match shortened(traits[found.column].name(), 40) {
                name if name.parse::<u64>().is_ok() => format!("column {name}"),
                name => name,
            };
            let parts = Vec::from_iter(group.telling.iter().map(word));
            return (Naming { parts: parts.clone(), length: GENES_IN_NAME }, parts);
        }
        let is_by_columns = group.telling.iter().any(|found| traits[found.column].is_clustered());
        let tells =
            |first: &Keyword| !is_by_columns || first.score >= BEYOND_CHANCE * first.words as f64;
        if let Some(own) =
            keywords.as_ref().map(|all| &all[index]).filter(|own| own.first().is_some_and(tells))
        {
            let naming = Naming::of_keywords(own);
            return (naming.clone(), naming.parts);
        }
        if are_words {
            return (
                Naming { parts: group.examples.to_vec(), length: EXAMPLES },
                group.examples.to_vec(),
            );
        }
        let (parts, keywords) = group.telling.iter().map(|found| in_words(found, traits)).unzip();
        let strength = |found: &Telling| if found.is_middle { 1.0 } else { found.difference.abs() };
        let is_worthy = |found: &&Telling| strength(found) >= WORTHY * strength(&group.telling[0]);
        (
            Naming { parts, length: group.telling.iter().take(2).take_while(is_worthy).count() },
            keywords,
        )
    };
    let (namings, keywords): (Vec<_>, Vec<_>) = groups.iter().enumerate().map(of_group).unzip();
    distinct_names(namings).into_iter().zip(keywords).collect()
}
