//! Figures as PNG and SVG, drawn with a built-in font.
//!
//! ```
//! use gasmap_plots::{Curve, Curves, Figure, Panel};
//!
//! let mut curves = Curves::new("units", "error");
//! curves.curves.push(Curve::new("gas", vec![[10.0, 3.0], [20.0, 2.0]]));
//! let figure = Figure::new("Error falls", vec![("(a)".to_owned(), Panel::Curves(curves))]);
//! assert!(figure.svg()?.contains("Error falls"));
//! # Ok::<(), gasmap_plots::Error>(())
//! ```

mod bars;
mod bitmap;
mod canvas;
mod curves;
mod dots;
mod edge_histograms;
mod entries;
mod figure;
mod fonts;
mod letters;
mod link;
mod map;
mod mosaic;
mod names;
mod network;
mod style;

pub use bars::Bars;
pub use bitmap::Bitmap;
pub use curves::{Curve, Curves};
pub use dots::Dots;
pub use entries::Entries;
pub use figure::{Figure, Panel};
pub use fonts::can_draw;
pub use letters::{can_write, letters};
pub use link::Link;
pub use map::{Map, Marks};
pub use mosaic::mosaic;
pub use network::Network;
pub use style::{Color, Marker, category_color};

/// The result of drawing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a figure could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the figure: {0}")]
pub struct Error(String);

impl Error {
    fn from_display(error: impl std::fmt::Display) -> Self {
        Self(error.to_string())
    }
}
