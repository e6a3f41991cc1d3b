use std::collections::BTreeMap;

use numeric::{Error, Result, check_length};

/// How well a clustering matches known labels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// Mutual information over the arithmetic mean of the two entropies. 1 is best, 0 worst.
    pub nmi: f64,
    /// The same with what chance would give taken off both, so that many small clusters gain nothing.
    /// 1 is best, and 0 is chance.
    pub ami: f64,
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

        let chance = expected_information(&counts[0], &counts[1]);
        let (gained, possible) = (first + second - joint - chance, mean_entropy - chance);

        let pairs = |count: f64| count * (count - 1.0) / 2.0;
        let [first, second, joint] = sum(&pairs);
        let chance = first * second / pairs(rows);
        let same = first == joint && second == joint;
        let ari = if same { 1.0 } else { (joint - chance) / ((first + second) / 2.0 - chance) };
        let ami = if same { 1.0 } else { gained / possible.max(f64::EPSILON) };

        let pure =
            clusters.iter().zip(labels).filter(|&(cluster, label)| majorities[cluster] == *label);
        Ok(Self { nmi: nmi.clamp(0.0, 1.0), ami, ari, purity: pure.count() as f64 / rows })
    }
}

/// The mean mutual information of random groupings with these sizes (Vinh, Epps and Bailey 2010).
fn expected_information(first: &[usize], second: &[usize]) -> f64 {
    let rows: usize = first.iter().sum();
    let log_factorials = Vec::from_iter((0..=rows).map(|count| libm::lgamma(count as f64 + 1.0)));
    let log_choose = |all: usize, some: usize| {
        log_factorials[all] - log_factorials[some] - log_factorials[all - some]
    };
    let of_pair = |a: usize, b: usize| {
        let mean = a as f64 * b as f64 / rows as f64;
        // An overlap ten standard deviations from its mean has no weight.
        let reach = 10.0 * mean.sqrt() + 20.0;
        let least = (a + b).saturating_sub(rows).max((mean - reach) as usize).max(1);
        let term = |shared: usize| {
            let chance = libm::exp(
                log_choose(a, shared) + log_choose(rows - a, b - shared) - log_choose(rows, b),
            );
            chance * shared as f64 / rows as f64 * libm::log(shared as f64 / mean)
        };
        (least..=a.min(b).min((mean + reach) as usize)).map(term).sum::<f64>()
    };
    let [first, second] = [first, second].map(|sizes| tally(sizes.iter().copied()));
    let of_size = |(&a, &times): (&usize, &usize)| {
        times as f64 * second.iter().map(|(&b, &times)| times as f64 * of_pair(a, b)).sum::<f64>()
    };
    first.iter().map(of_size).sum()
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
