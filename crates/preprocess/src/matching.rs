//! How one batch must move to lie on a reference, by mutual nearest neighbours (Haghverdi et al. 2018).
//!
//! The whole batch is shifted first, and then each part of it. A group that the reference lacks has
//! no mutual neighbours, or only such that it does not resemble, and so gets the common shift alone.

use neighbors::{Index, Neighbor};
use numeric::kernels::{squared_gap, vectorized};
use numeric::{Matrix, Observer, Result, Rng};

const NEIGHBORS: usize = 20;
const ROWS_PER_PART: usize = 30;
const MAX_PARTS: usize = 100;
/// The first rows are enough to find the common shift.
const FEW_ROWS: usize = 1000;
const ROUNDS: usize = 6;
/// Of the mean squared distance to the nearest anchor, the share over which parts blend.
const SOFTNESS: f64 = 0.15;
/// A start from the batches' means is taken if the rows that it matches are so much more varied.
const CLEARLY_MORE: f64 = 1.25;

/// What is taken from each row of a batch: a blend of the offsets at the anchors near it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shifts {
    /// The centres of the batch's parts.
    pub anchors: Matrix,
    /// One for each anchor.
    pub offsets: Matrix,
    /// An anchor's weight falls by e over this much squared distance.
    pub softness: f32,
}

impl Shifts {
    pub(crate) fn none(columns: usize) -> Self {
        let zeros = Matrix::zeros(1, columns);
        Self { anchors: zeros.clone(), offsets: zeros, softness: 1.0 }
    }

    /// The anchors that count for a row, with weights that add up to 1.
    fn weights(&self, row: &[f32]) -> Vec<(usize, f64)> {
        let gaps = vectorized(
            #[inline(always)]
            || Vec::from_iter(self.anchors.iter_rows().map(|anchor| squared_gap(anchor, row))),
        );
        let least = gaps.iter().copied().fold(f32::INFINITY, f32::min);
        let falls = gaps.iter().map(|gap| f64::from((gap - least) / self.softness)).enumerate();
        let mut all =
            Vec::from_iter(falls.filter(|own| own.1 < 12.0).map(|own| (own.0, libm::exp(-own.1))));
        let total: f64 = all.iter().map(|own| own.1).sum();
        all.iter_mut().for_each(|own| own.1 /= total);
        all
    }

    fn take_from(&self, row: &mut [f32], weights: &[(usize, f64)]) {
        for &(anchor, weight) in weights {
            let offsets = self.offsets.row(anchor);
            row.iter_mut()
                .zip(offsets)
                .for_each(|(value, offset)| *value -= weight as f32 * offset);
        }
    }

    pub(crate) fn apply(&self, row: &mut [f32]) {
        self.take_from(row, &self.weights(row));
    }
}

/// The sum of the rows by their weights, divided by that of the weights.
fn mean(rows: &Matrix, weights: &[f64]) -> Vec<f32> {
    let mut sums = vec![0.0; rows.columns()];
    for (row, weight) in rows.iter_rows().zip(weights).filter(|own| *own.1 > 0.0) {
        sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += weight * f64::from(value));
    }
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    sums.into_iter().map(|sum| (sum / total) as f32).collect()
}

/// The mean squared distance from the mean, by the rows' weights.
pub(crate) fn spread(rows: &Matrix, weights: &[f64]) -> f64 {
    let center = mean(rows, weights);
    let terms =
        rows.iter_rows().zip(weights).map(|own| own.1 * f64::from(squared_gap(own.0, &center)));
    terms.sum::<f64>() / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE)
}

fn less(row: &[f32], other: &[f32]) -> Vec<f32> {
    row.iter().zip(other).map(|(a, b)| a - b).collect()
}

fn shifted(rows: &Matrix, shift: &[f32]) -> Matrix {
    Matrix::from_fn(rows.rows(), rows.columns(), |row, column| {
        rows.row(row)[column] - shift[column]
    })
}

fn nearest(
    rows: &Matrix,
    queries: &Matrix,
    count: usize,
    observer: &dyn Observer,
) -> Result<Matrix<Neighbor>> {
    Index::flat(rows.clone()).search(queries.view(), count, observer)
}

