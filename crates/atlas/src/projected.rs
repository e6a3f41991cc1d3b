//! Rows in the space of the units, which every later stage starts from.

use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{Matrix, Nearest, Observer, Prototypes, Result};

use crate::reduction::LIMIT;

/// Rows keep their places up to so many times the radius of the farthest tame one.
const ROOM: f64 = 2.0;

/// Rows as one atlas sees them. Projecting is a large share of all work, so it is done once.
#[derive(Clone, Debug)]
pub struct Projected {
    pub(crate) scores: Matrix,
    pub(crate) nearest: Vec<Nearest>,
    /// The squared length of what the projection took from each row.
    pub(crate) residuals: Vec<f64>,
    /// How far each row lies beyond the atlas's reach; 0 for all but wild ones.
    pub(crate) beyond: Vec<f32>,
}

fn squared_radius(scores: &[f32]) -> f64 {
    vectorized(
        #[inline(always)]
        || squared_length(scores),
    )
}

/// The radius that leaves room for the `tame` rows.
pub(crate) fn reach(
    scores: &Matrix,
    residuals: &[f64],
    tame: &[usize],
    observer: &dyn Observer,
) -> Result<f64> {
    let squares = observer.map_rows(scores, squared_radius)?;
    Ok(ROOM * tame.iter().map(|&row| squares[row] + residuals[row]).fold(1.0, f64::max).sqrt())
}

impl Projected {
    /// Scores beyond `reach` are drawn in to it, so that no later stage is ruled by them. Their
    /// residuals take up the rest of the distance to their units. `nearest` is for the scores as given.
    pub(crate) fn new(
        mut scores: Matrix,
        mut residuals: Vec<f64>,
        (units, mut nearest): (&Prototypes, Vec<Nearest>),
        reach: f64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let squares = observer.map_rows(&scores, squared_radius)?;
        let excess = |(square, residual): (&f64, &f64)| {
            (((square + residual).sqrt() - reach).max(0.0) as f32).min(LIMIT)
        };
        let beyond = squares.iter().zip(&residuals).map(excess).collect();
        let far = Vec::from_iter((0..scores.rows()).filter(|&row| squares[row] > reach * reach));
        let originals = scores.select_rows(&far).map(f64::from);
        for &row in &far {
            scores
                .row_mut(row)
                .iter_mut()
                .for_each(|score| *score *= (reach / squares[row].sqrt()) as f32);
        }
        let moved = units.nearest_observed(&scores.select_rows(&far), observer)?;
        for ((&row, original), found) in far.iter().zip(originals.iter_rows()).zip(moved) {
            nearest[row] = found;
            let whole = squared_distance(original, units.row(nearest[row].winner));
            residuals[row] += (whole - f64::from(nearest[row].winner_distance).powi(2)).max(0.0);
        }
        Ok(Self { scores, nearest, residuals, beyond })
    }

    /// Rows as clusters see them: their scores, and then how far out they are, which the axes may not show.
    pub(crate) fn points(&self, rows: impl ExactSizeIterator<Item = usize>) -> Matrix {
        let (count, width) = (rows.len(), self.scores.columns() + 1);
        let mut values = Vec::with_capacity(count * width);
        for row in rows {
            values.extend_from_slice(self.scores.row(row));
            values.push(self.beyond[row]);
        }
        Matrix::new(values, count, width).expect("whole rows were added")
    }

    pub(crate) fn rows(&self) -> usize {
        self.nearest.len()
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            scores: self.scores.select_rows(rows),
            nearest: rows.iter().map(|&row| self.nearest[row]).collect(),
            residuals: rows.iter().map(|&row| self.residuals[row]).collect(),
            beyond: rows.iter().map(|&row| self.beyond[row]).collect(),
        }
    }
}
