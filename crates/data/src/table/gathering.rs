//! Gathers a table's rows, from one file or from several.

use std::path::Path;

use super::head::Head;
use super::identifiers::is_code;
use super::numbers::{Numbers, is_number};
use super::record::Record;
use super::roles::{Purpose, Role, Roles, Sampled, shown_name};
use super::{amounts, free_text, vectors};
use crate::error::quoted;
use crate::formulas::unguarded;
use crate::growing::Growing;
use crate::limits::beyond_limits;
use crate::origins::Origins;
use crate::packed::Packed;
use crate::typed::Typed;
use crate::{DecimalMark, Error, LeftOut, Note, ReadOptions, Result, Seeking, Shape, Taking};

/// What a text takes beyond its characters.
pub(super) const TEXT_BYTES: usize = 48;

/// Where a column's cells stand in the file that is being read.
pub(crate) enum Cells {
    At(usize),
    Constant(String),
}

impl Cells {
    #[inline]
    fn of<'a>(&'a self, record: &'a Record) -> &'a str {
        match self {
            Self::At(index) => record.cell(*index),
            Self::Constant(text) => text,
        }
    }
}

/// What a column that is no feature ends as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Id,
    /// The id, which also stays under its own name.
    GuessedId,
    Label,
    Text,
    Numbers,
    Unused,
}

pub(crate) struct Column {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) is_text: bool,
    /// Whether it holds dates, each of which has a time for now.
    pub(crate) has_times: bool,
    pub(crate) from: Cells,
    pub(crate) cells: Packed,
    pub(crate) typed: Typed,
    /// The cells of a feature that its values do not give back, with their rows.
    pub(super) odd: Vec<(usize, String)>,
    pub(super) left_out: Option<LeftOut>,
    /// Set when the first rows are handed on.
    pub(super) settled: Option<(Use, String)>,
}

impl Column {
    pub(crate) fn is_held(&self) -> bool {
        !matches!(self.role, Role::Feature | Role::Unused)
    }
}

pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) features: Vec<(usize, Shape)>,
    pub(crate) embedded: Vec<usize>,
    pub(super) are_found: bool,
    pub(super) taking: Taking,
    pub(super) has_leftovers: bool,
    pub(super) has_header: bool,
    pub(super) purpose: Purpose,
    is_guarded: bool,
    pub(super) numbers: Numbers,
    /// Of all features but the derived ones.
    pub(crate) values: Growing,
    pub(crate) origins: Origins,
    pub(super) notes: Vec<Note>,
    row: Vec<f64>,
}

/// Each column of a file, with those that its path gives.
fn sampled<'a>(head: &'a Head<'_>, constants: &'a [(String, String)]) -> Vec<(Sampled<'a>, Cells)> {
    let indices =
        head.index_columns.max(head.names.iter().take_while(|name| name.is_empty()).count());
    let own = head.names.iter().enumerate().map(|(index, name)| {
        let cells = head.sample.iter().map(|row| row.cell(index)).collect();
        (
            Sampled { name, cells, is_text: head.is_text(index), is_index: index < indices },
            Cells::At(index),
        )
    });
    let given =
        constants.iter().filter(|(name, _)| !head.names.contains(name)).map(|(name, value)| {
            (
                Sampled { name, cells: vec![value], is_text: false, is_index: false },
                Cells::Constant(value.clone()),
            )
        });
    own.chain(given).collect()
}

impl Column {
    fn new(sampled: &Sampled<'_>, role: Role, from: Cells) -> Self {
        let (name, is_text, cells, typed) =
            (sampled.name.to_owned(), sampled.is_text, Packed::default(), Typed::default());
        Self {
            name,
            role,
            is_text,
            has_times: false,
            from,
            cells,
            typed,
            odd: Vec::new(),
            left_out: None,
            settled: None,
        }
    }
}

