//! From a path to a data set, saying what was read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use data::{Companions, Draw, Note, Period, Positions, ReadOptions, Source, Supply, Taking, mnist};
use numeric::{Message, Observer, Severity, Stage, Unobserved};

use crate::embedding::{Precedent, Request, Run, Subject, folder_of};
use crate::expression::Expression;
use crate::notes::Notes;
use crate::timing::Timing;
use crate::traits::is_prose;
use crate::wording::{counted, listed};
use crate::{Dataset, Kind, Model, Result, Settings};

const TEST_DIGITS: &str = "mnist-10k";
/// A table of sentences with no more numbers than this may be about its sentences.
const FEW_COLUMNS: usize = 30;

/// How to read an input, and the files that go with it. By default all is found from the file.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    options: ReadOptions,
    files: Companions,
    embedding: Request,
    period: Option<Period>,
    /// A model's column of times, which serves where new rows have it.
    usual_time: Option<String>,
}

impl Dataset {
    /// Reads a table, an array, a sparse matrix, or a folder of shards or of images; or takes the digits
    /// `mnist-10k` or `mnist-70k`. Texts and photos are embedded, with a model that is downloaded once.
    /// [`Reading`] has options.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Reading::default().read(path, &Unobserved)
    }

    /// Reads a file of places, in which a column named like these ids holds ids too.
    pub(crate) fn positions(&self, path: &Path, notes: &Notes<'_>) -> Result<Positions> {
        let mut options = self.options.clone();
        options.id_column = self.source.ids.as_ref().map(|ids| ids.name.clone());
        let positions = Positions::read(path, &options, notes.observer)?;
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

    /// Reads an input as this kind needs, which [`Settings::kind`](crate::Settings::kind) comes too late
    /// for. Under [`Kind::Plain`] every column of bare numbers is used, and under [`Kind::Vectors`] no categories are.
    /// Only [`Kind::Texts`] and [`Kind::Photos`] embed unasked, as an input of theirs is when no kind is set.
    pub fn kind(mut self, kind: Kind) -> Self {
        self.options.taking = match kind {
            Kind::Plain => Taking::Plain,
            Kind::Vectors => Taking::Numbers,
            Kind::Counts => Taking::Counts,
            _ => Taking::Measures,
        };
        self.embedding.kind = Some(kind);
        self
    }

    /// Follows the [`kind`](Self::kind) and the batches of the settings, and their quality, which says how much of a long text is
    /// embedded. If they set a scale or codes for missing values, nothing is embedded unasked.
    pub fn suiting(mut self, settings: &Settings) -> Self {
        self.embedding.wants_numbers = settings.scale.is_some() || settings.missing_codes.is_some();
        self.embedding.quality = settings.quality.unwrap_or_default();
        self.options.batch_column = settings.batch.clone().or(self.options.batch_column);
        settings.kind.into_iter().fold(self, Self::kind)
    }

    /// The column of dates, years or Unix times by which to follow the clusters. It gives no values, unless
    /// the options' `columns` has it. By default the only column of dates.
    pub fn time(mut self, column: impl Into<String>) -> Self {
        self.options.time_column = Some(column.into());
        self
    }

    /// The period of the trends. By default the shortest of which there are at most 36.
    pub fn period(self, period: impl Into<Option<Period>>) -> Self {
        Self { period: period.into(), ..self }
    }

    /// With all the files that go with the input at once.
    pub fn beside(self, files: Companions) -> Self {
        Self { files, ..self }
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

    /// Only the rows that an earlier run put in a cluster, by the `rows.csv` that it wrote. If that run
    /// embedded its rows, so does this one.
    pub fn within(mut self, rows_csv: impl Into<PathBuf>, cluster: usize) -> Self {
        let rows_csv = rows_csv.into();
        self.embedding.earlier.push(folder_of(&rows_csv));
        self.files.within = Some((rows_csv, cluster));
        self
    }

    /// Makes the values of these columns' texts, with a pretrained model. Needs the feature `embed`.
    /// The model is downloaded once, and the texts never leave this machine.
    pub fn embed_texts(mut self, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        let columns = columns.into_iter().map(|name| name.to_string()).collect();
        self.embedding.asked = Some(Subject::Texts(columns));
        self
    }

    /// Like [`embed_texts`](Self::embed_texts), for a folder of pictures, or those of [`images`](Self::images).
    pub fn embed_images(mut self) -> Self {
        self.embedding.asked = Some(Subject::Pictures);
        self
    }

    /// The model that embeds: a folder, or `owner/name` or `owner/name@revision` on the Hugging Face
    /// hub. By default gasmap chooses one by the texts' languages, and `facebook/dinov2-small` for pictures.
    pub fn embedder(mut self, model: impl Into<String>) -> Self {
        self.embedding.model = Some(model.into());
        self
    }

    /// A folder that keeps each vector as soon as it is made, so that no later run makes it again.
    pub fn keep_vectors_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.embedding.cache = Some(folder.into());
        self
    }

    /// Embeds as the run did that wrote this file, and takes the vectors that it kept.
    pub fn vectors_beside(mut self, file: impl AsRef<Path>) -> Self {
        self.embedding.earlier.push(folder_of(file.as_ref()));
        self
    }

    /// Reads new rows as the model's own were read, wherever the options say nothing. If those were
    /// embedded, so are the new ones, unless they are an array or `columns` chooses their values.
    pub fn like(mut self, model: &Model) -> Self {
        self.usual_time.clone_from(&model.schema.time);
        self.embedding.precedent = Precedent::Model(model.embedder().cloned());
        self.embedding.earlier.extend(model.path.as_deref().map(folder_of));
        Self { options: model.schema.options(self.options), ..self }
    }

    /// The options for the input itself. A table is embedded by its pictures only if it has some.
    fn options_for(&self, run: &Run<'_>) -> ReadOptions {
        let mut options = self.options.clone();
        options.seeking = run.seeking;
        options.time_column = options.time_column.or(self.usual_time.clone());
        let is_sure = self.embedding.asked.is_some()
            || self.embedding.kind == Some(Kind::Photos)
            || self.files.images.is_some();
        if let Some(subject) = &run.subject
            && (is_sure || matches!(subject, Subject::Texts(_)))
        {
            (options.embedded, options.expected_columns) = (Some(subject.columns()), None);
        }
        options
    }

    /// Reads what [`Dataset::read`] does.
    pub fn read(&self, path: impl AsRef<Path>, observer: &dyn Observer) -> Result<Dataset> {
        self.read_supply(Supply::Path(path.as_ref()), observer)
    }

    /// Like [`read`](Self::read), also for a table or an array in a stream.
    pub fn read_supply(&self, supply: Supply<'_>, observer: &dyn Observer) -> Result<Dataset> {
        let request = self.embedding.completed();
        let mut run = Run::new(&request, &self.options)?;
        let (own, path) = (self.files.options(&self.options_for(&run)), path_of(&supply));
        let (source, doubts) = observer.during(Stage::Reading, || -> Result<_> {
            let digits = |name, set| Source::from_samples(name, set).with_options(&own);
            let mut source = match built_in(&supply) {
                Some(name @ TEST_DIGITS) => digits(name, mnist::test_set()),
                Some(name) => digits(name, mnist::full_set(&mnist::cache_folder())?),
                None => supply.read(&own, observer),
            }?;
            let doubts = self.files.join(&mut source, &self.options, observer)?;
            observer.check()?;
            Ok((source, doubts))
        })?;
        self.complete(source, &doubts, (path, None), &mut run, observer)
    }

    pub(crate) fn read_drawn(
        &self,
        path: &Path,
        draw: &Draw,
        observer: &dyn Observer,
    ) -> Result<Dataset> {
        let request = self.embedding.completed();
        let mut run = Run::new(&request, &self.options)?;
        let options = (&self.options_for(&run), draw);
        let read = || self.files.read_drawn(path, options, observer).map_err(crate::Error::from);
        let (source, doubts, all) = observer.during(Stage::Reading, read)?;
        self.complete(source, &doubts, (Some(path), Some(all)), &mut run, observer)
    }

    /// Hands the rows to `take` in parts of a bounded size, unless they must come whole.
    pub(crate) fn read_in_parts(
        &self,
        supply: Supply<'_>,
        is_whole: bool,
        observer: &dyn Observer,
        take: &mut dyn FnMut(Dataset) -> Result<()>,
    ) -> Result<()> {
        if is_whole || built_in(&supply).is_some() {
            return take(self.read_supply(supply, observer)?);
        }
        let (path, name, mut outcome, mut is_reading) =
            (path_of(&supply), supply.name(), Ok(()), true);
        let request = self.embedding.completed();
        let mut run = Run::new(&request, &self.options)?;
        let options = self.options_for(&run);
        observer.started(Stage::Reading);
        let read = self.files.read_in_parts(supply, &options, observer, &mut |part, doubts| {
            observer.finished(Stage::Reading);
            let is_last = part.is_last;
            outcome =
                self.complete(part, &doubts, (path, None), &mut run, observer).and_then(&mut *take);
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
        (path, drawn_from): (Option<&Path>, Option<usize>),
        run: &mut Run<'_>,
        observer: &dyn Observer,
    ) -> Result<Dataset> {
        path.iter().try_for_each(|path| self.embedding.check_ready_vectors(path))?;
        let (mut notes, is_embedded) = (Notes::new(observer), run.wants(&source)?);
        introduce(&source, (is_embedded, drawn_from), &notes);
        if let Some((path, cluster)) = &self.files.within {
            notes.detail(format_args!("only the rows of cluster {cluster} in {}", path.display()));
        }
        source.notes.iter().chain(doubts).for_each(|note| notes.pass_on(note));
        let usual = self.usual_time.clone().filter(|name| source.column_named(name).is_some());
        let timing =
            Timing { column: self.options.time_column.clone().or(usual), period: self.period };
        if source.first_row == 0 {
            timing.check(&source, &mut notes)?;
        }
        let files =
            path.map(Path::to_owned).into_iter().chain(self.files.paths().cloned()).collect();
        let embedded =
            is_embedded.then(|| run.embed(&mut source, &mut notes)).transpose()?.map(Arc::new);
        let beside = source.genes.as_mut().and_then(|genes| genes.beside.take());
        Ok(Dataset {
            expression: beside.and_then(Expression::of),
            source,
            options: self.options.clone(),
            files,
            warnings: notes.warnings,
            embedded,
            timing,
            drawn_from,
        })
    }
}

fn path_of<'a>(supply: &Supply<'a>) -> Option<&'a Path> {
    if let Supply::Path(path) = supply { Some(path) } else { None }
}

