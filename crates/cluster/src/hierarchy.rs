//! Average linkage on the edges' weights: first within communities, then within clusters, then
//! over everything, so that both are levels of the hierarchy.
//!
//! The average is over the groups' total weights, not their units, or
//! a cut would spend its clusters on single faint units.

use std::collections::BTreeMap;

use numeric::{Adjacency, Observer, Prototypes, Result};

/// One step of a hierarchy. With M units, merge number i makes the node M + i.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merge {
    /// The two nodes: units, or earlier merges.
    pub children: [usize; 2],
    /// The weight of the edges between the two, over what chance would give for their total weights.
    pub strength: f64,
}

struct Node {
    units: Vec<usize>,
    /// The weight of all its units' edges, over the root of the graph's total.
    volume: f64,
    /// The total weight to each other unmerged node.
    borders: BTreeMap<usize, f64>,
}

pub(crate) fn build(
    prototypes: &Prototypes,
    graph: &Adjacency,
    levels: [&[usize]; 2],
    observer: &dyn Observer,
) -> Result<Vec<Merge>> {
    let units = graph.nodes();
    let degree = |unit: usize| graph.neighbors(unit).iter().map(|edge| edge.1).sum::<f64>();
    let root = (0..units).map(degree).sum::<f64>().sqrt();
    let leaf = |unit: usize| {
        (
            unit,
            Node {
                units: vec![unit],
                volume: degree(unit) / root,
                borders: graph.neighbors(unit).iter().copied().collect(),
            },
        )
    };
    let mut nodes: BTreeMap<usize, Node> = (0..units).map(leaf).collect();
    let mut merges = Vec::new();
    for groups in levels.into_iter().chain([vec![0; units].as_slice()]) {
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        nodes
            .iter()
            .for_each(|(&id, node)| members.entry(groups[node.units[0]]).or_default().push(id));
        let mut members: Vec<Vec<usize>> = members.into_values().collect();
        let mut offers: Vec<Option<Merge>> =
            members.iter().map(|members| best_merge(prototypes, &nodes, members)).collect();
        let strength = |offer: &Option<Merge>| offer.map_or(-1.0, |merge| merge.strength);
        while let Some((group, &Some(merge))) =
            offers.iter().enumerate().max_by(|a, b| strength(a.1).total_cmp(&strength(b.1)))
        {
            observer.check()?;
            let id = units + merges.len();
            apply(&mut nodes, merge.children, id);
            members[group].retain(|member| !merge.children.contains(member));
            members[group].push(id);
            offers[group] = best_merge(prototypes, &nodes, &members[group]);
            merges.push(merge);
        }
    }
    Ok(merges)
}

/// The most strongly joined two of `members`, which rise; without edges, the smallest and its nearest.
fn best_merge(
    prototypes: &Prototypes,
    nodes: &BTreeMap<usize, Node>,
    members: &[usize],
) -> Option<Merge> {
    let size = |id: &usize| nodes[id].units.len();
    let joined = members.iter().flat_map(|a| {
        let inside = nodes[a]
            .borders
            .range(a + 1..)
            .filter(|(b, weight)| **weight > 0.0 && members.binary_search(b).is_ok());
        inside.map(move |(b, weight)| Merge {
            children: [*a, *b],
            strength: weight / (nodes[a].volume * nodes[b].volume),
        })
    });
    joined.max_by(|a, b| a.strength.total_cmp(&b.strength)).or_else(|| {
        let smallest = members.iter().min_by_key(|id| size(id))?;
        let gap = |other: &usize| {
            let pairs = nodes[smallest]
                .units
                .iter()
                .flat_map(|&a| nodes[other].units.iter().map(move |&b| (a, b)));
            pairs.map(|(a, b)| prototypes.distance(a, b)).fold(f32::INFINITY, f32::min)
        };
        let others =
            members.iter().filter(|&other| other != smallest).map(|other| (gap(other), *other));
        Some(Merge {
            children: [*smallest, others.min_by(|a, b| a.0.total_cmp(&b.0))?.1],
            strength: 0.0,
        })
    })
}

fn apply(nodes: &mut BTreeMap<usize, Node>, children: [usize; 2], id: usize) {
    let mut merged = Node { units: Vec::new(), volume: 0.0, borders: BTreeMap::new() };
    for child in children.iter().filter_map(|child| nodes.remove(child)) {
        merged.volume += child.volume;
        merged.units.extend(child.units);
        for (other, weight) in
            child.borders.into_iter().filter(|(other, _)| !children.contains(other))
        {
            *merged.borders.entry(other).or_default() += weight;
        }
    }
    for (other, &weight) in &merged.borders {
        let borders = &mut nodes.get_mut(other).expect("borders lead to unmerged nodes").borders;
        borders.retain(|neighbor, _| !children.contains(neighbor));
        borders.insert(id, weight);
    }
    nodes.insert(id, merged);
}
