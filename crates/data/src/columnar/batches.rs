//! A file's batches, into the table.

use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use arrow_array::{Array, ArrayRef, Int64Array, RecordBatch, make_array};
use arrow_schema::{DataType, Schema};
use serde_json::Value;

use super::cells;
use crate::error::{preview, quoted};
use crate::sink::Sink;
use crate::table::{Cells, Head, Record, Table, is_id_name};
use crate::{Note, ReadOptions, Result, Shape};

/// The values that are decoded together. More would leave the cache.
pub(super) const BATCH_VALUES: usize = 1 << 18;

/// What pandas calls the levels of an index without a name, but for their number.
const UNNAMED: &str = "__index_level_";

/// Whether a column is read. Raw bytes are not, unless they are ids or are asked for.
pub(super) fn is_wanted(name: &str, kind: &DataType, options: &ReadOptions) -> bool {
    let mut asked =
        options.text_columns.iter().chain(&options.id_column).chain(&options.label_column);
    !cells::is_opaque(kind) || is_id_name(name) || asked.any(|other| other == name)
}

/// A struct's fields become columns named `outer.inner`.
fn flatten(name: String, array: ArrayRef, columns: &mut Vec<(String, ArrayRef)>) {
    let Some(outer) = array.as_struct_opt() else { return columns.push((name, array)) };
    for (field, inner) in outer.fields().iter().zip(outer.columns()) {
        // A missing struct has missing fields, whatever they hold.
        let masked = outer.nulls().filter(|_| inner.null_count() == 0).and_then(|nulls| {
            inner.to_data().into_builder().nulls(Some(nulls.clone())).build().ok()
        });
        flatten(
            format!("{name}.{}", field.name()),
            masked.map_or_else(|| inner.clone(), make_array),
            columns,
        );
    }
}

/// An index that pandas only describes.
struct RangeIndex {
    name: String,
    start: i64,
    step: i64,
    rows: usize,
}

fn pandas_index(schema: &Schema) -> Vec<Value> {
    let about = schema.metadata().get("pandas").and_then(|json| serde_json::from_str(json).ok());
    about.and_then(|about: Value| about["index_columns"].as_array().cloned()).unwrap_or_default()
}

impl RangeIndex {
    /// Unless it merely counts from 0.
    fn of(schema: &Schema) -> Option<Self> {
        let range = |about: &Value| {
            let [start, stop, step] = ["start", "stop", "step"].map(|key| about[key].as_i64());
            let (start, step) = (start?, step.filter(|&step| step != 0)?);
            let span = (i128::from(stop?) - i128::from(start)) * i128::from(step.signum());
            let rows = span.max(0).unsigned_abs().div_ceil(step.unsigned_abs().into());
            let name = about["name"].as_str().unwrap_or(UNNAMED).to_owned();
            Some(Self { name, start, step, rows: rows.try_into().ok()? })
        };
        let range = pandas_index(schema).iter().find_map(range);
        range.filter(|range| range.name != UNNAMED || (range.start, range.step) != (0, 1))
    }
}

pub(super) struct Batches<'a> {
    path: &'a Path,
    /// The columns that pandas keeps a frame's index in, which its CSV has first.
    index: Vec<String>,
    range: Option<RangeIndex>,
    /// The columns whose numbers are codes, such as pandas's periods.
    coded: Vec<String>,
    /// Those that are not read.
    pub(super) left_out: Vec<String>,
    rows: u64,
}

impl<'a> Batches<'a> {
    /// Whether [`new`](Self::new) needs the file's count of rows.
    pub(super) fn need_count(schema: &Schema) -> bool {
        RangeIndex::of(schema).is_some()
    }

    pub(super) fn new(path: &'a Path, schema: &Schema, file_rows: usize) -> Self {
        // A slice or a filter of a table keeps the whole one's description, which pandas discards too.
        let range = RangeIndex::of(schema).filter(|range| range.rows == file_rows);
        let stored = pandas_index(schema);
        let stored = stored.iter().filter_map(|name| Some(name.as_str()?.to_owned()));
        let coded = schema
            .fields()
            .iter()
            .filter(|field| field.extension_type_name() == Some("pandas.period"));
        Self {
            path,
            index: stored.chain(range.iter().map(|range| range.name.clone())).collect(),
            range,
            coded: coded.map(|field| field.name().clone()).collect(),
            left_out: Vec::new(),
            rows: 0,
        }
    }

    fn begin(
        &mut self,
        columns: &[(String, ArrayRef)],
        rows: usize,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let name = |(name, _): &(String, ArrayRef)| {
            if name.starts_with(UNNAMED) { String::new() } else { name.clone() }
        };
        let (names, mut sample, mut bytes) =
            (Vec::from_iter(columns.iter().map(name)), Vec::new(), 0);
        while sample.len() < rows.min(Head::SAMPLE_ROWS) && bytes < 16 * BATCH_VALUES {
            let cells = Vec::from_iter(columns.iter().map(|(_, array)| text(array, sample.len())));
            bytes += cells.iter().map(String::len).sum::<usize>();
            sample.push(Record::new(cells, 0));
        }
        let are_texts = columns
            .iter()
            .map(|(name, array)| cells::is_text(array.data_type()) || self.coded.contains(name))
            .collect();
        let index_columns = columns.iter().filter(|(name, _)| self.index.contains(name)).count();
        let is_first = !sink.has_begun();
        sink.begin_table(
            self.path,
            &Head { index_columns, ..Head::typed(&names, &sample, are_texts) },
        )?;
        if is_first {
            for (column, (_, array)) in sink.table().columns.iter_mut().zip(columns) {
                column.has_times = matches!(array.data_type(), DataType::Timestamp(..));
            }
            if !self.left_out.is_empty() {
                let names = preview(self.left_out.iter().map(|name| quoted(name)));
                sink.notes
                    .push(Note::info(format!("columns not read, as they hold raw bytes: {names}")));
            }
        }
        Ok(())
    }

