//! Samples in which every group is heard.

use numeric::Rng;

const LEAST_OF_GROUP: usize = 40;

/// About `size` rows of the groups, rising, each with the number of rows that it stands for.
pub(crate) fn stratified(groups: &[Vec<usize>], size: usize) -> Vec<(usize, f64)> {
    let (all, mut rng) = (groups.iter().map(Vec::len).sum::<usize>(), Rng::new(0));
    let mut sample = Vec::new();
    for rows in groups {
        let chosen = rng.sample(rows.len(), (rows.len() * size / all.max(1)).max(LEAST_OF_GROUP));
        let weight = rows.len() as f64 / chosen.len() as f64;
        sample.extend(chosen.into_iter().map(|index| (rows[index], weight)));
    }
    sample.sort_unstable_by_key(|own| own.0);
    sample
}
