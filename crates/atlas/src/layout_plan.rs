//! How the rows of a layout are optimised, by its purpose and the quality.

use graph_layout::Step;
use numeric::MatrixView;

use crate::Quality;
use crate::located::Located;
use crate::placing::GUIDES;

/// Pulls fade within this distance, where neighbours lie about 1 apart. More begins to cost neighbours.
pub(crate) const ROOM: f32 = 0.2;

/// What the rows' neighbours are wanted for, and which layout is made of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Purpose<'a> {
    /// Clusters, which a quick layout in the plane may show.
    Clusters,
    /// A free layout with 1 to 3 axes.
    Free(usize),
    /// A point of its own for each row. The points have 1 to 3 columns, and are no fewer than the rows.
    /// Spare ones stay empty between groups and at the rim.
    Points(MatrixView<'a, f64>),
}

impl Purpose<'_> {
    /// The axes of its layout.
    pub fn axes(self) -> usize {
        match self {
            Self::Clusters => 2,
            Self::Free(axes) => axes,
            Self::Points(points) => points.columns(),
        }
    }
}

pub(crate) struct LayoutPlan {
    /// The nearest rows in the projection. If they are more than the neighbours, all columns choose.
    pub(crate) candidates: usize,
    pub(crate) neighbors: usize,
    pub(crate) perplexity: f32,
    pub(crate) coarseness: f32,
    pub(crate) schedule: Schedule,
    /// How all rows go on from there, where only a sample was laid out.
    pub(crate) unfolding: Option<Schedule>,
}

/// Groups first gather under strong attraction, which then eases so that they can unfold. Each pair
/// has the value before and after.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) iterations: usize,
    /// The shares of the iterations at which easing begins and ends.
    easing: [f32; 2],
    exaggeration: [f32; 2],
    momentum: [f32; 2],
    anchoring: [f32; 2],
    /// How much the layout is enlarged while it unfolds, which saves many iterations.
    /// Much more would leave the rows in small knots.
    growth: f32,
    /// The shares of the iterations between which it is.
    growing: [f32; 2],
}

impl LayoutPlan {
    pub(crate) fn new(quality: Quality, purpose: Purpose<'_>, rows: &Located) -> Self {
        let (mut neighbors, mut perplexity, coarseness) = match (purpose, quality) {
            (Purpose::Clusters, _) | (_, Quality::Fast) => (GUIDES - 1, 12.0, 0.45),
            (Purpose::Free(_), Quality::Balanced) => (20, 16.0, 0.35),
            // The swaps will mend the details, so the layout looks further.
            (Purpose::Points(_), _) => (36, 26.0, 0.4),
            (Purpose::Free(_), _) => (50, 28.0, 0.22),
        };
        let is_free = matches!(purpose, Purpose::Free(_));
        let ranks_again = is_free && rows.have_lost_much();
        let mut candidates = if ranks_again { quality.pick(neighbors, 40, 150) } else { neighbors };
        let usual = Schedule {
            iterations: quality.pick(80, 150, 1200),
            easing: quality.pick([0.2, 0.5], [0.25, 0.5], [0.15, 0.3]),
            exaggeration: [quality.pick(8.0, 16.0, 48.0), 1.0],
            momentum: [0.85, quality.pick(0.85, 0.9, 0.95)],
            // More improves the large scale, but begins to tear groups.
            anchoring: quality.pick([0.1, 0.2], [0.1, 0.2], [0.04, 0.04]),
            growth: quality.pick(2.5, 3.5, 1.0),
            growing: [0.4, 0.8],
        };
        // Tight groups get short borders on the points.
        let before_points = Schedule {
            iterations: quality.pick(40, 250, 500),
            easing: [0.25, 0.5],
            exaggeration: quality.pick([8.0, 1.5], [32.0, 2.3], [32.0, 2.3]),
            momentum: [0.85, 0.9],
            anchoring: [0.03, 0.0],
            growth: quality.pick(1.5, 1.0, 1.0),
            ..usual
        };
        let mut schedule = if let Purpose::Points(_) = purpose { before_points } else { usual };
        let unfolding = (is_free && quality != Quality::Fast).then_some(Schedule {
            iterations: quality.pick(0, 34, 300),
            easing: [0.2, 0.3],
            exaggeration: [4.0, 1.0],
            momentum: [0.7, 0.7],
            anchoring: [0.0, 0.0],
            growth: 3.5,
            growing: [0.25, 0.45],
        });
        // On a line, strong attraction would fold far parts of a group over one another.
        if purpose.axes() == 1 {
            (candidates, neighbors, perplexity) = (GUIDES - 1, GUIDES - 1, 10.0);
            schedule.exaggeration = [6.0, 0.7];
        }
        Self { candidates, neighbors, perplexity, coarseness, schedule, unfolding }
    }
}

impl Schedule {
    /// For a layout that starts from an earlier map, and is anchored to that. New groups can still gather.
    pub(crate) fn of_sequel(self) -> Self {
        Self { exaggeration: [3.0, self.exaggeration[1]], anchoring: [1.5, 1.5], ..self }
    }

    /// The growth is meant for 10,000 rows, and more need more room.
    pub(crate) fn for_rows(self, rows: usize) -> Self {
        Self { growth: (self.growth * libm::cbrtf(rows as f32 / 10_000.0)).max(1.0), ..self }
    }

    pub(crate) fn steps(&self) -> Vec<Step> {
        let growth = libm::powf(
            self.growth,
            1.0 / ((self.growing[1] - self.growing[0]) * self.iterations as f32),
        );
        let step = |iteration: usize| {
            let done = iteration as f32 / self.iterations as f32;
            let eased =
                ((done - self.easing[0]) / (self.easing[1] - self.easing[0])).clamp(0.0, 1.0);
            let between = |[before, after]: [f32; 2]| before + eased * (after - before);
            Step {
                exaggeration: libm::expf(between(self.exaggeration.map(libm::logf))),
                momentum: between(self.momentum),
                // The last steps are short, so that no row ends in mid-swing.
                rate: (8.0 * (1.0 - done)).min(1.0),
                anchoring: between(self.anchoring),
                growth: if (self.growing[0]..self.growing[1]).contains(&done) {
                    growth
                } else {
                    1.0
                },
            }
        };
        (0..self.iterations).map(step).collect()
    }
}
