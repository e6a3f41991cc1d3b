//! The small pictures of rows and units.

use atlas::Atlas;
use numeric::indices::members;
use pipeline::{Analysis, Input};
use plots::Bitmap;

/// The picture of a used row. Panics if rows have none.
pub(crate) fn row_picture(input: &Input<'_>, row: usize) -> Bitmap {
    let pictures = input.source.pictures.as_ref().expect("rows have pictures");
    Bitmap::from_pixels(
        pictures.get(input.prepared.rows[row]),
        pictures.size()[0],
        pictures.channels(),
    )
}

pub(crate) fn unit_members(analysis: &Analysis<'_>, atlas: &Atlas) -> Vec<Vec<usize>> {
    members(atlas.graph().units(), analysis.answers().row_answers().iter().map(|row| row.unit))
}

/// The mean of a unit's pictures where pixels are the values, and else its nearest row's.
pub(crate) fn unit_picture(analysis: &Analysis<'_>, rows: &[usize]) -> Option<Bitmap> {
    let (source, used) = (&analysis.input.source, &analysis.input.prepared.rows);
    let pictures = source.pictures.as_ref()?;
    let distance = |&&row: &&usize| analysis.answers().row_answers()[row].distance.to_bits();
    let nearest = Vec::from_iter(rows.iter().min_by_key(distance).copied());
    let rows = if source.are_pixels { rows } else { &nearest };
    let mut sums = vec![0; pictures.get(0).len()];
    for &row in rows {
        sums.iter_mut()
            .zip(pictures.get(used[row]))
            .for_each(|(sum, &value)| *sum += usize::from(value));
    }
    let mean: Vec<u8> = sums.iter().map(|sum| (sum / rows.len().max(1)) as u8).collect();
    Some(Bitmap::from_pixels(&mean, pictures.size()[0], pictures.channels()))
}
