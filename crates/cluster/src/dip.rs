//! Whether the density dips between two centres.
//!
//! Rows in a tube around the line through the centres are counted along it. A tube is convex, so
//! for any log-concave density, a Gaussian or a uniform one for instance, these counts have a
//! single peak, in any number of dimensions. Counting only the two communities' own rows would
//! show a dip in every high-dimensional Gaussian.

/// A tube holds this share of a community, but at least `TUBE_ROWS` rows if it has them to spare.
const TUBE_SHARE: f64 = 0.2;
const TUBE_ROWS: usize = 40;
/// A dip is a density under this share of the peaks', with this log-likelihood ratio on each side.
const DEPTH: f64 = 0.85;
const EVIDENCE: f64 = 6.5;
/// The centres lie at the borders after bins `MARGIN` and `MARGIN + BETWEEN`.
const BETWEEN: usize = 12;
const MARGIN: usize = 4;
const BINS: usize = BETWEEN + 2 * MARGIN;

/// A row's place beside a path.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// 0 at the first centre and 1 at the second.
    pub(crate) along: f64,
    pub(crate) squared_offset: f64,
}

impl Place {
    /// Beside a straight line. All arguments are squared.
    pub(crate) fn beside(length: f64, to_first: f64, to_second: f64) -> Self {
        let along = (to_first - to_second + length) / (2.0 * length);
        Self { along, squared_offset: to_first - along * along * length }
    }

    /// Beside the nearer of two legs that meet at a corner. All arguments are squared.
    pub(crate) fn beside_corner(
        legs: [f64; 2],
        [to_first, to_corner, to_second]: [f64; 3],
    ) -> Self {
        let share = legs[0].sqrt() / (legs[0].sqrt() + legs[1].sqrt());
        let (first, second) = (
            Self::beside(legs[0], to_first, to_corner),
            Self::beside(legs[1], to_corner, to_second),
        );
        let on_first = (first.along <= 1.0).then_some(Self { along: share * first.along, ..first });
        let on_second = (second.along >= 0.0)
            .then_some(Self { along: share + (1.0 - share) * second.along, ..second });
        let nearer = on_first
            .into_iter()
            .chain(on_second)
            .min_by(|a, b| a.squared_offset.total_cmp(&b.squared_offset));
        nearer.unwrap_or(Self { along: share, squared_offset: to_corner })
    }
}

/// A tube that holds the core of a community. A wider one would fill a dip with other clusters.
pub(crate) fn squared_radius(places: &[Place], members: &[usize], community: usize) -> f64 {
    let own = places.iter().zip(members).filter(|&(_, &member)| member == community);
    let mut offsets: Vec<f64> = own.map(|(place, _)| place.squared_offset).collect();
    let count = offsets.len();
    let index = ((count as f64 * TUBE_SHARE) as usize).max(TUBE_ROWS).min(count * 9 / 10);
    *offsets.select_nth_unstable_by(index, f64::total_cmp).1
}

/// Counts of rows along the path from one centre to another.
pub(crate) struct Profile {
    /// The rows before each bin.
    cumulative: [f64; BINS + 1],
}

impl Profile {
    pub(crate) fn new(places: &[Place], squared_radius: f64) -> Self {
        let mut cumulative = [0.0; BINS + 1];
        for place in places.iter().filter(|place| place.squared_offset <= squared_radius) {
            let bin = place.along * BETWEEN as f64 + MARGIN as f64;
            if (0.0..BINS as f64).contains(&bin) {
                cumulative[bin as usize + 1] += 1.0;
            }
        }
        (0..BINS).for_each(|bin| cumulative[bin + 1] += cumulative[bin]);
        Self { cumulative }
    }

    fn count(&self, (start, end): (usize, usize)) -> f64 {
        self.cumulative[end] - self.cumulative[start]
    }

    /// The rows around each of the two centres.
    pub(crate) fn heights(&self) -> [f64; 2] {
        [MARGIN, MARGIN + BETWEEN].map(|center| self.count((center - 3, center + 3)))
    }

    /// Whether the middle holds fewer rows than either centre, by chance or not.
    pub(crate) fn sags(&self) -> bool {
        let around = |center: usize| self.count((center - 2, center + 2));
        around(MARGIN + BETWEEN / 2) < around(MARGIN).min(around(MARGIN + BETWEEN))
    }

    /// Whether some valley between the centres is convincingly lower than a peak on each side.
    pub(crate) fn has_dip(&self) -> bool {
        let runs = |from: usize, to: usize| {
            (from..to).flat_map(move |start| (start + 1..=to).map(move |end| (start, end)))
        };
        let evidence = |valley: (usize, usize)| {
            let against = |from, to| {
                runs(from, to).map(|peak| self.lower_than(valley, peak)).fold(0.0, f64::max)
            };
            against(0, valley.0).min(against(valley.1, BINS))
        };
        runs(MARGIN + 1, MARGIN + BETWEEN - 1).any(|valley| evidence(valley) > EVIDENCE)
    }

    /// The evidence that the valley's density is under `DEPTH` times the peak's.
    fn lower_than(&self, valley: (usize, usize), peak: (usize, usize)) -> f64 {
        let counts = [self.count(valley), self.count(peak)];
        let weights = [DEPTH * (valley.1 - valley.0) as f64, (peak.1 - peak.0) as f64];
        if counts[0] * weights[1] >= counts[1] * weights[0] {
            return 0.0;
        }
        let rate = (counts[0] + counts[1]) / (weights[0] + weights[1]);
        let term = |side: usize| {
            if counts[side] > 0.0 {
                counts[side] * libm::log(counts[side] / (rate * weights[side]))
            } else {
                0.0
            }
        };
        term(0) + term(1)
    }
}
