//! The rows that an earlier run put in one cluster.

use std::path::Path;

use numeric::Observer;

use crate::error::quoted;
use crate::{Error, Note, ReadOptions, Result, Source, TextColumn};

const EARLIER_RUN: &str = "give the rows.csv of a run with clusters";

/// Each row's id and cluster. A row that was dropped has none.
fn read(path: &Path, observer: &dyn Observer) -> Result<(TextColumn, Vec<Option<usize>>)> {
    let table = Source::read_table(path, &ReadOptions::default(), observer)?;
    let column = |name: &str| {
        table
            .column_named(name)
            .ok_or_else(|| Error::new(path, format!("it has no column {name:?}"), EARLIER_RUN))
    };
    let (ids, clusters) = (column("id")?, column("cluster")?);
    let number = |(row, cell): (usize, &String)| {
        (!cell.is_empty()).then(|| cell.parse()).transpose().map_err(|_| {
            let problem = format!("{} is no cluster's number", quoted(cell));
            table.origins.error(row, problem, EARLIER_RUN).expect("a table's rows have origins")
        })
    };
    Ok((ids, clusters.cells.iter().enumerate().map(number).collect::<Result<_>>()?))
}

impl Source {
    /// Keeps only the rows that the table at `path` puts in a cluster. They keep their ids.
    pub(crate) fn keep_cluster(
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

    /// Keeps the given rows, which must rise, with their ids.
    pub fn keep_rows(&mut self, rows: &[usize]) {
        self.ids.get_or_insert_with(|| {
            TextColumn::new("id", (0..self.len).map(|row| row.to_string()).collect())
        });
        let kept = Vec::from_iter(rows.iter().copied().map(Some));
        for column in self.ids.iter_mut().chain(&mut self.label).chain(&mut self.texts) {
            *column = column.select(&kept);
        }
        self.numbers.iter_mut().for_each(|column| *column = column.select(&kept));
        self.values = self.take_values().keep_rows(rows);
        if let Some(genes) = &mut self.genes {
            genes.beside = genes.beside.take().map(|own| (own.0, own.1.keep_rows(rows)));
        }
        self.pictures = self.pictures.as_ref().map(|pictures| pictures.select(rows));
        self.origins.keep_rows(rows);
        self.unreadable =
            self.unreadable.iter().filter_map(|row| rows.binary_search(row).ok()).collect();
        self.len = rows.len();
    }
}
