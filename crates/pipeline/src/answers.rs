use std::path::PathBuf;

use atlas::{ClusterLevel, Neighbors, RowAnswer, Succession};
use neighbors::Graph;
use numeric::{Choice, Matrix, Message, Processor};
use preprocess::Prepared;
use serde_json::{Map, Value};

use crate::{Change, Model, Names, Result};

/// Which of the command's tasks gave some answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// A fit with a map.
    Map,
    /// A fit without one.
    Cluster,
    /// New rows under a model.
    Apply,
    /// A corrected model, with its answers for the fitted rows or for new ones.
    Edit,
}

impl Choice for Task {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("map", Self::Map),
            ("cluster", Self::Cluster),
            ("apply", Self::Apply),
            ("edit", Self::Edit),
        ]
    }
}

/// What a method has found for the prepared rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    pub(crate) rows: Vec<RowAnswer>,
    pub(crate) novel_groups: Vec<Option<usize>>,
    pub(crate) positions: Option<Matrix<f64>>,
    /// A fit without a map keeps its neighbours, for a layout to show; one with a map only their graph.
    pub(crate) neighbors: Option<Neighbors>,
    pub(crate) graph: Option<Graph>,
    pub(crate) succession: Option<Succession>,
    /// Of ELMVIS+.
    pub(crate) objective: Option<f64>,
    pub(crate) neurons: Option<usize>,
}

/// What a model says of some rows.
///
/// Everything here has an entry for each of the [`rows`](Self::rows), in their order.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(crate) task: Task,
    /// Whether the rows are others than the fitted ones.
    pub(crate) are_new: bool,
    pub(crate) changes: Vec<Change>,
    /// The rows of the data set, used or not.
    pub(crate) all_rows: usize,
    pub(crate) prepared: Prepared,
    /// With distances in the data's own scale.
    pub(crate) found: Found,
    pub(crate) levels: Vec<ClusterLevel>,
    /// Whether neighbouring points of the map are 1 apart.
    pub(crate) is_lattice: bool,
    /// As resolved, under the names of their flags.
    pub(crate) settings: Map<String, Value>,
    pub(crate) seed: u64,
    /// For the scores and the report.
    pub(crate) processor: Processor,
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

    /// Each row's cluster; a first fit numbers them from 0 by falling size. [Junk](RowAnswer::is_junk) has a number too.
    /// Empty under [`Method::Elmvis`](crate::Method::Elmvis).
    pub fn clusters(&self) -> Vec<usize> {
        self.found.rows.iter().map(|row| row.cluster).collect()
    }

    /// The nested levels of clusters, from broad to fine.
    pub fn levels(&self) -> &[ClusterLevel] {
        &self.levels
    }

    /// Each row's cluster at a level, from 1 for the broadest; `None` if there is no such level.
    pub fn clusters_at(&self, level: usize) -> Option<Vec<usize>> {
        let level = self.levels.get(level.checked_sub(1)?)?;
        Some(self.found.rows.iter().map(|row| level.cluster_of(row)).collect())
    }

    /// For each new row that is unlike any fitted one, its group among such rows, numbered from 0 by
    /// falling size. Empty for the rows of a fit.
    pub fn novel_groups(&self) -> &[Option<usize>] {
        &self.found.novel_groups
    }

    /// For a fit that starts [from](crate::Settings::from) a model or [resumes](Model::resume) one, what has become of its clusters.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Each row's unit, cluster, distance, outlier score and membership. Empty under
    /// [`Method::Elmvis`](crate::Method::Elmvis).
    pub fn row_answers(&self) -> &[RowAnswer] {
        &self.found.rows
    }

    /// Each row's place, in one to three columns; `None` if the model has no map.
    pub fn positions(&self) -> Option<&Matrix<f64>> {
        self.found.positions.as_ref()
    }

    /// S, which [`Method::Elmvis`](crate::Method::Elmvis) raises; `None` under another, and for new rows.
    pub fn objective(&self) -> Option<f64> {
        self.found.objective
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

    /// The model and its answers, which [`Model::analyze`] takes together again.
    pub fn into_parts(self) -> (Model, Answers) {
        (self.model, self.answers)
    }

    /// The fitted rows' clusters and places.
    pub fn answers(&self) -> &Answers {
        &self.answers
    }
}
