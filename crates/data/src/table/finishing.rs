//! From gathered rows to a source: what only all of them can tell.

use std::collections::HashSet;
use std::path::Path;

use super::gathering::{Column, TEXT_BYTES, Table, Use};
use super::names::is_id_name;
use super::numbers::plain;
use super::roles::{Purpose, Role};
use crate::carried::counts_rows;
use crate::doubts::is_total;
use crate::error::{preview, quoted};
use crate::missing::is_missing;
use crate::packed::Packed;
use crate::{
    DecimalMark, Error, Feature, Features, Note, NumberColumn, Result, Shape, Source, Taking,
    TextColumn, memory,
};

/// More numbers than so many that a choice of columns left out would swamp the table of rows.
const MAX_WRITTEN_LEFTOVERS: usize = 100;
const MIDNIGHT: &str = " 00:00:00";

impl Table {
    /// A last line that calls itself a total or a mean, and is one in some column, is no sample.
    /// Returns whether there was one.
    fn drop_total(&mut self) -> bool {
        let (width, last) = (self.width(), self.rows() - 1);
        let says = |words: &[&str]| {
            let mut held = self.columns.iter().filter(|column| column.is_held());
            held.any(|column| {
                words.contains(&column.cells.get(last).to_lowercase().trim_end_matches(':'))
            })
        };
        let adds_up = |weight: f64| {
            let cell = |row: usize, column: usize| {
                self.values.get(row * width + column) * if row == last { weight } else { 1.0 }
            };
            (0..width).any(|column| is_total((0..=last).map(|row| cell(row, column))))
        };
        let is_summary = says(&["total", "totals", "grand total", "sum"]) && adds_up(1.0)
            || says(&["average", "mean"]) && adds_up(last as f64);
        let has_vectors = self.features.iter().any(|(_, shape)| matches!(shape, Shape::Vector(_)));
        if !has_vectors && is_summary {
            let text = format!(
                "{} holds the totals or means of the others, and is left out",
                self.origins.name(last).unwrap_or_default()
            );
            self.notes.push(Note::warning(text, "remove it"));
            self.origins.pop();
            self.columns.iter_mut().for_each(|column| column.cells.pop());
        }
        !has_vectors && is_summary
    }

    /// Whether a column only numbers the rows, under no name of the user's.
    fn is_counter(column: &Column) -> bool {
        column.role == Role::Key && !is_id_name(&column.name) && counts_rows(column.cells.iter())
    }

    /// The column of ids: the one given, `id`, a unique one named like it, a unique first column of
    /// text, or an index.
    fn choose_id(&self) -> Option<usize> {
        let unique = |column: &Column| {
            let mut seen = HashSet::new();
            column.cells.iter().all(|cell| !cell.is_empty() && seen.insert(cell))
        };
        let is_vector = |index| {
            self.features
                .iter()
                .any(|(own, shape)| *own == index && matches!(shape, Shape::Vector(_)))
        };
        let first_named = (0..self.columns.len())
            .find(|&index| !self.columns[index].name.is_empty() && !is_vector(index));
        let rank = |(index, column): (usize, &Column)| {
            let rank = match column.role {
                Role::Id => Some(0),
                Role::Key if column.name.eq_ignore_ascii_case("id") => Some(1),
                Role::Key if Self::is_counter(column) => Some(4),
                Role::Key => unique(column).then_some(2),
                Role::Open | Role::Text if Some(index) == first_named => {
                    unique(column).then_some(3)
                }
                _ => None,
            };
            rank.zip(Some(index))
        };
        self.columns.iter().enumerate().filter_map(rank).min().map(|(_, column)| column)
    }

    pub(crate) fn has_ids(&self) -> bool {
        self.choose_id().is_some()
    }

    /// Whether a line of empty cells is a row.
    pub(crate) fn takes_empty_rows(&self) -> bool {
        self.purpose == Purpose::Data && self.taking != Taking::Plain && !self.has_ids()
    }

    /// `is_whole` tells that no more rows follow.
    fn settle(&mut self, is_whole: bool) {
        let (id, mark) = (self.choose_id(), self.numbers.mark().unwrap_or(DecimalMark::Point));
        for index in 0..self.columns.len() {
            let (column, is_id) = (&self.columns[index], Some(index) == id);
            let is_unnamed = Self::is_counter(column) || is_id && column.name.is_empty();
            let its_use = match column.role {
                Role::Feature | Role::Unused => Use::Unused,
                Role::Label => Use::Label,
                Role::Id | Role::Key if is_id => Use::Id,
                _ if is_id => Use::GuessedId,
                _ if is_unnamed => Use::Unused,
                Role::Open if is_whole && column.cells.iter().all(is_missing) => Use::Unused,
                Role::Numbers if column.cells.iter().all(|cell| plain(cell, mark).is_some()) => {
                    Use::Numbers
                }
                _ => Use::Text,
            };
            let name = if is_unnamed && is_id { String::new() } else { self.name(index) };
            let column = &mut self.columns[index];
            column.has_times &=
                column.cells.iter().all(|cell| cell.is_empty() || cell.ends_with(MIDNIGHT));
            column.settled = Some((its_use, name));
        }
        if mark == DecimalMark::Comma {
            self.notes.push(Note::info("numbers have a decimal comma"));
        }
        let unused = self
            .columns
            .iter()
            .filter(|column| column.role != Role::Feature)
            .filter_map(|column| column.settled.as_ref());
        let unused = Vec::from_iter(
            unused.filter(|(its_use, _)| *its_use == Use::Unused).map(|(_, name)| quoted(name)),
        );
        if !unused.is_empty() {
            self.notes.push(Note::info(format!(
                "columns not used, as empty, an index or other vectors: {}",
                preview(unused)
            )));
        }
    }

