//! Batches of rows, which are moved onto each other one by one.

use neighbors::Distinct;
use numeric::{Matrix, Observer, Result, Selected, check_rows};

use crate::matching::{Shifts, align, spread};

/// A batch of fewer different rows cannot show how it differs, and stays where it is.
pub const LEAST_BATCH: usize = 10;
/// So many rows of a batch are matched, with so many of the batches before it.
const MATCHED: usize = 3000;
const REFERENCE: usize = 5000;
/// For fitted batches, and for new ones. A new group has no axes of its own, so it lies nearer to the others.
const LEEWAY: [f64; 2] = [12.0, 4.0];

/// How each batch is moved.
#[derive(Clone, Debug, PartialEq)]
pub struct Batches {
    /// Each batch's name and shifts.
    pub known: Vec<(String, Shifts)>,
    /// Some moved rows of all of them, to which a new batch is matched.
    pub reference: Matrix,
}

/// Some different ones of the `rows`, chosen by their values, so that their order does not count.
fn sample(data: &Matrix, rows: &[usize], most: usize, observer: &dyn Observer) -> Result<Matrix> {
    let distinct = Distinct::of(&Selected { data, rows }, observer)?.rows;
    Ok(data.select_rows(&Vec::from_iter(distinct.iter().take(most).map(|&own| rows[own]))))
}

impl Batches {
    /// Fits batches, each a name and its rows. The most varied one stays, and the others join it in turn.
    pub fn new(
        data: &Matrix,
        batches: &[(&str, Vec<usize>)],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut samples = Vec::new();
        for (name, rows) in batches {
            let own = sample(data, rows, REFERENCE, observer)?;
            let variety =
                spread(&own, &vec![1.0; own.rows()]) * (1.0 - 1.0 / (own.rows() as f64).sqrt());
            samples.push((if own.rows() < LEAST_BATCH { -1.0 } else { variety }, *name, own));
        }
        samples.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mut all = Self { known: Vec::new(), reference: Matrix::zeros(0, data.columns()) };
        for (_, name, mut own) in samples {
            let shifts = all.shifts_for(&own, LEEWAY[0], observer)?;
            if own.rows() >= LEAST_BATCH {
                own.values_mut().chunks_mut(data.columns()).for_each(|row| shifts.apply(row));
                let count = all.reference.rows() + own.rows();
                let both = [all.reference.values(), own.values()].concat();
                let both = Matrix::new(both, count, data.columns())?;
                all.reference = sample(&both, &Vec::from_iter(0..count), REFERENCE, observer)?;
            }
            all.known.push((name.to_owned(), shifts));
        }
        Ok(all)
    }

    fn shifts_for(&self, own: &Matrix, leeway: f64, observer: &dyn Observer) -> Result<Shifts> {
        if own.rows().min(self.reference.rows()) < LEAST_BATCH {
            return Ok(Shifts::none(own.columns()));
        }
        let first = own.view().slice_rows(0..own.rows().min(MATCHED)).to_owned_matrix();
        align(&first, &self.reference, leeway, observer)
    }

    /// Moves the rows of these batches. One that is new is matched first.
    pub fn remove(
        &self,
        data: &mut Matrix,
        batches: &[(&str, Vec<usize>)],
        observer: &dyn Observer,
    ) -> Result<()> {
        for (name, rows) in batches {
            let shifts = match self.known.iter().find(|own| own.0 == *name) {
                Some(own) => own.1.clone(),
                None => {
                    self.shifts_for(&sample(data, rows, MATCHED, observer)?, LEEWAY[1], observer)?
                }
            };
            let moved = observer.fill_rows((rows.len(), data.columns()), 512, |block, out| {
                for (&row, out) in rows[block].iter().zip(out.chunks_mut(data.columns())) {
                    out.copy_from_slice(data.row(row));
                    shifts.apply(out);
                }
            })?;
            for (&row, moved) in rows.iter().zip(moved.iter_rows()) {
                data.row_mut(row).copy_from_slice(moved);
            }
        }
        Ok(())
    }

