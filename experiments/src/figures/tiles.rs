//! Pictures that stand for the units of a gas.

use numeric::Rows;
use plots::Bitmap;

use super::panel::Scene;
use crate::error::{Origin, Result};
use crate::steps::Chain;

/// The gases from `gas` down to `source`, each learning from the codes of the next.
pub(super) fn lineage<'a>(
    chain: &'a Chain,
    gas: &'a str,
    source: &str,
    origin: &Origin,
) -> Result<Vec<&'a str>> {
    chain.find(source, origin, "tiles_from")?;
    let mut chain: Vec<&str> =
        std::iter::successors(Some(gas), |gas| chain.nodes[*gas].step.input().column_gas())
            .collect();
    let problem = || {
        format!(
            "`{gas}` does not learn from the relaxed or one-hot codes of `{source}` alone; name a gas that it does"
        )
    };
    chain.truncate(
        1 + chain
            .iter()
            .position(|&gas| gas == source)
            .ok_or_else(|| origin.error("tiles_from", problem()))?,
    );
    Ok(chain)
}

/// For each unit of `gas`, a prototype of `source`: the one that its largest entries lead to.
pub(super) fn tiles(
    scene: &Scene<'_>,
    point: usize,
    gas: &str,
    source: &str,
    origin: &Origin,
) -> Result<Vec<Bitmap>> {
    let chain = &scene.run.plan.chains[point];
    let prototypes = |gas: &str| scene.outcome(point, gas).as_gas().graph.prototypes();
    let mut units: Vec<usize> = (0..prototypes(gas).count()).collect();
    for level in
        lineage(chain, gas, source, origin)?.into_iter().take_while(|&level| level != source)
    {
        for unit in &mut units {
            let entries = prototypes(level).row(*unit);
            *unit = (0..entries.len())
                .rev()
                .max_by(|&a, &b| entries[a].total_cmp(&entries[b]))
                .unwrap_or(0);
        }
    }
    let vectors = prototypes(source).to_matrix();
    let is_data = chain.nodes[source].step.input().data().is_some();
    let image_size = scene
        .run
        .data_of(point, source)
        .image_size
        .filter(|[width, height]| is_data || width * height == vectors.columns());
    let width =
        image_size.map_or((vectors.columns() as f64).sqrt().ceil() as usize, |[width, _]| width);
    let range = grey_range(vectors.values());
    Ok(units.into_iter().map(|unit| Bitmap::grey(vectors.row(unit), width, range)).collect())
}

/// From the least value to the greatest, with 0 included.
pub(super) fn grey_range(values: &[f32]) -> [f32; 2] {
    values.iter().fold([0.0; 2], |[low, high], &value| [low.min(value), high.max(value)])
}
