use lish::{Histogram, HistogramGraph};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{
    Adjacency, Matrix, MatrixView, Nearest, Observer, Prototypes, Result, Rows, Unobserved,
    check_finite, check_length,
};

/// A unit's weight falls by e over this share of a squared edge length. More blurs the layout.
const SOFTNESS: f64 = 0.1;

/// Interpolates values that are known at the units, such as their places on a map, for any rows.
///
/// A row gets a mean over the units of its relaxed code: the nearest unit and its neighbours. Each
/// is weighted by the code's entry and by how near it is, so no row is drawn across a false edge.
/// A row gets the same bits alone as in a batch.
pub fn interpolate(
    graph: &HistogramGraph,
    unit_values: MatrixView<'_, f64>,
    data: &dyn Rows,
) -> Result<Matrix<f64>> {
    check_length("rows of values", graph.units(), unit_values.rows())?;
    check_finite(unit_values, 1)?;
    let (nearest, strengths) = (graph.prototypes().nearest(data)?, graph.weighted(blend_weight)?);
    blend(graph.prototypes(), &strengths, unit_values, data, &nearest, &Unobserved)
}

/// An edge's strength, or 0 across a gap.
pub fn blend_weight(histogram: &Histogram) -> f64 {
    if histogram.spans_gap() { 0.0 } else { histogram.strength() }
}

/// [`interpolate`] over edges of any strengths, given the rows' nearest units.
pub fn blend(
    prototypes: &Prototypes,
    strengths: &Adjacency,
    unit_values: MatrixView<'_, f64>,
    data: &dyn Rows,
    nearest: &[Nearest],
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    // The squared length of a unit's typical edge is the scale on which distances differ there.
    let scale = |unit: usize| {
        let edges = strengths.neighbors(unit).iter().map(|&(other, strength)| {
            (strength * strength * strength, f64::from(prototypes.distance(unit, other)))
        });
        let (weight, sum) = edges.fold((0.0, 0.0), |(total, sum), (weight, length)| {
            (total + weight, sum + weight * length * length)
        });
        SOFTNESS * sum / weight
    };
    let scales: Vec<f64> = (0..prototypes.count()).map(scale).collect();
    observer.fill_rows((data.rows(), unit_values.columns()), 256, |block, out| {
        let (mut values, mut wide) = (vec![0.0; data.columns()], vec![0.0; data.columns()]);
        vectorized(
            #[inline(always)]
            || {
                for (row, out) in block.zip(out.chunks_mut(unit_values.columns())) {
                    data.read_row(row, &mut values);
                    if prototypes.metric() == numeric::Metric::Cosine {
                        numeric::normalize(&mut values);
                    }
                    wide.iter_mut().zip(&values).for_each(|(wide, &value)| *wide = value.into());
                    let winner = nearest[row].winner;
                    let own = squared_distance(&wide, prototypes.row(winner));
                    let neighbors =
                        if scales[winner] > 0.0 { strengths.neighbors(winner) } else { &[] };
                    let strongest = neighbors.iter().map(|edge| edge.1).fold(0.0, f64::max);
                    out.copy_from_slice(unit_values.row(winner));
                    let mut total = 1.0;
                    for &(other, strength) in neighbors {
                        let excess =
                            (squared_distance(&wide, prototypes.row(other)) - own).max(0.0);
                        let weight = strength / strongest * libm::exp(-excess / scales[winner]);
                        total += weight;
                        out.iter_mut()
                            .zip(unit_values.row(other))
                            .for_each(|(out, value)| *out += weight * value);
                    }
                    out.iter_mut().for_each(|out| *out /= total);
                }
            },
        );
    })
}
