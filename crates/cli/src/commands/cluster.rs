use anyhow::{Context, Result};
use atlas::Atlas;

use super::gas;
use crate::args::{ClusterArgs, Method};
use crate::console::Console;
use crate::files::{self, Folder};
use crate::input::Input;
use crate::model::{Fitted, Model, check_unchanged};

pub(crate) fn cluster(args: &ClusterArgs, console: &Console) -> Result<()> {
    let model = args.resume.as_deref().map(Model::read).transpose()?;
    let mut read = args.input.files();
    read.extend(model.iter().map(|model| model.path.clone()));
    let folder = Folder::new(&args.output.output, &read)?;
    let earlier = model.as_ref().map(|model| resumable(model, args)).transpose()?;
    let input = match &model {
        Some(model) => Input::like(model, &args.input, console)?,
        None => Input::new(&args.input, Method::Atlas, console)?,
    };
    crate::memory::check_clusters(&input, &args.gas)?;
    folder.create()?;
    let fitted = Fitted::Clusters(match earlier {
        Some(earlier) => resume(earlier, args, &input, console)?,
        None => gas::fit(&args.gas, args.input.seed, &input, console)?,
    });
    let analysis = gas::analyse("cluster", &args.input, &input, &fitted, None)?;
    files::write_fit(folder, &analysis, args.output.tables_only, console)
}

/// The model's atlas, if the flags agree with it.
fn resumable<'a>(model: &'a Model, args: &ClusterArgs) -> Result<&'a Atlas> {
    let no_gas = || {
        format!(
            "{}: a model of --method elmvis has no gas to train; leave out --resume",
            model.path.display()
        )
    };
    let atlas = model.fitted.atlas().with_context(no_gas)?;
    let (stored, given) = (atlas.params(), &args.gas);
    let effective =
        |components: usize| if components < model.input.columns.len() { components } else { 0 };
    check_unchanged("--quality", given.quality.map(Into::into), stored.quality)?;
    check_unchanged("--units", given.units, stored.units.unwrap_or_default())?;
    check_unchanged("--insert-every", given.insert_every, stored.insert_every.unwrap_or_default())?;
    check_unchanged("--pca", given.pca.map(effective), stored.components.map_or(0, effective))?;
    check_unchanged("--seed", args.input.seed, stored.seed)?;
    Ok(atlas)
}

fn resume(earlier: &Atlas, args: &ClusterArgs, input: &Input, console: &Console) -> Result<Atlas> {
    let (stage, clusters) =
        (console.stage("Training the gas"), args.gas.clusters.or(earlier.params().clusters));
    let atlas = earlier
        .resume_with(&input.prepared.matrix, args.gas.steps, clusters, |share| stage.report(share));
    drop(stage);
    let atlas = gas::checked(atlas, input, console)?;
    let [before, after] = [earlier, &atlas].map(|atlas| atlas.params().steps.unwrap_or_default());
    match before == after {
        true => console.warn(format_args!("the gas has had its {before} steps, and was not trained further; --steps is the total, so raise it")),
        false => console.info(format_args!("Trained on from step {before} to step {after}")),
    }
    Ok(atlas)
}
