//! From a data set to rows that the methods can take, with errors that name its lines and columns.

use std::borrow::Cow;

use data::{Source, Taking};
use numeric::{Metric, Observer, Stage, Values};
use preprocess::{Gaps, Kind, Names, Nature, Prepared, Recipe, RecipeParams, Scale, Variable};

use crate::missing::Lacking;
use crate::notes::Notes;
use crate::preparation::{Decided, Preparation};
use crate::schema::Schema;
use crate::variables::{names, variables};
use crate::wording::shortened;
use crate::{Dataset, Error, Loan, Method, Missing, Result, Settings};

/// A data set with its prepared rows.
pub(crate) struct Ready<'a> {
    pub(crate) data: &'a Dataset,
    pub(crate) prepared: Prepared,
    /// The data set's row and the column of each value that was filled in.
    pub(crate) filled: Vec<(usize, usize)>,
}

/// What an input is taken for, with the scale and the metric that it gets unless they are set.
struct Verdict(Kind, &'static str, Scale, Metric);

impl Settings {
    /// The rows as the papers' methods take them, which is as [`Kind::Plain`] unless `kind` is set. Beyond
    /// what `missing`, `scale` and `metric` ask, they are then at most divided by the recipe's `unit`.
    pub fn prepare<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        observer: &dyn Observer,
    ) -> Result<Prepared> {
        let settings = self.clone().kind(self.kind.unwrap_or(Kind::Plain));
        let exact =
            |params: &mut RecipeParams| (params.keep_origin, params.narrows) = (true, false);
        Ok(settings.prepare_by(data.into(), &exact, &mut Notes::new(observer))?.0.prepared)
    }

    /// Fits the recipe that the method needs.
    pub(crate) fn prepare_for_method<'a>(
        &self,
        data: Loan<'a>,
        notes: &mut Notes<'_>,
    ) -> Result<(Ready<'a>, Schema)> {
        if self.method != Method::Elmvis {
            return self.prepare_by(data, &|_| {}, notes);
        }
        // ELMVIS has no constant term, so the squared error needs centred columns.
        let for_elmvis = |params: &mut RecipeParams| {
            params.keep_origin = true;
            if !params.unit_length && params.scale == Scale::None {
                params.scale = Scale::Center;
            }
        };
        self.prepare_by(data, &for_elmvis, notes)
    }

    fn verdict(
        &self,
        data: &Dataset,
        values: &Values,
        variables: &[Variable],
        kind: Option<Kind>,
    ) -> Verdict {
        let source = &data.source;
        let (names, has_derived) = (names(source, variables), source.features.has_derived());
        let nature = match kind {
            None | Some(Kind::Texts | Kind::Photos) if let Some(embedded) = &data.embedded => {
                let (kind, words) = match source.embedded.is_empty() {
                    true => (Kind::Photos, "pictures by their content"),
                    false => (Kind::Texts, "free text"),
                };
                // Across languages, angles tell the topics better when seen from the texts' middle.
                let scale = if embedded.languages.len() > 1 { Scale::Center } else { Scale::None };
                return Verdict(kind, words, scale, Metric::Cosine);
            }
            Some(Kind::Texts | Kind::Photos) => Nature::Embedding,
            _ if data.embedded.is_some() && kind != Some(Kind::Table) => Nature::Embedding,
            Some(Kind::Plain) => {
                return Verdict(
                    Kind::Plain,
                    "the numbers as they are",
                    Scale::None,
                    Metric::Euclidean,
                );
            }
            Some(Kind::Table) => Nature::Measures,
            None if has_derived => Nature::Measures,
            _ if source.are_pixels => Nature::Pixels,
            // Whoever asks for angles between rows takes them for vectors.
            _ if kind.is_some() || self.metric == Some(Metric::Cosine) => {
                Nature::of(values, Names::Axes)
            }
            _ => Nature::of(values, names),
        };
        let vectors =
            |words, metric| Verdict(kind.unwrap_or(Kind::Vectors), words, Scale::None, metric);
        match nature {
            Nature::Measures => Verdict(
                Kind::Table,
                "columns that measure different things",
                Scale::Range,
                Metric::Euclidean,
            ),
            Nature::Embedding if source.genes.is_some() && source.has_header => {
                vectors("scaled expression", Metric::Cosine)
            }
            Nature::Embedding => vectors("embeddings", Metric::Cosine),
            Nature::Pixels => {
                vectors("pixels, or other values with common bounds", Metric::Euclidean)
            }
            Nature::Components => vectors("principal components", Metric::Euclidean),
            _ if names == Names::Words && kind.is_none() && self.metric != Some(Metric::Cosine) => {
                Verdict(
                    Kind::Table,
                    "columns that share one scale already",
                    Scale::None,
                    Metric::Euclidean,
                )
            }
            _ => vectors("coordinates on one scale", Metric::Euclidean),
        }
    }

    fn gaps(
        &self,
        data: &Dataset,
        values: &Values,
        is_plain: bool,
        observer: &dyn Observer,
    ) -> Result<Gaps> {
        let is_made =
            data.embedded.is_some() || data.source.are_pixels || values.sparse().is_some();
        Ok(match (&self.earlier, self.missing_codes.as_deref()) {
            // The earlier map gives places to the rows that its own model uses.
            (Some(earlier), _) => earlier.schema.preparation.gaps.clone(),
            (None, None) if is_plain || is_made => Gaps::default(),
            (None, given) => {
                let mut gaps = Gaps::new(values, given, observer)?;
                // A column that was asked for is used, however little it holds.
                gaps.empty.retain(|_| !is_plain && data.options.columns.is_none());
                gaps
            }
        })
    }

    fn prepare_by<'a>(
        &self,
        data: Loan<'a>,
        adjust: &dyn Fn(&mut RecipeParams),
        notes: &mut Notes<'_>,
    ) -> Result<(Ready<'a>, Schema)> {
        let (observer, (data, mut values)) = (notes.observer, data.split()?);
        let (source, variables) = (&data.source, variables(&data.source));
        let kind = self.kind.or(match data.options.taking {
            Taking::Plain => Some(Kind::Plain),
            Taking::Numbers => Some(Kind::Vectors),
            Taking::Counts => Some(Kind::Counts),
            Taking::Measures | Taking::Fitted => None,
        });
        if kind.map_or_else(|| self.finds_counts(data, &values), |kind| kind == Kind::Counts) {
            let (prepared, schema) =
                observer.during(Stage::Preparing, || self.prepare_counts(data, values, notes))?;
            tell(&schema, notes);
            return Ok((Ready { data, prepared, filled: Vec::new() }, schema));
        }
        let is_plain = kind == Some(Kind::Plain);
        let missing = self.missing.unwrap_or(if is_plain { Missing::Error } else { Missing::Fill });
        let (prepared, schema, lacking, dominant) =
            observer.during(Stage::Preparing, || -> Result<_> {
                let gaps = self.gaps(data, &values, is_plain, observer)?;
                let lacking =
                    Lacking::find(source, &mut values, &variables, (&gaps, missing), notes)?;
                let Verdict(kind, words, scale, metric) =
                    self.verdict(data, &values, &variables, kind);
                let metric = self.metric.unwrap_or(if self.method == Method::Elmvis {
                    Metric::Cosine
                } else {
                    metric
                });
                let (scale, mut params) = (self.scale.unwrap_or(scale), RecipeParams::default());
                (params.scale, params.unit_length, params.narrows) =
                    (scale, metric == Metric::Cosine, true);
                (params.variables, params.unused) = (variables.clone(), gaps.empty.clone());
                (params.weighs, params.fills_from_rows) = (!is_plain, missing == Missing::Fill);
                adjust(&mut params);
                if scale == Scale::None && lacking.filled.is_empty() && values.is_mostly_zeros() {
                    values = Cow::Owned(values.to_sparse().into());
                }
                let (recipe, findings) = Recipe::new(&mut values, &params, observer)
                    .map_err(|error| located(source, error))?;

                let usual = if is_plain || metric == Metric::Cosine && kind != Kind::Table {
                    Vec::new()
                } else {
                    crate::shifts::usual_values(source, &values)
                };
                let mut preparation = Preparation {
                    kind,
                    missing,
                    gaps,
                    verdict: words.into(),
                    columns: Vec::new(),
                    usual,
                };
                preparation.record(&Decided {
                    source,
                    embedded: data.embedded.as_deref(),
                    variables: &variables,
                    lacking: &lacking,
                    recipe: &recipe,
                    findings: &findings,
                    scale,
                    metric,
                });
                let mut prepared = take_steps(
                    source,
                    recipe,
                    (values, lacking.rows.clone()),
                    Some(findings.wild),
                    observer,
                )?;
                let mut schema = Schema::new(data, metric, scale, preparation);
                self.remove_batches(source, &mut prepared, &mut schema, notes)?;
                Ok((prepared, schema, lacking, findings.dominant))
            })?;
        tell(&schema, notes);
        // Where gasmap itself found one scale, a wide column only holds far groups.
        if let Some((column, share)) = dominant.filter(|_| {
            !source.are_pixels && (kind.is_some() || self.scale.is_some() || self.metric.is_some())
        }) {
            let (name, percent) = (shortened(source.origin_of(column), 40), 100.0 * share);
            notes.warn(
                format_args!("column {name:?} has {percent:.1}% of all variance, so its scale drowns the other columns"),
                "if the columns have different units, set `scale` to range",
            );
        }
        Ok((Ready { data, prepared, filled: lacking.filled }, schema))
    }
}

