use graph_layout::{Adjacency, Point, force_directed};
use plots::{Link, Marker, Network, Panel};
use serde::Deserialize;

use super::panel::{PanelSpec, Scene, chosen_point};
use super::tiles;
use crate::config::Where;
use crate::error::{Origin, Result};
use crate::plan::Plan;
use crate::run::Run;
use crate::tables::TableSpecs;

/// Forces and bitmap spacing take quadratic time, and more units would not be legible.
const MAX_FORCE_UNITS: usize = 2000;
const MAX_BACKGROUND_ROWS: usize = 3000;

/// The units and edges of a gas.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GraphPanel {
    graph: String,
    title: Option<String>,
    #[serde(default, rename = "where")]
    filter: Where,
    #[serde(default)]
    positions: Positions,
    tiles: Option<bool>,
    tiles_from: Option<String>,
    strength_power: Option<u8>,
    min_weight: Option<f64>,
    #[serde(default)]
    histograms: bool,
    circle: Option<usize>,
    square: Option<usize>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Positions {
    #[default]
    Forces,
    Input,
}

impl PanelSpec for GraphPanel {
    fn check(&self, plan: &Plan, _: &TableSpecs, origin: &Origin) -> Result<()> {
        let chain = &plan.chains[chosen_point(&self.filter, plan, origin)?];
        let gas = chain.find(&self.graph, origin, "graph")?.step.as_gas(origin, "graph")?;
        if let Some(source) = &self.tiles_from {
            tiles::lineage(chain, &self.graph, source, origin)?;
            origin.ensure(
                self.tiles != Some(false),
                "tiles",
                "`tiles = false` contradicts `tiles_from`; remove one",
            )?;
        }
        for (key, unit) in [("circle", self.circle), ("square", self.square)] {
            let problem =
                format!("the units of `{}` run from 0 to {}", self.graph, gas.max_units - 1);
            origin.ensure(unit.is_none_or(|unit| unit < gas.max_units), key, problem)?;
        }
        let weighted = self
            .min_weight
            .is_none_or(|weight| self.strength_power.is_some() && (0.0..=1.0).contains(&weight));
        origin.ensure(
            weighted,
            "min_weight",
            "`min_weight` must be in [0, 1], and needs `strength_power`",
        )?;
        let problem = format!("forces draw at most {MAX_FORCE_UNITS} units; lower `max_units`");
        origin.ensure(
            self.positions == Positions::Input || gas.max_units <= MAX_FORCE_UNITS,
            "graph",
            problem,
        )
    }

    fn check_data(&self, run: Run<'_>, origin: &Origin) -> Result<()> {
        let point = chosen_point(&self.filter, run.plan, origin)?;
        let on_data = run.plan.chains[point].nodes[&self.graph].step.input().data().is_some();
        let planar = on_data && run.data_of(point, &self.graph).values.columns() == 2;
        let problem =
            "`positions = \"input\"` needs a gas on data with two columns; use \"forces\"";
        origin.ensure(planar || self.positions == Positions::Forces, "positions", problem)
    }

    fn draw(&self, scene: &Scene<'_>, origin: &Origin) -> Result<(String, Panel)> {
        let point = chosen_point(&self.filter, scene.run.plan, origin)?;
        let gas = scene.outcome(point, &self.graph).as_gas();
        let (graph, data) = (&gas.graph, &gas.data.set);
        let mut strengths: Vec<f64> =
            graph.edges().iter().map(|edge| edge.histogram.strength()).collect();
        strengths.sort_by(f64::total_cmp);
        // Not the greatest strength, since one very dense pair would make all other edges faint.
        let strong = strengths[strengths.len() * 19 / 20].max(f64::MIN_POSITIVE);
        let mut network = Network::default();
        for edge in graph.edges() {
            let mut link = Link::new(edge.a, edge.b);
            let relative = (edge.histogram.strength() / strong).min(1.0);
            link.weight = self.strength_power.map(|power| (0..power).map(|_| relative).product());
            if self.histograms {
                link.histogram = edge.histogram.counts().to_vec();
            }
            network.links.push(link);
        }

        if self.positions == Positions::Input {
            let planar = |row: &[f32]| -> Point { [row[0].into(), row[1].into()] };
            network.positions =
                (0..graph.units()).map(|unit| planar(graph.prototypes().row(unit))).collect();
            network.background = data
                .values
                .iter_rows()
                .step_by(data.values.rows().div_ceil(MAX_BACKGROUND_ROWS))
                .map(planar)
                .collect();
        } else {
            let springs = network
                .links
                .iter()
                .map(|link| (link.ends[0], link.ends[1], link.weight.unwrap_or(1.0)));
            let springs = Adjacency::new(graph.units(), springs)
                .map_err(|error| origin.error("graph", error))?;
            network.positions = force_directed(&springs, scene.seed);
        }
        network.links.retain(|link| link.weight >= self.min_weight);

        let on_codes =
            scene.run.plan.chains[point].nodes[&self.graph].step.input().data().is_none();
        if self.tiles.unwrap_or(on_codes || data.image_size.is_some()) {
            network.tiles = tiles::tiles(
                scene,
                point,
                &self.graph,
                self.tiles_from.as_ref().unwrap_or(&self.graph),
                origin,
            )?;
        }
        network.markers.extend(self.circle.map(|unit| (unit, Marker::Circle)));
        network.markers.extend(self.square.map(|unit| (unit, Marker::Square)));
        Ok((self.title.clone().unwrap_or_else(|| self.graph.clone()), Panel::Network(network)))
    }
}
