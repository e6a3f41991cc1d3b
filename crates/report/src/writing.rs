//! Which files an analysis gives, and in which order they appear.

use std::io::Write;
use std::path::Path;

use numeric::parallel;
use pipeline::{
    Analysis, Cleaning, Error, ErrorKind, Evaluation, MODEL_FILE, Message, Model, Names, Observer,
    Reading, Result, Settings, Severity, Stage, Supply, Task, Unobserved,
};
use staging::{StagedFile, StagedFolder};

use crate::geometry::Geometry;
use crate::memory::check_memory;
use crate::npy::VectorsFile;
use crate::output::{SUMMARY, check_harmless, spare_vectors};
use crate::page::Page;
use crate::tables::RowsTable;
use crate::tally::Tally;
use crate::{
    Output, Summary, changes, cluster_tables, codes, graphml, pictures, summary, tables, trends,
};

const CODES: &str = "codes.npz";
const WITHOUT_PICTURES: &str = "gasmap has written the model and the tables, which are whole and belong together. \
    It has not finished the scores, the pictures and the report.";

/// What can be made of an [`Analysis`].
pub trait Report: sealed::Sealed {
    /// Writes the files of `gasmap map`, `cluster` or `apply` to a folder.
    fn write(&self, folder: impl AsRef<Path>) -> Result<Summary>;

    /// Like [`write`](Self::write), with options and under an observer.
    ///
    /// The model and the tables appear first, so that a failure in drawing does not lose the fit.
    /// Until all is written, the folder holds `UNFINISHED.txt`.
    fn write_to(&self, output: Output, observer: &dyn Observer) -> Result<Summary>;

    /// The interactive report, as one page of HTML.
    fn page(&self, observer: &dyn Observer) -> Result<String>;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for pipeline::Analysis<'_> {}
}

impl Report for Analysis<'_> {
    fn write(&self, folder: impl AsRef<Path>) -> Result<Summary> {
        self.write_to(Output::open(folder, &self.files())?, &Unobserved)
    }

    fn write_to(&self, output: Output, observer: &dyn Observer) -> Result<Summary> {
        let mut writing = Writing::new(output)?;
        writing.add(self, observer)?;
        writing.finish(self, observer)
    }

    fn page(&self, observer: &dyn Observer) -> Result<String> {
        check_memory(self, "use fewer rows")?;
        let (evaluation, mut tally, mut html) =
            (self.evaluate(observer)?, Tally::default(), Vec::new());
        tally.add(self)?;
        let mut page = Page::new(self, &evaluation, &tally, observer)?;
        page.complete(self, &tally, &evaluation.clusters, None);
        page.write(&mut html).expect("memory takes any bytes");
        Ok(String::from_utf8(html).expect("a page is text"))
    }
}

impl Output {
    /// Writes the files of `gasmap apply` for an input that may be larger than memory. It is answered
    /// [in parts](Model::apply_in_parts).
    pub fn apply(
        self,
        model: &Model,
        input: impl AsRef<Path>,
        reading: &Reading,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        self.apply_to_supply(model, Supply::Path(input.as_ref()), reading, settings, observer)
    }

    /// Writes the files of `gasmap map` or `cluster` for the fit of [a sample](Settings::fit_sample). The table of
    /// rows and the sizes are of the whole input; names, scores, pictures and the report are of the sample. Nothing is
    /// written if the `names` that it was [given](Names::without_sizes) are for clusters of other sizes.
    pub fn write_all_rows(
        self,
        sample: &Analysis<'_>,
        input: (&Path, &Reading),
        names: &Names,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let mut writing = Writing::new(self)?;
        writing.check(sample)?;
        writing.tally.warnings = sample.warnings().map(Message::with_flags).collect();
        sample.answer_all_rows(input, observer, &mut |part| {
            let told = writing.tally.warnings.len();
            writing.tally.add(part)?;
            let untold = &writing.tally.warnings[told..];
            for warning in part.warnings().filter(|own| untold.contains(&own.with_flags())) {
                observer.note(Severity::Warning, warning);
            }
            writing.add_rows(part, None, observer).and_then(|()| writing.add_vectors(part))
        })?;
        let of_level = |own: &Vec<[usize; 2]>| own.iter().map(|sizes| sizes[0]).collect();
        let (mut fit, data) =
            sample.recounted(&Vec::from_iter(writing.tally.sizes.iter().map(of_level)));
        fit.rename(names)?;
        let analysis = fit.analyze_observed(data, observer)?;
        writing.check(&analysis)?;
        observer.during(Stage::WritingTables, || {
            let model = model_file(&writing.output.folder, &analysis)?;
            writing.add_tables(&analysis, None, model)
        })?;
        writing.finish(&analysis, observer)
    }

