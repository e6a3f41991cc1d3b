//! Keeps a second run out of a folder. The system ends the lock with the process, however that ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    /// `None` if another run has it.
    pub(crate) fn take(folder: &Path) -> io::Result<Option<Self>> {
        let file = lockable(folder)?;
        // Some network file systems have no locks, and must still take results.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self(file)))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A child that another thread has just forked would else hold it a moment longer.
        let _ = self.0.unlock();
    }
}

#[cfg(not(windows))]
fn lockable(folder: &Path) -> io::Result<File> {
    File::open(folder.join("."))
}

/// Windows locks no folder.
#[cfg(windows)]
fn lockable(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    File::options()
        .append(true)
        .read(true)
        .create(true)
        .custom_flags(DELETE_ON_CLOSE)
        .open(folder.join(".gasmap.lock"))
}
