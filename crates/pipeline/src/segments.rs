//! Groups of a table's rows, told by conditions on its columns.

use describe::{Column, Condition, LEAST_RECALL, Naming, Search, Table};
use numeric::{Observer, Result};

use crate::conditions::Subject;
use crate::input::Input;
use crate::sampling::stratified;
use crate::traits::Traits;
use crate::{Answers, Model};

/// Rules are found and scored on about so many rows.
const SAMPLE_ROWS: usize = 30_000;
/// Of more traits, the most telling count.
pub(crate) const MAX_TRAITS: usize = 200;
const IN_NAME: usize = 3;
/// What was not clustered on names a group only if it holds for so much more of it than of the other rows.
pub(crate) const LARGE_DIFFERENCE: f64 = 0.5;

/// Conditions on the columns that were clustered on, which pick about the rows of a cluster.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// For `DataFrame.eval` of pandas.
    pub expression: String,
    /// Of the rows that it picks, the share that are in the cluster.
    pub precision: f64,
    /// Of the cluster's rows, the share that it picks.
    pub recall: f64,
}

/// What columns say of a group.
#[derive(Default)]
pub(crate) struct Segment {
    pub(crate) naming: Naming,
    /// Some used rows for which the name holds, rising.
    pub(crate) bearers: Vec<usize>,
    pub(crate) rule: Option<Rule>,
}

pub(crate) struct Segments {
    /// Of the used rows, rising.
    rows: Vec<usize>,
    subjects: Vec<Subject>,
    table: Table,
}

impl Segments {
    /// `chosen` are traits, and `groups` the finest groups of used rows.
    pub(crate) fn new(
        (model, answers, input): (&Model, &Answers, &Input<'_>),
        (traits, chosen): (&Traits, &[usize]),
        groups: &[Vec<usize>],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let groups = if chosen.is_empty() { &[] } else { groups };
        let (rows, weights): (Vec<_>, _) = stratified(groups, SAMPLE_ROWS).into_iter().unzip();
        let columns = traits.columns(chosen, (input, &answers.filled), &rows, observer)?;
        let (mut subjects, columns): (Vec<Subject>, Vec<Column>) = columns.into_iter().unzip();
        for subject in &mut subjects {
            let treatments = model.preparation().columns().iter();
            if let Some(own) = treatments.rev().find(|own| own.column == subject.name) {
                (subject.unit, subject.codes) = (own.unit.clone(), own.codes.clone());
            }
        }
        Ok(Self { rows, subjects, table: Table::new(columns, weights) })
    }

    /// The best condition on a carried column, if it sets the group apart and the name still holds for most of it.
    fn carried(&self, search: &Search<'_>, name: &[Condition]) -> Option<Condition> {
        let title = |own: &Condition| &self.subjects[own.column].name;
        let is_free =
            |own: &Subject| !own.is_for_rules && name.iter().all(|old| *title(old) != own.name);
        let columns =
            Vec::from_iter((0..self.subjects.len()).filter(|&own| is_free(&self.subjects[own])));
        let is_large = |own: &Condition| {
            let [inside, _, elsewhere] = search.shares(std::slice::from_ref(own));
            let both = search.shares(&[name, std::slice::from_ref(own)].concat())[0];
            inside - elsewhere >= LARGE_DIFFERENCE && both >= LEAST_RECALL
        };
        search.singles(&columns).into_iter().take(IN_NAME).map(|own| own.1).find(is_large)
    }

    /// Of some used rows, which rise.
    pub(crate) fn describe(&self, rows: &[usize]) -> Segment {
        if self.subjects.is_empty() {
            return Segment::default();
        }
        let rows = Vec::from_iter(rows.iter().filter_map(|row| self.rows.binary_search(row).ok()));
        let (search, subjects) = (self.table.search(&rows), &self.subjects);
        let columns = Vec::from_iter((0..subjects.len()).filter(|&own| subjects[own].is_for_rules));
        let mut conditions = search.rule(&columns);
        let rule = (!conditions.is_empty()).then(|| {
            let ([recall, precision, _], each) = (search.shares(&conditions), conditions.iter());
            let each = Vec::from_iter(each.map(|own| subjects[own.column].expression(&own.test)));
            Rule { expression: each.join(" and "), precision, recall }
        });
        if conditions.len() < IN_NAME {
            conditions.extend(self.carried(&search, &conditions));
        }
        let (mut bearers, length) = (rows.clone(), conditions.len().min(IN_NAME));
        bearers.retain(|&row| conditions[..length].iter().all(|own| self.table.holds(own, row)));
        let part = |(index, own): (usize, &Condition)| {
            let words = subjects[own.column].in_words(&own.test, self.table.range(own, &bearers));
            (words, search.shares(&conditions[..=index])[0])
        };
        let parts = conditions.iter().enumerate().map(part).collect();
        let bearers = bearers.into_iter().map(|row| self.rows[row]).collect();
        Segment { naming: Naming { parts, length, is_list: false }, bearers, rule }
    }
}
