//! Runs the embedding model, and says what became of each row.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use data::Source;
use embed::{Kind, Store};
use numeric::{ErrorKind, Matrix, Observer};

use super::request::{CACHE_FILE, Embedded, EmbedderId, Request, Subject};
use crate::notes::Notes;
use crate::wording::{counted, listed};
use crate::{Error, Result};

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
}

impl Loaded {
    pub(super) fn new(request: &Request, subject: &Subject, notes: &Notes<'_>) -> Result<Self> {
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
        let model = embed::Embedder::open(
            name.as_deref().unwrap_or(kind.default_model()),
            kind,
            notes.observer,
        )?;
        let embed::Identity { model: name, revision, digest, .. } = model.identity().clone();
        let embedder = EmbedderId { model: name, revision, digest, columns: subject.columns() };
        fitted.iter().try_for_each(|fitted| fitted.check_same(&embedder))?;

        let own = request.cache.as_ref().map(|folder| Store::open(&folder.join(CACHE_FILE)));
        let mut store = own.transpose()?.unwrap_or_default();
        let others =
            request.earlier.iter().filter(|&folder| Some(folder) != request.cache.as_ref());
        others.for_each(|folder| store.consult(&folder.join(CACHE_FILE)));
        Ok(Self { model, embedder, kind, store })
    }

    pub(super) fn embed(&mut self, source: &mut Source, notes: &mut Notes<'_>) -> Result<Embedded> {
        let mut found = match source.photos_to_embed().filter(|_| source.embedded.is_empty()) {
            Some(paths) => self.model.embed_photos(&paths, &mut self.store, notes.observer)?,
            None => {
                let texts = source.texts_to_embed();
                let texts = Vec::from_iter(texts.iter().map(AsRef::as_ref));
                self.model.embed_texts(&texts, &mut self.store, notes.observer)?
            }
        };
        if found.empty.len() + found.unreadable.len() == source.rows()
            && source.first_row == 0
            && source.is_last
        {
            let problem = format!("no row has a {} to embed", self.noun());
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                problem,
                "check `embed`",
            ));
        }
        let done = source.rows() - found.empty.len() - found.unreadable.len();
        // The reader has warned of the photos that it could not read.
        let readable = source.readable_rows();
        found.empty.retain(|row| readable.binary_search(row).is_ok());
        self.report(&found, done, &|row| source.id(row), "id", notes);
        data::memory::require(4 * found.vectors.values().len(), &source.path)?;
        source.take_vectors(found.vectors.clone());
        Ok(Embedded { embedder: self.embedder.clone(), vectors: found.vectors })
    }

    fn noun(&self) -> &'static str {
        if self.kind == Kind::Images { "picture" } else { "text" }
    }

    fn report<'a>(
        &self,
        found: &embed::Embedded,
        done: usize,
        id: &dyn Fn(usize) -> Cow<'a, str>,
        by: &str,
        notes: &mut Notes<'_>,
    ) {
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
                "for other languages, set `model` to sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            );
        }
        if !found.cut.is_empty() {
            let (count, most) = (counted(found.cut.len(), noun), self.model.most_tokens());
            notes.warn(
                format_args!(
                    "the model read only the first {most} tokens of {count}, by {by}: {}",
                    ids(&found.cut)
                ),
                "if the rest matters, split them into passages",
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
pub fn embed_items(
    items: Items<'_>,
    model: Option<String>,
    cache: Option<PathBuf>,
    observer: &dyn Observer,
) -> Result<Matrix> {
    let (request, mut notes) =
        (Request { model, cache, ..Request::default() }, Notes::new(observer));
    let subject = match items {
        Items::Texts(_) => Subject::Texts(Vec::new()),
        Items::Photos(_) => Subject::Pictures,
    };
    let mut loaded = Loaded::new(&request, &subject, &notes)?;
    let found = match items {
        Items::Texts(texts) => loaded.model.embed_texts(texts, &mut loaded.store, observer),
        Items::Photos(paths) => loaded.model.embed_photos(paths, &mut loaded.store, observer),
    }?;
    let done = found.vectors.rows() - found.empty.len() - found.unreadable.len();
    let named = |row: usize| match items {
        Items::Photos(paths) if let Some(path) = paths[row] => {
            format!("{row}, {}", path.display()).into()
        }
        _ => row.to_string().into(),
    };
    loaded.report(&found, done, &named, "position from 0", &mut notes);
    Ok(found.vectors)
}
