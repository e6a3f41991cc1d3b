//! report.html: the viewer in `viewer/` and its data in one file.
//!
//! `viewer/src/report.js` describes the data's shape from the other side.

mod clusters;
mod gas;
mod packing;
mod rows;
mod sheets;

use std::io::{self, Write};

use numeric::Matrix;
use pipeline::{
    Analysis, Error, ErrorKind, Evaluation, LayoutScores, Message, Neighborhoods, Observer, Result,
    Score, Span, Stage, Trends,
};
use serde_json::{Value, json};

use self::packing::Blobs;
pub(crate) use self::rows::MAX_VALUES;
use crate::geometry::Geometry;
use crate::tally::Tally;
use crate::text::escaped;
use crate::{changes, cluster_colors, palette, trends};

const PAGE: &str = include_str!("../../viewer/page.html");
const STYLE: &str = include_str!("../../viewer/style.css");
const SCRIPT: &str = include_str!("../../viewer/bundle.js");
/// Further categories use them again.
const COLORS: usize = 1000;

fn scores(scores: &[Score]) -> Value {
    let describe = |score: &Score| json!({ "name": score.name, "figure": score.figure(), "direction": score.direction, "meaning": score.meaning });
    scores.iter().map(describe).collect()
}

/// Some rows' places and finest clusters.
fn places(positions: &Matrix<f64>, finest: &[usize], blobs: &mut Blobs) -> Value {
    let mut axis = |axis: usize| {
        blobs.doubles(positions.iter_rows().map(|row| row.get(axis).copied().unwrap_or(0.0)))
    };
    let (x, y, z) = (axis(0), axis(1), (positions.columns() == 3).then(|| axis(2)));
    json!({ "count": positions.rows(), "x": x, "y": y, "z": z, "clusters": (!finest.is_empty()).then(|| blobs.indices(finest.iter().copied())) })
}

fn time_axis(trends: &Trends) -> Value {
    let span = |own: &Span| json!({ "name": own.name, "firstDay": own.days.start });
    let mut all = trends::to_json(trends);
    all["spans"] = trends.spans.iter().map(span).collect();
    all
}

pub(crate) struct Page {
    title: String,
    data: Value,
    blobs: Blobs,
    /// How many of them the first picture needs. They come before the script, and the others after it.
    early: usize,
}

impl Page {
    pub(crate) fn new(
        analysis: &Analysis<'_>,
        evaluation: &Evaluation,
        tally: &Tally,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let free = evaluation
            .free_layout
            .as_ref()
            .map(|positions| Geometry { positions, is_lattice: false });
        let placement = Geometry::of(analysis).or(free).filter(|_| analysis.input.rows() > 0);
        let placement = placement.ok_or_else(|| {
            Error::new(ErrorKind::BadInput, Message::plain("there are no rows to show"))
        })?;
        let shown = analysis.neighborhoods(evaluation, observer)?;
        observer.during(Stage::WritingReport, || {
            Self::fill(analysis, (evaluation, tally), placement, &shown, observer)
        })
    }

