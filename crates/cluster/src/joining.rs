//! Joins communities that have no dip in density between them.

use numeric::kernels::{squared_distance, vectorized};
use numeric::{Adjacency, Matrix, Metric, Observer, Pca, Prototypes, Result, Rng, Rows, parallel};

use crate::bottleneck::{Evidence, evidence};
use crate::dip::{Place, Profile, squared_radius};
use crate::partition::{borders, renumbered};

/// A path is bent if its corner's squared offset exceeds this share of the tube's squared radius.
const BEND: f64 = 0.15;
/// A community with under this share of another's density lies on its slope.
const STEEP: f64 = 0.35;
/// Rows enough to see any dip that the graph could.
const MAX_SAMPLE: usize = 50_000;
/// Each community is also tested against its nearest ones, since few rows leave gaps in a graph.
const NEAREST: usize = 2;

/// A community this small cannot show a dip, so its lack of one must not link two others.
const TOO_FEW_ROWS: usize = 12;

/// The sampled rows, as seen from the communities' centres.
struct Survey {
    span: Option<Pca>,
    rows: Matrix,
    centers: Matrix<f64>,
    sizes: Vec<usize>,
    /// A row of squared distances for each centre.
    distances: Matrix<f64>,
    members: Vec<usize>,
}

impl Survey {
    fn new(
        prototypes: &Prototypes,
        communities: &[usize],
        data: &dyn Rows,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let sample = Rng::new(seed).sample(data.rows(), MAX_SAMPLE);
        let mut rows = Matrix::zeros(sample.len(), data.columns());
        for (index, &row) in sample.iter().enumerate() {
            data.read_row(row, rows.row_mut(index));
            if prototypes.metric() == Metric::Cosine {
                numeric::normalize(rows.row_mut(index));
            }
        }
        let members: Vec<usize> = prototypes
            .nearest_observed(&rows, observer)?
            .iter()
            .map(|found| communities[found.winner])
            .collect();
        let count = communities.iter().max().map_or(0, |last| last + 1);
        let (mut centers, mut sizes) = (Matrix::zeros(count, rows.columns()), vec![0; count]);
        members.iter().for_each(|&community| sizes[community] += 1);
        for (row, &community) in rows.iter_rows().zip(&members) {
            centers
                .row_mut(community)
                .iter_mut()
                .zip(row)
                .for_each(|(mean, &value)| *mean += f64::from(value) / sizes[community] as f64);
        }
        for (unit, &community) in
            communities.iter().enumerate().filter(|&(_, &community)| sizes[community] == 0)
        {
            centers
                .row_mut(community)
                .iter_mut()
                .zip(prototypes.row(unit))
                .for_each(|(center, &value)| *center = value.into());
        }
        // Directions in which no centres differ only add noise, which lets strangers into a tube.
        let narrow = centers.map(|value| value as f32);
        let span = (2..=rows.columns())
            .contains(&count)
            .then(|| Pca::fit_observed(&narrow, count - 1, observer))
            .transpose()?;
        if let Some(span) = &span {
            (rows, centers) = (span.transform(&rows)?, span.transform(&narrow)?.map(f64::from));
        }
        let distances = observer.fill_rows((count, rows.rows()), 1, |community, out| {
            vectorized(
                #[inline(always)]
                || {
                    for (out, row) in out.iter_mut().zip(rows.iter_rows()) {
                        *out = squared_distance(centers.row(community.start), row);
                    }
                },
            );
        })?;
        Ok(Self { span, rows, centers, sizes, distances, members })
    }

    fn squared_gap(&self, a: usize, b: usize) -> f64 {
        vectorized(
            #[inline(always)]
            || squared_distance(self.centers.row(a), self.centers.row(b)),
        )
    }

    /// The other communities that have rows, nearest first.
    fn by_nearness(&self, own: usize) -> Vec<usize> {
        let mut others: Vec<(f64, usize)> = (0..self.sizes.len())
            .filter(|&other| other != own && self.sizes[other] > 0)
            .map(|other| (self.squared_gap(own, other), other))
            .collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        others.into_iter().map(|(_, other)| other).collect()
    }

    /// `crossing` is where the graph leads from one community into the other, if it does. Where
    /// that border is `narrow`, a dip needs no further evidence.
    fn relation(&self, a: usize, b: usize, crossing: Option<Vec<f64>>, narrow: bool) -> Relation {
        let squared_gap = self.squared_gap(a, b);
        if squared_gap == 0.0 {
            return Relation::Level;
        }
        let (to_a, to_b) = (self.distances.row(a), self.distances.row(b));
        let places: Vec<Place> = to_a
            .iter()
            .zip(to_b)
            .map(|(&to_a, &to_b)| Place::beside(squared_gap, to_a, to_b))
            .collect();
        let tube = |places: &[Place]| {
            [a, b]
                .map(|own| squared_radius(places, &self.members, own))
                .into_iter()
                .fold(0.0, f64::max)
                + 1e-4 * squared_gap
        };
        let mut profile = Profile::new(&places, tube(&places));

        let parts = |profile: &Profile| profile.has_dip() || narrow && profile.sags();

        // A straight tube leaves a thin curve, such as a moon, and would see a dip there.
        if let Some(corner) = crossing.filter(|_| parts(&profile)) {
            let legs = [a, b].map(|end| squared_distance(&corner, self.centers.row(end)));
            let bend = Place::beside(squared_gap, legs[0], legs[1]);
            if bend.squared_offset > BEND * tube(&places) && (0.0..1.0).contains(&bend.along) {
                let to_corner = parallel::map_rows(&self.rows, |row| {
                    vectorized(
                        #[inline(always)]
                        || squared_distance(&corner, row),
                    )
                });
                let around =
                    |row: usize| Place::beside_corner(legs, [to_a[row], to_corner[row], to_b[row]]);
                let places: Vec<Place> = (0..places.len()).map(around).collect();
                profile = Profile::new(&places, tube(&places));
            }
        }
        let [at_a, at_b] = profile.heights();
        if parts(&profile) {
            Relation::Apart
        } else if self.sizes[a].min(self.sizes[b]) < TOO_FEW_ROWS {
            if self.sizes[a] < self.sizes[b] {
                Relation::Slope { low: a, high: b }
            } else {
                Relation::Slope { low: b, high: a }
            }
        } else if at_a.min(at_b) < STEEP * at_a.max(at_b) {
            if at_a < at_b {
                Relation::Slope { low: a, high: b }
            } else {
                Relation::Slope { low: b, high: a }
            }
        } else {
            Relation::Level
        }
    }
}

