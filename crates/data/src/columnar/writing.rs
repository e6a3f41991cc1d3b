//! Tables as Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray, UInt64Array,
};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::error::quoted;
use crate::written::{Written, WrittenColumn};

const GROUP_ROWS: usize = 1 << 16;

/// A Parquet file that is written in runs of rows. The first run settles each column's type.
#[derive(Default)]
pub struct ParquetTable(Option<(ArrowWriter<Vec<u8>>, SchemaRef)>);

/// The cells as an array of that type, if each of them is one.
fn parsed<'a>(cells: impl Iterator<Item = &'a str>, kind: &DataType) -> Option<ArrayRef> {
    fn all<'a, T: std::str::FromStr, A: FromIterator<Option<T>>>(
        cells: impl Iterator<Item = &'a str>,
    ) -> Option<Arc<A>> {
        let parse =
            |cell: &str| if cell.is_empty() { Some(None) } else { cell.parse().ok().map(Some) };
        cells.map(parse).collect::<Option<A>>().map(Arc::new)
    }
    Some(match kind {
        DataType::Int64 => all::<i64, Int64Array>(cells)?,
        DataType::UInt64 => all::<u64, UInt64Array>(cells)?,
        DataType::Float64 => all::<f64, Float64Array>(cells)?,
        DataType::Boolean => all::<bool, BooleanArray>(cells)?,
        DataType::Utf8 => {
            Arc::new(StringArray::from_iter(cells.map(|cell| (!cell.is_empty()).then_some(cell))))
        }
        _ => return None,
    })
}

/// The narrowest type from which every cell comes back with its digits.
fn inferred<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> DataType {
    let present = cells.filter(|cell| !cell.is_empty());
    let is_whole = |cell: &str| cell.parse::<i128>().is_ok_and(|number| number.to_string() == cell);
    let is_float = |cell: &str| {
        let digits = cell.trim_start_matches('-').as_bytes();
        matches!(digits, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..])
            && (digits.len() < 16 || !is_whole(cell))
    };
    let fits = |kind: &DataType| {
        let looks_so = |cell: &str| {
            if kind.is_integer() { is_whole(cell) } else { !kind.is_floating() || is_float(cell) }
        };
        present.clone().next().is_some()
            && present.clone().all(looks_so)
            && parsed(present.clone(), kind).is_some()
    };
    [DataType::Int64, DataType::UInt64, DataType::Float64, DataType::Boolean]
        .into_iter()
        .find(fits)
        .unwrap_or(DataType::Utf8)
}

/// `settled` is the type that earlier rows gave the column.
fn array(
    column: &WrittenColumn<'_>,
    rows: usize,
    settled: Option<&DataType>,
) -> io::Result<ArrayRef> {
    let carried = match &column.cells {
        Written::Counts(counts) => {
            return Ok(Arc::new(Int64Array::from_iter(
                counts.iter().map(|count| count.map(|count| count as i64)),
            )));
        }
        Written::Numbers(numbers) => return Ok(Arc::new(Float64Array::from_iter(numbers))),
        Written::Texts(texts) => return Ok(Arc::new(StringArray::from_iter(texts))),
        Written::Carried(carried) => *carried,
    };
    let (typed, cells) = (carried.typed(), (0..rows).map(|row| carried.text(row)));
    let original =
        typed.whole(rows).filter(|whole| settled.is_none_or(|kind| kind == whole.data_type()));
    let kind = || {
        settled
            .cloned()
            .unwrap_or_else(|| if typed.is_text { DataType::Utf8 } else { inferred(cells.clone()) })
    };
    original.or_else(|| parsed(cells.clone(), &kind())).ok_or_else(|| {
        io::Error::other(format!("column {} is of type {} in the first rows, but not in later ones; give it one type, or write CSV", quoted(&column.name), kind()))
    })
}

impl ParquetTable {
    /// Adds so many rows, and writes them out.
    pub fn write(
        &mut self,
        columns: &[WrittenColumn<'_>],
        rows: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let settled =
            |index: usize| self.0.as_ref().map(|(_, schema)| schema.field(index).data_type());
        let arrays =
            columns.iter().enumerate().map(|(index, column)| array(column, rows, settled(index)));
        let arrays = arrays.collect::<io::Result<Vec<_>>>()?;
        let (writer, schema) = match &mut self.0 {
            Some(begun) => begun,
            None => {
                let fields = columns.iter().zip(&arrays).map(|(column, array)| {
                    Field::new(&column.name, array.data_type().clone(), true)
                });
                let schema = Arc::new(Schema::new(Vec::from_iter(fields)));
                let properties = WriterProperties::builder()
                    .set_compression(Compression::SNAPPY)
                    .set_created_by("gasmap".to_owned());
                self.0.insert((
                    ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties.build()))?,
                    schema,
                ))
            }
        };
        let batch = RecordBatch::try_new(schema.clone(), arrays).map_err(io::Error::other)?;
        for first in (0..rows).step_by(GROUP_ROWS) {
            writer.write(&batch.slice(first, GROUP_ROWS.min(rows - first)))?;
            writer.flush()?;
            out.write_all(&std::mem::take(writer.inner_mut()))?;
        }
        Ok(())
    }

    /// Writes the file's end.
    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        self.0.map_or(Ok(()), |(writer, _)| out.write_all(&writer.into_inner()?))
    }
}
