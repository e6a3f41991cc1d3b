use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// The CRC-32 of all bytes, in hex. It tells whether a file is still the one that was written.
pub fn checksum(mut bytes: impl Read) -> io::Result<String> {
    let (mut sum, mut block) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
    while let count @ 1.. = bytes.read(&mut block)? {
        sum.update(&block[..count]);
    }
    Ok(format!("{:08x}", sum.finalize()))
}

/// A file that takes its name only when it is committed. A link of that name is replaced, and what
/// it points to stays as it is.
#[derive(Debug)]
pub struct StagedFile {
    file: AtomicWriteFile,
    path: PathBuf,
}

impl StagedFile {
    /// Starts an empty file, and so fails early where none can be written.
    pub fn open(path: &Path) -> Result<Self> {
        // Renaming over a device or a pipe would replace it.
        if path.exists() && !path.is_file() {
            return Err(Error::at(path)(io::Error::other("it is no plain file")));
        }
        let mut options = AtomicWriteFile::options();
        // A link's own mode lets everyone write.
        #[cfg(unix)]
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(&mut options, !path.is_symlink());
        let file = options.read(true).open(path).map_err(Error::at(path))?;
        Ok(Self { file, path: path.to_owned() })
    }

    /// A file that holds `bytes`.
    pub fn with_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::open(path)?.filled(&mut |out| out.write_all(bytes))
    }

    /// Lets `write` add to the file.
    pub fn append(
        &mut self,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, &mut self.file);
        write(&mut out).and_then(|()| out.flush()).map_err(Error::at(&self.path))
    }

    /// Writes over the first bytes, for a header that only the end can tell.
    pub fn rewrite_start(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.file.rewind().and_then(|()| self.file.write_all(bytes));
        written
            .and_then(|()| self.file.seek(SeekFrom::End(0)))
            .map(drop)
            .map_err(Error::at(&self.path))
    }

    /// Lets `write` fill the file, and brings it to the disk.
    pub fn filled(
        mut self,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self> {
        self.append(write)?;
        // Some file systems tell of a full disk only now.
        self.file.sync_all().map_err(Error::at(&self.path))?;
        Ok(self)
    }

    pub(crate) fn checksum(&mut self) -> Result<String> {
        self.file.rewind().and_then(|()| checksum(&mut self.file)).map_err(Error::at(&self.path))
    }

    /// Puts the file in place, in one step.
    pub fn commit(self) -> Result<()> {
        self.file.commit().map_err(Error::at(&self.path))
    }
}
