use std::path::PathBuf;
use std::sync::Arc;

use atlas::{AtlasParams, MapParams, MapStart, Neurons, Quality};
use elmvis::Search;
use numeric::{Choice, Device, Metric, require};
use preprocess::{Kind, Scale};

use crate::{Error, Layout, Missing, Result, limits};

/// How a map is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A growing neural gas gives clusters and a start, from which rows are swapped locally.
    #[default]
    Atlas,
    /// The paper's ELMVIS+ alone, with no gas, clusters, pins or free layout.
    Elmvis,
}

impl Choice for Method {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("atlas", Self::Atlas), ("elmvis", Self::Elmvis)]
    }
}

/// What to fit, and how. The defaults are those of `gasmap map`, and the names those of its flags.
///
/// A method that takes `None` goes back to the default with it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings {
    pub(crate) metric: Option<Metric>,
    pub(crate) scale: Option<Scale>,
    pub(crate) kind: Option<Kind>,
    pub(crate) batch: Option<String>,
    pub(crate) missing: Option<Missing>,
    pub(crate) missing_codes: Option<Vec<f64>>,
    pub(crate) seed: Option<u64>,
    pub(crate) device: Device,
    pub(crate) method: Method,
    pub(crate) quality: Option<Quality>,
    pub(crate) clusters: Option<usize>,
    pub(crate) level: Option<usize>,
    pub(crate) units: Option<usize>,
    pub(crate) steps: Option<u64>,
    pub(crate) insert_every: Option<u64>,
    pub(crate) pca: Option<usize>,
    pub(crate) neurons: Option<usize>,
    pub(crate) search: Option<Search>,
    pub(crate) layout: Layout,
    /// Until it has, `layout` is only a stand-in.
    has_layout: bool,
    pub(crate) dimensions: Option<usize>,
    pub(crate) earlier: Option<Arc<crate::Model>>,
    pub(crate) clusters_only: bool,
    pub(crate) spare: usize,
    pub(crate) pin_file: Option<PathBuf>,
    pub(crate) pins: Vec<(usize, Vec<f64>)>,
    without_histograms: bool,
    pub(crate) map: MapParams,
}

macro_rules! optional_settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $name: impl Into<Option<$type>>) -> Self {
            Self { $name: $name.into(), ..self }
        }
    )*};
}

impl Settings {
    optional_settings! {
        /// What the input is taken for. By default that of [`Reading::kind`](crate::Reading::kind), or else its columns tell.
        kind: Kind,
        /// What to do where a value is missing. By default it is filled in, but under [`Kind::Plain`] it is an error.
        missing: Missing,
        /// How far apart rows are. By default cosine for embeddings and under [`Method::Elmvis`], and else Euclidean.
        metric: Metric,
        /// What is done to each column first. By default [`Scale::Range`] where the columns are unlike, and else nothing.
        scale: Scale,
        /// One seed gives the same results at any thread count. Default 0.
        seed: u64,
        /// How much time to spend. Default balanced.
        quality: Quality,
        /// The number of clusters. By default the data decides.
        clusters: usize,
        /// Which level of clusters is `cluster`, from 1 for the broadest. By default the most useful one.
        level: usize,
        /// The most units of the gas. By default it follows from the quality and the rows.
        units: usize,
        /// The gas's training steps in all. By default they follow from the quality and the units.
        steps: u64,
        /// Steps between the insertions of units. By default they follow from the quality.
        insert_every: u64,
        /// Principal components for wider data; 0 keeps all columns. By default they follow from the quality.
        pca: usize,
        /// The axes of a free layout, 2 or 3. Default 2, or those of the map that it starts [`from`](Self::from).
        dimensions: usize,
        /// The neurons of [`Method::Elmvis`]. Default 20.
        neurons: usize,
        /// The search of [`Method::Elmvis`]. Default batched.
        search: Search,
    }

    /// Removes the differences between the batches, such as donors or plates, that this column names.
    /// Read the data [suiting](crate::Reading::suiting) these settings, so that the column gives no values.
    pub fn batch(self, column: impl Into<String>) -> Self {
        Self { batch: Some(column.into()), ..self }
    }

    /// The numbers that stand for a missing value, in every column; none turns the search for such codes off.
    pub fn missing_codes(self, codes: impl IntoIterator<Item = f64>) -> Self {
        Self { missing_codes: Some(codes.into_iter().collect()), ..self }
    }

    /// How the map is made. Default the atlas.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Where the rows may lie. By default anywhere, but on a grid if they have pictures or the settings need fixed points.
    pub fn layout(self, layout: impl Into<Layout>) -> Self {
        Self { layout: layout.into(), has_layout: true, clusters_only: false, ..self }
    }

    /// With the default layout, if none is set.
    pub(crate) fn laid_out(&self, has_pictures: bool) -> Self {
        let is_pinned = self.pin_file.is_some() || !self.pins.is_empty();
        let needs_points = self.method == Method::Elmvis || is_pinned || self.spare > 0;
        let is_free =
            !self.has_layout && !needs_points && (!has_pictures || self.dimensions.is_some());
        Self {
            layout: if is_free { Layout::Free } else { self.layout.clone() },
            has_layout: true,
            ..self.clone()
        }
    }

    /// Makes no map, as `gasmap cluster` does.
    pub fn clusters_only(self) -> Self {
        Self { clusters_only: true, ..self }
    }

    /// Starts from an earlier model, whose map, numbers, own names and edits the fit keeps. The data must have that
    /// model's columns, and is fitted anew; it is prepared as that model's kind, with its `metric` and `scale`.
    pub fn from(self, model: impl Into<Arc<crate::Model>>) -> Self {
        Self { earlier: Some(model.into()), ..self }
    }

