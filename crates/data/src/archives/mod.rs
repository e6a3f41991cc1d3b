//! Files of several named arrays: one gives the values, and the lists beside it are carried along.

mod tensors;
mod zipped;

use std::io::Read;
use std::path::Path;

pub(crate) use self::tensors::Tensors;
pub(crate) use self::zipped::Zip;
use crate::arrays::{Header, Kind};
use crate::error::{preview, quoted};
use crate::sink::Sink;
use crate::{Error, Note, Result, Source};

const MAX_ARRAYS: usize = 10_000;
const ID_NAMES: [&str; 9] =
    ["id", "ids", "word", "words", "vocab", "vocabulary", "tokens", "keys", "index_to_key"];
const LABEL_NAMES: [&str; 4] = ["labels", "classes", "targets", "y"];

pub(crate) trait Archive {
    fn names(&self) -> Vec<String>;

    /// An array's header, and the bytes that follow it.
    fn open(&mut self, name: &str, path: &Path) -> Result<(Header, Box<dyn Read + '_>)>;
}

/// Says which array an error is about.
pub(crate) fn in_array(name: &str) -> impl Fn(Error) -> Error {
    move |mut error| {
        error.problem = format!("in the array {}, {}", quoted(name), error.problem);
        error
    }
}

type Entry = (String, Result<Header>);

fn shown((name, header): &Entry) -> String {
    header
        .as_ref()
        .map_or_else(|_| quoted(name), |header| format!("{} {:?}", quoted(name), header.shape))
}

/// Which part of a data set an array's name says that it is.
fn split_of(name: &str) -> Option<&'static str> {
    let (name, splits) = (name.to_lowercase(), ["train", "test", "val", "valid", "validation"]);
    splits.into_iter().find(|split| name.split(['_', '-', '.']).any(|word| word == *split))
}

fn choose(entries: &[Entry], wanted: Option<&str>, path: &Path) -> Result<usize> {
    let all = preview(entries.iter().map(shown));
    if let Some(wanted) = wanted {
        let unknown = || {
            Error::new(
                path,
                format!("no array is named {}; it has {all}", quoted(wanted)),
                "check `array`",
            )
        };
        return entries.iter().position(|(name, _)| name == wanted).ok_or_else(unknown);
    }
    let has_rows = |header: &Header| {
        !matches!(header.kind, Kind::Text(_)) && header.shape.iter().skip(1).any(|&size| size > 1)
    };
    let found = Vec::from_iter(
        (0..entries.len()).filter(|&index| entries[index].1.as_ref().is_ok_and(has_rows)),
    );
    match (&found[..], entries.len()) {
        (&[only], _) => Ok(only),
        (_, 1) => Ok(0),
        (_, 0) => Err(Error::new(
            path,
            "it is an archive with no .npy arrays and no workbook",
            "unpack it, or save its data as Parquet, CSV or .npy",
        )),
        _ => Err(Error::new(
            path,
            format!("it has several arrays: {all}"),
            "choose the values with `array`",
        )),
    }
}

pub(crate) fn read(archive: &mut dyn Archive, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let names = archive.names();
    if names.len() > MAX_ARRAYS {
        return Err(Error::new(
            path,
            format!("it has more than {MAX_ARRAYS} arrays"),
            "save the rows as one array",
        ));
    }
    let with_header = |name: String| {
        let header = archive.open(&name, path).map(|(header, _)| header);
        (name, header)
    };
    let mut entries = Vec::from_iter(names.into_iter().map(with_header));
    let (name, header) = entries.remove(choose(&entries, sink.options.array.as_deref(), path)?);
    let rows = header.map_err(in_array(&name))?.shape.first().copied();
    sink.notes.push(Note::info(format!("values: the array {}", quoted(&name))));

    let (mut lists, mut others) = (Vec::new(), Vec::new());
    for entry in entries {
        match &entry.1 {
            Ok(_) if split_of(&entry.0).is_some_and(|split| split_of(&name) != Some(split)) => {
                others.push(shown(&entry))
            }
            Ok(header) if header.shape.first().copied() == rows && Some(header.count()) == rows => {
                lists.push(entry.0)
            }
            Ok(_) => others.push(shown(&entry)),
            Err(error) => {
                let text =
                    format!("the array {} is passed over, as {}", quoted(&entry.0), error.problem);
                sink.notes.push(Note::warning(text, &error.remedy));
            }
        }
    }
    if !others.is_empty() {
        sink.notes.push(Note::info(format!("arrays not used: {}", preview(others))));
    }
    if !lists.is_empty() {
        sink.beside = Some(read_lists(archive, lists, path, sink)?);
    }
    let (header, mut bytes) = archive.open(&name, path)?;
    header.read_into(&mut bytes, None, path, sink)
}

fn read_lists(
    archive: &mut dyn Archive,
    names: Vec<String>,
    path: &Path,
    sink: &Sink<'_>,
) -> Result<Source> {
    let (mut columns, mut are_texts) = (Vec::new(), Vec::new());
    for name in &names {
        let (header, mut bytes) = archive.open(name, path)?;
        columns.push(header.read_list(&mut bytes, path).map_err(in_array(name))?);
        are_texts.push(matches!(header.kind, Kind::Text(_)));
    }
    let mut options = sink.options.for_metadata();
    let given = Vec::from_iter(
        options.text_columns.iter().chain(&options.id_column).chain(&options.label_column).cloned(),
    );
    let named = |known: &[&str]| {
        names
            .iter()
            .find(|name| known.contains(&name.to_lowercase().as_str()) && !given.contains(name))
            .cloned()
    };
    options.id_column = options.id_column.or_else(|| named(&ID_NAMES));
    options.label_column = options.label_column.or_else(|| named(&LABEL_NAMES));
    sink.metadata_of(path, (&names, &columns, are_texts), &options)
}
