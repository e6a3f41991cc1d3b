//! The measures by name, with what each means.

use clap::ValueEnum;
use metrics::{Estimate, Measure, ScoreParams, Scores, score_layouts};
use numeric::MatrixView;

use crate::args::{Sample, name_of};
use crate::console::counted;
use crate::input::Input;

/// Up to this many rows, all are scored by default.
const MAX_EXACT_ROWS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub(crate) enum MeasureName {
    Trustworthiness,
    Continuity,
    MrreFalse,
    MrreMissing,
    QNx,
    Lcmc,
    RNx,
    Precision,
    Recall,
    #[value(alias = "label_hit")]
    Hit,
    RNxAuc,
    #[value(alias = "dpq16")]
    Dpq,
    All,
}

use MeasureName as Name;

const USUAL: [Name; 6] = [
    Name::Trustworthiness,
    Name::Continuity,
    Name::MrreFalse,
    Name::MrreMissing,
    Name::QNx,
    Name::Lcmc,
];

impl Name {
    /// The library's measure, unless it needs every rank; the good direction; and the meaning.
    fn parts(self) -> (Option<Measure>, &'static str, &'static str) {
        const HIGH: &str = "higher is better, 1 at best";
        const EVEN: &str = "higher is better, 1 at best, 0.5 by chance";
        const LOW: &str = "lower is better, 0 at best";
        match self {
            Self::Trustworthiness => (
                Some(Measure::Trustworthiness),
                EVEN,
                "Are neighbours on the map also near in the data?",
            ),
            Self::Continuity => (
                Some(Measure::Continuity),
                EVEN,
                "Are neighbours in the data also near on the map?",
            ),
            Self::MrreFalse => (
                Some(Measure::MrreFalse),
                LOW,
                "How wrongly the map ranks the neighbours that it shows.",
            ),
            Self::MrreMissing => {
                (Some(Measure::MrreMissing), LOW, "How wrongly the map ranks the true neighbours.")
            }
            Self::QNx => (
                Some(Measure::QNx),
                HIGH,
                "The share of a row's true neighbours that are also its neighbours on the map.",
            ),
            Self::Lcmc => (
                Some(Measure::Lcmc),
                "higher is better, 0 by chance",
                "That share, less what chance would give.",
            ),
            Self::RNx => (Some(Measure::RNx), HIGH, "That share, rescaled so that chance gives 0."),
            Self::Precision => {
                (Some(Measure::Precision), HIGH, "The share of map neighbours that are true ones.")
            }
            Self::Recall => {
                (Some(Measure::Recall), HIGH, "The share of true neighbours that the map shows.")
            }
            Self::Hit => (
                Some(Measure::Hit),
                HIGH,
                "The share of a row's map neighbours that have its label.",
            ),
            Self::RNxAuc => (None, HIGH, "Kept neighbours over all sizes of neighbourhood."),
            Self::Dpq | Self::All => {
                (None, HIGH, "How near in the data the rows around each row are.")
            }
        }
    }
}

/// A number with its name and meaning.
pub(crate) struct Score {
    pub(crate) name: String,
    pub(crate) value: f64,
    /// From sampling.
    pub(crate) standard_error: f64,
    pub(crate) direction: &'static str,
    pub(crate) meaning: &'static str,
}

impl Score {
    pub(crate) fn exact(
        name: &str,
        value: f64,
        direction: &'static str,
        meaning: &'static str,
    ) -> Self {
        Self { name: name.to_owned(), value, standard_error: 0.0, direction, meaning }
    }

    pub(crate) fn figure(&self) -> String {
        let error = if self.standard_error > 0.0 {
            format!(" ± {:.4}", self.standard_error)
        } else {
            String::new()
        };
        format!("{:.4}{error}", self.value)
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sign = if self.value < 0.0 { "" } else { " " };
        write!(out, "  {:<16} {sign}{}   {}", self.name, self.figure(), self.direction)
    }
}