/// The weighted mean of the middles of the edges between two communities.
fn crossing(
    units: &Matrix,
    graph: &Adjacency,
    communities: &[usize],
    (a, b, total): (usize, usize, f64),
) -> Option<Vec<f64>> {
    let mut mean = vec![0.0; units.columns()];
    for unit in (0..graph.nodes()).filter(|&unit| communities[unit] == a) {
        for &(other, weight) in graph.neighbors(unit).iter().filter(|edge| communities[edge.0] == b)
        {
            let ends = units.row(unit).iter().zip(units.row(other));
            mean.iter_mut().zip(ends).for_each(|(mean, (&a, &b))| {
                *mean += weight / total * (f64::from(a) + f64::from(b)) / 2.0
            });
        }
    }
    (total > 0.0).then_some(mean)
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Apart,
    Level,
    /// One is far sparser: a tail, a few outliers, or a thin bridge.
    Slope {
        low: usize,
        high: usize,
    },
}

/// Each unit's cluster.
pub(crate) fn join(
    prototypes: &Prototypes,
    graph: &Adjacency,
    communities: &[usize],
    data: &dyn Rows,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let survey = Survey::new(prototypes, communities, data, seed, observer)?;
    let count = survey.sizes.len();
    let mut clusters: Vec<usize> = (0..count).collect();
    let unite = |clusters: &mut [usize], a: usize, b: usize| {
        let (from, to) = (clusters[a], clusters[b]);
        clusters.iter_mut().filter(|cluster| **cluster == from).for_each(|cluster| *cluster = to);
    };

    let mut pairs = borders(graph, communities);
    pairs.retain(|&(a, b, _)| survey.sizes[a] > 0 && survey.sizes[b] > 0);
    for own in 0..count {
        let nearest = survey.by_nearness(own);
        if survey.sizes[own] == 0 {
            unite(&mut clusters, own, nearest[0]);
            continue;
        }
        for (a, b) in
            nearest.into_iter().take(NEAREST).map(|other| (own.min(other), own.max(other)))
        {
            if !pairs.iter().any(|pair| (pair.0, pair.1) == (a, b)) {
                pairs.push((a, b, 0.0));
            }
        }
    }
    pairs.sort_by(|x, y| {
        y.2.total_cmp(&x.2)
            .then_with(|| survey.squared_gap(x.0, x.1).total_cmp(&survey.squared_gap(y.0, y.1)))
    });
    let units = survey
        .span
        .as_ref()
        .map_or_else(|| Ok(prototypes.to_matrix()), |span| span.transform(prototypes))?;
    let relations = observer.map_blocks(pairs.len(), 1, |index| {
        let pair = pairs[index.start];
        let enough_rows = survey.sizes[pair.0].min(survey.sizes[pair.1]) >= TOO_FEW_ROWS;
        let border = if enough_rows {
            evidence(graph, communities, [pair.0, pair.1])
        } else {
            Evidence::None
        };
        if border == Evidence::Strong {
            return Relation::Apart;
        }
        let narrow = border == Evidence::Weak;
        survey.relation(pair.0, pair.1, crossing(&units, graph, communities, pair), narrow)
    })?;

    for (&(a, b, _), _) in
        pairs.iter().zip(&relations).filter(|&(_, &relation)| relation == Relation::Level)
    {
        unite(&mut clusters, a, b);
    }
    // A plateau joins one higher neighbour. A second is joined only if there is no dip between
    // the two higher sides, so that a thin bridge does not unite two peaks.
    let (plateaus, mut has_joined) = (clusters.clone(), vec![false; count]);
    let mut saddles = Vec::new();
    for relation in relations {
        if let Relation::Slope { low, high } = relation
            && plateaus[low] != plateaus[high]
        {
            match std::mem::replace(&mut has_joined[plateaus[low]], true) {
                false => unite(&mut clusters, low, high),
                true => saddles.push((low, high)),
            }
        }
    }
    for (low, high) in saddles {
        let candidates = survey.by_nearness(low);
        let shoulder = |side: usize| {
            let on_side = candidates.iter().copied().filter(|&other| {
                clusters[other] == clusters[side] && plateaus[other] != plateaus[low]
            });
            on_side
                .clone()
                .find(|&other| survey.sizes[other] >= 2 * TOO_FEW_ROWS)
                .or(on_side.max_by_key(|&other| survey.sizes[other]))
        };
        if clusters[low] != clusters[high]
            && let (Some(a), Some(b)) = (shoulder(low), shoulder(high))
            && survey.relation(a, b, Some(survey.centers.row(low).to_vec()), false)
                != Relation::Apart
        {
            unite(&mut clusters, low, high);
        }
    }
    Ok(renumbered(&Vec::from_iter(communities.iter().map(|&community| clusters[community]))))
}
