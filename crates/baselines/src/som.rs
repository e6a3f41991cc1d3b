use numeric::{
    Matrix, Metric, Observer, Pca, Prototypes, Result, Rows, Unobserved, check_rows, require,
};

const MAX_SIDE: usize = 512;

/// The settings of a self-organising map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SomParams {
    /// Units across and down. Default 20 by 20.
    pub size: [usize; 2],
    /// Passes over the data. Default 30.
    pub epochs: usize,
    /// The width, in units, that the Gaussian neighbourhood shrinks to from a quarter of the
    /// longer side. Default 0.8.
    pub final_radius: f64,
}

impl Default for SomParams {
    fn default() -> Self {
        Self { size: [20, 20], epochs: 30, final_radius: 0.8 }
    }
}

impl SomParams {
    /// Checks every range, as fitting does.
    pub fn validate(&self) -> Result<()> {
        let valid =
            self.size.iter().all(|side| (1..=MAX_SIDE).contains(side)) && self.size != [1, 1];
        require(
            valid,
            "size",
            format_args!("two units or more, and up to {MAX_SIDE} a side"),
            format_args!("{:?}", self.size),
        )?;
        require(self.epochs >= 1, "epochs", "at least 1", self.epochs)?;
        require(
            (0.01..=1e3).contains(&self.final_radius),
            "final_radius",
            "from 0.01 to 1000",
            self.final_radius,
        )
    }
}

/// Kohonen's self-organising map on a square grid, trained in batches from the principal plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Som {
    prototypes: Prototypes,
    width: usize,
}

impl Som {
    /// In each epoch every unit becomes the mean of all rows, each weighted by how near on the
    /// grid its own unit is. Nothing is random.
    pub fn fit(data: &dyn Rows, params: &SomParams) -> Result<Self> {
        Self::fit_observed(data, params, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer that can cancel it.
    pub fn fit_observed(
        data: &dyn Rows,
        params: &SomParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        params.validate()?;
        check_rows(data, 1)?;
        let ([width, height], columns) = (params.size, data.columns());
        let mut weights = principal_plane(data, params.size)?;
        let first_radius = (width.max(height) as f64 / 4.0).max(params.final_radius);
        let mut values = vec![0.0; columns];
        for epoch in 1..=params.epochs {
            // The last column counts the rows.
            let mut sums = Matrix::zeros(width * height, columns + 1);
            for (row, found) in Prototypes::new(&weights, Metric::Euclidean)?
                .nearest_observed(data, observer)?
                .iter()
                .enumerate()
            {
                data.read_row(row, &mut values);
                sums.row_mut(found.winner)
                    .iter_mut()
                    .zip(values.iter().chain(&[1.0]))
                    .for_each(|(sum, &value)| *sum += f64::from(value));
            }
            let radius = first_radius
                * libm::pow(
                    params.final_radius / first_radius,
                    epoch as f64 / params.epochs as f64,
                );
            let sums = blur(&blur(&sums, 1, width, radius), width, height, radius);
            for (unit, sums) in sums.iter_rows().enumerate().filter(|(_, sums)| sums[columns] > 0.0)
            {
                weights
                    .row_mut(unit)
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(weight, sum)| *weight = (sum / sums[columns]) as f32);
            }
        }
        Ok(Self { prototypes: Prototypes::new(&weights, Metric::Euclidean)?, width })
    }

    /// The units' vectors, line by line.
    pub fn prototypes(&self) -> &Prototypes {
        &self.prototypes
    }

    /// The column and line of each row's nearest unit.
    pub fn transform(&self, data: &dyn Rows) -> Result<Matrix<f64>> {
        let nearest = self.prototypes.nearest(data)?;
        Ok(Matrix::from_fn(nearest.len(), 2, |row, axis| {
            let unit = nearest[row].winner;
            [unit % self.width, unit / self.width][axis] as f64
        }))
    }
}

/// A grid that spans one standard deviation each way, with its longer side on the first axis.
fn principal_plane(data: &dyn Rows, size: [usize; 2]) -> Result<Matrix> {
    let pca = Pca::fit(data, 2)?;
    Ok(Matrix::from_fn(size[0] * size[1], data.columns(), |unit, column| {
        let offset = |side: usize| {
            let (axis, cell) =
                (side ^ usize::from(size[1] > size[0]), [unit % size[0], unit / size[0]][side]);
            let along = (2 * cell + 1) as f64 / size[side] as f64 - 1.0;
            along * pca.variances()[axis].sqrt() * f64::from(pca.axes().row(axis)[column])
        };
        (pca.mean()[column] + (offset(0) + offset(1)) as f32)
            .clamp(-numeric::MAX_MAGNITUDE, numeric::MAX_MAGNITUDE)
    }))
}

/// A Gaussian blur along the side of the grid that has `length` units, `step` rows apart.
fn blur(sums: &Matrix<f64>, step: usize, length: usize, radius: f64) -> Matrix<f64> {
    let kernel: Vec<f64> =
        (0..length).map(|gap| libm::exp(-((gap * gap) as f64) / (2.0 * radius * radius))).collect();
    numeric::parallel::fill_rows((sums.rows(), sums.columns()), 1, |unit, out| {
        let place = unit.start / step % length;
        for other in (0..length).filter(|other| kernel[other.abs_diff(place)] > 1e-12) {
            let (weight, source) =
                (kernel[other.abs_diff(place)], sums.row(unit.start - place * step + other * step));
            out.iter_mut().zip(source).for_each(|(out, value)| *out += weight * value);
        }
    })
}
