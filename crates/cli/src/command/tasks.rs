//! The subcommands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use experiments::{Experiment, Runner};
use pipeline::{
    Analysis, Dataset, Edits, ErrorKind, Fit, Layout, MODEL_FILE, Model, Names, Places, Reading,
    Settings, Supply, Task, read_mask,
};
use report::{Output, Report, RowScoresFile, scores_to_json, word_layout};

use crate::command::args::{
    ApplyArgs, ClusterArgs, EditArgs, InputArgs, MapArgs, NamerArgs, OutputArgs, RunArgs, ScoreArgs,
};
use crate::command::console::Console;
use crate::command::failure::Failure;
use crate::command::typed::command_line;

type Outcome = Result<(), Failure>;

/// `paths` are all that the command names, which are inputs but for a model's folder.
fn open(
    args: &OutputArgs,
    paths: &[PathBuf],
    model: Option<&Path>,
    console: &Console,
) -> pipeline::Result<Output> {
    let paths = &[paths, args.names.as_slice(), stop_word_file(args).as_slice()].concat()[..];
    let model_file =
        model.map(|path| if path.is_dir() { path.join(MODEL_FILE) } else { path.to_owned() });
    let output = Output::open(&args.output, &[paths, model_file.as_slice()].concat())?;
    let command =
        command_line(&console.words, &[paths, model.map(Path::to_owned).as_slice()].concat());
    Ok(output.tables_only(args.tables_only).format(args.format).command(command))
}

/// Reads the input, as the rows of `model` were read if there is one.
fn read(
    (task, input, settings): (Task, &InputArgs, &Settings),
    model: Option<&Model>,
    output: &Output,
    console: &Console,
) -> pipeline::Result<Dataset> {
    let reading = model.into_iter().fold(reading(task, input, settings, output)?, Reading::like);
    let data = input.read(&reading, console)?;
    output.check(task, data.has_pictures(), data.vectors().is_some()).map(|()| data)
}

fn reading(
    task: Task,
    input: &InputArgs,
    settings: &Settings,
    output: &Output,
) -> pipeline::Result<Reading> {
    output.check(task, false, input.embeds())?;
    Ok(input.reading(settings).keep_vectors_in(output.path()))
}

/// The file of stop words, if that is what the flag names.
fn stop_word_file(args: &OutputArgs) -> Option<PathBuf> {
    let is_file = |own: &&String| {
        Path::new(own).is_file() || own.ends_with(".txt") || own.contains(['/', '\\'])
    };
    args.stop_words.iter().find(is_file).map(PathBuf::from)
}

fn names(args: &OutputArgs) -> pipeline::Result<Names> {
    let names = args.names.as_ref().map_or(Ok(Names::default()), Names::read)?;
    Ok(match (stop_word_file(args), &args.stop_words) {
        (Some(path), _) => names.stop_words(pipeline::read_words(&path)?),
        (_, Some(list)) => names.stop_words(list.split(',')),
        _ => names,
    })
}

#[cfg_attr(not(feature = "namer"), expect(unused_mut, unused_variables))]
fn analyzed<'a>(
    (fit, data): (&'a Fit, &'a Dataset),
    args: &NamerArgs,
    console: &Console,
) -> Result<Analysis<'a>, Failure> {
    let mut analysis = fit.analyze_observed(data, console)?;
    #[cfg(feature = "namer")]
    if let Some(url) = &args.namer {
        super::namer::reword(&mut analysis, (url, args.namer_model.as_deref()), console)?;
    }
    Ok(analysis)
}

/// All that `map` and `cluster` do once they have their settings.
struct Fitting<'a> {
    task: Task,
    input: &'a InputArgs,
    naming: &'a NamerArgs,
    settings: &'a Settings,
    earlier: Option<&'a Model>,
    names: Names,
    /// The rows to learn from, if that was asked for.
    sample: Option<usize>,
    can_sample: bool,
}

