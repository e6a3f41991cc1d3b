//! An input, read together with the files that go with it.

use std::path::{Path, PathBuf};

use numeric::Observer;

use crate::error::quoted;
use crate::{Draw, Error, ErrorKind, Note, ReadOptions, Result, Source, Supply, TextColumn};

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
        let optional_names = given.optional_names || self.metadata.is_some();
        ReadOptions { optional_names, companions: self.paths().cloned().collect(), ..given.clone() }
    }

    /// Reads the metadata, and refuses a name that neither it nor the input has.
    fn read_metadata(
        &self,
        input: &Source,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Option<Source>> {
        let Some(path) = &self.metadata else { return Ok(None) };
        let table = Source::read_table(path, options, observer)?;
        let named = [
            ("id_column", options.id_column.as_slice()),
            ("label_column", options.label_column.as_slice()),
            ("text_columns", &options.text_columns),
        ];
        for (option, names) in named.into_iter().filter(|_| !options.optional_names) {
            if let Some(name) = names.iter().find(|name| {
                input.column_named(name).or_else(|| table.column_named(name)).is_none()
            }) {
                let problem = format!("no column is named {}, here or in the input", quoted(name));
                return Err(Error::new(path, problem, &format!("check `{option}`")));
            }
        }
        Ok(Some(table))
    }

    /// Joins the ids, the metadata and the labels.
    fn join_columns(
        &self,
        source: &mut Source,
        metadata: Option<Source>,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.ids.iter().try_for_each(|path| source.read_ids(path, options, observer))?;
        metadata.iter().try_for_each(|table| source.add_metadata(table))?;
        self.labels.iter().try_for_each(|path| source.read_labels(path, options, observer))
    }

    /// Joins all files to a whole input, and returns its doubts. It must have been read with the [`options`](Self::options).
    pub fn join(
        &self,
        source: &mut Source,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Vec<Note>> {
        let metadata = self.read_metadata(source, options, observer)?;
        self.join_columns(source, metadata, options, observer)?;
        self.images.iter().try_for_each(|folder| source.read_pictures(folder, observer))?;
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
        let (own, is_alone) = (self.options(options), self.paths().next().is_none());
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
                None => outline.insert(self.outline(&part, options, observer)?),
            };
            part.notes.append(&mut outline.notes);
            let rows = Vec::from_iter(part.first_row..part.first_row + part.len);
            part.fill_from(outline, &rows, self.ids.is_some())?;
            let doubts = part.doubts();
            take(part, doubts)
        })
    }

    /// The joined rows of a `draw`, with their doubts and the count of all rows. They keep their ids.
    pub fn read_drawn(
        &self,
        path: &Path,
        (options, draw): (&ReadOptions, &Draw),
        observer: &dyn Observer,
    ) -> Result<(Source, Vec<Note>, usize)> {
        if self.images.is_some() || self.within.is_some() || !(path.is_file() || path.is_dir()) {
            // This names the cause if there is no such file.
            std::fs::metadata(path).map_err(|cause| Error::io(path, cause))?;
            let problem = "a sample needs a file or a folder, and neither `images` nor `within`";
            return Err(
                Error::new(path, problem, "leave out `sample`").of_kind(ErrorKind::BadSetting)
            );
        }
        let (mut source, rows, all) =
            Supply::Path(path).read_drawn(&self.options(options), draw, observer)?;
        if self.paths().next().is_some() {
            let mut outline = self.outline(&source, options, observer)?;
            source.notes.append(&mut outline.notes);
            source.fill_from(&outline, &rows, self.ids.is_some())?;
        }
        let doubts = source.doubts();
        let numbers = || TextColumn::new("", rows.iter().map(usize::to_string).collect());
        source.ids.get_or_insert_with(numbers);
        Ok((source, doubts, all))
    }

    fn outline(
        &self,
        first: &Source,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Source> {
        let (metadata, mut outline) = (self.read_metadata(first, options, observer)?, None);
        Supply::Path(&first.path).read_in_parts(&self.options(options), observer, &mut |part| {
            outline = Some(Source::outline(outline.take(), &part));
            Ok(())
        })?;
        let mut outline = outline.expect("an input has a part, or is an error");
        self.join_columns(&mut outline, metadata, options, observer).map(|()| outline)
    }
}
