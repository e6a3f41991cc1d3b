use plots::{Entries, Marker, Panel};
use serde::Deserialize;

use super::panel::{PanelSpec, Scene, chosen_point};
use super::tiles;
use crate::config::{Named, Where};
use crate::error::{Origin, Result};
use crate::plan::Plan;
use crate::steps::Chain;
use crate::tables::TableSpecs;

/// The large entries of one prototype that was learnt from codes, each with the unit it stands for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EntriesPanel {
    entries: String,
    unit: usize,
    title: Option<String>,
    #[serde(default, rename = "where")]
    filter: Where,
    tiles_from: Option<String>,
    #[serde(default = "papers_threshold")]
    above: f32,
    marker: Option<Named<Marker>>,
}

fn papers_threshold() -> f32 {
    0.05
}

impl EntriesPanel {
    /// The gas whose units the entries stand for, and the gas that gives their pictures.
    fn sources<'a>(&'a self, chain: &'a Chain, origin: &Origin) -> Result<(&'a str, &'a str)> {
        let problem = || {
            format!("`{}` must learn from the relaxed or one-hot codes of one gas", self.entries)
        };
        let below = chain.find(&self.entries, origin, "entries")?.step.input().column_gas();
        let below = below.ok_or_else(|| origin.error("entries", problem()))?;
        Ok((below, self.tiles_from.as_deref().unwrap_or(below)))
    }

    fn check_unit(&self, units: usize, origin: &Origin) -> Result<()> {
        origin.ensure(
            self.unit < units,
            "unit",
            format!("the units of `{}` run from 0 to {}", self.entries, units - 1),
        )
    }
}

impl PanelSpec for EntriesPanel {
    fn check(&self, plan: &Plan, _: &TableSpecs, origin: &Origin) -> Result<()> {
        let chain = &plan.chains[chosen_point(&self.filter, plan, origin)?];
        let (below, source) = self.sources(chain, origin)?;
        tiles::lineage(chain, below, source, origin)?;
        origin.ensure(self.above.is_finite(), "above", "`above` must be finite")?;
        let gas = chain.nodes[&self.entries].step.as_gas(origin, "entries")?;
        self.check_unit(gas.max_units, origin)
    }

    fn draw(&self, scene: &Scene<'_>, origin: &Origin) -> Result<(String, Panel)> {
        let point = chosen_point(&self.filter, scene.run.plan, origin)?;
        let (below, source) = self.sources(&scene.run.plan.chains[point], origin)?;
        let prototypes = scene.outcome(point, &self.entries).as_gas().graph.prototypes();
        self.check_unit(prototypes.count(), origin)?;
        let all = prototypes
            .row(self.unit)
            .iter()
            .copied()
            .zip(tiles::tiles(scene, point, below, source, origin)?);
        let mut panel = Entries::default();
        panel.entries = all.filter(|&(value, _)| value > self.above).collect();
        panel.entries.sort_by(|a, b| b.0.total_cmp(&a.0));
        panel.marker = self.marker.as_ref().map(|marker| marker.value);
        let title =
            self.title.clone().unwrap_or_else(|| format!("{}, unit {}", self.entries, self.unit));
        Ok((title, Panel::Entries(panel)))
    }
}
