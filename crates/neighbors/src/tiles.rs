//! Squared distances to within a known error, at the cost of a matrix product in `f32`.
//!
//! |q − x|² = |q|² + |x|² − 2·q·x loses digits in proportion to |q|·|x|. About one origin for all
//! rows, it could not tell the rows of a tight, far cluster apart. So rows are cut into tiles of near
//! ones, and each tile has an origin of its own, at its densest spot.

use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{Factor, Matrix, Observer, Result, Rows};

use crate::halving::parted;

/// The most rows of a tile. Its products with a block of queries stay in the second-level cache.
const TILE: usize = 1024;
/// The rows that a cut or an origin is chosen from.
const SAMPLE: usize = 32;
/// A spot is as dense as this sampled neighbour is near, so a tenth of a tile can make one.
const DENSITY_RANK: usize = 3;

/// Rows, ready to be compared with any queries from the same data.
pub struct Tiles {
    /// Every row is in one.
    pub tiles: Vec<Tile>,
    /// A power of two that keeps squares well within `f32`.
    scale: f64,
}

/// Near rows, as offsets from one of them.
pub struct Tile {
    /// In rising order.
    pub rows: Vec<usize>,
    /// Each offset's length, which is 0 only for a copy of the origin.
    pub lengths: Vec<f32>,
    /// Each offset's squared length, less and plus its own share of the error.
    pub floors: Vec<f32>,
    /// See `floors`.
    pub ceilings: Vec<f32>,
    origin: Vec<f64>,
    scale: f64,
    radius: f64,
    /// The columns in which its rows differ. In sparse data the others are many, and add nothing to a product.
    live: Vec<usize>,
    factor: Factor,
}

/// One query as a tile sees it. With `product` its product with row i, the squared distance to that
/// row less `own` is within `floors[i]..=ceilings[i]`, less `2·product`, give or take `slack·lengths[i]`.
#[derive(Clone, Copy)]
pub struct Aim {
    /// The squared distance to the origin.
    pub own: f64,
    /// The error for each unit of a row's length.
    pub slack: f32,
}

fn distance(a: &[f64], b: &[f32]) -> f64 {
    vectorized(
        #[inline(always)]
        || squared_distance(a, b),
    )
}

/// Copies some rows.
pub fn gather(data: &dyn Rows, rows: impl ExactSizeIterator<Item = usize>) -> Matrix {
    let mut matrix = Matrix::zeros(rows.len(), data.columns());
    rows.enumerate().for_each(|(index, row)| data.read_row(row, matrix.row_mut(index)));
    matrix
}

/// A few of the rows, and the squared distances between them.
fn survey(data: &dyn Rows, rows: &[usize]) -> (Matrix<f64>, Matrix<f64>) {
    let sample = gather(data, rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE)));
    let wide = sample.map(f64::from);
    let gaps =
        Matrix::from_fn(sample.rows(), sample.rows(), |a, b| distance(wide.row(a), sample.row(b)));
    (wide, gaps)
}

/// Halves the rows across the line between two that are far apart. Both halves keep their order.
fn halves(data: &dyn Rows, rows: &[usize], observer: &dyn Observer) -> Result<[Vec<usize>; 2]> {
    let (sample, gaps) = survey(data, rows);
    let widest =
        (0..gaps.values().len()).max_by(|&a, &b| gaps.values()[a].total_cmp(&gaps.values()[b]));
    let [from, to] = widest.map_or([0; 2], |pair| [pair / sample.rows(), pair % sample.rows()]);
    let blocks = observer.map_blocks(rows.len(), TILE, |block| {
        let mut values = vec![0.0; data.columns()];
        let along = |&row: &usize| {
            let values = data.lend_row(row, &mut values);
            (distance(sample.row(from), values) - distance(sample.row(to), values), row)
        };
        Vec::from_iter(rows[block].iter().map(along))
    })?;
    // A product works on 16 rows at a time.
    Ok(parted(&blocks.concat(), (rows.len() / 2).next_multiple_of(16)))
}

