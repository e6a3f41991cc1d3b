//! Principal components of sparse rows. The iteration runs on directions among the rows, where
//! centring is one subtraction, so that no step but the last depends on the count of columns.

use crate::eigen::{orthonormalize, symmetric_eigen};
use crate::kernels::{dot, vectorized};
use crate::{Factor, Matrix, Observer, Result, Rng, Rows, Selected, parallel};

/// The columns are dealt into so many runs, each with sums of its own.
const RUNS: usize = 4;

#[inline(always)]
fn add(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum = value.mul_add(factor, *sum));
}

/// The entries of some rows, column after column.
struct ByColumn {
    starts: Vec<usize>,
    /// Each a row, and its value times `scale`.
    entries: Vec<(u32, f32)>,
    /// A power of two that keeps sums of squares within `f32`.
    scale: f32,
}

impl ByColumn {
    fn new(data: &dyn Rows, sample: &[usize]) -> Self {
        let rows = sample.iter().map(|&row| data.entries_of(row).unwrap_or_default());
        let (mut starts, mut reach) = (vec![0; data.columns() + 1], 1e-37f32);
        for (columns, values) in rows.clone() {
            columns.iter().for_each(|&column| starts[column as usize + 1] += 1);
            reach = values.iter().fold(reach, |most, value| most.max(value.abs()));
        }
        (0..data.columns()).for_each(|column| starts[column + 1] += starts[column]);
        let scale = libm::ldexpf(1.0, -libm::frexpf(reach).1);
        let (mut heads, mut entries) = (starts.clone(), vec![(0, 0.0); starts[data.columns()]]);
        for ((columns, values), row) in rows.zip(0..) {
            for (&column, value) in columns.iter().zip(values) {
                entries[heads[column as usize]] = (row, value * scale);
                heads[column as usize] += 1;
            }
        }
        Self { starts, entries, scale }
    }

    fn column(&self, column: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[column]..self.starts[column + 1]]
    }

    /// Adds a column's products with some directions, which have a row for each row.
    #[inline(always)]
    fn gather(&self, column: usize, directions: &Matrix, sums: &mut [f32]) {
        for &(row, value) in self.column(column) {
            add(sums, value, directions.row(row as usize));
        }
    }

    /// Each row of `basis` times X·Xᵀ.
    fn images(&self, basis: &Matrix<f64>, observer: &dyn Observer) -> Result<Matrix<f64>> {
        let directions = basis.map(|value| value as f32).transposed();
        let shares = observer.map_blocks(RUNS, 1, |run| {
            let mut images = Matrix::zeros(directions.rows(), directions.columns());
            let mut sums = vec![0.0; directions.columns()];
            vectorized(
                #[inline(always)]
                || {
                    for column in (run.start..self.starts.len() - 1).step_by(RUNS) {
                        sums.fill(0.0);
                        self.gather(column, &directions, &mut sums);
                        for &(row, value) in self.column(column) {
                            add(images.row_mut(row as usize), value, &sums);
                        }
                    }
                },
            );
            images
        })?;
        let total = |row: usize, axis: usize| {
            shares.iter().map(|share| f64::from(share.row(row)[axis])).sum()
        };
        Ok(Matrix::from_fn(directions.rows(), directions.columns(), total).transposed())
    }
}

fn center(directions: &mut Matrix<f64>) {
    let rows = directions.columns();
    for direction in directions.values_mut().chunks_mut(rows) {
        let mean = direction.iter().sum::<f64>() / rows as f64;
        direction.iter_mut().for_each(|value| *value -= mean);
    }
}

