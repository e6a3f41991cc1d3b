//! A folder with a text in each file, which only embedding can give values.

use std::path::Path;

use numeric::Matrix;

use crate::bytes::Bytes;
use crate::error::{preview, quoted};
use crate::folders::{File, ids_and_labels};
use crate::sink::Sink;
use crate::text::Text;
use crate::{Error, Note, Result, Source, TextColumn, memory};

fn content(file: &File, sink: &Sink<'_>) -> Result<String> {
    let (path, mut content) = (&file.path, String::new());
    sink.check()?;
    let length = path.metadata().map_err(|error| Error::io(path, error))?.len();
    memory::require(4 * length as usize, path)?;
    if length > 0 {
        let mut lines =
            Text::new(Bytes::open(path, sink.observer)?, path, sink.options)?.lines(path);
        let mut line = String::new();
        while lines.read(&mut line)? {
            content.extend([line.trim_end(), "\n"]);
        }
    }
    Ok(content.trim().to_owned())
}

/// A row for each file, with its path as id, its subfolder as label, and its text in the column `name`.
pub(crate) fn read(
    folder: &Path,
    (files, others): (Vec<&File>, Vec<&File>),
    name: &str,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let texts = files.iter().map(|file| content(file, sink)).collect::<Result<_>>()?;
    let (ids, label) = ids_and_labels(files.iter().copied());
    let passed = preview(others.iter().map(|file| quoted(&file.name)));
    sink.push_whole(Source {
        ids,
        label,
        texts: vec![TextColumn::new(name, texts)],
        embedded: vec![name.to_owned()],
        notes: Vec::from_iter(
            (!others.is_empty()).then(|| {
                Note::info(format!("files passed over as no .txt, .md or .html: {passed}"))
            }),
        ),
        ..Source::new(folder, Matrix::<f32>::zeros(files.len(), 0))
    })
}
