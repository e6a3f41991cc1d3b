use std::path::Path;

use anyhow::{Result, ensure};
use experiments::{Experiment, Runner};

use crate::args::RunArgs;
use crate::console::Console;

pub(crate) fn run(args: &RunArgs, console: &Console) -> Result<()> {
    let experiment = Experiment::load(&args.config, &args.set)?;
    let folder =
        args.output.clone().unwrap_or_else(|| Path::new("results").join(experiment.name()));
    let stage = console.stage(&experiment.name());
    let results = Runner::default().run(&experiment, &|share| _ = stage.report(share))?;
    drop(stage);
    results.write(&folder)?;
    for verdict in results.verdicts() {
        if verdict.holds { console.summary(verdict) } else { console.result(verdict) }?;
    }
    console.summary(format_args!("Wrote {}", folder.display()))?;
    let failed = results.verdicts().iter().filter(|verdict| !verdict.holds).count();
    ensure!(failed == 0, "{}: {failed} of the claims failed", args.config.display());
    Ok(())
}