/// What to measure.
pub(crate) struct Plan {
    pub(crate) k: usize,
    pub(crate) names: Vec<Name>,
    sample: Option<usize>,
    rows: usize,
    seed: u64,
}

pub(crate) fn usual_k(rows: usize) -> usize {
    (rows.saturating_sub(1) / 2).clamp(1, 12)
}

/// Whether every row has a label, as `hit` needs.
pub(crate) fn is_labelled(input: &Input) -> bool {
    input.labels.as_ref().is_some_and(|labels| !labels.names[0].is_empty())
        && crate::palette::label_values(input).is_none()
}

impl Plan {
    pub(crate) fn new(
        input: &Input,
        k: Option<usize>,
        more: &[Name],
        sample: Option<Sample>,
        seed: u64,
    ) -> Self {
        let rows = input.rows();
        let all =
            |name: Name| more.contains(&Name::All) && (name != Name::Hit || is_labelled(input));
        let wanted = |&name: &Name| {
            name != Name::All && (USUAL.contains(&name) || more.contains(&name) || all(name))
        };
        let sample = match sample {
            Some(Sample::All) => rows,
            Some(Sample::Rows(count)) => count,
            None if rows <= MAX_EXACT_ROWS => rows,
            None if rows <= 200_000 => 2000,
            None => 500,
        };
        let names = Name::value_variants().iter().copied().filter(wanted).collect();
        Self {
            k: k.unwrap_or(usual_k(rows)),
            names,
            sample: (sample < rows).then_some(sample),
            rows,
            seed,
        }
    }

    pub(crate) fn scored_rows(&self) -> usize {
        self.sample.unwrap_or(self.rows)
    }

    /// How the scores were taken.
    pub(crate) fn method(&self) -> String {
        let rows = match self.sample {
            Some(sample) => format!("estimated from a sample of {}", counted(sample, "row")),
            None => "exact".to_owned(),
        };
        format!("{}, {rows}", counted(self.k, "neighbour"))
    }

    pub(crate) fn run(
        &self,
        input: &Input,
        layouts: &[MatrixView<'_, f64>],
    ) -> numeric::Result<Vec<Scores>> {
        // Under cosine the prepared rows have length 1, so Euclidean distances serve both metrics.
        let mut params = ScoreParams::default();
        (params.ks, params.sample, params.seed) = (vec![self.k], self.sample, self.seed);
        params.all_ranks = self.names.iter().any(|name| name.parts().0.is_none());
        let classes = input.labels.as_ref().map(|labels| labels.classes.as_slice());
        score_layouts(&input.prepared.matrix, layouts, classes, &params)
    }

    pub(crate) fn means(&self, scores: &Scores) -> Vec<Score> {
        let score = |name: &Name| {
            let (measure, direction, meaning) = name.parts();
            let Estimate { value, standard_error, .. } = match measure {
                Some(measure) => scores.get(measure, self.k),
                None if *name == Name::Dpq => scores.dpq(),
                None => scores.r_nx_auc(),
            }?;
            Some(Score { name: name_of(name), value, standard_error, direction, meaning })
        };
        self.names.iter().filter_map(score).collect()
    }

    /// Each measure that has a value for each scored row.
    pub(crate) fn per_row(&self, scores: &Scores) -> Vec<(String, Vec<f64>)> {
        self.names
            .iter()
            .filter_map(|name| Some((name_of(name), scores.per_row(name.parts().0?, self.k)?)))
            .collect()
    }

    /// The scores by name, with how they were taken.
    pub(crate) fn to_json(&self, scores: &[Score]) -> serde_json::Map<String, serde_json::Value> {
        let mut object: serde_json::Map<_, _> =
            scores.iter().map(|score| (score.name.clone(), score.value.into())).collect();
        object.insert("k".to_owned(), self.k.into());
        object.insert("scored_rows".to_owned(), self.scored_rows().into());
        if self.sample.is_some() {
            let errors = scores.iter().map(|score| (score.name.clone(), score.standard_error));
            object.insert("standard_errors".to_owned(), errors.collect());
        }
        object
    }
}
