//! The table of rows, as CSV or Parquet.

use std::io::{self, Write};
use std::ops::Range;

use data::{Carried, Source, Written, WrittenColumn, spreadsheet_safe};
use numeric::{Choice, Observer};
use pipeline::{Analysis, Cleaning, JUNK_NAME, RowAnswer};

use crate::tally::{Tally, is_junk};
use crate::text::{number, significant};

const GAS_COLUMNS: [&str; 4] = ["cluster", "unit", "distance", "outlier_score"];
/// Of the novel rows that are in no named group.
const NOVEL_NAME: &str = "(novel, in no larger group)";
const AXES: [&str; 3] = ["x", "y", "z"];
/// Rows that one thread formats together, and that are held before they are written.
const BLOCK: usize = 1024;
const BATCH: usize = 32 * BLOCK;

/// The format of the table of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `rows.csv`.
    #[default]
    Csv,
    /// `rows.parquet`, in which the input's columns keep their types.
    #[cfg(feature = "parquet")]
    Parquet,
}

impl Choice for Format {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("csv", Self::Csv),
            #[cfg(feature = "parquet")]
            ("parquet", Self::Parquet),
        ]
    }
}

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

/// A result for each row of the input, from its place among those that are used.
fn spread<T>(analysis: &Analysis<'_>, result: impl Fn(usize) -> Option<T>) -> Vec<Option<T>> {
    let mut cells = Vec::from_iter((0..analysis.input.source.rows()).map(|_| None));
    analysis
        .answers()
        .rows()
        .iter()
        .enumerate()
        .for_each(|(index, &row)| cells[row] = result(index));
    cells
}

fn of_cleaning<'a>(analysis: &'a Analysis<'_>, cleaning: &Cleaning) -> Vec<WrittenColumn<'a>> {
    let (groups, doubts) = (cleaning.duplicate_numbers(analysis.input.rows()), &cleaning.doubts);
    let mut all =
        vec![("duplicate_group", Written::Counts(spread(analysis, |index| groups[index])))];
    if !cleaning.sample_ranks.is_empty() {
        all.push((
            "sample_rank",
            Written::Counts(spread(analysis, |index| Some(cleaning.sample_ranks[index]))),
        ));
    }
    if let Some(labels) = analysis.input.labels.as_ref().filter(|_| !doubts.is_empty()) {
        let suggested =
            spread(analysis, |index| Some(labels.names[doubts[index]?.suggested].as_str()));
        let doubt = spread(analysis, |index| Some((doubts[index]?.doubt * 1e6).round() / 1e6));
        all.extend([
            ("label_doubt", Written::Numbers(doubt)),
            ("suggested_label", Written::Texts(suggested)),
        ]);
    }
    all.into_iter().map(|(name, cells)| WrittenColumn { name: name.to_owned(), cells }).collect()
}

