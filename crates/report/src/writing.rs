//! Which files an analysis gives, and in which order they appear.

use std::path::Path;

use numeric::parallel;
use pipeline::{Analysis, Evaluation, MODEL_FILE, Observer, Result, Stage, Task, Unobserved};
use staging::StagedFolder;

use crate::memory::check_memory;
use crate::output::{SUMMARY, check_harmless, refusal};
use crate::{Output, Summary, cluster_tables, codes, graphml, page, pictures, summary, tables};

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

    /// The interactive report of a fit, as one page of HTML.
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
        let Output { mut folder, tables_only, command } = output;
        let (path, is_fit) = (folder.path().to_owned(), self.task() != Task::Apply);
        check_harmless(&path, &self.files())?;
        if !is_fit && folder.is_earlier(MODEL_FILE) && path.join(MODEL_FILE).exists() {
            let problem =
                format!("it holds another run's {MODEL_FILE} and the rows that belong to it");
            return Err(refusal(&path, problem, "write to another folder"));
        }
        observer.during(Stage::WritingTables, || add_tables(&mut folder, self, observer))?;
        let mut evaluation = Evaluation::default();
        if is_fit && !tables_only {
            add_summary(&mut folder, self, &evaluation)?;
            folder.commit_part(WITHOUT_PICTURES)?;
            check_memory(
                self,
                "the model and the tables are written, and `tables_only` asks for no more",
            )?;
            evaluation = self.evaluate(observer)?;
            for (name, bytes) in
                observer.during(Stage::Drawing, || pictures::draw(self, observer))?
            {
                folder.add(name, |out| out.write_all(&bytes))?;
            }
            let page = page::render(self, &evaluation, command.as_deref(), observer)?;
            folder.add("report.html", |out| out.write_all(page.as_bytes()))?;
        } else if !tables_only {
            evaluation = self.evaluate(observer)?;
        }
        let files = add_summary(&mut folder, self, &evaluation)?;
        folder.commit()?;
        Ok(Summary::new(self, evaluation, &path, files))
    }

    fn page(&self, observer: &dyn Observer) -> Result<String> {
        check_memory(self, "use fewer rows")?;
        page::render(self, &self.evaluate(observer)?, None, observer)
    }
}

fn add_tables(
    folder: &mut StagedFolder,
    analysis: &Analysis<'_>,
    observer: &dyn Observer,
) -> Result<()> {
    let atlas = analysis.model().atlas();
    // Compressing takes one thread, and as long as all else here.
    let (codes, rows) = parallel::both(
        || atlas.map(|atlas| codes::to_bytes(analysis, atlas, observer)),
        || folder.add("rows.csv", |out| tables::rows(out, analysis, observer)),
    );
    rows?;
    observer.check()?;
    if let Some(codes) = codes {
        folder
            .add("codes.npz", |out| out.write_all(codes.as_ref().map_err(|error| error.kind())?))?;
    }
    if analysis.task() == Task::Apply {
        if !analysis.levels().is_empty() {
            folder.add("shares.csv", |out| cluster_tables::shares(out, analysis))?;
        }
        return Ok(());
    }
    let model = analysis.model().to_bytes()?;
    folder.add(MODEL_FILE, |out| out.write_all(&model))?;
    if let Some(atlas) = atlas {
        folder.add("clusters.csv", |out| cluster_tables::clusters(out, analysis, atlas.level()))?;
        folder.add("levels.csv", |out| cluster_tables::levels(out, analysis))?;
        folder.add("gas.graphml", |out| graphml::write(out, analysis, atlas))?;
    }
    Ok(())
}

/// Returns the names of all files so far.
fn add_summary(
    folder: &mut StagedFolder,
    analysis: &Analysis<'_>,
    evaluation: &Evaluation,
) -> Result<Vec<String>> {
    let others = folder.names().iter().map(String::as_str).filter(|&name| name != SUMMARY);
    let files = Vec::from_iter(others.chain([SUMMARY]).map(str::to_owned));
    let summary = summary::to_json(analysis, evaluation, &files);
    folder.add(SUMMARY, |out| writeln!(out, "{summary:#}"))?;
    Ok(files)
}
