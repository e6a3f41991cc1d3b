use numeric::{MatrixView, Observer, Result, Rows};

use crate::{Elm, ElmParams};

/// A classifier: one output for each class, and the largest wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier {
    elm: Elm,
    classes: Vec<usize>,
}

struct OneHot<'a> {
    labels: &'a [usize],
    classes: &'a [usize],
}

impl Rows for OneHot<'_> {
    fn rows(&self) -> usize {
        self.labels.len()
    }

    fn columns(&self) -> usize {
        self.classes.len()
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        out.iter_mut()
            .zip(self.classes)
            .for_each(|(out, &class)| *out = f32::from(class == self.labels[row]));
    }
}

impl Classifier {
    /// Learns a label, which may be any number, for each input.
    pub fn fit(
        inputs: MatrixView<'_, f64>,
        labels: &[usize],
        params: &ElmParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut classes = labels.to_vec();
        classes.sort_unstable();
        classes.dedup();
        let elm =
            Elm::fit_observed(inputs, &OneHot { labels, classes: &classes }, params, observer)?;
        Ok(Self { elm, classes })
    }

    /// Its machine, which has an output for each label in rising order.
    pub fn into_elm(self) -> Elm {
        self.elm
    }

    /// The label of each input. Ties go to the lower label.
    pub fn predict(&self, inputs: MatrixView<'_, f64>) -> Result<Vec<usize>> {
        let best = |scores: &[f32]| {
            (0..scores.len())
                .fold(0, |best, class| if scores[class] > scores[best] { class } else { best })
        };
        Ok(self.elm.predict(inputs)?.iter_rows().map(|scores| self.classes[best(scores)]).collect())
    }
}
