//! From a path or a stream to a source.

use std::io::Read;
use std::path::{Path, PathBuf};

use numeric::{Observer, Unobserved};

use crate::bytes::Bytes;
use crate::cells::Triplet;
use crate::folders::Folder;
use crate::shards::Shards;
use crate::sink::Sink;
use crate::table::Purpose;
use crate::text::prose::TEXT_COLUMN;
use crate::thinning::Thinning;
use crate::{Draw, Frame, ReadOptions, Result, Seeking, Source, content, documents, images, mnist};

/// A folder is one of texts if it has more than so many for each shard or picture.
const FEW_DOCUMENTS: usize = 4;

/// What rows are read from.
pub enum Supply<'a> {
    /// A file or a folder.
    Path(&'a Path),
    /// A stream, with its name for messages.
    Stream(&'a mut dyn Read, &'a Path),
    /// Columns in memory, likewise.
    Frame(&'a Frame<'a>, &'a Path),
    /// The files of pictures, likewise. A row may lack its own.
    Pictures(&'a [Option<PathBuf>], &'a Path),
}

impl<'a> Supply<'a> {
    /// Its name in messages.
    pub fn name(&self) -> &'a Path {
        let (Self::Path(path)
        | Self::Stream(_, path)
        | Self::Frame(_, path)
        | Self::Pictures(_, path)) = self;
        path
    }

    fn fill(self, sink: &mut Sink<'_>) -> Result<()> {
        let observer = sink.observer;
        let path = match self {
            Self::Stream(bytes, name) => {
                return content::read(Bytes::new(bytes, name, observer)?, name, sink);
            }
            Self::Frame(frame, name) => return frame.read(name, sink),
            Self::Pictures(paths, name) => {
                return sink.push_whole(images::read_listed(paths, name, observer)?);
            }
            Self::Path(path) if !path.is_dir() => {
                if let Some(files) = Triplet::around(path) {
                    return files.read(path, sink);
                }
                return content::read(Bytes::open(path, observer)?, path, sink);
            }
            Self::Path(path) => path,
        };
        if mnist::FILES.iter().any(|(name, _)| mnist::find(path, name).is_some()) {
            let digits = Source::from_samples("", mnist::read_folder(path)?);
            return sink.push_whole(Source { path: path.to_owned(), ..digits });
        }
        let folder = Folder::list(path)?.without(&sink.options.companions);
        if let Some(files) = Triplet::within(&folder)? {
            return files.read(path, sink);
        }
        let options = sink.options;
        let is_sure = options.prose().is_some() || options.seeking == Seeking::Always;
        let shards = folder.shards(sink.purpose == Purpose::Data && !is_sure);
        let pictures = folder.files.iter().filter(|file| !is_sure && file.is_picture()).count();
        let rivals = pictures + shards.as_ref().map_or(0, Shards::count);
        // A few of them only describe the other files.
        let documents = folder
            .documents()
            .filter(|own| (is_sure || options.seeks()) && own.0.len() > FEW_DOCUMENTS * rivals);
        match (documents, shards) {
            (Some(files), _) => documents::read(
                path,
                files,
                options.prose().map_or(TEXT_COLUMN, |names| &names[0]),
                sink,
            ),
            (None, Some(shards)) => shards.read(sink),
            (None, None) => sink.push_whole(images::read_folder(folder, observer)?),
        }
    }

    pub(crate) fn read_for(
        self,
        purpose: Purpose,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Source> {
        Sink::whole(self.name(), options, purpose, observer, |sink| self.fill(sink))
    }

    /// All rows.
    pub fn read(self, options: &ReadOptions, observer: &dyn Observer) -> Result<Source> {
        Ok(self.read_for(Purpose::Data, options, observer)?.with_cells_as_rows(options))
    }

    /// The rows of a `draw`, whose columns are judged as if there were no others; the input's row for each; and its count of rows.
    pub(crate) fn read_drawn(
        self,
        options: &ReadOptions,
        draw: &Draw,
        observer: &dyn Observer,
    ) -> Result<(Source, Vec<usize>, usize)> {
        let mut drawn = None;
        let mut keep = |source| {
            drawn = Some(source);
            Ok(())
        };
        let mut sink = Sink::new(self.name(), options, Purpose::Data, observer, &mut keep);
        (sink.in_parts, sink.thinning) = (true, Some(Thinning::new(draw)));
        self.fill(&mut sink)?;
        sink.finish()?;
        let Thinning { mut kept, seen, .. } = sink.thinning.take().expect("it was set");
        let source = drawn.expect("a sink ends with a source or an error");
        // A last line of totals may have been left out.
        let lost = kept.drain(source.len..).count();
        Ok((source, kept, seen - lost))
    }

    /// Hands the rows to `take` in parts of a bounded size. The first part settles each column's use.
    pub(crate) fn read_in_parts(
        self,
        options: &ReadOptions,
        observer: &dyn Observer,
        take: &mut dyn FnMut(Source) -> Result<()>,
    ) -> Result<()> {
        let mut sink = Sink::new(self.name(), options, Purpose::Data, observer, take);
        sink.in_parts = true;
        self.fill(&mut sink)?;
        sink.finish()
    }
}

impl Source {
    /// Reads a table (delimited text, JSON Lines, word vectors and, with their features, Parquet, Arrow
    /// and `.xlsx`), an array (`.npy`, `.npz`, safetensors, IDX) or a sparse matrix, plain or gzipped; cells
    /// (`.h5ad`, or from Cell Ranger); or a folder of shards, of pictures, or of IDX files under MNIST's names. The content tells which.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        Supply::Path(path).read(options, &Unobserved)
    }

    /// Reads a stream as [`read`](Self::read) reads a file. `name` is for messages.
    pub fn from_reader(mut bytes: impl Read, name: &Path, options: &ReadOptions) -> Result<Self> {
        Supply::Stream(&mut bytes, name).read(options, &Unobserved)
    }
}
