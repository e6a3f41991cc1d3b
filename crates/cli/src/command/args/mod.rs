//! The command line. Doc comments here are its help.

mod poster;
mod reading;
mod values;

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use pipeline::{
    Layout, Measure, Method, Places, Quality, Sample, Scoring, Search, Settings, limits,
};
use report::Format;

use self::poster::PosterArgs;
pub(crate) use self::reading::InputArgs;
use self::values::{choice, count};

type OneOrAll = Option<Measure>;

/// Clusters, a map and honest scores from a table, embeddings, texts or images.
#[derive(Parser)]
#[command(name = "gasmap", version, after_help = "Start with: gasmap map FILE -o out")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Threads to use [default: all cores]. Results do not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "General")]
    pub(crate) threads: Option<u16>,
    /// Print only warnings, errors and what `score` finds
    #[arg(short, long, global = true, help_heading = "General")]
    pub(crate) quiet: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find clusters, and give each row a place on a map
    Map(Box<MapArgs>),
    /// Find clusters only
    Cluster(ClusterArgs),
    /// Give new rows the clusters, codes and places of a saved model
    Apply(ApplyArgs),
    /// Correct a model's clusters: rename, merge, split, move rows, mark junk, adopt new groups
    Edit(EditArgs),
    /// Score layouts from any tool against their data
    Score(ScoreArgs),
    /// Run an experiment described in TOML
    Run(RunArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that is to read the script
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(crate) struct OutputArgs {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: PathBuf,
    /// Make no pictures, report or scores
    #[arg(long)]
    pub(crate) tables_only: bool,
    /// Your own names for clusters: a table of level, cluster and name
    #[arg(long, value_name = "FILE")]
    pub(crate) names: Option<PathBuf>,
    /// Words that no name may use: a list with commas, or a file
    #[arg(long, value_name = "LIST|FILE")]
    pub(crate) stop_words: Option<String>,
    /// Of the table of rows; parquet keeps the columns' types
    #[arg(long, default_value = "csv", value_parser = choice::<Format>())]
    pub(crate) format: Format,
}

#[derive(Args)]
pub(crate) struct NamerArgs {
    /// Have the language model behind this OpenAI-style chat API word the names. It is sent keywords and example texts
    #[cfg(feature = "namer")]
    #[arg(long, value_name = "URL", value_parser = super::namer::endpoint)]
    pub(crate) namer: Option<String>,
    /// The model to ask for there
    #[cfg(feature = "namer")]
    #[arg(long, value_name = "NAME", requires = "namer")]
    pub(crate) namer_model: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Gas")]
pub(crate) struct GasArgs {
    /// How much time to spend [default: balanced]
    #[arg(long, value_parser = choice::<Quality>())]
    pub(crate) quality: Option<Quality>,
    /// The number of clusters [default: the data decides]
    #[arg(long, value_name = "K", value_parser = count(limits::CLUSTERS))]
    pub(crate) clusters: Option<usize>,
    /// The level of clusters to use, from 1 for the broadest [default: the most useful one]
    #[arg(long, value_name = "N", value_parser = count(limits::LEVELS), conflicts_with = "clusters")]
    pub(crate) level: Option<usize>,
    /// The most units of the gas [default: by quality and rows]
    #[arg(long, value_name = "M", value_parser = count(limits::UNITS))]
    pub(crate) units: Option<usize>,
    /// Training steps in all, those before --resume included [default: by quality and units]
    #[arg(long, value_name = "T", value_parser = value_parser!(u64).range(limits::STEPS))]
    pub(crate) steps: Option<u64>,
    /// Steps between the insertions of units [default: by quality]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    pub(crate) insert_every: Option<u64>,
    /// Principal components for wider data; 0 keeps all columns [default: by quality]
    #[arg(long, value_name = "DIMS", value_parser = count(limits::COMPONENTS))]
    pub(crate) pca: Option<usize>,
    /// Learn from so many rows and the rare ones, then answer all in parts [default: 90000 if memory is short]
    #[arg(long, value_name = "ROWS", value_parser = count(limits::SAMPLED_ROWS))]
    pub(crate) sample: Option<usize>,
}

#[derive(Args)]
pub(crate) struct MapArgs {
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) naming: NamerArgs,
    /// The points to put rows on; `free` has no fixed ones [default: free; grid for rows with pictures, pins and --method elmvis]
    #[arg(long, value_parser = choice::<Layout>())]
    pub(crate) layout: Option<Layout>,
    /// The axes of --layout free [default: 2]
    #[arg(long, value_name = "2|3", value_parser = count(limits::DIMENSIONS))]
    pub(crate) dimensions: Option<usize>,
    /// Keep this model's map, numbers, names and edits in the new fit
    #[arg(long, value_name = "MODEL")]
    pub(crate) from: Option<PathBuf>,
    /// A grid of this width and height; spare cells stay empty
    #[arg(long, value_name = "WxH", value_parser = values::size, conflicts_with_all = ["mask", "points"])]
    pub(crate) grid: Option<[usize; 2]>,
    /// A grid in the shape of this picture's dark pixels
    #[arg(long, value_name = "PNG", conflicts_with = "points")]
    pub(crate) mask: Option<PathBuf>,
    /// A grid whose width is to its height as W to H, such as 16:9
    #[arg(long, value_name = "W:H", value_parser = values::aspect, conflicts_with_all = ["grid", "mask", "points"])]
    pub(crate) aspect: Option<[usize; 2]>,
    /// A grid in the shape of this text; \n starts a new line
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["grid", "aspect", "mask", "points"])]
    pub(crate) word: Option<String>,
    /// Your own points: a table or .npy of 1 to 3 columns
    #[arg(long, value_name = "FILE", conflicts_with = "layout")]
    pub(crate) points: Option<PathBuf>,
    /// Rows that must be at certain points: a table of id, x and y
    #[arg(long, value_name = "FILE")]
    pub(crate) pin: Option<PathBuf>,
    /// How the map is made
    #[arg(long, default_value = "atlas", value_parser = choice::<Method>())]
    pub(crate) method: Method,
    /// Neurons of --method elmvis [default: 20]
    #[arg(long, value_name = "L", value_parser = count(limits::NEURONS))]
    pub(crate) neurons: Option<usize>,
    /// The search of --method elmvis [default: batched]
    #[arg(long, value_parser = choice::<Search>())]
    pub(crate) search: Option<Search>,
    #[command(flatten)]
    pub(crate) poster: PosterArgs,
    #[command(flatten)]
    pub(crate) gas: GasArgs,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Args)]
