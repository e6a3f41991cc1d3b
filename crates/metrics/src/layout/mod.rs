//! How well a layout keeps the data's neighbourhoods.
//!
//! ρ is a row's rank from a query row in the data, and r its rank on the map. The nearest has
//! rank 1, the query itself is left out by index, and ties go to the lower index.

mod counting;
mod measures;
mod scores;
mod sorting;
mod spaces;

use numeric::{
    Error, MatrixView, Metric, Result, Rng, Rows, check_finite, check_length, check_rows, require,
};

pub use self::measures::Measure;
use self::measures::Scorer;
pub(crate) use self::measures::worst_penalty;
pub use self::scores::{Estimate, Scores};
use self::spaces::{DataSpace, MapSpace};

/// Up to this K, counting closer rows beats sorting all of them.
const MAX_COUNTED_K: usize = 64;

/// What [`score_layouts`] measures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreParams {
    /// The sizes of neighbourhood (K), each from 1 to N − 2. Default 12.
    pub ks: Vec<usize>,
    /// For precision and recall, how many of the data's nearest rows count as relevant. By default
    /// K itself, which makes both equal to Q_NX.
    pub relevant: Option<usize>,
    /// Euclidean, the default, or cosine. The map is always Euclidean.
    pub metric: Metric,
    /// Score only so many random query rows, each against all rows. By default all, exactly.
    pub sample: Option<usize>,
    /// Chooses the sample. Default 0.
    pub seed: u64,
    /// Also compute DPQ and the whole R_NX curve. They need every rank, and take about ten times
    /// as long. Default false.
    pub all_ranks: bool,
}

impl Default for ScoreParams {
    fn default() -> Self {
        Self {
            ks: vec![12],
            relevant: None,
            metric: Metric::Euclidean,
            sample: None,
            seed: 0,
            all_ranks: false,
        }
    }
}

impl ScoreParams {
    /// Checks every range for data of `rows` rows, as scoring does.
    pub fn validate(&self, rows: usize) -> Result<()> {
        if rows < 3 {
            return Err(Error::TooFewRows { needed: 3, found: rows });
        }
        let largest = rows - 2;
        require(!self.ks.is_empty(), "k", "at least one size", "empty")?;
        for (name, size) in
            self.ks.iter().map(|k| ("k", k)).chain(self.relevant.iter().map(|k| ("relevant", k)))
        {
            require(
                (1..=largest).contains(size),
                name,
                format_args!("from 1 to {largest} for {rows} rows"),
                size,
            )?;
        }
        let supported = matches!(self.metric, Metric::Euclidean | Metric::Cosine);
        require(supported, "metric", "euclidean or cosine", format_args!("{:?}", self.metric))?;
        let sample = self.sample.unwrap_or(2);
        require(sample >= 2, "sample", "at least 2", sample)
    }
}

/// Scores any number of layouts of the same data in one pass, on all cores, with no N×N matrix.
///
/// A layout has a row for each row of the data. `labels` are needed only for [`Measure::Hit`].
/// Keep the coordinates of a grid whole numbers, or rounding will break its ties.
pub fn score_layouts(
    data: &dyn Rows,
    layouts: &[MatrixView<'_, f64>],
    labels: Option<&[usize]>,
    params: &ScoreParams,
) -> Result<Vec<Scores>> {
    check_rows(data, 3)?;
    let rows = data.rows();
    params.validate(rows)?;
    check_length("labels", rows, labels.map_or(rows, <[usize]>::len))?;
    for layout in layouts {
        check_length("rows in the layout", rows, layout.rows())?;
        check_finite(*layout, 3)?;
    }
    let queries = Rng::new(params.seed).sample(rows, params.sample.unwrap_or(rows));
    let space = DataSpace::new(data, params.metric)?;
    let maps: Vec<MapSpace> = layouts.iter().map(|&layout| MapSpace::new(layout)).collect();
    let scorer = Scorer::new(rows, labels, params);
    let tallies = if params.all_ranks || scorer.depth > MAX_COUNTED_K {
        sorting::tally(&space, &maps, &queries, &scorer, params.all_ranks)
    } else {
        counting::tally(&space, &maps, &queries, &scorer)
    };
    Ok(tallies.into_iter().map(|tally| Scores::new(tally, &queries, &scorer)).collect())
}
