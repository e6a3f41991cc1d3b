//! From a path to a data set, saying what was read.

use std::io::Read;
use std::path::{Path, PathBuf};

use data::{Companions, Note, Positions, ReadOptions, Source, Supply, mnist};
use numeric::{Observer, Stage, Unobserved};

use crate::notes::Notes;
use crate::wording::{counted, listed};
use crate::{Dataset, Model, Result};

const TEST_DIGITS: &str = "mnist-10k";

/// How to read an input, and the files that go with it. By default all is found from the file.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    options: ReadOptions,
    files: Companions,
}

impl Dataset {
    /// Reads a table, an array, a sparse matrix, or a folder of shards or of images; or takes the digits
    /// `mnist-10k` or `mnist-70k`. [`Reading`] has options.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Reading::default().read(path, &Unobserved)
    }

    /// Reads a file of places, in which a column named like these ids holds ids too.
    pub(crate) fn positions(&self, path: &Path, notes: &Notes<'_>) -> Result<Positions> {
        let mut options = self.options.clone();
        options.id_column = self.source.ids.as_ref().map(|ids| ids.name.clone());
        let positions = Positions::read_observed(path, &options, notes.observer)?;
        let ids = positions.id_column().map_or("no ids".to_owned(), |name| format!("id: {name:?}"));
        notes.info(format_args!(
            "Read {}: axes: {}; {ids}",
            path.display(),
            listed(positions.axes())
        ));
        Ok(positions)
    }
}

impl Reading {
    /// With the dialect of a table, and the uses of its columns.
    pub fn new(options: ReadOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// A file with an id for each row, in order.
    pub fn ids(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.ids = Some(path.into());
        self
    }

    /// A file with a label for each row in order, or a table of ids and labels.
    pub fn labels(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.labels = Some(path.into());
        self
    }

    /// A table of more columns, which are carried along and never clustered on. It is joined by id
    /// where both have ids, and else in order.
    pub fn metadata(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.metadata = Some(path.into());
        self
    }

    /// A folder of pictures to show, named after the rows' ids.
    pub fn images(mut self, folder: impl Into<PathBuf>) -> Self {
        self.files.images = Some(folder.into());
        self
    }

    /// Only the rows that an earlier run put in a cluster, by the `rows.csv` that it wrote.
    pub fn within(mut self, rows_csv: impl Into<PathBuf>, cluster: usize) -> Self {
        self.files.within = Some((rows_csv.into(), cluster));
        self
    }

    /// Reads new rows as the model's own were read, wherever the options say nothing.
    pub fn like(self, model: &Model) -> Self {
        Self { options: model.schema.options(self.options), ..self }
    }

    /// Reads what [`Dataset::read`] does.
    pub fn read(&self, path: impl AsRef<Path>, observer: &dyn Observer) -> Result<Dataset> {
        self.read_supply(Supply::Path(path.as_ref()), observer)
    }

    /// Reads a table or an array from a stream. `name` is for messages and titles.
    pub fn read_from(
        &self,
        bytes: &mut dyn Read,
        name: &str,
        observer: &dyn Observer,
    ) -> Result<Dataset> {
        self.read_supply(Supply::Stream(bytes, name.as_ref()), observer)
    }

    #[doc(hidden)]
    pub fn read_supply(&self, supply: Supply<'_>, observer: &dyn Observer) -> Result<Dataset> {
        let (own, path) = (self.files.options(&self.options), path_of(&supply));
        let (source, doubts) = observer.during(Stage::Reading, || -> Result<_> {
            let digits = |name, set| Source::from_dataset(name, set).with_options(&own);
            let mut source = match built_in(&supply) {
                Some(name @ TEST_DIGITS) => digits(name, mnist::test_set()),
                Some(name) => digits(name, mnist::full_set(&mnist::cache_folder())?),
                None => supply.read(&own, observer),
            }?;
            let doubts = self.files.join(&mut source, &self.options, observer)?;
            observer.check()?;
            Ok((source, doubts))
        })?;
        Ok(self.complete(source, &doubts, path, observer))
    }

    /// Hands the rows to `take` in parts of a bounded size.
    pub(crate) fn read_in_parts(
        &self,
        supply: Supply<'_>,
        observer: &dyn Observer,
        take: &mut dyn FnMut(Dataset) -> Result<()>,
    ) -> Result<()> {
        if built_in(&supply).is_some() {
            return take(self.read_supply(supply, observer)?);
        }
        let (path, name, mut outcome, mut is_reading) =
            (path_of(&supply), supply.name(), Ok(()), true);
        observer.started(Stage::Reading);
        let read =
            self.files.read_in_parts(supply, &self.options, observer, &mut |part, doubts| {
                observer.finished(Stage::Reading);
                let is_last = part.is_last;
                outcome = take(self.complete(part, &doubts, path, observer));
                is_reading = outcome.is_ok() && !is_last;
                if is_reading {
                    observer.started(Stage::Reading);
                }
                outcome.as_ref().copied().map_err(|_| data::Error::stopped(name))
            });
        if is_reading {
            observer.finished(Stage::Reading);
        }
        outcome.and(read.map_err(Into::into))
    }

    fn complete(
        &self,
        mut source: Source,
        doubts: &[Note],
        path: Option<&Path>,
        observer: &dyn Observer,
    ) -> Dataset {
        let mut notes = Notes::new(observer);
        introduce(&source, &notes);
        if let Some((path, cluster)) = &self.files.within {
            notes.detail(format_args!("only the rows of cluster {cluster} in {}", path.display()));
        }
        std::mem::take(&mut source.notes).iter().chain(doubts).for_each(|note| notes.pass_on(note));
        let files =
            path.map(Path::to_owned).into_iter().chain(self.files.paths().cloned()).collect();
        Dataset { source, options: self.options.clone(), files, warnings: notes.warnings }
    }
}

fn path_of<'a>(supply: &Supply<'a>) -> Option<&'a Path> {
    if let Supply::Path(path) = supply { Some(path) } else { None }
}

