//! Joining another file to an input by id.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use crate::error::quoted;
use crate::key::key;
use crate::{Error, Result, Source, TextColumn};

/// Each id's row, or the first id that is there twice.
fn index<'a>(
    ids: impl Iterator<Item = Cow<'a, str>>,
) -> Result<HashMap<Cow<'a, str>, usize>, String> {
    let mut rows = HashMap::with_capacity(ids.size_hint().0);
    for (row, id) in ids.enumerate() {
        let own = if let Cow::Borrowed(id) = id { key(id) } else { id.clone() };
        if rows.insert(own, row).is_some() {
            return Err(format!("the id {} is there more than once", quoted(&id)));
        }
    }
    Ok(rows)
}

impl Source {
    pub(crate) fn id_index(&self) -> Result<HashMap<Cow<'_, str>, usize>, String> {
        index((0..self.len).map(|row| self.id(row)))
    }

    /// For each of the `ids` in the file at `path`, the row of this input that has it.
    pub(crate) fn rows_of(&self, ids: &TextColumn, path: &Path) -> Result<Vec<Option<usize>>> {
        let unique = "make the ids unique, so that the files can be joined";
        index(ids.cells.iter().map(Cow::from))
            .map_err(|problem| Error::new(path, problem, unique))?;
        let rows = self.id_index().map_err(|problem| Error::new(&self.path, problem, unique))?;
        Ok(ids.cells.iter().map(|id| rows.get(key(id).as_ref()).copied()).collect())
    }

    /// Refuses to pair these rows by their order with those of the `other` file, if they have none.
    pub(crate) fn check_order(&self, other: &Path) -> Result<()> {
        if !self.is_partitioned {
            return Ok(());
        }
        let problem = format!(
            "the rows of a partitioned folder have no order, so they cannot be joined to those of {} without ids",
            other.display()
        );
        Err(Error::new(
            &self.path,
            problem,
            "give both a column of ids, and name it in `id_column`",
        ))
    }

    /// For each row of this input, its row in another file of `count` rows: by id where both have
    /// real ones, and else in order.
    pub(crate) fn join(
        &self,
        ids: Option<&TextColumn>,
        count: usize,
        path: &Path,
    ) -> Result<Vec<Option<usize>>> {
        let in_order = |ids: &TextColumn| {
            count == self.len && (0..count).all(|row| self.id(row) == ids.cells[row])
        };
        if let Some(ids) = ids.filter(|ids| ids.are_real_ids() && !in_order(ids)) {
            let found = self.rows_of(ids, path)?;
            // Row numbers are ids only to a file that knows them, as rows.csv does.
            if self.ids.as_ref().is_some_and(TextColumn::are_real_ids)
                || found.iter().all(Option::is_some)
            {
                let mut others = vec![None; self.len];
                found
                    .iter()
                    .enumerate()
                    .for_each(|(other, row)| row.iter().for_each(|&row| others[row] = Some(other)));
                return Ok(others);
            }
        }
        if !ids.is_some_and(in_order) {
            self.check_order(path)?;
        }
        if count != self.len {
            let problem =
                format!("it has {count} rows, but {} has {}", self.path.display(), self.len);
            return Err(Error::new(
                path,
                problem,
                "give a row for each, in order, or give both files a column of ids",
            ));
        }
        Ok((0..count).map(Some).collect())
    }
}
