//! Binary arrays: a header in one of several formats, and then plain numbers.

pub(crate) mod elements;
mod header;
mod idx;
mod npy;
pub(crate) mod stack;

use std::io::Read;
use std::path::Path;

use self::header::header_bytes;
pub(crate) use self::header::{Header, Kind};
use crate::growing::Growing;
use crate::limits::beyond_limits;
use crate::sink::Sink;
use crate::{Error, Result, Values, memory};

/// The bytes that are decoded at a time.
const CHUNK: usize = 1 << 18;

/// The header of a `.npy` or IDX file.
pub(crate) fn header(bytes: &mut dyn Read, path: &Path) -> Result<Header> {
    let start = header_bytes(bytes, 4, path)?;
    let read = if start[0] == 0 { idx::header } else { npy::header };
    read(&mut start.chain(bytes), path)
}

/// The bytes after a header, which must be as many as it promises.
pub(crate) struct Body<'a> {
    header: &'a Header,
    bytes: &'a mut dyn Read,
    path: &'a Path,
    found: usize,
    chunk: Vec<u8>,
}

impl Body<'_> {
    fn mismatch(&self, actual: &str, remedy: &str) -> Error {
        let (shape, promised) =
            (&self.header.shape, self.header.count().saturating_mul(self.header.bytes));
        let problem =
            format!("its header's shape {shape:?} promises {promised} bytes, but {actual} follow");
        Error::new(self.path, problem, remedy)
    }

    fn fetch(&mut self, length: usize) -> Result<usize> {
        self.chunk.clear();
        let read = self.bytes.take(length as u64).read_to_end(&mut self.chunk);
        read.map_err(|error| Error::io(self.path, error))
    }

    /// Hands the next `count` elements to `visit`, a few at a time. Memory grows only with what has come.
    pub(crate) fn each(
        &mut self,
        mut count: usize,
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        while count > 0 {
            let now = count.min((CHUNK / self.header.bytes).max(1));
            let length = self.fetch(now * self.header.bytes)?;
            self.found += length;
            if length < now * self.header.bytes {
                return Err(self.mismatch(
                    &format!("only {}", self.found),
                    "the file is cut short, so get it again",
                ));
            }
            visit(&self.chunk)?;
            count -= now;
        }
        Ok(())
    }

    /// Reading on to the end also checks an archive's checksum.
    pub(crate) fn end(mut self) -> Result<()> {
        if self.fetch(1)? == 0 {
            Ok(())
        } else {
            Err(self.mismatch("more", "save a single array to the file"))
        }
    }

    fn decode_into(&mut self, count: usize, values: &mut Growing) -> Result<()> {
        let (header, path, mut narrow, mut wide) = (self.header, self.path, Vec::new(), Vec::new());
        self.each(count, |chunk| match header.is_narrow() {
            true => {
                values.extend_narrow(header.decode(chunk, |value| value as f32, &mut narrow), path)
            }
            false => values.extend(header.decode(chunk, |value| value, &mut wide), path),
        })
    }
}

impl Header {
    /// The number of elements.
    pub(crate) fn count(&self) -> usize {
        self.shape.iter().fold(1, |product: usize, &size| product.saturating_mul(size))
    }

