//! Which columns give the values, where no one has said: what only all rows can tell.

use std::path::Path;

use super::gathering::Table;
use super::identifiers::{are_identifiers, counts_time, names_a_code};
use super::judging::judge;
use super::numbers::{is_number, is_word};
use super::roles::{Purpose, Role};
use super::{amounts, vectors};
use crate::carried::shortest;
use crate::error::quoted;
use crate::packed::Packed;
use crate::{Dates, DecimalMark, Error, LeftOut, Note, Result, Shape, Source, Taking, Values};

/// Beside so many numbers, which are axes, pixels or genes, categories only describe the rows.
const MANY_NUMBERS: usize = 50;

impl Table {
    /// Makes these the features, in the file's order. Those that are new are read from their cells.
    fn set_features(&mut self, mut features: Vec<(usize, Shape)>, path: &Path) -> Result<()> {
        features.sort_by_key(|&(column, _)| column);
        let read = |features: &[(usize, Shape)]| {
            Vec::from_iter(features.iter().filter(|own| !own.1.is_derived()).map(|own| own.0))
        };
        let (earlier, now) = (read(&self.features), read(&features));
        self.features = features;
        for (column, shape) in &self.features {
            self.columns[*column].role =
                if shape.is_derived() { Role::Category } else { Role::Feature };
        }
        if earlier == now {
            return Ok(());
        }
        let mut sources = Vec::new();
        for (feature, (column, _)) in
            self.features.iter().enumerate().filter(|own| !own.1.1.is_derived())
        {
            let cells = std::mem::take(&mut self.columns[*column].cells);
            sources.push((feature, earlier.binary_search(column).map_err(|_| cells)));
        }
        let (known, mut values) = (std::mem::take(&mut self.values), Vec::new());
        for row in 0..self.rows() {
            values.clear();
            for (feature, source) in &sources {
                match source {
                    Ok(place) => values.push(known.get(row * earlier.len() + place)),
                    Err(cells) => self.read_cell(row, *feature, cells.get(row), &mut values)?,
                }
            }
            self.values.extend(&values, path)?;
        }
        Ok(())
    }

    /// Each column of numbers, with its values.
    fn numbers_by_column(
        &self,
    ) -> impl Iterator<Item = (usize, impl Iterator<Item = f64> + Clone)> {
        let (width, read) = (self.width(), self.features.iter().filter(|own| !own.1.is_derived()));
        read.enumerate().map(move |(place, (column, _))| {
            (*column, (0..self.rows()).map(move |row| self.values.get(row * width + place)))
        })
    }

    /// Gives these features their cells back, so that they can be carried or judged.
    fn demote(&mut self, columns: &[(usize, Role)], path: &Path) -> Result<()> {
        let is_demoted = |column: usize| columns.iter().any(|own| own.0 == column);
        let has_comma = self.numbers.mark() == Some(DecimalMark::Comma);
        let mut written = Vec::new();
        for (column, values) in self.numbers_by_column().filter(|own| is_demoted(own.0)) {
            let (mut odd, mut cells) =
                (self.columns[column].odd.iter().peekable(), Packed::default());
            for (row, value) in values.enumerate() {
                let cell = match odd.next_if(|odd| odd.0 == row) {
                    Some((_, cell)) => cell.clone(),
                    None if value.is_nan() => String::new(),
                    None if has_comma => shortest(value).replace('.', ","),
                    None => shortest(value),
                };
                cells.push(&cell, path)?;
            }
            written.push(cells);
        }
        self.set_features(
            self.features.iter().filter(|own| !is_demoted(own.0)).cloned().collect(),
            path,
        )?;
        for (&(column, role), cells) in columns.iter().zip(written) {
            let column = &mut self.columns[column];
            (column.role, column.cells, column.odd) = (role, cells, Vec::new());
        }
        Ok(())
    }

    /// Opens the features that held more than bare numbers.
    pub(super) fn reopen(&mut self, path: &Path) -> Result<()> {
        if !self.are_found || !self.taking.judges() {
            return Ok(());
        }
        let is_doubtful = |column: &usize| {
            !self.columns[*column].odd.is_empty() || names_a_code(&self.columns[*column].name)
        };
        let doubtful = self.features.iter().map(|own| own.0).filter(is_doubtful);
        self.demote(&Vec::from_iter(doubtful.map(|column| (column, Role::Open))), path)
    }

    fn refuse_late_vectors(&self, column: usize, path: &Path) -> Result<()> {
        let cells = &self.columns[column].cells;
        let first = Vec::from_iter(cells.iter().filter(|cell| !vectors::is_absent(cell)).take(20));
        if !vectors::is_absent(cells.get(0)) || vectors::look(&first).is_none() {
            return Ok(());
        }
        let problem = format!(
            "column {} holds vectors, but none in its first rows",
            quoted(&self.name(column))
        );
        Err(Error::new(
            path,
            problem,
            "remove the rows without one, or name the column in `text_columns`",
        ))
    }