    /// Like [`apply`](Self::apply), also for a table or an array in a stream.
    pub fn apply_to_supply(
        self,
        model: &Model,
        supply: Supply<'_>,
        reading: &Reading,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let (mut writing, mut summary) = (Some(Writing::new(self)?), None);
        model.apply_to_supply(supply, reading, settings, observer, &mut |part| {
            writing.as_mut().expect("no part follows the last").add(part, observer)?;
            summary = writing
                .take_if(|_| part.input.source.is_last)
                .map(|writing| writing.finish(part, observer))
                .transpose()?;
            Ok(())
        })?;
        Ok(summary.expect("an input has a last part, or is an error"))
    }
}

/// A folder's files, while the rows come in one or more parts.
struct Writing {
    /// These two must go before the folder, which removes itself only if it is empty.
    file: Option<StagedFile>,
    vectors: Option<VectorsFile>,
    output: Output,
    rows: RowsTable,
    tally: Tally,
    /// Of the first new rows.
    page: Option<Page>,
    /// For that page.
    lacks_room: bool,
}

impl Writing {
    fn new(output: Output) -> Result<Self> {
        let file = Some(output.folder.begin(&output.rows_name())?);
        Ok(Self {
            file,
            vectors: None,
            rows: RowsTable::new(output.format),
            output,
            tally: Tally::default(),
            page: None,
            lacks_room: false,
        })
    }

    /// Refuses to replace an input, or a file that is someone else's.
    fn check(&mut self, analysis: &Analysis<'_>) -> Result<()> {
        spare_vectors(&mut self.output.folder, &analysis.files());
        let (folder, source) = (&self.output.folder, analysis.input.source);
        check_harmless(folder.path(), &analysis.files())?;
        self.output.poster.iter().try_for_each(|poster| poster.check(source.pictures.is_some()))?;
        let (has_times, is_drawn) = (self.tally.timeline.is_some(), !self.output.tables_only);
        let extras = [
            (has_times, "trends.csv"),
            (has_times && is_drawn, "trends.png"),
            (!analysis.answers().changes().is_empty(), "changes.csv"),
            (analysis.input.labels.is_some() && !analysis.are_rows_new(), "confusions.csv"),
        ];
        self.output.extras = extras.into_iter().filter(|own| own.0).map(|own| own.1).collect();
        self.output.check(analysis.task(), source.pictures.is_some(), analysis.embedded().is_some())
    }

