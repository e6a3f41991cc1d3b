//! Answers set beside the ids, labels and texts of their rows.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use atlas::{MapParams, Purpose};
use describe::Contrast;
use metrics::{Agreement, Measure};
use neighbors::Graph;
use numeric::{ErrorKind, Matrix, Message, Observer, Stage, Unobserved};
use serde_json::{Map, Value};

use crate::answers::Task;
use crate::clusters::Described;
use crate::input::Input;
use crate::names::{Kept, Name};
use crate::traits::Trait;
use crate::{
    Answers, Cleaning, Cluster, Dataset, Error, Fit, LayoutScores, Model, Result, Score, Scoring,
    Timeline, memory,
};

/// How far to trust a fit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluation {
    /// Of the fit's map, or else of [`free_layout`](Self::free_layout). `None` for new rows, and for under three.
    pub map: Option<LayoutScores>,
    /// How well the clusters match the labels; empty without both.
    pub clusters: Vec<Score>,
    /// Places at which to show the rows under a model that has no map.
    pub free_layout: Option<Matrix<f64>>,
    /// What that rests on.
    pub(crate) graph: Option<Graph>,
}

/// A model's answers beside all else that is known of their rows, ready to be read or written.
#[derive(Debug)]
pub struct Analysis<'a> {
    pub(crate) data: &'a Dataset,
    model: &'a Model,
    answers: &'a Answers,
    pub(crate) described: Described,
    /// The levels, from 1, and the numbers of the clusters that a namer has named here.
    pub(crate) worded: BTreeSet<(usize, usize)>,
    cleaning: OnceLock<Cleaning>,
    /// The rows that were answered, with their ids, labels and texts.
    pub input: Input<'a>,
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
        let is_own = prepared.recipe == self.recipe
            && answers.found.rows.len() == atlas.map_or(0, |_| prepared.rows.len())
            && atlas.is_none_or(|atlas| {
                answers.levels == atlas.levels()
                    && answers.found.rows.iter().all(|row| atlas.could_give(row))
            });
        if data.rows() != answers.all_rows || !is_own {
            let problem = "the answers are for other rows, or from another model";
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &data.source.path,
                problem,
                "give the data and the model that they came from",
            ));
        }
        let input = Input::new(data, prepared, self.columns());
        let mut described = Described::new(self, answers, &input, observer)?;
        // The rare rows make a sample's own sizes misleading.
        if data.drawn_from.is_some() && !answers.are_new {
            for (clusters, level) in described.levels.iter_mut().zip(&answers.levels) {
                clusters
                    .iter_mut()
                    .zip(level.clusters())
                    .for_each(|(own, all)| own.size = all.size);
            }
        }
        Ok(Analysis {
            data,
            model: self,
            answers,
            described,
            worded: BTreeSet::new(),
            cleaning: OnceLock::new(),
            input,
        })
    }
}