fn tell(schema: &Schema, notes: &Notes<'_>) {
    let lines = schema.preparation.lines();
    notes.info(&lines[0]);
    lines[1..].iter().for_each(|line| notes.detail(line));
}

/// Refuses steps that would make a sparse matrix dense, where there is no room for that.
pub(crate) fn take_steps(
    source: &Source,
    recipe: Recipe,
    (values, rows): (Cow<'_, Values>, Vec<usize>),
    wild: Option<Vec<usize>>,
    observer: &dyn Observer,
) -> Result<Prepared> {
    if values.sparse().is_some() && !recipe.keeps_zeros() {
        data::memory::require(4 * values.rows() * values.columns(), &source.path).map_err(
            |mut error| {
                error.problem = format!("centring would make it dense, and {}", error.problem);
                error.remedy =
                    "leave out `scale`, or use the atlas under the Euclidean metric".into();
                error
            },
        )?;
    }
    Prepared::new(recipe, values, rows, wild, observer).map_err(|error| located(source, error))
}

fn located(source: &Source, error: numeric::Error) -> Error {
    match error {
        numeric::Error::TooLarge { row, column } => {
            let what = "is over 1e7 times as far out as any value that the model was fitted on";
            source.cell_error((row, column), what, "check its unit").into()
        }
        numeric::Error::NotFinite { column, .. } => source
            .column_error(column, "has no value in any row", "leave it out of `columns`")
            .into(),
        other => Error::from(other).in_file(&source.path),
    }
}
