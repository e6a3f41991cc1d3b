//! The scores of layouts, as `gasmap score` writes them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use data::spreadsheet_safe;
use pipeline::{Choice, Dataset, LayoutScores, Result};
use serde_json::{Map, Value};
use staging::StagedFile;

use crate::output::check_not_input;

/// An array with an object for each named layout.
pub fn scores_to_json(layouts: &[(String, LayoutScores)]) -> String {
    let object = |(name, scores): &(String, LayoutScores)| {
        Map::from_iter(
            [("layout".to_owned(), name.clone().into())].into_iter().chain(scores.to_json()),
        )
    };
    format!("{:#}", Value::from_iter(layouts.iter().map(object)))
}

/// A CSV file for each scored row's own values. Open it before long work, as an [`Output`](crate::Output).
#[derive(Debug)]
pub struct RowScoresFile(StagedFile);

impl RowScoresFile {
    /// Refuses a file that cannot be written, or is one of `inputs`.
    pub fn open(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        check_not_input(path.as_ref(), inputs)?;
        Ok(Self(StagedFile::open(path.as_ref())?))
    }

    /// Writes a line for each named layout and scored row of `data`.
    pub fn write(self, data: &Dataset, layouts: &[(String, LayoutScores)]) -> Result<()> {
        Ok(self.0.filled(&mut |out| write_rows(out, data, layouts))?.commit()?)
    }
}

fn write_rows(
    out: &mut dyn Write,
    data: &Dataset,
    layouts: &[(String, LayoutScores)],
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for (index, (name, scores)) in layouts.iter().enumerate() {
        let measures = scores.per_row();
        if index == 0 {
            table.write_record(
                ["id", "layout"].into_iter().chain(measures.iter().map(|found| found.0.name())),
            )?;
        }
        for (place, &row) in scores.rows().iter().enumerate() {
            let keys =
                [&data.id(row), name.as_str()].map(|text| spreadsheet_safe(text).into_owned());
            let values = measures.iter().map(|(_, values)| values[place].to_string());
            table.write_record(keys.into_iter().chain(values))?;
        }
    }
    table.flush()
}
