//! Rows among the units.

use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{Matrix, Nearest, Observer, Prototypes, Result, Rows};

use crate::reduction::LIMIT;

/// Rows keep their places up to so many times the radius of the farthest tame one.
const ROOM: f64 = 2.0;

/// Projected rows with their nearest units.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub(crate) coordinates: Matrix,
    pub(crate) nearest: Vec<Nearest>,
    /// The squared length of what the projection took from each row.
    pub(crate) residuals: Vec<f64>,
    /// How far each row lies beyond the atlas's reach; 0 for all but wild ones.
    pub(crate) beyond: Vec<f32>,
}

fn squared_radius(coordinates: &[f32]) -> f64 {
    vectorized(
        #[inline(always)]
        || squared_length(coordinates),
    )
}

/// The radius that leaves room for the `tame` rows.
pub(crate) fn reach(
    coordinates: &Matrix,
    residuals: &[f64],
    tame: &[usize],
    observer: &dyn Observer,
) -> Result<f64> {
    let squares = observer.map_rows(coordinates, squared_radius)?;
    Ok(ROOM * tame.iter().map(|&row| squares[row] + residuals[row]).fold(1.0, f64::max).sqrt())
}

impl Located {
    /// Coordinates beyond `reach` are drawn in to it, so that no later stage is ruled by them. Their
    /// residuals take up the rest of the distance to their units. `nearest` is for the coordinates as given.
    pub(crate) fn new(
        mut coordinates: Matrix,
        mut residuals: Vec<f64>,
        (units, mut nearest): (&Prototypes, Vec<Nearest>),
        reach: f64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let squares = observer.map_rows(&coordinates, squared_radius)?;
        let excess = |(square, residual): (&f64, &f64)| {
            (((square + residual).sqrt() - reach).max(0.0) as f32).min(LIMIT)
        };
        let beyond = squares.iter().zip(&residuals).map(excess).collect();
        let far =
            Vec::from_iter((0..coordinates.rows()).filter(|&row| squares[row] > reach * reach));
        let originals = coordinates.select_rows(&far).map(f64::from);
        for &row in &far {
            coordinates
                .row_mut(row)
                .iter_mut()
                .for_each(|value| *value *= (reach / squares[row].sqrt()) as f32);
        }
        let moved = units.nearest_observed(&coordinates.select_rows(&far), observer)?;
        for ((&row, original), found) in far.iter().zip(originals.iter_rows()).zip(moved) {
            nearest[row] = found;
            let whole = squared_distance(original, units.row(nearest[row].winner));
            residuals[row] += (whole - f64::from(nearest[row].winner_distance).powi(2)).max(0.0);
        }
        Ok(Self { coordinates, nearest, residuals, beyond })
    }

    /// Rows as clusters see them: their coordinates, and then how far out they are, which the axes may not show.
    pub(crate) fn points(&self, rows: &[usize]) -> Matrix {
        Points(self, rows).to_matrix()
    }

    /// Whether the projection took enough to change who is whose neighbour.
    pub(crate) fn have_lost_much(&self) -> bool {
        // The fitted rows have a mean squared radius of 1.
        2 * self.residuals.iter().filter(|&&residual| residual > 0.01).count() > self.rows()
    }

    /// A number that distinct rows hardly ever share.
    pub(crate) fn fingerprint(&self, row: usize) -> u64 {
        neighbors::hash(self.coordinates.row(row)) ^ self.residuals[row].to_bits()
    }

    /// From a row to its unit, over all columns.
    pub(crate) fn distance(&self, row: usize) -> f64 {
        let projected = f64::from(self.nearest[row].winner_distance);
        (projected * projected + self.residuals[row]).sqrt()
    }

    pub(crate) fn rows(&self) -> usize {
        self.nearest.len()
    }

    /// Some rows, unit after unit, so that what they have in common stays in the cache.
    pub(crate) fn by_unit(&self, rows: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut by_unit = Vec::new();
        for (row, unit) in rows.map(|row| (row, self.nearest[row].winner)) {
            by_unit.resize(by_unit.len().max(unit + 1), Vec::new());
            by_unit[unit].push(row);
        }
        by_unit.concat()
    }
}

/// Some rows as [`Located::points`] gives them, without a copy.
pub(crate) struct Points<'a>(pub(crate) &'a Located, pub(crate) &'a [usize]);

impl Rows for Points<'_> {
    fn rows(&self) -> usize {
        self.1.len()
    }

    fn columns(&self) -> usize {
        self.0.coordinates.columns() + 1
    }

    fn read_row(&self, own: usize, out: &mut [f32]) {
        let (coordinates, beyond) = out.split_at_mut(self.0.coordinates.columns());
        coordinates.copy_from_slice(self.0.coordinates.row(self.1[own]));
        beyond[0] = self.0.beyond[self.1[own]];
    }

    fn prefetch_row(&self, own: usize) {
        self.0.coordinates.prefetch_row(self.1[own]);
    }
}
