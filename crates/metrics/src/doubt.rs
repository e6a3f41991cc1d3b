//! How likely each label is to be wrong.
//!
//! Two judges predict a row's class from the other rows: a vote of its neighbours, which follows any
//! shape, and a linear discriminant, which hears all rows. Their product is weighted to predict best.

use numeric::{Matrix, Observer, Result, Rng, check_length};

use crate::discriminant::Discriminant;

/// The weights that are tried for the vote and for the discriminant, on about so many rows times classes.
const OF_VOTE: [f32; 4] = [0.5, 1.0, 1.5, 2.2];
const OF_DISCRIMINANT: [f32; 6] = [0.0, 0.06, 0.125, 0.25, 0.5, 1.0];
const TRIAL: usize = 100_000;
/// The share of the vote that a class has though no neighbour is of it.
const UNSEEN: f32 = 0.02;
/// The share of labels that is taken to be wrong, before any is looked at.
const WRONG: f64 = 0.03;
/// A class that is less likely than the best by this logarithm is taken as just that unlikely.
const FAINT: f32 = -30.0;

/// What the other rows say of a row's label.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Doubt {
    /// From 0 to 1, the chance that it is wrong.
    pub doubt: f64,
    /// The class that they would give it, which is mostly its own.
    pub suggested: usize,
}

struct Judges<'a> {
    points: &'a Matrix,
    neighbors: &'a Matrix<usize>,
    classes: &'a [Option<usize>],
    discriminant: Discriminant,
    /// The logarithm of each class's size.
    priors: Vec<f32>,
}

impl Judges<'_> {
    fn class(&self, row: usize) -> usize {
        self.classes[row].unwrap_or_default()
    }

    /// For some labelled rows and each class, the logarithms that the two judges give.
    fn verdicts(&self, rows: &[usize]) -> [Matrix; 2] {
        let classes = Vec::from_iter(rows.iter().map(|&row| self.class(row)));
        let mut fits = self.discriminant.fits(self.points.select_rows(rows).view(), &classes);
        let (mut votes, unseen) =
            (Matrix::zeros(rows.len(), self.priors.len()), libm::logf(UNSEEN));
        for (own, &row) in rows.iter().enumerate() {
            let voters = self.neighbors.row(row).iter().filter_map(|&other| self.classes[other]);
            let weight = |rank: usize| 1.0 / (2 + rank) as f32;
            let all: f32 = (0..voters.clone().count()).map(weight).sum();
            voters
                .enumerate()
                .for_each(|(rank, class)| votes.row_mut(own)[class] += weight(rank) / all);
            for vote in votes.row_mut(own) {
                *vote = if *vote > 0.0 { libm::logf(*vote + UNSEEN) } else { unseen };
            }
            fits.row_mut(own).iter_mut().zip(&self.priors).for_each(|(fit, prior)| *fit += prior);
        }
        [votes, fits]
    }
}

/// The chance of a row's `class` under some weights, and the likeliest class.
fn chance(verdicts: &[Matrix; 2], row: usize, class: usize, weights: [f32; 2]) -> (f64, usize) {
    let score = |own: usize| {
        weights[0] * verdicts[0].row(row)[own] + weights[1] * verdicts[1].row(row)[own]
    };
    let count = verdicts[0].columns();
    let best =
        (0..count).fold(class, |best, own| if score(own) > score(best) { own } else { best });
    let (top, share) = (score(best), |gap: f32| f64::from(libm::expf(gap.max(FAINT))));
    let all: f64 = (0..count).map(|own| share(score(own) - top)).sum();
    (share(score(class) - top) / all, best)
}

/// For each row that has one of two or more `classes`, numbered from 0, the doubt about it.
///
/// `points` are the rows in up to some hundred columns, and `neighbors` each one's nearest others, in order.
///
/// ```
/// use gasmap_metrics::label_doubts;
/// use numeric::{Matrix, Unobserved};
///
/// let points = Matrix::from_fn(60, 1, |row, _| (row + row / 30 * 50) as f32);
/// let neighbors = neighbors::nearest_rows(&points, &Vec::from_iter(0..60), 12)?;
/// let mut classes = Vec::from_iter((0..60).map(|row| Some(row / 30)));
/// classes[7] = Some(1);
/// let doubts = label_doubts(&points, &neighbors, &classes, &Unobserved)?;
/// assert!(doubts[7].is_some_and(|own| own.doubt > 0.9 && own.suggested == 0));
/// assert!(doubts[8].is_some_and(|own| own.doubt < 0.1));
/// # Ok::<(), numeric::Error>(())
/// ```
pub fn label_doubts(
    points: &Matrix,
    neighbors: &Matrix<usize>,
    classes: &[Option<usize>],
    observer: &dyn Observer,
) -> Result<Vec<Option<Doubt>>> {
    check_length("classes", points.rows(), classes.len())?;
    check_length("lists of neighbours", points.rows(), neighbors.rows())?;
    let (rows, known): (Vec<usize>, Vec<usize>) =
        classes.iter().enumerate().filter_map(|(row, class)| Some((row, (*class)?))).unzip();
    let (count, mut doubts) = (numeric::indices::count(&known), vec![None; classes.len()]);
    if known.iter().all(|&class| class == known[0]) {
        return Ok(doubts);
    }
    let mut sizes = vec![0.0; count];
    known.iter().for_each(|&class| sizes[class] += 1.0);
    let priors = sizes.into_iter().map(|size: f32| libm::logf(size.max(1e-9))).collect();
    let discriminant = Discriminant::fit(points, &rows, &known, count);
    let judges = Judges { points, neighbors, classes, discriminant, priors };

    // A label is seen if it is the row's class and was left alone, or if it is another and was drawn by mistake.
    let if_right = |chance: f64| (1.0 - WRONG) * chance;
    let if_wrong = |chance: f64| WRONG * (1.0 - chance) / (count - 1) as f64;
    let trial = Rng::new(0).sample(rows.len(), (TRIAL / count).clamp(200, 2000));
    let trial = Vec::from_iter(trial.into_iter().map(|own| rows[own]));
    let verdicts = judges.verdicts(&trial);
    let pairs =
        Vec::from_iter(OF_VOTE.iter().flat_map(|&vote| OF_DISCRIMINANT.map(|own| [vote, own])));
    let likelihoods = observer.map_blocks(pairs.len(), 1, |pair| {
        let of_row = |(own, &row): (usize, &usize)| {
            let chance = chance(&verdicts, own, judges.class(row), pairs[pair.start]).0;
            libm::log(if_right(chance) + if_wrong(chance))
        };
        trial.iter().enumerate().map(of_row).sum::<f64>()
    })?;
    let best = (0..pairs.len()).max_by(|&a, &b| likelihoods[a].total_cmp(&likelihoods[b]));
    let weights = pairs[best.unwrap_or_default()];

    let found = observer.map_blocks(rows.len(), 256, |block| {
        let verdicts = judges.verdicts(&rows[block.clone()]);
        let of_row = |(own, &class): (usize, &usize)| {
            let (chance, suggested) = chance(&verdicts, own, class, weights);
            Doubt { doubt: if_wrong(chance) / (if_right(chance) + if_wrong(chance)), suggested }
        };
        Vec::from_iter(known[block].iter().enumerate().map(of_row))
    })?;
    rows.iter().zip(found.concat()).for_each(|(&row, own)| doubts[row] = Some(own));
    Ok(doubts)
}
