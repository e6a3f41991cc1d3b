//! Whether a group is lumpy: whether its graph has better communities than those of two smooth twins.
//!
//! In many dimensions real groups touch everywhere, so that no single border is narrow. Their
//! lumps still show in the modularity of the whole.

use neighbors::Index;
use numeric::kernels::{squared_length, vectorized};
use numeric::{Factor, Matrix, Observer, Result, Rng};

use crate::communities::{modularity, once};
use crate::neighborhoods::Neighborhoods;

/// Lumps that matter show in a sample of this size.
const SAMPLED_ROWS: usize = 800;
/// A smaller sample is tried more often, up to so many rows and tries in all.
const TRIED_ROWS: usize = 1600;
const MAX_TRIES: usize = 8;
/// Trying ends early once the limit is passed or missed by so many times what chance adds.
const DECISIVE: f64 = 3.0;
/// Smooth clouds of other shapes pass both twins by up to this.
const SMOOTH_EXCESS: f64 = 0.025;
/// And chance adds up to this, over the root of the rows.
const CHANCE_EXCESS: f64 = 0.5;

pub(crate) fn is_lumpy(
    near: &Neighborhoods<'_>,
    rows: &[usize],
    seed: u64,
    observer: &dyn Observer,
) -> Result<bool> {
    let size = rows.len().min(SAMPLED_ROWS);
    let (tries, chance) =
        ((TRIED_ROWS / size).min(MAX_TRIES), CHANCE_EXCESS / (size as f64).sqrt());
    let (mut rng, mut lead) = (Rng::new(seed), 0.0);
    for _ in 0..tries {
        let sample =
            Vec::from_iter(rng.sample(rows.len(), size).into_iter().map(|index| rows[index]));
        let center = near.rows.mean_of(&sample);
        let centered = Matrix::from_fn(size, center.len(), |row, column| {
            near.rows.row(sample[row])[column] - center[column] as f32
        });
        let all = [gaussian(&centered, &mut rng), boxed(&centered, &mut rng), centered];
        let found = observer
            .map_blocks(3, 1, |which| best_modularity(&all[which.start], seed, observer))?;
        let [smooth, even, own] = <[_; 3]>::try_from(found).expect("there are three");
        lead += own? - smooth?.max(even?) - SMOOTH_EXCESS - chance;
        if lead.abs() > DECISIVE * chance {
            break;
        }
    }
    Ok(lead > 0.0)
}

fn best_modularity(rows: &Matrix, seed: u64, observer: &dyn Observer) -> Result<f64> {
    let index = Index::flat(rows.clone());
    let graph = Neighborhoods::among(&index, observer)?.graph;
    Ok(modularity(&graph, &once(&graph, 1.0, &mut Rng::new(seed))))
}

/// Random mixtures of all the centred rows are a Gaussian with their covariance. They are then given
/// the rows' radii, rank by rank, since heavy tails alone change the modularity and are no lumps.
fn gaussian(rows: &Matrix, rng: &mut Rng) -> Matrix {
    let mut shares = Matrix::zeros(rows.rows(), rows.rows());
    for shares in shares.values_mut().chunks_mut(4) {
        // The difference of two bytes has one peak, which is all that a mixture needs.
        let bytes = rng.bits().to_le_bytes();
        (0..)
            .zip(shares)
            .for_each(|(at, share)| *share = f32::from(bytes[at]) - f32::from(bytes[at + 4]));
    }
    let mut twin = Factor::transposed(rows.transposed().view()).multiply(shares.view());
    let [wanted, own] = [rows, &twin].map(|rows| {
        let radius = |row: &[f32]| {
            vectorized(
                #[inline(always)]
                || squared_length(row),
            )
            .sqrt()
        };
        let mut radii = Vec::from_iter(rows.iter_rows().map(radius).zip(0..));
        radii.sort_by(|a, b| a.0.total_cmp(&b.0));
        radii
    });
    for ((wanted, _), (radius, row)) in wanted.into_iter().zip(own).filter(|(_, own)| own.0 > 0.0) {
        twin.row_mut(row).iter_mut().for_each(|value| *value *= (wanted / radius) as f32);
    }
    twin
}

/// Rows that fill a box evenly, with the variances of the centred rows' columns. Its corners give
/// it a higher modularity than any round cloud has.
fn boxed(rows: &Matrix, rng: &mut Rng) -> Matrix {
    let side = |column: &[f32]| (12.0 * squared_length(column) / column.len() as f64).sqrt();
    let sides = Vec::from_iter(rows.transposed().iter_rows().map(side));
    Matrix::from_fn(rows.rows(), sides.len(), |_, column| (sides[column] * rng.uniform()) as f32)
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;

    #[test]
    fn overlapping_groups_are_lumpy_and_smooth_clouds_are_not() {
        let lumpy = |value: &dyn Fn(usize, usize, &mut Rng) -> f64| {
            let mut rng = Rng::new(1);
            let index = Index::flat(Matrix::from_fn(900, 20, |row, column| {
                value(row, column, &mut rng) as f32
            }));
            let near = Neighborhoods::among(&index, &Unobserved).unwrap();
            is_lumpy(&near, &Vec::from_iter(0..900), 0, &Unobserved).unwrap()
        };
        assert!(lumpy(&|row, column, rng| rng.normal() + 3.5 * f64::from(row % 12 == column)));
        assert!(!lumpy(&|_, column, rng| rng.normal() / (1 + column) as f64));
        assert!(!lumpy(&|_, _, rng| rng.uniform()));
        assert!(!lumpy(&|row, _, rng| rng.normal() * (1.0 + row as f64 / 100.0)));
    }
}