pub(crate) struct ClusterArgs {
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) naming: NamerArgs,
    /// Go on training this model, up to --steps in all
    #[arg(long, value_name = "MODEL", conflicts_with = "sample")]
    pub(crate) resume: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) gas: GasArgs,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Args)]
pub(crate) struct ApplyArgs {
    /// A model.safetensors, or the folder that holds it
    pub(crate) model: PathBuf,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Args)]
pub(crate) struct EditArgs {
    /// A model.safetensors, or the folder that holds it. It is left as it is
    pub(crate) model: PathBuf,
    /// A table of action, cluster, id and name, such as the report saves. INPUT is the data that it was made on
    #[arg(long, value_name = "FILE")]
    pub(crate) edits: PathBuf,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Args)]
pub(crate) struct ScoreArgs {
    /// The size of a neighbourhood [default: 12, or less for few rows]
    #[arg(short, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub(crate) k: Option<usize>,
    /// Measures to add to the usual six
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::measure())]
    pub(crate) measures: Vec<OneOrAll>,
    /// Score so many rows, each against all [default: all, up to 10,000 rows]
    #[arg(long, value_name = "ROWS|all", value_parser = values::sample)]
    pub(crate) sample: Option<Sample>,
    /// Also write each scored row's own values to this CSV file
    #[arg(long, value_name = "FILE")]
    pub(crate) per_row: Option<PathBuf>,
    /// Print an array with an object for each layout
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: InputArgs,
    /// A rows.csv or rows.parquet, or a table or .npy of 2 or 3 columns
    #[arg(value_name = "LAYOUT", required = true, help_heading = None)]
    pub(crate) layouts: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct RunArgs {
    /// A TOML file
    pub(crate) config: PathBuf,
    /// The folder to write to [default: results/NAME]
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: Option<PathBuf>,
    /// Override a key of the config, such as gas.h.max_units=20
    #[arg(long, value_name = "KEY=VALUE", requires = "output")]
    pub(crate) set: Vec<String>,
}

impl Cli {
    /// Refuses flags that cannot go together because of a value, which clap cannot express.
    pub(crate) fn check_usage(&self) -> Result<(), clap::Error> {
        let Command::Map(args) = &self.command else { return Ok(()) };
        let Some(message) = args.conflict() else { return Ok(()) };
        let mut command = Self::command();
        command.build();
        let map = command.find_subcommand_mut("map").expect("the subcommand was just parsed");
        Err(map.error(ErrorKind::ArgumentConflict, message))
    }
}

impl GasArgs {
    pub(crate) fn added_to(&self, settings: Settings) -> Settings {
        let sized = settings
            .quality(self.quality)
            .clusters(self.clusters)
            .level(self.level)
            .units(self.units);
        sized.steps(self.steps).insert_every(self.insert_every).pca(self.pca)
    }
}

impl MapArgs {
    /// All but the mask, the word and the earlier model, which must be read or drawn first.
    pub(crate) fn settings(&self) -> Settings {
        let own = self.points.clone().map(|path| Layout::Points(Places::File(path)));
        let layout = self
            .grid
            .map(Layout::Grid)
            .or(self.aspect.map(Layout::Aspect))
            .or(own)
            .or(self.layout.clone());
        let is_shaped = self.mask.is_some() || self.word.is_some();
        let layout = layout.or(is_shaped.then(Layout::default));
        let settings =
            layout.into_iter().fold(self.gas.added_to(self.input.settings()), Settings::layout);
        let settings = settings.method(self.method).neurons(self.neurons).search(self.search);
        self.pin.iter().fold(settings.dimensions(self.dimensions), Settings::pin_file)
    }

    fn conflict(&self) -> Option<String> {
        let other_layout = self.layout.as_ref().is_some_and(|layout| *layout != Layout::default());
        let grids = [
            ("--grid", self.grid.is_some()),
            ("--mask", self.mask.is_some()),
            ("--aspect", self.aspect.is_some()),
            ("--word", self.word.is_some()),
        ];
        match grids.into_iter().find(|&(_, is_given)| is_given && other_layout) {
            Some((flag, _)) => {
                Some(format!("{flag} makes a grid, and cannot be used with another --layout"))
            }
            None => self.settings().validate().err().map(|error| error.message().with_flags()),
        }
    }
}

impl ScoreArgs {
    pub(crate) fn scoring(&self) -> Scoring {
        let scoring = Scoring::default().k(self.k).sample(self.sample.unwrap_or_default());
        self.measures.iter().fold(scoring, |scoring, measure| match *measure {
            Some(measure) => scoring.measure(measure),
            None => scoring.all_measures(),
        })
    }
}
