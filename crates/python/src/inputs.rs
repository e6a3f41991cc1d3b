//! An array or a frame, as a data set.

use std::path::{Path, PathBuf};

use data::{Frame, FrameColumn};
use gasmap::{Dataset, Observer, Reading, Supply};
use numpy::PyReadonlyArray2;
use numpy::ndarray::ArrayView2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, NAME, View};
use crate::cells::{self, SeenCells};

/// The column that a list of texts makes.
const TEXT: &str = "text";

#[derive(FromPyObject)]
pub(crate) enum Column<'py> {
    /// A number or a vector for each row.
    Narrow(PyReadonlyArray2<'py, f32>),
    Wide(PyReadonlyArray2<'py, f64>),
    /// With whether they are categories, whatever they look like.
    Texts(Vec<String>, bool),
}

#[derive(FromPyObject)]
pub(crate) enum Input<'py> {
    Array(Array<'py>),
    AnnData(cells::Cells<'py>),
    Table { rows: usize, columns: Vec<(String, Column<'py>)> },
    Texts { texts: Vec<String> },
    Photos { paths: Vec<Option<PathBuf>> },
}

pub(crate) enum Cells<'a> {
    Narrow(ArrayView2<'a, f32>),
    Wide(ArrayView2<'a, f64>),
    Texts(&'a [String], bool),
}

/// An input as other threads may see it.
pub(crate) enum Seen<'a> {
    Array(View<'a>),
    AnnData(SeenCells<'a>),
    Table(usize, Vec<(&'a str, Cells<'a>)>),
    Texts(&'a [String]),
    Photos(&'a [Option<PathBuf>]),
}

impl Input<'_> {
    pub(crate) fn view(&self) -> PyResult<Seen<'_>> {
        let (rows, columns) = match self {
            Self::Array(values) => return values.view().map(Seen::Array),
            Self::AnnData(cells) => return cells.view().map(Seen::AnnData),
            Self::Texts { texts } => return Ok(Seen::Texts(texts)),
            Self::Photos { paths } => return Ok(Seen::Photos(paths)),
            Self::Table { rows, columns } => (*rows, columns),
        };
        let mut seen = Vec::new();
        for (name, column) in columns {
            let (cells, length) = match column {
                Column::Narrow(values) => {
                    (Cells::Narrow(values.as_array()), values.as_array().nrows())
                }
                Column::Wide(values) => (Cells::Wide(values.as_array()), values.as_array().nrows()),
                Column::Texts(texts, are_categories) => {
                    (Cells::Texts(texts, *are_categories), texts.len())
                }
            };
            if length != rows {
                return Err(PyValueError::new_err(format!(
                    "column {name:?} has {length} of {rows} rows"
                )));
            }
            seen.push((name.as_str(), cells));
        }
        Ok(Seen::Table(rows, seen))
    }
}

fn numbers<'a, T: Copy + Sync + Into<f64>>(values: ArrayView2<'a, T>) -> FrameColumn<'a> {
    FrameColumn::Numbers(Box::new(move |row, out| {
        out.extend((0..values.ncols()).map(|axis| values[[row, axis]].into()))
    }))
}

/// Reads it as the command reads a file.
fn read_table(
    rows: usize,
    columns: Vec<(&str, Cells<'_>)>,
    reading: &Reading,
    observer: &dyn Observer,
) -> gasmap::Result<Dataset> {
    let column = |cells| match cells {
        Cells::Narrow(values) => numbers(values),
        Cells::Wide(values) => numbers(values),
        Cells::Texts(texts, true) => FrameColumn::Texts(texts),
        Cells::Texts(texts, false) => FrameColumn::Cells(texts),
    };
    let columns =
        columns.into_iter().map(|(name, cells)| (name.to_owned(), column(cells))).collect();
    reading.read_supply(Supply::Frame(&Frame { rows, columns }, Path::new(NAME)), observer)
}

impl Seen<'_> {
    pub(crate) fn dataset(
        self,
        reading: &Reading,
        observer: &dyn Observer,
    ) -> gasmap::Result<Dataset> {
        match self {
            Self::Array(values) => values.dataset(0, observer),
            Self::AnnData(cells) => cells.dataset(None, observer),
            Self::Table(rows, columns) => read_table(rows, columns, reading, observer),
            Self::Texts(texts) => {
                let (columns, reading) =
                    (vec![(TEXT, Cells::Texts(texts, true))], reading.clone().embed_texts([TEXT]));
                read_table(texts.len(), columns, &reading, observer)
            }
            Self::Photos(paths) => {
                reading.read_supply(Supply::Pictures(paths, Path::new(NAME)), observer)
            }
        }
    }
}
