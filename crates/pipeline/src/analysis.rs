//! Answers set beside the ids, labels and texts of their rows.

use std::path::PathBuf;

use describe::{Contrasts, Telling};
use metrics::{Agreement, Measure};
use numeric::indices::members;
use numeric::{ErrorKind, Matrix, Message, Observer, Stage, Unobserved};
use serde_json::{Map, Value};

use crate::answers::{Placement, Task};
use crate::input::Input;
use crate::{Answers, Dataset, Error, Fit, LayoutScores, Model, Result, Score, Scoring, memory};

const TYPICAL_ROWS: usize = 8;

/// What sets a cluster apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cluster {
    /// The number of its rows.
    pub size: usize,
    /// The number of its units.
    pub units: usize,
    /// Rows of the data set, from 0, that show its variety.
    pub typical_rows: Vec<usize>,
    /// The columns in which it differs most from the other rows.
    pub telling: Vec<Telling>,
    /// Its most common label, and that label's share.
    pub label: Option<(String, f64)>,
}

/// How far to trust a fit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluation {
    /// Of the fit's map, or else of [`free_layout`](Self::free_layout). `None` for new rows, and for under three.
    pub map: Option<LayoutScores>,
    /// How well the clusters match the labels; empty without both.
    pub clusters: Vec<Score>,
    /// Places at which to show the rows of a fit that has no map.
    pub free_layout: Option<Matrix<f64>>,
}

/// A model's answers beside all else that is known of their rows, ready to be read or written.
#[derive(Debug)]
pub struct Analysis<'a> {
    data: &'a Dataset,
    model: &'a Model,
    answers: &'a Answers,
    clusters: Vec<Cluster>,
    #[doc(hidden)]
    pub input: Input<'a>,
    /// By how well they tell the clusters apart.
    #[doc(hidden)]
    pub ranked_columns: Vec<usize>,
}

impl Fit {
    /// Describes the clusters. `data` is what was fitted, which may have gained labels or texts since.
    pub fn analyze<'a>(&'a self, data: &'a Dataset) -> Result<Analysis<'a>> {
        self.analyze_observed(data, &Unobserved)
    }

    /// Like [`analyze`](Self::analyze), under an observer.
    pub fn analyze_observed<'a>(
        &'a self,
        data: &'a Dataset,
        observer: &dyn Observer,
    ) -> Result<Analysis<'a>> {
        self.model.analyze(&self.answers, data, observer)
    }
}

impl Model {
    /// Like [`Fit::analyze`], for the answers that this model gave for `data`.
    pub fn analyze<'a>(
        &'a self,
        answers: &'a Answers,
        data: &'a Dataset,
        observer: &dyn Observer,
    ) -> Result<Analysis<'a>> {
        let (prepared, atlas) = (&answers.prepared, self.atlas());
        let (units, clusters) =
            atlas.map_or((0, 0), |atlas| (atlas.graph().units(), atlas.clusters()));
        let is_own = prepared.preprocessing == self.preprocessing
            && answers.descriptions.is_empty() == atlas.is_none()
            && answers.descriptions.iter().all(|row| row.unit < units && row.cluster < clusters);
        if data.rows() != answers.all_rows || !is_own {
            let problem = "the answers are for other rows, or from another model";
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &data.source.path,
                problem,
                "give the data and the model that they came from",
            ));
        }
        let (input, groups) = (
            Input::new(&data.source, prepared, self.columns()),
            members(clusters, answers.clusters()),
        );
        let read = |row: usize, out: &mut [f64]| prepared.read_original(row, out);
        let shape = [input.rows(), self.columns().len()];
        let Contrasts { telling, ranked_columns, .. } =
            Contrasts::between(&groups, shape, &read, observer)?;
        let typical = atlas.map(|atlas| atlas.typical_rows(&answers.descriptions, TYPICAL_ROWS));
        let units =
            members(clusters, atlas.iter().flat_map(|atlas| atlas.unit_clusters()).copied());
        let cluster = |(index, (typical, telling)): (usize, (Vec<usize>, _))| Cluster {
            size: groups[index].len(),
            units: units[index].len(),
            typical_rows: typical.into_iter().map(|row| prepared.rows[row]).collect(),
            telling,
            label: input.common_label(&groups[index]).map(|(name, share)| (name.to_owned(), share)),
        };
        let clusters =
            typical.into_iter().flatten().zip(telling).enumerate().map(cluster).collect();
        Ok(Analysis { data, model: self, answers, clusters, input, ranked_columns })
    }
}

