//! Streams of bytes: unpacked, and stopped when the work is cancelled.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use numeric::Observer;

use crate::{Error, Result};

const GZIP: &[u8] = b"\x1f\x8b";

/// An input's bytes, unpacked if they were gzipped.
pub(crate) struct Bytes<'a> {
    /// The first few, which `all` still holds.
    pub(crate) start: Vec<u8>,
    pub(crate) all: Box<dyn BufRead + 'a>,
    /// How many there are, where that is known beforehand.
    pub(crate) length: Option<u64>,
}

struct Cancellable<'a, R> {
    inner: R,
    path: &'a Path,
    observer: &'a dyn Observer,
}

impl<R: Read> Read for Cancellable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.observer
            .check()
            .map_err(|error| io::Error::other(Error::of_method(self.path, &error)))?;
        self.inner.read(buffer)
    }
}

impl<'a> Bytes<'a> {
    pub(crate) fn open(path: &'a Path, observer: &'a dyn Observer) -> Result<Self> {
        let file = std::fs::File::open(path).map_err(|error| Error::io(path, error))?;
        let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Self::unpacked(file, length, path, observer)
    }

    pub(crate) fn new(
        bytes: impl Read + 'a,
        path: &'a Path,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        Self::unpacked(bytes, None, path, observer)
    }

    fn unpacked(
        inner: impl Read + 'a,
        length: Option<u64>,
        path: &'a Path,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let packed = Self::peek(Cancellable { inner, path, observer }, length, path)?;
        if !packed.start.starts_with(GZIP) {
            return Ok(packed);
        }
        Self::peek(
            Cancellable { inner: MultiGzDecoder::new(packed.all), path, observer },
            None,
            path,
        )
    }

    /// A pipe may hand over the first bytes one at a time.
    fn peek(mut bytes: impl Read + 'a, length: Option<u64>, path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(8).read_to_end(&mut start).map_err(|error| Error::io(path, error))?;
        let all = BufReader::with_capacity(1 << 16, Cursor::new(start.clone()).chain(bytes));
        Ok(Self { start, all: Box::new(all), length })
    }
}
