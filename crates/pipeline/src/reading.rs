//! From a path to a data set, saying what was read.

use std::io::Read;
use std::path::{Path, PathBuf};

use data::{Positions, ReadOptions, Source, mnist};
use numeric::{Observer, Stage, Unobserved};

use crate::notes::Notes;
use crate::wording::{counted, listed};
use crate::{Dataset, Model, Result};

/// How to read an input, and the files that go with it. By default all is found from the file.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    options: ReadOptions,
    ids: Option<PathBuf>,
    labels: Option<PathBuf>,
    images: Option<PathBuf>,
    within: Option<(PathBuf, usize)>,
}

impl Dataset {
    /// Reads a table, a `.npy` or IDX array, or a folder of images; or takes the digits `mnist-10k`
    /// or `mnist-70k`. [`Reading`] has options.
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
    pub fn ids(self, path: impl Into<PathBuf>) -> Self {
        Self { ids: Some(path.into()), ..self }
    }

    /// A file with a label for each row in order, or a table of ids and labels.
    pub fn labels(self, path: impl Into<PathBuf>) -> Self {
        Self { labels: Some(path.into()), ..self }
    }

    /// A folder of pictures to show, named after the rows' ids.
    pub fn images(self, folder: impl Into<PathBuf>) -> Self {
        Self { images: Some(folder.into()), ..self }
    }

    /// Only the rows that an earlier run put in a cluster, by the `rows.csv` that it wrote.
    pub fn within(self, rows_csv: impl Into<PathBuf>, cluster: usize) -> Self {
        Self { within: Some((rows_csv.into(), cluster)), ..self }
    }

    /// Reads new rows as the model's own were read, wherever the options say nothing.
    pub fn like(self, model: &Model) -> Self {
        Self { options: model.schema.options(self.options), ..self }
    }

    /// Reads what [`Dataset::read`] does.
    pub fn read(&self, path: impl AsRef<Path>, observer: &dyn Observer) -> Result<Dataset> {
        let (path, options) = (path.as_ref(), &self.options);
        let built_in = |name, set| Source::from_dataset(name, set).with_options(options);
        self.complete(Some(path), observer, &mut || match path.to_str() {
            Some(name @ "mnist-10k") => built_in(name, mnist::test_set()),
            Some(name @ "mnist-70k") => built_in(name, mnist::full_set(&mnist::cache_folder())?),
            _ => Source::read_observed(path, options, observer),
        })
    }

    /// Reads a table or an array from a stream. `name` is for messages and titles.
    pub fn read_from(
        &self,
        bytes: &mut dyn Read,
        name: &str,
        observer: &dyn Observer,
    ) -> Result<Dataset> {
        self.complete(None, observer, &mut || {
            Source::from_reader_observed(&mut *bytes, name.as_ref(), &self.options, observer)
        })
    }

    fn complete(
        &self,
        path: Option<&Path>,
        observer: &dyn Observer,
        read: &mut dyn FnMut() -> data::Result<Source>,
    ) -> Result<Dataset> {
        let Self { options, ids, labels, images, within } = self;
        let (mut source, doubts) = observer.during(Stage::Reading, || -> Result<_> {
            let mut source = read()?;
            ids.iter().try_for_each(|path| source.read_ids_observed(path, options, observer))?;
            labels
                .iter()
                .try_for_each(|path| source.read_labels_observed(path, options, observer))?;
            images.iter().try_for_each(|folder| source.read_pictures_observed(folder, observer))?;
            observer.check()?;
            let doubts = source.doubts();
            within
                .iter()
                .try_for_each(|(path, cluster)| source.keep_cluster(path, *cluster, observer))?;
            Ok((source, doubts))
        })?;
        let mut notes = Notes::new(observer);
        introduce(&source, &notes);
        if let Some((path, cluster)) = within {
            notes.detail(format_args!("only the rows of cluster {cluster} in {}", path.display()));
        }
        std::mem::take(&mut source.notes)
            .iter()
            .chain(&doubts)
            .for_each(|note| notes.pass_on(note));
        let earlier = within.as_ref().map(|(path, _)| path.as_path());
        let files = [path, ids.as_deref(), labels.as_deref(), images.as_deref(), earlier];
        let files = files.into_iter().flatten().map(Path::to_owned).collect();
        Ok(Dataset { source, options: options.clone(), files, warnings: notes.warnings })
    }
}

fn introduce(source: &Source, notes: &Notes<'_>) {
    let (rows, columns) = (counted(source.rows(), "row"), counted(source.columns.len(), "column"));
    notes.info(format_args!("Read {}: {rows}, {columns} of values", source.path.display()));
    if source.has_header {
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
}