    pub(super) fn push(&mut self, batch: &RecordBatch, sink: &mut Sink<'_>) -> Result<()> {
        let (mut columns, rows) = (Vec::new(), batch.num_rows());
        for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            flatten(field.name().clone(), array.clone(), &mut columns);
        }
        // The shards of one frame each count in their own way.
        if let Some(RangeIndex { name, start, step, .. }) =
            self.range.as_ref().filter(|range| range.name != UNNAMED || !sink.is_shard(self.path))
        {
            let numbers = (self.rows as i64..)
                .take(rows)
                .map(|row| start.wrapping_add(row.wrapping_mul(*step)));
            columns.push((name.clone(), Arc::new(Int64Array::from_iter_values(numbers))));
        }
        let unwanted = Vec::from_iter(
            columns
                .extract_if(.., |(name, array)| !is_wanted(name, array.data_type(), sink.options)),
        );
        columns.sort_by_key(|(name, _)| !self.index.contains(name));
        if self.rows == 0 && rows > 0 {
            self.left_out.extend(unwanted.into_iter().map(|(name, _)| name));
            self.begin(&columns, rows, sink)?;
        }
        let mut done = 0;
        while done < rows {
            sink.check()?;
            let now = sink
                .room()?
                .min(rows - done)
                .min((BATCH_VALUES / sink.table().width().max(1)).clamp(1, 1024));
            let arrays = Vec::from_iter(columns.iter().map(|(_, array)| array.slice(done, now)));
            let table = sink.table();
            (self.rows..self.rows + now as u64).try_for_each(|row| table.origins.push(row))?;
            push_values(table, &arrays, now, self.path)?;
            push_held(table, &arrays, now, self.path)?;
            (done, self.rows) = (done + now, self.rows + now as u64);
        }
        Ok(())
    }
}

fn text(array: &dyn Array, row: usize) -> String {
    let mut text = String::new();
    cells::write(array, row, false, &mut text);
    text
}

fn push_values(table: &mut Table, arrays: &[ArrayRef], rows: usize, path: &Path) -> Result<()> {
    let (first, width, mut offset) = (table.rows() - rows, table.width(), 0);
    let mut values = Vec::new();
    for feature in 0..table.features.len() {
        let (column, shape) = &table.features[feature];
        let (array, constant) = match &table.columns[*column].from {
            Cells::At(index) => (Some(&arrays[*index]), String::new()),
            Cells::Constant(text) => (None, text.clone()),
        };
        let (length, plain) = match *shape {
            Shape::Number | Shape::Amount(_) => (1, array.cloned()),
            Shape::Vector(length) => {
                (length, array.and_then(|array| cells::elements(array, length)))
            }
            Shape::Categories(_) | Shape::Dates(_) => continue,
        };
        let narrow = plain.as_ref().and_then(|plain| plain.as_primitive_opt::<Float32Type>());
        if let Some(narrow) = narrow.filter(|narrow| length == width && narrow.null_count() == 0) {
            return table.values.extend_narrow(narrow.values(), path);
        }
        let mut own = plain.and_then(|plain| cells::numbers(&plain)).unwrap_or_default();
        for row in own.len() / length..rows {
            match array
                .and_then(|array| cells::vector(array, row))
                .filter(|vector| vector.len() == length)
            {
                Some(vector) => own.extend(vector),
                None => table.read_cell(
                    first + row,
                    feature,
                    &array.map_or_else(|| constant.clone(), |array| text(array, row)),
                    &mut own,
                )?,
            }
        }
        values.resize(rows * width, 0.0);
        for (row, own) in values.chunks_mut(width).zip(own.chunks(length)) {
            row[offset..offset + length].copy_from_slice(own);
        }
        offset += length;
    }
    table.values.extend(&values, path)
}

fn push_held(table: &mut Table, arrays: &[ArrayRef], rows: usize, path: &Path) -> Result<()> {
    let mut text = String::new();
    for column in table.columns.iter_mut().filter(|column| column.is_held()) {
        let array = match &column.from {
            Cells::At(index) => &arrays[*index],
            Cells::Constant(text) => {
                (0..rows).try_for_each(|_| column.cells.push(text, path))?;
                continue;
            }
        };
        for row in 0..rows {
            text.clear();
            cells::write(array, row, false, &mut text);
            column.cells.push(&text, path)?;
        }
        // A string's text is all there is to it.
        if !cells::is_string(array.data_type()) {
            column.typed.push(array, (0..rows).map(Some));
        }
    }
    Ok(())
}
