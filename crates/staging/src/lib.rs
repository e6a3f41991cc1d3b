//! Files that take their names only when they are whole, and folders that say so while they are not.
//!
//! ```
//! use gasmap_staging::StagedFile;
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("rows.csv");
//! let file = StagedFile::with_bytes(&path, b"id\n")?;
//! assert!(!path.exists());
//! file.commit()?;
//! assert_eq!(std::fs::read(&path)?, b"id\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod file;
mod folder;
mod lock;
mod paths;

pub use error::{Error, Result};
pub use file::{StagedFile, checksum};
pub use folder::{MARK, StagedFolder};
pub use paths::resolved;