/// The centres of k-means, from the start of k-means++, and each row's nearest.
fn parts(rows: &Matrix, observer: &dyn Observer) -> Result<(Matrix, Vec<Neighbor>)> {
    let (mut rng, mut chosen) = (Rng::new(0), vec![0]);
    let mut gaps = vec![f64::INFINITY; rows.rows()];
    while chosen.len() < (rows.rows() / ROWS_PER_PART).clamp(rows.rows().min(4), MAX_PARTS) {
        let last = rows.row(chosen[chosen.len() - 1]);
        for (gap, row) in gaps.iter_mut().zip(rows.iter_rows()) {
            *gap = gap.min(squared_gap(row, last).into());
        }
        let mut left = rng.uniform() * gaps.iter().sum::<f64>();
        let is_reached = |gap: &f64| {
            left -= gap;
            left < 0.0
        };
        chosen.push(gaps.iter().position(is_reached).unwrap_or(0));
    }
    let mut centers = rows.select_rows(&chosen);
    for _ in 0..ROUNDS {
        let found = nearest(&centers, rows, 1, observer)?;
        let of_rows = found.values().iter().map(|own| own.row as usize);
        let members = numeric::indices::members(centers.rows(), of_rows);
        for (part, own) in members.iter().enumerate().filter(|own| !own.1.is_empty()) {
            let mean = rows.mean_of(own);
            centers.row_mut(part).iter_mut().zip(mean).for_each(|(out, own)| *out = own as f32);
        }
    }
    let found = nearest(&centers, rows, 1, observer)?.into_values();
    Ok((centers, found))
}

/// Each row's mutual neighbours in the reference.
struct Pairs {
    /// The row less their mean.
    gaps: Matrix,
    /// From 0 to 1, how many they are.
    weights: Vec<f64>,
}

impl Pairs {
    /// The rows are matched where they have `moved` to.
    fn new(
        rows: &Matrix,
        moved: &Matrix,
        reference: &Matrix,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let count = neighbors(rows, reference);
        let there = nearest(reference, moved, count, observer)?;
        let back = nearest(moved, reference, count, observer)?;
        let (mut gaps, mut weights) = (rows.clone(), Vec::new());
        for (row, found) in there.iter_rows().enumerate() {
            let is_mutual =
                |&other: &usize| back.row(other).iter().any(|own| own.row as usize == row);
            let partners =
                Vec::from_iter(found.iter().map(|own| own.row as usize).filter(is_mutual));
            let mean = reference.mean_of(&partners);
            gaps.row_mut(row).iter_mut().zip(mean).for_each(|(out, own)| *out -= own as f32);
            weights.push(partners.len() as f64 / count as f64);
        }
        Ok(Self { gaps, weights })
    }
}

fn neighbors(rows: &Matrix, reference: &Matrix) -> usize {
    NEIGHBORS.min(rows.rows().min(reference.rows()) / 5)
}

/// The shift of the whole batch. From where the batch is, a large one can lead to the wrong groups;
/// from the reference's mean, so can a batch that has only some of them.
fn common_shift(rows: &Matrix, reference: &Matrix, observer: &dyn Observer) -> Result<Vec<f32>> {
    let [rows, reference] = [rows, reference]
        .map(|own| own.view().slice_rows(0..own.rows().min(FEW_ROWS)).to_owned_matrix());
    let from = |mut shift: Vec<f32>| -> Result<_> {
        let mut variety = 0.0;
        for _ in 0..ROUNDS {
            let pairs = Pairs::new(&rows, &shifted(&rows, &shift), &reference, observer)?;
            (shift, variety) = (mean(&pairs.gaps, &pairs.weights), spread(&rows, &pairs.weights));
        }
        Ok((shift, variety))
    };
    let [own, other] = [&rows, &reference].map(|own| mean(own, &vec![1.0; own.rows()]));
    let (near, far) = (from(vec![0.0; own.len()])?, from(less(&own, &other))?);
    Ok(if far.1 > CLEARLY_MORE * near.1 { far.0 } else { near.0 })
}

/// The means over a part's rows that have partners.
struct Matched {
    weight: f64,
    place: Vec<f32>,
    gap: Vec<f32>,
    /// Of their neighbourhoods, squared.
    radius: f64,
}