impl Tiles {
    /// Takes one or more rows of checked data, in rising order.
    pub fn new(data: &dyn Rows, rows: Vec<usize>, observer: &dyn Observer) -> Result<Self> {
        // The bits of magnitudes rise with them, and whole numbers vectorise.
        let largest =
            |row: &[f32]| row.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0);
        let reach =
            f32::from_bits(observer.map_rows(data, largest)?.into_iter().max().unwrap_or(0));
        let scale = libm::ldexp(1.0, 30 - libm::frexpf(reach).1);
        let (mut open, mut parts) = (vec![rows], Vec::new());
        while let Some(rows) = open.pop() {
            match rows.len() > TILE {
                true => open.extend(halves(data, &rows, observer)?),
                false => parts.push(rows),
            }
        }
        let tile = |part: std::ops::Range<usize>| Tile::new(data, parts[part.start].clone(), scale);
        Ok(Self { tiles: observer.map_blocks(parts.len(), 1, tile)?, scale })
    }

    /// A squared distance in the data, on the tiles' scale.
    #[inline(always)]
    pub fn scaled(&self, squared: f64) -> f64 {
        squared * self.scale * self.scale
    }

    /// All rows, tile after tile.
    pub fn order(&self) -> Vec<usize> {
        self.tiles.iter().flat_map(|tile| &tile.rows).copied().collect()
    }
}

impl Tile {
    fn new(data: &dyn Rows, rows: Vec<usize>, scale: f64) -> Self {
        let (sample, mut gaps) = survey(data, &rows);
        let sparseness = |gaps: &mut [f64]| {
            gaps.sort_unstable_by(f64::total_cmp);
            gaps[DENSITY_RANK.min(gaps.len() - 1)]
        };
        let each = gaps.values_mut().chunks_mut(sample.rows()).map(sparseness).enumerate();
        let densest = each.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |found| found.0);
        let origin = sample.row(densest).to_vec();

        let (mut offset, mut is_live) = (vec![0.0; data.columns()], vec![false; data.columns()]);
        let mut squares = Vec::new();
        for &row in &rows {
            data.read_row(row, &mut offset);
            squares.push(to_offset(&mut offset, &origin, scale));
            is_live.iter_mut().zip(&offset).for_each(|(is_live, value)| *is_live |= *value != 0.0);
        }
        let live =
            Vec::from_iter((0..data.columns()).filter(|&column| column == 0 || is_live[column]));
        let (mut factor, mut values) =
            (Factor::zeros(live.len(), rows.len()), vec![0.0; live.len()]);
        for (index, &row) in rows.iter().enumerate() {
            data.read_row(row, &mut offset);
            to_offset(&mut offset, &origin, scale);
            values.iter_mut().zip(&live).for_each(|(value, &column)| *value = offset[column]);
            factor.set_output(index, &values);
        }
        // Several roundings of the square itself, and underflow in a product.
        let error = |square: f64| {
            if square > 0.0 { 8.0 * f64::from(f32::EPSILON) * square + 1e-30 } else { 0.0 }
        };
        Self {
            lengths: squares.iter().map(|&square| (square + error(square)).sqrt() as f32).collect(),
            floors: squares.iter().map(|&square| (square - error(square)) as f32).collect(),
            ceilings: squares.iter().map(|&square| (square + error(square)) as f32).collect(),
            radius: squares.iter().copied().fold(0.0, f64::max).sqrt() * 1.000_001,
            rows,
            origin,
            scale,
            live,
            factor,
        }
    }

    /// How the tile sees a query.
    pub fn aim(&self, query: &[f32]) -> Aim {
        let own = distance(&self.origin, query) * self.scale * self.scale;
        // The worst case of a chain of d roundings, with room for the rest.
        Aim { own, slack: (query.len() + 16) as f32 * f32::EPSILON * own.sqrt() as f32 }
    }

    /// No row of the tile is nearer to the query, in squared distance.
    pub fn gap(&self, aim: Aim) -> f64 {
        let gap = (aim.own.sqrt() - self.radius).max(0.0);
        gap * gap
    }

    /// Overwrites `products` with a line of one for each row, for each of the queries.
    pub fn multiply(&self, queries: &Matrix, products: &mut Vec<f32>) {
        let mut offsets = Matrix::zeros(queries.rows(), self.live.len());
        for (offset, query) in
            offsets.values_mut().chunks_mut(self.live.len()).zip(queries.iter_rows())
        {
            for (offset, &column) in offset.iter_mut().zip(&self.live) {
                *offset = ((f64::from(query[column]) - self.origin[column]) * self.scale) as f32;
            }
        }
        products.resize(queries.rows() * self.rows.len(), 0.0);
        self.factor.multiply_into(offsets.view(), products);
    }
}

/// Returns the offset's squared length.
fn to_offset(values: &mut [f32], origin: &[f64], scale: f64) -> f64 {
    vectorized(
        #[inline(always)]
        || {
            for (value, origin) in values.iter_mut().zip(origin) {
                *value = ((f64::from(*value) - origin) * scale) as f32;
            }
            squared_length(values)
        },
    )
}
