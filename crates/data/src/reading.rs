//! From a path or a stream to a source.

use std::io::Read;
use std::path::Path;

use numeric::{Observer, Unobserved};

use crate::bytes::Bytes;
use crate::content::Content;
use crate::table::Purpose;
use crate::{ReadOptions, Result, Source, images, mnist};

impl Source {
    /// Reads delimited text, `.npy` or IDX, plain or gzipped; a folder of PNG and JPEG files; or a
    /// folder of IDX files under MNIST's names. The content tells which it is, not the name.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::read_observed(path, options, &Unobserved)
    }

    #[doc(hidden)]
    pub fn read_observed(
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Self> {
        if !path.is_dir() {
            let content = Content::new(Bytes::open(path, observer)?, path)?;
            return content.into_source(path, options, Purpose::Data);
        }
        let source = match mnist::FILES.iter().any(|(name, _)| mnist::find(path, name).is_some()) {
            true => {
                Self { path: path.to_owned(), ..Self::from_dataset("", mnist::read_folder(path)?) }
            }
            false => images::read_folder(path, observer)?,
        };
        source.with_options(options)
    }

    /// Reads a stream as [`read`](Self::read) reads a file. `name` is for messages.
    pub fn from_reader(bytes: impl Read, name: &Path, options: &ReadOptions) -> Result<Self> {
        Self::from_reader_observed(bytes, name, options, &Unobserved)
    }

    #[doc(hidden)]
    pub fn from_reader_observed(
        bytes: impl Read,
        name: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Self> {
        Content::new(Bytes::new(bytes, name, observer)?, name)?.into_source(
            name,
            options,
            Purpose::Data,
        )
    }
}
