//! From the input's flags to rows that the methods can take, saying what was read.

use std::path::Path;

use anyhow::Result;
use data::{Labels, Positions, PrepareParams, Prepared, ReadOptions, Scale, Source, mnist};
use serde_json::{Value, json};

use crate::args::{InputArgs, Method, MetricName, Missing, ScaleName};
use crate::console::{Console, counted};
use crate::model::{InputSettings, Model};

pub(crate) struct Input {
    /// Ids, texts and pictures of all rows. Its values have gone into `prepared`.
    pub(crate) source: Source,
    pub(crate) prepared: Prepared,
    pub(crate) settings: InputSettings,
    /// For each prepared row.
    pub(crate) labels: Option<Labels>,
}

/// The first few names, in quotes.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter().map(|name| format!("{:?}", name.as_ref()));
    let shown = names.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn read(args: &InputArgs, options: &ReadOptions, console: &Console) -> Result<Source> {
    let stage = console.stage("Reading");
    let built_in = |name, set| Source::from_dataset(name, set).with_options(options);
    let mut source = match args.path.to_str() {
        Some("-") => {
            Source::from_reader(std::io::stdin().lock(), "standard input".as_ref(), options)
        }
        Some(name @ "mnist-10k") => built_in(name, mnist::test_set()),
        Some(name @ "mnist-70k") => built_in(name, mnist::full_set(&mnist::cache_folder())?),
        _ => Source::read(&args.path, options),
    }?;
    args.ids.iter().try_for_each(|path| source.read_ids(path, options))?;
    args.labels.iter().try_for_each(|path| source.read_labels(path, options))?;
    args.images.iter().try_for_each(|folder| source.read_pictures(folder))?;
    drop(stage);

    let (rows, columns) = (counted(source.rows(), "row"), counted(source.columns.len(), "column"));
    console.info(format_args!("Read {}: {rows}, {columns} of values", source.path.display()));
    if source.has_header {
        console.info(format_args!("  values: {}", listed(&source.columns)));
    }
    let ids = match &source.ids {
        Some(ids) if ids.name.is_empty() => "the index column".to_owned(),
        Some(ids) => format!("{:?}", ids.name),
        None => "row numbers, from 0".to_owned(),
    };
    let label =
        source.label.as_ref().map_or("none".to_owned(), |label| format!("{:?}", label.name));
    console.info(format_args!("  id: {ids}; label: {label}"));
    if !source.texts.is_empty() {
        console.info(format_args!(
            "  carried as text: {}",
            listed(source.texts.iter().map(|text| &text.name))
        ));
    }
    std::mem::take(&mut source.notes)
        .iter()
        .chain(&source.doubts())
        .for_each(|note| console.note(note));
    Ok(source)
}

fn usable_rows(source: &Source, missing: Missing, console: &Console) -> Result<Vec<usize>> {
    let (readable, complete) = (source.readable_rows(), source.complete_rows());
    if readable.len() == complete.len() {
        return Ok(complete);
    }
    let incomplete = readable.iter().filter(|row| complete.binary_search(row).is_err());
    let (count, ids) = (
        counted(readable.len() - complete.len(), "row"),
        listed(incomplete.map(|&row| source.id(row))),
    );
    match missing {
        Missing::Error => {
            source.require_complete("fill it in, or set `missing` to drop or mean")?
        }
        Missing::Drop => {
            console.warn(format_args!("dropped {count} with missing values, by id: {ids}"))
        }
        Missing::Mean => console
            .warn(format_args!("filled missing values with column means in {count}, by id: {ids}")),
    }
    Ok(if missing == Missing::Mean { readable } else { complete })
}

