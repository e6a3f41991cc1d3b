//! What an input was taken for, and what was done to each of its columns, in words.

use data::{LeftOut, Shape, Source};
use numeric::{Choice, Metric};
use preprocess::{Findings, Gaps, Kind, Recipe, Scale, Sort, Variable};
use serde::{Deserialize, Serialize};

use crate::Embedded;
use crate::missing::{Lacking, Missing};
use crate::wording::{counted, figure, listed};

/// The axes of longer vectors are told of together.
const MANY_AXES: usize = 32;
/// A category of less weight is said to count less.
const LOW_WEIGHT: f64 = 0.5;

/// What was done to one column of an input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Treatment {
    /// Its name in the input.
    pub column: String,
    /// Whether the clusters are found on it. If not, it is carried into the results.
    pub is_used: bool,
    /// What was done, in order.
    pub steps: Vec<String>,
    /// How many of its values were filled in.
    pub filled: usize,
    /// The numbers in it that stood for "not known".
    pub codes: Vec<f64>,
    /// The unit that its numbers are written with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// Up to 1, how much it counts beside the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
}

/// How a model's rows were prepared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    #[serde(with = "numeric::by_name")]
    pub(crate) kind: Kind,
    #[serde(with = "numeric::by_name")]
    pub(crate) missing: Missing,
    pub(crate) gaps: Gaps,
    /// What the input was taken for, as the end of a sentence.
    pub(crate) verdict: String,
    pub(crate) columns: Vec<Treatment>,
    /// Each a column of values, and the ends between which nearly all fitted ones lay.
    pub(crate) usual: Vec<(usize, [f64; 2])>,
}

/// Of a model from before there were kinds.
impl Default for Preparation {
    fn default() -> Self {
        let (gaps, columns, usual) = Default::default();
        Self {
            kind: Kind::Plain,
            missing: Missing::Error,
            gaps,
            verdict: "plain numbers".into(),
            columns,
            usual,
        }
    }
}

/// All that was decided for the fitted rows.
pub(crate) struct Decided<'a> {
    pub(crate) source: &'a Source,
    pub(crate) embedded: Option<&'a Embedded>,
    pub(crate) variables: &'a [Variable],
    pub(crate) lacking: &'a Lacking,
    pub(crate) recipe: &'a Recipe,
    pub(crate) findings: &'a Findings,
    pub(crate) scale: Scale,
    pub(crate) metric: Metric,
}

fn why_left_out(reason: LeftOut) -> &'static str {
    match reason {
        LeftOut::Identifiers => "not clustered on, as identifiers",
        LeftOut::Dates => "not clustered on, as dates or times",
        LeftOut::MostlyEmpty => "not clustered on, as mostly empty",
        LeftOut::Constant => "not clustered on, as the same in all rows",
        LeftOut::Texts => "not clustered on, as names or free text",
        LeftOut::Mixed => "not clustered on, as numbers mixed with texts",
        LeftOut::Categories => "not clustered on, as categories that only describe the rows",
    }
}

impl Decided<'_> {
    fn scaling(&self) -> &'static str {
        match self.scale {
            Scale::Range => "put on like scales",
            Scale::Standard => "standardised",
            Scale::Center => "centred",
            _ => "used as they are",
        }
    }

    fn treatment(
        &self,
        name: &str,
        shape: &Shape,
        span: std::ops::Range<usize>,
        gaps: &Gaps,
        filled: &[usize],
    ) -> Treatment {
        let column = span.start;
        let mut own = Treatment { column: name.to_owned(), ..Treatment::default() };
        if span.clone().all(|column| gaps.empty.contains(&column)) {
            return Treatment { steps: vec![why_left_out(LeftOut::MostlyEmpty).into()], ..own };
        }
        let variable = self.variables.iter().position(|own| own.columns.contains(&column));
        let is_axis = variable.is_some_and(|index| self.variables[index].sort == Sort::Axes);
        let weight = variable.and_then(|index| self.findings.weights.get(index)).copied();
        let weight = weight.filter(|&weight| weight < 1.0 || matches!(shape, Shape::Categories(_)));
        own.weight = weight;
        (own.is_used, own.filled) = (true, filled[span.clone()].iter().copied().max().unwrap_or(0));
        own.codes = self
            .lacking
            .codes
            .iter()
            .filter(|own| span.contains(&own.0))
            .map(|own| own.1)
            .collect();
        if let Shape::Amount(unit) = shape {
            own.unit = Some(unit.clone());
            own.steps.push("read as numbers, without their unit".into());
        }
        if self.recipe.knees.get(column).is_some_and(|&knee| knee > 0.0) {
            own.steps.push("long tail shortened".into());
        }
        own.steps.push(match shape {
            Shape::Categories(_) => "used as categories".into(),
            Shape::Dates(dates) => format!(
                "used as {}",
                Vec::from_iter(dates.parts().iter().map(|own| own.0)).join(", ")
            ),
            _ if is_axis && self.scale == Scale::Range => {
                "scaled together, to keep their geometry".into()
            }
            _ => self.scaling().into(),
        });
        if self.source.features.gap_marks().contains(&span.end.saturating_sub(1)) {
            own.steps.push("missing cells as a category of their own".into());
        }
        if weight.is_some_and(|weight| weight < LOW_WEIGHT) {
            own.steps.push("given less weight, as they go with no other column".into());
        }
        own
    }
}

