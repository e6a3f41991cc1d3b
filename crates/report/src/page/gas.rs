use atlas::Atlas;
use graph_layout::{Bounds, Point, separate_boxes};
use pipeline::{Analysis, Observer, Result};
use serde_json::{Value, json};

use super::packing::Blobs;
use super::sheets;
use crate::thumbnails::{unit_members, unit_picture};

/// Moving units apart takes time quadratic in their number.
const MAX_SEPARATED_UNITS: usize = 1200;

/// The units in a square of side 1, apart from one another, and the edges with their histograms.
pub(super) fn to_json(
    analysis: &Analysis<'_>,
    atlas: &Atlas,
    blobs: &mut Blobs,
    observer: &dyn Observer,
) -> Result<Value> {
    let (members, edges) = (unit_members(analysis, atlas), atlas.graph().edges());
    let (frame, size) =
        (Bounds { min: [0.0; 2], max: [1.0; 2] }, (0.4 / (members.len() as f64).sqrt()).min(0.06));
    let mut places: Vec<Point> =
        atlas.unit_positions().iter_rows().map(|row| [row[0], row[1]]).collect();
    let fit = Bounds::around(places.clone()).fit_into(frame);
    places.iter_mut().for_each(|place| *place = fit(*place));
    if places.len() <= MAX_SEPARATED_UNITS {
        separate_boxes(&mut places, [1.3 * size; 2], frame);
    }
    let picture = |unit: usize| unit_picture(analysis, &members[unit]).expect("rows have pictures");
    let thumbnails = analysis.input.source.pictures.as_ref().map(|pictures| {
        sheets::pack(pictures, Vec::from_iter(0..members.len()), &picture, blobs, observer)
    });
    Ok(json!({
        "x": blobs.doubles(places.iter().map(|place| place[0])),
        "y": blobs.doubles(places.iter().map(|place| place[1])),
        "size": size,
        "clusters": blobs.indices(atlas.unit_clusters().iter().copied()),
        "ends": blobs.indices(edges.iter().flat_map(|edge| [edge.a, edge.b])),
        "strengths": blobs.doubles(edges.iter().map(|edge| edge.histogram.strength())),
        "histograms": blobs.indices(edges.iter().flat_map(|edge| edge.histogram.counts()).map(|&count| count as usize)),
        "thumbnails": thumbnails.transpose()?,
    }))
}
