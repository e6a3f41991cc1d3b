//! Runs the embedding model, and says what became of each row.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use data::Source;
use embed::{Kind, MULTILINGUAL_MODEL, Precision, Store};
use numeric::{ErrorKind, Matrix, Message, Observer};
use prose::{Cleaning, Languages};

use super::request::{CACHE_FILE, Embedded, EmbedderId, Precedent, Request, Subject, TextRecipe};
use super::texts::{Texts, passages};
use crate::notes::Notes;
use crate::wording::{counted, listed, shortened};
use crate::{Error, Quality, Result};

/// Parts of the names of common models that know only English.
const ENGLISH_MODELS: [&str; 4] = ["/all-MiniLM", "/all-mpnet", "intfloat/e5-", "-en-v"];

impl From<embed::Error> for Error {
    fn from(error: embed::Error) -> Self {
        Self::new(error.kind(), error.message())
    }
}

/// A model, and the vectors that it need not compute again.
pub(super) struct Loaded {
    model: embed::Embedder,
    embedder: EmbedderId,
    kind: Kind,
    store: Store,
    /// Whether its vectors are for a first fit.
    is_new: bool,
}

/// What became of some texts, beside their vectors.
#[derive(Default)]
struct Reading {
    junk: Option<Vec<usize>>,
    languages: Vec<&'static str>,
    steps: Vec<String>,
}

