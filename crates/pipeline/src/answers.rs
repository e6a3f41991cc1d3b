use std::path::PathBuf;

use atlas::{ClusterLevel, Description, Projected};
use data::Prepared;
use numeric::{Choice, Matrix, Message, Processor};
use serde_json::{Map, Value};

use crate::{Model, Names, Result};

/// Which of the command's tasks gave some answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// A fit with a map.
    Map,
    /// A fit without one.
    Cluster,
    /// New rows under a model.
    Apply,
}

impl Choice for Task {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("map", Self::Map), ("cluster", Self::Cluster), ("apply", Self::Apply)]
    }
}

/// The rows' places on a map.
#[derive(Clone, Debug)]
pub struct Placement {
    /// One to three columns.
    pub positions: Matrix<f64>,
    /// Whether neighbouring points are 1 apart.
    pub is_lattice: bool,
}

/// What a model says of some rows.
///
/// Everything here has an entry for each of the [`rows`](Self::rows), in their order.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(crate) task: Task,
    /// The rows of the data set, used or not.
    pub(crate) all_rows: usize,
    pub(crate) prepared: Prepared,
    /// In the data's own scale.
    pub(crate) descriptions: Vec<Description>,
    pub(crate) levels: Vec<ClusterLevel>,
    pub(crate) novel_groups: Vec<Option<usize>>,
    pub(crate) placement: Option<Placement>,
    /// Kept where there is no map, for a layout to show.
    pub(crate) projected: Option<Projected>,
    /// As resolved, under the names of their flags.
    pub(crate) settings: Map<String, Value>,
    pub(crate) seed: u64,
    /// For the scores and the report.
    pub(crate) processor: Processor,
    pub(crate) objective: Option<f64>,
    pub(crate) warnings: Vec<Message>,
    /// What was read beside the data set.
    pub(crate) files: Vec<PathBuf>,
    /// The data set's row and the column of each value that was filled in.
    pub(crate) filled: Vec<(usize, usize)>,
}

impl Answers {
    /// The rows of the data set that were used, from 0: all but dropped ones and unreadable pictures.
    pub fn rows(&self) -> &[usize] {
        &self.prepared.rows
    }

    /// Each row's cluster, numbered from 0 by falling size. Empty under [`Method::Elmvis`](crate::Method::Elmvis).
    pub fn clusters(&self) -> Vec<usize> {
        self.descriptions.iter().map(|row| row.cluster).collect()
    }

    /// The nested levels of clusters, from broad to fine. A model of format 1 has none.
    pub fn levels(&self) -> &[ClusterLevel] {
        &self.levels
    }

    /// Each row's cluster at a level, from 1 for the broadest; `None` if there is no such level.
    pub fn clusters_at(&self, level: usize) -> Option<Vec<usize>> {
        let level = self.levels.get(level.checked_sub(1)?)?;
        Some(self.descriptions.iter().map(|row| level.cluster_of(row)).collect())
    }

    /// For each new row that is unlike any fitted one, its group among such rows, numbered from 0 by
    /// falling size. Empty for the rows of a fit.
    pub fn novel_groups(&self) -> &[Option<usize>] {
        &self.novel_groups
    }

    /// Each row's unit, cluster, distance, outlier score and membership. Empty under
    /// [`Method::Elmvis`](crate::Method::Elmvis).
    pub fn descriptions(&self) -> &[Description] {
        &self.descriptions
    }

    /// Each row's place, in one to three columns; `None` if the model has no map.
    pub fn positions(&self) -> Option<&Matrix<f64>> {
        self.placement.as_ref().map(|placement| &placement.positions)
    }

    #[doc(hidden)]
    pub fn objective(&self) -> Option<f64> {
        self.objective
    }

    /// What was doubtful on the way, after the data was read.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }
}

/// A model with its answers for the rows that it was fitted on.
#[derive(Clone, Debug)]
pub struct Fit {
    pub(crate) model: Model,
    pub(crate) answers: Answers,
}

impl Fit {
    /// What was learnt.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Gives clusters your own names, as [`Model::rename`] does.
    pub fn rename(&mut self, names: &Names) -> Result<()> {
        self.answers.files.extend(names.path.clone());
        self.model.rename(names)
    }

    /// The model alone, without the memory that the rows take.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The model and its answers, which [`Model::analyze`] takes together again.
    pub fn into_parts(self) -> (Model, Answers) {
        (self.model, self.answers)
    }

    /// The fitted rows' clusters and places.
    pub fn answers(&self) -> &Answers {
        &self.answers
    }

    /// S, which [`Method::Elmvis`](crate::Method::Elmvis) raises; `None` under another.
    pub fn objective(&self) -> Option<f64> {
        self.answers.objective
    }
}
