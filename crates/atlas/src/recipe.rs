//! Every default that depends on the quality and the size of the data.

use elmvis::RefineParams;
use graph_layout::EmbeddingParams;
use lish::GasParams;

use crate::params::MAX_UNITS;
use crate::{AtlasParams, Quality};

impl Quality {
    fn pick<T>(self, fast: T, balanced: T, best: T) -> T {
        match self {
            Self::Fast => fast,
            Self::Balanced => balanced,
            Self::Best => best,
        }
    }
}

impl AtlasParams {
    pub(crate) fn resolved_components(&self) -> usize {
        self.components.unwrap_or(self.quality.pick(36, 48, 128))
    }

    pub(crate) fn resolved_steps(&self, units: usize) -> u64 {
        self.steps.unwrap_or(units as u64 * self.quality.pick(250, 400, 400))
    }

    /// The gas, and its steps.
    pub(crate) fn gas(&self, rows: usize) -> (GasParams, u64) {
        let by_root = (self.quality.pick(2.5, 5.0, 7.0) * (rows as f64).sqrt()) as usize;
        let automatic = by_root.min(rows / 5).min(self.quality.pick(400, 800, 2000));
        let for_clusters = self.clusters.map_or(0, |count| 2 * count.min(rows));
        let units = self.units.unwrap_or(automatic.max(for_clusters).clamp(2, MAX_UNITS));
        let steps = self.resolved_steps(units);
        let mut gas = GasParams::default();
        // The gas grows during the first quarter of its steps, and then fills its histograms.
        gas.insert_every = self.insert_every.unwrap_or((steps / (4 * units as u64)).max(1));
        (gas.max_units, gas.seed) = (units, self.seed);
        (gas, steps)
    }

    pub(crate) fn unit_embedding(&self) -> EmbeddingParams {
        let mut params = EmbeddingParams::default();
        (params.iterations, params.seed) = (self.quality.pick(300, 500, 1000), self.seed);
        params
    }

    /// How the rows themselves are embedded before they are spread onto points, if they are.
    pub(crate) fn row_embedding(&self) -> Option<EmbeddingParams> {
        let mut params = EmbeddingParams::default();
        params.iterations = self.quality.pick(None, Some(150), Some(600))?;
        (params.exaggeration, params.start_radius) = ([6.0, 2.0], 3.0);
        (params.max_repellers, params.seed) = (256, self.seed);
        Some(params)
    }

    pub(crate) fn refinement(&self, rows: usize) -> RefineParams {
        let mut params = RefineParams::default();
        (params.lattice_levels, params.neighbors, params.tries) =
            self.quality.pick((12, 12, 24), (20, 20, 48), (24, 48, 120));
        // A lattice as coarse as the map would undo what the gas has arranged.
        params.first_pitch = ((rows as f64).sqrt() / 12.0).clamp(1.5, 6.0);
        // Slower cooling always helps, and few rows leave time for it.
        let (least, most, row_levels) =
            self.quality.pick((5, 20, 20_000), (12, 60, 100_000), (40, 500, 500_000));
        (params.neighbor_levels, params.seed) =
            ((row_levels / rows.max(1)).clamp(least, most), self.seed);
        params
    }
}
