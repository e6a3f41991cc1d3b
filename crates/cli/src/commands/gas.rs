//! Fitting an atlas, and the settings that a run reports.

use anyhow::{Context, Result};
use atlas::{Atlas, AtlasParams};
use serde_json::{Map, Value, json};

use crate::analysis::{Analysis, Placement};
use crate::args::{GasArgs, InputArgs, QualityName, name_of};
use crate::console::Console;
use crate::input::Input;
use crate::model::Fitted;

pub(super) fn fit(
    args: &GasArgs,
    seed: Option<u64>,
    input: &Input,
    console: &Console,
) -> Result<Atlas> {
    // Under cosine the prepared rows have length 1, so the atlas's own metric stays Euclidean.
    let mut params = AtlasParams::default();
    params.quality = args.quality.map_or(params.quality, Into::into);
    (params.clusters, params.components, params.seed) =
        (args.clusters, args.pca, seed.unwrap_or(0));
    (params.units, params.steps, params.insert_every) = (args.units, args.steps, args.insert_every);
    let stage = console.stage("Training the gas");
    let atlas = Atlas::fit_with(&input.prepared.matrix, &params, |share| stage.report(share));
    drop(stage);
    checked(atlas, input, console)
}

/// Names the input in an error, and warns of what the user asked for but did not get.
pub(super) fn checked(
    atlas: numeric::Result<Atlas>,
    input: &Input,
    console: &Console,
) -> Result<Atlas> {
    let atlas = atlas.with_context(|| input.source.path.display().to_string())?;
    let AtlasParams { units, steps, insert_every, .. } = *atlas.params();
    if let (Some(units), Some(steps), Some(insert_every)) = (units, steps, insert_every)
        && steps / insert_every + 2 < units as u64
    {
        let reached = steps / insert_every + 2;
        console.warn(format_args!(
            "in {steps} steps the gas grows to only {reached} of its {units} units; raise --steps or lower --insert-every"
        ));
    }
    Ok(atlas)
}

pub(super) fn analyse<'a>(
    command: &'static str,
    args: &InputArgs,
    input: &'a Input,
    fitted: &'a Fitted,
    placement: Option<Placement>,
) -> Result<Analysis<'a>> {
    let seed = fitted.atlas().map_or(args.seed.unwrap_or(0), |atlas| atlas.params().seed);
    let mut settings = Map::new();
    let mut set = |name: &str, value: Value| settings.insert(name.to_owned(), value);
    set("method", json!(if fitted.atlas().is_some() { "atlas" } else { "elmvis" }));
    set("metric", json!(input.settings.metric));
    set("scale", json!(input.settings.scale));
    set("missing", json!(name_of(&args.missing)));
    set("seed", json!(seed));
    if let Some(params) = fitted.atlas().map(Atlas::params) {
        set("quality", json!(QualityName::of(params.quality)));
        set("clusters", json!(params.clusters));
        set("units", json!(params.units));
        set("steps", json!(params.steps));
        set("insert_every", json!(params.insert_every));
        set(
            "pca",
            json!(
                params
                    .components
                    .filter(|&count| count < input.settings.columns.len())
                    .unwrap_or(0)
            ),
        );
    }
    let descriptions =
        fitted.atlas().map(|atlas| atlas.describe(&input.prepared.matrix)).transpose()?;
    Ok(Analysis {
        command,
        input,
        fitted,
        descriptions: descriptions.unwrap_or_default(),
        placement,
        settings,
        objective: None,
        seed,
    })
}
