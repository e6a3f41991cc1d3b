//! What helps to clean a data set: its duplicates, its doubtful labels, and an order in which to label it.

use std::collections::{BTreeMap, HashMap};

use data::Labels;
use describe::{Cell, sample_order};
use metrics::{Doubt, label_doubts};
use neighbors::{Distinct, Duplicates, Graph, duplicates, joined, squared_distances};
use numeric::{Matrix, Observer, Rows, Selected};
use preprocess::Kind;

use crate::input::Input;
use crate::memory::MAX_SHOWN_ROWS;
use crate::scoring::usual_k;
use crate::traits::is_prose;
use crate::{Answers, Model, Result};

/// Of more rows that have no graph of neighbours, only the exact copies are sought.
const MAX_SEARCHED: usize = 100_000;
/// So many pairs of equal texts tell whether their vectors are equal too, up to this squared distance.
const TRIED_PAIRS: usize = 200;
const ROUNDING: f64 = 1e-2;
/// More classes are rather names of rows.
const MAX_CLASSES: usize = 5000;
/// Labels are judged on at most so many of the first principal components.
const MAX_AXES: usize = 128;

/// What is found for the used rows, in their order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cleaning {
    /// Groups of rows that are the same or nearly so, the largest first.
    pub duplicates: Vec<Duplicates>,
    /// Each row's turn to be labelled, from 0. Empty without clusters.
    pub sample_ranks: Vec<usize>,
    /// For each row that has a label; empty without two classes. They count as the input's labels do.
    pub doubts: Vec<Option<Doubt>>,
    /// Whether rows that are only nearly the same were sought too.
    pub(crate) is_thorough: bool,
}

/// Two labels that are taken for each other.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Confusion {
    /// The one that more of those rows have comes first.
    pub labels: [String; 2],
    /// For each, its rows that look like the other.
    pub sizes: [usize; 2],
    /// Those together, of all rows with either label.
    pub share: f64,
}

/// A text without its case, spacing and punctuation. The marks within a number stay.
fn bare(text: &str) -> String {
    let is_mark = |own: char| {
        own.is_whitespace()
            || own.is_ascii_punctuation()
            || matches!(own, '¡' | '«' | '´' | '»' | '¿' | '،' | '؟' | '।' | '\u{2000}'..='\u{206f}' | '、' | '。' | '〈'..='】' | '！'..='／' | '：'..='？')
    };
    let mut rest = text.chars().peekable();
    let mut bare = String::new();
    while let Some(own) = rest.next() {
        let is_in_number = matches!(own, '.' | ',')
            && bare.ends_with(|own: char| own.is_ascii_digit())
            && rest.peek().is_some_and(char::is_ascii_digit);
        if is_in_number || !is_mark(own) {
            bare.extend(own.to_lowercase());
        }
    }
    bare
}

/// Pairs of used rows whose texts are the same but for their form. In a table, rows with one text may well differ.
fn same_texts(
    model: &Model,
    input: &Input<'_>,
    observer: &dyn Observer,
) -> Result<Vec<[usize; 2]>> {
    let mut columns = input.source.embedded_columns();
    if columns.is_empty()
        && model.preparation().kind() == Kind::Vectors
        && input.source.pictures.is_none()
    {
        columns.extend(input.source.texts.iter().filter(|own| is_prose(own, input.source)));
    }
    if columns.is_empty() {
        return Ok(Vec::new());
    }
    let key = |&row: &usize| Vec::from_iter(columns.iter().map(|own| bare(&own.cells[row])));
    let keys = observer.map_blocks(input.rows(), 1024, |block| {
        Vec::from_iter(input.prepared.rows[block].iter().map(key))
    })?;
    let mut firsts = HashMap::new();
    let all =
        keys.iter().flatten().enumerate().filter(|own| own.1.iter().any(|own| !own.is_empty()));
    let pairs = all.map(|(row, key)| [*firsts.entry(key).or_insert(row), row]);
    let pairs = Vec::from_iter(pairs.filter(|pair| pair[0] != pair[1]));

    // Ready vectors may be of something else, such as photos with stock captions. One text then has several.
    let is_literal = |pair: &&[usize; 2]| {
        let [one, other] = pair.map(|row| input.prepared.rows[row]);
        columns.iter().all(|own| own.cells[one] == own.cells[other])
    };
    let literal = Vec::from_iter(pairs.iter().filter(is_literal).take(TRIED_PAIRS));
    let differs = |pair: &&&[usize; 2]| {
        squared_distances(input.prepared.data(), pair[0], &pair[1..])[0] > ROUNDING
    };
    let are_of_texts = !input.source.embedded.is_empty()
        || 2 * literal.iter().filter(differs).count() <= literal.len();
    Ok(if are_of_texts { pairs } else { Vec::new() })
}

