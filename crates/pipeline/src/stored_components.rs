//! The arrays of a model that even out counts and remove batches.

use atlas::Archive;
use numeric::{Matrix, Pca, Result, require};
use preprocess::{Batches, Components, Depth, Recipe, Shifts, TellingColumns};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Outline {
    unit_length: bool,
    by_entries: bool,
    /// Each batch's name, count of anchors and softness.
    batches: Option<Vec<(String, usize, f32)>>,
}

pub(crate) fn save(recipe: &Recipe, archive: &mut Archive) {
    if let Some(Depth { total, shares, least_entries }) = &recipe.depth {
        archive.put_settings("depth", &(total, least_entries));
        archive.put_vector("depth.shares", shares);
    }
    let Some(Components { telling, pca, batches, unit_length, .. }) = &recipe.components else {
        return;
    };
    if let Some(TellingColumns { columns, spreads, ceilings }) = telling {
        archive
            .put_vector("telling.columns", &Vec::from_iter(columns.iter().map(|&own| own as u64)));
        archive.put_vector("telling.spreads", spreads);
        archive.put_vector("telling.ceilings", ceilings);
    }
    if let Some(pca) = pca {
        archive.put_vector("components.mean", pca.mean());
        archive.put_matrix("components.axes", pca.axes().view());
        archive.put_vector("components.variances", pca.variances());
    }
    if let Some(Batches { known, reference }) = batches {
        let all = |part: fn(&Shifts) -> &Matrix| {
            Vec::from_iter(known.iter().flat_map(|own| part(&own.1).values()).copied())
        };
        archive.put_vector("batches.anchors", &all(|own| &own.anchors));
        archive.put_vector("batches.offsets", &all(|own| &own.offsets));
        archive.put_matrix("batches.reference", reference.view());
    }
    let of_batch =
        |(name, own): &(String, Shifts)| (name.clone(), own.anchors.rows(), own.softness);
    let outline = Outline {
        unit_length: *unit_length,
        by_entries: pca.as_ref().is_some_and(Pca::is_by_entries),
        batches: batches.as_ref().map(|own| own.known.iter().map(of_batch).collect()),
    };
    archive.put_settings("components", &outline);
}

fn load_batches(outline: Vec<(String, usize, f32)>, archive: &Archive) -> Result<Batches> {
    let (reference, mut known) = (archive.matrix::<f32>("batches.reference")?, Vec::new());
    let [anchors, offsets] =
        ["batches.anchors", "batches.offsets"].map(|name| archive.vector(name));
    let (mut anchors, mut offsets) = (anchors?.into_iter(), offsets?.into_iter());
    for (name, count, softness) in outline {
        let take = |values: &mut std::vec::IntoIter<f32>| {
            let own = values.take(count.saturating_mul(reference.columns())).collect();
            Matrix::new(own, count, reference.columns())
        };
        known.push((
            name,
            Shifts { anchors: take(&mut anchors)?, offsets: take(&mut offsets)?, softness },
        ));
    }
    Ok(Batches { known, reference })
}

/// [`Recipe::is_valid`] checks that the parts fit one another.
pub(crate) fn load(recipe: &mut Recipe, archive: &Archive) -> Result<()> {
    if archive.contains("components") {
        let (outline, mut own): (Outline, _) =
            (archive.settings("components")?, Components::default());
        if archive.contains("telling.columns") {
            own.telling = Some(TellingColumns {
                columns: archive
                    .vector::<u64>("telling.columns")?
                    .iter()
                    .map(|&own| own as usize)
                    .collect(),
                spreads: archive.vector("telling.spreads")?,
                ceilings: archive.vector("telling.ceilings")?,
            });
        }
        if archive.contains("components.axes") {
            let (mean, axes) =
                (archive.vector("components.mean")?, archive.matrix("components.axes")?);
            let pca = Pca::from_parts(mean, axes, archive.vector("components.variances")?)?;
            own.pca = Some(if outline.by_entries { pca.by_entries() } else { pca });
        }
        own.batches = outline.batches.map(|batches| load_batches(batches, archive)).transpose()?;
        own.unit_length = outline.unit_length;
        recipe.components = Some(own);
    }
    if archive.contains("depth") {
        let (total, least_entries) = archive.settings("depth")?;
        recipe.depth =
            Some(Depth { total, shares: archive.vector("depth.shares")?, least_entries });
    }
    let has_telling = recipe.components.as_ref().is_some_and(|own| own.telling.is_some());
    require(recipe.depth.is_some() == has_telling, "counts", "whole", "not")
}
