//! Labels or ids in a file of their own.

use std::path::Path;

use numeric::{Observer, Unobserved};

use crate::bytes::Bytes;
use crate::content::Content;
use crate::error::quoted;
use crate::formulas::unguarded;
use crate::table::{Record, Text, delimiter, is_id_name, is_label_name};
use crate::{Error, Note, ReadOptions, Result, Source, TextColumn};

/// What an entry takes, with its copies while it is joined.
const BYTES_PER_TEXT: usize = 200;

/// A file's texts, and the ids that they belong to if it has any.
struct List {
    ids: Option<TextColumn>,
    texts: TextColumn,
}

fn column(records: &[Record], index: usize) -> Vec<String> {
    records.iter().map(|record| unguarded(record.cell(index)).into_owned()).collect()
}

/// `rows` is the count that is expected, which tells whether a plain list has a heading.
fn read(
    path: &Path,
    name: &str,
    rows: usize,
    options: &ReadOptions,
    observer: &dyn Observer,
) -> Result<List> {
    let text = match Content::new(Bytes::open(path, observer)?, path)? {
        Content::Text(bytes) => Text::new(bytes, path, &options.for_companion())?,
        Content::List(cells) => return Ok(List { ids: None, texts: TextColumn::new(name, cells) }),
        Content::Array(array) if array.values.columns() == 1 => {
            crate::memory::require(BYTES_PER_TEXT * array.values.rows(), path)?;
            let cells = (0..array.values.rows()).map(|row| array.values.get(row, 0));
            let cells =
                cells.map(|value| if value.is_nan() { String::new() } else { value.to_string() });
            return Ok(List { ids: None, texts: TextColumn::new(name, cells.collect()) });
        }
        Content::Array(array) => {
            let problem = format!("its shape is {:?}", array.shape);
            return Err(Error::new(path, problem, "give one number for each row"));
        }
    };
    let delimiter = delimiter::find(&text, false);
    let records = text.records(delimiter, path).take(usize::MAX)?;
    crate::memory::require(BYTES_PER_TEXT * records.len(), path)?;
    let first = records
        .first()
        .ok_or_else(|| Error::new(path, "it is empty", "give a line for each row"))?;
    let width = first.filled_len();
    if let Some(record) = records.iter().find(|record| record.filled_len() > width) {
        let problem = format!("it has {} fields, but the first line has {width}", record.len());
        return Err(Error::at(
            path,
            record.line,
            problem,
            "put quotes around a text that has a comma",
        ));
    }
    let id = first.cells().position(|cell| cell.eq_ignore_ascii_case("id"));
    let id = id.or_else(|| first.cells().position(is_id_name));
    let wanted = if name == "id" { id } else { first.cells().position(is_label_name) };
    let has_header =
        id.or(wanted).is_some() || first.cell(0).is_empty() || records.len() == rows + 1;
    let two_columns =
        (width <= 2).then(|| if name == "id" { 0 } else { width - 1 - usize::from(id == Some(1)) });
    let wanted = wanted.or(two_columns).ok_or_else(|| {
        Error::new(
            path,
            format!("none of its {width} columns is named {name:?}"),
            "rename the one that is meant",
        )
    })?;
    let heading = |index: usize, default: &str| {
        if has_header { first.cell(index).to_owned() } else { default.to_owned() }
    };
    let body = &records[usize::from(has_header)..];
    let id = id.or((width == 2).then(|| 1 - wanted)).filter(|&id| id != wanted && name != "id");
    Ok(List {
        ids: id.map(|id| TextColumn::new(heading(id, "id"), column(body, id))),
        texts: TextColumn::new(heading(wanted, name), column(body, wanted)),
    })
}

impl Source {
    /// Takes the ids from a list with an entry for each row, in order.
    pub fn read_ids(&mut self, path: &Path, options: &ReadOptions) -> Result<()> {
        self.read_ids_observed(path, options, &Unobserved)
    }

    #[doc(hidden)]
    pub fn read_ids_observed(
        &mut self,
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        let ids = read(path, "id", self.len, options, observer)?.texts;
        self.join(None, ids.cells.len(), path)?;
        self.texts.extend(self.ids.replace(ids).filter(|old| !old.name.is_empty()));
        Ok(())
    }

    /// Takes the labels from a list in the rows' order, or from a table of ids and labels. Text,
    /// `.npy` and IDX all serve. The input's own labels, if any, are then carried as text.
    pub fn read_labels(&mut self, path: &Path, options: &ReadOptions) -> Result<()> {
        self.read_labels_observed(path, options, &Unobserved)
    }

    #[doc(hidden)]
    pub fn read_labels_observed(
        &mut self,
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        let List { ids, texts } = read(path, "label", self.len, options, observer)?;
        let others = self.join(ids.as_ref(), texts.cells.len(), path)?;
        if let Some(first) = others.iter().position(Option::is_none) {
            let (count, id) =
                (others.iter().filter(|other| other.is_none()).count(), quoted(&self.id(first)));
            let problem =
                format!("has no label for {count} of the {} rows, such as id {id}", self.len);
            let remedy = "check that both files have the same ids";
            if count == self.len {
                return Err(Error::new(path, format!("it {problem}"), remedy));
            }
            self.notes.push(Note::warning(
                format!("{} {problem}", path.file_name().unwrap_or_default().display()),
                remedy,
            ));
        }
        let cells = others
            .iter()
            .map(|other| other.map(|other| texts.cells[other].clone()).unwrap_or_default());
        self.texts.extend(self.label.replace(TextColumn::new(texts.name.clone(), cells.collect())));
        Ok(())
    }
}
