//! A Parquet file's bytes, for several threads, with memory asked for before a page is unpacked.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use crate::memory;

/// How many times its size a page may take once it is decoded.
const PAGE_GROWTH: usize = 3;

/// The file, from a place in it on.
#[derive(Clone)]
pub(super) struct Pages {
    file: Arc<Mutex<File>>,
    length: u64,
    position: u64,
    lacking: Arc<AtomicUsize>,
}

impl Pages {
    pub(super) fn new(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self { file: Arc::new(Mutex::new(file)), length, position: 0, lacking: Arc::default() })
    }

    /// The bytes that were asked for in vain.
    pub(super) fn lacking(&self) -> Option<usize> {
        Some(self.lacking.load(Ordering::Relaxed)).filter(|&bytes| bytes > 0)
    }

    fn require(&self, bytes: usize) -> Result<()> {
        if memory::fits(bytes) {
            return Ok(());
        }
        self.lacking.store(bytes, Ordering::Relaxed);
        Err(ParquetError::General(String::new()))
    }
}

impl Read for Pages {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

impl Length for Pages {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Pages {
    type T = BufReader<Self>;

    /// The decoder reads each page's header so. That starts with the page's type and its unpacked
    /// size, as Thrift's zigzag integers.
    fn get_read(&self, position: u64) -> Result<Self::T> {
        let mut bytes = BufReader::new(Self { position, ..self.clone() });
        if let [0x15, _, 0x15, size @ ..] = bytes.fill_buf()?
            && position + 8 < self.length
        {
            let digits = size.iter().take(5).position(|&byte| byte < 0x80).unwrap_or(0);
            let size = size
                .iter()
                .take(digits + 1)
                .rfold(0, |size, &byte| size << 7 | usize::from(byte & 0x7f));
            self.require(PAGE_GROWTH * (size / 2))?;
        }
        Ok(bytes)
    }

    fn get_bytes(&self, position: u64, length: usize) -> Result<bytes::Bytes> {
        if position.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a part lies beyond its end".to_owned()));
        }
        self.require(2 * length)?;
        let mut bytes = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
