//! The files under a folder, and which of them are pictures or documents.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{preview, quoted};
use crate::{Error, Note, Result, TextColumn};

const PICTURES: [&str; 9] = ["png", "jpg", "jpeg", "jfif", "tif", "tiff", "webp", "gif", "bmp"];

pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// Within the folder, with `/` on every system.
    pub(crate) name: String,
    /// In lower case, and before any `.gz`. A file without one gets its content's.
    pub(crate) extension: String,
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

    /// One that is in no listed folder, and is known for a picture.
    pub(crate) fn alone(path: PathBuf) -> Self {
        Self { name: path.display().to_string(), path, extension: String::new() }
    }

    /// The folders between it and the one that was listed.
    pub(crate) fn subfolder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(subfolder, _)| subfolder)
    }

    pub(crate) fn is_picture(&self) -> bool {
        PICTURES.contains(&self.extension.as_str())
    }
}

/// The visible files under a folder, by name.
pub(crate) struct Folder<'a> {
    pub(crate) path: &'a Path,
    pub(crate) files: Vec<File>,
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

    /// The files of text and the others, if there are any of the first.
    pub(crate) fn documents(&self) -> Option<(Vec<&File>, Vec<&File>)> {
        let is_text =
            |file: &&File| ["txt", "md", "html", "htm"].contains(&file.extension.as_str());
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
                "give a folder of those, or a file; .txt and .md files are read only as texts to embed, and HEIC photos must be saved as JPEG",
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
