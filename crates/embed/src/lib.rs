//! Turns texts and photos into vectors with a pretrained model, on the CPU.
//!
//! A model is a folder, or a name on the Hugging Face hub, which is downloaded once.
//! Nothing but the names of the model and its files is ever sent.
//!
//! ```no_run
//! use gasmap_embed::{Embedder, Kind, Store};
//! use numeric::Unobserved;
//!
//! let embedder = Embedder::open(Kind::Text.default_model(), Kind::Text, &Unobserved)?;
//! let texts = ["My card has not come.", "Where is my card?"];
//! let embedded = embedder.embed_texts(&texts, &mut Store::default(), &Unobserved)?;
//! assert_eq!(embedded.vectors.rows(), 2);
//! # Ok::<(), gasmap_embed::Error>(())
//! ```

mod embedder;
mod error;
mod files;
mod hub;
mod kind;
mod network;
mod passages;
mod photos;
mod store;
mod texts;
mod workers;

pub use embedder::{Embedded, Embedder, Identity};
pub use error::Error;
#[doc(hidden)]
pub use hub::Hub;
pub use kind::{Kind, MULTILINGUAL_MODEL, Precision};
pub use store::Store;

type Result<T> = std::result::Result<T, Error>;
