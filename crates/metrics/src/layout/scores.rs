//! From values for each query to means and standard errors.

use super::measures::{MEASURES, Measure, Scorer};

/// Sums over a group of queries, for each rank from 1 to N − 1.
#[derive(Clone)]
pub(super) struct Profile {
    /// Data distances in the map's order, with ties by data distance.
    pub(super) by_map: Vec<f64>,
    /// Data distances in their own order.
    pub(super) by_data: Vec<f64>,
    /// Rows that are common neighbours from this K on.
    pub(super) entering: Vec<f64>,
}

impl Profile {
    pub(super) fn new(rows: usize) -> Self {
        Self {
            by_map: vec![0.0; rows - 1],
            by_data: vec![0.0; rows - 1],
            entering: vec![0.0; rows - 1],
        }
    }

    fn plus(mut self, factor: f64, other: &Self) -> Self {
        for (sums, others) in [
            (&mut self.by_map, &other.by_map),
            (&mut self.by_data, &other.by_data),
            (&mut self.entering, &other.entering),
        ] {
            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += factor * other);
        }
        self
    }

    /// DPQ with p = 16. If all distances are equal, any layout is perfect.
    fn dpq(&self) -> f64 {
        let norm = |sums: &[f64]| {
            let overall = sums.iter().sum::<f64>() / sums.len() as f64;
            let (mut running, mut powers) = (0.0, 0.0);
            for (count, sum) in (1u32..).zip(sums) {
                running += sum;
                let gain = (1.0 - running / f64::from(count) / overall).max(0.0);
                powers += (0..4).fold(gain, |power, _| power * power);
            }
            (0..4).fold(powers, |root: f64, _| root.sqrt())
        };
        let ideal = norm(&self.by_data);
        if ideal > 1e-12 { norm(&self.by_map) / ideal } else { 1.0 }
    }
}

/// What a pass has gathered for one layout.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// For each query, then each K.
    pub(super) values: Vec<[f64; MEASURES]>,
    /// For each query; empty without all ranks, as `profiles` is.
    pub(super) aucs: Vec<f64>,
    pub(super) profiles: Vec<Profile>,
}

impl Tally {
    /// Strings together each layout's tallies from all blocks of queries.
    pub(super) fn join(blocks: Vec<Vec<Self>>) -> Vec<Self> {
        let append = |mut all: Vec<Self>, block: Vec<Self>| {
            for (all, part) in all.iter_mut().zip(block) {
                all.values.extend(part.values);
                all.aucs.extend(part.aucs);
                all.profiles.extend(part.profiles);
            }
            all
        };
        blocks.into_iter().reduce(append).unwrap_or_default()
    }

    /// Brings the values into the queries' order, given where each query's stand now.
    pub(super) fn reorder(&mut self, places: &[usize]) {
        let sizes = self.values.len() / places.len();
        self.values = places
            .iter()
            .flat_map(|place| &self.values[place * sizes..][..sizes])
            .copied()
            .collect();
    }
}

/// A score, and how far sampling may have moved it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The score.
    pub value: f64,
    /// 0 if nothing was sampled.
    pub standard_error: f64,
}

impl Estimate {
    /// `unsampled` is the share of the rows that were no queries.
    pub(super) fn mean(values: &[f64], unsampled: f64) -> Self {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|other| (other - value) * (other - value)).sum();
        Self { value, standard_error: (unsampled * squares / (count * (count - 1.0))).sqrt() }
    }
}

/// The scores of one layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    queries: Vec<usize>,
    ks: Vec<usize>,
    values: Vec<[f64; MEASURES]>,
    labelled: bool,
    unsampled: f64,
    dpq: Option<Estimate>,
    r_nx_auc: Option<Estimate>,
    r_nx_curve: Option<Vec<f64>>,
    global: Option<[Estimate; 2]>,
}

impl Scores {
    pub(super) fn new(
        tally: Tally,
        global: Option<[Estimate; 2]>,
        queries: &[usize],
        scorer: &Scorer<'_>,
    ) -> Self {
        let rows = scorer.rows;
        let unsampled = 1.0 - queries.len() as f64 / rows as f64;
        let total = tally.profiles.split_first().map(|(first, rest)| {
            rest.iter().fold(first.clone(), |sum, group| sum.plus(1.0, group))
        });
        let dpq = |total: &Profile| {
            let without: Vec<f64> =
                tally.profiles.iter().map(|group| total.clone().plus(-1.0, group).dpq()).collect();
            let spread = Estimate::mean(&without, unsampled).standard_error;
            Estimate { value: total.dpq(), standard_error: spread * (without.len() - 1) as f64 }
        };
        let curve = |total: &Profile| {
            let (others, mut common) = ((rows - 1) as f64, 0.0);
            let r_nx = |(k, entering): (usize, &f64)| {
                common += entering;
                (others * common / (k * queries.len()) as f64 - k as f64) / (others - k as f64)
            };
            (1..rows - 1).zip(&total.entering).map(r_nx).collect()
        };
        Self {
            queries: queries.to_vec(),
            ks: scorer.params.ks.clone(),
            labelled: scorer.labels.is_some(),
            unsampled,
            dpq: total.as_ref().map(dpq),
            r_nx_auc: total.as_ref().map(|_| Estimate::mean(&tally.aucs, unsampled)),
            r_nx_curve: total.as_ref().map(curve),
            values: tally.values,
            global,
        }
    }

    /// The rows that were scored, in rising order.
    pub fn queries(&self) -> &[usize] {
        &self.queries
    }

    /// The mean over the queries. `None` for a K or a measure that was not asked for, or hits without labels.
    pub fn get(&self, measure: Measure, k: usize) -> Option<Estimate> {
        match measure {
            Measure::RNxAuc => self.r_nx_auc,
            Measure::Dpq => self.dpq,
            Measure::Triplets => Some(self.global?[0]),
            Measure::DistanceCorrelation => Some(self.global?[1]),
            _ => Some(Estimate::mean(&self.per_row(measure, k)?, self.unsampled)),
        }
    }

    /// The value of each of the [`queries`](Self::queries).
    pub fn per_row(&self, measure: Measure, k: usize) -> Option<Vec<f64>> {
        let place = self.ks.iter().position(|&other| other == k).filter(|_| {
            (measure as usize) < MEASURES && (self.labelled || measure != Measure::Hit)
        })?;
        Some(
            self.values
                .iter()
                .skip(place)
                .step_by(self.ks.len())
                .map(|values| values[measure as usize])
                .collect(),
        )
    }

    /// The distance preservation quality DPQ₁₆ (Barthel et al. 2023); 1 is best. Compare it only
    /// between layouts on the same points. Needs [`all_ranks`](super::ScoreParams::all_ranks).
    pub fn dpq(&self) -> Option<Estimate> {
        self.dpq
    }

    /// The mean of R_NX over all K, weighted by 1 / K. Needs `all_ranks`.
    pub fn r_nx_auc(&self) -> Option<Estimate> {
        self.r_nx_auc
    }

    /// R_NX for K from 1 to N − 2. Needs `all_ranks`.
    pub fn r_nx_curve(&self) -> Option<&[f64]> {
        self.r_nx_curve.as_deref()
    }
}
