//! Parquet files. Their row groups are decoded side by side, and taken in order.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};

use ::parquet::arrow::ProjectionMask;
use ::parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use ::parquet::basic::Compression;
use ::parquet::errors::ParquetError;
use ::parquet::file::metadata::ParquetMetaData;
use arrow_array::RecordBatch;
use arrow_schema::{DataType, FieldRef, Fields, Schema};

use super::batches::{BATCH_VALUES, Batches, is_wanted};
use super::pages::Pages;
use crate::guarded::guarded;
use crate::sink::Sink;
use crate::table::is_id_name;
use crate::{Error, Result, memory};

const WHAT: &str = "Parquet";
/// The decoded bytes that may wait to be taken, if memory has room for several times as many.
const WAITING_BYTES: usize = 160_000_000;

/// The most values in a row, on average over a row group, and the values in all.
fn sizes(metadata: &ParquetMetaData, mask: &ProjectionMask) -> [usize; 2] {
    metadata.row_groups().iter().fold([0; 2], |[width, values], group| {
        let read = group.columns().iter().enumerate().filter(|(leaf, _)| mask.leaf_included(*leaf));
        let own =
            read.fold(0usize, |sum, (_, column)| sum.saturating_add(column.num_values() as usize));
        let count = group.num_rows() as usize;
        [own.div_ceil(count.max(1)).max(width), own.saturating_add(values)]
    })
}

/// Strings as views, which are not copied, so that one long text in every row takes no memory here.
fn with_views(fields: &Fields) -> Fields {
    let viewed = |field: &FieldRef| {
        let kind = match field.data_type() {
            DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
            DataType::Binary | DataType::LargeBinary if !is_id_name(field.name()) => {
                DataType::BinaryView
            }
            DataType::Struct(inner) => DataType::Struct(with_views(inner)),
            other => other.clone(),
        };
        (**field).clone().with_data_type(kind)
    };
    fields.iter().map(viewed).collect()
}

fn load(pages: &Pages) -> Result<ArrowReaderMetadata, ParquetError> {
    let own = ArrowReaderMetadata::load(pages, ArrowReaderOptions::new())?;
    let schema = Schema::new_with_metadata(
        with_views(own.schema().fields()),
        own.schema().metadata().clone(),
    );
    let options = ArrowReaderOptions::new().with_schema(schema.into());
    Ok(ArrowReaderMetadata::try_new(own.metadata().clone(), options).unwrap_or(own))
}

struct Groups<'a> {
    path: &'a Path,
    pages: &'a Pages,
    metadata: &'a ArrowReaderMetadata,
    mask: ProjectionMask,
    batch_rows: usize,
}

/// A batch, or `None` at a group's end.
type Decoded = Result<Option<RecordBatch>>;

impl Groups<'_> {
    /// Sends the groups' batches until one fails or no more are wanted.
    fn decode(&self, groups: impl Iterator<Item = usize>, out: &SyncSender<Decoded>) -> Result<()> {
        for group in groups {
            let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
                self.pages.clone(),
                self.metadata.clone(),
            );
            let builder = builder.with_row_groups(vec![group]).with_projection(self.mask.clone());
            let mut reader =
                guarded(self.path, WHAT, || builder.with_batch_size(self.batch_rows).build())?;
            let mut left = self.metadata.metadata().row_group(group).num_rows();
            loop {
                let batch = guarded(self.path, WHAT, || reader.next().transpose())?;
                let is_end = batch.is_none();
                left =
                    left.saturating_sub(batch.as_ref().map_or(0, |batch| batch.num_rows() as i64));
                if left < 0 || is_end && left > 0 {
                    return Err(Error::damaged(
                        self.path,
                        WHAT,
                        "it does not hold the rows that it promises",
                    ));
                }
                if out.send(Ok(batch)).is_err() {
                    return Ok(());
                }
                if is_end {
                    break;
                }
            }
        }
        Ok(())
    }

    /// `waiting` is the count of batches that may wait.
    fn read(&self, waiting: usize, take: &mut dyn FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        let count = self.metadata.metadata().num_row_groups();
        let threads = rayon::current_num_threads().min(count).min(waiting);
        std::thread::scope(|scope| {
            let start = |first: usize| {
                let (out, decoded) = sync_channel(waiting / threads);
                let work = move || {
                    self.decode((first..count).step_by(threads), &out)
                        .map_err(|error| out.send(Err(error)).is_ok())
                };
                std::thread::Builder::new().spawn_scoped(scope, work).map(|_| decoded)
            };
            let queues: Vec<_> = (0..threads)
                .map(start)
                .collect::<Result<_, _>>()
                .map_err(|error| Error::io(self.path, error))?;
            for queue in queues.iter().cycle().take(count) {
                while let Some(batch) =
                    queue.recv().expect("a decoder ends each group, or sends an error")?
                {
                    take(batch)?;
                }
            }
            Ok(())
        })
    }
}

pub(crate) fn read(file: File, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let pages = &Pages::new(file).map_err(|error| Error::io(path, error))?;
    let explained = |error| pages.lacking().map_or(error, |bytes| memory::shortage(bytes, path));
    let metadata = &guarded(path, WHAT, || load(pages)).map_err(explained)?;
    let groups = metadata.metadata().row_groups();
    let mut codecs =
        groups.iter().flat_map(|group| group.columns()).map(|column| column.compression());
    if codecs.any(|codec| matches!(codec, Compression::BROTLI(_) | Compression::LZO)) {
        return Err(Error::new(
            path,
            "it is packed with Brotli or LZO",
            "save it with zstd or snappy",
        ));
    }

    let rows = groups.iter().map(|group| group.num_rows() as usize).fold(0, usize::saturating_add);
    let (mut batches, mut roots) = (Batches::new(path, metadata.schema(), rows), Vec::new());
    for (root, field) in metadata.schema().fields().iter().enumerate() {
        match matches!(field.data_type(), DataType::Struct(_))
            || is_wanted(field.name(), field.data_type(), sink.options)
        {
            true => roots.push(root),
            false => batches.left_out.push(field.name().clone()),
        }
    }
    let (mask, [width, values]) = guarded(path, WHAT, || {
        let mask = ProjectionMask::roots(metadata.parquet_schema(), roots);
        let sizes = sizes(metadata.metadata(), &mask);
        Ok::<_, ParquetError>((mask, sizes))
    })?;
    sink.expect(path, [rows, width], values.saturating_mul(4))?;
    let unpacked =
        groups.iter().map(|group| group.total_byte_size() as usize).fold(0, usize::saturating_add);
    let row_bytes = (unpacked / rows.max(1)).max(8 * width).max(1);
    let batch_rows = (8 * BATCH_VALUES / row_bytes).clamp(1, 1024);
    // Of a large input's own size, only a small share waits.
    let budget = WAITING_BYTES.min(if sink.in_parts { values } else { values / 4 });
    let has_room = memory::fits(
        values.saturating_mul(if sink.in_parts { 0 } else { 5 }).saturating_add(6 * budget),
    );
    let waiting = if has_room { 2 * budget / row_bytes / batch_rows } else { 0 };
    let groups = Groups { path, pages, metadata, mask, batch_rows };
    groups
        .read(waiting.clamp(2, 1 << 12), &mut |batch| batches.push(&batch, sink))
        .map_err(explained)
}
