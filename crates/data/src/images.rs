//! Folders of pictures.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use numeric::{Matrix, Observer};

use crate::error::{preview, quoted};
use crate::folders::{File, Folder, ids_and_labels};
use crate::key::key;
use crate::memory::reserve;
use crate::shrinking::{Reduced, Thumbnail, stretch};
use crate::{Error, Note, Pictures, Result, Source};

/// A picture's values are its RGB pixels at this width and height. Saved models rely on it.
const VALUES_SIDE: usize = 24;
const COLUMNS: usize = 3 * VALUES_SIDE * VALUES_SIDE;
/// Thumbnails together are about this many pixels wide and high.
const THUMBNAILS_SIDE: f64 = 4096.0;
const NO_PICTURE: u8 = 225;

/// Thumbnails of the files, and the warnings. `keep` is handed each one's values, or `None`.
fn decode(
    files: &[Option<&File>],
    folder: &Path,
    observer: &dyn Observer,
    mut keep: impl FnMut(Option<Vec<f32>>),
) -> Result<(Pictures, Vec<Note>)> {
    let side = ((THUMBNAILS_SIDE / (files.len() as f64).sqrt()) as usize).clamp(8, 96);
    let (mut pixels, mut notes) = (Vec::new(), Vec::new());
    reserve(&mut pixels, 3 * side * side * files.len(), folder)?;
    let (reduce, mut deep) = (|picture| Reduced::new(picture, VALUES_SIDE, side), Vec::new());
    let read =
        |file: &File| crate::decoding::decode(&file.path, rayon::current_num_threads(), reduce);
    for batch in files.chunks(256) {
        let decoded =
            observer.map_blocks(batch.len(), 1, |index| batch[index.start].map(read).transpose());
        let decoded = decoded.map_err(|error| Error::of_method(folder, &error))?;
        for (file, outcome) in batch.iter().zip(decoded) {
            let outcome = outcome?;
            if let (Some(file), Some(Err(error))) = (file, &outcome) {
                let text = format!(
                    "the picture {:?} cannot be read ({})",
                    file.name,
                    error.to_string().trim()
                );
                notes.push(Note::warning(text, "replace or remove it"));
            }
            let (values, thumbnail) =
                outcome.and_then(Result::ok).map(|own| (own.values, own.thumbnail)).unzip();
            let start = pixels.len();
            match thumbnail {
                Some(Thumbnail::Bytes(bytes)) => pixels.extend(bytes),
                Some(Thumbnail::Deep(levels)) => deep.push((start, levels)),
                None => {}
            }
            pixels.resize(start + 3 * side * side, NO_PICTURE);
            keep(values);
        }
        crate::memory::require(if deep.is_empty() { 0 } else { 256 * 12 * side * side }, folder)?;
    }
    let exposure = stretch(&deep, &mut pixels);
    let paths = files.iter().map(|file| file.map(|file| file.path.clone())).collect();
    Ok((Pictures::of_files(side, pixels, paths, exposure), notes))
}

fn of_pixels(files: &[Option<&File>], folder: &Path, observer: &dyn Observer) -> Result<Source> {
    let (mut values, mut unreadable) = (Vec::new(), Vec::new());
    reserve(&mut values, files.len() * COLUMNS, folder)?;
    let (pictures, notes) = decode(files, folder, observer, |pixels| match pixels {
        Some(pixels) => values.extend(pixels),
        None => {
            unreadable.push(values.len() / COLUMNS);
            values.extend([f32::NAN; COLUMNS]);
        }
    })?;
    if unreadable.len() == files.len() {
        let first = notes.first().map_or("there are none", |note| &note.text);
        let problem = format!("none of its {} pictures can be read: {first}", files.len());
        return Err(Error::new(folder, problem, "get them again, or save them as PNG"));
    }
    let values = Matrix::new(values, files.len(), COLUMNS).expect("each file gave a row");
    Ok(Source {
        pictures: Some(pictures),
        are_pixels: true,
        notes,
        unreadable,
        ..Source::new(folder, values)
    })
}

/// A row for each picture, with its path as id and its subfolder as label.
pub(crate) fn read_folder(listed: Folder<'_>, observer: &dyn Observer) -> Result<Source> {
    let (folder, (files, others)) = (listed.path, listed.pictures()?);
    let mut source = of_pixels(&Vec::from_iter(files.iter().map(Some)), folder, observer)?;
    (source.ids, source.label) = ids_and_labels(&files);
    source.notes.splice(..0, others);
    Ok(source)
}

/// A row for each path.
pub(crate) fn read_listed(
    paths: &[Option<PathBuf>],
    name: &Path,
    observer: &dyn Observer,
) -> Result<Source> {
    let files = Vec::from_iter(paths.iter().map(|path| path.clone().map(File::alone)));
    let mut source = of_pixels(&Vec::from_iter(files.iter().map(Option::as_ref)), name, observer)?;
    let lacking = Vec::from_iter((0..paths.len()).filter(|&row| paths[row].is_none()));
    let text = format!("rows with no picture, from 0: {}", preview(lacking.iter()));
    source.notes.extend((!lacking.is_empty()).then(|| Note::warning(text, "")));
    Ok(source)
}

impl Source {
    /// Gives each row the picture that its id names: by path within the folder or by file name,
    /// with or without the extension.
    pub(crate) fn read_pictures(&mut self, folder: &Path, observer: &dyn Observer) -> Result<()> {
        let (files, _) = Folder::list(folder)?.pictures()?;
        let spellings: [fn(&str) -> &str; 4] = [|name| name, stem, base, |name| stem(base(name))];
        let indices = spellings.map(|spell| {
            let mut index: HashMap<_, Vec<&File>> = HashMap::new();
            files
                .iter()
                .for_each(|file| index.entry(key(spell(&file.name))).or_default().push(file));
            index
        });
        let find = |row: usize| {
            let id = key(&self.id(row)).replace('\\', "/");
            // An id may also be a longer path that ends within the folder.
            let mut tails =
                std::iter::successors(Some(id.as_str()), |tail| Some(tail.split_once('/')?.1));
            let found = indices.iter().find_map(|index| index.get(id.as_str()));
            match found.or_else(|| tails.find_map(|tail| indices[0].get(tail))).map(Vec::as_slice) {
                Some([first, second, ..]) => {
                    let problem = format!(
                        "the id {} fits both {:?} and {:?}",
                        quoted(&id),
                        first.name,
                        second.name
                    );
                    Err(Error::new(folder, problem, "use the whole paths as ids"))
                }
                found => Ok(found.map(|files| files[0])),
            }
        };
        let chosen: Vec<Option<&File>> = (0..self.len).map(find).collect::<Result<_>>()?;
        let lacking: Vec<usize> = (0..self.len).filter(|&row| chosen[row].is_none()).collect();
        let ids = preview(lacking.iter().map(|&row| quoted(&self.id(row))));
        let remedy = "name each picture after its row's id, which `id_column` or `ids` can give";
        if lacking.len() == self.len {
            return Err(Error::new(
                folder,
                format!("no picture has the name of an id ({ids})"),
                remedy,
            ));
        }
        let (pictures, notes) = decode(&chosen, folder, observer, drop)?;
        self.notes.extend(
            (!lacking.is_empty())
                .then(|| Note::warning(format!("ids with no picture: {ids}"), remedy)),
        );
        self.notes.extend(notes);
        self.pictures = Some(pictures);
        Ok(())
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn base(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, base)| base)
}
