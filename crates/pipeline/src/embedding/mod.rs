//! Values that a pretrained model makes of an input's texts or photos.

mod request;
#[cfg(feature = "embed")]
mod running;

use data::Source;
use numeric::ErrorKind;
pub use request::{Embedded, EmbedderId, VECTORS_FILE};
pub(crate) use request::{Precedent, Request, Subject, folder_of};
#[cfg(feature = "embed")]
pub use running::{Items, embed_items};

use crate::notes::Notes;
use crate::{Error, Result};

/// Embeds the parts of one input, and loads the model when the first needs it.
pub(crate) struct Run<'a> {
    request: &'a Request,
    /// What is to be embedded, if the input has it.
    pub(crate) subject: Option<Subject>,
    #[cfg(feature = "embed")]
    loaded: Option<running::Loaded>,
}

impl<'a> Run<'a> {
    /// A model that has an embedder still takes ready vectors: an array, or chosen columns.
    pub(crate) fn new(request: &'a Request, options: &data::ReadOptions) -> Result<Self> {
        let values =
            [("columns", options.columns.is_some()), ("image_size", options.image_size.is_some())];
        let chosen = values.into_iter().find(|(_, is_set)| *is_set);
        if let Some((other, _)) = chosen.filter(|_| request.asked.is_some()) {
            let wording = format!("`embed` makes the values, so leave out `{other}`");
            return Err(Error::of_setting("embed", &wording));
        }
        if matches!(&request.asked, Some(Subject::Texts(columns)) if columns.is_empty()) {
            return Err(Error::of_setting(
                "embed",
                "`embed` must name at least one column of texts",
            ));
        }
        let earlier = request.precedent.embedder().filter(|_| chosen.is_none());
        let subject =
            request.asked.clone().or(earlier.map(|earlier| Subject::of(&earlier.columns)));
        if subject.is_none() && request.model.is_some() {
            return Err(Error::of_setting(
                "model",
                "`model` names a model that embeds, so say in `embed` what: a column of texts, or images",
            ));
        }
        Ok(Self {
            request,
            subject,
            #[cfg(feature = "embed")]
            loaded: None,
        })
    }

    /// Whether `source` is to be embedded, which it must be able to if the user asked.
    pub(crate) fn wants(&self, source: &Source) -> Result<bool> {
        let Some(subject) = &self.subject else { return Ok(false) };
        let has_photos = source.pictures.as_ref().is_some_and(data::Pictures::have_files);
        let (problem, remedy) = match (subject, self.request.asked.is_some()) {
            (Subject::Pictures, _) if has_photos => return Ok(true),
            (Subject::Texts(_), _) if !source.embedded.is_empty() => return Ok(true),
            (Subject::Texts(_), true) if has_photos => {
                ("it holds pictures, and no column of texts", "set `embed` to images")
            }
            (Subject::Texts(_), false) if has_photos && source.are_pixels => {
                ("it holds pictures, but the model was fitted on texts", "give it a table of texts")
            }
            (_, false) => return Ok(false),
            (Subject::Pictures, true) => (
                "it has no picture files",
                "give a folder of pictures, or a table with that folder in `images`; for texts, name their column in `embed`",
            ),
            (_, true) => ("it holds numbers, and no column of texts", "leave out `embed`"),
        };
        Err(Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy))
    }

    #[cfg(not(feature = "embed"))]
    pub(crate) fn embed(&mut self, source: &mut Source, _: &mut Notes<'_>) -> Result<Embedded> {
        let problem = "embedding needs the Cargo feature \"embed\", which this build lacks";
        let remedy = "build with --features embed, use the Python package or a release archive, or give vectors from another tool";
        Err(Error::of_file(ErrorKind::BadSetting, &source.path, problem, remedy)
            .at_setting("embed"))
    }

    #[cfg(feature = "embed")]
    pub(crate) fn embed(&mut self, source: &mut Source, notes: &mut Notes<'_>) -> Result<Embedded> {
        let loaded = match &mut self.loaded {
            Some(loaded) => loaded,
            None => {
                let subject = Subject::of(&source.embedded);
                self.loaded.insert(running::Loaded::new(self.request, &subject, notes)?)
            }
        };
        loaded.embed(source, notes)
    }
}
