//! What a folder holds: pictures, or the shards of one table or array.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::bytes::Bytes;
use crate::error::{preview, quoted};
use crate::sink::Sink;
use crate::{Error, Note, Result, TextColumn, content};

const PICTURES: [&str; 8] = ["png", "jpg", "jpeg", "tif", "tiff", "webp", "gif", "bmp"];
/// Where a folder has several kinds, the first is read.
const SHARDS: [&[&str]; 5] = [
    &["parquet", "pq"],
    &["arrow", "arrows", "feather", "ipc"],
    &["npy"],
    &["jsonl", "ndjson"],
    &["csv", "tsv"],
];
/// What Hive and its heirs write for a missing value in a folder's name.
const NO_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// Within the folder, with `/` on every system.
    pub(crate) name: String,
    /// In lower case, and before any `.gz`. A file without one gets its content's.
    extension: String,
}

/// A file's first bytes; none if it cannot be opened.
fn start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = std::fs::File::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    }
    start
}

impl File {
    fn new(folder: &Path, path: PathBuf) -> Self {
        let parts =
            path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
        let name = parts.collect::<Vec<_>>().join("/");
        let own = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = match own.strip_suffix(".gz").unwrap_or(&own).rsplit_once('.') {
            // Spark names JSON Lines so, but an indented object only describes the others.
            Some((_, "json")) if own.ends_with(".gz") || start(&path).starts_with(b"{\"") => {
                "jsonl".to_owned()
            }
            Some((_, extension)) => extension.to_owned(),
            None if own.starts_with('_') => String::new(),
            None => {
                let start = start(&path);
                let picture =
                    image::guess_format(&start).map_or("", |format| format.extensions_str()[0]);
                if start.starts_with(b"PAR1") { "parquet" } else { picture }.to_owned()
            }
        };
        Self { path, name, extension }
    }

    /// The folders between it and the one that was listed.
    pub(crate) fn subfolder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(subfolder, _)| subfolder)
    }

    fn is_picture(&self) -> bool {
        PICTURES.contains(&self.extension.as_str())
    }

    /// Each run of digits counts by its value, so that part-2 comes before part-10.
    fn natural_order(&self) -> Vec<(usize, Vec<u8>)> {
        let runs = self.name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let key = |run: &[u8]| match run[0].is_ascii_digit() {
            true => Vec::from_iter(run.iter().copied().skip_while(|&digit| digit == b'0')),
            false => run.to_vec(),
        };
        runs.map(|run| {
            (if run[0].is_ascii_digit() { key(run).len() } else { usize::MAX }, key(run))
        })
        .collect()
    }

    /// The folders named `column=value` on its path.
    fn partitions(&self) -> Vec<(String, String)> {
        let decoded =
            |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let folders = self.subfolder().split('/');
        let pairs = folders.filter_map(|folder| folder.split_once('='));
        pairs
            .map(|(name, value)| {
                (decoded(name), decoded(if value == NO_PARTITION { "" } else { value }))
            })
            .collect()
    }
}

/// The visible files under a folder, by name.
pub(crate) struct Folder<'a> {
    pub(crate) path: &'a Path,
    files: Vec<File>,
}

