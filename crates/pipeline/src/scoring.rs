//! Which measures are taken of a layout, and what each means.

use metrics::{Measure, ScoreParams, Scores, score_layouts_observed};
use numeric::{Choice, MatrixView, Observer, Processor};
use serde_json::{Map, Value};

use crate::input::Input;
use crate::wording::counted;

/// Up to this many rows, all are scored by default.
const MAX_EXACT_ROWS: usize = 10_000;

const USUAL: [Measure; 6] = [
    Measure::Trustworthiness,
    Measure::Continuity,
    Measure::MrreFalse,
    Measure::MrreMissing,
    Measure::QNx,
    Measure::Lcmc,
];

/// The good direction, and the meaning.
fn explained(measure: Measure) -> (&'static str, &'static str) {
    const HIGH: &str = "higher is better, 1 at best";
    const EVEN: &str = "higher is better, 1 at best, 0.5 by chance";
    const LOW: &str = "lower is better, 0 at best";
    match measure {
        Measure::Trustworthiness => (EVEN, "Are neighbours on the map also near in the data?"),
        Measure::Continuity => (EVEN, "Are neighbours in the data also near on the map?"),
        Measure::MrreFalse => (LOW, "How wrongly the map ranks the neighbours that it shows."),
        Measure::MrreMissing => (LOW, "How wrongly the map ranks the true neighbours."),
        Measure::QNx => {
            (HIGH, "The share of a row's true neighbours that are also its neighbours on the map.")
        }
        Measure::Lcmc => {
            ("higher is better, 0 by chance", "That share, less what chance would give.")
        }
        Measure::RNx => (HIGH, "That share, rescaled so that chance gives 0."),
        Measure::Precision => (HIGH, "The share of map neighbours that are true ones."),
        Measure::Recall => (HIGH, "The share of true neighbours that the map shows."),
        Measure::Hit => (HIGH, "The share of a row's map neighbours that have its label."),
        Measure::RNxAuc => (HIGH, "Kept neighbours over all sizes of neighbourhood."),
        Measure::Dpq => (HIGH, "How near in the data the rows around each row are."),
        Measure::Triplets => {
            (EVEN, "Of any two rows, is the one that is nearer in the data also nearer on the map?")
        }
        Measure::DistanceCorrelation => {
            ("higher is better, 1 at best, 0 by chance", "How well all distances keep their order.")
        }
        _ => ("", ""),
    }
}

/// A number with its name and meaning. `Display` writes it as a line of a list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// As in `summary.json`.
    pub name: &'static str,
    /// The number.
    pub value: f64,
    /// From sampling; 0 if the score is exact.
    pub standard_error: f64,
    /// Which values are good, in words.
    pub direction: &'static str,
    /// What it says, in a sentence.
    pub meaning: &'static str,
}

impl Score {
    /// The value to four places, with its error if it has one.
    pub fn figure(&self) -> String {
        match self.standard_error > 0.0 {
            true => format!("{:.4} ± {:.4}", self.value, self.standard_error),
            false => format!("{:.4}", self.value),
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sign = if self.value < 0.0 { "" } else { " " };
        write!(out, "  {:<20} {sign}{}   {}", self.name, self.figure(), self.direction)
    }
}

/// The rows that are scored, each against all rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sample {
    /// All up to 10,000 rows; then 2,000; beyond 200,000 rows, 500.
    #[default]
    Automatic,
    /// Every row, which makes the scores exact.
    All,
    /// So many, drawn by the seed.
    Rows(usize),
}

/// What to measure. By default trustworthiness, continuity, both rank errors, Q_NX and LCMC.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Scoring {
    k: Option<usize>,
    pub(crate) more: Vec<Measure>,
    all: bool,
    sample: Sample,
}

/// The size of a neighbourhood by default.
pub fn usual_k(rows: usize) -> usize {
    (rows.saturating_sub(1) / 2).clamp(1, 12)
}

impl Scoring {
    /// For a fit's own scores, which should take less time than its map. A sample has an error of about 0.001.
    pub(crate) fn brief(rows: usize) -> Self {
        let is_sampled = (3001..=200_000).contains(&rows);
        Self::default().sample(if is_sampled { Sample::Rows(1000) } else { Sample::Automatic })
    }

    /// The size of a neighbourhood. Default 12, or less for few rows.
    pub fn k(self, k: impl Into<Option<usize>>) -> Self {
        Self { k: k.into(), ..self }
    }

    /// Adds a measure.
    pub fn measure(mut self, measure: Measure) -> Self {
        self.more.push(measure);
        self
    }

    /// Adds every measure; `hit` only if each row has a class.
    pub fn all_measures(self) -> Self {
        Self { all: true, ..self }
    }

    /// The rows to score.
    pub fn sample(self, sample: Sample) -> Self {
        Self { sample, ..self }
    }

