use data::{Features, LeftOut, ReadOptions, Taking};
use elmvis::Objective;
use numeric::Metric;
use preprocess::Kind;
use serde::{Deserialize, Serialize};

use crate::{Dataset, EmbedderId, Preparation};

/// How the fitted rows were read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Schema {
    pub(crate) columns: Vec<String>,
    pub(crate) has_header: bool,
    /// Whether they are only some of the input's numbers.
    pub(crate) selected: bool,
    id_column: Option<String>,
    label_column: Option<String>,
    text_columns: Vec<String>,
    #[serde(with = "numeric::by_name")]
    pub(crate) metric: Metric,
    #[serde(with = "numeric::by_name")]
    pub(crate) scale: preprocess::Scale,
    #[serde(default)]
    pub(crate) preparation: Preparation,
    /// The column of batches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) batch: Option<String>,
    /// The column of times, if the user named it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) time: Option<String>,
    /// The array of an `.h5ad` file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    array: Option<String>,
    /// Stored apart.
    #[serde(skip)]
    pub(crate) features: Features,
    /// Stored apart too.
    #[serde(skip)]
    pub(crate) embedder: Option<EmbedderId>,
}

impl Schema {
    pub(crate) fn new(
        data: &Dataset,
        metric: Metric,
        scale: preprocess::Scale,
        preparation: Preparation,
    ) -> Self {
        let Dataset { source, options, .. } = data;
        // New rows must carry as text what may look like numbers.
        let codes = source
            .left_out
            .iter()
            .filter(|own| matches!(own.1, LeftOut::Identifiers | LeftOut::Dates));
        let is_choice =
            options.columns.is_some() && source.features.is_plain() || !source.left_out.is_empty();
        Self {
            columns: source.columns.clone(),
            has_header: source.has_header,
            selected: is_choice,
            features: source.features.clone(),
            embedder: data.embedded.as_ref().map(|embedded| embedded.embedder.clone()),
            id_column: options.id_column.clone(),
            label_column: options.label_column.clone(),
            text_columns: options
                .text_columns
                .iter()
                .chain(codes.map(|own| &own.0))
                .cloned()
                .collect(),
            batch: None,
            time: data.timing.column.clone(),
            array: options.array.clone().filter(|_| source.genes.is_some()),
            preparation,
            metric,
            scale,
        }
    }

    pub(crate) fn has_unique_names(&self) -> bool {
        self.columns.iter().collect::<std::collections::BTreeSet<_>>().len() == self.columns.len()
    }

    /// The input's columns that gave the values.
    pub(crate) fn inputs(&self) -> Vec<String> {
        match self.features.is_plain() {
            true => self.columns.clone(),
            false => self.features.0.iter().map(|feature| feature.name.clone()).collect(),
        }
    }

    /// The user's options for new rows, with the model's own where they say nothing.
    pub(crate) fn options(&self, mut given: ReadOptions) -> ReadOptions {
        let inputs = self.inputs();
        given.taking = match self.preparation.kind {
            Kind::Plain => Taking::Plain,
            Kind::Counts => Taking::Counts,
            _ => Taking::Fitted,
        };
        (given.expected_features, given.expected_array) =
            (self.features.clone(), self.array.clone());
        given.batch_column = given.batch_column.or(self.batch.clone());
        // Counts may lack some columns, so theirs are matched once they are read.
        if self.has_header && self.has_unique_names() && given.taking != Taking::Counts {
            given.expected_columns = Some(inputs.clone());
            // The same names in another order must not change the model's.
            let same = |names: &mut Vec<String>| {
                names.len() == inputs.len() && names.iter().all(|name| inputs.contains(name))
            };
            given.columns.take_if(same);
        } else if !self.has_header
            && (self.selected
                || self.features.0.iter().any(|own| {
                    own.shape.is_derived() || matches!(own.shape, data::Shape::Amount(_))
                }))
        {
            given.columns.get_or_insert(inputs);
        }
        let named = given.id_column.is_some()
            || given.label_column.is_some()
            || !given.text_columns.is_empty();
        if !named {
            (given.id_column, given.label_column) =
                (self.id_column.clone(), self.label_column.clone());
            (given.text_columns, given.optional_names) = (self.text_columns.clone(), true);
        }
        given
    }

    pub(crate) fn objective(&self) -> Objective {
        if self.metric == Metric::Cosine { Objective::Cosine } else { Objective::SquaredError }
    }
}
