use std::path::PathBuf;

use atlas::{Atlas, Landmarks};
use data::NameLine;
use elmvis::Locator;
use numeric::{ErrorKind, Matrix, Message};
use preprocess::Recipe;

use crate::names::{Kept, Names};
use crate::schema::Schema;
use crate::{Dataset, EmbedderId, Error, Metric, Missing, Preparation, Result, Scale};

/// All that a fit has learnt: how to prepare rows, and their clusters and places.
#[derive(Clone, Debug)]
pub struct Model {
    /// Where it was loaded from.
    pub(crate) path: Option<PathBuf>,
    pub(crate) schema: Schema,
    pub(crate) recipe: Recipe,
    pub(crate) fitted: Fitted,
    pub(crate) names: Kept,
    /// In lower case.
    pub(crate) stop_words: Vec<String>,
}

/// What was fitted, which also tells how a new row gets its place.
#[derive(Clone, Debug)]
pub(crate) enum Fitted {
    Atlas(Box<Atlas>, Option<Box<Landmarks>>),
    Elmvis { locator: Locator, positions: Matrix<f64> },
}

impl Model {
    /// The names of the columns that it was fitted on.
    pub fn columns(&self) -> &[String] {
        &self.schema.columns
    }

    /// The pretrained model that made the vectors it was fitted on, if gasmap ran that.
    pub fn embedder(&self) -> Option<&EmbedderId> {
        self.schema.embedder.as_ref()
    }

    /// Gives clusters your own names, which it keeps. If one of them is not there, none is renamed.
    pub fn rename(&mut self, names: &Names) -> Result<()> {
        let mut kept = self.names.clone();
        let refuse = |problem: String, remedy: &str| {
            let error =
                Error::new(ErrorKind::BadInput, Message::plain(problem).with_remedy(remedy));
            Err(names.path.iter().fold(error, |error, path| error.in_file(path)))
        };
        for NameLine { level, cluster, name, size } in names.entries.iter().cloned() {
            let level = level.or(self.atlas().map(Atlas::level)).unwrap_or(1);
            let own_size = self.atlas().and_then(|atlas| {
                let own = atlas.levels().get(level.checked_sub(1)?)?.clusters().get(cluster)?;
                let is_there = !atlas.keeps_rows() || own.size > 0 && !own.is_junk;
                is_there.then(|| atlas.keeps_rows().then_some(own.size))
            });
            let Some(own_size) = own_size else {
                let problem = format!("the model has no cluster {cluster} at level {level}");
                return refuse(
                    problem,
                    "names belong to one fit, so keep its data, settings and `seed`",
                );
            };
            if let Some((own, named)) = own_size.zip(size).filter(|(own, named)| own != named) {
                let problem = format!(
                    "cluster {cluster} of level {level} has {own} rows, but was named when it had {named}"
                );
                return refuse(
                    problem,
                    "keep that fit's data, settings and `seed`, or remove the column size",
                );
            }
            kept.give((level, cluster), name);
        }
        self.names = kept;
        names.stop_words.iter().for_each(|words| self.stop_words.clone_from(words));
        Ok(())
    }

    /// The name that it keeps for a cluster at a level, from 1.
    pub fn name(&self, level: usize, cluster: usize) -> Option<&str> {
        self.names.get(level, cluster).map(|name| name.text.as_str())
    }

    /// Where that name stands on its map.
    pub fn name_place(&self, level: usize, cluster: usize) -> Option<[f64; 2]> {
        Some(self.names.get(level, cluster)?.place?.map(f64::from))
    }

    /// The words that no found name has, in lower case.
    pub fn stop_words(&self) -> &[String] {
        &self.stop_words
    }

    /// Whether its columns have names of their own, as those of an array or of one column of vectors have not.
    pub fn has_named_columns(&self) -> bool {
        self.schema.has_header && self.schema.features.lone_vector().is_none()
    }

    /// Says that the columns of `data` are the model's own, in its order.
    pub fn adopt_columns(&self, mut data: Dataset) -> Result<Dataset> {
        self.check_width(&data.source)?;
        data = data.with_columns(self.columns())?;
        (data.source.has_header, data.source.features) =
            (self.schema.has_header, self.schema.features.clone());
        Ok(data)
    }

    /// Refuses a setting that this model cannot serve. `wording` is a [`Message::template`].
    pub(crate) fn unfit(&self, setting: &'static str, wording: &str) -> Error {
        self.path
            .iter()
            .fold(Error::of_setting(setting, wording), |error, path| error.in_file(path))
    }

    /// As many components as there are columns mean no projection, like 0.
    pub(crate) fn effective_pca(&self, components: usize) -> usize {
        if components < self.recipe.width() { components } else { 0 }
    }

    /// Whether it has an atlas that [keeps fitted rows](Atlas::keeps_rows).
    pub fn keeps_rows(&self) -> bool {
        self.atlas().is_some_and(Atlas::keeps_rows)
    }

    /// The axes of its map, if it has one.
    pub fn axes(&self) -> Option<usize> {
        self.fitted_places().map(|(places, _)| places.columns())
    }

    /// What it took its input for, and what it does to each column.
    pub fn preparation(&self) -> &Preparation {
        &self.schema.preparation
    }

    /// What it does where a value is missing.
    pub fn missing(&self) -> Missing {
        self.schema.preparation.missing
    }

    /// The columns that new rows must have. One of categories or vectors gives several [`columns`](Self::columns).
    pub fn input_columns(&self) -> Vec<String> {
        self.schema.inputs()
    }

    /// The column whose batches it removes.
    pub fn batch(&self) -> Option<&str> {
        self.schema.batch.as_deref()
    }

    /// How far apart it takes rows to be.
    pub fn metric(&self) -> Metric {
        self.schema.metric
    }

    /// What it does to each column first.
    pub fn scale(&self) -> Scale {
        self.schema.scale
    }

    /// The places of the fitted rows that it keeps, and their finest clusters where it knows them.
    pub fn fitted_places(&self) -> Option<(&Matrix<f64>, Vec<usize>)> {
        match &self.fitted {
            Fitted::Atlas(atlas, landmarks) => {
                landmarks.as_ref().map(|own| (own.positions(), own.clusters(atlas)))
            }
            Fitted::Elmvis { positions, .. } => Some((positions, Vec::new())),
        }
    }

    /// The gas and its clusters; `None` under [`Method::Elmvis`](crate::Method::Elmvis). It knows
    /// only prepared rows, so give rows to [`apply`](Self::apply) and not to it.
    pub fn atlas(&self) -> Option<&Atlas> {
        match &self.fitted {
            Fitted::Atlas(atlas, _) => Some(atlas),
            Fitted::Elmvis { .. } => None,
        }
    }
}
