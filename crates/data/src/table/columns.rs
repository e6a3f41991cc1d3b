//! Gathers a table's rows, and settles what only the whole table can tell.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use numeric::Matrix;

use super::numbers::{Numbers, is_missing, is_number, is_word};
use super::records::Record;
use super::roles::{Role, Roles, shown_name};
use crate::doubts::is_total;
use crate::error::{preview, quoted};
use crate::formulas::unguarded;
use crate::limits::beyond_limits;
use crate::memory::{self, reserve};
use crate::{DecimalMark, Error, Note, Result, Source, TextColumn};

/// What a text takes beyond its characters.
const TEXT_BYTES: usize = 48;

pub(super) struct Columns<'a> {
    path: &'a Path,
    names: &'a [String],
    roles: Roles,
    numbers: Numbers,
    values: Vec<f64>,
    /// By column.
    texts: BTreeMap<usize, Vec<String>>,
    lines: Vec<u64>,
    notes: Vec<Note>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(path: &'a Path, names: &'a [String], roles: Roles, numbers: Numbers) -> Self {
        let kept = (0..names.len())
            .filter(|&column| !matches!(roles.of[column], Role::Feature | Role::Unused));
        let texts = kept.map(|column| (column, Vec::new())).collect();
        Self {
            path,
            names,
            roles,
            numbers,
            values: Vec::new(),
            texts,
            lines: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn name(&self, column: usize) -> String {
        shown_name(self.names, column)
    }

    #[inline]
    fn number(&mut self, text: &str, column: usize, line: u64) -> Result<f64> {
        self.numbers.read(text).map_err(|(what, remedy)| {
            let header = if self.lines.is_empty() {
                "; if the line holds units, remove it; if it is the header, set `skip_lines`"
            } else {
                ""
            };
            let problem = format!("column {} {what}", quoted(&self.name(column)));
            Error::at(self.path, line, problem, &format!("{remedy}{header}"))
                .in_column(&self.name(column))
        })
    }

    /// What the records would take in memory until they are prepared.
    pub(super) fn bytes_for(&self, records: &[Record]) -> usize {
        let texts = |record: &Record| {
            self.texts.keys().map(|&column| TEXT_BYTES + record.cell(column).len()).sum::<usize>()
        };
        records.iter().map(|record| 8 + 12 * self.roles.features.len() + texts(record)).sum()
    }

    pub(super) fn push(&mut self, record: &Record) -> Result<()> {
        if let Some((problem, remedy)) = beyond_limits(self.lines.len() + 1, 0) {
            return Err(Error::new(self.path, problem, remedy));
        }
        reserve(&mut self.values, self.roles.features.len(), self.path)?;
        for index in 0..self.roles.features.len() {
            let column = self.roles.features[index];
            let value = self.number(record.cell(column), column, record.line)?;
            self.values.push(value);
        }
        for (&column, cells) in &mut self.texts {
            reserve(cells, 1, self.path)?;
            cells.push(unguarded(record.cell(column)).into_owned());
        }
        reserve(&mut self.lines, 1, self.path)?;
        self.lines.push(record.line);
        Ok(())
    }

    /// Makes features of the open columns in which numbers prevail after all.
    fn promote(&mut self) -> Result<()> {
        let open = (0..self.names.len()).filter(|&column| self.roles.of[column] == Role::Open);
        let numeric = |column: &usize| {
            let count = |test: fn(&str) -> bool| {
                self.texts[column].iter().filter(|cell| test(cell)).count()
            };
            let numbers = count(is_number);
            numbers > 0 && numbers >= count(is_word)
        };
        let late: Vec<usize> = open.filter(numeric).collect();
        if late.is_empty() {
            return Ok(());
        }
        let early = std::mem::take(&mut self.values);
        reserve(&mut self.values, early.len() + late.len() * self.lines.len(), self.path)?;
        let mut early = early.into_iter();
        let mut cells: BTreeMap<usize, _> =
            late.iter().filter_map(|column| self.texts.remove_entry(column)).collect();
        self.roles.features.extend(late);
        self.roles.features.sort_unstable();
        for row in 0..self.lines.len() {
            for index in 0..self.roles.features.len() {
                let column = self.roles.features[index];
                let value = match cells.get_mut(&column) {
                    Some(cells) => Some(self.number(&cells[row], column, self.lines[row])?),
                    None => early.next(),
                };
                self.values.extend(value);
            }
        }
        Ok(())
    }

    /// A last line that calls itself a total, and is one in some column, is no sample.
    fn drop_total(&mut self) {
        let (width, last) = (self.roles.features.len(), self.lines.len() - 1);
        let says_total = |cells: &Vec<String>| {
            matches!(
                cells[last].to_lowercase().trim_end_matches(':'),
                "total" | "totals" | "grand total" | "sum"
            )
        };
        let adds_up =
            |column: usize| is_total(self.values[column..].iter().copied().step_by(width));
        if self.texts.values().any(says_total) && (0..width).any(adds_up) {
            let text = format!(
                "line {} holds the totals of the others, and is left out",
                self.lines[last]
            );
            self.notes.push(Note::warning(text, "remove it"));
            self.values.truncate(last * width);
            self.lines.pop();
            self.texts.values_mut().for_each(|cells| cells.truncate(last));
        }
    }

    /// The column of ids: the one given, `id`, a unique one named like it, a unique first column of
    /// text, or an index.
    fn choose_id(&self) -> Option<usize> {
        let unique = |column: usize| {
            let mut seen = HashSet::new();
            self.texts[&column].iter().all(|cell| !cell.is_empty() && seen.insert(cell))
        };
        let first_named = self.names.iter().position(|name| !name.is_empty());
        let rank = |column: usize| match self.roles.of[column] {
            Role::Id => Some(0),
            Role::Key if self.names[column].eq_ignore_ascii_case("id") => Some(1),
            Role::Key if self.is_counter(column) => Some(4),
            Role::Key => unique(column).then_some(2),
            Role::Open | Role::Text if Some(column) == first_named => unique(column).then_some(3),
            _ => None,
        };
        self.texts
            .keys()
            .filter_map(|&column| Some((rank(column)?, column)))
            .min()
            .map(|(_, column)| column)
    }

    /// Whether a column only numbers the rows, under no name of the user's.
    fn is_counter(&self, column: usize) -> bool {
        self.roles.of[column] == Role::Key
            && !super::names::is_id_name(&self.names[column])
            && TextColumn::new("", self.texts[&column].clone()).counts_rows()
    }

    pub(super) fn finish(mut self) -> Result<Source> {
        if self.lines.is_empty() {
            return Err(Error::new(
                self.path,
                "it has a header but no rows",
                "give it rows of numbers",
            ));
        }
        // A column of ids or labels is copied and indexed.
        let copied = |cells: &Vec<String>| {
            cells.iter().map(|cell| 2 * (TEXT_BYTES + cell.len().min(200))).sum()
        };
        memory::require(self.texts.values().map(copied).max().unwrap_or(0), self.path)?;
        self.promote()?;
        if self.roles.features.is_empty() {
            let names = preview((0..self.names.len()).map(|column| quoted(&self.name(column))));
            let remedy = "check `delimiter`, or name ids or labels that are values in `columns`";
            return Err(Error::new(
                self.path,
                format!("none of its columns ({names}) holds values"),
                remedy,
            ));
        }
        self.drop_total();
        if self.numbers.mark() == Some(DecimalMark::Comma) {
            self.notes.push(Note::info("numbers have a decimal comma"));
        }
        let id = self.choose_id();
        let (mut ids, mut label, mut texts) = (None, None, Vec::new());
        let mut unused: Vec<usize> =
            (0..self.names.len()).filter(|&column| self.roles.of[column] == Role::Unused).collect();
        let counters: Vec<usize> =
            self.texts.keys().copied().filter(|&column| self.is_counter(column)).collect();
        for (column, cells) in std::mem::take(&mut self.texts) {
            let role = self.roles.of[column];
            let unnamed =
                counters.contains(&column) || Some(column) == id && self.names[column].is_empty();
            let text =
                TextColumn::new(if unnamed { String::new() } else { self.name(column) }, cells);
            match role {
                Role::Label => label = Some(text),
                Role::Id | Role::Key if Some(column) == id => ids = Some(text),
                // This id is a guess, so the column also keeps its own name.
                _ if Some(column) == id => {
                    ids = Some(text.clone());
                    texts.push(text);
                }
                _ if unnamed
                    || role == Role::Open && text.cells.iter().all(|cell| is_missing(cell)) =>
                {
                    unused.push(column)
                }
                _ => {
                    self.notes.extend(
                        (role == Role::Open).then(|| super::near_numbers::warning(&text)).flatten(),
                    );
                    texts.push(text);
                }
            }
        }
        if !unused.is_empty() {
            unused.sort_unstable();
            let names = preview(unused.iter().map(|&column| quoted(&self.name(column))));
            self.notes.push(Note::info(format!(
                "columns not used, as empty, an index or not asked for: {names}"
            )));
        }
        let columns: Vec<String> =
            self.roles.features.iter().map(|&column| self.name(column)).collect();
        self.values.shrink_to_fit();
        let values = Matrix::new(self.values, self.lines.len(), columns.len())
            .expect("each row has every feature");
        Ok(Source {
            columns,
            ids,
            label,
            texts,
            notes: self.notes,
            lines: self.lines,
            ..Source::new(self.path, values)
        })
    }
}
