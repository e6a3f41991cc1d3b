//! The values that columns of categories and of dates give.

use std::path::Path;

use super::categories;
use super::gathering::Table;
use crate::error::quoted;
use crate::{Dates, Error, Result, Shape};

impl Table {
    /// Finds a feature's categories, or how it writes its dates, unless a model has told them.
    fn complete_shape(&mut self, feature: usize, path: &Path) -> Result<()> {
        let (column, shape) = &self.features[feature];
        let (name, cells) = (self.name(*column), &self.columns[*column].cells);
        let found = match shape {
            Shape::Categories(names) if names.is_empty() => {
                categories::find(cells, self.taking).map(Shape::Categories)
            }
            Shape::Dates(dates) if dates.parts().is_empty() => {
                let dates = Dates::of((0..cells.len()).map(|row| cells.get(row)));
                match dates.filter(|dates| !dates.parts().is_empty()) {
                    Some(dates) if !dates.are_ambiguous() => Ok(Shape::Dates(dates)),
                    Some(_) => Err((
                        "holds dates whose day may come before or after the month".into(),
                        "write them like 2021-03-14",
                    )),
                    None => {
                        Err(("holds dates only in some rows".into(), "leave it out of `columns`"))
                    }
                }
            }
            _ => return Ok(()),
        };
        self.features[feature].1 = found.map_err(|(what, remedy)| {
            Error::new(path, format!("column {} {what}", quoted(&name)), remedy).in_column(&name)
        })?;
        Ok(())
    }

    /// Puts their values among the others.
    pub(super) fn derive(&mut self, path: &Path) -> Result<()> {
        if !self.features.iter().any(|(_, shape)| shape.is_derived()) {
            return Ok(());
        }
        (0..self.features.len()).try_for_each(|feature| self.complete_shape(feature, path))?;
        let mut found = Vec::new();
        for (column, shape) in &self.features {
            if let Shape::Categories(names) = shape {
                let (own, note) = categories::assign(
                    &self.columns[*column].cells,
                    &self.name(*column),
                    names,
                    self.taking,
                );
                self.notes.extend(note);
                found.push(own);
            }
        }
        let (width, others, mut values) =
            (self.width(), std::mem::take(&mut self.values), Vec::new());
        for row in 0..self.rows() {
            let (mut others, mut found) =
                ((row * width..).map(|index| others.get(index)), found.iter());
            values.clear();
            for (column, shape) in &self.features {
                match shape {
                    Shape::Dates(dates) => {
                        dates.add_values(self.columns[*column].cells.get(row), &mut values)
                    }
                    Shape::Categories(names) => {
                        let own = found.next().and_then(|found| found[row]);
                        let mark =
                            |index| own.map_or(f64::NAN, |own| f64::from(own == Some(index)));
                        values.extend((0..names.len()).map(mark));
                    }
                    _ => values.extend(others.by_ref().take(shape.width())),
                }
            }
            self.values.extend(&values, path)?;
        }
        Ok(())
    }
}
