//! The rows' texts, as keywords and examples need them.

use data::{TextColumn, is_label_name};
use describe::{Corpus, Covering, Keyword};
use numeric::Observer;
use prose::{Cleaning, Languages};

use crate::input::Input;
use crate::sampling::stratified;
use crate::traits::is_prose;
use crate::wording::shortened;
use crate::{Model, Result};

/// Keywords are found among about so many rows.
const SAMPLE_ROWS: usize = 40_000;
/// So much of a cell is cleaned, and so much of what is left counts.
const CELL_BYTES: usize = 50_000;
const CELL_CHARACTERS: usize = 1500;
pub(crate) const EXAMPLES: usize = 3;
const EXAMPLE_CHARACTERS: usize = 160;
/// A group is named in the first language that so many of its texts are in, and one in so many.
const ENOUGH: (usize, usize) = (4, 8);

/// Some of the sampled texts.
struct Part {
    /// Of the used rows, rising.
    rows: Vec<usize>,
    corpus: Corpus,
}

/// The texts of some of the used rows.
pub(crate) struct Prose<'a> {
    columns: Vec<&'a TextColumn>,
    cleaning: Option<Cleaning>,
    /// All texts; then, if they have several languages, those of each in the order of preference.
    parts: Vec<Part>,
}

fn start(cell: &str) -> &str {
    &cell[..cell.floor_char_boundary(CELL_BYTES)]
}

/// The most common one comes first, but English does wherever it is half as common.
fn by_preference(languages: &Languages) -> Vec<usize> {
    let shares = languages.shares();
    let mut order = Vec::from_iter(0..shares.len());
    order.sort_by_key(|&own| {
        !shares.get(own).is_some_and(|own| own.0 == "English" && 2.0 * own.1 >= shares[0].1)
    });
    order
}

impl<'a> Prose<'a> {
    /// `groups` are the finest groups of used rows.
    pub(crate) fn of(
        model: &Model,
        input: &Input<'a>,
        groups: &[Vec<usize>],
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
        if columns.is_empty() {
            return Ok(Self { columns, cleaning: None, parts: Vec::new() });
        }
        let sample = Vec::from_iter(stratified(groups, SAMPLE_ROWS).into_iter().map(|own| own.0));
        let cells = |row: usize| {
            columns.iter().map(move |column| start(&column.cells[input.prepared.rows[row]]))
        };
        let cleaning = match model.embedder().and_then(|embedder| embedder.texts.as_ref()) {
            Some(recipe) => recipe.cleaning.clone(),
            None => Cleaning::learn(&Vec::from_iter(sample.iter().flat_map(|&row| cells(row)))),
        };
        let text = |&row: &usize| {
            let cleaned = Vec::from_iter(cells(row).map(|cell| cleaning.clean(cell)));
            let joined = |parts: Vec<&str>| {
                let parts = parts.into_iter().filter(|own| !own.is_empty());
                Vec::from_iter(parts.map(|own| shortened(own, CELL_CHARACTERS))).join("\n")
            };
            (
                joined(cleaned.iter().map(|own| &*own.text).collect()),
                joined(cleaned.iter().filter_map(|own| own.context.as_deref()).collect()),
            )
        };
        let texts = observer
            .map_blocks(sample.len(), 64, |block| Vec::from_iter(sample[block].iter().map(text)))?
            .concat();
        let telling = Vec::from_iter(
            texts
                .iter()
                .map(|(own, context)| if own.len() > context.len() { own } else { context }),
        );
        let barred = Vec::from_iter(model.stop_words.iter().map(String::as_str));
        let part = |those: Vec<usize>| {
            let (own, context): (Vec<&str>, Vec<&str>) =
                those.iter().map(|&text| (&*texts[text].0, &*texts[text].1)).unzip();
            let corpus = Corpus::in_context(&own, &context, &barred, observer)?;
            Ok(Part { rows: those.iter().map(|&text| sample[text]).collect(), corpus })
        };
        let (languages, mut choices) =
            (Languages::of(&telling), vec![Vec::from_iter(0..texts.len())]);
        if let order @ [_, _, ..] = &by_preference(&languages)[..] {
            let own = Vec::from_iter(telling.iter().map(|text| languages.of_text(text)));
            let in_it = |&language: &usize| {
                (0..texts.len()).filter(|&text| own[text] == Some(language)).collect()
            };
            choices.extend(order.iter().map(in_it));
        }
        let parts = choices.into_iter().map(part).collect::<Result<_>>()?;
        Ok(Self { columns, cleaning: Some(cleaning), parts })
    }

