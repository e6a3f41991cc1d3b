//! An input, read together with the files that go with it.

use std::path::{Path, PathBuf};

use numeric::Observer;

use crate::error::quoted;
use crate::{Error, Note, ReadOptions, Result, Source, Supply};

/// The files that go with an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Companions {
    /// An id for each row.
    pub ids: Option<PathBuf>,
    /// A table of more columns.
    pub metadata: Option<PathBuf>,
    /// A label for each row, or for each id.
    pub labels: Option<PathBuf>,
    /// A folder of pictures.
    pub images: Option<PathBuf>,
    /// An earlier run's rows, and the cluster among them to keep.
    pub within: Option<(PathBuf, usize)>,
}

impl Companions {
    /// Each file and folder.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let plain = [&self.ids, &self.metadata, &self.labels, &self.images].into_iter().flatten();
        plain.chain(self.within.as_ref().map(|(path, _)| path))
    }

    /// The options for the input, in which a column that the metadata may have can be absent.
    pub fn options(&self, given: &ReadOptions) -> ReadOptions {
        if self.metadata.is_some() { given.for_values() } else { given.clone() }
    }

    /// Joins the ids, the metadata and the labels.
    fn join_columns(
        &self,
        source: &mut Source,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.ids.iter().try_for_each(|path| source.read_ids_observed(path, options, observer))?;
        if let Some(path) = &self.metadata {
            source.add_metadata(&Source::read_table(path, options, observer)?)?;
        }
        self.labels.iter().try_for_each(|path| source.read_labels_observed(path, options, observer))
    }

    /// Refuses a name that neither the input nor its metadata has.
    fn check_names(&self, source: &Source, options: &ReadOptions) -> Result<()> {
        let Some(path) = self.metadata.as_ref().filter(|_| !options.optional_names) else {
            return Ok(());
        };
        let named = [
            ("id_column", options.id_column.as_slice()),
            ("label_column", options.label_column.as_slice()),
            ("text_columns", &options.text_columns),
        ];
        for (option, names) in named {
            if let Some(name) = names.iter().find(|name| source.column_named(name).is_none()) {
                let problem = format!("no column is named {}, here or in the input", quoted(name));
                return Err(Error::new(path, problem, &format!("check `{option}`")));
            }
        }
        Ok(())
    }

    /// Joins all files to a whole input, and returns its doubts. It must have been read with the [`options`](Self::options).
    pub fn join(
        &self,
        source: &mut Source,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Vec<Note>> {
        self.join_columns(source, options, observer)?;
        self.check_names(source, options)?;
        self.images
            .iter()
            .try_for_each(|folder| source.read_pictures_observed(folder, observer))?;
        let doubts = source.doubts();
        self.within
            .iter()
            .try_for_each(|(path, cluster)| source.keep_cluster(path, *cluster, observer))?;
        Ok(doubts)
    }

    /// Hands the joined rows to `take` in parts. A long input with files to join is read twice, first
    /// for its ids; where that cannot be, it comes as one part.
    pub fn read_in_parts(
        &self,
        supply: Supply<'_>,
        options: &ReadOptions,
        observer: &dyn Observer,
        take: &mut dyn FnMut(Source, Vec<Note>) -> Result<()>,
    ) -> Result<()> {
        let (own, path, is_alone) =
            (self.options(options), supply.name(), self.paths().next().is_none());
        let can_repeat = matches!(supply, Supply::Path(path) if path.is_file() || path.is_dir());
        if !is_alone && (!can_repeat || self.images.is_some() || self.within.is_some()) {
            let mut whole = supply.read(&own, observer)?;
            return self.join(&mut whole, options, observer).and_then(|doubts| take(whole, doubts));
        }
        let mut outline = None;
        supply.read_in_parts(&own, observer, &mut |mut part| {
            if is_alone || part.first_row == 0 && part.is_last {
                return self
                    .join(&mut part, options, observer)
                    .and_then(|doubts| take(part, doubts));
            }
            let outline = match &mut outline {
                Some(outline) => outline,
                None => outline.insert(self.outline(path, options, observer)?),
            };
            part.notes.append(&mut outline.notes);
            part.fill_from(outline, self.ids.is_some())?;
            self.check_names(&part, options)?;
            let doubts = part.doubts();
            take(part, doubts)
        })
    }

    fn outline(
        &self,
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Source> {
        let mut outline = None;
        Supply::Path(path).read_in_parts(&self.options(options), observer, &mut |part| {
            outline = Some(Source::outline(outline.take(), &part));
            Ok(())
        })?;
        let mut outline = outline.expect("an input has a part, or is an error");
        self.join_columns(&mut outline, options, observer).map(|()| outline)
    }
}
