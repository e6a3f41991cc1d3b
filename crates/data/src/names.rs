//! A table of names for clusters.

use std::path::Path;

use numeric::Unobserved;

use crate::error::quoted;
use crate::{Error, ReadOptions, Result, Source};

const COLUMNS: &str = "give it the columns level, cluster and name";

/// Each line's level if the table has that column, its cluster and its name. Lines without a name are left out.
pub fn read_names(path: &Path) -> Result<Vec<(Option<usize>, usize, String)>> {
    let options = ReadOptions { text_columns: vec!["name".to_owned()], ..ReadOptions::default() };
    let table = Source::read_table(path, &options, &Unobserved)?;
    let column = |name: &str| {
        table
            .column_named(name)
            .ok_or_else(|| Error::new(path, format!("it has no column {name:?}"), COLUMNS))
    };
    let (levels, clusters, names) = (column("level").ok(), column("cluster")?, column("name")?);
    let line = |row: usize| {
        let number = |cell: &String| {
            let fault = || {
                table.origins.error(
                    row,
                    format!("{} is no number of a level or a cluster", quoted(cell)),
                    COLUMNS,
                )
            };
            cell.parse().map_err(|_| fault().expect("a table's rows have origins"))
        };
        let level = levels.as_ref().map(|levels| number(&levels.cells[row])).transpose()?;
        Ok((level, number(&clusters.cells[row])?, names.cells[row].clone()))
    };
    (0..table.len).filter(|&row| !names.cells[row].is_empty()).map(line).collect()
}
