//! Words for groups of rows: keywords, a name and examples.

use data::{TextColumn, is_label_name, shortest};
use describe::{Corpus, Naming, Telling, distinct_names};
use numeric::{Observer, Rng};

use crate::Result;
use crate::input::Input;
use crate::traits::{Trait, is_prose};
use crate::wording::shortened;

/// Keywords are found among about so many rows, and at least so many of each finest group.
const SAMPLE_ROWS: usize = 40_000;
const LEAST_SAMPLE: usize = 40;
const EXAMPLES: usize = 3;
const EXAMPLE_CHARACTERS: usize = 160;
/// A second column joins a name if it tells this share of what the first does.
const WORTHY: f64 = 0.6;

/// The texts of some of the used rows.
pub(crate) struct Prose<'a> {
    columns: Vec<&'a TextColumn>,
    /// Rising.
    sample: Vec<usize>,
    pub(crate) corpus: Option<Corpus>,
}

impl<'a> Prose<'a> {
    /// `parts` are the finest groups of used rows.
    pub(crate) fn of(
        input: &Input<'a>,
        parts: &[Vec<usize>],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut columns = input.source.embedded_columns();
        if columns.is_empty() {
            let texts = input.source.texts.iter();
            columns.extend(
                texts.filter(|column| {
                    !is_label_name(&column.name) && is_prose(column, input.source)
                }),
            );
        }
        let mut prose = Self { columns, sample: Vec::new(), corpus: None };
        if prose.columns.is_empty() {
            return Ok(prose);
        }
        let mut rng = Rng::new(0);
        for rows in parts {
            let count = (rows.len() * SAMPLE_ROWS / input.rows().max(1)).max(LEAST_SAMPLE);
            prose.sample.extend(rng.sample(rows.len(), count).into_iter().map(|index| rows[index]));
        }
        prose.sample.sort_unstable();
        let texts = Vec::from_iter(
            prose.sample.iter().map(|&row| prose.text(input.prepared.rows[row], 1500, "\n")),
        );
        prose.corpus = Some(Corpus::new(&texts, observer)?);
        Ok(prose)
    }

    /// The start of each of a row's texts. The row is the data set's.
    fn text(&self, row: usize, length: usize, between: &str) -> String {
        let cells =
            self.columns.iter().map(|column| &column.cells[row]).filter(|cell| !cell.is_empty());
        Vec::from_iter(cells.map(|cell| shortened(cell, length))).join(between)
    }

    /// Some rows of the data set in words: their texts, or else their ids.
    pub(crate) fn examples(&self, input: &Input<'_>, rows: &[usize]) -> Vec<String> {
        let mut examples = Vec::new();
        for &row in rows {
            let text = if self.columns.is_empty() {
                input.source.id(row).into_owned()
            } else {
                self.text(row, EXAMPLE_CHARACTERS, ": ")
            };
            let line =
                shortened(&Vec::from_iter(text.split_whitespace()).join(" "), EXAMPLE_CHARACTERS);
            if !line.is_empty() && !examples.contains(&line) && examples.len() < EXAMPLES {
                examples.push(line);
            }
        }
        examples
    }
}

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
    let sampled = |group: &Group<'_>| {
        Vec::from_iter(group.rows.iter().filter_map(|row| prose.sample.binary_search(row).ok()))
    };
    let parents = Vec::from_iter(groups.iter().map(|group| group.parent));
    let keywords = prose
        .corpus
        .as_ref()
        .map(|corpus| corpus.keywords(&Vec::from_iter(groups.iter().map(sampled)), &parents));
    let are_words = prose.corpus.is_none()
        && input
            .source
            .ids
            .as_ref()
            .is_some_and(|ids| ids.name.starts_with("word") || ids.name.starts_with("vocab"));
    let of_group = |(index, group): (usize, &Group<'_>)| {
        if let Some(own) = keywords.as_ref().map(|all| &all[index]).filter(|own| !own.is_empty()) {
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
