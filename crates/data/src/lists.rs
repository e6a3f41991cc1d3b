//! Labels or ids in a file of their own.

use std::path::Path;

use numeric::Observer;

use crate::bytes::Bytes;
use crate::content::{self, Format};
use crate::error::quoted;
use crate::formulas::unguarded;
use crate::key::key;
use crate::sink::Sink;
use crate::table::{Head, Purpose, Record, is_id_name, is_label_name};
use crate::text::delimited::Sheet;
use crate::text::{Records, Text, delimiter, json};
use crate::{Error, Note, ReadOptions, Result, Source, TextColumn, arrays};

/// What an entry takes, with its copies while it is joined.
const BYTES_PER_TEXT: usize = 200;

/// A file's texts, and the ids that they belong to if it has any.
struct List {
    ids: Option<TextColumn>,
    texts: TextColumn,
    /// Its other columns.
    rest: Option<Source>,
}

impl List {
    /// The column `name` of a table, or its only one.
    fn from_table(mut table: Source, name: &str) -> Result<Self> {
        let named = if name == "id" { table.ids.take() } else { table.label.take() };
        let texts = named.or_else(|| match table.carried().len() {
            0 => table.ids.take(),
            1 => table.texts.pop().or_else(|| Some(table.numbers.pop()?.into_texts())),
            _ => None,
        });
        let texts = texts.ok_or_else(|| {
            Error::new(
                &table.path,
                format!("none of its columns is named {name:?}"),
                "rename the one that is meant",
            )
        })?;
        let is_guess =
            table.are_ids_guessed() || table.ids.as_ref().is_some_and(|ids| ids.name == texts.name);
        Ok(Self { ids: table.ids.take().filter(|_| !is_guess), texts, rest: Some(table) })
    }
}

fn column(records: &[Record], index: usize) -> Vec<String> {
    records.iter().map(|record| unguarded(record.cell(index)).into_owned()).collect()
}

/// The input's count of rows tells whether a plain list has a heading.
fn read(
    path: &Path,
    name: &str,
    input: &Source,
    options: &ReadOptions,
    observer: &dyn Observer,
) -> Result<List> {
    let (mut bytes, options) = (Bytes::open(path, observer)?, &options.for_companion());
    let text = match Format::of(&bytes.start, path)? {
        Format::Text => Text::new(bytes, path, options)?,
        Format::Array => {
            let cells = arrays::header(&mut bytes.all, path)?.read_list(&mut bytes.all, path)?;
            return Ok(List { ids: None, texts: TextColumn::new(name, cells), rest: None });
        }
        _ => {
            return List::from_table(
                Sink::whole(path, options, Purpose::Metadata, observer, |sink| {
                    content::read(bytes, path, sink)
                })?,
                name,
            );
        }
    };
    if json::is_json(&text) {
        return List::from_table(
            Sink::whole(path, options, Purpose::Metadata, observer, |sink| {
                json::read(text, path, sink)
            })?,
            name,
        );
    }
    if json::is_list(&text) {
        return Ok(List {
            ids: None,
            texts: TextColumn::new(name, json::read_list(text, path)?),
            rest: None,
        });
    }
    let delimiter = delimiter::find(&text, false);
    let is_prose = delimiter == b','
        && text.start.split(|&byte| byte == b',').skip(1).all(|rest| rest.starts_with(b" "));
    let mut records = Records::of(text.lines(path), delimiter).take(usize::MAX, path)?;
    // "Smith, J." is one entry, unless the line is a header or starts with an id.
    let is_table = |first: &Record| {
        first.cells().any(|cell| is_id_name(cell) || is_label_name(cell))
            || name != "id" && (0..input.len).any(|row| input.id(row) == first.cell(0))
    };
    if is_prose && !records.first().is_some_and(is_table) {
        records.iter_mut().for_each(|record| {
            *record = Record::new([Vec::from_iter(record.cells()).join(", ")], record.line)
        });
    }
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
        id.or(wanted).is_some() || first.cell(0).is_empty() || records.len() == input.len + 1;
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
    let ids = id.map(|id| TextColumn::new(heading(id, "id"), column(body, id)));
    let (texts, mut rest) = (TextColumn::new(heading(wanted, name), column(body, wanted)), None);
    if has_header && width > 2 {
        let others =
            Vec::from_iter((0..width).filter(|&column| column != wanted && Some(column) != id));
        let of_others = |record: &Record| {
            Record::new(others.iter().map(|&column| record.cell(column)), record.line)
        };
        let (names, body) = (
            Vec::from_iter(of_others(first).cells().map(str::to_owned)),
            Vec::from_iter(body.iter().map(of_others)),
        );
        rest = Some(Sink::whole(path, options, Purpose::Metadata, observer, |sink| {
            let head = Head::typed(&names, &body[..body.len().min(Head::SAMPLE_ROWS)], Vec::new());
            sink.begin_table(
                path,
                &Head {
                    line: Some(first.line),
                    delimiter: Some(delimiter),
                    is_guarded: true,
                    ..head
                },
            )?;
            body.iter().try_for_each(|record| sink.push(record))
        })?);
    }
    Ok(List { ids, texts, rest })
}

impl Source {
    /// Takes the ids from a list with an entry for each row, in order.
    pub(crate) fn read_ids(
        &mut self,
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        let List { texts: ids, rest, .. } = read(path, "id", self, options, observer)?;
        let rows = self.join(None, ids.cells.len(), path)?;
        self.texts.extend(self.ids.replace(ids).filter(|old| !old.name.is_empty()));
        self.carry(rest, &rows);
        Ok(())
    }

    /// Takes on a list's other columns, none of which becomes the id or the label.
    fn carry(&mut self, rest: Option<Self>, rows: &[Option<usize>]) {
        let Some(mut rest) = rest else { return };
        let is_guess = rest.are_ids_guessed();
        rest.texts.extend(
            rest.ids
                .take()
                .filter(|ids| !is_guess && !ids.name.is_empty())
                .into_iter()
                .chain(rest.label.take()),
        );
        self.adopt(&rest, rows);
    }

    /// Takes the labels from a list in the rows' order, or from a table of ids and labels. Any
    /// table serves, and `.npy` and IDX. Its other columns, and the input's own labels, are carried along.
    pub(crate) fn read_labels(
        &mut self,
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        let List { ids, texts, rest } = read(path, "label", self, options, observer)?;
        // Row numbers in the user's file would count in the order that was lost.
        if !self.ids.as_ref().is_some_and(TextColumn::are_real_ids) {
            self.check_order(path)?;
        }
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
        let label = texts.select(&others);
        // The file of ids may have brought the same labels along.
        self.texts.retain(|text| *text != label);
        self.texts.extend(self.label.replace(label));
        // A column that was no key of the join is one more to carry.
        let is_key = |ids: &TextColumn| {
            others.iter().enumerate().all(|(row, other)| {
                other.is_none_or(|other| key(&ids.cells[other]) == key(&self.id(row)))
            })
        };
        self.texts.extend(
            ids.filter(|ids| ids.are_real_ids() && !is_key(ids)).map(|ids| ids.select(&others)),
        );
        self.carry(rest, &others);
        Ok(())
    }
}
