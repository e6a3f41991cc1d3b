//! Where a table's titles end, and whether a line names its columns.

use std::path::Path;

use super::delimiter::usual_length;
use crate::error::quoted;
use crate::table::numbers::parse;
use crate::table::vectors::{holds_numbers, holds_words};
use crate::table::{Record, is_id_name, is_label_name};
use crate::{DecimalMark, Error, ReadOptions, Result};

/// No row counts 0, 1, 2, … for so long by chance.
const SURE_COUNT: usize = 8;

/// The top of a table.
pub(super) struct Top {
    /// One for each column. A column that the header leaves out is named by the empty string.
    pub(super) names: Vec<String>,
    pub(super) header: Option<Record>,
    /// How many records of the sample are titles.
    pub(super) titles: usize,
    /// Whether a header of numbers could be a row as well.
    pub(super) is_doubtful: bool,
}

struct Sample<'a> {
    records: &'a [Record],
    /// The usual length of a row, without columns at the end that are always empty.
    width: usize,
    /// The columns that hold numbers further down.
    numeric: Vec<usize>,
}

impl<'a> Sample<'a> {
    fn new(records: &'a [Record]) -> Self {
        let length = usual_length(records);
        let rows: Vec<&Record> = records.iter().filter(|record| record.len() == length).collect();
        let lower = &rows[rows.len() / 2..];
        let count = |column: usize, test: fn(&str) -> bool| {
            lower.iter().filter(|row| test(row.cell(column))).count()
        };
        let numeric = (0..length)
            .filter(|&column| count(column, holds_numbers) >= count(column, holds_words).max(1));
        let width = rows.iter().map(|row| row.filled_len()).max().unwrap_or(0);
        Self { records, width, numeric: numeric.collect() }
    }

    fn count(&self, record: &Record, test: fn(&str) -> bool) -> usize {
        self.numeric.iter().filter(|&&column| test(record.cell(column))).count()
    }

    fn is_plain_row(&self, record: &Record) -> bool {
        record.len() >= self.width
            && self.count(record, holds_words) == 0
            && 2 * self.count(record, holds_numbers) > self.numeric.len()
    }

    /// The fullest line above the rows that has words where they have numbers.
    fn worded_header(&self, spaced: bool) -> Option<usize> {
        let above = self.records.iter().take_while(|record| !self.is_plain_row(record)).enumerate();
        let candidates = above.filter_map(|(index, marked)| {
            let record = marked.without_mark(spaced);
            let names = record.cells().filter(|cell| !cell.is_empty()).count();
            let worded = self.count(&record, holds_words) > self.count(&record, holds_numbers)
                || self.count(&record, holds_numbers) == 0 && names > 0;
            // R leaves out the name above its row names.
            let fits = match marked.is_marked() || spaced {
                true => (self.width.max(2) - 1..=self.width).contains(&record.filled_len()),
                false => {
                    2 * names > self.width || names + 1 == self.width && record.cell(0).is_empty()
                }
            };
            // An index has no name, and where no column holds numbers only this tells the header.
            let unnamed = usize::from(record.cell(0).is_empty() && self.numeric.is_empty());
            let rank =
                ((names + unnamed).min(self.width), !marked.is_marked(), std::cmp::Reverse(index));
            (worded && fits).then_some((rank, index))
        });
        candidates.max().map(|(_, index)| index)
    }

    /// Whether the first line has a sentence, and beside it a category that later rows have too.
    fn starts_with_a_labelled_text(&self) -> bool {
        let [first, below @ ..] = self.records else { return false };
        let recurs = |column: usize| {
            let cell = first.cell(column);
            holds_words(cell)
                && below
                    .iter()
                    .any(|row| row.cell(column) == cell && !row.cells().eq(first.cells()))
        };
        self.numeric.is_empty()
            && first.len() == self.width
            && first.cells().any(|cell| prose::count_words(cell) >= super::prose::SENTENCE_WORDS)
            && (0..self.width).any(recurs)
    }

    fn values(&self, record: &Record) -> Vec<f64> {
        let value = |&column: &usize| {
            let cell = record.cell(column);
            parse(cell, DecimalMark::Point).or_else(|| parse(cell, DecimalMark::Comma))
        };
        self.numeric.iter().filter_map(value).collect()
    }