/// Most models do this themselves, and their vectors stay as they are.
fn to_unit_length(vector: &mut [f32]) {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    if length > 0.0 && (length - 1.0).abs() > 1e-4 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

/// The rows that have a vector.
fn done(found: &embed::Embedded) -> usize {
    found.vectors.iter_rows().filter(|vector| !vector[0].is_nan()).count()
}

/// What new texts tell before a model is chosen.
#[derive(Default)]
struct Look {
    cleaning: Option<Cleaning>,
    is_foreign: bool,
}

fn cells(source: &Source) -> Vec<Vec<&str>> {
    let columns = source.embedded_columns().into_iter();
    columns.map(|column| column.cells.iter().map(String::as_str).collect()).collect()
}

fn in_words(languages: &Languages) -> String {
    Vec::from_iter(languages.shares().iter().map(|own| own.0)).join(", ")
}

impl Loaded {
    /// `other_way` ends the remedy if the model cannot be had.
    pub(super) fn for_source(
        request: &Request,
        source: &Source,
        other_way: &str,
        notes: &Notes<'_>,
    ) -> Result<Self> {
        let mut look = Look::default();
        if !source.embedded.is_empty()
            && request.precedent.embedder().is_none()
            && request.kind != Some(crate::Kind::Plain)
        {
            let columns = cells(source);
            let cleaning = Cleaning::learn(&columns.concat());
            let is_foreign =
                !Texts::new(&columns, Some(&cleaning), notes.observer)?.languages().are_english();
            look = Look { cleaning: Some(cleaning), is_foreign };
        }
        Self::new(request, &Subject::of(&source.embedded), look, notes).map_err(|error| match error
            .kind()
        {
            ErrorKind::Unreadable | ErrorKind::BadSetting if !other_way.is_empty() => {
                Error::new(error.kind(), error.message().clone().then(Message::template(other_way)))
            }
            _ => error,
        })
    }

    fn new(request: &Request, subject: &Subject, look: Look, notes: &Notes<'_>) -> Result<Self> {
        let kind = match subject {
            Subject::Texts(_) => Kind::Text,
            Subject::Pictures => Kind::Images,
        };
        let fitted = request.precedent.embedder();
        let name = request.model.clone().or(fitted.map(EmbedderId::pinned));
        if let Some(fitted) = fitted.filter(|fitted| fitted.revision.is_none())
            && request.model.is_none()
            && !Path::new(&fitted.model).is_dir()
        {
            let problem = "the model was fitted on vectors from this folder, which is not there";
            let remedy = "give `model` the folder where it is now";
            return Err(Error::of_file(
                ErrorKind::Unreadable,
                fitted.model.as_ref(),
                problem,
                remedy,
            ));
        }
        let usual = if look.is_foreign { MULTILINGUAL_MODEL } else { kind.default_model() };
        let name = name.as_deref().unwrap_or(usual);
        let is_rounded = match fitted {
            Some(fitted) => fitted.texts.as_ref().is_some_and(|own| own.is_rounded),
            None => look.cleaning.is_some() && request.quality == Quality::Fast,
        };
        let precision = if is_rounded { Precision::Bytes } else { Precision::Floats };
        let digest = fitted.map(|own| own.digest.as_str());
        let model = embed::Embedder::open_like(name, (kind, precision), digest, notes.observer)?;
        let embed::Identity { model: name, revision, digest, .. } = model.identity().clone();
        let (prefix, passages) = (model.prefix().to_owned(), passages(request.quality));
        let own =
            look.cleaning.map(|cleaning| TextRecipe { cleaning, prefix, passages, is_rounded });
        let texts = fitted.map_or(own, |fitted| fitted.texts.clone());
        let embedder =
            EmbedderId { model: name, revision, digest, columns: subject.columns(), texts };
        fitted.iter().try_for_each(|fitted| fitted.check_same(&embedder))?;

        let own = request.cache.as_ref().map(|folder| Store::open(&folder.join(CACHE_FILE)));
        let mut store = own.transpose()?.unwrap_or_default();
        let others =
            request.earlier.iter().filter(|&folder| Some(folder) != request.cache.as_ref());
        others.for_each(|folder| store.consult(&folder.join(CACHE_FILE)));
        Ok(Self { model, embedder, kind, store, is_new: fitted.is_none() })
    }

    /// `prefix` serves where there is no recipe.
    fn embed_texts(
        &mut self,
        columns: &[Vec<&str>],
        prefix: &str,
        notes: &mut Notes<'_>,
    ) -> Result<(embed::Embedded, Reading)> {
        let recipe = self.embedder.texts.as_ref();
        let texts = Texts::new(columns, recipe.map(|own| &own.cleaning), notes.observer)?;
        let (languages, junk, mut steps) = (texts.languages(), texts.junk(), texts.steps());
        if !languages.are_english()
            && ENGLISH_MODELS.iter().any(|own| self.embedder.model.contains(own))
        {
            notes.warn(
                format_args!(
                    "the texts are in {}, but {} knows only English",
                    in_words(&languages),
                    self.embedder.model
                ),
                &format!("to go by their topics, fit with `model` set to {MULTILINGUAL_MODEL}"),
            );
        }
        let (prefix, most) =
            recipe.map_or((prefix, 1), |own| (&own.prefix, own.passages.get().into()));
        let mut found = self.model.embed_passages(
            &texts.all(),
            (prefix, most),
            &mut self.store,
            notes.observer,
        )?;
        if recipe.is_some() {
            (0..found.vectors.rows()).for_each(|row| to_unit_length(found.vectors.row_mut(row)));
        }
        found.empty.retain(|row| junk.binary_search(row).is_err());
        if !junk.is_empty() {
            let cell =
                |&row: &usize| columns.iter().map(|cells| cells[row]).find(|cell| !cell.is_empty());
            let mut examples = Vec::from_iter(
                junk.iter().take(100).filter_map(cell).map(|cell| shortened(cell, 20)),
            );
            examples.sort_unstable();
            examples.dedup();
            let (count, examples) = (counted(junk.len(), "row"), listed(examples.iter().take(6)));
            notes.warn(
                format_args!("no cluster for {count} of junk or no answer, such as {examples}"),
                "",
            );
        }
        steps.extend((!prefix.is_empty()).then(|| format!("given the prefix {prefix:?}")));
        // Spread passages stand for the whole, and so are worth no warning.
        if recipe.is_some() && !found.cut.is_empty() {
            steps.push(format!(
                "too long to be read whole in {}, so {most} passages of each",
                counted(found.cut.len(), "row")
            ));
            found.cut.clear();
        }
        let languages = languages.shares().iter().map(|own| own.0).collect();
        Ok((found, Reading { junk: recipe.map(|_| junk), languages, steps }))
    }

    pub(super) fn embed(&mut self, source: &mut Source, notes: &mut Notes<'_>) -> Result<Embedded> {
        let (mut found, Reading { junk, languages, mut steps }) =
            match source.photos_to_embed().filter(|_| source.embedded.is_empty()) {
                Some(paths) => (
                    self.model.embed_photos(&paths, &mut self.store, notes.observer)?,
                    Reading::default(),
                ),
                None => self.embed_texts(&cells(source), "", notes)?,
            };
        if done(&found) == 0
            && source.first_row == 0
            && source.is_last
            && junk.as_ref().is_none_or(|own| own.is_empty() || self.is_new)
        {
            let problem = format!("no row has a {} to embed", self.noun());
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                problem,
                "check `embed`",
            ));
        }
        // The reader has warned of the photos that it could not read.
        let readable = source.readable_rows();
        found.empty.retain(|row| readable.binary_search(row).is_ok());
        self.report(&found, &|row| source.id(row), "id", notes);
        data::memory::require(4 * found.vectors.values().len(), &source.path)?;
        source.take_vectors(found.vectors.clone());
        steps.push(format!("embedded by {}", self.embedder.model));
        Ok(Embedded {
            embedder: self.embedder.clone(),
            vectors: found.vectors,
            junk,
            languages,
            steps,
        })
    }

    fn noun(&self) -> &'static str {
        if self.kind == Kind::Images { "picture" } else { "text" }
    }

    fn report<'a>(
        &self,
        found: &embed::Embedded,
        id: &dyn Fn(usize) -> Cow<'a, str>,
        by: &str,
        notes: &mut Notes<'_>,
    ) {
        let done = done(found);
        let (noun, EmbedderId { model, revision, .. }) = (self.noun(), &self.embedder);
        let revision =
            revision.as_ref().map_or(String::new(), |commit| format!(" at {}", &commit[..7]));
        notes.info(format_args!(
            "Embedded {} as {} values each, with {model}{revision}",
            counted(done, noun),
            self.model.width()
        ));
        if found.reused > 0 {
            notes.detail(format_args!(
                "{} known from an earlier run, {} new",
                found.reused,
                done - found.reused
            ));
        }
        let ids = |rows: &[usize]| listed(rows.iter().map(|&row| id(row)));
        if !found.empty.is_empty() {
            let count = counted(found.empty.len(), "row");
            notes.warn(
                format_args!(
                    "no vector for {count} without a {noun}, by {by}: {}",
                    ids(&found.empty)
                ),
                "",
            );
        }
        if !found.unreadable.is_empty() {
            let causes = listed(
                found.unreadable.iter().map(|(row, cause)| format!("{} ({cause})", id(*row))),
            );
            let count = counted(found.unreadable.len(), noun);
            notes.warn(
                format_args!("no vector for {count} that cannot be read, by {by}: {causes}"),
                "",
            );
        }
        if !found.foreign.is_empty() {
            let count = counted(found.foreign.len(), noun);
            notes.warn(
                format_args!("the model knows few of the signs in {count}, which will all seem alike, by {by}: {}", ids(&found.foreign)),
                if model == MULTILINGUAL_MODEL { "" } else { "set `model` to one that knows their language" },
            );
        }
        if !found.cut.is_empty() {
            let (count, most) = (counted(found.cut.len(), noun), self.model.most_tokens());
            notes.warn(
                format_args!(
                    "the model read only the first {most} tokens of {count}, by {by}: {}",
                    ids(&found.cut)
                ),
                "if the rest matters, fit on the texts themselves with no `kind`, which reads passages from all over them",
            );
        }
    }
}