fn built_in<'a>(supply: &Supply<'a>) -> Option<&'a str> {
    path_of(supply)?.to_str().filter(|name| [TEST_DIGITS, "mnist-70k"].contains(name))
}

fn introduce(source: &Source, notes: &Notes<'_>) {
    let (rows, columns) = (counted(source.rows(), "row"), counted(source.columns.len(), "column"));
    let name = source.path.display();
    if source.first_row > 0 {
        return notes.info(format_args!(
            "Read {name}: {} so far",
            counted(source.first_row + source.rows(), "row")
        ));
    }
    let more = if source.is_last { "" } else { " so far" };
    notes.info(format_args!("Read {name}: {rows}{more}, {columns} of values"));
    if let Some(name) = source.features.lone_vector() {
        notes.detail(format_args!("values: the vectors in {name:?}"));
    } else if source.has_header {
        notes.detail(format_args!("values: {}", listed(&source.columns)));
    }
    let ids = match &source.ids {
        Some(ids) if ids.name.is_empty() => "the index column".to_owned(),
        Some(ids) => format!("{:?}", ids.name),
        None => "row numbers, from 0".to_owned(),
    };
    let label =
        source.label.as_ref().map_or("none".to_owned(), |label| format!("{:?}", label.name));
    notes.detail(format_args!("id: {ids}; label: {label}"));
    if !source.texts.is_empty() {
        let names = listed(source.texts.iter().map(|text| &text.name));
        notes.detail(format_args!("carried as text: {names}"));
    }
    if let Some(first) = source.numbers.first() {
        let what =
            if first.is_written { "carried as numbers" } else { "not used, and too many to carry" };
        notes.detail(format_args!(
            "{what}: {}",
            listed(source.numbers.iter().map(|column| &column.name))
        ));
    }
}
