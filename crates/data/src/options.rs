use std::path::{Path, PathBuf};

use crate::{Error, Features, Result};

/// What parts a number's whole from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl numeric::Choice for DecimalMark {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("point", Self::Point), ("comma", Self::Comma)]
    }
}

/// Which columns of a table give its values, where `columns` does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Taking {
    /// Those that measure something: numbers, amounts with a unit, and categories. A word among
    /// numbers is a missing value.
    #[default]
    Measures,
    /// The same without categories.
    Numbers,
    /// Every column of numbers, since a model has chosen them. A word among them is a missing value.
    Fitted,
    /// Likewise, as counts. A table of genes by cells is turned round.
    Counts,
    /// Every column of bare numbers. A word among them is an error.
    Plain,
}

impl Taking {
    /// Whether each column is judged by its cells.
    pub(crate) fn judges(self) -> bool {
        matches!(self, Self::Measures | Self::Numbers)
    }
}

/// Whether texts to embed are looked for, where `embedded` names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seeking {
    /// They are not.
    #[default]
    Never,
    /// They are taken if they are the input's main content.
    IfMain,
    /// They are taken whatever else it holds.
    Always,
}

/// How to read a file. What is left at its default is worked out from the file, and where that
/// would be a guess, the error names the option.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The byte between fields. A space stands for any run of spaces.
    pub delimiter: Option<u8>,
    /// A WHATWG label such as `windows-1252`. By default UTF-8, or what a byte-order mark says.
    pub encoding: Option<String>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// Whether a line names the columns. Without one they are named 1, 2, …
    pub header: Option<bool>,
    /// Lines to pass over at the top.
    pub skip_lines: usize,
    /// The column of ids.
    pub id_column: Option<String>,
    /// The column of labels.
    pub label_column: Option<String>,
    /// The columns of values, by name or as `first:last`; they may hold numbers, vectors, categories or dates.
    /// By default the one column of vectors, or else those of `taking` that are not named like an id or a label.
    pub columns: Option<Vec<String>>,
    /// What is taken for values.
    pub taking: Taking,
    /// Columns to carry as text, though they hold numbers.
    pub text_columns: Vec<String>,
    /// The column of batches, which is carried as text if the table has it.
    pub batch_column: Option<String>,
    /// The column of times, likewise, unless `columns` has it.
    pub time_column: Option<String>,
    /// Takes the place of `columns` in a table with a header, and is ignored in any other input.
    pub expected_columns: Option<Vec<String>>,
    /// Whether `id_column`, `label_column` and `text_columns` may name columns that are not there.
    pub optional_names: bool,
    /// Width and height, if each row is a picture stored line by line, in grey or as RGB.
    pub image_size: Option<[usize; 2]>,
    /// The sheet of a workbook. By default the first that is not hidden or empty.
    pub sheet: Option<String>,
    /// The array of an `.npz` or safetensors file. By default the only one with rows of numbers.
    /// Of an `.h5ad` file: `X`, which is the default, `raw`, or a key of `layers` or `obsm`.
    pub array: Option<String>,
    /// Takes the place of `array` in an `.h5ad` file that has it.
    pub expected_array: Option<String>,
    /// What a model's columns held.
    pub expected_features: Features,
    /// Files that are no shards, though they may lie among them.
    pub companions: Vec<PathBuf>,
    /// Set if a table's values will come from embedding: its columns of text, or none for pictures.
    pub embedded: Option<Vec<String>>,
    /// Whether to find those columns.
    pub seeking: Seeking,
}

impl ReadOptions {
    /// The first option that is set though it needs a table's columns.
    pub(crate) fn column_option(&self) -> Option<&'static str> {
        let set = [
            ("id_column", self.id_column.is_some()),
            ("label_column", self.label_column.is_some()),
            ("text_columns", !self.text_columns.is_empty()),
        ];
        set.into_iter().find_map(|(name, is_set)| (is_set && !self.optional_names).then_some(name))
    }

    /// The columns of text that will be embedded, if there are any.
    pub(crate) fn prose(&self) -> Option<&[String]> {
        self.embedded.as_deref().filter(|columns| !columns.is_empty())
    }

    /// Whether the input may turn out to be texts.
    pub(crate) fn seeks(&self) -> bool {
        self.seeking != Seeking::Never && self.embedded.is_none()
    }

    /// Refuses a choice of a part that the file does not have. `own` is the option that it takes.
    pub(crate) fn check_part(&self, path: &Path, own: Option<&str>) -> Result<()> {
        let parts = [
            ("sheet", &self.sheet, "an .xlsx workbook"),
            ("array", &self.array, "an .npz, safetensors or .h5ad file"),
        ];
        match parts.into_iter().find(|(name, given, _)| given.is_some() && own != Some(name)) {
            Some((name, _, kind)) => {
                Err(Error::new(path, format!("it is not {kind}"), &format!("leave out `{name}`")))
            }
            None => Ok(()),
        }
    }

    /// For values whose ids, labels and texts may come from elsewhere.
    pub(crate) fn for_values(&self) -> Self {
        Self { optional_names: true, ..self.clone() }
    }

    /// For columns that go with the values of another file or array.
    pub(crate) fn for_metadata(&self) -> Self {
        let Self { id_column, label_column, text_columns, optional_names, .. } = self.clone();
        let (batch_column, others) = (self.batch_column.clone(), self.for_companion());
        Self { id_column, label_column, text_columns, batch_column, optional_names, ..others }
    }

    /// The options that also serve the smaller files that come with an input.
    pub(crate) fn for_companion(&self) -> Self {
        Self { encoding: self.encoding.clone(), ..Self::default() }
    }
}
