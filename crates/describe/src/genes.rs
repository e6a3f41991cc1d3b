//! The genes that mark a group of cells, or any other counts that mark a group of rows.

use numeric::{Observer, Result, SparseMatrix};

use crate::columns::LEAST_DIFFERENCE;
use crate::{Contrast, Telling};

const MARKERS: usize = 10;
/// Keeps a fold change finite. It is scanpy's.
const TRACE: f64 = 1e-9;
/// A marker differs by so many standard errors, which hardly one of all genes does by chance.
const BEYOND_CHANCE: f64 = 4.5;
/// What a gene loses if all other cells have it too, as they have those of the ribosome.
const UBIQUITY: f64 = 0.9;
/// What a gene counts if another group has as much, beside the 1 that it gains if none has any.
const SHARED: f64 = 0.25;

/// Each gene's sums in some parts of the cells, from which any union of parts can be described.
#[derive(Clone, Debug, Default)]
pub struct GeneSums {
    /// Each part's size, and for each gene its sum, its sum of squares and the cells that express it.
    parts: Vec<(usize, Vec<[f32; 3]>)>,
    totals: (usize, Vec<[f64; 3]>),
    has_logarithms: bool,
}

impl GeneSums {
    /// `parts` lists rows of the `expression`, which is in logarithms unless some of it is negative.
    pub fn new(
        expression: &SparseMatrix,
        parts: &[Vec<usize>],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let found = observer.map_blocks(parts.len(), 1, |part| {
            let (rows, mut sums) = (&parts[part.start], vec![[0.0f64; 3]; expression.shape()[1]]);
            let mut least = 0f32;
            for (genes, values) in rows.iter().map(|&row| expression.row(row)) {
                for (&gene, &value) in genes.iter().zip(values) {
                    least = least.min(value);
                    let ([sum, squares, count], value) =
                        (&mut sums[gene as usize], f64::from(value));
                    (*sum, *squares, *count) =
                        (*sum + value, *squares + value * value, *count + f64::from(value > 0.0));
                }
            }
            (least >= 0.0, (rows.len(), sums.iter().map(|own| own.map(|sum| sum as f32)).collect()))
        })?;
        let has_logarithms = found.iter().all(|own| own.0);
        let parts = found.into_iter().map(|own| own.1).collect();
        let mut all =
            Self { parts, totals: (0, vec![[0.0; 3]; expression.shape()[1]]), has_logarithms };
        all.totals = all.union(&Vec::from_iter(0..all.parts.len()));
        Ok(all)
    }

    fn union(&self, parts: &[usize]) -> (usize, Vec<[f64; 3]>) {
        let (mut size, mut sums) = (0, vec![[0.0; 3]; self.totals.1.len()]);
        for (rows, own) in parts.iter().map(|&part| &self.parts[part]) {
            size += rows;
            let terms = sums.as_flattened_mut().iter_mut().zip(own.as_flattened());
            terms.for_each(|(sum, &term)| *sum += f64::from(term));
        }
        (size, sums)
    }

    /// Every gene of the group that these parts make, without its fold change; and the group's size.
    fn contrasts(&self, parts: &[usize]) -> (impl Iterator<Item = Contrast>, f64) {
        let (size, sums) = self.union(parts);
        let [inside, all] = [size, self.totals.0].map(|size| size as f64);
        let deviation = |sums: &[f64; 3], size: f64| {
            (sums[1] / size - (sums[0] / size).powi(2)).max(0.0).sqrt()
        };
        let contrast = move |(own, total): ([f64; 3], &[f64; 3])| {
            let (mean, mean_elsewhere) = (own[0] / inside, (total[0] - own[0]) / (all - inside));
            // The sums have seven digits, so less than this is no spread at all.
            let spread = Some(deviation(total, all)).filter(|&spread| spread > 1e-3 * mean.abs());
            Contrast {
                mean,
                deviation: deviation(&own, inside),
                mean_elsewhere,
                difference: (mean - mean_elsewhere) / spread.unwrap_or(f64::INFINITY),
                share: own[2] / inside,
                share_elsewhere: (total[2] - own[2]) / (all - inside),
                log_fold_change: f64::NAN,
            }
        };
        (sums.into_iter().zip(&self.totals.1).map(contrast), inside)
    }