/// Some results come before the user's columns and the levels after them, so that a program which
/// counts columns finds the same ones under any number of levels.
pub(crate) fn columns<'a>(
    analysis: &'a Analysis<'_>,
    tally: &'a Tally,
    cleaning: Option<&Cleaning>,
) -> Vec<WrittenColumn<'a>> {
    let (source, answers) = (analysis.input.source, analysis.answers());
    let column = |name: &str, cells| WrittenColumn { name: name.to_owned(), cells };
    let counts = |of: &dyn Fn(&RowAnswer) -> usize| {
        Written::Counts(spread(analysis, |index| Some(of(&answers.row_answers()[index]))))
    };
    let clusters = |of: &dyn Fn(&RowAnswer) -> usize| {
        let own = |index: usize| Some(&answers.row_answers()[index]).filter(|row| !row.is_junk);
        Written::Counts(spread(analysis, |index| own(index).map(of)))
    };
    let numbers = |of: fn(&RowAnswer) -> f64| {
        Written::Numbers(spread(analysis, |index| Some(of(&answers.row_answers()[index]))))
    };
    let ids = match &source.ids {
        Some(ids) => Written::Carried(Carried::Texts(ids)),
        None => Written::Counts(
            (source.first_row..source.first_row + source.rows()).map(Some).collect(),
        ),
    };
    let mut before = vec![column("id", ids)];
    if analysis.model().atlas().is_some() {
        let cells = [
            clusters(&|row| row.cluster),
            counts(&|row| row.unit),
            numbers(|row| significant(row.distance)),
            numbers(|row| significant(row.outlier_score)),
        ];
        before.extend(GAS_COLUMNS.into_iter().zip(cells).map(|(name, cells)| column(name, cells)));
    }
    if let Some(places) = answers.positions() {
        let axis = |axis| {
            Written::Numbers(spread(analysis, |index| {
                Some(places.row(index).get(axis).map_or(0.0, |value| value + 0.0))
            }))
        };
        before.extend((0..places.columns().max(2)).map(|index| column(AXES[index], axis(index))));
    }
    let levels = (1..).zip(answers.levels()).filter(|_| analysis.model().keeps_rows());
    let mut after = Vec::from_iter(levels.map(|(number, level)| {
        column(&format!("cluster_{number}"), clusters(&|row| level.cluster_of(row)))
    }));
    let junk = analysis.embedded().and_then(|embedded| embedded.junk.as_ref());
    if !after.is_empty() {
        after.push(column("membership", numbers(|row| (row.membership * 1e3).round() / 1e3)));
        let mut names = spread(analysis, |index| {
            Some(match answers.novel_groups().get(index).copied().flatten() {
                Some(group) => tally.group_name(group).unwrap_or(NOVEL_NAME),
                None => &analysis.clusters()[answers.row_answers()[index].cluster].name,
            })
        });
        junk.into_iter().flatten().for_each(|&row| names[row] = Some(JUNK_NAME));
        after.push(column("cluster_name", Written::Texts(names)));
        if analysis.are_rows_new() {
            after.push(column("novel", counts(&|row| row.is_novel.into())));
            after.push(column(
                "novel_group",
                Written::Counts(spread(analysis, |index| answers.novel_groups()[index])),
            ));
        }
    }
    if junk.is_some()
        || answers.levels().iter().flat_map(|own| own.clusters()).any(|own| own.is_junk)
    {
        let marked =
            spread(analysis, |index| Some(is_junk(analysis, answers.row_answers().get(index)?)));
        let mut marks =
            Vec::from_iter(marked.into_iter().map(|own| Some(usize::from(own == Some(true)))));
        junk.into_iter().flatten().for_each(|&row| marks[row] = Some(1));
        after.push(column("junk", Written::Counts(marks)));
    }
    after.extend(cleaning.into_iter().flat_map(|own| of_cleaning(analysis, own)));
    let is_written =
        |column: &Carried<'_>| !matches!(column, Carried::Numbers(numbers) if !numbers.is_written);
    let own = Vec::from_iter(
        source.label.iter().map(Carried::Texts).chain(source.carried()).filter(is_written),
    );
    let later = Vec::from_iter(after.iter().map(|column| column.name.clone()));
    let names = carried_names(own.iter().map(|column| column.name()), &later);
    let own = names
        .into_iter()
        .zip(&own)
        .map(|(name, &cells)| WrittenColumn { name, cells: Written::Carried(cells) });
    before.into_iter().chain(own).chain(after).collect()
}

fn lines(columns: &[WrittenColumn<'_>], rows: Range<usize>) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for row in rows {
        for column in columns {
            let cell = match &column.cells {
                Written::Counts(counts) => counts[row].map(|count| count.to_string().into()),
                Written::Numbers(numbers) => numbers[row].map(|value| number(value).into()),
                Written::Texts(texts) => texts[row].map(spreadsheet_safe),
                Written::Carried(carried) => Some(spreadsheet_safe(carried.text(row))),
            };
            table.write_field(cell.unwrap_or_default().as_bytes())?;
        }
        table.write_record(None::<&[u8]>)?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// The table while its parts are written.
pub(crate) struct RowsTable {
    /// Set by the first part.
    names: Vec<String>,
    #[cfg(feature = "parquet")]
    parquet: Option<data::ParquetTable>,
}

impl RowsTable {
    #[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
    pub(crate) fn new(format: Format) -> Self {
        Self {
            names: Vec::new(),
            #[cfg(feature = "parquet")]
            parquet: (format == Format::Parquet).then(Default::default),
        }
    }

    pub(crate) fn add(
        &mut self,
        out: &mut dyn Write,
        (columns, source): (&[WrittenColumn<'_>], &Source),
        observer: &dyn Observer,
    ) -> io::Result<()> {
        let is_first = self.names.is_empty();
        if is_first {
            self.names = columns.iter().map(|column| column.name.clone()).collect();
        }
        // A column that the input and its metadata have alike is there once, which only all rows can tell.
        if !columns.iter().map(|column| &column.name).eq(&self.names) {
            return Err(io::Error::other(
                "the input and its metadata have a column of one name that is alike only in some parts; rename it in one of them",
            ));
        }
        #[cfg(feature = "parquet")]
        if let Some(table) = &mut self.parquet {
            table.write(columns, source.rows(), out)?;
            return self
                .parquet
                .take_if(|_| source.is_last)
                .map_or(Ok(()), |table| table.finish(out));
        }
        if is_first {
            let mut table = csv::Writer::from_writer(&mut *out);
            table
                .write_record(self.names.iter().map(|name| spreadsheet_safe(name).into_owned()))?;
            table.flush()?;
        }
        for first in (0..source.rows()).step_by(BATCH) {
            let lines =
                |block: Range<usize>| lines(columns, first + block.start..first + block.end);
            for lines in observer
                .map_blocks(BATCH.min(source.rows() - first), BLOCK, lines)
                .map_err(io::Error::other)?
            {
                out.write_all(&lines?)?;
            }
        }
        Ok(())
    }
}
