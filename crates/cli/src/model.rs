//! model.safetensors: the atlas, and what the command adds to it.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use atlas::{Archive, Atlas, Landmarks};
use data::{Preprocessing, ReadOptions, Source};
use elmvis::{Locator, Objective};
use numeric::Matrix;
use serde::{Deserialize, Serialize};

use crate::args::{MetricName, ScaleName};

pub(crate) const FILE_NAME: &str = "model.safetensors";

/// How the fitted rows were read.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct InputSettings {
    pub(crate) columns: Vec<String>,
    pub(crate) has_header: bool,
    /// Whether `--columns` chose them.
    selected: bool,
    id_column: Option<String>,
    label_column: Option<String>,
    text_columns: Vec<String>,
    pub(crate) metric: MetricName,
    pub(crate) scale: ScaleName,
}

impl InputSettings {
    pub(crate) fn new(
        source: &Source,
        options: &ReadOptions,
        metric: MetricName,
        scale: ScaleName,
    ) -> Self {
        Self {
            columns: source.columns.clone(),
            has_header: source.has_header,
            selected: options.columns.is_some(),
            id_column: options.id_column.clone(),
            label_column: options.label_column.clone(),
            text_columns: options.text_columns.clone(),
            metric,
            scale,
        }
    }

    pub(crate) fn has_unique_names(&self) -> bool {
        self.columns.iter().collect::<std::collections::BTreeSet<_>>().len() == self.columns.len()
    }

    /// The user's options for new rows, with the model's own where they say nothing.
    pub(crate) fn options(&self, mut given: ReadOptions) -> ReadOptions {
        if self.has_header && self.has_unique_names() {
            given.expected_columns = Some(self.columns.clone());
            // The same names in another order must not change the model's.
            let same = |names: &mut Vec<String>| {
                names.len() == self.columns.len()
                    && names.iter().all(|name| self.columns.contains(name))
            };
            given.columns.take_if(same);
        } else if self.selected && !self.has_header {
            given.columns.get_or_insert_with(|| self.columns.clone());
        }
        let named = given.id_column.is_some()
            || given.label_column.is_some()
            || !given.text_columns.is_empty();
        if !named {
            (given.id_column, given.label_column) =
                (self.id_column.clone(), self.label_column.clone());
            (given.text_columns, given.optional_names) = (self.text_columns.clone(), true);
        }
        given
    }

    pub(crate) fn objective(&self) -> Objective {
        if self.metric == MetricName::Cosine { Objective::Cosine } else { Objective::SquaredError }
    }
}

/// What was fitted, which also tells how a new row gets its place.
pub(crate) enum Fitted {
    Clusters(Atlas),
    Map(Atlas, Landmarks),
    Elmvis { locator: Locator, positions: Matrix<f64> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Clusters,
    Map,
    Elmvis,
}

impl Fitted {
    pub(crate) fn atlas(&self) -> Option<&Atlas> {
        match self {
            Self::Clusters(atlas) | Self::Map(atlas, _) => Some(atlas),
            Self::Elmvis { .. } => None,
        }
    }

    /// The places of new rows; `None` if there is no map.
    pub(crate) fn place(&self, rows: &Matrix) -> numeric::Result<Option<Matrix<f64>>> {
        match self {
            Self::Clusters(_) => Ok(None),
            Self::Map(atlas, landmarks) => landmarks.locate(atlas, rows).map(Some),
            Self::Elmvis { locator, positions } => {
                Ok(Some(positions.select_rows(&locator.best_points(rows)?)))
            }
        }
    }

