//! A table of corrections to clusters.

use std::fmt::Display;
use std::path::Path;

use numeric::Choice;

use crate::error::quoted;
use crate::formulas::unguarded;
use crate::names::{read_own_table, whole_number};
use crate::origins::Origins;
use crate::{Error, ReadOptions, Result};

const COLUMNS: [&str; 5] = ["action", "cluster", "id", "name", "level"];

/// What a line of edits does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Names a cluster.
    Rename,
    /// Joins it to the others with that name.
    Merge,
    /// Cuts it into its parts.
    Split,
    /// Puts a row in another cluster.
    Move,
    /// Has a cluster or a row count toward none.
    Junk,
    /// Makes a cluster of a group of novel rows.
    Adopt,
}

impl Choice for Action {
    fn names() -> Vec<(&'static str, Self)> {
        let all = [Self::Rename, Self::Merge, Self::Split, Self::Move, Self::Junk, Self::Adopt];
        ["rename", "merge", "split", "move", "junk", "adopt"].into_iter().zip(all).collect()
    }
}

/// One line, whose empty cells are `None`.
#[derive(Clone, Debug)]
pub struct EditLine {
    /// What it does.
    pub action: Action,
    /// From 1.
    pub level: Option<usize>,
    /// From 0.
    pub cluster: Option<usize>,
    /// Of a row.
    pub id: Option<String>,
    /// Of a cluster.
    pub name: Option<String>,
    /// Its row in the table.
    pub row: usize,
}

/// The lines of a file of edits, and where they stand in it.
#[derive(Clone, Debug)]
pub struct EditTable {
    /// In their order.
    pub lines: Vec<EditLine>,
    origins: Origins,
}

impl EditTable {
    /// Empty lines are left out.
    pub fn read(path: &Path) -> Result<Self> {
        let text_columns = COLUMNS.map(String::from).to_vec();
        let (header, optional_names) = (Some(true), true);
        let options = ReadOptions { text_columns, header, optional_names, ..Default::default() };
        let source = read_own_table(path, &options)?;
        let columns = COLUMNS.map(|name| source.column_named(name));
        if columns[0].is_none() {
            let remedy = "give it the columns action, cluster, id and name";
            return Err(Error::new(path, "it has no column \"action\"", remedy));
        }
        let mut table = Self { lines: Vec::new(), origins: source.origins.clone() };
        for row in 0..source.rows() {
            let cells = columns
                .each_ref()
                .map(|own| Some(own.as_ref()?.cells[row].trim()).filter(|cell| !cell.is_empty()));
            if cells.iter().all(Option::is_none) {
                continue;
            }
            let [action, cluster, id, name, level] = cells;
            let action = action.unwrap_or_default();
            let action = Action::from_name(&action.to_lowercase()).ok_or_else(|| {
                let remedy = "write rename, merge, split, move, junk or adopt, and put a name that has a comma in quotes";
                table.error(row, format_args!("{} is no action", quoted(action)), remedy)
            })?;
            let number = |cell: &str, what: &str| {
                let problem = || format!("{} is not the number of a {what}", quoted(cell));
                let remedy = "write one number from levels.csv on each line";
                whole_number(cell).ok_or_else(|| table.error(row, problem(), remedy))
            };
            let line = EditLine {
                action,
                level: level.map(|cell| number(cell, "level")).transpose()?,
                cluster: cluster.map(|cell| number(cell, "cluster")).transpose()?,
                id: id.map(String::from),
                name: name.map(|name| unguarded(name).into_owned()),
                row,
            };
            table.lines.push(line);
        }
        Ok(table)
    }

    /// An error that names the place of a line's [`row`](EditLine::row).
    pub fn error(&self, row: usize, problem: impl Display, remedy: &str) -> Error {
        self.origins.error(row, problem, remedy).expect("a table's rows have origins")
    }
}
