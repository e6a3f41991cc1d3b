//! Gives each text or photo its vector, and computes only those that are not known.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use numeric::{ErrorKind, Matrix, Observer, Stage};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::files::Files;
use crate::hub::Hub;
use crate::photos::PhotoModel;
use crate::store::{Doubts, Key, Store, Vector};
use crate::texts::{TextModel, Tokens};
use crate::{Error, Kind, Precision, Result, workers};

/// So many texts are tokenised at a time, and sorted into batches of one length.
const TEXTS_AT_A_TIME: usize = 8192;
const TOKENS_IN_A_BATCH: usize = 512;

/// Which model exactly gave some vectors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The name on the hub, or the whole path of the folder.
    pub model: String,
    /// The commit on the hub. A folder has none.
    pub revision: Option<String>,
    /// SHA-256 of the files that were used, which is the same wherever they lie.
    pub digest: String,
}

/// The vectors of some texts or photos.
#[derive(Debug)]
#[non_exhaustive]
pub struct Embedded {
    /// One row for each item, in their order. An item without a vector has a row of NaN.
    pub vectors: Matrix,
    /// The rows with no text, or with no photo.
    pub empty: Vec<usize>,
    /// The rows whose text is longer than the model reads.
    pub cut: Vec<usize>,
    /// The rows whose text is half or more of signs that the model does not know.
    pub foreign: Vec<usize>,
    /// The rows whose photo cannot be read, each with the cause.
    pub unreadable: Vec<(usize, String)>,
    /// How many rows had their vector in the store.
    pub reused: usize,
    /// Those rows.
    pub(crate) known: Vec<usize>,
}

enum Model {
    Text(Box<TextModel>),
    Photo(Box<PhotoModel>),
}

/// A pretrained model, ready to run.
pub struct Embedder {
    identity: Identity,
    model: Model,
    is_rounded: bool,
}

fn usual_hub() -> Hub {
    Hub::from_variables(|name| std::env::var(name).ok())
}

impl Embedder {
    /// Loads `model`: a folder, or else `owner/name` or `owner/name@revision` on the hub.
    /// The cache, the server and the token are those that Hugging Face's variables name.
    pub fn open(model: &str, kind: Kind, observer: &dyn Observer) -> Result<Self> {
        Self::open_from(&usual_hub(), model, kind, observer)
    }

    /// Like [`open`](Self::open), with a `precision` for texts, and perhaps for more vectors like stored ones whose
    /// [`Identity`] had `digest`. If those were made without some of the model's settings, so are the new ones. The
    /// caller must still compare the digests.
    pub fn open_like(
        model: &str,
        (kind, precision): (Kind, Precision),
        digest: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let hub = usual_hub();
        let whole = Self::read(Files::find(model, &hub, observer)?, kind, precision)?;
        let Some(digest) = digest.filter(|&own| own != whole.identity.digest && kind == Kind::Text)
        else {
            return Ok(whole);
        };
        let mut files = Files::find(model, &hub, observer)?;
        files.follows_all = false;
        let plain = Self::read(files, kind, precision).ok();
        Ok(plain.filter(|own| own.identity.digest == digest).unwrap_or(whole))
    }

    #[doc(hidden)]
    pub fn open_from(hub: &Hub, model: &str, kind: Kind, observer: &dyn Observer) -> Result<Self> {
        Self::read(Files::find(model, hub, observer)?, kind, Precision::Floats)
    }

    fn read(files: Files<'_>, kind: Kind, precision: Precision) -> Result<Self> {
        let model = match kind {
            Kind::Text => Model::Text(TextModel::read(&files, precision)?.into()),
            Kind::Images => Model::Photo(PhotoModel::read(&files)?.into()),
        };
        let identity =
            Identity { revision: files.revision(), digest: files.digest(), model: files.name };
        let is_rounded = kind == Kind::Text && precision == Precision::Bytes;
        Ok(Self { identity, model, is_rounded })
    }

    /// Which model this is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// How many values a vector has.
    pub fn width(&self) -> usize {
        match &self.model {
            Model::Text(model) => model.width(),
            Model::Photo(model) => model.width(),
        }
    }

    /// How many tokens of a text the model reads. A model of photos reads none.
    pub fn most_tokens(&self) -> usize {
        match &self.model {
            Model::Text(model) => model.tokenizer.most_tokens,
            Model::Photo(_) => 0,
        }
    }