impl Fitting<'_> {
    /// `fit` takes a whole input. If memory cannot hold that, a sample serves.
    fn run(
        self,
        fit: impl FnOnce(&mut Dataset) -> pipeline::Result<Fit>,
        output: Output,
        console: &Console,
    ) -> Outcome {
        let Self { task, input, settings, earlier, .. } = self;
        if self.sample.is_some() && input.path.as_os_str() == "-" {
            let problem = "--sample reads its input several times, and standard input comes once";
            return Err(Failure(format!("{problem}; save it as a file")));
        }
        let whole = || -> pipeline::Result<_> {
            let mut data = read((task, input, settings), earlier, &output, console)?;
            Ok((fit(&mut data)?, data))
        };
        let can_sample = self.can_sample && settings.suit_a_sample() && input.path.exists();
        let shortage = match self.sample.is_none().then(whole) {
            Some(Ok((mut fit, data))) => {
                fit.rename(&self.names)?;
                let analysis = analyzed((&fit, &data), self.naming, console)?;
                return console.summary(analysis.write_to(output, console)?);
            }
            Some(Err(error)) if error.kind() == ErrorKind::OutOfMemory && can_sample => Some(error),
            Some(Err(error)) => return Err(error.into()),
            None => None,
        };
        if shortage.is_some() {
            console.info("The input does not fit in memory, so gasmap learns from a sample and then answers all rows");
        }
        let reading =
            earlier.into_iter().fold(reading(task, input, settings, &output)?, Reading::like);
        let source = (input.path.as_path(), &reading);
        // Whoever did not ask for a sample is not told to leave it out.
        let cause = |error: pipeline::Error| match error.kind() {
            ErrorKind::BadSetting => shortage.unwrap_or(error),
            _ => error,
        };
        let (mut fit, data) = settings.fit_sample(source, self.sample, console).map_err(cause)?;
        fit.rename(&self.names.clone().without_sizes())?;
        let analysis = analyzed((&fit, &data), self.naming, console)?;
        console.summary(output.write_all_rows(&analysis, source, &self.names, console)?)
    }
}

/// The model that a fit goes on from, with the `names` if they are for its clusters; and those left for the fit.
fn predecessor(path: Option<&Path>, names: Names) -> pipeline::Result<(Option<Model>, Names)> {
    let Some(mut model) = path.map(Model::load).transpose()? else { return Ok((None, names)) };
    let names = model.take_over(names);
    Ok((Some(model), names))
}

pub(crate) fn map(args: &MapArgs, console: &Console) -> Outcome {
    let mut paths = args.input.files();
    paths.extend([&args.mask, &args.points, &args.pin].into_iter().flatten().cloned());
    let (earlier, names) = predecessor(args.from.as_deref(), names(&args.output)?)?;
    let earlier = earlier.map(Arc::new);
    let (output, mut settings) =
        (open(&args.output, &paths, args.from.as_deref(), console)?, args.settings());
    if let Some(model) = &earlier {
        settings = settings.from(model.clone());
        settings.validate()?;
        model.earlier_map().and(model.check_applicable(&settings))?;
    }
    // These faults are told before a long input is read or embedded.
    let poster = args.poster.poster();
    poster.iter().try_for_each(|poster| poster.check(args.input.may_have_pictures()))?;
    settings = settings.ready(console)?;
    if let Some(path) = &args.mask {
        settings = settings.layout(Layout::Mask(read_mask(path).map_err(pipeline::Error::from)?));
    }
    if let Some(text) = &args.word {
        settings = settings.layout(word_layout(text)?);
    }
    let output = output.poster(poster.clone());
    let fit = |data: &mut Dataset| {
        poster.iter().try_for_each(|poster| poster.validate(data))?;
        settings.fit_observed(data.spend(), console)
    };
    let fitting = Fitting {
        task: Task::Map,
        input: &args.input,
        naming: &args.naming,
        settings: &settings,
        earlier: earlier.as_deref(),
        names,
        sample: args.gas.sample,
        can_sample: poster.is_none(),
    };
    fitting.run(fit, output, console)
}