    fn measures(&self, input: &Input<'_>) -> Vec<Measure> {
        let has_classes = input.is_labelled() && input.classes().is_some();
        let wanted = |measure: &Measure| {
            USUAL.contains(measure)
                || self.more.contains(measure)
                || self.all && (has_classes || *measure != Measure::Hit)
        };
        Measure::all().into_iter().filter(wanted).collect()
    }

    fn scored_rows(&self, rows: usize) -> usize {
        match self.sample {
            Sample::Rows(count) => count.min(rows),
            Sample::Automatic if rows > 200_000 => 500,
            Sample::Automatic if rows > MAX_EXACT_ROWS => 2000,
            Sample::Automatic | Sample::All => rows,
        }
    }

    /// The memory that [`run`](Self::run) takes.
    pub(crate) fn bytes(&self, input: &Input<'_>, layouts: usize) -> usize {
        let all_ranks = self.measures(input).into_iter().any(Measure::needs_all_ranks);
        crate::memory::for_scoring(
            input.prepared.data(),
            self.scored_rows(input.rows()),
            layouts,
            all_ranks,
        )
    }

    pub(crate) fn run(
        &self,
        input: &Input<'_>,
        layouts: &[MatrixView<'_, f64>],
        (seed, processor): (u64, &Processor),
        observer: &dyn Observer,
    ) -> numeric::Result<Vec<LayoutScores>> {
        let (rows, measures) = (input.rows(), self.measures(input));
        let (k, scored_rows) = (self.k.unwrap_or(usual_k(rows)), self.scored_rows(rows));
        // Under cosine the prepared rows have length 1, so Euclidean distances serve both metrics.
        let mut params = ScoreParams::default();
        (params.ks, params.sample, params.seed) =
            (vec![k], (scored_rows < rows).then_some(scored_rows), seed);
        params.all_ranks = measures.iter().any(|measure| measure.needs_all_ranks());
        params.global = measures.iter().any(|measure| measure.is_global());
        params.processor = processor.clone();
        let classes = input.labels.as_ref().map(|labels| labels.classes.as_slice());
        let all =
            score_layouts_observed(input.prepared.data(), layouts, classes, &params, observer)?;
        let scores = |raw: Scores| {
            let mean = |&measure: &Measure| {
                let (found, (direction, meaning)) = (raw.get(measure, k)?, explained(measure));
                let (name, value, standard_error) =
                    (measure.name(), found.value, found.standard_error);
                Some(Score { name, value, standard_error, direction, meaning })
            };
            let means = measures.iter().filter_map(mean).collect();
            let rows = raw.queries().iter().map(|&query| input.prepared.rows[query]).collect();
            LayoutScores {
                k,
                is_exact: params.sample.is_none(),
                measures: measures.clone(),
                means,
                rows,
                raw,
            }
        };
        Ok(all.into_iter().map(scores).collect())
    }
}

/// How well one layout keeps the data's neighbourhoods.
#[derive(Clone, Debug)]
pub struct LayoutScores {
    k: usize,
    is_exact: bool,
    measures: Vec<Measure>,
    means: Vec<Score>,
    rows: Vec<usize>,
    raw: Scores,
}

impl LayoutScores {
    /// Each measure, over the scored rows.
    pub fn means(&self) -> &[Score] {
        &self.means
    }

    /// One measure, if it was taken.
    pub fn get(&self, measure: Measure) -> Option<&Score> {
        self.means.iter().find(|score| score.name == measure.name())
    }

    /// The rows of the data set that were scored, rising from 0.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// Each measure that has a value for each of the [`rows`](Self::rows).
    pub fn per_row(&self) -> Vec<(Measure, Vec<f64>)> {
        self.measures
            .iter()
            .filter_map(|&measure| Some((measure, self.raw.per_row(measure, self.k)?)))
            .collect()
    }

    /// Whether every row was scored.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// How the scores were taken, in words.
    pub fn method(&self) -> String {
        let rows = match self.is_exact {
            true => "exact".to_owned(),
            false => format!("estimated from a sample of {}", counted(self.rows.len(), "row")),
        };
        format!("{}, {rows}", counted(self.k, "neighbour"))
    }

    /// The scores by name, with how they were taken.
    pub fn to_json(&self) -> Map<String, Value> {
        let by_name = |value: fn(&Score) -> f64| {
            Map::from_iter(
                self.means.iter().map(|score| (score.name.to_owned(), value(score).into())),
            )
        };
        let mut object = by_name(|score| score.value);
        object.insert("k".to_owned(), self.k.into());
        object.insert("scored_rows".to_owned(), self.rows.len().into());
        if !self.is_exact || self.means.iter().any(|score| score.standard_error > 0.0) {
            object
                .insert("standard_errors".to_owned(), by_name(|score| score.standard_error).into());
        }
        object
    }
}
