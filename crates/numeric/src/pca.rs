use std::sync::atomic::{AtomicBool, Ordering};

use crate::checks::check_values;
use crate::eigen::{orthonormalize, symmetric_eigen};
use crate::kernels::{add_scaled, dot, vectorized};
use crate::sparse_pca::{self, Loadings};
use crate::{
    Factor, Matrix, Observer, Result, Rng, Rows, Unobserved, check_rows, check_width, parallel,
    require,
};

/// Spare directions, which make the wanted ones converge faster.
const OVERSAMPLING: usize = 12;
/// Passes end when one raises the captured variance by less than this share.
const TOLERANCE: f64 = 2e-3;
const MAX_PASSES: usize = 20;
const BLOCK: usize = 96;
/// With at least so many directions, and at most so many columns for each, it is quicker to form
/// the covariance once than to go through the rows in each pass.
const MANY_DIRECTIONS: usize = 48;
const COLUMNS_PER_DIRECTION: usize = 12;
/// Rows whose products are summed in `f32`, and columns that are multiplied together.
const COVARIANCE_BLOCK: usize = 256;
const STRIP: usize = 96;
const WIDE_STRIP: usize = 8 * STRIP;

/// Principal components, by subspace iteration. Very wide data needs no matrix of columns by columns,
/// and the time for sparse rows follows their entries.
///
/// The result is exact to `f32` precision for data of up to 16 columns. For wider data the
/// captured variance is within about a thousandth of the best possible.
///
/// ```
/// use gasmap_numeric::{Matrix, Pca};
///
/// let line = Matrix::from_fn(10, 2, |row, column| (row * (3 + column)) as f32);
/// let pca = Pca::fit(&line, 1)?;
/// assert!((pca.axes().row(0)[1] - 0.8).abs() < 1e-6);
/// assert_eq!(pca.transform(&line)?.columns(), 1);
/// # Ok::<(), gasmap_numeric::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pca {
    mean: Vec<f32>,
    axes: Matrix,
    variances: Vec<f64>,
    /// If rows are projected entry by entry.
    loadings: Option<Loadings>,
}

impl Pca {
    /// Beyond this many rows, a random sample of them decides the axes.
    pub const MAX_SAMPLE: usize = 20_000;

