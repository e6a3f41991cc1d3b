use fearless_simd::{Simd, dispatch};

use crate::lanes::{self, Lanes, WIDTH};
use crate::search::{self, NARROW_COLUMNS};
use crate::{Metric, Nearest, Query, Result, Rows, check_rows, check_width, machine};

/// Two or more vectors with a metric, laid out for fast and exact nearest-neighbour search.
///
/// Under [`Metric::Cosine`] they are kept at length 1. Methods that take an index panic if it is
/// out of range.
#[derive(Clone, Debug)]
pub struct Prototypes {
    metric: Metric,
    columns: usize,
    count: usize,
    pub(crate) padded: Vec<Lanes>,
    /// Right to within rounding, and used only for bounds.
    pub(crate) squared_lengths: Vec<f32>,
    /// A second copy for narrow data, empty otherwise.
    by_column: Vec<[Lanes; NARROW_COLUMNS]>,
}

impl Prototypes {
    /// Copies at least two vectors: k-means centres, a SOM's weights, or the start of a gas.
    pub fn new(vectors: &dyn Rows, metric: Metric) -> Result<Self> {
        let mut prototypes = Self::restore(vectors, metric)?;
        (0..prototypes.count).for_each(|index| prototypes.admit(index));
        Ok(prototypes)
    }

    /// Like [`new`](Self::new), for vectors that came out of a `Prototypes`. They are not scaled
    /// again under cosine, which would change their last bits.
    pub fn restore(vectors: &dyn Rows, metric: Metric) -> Result<Self> {
        metric.validate()?;
        check_rows(vectors, 2)?;
        let (count, columns) = (vectors.rows(), vectors.columns());
        let padded = vec![Lanes::default(); count * columns.div_ceil(WIDTH)];
        let mut prototypes =
            Self { metric, columns, count, padded, squared_lengths: vec![], by_column: vec![] };
        for index in 0..count {
            let row = bytemuck::cast_slice_mut(prototypes.lanes_mut(index));
            vectors.read_row(index, &mut row[..columns]);
        }
        prototypes.rebuild_caches();
        Ok(prototypes)
    }

    /// The number of prototypes.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The width of a prototype.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The metric of all searches.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// One prototype.
    pub fn row(&self, index: usize) -> &[f32] {
        &bytemuck::cast_slice(self.lanes(index))[..self.columns]
    }

    /// The distance between two prototypes.
    pub fn distance(&self, a: usize, b: usize) -> f32 {
        dispatch!(machine::level(), simd => self.metric.measure(simd, self.lanes(a), self.lanes(b)))
    }

    /// Checks that `data` has `min_rows` rows of the right width, with usable values.
    pub fn check(&self, data: &dyn Rows, min_rows: usize) -> Result<()> {
        check_width(self.columns, data.columns())?;
        check_rows(data, min_rows)
    }

    /// A buffer for inputs, holding zeros.
    pub fn query(&self) -> Query {
        Query::new(self.columns, self.metric)
    }

    /// The two prototypes nearest to one input.
    pub fn nearest_to(&self, query: &Query) -> Nearest {
        assert_eq!(query.columns, self.columns, "the query belongs to other prototypes");
        dispatch!(machine::level(), simd => self.search(simd, &query.lanes))
    }

    /// Moves prototypes by `rate`, in [0, 1], of their way to the input.
    pub fn move_toward(
        &mut self,
        indices: impl IntoIterator<Item = usize>,
        query: &Query,
        rate: f32,
    ) {
        assert_eq!(query.columns, self.columns, "the query belongs to other prototypes");
        dispatch!(machine::level(), simd => for index in indices {
            let squared_length = lanes::move_toward(simd, self.lanes_mut(index), &query.lanes, rate);
            self.settle(simd, index, squared_length);
        });
    }

    /// Sets values under 2⁻⁵⁰ (about 1e-15) to 0. A prototype decays for ever in a column that its
    /// inputs leave empty, and subnormal numbers are very slow on some CPUs.
    pub fn flush_negligible(&mut self) {
        dispatch!(machine::level(), simd => lanes::flush_negligible(simd, &mut self.padded));
        self.rebuild_caches();
    }

    /// Appends a prototype halfway between two others, and returns its index.
    pub fn push_midpoint(&mut self, a: usize, b: usize) -> usize {
        let halfway =
            |(a, b): (&Lanes, &Lanes)| Lanes(std::array::from_fn(|i| (a.0[i] + b.0[i]) / 2.0));
        let midpoint: Vec<Lanes> = self.lanes(a).iter().zip(self.lanes(b)).map(halfway).collect();
        self.padded.extend(midpoint);
        self.count += 1;
        self.rebuild_caches();
        self.admit(self.count - 1);
        self.count - 1
    }

    /// Removes a prototype; later ones move down by one. Panics if only two are left.
    pub fn remove(&mut self, index: usize) {
        assert!(self.count > 2, "a search needs two prototypes");
        let stride = self.stride();
        self.padded.drain(index * stride..(index + 1) * stride);
        self.count -= 1;
        self.rebuild_caches();
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        self.columns.div_ceil(WIDTH)
    }

    #[inline(always)]
    pub(crate) fn lanes(&self, index: usize) -> &[Lanes] {
        &self.padded[index * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    fn lanes_mut(&mut self, index: usize) -> &mut [Lanes] {
        let stride = self.stride();
        &mut self.padded[index * stride..][..stride]
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, query: &[Lanes]) -> Nearest {
        let best = match self.metric.exponent() {
            Some(p) => {
                return search::with_exponent(simd, &self.padded, query, p).into_nearest(|key| key);
            }
            None if self.by_column.is_empty() => {
                search::wide(simd, &self.padded, self.count, query)
            }
            None => search::narrow(simd, &self.by_column, self.count, &query[0]),
        };
        best.into_nearest(f32::sqrt)
    }

    fn admit(&mut self, index: usize) {
        dispatch!(machine::level(), simd => self.settle(simd, index, self.squared_lengths[index]));
    }

    /// Restores the invariants after a prototype has changed.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, index: usize, squared_length: f32) {
        self.squared_lengths[index] = match self.metric {
            Metric::Cosine => lanes::normalize(simd, self.lanes_mut(index), squared_length),
            _ => squared_length,
        };
        if !self.by_column.is_empty() {
            self.copy_to_columns(index);
        }
    }

    #[inline(always)]
    fn copy_to_columns(&mut self, index: usize) {
        for (column, value) in self.by_column[index / WIDTH].iter_mut().zip(self.padded[index].0) {
            column.0[index % WIDTH] = value;
        }
    }

    fn rebuild_caches(&mut self) {
        self.squared_lengths.resize(self.count, 0.0);
        dispatch!(machine::level(), simd => for index in 0..self.count {
            self.squared_lengths[index] = lanes::squared_length(simd, self.lanes(index));
        });
        if self.columns <= NARROW_COLUMNS {
            self.by_column = vec![Default::default(); self.count.div_ceil(WIDTH)];
            (0..self.count).for_each(|index| self.copy_to_columns(index));
        }
    }
}

impl PartialEq for Prototypes {
    fn eq(&self, other: &Self) -> bool {
        (self.metric, self.columns, &self.padded) == (other.metric, other.columns, &other.padded)
    }
}

impl Rows for Prototypes {
    fn rows(&self) -> usize {
        self.count
    }

    fn columns(&self) -> usize {
        self.columns
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        out.copy_from_slice(self.row(row));
    }
}