    /// What the model's makers put before texts that are compared with each other, such as `query: ` for E5.
    /// It is empty if there is nothing, or if [`embed_texts`](Self::embed_texts) adds the model's default prompt.
    pub fn prefix(&self) -> &str {
        self.text_model().map_or("", |model| &model.prefix)
    }

    pub(crate) fn text_model(&self) -> Result<&TextModel> {
        let Model::Text(model) = &self.model else { return Err(self.cannot_embed(Kind::Text)) };
        Ok(model)
    }

    /// Embeds `texts`, less the white space around each. No vector depends on the other texts.
    pub fn embed_texts(
        &self,
        texts: &[&str],
        store: &mut Store,
        observer: &dyn Observer,
    ) -> Result<Embedded> {
        let model = self.text_model()?;
        observer.during(Stage::Embedding, || {
            let key = |text: &&str| {
                Some(text.trim())
                    .filter(|text| !text.is_empty())
                    .map(|text| self.key(text.as_bytes()))
            };
            let mut work = Work::new(texts.par_iter().map(key).collect(), self, store, observer)?;
            for rows in work.missing.clone().chunks(TEXTS_AT_A_TIME) {
                let tokenise = |&row: &usize| Ok((row, model.tokenizer.tokens(texts[row].trim())?));
                let mut tokens: Vec<(usize, Tokens)> =
                    rows.par_iter().map(tokenise).collect::<Result<_>>()?;
                tokens.retain(|(_, text)| !text.ids.is_empty());
                // The order of the lengths is mixed, so that progress is even.
                tokens.sort_by_key(|(_, text)| text.ids.len().reverse_bits());
                let batches: Vec<&[(usize, Tokens)]> = tokens
                    .chunk_by(|one, other| one.1.ids.len() == other.1.ids.len())
                    .flat_map(|alike| {
                        alike.chunks(TOKENS_IN_A_BATCH.div_ceil(alike[0].1.ids.len()))
                    })
                    .collect();
                workers::run(
                    &batches,
                    |batch, core| {
                        model.embed(&batch.iter().map(|(_, text)| text).collect::<Vec<_>>(), core)
                    },
                    |batch, vectors| {
                        batch.iter().zip(vectors).try_for_each(|((row, text), values)| {
                            work.add(*row, Ok(Vector { values, doubts: text.doubts }))
                        })
                    },
                )?;
            }
            work.finish()
        })
    }

    /// Embeds the photos at `paths`, upright and, where they are transparent, on white.
    pub fn embed_photos(
        &self,
        paths: &[Option<&Path>],
        store: &mut Store,
        observer: &dyn Observer,
    ) -> Result<Embedded> {
        let Model::Photo(model) = &self.model else { return Err(self.cannot_embed(Kind::Images)) };
        observer.during(Stage::Embedding, || {
            let key = |path: &Option<&Path>| {
                observer.check()?;
                Ok(path.map(|path| File::open(path).and_then(|file| self.key(file))))
            };
            let mut work = Work::new(
                paths.par_iter().map(key).collect::<Result<_>>()?,
                self,
                store,
                observer,
            )?;
            let photos: Vec<(usize, &Path)> =
                work.missing.iter().filter_map(|&row| Some((row, paths[row]?))).collect();
            // Counted here, since the workers belong to no pool.
            let at_once = rayon::current_num_threads();
            let view = |path| data::read_photo(path, at_once, |picture| model.view(picture));
            workers::run(
                &photos,
                |&(_, path), core| match view(path)? {
                    Ok(view) => Ok(Ok(Vector {
                        values: model.embed(&view, core)?,
                        doubts: Doubts::default(),
                    })),
                    Err(cause) => Ok(Err(cause.to_string())),
                },
                |(row, _), vector| work.add(*row, vector),
            )?;
            work.finish()
        })
    }

    fn key(&self, mut content: impl Read) -> io::Result<Key> {
        let mut digest = Sha256::new_with_prefix(&self.identity.digest);
        // No text has this byte, so a store keeps the two precisions apart.
        digest.update(&[0xff][..usize::from(self.is_rounded)]);
        let mut block = [0; 8192];
        while let count @ 1.. = content.read(&mut block)? {
            digest.update(&block[..count]);
        }
        Ok(*digest.finalize().first_chunk().expect("a key is shorter than a digest"))
    }