    /// Every gene of the group that these parts make.
    pub fn of_group(&self, parts: &[usize]) -> Vec<Contrast> {
        let with_fold_change = |mut own: Contrast| {
            let [here, there] =
                [own.mean, own.mean_elsewhere].map(|mean| libm::expm1(mean).max(0.0) + TRACE);
            if self.has_logarithms && !own.difference.is_nan() {
                own.log_fold_change = libm::log2(here / there);
            }
            own
        };
        self.contrasts(parts).0.map(with_fold_change).collect()
    }

    /// For each group of parts up to ten genes that it expresses more, the best first. The best are far higher, both
    /// in their own spread and in fold; most of its cells have them while others do not; and no other group has more.
    pub fn markers(&self, groups: &[Vec<usize>]) -> Vec<Vec<Telling>> {
        let mut highest = vec![[f64::NEG_INFINITY; 2]; self.totals.1.len()];
        for (size, sums) in groups.iter().map(|parts| self.union(parts)).filter(|own| own.0 > 0) {
            for ([first, second], mean) in
                highest.iter_mut().zip(sums.iter().map(|own| own[0] / size as f64))
            {
                (*first, *second) = (first.max(mean), second.max(first.min(mean)));
            }
        }
        groups.iter().map(|parts| self.markers_of(parts, &highest)).collect()
    }

    /// `highest` has each gene's two highest means in any group.
    fn markers_of(&self, parts: &[usize], highest: &[[f64; 2]]) -> Vec<Telling> {
        let (all, size) = self.contrasts(parts);
        let error = (1.0 / size + 1.0 / (self.totals.0 as f64 - size)).sqrt();
        let least = LEAST_DIFFERENCE.max(BEYOND_CHANCE * error);
        let weigh = |(column, own): (usize, Contrast)| {
            let Contrast { mean, mean_elsewhere, difference, share, share_elsewhere, .. } = own;
            let telling = Telling { column, mean, mean_elsewhere, difference, is_middle: false };
            let lead = ((mean - highest[column][1]) / (mean - mean_elsewhere)).clamp(0.0, 1.0);
            let alone = share * (1.0 - UBIQUITY * share_elsewhere) * (SHARED + lead.sqrt());
            (difference >= least)
                .then(|| (difference * (mean - mean_elsewhere).sqrt() * alone, telling))
        };
        let mut found = Vec::from_iter(all.enumerate().filter_map(weigh));
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(MARKERS).map(|own| own.1).collect()
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Rows, Unobserved};

    use super::*;

    #[test]
    fn markers_are_common_within_and_rare_without_and_their_figures_the_plain_ones() {
        // Gene 0 marks the first 60 cells, gene 1 only some of them, and gene 2 is high everywhere.
        let cells = SparseMatrix::from_fn([300, 500], |row, out| {
            let mut rng = Rng::new(row as u64);
            let chance = |gene| {
                [[0.05, 0.9], [0.0, 0.4], [1.0; 2], [0.3; 2]][3.min(gene as usize)]
                    [usize::from(row < 60)]
            };
            out.extend((0..500).map(|gene| (gene, f32::from(rng.uniform() < chance(gene)) * 2.0)));
        });
        let parts = Vec::from_iter((0..10).map(|part| Vec::from_iter(30 * part..30 * (part + 1))));
        let sums = GeneSums::new(&cells, &parts, &Unobserved).unwrap();
        let markers = sums.markers(&[vec![0, 1], vec![4, 5]]);
        assert_eq!(Vec::from_iter(markers[0].iter().map(|own| own.column)), [0, 1]);
        assert_eq!(markers[1], []);

        let (found, dense) = (sums.of_group(&[0, 1])[0], cells.to_matrix());
        let [here, there] = [0..60, 60..300].map(|rows| dense.mean_of(&Vec::from_iter(rows))[0]);
        let plain = [here, there, here / 2.0, there / 2.0, (here.exp_m1() / there.exp_m1()).log2()];
        let own = [
            found.mean,
            found.mean_elsewhere,
            found.share,
            found.share_elsewhere,
            found.log_fold_change,
        ];
        assert!(
            own.iter().zip(plain).all(|(a, b)| (a - b).abs() < 1e-6),
            "{own:?} against {plain:?}"
        );
    }
}