    /// Finds `components` axes. Those beyond the number of columns are zero.
    pub fn fit(data: &dyn Rows, components: usize) -> Result<Self> {
        Self::fit_observed(data, components, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer.
    pub fn fit_observed(
        data: &dyn Rows,
        components: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        require((1..=4096).contains(&components), "components", "from 1 to 4096", components)?;
        check_rows(data, 1)?;
        let columns = data.columns();
        let mean: Vec<f32> =
            parallel::column_means(data).into_iter().map(|mean| mean as f32).collect();
        let mut rng = Rng::new(0);
        let sample = rng.sample(data.rows(), Self::MAX_SAMPLE);
        if data.entries_of(0).is_some() {
            let size = (components + OVERSAMPLING).next_multiple_of(16);
            let is_done = |pass: usize, before: f64, now: f64| {
                now - before <= TOLERANCE * now || pass == MAX_PASSES
            };
            let (axes, variances) =
                sparse_pca::fit(data, &sample, [components, size], &is_done, observer)?;
            return Ok(Self { mean, axes, variances, loadings: None }.by_entries());
        }
        // A power of two keeps sums of squares within f32 without changing a digit.
        let largest = |row: &[f32]| {
            // The bits of magnitudes rise with them, and whole numbers vectorise.
            let gaps = row.iter().zip(&mean).map(|(value, mean)| (value - mean).abs().to_bits());
            f32::from_bits(vectorized(
                #[inline(always)]
                || gaps.fold(0, u32::max),
            ))
        };
        let reach = observer.map_rows(data, largest)?.into_iter().fold(1e-37, f32::max);
        let scale = libm::ldexpf(1.0, -libm::frexpf(reach).1);

        let size = (components + OVERSAMPLING).next_multiple_of(16).min(columns);
        let mut images = Matrix::from_fn(size, columns, |row, column| {
            if size == columns { f64::from(row == column) } else { rng.uniform() - 0.5 }
        });
        let is_formed = size >= MANY_DIRECTIONS && columns <= COLUMNS_PER_DIRECTION * size;
        let formed =
            is_formed.then(|| covariance(data, &sample, &mean, scale, observer)).transpose()?;
        let mut captured = 0.0;
        for pass in 1.. {
            let mut basis = images;
            orthonormalize(&mut basis, observer)?;
            images = match &formed {
                Some(covariance) => {
                    covariance.multiply(basis.map(|value| value as f32).view()).map(f64::from)
                }
                None => apply_covariance(data, &sample, &mean, scale, &basis, observer)?,
            };
            if pass == 1 && size < columns {
                continue;
            }
            let crossed = |a: usize, b: usize| {
                vectorized(
                    #[inline(always)]
                    || dot(basis.row(a.min(b)), images.row(a.max(b))),
                )
            };
            // Passes are then so cheap that the rotation would dominate, and the whole trace is judged.
            if is_formed && size < columns {
                let before = std::mem::replace(
                    &mut captured,
                    (0..size).map(|axis| crossed(axis, axis)).sum(),
                );
                if captured - before > TOLERANCE * captured && pass < MAX_PASSES {
                    continue;
                }
            }
            let (values, rotation) = symmetric_eigen(
                observer.fill_rows((size, size), 16, |block, out| {
                    for (index, out) in (block.start * size..).zip(out) {
                        *out = crossed(index / size, index % size);
                    }
                })?,
                observer,
            )?;
            let before = std::mem::replace(&mut captured, values.iter().take(components).sum());
            if is_formed
                || size == columns
                || captured - before <= TOLERANCE * captured
                || pass == MAX_PASSES
            {
                let unit = f64::from(scale) * f64::from(scale) * (sample.len() - 1).max(1) as f64;
                let variances = (0..components)
                    .map(|index| values.get(index).map_or(0.0, |value| value.max(0.0) / unit));
                return Ok(Self {
                    mean,
                    axes: rotate(&basis, &rotation, components, observer)?,
                    variances: variances.collect(),
                    loadings: None,
                });
            }
        }
        unreachable!("the last pass returns")
    }

    /// Puts together again what [`mean`](Self::mean), [`axes`](Self::axes) and
    /// [`variances`](Self::variances) gave.
    pub fn from_parts(mean: Vec<f32>, axes: Matrix, variances: Vec<f64>) -> Result<Self> {
        check_rows(&axes, 1)?;
        check_width(mean.len(), axes.columns())?;
        check_values(0, &mean)?;
        crate::check_length("variances", axes.rows(), variances.len())?;
        let short = axes.values().iter().all(|value| value.abs() <= 1.001);
        require(short, "axes", "of length 1", "longer")?;
        Ok(Self { mean, axes, variances, loadings: None })
    }

    /// Makes it project rows entry by entry, as it does if it was fitted to sparse ones. That changes the last bits.
    pub fn by_entries(self) -> Self {
        Self { loadings: Some(Loadings::new(&self.axes, &self.mean)), ..self }
    }

    /// Whether it projects [by entries](Self::by_entries).
    pub fn is_by_entries(&self) -> bool {
        self.loadings.is_some()
    }

    /// The mean of each column.
    pub fn mean(&self) -> &[f32] {
        &self.mean
    }

    /// One axis in each row, by falling variance. An axis's largest entry is positive.
    pub fn axes(&self) -> &Matrix {
        &self.axes
    }

    /// The variance along each axis.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }

    /// The rows' coordinates on the axes. A row gets the same bits alone as in a batch.
    pub fn transform(&self, data: &dyn Rows) -> Result<Matrix> {
        self.transform_observed(data, &Unobserved)
    }

    /// Like [`transform`](Self::transform), under an observer.
    pub fn transform_observed(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Matrix> {
        check_width(self.mean.len(), data.columns())?;
        if let Some(loadings) = &self.loadings {
            check_rows(data, 0)?;
            return loadings.project(data, observer);
        }
        let (axes, is_amiss) = (Factor::transposed(self.axes.view()), AtomicBool::new(false));
        let coordinates =
            observer.fill_rows((data.rows(), self.axes.rows()), BLOCK, |block, out| {
                axes.multiply_into(centered(data, block.clone(), &self.mean, 1.0).view(), out);
                // The rows are in the cache now. A pass of its own would wait for memory.
                let mut spare = vec![0.0; data.columns()];
                for row in block {
                    if check_values(row, data.lend_row(row, &mut spare)).is_err() {
                        is_amiss.store(true, Ordering::Relaxed);
                    }
                }
            })?;
        if is_amiss.into_inner() {
            check_rows(data, 0)?;
        }
        Ok(coordinates)
    }
}

fn centered(
    data: &dyn Rows,
    rows: impl ExactSizeIterator<Item = usize>,
    mean: &[f32],
    scale: f32,
) -> Matrix {
    let (count, mut rows, mut spare) = (rows.len(), rows.peekable(), vec![0.0; mean.len()]);
    let mut values = Vec::with_capacity(count * mean.len());
    while let Some(row) = rows.next() {
        rows.peek().into_iter().for_each(|&next| data.prefetch_row(next));
        let own = data.lend_row(row, &mut spare).iter().zip(mean);
        values.extend(own.map(|(value, mean)| (value - mean) * scale));
    }
    Matrix::new(values, count, mean.len()).expect("each row is as wide as the mean")
}

fn strip_of(rows: &Matrix, columns: std::ops::Range<usize>) -> Factor {
    let mut strip = Factor::zeros(rows.rows(), columns.len());
    rows.iter_rows()
        .enumerate()
        .for_each(|(index, row)| strip.set_row(index, &row[columns.clone()]));
    strip
}

fn add_strip<'a>(sums: impl Iterator<Item = &'a mut [f64]>, first: usize, share: &Matrix) {
    for (sums, share) in sums.zip(share.iter_rows()) {
        sums[first..].iter_mut().zip(share).for_each(|(sum, &value)| *sum += f64::from(value));
    }
}

/// Xᵀ·X, for the centred and scaled sample X.
fn covariance(
    data: &dyn Rows,
    sample: &[usize],
    mean: &[f32],
    scale: f32,
    observer: &dyn Observer,
) -> Result<Factor> {
    let columns = mean.len();
    let sums =
        observer.sum_blocks(sample.len(), COVARIANCE_BLOCK, columns * columns, |block, sums| {
            let rows = centered(data, sample[block].iter().copied(), mean, scale);
            let by_column = rows.transposed();
            // Only the lower triangle, strip by strip.
            for first in (0..columns).step_by(STRIP) {
                let right = strip_of(&rows, first..columns.min(first + STRIP));
                let share = right.multiply(by_column.view().slice_rows(first..columns));
                add_strip(sums.chunks_mut(columns).skip(first), first, &share);
            }
        })?;
    let whole =
        Matrix::from_fn(columns, columns, |a, b| sums[a.max(b) * columns + a.min(b)] as f32);
    Ok(Factor::transposed(whole.view()))
}

/// Each row of `basis` times Xᵀ·X, for the centred and scaled sample X.
fn apply_covariance(
    data: &dyn Rows,
    sample: &[usize],
    mean: &[f32],
    scale: f32,
    basis: &Matrix<f64>,
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    let axes = Factor::transposed(basis.map(|value| value as f32).view());
    let sums =
        observer.sum_blocks(sample.len(), 2 * BLOCK, basis.values().len(), |block, sums| {
            let rows = centered(data, sample[block].iter().copied(), mean, scale);
            let scores = axes.multiply(rows.view()).transposed();
            // A strip at a time stays in the cache, and leaves the allocator no large holes.
            for first in (0..mean.len()).step_by(WIDE_STRIP) {
                let right = strip_of(&rows, first..mean.len().min(first + WIDE_STRIP));
                add_strip(sums.chunks_mut(mean.len()), first, &right.multiply(scores.view()));
            }
        })?;
    Matrix::new(sums, basis.rows(), basis.columns())
}

fn rotate(
    basis: &Matrix<f64>,
    rotation: &Matrix<f64>,
    components: usize,
    observer: &dyn Observer,
) -> Result<Matrix> {
    let mut axes = Matrix::zeros(components, basis.columns());
    for (index, weights) in rotation.iter_rows().take(components).enumerate() {
        observer.check()?;
        let axis = axes.row_mut(index);
        vectorized(
            #[inline(always)]
            || {
                for (&weight, row) in weights.iter().zip(basis.iter_rows()) {
                    add_scaled(axis, weight, row);
                }
            },
        );
        let largest =
            axis.iter().copied().fold(0.0, |a: f64, b| if b.abs() > a.abs() { b } else { a });
        axis.iter_mut().for_each(|value| *value *= largest.signum());
    }
    Ok(axes.map(|value| value as f32))
}
