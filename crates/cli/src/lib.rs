//! Clusters, a map and honest scores from a table, embeddings or images.
//!
//! This library is all that the `gasmap` command does. Turn off the default feature `cli` to leave
//! the command's own dependencies out, `parquet` and `xlsx` to leave out those formats, `embed` for
//! the pretrained models, and `gpu` for the shaders.
//!
//! ```
//! use gasmap::{Dataset, Layout, Model, Report, Settings};
//!
//! # let folder = tempfile::tempdir()?;
//! # let out = folder.path();
//! // Two rings in three dimensions, far apart.
//! let ring = |at: u32| [f64::from(at).sin(), f64::from(at).cos(), f64::from(at % 2 * 9)];
//! let values = Vec::from_iter((0..400).flat_map(ring));
//! let data = Dataset::from_slice(&values, 3)?;
//!
//! let fit = Settings::default().layout(Layout::Free).clusters(2).fit(&data)?;
//! let clusters = fit.answers().clusters();
//! assert!(clusters[0] == clusters[2] && clusters[0] != clusters[1]);
//!
//! fit.analyze(&data)?.write(out)?;
//! let model = Model::load(out.join("model.safetensors"))?;
//! assert_eq!(model.apply(&data)?.clusters(), clusters);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | step | call | gives |
//! | --- | --- | --- |
//! | read | [`Dataset::read`], [`Reading`], [`Dataset::from_slice`] | a [`Dataset`]: values, with any ids, labels and texts |
//! | fit | [`Settings::fit`] | a [`Fit`]: a [`Model`], and its [`Answers`] for the fitted rows |
//! | keep | [`Model::save`], [`Model::load`] | the command's `model.safetensors` |
//! | apply | [`Model::apply`] | [`Answers`] for new rows, prepared as the fitted ones were |
//! | correct | [`Model::edit`] | a [`Fit`] with the [`Edits`], which a fit [`from`](Settings::from) it keeps |
//! | analyse | [`Fit::analyze`] | an [`Analysis`]: clusters beside their labels, and an [`Evaluation`] |
//! | report | [`Report::write`], [`Report::page`] | the command's folder, or its page alone |
//! | compare | [`Scoring`] | a [`Comparison`] of any maps of one data set |
//!
//! No fit sees a label. Each slow call has a twin that ends in `_observed` and takes an
//! [`Observer`], which hears of progress and warnings and can cancel. An [`Error`] has a
//! [kind](ErrorKind) and a [place](Place) as data.

// The wheel's command is this one too.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;

pub use pipeline::{
    Analysis, Answers, Atlas, Brief, Change, Choice, Cleaning, Cluster, ClusterLevel, Comparison,
    Confusion, Contrast, Dataset, DecimalMark, Destination, Device, Doubt, Duplicates, Edits,
    EmbedderId, Error, ErrorKind, Evaluation, Fate, Fit, FittedCluster, Kind, Layout, LayoutScores,
    Loan, Matrix, Measure, Message, Method, Metric, Missing, Model, Names, Neighborhoods, Observer,
    Period, Place, Places, PointSet, Preparation, Prepared, Quality, ReadOptions, Reading, Recipe,
    Result, RowAnswer, Rule, Sample, Scale, Score, Scoring, Search, Settings, Severity, Span,
    SparseMatrix, Stage, Standing, Supply, Swing, Taking, Task, Telling, Timeline, Trait,
    Treatment, Trends, Unobserved, read_mask,
};
pub use report::{
    Format, Output, Poster, PosterFormat, Report, RowScoresFile, Summary, scores_to_json,
    word_layout,
};
