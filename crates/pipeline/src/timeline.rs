//! The clusters' shares in time.

use std::collections::{BTreeMap, BTreeSet};

use data::{Days, Period, Source};
use describe::{History, Swing};
use numeric::Choice;

use crate::{Answers, Dataset, Result};

/// By default the period is the shortest of which no more than so many have rows.
const MAX_PERIODS: usize = 36;

/// Rows counted by day and cluster. They may come in parts.
#[derive(Clone, Debug)]
pub struct Timeline {
    column: String,
    days: Days,
    period: Option<Period>,
    /// Novel rows have no cluster.
    counts: BTreeMap<(i32, Option<usize>), usize>,
}

/// One period that has rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Such as `2024-03`.
    pub name: String,
    /// As [`Timeline::days`] counts them.
    pub days: std::ops::Range<i32>,
    /// Its rows. Novel ones count toward this, but toward no cluster.
    pub size: usize,
}

/// Each cluster's rows in each period, and what rose or fell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trends {
    /// The column that has the times.
    pub column: String,
    /// How long a span is.
    pub period: Period,
    /// Two or more, in order.
    pub spans: Vec<Span>,
    /// Whether the last one has not had all its days. It is then compared with the same days of the others.
    pub is_last_incomplete: bool,
    /// By cluster and span.
    pub sizes: Vec<Vec<usize>>,
    /// Likewise, the share against that in the earlier spans, in standard errors.
    pub z_scores: Vec<Vec<Option<f64>>>,
    /// The changes beyond chance, each of one cluster: the rises and then the falls, the clearest first.
    pub swings: Vec<Swing>,
}

impl Answers {
    /// The rows of their data set by day and cluster, if there are clusters and a [column of times](Dataset::with_time).
    pub fn timeline(&self, data: &Dataset) -> Result<Option<Timeline>> {
        numeric::check_length("rows", self.all_rows, data.rows())?;
        let timeline = |(column, days)| {
            let mut own =
                Timeline { column, days, period: data.timing.period, counts: BTreeMap::new() };
            own.add(&data.source, self);
            own
        };
        Ok(data.timing.find(&data.source)?.filter(|_| !self.levels.is_empty()).map(timeline))
    }
}

impl Timeline {
    /// The day of each row of the source, counted from the start of the year 1.
    pub fn days(&self, source: &Source) -> Vec<Option<i32>> {
        match source.column_named(&self.column) {
            Some(column) => column.cells.iter().map(|cell| self.days.read(cell)).collect(),
            None => vec![None; source.rows()],
        }
    }

    /// Counts the rows of a further part, which have these answers. Junk counts toward nothing.
    pub fn add(&mut self, source: &Source, answers: &Answers) {
        let days = self.days(source);
        for (&row, own) in answers.rows().iter().zip(answers.row_answers()) {
            let is_novel = own.is_novel && answers.are_new;
            if let Some(day) = days[row].filter(|_| is_novel || !own.is_junk) {
                *self.counts.entry((day, (!is_novel).then_some(own.cluster))).or_default() += 1;
            }
        }
    }

    fn starts(&self, period: Period) -> Vec<i32> {
        let days = BTreeSet::from_iter(self.counts.keys().map(|own| own.0));
        let mut starts = Vec::from_iter(days.into_iter().map(|day| period.around(day).start));
        starts.dedup();
        starts
    }

    /// Dates that only tell the month give as many days as months, and are then taken by the month.
    fn usual_period(&self) -> Period {
        let counts =
            Vec::from_iter(Period::all().into_iter().map(|own| (own, self.starts(own).len())));
        let most = counts.iter().map(|own| own.1).find(|&own| own <= MAX_PERIODS);
        counts.iter().rfind(|own| Some(own.1) == most).map_or(Period::Year, |own| own.0)
    }

    /// Of so many clusters; `None` if all rows are in one period.
    pub fn trends(&self, clusters: usize) -> Option<Trends> {
        let period = self.period.unwrap_or_else(|| self.usual_period());
        let (starts, last_day) = (self.starts(period), self.counts.keys().next_back()?.0);
        starts.get(1)?;
        let reached = last_day - starts[starts.len() - 1];
        // The novel rows come last.
        let mut tables = [(); 2].map(|()| vec![vec![0; starts.len()]; clusters + 1]);
        for (&(day, cluster), &count) in &self.counts {
            let span = starts.partition_point(|&start| start <= day) - 1;
            let tables = tables.iter_mut().take(1 + usize::from(day - starts[span] <= reached));
            tables.for_each(|own| own[cluster.unwrap_or(clusters)][span] += count);
        }
        let [sizes, like_last] = tables;
        let is_last_incomplete = sizes != like_last && last_day + 1 < period.around(last_day).end;
        let history = History { sizes, like_last: is_last_incomplete.then_some(like_last) };
        let (mut z_scores, mut swings) = (history.z_scores(), history.swings());
        swings.retain(|own| own.group < clusters);
        swings.sort_by(|a, b| {
            (a.z_score < 0.0)
                .cmp(&(b.z_score < 0.0))
                .then(b.z_score.abs().total_cmp(&a.z_score.abs()))
        });
        let span = |(index, &start): (usize, &i32)| Span {
            name: period.name_at(start),
            days: period.around(start),
            size: history.sizes.iter().map(|own| own[index]).sum(),
        };
        let spans = starts.iter().enumerate().map(span).collect();
        z_scores.pop();
        let (column, sizes) = (self.column.clone(), history.sizes[..clusters].to_vec());
        Some(Trends { column, period, spans, is_last_incomplete, sizes, z_scores, swings })
    }
}

impl Trends {
    /// A cluster's share of the rows of a span.
    pub fn share(&self, cluster: usize, span: usize) -> f64 {
        self.sizes[cluster][span] as f64 / self.spans[span].size as f64
    }

    /// `rose` or `fell`, if a cluster did so in a span.
    pub fn change(&self, cluster: usize, span: usize) -> Option<&'static str> {
        let own =
            self.swings.iter().find(|own| own.group == cluster && own.periods.contains(&span))?;
        Some(if own.z_score > 0.0 { "rose" } else { "fell" })
    }

    /// When a swing was, such as `since the week of 2024-03-11`.
    pub fn when(&self, swing: &Swing) -> String {
        let word = match (swing.periods.len(), self.period) {
            (1, Period::Day) => "on",
            (1, _) => "in",
            _ if swing.periods.end < self.spans.len() => "for a time from",
            _ => "since",
        };
        let week = if self.period == Period::Week { "the week of " } else { "" };
        format!("{word} {week}{}", self.spans[swing.periods.start].name)
    }
}