/// Things to embed that are in no table.
pub enum Items<'a> {
    /// Any texts.
    Texts(&'a [&'a str]),
    /// Files of pictures; `None` where there is none.
    Photos(&'a [Option<&'a Path>]),
}

/// A row for each item, of NaN where it has no vector. `cache` is a folder.
///
/// Texts are prepared as those were that `like` embedded. Without it they only get the model's prefix.
pub fn embed_items(
    items: Items<'_>,
    (model, like): (Option<String>, Option<EmbedderId>),
    cache: Option<PathBuf>,
    observer: &dyn Observer,
) -> Result<Matrix> {
    let precedent = like.map_or(Precedent::Nothing, Precedent::Run);
    let (request, mut notes) =
        (Request { model, precedent, cache, ..Request::default() }, Notes::new(observer));
    let subject = match items {
        Items::Texts(_) => Subject::Texts(Vec::new()),
        Items::Photos(_) => Subject::Pictures,
    };
    let mut loaded = Loaded::new(&request, &subject, Look::default(), &notes)?;
    let prefix = if loaded.is_new { loaded.model.prefix().to_owned() } else { String::new() };
    let found = match items {
        Items::Texts(texts) => loaded.embed_texts(&[texts.to_vec()], &prefix, &mut notes)?.0,
        Items::Photos(paths) => loaded.model.embed_photos(paths, &mut loaded.store, observer)?,
    };
    let named = |row: usize| match items {
        Items::Photos(paths) if let Some(path) = paths[row] => {
            format!("{row}, {}", path.display()).into()
        }
        _ => row.to_string().into(),
    };
    loaded.report(&found, &named, "position from 0", &mut notes);
    Ok(found.vectors)
}