impl<'a> Folder<'a> {
    pub(crate) fn list(folder: &'a Path) -> Result<Self> {
        let visible = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && name != "__MACOSX"
        };
        let (walk, mut files) =
            (walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name(), Vec::new());
        for entry in walk.into_iter().filter_entry(visible) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                // A broken link is listed like any file that cannot be read.
                Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists())
                {
                    Some(path) => path.to_owned(),
                    None => {
                        return Err(Error::new(folder, error, "check the folder and its links"));
                    }
                },
            };
            files.push(File::new(folder, path));
        }
        Ok(Self { path: folder, files })
    }

    pub(crate) fn without(mut self, others: &[PathBuf]) -> Self {
        let others = Vec::from_iter(others.iter().filter_map(|path| path.canonicalize().ok()));
        let is_other = |file: &File| {
            others.iter().any(|other| {
                other.file_name() == file.path.file_name()
                    && file.path.canonicalize().is_ok_and(|own| own == *other)
            })
        };
        self.files.retain(|file| !is_other(file));
        self
    }

    /// The files of plain text and the others, if there are any of the first.
    pub(crate) fn documents(&self) -> Option<(Vec<&File>, Vec<&File>)> {
        let is_text = |file: &&File| ["txt", "md"].contains(&file.extension.as_str());
        Some(self.files.iter().partition::<Vec<_>, _>(is_text)).filter(|found| !found.0.is_empty())
    }

    /// The pictures, and a note on the other files.
    pub(crate) fn pictures(self) -> Result<(Vec<File>, Option<Note>)> {
        let (pictures, others): (Vec<_>, Vec<_>) =
            self.files.into_iter().partition(File::is_picture);
        if pictures.is_empty() {
            let problem =
                "it holds no pictures, and no Parquet, Arrow, .npy, JSON Lines or CSV files";
            return Err(Error::new(
                self.path,
                problem,
                "give a folder of those, or a file; .txt and .md files need `embed` text, and HEIC photos must be saved as JPEG",
            ));
        }
        let names = preview(others.iter().map(|file| quoted(&file.name)));
        let is_foreign =
            |file: &File| ["heic", "heif", "avif", "jxl", "dng"].contains(&file.extension.as_str());
        let foreign = if others.iter().any(is_foreign) {
            "; HEIC, AVIF, JPEG XL and raw photos must first be saved as JPEG"
        } else {
            ""
        };
        let note = Note::info(format!("files passed over as no pictures: {names}{foreign}"));
        Ok((pictures, (!others.is_empty()).then_some(note)))
    }

    /// The shards, if there are any. A folder with any picture was always one of pictures, and stays
    /// so unless its shards are Parquet or Arrow and outnumber them.
    pub(crate) fn shards(&self, pictures_serve: bool) -> Option<Shards<'_>> {
        let of_kind = |kind: &[&str]| {
            Vec::from_iter(self.files.iter().filter(|file| kind.contains(&file.extension.as_str())))
        };
        let mut kinds = SHARDS.map(of_kind);
        // These are the logs of a table's format, and no rows.
        kinds
            .iter_mut()
            .for_each(|files| files.retain(|file| !file.name.starts_with("_delta_log/")));
        let first = kinds.iter().position(|files| !files.is_empty())?;
        let pictures = self.files.iter().filter(|file| pictures_serve && file.is_picture()).count();
        if pictures > 0 && (first > 1 || pictures >= kinds[first].len()) {
            return None;
        }
        let mut files = std::mem::take(&mut kinds[first]);
        files.sort_by_cached_key(|file| file.natural_order());
        let is_logged = self.files.iter().any(|file| {
            file.name.starts_with("_delta_log/") || file.name.ends_with(".metadata.json")
        });
        let is_unknown = |file: &&File| {
            !SHARDS.concat().contains(&file.extension.as_str()) && !file.name.starts_with('_')
        };
        Some(Shards {
            files,
            others: kinds.concat(),
            unknown: self.files.iter().filter(is_unknown).collect(),
            is_logged,
        })
    }
}

pub(crate) struct Shards<'a> {
    files: Vec<&'a File>,
    /// Those of other kinds.
    others: Vec<&'a File>,
    /// The files that are no shards at all.
    unknown: Vec<&'a File>,
    /// Whether a log tells which of the files count.
    is_logged: bool,
}

impl Shards<'_> {
    pub(crate) fn read(self, sink: &mut Sink<'_>) -> Result<()> {
        let names = |files: &[&File]| preview(files.iter().map(|file| quoted(&file.name)));
        sink.notes.push(Note::info(format!("shards, in order: {}", names(&self.files))));
        if !self.unknown.is_empty() {
            sink.notes.push(Note::info(format!(
                "files passed over as no shards: {}",
                names(&self.unknown)
            )));
        }
        if !self.others.is_empty() {
            let text = format!(
                "files passed over as of another kind than the shards: {}",
                names(&self.others)
            );
            sink.notes.push(Note::warning(text, "keep one kind in the folder, or give a file"));
        }
        if self.is_logged {
            let text =
                "this is a Delta or Iceberg table, whose deleted and replaced rows are read too";
            sink.notes.push(Note::warning(text, "export it as plain Parquet"));
        }
        self.files.iter().try_for_each(|file| {
            sink.constants = file.partitions();
            content::read(Bytes::open(&file.path, sink.observer)?, &file.path, sink)
        })
    }
}

/// Each file's path within the folder as its id, and its subfolder as its label if any has one.
pub(crate) fn ids_and_labels<'a>(
    files: impl IntoIterator<Item = &'a File>,
) -> (Option<TextColumn>, Option<TextColumn>) {
    let (ids, labels): (Vec<_>, Vec<_>) =
        files.into_iter().map(|file| (file.name.clone(), file.subfolder().to_owned())).unzip();
    let has_labels = labels.iter().any(|label| !label.is_empty());
    (Some(TextColumn::new("file", ids)), has_labels.then(|| TextColumn::new("label", labels)))
}