    /// Gives a ready-made set of points or a mask so many more points than rows. Default 0.
    pub fn spare(self, points: usize) -> Self {
        Self { spare: points, ..self }
    }

    /// Puts a row, counted from 0, on the point that is nearest to `place`.
    pub fn pin(mut self, row: usize, place: &[f64]) -> Self {
        self.pins.push((row, place.to_vec()));
        self
    }

    /// Pins the rows that a table of `id`, `x` and `y` names.
    pub fn pin_file(self, path: impl Into<PathBuf>) -> Self {
        Self { pin_file: Some(path.into()), ..self }
    }

    /// Changes single stages, to show what they add.
    pub fn ablation(mut self, histograms: bool, start: MapStart, neurons: Neurons) -> Self {
        (self.without_histograms, self.map.start, self.map.neurons) = (!histograms, start, neurons);
        self
    }

    /// Checks every range, and that the settings go together, as fitting does.
    pub fn validate(&self) -> Result<()> {
        self.laid_out(false).check_combination()?;
        let codes = self.missing_codes.as_deref().unwrap_or_default();
        require(
            codes.iter().all(|code| code.is_finite()),
            "missing_codes",
            "finite",
            format_args!("{codes:?}"),
        )?;
        let metric = self.metric.unwrap_or_default();
        require(
            Metric::all().contains(&metric),
            "metric",
            "euclidean or cosine",
            format_args!("{metric:?}"),
        )?;
        limits::check("clusters", self.clusters, limits::CLUSTERS)?;
        limits::check("pca", self.pca, limits::COMPONENTS)?;
        limits::check("dimensions", self.dimensions, limits::DIMENSIONS)?;
        limits::check("neurons", self.neurons, limits::NEURONS)?;
        Ok(self.atlas_params().validate()?)
    }

    fn check_combination(&self) -> Result<()> {
        let first =
            |settings: &[(&'static str, bool)]| settings.iter().find(|set| set.1).map(|set| set.0);
        let (is_free, is_pinned) =
            (self.layout == Layout::Free, self.pin_file.is_some() || !self.pins.is_empty());
        let of_atlas = first(&[
            ("pin", is_pinned),
            ("from", self.earlier.is_some()),
            ("quality", self.quality.is_some()),
            ("clusters", self.clusters.is_some()),
            ("level", self.level.is_some()),
            ("units", self.units.is_some()),
            ("steps", self.steps.is_some()),
            ("insert_every", self.insert_every.is_some()),
            ("pca", self.pca.is_some()),
            ("clusters_only", self.clusters_only),
        ]);
        let of_elmvis =
            first(&[("neurons", self.neurons.is_some()), ("search", self.search.is_some())]);
        let takes_spare =
            matches!(self.layout, Layout::Fixed(_) | Layout::Mask(_)) && !self.clusters_only;
        let (setting, rest) = match (self.method, of_atlas, of_elmvis) {
            (Method::Elmvis, ..) if is_free => {
                ("layout", "free cannot be used with `method` elmvis")
            }
            (Method::Elmvis, Some(setting), _) => (setting, "cannot be used with `method` elmvis"),
            (Method::Atlas, _, Some(setting)) => (setting, "needs `method` elmvis"),
            _ if self.search == Some(Search::Greedy) && self.device != Device::Cpu => {
                ("search", "greedy tries one pair at a time, and cannot be used with `device` gpu")
            }
            _ if self.kind == Some(Kind::Counts) && self.scale == Some(Scale::Range) => {
                ("scale", "range cannot be used with `kind` counts")
            }
            _ if self.level.is_some() && self.clusters.is_some() => {
                ("level", "cannot be used with `clusters`")
            }
            _ if self.dimensions.is_some() && (!is_free || self.clusters_only) => {
                ("dimensions", "needs `layout` free")
            }
            _ if self.earlier.is_some() && self.clusters_only => {
                ("from", "cannot be used with `clusters_only`")
            }
            _ if is_pinned && is_free => ("pin", "cannot be used with `layout` free"),
            _ if is_pinned && self.clusters_only => ("pin", "cannot be used with `clusters_only`"),
            _ if self.spare > 0 && !takes_spare => {
                ("spare", "needs a ready-made set of points or a mask")
            }
            _ => return Ok(()),
        };
        Err(Error::of_setting(setting, &format!("`{setting}` {rest}")))
    }

    /// Under cosine the prepared rows have length 1, so the atlas's own metric stays Euclidean.
    pub(crate) fn atlas_params(&self) -> AtlasParams {
        let mut params = AtlasParams::default();
        (params.quality, params.seed) = (self.quality.unwrap_or_default(), self.seed.unwrap_or(0));
        (params.clusters, params.level, params.components) = (self.clusters, self.level, self.pca);
        (params.units, params.steps, params.insert_every) =
            (self.units, self.steps, self.insert_every);
        params.histograms = !self.without_histograms;
        params
    }
}

/// Refuses a setting that contradicts what a model was fitted with.
pub(crate) fn check_unchanged<T: PartialEq>(
    setting: &'static str,
    given: Option<T>,
    stored: T,
    shown: fn(&T) -> String,
) -> Result<()> {
    if given.is_none_or(|given| given == stored) {
        return Ok(());
    }
    let wording = format!(
        "the model was fitted with `{setting}` {}, which cannot change; leave it out",
        shown(&stored)
    );
    Err(Error::of_setting(setting, &wording))
}

pub(crate) fn name_of(choice: &impl Choice) -> String {
    choice.name().to_owned()
}