/// The groups of the used rows, which are `data`, given their `neighbors`, or else of their exact copies; with those whose texts are the same.
pub(crate) fn duplicate_groups(
    (model, input): (&Model, &Input<'_>),
    data: &dyn Rows,
    neighbors: Option<&Matrix<usize>>,
    observer: &dyn Observer,
) -> Result<Vec<Duplicates>> {
    let mut pairs = same_texts(model, input, observer)?;
    let near = match neighbors {
        Some(own) => duplicates(data, own, observer)?,
        None => {
            let Distinct { rows, places, .. } = Distinct::of(data, observer)?;
            let copies = places.iter().enumerate().map(|(row, &place)| [rows[place], row]);
            pairs.extend(copies.filter(|pair| pair[0] != pair[1]));
            Vec::new()
        }
    };
    Ok(joined(data, near, &pairs))
}

impl Cleaning {
    pub(crate) fn new(
        model: &Model,
        answers: &Answers,
        input: &Input<'_>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let is_judged =
            |own: &&Labels| (2..=MAX_CLASSES.min(input.rows() / 2)).contains(&own.names.len());
        let labels = input.classes().filter(is_judged).filter(|_| input.rows() <= MAX_SHOWN_ROWS);
        let (count, mut cleaning) =
            (usual_k(input.rows()).min(input.rows().saturating_sub(1)), Self::default());
        let (whole, graph) = (input.prepared.data(), answers.kept_graph());
        cleaning.is_thorough = graph.is_some() || input.rows() <= MAX_SEARCHED;
        let is_searched = graph.is_none() && (cleaning.is_thorough || labels.is_some());
        let is_sparse = whole.sparse().is_some() && cleaning.is_thorough;
        let points = (is_searched || is_sparse || labels.is_some())
            .then(|| model.project(whole, observer))
            .transpose()?;
        let search =
            |own: &Matrix| answers.search(own, &Vec::from_iter(0..input.rows()), false, observer);
        let found = points.as_ref().filter(|_| is_searched).map(search).transpose()?;
        let nearest = |own: &Graph| own.nearest_rows(None, count, observer);
        let neighbors = graph.as_deref().or(found.as_ref()).map(nearest).transpose()?;

        let data = points.as_ref().filter(|_| is_sparse).map_or(whole, |own| own);
        let near = neighbors.as_ref().filter(|_| cleaning.is_thorough);
        cleaning.duplicates = duplicate_groups((model, input), data, near, observer)?;
        cleaning.sample_ranks = sample_ranks(model, answers, &cleaning.duplicates, observer)?;
        if let (Some(Labels { names, classes, .. }), Some(neighbors), Some(points)) =
            (labels, neighbors, points)
        {
            let points = match points.columns() > MAX_AXES {
                true => numeric::Pca::fit_observed(&points, MAX_AXES, observer)?
                    .transform_observed(&points, observer)?,
                false => points,
            };
            let classes =
                Vec::from_iter(classes.iter().map(|&own| (!names[own].is_empty()).then_some(own)));
            cleaning.doubts = label_doubts(&points, &neighbors, &classes, observer)?;
            if cleaning.doubts.iter().all(Option::is_none) {
                cleaning.doubts.clear();
            }
        }
        Ok(cleaning)
    }

    /// Each row's place among the [`duplicates`](Self::duplicates), given the count of rows.
    pub fn duplicate_numbers(&self, rows: usize) -> Vec<Option<usize>> {
        let mut numbers = vec![None; rows];
        for (number, group) in self.duplicates.iter().enumerate() {
            group.rows.iter().for_each(|&row| numbers[row] = Some(number));
        }
        numbers
    }

    /// The pairs of the input's labels whose rows most often look like each other, by falling count.
    pub fn confusions(&self, input: &Input<'_>) -> Vec<Confusion> {
        let Some(Labels { names, classes, .. }) = &input.labels else { return Vec::new() };
        let (mut sizes, mut pairs) = (vec![0; names.len()], BTreeMap::<_, [usize; 2]>::new());
        for (&class, own) in classes.iter().zip(&self.doubts) {
            sizes[class] += 1;
            if let Some(other) = own.map(|own| own.suggested).filter(|&own| own != class) {
                pairs.entry([class.min(other), class.max(other)]).or_default()
                    [usize::from(class > other)] += 1;
            }
        }
        let confusion = |(pair, counts): ([usize; 2], [usize; 2])| {
            let order = if counts[0] < counts[1] { [1, 0] } else { [0, 1] };
            let share = (counts[0] + counts[1]) as f64 / (sizes[pair[0]] + sizes[pair[1]]) as f64;
            Confusion {
                labels: order.map(|own| names[pair[own]].clone()),
                sizes: order.map(|own| counts[own]),
                share,
            }
        };
        let mut all = Vec::from_iter(pairs.into_iter().map(confusion));
        all.sort_by_key(|own| std::cmp::Reverse(own.sizes[0] + own.sizes[1]));
        all
    }
}

/// Junk, and all but one of each group of duplicates, come last.
fn sample_ranks(
    model: &Model,
    answers: &Answers,
    duplicates: &[Duplicates],
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let (Some(finest), rows) = (answers.levels().last(), answers.row_answers()) else {
        return Ok(Vec::new());
    };
    let mut is_late = Vec::from_iter(rows.iter().map(|row| row.is_junk));
    duplicates.iter().flat_map(|own| &own.rows[1..]).for_each(|&row| is_late[row] = true);
    let (late, early): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(|&row| is_late[row]);
    let mut cells = BTreeMap::<_, Vec<usize>>::new();
    for row in early {
        cells.entry((finest.cluster_of(&rows[row]), rows[row].unit)).or_default().push(row);
    }
    let cells = cells.into_iter().map(|((group, _), rows)| Cell { rows, group }).collect();
    let points =
        |rows: &[usize]| model.project(&Selected { data: answers.prepared.data(), rows }, observer);
    Ok(numeric::indices::inverse(&[sample_order(cells, &points)?, late].concat()))
}

#[cfg(test)]
mod tests {
    use super::bare;

    #[test]
    fn only_case_spacing_and_punctuation_are_dropped() {
        assert_eq!(bare("  Where’s my TOP-UP?!\n"), bare("wheres my top up"));
        assert_eq!(bare("我的卡，在哪里？"), bare("我的卡在哪里"));
        for [one, other] in [["pay 3.5 now", "pay 35 now"], ["ok 👍", "ok 👎"], ["schön", "schon"]]
        {
            assert_ne!(bare(one), bare(other));
        }
    }
}