impl<'a> Analysis<'a> {
    /// The vectors and their model, if the data was embedded.
    pub fn embedded(&self) -> Option<&crate::Embedded> {
        self.data.embedded.as_deref()
    }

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
        &self.described.levels[self.described.shown]
    }

    /// Those that had rows in the fit and are no junk, each after its number.
    pub fn in_use(&self) -> impl Iterator<Item = (usize, &Cluster)> {
        let numbers =
            self.answers.levels.get(self.described.shown).into_iter().flat_map(|own| own.in_use());
        numbers.map(|own| (own.0, &self.clusters()[own.0]))
    }

    /// The rows' duplicates, doubtful labels and order of labelling. They are found once.
    pub fn cleaning(&self, observer: &dyn Observer) -> Result<&Cleaning> {
        if let Some(found) = self.cleaning.get() {
            return Ok(found);
        }
        let found = Cleaning::new(self.model, self.answers, &self.input, observer)?;
        Ok(self.cleaning.get_or_init(|| found))
    }

    /// The rows by day and cluster, if there are clusters and a [column of times](Dataset::with_time).
    pub fn timeline(&self) -> Result<Option<Timeline>> {
        self.answers.timeline(self.data)
    }

    /// Each of [`clusters`](Self::clusters) at each of the answers' [`levels`](Answers::levels).
    pub fn levels(&self) -> &[Vec<Cluster>] {
        &self.described.levels[..self.answers.levels.len()]
    }

    /// The groups of three or more [novel rows](Answers::novel_groups), each with its number; at most 200.
    pub fn novel_groups(&self) -> &[(usize, Cluster)] {
        &self.described.novel_groups
    }

    /// The columns that describe the clusters, which [`Cluster::telling`] counts from 0. Neither the
    /// label nor an embedding's axes are among them.
    pub fn traits(&self) -> &[Trait] {
        &self.described.traits.all
    }

    /// Each of the [`traits`](Self::traits) in a cluster at a level, from 1; `None` if there is no such cluster.
    pub fn markers(&self, level: usize, cluster: usize) -> Option<Vec<Contrast>> {
        self.described.markers(level.checked_sub(1)?, cluster)
    }

    fn names(&self) -> Kept {
        let positions = self.answers.positions().filter(|_| !self.answers.are_new);
        let place = |found: &Cluster| {
            let positions = positions?;
            let planar = |row: usize| {
                [0, 1].map(|axis| positions.row(row).get(axis).map_or(0.0, |own| *own))
            };
            Some(describe::anchor(planar, &found.bearers)?.map(|own| own as f32))
        };
        let of_level = |(level, clusters): (usize, &Vec<Cluster>)| {
            let name = |(cluster, found): (usize, &Cluster)| {
                let old = self.model.names.get(level, cluster).cloned().unwrap_or_default();
                let is_worded = old.is_worded || self.worded.contains(&(level, cluster));
                let (text, place) = (found.name.clone(), place(found).or(old.place));
                Name { level, cluster, text, is_worded, place, ..old }
            };
            let fitted = self.answers.levels.get(level - 1).map_or(&[][..], |own| own.clusters());
            let is_there = |own: &(usize, &Cluster)| {
                !self.model.keeps_rows() || fitted[own.0].size > 0 && !fitted[own.0].is_junk
            };
            Vec::from_iter(clusters.iter().enumerate().filter(is_there).map(name))
        };
        Kept((1..).zip(&self.described.levels).flat_map(of_level).collect())
    }

    /// The model with the names that were found here, which it then gives to new rows too.
    pub fn named_model(&self) -> Model {
        Model { names: self.names(), ..self.model.clone() }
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
        if answers.are_new && (answers.positions().is_some() || input.rows() == 0) {
            return Ok(evaluation);
        }
        memory::check(
            &input.source.path,
            input.rows(),
            self.bytes_to_evaluate(),
            "use fewer rows",
        )?;
        if let Some(atlas) = self.model.atlas().filter(|_| answers.positions().is_none()) {
            let (data, purpose) = (input.prepared.data(), Purpose::Clusters);
            let layout = observer.during(Stage::LayingOut, || {
                let own = answers.found.neighbors.clone();
                let neighbors = own.map_or_else(|| atlas.neighbors(data, purpose, observer), Ok)?;
                atlas::Layout::new(data, neighbors, purpose, None, &MapParams::default(), observer)
            })?;
            (evaluation.free_layout, evaluation.graph) = (Some(layout.positions), layout.graph);
        }
        if let Some(shown) = answers
            .positions()
            .or(evaluation.free_layout.as_ref())
            .filter(|_| input.rows() >= 3 && !answers.are_new)
        {
            let score = || {
                self.scoring().run(
                    input,
                    &[shown.view()],
                    (answers.seed, &answers.processor),
                    observer,
                )
            };
            evaluation.map = observer.during(Stage::Scoring, score)?.pop();
        }
        Ok(evaluation)
    }

    fn scoring(&self) -> Scoring {
        let has_classes = self.input.is_labelled() && self.input.classes().is_some();
        let brief = Scoring::brief(self.input.rows());
        has_classes.then_some(Measure::Hit).into_iter().fold(brief, Scoring::measure)
    }

    /// Over the rows that have a label.
    fn score_clusters(&self) -> Vec<Score> {
        let Some(labels) = self.input.classes() else { return Vec::new() };
        let pairs = self.answers.found.rows.iter().zip(&labels.classes);
        let known = pairs.filter(|&(row, &class)| !labels.names[class].is_empty() && !row.is_junk);
        let (clusters, classes): (Vec<usize>, Vec<usize>) =
            known.map(|(row, &class)| (row.cluster, class)).unzip();
        agreement(&clusters, &classes)
    }
}

/// How well the rows' clusters match their classes; nothing if those are all alike.
pub fn agreement(clusters: &[usize], classes: &[usize]) -> Vec<Score> {
    let varies = classes.iter().any(|&class| class != classes[0]);
    let (true, Ok(Agreement { nmi, ami, ari, .. })) =
        (varies, Agreement::between(clusters, classes))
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
        exact(
            "ami",
            ami,
            "higher is better, 1 at best, 0 by chance",
            "How much more the clusters tell about the labels than chance would.",
        ),
    ]
}

/// For the files and the report.
impl<'a> Analysis<'a> {
    /// What gave the answers.
    pub fn task(&self) -> Task {
        self.answers.task
    }

    /// Whether the rows are others than the fitted ones.
    pub fn are_rows_new(&self) -> bool {
        self.answers.are_new
    }

    /// Whether neighbouring points of the map are 1 apart.
    pub fn is_lattice(&self) -> bool {
        self.answers.is_lattice
    }

    /// As resolved, under the names of their flags.
    pub fn settings(&self) -> &'a Map<String, Value> {
        &self.answers.settings
    }

    /// As resolved.
    pub fn seed(&self) -> u64 {
        self.answers.seed
    }

    /// By how well they tell the clusters apart.
    pub fn ranked_traits(&self) -> &[usize] {
        &self.described.ranked_traits
    }

    /// The words of the texts' languages that say nothing, and the stop words.
    pub fn empty_words(&self) -> Vec<&str> {
        let barred = self.model.stop_words.iter().map(String::as_str);
        self.described.empty_words.iter().copied().chain(barred).collect()
    }

    /// The data set's row and the column of each value that was filled in.
    pub fn filled(&self) -> &'a [(usize, usize)] {
        &self.answers.filled
    }

    /// The file of the [named model](Self::named_model), with no copy of it.
    pub fn model_bytes(&self) -> Result<Vec<u8>> {
        self.model.to_bytes_with(&self.names())
    }

    /// Every file and folder that was read.
    pub fn files(&self) -> Vec<PathBuf> {
        [&self.data.files[..], &self.answers.files].concat()
    }

    /// The memory that [`evaluate`](Self::evaluate) and then [`neighborhoods`](Self::neighborhoods) take.
    pub fn bytes_to_evaluate(&self) -> usize {
        let data = self.input.prepared.data();
        let layout = self
            .answers
            .positions()
            .is_none()
            .then(|| memory::for_laying_out(self.answers, self.model));
        self.scoring()
            .bytes(&self.input, 1)
            .max(layout.unwrap_or(0))
            .max(memory::for_neighborhoods(data))
    }
}
