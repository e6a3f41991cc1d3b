use std::path::PathBuf;

use clap::Args;
use pipeline::{
    Dataset, DecimalMark, Device, Kind, Metric, Missing, Observer, Period, ReadOptions, Reading,
    Scale, Settings, Supply,
};

use super::values::{self, choice};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    /// A table (CSV, Parquet, Arrow, JSON Lines, .xlsx), an array (.npy, .npz, safetensors), a sparse matrix or word vectors; cells (.h5ad, or 10x's .h5 or folder); a list of texts; a folder of shards, texts or images; - for standard input; or mnist-10k
    #[arg(value_name = "INPUT", help_heading = None)]
    pub(crate) path: PathBuf,
    /// The columns of texts to embed with a pretrained model, or `images` for the pictures [default: texts that are the main content, and a folder of pictures]
    #[arg(long, value_name = "LIST|images", value_delimiter = ',')]
    embed: Option<Vec<String>>,
    /// The model that embeds: a name on the Hugging Face hub, perhaps with @revision, or a folder [default: by the texts' languages; facebook/dinov2-small for pictures]
    #[arg(long = "model", value_name = "NAME|DIR")]
    embedder: Option<String>,
    /// What to take the input for; `plain` uses the numbers or pixels as they are [default: found from the input]
    #[arg(long, value_parser = choice::<Kind>())]
    kind: Option<Kind>,
    /// The column of batches, such as donors, plates or languages, whose differences are removed
    #[arg(long, value_name = "COLUMN")]
    batch: Option<String>,
    /// The column of dates, years or Unix times by which to follow the clusters [default: the only column of dates]
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The period of the trends [default: the shortest of which there are at most 36]
    #[arg(long, value_parser = choice::<Period>())]
    period: Option<Period>,
    /// How far apart two rows are [default: cosine for embeddings and --method elmvis, and else euclidean]
    #[arg(long, value_parser = choice::<Metric>())]
    metric: Option<Metric>,
    /// What to do to each column first; `range` also shortens long tails [default: range where the columns are unlike, and else none]
    #[arg(long, value_parser = choice::<Scale>())]
    scale: Option<Scale>,
    /// What to do where a value is missing [default: fill; error for --kind plain]
    #[arg(long, value_parser = choice::<Missing>())]
    missing: Option<Missing>,
    /// The numbers that stand for a missing value, such as -999,0 [default: found from the columns]
    #[arg(long, value_name = "LIST|none", allow_hyphen_values = true, value_parser = values::codes)]
    missing_codes: Option<values::Codes>,
    /// The columns of values, such as a,b,f:k; texts become categories, and dates give age, weekday and hour [default: the one column of vectors, or else all numbers and categories but identifiers and labels]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// Columns to carry as text, though they hold numbers
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    text_columns: Vec<String>,
    /// The column of ids [default: one named like an id]
    #[arg(long, value_name = "NAME", conflicts_with = "ids")]
    id_column: Option<String>,
    /// The column of known classes, for colours and scores only [default: label, class or target]
    #[arg(long, value_name = "NAME", conflicts_with = "labels")]
    label_column: Option<String>,
    /// Ids from a file, one for each row
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// Labels from a file: one for each row, or a table of id and label
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// A table of more columns, carried along and never clustered on; joined by id, or else in order
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,
    /// Only the rows that an earlier run put in a cluster, such as out/rows.csv:3
    #[arg(long, value_name = "ROWS_CSV:CLUSTER", value_parser = values::within)]
    within: Option<(PathBuf, usize)>,
    /// Pictures to show for the rows, named after their ids
    #[arg(long, value_name = "DIR", conflicts_with = "image_size")]
    images: Option<PathBuf>,
    /// Show each row's values as a picture of this size, in grey or RGB
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    image_size: Option<[usize; 2]>,
    /// The sheet of a workbook [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The array of an .npz or safetensors file; of an .h5ad file, raw or a key of layers or obsm [default: the only one with rows of numbers; X]
    #[arg(long, value_name = "NAME")]
    array: Option<String>,
    /// A character, `tab` or `space` [default: found from the file]
    #[arg(long, value_name = "CHAR", value_parser = values::delimiter)]
    delimiter: Option<u8>,
    /// Such as windows-1252 [default: UTF-8, or UTF-16 with a byte-order mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The decimal mark [default: found from the file]
    #[arg(long, value_name = "MARK", value_parser = choice::<DecimalMark>())]
    decimal: Option<DecimalMark>,
    /// Whether a line names the columns [default: found from the file]
    #[arg(long, value_name = "true|false", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// Lines to pass over at the top
    #[arg(long, value_name = "N", default_value = "0")]
    skip_lines: usize,
    /// The same seed gives the same files [default: 0]
    #[arg(long, value_name = "N", help_heading = "General")]
    seed: Option<u64>,
    /// Where ELMVIS+'s batched search runs, and the rows' neighbours and the scores are found
    #[arg(long, default_value = "cpu", value_parser = choice::<Device>(), help_heading = "General")]
    device: Device,
}

