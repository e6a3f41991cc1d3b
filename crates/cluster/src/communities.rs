//! Communities of high modularity, by the Louvain method (Blondel et al. 2008).

use std::collections::VecDeque;

use numeric::indices::{count, members, renumbered};
use numeric::{Observer, Result, Rng};

use crate::graph::{Graph, Links};

/// The leaves' resolution, which gives about three for each piece: as fine as the graph can tell.
pub(crate) const LEAF_RESOLUTION: f64 = 6.0;
/// The runs of each round of a consensus. Only the first round sees the whole graph, so the
/// others cost little.
const RUNS: [usize; 4] = [4, 8, 8, 8];
/// So many visits to each node gather small communities. After that, borders only creep, a node at a
/// time, to where one move in the coarser graph takes them.
const FIRST_VISITS: usize = 3;
/// A smaller graph has time to settle, which parts touching groups a little more often.
const LEAST_VISITS: usize = 200_000;

/// One run, which is quick, and depends on the order that `rng` gives the nodes.
/// A higher `resolution` gives smaller communities; 1 is plain modularity.
pub(crate) fn once(
    graph: &Graph,
    resolution: f64,
    rng: &mut Rng,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let communities = louvain(graph, resolution / total(graph), rng, observer);
    observer.check().map(|()| graph.connected_parts(&communities))
}

/// Hardly depends on the seed: nodes that several runs all keep together become one node, and the
/// next round solves that smaller graph (Ovelgönne and Geyer-Schulz 2013).
pub(crate) fn by_consensus(
    graph: &Graph,
    resolution: f64,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let penalty = resolution / total(graph);
    let (mut coarse, mut cores) = (None, Vec::from_iter(0..graph.nodes()));
    let mut best = (f64::INFINITY, Vec::new());
    for (round, runs) in RUNS.into_iter().enumerate() {
        let current = coarse.as_ref().unwrap_or(graph);
        let found = observer.map_blocks(runs, 1, |run| {
            let mut rng = Rng::stream(seed, (round << 8 | run.start) as u64);
            let communities = louvain(current, penalty, &mut rng, observer);
            (loss(current, &communities, penalty), communities)
        })?;
        for (loss, communities) in &found {
            if *loss < best.0 {
                best = (*loss, cores.iter().map(|&core| communities[core]).collect());
            }
        }
        let agreed = found.into_iter().map(|run| run.1).reduce(|a, b| common_parts(&a, &b));
        let agreed = agreed.expect("a round has runs");
        cores.iter_mut().for_each(|core| *core = agreed[*core]);
        coarse = Some(current.contracted(&agreed));
    }
    observer.check()?;
    Ok(graph.connected_parts(&move_nodes(
        graph,
        penalty,
        (best.1, usize::MAX),
        &mut Rng::new(seed),
    )))
}

/// Groups of the nodes that are together in both partitions.
pub(crate) fn common_parts(first: &[usize], second: &[usize]) -> Vec<usize> {
    let (mut parts, mut leaders) = (vec![0; first.len()], vec![None; count(second)]);
    for nodes in members(count(first), first.iter().copied()) {
        nodes.iter().for_each(|&node| parts[node] = *leaders[second[node]].get_or_insert(node));
        nodes.iter().for_each(|&node| leaders[second[node]] = None);
    }
    renumbered(parts)
}

fn total(graph: &Graph) -> f64 {
    graph.volumes.iter().sum::<f64>().max(1e-30)
}

fn volumes(graph: &Graph, communities: &[usize]) -> Vec<f64> {
    let mut volumes = vec![0.0; count(communities)];
    communities.iter().zip(&graph.volumes).for_each(|(&own, volume)| volumes[own] += volume);
    volumes
}

/// The weight that is cut, and a penalty on large communities. Contracting does not change it.
fn loss(graph: &Graph, communities: &[usize], penalty: f64) -> f64 {
    let cut = |node: usize| {
        let outer = graph.edges(node).filter(move |edge| communities[edge.0] != communities[node]);
        outer.map(|edge| edge.1)
    };
    let squares = volumes(graph, communities).into_iter().map(|volume| volume * volume);
    (0..graph.nodes()).flat_map(cut).sum::<f64>() + penalty * squares.sum::<f64>()
}