    pub(crate) fn fits(&self, columns: usize) -> bool {
        let fits = |own: &Matrix, least| own.columns() == columns && check_rows(own, least).is_ok();
        let is_whole = |Shifts { anchors, offsets, softness }: &Shifts| {
            fits(anchors, 1)
                && fits(offsets, 1)
                && anchors.rows() == offsets.rows()
                && *softness > 0.0
        };
        fits(&self.reference, 0) && self.known.iter().all(|own| is_whole(&own.1))
    }
}

#[cfg(test)]
mod tests {
    use numeric::kernels::squared_gap;
    use numeric::{Rng, Unobserved};

    use super::*;

    /// Rows of 30 columns, for each a group in a batch. Each batch is shifted, and each group a little on its own.
    fn rows(plan: &[(usize, usize)], shift: f64, seed: u64) -> Matrix {
        let place = |stream: usize, column: usize| {
            Rng::stream(seed, (100 * stream + column) as u64).normal()
        };
        let mut rng = Rng::new(seed);
        Matrix::from_fn(100 * plan.len(), 30, |row, column| {
            let (group, batch) = plan[row / 100];
            let own = 0.5 * place(20 + 8 * batch + group, column);
            (5.0 * place(group, column) + shift * place(10 + batch, column) + own + rng.normal())
                as f32
        })
    }

    fn batches(plan: &[(usize, usize)]) -> Vec<(&'static str, Vec<usize>)> {
        let of =
            |batch| Vec::from_iter((0..100 * plan.len()).filter(|row| plan[row / 100].1 == batch));
        ["a", "b", "c"].into_iter().zip((0..3).map(of)).filter(|own| !own.1.is_empty()).collect()
    }

    /// Whether the parts of a group lie on each other, and those of two groups apart.
    fn check(data: &Matrix, plan: &[(usize, usize)], case: &str) {
        let center = |part: usize| {
            let mean = data.mean_of(&Vec::from_iter(100 * part..100 * (part + 1)));
            Vec::from_iter(mean.into_iter().map(|own| own as f32))
        };
        for (a, b) in (0..plan.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let gap = squared_gap(&center(a), &center(b)).sqrt();
            let is_right = if plan[a].0 == plan[b].0 { gap < 1.5 } else { gap > 8.0 };
            assert!(is_right, "{case}: {:?} and {:?} lie {gap} apart", plan[a], plan[b]);
        }
    }

    #[test]
    fn shared_groups_meet_and_those_of_one_batch_stay_apart() {
        let shared = (0..3).flat_map(|group| (0..3).map(move |batch| (group, batch)));
        let plan = Vec::from_iter(shared.chain([(3, 0), (4, 1), (5, 2), (6, 1), (6, 2)]));
        for (shift, seed) in
            [0.0, 2.0, 20.0].into_iter().flat_map(|own| (0..4).map(move |seed| (own, seed)))
        {
            let (mut data, batches) = (rows(&plan, shift, seed), batches(&plan));
            let fitted = Batches::new(&data, &batches, &Unobserved).unwrap();
            fitted.remove(&mut data, &batches, &Unobserved).unwrap();
            check(&data, &plan, &format!("shift {shift}, seed {seed}"));
        }
    }

    #[test]
    fn a_batch_of_one_group_finds_that_one_also_when_it_is_new() {
        let plan = [(0, 0), (0, 0), (0, 0), (1, 0), (0, 1), (1, 2)];
        for seed in 0..4 {
            let (mut data, batches) = (rows(&plan, 1.0, seed), batches(&plan));
            let fitted = Batches::new(&data, &batches[..2], &Unobserved).unwrap();
            fitted.remove(&mut data, &batches, &Unobserved).unwrap();
            check(&data, &plan, &format!("seed {seed}"));
        }
    }
}