impl Table {
    pub(crate) fn new(
        file: &Path,
        head: &Head<'_>,
        constants: &[(String, String)],
        options: &ReadOptions,
        purpose: Purpose,
    ) -> Result<Self> {
        let (columns, places): (Vec<_>, Vec<_>) = sampled(head, constants).into_iter().unzip();
        let of_words = ReadOptions { id_column: Some("word".to_owned()), ..ReadOptions::default() };
        let options = if head.is_word_list { &of_words } else { options };
        let roles = |options: &ReadOptions, purpose| {
            Roles::new(&columns, head.has_header, options, purpose)
                .map_err(|(problem, remedy)| Error::new(file, problem, remedy).on_line(head.line))
        };
        let mut purpose = if options.embedded.is_some() { Purpose::Metadata } else { purpose };
        let mut found = roles(options, purpose)?;
        if options.seeks() && (found.are_found || options.seeking == Seeking::Always) {
            let texts = match head.is_text_list {
                true => vec![0],
                false => free_text::find(&columns, &found.of, options.seeking),
            };
            if !texts.is_empty() {
                let names = texts.iter().map(|&column| shown_name(columns[column].name, column));
                purpose = Purpose::Metadata;
                found = roles(
                    &ReadOptions { embedded: Some(names.collect()), ..options.clone() },
                    purpose,
                )?;
            } else if options.seeking == Seeking::Always {
                let problem = "none of its columns holds texts in its first rows";
                return Err(Error::new(
                    file,
                    problem,
                    "name the column in `embed`, or leave out `kind` and `model`",
                ));
            }
        }
        let Roles { of, features, are_found, has_leftovers, are_doubtful, embedded } = found;
        let mut plain = Vec::from_iter(
            features.iter().filter(|(_, shape)| *shape == Shape::Number).map(|&(column, _)| column),
        );
        // Where the values are no plain numbers, those that are carried tell the decimal mark.
        if plain.is_empty() {
            plain.extend((0..of.len()).filter(|&column| of[column] == Role::Numbers));
        }
        let cells =
            (0..head.sample.len()).flat_map(|row| plain.iter().map(move |&column| (row, column)));
        let cells = cells.filter_map(|(row, column)| columns[column].cells.get(row).copied());
        let mark =
            if head.delimiter.is_some() { options.decimal } else { Some(DecimalMark::Point) };
        let mut numbers = Numbers::new(mark, head.delimiter.unwrap_or_default(), cells);
        for (column, shape) in &features {
            if let Shape::Amount(unit) = shape {
                let amounts = columns[*column].cells.iter().filter_map(|cell| amounts::split(cell));
                numbers.settle(amounts.map(|own| own.0), amounts::has_point(unit));
            }
        }
        let notes = Vec::from_iter(are_doubtful.then(|| {
            let text = format!("the short lists in column {} are taken for the values, and the other numbers are only carried along", quoted(columns[features[0].0].name));
            Note::warning(text, "name that column in `columns` if that is right, and else in `text_columns`")
        }));
        let mut table = Self {
            columns: columns
                .iter()
                .zip(of)
                .zip(places)
                .map(|((own, role), from)| Column::new(own, role, from))
                .collect(),
            features,
            embedded,
            are_found,
            taking: if purpose == Purpose::Positions { Taking::Plain } else { options.taking },
            has_leftovers,
            has_header: head.has_header,
            purpose,
            is_guarded: head.is_guarded,
            numbers,
            values: Growing::default(),
            origins: Origins::default(),
            notes,
            row: Vec::new(),
        };
        if let Some((problem, remedy)) = beyond_limits(0, table.width().max(table.columns.len())) {
            return Err(Error::new(file, problem, remedy));
        }
        table.origins.begin(file, head.line.is_none());
        Ok(table)
    }

    /// Goes on with a file whose columns may come in another order, or be more or fewer.
    pub(crate) fn go_on(
        &mut self,
        file: &Path,
        head: &Head<'_>,
        constants: &[(String, String)],
    ) -> Result<()> {
        let refuse = |problem| {
            Err(Error::new(file, problem, "keep only the shards of one table in the folder"))
        };
        if head.has_header != self.has_header {
            return refuse("only some of the shards have a header".to_owned());
        }
        let mut found = Vec::from_iter(sampled(head, constants).into_iter().map(Some));
        for (index, column) in self.columns.iter_mut().enumerate() {
            let is_own = |other: &Option<(Sampled<'_>, Cells)>| {
                other.as_ref().is_some_and(|(other, _)| other.name == column.name)
            };
            let place = if found.get(index).is_some_and(is_own) {
                Some(index)
            } else {
                found.iter().position(is_own)
            };
            column.from = match place.and_then(|place| found[place].take()) {
                Some((_, from)) => from,
                None if column.role != Role::Feature
                    || file == self.origins.file()
                    || head.delimiter.is_none() && head.line.is_some() =>
                {
                    Cells::Constant(String::new())
                }
                None => {
                    return refuse(format!(
                        "it lacks the column {} of the shards before it",
                        quoted(&shown_name(&column.name, index))
                    ));
                }
            };
        }
        let is_settled = self.columns.iter().any(|column| column.settled.is_some());
        for (new, from) in found.into_iter().flatten() {
            let mut column =
                Column::new(&new, if is_settled { Role::Unused } else { Role::Open }, from);
            if is_settled {
                let text = format!(
                    "column {} is left out, as it first comes after many rows were written",
                    quoted(new.name)
                );
                self.notes.push(Note::warning(text, "give the first rows that column too"));
            } else {
                (0..self.rows()).try_for_each(|_| column.cells.push("", file))?;
            }
            self.columns.push(column);
        }
        self.origins.begin(file, head.line.is_none());
        Ok(())
    }

    pub(super) fn name(&self, column: usize) -> String {
        shown_name(&self.columns[column].name, column)
    }

    pub(crate) fn rows(&self) -> usize {
        self.origins.len()
    }

    /// The values of a row, but for the derived ones.
    pub(crate) fn width(&self) -> usize {
        self.features
            .iter()
            .filter(|(_, shape)| !shape.is_derived())
            .map(|(_, shape)| shape.width())
            .sum()
    }