impl<'a> Analysis<'a> {
    /// The model that gave the answers.
    pub fn model(&self) -> &'a Model {
        self.model
    }

    /// Each row's cluster and place.
    pub fn answers(&self) -> &'a Answers {
        self.answers
    }

    /// Each cluster, by its number.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// All that was doubtful, from the reading on.
    pub fn warnings(&self) -> impl Iterator<Item = &'a Message> + use<'a> {
        self.data.warnings.iter().chain(&self.answers.warnings)
    }

    /// Scores the map, and the clusters against the labels.
    pub fn evaluate(&self, observer: &dyn Observer) -> Result<Evaluation> {
        let (input, answers) = (&self.input, self.answers);
        let mut evaluation =
            Evaluation { clusters: self.score_clusters(), ..Evaluation::default() };
        if answers.task == Task::Apply {
            return Ok(evaluation);
        }
        memory::check(
            &input.source.path,
            input.rows(),
            self.bytes_to_evaluate(),
            "use fewer rows",
        )?;
        if let (Some(atlas), Some(rows)) = (self.model.atlas(), &answers.projected) {
            let lay_out = || atlas.free_layout_projected(rows, observer);
            evaluation.free_layout = Some(observer.during(Stage::LayingOut, lay_out)?.0);
        }
        if let Some(shown) =
            answers.positions().or(evaluation.free_layout.as_ref()).filter(|_| input.rows() >= 3)
        {
            let score = || self.scoring().run(input, &[shown.view()], answers.seed, observer);
            evaluation.map = observer.during(Stage::Scoring, score)?.pop();
        }
        Ok(evaluation)
    }

    fn scoring(&self) -> Scoring {
        let has_classes = self.input.is_labelled() && self.input.classes().is_some();
        has_classes.then_some(Measure::Hit).into_iter().fold(Scoring::default(), Scoring::measure)
    }

    /// Over the rows that have a label.
    fn score_clusters(&self) -> Vec<Score> {
        let Some(labels) = self.input.classes() else { return Vec::new() };
        let pairs = self.answers.descriptions.iter().zip(&labels.classes);
        let known = pairs.filter(|&(_, &class)| !labels.names[class].is_empty());
        let (clusters, classes): (Vec<usize>, Vec<usize>) =
            known.map(|(row, &class)| (row.cluster, class)).unzip();
        let varies = classes.iter().any(|&class| class != classes[0]);
        let (true, Ok(Agreement { nmi, ari, .. })) =
            (varies, Agreement::between(&clusters, &classes))
        else {
            return Vec::new();
        };
        let exact = |name, value, direction, meaning| Score {
            name,
            value,
            standard_error: 0.0,
            direction,
            meaning,
        };
        vec![
            exact(
                "nmi",
                nmi,
                "higher is better, 1 at best",
                "How much the clusters tell about the labels.",
            ),
            exact(
                "ari",
                ari,
                "higher is better, 1 at best, 0 by chance",
                "How often clusters and labels agree on whether two rows belong together.",
            ),
        ]
    }
}

/// For the files and the report.
#[doc(hidden)]
impl<'a> Analysis<'a> {
    pub fn task(&self) -> Task {
        self.answers.task
    }

    pub fn placement(&self) -> Option<&'a Placement> {
        self.answers.placement.as_ref()
    }

    /// As resolved, under the names of their flags.
    pub fn settings(&self) -> &'a Map<String, Value> {
        &self.answers.settings
    }

    pub fn seed(&self) -> u64 {
        self.answers.seed
    }

    pub fn objective(&self) -> Option<f64> {
        self.answers.objective
    }

    /// Every file and folder that was read.
    pub fn files(&self) -> Vec<PathBuf> {
        [&self.data.files[..], &self.answers.files].concat()
    }

    pub fn bytes_to_evaluate(&self) -> usize {
        let layout = self
            .answers
            .projected
            .as_ref()
            .map(|_| memory::for_laying_out(self.model, self.input.rows()));
        self.scoring().bytes(&self.input, 1).max(layout.unwrap_or(0))
    }
}
