//! The `run` and `results` commands.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use experiments::{Experiment, Observer, Results, Runner};
use indicatif::{ProgressBar, ProgressStyle};
use staging::resolved;

const BAR_LENGTH: f64 = 1000.0;

struct Shown<'a>(&'a ProgressBar);

impl Observer for Shown<'_> {
    fn progress(&self, share: f64) {
        self.0.set_position((share * BAR_LENGTH) as u64);
    }
}

pub(crate) fn run(
    root: &Path,
    configs: &[PathBuf],
    overrides: &[String],
    output: Option<&Path>,
) -> Result<()> {
    let committed = resolved(&root.join("results"));
    let mut jobs: Vec<(Experiment, PathBuf)> = Vec::new();
    for config in configs {
        let experiment = Experiment::load(config, overrides)?;
        let name = experiment.name();
        let is_committed = overrides.is_empty()
            && resolved(config).parent() == Some(&resolved(&root.join("configs")));
        let folder = match output {
            Some(folder) if configs.len() == 1 => folder.to_owned(),
            Some(folder) => folder.join(&name),
            None if is_committed => committed.join(&name),
            None => root.join("target/runs").join(&name),
        };
        ensure!(
            !resolved(&folder).starts_with(&committed)
                || is_committed && resolved(&folder) == committed.join(&name),
            "{}: results/NAME holds only what configs/NAME.toml gives without --set; choose another folder with -o",
            folder.display()
        );
        ensure!(
            jobs.iter().all(|(_, other)| *other != folder),
            "two configs are named {name}; run them one at a time"
        );
        jobs.push((experiment, folder));
    }
    run_all(&jobs, |results, folder| {
        results.write(folder)?;
        println!("wrote {}", shown(folder).display());
        Ok(())
    })
}

pub(crate) fn results(root: &Path, check: bool) -> Result<()> {
    let mut configs = list(&root.join("configs"))?;
    configs.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    if !check {
        return run(root, &configs, &[], None);
    }
    let load = |config: &PathBuf| {
        let experiment = Experiment::load(&shown(config), &[])?;
        let folder = shown(&root.join("results").join(experiment.name()));
        Ok((experiment, folder))
    };
    let jobs: Vec<_> = configs.iter().map(load).collect::<Result<_>>()?;
    let folders = list(&root.join("results"))?
        .into_iter()
        .filter(|path| path.is_dir())
        .map(|path| shown(&path));
    let orphans = folders.filter(|path| jobs.iter().all(|(_, folder)| folder != path));
    let mut differences: Vec<String> =
        orphans.map(|path| format!("{}: no config produces it", path.display())).collect();
    let claims = run_all(&jobs, |results, folder| {
        differences.extend(results.differences(folder));
        Ok(())
    });
    differences.iter().for_each(|difference| println!("{difference}"));
    claims?;
    ensure!(
        differences.is_empty(),
        "the results differ from the stored ones; if you know why, run `cargo xtask results`"
    );
    println!("the results of all {} configs match", jobs.len());
    Ok(())
}

/// Checks all experiments against their data, then runs each. Fails at the end if a claim did.
fn run_all(
    jobs: &[(Experiment, PathBuf)],
    mut finish: impl FnMut(&Results, &Path) -> Result<()>,
) -> Result<()> {
    let mut runner = Runner::default();
    jobs.iter().try_for_each(|(experiment, _)| runner.prepare(experiment))?;
    let mut failed = 0;
    for (experiment, folder) in jobs {
        let name = experiment.name();
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}")?;
        let bar = ProgressBar::new(BAR_LENGTH as u64).with_style(style).with_message(name.clone());
        let results = runner.run_observed(experiment, &Shown(&bar));
        bar.finish_and_clear();
        let results = results?;
        for verdict in results.verdicts() {
            println!("{name}: {verdict}");
            failed += usize::from(!verdict.holds);
        }
        finish(&results, folder)?;
    }
    ensure!(failed == 0, "{failed} of the claims failed");
    Ok(())
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.with_context(|| folder.display().to_string())?;
    paths.sort();
    Ok(paths)
}

/// Relative to the working folder, where it lies under that.
fn shown(path: &Path) -> PathBuf {
    let inside = resolved(path).strip_prefix(resolved(Path::new("."))).map(Path::to_owned);
    inside.ok().filter(|inside| inside != Path::new("")).unwrap_or_else(|| path.to_owned())
}
