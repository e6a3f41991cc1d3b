//! Matrix products in which every entry is one chain of fused multiply-adds, in order. So an
//! entry does not depend on the CPU, or on what else is in the product.

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::lanes::{Lanes, WIDTH};
use crate::{Matrix, MatrixView, machine};

/// A tile of 6 rows by 16 columns is the largest that AVX2 holds without spilling a sum.
const TILE_ROWS: usize = 6;
const PANEL: usize = 2 * WIDTH;

/// The right-hand matrix of a product, packed once for use with many left-hand ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    inner: usize,
    outputs: usize,
    /// For each 16 outputs, `inner` lines of them.
    panels: Vec<[Lanes; 2]>,
}

impl Factor {
    /// A factor of zeros that takes rows of `inner` values to rows of `outputs`.
    pub fn zeros(inner: usize, outputs: usize) -> Self {
        Self { inner, outputs, panels: vec![Default::default(); outputs.div_ceil(PANEL) * inner] }
    }

    /// For products A·Bᵀ: each row of `rows` gives one output.
    pub fn transposed(rows: MatrixView<'_>) -> Self {
        let mut factor = Self::zeros(rows.columns(), rows.rows());
        rows.iter_rows().enumerate().for_each(|(output, values)| factor.set_output(output, values));
        factor
    }

    /// Sets the column that gives one output. Panics if there is no such output.
    pub fn set_output(&mut self, output: usize, values: &[f32]) {
        let lines = &mut self.panels[output / PANEL * self.inner..][..self.inner];
        for (line, &value) in lines.iter_mut().zip(values) {
            line[output % PANEL / WIDTH].0[output % WIDTH] = value;
        }
    }

    /// Sets the row that the left-hand column `index` multiplies. Panics if there is no such row.
    pub fn set_row(&mut self, index: usize, values: &[f32]) {
        let (whole, rest) = values.as_chunks::<PANEL>();
        for (panel, values) in whole.iter().enumerate() {
            bytemuck::cast_slice_mut(&mut self.panels[panel * self.inner + index])
                .copy_from_slice(values);
        }
        if !rest.is_empty() {
            let line = &mut self.panels[whole.len() * self.inner + index];
            bytemuck::cast_slice_mut(line)[..rest.len()].copy_from_slice(rest);
        }
    }

    /// `left` times this factor, on the calling thread. Panics unless the sizes fit.
    pub fn multiply(&self, left: MatrixView<'_>) -> Matrix {
        let mut product = Matrix::zeros(left.rows(), self.outputs);
        self.multiply_into(left, product.values_mut());
        product
    }

    /// Like [`multiply`](Self::multiply), writing the rows of the product into `out`.
    pub fn multiply_into(&self, left: MatrixView<'_>, out: &mut [f32]) {
        assert_eq!((left.columns(), out.len()), (self.inner, left.rows() * self.outputs));
        dispatch!(machine::level(), simd => self.combine::<_, false>(simd, left, out));
    }

    /// The squared distance from each row of `left` to each output's column. It sums squared
    /// differences, so it loses no digits far from the origin, and is exactly 0 for a copy.
    pub fn squared_distances_into(&self, left: MatrixView<'_>, out: &mut [f32]) {
        assert_eq!((left.columns(), out.len()), (self.inner, left.rows() * self.outputs));
        dispatch!(machine::level(), simd => self.combine::<_, true>(simd, left, out));
    }

    #[inline(always)]
    fn combine<S: Simd, const GAPS: bool>(&self, simd: S, left: MatrixView<'_>, out: &mut [f32]) {
        let rows = left.rows();
        for (first_output, lines) in (0..).step_by(PANEL).zip(self.panels.chunks(self.inner.max(1)))
        {
            let width = PANEL.min(self.outputs - first_output);
            for first in (0..rows).step_by(TILE_ROWS) {
                let mut group = [left.row(first); TILE_ROWS];
                for (offset, row) in group.iter_mut().enumerate() {
                    *row = left.row((first + offset).min(rows - 1));
                }
                let sums = tile::<S, GAPS>(simd, group, lines);
                for (row, sums) in (first..rows).zip(&sums) {
                    let out = &mut out[row * self.outputs + first_output..];
                    if width == PANEL {
                        out[..PANEL].copy_from_slice(sums.as_flattened());
                    } else {
                        out[..width].copy_from_slice(&sums.as_flattened()[..width]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn tile<S: Simd, const GAPS: bool>(
    simd: S,
    rows: [&[f32]; TILE_ROWS],
    lines: &[[Lanes; 2]],
) -> [[[f32; WIDTH]; 2]; TILE_ROWS] {
    let mut sums = [[f32x8::splat(simd, 0.0); 2]; TILE_ROWS];
    assert!(rows.iter().all(|row| row.len() == lines.len()));
    for (index, line) in lines.iter().enumerate() {
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, lanes) in sums.iter_mut().zip(line) {
                *sum = if GAPS {
                    let gap = lanes.load(simd) - row[index];
                    gap.mul_add_precise(gap, *sum)
                } else {
                    lanes.load(simd).mul_add_precise(row[index], *sum)
                };
            }
        }
    }
    let mut values = [[[0.0; WIDTH]; 2]; TILE_ROWS];
    for (values, sum) in values.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        sum.store_array(values);
    }
    values
}
