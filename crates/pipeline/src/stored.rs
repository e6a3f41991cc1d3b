//! model.safetensors: the atlas, and what the pipeline adds to it. `stored_format.md` lists every entry.

use std::path::Path;

use atlas::{Archive, Atlas, Landmarks};
use elmvis::Locator;
use numeric::{ErrorKind, Matrix, Message, Metric};
use preprocess::Recipe;
use serde::{Deserialize, Serialize};
use staging::StagedFile;

use crate::model::Fitted;
use crate::names::Kept;
use crate::schema::Schema;
use crate::{Error, Model, Result, stored_components};

/// A model's name in a folder of results.
pub const MODEL_FILE: &str = "model.safetensors";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Clusters,
    Map,
    Elmvis,
}

impl Model {
    /// Writes the model to a file, which is replaced in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(StagedFile::with_bytes(path.as_ref(), &self.to_bytes()?)?.commit()?)
    }

    /// Reads a model's file, or the one in a folder of results, from this release or any earlier one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join(MODEL_FILE) } else { path.to_owned() };
        // The file, its arrays as bytes, and their numbers are held at once.
        data::memory::require(path.metadata().map_or(0, |about| 3 * about.len() as usize), &path)?;
        let bytes = std::fs::read(&path).map_err(|error| {
            let (problem, remedy) = (
                format!("cannot be read: {error}"),
                format!("give the {MODEL_FILE} of a map, cluster or edit; apply writes none"),
            );
            Error::of_file(ErrorKind::Unreadable, &path, problem, &remedy)
        })?;
        let model = Self::parse(&bytes)
            .map_err(|error| unusable(&path.to_string_lossy(), &bytes, error).about(&path))?;
        Ok(Self { path: Some(path), ..model })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes).map_err(|error| unusable("these bytes", bytes, error))
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.to_bytes_with(&self.names)
    }

    pub(crate) fn to_bytes_with(&self, names: &Kept) -> Result<Vec<u8>> {
        let (mut archive, steps) = (Archive::default(), &self.recipe);
        let kind = match &self.fitted {
            Fitted::Atlas(_, None) => Kind::Clusters,
            Fitted::Atlas(atlas, Some(landmarks)) => {
                landmarks.save(atlas, &mut archive);
                Kind::Map
            }
            Fitted::Elmvis { locator, positions } => {
                archive.put_matrix("elmvis.basis", locator.basis().view());
                archive.put_matrix("elmvis.coefficients", locator.coefficients().view());
                archive.put_matrix("elmvis.positions", positions.view());
                Kind::Elmvis
            }
        };
        archive.put_settings("kind", &kind);
        archive.put_settings("input", &self.schema);
        archive.put_vector("input.fill", &steps.fill);
        for (name, values) in [("input.knees", &steps.knees), ("input.donors", &steps.donors.0)] {
            if !values.is_empty() {
                archive.put_vector(name, values);
            }
        }
        archive.put_vector("input.center", &steps.center);
        archive.put_vector("input.spread", &steps.spread);
        archive.put_vector("input.origin", &steps.origin);
        archive.put_vector("input.unit", &[steps.unit]);
        stored_components::save(steps, &mut archive);
        for (name, _) in
            [("clamps", steps.clamps), ("narrows", steps.narrows)].iter().filter(|step| step.1)
        {
            archive.put_settings(name, &true);
        }
        if !self.schema.features.is_plain() {
            archive.put_settings("features", &self.schema.features);
        }
        self.embedder().inspect(|embedder| archive.put_settings("embedder", embedder));
        if !self.stop_words.is_empty() {
            archive.put_settings("stop_words", &self.stop_words);
        }
        if !names.0.is_empty() {
            archive.put_settings("names", names);
        }
        self.atlas().inspect(|atlas| atlas.save(&mut archive));
        Ok(archive.to_bytes()?)
    }

    fn parse(bytes: &[u8]) -> numeric::Result<Self> {
        let archive = Archive::from_bytes(bytes)?;
        let mut schema: Schema = archive.settings("input")?;
        if archive.contains("features") {
            schema.features = archive.settings("features")?;
            consistent(
                schema.features.width() == schema.columns.len(),
                "its features do not fit its columns",
            )?;
        }
        schema.embedder =
            archive.contains("embedder").then(|| archive.settings("embedder")).transpose()?;
        let mut steps = Recipe::default();
        (steps.fill, steps.center) =
            (archive.vector("input.fill")?, archive.vector("input.center")?);
        (steps.spread, steps.origin) =
            (archive.vector("input.spread")?, archive.vector("input.origin")?);
        steps.unit = archive.vector("input.unit")?.first().copied().unwrap_or_default();
        let optional =
            |name| if archive.contains(name) { archive.vector(name) } else { Ok(Vec::new()) };
        (steps.knees, steps.donors.0) = (optional("input.knees")?, optional("input.donors")?);
        steps.clamps = archive.contains("clamps") && archive.settings("clamps")?;
        steps.narrows = archive.contains("narrows") && archive.settings("narrows")?;
        stored_components::load(&mut steps, &archive)?;
        steps.unit_length = schema.metric == Metric::Cosine && steps.depth.is_none();
        let (width, preparation) = (schema.columns.len(), &schema.preparation);
        let fits = steps.is_valid()
            && steps.fill.len() == width
            && preparation.gaps.fits(width)
            && preparation.usual.iter().all(|own| own.0 < width);
        consistent(fits, "its preprocessing does not fit its columns")?;

        // Every stage checks the width of its rows, even of none.
        let no_rows = Matrix::zeros(0, steps.width());
        let fitted = match archive.settings("kind")? {
            Kind::Elmvis => {
                let (basis, positions) =
                    (archive.matrix("elmvis.basis")?, archive.matrix("elmvis.positions")?);
                numeric::check_finite(positions.view(), 1)?;
                let fits = basis.rows() == positions.rows() && positions.columns() <= 3;
                consistent(fits, "its basis does not fit its points")?;
                let locator = Locator::new(
                    basis,
                    archive.matrix("elmvis.coefficients")?,
                    schema.objective(),
                )?;
                locator.best_points(&no_rows, &numeric::Unobserved)?;
                Fitted::Elmvis { locator, positions }
            }
            kind => {
                let atlas = Atlas::load_for_prepared_rows(&archive)?;
                atlas.describe(&no_rows)?;
                let landmarks = matches!(kind, Kind::Map)
                    .then(|| Landmarks::load(&archive, &atlas))
                    .transpose()?;
                Fitted::Atlas(Box::new(atlas), landmarks.map(Box::new))
            }
        };
        let names =
            if archive.contains("names") { archive.settings("names")? } else { Kept::default() };
        let stop_words = archive.contains("stop_words").then(|| archive.settings("stop_words"));
        let stop_words = stop_words.transpose()?.unwrap_or_default();
        Ok(Self { path: None, schema, recipe: steps, fitted, names, stop_words })
    }
}

fn consistent(holds: bool, problem: &str) -> numeric::Result<()> {
    if holds {
        Ok(())
    } else {
        Err(numeric::Error::InvalidState(format!("it is inconsistent ({problem})")))
    }
}

fn unusable(name: &str, bytes: &[u8], error: numeric::Error) -> Error {
    let problem = match error {
        numeric::Error::InvalidState(problem) => problem,
        other => format!("it is inconsistent ({other})"),
    };
    let message = Message::plain(format_args!("{name} cannot be used as a model: {problem}"));
    match Archive::is_newer(bytes) {
        true => Error::new(ErrorKind::NewerModel, message),
        false => {
            Error::new(ErrorKind::BadModel, message.with_remedy("copy it again, or fit a new one"))
        }
    }
}