    fn add(&mut self, analysis: &Analysis<'_>, observer: &dyn Observer) -> Result<()> {
        let source = analysis.input.source;
        self.tally.add(analysis)?;
        self.check(analysis)?;
        if source.is_last && self.tally.used_rows + self.tally.junk_rows.unwrap_or(0) == 0 {
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                "no row has all its values",
                "set `missing` to mean",
            ));
        }
        observer.during(Stage::WritingTables, || {
            let folder = &self.output.folder;
            let (cleaning, model) =
                parallel::both(|| cleaning_of(analysis, observer), || model_file(folder, analysis));
            let cleaning = cleaning?;
            self.add_rows(analysis, cleaning, observer)?;
            if source.is_last {
                self.add_tables(analysis, cleaning, model?)?;
            }
            self.add_vectors(analysis)
        })?;
        if analysis.are_rows_new()
            && !self.output.tables_only
            && self.page.is_none()
            && !self.lacks_room
            && analysis.input.rows() > 0
        {
            match check_memory(analysis, "`tables_only` asks for none") {
                Ok(()) => {
                    let evaluation = analysis.evaluate(observer)?;
                    self.page = Some(Page::new(analysis, &evaluation, &self.tally, observer)?);
                    add_pictures(&mut self.output.folder, analysis, &evaluation, observer)?;
                }
                // The rows' answers matter more.
                Err(error) => {
                    let warning =
                        Message::plain("there is no report, as ").then(error.message().clone());
                    observer.note(Severity::Warning, &warning);
                    self.tally.warnings.push(warning.with_flags());
                    self.lacks_room = true;
                }
            }
        }
        Ok(())
    }

    fn add_vectors(&mut self, analysis: &Analysis<'_>) -> Result<()> {
        let Some(embedded) = analysis.embedded() else { return Ok(()) };
        let mut file = match self.vectors.take() {
            Some(file) => file,
            None => VectorsFile::begin(&self.output.folder)?,
        };
        file.add(&embedded.vectors)?;
        if analysis.input.source.is_last {
            return file.finish(&mut self.output.folder);
        }
        self.vectors = Some(file);
        Ok(())
    }

    fn add_rows(
        &mut self,
        analysis: &Analysis<'_>,
        cleaning: Option<&Cleaning>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (name, Self { file, output: Output { folder, .. }, rows, tally, .. }) =
            (self.output.rows_name(), self);
        let tally = &*tally;
        let columns = tables::columns(analysis, tally, cleaning);
        let mut add_rows =
            |out: &mut dyn Write| rows.add(out, (&columns, analysis.input.source), observer);
        if !analysis.input.source.is_last {
            return Ok(file.as_mut().expect("the table is open").append(&mut add_rows)?);
        }
        let atlas = analysis.model().atlas();
        // Compressing takes one thread, and as long as all else here.
        let (codes, whole) = parallel::both(
            || {
                atlas.map(|atlas| {
                    folder
                        .begin(CODES)?
                        .filled(&mut |out| codes::write(out, tally, atlas, observer))
                })
            },
            || file.take().expect("the table is open").filled(&mut add_rows),
        );
        folder.add_whole(&name, whole?)?;
        Ok(codes.transpose()?.into_iter().try_for_each(|codes| folder.add_whole(CODES, codes))?)
    }

    /// All but the rows' own.
    fn add_tables(
        &mut self,
        analysis: &Analysis<'_>,
        cleaning: Option<&Cleaning>,
        model: Option<StagedFile>,
    ) -> Result<()> {
        let (folder, tally, atlas) =
            (&mut self.output.folder, &self.tally, analysis.model().atlas());
        if analysis.are_rows_new() && analysis.model().keeps_rows() {
            folder.add("shares.csv", |out| cluster_tables::shares(out, analysis, tally))?;
            folder.add("novel_groups.csv", |out| cluster_tables::novel_groups(out, tally))?;
        }
        if let Some(own) = &tally.trends {
            folder.add("trends.csv", |out| trends::table(out, analysis, own))?;
        }
        let Some(model) = model else { return Ok(()) };
        if !analysis.answers().changes().is_empty() {
            folder.add("changes.csv", |out| changes::table(out, analysis))?;
        }
        if let Some(own) = cleaning.filter(|own| !own.doubts.is_empty()) {
            let pairs = own.confusions(&analysis.input);
            folder.add("confusions.csv", |out| cluster_tables::confusions(out, &pairs))?;
        }
        folder.add_whole(MODEL_FILE, model)?;
        if let Some(atlas) = atlas {
            folder.add("clusters.csv", |out| {
                cluster_tables::clusters(out, analysis, atlas.level())
            })?;
            folder.add("levels.csv", |out| cluster_tables::levels(out, analysis))?;
            if !analysis.traits().is_empty() {
                folder.add("markers.csv", |out| {
                    cluster_tables::markers(out, analysis, atlas.level())
                })?;
            }
            folder.add("gas.graphml", |out| graphml::write(out, analysis, atlas))?;
        }
        Ok(())
    }

    /// `analysis` is the last part's.
    fn finish(self, analysis: &Analysis<'_>, observer: &dyn Observer) -> Result<Summary> {
        let Self {
            output: Output { mut folder, tables_only, command, poster, .. },
            tally,
            mut page,
            ..
        } = self;
        let (path, mut evaluation) = (folder.path().to_owned(), Evaluation::default());
        if !analysis.are_rows_new() && !tables_only {
            add_summary(&mut folder, analysis, &tally, &evaluation)?;
            folder.commit_part(WITHOUT_PICTURES)?;
            check_memory(
                analysis,
                "the model and the tables are written, and `tables_only` asks for no more",
            )?;
            evaluation = analysis.evaluate(observer)?;
            add_pictures(&mut folder, analysis, &evaluation, observer)?;
            if let Some((poster, placement)) = poster.zip(Geometry::of(analysis)) {
                let write = |out: &mut dyn Write| poster.write(out, analysis, placement, observer);
                observer.during(Stage::Drawing, || {
                    folder.add(poster.file_name(), write).map_err(Error::from)
                })?;
            }
            page = Some(Page::new(analysis, &evaluation, &tally, observer)?);
        } else if !tables_only {
            evaluation.clusters = tally.scores();
        }
        if let Some(own) = tally.trends.as_ref().filter(|_| !tables_only) {
            let bytes = trends::figure(analysis, own).png().map_err(pictures::failure)?;
            folder.add("trends.png", |out| out.write_all(&bytes))?;
        }
        if let Some(page) = &mut page {
            page.complete(analysis, &tally, &evaluation.clusters, command.as_deref());
            folder.add("report.html", |out| page.write(out))?;
        }
        let files = add_summary(&mut folder, analysis, &tally, &evaluation)?;
        // Of a sample, it is only on the page.
        let is_whole = tally.rows() == analysis.input.source.rows();
        let found =
            (&tally, is_whole.then(|| cleaning_of(analysis, observer)).transpose()?.flatten());
        Ok(Summary::new(analysis, found, evaluation, (path, files, folder.commit()?)))
    }
}

