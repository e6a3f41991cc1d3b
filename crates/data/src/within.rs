//! The rows that an earlier run put in one cluster.

use std::path::Path;

use numeric::Observer;

use crate::bytes::Bytes;
use crate::content::Content;
use crate::error::quoted;
use crate::formulas::unguarded;
use crate::table::{Record, Text, delimiter};
use crate::{Error, Note, ReadOptions, Result, Source, TextColumn};

const EARLIER_RUN: &str = "give the rows.csv of a run with clusters";

/// Each row's id and cluster. A row that was dropped has none.
fn read(path: &Path, observer: &dyn Observer) -> Result<(TextColumn, Vec<Option<usize>>)> {
    let Content::Text(bytes) = Content::new(Bytes::open(path, observer)?, path)? else {
        return Err(Error::new(path, "it is no table", EARLIER_RUN));
    };
    let text = Text::new(bytes, path, &ReadOptions::default())?;
    let delimiter = delimiter::find(&text, false);
    let (mut records, mut record) = (text.records(delimiter, path), Record::default());
    records.read(&mut record)?;
    let column = |name: &str| {
        let found = record.cells().position(|cell| cell.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::new(path, format!("its first line names no column {name:?}"), EARLIER_RUN)
        })
    };
    let (id, cluster, width) = (column("id")?, column("cluster")?, record.filled_len());
    let (mut ids, mut clusters) = (Vec::new(), Vec::new());
    while records.read(&mut record)? {
        if record.len() <= id.max(cluster) || record.filled_len() > width {
            let problem = format!("it has {} fields, but the first line has {width}", record.len());
            return Err(Error::at(path, record.line, problem, EARLIER_RUN));
        }
        // A column with gaps comes back from pandas as 3.0.
        let cell = record.cell(cluster);
        let number = (!cell.is_empty()).then(|| cell.strip_suffix(".0").unwrap_or(cell).parse());
        clusters.push(number.transpose().map_err(|_| {
            Error::at(
                path,
                record.line,
                format!("{} is no cluster's number", quoted(cell)),
                EARLIER_RUN,
            )
        })?);
        ids.push(unguarded(record.cell(id)).into_owned());
    }
    Ok((TextColumn::new("id", ids), clusters))
}

impl Source {
    /// Keeps only the rows that the table at `path` puts in a cluster. They keep their ids.
    #[doc(hidden)]
    pub fn keep_cluster(
        &mut self,
        path: &Path,
        cluster: usize,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (ids, clusters) = read(path, observer)?;
        let size = clusters.iter().filter(|&&own| own == Some(cluster)).count();
        if size == 0 {
            let known =
                clusters.iter().flatten().max().map(|last| format!("choose one from 0 to {last}"));
            return Err(Error::new(
                path,
                format!("it has no row in cluster {cluster}"),
                known.as_deref().unwrap_or(EARLIER_RUN),
            ));
        }
        let others = self.join(Some(&ids), clusters.len(), path)?;
        let is_in =
            |&row: &usize| others[row].is_some_and(|other| clusters[other] == Some(cluster));
        let rows = Vec::from_iter((0..self.len).filter(is_in));
        if rows.len() < size {
            let (lost, remedy) = (size - rows.len(), "give the input and the ids of that run");
            let problem = format!(
                "{lost} of the {size} rows of cluster {cluster} have ids that are not in the input"
            );
            if rows.is_empty() {
                return Err(Error::new(path, problem, remedy));
            }
            self.notes.push(Note::warning(problem, remedy));
        }
        self.keep_rows(&rows);
        Ok(())
    }

    /// `rows` must rise.
    fn keep_rows(&mut self, rows: &[usize]) {
        self.ids.get_or_insert_with(|| {
            TextColumn::new("id", (0..self.len).map(|row| row.to_string()).collect())
        });
        for column in self.ids.iter_mut().chain(&mut self.label).chain(&mut self.texts) {
            column.cells = rows.iter().map(|&row| std::mem::take(&mut column.cells[row])).collect();
        }
        self.values = self.take_values().keep_rows(rows);
        self.pictures = self.pictures.as_ref().map(|pictures| pictures.select(rows));
        self.lines = rows.iter().filter_map(|&row| self.lines.get(row).copied()).collect();
        self.unreadable =
            self.unreadable.iter().filter_map(|row| rows.binary_search(row).ok()).collect();
        self.len = rows.len();
    }
}