    fn hand_over_columns(&mut self, source: &mut Source) {
        let mark = self.numbers.mark().unwrap_or(DecimalMark::Point);
        for column in &mut self.columns {
            let (cells, mut typed) =
                (std::mem::take(&mut column.cells), std::mem::take(&mut column.typed));
            typed.is_text = column.is_text || matches!(column.role, Role::Text | Role::Embedded);
            let Some((its_use, name)) =
                column.settled.clone().filter(|(its_use, _)| *its_use != Use::Unused)
            else {
                continue;
            };
            if its_use == Use::Numbers {
                let cells: Packed =
                    cells.iter().map(|cell| plain(cell, mark).unwrap_or(cell.into())).collect();
                let after = if self.has_leftovers { usize::MAX } else { source.texts.len() };
                source.numbers.push(NumberColumn { name, is_written: true, after, cells, typed });
                continue;
            }
            let own = |cell: &str| {
                cell.strip_suffix(MIDNIGHT).filter(|_| column.has_times).unwrap_or(cell).to_owned()
            };
            let texts = TextColumn { name, cells: cells.iter().map(own).collect(), typed };
            match its_use {
                Use::Id => source.ids = Some(texts),
                Use::Label => source.label = Some(texts),
                Use::GuessedId => source.texts.push(source.ids.insert(texts).clone()),
                _ => source.texts.push(texts),
            }
        }
        if self.has_leftovers && source.numbers.len() > MAX_WRITTEN_LEFTOVERS {
            source.numbers.iter_mut().for_each(|column| column.is_written = false);
        }
    }

    /// Hands over the rows so far. The first time, that settles each column's use for good.
    pub(crate) fn take(&mut self, path: &Path, is_last: bool) -> Result<Source> {
        if self.rows() == 0 {
            return Err(Error::new(
                path,
                "it has a header but no rows",
                "give it at least one row",
            ));
        }
        // Each text gets its own memory, and a column of ids or labels is copied and indexed.
        let texts = self.columns.iter().filter(|column| column.role != Role::Numbers);
        let sizes = Vec::from_iter(
            texts.map(|column| column.cells.bytes() + TEXT_BYTES * column.cells.len()),
        );
        memory::require(sizes.iter().sum::<usize>() + sizes.iter().max().unwrap_or(&0), path)?;
        if self.columns.iter().all(|column| column.settled.is_none()) {
            self.reopen(path)?;
            // Its word may stand among numbers, and its sums may be amounts that are read only now.
            let had_total = is_last && self.drop_total();
            self.promote(path)?;
            if is_last && !had_total {
                self.drop_total();
            }
            self.leave_out(path)?;
            if self.features.is_empty() && self.purpose != Purpose::Metadata {
                let names =
                    preview((0..self.columns.len()).map(|column| quoted(&self.name(column))));
                let remedy = "check `delimiter`, name the columns to cluster on in `columns`, or name a column of texts in `embed`";
                return Err(Error::new(
                    path,
                    format!("none of its columns ({names}) holds values"),
                    remedy,
                ));
            }
            self.settle(is_last);
        }
        self.tell_of_words();
        self.derive(path)?;

        let feature = |(column, shape): &(usize, Shape)| Feature {
            name: self.name(*column),
            shape: shape.clone(),
        };
        let features = Features(self.features.iter().map(feature).collect());
        let names = features.names();
        let mut source = Source::new(path, self.values.take(self.rows(), names.len()));
        if features.lone_vector().is_none() {
            (source.columns, source.has_header) = (names, self.has_header);
        }
        if features.0.iter().any(|feature| feature.shape != Shape::Number) {
            source.features = features;
        }
        self.blank_infinite(&mut source);
        self.hand_over_columns(&mut source);
        (source.origins, source.notes) = (self.origins.take(), std::mem::take(&mut self.notes));
        let left_out =
            |(index, column): (usize, &Column)| Some((self.name(index), column.left_out?));
        source.left_out = self.columns.iter().enumerate().filter_map(left_out).collect();
        source.embedded = self.embedded.iter().map(|&column| self.name(column)).collect();
        Ok(source)
    }
}
