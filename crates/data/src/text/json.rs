//! JSON Lines, or one array of objects. An object within a row gives columns named `outer.inner`.

use std::borrow::Cow;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::decoded::Text;
use crate::limits::MAX_COLUMNS;
use crate::sink::Sink;
use crate::table::{Head, Record};
use crate::{Error, Result, memory};

const MAX_DEPTH: usize = 32;
/// Beyond the first row's. Each of them takes a cell in every row.
const MAX_NEW_KEYS: usize = 1000;
/// A lone object with more arrays has one for each row, under its id.
const MAX_LONE_LISTS: usize = 8;
const SAMPLE_BYTES: usize = 4 << 20;
const AS_RECORDS: &str =
    "give each row an object on a line of its own, as to_json(orient=\"records\", lines=True) does";

fn is_remark(line: &[u8]) -> bool {
    ["#", "//", "```"].iter().any(|mark| line.starts_with(mark.as_bytes()))
}

fn first_signs(text: &Text<'_>) -> Vec<u8> {
    let lines = text.first_lines().skip_while(|line| is_remark(line));
    lines.flatten().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect()
}

pub(crate) fn is_json(text: &Text<'_>) -> bool {
    matches!(first_signs(text)[..], [b'{', b'"'] | [b'[', b'{' | b'['])
}

/// Whether it starts as one array of strings or numbers does.
pub(crate) fn is_list(text: &Text<'_>) -> bool {
    matches!(first_signs(text)[..], [b'[', b'"' | b'-' | b'0'..=b'9'])
        && text.first_lines().filter(|line| line[0] == b'[').count() == 1
}

pub(crate) fn read_list(text: Text<'_>, path: &Path) -> Result<Vec<String>> {
    let entries: Vec<Box<RawValue>> =
        serde_json::from_reader(text.lines(path).text).map_err(|error| {
            Error::new(
                path,
                format!("it is no whole JSON array ({error})"),
                "give an entry on each line",
            )
        })?;
    let entry = |json: &str| {
        serde_json::from_str::<Option<String>>(json)
            .map_or_else(|_| json.to_owned(), Option::unwrap_or_default)
    };
    Ok(entries.iter().map(|json| entry(json.get())).collect())
}

/// Each byte outside the strings, with its place.
fn signs(json: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut is_escaped) = (false, false);
    json.bytes().enumerate().filter(move |&(_, byte)| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        !in_string
    })
}

fn is_too_deep(json: &str) -> bool {
    let mut depths = signs(json).scan(0usize, |depth, (_, byte)| {
        *depth = (*depth + usize::from(b"[{".contains(&byte)))
            .saturating_sub(b"]}".contains(&byte).into());
        Some(*depth)
    });
    json.bytes().filter(|byte| byte | 0x20 == b'{').count() > MAX_DEPTH
        && depths.any(|depth| depth > MAX_DEPTH)
}

/// Python writes `NaN` and `Infinity`, which JSON does not have.
fn mended(json: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 2] = [("NaN", "null"), ("Infinity", "1e999")];
    if !WORDS.iter().any(|(word, _)| json.contains(word)) {
        return json.into();
    }
    let (mut mended, mut done) = (String::new(), 0);
    for (at, _) in signs(json) {
        if let Some((word, proper)) =
            WORDS.iter().find(|(word, _)| json.as_bytes()[at..].starts_with(word.as_bytes()))
        {
            mended.extend([&json[done.min(at)..at], proper]);
            done = at + word.len();
        }
    }
    (mended + &json[done..]).into()
}

struct Cell {
    column: usize,
    text: String,
    is_string: bool,
}

struct Rows<'a, 'b> {
    path: &'a Path,
    sink: &'a mut Sink<'b>,
    has_lines: bool,
    names: IndexSet<String>,
    /// Set by the first row.
    most_names: usize,
    /// The rows that wait for the table to begin, or to gain columns.
    waiting: Vec<(Vec<Cell>, u64)>,
    /// How many names the table has been told of.
    told: usize,
    bytes: usize,
}

impl Rows<'_, '_> {
    fn flatten(
        &mut self,
        name: String,
        json: &str,
        cells: &mut Vec<Cell>,
    ) -> serde_json::Result<()> {
        if json.starts_with('{') {
            let fields: IndexMap<String, &RawValue> = serde_json::from_str(json)?;
            return fields.into_iter().try_for_each(|(key, value)| {
                self.flatten(
                    if name.is_empty() { key } else { format!("{name}.{key}") },
                    value.get(),
                    cells,
                )
            });
        }
        let is_string = json.starts_with('"');
        let text = match json {
            "null" => String::new(),
            _ if is_string => serde_json::from_str(json)?,
            _ => json.to_owned(),
        };
        cells.push(Cell { column: self.names.insert_full(name).0, text, is_string });
        Ok(())
    }