    pub(crate) fn body<'a>(&'a self, bytes: &'a mut dyn Read, path: &'a Path) -> Body<'a> {
        Body { header: self, bytes, path, found: 0, chunk: Vec::new() }
    }

    /// The first axis by all others.
    fn sides(&self, path: &Path) -> Result<[usize; 2]> {
        let shape = &self.shape;
        match shape.split_first().filter(|_| !shape.contains(&0)) {
            Some((&rows, rest)) => Ok([
                rows,
                rest.iter().fold(1, |product: usize, &size| product.saturating_mul(size)),
            ]),
            None => {
                let problem = format!("its shape is {shape:?}, which has no rows of values");
                Err(Error::new(path, problem, "save an array with a row for each sample"))
            }
        }
    }

    fn by_shape(&self, mut error: Error) -> Error {
        error.problem = format!("by its header's shape {:?}, {}", self.shape, error.problem);
        error
    }

    /// The most that one value takes until it is prepared.
    fn bytes_in_memory(&self) -> usize {
        let (read, narrowed) = if self.is_narrow() { (4, 0) } else { (8, 4) };
        let as_picture = usize::from(self.shape.len() > 2);
        read + narrowed.max(if self.fortran_order { read } else { 0 }) + as_picture
    }

    /// Each element of an array with one column, as text with all its digits.
    pub(crate) fn read_list(&self, bytes: &mut dyn Read, path: &Path) -> Result<Vec<String>> {
        let [rows, columns] = self.sides(path)?;
        if columns != 1 {
            return Err(Error::new(
                path,
                format!("its shape is {:?}", self.shape),
                "give one entry for each row",
            ));
        }
        if let Some((problem, remedy)) = beyond_limits(rows, 1) {
            return Err(self.by_shape(Error::new(path, problem, remedy)));
        }
        // With its copies while it is joined.
        memory::require(rows * (200 + self.bytes), path).map_err(|error| self.by_shape(error))?;
        let (mut body, mut cells) = (self.body(bytes, path), Vec::new());
        body.each(rows, |chunk| {
            cells.extend(chunk.chunks(self.bytes).map(|element| self.text(element)));
            Ok(())
        })?;
        body.end().map(|()| cells)
    }

    /// The numbers of an array that is stored row after row.
    pub(crate) fn read_values(&self, bytes: &mut dyn Read, path: &Path) -> Result<Values> {
        let ([rows, columns], mut body, mut values) =
            (self.sides(path)?, self.body(bytes, path), Growing::default());
        if let Some((problem, remedy)) = beyond_limits(rows, columns) {
            return Err(self.by_shape(Error::new(path, problem, remedy)));
        }
        body.decode_into(self.count(), &mut values)?;
        body.end().map(|()| values.take(rows, columns))
    }

    /// `length` is that of the file, where it is known.
    pub(crate) fn read_into(
        &self,
        bytes: &mut dyn Read,
        length: Option<u64>,
        path: &Path,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        if let Kind::Text(_) = self.kind {
            let remedy = if self.shape.len() == 1 {
                "use it for `ids` or `labels`"
            } else {
                "save it as CSV"
            };
            return Err(Error::new(path, "it holds texts and no numbers", remedy));
        }
        // In a folder, a plain list is one row's vector.
        let is_one_row = self.shape.len() == 1 && sink.is_shard(path);
        let [rows, columns] =
            self.sides(path).map(|sides| if is_one_row { [1, sides[0]] } else { sides })?;
        // A file that is cut short is told so, however much its header promises.
        let is_whole =
            length.is_none_or(|length| length / self.bytes as u64 >= self.count() as u64);
        let needed = if is_whole { self.count().saturating_mul(self.bytes_in_memory()) } else { 0 };
        sink.expect(path, [rows, columns], needed).map_err(|error| self.by_shape(error))?;
        sink.begin_array(path, &self.shape[usize::from(!is_one_row)..])?;
        sink.stack().has_file_for_each_row &= is_one_row;

        let (mut body, mut by_column) = (self.body(bytes, path), Growing::default());
        let is_by_column = self.fortran_order && !is_one_row;
        if is_by_column {
            body.decode_into(self.count(), &mut by_column)?;
        }
        let offset = |mut column: usize| {
            self.shape[1..].iter().rev().fold(0, |offset, size| {
                let index = column % size;
                column /= size;
                offset * size + index
            })
        };
        let starts = Vec::from_iter(
            (0..columns).filter(|_| is_by_column).map(|column| offset(column) * rows),
        );
        let mut done = 0;
        while done < rows {
            sink.check()?;
            let (now, stack) =
                (sink.room()?.min(rows - done).min((16 * CHUNK).div_ceil(columns)), sink.stack());
            match is_by_column {
                true => (done..done + now).try_for_each(|row| {
                    stack.values.extend(
                        &Vec::from_iter(starts.iter().map(|start| by_column.get(start + row))),
                        path,
                    )
                })?,
                false => body.decode_into(now * columns, &mut stack.values)?,
            }
            stack.count(now)?;
            done += now;
        }
        body.end()
    }
}
