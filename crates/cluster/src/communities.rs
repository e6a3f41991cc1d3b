//! Modularity communities by the Louvain method (Blondel et al. 2008).

use numeric::{Adjacency, Observer, Result, Rng};

use crate::partition::{borders, renumbered};

const RESTARTS: usize = 8;

/// Each node's community: the partition of highest modularity among several random orders.
pub(crate) fn find(graph: &Adjacency, seed: u64, observer: &dyn Observer) -> Result<Vec<usize>> {
    let degrees: Vec<f64> = (0..graph.nodes())
        .map(|node| graph.neighbors(node).iter().map(|edge| edge.1).sum())
        .collect();
    let total = degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let attempts = observer.map_blocks(RESTARTS, 1, |attempt| {
        let communities =
            louvain(graph, &degrees, total, &mut Rng::stream(seed, attempt.start as u64));
        let cut: f64 = borders(graph, &communities).iter().map(|border| 2.0 * border.2).sum();
        // Modularity is a constant less this loss, over the total.
        (
            cut + volumes(&degrees, &communities)
                .iter()
                .map(|volume| volume * volume / total)
                .sum::<f64>(),
            communities,
        )
    })?;
    Ok(attempts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are attempts").1)
}

fn volumes(degrees: &[f64], communities: &[usize]) -> Vec<f64> {
    let mut volumes = vec![0.0; communities.iter().max().map_or(0, |last| last + 1)];
    communities.iter().zip(degrees).for_each(|(&community, degree)| volumes[community] += degree);
    volumes
}

/// Moves nodes, solves the graph of the resulting communities, and then moves the nodes again.
fn louvain(graph: &Adjacency, degrees: &[f64], total: f64, rng: &mut Rng) -> Vec<usize> {
    let fine = move_nodes(graph, degrees, total, (0..graph.nodes()).collect(), rng);
    let volumes = volumes(degrees, &fine);
    if volumes.len() == graph.nodes() {
        return fine;
    }
    let coarse_graph =
        Adjacency::new(volumes.len(), borders(graph, &fine)).expect("borders are valid edges");
    let coarse = louvain(&coarse_graph, &volumes, total, rng);
    move_nodes(
        graph,
        degrees,
        total,
        fine.into_iter().map(|community| coarse[community]).collect(),
        rng,
    )
}

fn move_nodes(
    graph: &Adjacency,
    degrees: &[f64],
    total: f64,
    mut communities: Vec<usize>,
    rng: &mut Rng,
) -> Vec<usize> {
    let mut volumes = volumes(degrees, &communities);
    let mut links = vec![0.0; volumes.len()];
    let mut order: Vec<usize> = (0..graph.nodes()).collect();
    rng.shuffle(&mut order);
    let mut moved = true;
    while std::mem::take(&mut moved) {
        for &node in &order {
            let (own, neighbors) = (communities[node], graph.neighbors(node));
            neighbors.iter().for_each(|&(other, weight)| links[communities[other]] += weight);
            volumes[own] -= degrees[node];
            let gain =
                |community: usize| links[community] - degrees[node] * volumes[community] / total;
            // The margin keeps rounding from moving a node back and forth.
            let better = |best: usize, &(other, _): &(usize, f64)| {
                if gain(communities[other]) > gain(best) + 1e-9 * degrees[node] {
                    communities[other]
                } else {
                    best
                }
            };
            let best = neighbors.iter().fold(own, better);
            neighbors.iter().for_each(|&(other, _)| links[communities[other]] = 0.0);
            volumes[best] += degrees[node];
            moved |= best != own;
            communities[node] = best;
        }
    }
    renumbered(&communities)
}
