//! Each row's text as a model is to get it.

use std::borrow::Cow;
use std::num::NonZeroU8;

use numeric::Observer;
use prose::{Cleaning, Languages};

use crate::wording::counted;
use crate::{Quality, Result};

/// The most passages of one text that are embedded.
pub(super) fn passages(quality: Quality) -> NonZeroU8 {
    let count = match quality {
        Quality::Fast => 2,
        Quality::Best => 16,
        _ => 4,
    };
    NonZeroU8::new(count).expect("each is positive")
}

#[derive(Default)]
struct Row<'a> {
    text: Cow<'a, str>,
    /// What tells its language, if the text may be too short to.
    context: Option<Cow<'a, str>>,
    had_markup: bool,
    had_boilerplate: bool,
    is_junk: bool,
}

impl<'a> Row<'a> {
    /// Each cell gives a line. The row is junk if it has nothing else.
    fn new(cells: impl Iterator<Item = &'a str>, cleaning: Option<&Cleaning>) -> Self {
        let mut row = Self::default();
        for cell in cells.filter(|cell| !cell.is_empty()) {
            let text = match cleaning.map(|cleaning| cleaning.clean(cell)) {
                Some(own) if own.is_junk => {
                    row.is_junk = true;
                    continue;
                }
                Some(own) => {
                    row.had_markup |= own.had_markup;
                    row.had_boilerplate |= own.had_boilerplate;
                    row.context = own.context.filter(|_| row.text.is_empty());
                    own.text
                }
                None => cell.into(),
            };
            row.text =
                if row.text.is_empty() { text } else { format!("{}\n{text}", row.text).into() };
        }
        Self { is_junk: row.is_junk && row.text.is_empty(), ..row }
    }
}

pub(super) struct Texts<'a>(Vec<Row<'a>>);

impl<'a> Texts<'a> {
    /// `columns` has a cell for each row in each.
    pub(super) fn new(
        columns: &[Vec<&'a str>],
        cleaning: Option<&Cleaning>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let row = |row: usize| Row::new(columns.iter().map(|cells| cells[row]), cleaning);
        let blocks =
            observer.map_blocks(columns[0].len(), 64, |block| Vec::from_iter(block.map(row)))?;
        Ok(Self(blocks.into_iter().flatten().collect()))
    }

    /// Junk is empty.
    pub(super) fn all(&self) -> Vec<&str> {
        self.0.iter().map(|row| row.text.as_ref()).collect()
    }

    pub(super) fn languages(&self) -> Languages {
        Languages::of(&Vec::from_iter(
            self.0.iter().map(|row| row.context.as_ref().unwrap_or(&row.text)),
        ))
    }

    pub(super) fn junk(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&row| self.0[row].is_junk).collect()
    }

    /// What the cleaning did, in words.
    pub(super) fn steps(&self) -> Vec<String> {
        let step = |what: &str, test: fn(&Row<'_>) -> bool| {
            let count = self.0.iter().filter(|row| test(row)).count();
            (count > 0).then(|| format!("{what} in {}", counted(count, "row")))
        };
        let steps = [
            step("markup, links or quoted messages left out", |row| row.had_markup),
            step("passages that many texts share left out", |row| row.had_boilerplate),
            step("junk or no answer", |row| row.is_junk),
        ];
        steps.into_iter().flatten().collect()
    }
}