pub(crate) fn cluster(args: &ClusterArgs, console: &Console) -> Outcome {
    let names = names(&args.output)?;
    let have_sizes = names.have_sizes();
    let (earlier, names) = predecessor(args.resume.as_deref(), names)?;
    let output = open(&args.output, &args.input.files(), args.resume.as_deref(), console)?;
    let settings = args.gas.added_to(args.input.settings()).clusters_only().ready(console)?;
    earlier.iter().try_for_each(|model| model.resumable(&settings).map(drop))?;
    if !have_sizes && earlier.as_ref().is_some_and(|model| model.is_cut_anew(&settings)) {
        let problem = "--names could be for the clusters of --resume or for the new ones, which have other numbers";
        return Err(Failure(format!("{problem}; give it the column size, as clusters.csv has it")));
    }
    let fit = |data: &mut Dataset| match &earlier {
        Some(model) => model.resume(data.spend(), &settings, console),
        None => settings.fit_observed(data.spend(), console),
    };
    let fitting = Fitting {
        task: Task::Cluster,
        input: &args.input,
        naming: &args.naming,
        settings: &settings,
        earlier: earlier.as_ref(),
        names,
        sample: args.gas.sample,
        can_sample: earlier.is_none(),
    };
    fitting.run(fit, output, console)
}

pub(crate) fn apply(args: &ApplyArgs, console: &Console) -> Outcome {
    let mut model = Model::load(&args.model)?;
    model.rename(&names(&args.output)?)?;
    let output = open(&args.output, &args.input.files(), Some(&args.model), console)?;
    let settings = args.input.settings();
    let reading = reading(Task::Apply, &args.input, &settings, &output)?;
    let apply =
        |supply: Supply<'_>| output.apply_to_supply(&model, supply, &reading, &settings, console);
    console.summary(args.input.with_supply(apply)?)
}

pub(crate) fn edit(args: &EditArgs, console: &Console) -> Outcome {
    let (mut model, edits) = (Model::load(&args.model)?, Edits::read(&args.edits)?);
    model.editable(&edits)?;
    model.rename(&names(&args.output)?)?;
    let paths = [args.input.files(), vec![args.edits.clone()]].concat();
    let (output, settings) =
        (open(&args.output, &paths, Some(&args.model), console)?, args.input.settings());
    model.check_applicable(&settings)?;
    let mut data = read((Task::Edit, &args.input, &settings), Some(&model), &output, console)?;
    let fit = model.edit(&edits, data.spend(), &settings, console)?;
    console.summary(fit.analyze_observed(&data, console)?.write_to(output, console)?)
}

pub(crate) fn score(args: &ScoreArgs, console: &Console) -> Outcome {
    let inputs = [args.input.files(), args.layouts.clone()].concat();
    let per_row =
        args.per_row.as_ref().map(|path| RowScoresFile::open(path, &inputs)).transpose()?;
    let settings = args.input.settings().ready(console)?;
    let reading = args.layouts.iter().fold(args.input.reading(&settings), Reading::vectors_beside);
    let mut data = args.input.read(&reading, console)?;
    let layouts = Vec::from_iter(args.layouts.iter().cloned().map(Places::File));
    let comparison = settings.score(data.spend(), &layouts, &args.scoring(), console)?;
    let names = args.layouts.iter().map(|path| path.to_string_lossy().into_owned());
    let layouts = Vec::from_iter(names.zip(comparison.scores));
    per_row.map(|file| file.write(&data, &layouts)).transpose()?;

    if args.json {
        if let Some((_, sampled)) = layouts.iter().find(|(_, scores)| !scores.is_exact()) {
            console
                .info(format_args!("Scores: {}; --sample all makes them exact", sampled.method()));
        }
        return console.result(scores_to_json(&layouts));
    }
    for (name, scores) in &layouts {
        console.result(format_args!("{name} ({})", scores.method()))?;
        scores.means().iter().try_for_each(|score| console.result(score))?;
    }
    Ok(())
}

pub(crate) fn run(args: &RunArgs, console: &Console) -> Outcome {
    let experiment = Experiment::load(&args.config, &args.set)?;
    let folder =
        args.output.clone().unwrap_or_else(|| Path::new("results").join(experiment.name()));
    let results = Runner::default().run_observed(&experiment, console)?;
    console.defer_signals();
    let removed = results.write(&folder)?;
    for verdict in results.verdicts() {
        if verdict.holds { console.summary(verdict) } else { console.result(verdict) }?;
    }
    if !removed.is_empty() {
        console.summary(format_args!(
            "Removed what only the earlier run wrote: {}",
            removed.join(", ")
        ))?;
    }
    console.summary(format_args!("Wrote {}", folder.display()))?;
    match results.verdicts().iter().filter(|verdict| !verdict.holds).count() {
        0 => Ok(()),
        failed => Err(Failure(format!("{}: {failed} of the claims failed", args.config.display()))),
    }
}
