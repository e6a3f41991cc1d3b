//! What the files need to know of all rows, which may come in parts.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU16;

use pipeline::{Analysis, Cluster, Result, RowAnswer, Score, Timeline, Trends, agreement};

/// The most that are kept of a long input's.
const MAX_WARNINGS: usize = 100;

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) used_rows: usize,
    /// If junk was looked for.
    pub(crate) junk_rows: Option<usize>,
    /// Of the used rows, those that edits count toward no cluster.
    pub(crate) marked_rows: usize,
    pub(crate) timeline: Option<Timeline>,
    /// Once the last part is in.
    pub(crate) trends: Option<Trends>,
    /// For each row, used or not, its unit from 1.
    units: Vec<Option<NonZeroU16>>,
    /// By level and cluster: the rows that are not novel, and those that are.
    pub(crate) sizes: Vec<Vec<[usize; 2]>>,
    /// Of the clusters that `cluster` names, without junk and novel rows.
    pub(crate) shown_sizes: Vec<usize>,
    /// By their numbers.
    pub(crate) novel_groups: Vec<usize>,
    /// The larger ones, as the first part that had them described them.
    described_groups: BTreeMap<usize, Cluster>,
    pub(crate) warnings: Vec<String>,
    /// Of new rows: each label's number, and each labelled row's cluster and class.
    classes: HashMap<String, u32>,
    pairs: Vec<[u32; 2]>,
}

/// A novel row may lie nearest to junk, and is none.
pub(crate) fn is_junk(analysis: &Analysis<'_>, row: &RowAnswer) -> bool {
    row.is_junk && !(row.is_novel && analysis.are_rows_new())
}

impl Tally {
    pub(crate) fn add(&mut self, analysis: &Analysis<'_>) -> Result<()> {
        let (answers, first) = (analysis.answers(), self.units.len());
        self.used_rows += answers.rows().len();
        if let Some(junk) = analysis.embedded().and_then(|embedded| embedded.junk.as_ref()) {
            *self.junk_rows.get_or_insert(0) += junk.len();
        }
        self.units.resize(first + analysis.input.source.rows(), None);
        self.sizes.resize(answers.levels().len(), Vec::new());
        for (sizes, level) in self.sizes.iter_mut().zip(answers.levels()) {
            sizes.resize(level.clusters().len(), [0; 2]);
            answers
                .row_answers()
                .iter()
                .for_each(|row| sizes[level.cluster_of(row)][usize::from(row.is_novel)] += 1);
        }
        self.shown_sizes.resize(analysis.clusters().len(), 0);
        for (&row, found) in answers.rows().iter().zip(answers.row_answers()) {
            self.units[first + row] = NonZeroU16::new(found.unit as u16 + 1);
            self.shown_sizes[found.cluster] +=
                usize::from(!(found.is_junk || found.is_novel && analysis.are_rows_new()));
            self.marked_rows += usize::from(is_junk(analysis, found));
        }
        match &mut self.timeline {
            Some(timeline) => timeline.add(analysis.input.source, answers),
            None if first == 0 => self.timeline = analysis.timeline()?,
            None => {}
        }
        if analysis.input.source.is_last {
            self.trends = self.timeline.as_ref().and_then(|own| own.trends(self.shown_sizes.len()));
        }
        for &group in answers.novel_groups().iter().flatten() {
            self.novel_groups.resize(self.novel_groups.len().max(group + 1), 0);
            self.novel_groups[group] += 1;
        }
        for (number, group) in analysis.novel_groups() {
            self.described_groups.entry(*number).or_insert_with(|| group.clone());
        }
        for warning in analysis.warnings().map(|warning| warning.with_flags()) {
            if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        if let Some(labels) = analysis.input.classes().filter(|_| analysis.are_rows_new()) {
            let number = |name: &String| {
                let next = self.classes.len() as u32;
                (!name.is_empty()).then(|| *self.classes.entry(name.clone()).or_insert(next))
            };
            let numbers = Vec::from_iter(labels.names.iter().map(number));
            let pairs = answers.row_answers().iter().zip(&labels.classes);
            self.pairs.extend(
                pairs
                    .filter(|own| !own.0.is_junk)
                    .filter_map(|(row, &class)| Some([row.cluster as u32, numbers[class]?])),
            );
        }
        Ok(())
    }

    /// What shares are of.
    pub(crate) fn counted_rows(&self) -> usize {
        (self.used_rows - self.marked_rows).max(1)
    }

    pub(crate) fn group_name(&self, number: usize) -> Option<&str> {
        self.described_groups.get(&number).map(|own| own.name.as_str())
    }

    pub(crate) fn rows(&self) -> usize {
        self.units.len()
    }

    /// The groups of novel rows that have names, each after its number and size, the largest first.
    pub(crate) fn named_groups(&self) -> Vec<(usize, usize, &Cluster)> {
        let mut groups = Vec::from_iter(
            self.described_groups
                .iter()
                .map(|(&number, group)| (number, self.novel_groups[number], group)),
        );
        groups.sort_by_key(|&(_, size, _)| std::cmp::Reverse(size));
        groups
    }

    /// Each row's unit, if it has one.
    pub(crate) fn each_unit(&self) -> impl Iterator<Item = Option<usize>> {
        self.units.iter().map(|unit| unit.map(|unit| usize::from(unit.get()) - 1))
    }

    /// How well the new rows' clusters match their labels.
    pub(crate) fn scores(&self) -> Vec<Score> {
        let [clusters, classes] =
            [0, 1].map(|side| Vec::from_iter(self.pairs.iter().map(|pair| pair[side] as usize)));
        agreement(&clusters, &classes)
    }
}