impl Matched {
    /// Whether it can be the same group as its partners. What the `common` shift leaves between them must lie
    /// within a neighbourhood, or be less than what sets both apart from the `middle` of all rows. And it must
    /// be no more than `most`, which is squared.
    fn resembles(&self, common: &[f32], middle: &[f32], most: f64) -> bool {
        let apart = |shift: &[f32]| f64::from(squared_gap(&less(&self.place, shift), middle));
        let (left, apart) =
            (squared_gap(&self.gap, common), (apart(common) + apart(&self.gap)) / 2.0);
        f64::from(left) <= (self.radius / 2.0).max(0.8 * apart).min(most)
    }
}

/// The median of the squared gaps that the `common` shift leaves, by the parts' weights.
fn usual_gap(parts: &[Matched], common: &[f32]) -> f64 {
    let mut gaps = Vec::from_iter(
        parts.iter().map(|own| (f64::from(squared_gap(&own.gap, common)), own.weight)),
    );
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = gaps.iter().map(|own| own.1).sum::<f64>() / 2.0;
    let is_reached = |own: &(f64, f64)| {
        left -= own.1;
        left < 0.0
    };
    gaps.into_iter().find(is_reached).map_or(0.0, |own| own.0)
}

/// Both have at least five rows, in random order. A part may differ from its partners by `leeway` times the
/// squared gap of the usual one.
pub(crate) fn align(
    rows: &Matrix,
    reference: &Matrix,
    leeway: f64,
    observer: &dyn Observer,
) -> Result<Shifts> {
    let (anchors, parts) = parts(rows, observer)?;
    let width = parts.iter().map(|own| f64::from(own.squared)).sum::<f64>() / rows.rows() as f64;
    let softness = ((SOFTNESS * width) as f32).max(f32::MIN_POSITIVE);
    let mut shifts = Shifts { offsets: anchors.clone(), anchors, softness };
    let blends = numeric::parallel::map_rows(rows, |row| shifts.weights(row));
    let around = nearest(rows, rows, neighbors(rows, reference) + 1, observer)?;
    let radii =
        Matrix::from_fn(rows.rows(), 1, |row, _| around.row(row)[around.columns() - 1].squared);
    let middle = mean(reference, &vec![1.0; reference.rows()]);

    let mut common = common_shift(rows, reference, observer)?;
    let (mut moved, mut is_alone) = (shifted(rows, &common), vec![false; shifts.anchors.rows()]);
    for _ in 0..ROUNDS {
        let Pairs { gaps, mut weights } = Pairs::new(rows, &moved, reference, observer)?;
        let of_part = |part: usize| {
            let of_row = |row: usize| weights[row] * f64::from(parts[row].row as usize == part);
            let own = Vec::from_iter((0..rows.rows()).map(of_row));
            let [place, gap, radius] = [rows, &gaps, &radii].map(|values| mean(values, &own));
            Matched { weight: own.iter().sum(), place, gap, radius: radius[0].into() }
        };
        let matched = Vec::from_iter((0..is_alone.len()).map(of_part));
        let usual = usual_gap(&matched, &common);
        for (is_alone, own) in is_alone.iter_mut().zip(&matched) {
            *is_alone |= own.weight > 0.0 && !own.resembles(&common, &middle, leeway * usual);
        }
        for (weight, part) in weights.iter_mut().zip(&parts) {
            *weight *= f64::from(!is_alone[part.row as usize]);
        }
        if weights.iter().any(|&weight| weight > 0.0) {
            common = mean(&gaps, &weights);
        }
        // Each part starts with the common shift, at the weight of one well-matched row.
        let mut sums =
            Matrix::from_fn(is_alone.len(), rows.columns(), |_, own| f64::from(common[own]));
        let mut totals = vec![1.0; is_alone.len()];
        for ((gap, blend), weight) in gaps.iter_rows().zip(&blends).zip(&weights) {
            for &(part, share) in blend {
                let sums = sums.row_mut(part).iter_mut().zip(gap);
                sums.for_each(|(sum, &gap)| *sum += weight * share * f64::from(gap));
                totals[part] += weight * share;
            }
        }
        shifts.offsets = Matrix::from_fn(totals.len(), rows.columns(), |part, column| {
            (sums.row(part)[column] / totals[part]) as f32
        });
        moved = rows.clone();
        blends
            .iter()
            .enumerate()
            .for_each(|(row, blend)| shifts.take_from(moved.row_mut(row), blend));
    }
    Ok(shifts)
}
