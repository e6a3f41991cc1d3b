//! The text of word2vec, fastText and GloVe: a word and its vector on each line, with no quoting.

use std::collections::HashSet;
use std::path::Path;

use super::decoded::{Lines, Text};
use crate::sink::Sink;
use crate::table::{Head, Purpose, Record};
use crate::{Error, Result};

/// Narrower lines without word2vec's sizes above them are read as any table is.
const MIN_BARE_AXES: usize = 8;

pub(crate) struct Layout {
    axes: usize,
    /// As word2vec's first line says. GloVe has no such line.
    rows: Option<usize>,
    is_binary: bool,
}

/// The word, and the numbers after it. A few of GloVe's words hold spaces.
fn split(line: &str, axes: usize) -> Option<(&str, &str)> {
    let line = line.trim_ascii_end();
    let (at, _) = line.rmatch_indices([' ', '\t']).nth(axes.checked_sub(1)?)?;
    Some((&line[..at], &line[at + 1..]))
}

fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok()
}

impl Layout {
    pub(crate) fn of(text: &Text<'_>, sink: &Sink<'_>) -> Option<Self> {
        let options = sink.options;
        let has_say = options.delimiter.is_some()
            || options.header.is_some()
            || options.columns.is_some()
            || options.column_option().is_some();
        let lines = Vec::from_iter(text.first_lines().map(|line| str::from_utf8(line).ok()));
        let first = Vec::from_iter(
            lines
                .first()
                .filter(|_| !has_say && sink.purpose == Purpose::Data)?
                .as_ref()?
                .split(' '),
        );
        let word = |line: &Option<&str>, axes: usize| {
            let (word, numbers) = split((*line)?, axes)?;
            numbers.split([' ', '\t']).all(is_number).then(|| word.to_owned())
        };
        if let [Ok(rows), Ok(axes @ 2..)] =
            Vec::from_iter(first.iter().map(|size| size.parse()))[..]
        {
            let is_binary = lines.get(1)?.is_none_or(|line| line.contains('\0'))
                && word(lines.get(2).unwrap_or(&None), axes).is_none();
            return (is_binary || word(&lines[1], axes).is_some()).then_some(Self {
                axes,
                rows: Some(rows),
                is_binary,
            });
        }
        let axes = first.len() - 1;
        let words: HashSet<String> =
            lines.iter().map(|line| word(line, axes)).collect::<Option<_>>()?;
        let are_words = 2 * words.iter().filter(|word| !is_number(word)).count() > lines.len();
        // A header of numbers has whole ones.
        let has_fractions = first[1..].iter().any(|field| field.contains('.'));
        (axes >= MIN_BARE_AXES && are_words && has_fractions).then_some(Self {
            axes,
            rows: None,
            is_binary: false,
        })
    }

    pub(crate) fn read(self, mut lines: Lines<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
        if self.is_binary {
            return Err(Error::new(
                path,
                "it is in word2vec's binary format",
                "save it as text, with binary=False",
            ));
        }
        let (mut line, mut count) = (String::new(), 0);
        if self.rows.is_some() {
            lines.read(&mut line)?;
        }
        while lines.read(&mut line)? {
            let (word, numbers) = split(&line, self.axes)
                .filter(|(word, _)| {
                    !word
                        .rsplit_once(' ')
                        .is_some_and(|(_, last)| last.contains('.') && is_number(last))
                })
                .ok_or_else(|| {
                    let problem =
                        format!("it is not a word and {} numbers, as the others are", self.axes);
                    Error::at(path, lines.number, problem, "complete or remove the line")
                })?;
            let record = [Record::new([word, &format!("[{numbers}]")], lines.number)];
            if count == 0 {
                let names = ["word", "vector"].map(str::to_owned);
                let head = Head {
                    line: Some(lines.number),
                    is_word_list: true,
                    ..Head::typed(&names, &record, vec![true, false])
                };
                sink.begin_table(path, &head)?;
            }
            sink.push(&record[0])?;
            count += 1;
        }
        match self.rows {
            Some(rows) if rows != count => {
                let problem = format!("its first line promises {rows} words, but {count} follow");
                Err(Error::new(
                    path,
                    problem,
                    "if it was cut on purpose, correct that line; else get it again",
                ))
            }
            _ => Ok(()),
        }
    }
}
