//! rows.csv and clusters.csv.

use std::io::{Error, Result, Write};

use data::spreadsheet_safe;
use numeric::Observer;
use pipeline::Analysis;

use crate::text::{number, rounded};

const GAS_COLUMNS: [&str; 4] = ["cluster", "unit", "distance", "outlier_score"];
const AXES: [&str; 3] = ["x", "y", "z"];

/// The user's names, with `input_` before those that rows.csv uses or that are there twice.
fn carried_names<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let reserved: Vec<&str> = ["id"].into_iter().chain(GAS_COLUMNS).chain(AXES).collect();
    let mut chosen: Vec<String> = Vec::new();
    for original in names.clone() {
        let mut name = original.to_owned();
        while reserved.iter().any(|other| other.eq_ignore_ascii_case(&name))
            || chosen.contains(&name)
            || name != original && names.clone().any(|other| other == name)
        {
            name.insert_str(0, "input_");
        }
        chosen.push(name);
    }
    chosen
}

pub(crate) fn rows(
    out: &mut dyn Write,
    analysis: &Analysis<'_>,
    observer: &dyn Observer,
) -> Result<()> {
    let (source, prepared) = (&analysis.input.source, &analysis.input.prepared);
    let positions = analysis.answers().positions();
    let axes = positions.map_or(0, |positions| positions.columns().max(2));
    let results =
        [if analysis.model().atlas().is_some() { &GAS_COLUMNS[..] } else { &[] }, &AXES[..axes]]
            .concat();
    let carried = source.label.iter().chain(&source.texts);
    let names = carried_names(carried.clone().map(|text| text.name.as_str()));

    let mut table = csv::Writer::from_writer(out);
    let header =
        ["id"].into_iter().chain(results.iter().copied()).chain(names.iter().map(String::as_str));
    table.write_record(header.map(|name| spreadsheet_safe(name).into_owned()))?;
    let (mut used, mut cells) = (prepared.rows.iter().enumerate().peekable(), Vec::new());
    for row in 0..source.rows() {
        observer.check().map_err(Error::other)?;
        cells.clear();
        if let Some((index, _)) = used.next_if(|&(_, &other)| other == row) {
            if let Some(found) = analysis.answers().descriptions().get(index) {
                cells.extend([
                    found.cluster.to_string(),
                    found.unit.to_string(),
                    rounded(found.distance),
                    rounded(found.outlier_score),
                ]);
            }
            let place = positions.map_or(&[][..], |positions| positions.row(index));
            cells.extend((0..axes).map(|axis| number(place.get(axis).copied().unwrap_or(0.0))));
        }
        cells.resize(results.len(), String::new());
        table.write_field(spreadsheet_safe(&source.id(row)).as_bytes())?;
        cells.iter().try_for_each(|cell| table.write_field(cell))?;
        table.write_record(
            carried.clone().map(|text| spreadsheet_safe(&text.cells[row]).into_owned()),
        )?;
    }
    table.flush()
}

pub(crate) fn clusters(out: &mut dyn Write, analysis: &Analysis<'_>) -> Result<()> {
    let input = &analysis.input;
    let mut table = csv::Writer::from_writer(out);
    let header = [
        "cluster",
        "size",
        "share",
        "units",
        "typical_rows",
        "telling_columns",
        "label",
        "label_share",
    ];
    let width = if input.labels.is_some() { header.len() } else { header.len() - 2 };
    table.write_record(&header[..width])?;
    for (index, cluster) in analysis.clusters().iter().enumerate() {
        let typical: Vec<_> =
            cluster.typical_rows.iter().map(|&row| input.source.id(row)).collect();
        let telling = cluster
            .telling
            .iter()
            .map(|found| format!("{} ({:+.2})", input.columns[found.column], found.difference));
        let (label, label_share) =
            cluster.label.clone().map(|(name, share)| (name, rounded(share))).unwrap_or_default();
        let cells = [
            index.to_string(),
            cluster.size.to_string(),
            rounded(cluster.size as f64 / input.rows() as f64),
            cluster.units.to_string(),
            typical.join("; "),
            telling.collect::<Vec<_>>().join("; "),
            label,
            label_share,
        ];
        table
            .write_record(cells[..width].iter().map(|cell| spreadsheet_safe(cell).into_owned()))?;
    }
    table.flush()
}
