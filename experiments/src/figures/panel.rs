//! What every kind of panel has in common.

use indexmap::IndexMap;
use plots::Panel;

use crate::config::Where;
use crate::error::{Origin, Result};
use crate::plan::Plan;
use crate::run::Run;
use crate::steps::Outcome;
use crate::tables::{Table, TableSpecs};

/// One kind of panel.
pub(super) trait PanelSpec: std::fmt::Debug + Send + Sync {
    /// Checks names and ranges.
    fn check(&self, plan: &Plan, tables: &TableSpecs, origin: &Origin) -> Result<()>;

    /// Checks what depends on the data, before any step has run.
    fn check_data(&self, _run: Run<'_>, _origin: &Origin) -> Result<()> {
        Ok(())
    }

    /// The panel and its title.
    fn draw(&self, scene: &Scene<'_>, origin: &Origin) -> Result<(String, Panel)>;
}

/// What panels are drawn from.
pub(super) struct Scene<'a> {
    pub(super) run: Run<'a>,
    pub(super) tables: &'a IndexMap<String, Table>,
    pub(super) seed: u64,
}

impl<'a> Scene<'a> {
    pub(super) fn outcome(&self, point: usize, step: &str) -> &'a Outcome {
        self.run.outcome(point, step, self.seed)
    }
}

/// The first point of the sweep that a panel's `where` admits.
pub(super) fn chosen_point(filter: &Where, plan: &Plan, origin: &Origin) -> Result<usize> {
    filter.check(&plan.points, origin, "where")?;
    Ok(plan
        .points
        .iter()
        .position(|point| filter.admits(point))
        .expect("a sweep has every combination"))
}
