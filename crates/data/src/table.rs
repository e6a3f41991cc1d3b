//! Delimited text with a header line.

use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use numeric::{MAX_MAGNITUDE, Matrix};

use crate::{Dataset, Error, Labels, Result, Scale};

const ID_NAMES: [&str; 3] = ["id", "", "unnamed: 0"];
const LABEL_NAMES: [&str; 3] = ["label", "class", "target"];

/// How to read a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TableOptions {
    /// The byte between fields. Default a comma.
    pub delimiter: u8,
    /// Whether the first line names the columns. If not, they are named 1, 2, … Default true.
    pub header: bool,
    /// The column of labels. By default the first named `label`, `class` or `target`, if any.
    pub label_column: Option<String>,
    /// The columns of values. By default all but the labels, those named like labels or `id`, and
    /// the unnamed index that pandas and R write.
    pub columns: Option<Vec<String>>,
    /// Default none.
    pub scale: Scale,
}

impl Default for TableOptions {
    fn default() -> Self {
        Self {
            delimiter: b',',
            header: true,
            label_column: None,
            columns: None,
            scale: Scale::None,
        }
    }
}

/// Reads a table in UTF-8, or in UTF-16 with a byte-order mark. Blank lines are passed over, and
/// every other line must have a finite number in each column of values.
pub fn read_table(path: &Path, options: &TableOptions) -> Result<Dataset> {
    let mut text = String::new();
    std::fs::File::open(path)
        .and_then(|file| encoding_rs_io::DecodeReaderBytes::new(file).read_to_string(&mut text))
        .map_err(|error| Error::new(path, format!("cannot be read as UTF-8 text: {error}")))?;
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(options.delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let blank = |record: &StringRecord| record.iter().all(str::is_empty);
    let mut records = reader.records().filter(|record| !record.as_ref().is_ok_and(blank));
    let mut next = || records.next().transpose().map_err(|error| Error::new(path, error));
    let located =
        |record: &StringRecord, problem: String| Error::at(path, line_of(record, &text), problem);

    let first =
        next()?.ok_or_else(|| Error::new(path, "it is empty; give a header line and rows"))?;
    let plan = Plan::new(&first, options).map_err(|problem| located(&first, problem))?;
    let (mut values, mut labels, mut rows) = (Vec::new(), Vec::new(), 0);
    let mut current = if options.header { next()? } else { Some(first) };
    while let Some(record) = current {
        plan.read(&record, &mut values).map_err(|problem| located(&record, problem))?;
        labels.extend(plan.label.map(|column| record[column].to_owned()));
        rows += 1;
        current = next()?;
    }
    if rows == 0 {
        return Err(Error::new(path, "it has a header but no rows"));
    }
    let wide = Matrix::new(values, rows, plan.features.len()).expect("each row has every feature");
    let mut dataset = Dataset::new(options.scale.apply(&wide));
    plan.check_narrowing(&wide, &dataset.values).map_err(|problem| Error::new(path, problem))?;
    dataset.labels = plan.label.map(|_| Labels::from_texts(labels));
    Ok(dataset)
}

/// A record's position is where the one before it ended, which may be some line breaks earlier.
fn line_of(record: &StringRecord, text: &str) -> u64 {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    let breaks =
        text.as_bytes()[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
    1 + text.as_bytes()[..start + breaks].iter().filter(|&&byte| byte == b'\n').count() as u64
}

/// What each column is used for.
struct Plan {
    names: Vec<String>,
    features: Vec<usize>,
    label: Option<usize>,
}

impl Plan {
    fn new(first: &StringRecord, options: &TableOptions) -> Result<Self, String> {
        if let Some(other) =
            first[0].chars().find(|c| matches!(c, ';' | '\t' | '|')).filter(|_| first.len() == 1)
        {
            return Err(format!(
                "this line is one field that holds {other:?}; if that parts the columns, set `delimiter`"
            ));
        }
        let mut names: Vec<String> = match options.header {
            true => first.iter().map(str::to_owned).collect(),
            false => (1..=first.len()).map(|number| number.to_string()).collect(),
        };
        // A separator at the end of the line makes no column.
        names.pop_if(|name| name.is_empty());
        let named = |wanted: &String| {
            let mut matches = (0..names.len()).filter(|&column| names[column] == *wanted);
            match (matches.next(), matches.next()) {
                (Some(column), None) => Ok(column),
                (Some(_), Some(_)) => Err(format!("two columns are named {wanted:?}; rename one")),
                _ => {
                    Err(format!("no column is named {wanted:?}; the names are {}", preview(&names)))
                }
            }
        };
        let is_among =
            |column: usize, list: [&str; 3]| list.contains(&names[column].to_lowercase().as_str());
        let label = match &options.label_column {
            Some(name) => Some(named(name)?),
            None => (0..names.len()).find(|&column| is_among(column, LABEL_NAMES)),
        };
        let features: Vec<usize> = match &options.columns {
            Some(columns) => columns.iter().map(named).collect::<Result<_, _>>()?,
            None => (0..names.len())
                .filter(|&column| Some(column) != label && !is_among(column, LABEL_NAMES))
                .filter(|&column| {
                    !is_among(column, ID_NAMES) || column > 0 && names[column].is_empty()
                })
                .collect(),
        };
        if features.is_empty() {
            return Err("no column of values is left; name some in `columns`".to_owned());
        }
        // pandas names the columns of an array 0, 1, 2, …; any other numbers are probably data.
        let numeric =
            features.iter().filter(|&&column| names[column].parse::<f64>().is_ok()).count();
        let counted =
            features.iter().zip(0..).all(|(&column, number)| names[column] == number.to_string());
        if options.header
            && options.columns.is_none()
            && 2 * numeric > features.len()
            && !(counted && numeric > 1)
        {
            return Err("the header holds numbers; set `header = false` if it is a row of data, \
                        or list the names in `columns`"
                .to_owned());
        }
        Ok(Self { names, features, label })
    }

    fn read(&self, record: &StringRecord, values: &mut Vec<f64>) -> Result<(), String> {
        let trailing_separator =
            record.len() == self.names.len() + 1 && record[self.names.len()].is_empty();
        if record.len() != self.names.len() && !trailing_separator {
            let (found, expected) = (record.len(), self.names.len());
            return Err(format!(
                "it has {found} fields, but the first line has {expected}; \
                 remove any title or note lines, and check `delimiter` and the quotes"
            ));
        }
        if let Some(column) = self.label.filter(|&column| record[column].is_empty()) {
            return Err(format!(
                "column {:?} has no label; fill it or remove the row",
                self.names[column]
            ));
        }
        for &column in &self.features {
            let (text, name) = (&record[column], &self.names[column]);
            match text.parse::<f64>() {
                Ok(value) if value.abs() <= 1e150 => values.push(value),
                _ if text.is_empty() => {
                    return Err(format!("column {name:?} has no value; fill it or remove the row"));
                }
                _ => {
                    return Err(format!(
                        "column {name:?} holds {text:?}, which is no usable number; write it like -1234.5, \
                         or set `label_column` or `columns` if the column holds no values"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Refuses values that `f32` would blur by more than a thousandth of the widest column's range.
    fn check_narrowing(&self, wide: &Matrix<f64>, narrow: &Matrix) -> Result<(), String> {
        let range = |cells: &mut dyn Iterator<Item = f64>| {
            cells.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| {
                [low.min(value), high.max(value)]
            })
        };
        let columns = 0..wide.columns();
        let ranges: Vec<[f64; 2]> =
            columns.map(|c| range(&mut narrow.iter_rows().map(|row| row[c].into()))).collect();
        let widest = ranges.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
        for (column, [low, high]) in ranges.into_iter().enumerate() {
            let magnitude = low.abs().max(high.abs());
            let varies = wide.iter_rows().any(|row| row[column] != wide.row(0)[column]);
            let blurred =
                varies && (magnitude * f64::from(f32::EPSILON) > widest / 1000.0 || widest < 1e-12);
            if blurred || magnitude > f64::from(MAX_MAGNITUDE) {
                let name = &self.names[self.features[column]];
                return Err(format!(
                    "the values of column {name:?} are too large, or too close together, for 32-bit floats; set `scale` to \"center\" or \"standard\""
                ));
            }
        }
        Ok(())
    }
}

fn preview(names: &[String]) -> String {
    let shown: Vec<String> = names.iter().take(20).map(|name| format!("{name:?}")).collect();
    shown.join(", ") + if names.len() > 20 { ", …" } else { "" }
}