impl Input {
    /// Reads an input, and fits its preprocessing as `method` needs it.
    pub(crate) fn new(args: &InputArgs, method: Method, console: &Console) -> Result<Self> {
        let elmvis = method == Method::Elmvis;
        let metric =
            args.metric.unwrap_or(if elmvis { MetricName::Cosine } else { MetricName::Euclidean });
        let (scale, cosine) = (args.scale.unwrap_or(ScaleName::None), metric == MetricName::Cosine);
        let mut source = read(args, &args.options(), console)?;
        let rows = usable_rows(&source, args.missing, console)?;
        let stage = console.stage("Preparing");
        // ELMVIS has no constant term, so the squared error needs centred columns.
        let mut params = PrepareParams::default();
        params.scale = if elmvis && !cosine && scale == ScaleName::None {
            Scale::Center
        } else {
            scale.into()
        };
        (params.unit_length, params.keep_origin) = (cosine, elmvis);
        let prepared = source.prepare(rows, &params)?;
        drop(stage);
        let settings = InputSettings::new(&source, &args.options(), metric, scale);
        Ok(Self::finish(source, prepared, settings, console))
    }

    /// Reads new rows as a model read its own.
    pub(crate) fn like(model: &Model, args: &InputArgs, console: &Console) -> Result<Self> {
        let settings = model.input.clone();
        crate::model::check_unchanged("--metric", args.metric, settings.metric)?;
        crate::model::check_unchanged("--scale", args.scale, settings.scale)?;
        let mut source = read(args, &settings.options(args.options()), console)?;
        let rows = usable_rows(&source, args.missing, console)?;
        let prepared = source.prepare_like(rows, model.preprocessing.clone())?;
        if settings.has_header
            && source.columns != settings.columns
            && (!source.has_header || !settings.has_unique_names())
        {
            console.warn(format_args!(
                "columns are matched by position, not by name; they must be {}",
                listed(&settings.columns)
            ));
        }
        Ok(Self::finish(source, prepared, settings, console))
    }

    fn finish(
        source: Source,
        prepared: Prepared,
        settings: InputSettings,
        console: &Console,
    ) -> Self {
        source.notes.iter().for_each(|note| console.note(note));
        let labels = source
            .label
            .as_ref()
            .map(|label| Labels::from_texts(prepared.rows.iter().map(|&row| &label.cells[row])));
        Self { source, prepared, settings, labels }
    }

    /// Reads a file of places, in which a column named like this input's ids holds ids too.
    pub(crate) fn positions(
        &self,
        path: &Path,
        args: &InputArgs,
        console: &Console,
    ) -> data::Result<Positions> {
        let mut options = args.options();
        options.id_column = self.source.ids.as_ref().map(|ids| ids.name.clone());
        let positions = Positions::read(path, &options)?;
        let ids = positions.id_column().map_or("no ids".to_owned(), |name| format!("id: {name:?}"));
        console.info(format_args!(
            "Read {}: axes: {}; {ids}",
            path.display(),
            listed(positions.axes())
        ));
        Ok(positions)
    }

    /// The number of rows that are used.
    pub(crate) fn rows(&self) -> usize {
        self.prepared.rows.len()
    }

    /// The id of a used row.
    pub(crate) fn id(&self, row: usize) -> std::borrow::Cow<'_, str> {
        self.source.id(self.prepared.rows[row])
    }

    /// The picture of a used row. Panics if rows have none.
    pub(crate) fn picture(&self, row: usize) -> plots::Bitmap {
        let pictures = self.source.pictures.as_ref().expect("rows have pictures");
        plots::Bitmap::from_pixels(
            pictures.get(self.prepared.rows[row]),
            pictures.size()[0],
            pictures.channels(),
        )
    }

    /// The input's file name, for titles.
    pub(crate) fn name(&self) -> String {
        let path = &self.source.path;
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    pub(crate) fn describe(&self) -> Value {
        let source = &self.source;
        json!({
            "name": self.name(),
            "id_column": source.ids.as_ref().map(|ids| &ids.name),
            "label_column": source.label.as_ref().map(|label| &label.name),
            "text_columns": Vec::from_iter(source.texts.iter().map(|text| &text.name)),
            "value_columns": source.has_header.then_some(&source.columns),
        })
    }
}
