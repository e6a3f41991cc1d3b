//! Streams of bytes: unpacked, and stopped when the work is cancelled.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use flate2::bufread::GzDecoder;
use numeric::Observer;

use crate::{Error, Result, memory};

const GZIP: &[u8] = b"\x1f\x8b";

/// An input's bytes, unpacked if they were gzipped.
pub(crate) struct Bytes<'a> {
    /// The first few, which `all` still holds.
    pub(crate) start: Vec<u8>,
    pub(crate) all: Box<dyn BufRead + 'a>,
    /// How many there are, where that is known beforehand.
    pub(crate) length: Option<u64>,
    /// Where they lie as they are.
    file: Option<File>,
}

/// A gzip file's members, one after another. Tapes and some tools pad them with zeros.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            match member.read(buffer)? {
                0 if !buffer.is_empty() => {}
                length => return Ok(length),
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let goes_on = !rest.fill_buf()?.is_empty();
            self.0 =
                self.0.take().filter(|_| goes_on).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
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
        let again = file.try_clone().ok();
        let bytes = Self::unpacked(file, length, path, observer)?;
        Ok(Self { file: bytes.length.and(again), ..bytes })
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
            Cancellable { inner: Members(Some(GzDecoder::new(packed.all))), path, observer },
            None,
            path,
        )
    }

    /// A pipe may hand over the first bytes one at a time.
    fn peek(mut bytes: impl Read + 'a, length: Option<u64>, path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(24).read_to_end(&mut start).map_err(|error| Error::io(path, error))?;
        let all = BufReader::with_capacity(1 << 16, Cursor::new(start.clone()).chain(bytes));
        Ok(Self { start, all: Box::new(all), length, file: None })
    }

    /// For a format that is read out of order. A stream goes to a temporary file, which may be held
    /// in memory, and so must fit there.
    pub(crate) fn into_file(mut self, path: &Path) -> Result<File> {
        let failed = |error| Error::io(path, error);
        let mut file = match self.file {
            Some(file) => file,
            None => {
                let (mut file, mut length) = (tempfile::tempfile().map_err(failed)?, 0);
                while let more @ 1.. =
                    io::copy(&mut (&mut self.all).take(1 << 24), &mut file).map_err(failed)?
                {
                    length += more as usize;
                    memory::require(length, path).map_err(|error| {
                        error.with_remedy("save it as a plain file, and give its path")
                    })?;
                }
                file
            }
        };
        file.rewind().map_err(failed)?;
        Ok(file)
    }
}
