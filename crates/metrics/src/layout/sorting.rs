//! Every rank, by sorting exact distances: for large K, the whole R_NX curve, and DPQ.

use numeric::indices::inverse;
use numeric::{Observer, Result};

use super::measures::{Neighborhood, Scorer};
use super::scores::{Profile, Tally};
use super::spaces::{DataSpace, MapSpace};

/// The queries are dealt into this many groups, which run in parallel and give DPQ its jackknife.
const GROUPS: usize = 16;
const QUERIES_PER_PASS: usize = 16;

/// All rows but the query, nearest first, and each row's rank.
fn rank(distances: &[f64], query: usize) -> (Vec<usize>, Vec<usize>) {
    // Floats that are not negative sort as their bits do.
    let mut keys: Vec<u128> = (0..)
        .zip(distances)
        .map(|(row, distance)| u128::from(distance.to_bits()) << 64 | row)
        .collect();
    keys.swap_remove(query);
    keys.sort_unstable();
    let order: Vec<usize> = keys.into_iter().map(|key| key as u64 as usize).collect();
    let mut ranks = vec![0; distances.len()];
    (1..).zip(&order).for_each(|(rank, &row)| ranks[row] = rank);
    (order, ranks)
}

pub(super) fn tally(
    space: &DataSpace<'_>,
    maps: &[MapSpace],
    queries: &[usize],
    scorer: &Scorer<'_>,
    all_ranks: bool,
    observer: &dyn Observer,
) -> Result<Vec<Tally>> {
    let rows = space.data.rows();
    let auc = AucWeights::new(rows);
    let group_count = GROUPS.min(queries.len());
    let groups = observer.map_blocks(group_count, 1, |group| {
        // Dealt in turn, since rows are often sorted by class and groups must be alike.
        let members: Vec<usize> =
            queries.iter().copied().skip(group.start).step_by(group_count).collect();
        let blank = Tally {
            profiles: Vec::from_iter(all_ranks.then(|| Profile::new(rows))),
            ..Tally::default()
        };
        let (mut tallies, mut on_map) = (vec![blank; maps.len()], vec![0.0; rows]);
        for batch in members.chunks(QUERIES_PER_PASS) {
            for (&query, in_data) in batch.iter().zip(space.distances(batch, observer).iter_rows())
            {
                if observer.is_cancelled() {
                    return tallies;
                }
                let (data_order, data_ranks) = rank(in_data, query);
                for (map, tally) in maps.iter().zip(&mut tallies) {
                    map.distances(query, &mut on_map);
                    let (mut map_order, map_ranks) = rank(&on_map, query);
                    let ranks_of = |order: &[usize], ranks: &[usize]| {
                        order[..scorer.depth].iter().map(|&row| ranks[row]).collect()
                    };
                    let found = Neighborhood {
                        query,
                        map_neighbors: map_order[..scorer.depth].to_vec(),
                        data_ranks: ranks_of(&map_order, &data_ranks),
                        map_ranks: ranks_of(&data_order, &map_ranks),
                    };
                    scorer.score(&found, &mut tally.values);
                    let Some(profile) = tally.profiles.first_mut() else { continue };

                    // A row is a common neighbour from the larger of its two ranks on.
                    let entries = data_order.iter().map(|&row| data_ranks[row].max(map_ranks[row]));
                    entries.clone().for_each(|entry| profile.entering[entry - 1] += 1.0);
                    tally.aucs.push(
                        entries.map(|entry| auc.from_rank[entry - 1]).sum::<f64>() - auc.chance,
                    );
                    for ring in map_order.chunk_by_mut(|&a, &b| on_map[a] == on_map[b]) {
                        ring.sort_unstable_by_key(|&row| data_ranks[row]);
                    }
                    for (sums, order) in
                        [(&mut profile.by_map, &map_order), (&mut profile.by_data, &data_order)]
                    {
                        sums.iter_mut()
                            .zip(order)
                            .for_each(|(sum, &row)| *sum += in_data[row].sqrt());
                    }
                }
            }
        }
        tallies
    })?;
    let mut tallies = Tally::join(groups);
    let dealt = (0..group_count).flat_map(|group| (group..queries.len()).step_by(group_count));
    let places = inverse(&Vec::from_iter(dealt));
    tallies.iter_mut().for_each(|tally| tally.reorder(&places));
    Ok(tallies)
}

/// The area under R_NX is linear in the common neighbours, so each adds a fixed amount.
struct AucWeights {
    /// What a row adds that is common from each K on.
    from_rank: Vec<f64>,
    chance: f64,
}

impl AucWeights {
    fn new(rows: usize) -> Self {
        let others = (rows - 1) as f64;
        let total: f64 = (1..rows - 1).map(|k| 1.0 / k as f64).sum();
        let mut weights = Self { from_rank: vec![0.0; rows - 1], chance: 0.0 };
        for k in (1..rows - 1).rev() {
            let weight = 1.0 / (k as f64 * total * (others - k as f64));
            weights.from_rank[k - 1] = weights.from_rank[k] + weight * others / k as f64;
            weights.chance += weight * k as f64;
        }
        weights
    }
}
