//! Files of places: layouts, points and pins.

use std::path::Path;

use numeric::{MAX_MAGNITUDE, Matrix, Observer};

use crate::error::{preview, quoted};
use crate::table::Purpose;
use crate::{Error, ReadOptions, Result, Source, Supply, TextColumn};

/// Places in one to three dimensions, from a table or an array.
#[derive(Clone, Debug)]
pub struct Positions(Source);

impl Positions {
    /// Reads the columns `x`, `y` and `z`, or else all numbers but a `cluster`. Of the `options`, which
    /// are the input's, the encoding applies, and the column of ids if this file has it too.
    pub fn read(path: &Path, options: &ReadOptions, observer: &dyn Observer) -> Result<Self> {
        let mut own = options.for_companion();
        // A number names a column of the input's alone.
        own.id_column = options.id_column.clone().filter(|name| name.parse::<usize>().is_err());
        (own.text_columns, own.optional_names) = (vec!["cluster".to_owned()], true);
        if path.is_dir() {
            return Err(Error::new(path, "it is a folder", "give the table of places in it"));
        }
        let source = Supply::Path(path).read_for(Purpose::Positions, &own, observer)?;
        if source.columns.len() > 3 {
            let names = preview(source.columns.iter().map(|name| quoted(name)));
            let problem = format!("it has {} columns of numbers ({names})", source.columns.len());
            return Err(Error::new(path, problem, "keep two or three, or name them x and y"));
        }
        if let Some(&cell) = source.values.find(|value| value.abs() > MAX_MAGNITUDE.into()).first()
        {
            return Err(source.cell_error(cell, "is beyond ±1e15", "rescale the positions"));
        }
        Ok(Self(source))
    }

    /// The names of the columns that are the axes.
    pub fn axes(&self) -> &[String] {
        &self.0.columns
    }

    /// The name of the column of ids, unless there is none or it only counts the rows.
    pub fn id_column(&self) -> Option<&str> {
        self.0.ids.as_ref().filter(|ids| ids.are_real_ids()).map(|ids| ids.name.as_str())
    }

    /// Every place, in the file's order.
    pub fn all(&self) -> Result<Matrix<f64>> {
        let missing = self.0.values.find(f64::is_nan);
        if !missing.is_empty() {
            return Err(self.0.missing_error(&missing, "fill it or remove the row"));
        }
        Ok(self.0.values.select_columns(&Vec::from_iter(0..self.0.columns.len())))
    }

    /// The places of the given rows of an input: by id where both files have one, else in order.
    /// Without ids, the file may leave out the input's other rows.
    pub fn of_rows(&self, input: &Source, rows: &[usize]) -> Result<Matrix<f64>> {
        let Source { path, values, ids, len, .. } = &self.0;
        let others: Vec<usize> = match input.join(ids.as_ref(), *len, path) {
            Err(_) if *len == rows.len() && !ids.as_ref().is_some_and(TextColumn::are_real_ids) => {
                input.check_order(path)?;
                (0..*len).collect()
            }
            joined => {
                let joined = joined?;
                let absent = |row: usize| {
                    let problem = format!("it has no row with the id {}", quoted(&input.id(row)));
                    Error::new(path, problem, "give a layout of the same rows")
                };
                let others = rows
                    .iter()
                    .map(|&row| joined[row].ok_or_else(|| absent(row)))
                    .collect::<Result<_>>()?;
                let strangers = len - joined.iter().flatten().count();
                if strangers > 0 {
                    let problem =
                        format!("{strangers} of its ids are not in {}", input.path.display());
                    return Err(Error::new(path, problem, "give a layout of the same rows"));
                }
                others
            }
        };
        let places = Matrix::from_fn(rows.len(), values.columns(), |row, axis| {
            values.get(others[row], axis)
        });
        match places.values().iter().position(|value| value.is_nan()) {
            Some(index) => Err(self.0.cell_error(
                (others[index / places.columns()], index % places.columns()),
                "has no position",
                "if the row was dropped for a missing value, set `missing` to drop",
            )),
            None => Ok(places),
        }
    }

    /// For each place, the row of an input that its id names.
    pub fn rows_in(&self, input: &Source) -> Result<Vec<usize>> {
        let path = &self.0.path;
        let ids =
            self.0.ids.as_ref().ok_or_else(|| {
                Error::new(path, "it has no ids", "give it the columns id, x and y")
            })?;
        let unknown = |id: &String| {
            let problem = format!("no row of {} has the id {}", input.path.display(), quoted(id));
            Error::new(path, problem, "check the id; an input without ids numbers its rows from 0")
        };
        input
            .rows_of(ids, path)?
            .into_iter()
            .zip(&ids.cells)
            .map(|(row, id)| row.ok_or_else(|| unknown(id)))
            .collect()
    }
}
