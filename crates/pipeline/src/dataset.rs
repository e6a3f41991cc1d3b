use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use data::{Genes, NumberColumn, Period, ReadOptions, Source, TextColumn, Values};
use numeric::{ErrorKind, Matrix, Message, check_length};

use crate::expression::Expression;
use crate::timing::Timing;
use crate::{Embedded, Error, Result};

/// Rows of numbers, with any ids, labels, texts and pictures that belong to them.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) source: Source,
    /// How it was read.
    pub(crate) options: ReadOptions,
    /// What it was read from, which no result may replace.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) embedded: Option<Arc<Embedded>>,
    /// The genes of cells whose values are something else.
    pub(crate) expression: Option<Arc<Expression>>,
    pub(crate) timing: Timing,
    /// The rows of the input, if these are a sample of them.
    pub(crate) drawn_from: Option<usize>,
}

impl Dataset {
    /// Takes a matrix of `f32` or `f64`, or a [sparse one](crate::SparseMatrix), with a row for each sample. A missing value is NaN.
    pub fn new(values: impl Into<Values>) -> Result<Self> {
        Self::of_part("array", 0, values.into())
    }

    /// Some rows of a named array, which messages count from `first_row`.
    pub fn of_part(name: &str, first_row: usize, values: Values) -> Result<Self> {
        let mut source = Source::new(Path::new(name), values);
        source.first_row = first_row;
        let (rows, columns) = (source.rows(), source.columns.len());
        let empty = (rows == 0 || columns == 0)
            .then(|| (format!("it has {rows} rows of {columns} columns"), "give it some of both"));
        if let Some((problem, remedy)) = empty.or_else(|| data::beyond_limits(rows, columns)) {
            return Err(Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy));
        }
        source.check_magnitudes()?;
        Ok(Self {
            source,
            options: ReadOptions::default(),
            files: Vec::new(),
            warnings: Vec::new(),
            embedded: None,
            expression: None,
            drawn_from: None,
            timing: Timing::default(),
        })
    }

    /// Copies `f32` or `f64` values that lie row after row.
    pub fn from_slice<T: Copy>(values: &[T], columns: usize) -> Result<Self>
    where
        Matrix<T>: Into<Values>,
    {
        if !values.len().is_multiple_of(columns) {
            let problem =
                format!("its {} values make no whole rows of {columns} columns", values.len());
            return Err(Error::of_file(
                ErrorKind::BadInput,
                Path::new("array"),
                problem,
                "check the count of columns",
            ));
        }
        Self::new(Matrix::new(values.to_vec(), values.len() / columns.max(1), columns)?)
    }

    /// Names the data in messages and titles.
    pub fn with_name(mut self, name: &str) -> Self {
        self.source.path = name.into();
        self
    }

    /// Names the columns of values. A model then finds its columns by name.
    pub fn with_columns(mut self, names: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        let names = texts(names);
        check_length("names of columns", self.source.columns.len(), names.len())?;
        (self.source.columns, self.source.has_header) = (names, true);
        Ok(self)
    }

    /// Gives each row an id, in place of its number.
    pub fn with_ids(mut self, ids: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        self.source.ids = Some(self.column("id", "ids", texts(ids))?);
        Ok(self)
    }

    /// Gives each row a known class, for colours and scores only. An empty one is unknown.
    pub fn with_labels(mut self, labels: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        self.source.label = Some(self.column("label", "labels", texts(labels))?);
        Ok(self)
    }

    /// Adds a column of text, which is carried into the results.
    pub fn with_texts(
        mut self,
        name: &str,
        cells: impl IntoIterator<Item = impl ToString>,
    ) -> Result<Self> {
        self.source.texts.push(self.column(name, "texts", texts(cells))?);
        Ok(self)
    }

    /// Adds a column of numbers, which describe the clusters but have no part in finding them. A missing one is NaN.
    pub fn with_numbers(mut self, name: &str, values: &[f64]) -> Result<Self> {
        check_length("numbers", self.rows(), values.len())?;
        self.source.numbers.push(NumberColumn::new(name, values));
        Ok(self)
    }

    /// Names the column of texts or numbers that has the rows' times, and the period of their [trends](crate::Analysis::timeline).
    /// By default they are the only column of dates, and the shortest period of which there are at most 36.
    pub fn with_time(mut self, column: Option<&str>, period: Option<Period>) -> Self {
        self.timing = Timing { column: column.map(String::from), period };
        self
    }

    /// Says that the rows are cells and the columns their genes, whose expression is then taken for
    /// [counts](crate::Kind::Counts) even if it is normalised.
    pub fn of_genes(mut self) -> Self {
        self.source.genes.get_or_insert_with(Genes::default);
        self
    }

    /// Adds the genes of cells whose values are something else, such as principal components. They name the clusters.
    pub fn with_genes(
        mut self,
        names: impl IntoIterator<Item = impl ToString>,
        expression: impl Into<Values>,
    ) -> Result<Self> {
        let (names, matrix) = (texts(names), expression.into().into_sparse());
        check_length("cells with genes", self.rows(), matrix.shape()[0])?;
        check_length("names of genes", matrix.shape()[1], names.len())?;
        self.expression = Expression::of((names, matrix));
        Ok(self)
    }

    /// Makes it one part of many, which may lose all its rows.
    pub fn among_others(mut self) -> Self {
        self.source.is_last = false;
        self
    }

    fn column(&self, name: &str, what: &'static str, cells: Vec<String>) -> Result<TextColumn> {
        check_length(what, self.rows(), cells.len())?;
        Ok(TextColumn::new(name, cells))
    }

    /// All that was read, as the reader gave it.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.source.rows()
    }

    /// The names of the columns of values. Without a header they count from 1.
    pub fn columns(&self) -> &[String] {
        &self.source.columns
    }

    /// A row's id, or else its number from 0. Panics if there is no such row.
    pub fn id(&self, row: usize) -> Cow<'_, str> {
        self.source.id(row)
    }

    /// Whether its rows have pictures.
    pub fn has_pictures(&self) -> bool {
        self.source.pictures.is_some()
    }

    /// The vectors, if it was embedded: a row for each of its own, of NaN where there is none.
    pub fn vectors(&self) -> Option<&Matrix> {
        self.embedded.as_ref().map(|embedded| &embedded.vectors)
    }

    /// The rows whose text is junk or no answer, in rising order. They get no vector and no cluster.
    pub fn junk(&self) -> &[usize] {
        self.embedded.as_ref().and_then(|embedded| embedded.junk.as_deref()).unwrap_or_default()
    }

    /// What was doubtful in reading it.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Frees the values. The rest stays, as after [`spend`](Self::spend).
    pub fn drop_values(&mut self) {
        self.source.take_values();
    }

    /// Lets one call use the values up, which saves a copy of them. The rest stays, for an analysis.
    pub fn spend(&mut self) -> Loan<'_> {
        Loan(Terms::Spent(self))
    }
}

fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// A data set as a call takes it: `&data`, or [`data.spend()`](Dataset::spend).
#[derive(Debug)]
pub struct Loan<'a>(Terms<'a>);

#[derive(Debug)]
enum Terms<'a> {
    Borrowed(&'a Dataset),
    Spent(&'a mut Dataset),
}

impl<'a> From<&'a Dataset> for Loan<'a> {
    fn from(data: &'a Dataset) -> Self {
        Self(Terms::Borrowed(data))
    }
}

impl<'a> Loan<'a> {
    pub(crate) fn data(&self) -> &Dataset {
        match &self.0 {
            Terms::Borrowed(data) => data,
            Terms::Spent(data) => data,
        }
    }

    pub(crate) fn split(self) -> Result<(&'a Dataset, Cow<'a, Values>)> {
        let source = &self.data().source;
        if source.values.rows() != source.rows() {
            let remedy = "read it again, or pass it by reference";
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                "its values are spent",
                remedy,
            ));
        }
        Ok(match self.0 {
            Terms::Borrowed(data) => (data, Cow::Borrowed(&data.source.values)),
            Terms::Spent(data) => {
                let values = data.source.take_values();
                (data, Cow::Owned(values))
            }
        })
    }
}
