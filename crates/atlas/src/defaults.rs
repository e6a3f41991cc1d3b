//! The defaults of the gas and of the swaps, by the quality and the size of the data.

use assign::RefineParams;
use graph_layout::EmbeddingParams;
use lish::{Gas, GasParams, Histogram};
use numeric::Pca;

use crate::params::MAX_STEPS;
use crate::{AtlasParams, Quality};

impl Quality {
    pub(crate) fn pick<T>(self, fast: T, balanced: T, best: T) -> T {
        match self {
            Self::Fast => fast,
            Self::Balanced => balanced,
            Self::Best => best,
        }
    }
}

impl AtlasParams {
    /// The number of principal components, as given or as the quality has it.
    pub fn resolved_components(&self) -> usize {
        self.components.unwrap_or(self.quality.pick(48, 80, 128))
    }

    /// Any start of the sample is a random one. More rows would hardly turn the axes.
    pub(crate) fn rows_for_axes<'a>(&self, sample: &'a [usize]) -> &'a [usize] {
        let count =
            self.quality.pick((sample.len() / 5).max(3000), Pca::MAX_SAMPLE, Pca::MAX_SAMPLE);
        &sample[..count.min(sample.len())]
    }

    /// The gas grows during the first quarter of these, and then fills its histograms.
    pub(crate) fn resolved_steps(&self, gas: &GasParams) -> u64 {
        let for_each_unit = gas.insert_every.max(self.pace(gas.max_units)).saturating_mul(4);
        self.steps.unwrap_or(for_each_unit.saturating_mul(gas.max_units as u64).min(MAX_STEPS))
    }

    /// The steps between insertions. A small gas can afford more.
    fn pace(&self, units: usize) -> u64 {
        (self.quality.pick(6000, 10_000, u64::MAX) / units.max(1) as u64)
            .clamp(self.quality.pick(32, 40, 100), 100)
    }

    pub(crate) fn resolved_by(&self, gas: &Gas<Histogram>) -> Self {
        Self {
            components: Some(self.resolved_components()),
            units: Some(gas.params().max_units),
            steps: Some(gas.steps()),
            insert_every: Some(gas.params().insert_every),
            seed: gas.params().seed,
            ..self.clone()
        }
    }

    /// The gas for so many rows. It does not depend on the steps, so a resumed run equals an unbroken one.
    pub fn gas(&self, rows: usize) -> GasParams {
        let root = (rows as f64).sqrt();
        // Few rows leave time for twice as many units.
        let by_root =
            self.quality.pick(1.8 * root, (2.5 * root).max((5.0 * root).min(200.0)), 7.0 * root)
                as usize;
        let automatic = by_root.min(rows / 5).min(self.quality.pick(400, 800, 2000));
        let units = self.units.unwrap_or(automatic.max(2));
        let mut gas = GasParams::default();
        gas.insert_every = self.insert_every.unwrap_or(self.pace(units));
        (gas.max_units, gas.seed) = (units, self.seed);
        gas
    }

    pub(crate) fn unit_embedding(&self) -> EmbeddingParams {
        let mut params = EmbeddingParams::default();
        (params.iterations, params.seed) = (self.quality.pick(150, 250, 500), self.seed);
        params.max_repellers = 200;
        params
    }

    /// More trades trustworthiness for continuity, which few swaps have no time to lose.
    pub(crate) fn ties(&self) -> [f64; 2] {
        self.quality.pick([0.3, 0.0], [0.7, 0.9], [0.7, 0.9])
    }

    pub(crate) fn refinement(&self, rows: usize) -> RefineParams {
        let mut params = RefineParams::default();
        (params.lattice_levels, params.neighbors, params.tries) =
            self.quality.pick((8, 12, 24), (12, 12, 56), (24, 48, 120));
        // A lattice as coarse as the map would undo what the layout has arranged.
        params.first_pitch =
            ((rows as f64).sqrt() / 12.0).clamp(1.5, self.quality.pick(6.0, 5.0, 6.0));
        // Slower cooling always helps, and few rows leave time for it.
        let (least, most, row_levels) =
            self.quality.pick((5, 20, 50_000), (10, 60, 240_000), (40, 700, 720_000));
        params.neighbor_levels = (row_levels / rows.max(1)).clamp(least, most);
        (params.first_heat, params.seed) = (self.quality.pick(0.25, 0.2, 0.33), self.seed);
        // Beyond 250,000 rows the tries get fewer, down to half as many at a million.
        let share = (250_000.0 / rows as f64).sqrt().clamp(0.5, 1.0);
        params.tries = (params.tries as f64 * share).round() as usize;
        params
    }
}