/// Moves nodes, solves the graph of the resulting communities, and then moves the nodes again.
fn louvain(graph: &Graph, penalty: f64, rng: &mut Rng, observer: &dyn Observer) -> Vec<usize> {
    let alone = Vec::from_iter(0..graph.nodes());
    let visits = LEAST_VISITS.max(FIRST_VISITS * graph.nodes());
    let fine = move_nodes(graph, penalty, (alone, visits), rng);
    if count(&fine) == graph.nodes() || observer.is_cancelled() {
        return fine;
    }
    let coarse = louvain(&graph.contracted(&fine), penalty, rng, observer);
    let start = fine.into_iter().map(|own| coarse[own]).collect();
    move_nodes(graph, penalty, (start, usize::MAX), rng)
}

/// Moves single nodes while that lowers the loss, for at most so many `visits`. A node is seen again only
/// if a neighbour has moved.
fn move_nodes(
    graph: &Graph,
    penalty: f64,
    (mut communities, visits): (Vec<usize>, usize),
    rng: &mut Rng,
) -> Vec<usize> {
    let mut volumes = volumes(graph, &communities);
    let (mut links, mut order) = (Links::new(volumes.len()), Vec::from_iter(0..graph.nodes()));
    rng.shuffle(&mut order);
    let (mut queue, mut is_queued) = (VecDeque::from(order), vec![true; graph.nodes()]);
    for _ in 0..visits {
        let Some(node) = queue.pop_front() else { break };
        graph.prefetch(|ahead| queue.get(ahead).copied());
        let (own, volume) = (communities[node], graph.volumes[node]);
        is_queued[node] = false;
        links.add(graph, node, &communities);
        volumes[own] -= volume;
        let gain = |community: usize, link: f64| link - penalty * volume * volumes[community];
        // The margin keeps rounding from moving a node back and forth.
        let mut best = (own, gain(own, links.to(own)) + 1e-6 * volume);
        for (community, link) in links.drain() {
            let gain = gain(community, link);
            best = std::hint::select_unpredictable(gain > best.1, (community, gain), best);
        }
        volumes[best.0] += volume;
        if best.0 != own {
            communities[node] = best.0;
            for (other, _) in graph.edges(node) {
                if !is_queued[other] && communities[other] != best.0 {
                    is_queued[other] = true;
                    queue.push_back(other);
                }
            }
        }
    }
    renumbered(communities)
}

#[cfg(test)]
mod tests {
    use numeric::{Adjacency, Unobserved};

    use super::*;

    /// Cliques of five in a ring, each tied to the next by one edge.
    fn ring(cliques: usize) -> Graph {
        let nodes = 5 * cliques;
        let inner = (0..nodes).flat_map(|a| (a + 1..a / 5 * 5 + 5).map(move |b| (a, b, 1.0)));
        let ties = (0..nodes).step_by(5).map(|a| (a, (a + 6) % nodes, 1.0));
        Graph::of_adjacency(&Adjacency::new(nodes, inner.chain(ties)).unwrap())
    }

    #[test]
    fn cliques_are_found_and_their_modularity_is_the_formulas() {
        let (graph, cliques) = (ring(8), Vec::from_iter((0..40).map(|node| node / 5)));
        assert_eq!(once(&graph, 1.0, &mut Rng::new(1), &Unobserved).unwrap(), cliques);
        assert_eq!(by_consensus(&graph, 1.0, 1, &Unobserved).unwrap(), cliques);
        let modularity = 1.0 - loss(&graph, &cliques, 1.0 / total(&graph)) / total(&graph);
        assert!((modularity - (10.0 / 11.0 - 1.0 / 8.0)).abs() < 1e-12);
    }

    #[test]
    fn a_higher_resolution_parts_what_modularity_joins_for_being_small() {
        let found =
            |resolution| count(&by_consensus(&ring(60), resolution, 0, &Unobserved).unwrap());
        assert!(found(1.0) < 40 && found(6.0) == 60);
    }

    #[test]
    fn common_parts_are_the_intersections() {
        assert_eq!(common_parts(&[1, 1, 1, 0, 0], &[0, 2, 0, 2, 2]), [0, 1, 0, 2, 2]);
    }
}
