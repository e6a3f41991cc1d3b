use metrics::Measure;
use numeric::{ErrorKind, Matrix, Message, Observer, Stage};

use crate::input::Input;
use crate::notes::Notes;
use crate::preparing::Ready;
use crate::{Error, LayoutScores, Loan, Places, Result, Scoring, Settings, memory};

/// The scores of some layouts of one data set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// For each layout, in the order given.
    pub scores: Vec<LayoutScores>,
    /// What was doubtful in preparing the data.
    pub warnings: Vec<Message>,
}

impl Settings {
    /// Scores layouts from any tool against their data, prepared by `metric`, `scale` and `missing`.
    ///
    /// A file is joined to the data by id where both have one, and else row by row. A matrix has a
    /// row for each row of the data, or for each that is used.
    pub fn score<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        layouts: &[Places],
        scoring: &Scoring,
        observer: &dyn Observer,
    ) -> Result<Comparison> {
        self.ready(observer)?.score_loan(data.into(), layouts, scoring, observer)
    }

    fn score_loan(
        &self,
        data: Loan<'_>,
        layouts: &[Places],
        scoring: &Scoring,
        observer: &dyn Observer,
    ) -> Result<Comparison> {
        self.validate()?;
        let mut notes = Notes::new(observer);
        let (Ready { data, prepared, .. }, schema) = self.prepare_for_method(data, &mut notes)?;
        let (input, path) = (Input::new(data, &prepared, &schema.columns), &data.source.path);
        if scoring.more.contains(&Measure::Hit) && !input.is_labelled() {
            let problem = "the measure `hit` needs a class for every row";
            return Err(Error::of_file(
                ErrorKind::BadSetting,
                path,
                problem,
                "give `label_column` or `labels`",
            ));
        }
        let read = |places: &Places| match places {
            Places::File(path) => {
                Ok(data.positions(path, &notes)?.of_rows(&data.source, &prepared.rows)?)
            }
            Places::Matrix(all) if all.rows() == data.rows() => Ok(all.select_rows(&prepared.rows)),
            Places::Matrix(used) => Ok(used.clone()),
        };
        let layouts: Vec<Matrix<f64>> = layouts.iter().map(read).collect::<Result<_>>()?;
        memory::check(
            path,
            input.rows(),
            scoring.bytes(&input, layouts.len()),
            "score fewer layouts, or lower `sample`",
        )?;
        let (views, seed) =
            (Vec::from_iter(layouts.iter().map(Matrix::view)), self.seed.unwrap_or(0));
        let scores = observer.during(Stage::Scoring, || {
            scoring.run(&input, &views, (seed, self.processor()), observer)
        });
        let scores = scores.map_err(|error| Error::from(error).in_file(path))?;
        Ok(Comparison { scores, warnings: notes.warnings })
    }
}