/// The axes and their variances, by `size` directions. `is_done` gets a pass's number, and the
/// variance that was captured before and after it.
pub(crate) fn fit(
    data: &dyn Rows,
    sample: &[usize],
    [components, size]: [usize; 2],
    is_done: &dyn Fn(usize, f64, f64) -> bool,
    observer: &dyn Observer,
) -> Result<(Matrix, Vec<f64>)> {
    let (by_column, mut rng) = (ByColumn::new(data, sample), Rng::new(0));
    let mut basis = Matrix::from_fn(size, sample.len(), |_, _| rng.uniform() - 0.5);
    let (mut pass, mut captured) = (0, 0.0);
    center(&mut basis);
    let (values, rotation) = loop {
        orthonormalize(&mut basis, observer)?;
        let mut images = by_column.images(&basis, observer)?;
        center(&mut images);
        let crossed = |a: usize, b: usize| {
            vectorized(
                #[inline(always)]
                || dot(basis.row(a.min(b)), images.row(a.max(b))),
            )
        };
        let before = std::mem::replace(&mut captured, (0..size).map(|own| crossed(own, own)).sum());
        pass += 1;
        if is_done(pass, before, captured) {
            break symmetric_eigen(Matrix::from_fn(size, size, crossed), observer)?;
        }
        basis = images;
    };
    // Under this, a variance is the rounding of the others.
    let is_real = |axis: usize| values[axis] > 1e-6 * values[0].max(1e-20);
    let weights = Matrix::from_fn(components, size, |axis, own| match is_real(axis) {
        true => (rotation.row(axis)[own] / values[axis].sqrt()) as f32,
        false => 0.0,
    });
    let directions = Factor::transposed(weights.view())
        .multiply(basis.map(|value| value as f32).transposed().view());
    let loadings = observer.fill_rows((data.columns(), components), 256, |block, out| {
        vectorized(
            #[inline(always)]
            || {
                for (column, out) in block.zip(out.chunks_mut(components)) {
                    by_column.gather(column, &directions, out);
                }
            },
        )
    })?;
    let mut axes = loadings.transposed();
    parallel::for_each_chunk(axes.values_mut(), data.columns(), |_, axis| {
        let largest = axis.iter().fold(0.0, |a: f32, &b| if b.abs() > a.abs() { b } else { a });
        let length = crate::kernels::squared_length(axis).sqrt().max(1e-30) as f32;
        axis.iter_mut().for_each(|value| *value /= length.copysign(largest));
    });
    let unit = f64::from(by_column.scale).powi(2) * (sample.len() - 1).max(1) as f64;
    let variance = |axis: usize| if is_real(axis) { values[axis] / unit } else { 0.0 };
    Ok((axes, (0..components).map(variance).collect()))
}

/// Axes, in the form that projects a row by its entries.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Loadings {
    /// A row for each column.
    weights: Matrix,
    /// Where a row of zeros lies.
    origin: Vec<f32>,
}

impl Loadings {
    pub(crate) fn new(axes: &Matrix, mean: &[f32]) -> Self {
        let offset = |axis: &[f32]| {
            -axis.iter().zip(mean).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() as f32
        };
        Self { weights: axes.transposed(), origin: axes.iter_rows().map(offset).collect() }
    }

    pub(crate) fn project(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Matrix> {
        observer.fill_rows((data.rows(), self.origin.len()), 512, |block, out| {
            let some = Selected { data, rows: &Vec::from_iter(block) };
            let places = parallel::map_entries(&some, |columns, values| {
                let mut sums = self.origin.clone();
                vectorized(
                    #[inline(always)]
                    || {
                        for (&column, &value) in columns.iter().zip(values) {
                            add(&mut sums, value, self.weights.row(column as usize));
                        }
                    },
                );
                sums
            });
            out.copy_from_slice(&places.concat());
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Pca, Rng, Rows, SparseMatrix};

    #[test]
    fn entries_give_the_components_of_the_dense_rows() {
        for (rows, columns, size) in [(600, 900, 1.0), (40, 3000, 1e12), (900, 12, 1e-12)] {
            let sparse = SparseMatrix::from_fn([rows, columns], |row, out| {
                let (mut rng, group) =
                    (Rng::new(row as u64), row % 7 / 2 + row % 2 * (row % 7 / 6));
                out.push((group as u32, size * (4.0 + 2.0 * group as f32)));
                out.extend(
                    rng.sample(columns - 5, 5).iter().map(|&own| (own as u32 + 5, size / 4.0)),
                );
            });
            let dense = sparse.to_matrix();
            let [own, plain] =
                [&sparse as &dyn Rows, &dense].map(|data| Pca::fit(data, 3).unwrap());
            assert!(own.is_by_entries() && !plain.is_by_entries());
            for (a, b) in own.variances().iter().zip(plain.variances()) {
                assert!((a / b - 1.0).abs() < 1e-3, "{a} against {b}");
            }
            let found = own.transform(&sparse).unwrap();
            assert_eq!(found, own.transform(&dense).unwrap());
            for (a, b) in found.values().iter().zip(plain.transform(&dense).unwrap().values()) {
                assert!((a - b).abs() < 0.02 * size, "{a} against {b}");
            }
        }
    }

    #[test]
    fn rows_that_are_all_alike_have_no_axes() {
        for rows in [1, 2, 30] {
            let same = SparseMatrix::from_fn([rows, 9], |_, out| out.push((2, 3.0)));
            let found = Pca::fit(&same, 2).unwrap().transform(&same).unwrap();
            assert!(found.values().iter().all(|&value| value == 0.0), "{found:?}");
        }
    }
}
