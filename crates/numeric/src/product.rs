//! Matrix products in which every entry is one chain of fused multiply-adds, in order. So an
//! entry does not depend on the CPU, or on what else is in the product.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*};

use crate::{Matrix, MatrixView, machine};

const TILE_ROWS: usize = 6;
const PANEL: usize = 16;

/// Aligned so that no load straddles a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
struct Line([f32; PANEL]);

/// The right-hand matrix of a product, packed once for use with many left-hand ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    inner: usize,
    outputs: usize,
    /// For each 16 outputs, `inner` lines of them.
    panels: Vec<Line>,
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
            line.0[output % PANEL] = value;
        }
    }

    /// Sets the row that the left-hand column `index` multiplies. Panics if there is no such row.
    pub fn set_row(&mut self, index: usize, values: &[f32]) {
        let (whole, rest) = values.as_chunks::<PANEL>();
        for (panel, values) in whole.iter().enumerate() {
            self.panels[panel * self.inner + index] = Line(*values);
        }
        if !rest.is_empty() {
            let line = &mut self.panels[whole.len() * self.inner + index];
            line.0[..rest.len()].copy_from_slice(rest);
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

    /// A tile is as large as the registers hold without spilling a sum.
    #[inline(always)]
    fn combine<S: Simd, const GAPS: bool>(&self, simd: S, left: MatrixView<'_>, out: &mut [f32]) {
        let (panels, mut done) = (self.outputs.div_ceil(PANEL), 0);
        if S::f32s::LEN >= PANEL {
            // Differences need registers of their own.
            if !GAPS {
                done = self.fill::<S, GAPS, 3>(simd, left, 0..panels, out);
            }
            done = self.fill::<S, GAPS, 2>(simd, left, done..panels, out);
        }
        self.fill::<S, GAPS, 1>(simd, left, done..panels, out);
    }

    /// Takes the `panels` by `WIDE`, and returns the first that is left over.
    #[inline(always)]
    fn fill<S: Simd, const GAPS: bool, const WIDE: usize>(
        &self,
        simd: S,
        left: MatrixView<'_>,
        panels: Range<usize>,
        out: &mut [f32],
    ) -> usize {
        let (rows, end) = (left.rows(), panels.end - panels.len() % WIDE);
        for panel in (panels.start..end).step_by(WIDE) {
            let mut lines = [&self.panels[..0]; WIDE];
            for (offset, lines) in lines.iter_mut().enumerate() {
                *lines = &self.panels[(panel + offset) * self.inner..][..self.inner];
            }
            let width = (WIDE * PANEL).min(self.outputs - panel * PANEL);
            for first in (0..rows).step_by(TILE_ROWS) {
                let mut group = [left.row(first); TILE_ROWS];
                for (offset, row) in group.iter_mut().enumerate() {
                    *row = left.row((first + offset).min(rows - 1));
                }
                let sums = tile::<S, GAPS, WIDE>(simd, group, lines);
                for (row, sums) in (first..rows).zip(&sums) {
                    let out = &mut out[row * self.outputs + panel * PANEL..];
                    if width == WIDE * PANEL {
                        out[..WIDE * PANEL].copy_from_slice(sums.as_flattened());
                    } else {
                        out[..width].copy_from_slice(&sums.as_flattened()[..width]);
                    }
                }
            }
        }
        end
    }
}

#[inline(always)]
fn tile<S: Simd, const GAPS: bool, const WIDE: usize>(
    simd: S,
    rows: [&[f32]; TILE_ROWS],
    lines: [&[Line]; WIDE],
) -> [[[f32; PANEL]; WIDE]; TILE_ROWS] {
    let (mut sums, inner) = ([[f32x16::splat(simd, 0.0); WIDE]; TILE_ROWS], rows[0].len());
    assert!(
        rows.iter().all(|row| row.len() == inner) && lines.iter().all(|own| own.len() == inner)
    );
    for index in 0..inner {
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, lines) in sums.iter_mut().zip(lines) {
                let line = f32x16::load_array_ref(simd, &lines[index].0);
                *sum = if GAPS {
                    let gap = line - row[index];
                    gap.mul_add_precise(gap, *sum)
                } else {
                    line.mul_add_precise(row[index], *sum)
                };
            }
        }
    }
    let mut values = [[[0.0; PANEL]; WIDE]; TILE_ROWS];
    for (values, sum) in values.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        sum.store_array(values);
    }
    values
}