impl InputArgs {
    pub(crate) fn settings(&self) -> Settings {
        let codes = self.missing_codes.iter().map(|codes| codes.0.clone());
        codes
            .fold(
                self.batch.iter().fold(Settings::default(), Settings::batch),
                Settings::missing_codes,
            )
            .kind(self.kind)
            .metric(self.metric)
            .scale(self.scale)
            .missing(self.missing)
            .seed(self.seed)
            .device(self.device)
    }

    pub(crate) fn reading(&self, settings: &Settings) -> Reading {
        let reading =
            self.ids.iter().fold(Reading::new(self.options()).suiting(settings), Reading::ids);
        let reading = self.time.iter().fold(reading, Reading::time).period(self.period);
        let reading = self.labels.iter().fold(reading, Reading::labels);
        let reading = self.metadata.iter().fold(reading, Reading::metadata);
        let reading = self.images.iter().fold(reading, Reading::images);
        let reading = self.embedder.iter().fold(reading, Reading::embedder);
        let reading = match &self.embed {
            Some(names) if names == &["images"] => reading.embed_images(),
            Some(names) => reading.embed_texts(names),
            None => reading,
        };
        self.within.iter().fold(reading, |reading, (path, cluster)| reading.within(path, *cluster))
    }

    pub(crate) fn with_supply<T>(&self, read: impl FnOnce(Supply<'_>) -> T) -> T {
        match self.path.as_os_str() == "-" {
            true => read(Supply::Stream(&mut std::io::stdin().lock(), "standard input".as_ref())),
            false => read(Supply::Path(&self.path)),
        }
    }

    pub(crate) fn read(
        &self,
        reading: &Reading,
        observer: &dyn Observer,
    ) -> pipeline::Result<Dataset> {
        self.with_supply(|supply| reading.read_supply(supply, observer))
    }

    pub(crate) fn may_have_pictures(&self) -> bool {
        self.images.is_some() || self.embed.as_ref().is_none_or(|names| names == &["images"])
    }

    pub(crate) fn embeds(&self) -> bool {
        self.embed.is_some()
            || self.embedder.is_some()
            || matches!(self.kind, Some(Kind::Texts | Kind::Photos))
    }

    fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.delimiter, options.encoding) = (self.delimiter, self.encoding.clone());
        (options.decimal, options.header) = (self.decimal, self.header);
        (options.skip_lines, options.image_size) = (self.skip_lines, self.image_size);
        (options.id_column, options.label_column) =
            (self.id_column.clone(), self.label_column.clone());
        (options.columns, options.text_columns) = (self.columns.clone(), self.text_columns.clone());
        (options.sheet, options.array) = (self.sheet.clone(), self.array.clone());
        options
    }

    /// Every file and folder that these flags name.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        // Standard input may be a file too.
        let path =
            if self.path.as_os_str() == "-" { "/dev/stdin".into() } else { self.path.clone() };
        [
            &Some(path),
            &self.ids,
            &self.labels,
            &self.metadata,
            &self.images,
            &self.embedder.as_ref().map(PathBuf::from).filter(|path| path.is_dir()),
            &self.within.clone().map(|within| within.0),
        ]
        .into_iter()
        .flatten()
        .cloned()
        .collect()
    }
}
