//! Values that a pretrained model makes of an input's texts or photos.

mod request;
#[cfg(feature = "embed")]
mod running;
#[cfg(feature = "embed")]
mod texts;

use data::{Seeking, Source};
use numeric::ErrorKind;
pub use request::{Embedded, EmbedderId, VECTORS_FILE};
pub(crate) use request::{Precedent, Request, Subject, folder_of};
#[cfg(feature = "embed")]
pub use running::{Items, embed_items};

use crate::notes::Notes;
use crate::{Error, Kind, Result};

/// Embeds the parts of one input, and loads the model when the first needs it.
pub(crate) struct Run<'a> {
    request: &'a Request,
    /// What is to be embedded, if the input has it.
    pub(crate) subject: Option<Subject>,
    /// Else whether the input's texts or photos are embedded unasked.
    pub(crate) seeking: Seeking,
    #[cfg(feature = "embed")]
    loaded: Option<running::Loaded>,
}

impl<'a> Run<'a> {
    /// A model that has an embedder still takes ready vectors: an array, or chosen columns.
    pub(crate) fn new(request: &'a Request, options: &data::ReadOptions) -> Result<Self> {
        let values =
            [("columns", options.columns.is_some()), ("image_size", options.image_size.is_some())];
        let chosen = values.into_iter().find(|(_, is_set)| *is_set);
        let is_of_kind = matches!(request.kind, Some(Kind::Texts | Kind::Photos));
        let demands = [
            ("kind", is_of_kind),
            ("embed", request.asked.is_some()),
            ("model", request.model.is_some()),
        ];
        let demand = demands.into_iter().find(|(_, is_set)| *is_set).map(|own| own.0);
        if let Some((demand, (other, _))) = demand.zip(chosen) {
            let wording = format!(
                "`{demand}` asks for embedding, which makes the values, so leave out `{other}`"
            );
            return Err(Error::of_setting(demand, &wording));
        }
        if matches!(
            (request.kind, &request.asked),
            (Some(Kind::Photos), Some(Subject::Texts(_)))
                | (Some(Kind::Texts), Some(Subject::Pictures))
        ) {
            return Err(Error::of_setting(
                "kind",
                "`kind` and `embed` disagree on whether to embed texts or photos",
            ));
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
        let is_open = request.kind.is_none() && !request.wants_numbers && chosen.is_none();
        let seeking = match (&subject, &request.precedent) {
            (Some(_), _) => Seeking::Never,
            (_, Precedent::Model(_)) if request.model.is_some() => {
                let wording = "`model` names a model that embeds, so say in `embed` what: a column of texts, or images";
                return Err(Error::of_setting("model", wording));
            }
            (_, Precedent::Model(_)) => Seeking::Never,
            _ if demand.is_some() => Seeking::Always,
            _ if is_open => Seeking::IfMain,
            _ => Seeking::Never,
        };
        Ok(Self {
            request,
            subject,
            seeking,
            #[cfg(feature = "embed")]
            loaded: None,
        })
    }

    /// Whether `source` is to be embedded, which it must be able to if the user asked.
    pub(crate) fn wants(&self, source: &Source) -> Result<bool> {
        let has_photos = source.pictures.as_ref().is_some_and(data::Pictures::have_files);
        let Some(subject) = &self.subject else {
            let takes_photos =
                has_photos && source.are_pixels && self.request.kind != Some(Kind::Texts);
            return match (self.seeking, takes_photos || !source.embedded.is_empty()) {
                (Seeking::Always, false) => {
                    let remedy =
                        "give texts or a folder of pictures, or leave out `kind` and `model`";
                    Err(Error::of_file(
                        ErrorKind::BadInput,
                        &source.path,
                        "it has no texts to embed",
                        remedy,
                    ))
                }
                (seeking, has_some) => Ok(has_some && seeking != Seeking::Never),
            };
        };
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
        let remedy = &[remedy, self.way_without_a_model(source)].concat();
        Err(Error::of_file(ErrorKind::BadSetting, &source.path, problem, remedy)
            .at_setting("embed"))
    }

    #[cfg(feature = "embed")]
    pub(crate) fn embed(&mut self, source: &mut Source, notes: &mut Notes<'_>) -> Result<Embedded> {
        let other_way = self.way_without_a_model(source);
        let loaded = match &mut self.loaded {
            Some(loaded) => loaded,
            None => self.loaded.insert(running::Loaded::for_source(
                self.request,
                source,
                other_way,
                notes,
            )?),
        };
        loaded.embed(source, notes)
    }

    /// What to add to a remedy, if nobody asked for a model.
    fn way_without_a_model(&self, source: &Source) -> &'static str {
        match self.seeking {
            Seeking::IfMain if source.embedded.is_empty() => {
                "; or set `kind` to plain, to compare the pixels"
            }
            Seeking::IfMain if source.carried().len() > source.embedded.len() => {
                "; or set `kind` to table, to cluster on the other columns"
            }
            _ => "",
        }
    }
}
