//! A table whose columns are in memory, such as a frame of pandas or Polars.

use std::path::Path;

use crate::Result;
use crate::carried::shortest;
use crate::sink::Sink;
use crate::table::{Head, Record};

/// Adds a row's number, or those of its vector, to a list. A missing one is NaN.
pub type ReadNumbers<'a> = dyn Fn(usize, &mut Vec<f64>) + Sync + 'a;

/// One column of a [`Frame`].
pub enum FrameColumn<'a> {
    /// Numbers, or vectors of one length.
    Numbers(Box<ReadNumbers<'a>>),
    /// Cells as a CSV file would hold them, which may be numbers.
    Cells(&'a [String]),
    /// Texts, however much they look like numbers.
    Texts(&'a [String]),
}

/// Named columns of one length.
pub struct Frame<'a> {
    /// The count of rows.
    pub rows: usize,
    /// Reading panics if one has fewer rows.
    pub columns: Vec<(String, FrameColumn<'a>)>,
}

impl FrameColumn<'_> {
    fn text(&self, row: usize) -> std::borrow::Cow<'_, str> {
        let mut numbers = Vec::new();
        match self {
            Self::Cells(cells) | Self::Texts(cells) => return cells[row].trim().into(),
            Self::Numbers(read) => read(row, &mut numbers),
        }
        match numbers[..] {
            [number] if number.is_nan() => "".into(),
            [number] => shortest(number).into(),
            _ => format!("{numbers:?}").into(),
        }
    }
}

impl Frame<'_> {
    pub(crate) fn read(&self, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
        let (names, columns): (Vec<String>, Vec<_>) =
            self.columns.iter().map(|(name, column)| (name.clone(), column)).unzip();
        let record = |row: usize| Record::new(columns.iter().map(|column| column.text(row)), 0);
        let sample = Vec::from_iter((0..self.rows.min(Head::SAMPLE_ROWS)).map(record));
        let are_texts =
            columns.iter().map(|column| matches!(column, FrameColumn::Texts(_))).collect();
        sink.begin_table(path, &Head::typed(&names, &sample, are_texts))?;
        let mut values = Vec::new();
        for number in 0..self.rows {
            if number % 256 == 0 {
                sink.check()?;
            }
            sink.room()?;
            let table = sink.table();
            let row = table.rows();
            table.origins.push(number as u64)?;
            values.clear();
            for feature in 0..table.features.len() {
                let ((column, shape), start) = (&table.features[feature], values.len());
                let column = columns[*column];
                match column {
                    _ if shape.is_derived() => continue,
                    FrameColumn::Numbers(read) => read(number, &mut values),
                    _ => {}
                }
                if values.len() != start + shape.width() {
                    values.truncate(start);
                    table.read_cell(row, feature, &column.text(number), &mut values)?;
                }
            }
            table.values.extend(&values, path)?;
            for (held, column) in
                table.columns.iter_mut().zip(&columns).filter(|own| own.0.is_held())
            {
                held.cells.push(&column.text(number), path)?;
            }
        }
        Ok(())
    }
}
