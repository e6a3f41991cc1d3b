//! Every name at the top of every crate.
#![expect(unused_imports, reason = "that they resolve is the test")]

mod of_atlas {
    use atlas::{
        Archive, Atlas, AtlasParams, Clustering, Description, Element, Error, HistogramGraph,
        Landmarks, MapParams, MapStart, Matrix, MatrixView, Merge, Metric, Neurons, Pin, PointSet,
        Quality, Reduction, Result, Rows,
    };
}

mod of_baselines {
    use baselines::{
        Error, Matrix, MatrixView, Nerv, NervParams, Pca, Result, Rows, Som, SomParams,
    };
}

mod of_data {
    use data::{
        Dataset, DecimalMark, Error, Generator, Labels, Note, Pictures, Positions, PrepareParams,
        Prepared, Preprocessing, ReadOptions, Result, Scale, Source, TextColumn, Values, mnist,
        read_mask, spreadsheet_safe,
    };
}

mod of_elm {
    use elm::{
        Activation, Classifier, Elm, ElmParams, Error, HiddenLayer, Matrix, MatrixView, Result,
        Rows, Selection, Trainer,
    };
}

mod of_elmvis {
    use elmvis::{
        Activation, Elmvis, ElmvisParams, Error, HiddenLayer, Locator, Matrix, MatrixView,
        Objective, Pin, PointSet, Progress, RefineParams, Result, Rows, Search, Start, Stop,
        match_by_bisection, refine, spread_onto,
    };
}

mod of_experiments {
    use experiments::{Error, Experiment, Result, Results, Runner, Verdict};
}

mod of_gng_core {
    use gng_core::{
        Edge, Error, Gas, GasParams, Matrix, MatrixView, Metric, Nearest, Payload, Progress,
        Prototypes, Result, Rows, Visit,
    };
}

mod of_graph_layout {
    use graph_layout::{
        Adjacency, Bounds, EmbeddingParams, Error, Matrix, MatrixView, Point, Result,
        force_directed, neighbor_embedding, separate_boxes,
    };
}

mod of_lish {
    use lish::{
        Adjacency, Clustering, End, Error, Gas, GasParams, Histogram, HistogramEdge,
        HistogramGraph, Matrix, MatrixView, Merge, Metric, Prototypes, Result, Rows,
        distance_ratio,
    };
}

mod of_metrics {
    use metrics::{
        Agreement, Error, Estimate, GraphShape, Matrix, MatrixView, Measure, Metric, Result, Rows,
        ScoreParams, Scores, estimate_local_trust, majority_labels, mean_squared_error,
        nearest_rows, roc_auc, score_layouts,
    };
}

mod of_numeric {
    use numeric::{
        Adjacency, Error, MAX_MAGNITUDE, Matrix, MatrixView, Metric, Nearest, Pca, Prototypes,
        Result, Rng, Rows, normalize,
    };
}

mod of_plots {
    use plots::{
        Bitmap, Color, Curve, Curves, Entries, Error, Figure, Link, Map, Marker, Marks, Network,
        Panel, Result, category_color, mosaic,
    };
}

mod of_sparse_code {
    use sparse_code::{
        Cascade, Codes, Encoder, Error, GasParams, HistogramGraph, Level, Matrix, MatrixView,
        Output, Result, Rows, interpolate,
    };
}
