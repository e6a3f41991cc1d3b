//! A model's answers for an input of any length, a part at a time.

use std::path::Path;

use data::Supply;
use numeric::indices::{count, members};
use numeric::kernels::squared_distance;
use numeric::{Observer, Rows};

use crate::{Analysis, Answers, Model, Reading, Result, Settings};

/// The most groups of novel rows that later ones are compared with, and the most values of their centres.
const MAX_GROUPS: usize = 1000;
const MAX_VALUES: usize = 4_000_000;
/// Two groups are one if their centres lie within half a radius, beyond what chance gives.
const NEAR: f64 = 0.25;

struct Group {
    number: usize,
    size: usize,
    center: Vec<f64>,
    /// The mean squared distance from the centre.
    spread: f64,
}

impl Group {
    fn new(number: usize, rows: &[usize], data: &dyn Rows) -> Self {
        let (mut center, mut values, size) =
            (vec![0.0; data.columns()], vec![0.0; data.columns()], rows.len());
        for &row in rows {
            data.read_row(row, &mut values);
            center
                .iter_mut()
                .zip(&values)
                .for_each(|(sum, &value)| *sum += f64::from(value) / size as f64);
        }
        let squared = |&row: &usize| {
            data.read_row(row, &mut values);
            squared_distance(&center, &values)
        };
        let spread = rows.iter().map(squared).sum::<f64>() / size as f64;
        Self { number, size, center, spread }
    }

    /// The squared distance between the centres, if the groups are one.
    fn gap_to(&self, other: &Self) -> Option<f64> {
        let gap: f64 = self.center.iter().zip(&other.center).map(|(a, b)| (a - b) * (a - b)).sum();
        let chance = 1.0 / self.size as f64 + 1.0 / other.size as f64;
        (gap <= self.spread.min(other.spread) * (NEAR + chance)).then_some(gap)
    }
}

/// The groups of novel rows in the parts so far.
#[derive(Default)]
struct Groups {
    known: Vec<Group>,
    count: usize,
}

impl Groups {
    /// Gives a group that was met before its number, and the others new ones.
    fn renumber(&mut self, answers: &mut Answers) {
        let novel = Vec::from_iter(
            (0..answers.found.novel_groups.len())
                .filter(|&row| answers.found.novel_groups[row].is_some()),
        );
        let (own, earlier) = (
            Vec::from_iter(answers.found.novel_groups.iter().flatten().copied()),
            self.known.len(),
        );
        let most = MAX_GROUPS.min(MAX_VALUES / answers.prepared.data().columns());
        for rows in members(count(&own), own) {
            let rows = Vec::from_iter(rows.into_iter().map(|index| novel[index]));
            let group =
                (rows.len() > 1).then(|| Group::new(self.count, &rows, answers.prepared.data()));
            let gaps = self.known[..earlier]
                .iter()
                .filter_map(|known| Some((known.gap_to(group.as_ref()?)?, known.number)));
            let number =
                gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.count, |(_, number)| number);
            if number == self.count {
                self.known.extend(group.filter(|_| self.known.len() < most));
                self.count += 1;
            }
            rows.into_iter().for_each(|row| answers.found.novel_groups[row] = Some(number));
        }
    }
}

impl Model {
    /// Reads and answers an input a part at a time, so that it may be larger than memory, and hands
    /// each part to `take`. It is read [like](Reading::like) the model's own rows.
    ///
    /// A part has up to 200,000 rows or 32 million values. Groups of novel rows are found within each,
    /// and one that was met in an earlier part keeps its number. Counts and batches come as one part.
    pub fn apply_in_parts(
        &self,
        input: impl AsRef<Path>,
        reading: &Reading,
        settings: &Settings,
        observer: &dyn Observer,
        mut take: impl FnMut(&Analysis<'_>) -> Result<()>,
    ) -> Result<()> {
        self.apply_to_supply(Supply::Path(input.as_ref()), reading, settings, observer, &mut take)
    }

    /// Like [`apply_in_parts`](Self::apply_in_parts), also for a table or an array in a stream.
    pub fn apply_to_supply(
        &self,
        supply: Supply<'_>,
        reading: &Reading,
        settings: &Settings,
        observer: &dyn Observer,
        take: &mut dyn FnMut(&Analysis<'_>) -> Result<()>,
    ) -> Result<()> {
        self.check_applicable(settings)?;
        let (settings, mut groups) = (&settings.ready(observer)?, Groups::default());
        let is_whole = self.recipe.components.is_some();
        reading.clone().like(self).read_in_parts(supply, is_whole, observer, &mut |mut part| {
            let mut answers = self.apply_observed(part.spend(), settings, observer)?;
            if part.source.first_row > 0 || !part.source.is_last {
                groups.renumber(&mut answers);
            }
            take(&self.analyze(&answers, &part, observer)?)
        })
    }
}
