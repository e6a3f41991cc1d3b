//! A table of names for clusters.

use std::collections::BTreeMap;
use std::path::Path;

use numeric::Unobserved;

use crate::error::quoted;
use crate::formulas::unguarded;
use crate::text::ENCODING_REMEDY;
use crate::{Error, ReadOptions, Result, Source, TextColumn};

const COLUMNS: &str = "give it the columns cluster and name";

/// One line of a table of names.
#[derive(Clone, Debug)]
pub struct NameLine {
    /// From 1, if the table has that column.
    pub level: Option<usize>,
    /// From 0.
    pub cluster: usize,
    /// Never empty.
    pub name: String,
    /// The rows that the cluster had when it was named, if the table says.
    pub size: Option<usize>,
}

/// A table that the user writes for gasmap, which no option for an input's encoding reaches.
pub(crate) fn read_own_table(path: &Path, options: &ReadOptions) -> Result<Source> {
    Source::read_table(path, options, &Unobserved).map_err(|error| {
        match error.remedy == ENCODING_REMEDY {
            true => error.with_remedy("save it as UTF-8, which Excel calls CSV UTF-8"),
            false => error,
        }
    })
}

/// A column with a gap is saved as floats.
pub(crate) fn whole_number(cell: &str) -> Option<usize> {
    cell.strip_suffix(".0").unwrap_or(cell).parse().ok()
}

/// Lines without a name are left out.
pub fn read_names(path: &Path) -> Result<Vec<NameLine>> {
    let options = ReadOptions { text_columns: vec!["name".to_owned()], ..ReadOptions::default() };
    let table = read_own_table(path, &options)?;
    let column = |name: &str| {
        table
            .column_named(name)
            .ok_or_else(|| Error::new(path, format!("it has no column {name:?}"), COLUMNS))
    };
    let (levels, clusters, names) = (column("level").ok(), column("cluster")?, column("name")?);
    let fault = |row: usize, cause: String, remedy: &str| {
        table.origins.error(row, cause, remedy).expect("a table's rows have origins")
    };
    let number = |column: &TextColumn, row: usize| {
        let cell = &column.cells[row];
        let cause = || format!("{} is not the number of a {}", quoted(cell), column.name);
        whole_number(cell).ok_or_else(|| fault(row, cause(), "take the numbers from levels.csv"))
    };
    let (sizes, mut found, mut lines) = (column("size").ok(), BTreeMap::new(), Vec::new());
    for (row, name) in names.cells.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let level = levels.as_ref().map(|levels| number(levels, row)).transpose()?;
        let cluster = number(&clusters, row)?;
        if let Some(other) = found.insert((level, cluster), name).filter(|&other| other != name) {
            let cause = format!("cluster {cluster} is already named {}", quoted(other));
            return Err(fault(
                row,
                cause,
                "keep one name, or tell the levels apart in a column level",
            ));
        }
        let size = sizes.as_ref().and_then(|sizes| number(sizes, row).ok());
        // The guard of levels.csv outlasts its conversion to any other format.
        lines.push(NameLine { level, cluster, name: unguarded(name).into_owned(), size });
    }
    Ok(lines)
}

/// Reads words that stand on lines of their own, or between commas. Lines that start with `#` are comments.
pub fn read_words(path: &Path) -> Result<Vec<String>> {
    let (options, mut line, mut words) = (crate::ReadOptions::default(), String::new(), Vec::new());
    let bytes = crate::bytes::Bytes::open(path, &numeric::Unobserved)?;
    let mut lines = crate::text::Text::new(bytes, path, &options)?.lines(path);
    while lines.read(&mut line)? {
        words.extend(line.split(',').filter(|_| !line.starts_with('#')).map(String::from));
    }
    Ok(words)
}