    /// `rows` must rise.
    pub(crate) fn keep_rows(&mut self, rows: &[usize]) {
        let (count, kept) = (self.rows(), Vec::from_iter(rows.iter().copied().map(Some)));
        self.values.keep_rows(rows, self.width());
        self.origins.keep_rows(rows);
        for column in &mut self.columns {
            if column.is_held() {
                column.cells = rows.iter().map(|&row| column.cells.get(row)).collect();
            }
            column.typed = column.typed.select(count, &kept);
            column.odd.retain_mut(|own| rows.binary_search(&own.0).map(|row| own.0 = row).is_ok());
        }
    }

    pub(crate) fn text_bytes(&self) -> usize {
        self.columns.iter().map(|column| column.cells.bytes() + 8 * column.cells.len()).sum()
    }

    /// What the records would take in memory until they are prepared.
    pub(crate) fn bytes_for(&self, records: &[Record]) -> usize {
        let held = |record: &Record| {
            let bytes = |column: &Column| {
                column.from.of(record).len()
                    + if column.role == Role::Numbers { 8 } else { TEXT_BYTES }
            };
            self.columns.iter().filter(|column| column.is_held()).map(bytes).sum::<usize>()
        };
        records.len() * (8 + 12 * self.width()) + records.iter().map(held).sum::<usize>()
    }

    /// An error about a row's cell.
    pub(super) fn fault(
        &self,
        (row, column): (usize, usize),
        (what, remedy): (String, &str),
    ) -> Error {
        let header = match row == 0 && self.is_guarded && remedy.contains("`text_columns`") {
            true => "; if the line is the header, set `skip_lines`",
            false => "",
        };
        let error = self.origins.error(
            row,
            format!("column {} {what}", quoted(&self.name(column))),
            &format!("{remedy}{header}"),
        );
        error.expect("a row's origin comes before its cells").in_column(&self.name(column))
    }

    #[inline]
    fn read_number(
        &mut self,
        row: usize,
        feature: usize,
        cell: &str,
    ) -> Result<f64, (String, &'static str)> {
        let (column, shape) = &self.features[feature];
        let outcome = match (self.numbers.read(cell), shape) {
            (Ok(value), _) if !is_code(cell) => return Ok(value),
            (Err(fault), Shape::Amount(unit)) if !is_number(cell) => match amounts::split(cell) {
                Some((number, own)) if own == *unit => return self.numbers.read(&number),
                Some(_) if !self.are_found => {
                    let problem =
                        format!("holds {}, but its unit is {}", quoted(cell), quoted(unit));
                    return Err((problem, "convert it to that unit"));
                }
                _ => Err(fault),
            },
            (outcome, _) => outcome,
        };
        if self.taking == Taking::Plain || outcome.is_err() && is_number(cell) {
            return outcome;
        }
        self.columns[*column].odd.push((row, cell.to_owned()));
        Ok(outcome.unwrap_or(f64::NAN))
    }

    /// Adds the values of a feature's cell to `out`. The row's origin must be known.
    #[inline]
    pub(crate) fn read_cell(
        &mut self,
        row: usize,
        feature: usize,
        cell: &str,
        out: &mut Vec<f64>,
    ) -> Result<()> {
        let outcome = match self.features[feature].1 {
            Shape::Number | Shape::Amount(_) => {
                self.read_number(row, feature, cell).map(|value| out.push(value))
            }
            Shape::Vector(length) => read_vector(cell, length, out),
            Shape::Categories(_) | Shape::Dates(_) => Ok(()),
        };
        outcome.map_err(|fault| self.fault((row, self.features[feature].0), fault))
    }

    pub(crate) fn push(&mut self, record: &Record) -> Result<()> {
        let (row, mut values) = (self.rows(), std::mem::take(&mut self.row));
        self.origins.push(record.line)?;
        values.clear();
        for feature in 0..self.features.len() {
            match &self.columns[self.features[feature].0].from {
                &Cells::At(index) => self.read_cell(row, feature, record.cell(index), &mut values),
                Cells::Constant(text) => self.read_cell(row, feature, &text.clone(), &mut values),
            }?;
        }
        let file = self.origins.file();
        self.values.extend(&values, file)?;
        self.row = values;
        self.columns.iter_mut().filter(|column| column.is_held()).try_for_each(
            |Column { from, cells, .. }| {
                let cell = from.of(record);
                cells.push(&if self.is_guarded { unguarded(cell) } else { cell.into() }, file)
            },
        )
    }
}

fn read_vector(
    cell: &str,
    length: usize,
    out: &mut Vec<f64>,
) -> Result<(), (String, &'static str)> {
    let start = out.len();
    if vectors::is_absent(cell) {
        out.resize(start + length, f64::NAN);
        return Ok(());
    }
    vectors::read(cell, out).map_err(|fault| fault.explained())?;
    match out.len() - start {
        found if found == length => Ok(()),
        found => Err((
            format!("holds a vector of length {found}, but the others have {length}"),
            "give all vectors one length, or remove the row",
        )),
    }
}
