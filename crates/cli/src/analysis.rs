//! Everything that a run has found, ready to be written.

use anyhow::Result;
use atlas::{Atlas, Description};
use graph_layout::Point;
use metrics::{Agreement, Scores};
use numeric::Matrix;
use plots::Bitmap;
use serde_json::{Map, Value};

use crate::console::Console;
use crate::input::Input;
use crate::model::Fitted;
use crate::palette::label_values;
use crate::profile::members;
use crate::scoring::{MeasureName, Plan, Score, is_labelled};

pub(crate) struct Placement {
    /// One to three columns.
    pub(crate) positions: Matrix<f64>,
    /// Whether neighbouring points are 1 apart.
    pub(crate) is_lattice: bool,
}

impl Placement {
    /// As seen from above.
    pub(crate) fn planar(&self) -> Vec<Point> {
        self.positions.iter_rows().map(|row| [row[0], row.get(1).copied().unwrap_or(0.0)]).collect()
    }

    /// For pictures, in which a long line is wrapped like text.
    pub(crate) fn wrapped(&self) -> Vec<Point> {
        if self.positions.columns() > 1 || !self.is_lattice {
            return self.planar();
        }
        let width = (self.positions.rows() as f64).sqrt().ceil().max(40.0);
        self.positions.values().iter().map(|x| [x % width, -(x / width).floor()]).collect()
    }

    /// The room of one row, on the scale of the positions.
    pub(crate) fn spacing(&self) -> f64 {
        let [width, height] = graph_layout::Bounds::around(self.planar()).size();
        let side = (self.positions.rows() as f64).sqrt();
        let even = f64::max(
            0.7 * (width * height).sqrt() / side,
            width.max(height) / (side * side).min(8.0 * side),
        );
        if self.is_lattice || even == 0.0 { 1.0 } else { even }
    }
}

pub(crate) struct MapScores {
    pub(crate) plan: Plan,
    pub(crate) raw: Scores,
    pub(crate) means: Vec<Score>,
}

pub(crate) struct Analysis<'a> {
    pub(crate) command: &'static str,
    pub(crate) input: &'a Input,
    pub(crate) fitted: &'a Fitted,
    /// Empty without an atlas.
    pub(crate) descriptions: Vec<Description>,
    pub(crate) placement: Option<Placement>,
    /// As resolved, under the names of their flags.
    pub(crate) settings: Map<String, Value>,
    /// S, for ELMVIS+.
    pub(crate) objective: Option<f64>,
    pub(crate) seed: u64,
}

impl Analysis<'_> {
    pub(crate) fn atlas(&self) -> Option<&Atlas> {
        self.fitted.atlas()
    }

    pub(crate) fn clusters(&self) -> Vec<usize> {
        self.descriptions.iter().map(|row| row.cluster).collect()
    }

    pub(crate) fn unit_members(&self, atlas: &Atlas) -> Vec<Vec<usize>> {
        members(atlas.graph().units(), self.descriptions.iter().map(|row| row.unit))
    }

    /// The mean of a unit's pictures where pixels are the values, and else its nearest row's.
    pub(crate) fn unit_picture(&self, rows: &[usize]) -> Option<Bitmap> {
        let (source, used) = (&self.input.source, &self.input.prepared.rows);
        let pictures = source.pictures.as_ref()?;
        let distance = |&&row: &&usize| self.descriptions[row].distance.to_bits();
        let nearest = Vec::from_iter(rows.iter().min_by_key(distance).copied());
        let rows = if source.are_pixels { rows } else { &nearest };
        let mut sums = vec![0; pictures.get(0).len()];
        for &row in rows {
            sums.iter_mut()
                .zip(pictures.get(used[row]))
                .for_each(|(sum, &value)| *sum += usize::from(value));
        }
        let mean: Vec<u8> = sums.iter().map(|sum| (sum / rows.len().max(1)) as u8).collect();
        Some(Bitmap::from_pixels(&mean, pictures.size()[0], pictures.channels()))
    }

    /// `None` for under three rows.
    pub(crate) fn score_map(
        &self,
        placement: &Placement,
        console: &Console,
    ) -> Result<Option<MapScores>> {
        if self.input.rows() < 3 {
            return Ok(None);
        }
        let _stage = console.stage("Scoring the map");
        let hit = Vec::from_iter(is_labelled(self.input).then_some(MeasureName::Hit));
        let plan = Plan::new(self.input, None, &hit, None, self.seed);
        let raw = plan.run(self.input, &[placement.positions.view()])?.remove(0);
        Ok(Some(MapScores { means: plan.means(&raw), plan, raw }))
    }

    /// How well the clusters match the labels, over the rows that have one.
    pub(crate) fn score_clusters(&self) -> Vec<Score> {
        let Some(labels) =
            self.input.labels.as_ref().filter(|_| label_values(self.input).is_none())
        else {
            return Vec::new();
        };
        let pairs = self
            .descriptions
            .iter()
            .zip(&labels.classes)
            .filter(|&(_, &class)| !labels.names[class].is_empty());
        let (clusters, classes): (Vec<usize>, Vec<usize>) =
            pairs.map(|(row, &class)| (row.cluster, class)).unzip();
        if classes.iter().all(|&class| class == classes[0]) {
            return Vec::new();
        }
        let Ok(Agreement { nmi, ari, .. }) = Agreement::between(&clusters, &classes) else {
            return Vec::new();
        };
        vec![
            Score::exact(
                "nmi",
                nmi,
                "higher is better, 1 at best",
                "How much the clusters tell about the labels.",
            ),
            Score::exact(
                "ari",
                ari,
                "higher is better, 1 at best, 0 by chance",
                "How often clusters and labels agree on whether two rows belong together.",
            ),
        ]
    }
}