    pub(crate) fn to_bytes(&self, input: &InputSettings, steps: &Preprocessing) -> Result<Vec<u8>> {
        let mut archive = Archive::default();
        let kind = match self {
            Self::Clusters(_) => Kind::Clusters,
            Self::Map(_, landmarks) => {
                landmarks.save(&mut archive);
                Kind::Map
            }
            Self::Elmvis { locator, positions } => {
                archive.put_matrix("elmvis.basis", locator.basis().view());
                archive.put_matrix("elmvis.coefficients", locator.coefficients().view());
                archive.put_matrix("elmvis.positions", positions.view());
                Kind::Elmvis
            }
        };
        archive.put_settings("kind", &kind);
        archive.put_settings("input", input);
        archive.put_vector("input.fill", &steps.fill);
        archive.put_vector("input.center", &steps.center);
        archive.put_vector("input.spread", &steps.spread);
        archive.put_vector("input.origin", &steps.origin);
        archive.put_vector("input.unit", &[steps.unit]);
        self.atlas().inspect(|atlas| atlas.save(&mut archive));
        Ok(archive.to_bytes()?)
    }
}

pub(crate) struct Model {
    pub(crate) path: PathBuf,
    pub(crate) input: InputSettings,
    pub(crate) preprocessing: Preprocessing,
    pub(crate) fitted: Fitted,
}

impl Model {
    /// Reads a model file, or the one in a folder.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        let name = path.display().to_string();
        let bytes = std::fs::read(&path).map_err(|error| {
            anyhow!("{name}: cannot be read: {error}; give the {FILE_NAME} of a run")
        })?;
        let describe = |error: anyhow::Error| {
            let problem = match error.downcast_ref() {
                Some(numeric::Error::InvalidState(problem)) => problem.clone(),
                _ => format!("it is inconsistent ({error})"),
            };
            let remedy = if problem.contains("upgrade gasmap") {
                ""
            } else {
                "; copy it again, or fit a new one"
            };
            anyhow!("{problem}{remedy}")
        };
        Self::parse(&bytes, path)
            .map_err(describe)
            .with_context(|| format!("{name} cannot be used as a model"))
    }

    fn parse(bytes: &[u8], path: PathBuf) -> Result<Self> {
        let archive = Archive::from_bytes(bytes)?;
        let input: InputSettings = archive.settings("input")?;
        let mut steps = Preprocessing::default();
        (steps.fill, steps.center) =
            (archive.vector("input.fill")?, archive.vector("input.center")?);
        (steps.spread, steps.origin) =
            (archive.vector("input.spread")?, archive.vector("input.origin")?);
        steps.unit = archive.vector("input.unit")?.first().copied().unwrap_or_default();
        steps.unit_length = input.metric == MetricName::Cosine;
        ensure!(
            steps.is_valid() && steps.fill.len() == input.columns.len(),
            "its preprocessing does not fit its columns"
        );

        let fitted = match archive.settings("kind")? {
            Kind::Clusters => Fitted::Clusters(Atlas::load(&archive)?),
            Kind::Map => {
                let atlas = Atlas::load(&archive)?;
                let landmarks = Landmarks::load(&archive, &atlas)?;
                Fitted::Map(atlas, landmarks)
            }
            Kind::Elmvis => {
                let (basis, positions) =
                    (archive.matrix("elmvis.basis")?, archive.matrix("elmvis.positions")?);
                numeric::check_finite(positions.view(), 1)?;
                ensure!(
                    basis.rows() == positions.rows() && positions.columns() <= 3,
                    "its basis does not fit its points"
                );
                Fitted::Elmvis {
                    locator: Locator::new(
                        basis,
                        archive.matrix("elmvis.coefficients")?,
                        input.objective(),
                    )?,
                    positions,
                }
            }
        };
        // Every stage checks the width of its rows, even of none.
        let no_rows = Matrix::zeros(0, input.columns.len());
        fitted.place(&no_rows)?;
        fitted.atlas().map(|atlas| atlas.describe(&no_rows)).transpose()?;
        Ok(Self { path, input, preprocessing: steps, fitted })
    }
}

/// Refuses a flag that contradicts what a model was fitted with.
pub(crate) fn check_unchanged<T: PartialEq + Debug>(
    flag: &str,
    given: Option<T>,
    stored: T,
) -> Result<()> {
    if given.is_some_and(|given| given != stored) {
        let stored = format!("{stored:?}").to_lowercase();
        bail!("the model was fitted with {flag} {stored}, which cannot change; leave the flag out");
    }
    Ok(())
}
