use numeric::{Error, Metric, Processor, Result, require};

/// What [`score_layouts`](crate::score_layouts) measures.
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
    /// Also compute the two [global](crate::Measure::is_global) measures. Default false.
    pub global: bool,
    /// Where ranks are counted, which changes no score. By default the CPU. Where `all_ranks`, a K
    /// over 64 or sparse rows need sorting, the CPU does that, with a warning to the observer.
    pub processor: Processor,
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
            global: false,
            processor: Processor::default(),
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
