//! The rows that are used, and the values that are filled in.

use std::borrow::Cow;

use data::Source;
use numeric::{Choice, ErrorKind, Values};
use preprocess::{Gaps, Sort, Variable};

use crate::notes::Notes;
use crate::wording::{counted, listed};
use crate::{Error, Result};

/// What to do where a value is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// Take it from similar rows, but leave out a row that lacks most values.
    Fill,
    /// Name the first one in an error.
    Error,
    /// Leave its row out.
    Drop,
    /// Use its column's mean.
    Mean,
}

impl Choice for Missing {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("fill", Self::Fill),
            ("error", Self::Error),
            ("drop", Self::Drop),
            ("mean", Self::Mean),
        ]
    }
}

/// What some values lack.
#[derive(Default)]
pub(crate) struct Lacking {
    /// The source's rows that are used.
    pub(crate) rows: Vec<usize>,
    /// The source's row and the column of each value that will be filled in, by row.
    pub(crate) filled: Vec<(usize, usize)>,
    /// Each a column, and a code for "not known" that it holds.
    pub(crate) codes: Vec<(usize, f64)>,
}

impl Lacking {
    /// Blanks the `gaps` in the source's `values`, and keeps only the rows that are used.
    pub(crate) fn find(
        source: &Source,
        values: &mut Cow<'_, Values>,
        variables: &[Variable],
        (gaps, missing): (&Gaps, Missing),
        notes: &mut Notes<'_>,
    ) -> Result<Self> {
        let (codes, mut rows) = (gaps.blank(values), source.readable_rows());
        // A column of categories counts once, by its last mark, which may be the one for missing cells.
        let counted_of = |own: &'_ Variable| {
            own.columns[if own.sort == Sort::Categories { own.columns.len() - 1 } else { 0 }..]
                .to_vec()
        };
        let used = Vec::from_iter(
            variables.iter().flat_map(counted_of).filter(|column| !gaps.empty.contains(column)),
        );
        let (mut cells, mut incomplete, mut dropped, mut filled) =
            (vec![0.0; values.columns()], Vec::new(), Vec::new(), Vec::new());
        let (marks, mut doubtful) = (source.features.gap_marks(), rows.clone());
        if marks.is_empty() {
            doubtful = values
                .find(f64::is_nan)
                .iter()
                .map(|own| own.0)
                .filter(|row| rows.binary_search(row).is_ok())
                .collect();
        }
        for row in doubtful {
            values.read_row(row, &mut cells);
            let lacking = used.iter().filter(|&&column| {
                cells[column].is_nan() || cells[column] == 1.0 && marks.contains(&column)
            });
            incomplete.extend(lacking.clone().min().map(|&column| (row, column)));
            match (missing, lacking.count()) {
                (Missing::Drop, 1..) => dropped.push(row),
                (Missing::Fill, count) if 2 * count > used.len() => dropped.push(row),
                _ => filled.extend(
                    (0..cells.len())
                        .filter(|&column| cells[column].is_nan())
                        .map(|column| (row, column)),
                ),
            }
        }
        let by_id = |rows: &[usize], what: &str| {
            format!(
                "{}{what}, by id: {}",
                counted(rows.len(), "row"),
                listed(rows.iter().map(|&row| source.id(row)))
            )
        };
        match missing {
            _ if incomplete.is_empty() => {}
            Missing::Error => {
                return Err(source
                    .missing_error(&incomplete, "fill it in, or set `missing` to fill or drop")
                    .into());
            }
            Missing::Drop => {
                notes.warn(format_args!("dropped {}", by_id(&dropped, " with missing values")), "")
            }
            Missing::Mean => {
                let rows = Vec::from_iter(incomplete.iter().map(|own| own.0));
                notes.warn(
                    format_args!("filled missing values with column means in {}", by_id(&rows, "")),
                    "",
                );
            }
            Missing::Fill if dropped.is_empty() => {}
            Missing::Fill => notes.warn(
                format_args!("left out {}", by_id(&dropped, " with most values missing")),
                "to fill those in too, set `missing` to mean",
            ),
        }
        rows.retain(|row| dropped.binary_search(row).is_err());
        keep(source, values, &rows)?;
        Ok(Self { rows, filled, codes })
    }
}

/// Keeps the values of `rows`, if there is memory to prepare them.
fn keep(source: &Source, values: &mut Cow<'_, Values>, rows: &[usize]) -> Result<()> {
    // One part of many may lose all its rows, and all new texts may be junk.
    if rows.is_empty() && source.embedded.is_empty() && source.first_row == 0 && source.is_last {
        let remedy = "set `missing` to mean, or choose fewer `columns`";
        return Err(Error::of_file(
            ErrorKind::BadInput,
            &source.path,
            "every row lacks values",
            remedy,
        ));
    }
    let (is_whole, is_owned) = (rows.len() == values.rows(), matches!(values, Cow::Owned(_)));
    let copied = if is_whole || is_owned { 0 } else { values.precision() };
    let narrowed = if values.precision() == 4 && (is_owned || !is_whole) { 0 } else { 4 };
    let bytes = match values.sparse() {
        Some(sparse) => 8 * sparse.entries() * usize::from(!is_owned),
        None => values.rows() * values.columns() * (copied + narrowed),
    };
    data::memory::require(32 * values.rows() + bytes, &source.path)?;
    if !is_whole {
        let all = std::mem::replace(values, Cow::Owned(numeric::Matrix::<f32>::zeros(0, 0).into()));
        *values = Cow::Owned(all.into_owned().keep_rows(rows));
    }
    Ok(())
}