    fn cannot_embed(&self, kind: Kind) -> Error {
        let problem =
            format!("{}: this model does not embed {}", self.identity.model, kind.plural());
        Error::new(ErrorKind::BadSetting, problem, "choose another `model`")
    }
}

/// The rows of one call, while they are filled.
struct Work<'a> {
    keys: Vec<Option<Key>>,
    /// The first row of each content that has no vector yet.
    missing: Vec<usize>,
    /// All the rows of those contents.
    rows: HashMap<Key, Vec<usize>>,
    values: Vec<f32>,
    doubts: Vec<Doubts>,
    unreadable: Vec<(usize, String)>,
    known: Vec<usize>,
    embedder: &'a Embedder,
    store: &'a mut Store,
    observer: &'a dyn Observer,
}

impl<'a> Work<'a> {
    fn new(
        keys: Vec<Option<io::Result<Key>>>,
        embedder: &'a Embedder,
        store: &'a mut Store,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let count = keys.len().saturating_mul(embedder.width());
        data::memory::require(count.saturating_mul(4), Path::new("the vectors"))?;
        let mut work = Self {
            keys: vec![None; keys.len()],
            missing: Vec::new(),
            rows: HashMap::new(),
            values: vec![f32::NAN; count],
            doubts: vec![Doubts::default(); keys.len()],
            unreadable: Vec::new(),
            known: Vec::new(),
            embedder,
            store,
            observer,
        };
        for (row, key) in keys.into_iter().enumerate() {
            observer.check()?;
            match key {
                None => {}
                Some(Err(cause)) => work.unreadable.push((row, cause.to_string())),
                Some(Ok(key)) => work.look_up(row, key)?,
            }
        }
        Ok(work)
    }

    fn look_up(&mut self, row: usize, key: Key) -> Result<()> {
        if let Some(vector) =
            self.store.get(&key)?.filter(|vector| vector.values.len() == self.embedder.width())
        {
            self.fill(row, &vector);
            self.known.push(row);
            return Ok(());
        }
        let rows = self.rows.entry(key).or_default();
        if rows.is_empty() {
            self.missing.push(row);
        }
        rows.push(row);
        self.keys[row] = Some(key);
        Ok(())
    }

    fn fill(&mut self, row: usize, vector: &Vector) {
        let width = vector.values.len();
        self.values[row * width..][..width].copy_from_slice(&vector.values);
        self.doubts[row] = vector.doubts;
    }

    /// Takes the vector of one of the missing rows, or the reason why it has none.
    fn add(&mut self, row: usize, vector: std::result::Result<Vector, String>) -> Result<()> {
        let key = self.keys[row].expect("a missing row has a key");
        let rows = self.rows.remove(&key).unwrap_or_default();
        match vector {
            Ok(vector) if !vector.values.iter().all(|value| value.is_finite()) => {
                let problem = format!(
                    "{}: the model gives values that are no numbers",
                    self.embedder.identity.model
                );
                return Err(Error::new(
                    ErrorKind::BadModel,
                    problem,
                    "copy or save it again, or choose another `model`",
                ));
            }
            Ok(vector) => {
                self.store.put(&key, &vector)?;
                rows.into_iter().for_each(|row| self.fill(row, &vector));
            }
            Err(cause) => self.unreadable.extend(rows.into_iter().map(|row| (row, cause.clone()))),
        }
        self.observer.progress(1.0 - self.rows.len() as f64 / self.missing.len() as f64);
        Ok(self.observer.check()?)
    }

    fn finish(mut self) -> Result<Embedded> {
        let (rows, width) = (self.keys.len(), self.embedder.width());
        let with = |doubt: fn(&Doubts) -> bool| {
            (0..rows).filter(|&row| doubt(&self.doubts[row])).collect()
        };
        let (cut, foreign) = (with(|own| own.is_cut), with(|own| own.is_foreign));
        self.unreadable.sort_unstable();
        let is_unreadable =
            |row: usize| self.unreadable.binary_search_by_key(&row, |(row, _)| *row).is_ok();
        let empty = (0..rows)
            .filter(|&row| self.values[row * width].is_nan() && !is_unreadable(row))
            .collect();
        let vectors = Matrix::new(self.values, rows, width)?;
        Ok(Embedded {
            vectors,
            empty,
            cut,
            foreign,
            unreadable: self.unreadable,
            reused: self.known.len(),
            known: self.known,
        })
    }
}