    /// `number` is the line, or else the row.
    fn add(&mut self, json: &str, number: u64) -> Result<()> {
        let (path, has_lines) = (self.path, self.has_lines);
        let fault = |problem: &str, remedy| match has_lines {
            true => Error::at(path, number, problem, remedy),
            false => Error::new(path, format!("in row {number} (from 0), {problem}"), remedy),
        };
        if is_too_deep(json) {
            return Err(fault(&format!("its JSON is nested over {MAX_DEPTH} deep"), "flatten it"));
        }
        if !json.starts_with(['{', '[']) {
            return Err(fault("this is no JSON object", AS_RECORDS));
        }
        let (name, mut cells) = (if json.starts_with('[') { "vector" } else { "" }, Vec::new());
        self.flatten(name.to_owned(), &mended(json), &mut cells).map_err(|error| {
            let cause = error.to_string().replace("line 1 column", "character");
            fault(&format!("this is no whole JSON object ({cause})"), AS_RECORDS)
        })?;
        self.most_names = self.most_names.min(self.names.len() + MAX_NEW_KEYS);
        if self.names.len() > self.most_names {
            let problem = format!("the rows have over {} different keys", self.most_names);
            return Err(fault(&problem, "give all rows the same keys, and save vectors as arrays"));
        }
        self.bytes += json.len();
        self.waiting.push((cells, number));
        if self.told > 0
            || self.waiting.len() >= Head::SAMPLE_ROWS
            || self.bytes > SAMPLE_BYTES && self.waiting.len() > 1
        {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<()> {
        let (waiting, width) = (std::mem::take(&mut self.waiting), self.names.len());
        memory::require(32 * width * waiting.len(), self.path)?;
        let record = |(cells, number): &(Vec<Cell>, u64)| {
            let mut texts = vec![""; width];
            cells.iter().for_each(|cell| texts[cell.column] = &cell.text);
            Record::new(texts, *number)
        };
        let records = Vec::from_iter(waiting.iter().map(record));
        if self.told < width || self.told == 0 {
            let mut kinds = vec![[false; 2]; width];
            for cell in waiting.iter().flat_map(|row| &row.0).filter(|cell| !cell.text.is_empty()) {
                kinds[cell.column][usize::from(cell.is_string)] = true;
            }
            let are_texts = kinds.iter().map(|&kinds| kinds == [false, true]).collect();
            let (names, line) = (
                Vec::from_iter(self.names.iter().cloned()),
                records.first().map(|first| first.line),
            );
            let head = Head {
                line: line.filter(|_| self.has_lines),
                ..Head::typed(&names, &records, are_texts)
            };
            self.sink.begin_table(self.path, &head)?;
            self.told = width;
        }
        records.iter().try_for_each(|record| self.sink.push(record))
    }
}

/// Hands each element of an array to a function, which may stop it.
struct Elements<F>(F);

impl<'de, F: FnMut(&str, u64) -> bool> Visitor<'de> for Elements<F> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        for row in 0.. {
            let Some(element) = elements.next_element::<Box<RawValue>>()? else { break };
            if !self.0(element.get(), row) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

pub(crate) fn read(text: Text<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let has_lines = first_signs(&text)[0] == b'{';
    let (mut lines, names, waiting) = (text.lines(path), IndexSet::new(), Vec::new());
    let mut rows =
        Rows { path, sink, has_lines, names, most_names: MAX_COLUMNS, waiting, told: 0, bytes: 0 };
    if has_lines {
        let (mut line, mut count) = (String::new(), 0);
        while lines.read(&mut line)? {
            if !is_remark(line.trim().as_bytes()) {
                rows.add(line.trim(), lines.number)?;
                count += 1;
            }
        }
        let lists =
            rows.waiting.iter().flat_map(|row| &row.0).filter(|cell| cell.text.starts_with('['));
        if count == 1
            && (lists.count() > MAX_LONE_LISTS
                || rows.names.iter().any(|name| name.ends_with(".0") || name == "data"))
        {
            return Err(Error::new(
                path,
                "it is one JSON object, which holds the rows within it",
                AS_RECORDS,
            ));
        }
    } else {
        let (mut array, mut outcome) =
            (serde_json::Deserializer::from_reader(&mut lines.text), Ok(()));
        let read = array.deserialize_seq(Elements(|json: &str, row| {
            lines.pending.set(0);
            outcome = rows.add(json, row);
            outcome.is_ok()
        }));
        outcome?;
        read.and_then(|()| array.end()).map_err(|error| match error.is_io() {
            true => Error::io(path, error.into()),
            false => Error::new(path, format!("it is no whole JSON array ({error})"), AS_RECORDS),
        })?;
    }
    rows.flush()
}