    /// Makes features of the open columns that hold numbers, amounts or categories.
    pub(super) fn promote(&mut self, path: &Path) -> Result<()> {
        let open = Vec::from_iter(
            (0..self.columns.len()).filter(|&index| self.columns[index].role == Role::Open),
        );
        let mut features = self.features.clone();
        for index in open {
            if self.are_found {
                self.refuse_late_vectors(index, path)?;
            }
            let column = &mut self.columns[index];
            if !self.are_found || !self.taking.judges() {
                let count =
                    |test: fn(&str) -> bool| column.cells.iter().filter(|cell| test(cell)).count();
                if !column.is_text && count(is_number) >= count(is_word).max(1) {
                    column.role = Role::Numbers;
                    features.extend(self.are_found.then_some((index, Shape::Number)));
                }
                continue;
            }
            match judge(&column.name, &column.cells, column.is_text, self.numbers.mark()) {
                Ok(shape) => {
                    if let Shape::Amount(unit) = &shape {
                        let numbers =
                            column.cells.iter().filter_map(amounts::split).map(|own| own.0);
                        self.numbers.settle(numbers, amounts::has_point(unit));
                    }
                    features.push((index, shape));
                }
                Err(reason) => column.left_out = Some(reason),
            }
        }
        let numbers = features.iter().filter(|own| !own.1.is_derived()).count();
        // One column of categories alone has nothing to be clustered with.
        if self.are_found
            && (self.taking == Taking::Numbers || numbers >= MANY_NUMBERS || features.len() == 1)
        {
            for (column, _) in features.extract_if(.., |own| own.1.is_derived()) {
                self.columns[column].left_out = Some(LeftOut::Categories);
            }
        }
        if self.are_found { self.set_features(features, path) } else { Ok(()) }
    }

    /// Carries the numbers that measure nothing: identifiers, dates, and columns that are mostly empty.
    pub(super) fn leave_out(&mut self, path: &Path) -> Result<()> {
        if !self.are_found || !self.taking.judges() {
            return Ok(());
        }
        let (width, mut gaps) = (self.width(), vec![0; self.width()]);
        for row in 0..self.rows() {
            (0..width).for_each(|place| {
                gaps[place] += usize::from(self.values.get(row * width + place).is_nan())
            });
        }
        let mut found = Vec::new();
        for ((column, values), gaps) in self.numbers_by_column().zip(gaps) {
            let is_time = values
                .clone()
                .filter(|value| !value.is_nan())
                .take(100)
                .all(|value| counts_time(&self.columns[column].name, value));
            let whole = values
                .filter(|value| !value.is_nan())
                .map(|value| (value.fract() == 0.0 && value.abs() < 1e18).then_some(value as i64));
            let is_amount =
                self.features.iter().any(|own| own.0 == column && own.1 != Shape::Number);
            let whole =
                whole.collect::<Option<Vec<i64>>>().filter(|_| !is_amount).unwrap_or_default();
            let sample =
                Vec::from_iter(whole.iter().step_by(whole.len() / 100 + 1).map(i64::to_string));
            let reason = match () {
                () if 2 * gaps > self.rows() => LeftOut::MostlyEmpty,
                () if is_time || Dates::of(sample.iter().map(String::as_str)).is_some() => {
                    LeftOut::Dates
                }
                () if are_identifiers(&self.columns[column].name, &whole) => LeftOut::Identifiers,
                () => continue,
            };
            found.push((column, reason));
        }
        if found.len() == self.features.len() {
            return Ok(());
        }
        let role = |reason| if reason == LeftOut::MostlyEmpty { Role::Numbers } else { Role::Text };
        found.iter().for_each(|&(column, reason)| self.columns[column].left_out = Some(reason));
        self.demote(
            &Vec::from_iter(found.into_iter().map(|(column, reason)| (column, role(reason)))),
            path,
        )
    }

    /// Makes infinite values, which a division by zero leaves, missing ones.
    pub(super) fn blank_infinite(&mut self, source: &mut Source) {
        if self.taking == Taking::Plain || self.purpose != Purpose::Data {
            return;
        }
        let found = source.values.find(f64::is_infinite);
        let Some(&(row, column)) = found.first() else { return };
        let (name, place) =
            (quoted(source.origin_of(column)), self.origins.name(row).unwrap_or_default());
        let text =
            format!("infinite values count as missing; the first is in column {name}, in {place}");
        self.notes.push(Note::warning(text, "correct any that should be a number"));
        for (row, _) in found {
            match &mut source.values {
                Values::Narrow(all) => all
                    .row_mut(row)
                    .iter_mut()
                    .filter(|own| own.is_infinite())
                    .for_each(|own| *own = f32::NAN),
                Values::Wide(all) => all
                    .row_mut(row)
                    .iter_mut()
                    .filter(|own| own.is_infinite())
                    .for_each(|own| *own = f64::NAN),
                _ => {}
            }
        }
    }

    /// Warns of the words that were read as missing values, and of columns that have too many for that.
    pub(super) fn tell_of_words(&mut self) {
        for index in 0..self.columns.len() {
            let (name, mut words) =
                (quoted(&self.name(index)), std::mem::take(&mut self.columns[index].odd));
            words.retain(|(row, cell)| *row < self.rows() && !is_number(cell));
            if let Some((row, example)) = words.first() {
                let (example, place) =
                    (quoted(example), self.origins.name(*row).unwrap_or_default());
                let text = match words.len() {
                    1 => format!(
                        "column {name} holds {example} among numbers, in {place}, which counts as missing"
                    ),
                    count => format!(
                        "column {name} holds {count} texts among numbers, such as {example} in {place}, which count as missing"
                    ),
                };
                self.notes.push(Note::warning(text, "correct any that should be a number"));
            }
            if self.columns[index].left_out == Some(LeftOut::Mixed) {
                let text = format!(
                    "column {name} mixes numbers with other texts or units, so it is not clustered on"
                );
                self.notes.push(Note::warning(
                    text,
                    "if it measures something, write all its cells alike",
                ));
            }
        }
    }
}
