use assign::match_by_bisection;
use elm::HiddenLayer;
use numeric::indices::inverse;
use numeric::{
    Matrix, MatrixView, Observer, Pca, Result, Rng, Rows, UnitRows, Unobserved, check_finite,
    check_length, check_rows, require,
};

use crate::accelerated::Held;
use crate::arrangement::{Arrangement, Problem};
use crate::basis::Basis;
use crate::batched::{self, Tours};
use crate::stopping::Meter;
use crate::{ElmvisParams, Locator, Objective, Progress, Search, Start, greedy};

/// The exact swaps that end a batched search get at most this many tries.
const FINISHING_TRIES: u64 = 4_000_000;

/// With fewer rows a frozen reconstruction holds each row where it is, which costs about 1% of S.
/// Exact swaps are quick there, so they do all the work.
const MIN_ROWS_PER_NEURON: usize = 16;
const MIN_BATCHED_ROWS: usize = 4096;

/// A finished map.
#[derive(Clone, Debug, PartialEq)]
pub struct Elmvis {
    assignment: Vec<usize>,
    positions: Matrix<f64>,
    summary: Progress,
    /// Its values times `coefficients` are the reconstruction.
    basis: Basis,
    coefficients: Matrix<f64>,
    judged_by: Objective,
}

impl Elmvis {
    /// Puts each row of `data` on one of `points`, which has as many rows and 1 to 3 columns.
    pub fn fit(
        data: &dyn Rows,
        points: MatrixView<'_, f64>,
        params: &ElmvisParams,
    ) -> Result<Self> {
        Self::fit_observed(data, points, params, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer. A search cannot tell how far it has come.
    pub fn fit_observed(
        data: &dyn Rows,
        points: MatrixView<'_, f64>,
        params: &ElmvisParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        check_rows(data, 1)?;
        params.validate(points.columns())?;
        check_length("points", data.rows(), points.rows())?;
        check_finite(points, 1)?;
        let unit_rows =
            (params.objective == Objective::Cosine).then(|| UnitRows::new(data)).transpose()?;
        let data = unit_rows.as_ref().map_or(data, |rows| rows);

        let random = || HiddenLayer::random(points, &params.elm(points.columns(), points.rows()));
        let basis = Basis::new(params.hidden.clone().map_or_else(random, Ok)?, points, observer)?;
        let problem = Problem::new(data, basis.at(points, observer)?);
        let many_rows =
            data.rows() >= MIN_BATCHED_ROWS.max(MIN_ROWS_PER_NEURON * problem.basis.columns());
        let gpu = params.processor.accelerator();
        let tours = (params.search == Search::Batched && many_rows)
            .then(|| Tours::new(points, params.seed, observer))
            .transpose()?;
        let held =
            gpu.zip(tours.as_ref()).map(|(gpu, tours)| Held::new(gpu, &problem, tours, observer));
        let mut held = held.transpose()?;
        let mut best: Option<(Arrangement<'_>, Progress)> = None;
        for restart in 0..=params.restarts {
            let mut rng = Rng::stream(params.seed, 1 + restart as u64);
            let start = if restart == 0 { &params.start } else { &Start::Random };
            let mut arrangement = Arrangement::new(
                &problem,
                inverse(&first_assignment(start, data, points, &mut rng, observer)?),
            );
            let progress = Progress { restart, ..Progress::default() };
            let mut meter = Meter { progress, stop: &params.stop, observer };
            meter.record(0, 0, arrangement.objective());
            let mut exact_tries = u64::MAX;
            if let Some(held) = &mut held {
                held.search(&mut arrangement, params.tolerance, &mut rng, &mut meter)?;
                exact_tries = 0;
            } else if let Some(tours) = &tours {
                batched::search(&mut arrangement, tours, params.tolerance, &mut rng, &mut meter);
                arrangement.recompute();
                exact_tries = FINISHING_TRIES;
            }
            if exact_tries > 0 && meter.may_go_on() {
                greedy::search(
                    &mut arrangement,
                    params.tolerance,
                    exact_tries,
                    &mut rng,
                    &mut meter,
                );
            }
            observer.check()?;
            let summary = Progress { objective: arrangement.objective(), ..meter.progress };
            if best.as_ref().is_none_or(|(_, best)| summary.objective > best.objective) {
                best = Some((arrangement, summary));
            }
        }
        let (Arrangement { rows, coefficients, .. }, summary) =
            best.expect("there is a first search");
        let assignment = inverse(&rows);
        Ok(Self {
            positions: points.to_owned_matrix().select_rows(&assignment),
            assignment,
            summary,
            basis,
            coefficients,
            judged_by: params.objective,
        })
    }

    /// The index of each row's point: a permutation.
    pub fn assignment(&self) -> &[usize] {
        &self.assignment
    }

    /// Each row's point.
    pub fn positions(&self) -> &Matrix<f64> {
        &self.positions
    }

    /// S = trace(Xᵀ·A·X) / N, where A projects onto the hidden layer's outputs.
    pub fn objective(&self) -> f64 {
        self.summary.objective
    }

    /// The work of the search that gave this map.
    pub fn summary(&self) -> Progress {
        self.summary
    }

    /// The hidden layer that was used.
    pub fn hidden(&self) -> &HiddenLayer {
        &self.basis.hidden
    }

    /// What places new rows on the map. Its points are in the order of [`positions`](Self::positions).
    pub fn locator(&self) -> Result<Locator> {
        let (mut basis, mut coefficients) =
            (self.basis.at(self.positions.view(), &Unobserved)?, self.coefficients.clone());
        // On a single point no neuron varies, and the reconstruction is 0.
        if basis.columns() == 0 {
            (basis, coefficients) =
                (Matrix::zeros(basis.rows(), 1), Matrix::zeros(1, coefficients.columns()));
        }
        Locator::new(basis, coefficients, self.judged_by)
    }

    /// The data that the map expects at any positions, on or between its points. Under the cosine
    /// objective these approximate rows of length 1.
    pub fn reconstruct(&self, positions: MatrixView<'_, f64>) -> Result<Matrix> {
        let basis = self.basis.at(positions, &Unobserved)?;
        Ok(numeric::parallel::fill_rows(
            (basis.rows(), self.coefficients.columns()),
            1,
            |row, out| {
                let mut sums = vec![0.0; out.len()];
                for (weight, coefficients) in
                    basis.row(row.start).iter().zip(self.coefficients.iter_rows())
                {
                    sums.iter_mut()
                        .zip(coefficients)
                        .for_each(|(sum, coefficient)| *sum += weight * coefficient);
                }
                out.iter_mut().zip(sums).for_each(|(out, sum)| *out = sum as f32);
            },
        ))
    }
}

fn first_assignment(
    start: &Start,
    data: &dyn Rows,
    points: MatrixView<'_, f64>,
    rng: &mut Rng,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let mut in_order: Vec<usize> = (0..points.rows()).collect();
    match start {
        Start::Random => {
            rng.shuffle(&mut in_order);
            Ok(in_order)
        }
        Start::Pca => {
            // Only the order of the scores matters, and they may exceed the range of a position.
            let scores = Pca::fit_observed(data, points.columns(), observer)?
                .transform_observed(data, observer)?
                .map(|score| f64::from(score) / 1024.0);
            match_by_bisection(scores.view(), points, observer)
        }
        Start::Positions(positions) => match_by_bisection(positions.view(), points, observer),
        Start::Assignment(assignment) => {
            let mut sorted = assignment.clone();
            sorted.sort_unstable();
            require(sorted == in_order, "start", "a different point for each row", "not")?;
            Ok(assignment.clone())
        }
    }
}
