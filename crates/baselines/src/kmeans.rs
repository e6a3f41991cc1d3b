use numeric::kernels::lone_squared_gap;
use numeric::{Matrix, Metric, Observer, Prototypes, Result, Rng, Rows, check_rows, require};

/// The settings of [`KMeans`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KMeansParams {
    /// From 2 to the number of rows. Default 8.
    pub clusters: usize,
    /// Further runs from other starts, up to 1,000; the one with the least error is kept. Default 0.
    pub restarts: usize,
    /// The most rounds of one run. Default 100.
    pub rounds: usize,
    /// Default 0.
    pub seed: u64,
}

impl Default for KMeansParams {
    fn default() -> Self {
        Self { clusters: 8, restarts: 0, rounds: 100, seed: 0 }
    }
}

impl KMeansParams {
    /// Checks every range for so many rows, as fitting does; 0 while they are not known.
    pub fn validate(&self, rows: usize) -> Result<()> {
        let Self { clusters, restarts, rounds, .. } = *self;
        require(clusters >= 2, "clusters", "at least 2", clusters)?;
        require(
            rows == 0 || clusters <= rows,
            "clusters",
            format_args!("at most the {rows} rows"),
            clusters,
        )?;
        require(restarts <= 1000, "restarts", "at most 1000", restarts)?;
        require(rounds >= 1, "rounds", "at least 1", rounds)
    }
}

/// Lloyd's k-means, from the greedy k-means++ start (Arthur and Vassilvitskii 2007).
#[derive(Clone, Debug, PartialEq)]
pub struct KMeans {
    centers: Prototypes,
    clusters: Vec<usize>,
    error: f64,
}

impl KMeans {
    /// Moves each centre to the mean of its rows until no row changes its cluster.
    pub fn fit(data: &dyn Rows, params: &KMeansParams, observer: &dyn Observer) -> Result<Self> {
        check_rows(data, 2)?;
        params.validate(data.rows())?;
        let run = |run: usize| {
            let centers =
                start(data, params.clusters, &mut Rng::stream(params.seed, run as u64), observer)?;
            Self::settle(data, centers, params.rounds, observer)
        };
        (1..=params.restarts).try_fold(run(0)?, |best, index| {
            run(index).map(|next| if next.error < best.error { next } else { best })
        })
    }

    fn settle(
        data: &dyn Rows,
        mut means: Matrix,
        rounds: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (mut values, mut before, mut left) = (vec![0.0; data.columns()], Vec::new(), rounds);
        loop {
            let centers = Prototypes::new(&means, Metric::Euclidean)?;
            let nearest = centers.nearest_observed(data, observer)?;
            let clusters = Vec::from_iter(nearest.iter().map(|found| found.winner));
            if clusters == before || left == 0 {
                let squares = nearest.iter().map(|found| f64::from(found.winner_distance).powi(2));
                return Ok(Self {
                    centers,
                    error: squares.sum::<f64>() / clusters.len() as f64,
                    clusters,
                });
            }
            let (mut sums, mut sizes) =
                (Matrix::<f64>::zeros(means.rows(), means.columns()), vec![0.0; means.rows()]);
            for (row, &cluster) in clusters.iter().enumerate() {
                data.read_row(row, &mut values);
                sums.row_mut(cluster)
                    .iter_mut()
                    .zip(&values)
                    .for_each(|(sum, &value)| *sum += f64::from(value));
                sizes[cluster] += 1.0;
            }
            for (cluster, &size) in sizes.iter().enumerate().filter(|size| *size.1 > 0.0) {
                means
                    .row_mut(cluster)
                    .iter_mut()
                    .zip(sums.row(cluster))
                    .for_each(|(mean, sum)| *mean = (sum / size) as f32);
            }
            (before, left) = (clusters, left - 1);
        }
    }

    /// The centres, which also find the nearest for any rows.
    pub fn centers(&self) -> &Prototypes {
        &self.centers
    }

    /// Each fitted row's centre.
    pub fn clusters(&self) -> &[usize] {
        &self.clusters
    }

    /// The mean squared distance from a fitted row to its centre.
    pub fn error(&self) -> f64 {
        self.error
    }
}

/// Each further centre is the best of a few rows, drawn by their squared distance from the others.
fn start(data: &dyn Rows, count: usize, rng: &mut Rng, observer: &dyn Observer) -> Result<Matrix> {
    let (mut centers, mut gaps) =
        (Matrix::zeros(count, data.columns()), vec![f64::from(f32::MAX); data.rows()]);
    let mut drawn = vec![0.0; data.columns()];
    for center in 0..count {
        let (total, mut least, mut kept) = (gaps.iter().sum::<f64>(), f64::INFINITY, Vec::new());
        for _ in 0..if center == 0 { 1 } else { 2 + count.ilog(3) } {
            let mut left = total * rng.uniform();
            let passes = |gap: &f64| {
                left -= gap;
                left < 0.0
            };
            data.read_row(gaps.iter().position(passes).unwrap_or(0), &mut drawn);
            let mut own =
                observer.map_rows(data, |row| f64::from(lone_squared_gap(row, &drawn)))?;
            own.iter_mut().zip(&gaps).for_each(|(own, &gap)| *own = own.min(gap));
            let sum: f64 = own.iter().sum();
            if sum < least {
                (least, kept) = (sum, own);
                centers.row_mut(center).copy_from_slice(&drawn);
            }
        }
        gaps = kept;
    }
    Ok(centers)
}
