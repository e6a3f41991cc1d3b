//! The stage that gives new rows their clusters and places.

use numeric::indices::inverse;
use numeric::{Matrix, Observer, Result, Rows};

use crate::known::Belonging;
use crate::located::Located;
use crate::placing::{GUIDES, guides};
use crate::{Atlas, Landmarks, RowAnswer};

/// Rows are answered in parts of this many, so that their neighbours take little memory.
const PART: usize = 1 << 17;

/// What an atlas says of some rows, fitted or new.
#[derive(Clone, Debug)]
pub struct Applied {
    /// For each row.
    pub rows: Vec<RowAnswer>,
    /// With landmarks, each row's place: the point of the nearest, or on a free layout a place among the nearest few.
    pub positions: Option<Matrix<f64>>,
    pub(crate) located: Located,
    /// How far each row lies along the axis of an adopted group.
    pub(crate) heights: Vec<f32>,
}

impl Applied {
    /// One search among the atlas's rows serves both clusters and places. A row gets the same alone as in a batch.
    pub fn new(
        data: &dyn Rows,
        atlas: &Atlas,
        landmarks: Option<&Landmarks>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (located, jury) = (atlas.network.locate(data, observer)?, atlas.jury());
        let by_unit = |row: usize| Belonging {
            leaf: located.nearest[row].winner,
            membership: 1.0,
            ..Belonging::default()
        };
        let mut belongings = Vec::from_iter((0..located.rows()).map(by_unit));
        let (order, mut places) = (located.by_unit(0..located.rows()), Vec::new());
        let mut heights = vec![0.0; located.rows()];
        for part in order.chunks(PART) {
            let mut found = None;
            if let Some(jury) = &jury {
                let count = GUIDES.max(jury.known.voters + 1);
                let near =
                    found.insert(guides(&jury.known.index, &located, part, count, observer)?);
                let judged = observer.map_blocks(part.len(), 1024, |block| {
                    let judge = |own: usize| {
                        let (offsets, near, row) = (&jury.known.offsets, near.row(own), part[own]);
                        let corrected = offsets.concern(near).then(|| {
                            offsets.corrected(near, &atlas.reduction().residual_of(data, row))
                        });
                        let (near, explained) =
                            corrected.as_ref().map_or((near, 0.0), |own| (&own.0[..], own.1));
                        let rest = (located.residuals[row] - explained).max(0.0);
                        (jury.judge(near, rest), explained.sqrt() as f32)
                    };
                    Vec::from_iter(block.map(judge))
                })?;
                part.iter()
                    .zip(judged.concat())
                    .for_each(|(&row, own)| (belongings[row], heights[row]) = own);
            }
            if let Some(landmarks) = landmarks {
                places.extend(
                    landmarks.place(atlas, (&located, part), found, observer)?.into_values(),
                );
            }
        }
        let positions =
            landmarks.map(|own| Matrix::new(places, order.len(), own.positions().columns()));
        let positions = positions.transpose()?.map(|places| places.select_rows(&inverse(&order)));
        Ok(Self { rows: atlas.answers(&located, &belongings), positions, located, heights })
    }
}

impl Atlas {
    pub(crate) fn answers(&self, rows: &Located, belongings: &[Belonging]) -> Vec<RowAnswer> {
        let answer = |(row, own): (usize, &Belonging)| {
            let Belonging { leaf, membership, is_novel, is_known, is_drawn, oddity } = *own;
            let (cluster, distance) = (self.levels[self.shown].of_leaves[leaf], rows.distance(row));
            RowAnswer {
                unit: rows.nearest[row].winner,
                cluster,
                distance: distance * self.reduction().unit(),
                outlier_score: distance / self.typical_distances[cluster],
                membership,
                is_novel,
                is_junk: self.levels[self.shown].clusters[cluster].is_junk,
                is_known,
                is_drawn,
                leaf,
                oddity,
            }
        };
        belongings.iter().enumerate().map(answer).collect()
    }
}