fn built_in<'a>(supply: &Supply<'a>) -> Option<&'a str> {
    path_of(supply)?.to_str().filter(|name| [TEST_DIGITS, "mnist-70k"].contains(name))
}

fn introduce(source: &Source, (is_embedded, drawn_from): (bool, Option<usize>), notes: &Notes<'_>) {
    let width =
        if source.features.has_derived() { source.features.0.len() } else { source.columns.len() };
    let (rows, columns) = (counted(source.rows(), "row"), counted(width, "column"));
    let name = source.path.display();
    if source.first_row > 0 {
        return notes.info(format_args!(
            "Read {name}: {} so far",
            counted(source.first_row + source.rows(), "row")
        ));
    }
    let more = match drawn_from {
        Some(all) => format!(" drawn from {}", counted(all, "row")),
        None => if source.is_last { "" } else { " so far" }.to_owned(),
    };
    let values = if is_embedded { String::new() } else { format!(", {columns} of values") };
    notes.info(format_args!("Read {name}: {rows}{more}{values}"));
    if is_embedded {
        let what = if source.embedded.is_empty() {
            "the pictures".into()
        } else {
            listed(&source.embedded)
        };
        notes.detail(format_args!("to embed: {what}"));
    } else if let Some(name) = source.features.lone_vector() {
        notes.detail(format_args!("values: the vectors in {name:?}"));
    } else if source.has_header {
        notes.detail(format_args!("values: {}", listed(source.value_names())));
    }
    let ids = match &source.ids {
        Some(ids) if ids.name.is_empty() && drawn_from.is_none() => "the index column".to_owned(),
        Some(ids) if !ids.name.is_empty() => format!("{:?}", ids.name),
        Some(_) => "row numbers or the index".to_owned(),
        None => "row numbers, from 0".to_owned(),
    };
    let label =
        source.label.as_ref().map_or("none".to_owned(), |label| format!("{:?}", label.name));
    notes.detail(format_args!("id: {ids}; label: {label}"));
    let used = source.value_names();
    let mut carried = source
        .texts
        .iter()
        .map(|text| text.name.as_str())
        .filter(|name| !source.features.has_derived() || !used.contains(name))
        .filter(|&name| source.embedded.iter().all(|own| own != name))
        .peekable();
    if carried.peek().is_some() {
        let names = listed(carried);
        notes.detail(format_args!("carried as text: {names}"));
        let prose = source.texts.iter().find(|column| is_prose(column, source));
        if let Some(prose) = prose.filter(|_| {
            !is_embedded
                && width <= FEW_COLUMNS
                && source.has_header
                && source.features.lone_vector().is_none()
        }) {
            let hint =
                Message::plain(format_args!("to go by the texts in {:?} instead, ", prose.name));
            notes
                .observer
                .note(Severity::Detail, &hint.then(Message::template("name them in `embed`")));
        }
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
