use data::ReadOptions;
use elmvis::Objective;
use numeric::Metric;
use serde::{Deserialize, Serialize};

use crate::Dataset;

/// How the fitted rows were read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Schema {
    pub(crate) columns: Vec<String>,
    pub(crate) has_header: bool,
    /// Whether the user chose them.
    pub(crate) selected: bool,
    id_column: Option<String>,
    label_column: Option<String>,
    text_columns: Vec<String>,
    #[serde(with = "numeric::by_name")]
    pub(crate) metric: Metric,
    #[serde(with = "numeric::by_name")]
    pub(crate) scale: data::Scale,
}

impl Schema {
    pub(crate) fn new(data: &Dataset, metric: Metric, scale: data::Scale) -> Self {
        let Dataset { source, options, .. } = data;
        Self {
            columns: source.columns.clone(),
            has_header: source.has_header,
            selected: options.columns.is_some(),
            id_column: options.id_column.clone(),
            label_column: options.label_column.clone(),
            text_columns: options.text_columns.clone(),
            metric,
            scale,
        }
    }

    pub(crate) fn has_unique_names(&self) -> bool {
        self.columns.iter().collect::<std::collections::BTreeSet<_>>().len() == self.columns.len()
    }

    /// The user's options for new rows, with the model's own where they say nothing.
    pub(crate) fn options(&self, mut given: ReadOptions) -> ReadOptions {
        if self.has_header && self.has_unique_names() {
            given.expected_columns = Some(self.columns.clone());
            // The same names in another order must not change the model's.
            let same = |names: &mut Vec<String>| {
                names.len() == self.columns.len()
                    && names.iter().all(|name| self.columns.contains(name))
            };
            given.columns.take_if(same);
        } else if self.selected && !self.has_header {
            given.columns.get_or_insert_with(|| self.columns.clone());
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
