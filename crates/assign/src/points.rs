use numeric::{Matrix, MatrixView, Pca, Result, Rng, Rows, check_rows, require};

const MAX_SPARE: usize = 50_000_000;

/// Ready-made points to put rows on. Any other matrix of 1 to 3 columns serves too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointSet {
    /// Whole-numbered cells of a square grid, line by line; the last line may be short.
    #[default]
    Grid,
    /// A hexagonal lattice of spacing 1, in a roughly square area.
    Hexagonal,
    /// The whole-numbered cells nearest to the origin.
    Disc,
    /// 0, 1, 2, … on a single axis.
    Line,
    /// Uniform at random in the unit square.
    Uniform,
    /// Standard normal in the plane.
    Gaussian,
    /// The data's own first two principal components.
    Pca,
}

impl numeric::Choice for PointSet {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("grid", Self::Grid),
            ("hex", Self::Hexagonal),
            ("hexagonal", Self::Hexagonal),
            ("disc", Self::Disc),
            ("line", Self::Line),
            ("uniform", Self::Uniform),
            ("gaussian", Self::Gaussian),
            ("pca", Self::Pca),
        ]
    }
}

impl PointSet {
    /// One point for each row. Only [`Pca`](Self::Pca) depends on the values, and only the two
    /// random sets on the seed.
    pub fn points(self, data: &dyn Rows, seed: u64) -> Result<Matrix<f64>> {
        self.with_spare(data, 0, seed)
    }

    /// Like [`points`](Self::points), with `spare` more points than rows. The PCA points have none.
    pub fn with_spare(self, data: &dyn Rows, spare: usize, seed: u64) -> Result<Matrix<f64>> {
        check_rows(data, 1)?;
        let most = if self == Self::Pca { 0 } else { MAX_SPARE };
        require(spare <= most, "spare", format_args!("at most {most} for these points"), spare)?;
        let count = data.rows() + spare;
        let mut rng = Rng::new(seed);
        let line_height = 0.75f64.sqrt();
        Ok(match self {
            Self::Grid => Self::grid(count, (count as f64).sqrt().ceil() as usize),
            Self::Hexagonal => {
                let width = (count as f64 * line_height).sqrt().ceil() as usize;
                Matrix::from_fn(count, 2, |index, axis| {
                    let (column, line) = (index % width, index / width);
                    [column as f64 + (line % 2) as f64 / 2.0, line as f64 * line_height][axis]
                })
            }
            Self::Disc => {
                let reach = (count as f64 / std::f64::consts::PI).sqrt() as i64 + 2;
                let mut cells: Vec<[i64; 2]> =
                    (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y])).collect();
                cells.sort_by_key(|[x, y]| x * x + y * y);
                cells.truncate(count);
                cells.sort_by_key(|&[x, y]| (y, x));
                Matrix::from_fn(count, 2, |index, axis| cells[index][axis] as f64)
            }
            Self::Line => Matrix::from_fn(count, 1, |index, _| index as f64),
            Self::Uniform => Matrix::from_fn(count, 2, |_, _| rng.uniform()),
            Self::Gaussian => Matrix::from_fn(count, 2, |_, _| rng.normal()),
            Self::Pca => Pca::fit(data, 2)?.transform(data)?.map(f64::from),
        })
    }

    /// The cells of a picture that are `inside`, which is given line by line from the top. The
    /// picture is resampled to the coarsest whole-numbered grid that has `count` such cells or more.
    pub fn mask(inside: MatrixView<'_, bool>, count: usize) -> Result<Matrix<f64>> {
        let area = inside.values().iter().filter(|&&inside| inside).count();
        require(area > 0, "mask", "a picture with some pixel inside", "empty")?;
        let mut zoom = (count.max(1) as f64 / area as f64).sqrt() * 0.98;
        loop {
            // For each pixel, the cells whose middles it covers.
            let cells = |pixel: usize| {
                (pixel as f64 * zoom).round() as i64..((pixel + 1) as f64 * zoom).round() as i64
            };
            let mut points = Vec::new();
            for (line, pixels) in inside.iter_rows().enumerate() {
                for y in cells(line) {
                    let columns =
                        (0..pixels.len()).filter(|&column| pixels[column]).flat_map(cells);
                    points.extend(columns.map(|x| [x as f64, -y as f64]));
                }
            }
            if points.len() >= count.max(1) {
                return Matrix::from_rows(&points);
            }
            zoom *= 1.002;
        }
    }

    /// The first `count` cells of a grid that is `width` cells wide, line by line.
    pub fn grid(count: usize, width: usize) -> Matrix<f64> {
        let width = width.max(1);
        Matrix::from_fn(count, 2, |index, axis| [index % width, index / width][axis] as f64)
    }
}