impl Preparation {
    /// Puts into words what was decided. The kind, the gaps and the verdict must be set.
    pub(crate) fn record(&mut self, decided: &Decided<'_>) {
        let (source, width) = (decided.source, decided.source.columns.len());
        let mut filled = vec![0; width];
        decided.lacking.filled.iter().for_each(|&(_, column)| filled[column] += 1);
        let is_plain = source.features.is_plain() || source.features.lone_vector().is_some();
        if let Some(Embedded { steps, languages, .. }) = decided.embedded {
            let mut steps = steps.clone();
            steps.extend((decided.scale != Scale::None).then(|| decided.scaling().to_owned()));
            let pictures = source.embedded.is_empty().then(|| "pictures".to_owned());
            let treatment = |column| Treatment {
                column,
                is_used: true,
                steps: steps.clone(),
                ..Treatment::default()
            };
            self.columns = source.embedded.iter().cloned().chain(pictures).map(treatment).collect();
            if self.kind == Kind::Texts && !languages.is_empty() {
                self.verdict += &format!(" in {}", languages.join(", "));
            }
        } else if is_plain && width > MANY_AXES && decided.scale != Scale::Range {
            let name = source
                .features
                .lone_vector()
                .map_or_else(|| format!("all {}", counted(width, "column")), Into::into);
            let mut all = decided.treatment(&name, &Shape::Number, 0..width, &self.gaps, &filled);
            all.filled = filled.iter().sum();
            all.codes.sort_unstable_by(f64::total_cmp);
            all.codes.dedup();
            self.columns.push(all);
        } else if is_plain {
            let of_column = |column: usize| {
                decided.treatment(
                    &source.columns[column],
                    &Shape::Number,
                    column..column + 1,
                    &self.gaps,
                    &filled,
                )
            };
            self.columns = (0..width).map(of_column).collect();
        } else {
            let spans = source.features.spans();
            self.columns = spans
                .map(|(own, span)| {
                    decided.treatment(&own.name, &own.shape, span, &self.gaps, &filled)
                })
                .collect();
        }
        self.record_left_out(source);
        if decided.metric == Metric::Cosine {
            self.verdict += ", compared by cosine";
        }
    }

    pub(crate) fn record_left_out(&mut self, source: &Source) {
        self.columns.extend(source.left_out.iter().map(|(name, reason)| Treatment {
            column: name.clone(),
            steps: vec![why_left_out(*reason).into()],
            ..Treatment::default()
        }));
    }

    /// What the input was taken for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What was done to each column of the fitted rows. The axes of long vectors have one entry together.
    pub fn columns(&self) -> &[Treatment] {
        &self.columns
    }

    /// One line on what the input was taken for, and one for each step with the first of its columns.
    pub fn lines(&self) -> Vec<String> {
        let mut steps = Vec::<&String>::new();
        // A step that is new goes before the later ones of its column.
        for own in &self.columns {
            let mut place = steps.len();
            for step in own.steps.iter().rev() {
                place = steps.iter().position(|known| *known == step).unwrap_or_else(|| {
                    steps.insert(place, step);
                    place
                });
            }
        }
        let names = |step: &String| {
            listed(
                self.columns.iter().filter(|own| own.steps.contains(step)).map(|own| &own.column),
            )
        };
        let mut lines = vec![format!("Prepared as {}: {}", self.kind.name(), self.verdict)];
        if self.columns.len() > 1
            || self.columns.iter().any(|own| own.steps != ["used as they are"])
        {
            let is_of_all =
                |step| self.kind == Kind::Counts && self.columns[0].steps.contains(step);
            lines.extend(steps.into_iter().map(|step| match is_of_all(step) {
                true => step.clone(),
                false => format!("{step}: {}", names(step)),
            }));
        }
        let coded = self
            .columns
            .iter()
            .flat_map(|own| own.codes.iter().map(|&code| (own.column.as_str(), code)));
        let filled = self.columns.iter().map(|own| (own.column.as_str(), own.filled));
        lines.extend(lines_on_gaps(coded.collect(), filled.collect()));
        lines
    }
}

/// From each column's codes, and its count of filled values.
pub(crate) fn lines_on_gaps(
    coded: Vec<(&str, f64)>,
    mut filled: Vec<(&str, usize)>,
) -> Vec<String> {
    let mut codes = Vec::from_iter(coded.iter().map(|own| own.1));
    codes.sort_unstable_by(f64::total_cmp);
    codes.dedup();
    let of_code = |code: f64| {
        let names = listed(coded.iter().filter(|own| own.1 == code).map(|own| own.0));
        format!("{} taken for a missing value: {names}", figure(code))
    };
    filled.retain(|own| own.1 > 0);
    let count = counted(filled.iter().map(|own| own.1).sum(), "missing value");
    let of_filled = (!filled.is_empty())
        .then(|| format!("{count} filled in: {}", listed(filled.iter().map(|own| own.0))));
    codes.into_iter().map(of_code).chain(of_filled).collect()
}