    /// Each group's keywords and name, all in one language. Its bearers are used rows.
    pub(crate) fn describe(
        &self,
        groups: &[&[usize]],
        parents: &[usize],
    ) -> Vec<(Vec<Keyword>, Covering)> {
        let of_part = |part: &Part| {
            let sampled = |rows: &&[usize]| {
                Vec::from_iter(rows.iter().filter_map(|row| part.rows.binary_search(row).ok()))
            };
            let members = Vec::from_iter(groups.iter().map(sampled));
            let mut found = part.corpus.describe(&members, parents);
            found
                .iter_mut()
                .flat_map(|own| &mut own.1.bearers)
                .for_each(|own| *own = part.rows[*own]);
            Vec::from_iter(members.iter().map(Vec::len).zip(found))
        };
        let found = Vec::from_iter(self.parts.iter().map(of_part));
        let choose = |group: usize| {
            let (of_all, each) = found.split_first()?;
            let own = each.iter().map(|part| &part[group]).filter(|own| !own.1.0.is_empty());
            let all: usize = own.clone().map(|own| own.0).sum();
            let enough = own.clone().find(|own| own.0 >= ENOUGH.0 && ENOUGH.1 * own.0 >= all);
            // A group that has a language to itself stands out only among all texts.
            Some(enough.or(own.rev().max_by_key(|own| own.0)).unwrap_or(&of_all[group]).1.clone())
        };
        (0..groups.len()).map(|group| choose(group).unwrap_or_default()).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// The words of the texts' languages that say nothing.
    pub(crate) fn empty_words(&self) -> Vec<&'static str> {
        let words = self.parts.iter().flat_map(|part| part.corpus.empty_words());
        std::collections::BTreeSet::from_iter(words).into_iter().collect()
    }

    /// A cell as it is written, from where its own words start.
    fn excerpt(&self, cell: &str) -> String {
        let cell = start(cell).trim();
        let own = self.cleaning.as_ref().map_or(cell.into(), |cleaning| cleaning.clean(cell).text);
        let find = |bytes: usize| cell.find(&own[..own.floor_char_boundary(bytes)]);
        let from = [EXAMPLE_CHARACTERS, 40, 10].into_iter().find_map(find).unwrap_or(0);
        // An opening of a few words is no harm to read.
        let from = if from < 40 && !cell[..from].contains('<') { 0 } else { from };
        let to = if cell[from..].starts_with(&*own) { from + own.len() } else { cell.len() };
        let lead = if from > 0 { "…" } else { "" };
        format!("{lead}{}", shortened(&cell[from..to], EXAMPLE_CHARACTERS))
    }

    /// Some rows of the data set in words: their texts, or else their ids.
    pub(crate) fn examples(&self, input: &Input<'_>, rows: &[usize]) -> Vec<String> {
        let mut examples = Vec::new();
        for &row in rows {
            let cells = self
                .columns
                .iter()
                .map(|column| &column.cells[row])
                .filter(|cell| !cell.is_empty());
            let text = match self.columns.is_empty() {
                true => input.source.id(row).into_owned(),
                false => Vec::from_iter(cells.map(|cell| self.excerpt(cell))).join(": "),
            };
            let line =
                shortened(&Vec::from_iter(text.split_whitespace()).join(" "), EXAMPLE_CHARACTERS);
            if !line.is_empty() && !examples.contains(&line) {
                examples.push(line);
            }
            if examples.len() == EXAMPLES {
                break;
            }
        }
        examples
    }
}
