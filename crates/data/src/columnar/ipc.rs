//! Arrow's file format, which is Feather, and its stream format.
//!
//! The messages are fetched here, so that memory is asked for before what they claim is unpacked.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_footer_length, read_record_batch};
use arrow_ipc::{root_as_footer, root_as_message};
use arrow_schema::SchemaRef;

use super::batches::Batches;
use crate::guarded::guarded;
use crate::sink::Sink;
use crate::{Error, Result, memory};

const WHAT: &str = "Arrow";
const CONTINUATION: [u8; 4] = [0xff; 4];

/// Memory grows with what has come, since a message may promise anything.
fn fetch(bytes: &mut dyn Read, length: usize, path: &Path) -> Result<Vec<u8>> {
    let mut found = Vec::new();
    while found.len() < length {
        let more = (length - found.len()).min(found.len().max(1 << 24));
        memory::reserve(&mut found, more, path)?;
        if bytes
            .take(more as u64)
            .read_to_end(&mut found)
            .map_err(|error| Error::io(path, error))?
            < more
        {
            return Err(Error::damaged(path, WHAT, "it ends within a message"));
        }
    }
    Ok(found)
}

/// A message's description, or `None` at the mark that ends a stream.
fn description(bytes: &mut dyn Read, path: &Path) -> Result<Option<Vec<u8>>> {
    let mut length = fetch(bytes, 4, path)?;
    if length == CONTINUATION {
        length = fetch(bytes, 4, path)?;
    }
    let length = length.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
    (length > 0).then(|| fetch(bytes, length, path)).transpose()
}

/// The most that a batch takes once it is unpacked. Each packed buffer starts with its size.
fn unpacked_bytes(batch: arrow_ipc::RecordBatch<'_>, body: &[u8]) -> usize {
    let size = |buffer: &arrow_ipc::Buffer| {
        let size = body
            .get(buffer.offset() as usize..)
            .and_then(<[u8]>::first_chunk)
            .filter(|_| buffer.length() > 0);
        size.map_or(0, |&size| i64::from_le_bytes(size).max(0) as usize)
    };
    let packed = batch.compression().and(batch.buffers());
    packed.iter().flatten().map(size).fold(0, usize::saturating_add)
}

struct Messages<'a> {
    path: &'a Path,
    schema: SchemaRef,
    dictionaries: HashMap<i64, ArrayRef>,
}

impl<'a> Messages<'a> {
    fn new(schema: Option<arrow_ipc::Schema<'_>>, path: &'a Path) -> Result<Self> {
        let schema = schema.ok_or_else(|| Error::damaged(path, WHAT, "it has no schema"))?;
        let schema = Arc::new(guarded(path, WHAT, || try_fb_to_schema(schema))?);
        Ok(Self { path, schema, dictionaries: HashMap::new() })
    }

    /// Reads one message, hands any rows in it to `take`, and returns whether there was one.
    fn read(
        &mut self,
        bytes: &mut dyn Read,
        sink: &mut Sink<'_>,
        take: &mut dyn FnMut(RecordBatch, &mut Sink<'_>) -> Result<()>,
    ) -> Result<bool> {
        let path = self.path;
        let Some(description) = description(bytes, path)? else { return Ok(false) };
        let message = guarded(path, WHAT, || root_as_message(&description))?;
        let (body, version) =
            (fetch(bytes, message.bodyLength() as usize, path)?, message.version());
        let dictionary = message.header_as_dictionary_batch();
        let batch = message.header_as_record_batch().or_else(|| dictionary?.data());
        let batch = batch.ok_or_else(|| Error::damaged(path, WHAT, "a message holds no rows"))?;
        let remedy = "save it in smaller batches or as Parquet, or allow more memory";
        memory::require(unpacked_bytes(batch, &body), path)
            .map_err(|error| error.with_remedy(remedy))?;
        // Missing cells need no bytes at all.
        let cells = batch
            .nodes()
            .iter()
            .flatten()
            .map(|node| node.length() as usize)
            .fold(0, usize::saturating_add);
        let rows = batch.length() as usize;
        if dictionary.is_none() {
            sink.expect(path, [rows, cells / rows.max(1)], cells.saturating_mul(4))?;
        }
        let body = body.into();
        match dictionary {
            Some(dictionary) => guarded(path, WHAT, || {
                read_dictionary(&body, dictionary, &self.schema, &mut self.dictionaries, &version)
            })?,
            None => {
                let read = || {
                    read_record_batch(
                        &body,
                        batch,
                        self.schema.clone(),
                        &self.dictionaries,
                        None,
                        &version,
                    )
                };
                take(guarded(path, WHAT, read)?, sink)?;
            }
        }
        Ok(true)
    }
}

pub(crate) fn read_stream(bytes: &mut dyn Read, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let description = description(bytes, path)?.unwrap_or_default();
    let schema = guarded(path, WHAT, || root_as_message(&description))?.header_as_schema();
    let mut messages = Messages::new(schema, path)?;
    if !Batches::need_count(&messages.schema) {
        let mut batches = Batches::new(path, &messages.schema, 0);
        while messages.read(bytes, sink, &mut |batch, sink| batches.push(&batch, sink))? {}
        return Ok(());
    }
    // Only its end tells how many rows a stream has.
    let mut held = Vec::new();
    while messages.read(bytes, sink, &mut |batch, _| {
        held.push(batch);
        Ok(())
    })? {}
    let rows = held.iter().map(RecordBatch::num_rows).fold(0, usize::saturating_add);
    let mut batches = Batches::new(path, &messages.schema, rows);
    held.into_iter().try_for_each(|batch| batches.push(&batch, sink))
}

pub(crate) fn read_file(file: File, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let mut file = BufReader::new(file);
    let mut fetch_end = |length: usize, before: usize| {
        let found = file.seek(SeekFrom::End(-((length + before) as i64)));
        found.map_err(|_| Error::damaged(path, WHAT, "it has no footer"))?;
        fetch(&mut file, length, path)
    };
    let end = fetch_end(10, 0)?.try_into().expect("so many bytes were fetched");
    let footer = fetch_end(guarded(path, WHAT, || read_footer_length(end))?, 10)?;
    let footer = guarded(path, WHAT, || root_as_footer(&footer))?;
    let mut messages = Messages::new(footer.schema(), path)?;
    let go_to = |file: &mut BufReader<File>, block: &arrow_ipc::Block| {
        file.seek(SeekFrom::Start(block.offset() as u64)).map_err(|error| Error::io(path, error))
    };
    let mut rows = 0usize;
    for block in
        footer.recordBatches().filter(|_| Batches::need_count(&messages.schema)).iter().flatten()
    {
        go_to(&mut file, block)?;
        let description = description(&mut file, path)?.unwrap_or_default();
        let batch = guarded(path, WHAT, || root_as_message(&description))?.header_as_record_batch();
        rows = rows.saturating_add(batch.map_or(0, |batch| batch.length() as usize));
    }
    let mut batches = Batches::new(path, &messages.schema, rows);
    for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
        go_to(&mut file, block)?;
        if !messages.read(&mut file, sink, &mut |batch, sink| batches.push(&batch, sink))? {
            return Err(Error::damaged(path, WHAT, "a batch is missing"));
        }
    }
    Ok(())
}
