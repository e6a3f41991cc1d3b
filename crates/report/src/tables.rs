//! rows.csv.

use std::io::{Error, Result, Write};
use std::ops::Range;

use data::spreadsheet_safe;
use numeric::Observer;
use pipeline::{Analysis, Task};

use crate::text::{number, rounded};

const GAS_COLUMNS: [&str; 4] = ["cluster", "unit", "distance", "outlier_score"];
const AXES: [&str; 3] = ["x", "y", "z"];
/// Rows that one thread formats together, and that are held before they are written.
const BLOCK: usize = 1024;
const BATCH: usize = 32 * BLOCK;

/// The user's names, with `input_` before those that rows.csv uses or that are there twice.
fn carried_names<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    later: &[String],
) -> Vec<String> {
    let reserved = Vec::from_iter(
        ["id"].into_iter().chain(GAS_COLUMNS).chain(AXES).chain(later.iter().map(String::as_str)),
    );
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

/// The columns of results: some before the user's, and the levels after them, so that a program
/// which counts columns finds the same ones under any number of levels.
struct Columns {
    axes: usize,
    before: Vec<&'static str>,
    after: Vec<String>,
}

impl Columns {
    fn of(analysis: &Analysis<'_>) -> Self {
        let axes = analysis.answers().positions().map_or(0, |positions| positions.columns().max(2));
        let before = [
            if analysis.model().atlas().is_some() { &GAS_COLUMNS[..] } else { &[] },
            &AXES[..axes],
        ]
        .concat();
        let mut after =
            Vec::from_iter((1..=analysis.levels().len()).map(|level| format!("cluster_{level}")));
        if !after.is_empty() {
            let novelty: &[&str] =
                if analysis.task() == Task::Apply { &["novel", "novel_group"] } else { &[] };
            after.extend(["membership"].iter().chain(novelty).map(|&name| name.to_owned()));
        }
        Self { axes, before, after }
    }

    /// The cells before and after the user's, for a used row. There may be more than columns.
    fn results(&self, analysis: &Analysis<'_>, index: usize) -> [Vec<String>; 2] {
        let (answers, [mut before, mut after]) = (analysis.answers(), [Vec::new(), Vec::new()]);
        if let Some(found) = answers.descriptions().get(index) {
            before.extend([
                found.cluster.to_string(),
                found.unit.to_string(),
                rounded(found.distance),
                rounded(found.outlier_score),
            ]);
            after.extend(answers.levels().iter().map(|level| level.cluster_of(found).to_string()));
            after.push(number((found.membership * 1e3).round() / 1e3));
            if let Some(group) = answers.novel_groups().get(index) {
                after.push(u8::from(found.is_novel).to_string());
                after.extend(group.map(|group| group.to_string()));
            }
        }
        let place = answers.positions().map_or(&[][..], |positions| positions.row(index));
        before.extend((0..self.axes).map(|axis| number(place.get(axis).copied().unwrap_or(0.0))));
        [before, after]
    }

    fn lines(&self, analysis: &Analysis<'_>, rows: Range<usize>) -> Result<Vec<u8>> {
        let (source, used) = (analysis.input.source, analysis.answers().rows());
        let (mut table, mut index) =
            (csv::Writer::from_writer(Vec::new()), used.partition_point(|&row| row < rows.start));
        for row in rows {
            let is_used = used.get(index) == Some(&row);
            let [mut before, mut after] =
                if is_used { self.results(analysis, index) } else { Default::default() };
            index += usize::from(is_used);
            before.resize(self.before.len(), String::new());
            after.resize(self.after.len(), String::new());
            table.write_field(spreadsheet_safe(&source.id(row)).as_bytes())?;
            before.iter().try_for_each(|cell| table.write_field(cell))?;
            for text in source.label.iter().chain(&source.texts) {
                table.write_field(spreadsheet_safe(&text.cells[row]).as_bytes())?;
            }
            table.write_record(after)?;
        }
        table.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

pub(crate) fn rows(
    out: &mut dyn Write,
    analysis: &Analysis<'_>,
    observer: &dyn Observer,
) -> Result<()> {
    let (source, columns) = (analysis.input.source, Columns::of(analysis));
    let carried = carried_names(
        source.label.iter().chain(&source.texts).map(|text| text.name.as_str()),
        &columns.after,
    );
    let header = ["id"]
        .into_iter()
        .chain(columns.before.iter().copied())
        .chain(carried.iter().chain(&columns.after).map(String::as_str));
    let mut table = csv::Writer::from_writer(&mut *out);
    table.write_record(header.map(|name| spreadsheet_safe(name).into_owned()))?;
    table.flush()?;
    drop(table);
    for first in (0..source.rows()).step_by(BATCH) {
        let lines =
            |block: Range<usize>| columns.lines(analysis, first + block.start..first + block.end);
        for lines in observer
            .map_blocks(BATCH.min(source.rows() - first), BLOCK, lines)
            .map_err(Error::other)?
        {
            out.write_all(&lines?)?;
        }
    }
    Ok(())
}