    fn fill(
        analysis: &Analysis<'_>,
        (evaluation, tally): (&Evaluation, &Tally),
        placement: Geometry<'_>,
        shown: &Neighborhoods,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (input, answers, atlas, mut blobs) =
            (&analysis.input, analysis.answers(), analysis.model().atlas(), Blobs::default());
        let finest = answers.clusters_at(answers.levels().len()).unwrap_or_default();
        let finest = Vec::from_iter(shown.rows.iter().filter_map(|&row| finest.get(row).copied()));
        let positions = &placement.positions.select_rows(&shown.rows);
        let earlier = analysis.model().fitted_places().filter(|_| analysis.are_rows_new());
        // The names and the scale are those of the map that new rows are shown over.
        let (frame, named) = earlier
            .as_ref()
            .filter(|old| !old.1.is_empty())
            .map_or((positions, &finest), |old| (old.0, &old.1));
        let frame = Geometry { positions: frame, ..placement };
        let (own_places, old_places) = (
            places(positions, &finest, &mut blobs),
            earlier.as_ref().map(|old| places(old.0, &old.1, &mut blobs)),
        );
        let (early, map_scores) = (blobs.len(), evaluation.map.as_ref());
        let colors = cluster_colors::of_levels(analysis, evaluation.free_layout.as_ref());
        let labels = input.labels.as_ref().filter(|_| palette::label_values(input).is_none());
        let preparation = analysis.model().preparation();
        let cleaning =
            (!analysis.are_rows_new()).then(|| analysis.cleaning(observer)).transpose()?;
        let data = json!({
            "title": input.name(),
            "version": env!("CARGO_PKG_VERSION"),
            "isApplied": analysis.are_rows_new(),
            "hasOwnMap": answers.positions().is_some(),
            "settings": analysis.settings(),
            "preparation": { "verdict": preparation.lines()[0], "columns": preparation.columns() },
            "columnCount": if input.source.features.has_derived() { input.source.features.0.len() } else { input.columns.len() },
            "lattice": placement.is_lattice,
            "spacing": earlier.as_ref().map_or(frame, |old| Geometry { positions: old.0, ..placement }).spacing(),
            "scoreMethod": map_scores.map(LayoutScores::method),
            "mapScores": scores(map_scores.map_or(&[], LayoutScores::means)),
            "palette": Vec::from_iter((0..COLORS).map(palette::color)),
            "noColor": palette::NONE,
            "labelColors": labels.map(|labels| Vec::from_iter(labels.names.iter().zip(palette::Coloring::of_labels(&labels.names).colors).take(COLORS))),
            "ramp": Vec::from_iter((0..40).map(|step| colorous::VIRIDIS.eval_rational(step, 40).into_array())),
            "emptyWords": analysis.empty_words(),
            "level": atlas.map_or(0, |atlas| atlas.level() - 1),
            "levels": clusters::to_json(analysis, shown, (&frame.planar(), named), colors),
            "places": own_places,
            "earlier": old_places,
            "rows": rows::to_json(analysis, shown, (tally, cleaning), &mut blobs),
            "changes": changes::to_json(analysis),
            "confusions": cleaning.map(|own| rows::confusions(analysis, own)),
            "keepsRows": analysis.model().keeps_rows(),
            "thumbnails": sheets::of_rows(input, &shown.rows, &placement.planar(), &mut blobs, observer)?,
            "gas": atlas.filter(|_| !analysis.are_rows_new()).map(|atlas| gas::to_json(analysis, atlas, &mut blobs, observer)).transpose()?,
        });
        blobs.deflate(observer)?;
        Ok(Self { title: input.name(), data, blobs, early })
    }

    /// Adds what only all rows can tell. `analysis` may be of a later part than the page shows.
    pub(crate) fn complete(
        &mut self,
        analysis: &Analysis<'_>,
        tally: &Tally,
        cluster_scores: &[Score],
        command: Option<&str>,
    ) {
        let news = (analysis.are_rows_new()).then(|| clusters::news(analysis, tally));
        let more = json!({
            "command": command,
            "warnings": tally.warnings,
            "usedRows": tally.used_rows,
            "droppedRows": tally.rows() - tally.used_rows,
            "junkRows": tally.junk_rows.unwrap_or(0),
            "clusterScores": scores(cluster_scores),
            "news": news,
            "trends": tally.trends.as_ref().map(time_axis),
        });
        more.as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| self.data[key] = value.clone());
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, frame) in PAGE.split("/*PART*/").enumerate() {
            out.write_all(frame.as_bytes())?;
            match index {
                0 => out.write_all(escaped(&self.title).as_bytes()),
                1 => out.write_all(STYLE.as_bytes()),
                // With no `<` in it, nothing in the data can end its element.
                2 => out.write_all(self.data.to_string().replace('<', "\\u003c").as_bytes()),
                3 => self.blobs.write(0..self.early, out),
                4 => out.write_all(SCRIPT.as_bytes()),
                5 => self.blobs.write(self.early..self.blobs.len(), out),
                _ => Ok(()),
            }?;
        }
        Ok(())
    }
}
