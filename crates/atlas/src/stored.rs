//! The saved form of an atlas, kept apart so that the layout in memory is free to change.

use lish::{Gas, Histogram, HistogramGraph};
use numeric::{Matrix, Metric, Pca, Prototypes, Result, Rows, check_finite};
use serde::{Deserialize, Serialize};

use crate::archive::{ensure, invalid};
use crate::network::Network;
use crate::{Archive, Atlas, AtlasParams, Quality, Reduction};

#[derive(Serialize, Deserialize)]
struct Settings {
    #[serde(with = "numeric::by_name")]
    quality: Quality,
    metric: Metric,
    clusters: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<usize>,
    components: usize,
    histograms: bool,
    unit: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<f64>,
}

impl Atlas {
    /// Adds the whole atlas, with the state of its training, to an archive.
    pub fn save(&self, archive: &mut Archive) {
        let Network { params, reduction, reach, gas, graph, unit_positions } = &*self.network;
        let settings = Settings {
            quality: params.quality,
            metric: params.metric,
            clusters: params.clusters,
            level: params.level,
            components: params.resolved_components(),
            histograms: params.histograms,
            unit: reduction.unit,
            reach: Some(*reach).filter(|reach| reach.is_finite()),
        };
        archive.put_settings("atlas", &settings);
        self.save_levels(archive);
        archive.put_vector("reduction.mean", &reduction.mean);
        if let Some(pca) = &reduction.pca {
            archive.put_matrix("reduction.axes", pca.axes().view());
            archive.put_vector("reduction.variances", pca.variances());
            if pca.is_by_entries() {
                archive.put_settings("by_entries", &true);
            }
        }
        let edges = graph.edges();
        let counts =
            Matrix::from_fn(edges.len(), Histogram::default().counts().len(), |edge, bin| {
                edges[edge].histogram.counts()[bin]
            });
        archive.put_matrix("units.prototypes", graph.prototypes().to_matrix().view());
        archive.put_matrix("units.positions", unit_positions.view());
        let ends =
            Matrix::from_fn(edges.len(), 2, |edge, end| [edges[edge].a, edges[edge].b][end] as u64);
        archive.put_matrix("edges.ends", ends.view());
        archive.put_matrix("edges.histograms", counts.view());
        archive.put_vector(
            "training.gas",
            &serde_json::to_vec(gas).expect("a gas has a form in JSON"),
        );
    }

    /// Reads what [`save`](Self::save) wrote, in this release or any earlier one, and checks it.
    ///
    /// A model of the `gasmap` command or library may scale its rows before its atlas sees them. Such
    /// a one is refused here, since the atlas alone would answer wrongly: use `gasmap::Model::load`.
    pub fn load(archive: &Archive) -> Result<Self> {
        let problem = "its rows are scaled before they reach the atlas; open it with `gasmap::Model::load`, \
            or with `Atlas::load_for_prepared_rows` if you scale them yourself";
        ensure(!prepares_rows(archive)?, problem)?;
        Self::load_for_prepared_rows(archive)
    }

    /// Like [`load`](Self::load), for a caller who takes any steps under `input.*` in the archive
    /// before giving rows to the atlas.
    pub fn load_for_prepared_rows(archive: &Archive) -> Result<Self> {
        let settings: Settings = archive.settings("atlas")?;
        let gas: Gas<Histogram> = serde_json::from_slice(&archive.vector("training.gas")?)
            .map_err(|error| invalid(format!("in its training state: {error}")))?;
        let params = AtlasParams {
            quality: settings.quality,
            metric: settings.metric,
            clusters: settings.clusters,
            level: settings.level,
            components: Some(settings.components),
            histograms: settings.histograms,
            ..AtlasParams::default()
        }
        .resolved_by(&gas);
        params.validate()?;

        let (reduction, graph) = (load_reduction(archive, &settings)?, load_graph(archive)?);
        let width = reduction.pca.as_ref().map_or(reduction.mean.len(), |pca| pca.axes().rows());
        ensure(
            [graph.prototypes(), gas.prototypes()].iter().all(|units| units.columns() == width),
            "its units do not fit its reduction",
        )?;
        let bins = Histogram::default().counts().len();
        let usual = |histogram: &Histogram| histogram.counts().len() == bins;
        let valid = usual(gas.blank())
            && gas.edges().all(|edge| usual(edge.payload))
            && graph.edges().iter().all(|edge| usual(&edge.histogram));
        ensure(valid, "a histogram has the wrong number of bins")?;

        let unit_positions = archive.matrix("units.positions")?;
        check_finite(unit_positions.view(), 1)?;
        ensure(
            (unit_positions.rows(), unit_positions.columns()) == (graph.units(), 2),
            "its layout does not fit its units",
        )?;
        let reach = settings.reach.unwrap_or(f64::INFINITY);
        ensure(reach > 0.0, "its reduction is out of range")?;
        Self::load_levels(archive, Network { params, reduction, reach, gas, graph, unit_positions })
    }
}

/// Whether the archive has steps that change a row before the atlas sees it.
fn prepares_rows(archive: &Archive) -> Result<bool> {
    if !archive.contains("input") || !archive.contains("input.unit") {
        return Ok(false);
    }
    let mut changes = archive.settings::<serde_json::Value>("input")?["metric"] == "cosine";
    for (name, neutral) in
        [("input.center", 0.0), ("input.spread", 1.0), ("input.origin", 0.0), ("input.unit", 1.0)]
    {
        changes |= archive.vector::<f64>(name)?.iter().any(|&value| value != neutral);
    }
    Ok(changes)
}

fn load_reduction(archive: &Archive, settings: &Settings) -> Result<Reduction> {
    let mean: Vec<f64> = archive.vector("reduction.mean")?;
    let valid =
        mean.iter().all(|mean| mean.abs() <= 1e15) && (1e-100..1e100).contains(&settings.unit);
    ensure(valid, "its reduction is out of range")?;
    let projected = (1..mean.len()).contains(&settings.components);
    let pca = || {
        let narrow = mean.iter().map(|&mean| mean as f32).collect();
        Pca::from_parts(
            narrow,
            archive.matrix("reduction.axes")?,
            archive.vector("reduction.variances")?,
        )
    };
    let pca = projected.then(pca).transpose()?;
    let pca = pca.map(|pca| if archive.contains("by_entries") { pca.by_entries() } else { pca });
    Ok(Reduction { metric: settings.metric, mean, pca, unit: settings.unit })
}

fn load_graph(archive: &Archive) -> Result<HistogramGraph> {
    let prototypes =
        Prototypes::restore(&archive.matrix::<f32>("units.prototypes")?, Metric::Euclidean)?;
    let (ends, counts) =
        (archive.matrix::<u64>("edges.ends")?, archive.matrix::<u64>("edges.histograms")?);
    ensure(
        (ends.rows(), ends.columns()) == (counts.rows(), 2),
        "its histograms do not fit its edges",
    )?;
    let histograms: Vec<Histogram> =
        counts.iter_rows().map(|counts| counts.to_vec().try_into()).collect::<Result<_>>()?;
    let ends = ends.iter_rows().map(|pair| [pair[0] as usize, pair[1] as usize]);
    HistogramGraph::from_edges(prototypes, ends.zip(histograms))
}
