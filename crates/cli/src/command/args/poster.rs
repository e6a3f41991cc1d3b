use clap::Args;
use report::{Poster, PosterFormat};

use super::values::{self, choice};

#[derive(Args)]
#[command(next_help_heading = "Poster")]
pub(crate) struct PosterArgs {
    /// Also write a poster from the original pictures, up to 20,000 pixels a side
    #[arg(long, value_name = "FORMAT", value_parser = choice::<PosterFormat>(), conflicts_with_all = ["tables_only", "sample"])]
    poster: Option<PosterFormat>,
    /// Each picture's side [default: 256, or less for many]
    #[arg(long, value_name = "PIXELS", requires = "poster")]
    tile: Option<usize>,
    /// The gap between pictures, and around all [default: 0]
    #[arg(long, value_name = "PIXELS", requires = "poster")]
    margin: Option<usize>,
    /// white, black, or a code such as 1d2329 [default: white]
    #[arg(long, value_name = "COLOR", value_parser = values::color, requires = "poster")]
    background: Option<[u8; 3]>,
}

impl PosterArgs {
    pub(crate) fn poster(&self) -> Option<Poster> {
        Some(
            Poster::new(self.poster?)
                .tile(self.tile)
                .margin(self.margin)
                .background(self.background),
        )
    }
}