/// `apply` writes none.
fn model_file(folder: &StagedFolder, analysis: &Analysis<'_>) -> Result<Option<StagedFile>> {
    if analysis.task() == Task::Apply {
        return Ok(None);
    }
    let bytes = analysis.model_bytes()?;
    Ok(Some(folder.begin(MODEL_FILE)?.filled(&mut |out| out.write_all(&bytes))?))
}

/// New rows may come in parts, which cannot be set against each other.
fn cleaning_of<'a>(
    analysis: &'a Analysis<'_>,
    observer: &dyn Observer,
) -> Result<Option<&'a Cleaning>> {
    (!analysis.are_rows_new()).then(|| analysis.cleaning(observer)).transpose()
}

fn add_pictures(
    folder: &mut StagedFolder,
    analysis: &Analysis<'_>,
    evaluation: &Evaluation,
    observer: &dyn Observer,
) -> Result<()> {
    for (name, bytes) in
        observer.during(Stage::Drawing, || pictures::draw(analysis, evaluation, observer))?
    {
        folder.add(name, |out| out.write_all(&bytes))?;
    }
    Ok(())
}

/// Returns the names of all files so far.
fn add_summary(
    folder: &mut StagedFolder,
    analysis: &Analysis<'_>,
    tally: &Tally,
    evaluation: &Evaluation,
) -> Result<Vec<String>> {
    let others = folder.added().iter().filter(|(name, _)| name != SUMMARY).cloned();
    let files = Vec::from_iter(others.clone().map(|(name, _)| name).chain([SUMMARY.to_owned()]));
    let mut summary = summary::to_json(analysis, tally, evaluation, &files);
    summary["checksums"] = others.collect();
    folder.add(SUMMARY, |out| writeln!(out, "{summary:#}"))?;
    Ok(files)
}
