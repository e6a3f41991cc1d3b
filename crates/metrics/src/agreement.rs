use std::collections::BTreeMap;

use numeric::{Error, Result, check_length};

/// How well a clustering matches known labels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// Mutual information over the arithmetic mean of the two entropies. 1 is best, 0 worst.
    pub nmi: f64,
    /// The adjusted Rand index. 1 is best, and 0 is chance.
    pub ari: f64,
    /// The share of rows that have their cluster's most common label.
    pub purity: f64,
}

fn tally<K: Ord>(items: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

impl Agreement {
    /// Compares each row's cluster with its label. The numbers themselves do not matter.
    pub fn between(clusters: &[usize], labels: &[usize]) -> Result<Self> {
        let majorities = majority_labels(clusters, labels)?;
        let rows = clusters.len() as f64;
        let counts: [Vec<usize>; 3] = [
            tally(clusters.iter()).into_values().collect(),
            tally(labels.iter()).into_values().collect(),
            tally(clusters.iter().zip(labels)).into_values().collect(),
        ];
        let sum = |term: &dyn Fn(f64) -> f64| {
            counts
                .each_ref()
                .map(|counts| counts.iter().map(|&count| term(count as f64)).sum::<f64>())
        };

        let [first, second, joint] = sum(&|count| -count / rows * libm::log(count / rows));
        let mean_entropy = (first + second) / 2.0;
        let nmi = if mean_entropy > 0.0 { (first + second - joint) / mean_entropy } else { 1.0 };

        let pairs = |count: f64| count * (count - 1.0) / 2.0;
        let [first, second, joint] = sum(&pairs);
        let chance = first * second / pairs(rows);
        let same = first == joint && second == joint;
        let ari = if same { 1.0 } else { (joint - chance) / ((first + second) / 2.0 - chance) };

        let pure =
            clusters.iter().zip(labels).filter(|&(cluster, label)| majorities[cluster] == *label);
        Ok(Self { nmi: nmi.clamp(0.0, 1.0), ari, purity: pure.count() as f64 / rows })
    }
}

/// The most common label of each cluster that has rows. Ties go to the lower label.
pub fn majority_labels(clusters: &[usize], labels: &[usize]) -> Result<BTreeMap<usize, usize>> {
    check_length("labels", clusters.len(), labels.len())?;
    if clusters.is_empty() {
        return Err(Error::TooFewRows { needed: 1, found: 0 });
    }
    let mut best: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
    for ((&cluster, &label), count) in tally(clusters.iter().zip(labels)) {
        let leader = best.entry(cluster).or_default();
        if count > leader.1 {
            *leader = (label, count);
        }
    }
    Ok(best.into_iter().map(|(cluster, (label, _))| (cluster, label)).collect())
}
