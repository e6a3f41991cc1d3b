//! Rows on points, and the algebra of a swap.
//!
//! With Q an orthonormal basis of the hidden layer's outputs and B = Qᵀ·X, N·S = |B|². Swapping
//! the rows at points i and j, with u = qᵢ − qⱼ and δ = xⱼ − xᵢ, adds u·δᵀ to B. So it gains
//! 2·uᵀ·B·δ + |u|²·|δ|², and with Z = X·Bᵀ the first term is 2·u·(zⱼ − zᵢ).

use numeric::indices::inverse;
use numeric::kernels::{add_scaled, dot, squared_distance, vectorized};
use numeric::{Factor, Matrix, Rows, parallel};

const BLOCK: usize = 96;
/// Rows that are read and multiplied together; few enough to stay in the first-level cache.
const RUN: usize = 6;

/// What stays the same through all searches.
pub(crate) struct Problem<'a> {
    pub(crate) data: &'a dyn Rows,
    /// Q, a row for each point.
    pub(crate) basis: Matrix<f64>,
    /// Q in `f32`, padded with zeros to a multiple of 8 columns.
    pub(crate) narrow_basis: Matrix,
    /// Each row's distance from the mean; two of them bound |δ|.
    pub(crate) radii: Vec<f32>,
    /// The length of the longest row, or 1 if all are zero.
    pub(crate) reach: f64,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(data: &'a dyn Rows, basis: Matrix<f64>) -> Self {
        let width = basis.columns().next_multiple_of(8).max(8);
        let narrow_basis = Matrix::from_fn(basis.rows(), width, |point, column| {
            basis.row(point).get(column).map_or(0.0, |&value| value as f32)
        });
        let mean = parallel::column_means(data);
        let radii = parallel::map_rows(data, |row| {
            vectorized(
                #[inline(always)]
                || squared_distance(&mean, row),
            )
            .sqrt()
        });
        let reach = dot(&mean, &mean).sqrt() + radii.iter().copied().fold(0.0, f64::max);
        let reach = if reach > 1e-36 { reach } else { 1.0 };
        Self {
            data,
            basis,
            narrow_basis,
            radii: radii.into_iter().map(|radius| (radius / reach) as f32).collect(),
            reach,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Arrangement<'a> {
    pub(crate) problem: &'a Problem<'a>,
    /// The row at each point.
    pub(crate) rows: Vec<usize>,
    /// B, a row for each column of Q.
    pub(crate) coefficients: Matrix<f64>,
}

impl<'a> Arrangement<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, rows: Vec<usize>) -> Self {
        let mut arrangement = Self { problem, rows, coefficients: Matrix::zeros(0, 0) };
        arrangement.recompute();
        arrangement
    }

    /// Computes B afresh, wholly in `f64`.
    pub(crate) fn recompute(&mut self) {
        let Problem { data, basis, .. } = self.problem;
        let columns = data.columns();
        let points = inverse(&self.rows);
        let sums =
            parallel::sum_blocks(data.rows(), 4, basis.columns() * columns, |block, sums| {
                let mut values = Matrix::zeros(block.len(), columns);
                block
                    .clone()
                    .enumerate()
                    .for_each(|(index, row)| data.read_row(row, values.row_mut(index)));
                let values = values.map(f64::from);
                vectorized(
                    #[inline(always)]
                    || {
                        for (neuron, sums) in sums.chunks_mut(columns).enumerate() {
                            for (row, values) in block.clone().zip(values.iter_rows()) {
                                add_scaled(sums, basis.row(points[row])[neuron], values);
                            }
                        }
                    },
                );
            });
        self.coefficients =
            Matrix::new(sums, basis.columns(), columns).expect("the sums have B's shape");
    }

    /// S.
    pub(crate) fn objective(&self) -> f64 {
        let values = self.coefficients.values();
        vectorized(
            #[inline(always)]
            || dot(values, values),
        ) / self.rows.len() as f64
    }

    /// Z in `f32`, with a row for each row of the data, divided by the squared reach so that it
    /// neither overflows nor underflows.
    pub(crate) fn scores(&self) -> Matrix {
        let Problem { data, narrow_basis, reach, .. } = self.problem;
        let mut factor = Factor::zeros(data.columns(), narrow_basis.columns());
        let scaled = self.coefficients.map(|value| (value / reach) as f32);
        scaled
            .iter_rows()
            .enumerate()
            .for_each(|(output, values)| factor.set_output(output, values));
        parallel::fill_rows((data.rows(), narrow_basis.columns()), BLOCK, |block, out| {
            let mut values = Matrix::zeros(RUN, data.columns());
            for (start, out) in
                block.clone().step_by(RUN).zip(out.chunks_mut(RUN * narrow_basis.columns()))
            {
                let count = RUN.min(block.end - start);
                (0..count).for_each(|index| data.read_row(start + index, values.row_mut(index)));
                factor.multiply_into(values.view().slice_rows(0..count), out);
            }
            out.iter_mut().for_each(|value| *value *= (1.0 / reach) as f32);
        })
    }

    /// Takes on a new order. B follows through an `f32` product over the rows that moved.
    pub(crate) fn reorder(&mut self, rows: Vec<usize>) {
        let Problem { data, basis, .. } = self.problem;
        let (before, after) = (inverse(&self.rows), inverse(&rows));
        let moved: Vec<usize> = (0..rows.len()).filter(|&row| before[row] != after[row]).collect();
        let changes = parallel::sum_blocks(
            moved.len(),
            BLOCK,
            self.coefficients.values().len(),
            |block, sums| {
                let moved = &moved[block];
                let (mut factor, mut values) =
                    (Factor::zeros(moved.len(), data.columns()), vec![0.0; data.columns()]);
                for (index, &row) in moved.iter().enumerate() {
                    moved.get(index + 1).into_iter().for_each(|&next| data.prefetch_row(next));
                    data.read_row(row, &mut values);
                    factor.set_row(index, &values);
                }
                let shifts = Matrix::from_fn(basis.columns(), moved.len(), |neuron, index| {
                    (basis.row(after[moved[index]])[neuron]
                        - basis.row(before[moved[index]])[neuron]) as f32
                });
                let share = factor.multiply(shifts.view());
                vectorized(
                    #[inline(always)]
                    || {
                        sums.iter_mut()
                            .zip(share.values())
                            .for_each(|(sum, &value)| *sum += f64::from(value))
                    },
                );
            },
        );
        self.coefficients
            .values_mut()
            .iter_mut()
            .zip(changes)
            .for_each(|(value, change)| *value += change);
        self.rows = rows;
    }
}