    /// Whether a line of mostly numbers is a header; `None` if it may be either.
    fn numbers_are_names(&self, index: usize, options: &ReadOptions) -> Option<bool> {
        let (record, below) = (&self.records[index], &self.records[index + 1..]);
        let has = |name: &String| record.cells().any(|cell| cell == name);
        if record.cells().any(|cell| is_id_name(cell) || is_label_name(cell))
            || options.expected_columns.as_ref().is_some_and(|names| names.iter().all(has))
        {
            return Some(true);
        }
        // Years, wavelengths and the 0, 1, 2, … of pandas rise in a way that rows seldom do.
        let like_an_axis = |record: &Record| {
            let values = self.values(record);
            let steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
            let even =
                steps.len() >= 2 && steps.iter().all(|&step| step == steps[0] && step != 0.0);
            even || steps.len() >= 8
                && [1.0, -1.0].iter().any(|sign| steps.iter().all(|step| sign * step > 0.0))
        };
        let numbers: Vec<&str> = record.cells().filter(|cell| holds_numbers(cell)).collect();
        let counts = numbers.iter().zip(0..).all(|(cell, number)| *cell == number.to_string());
        let fractions_below =
            below.iter().any(|row| self.values(row).iter().any(|value| value.fract() != 0.0));
        let unusual = 2 * below.iter().filter(|row| like_an_axis(row)).count() < below.len();
        let over_an_index = record.cell(0).is_empty() && !below.is_empty() && counts_rows(below);
        if over_an_index || counts && (fractions_below || numbers.len() >= 4 && unusual) {
            return Some(true);
        }
        let doubtful = self.count(record, holds_words) > 0 || unusual && like_an_axis(record);
        (!doubtful).then_some(false)
    }
}

/// Whether the first cells count from 0 or from 1.
fn counts_rows(rows: &[Record]) -> bool {
    crate::carried::counts_rows(rows.iter().map(|row| row.cell(0)))
}

pub(super) fn find(
    records: &[Record],
    spaced: bool,
    path: &Path,
    options: &ReadOptions,
) -> Result<Top> {
    let sample = Sample::new(records);
    let is_remark = |record: &Record| {
        record.is_marked() && !sample.is_plain_row(record) || record.cell(0).starts_with("sep=")
    };
    let first = records.iter().position(|record| !is_remark(record)).unwrap_or(0);
    let numbered = |titles: usize| {
        let names = (1..=sample.width).map(|number| number.to_string()).collect();
        Ok(Top { names, header: None, titles, is_doubtful: false })
    };
    if options.header == Some(false) {
        return numbered(first);
    }
    let mut is_doubtful = false;
    // The columns of a table without a header go by their numbers.
    let wanted = options
        .prose()
        .filter(|names| options.header.is_some() || names[0].parse::<usize>().is_err());
    let named = wanted.map(|wanted| super::prose::header_among(records, wanted).unwrap_or(first));
    if named.is_none() && options.header.is_none() && sample.starts_with_a_labelled_text() {
        return numbered(0);
    }
    let index = match named.or_else(|| sample.worded_header(spaced)) {
        Some(index) => index,
        None => {
            let has_numbers =
                |record: &Record| !is_remark(record) && record.cells().any(holds_numbers);
            let index = records.iter().position(has_numbers).unwrap_or(first);
            let record = &records[index];
            if let Some(above) = records[..index]
                .last()
                .filter(|above| !is_remark(above) && above.line + 1 == record.line)
            {
                let problem = format!(
                    "it has {} of the {} fields that the rows have",
                    above.filled_len(),
                    sample.width
                );
                let remedy = "if it is a title, set `skip_lines`; if a header, complete it or set `delimiter`; if its commas are decimal, set `decimal`";
                return Err(Error::at(path, above.line, problem, remedy));
            }
            let doubt = || {
                let problem = format!(
                    "this line, which starts with {}, may be a header or a row",
                    quoted(record.cell(0))
                );
                Error::at(path, record.line, problem, "set `header` to true or false")
            };
            if !options
                .header
                .or_else(|| sample.numbers_are_names(index, options))
                .ok_or_else(doubt)?
            {
                return numbered(index);
            }
            let only_counts =
                record.cells().zip(0..).all(|(cell, number)| cell == number.to_string());
            let is_expected = options.header.is_some() || options.expected_columns.is_some();
            is_doubtful = only_counts && record.len() < SURE_COUNT && !is_expected;
            index
        }
    };

    let header = records[index].without_mark(spaced);
    let mut names: Vec<String> = header
        .cells()
        .take(header.filled_len())
        .map(|name| crate::formulas::unguarded(name).into_owned())
        .collect();
    let rows = &records[index + 1..];
    let distinct: std::collections::BTreeSet<&str> = rows.iter().map(|row| row.cell(0)).collect();
    let is_index =
        counts_rows(rows) || !sample.numeric.contains(&0) && distinct.len() == rows.len();
    // Where few rows hold numbers, those with a comma too many may seem the usual ones.
    let is_shifted = named.is_none() || rows.iter().all(|row| row.len() == sample.width);
    if header.len() + 1 == sample.width && is_index && is_shifted {
        names.insert(0, String::new());
    }
    names.resize(names.len().max(header.len().min(sample.width)), String::new());
    Ok(Top { names, header: Some(records[index].clone()), titles: index, is_doubtful })
}
