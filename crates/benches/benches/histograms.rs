//! What the edges' histograms would add to the clusters, as the AMI against a table's labels.
//!
//! The arguments are a table with a column `label`, a trial and a seed. Without them all trials run on the digits.

use atlas::{Atlas, AtlasParams, HistogramGraph};
use cluster::{Tree, Trust, neighbor_count};
use metrics::Agreement;
use neighbors::{Distinct, Index};
use numeric::{Rows, Selected, Unobserved};
use pipeline::{Dataset, Result, Settings};
use sparse_code::blend_weight;

/// How far to trust a pair of neighbours in two units: fully within a unit and along an edge of median
/// strength, and half without an edge or across a gap.
fn unit_trust(graph: &HistogramGraph) -> impl Fn(usize, usize) -> f64 {
    let edges = graph.edges();
    let mut strengths = Vec::from_iter(edges.iter().map(|edge| edge.histogram.strength()));
    strengths.sort_unstable_by(f64::total_cmp);
    let median = strengths.get(strengths.len() / 2).copied().unwrap_or(1.0).max(f64::MIN_POSITIVE);
    move |a, b| match edges.binary_search_by_key(&(a.min(b), a.max(b)), |edge| (edge.a, edge.b)) {
        Ok(edge) => 0.5 + 0.5 * (blend_weight(&edges[edge].histogram) / median).min(1.0),
        Err(_) => 0.5 + 0.5 * f64::from(a == b),
    }
}

fn ami(data: &Dataset, trial: &str, seed: u64) -> Result<f64> {
    let (prepared, mut params) =
        (Settings::default().prepare(data, &Unobserved)?, AtlasParams::default());
    params.seed = seed;
    let (atlas, distinct) =
        (Atlas::fit(prepared.data(), &params)?, Distinct::of(prepared.data(), &Unobserved)?);
    let rows = Selected { data: prepared.data(), rows: &distinct.rows };
    let (rows, units) =
        (atlas.reduction().transform(&rows, &Unobserved)?, atlas.graph().prototypes());
    let (nearest, between) = (units.nearest(&rows)?, unit_trust(atlas.graph()));
    let index = Index::around(rows, units.to_matrix(), &Unobserved)?;
    let found = index.search_own(neighbor_count(nearest.len()) + 1, &Unobserved)?;
    let weigh = |a: usize, b: usize| between(nearest[a].winner, nearest[b].winner);
    let trust = match trial {
        "filter" => Trust::InEdges(&weigh),
        "gap" => Trust::InCrossings(&weigh),
        _ => Trust::All,
    };
    let tree = Tree::grow(index.rows(), &found, &distinct.copies, trust, seed, &Unobserved)?;
    let nesting = tree.nesting(None, &Unobserved)?;
    let cluster = |&place: &usize| nesting.cuts[nesting.natural].clusters[nesting.leaves[place]];
    let labels = data::Labels::from_texts(
        &data.source().label.as_ref().expect("the table has labels").cells,
    );
    Ok(Agreement::between(&Vec::from_iter(distinct.places.iter().map(cluster)), &labels.classes)?
        .ami)
}

fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if let [table, trial, seed] = &words[..] {
        println!(
            "{}",
            ami(&Dataset::read(table)?, trial, seed.parse().expect("a seed is a number"))?
        );
        return Ok(());
    }
    let digits = Dataset::read("mnist-10k")?;
    for trial in ["none", "filter", "gap"] {
        println!("{trial}: {:.3}", ami(&digits, trial, 0)?);
    }
    Ok(())
}
