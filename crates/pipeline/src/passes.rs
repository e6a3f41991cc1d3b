//! A fit for an input that memory cannot hold: it learns from a sample, and then answers all rows in parts.

use std::path::Path;

use atlas::{Applied, RareRows};
use data::{Draw, Supply};
use numeric::{ErrorKind, Observer, Stage};

use crate::answers::{Found, Task};
use crate::model::Fitted;
use crate::notes::Notes;
use crate::wording::counted;
use crate::{
    Analysis, Answers, Dataset, Error, Fit, Layout, Method, Reading, Result, Settings, limits,
};

/// With the rare rows these are the 100,000 that any fit finds its clusters among.
const DRAWN_ROWS: usize = 90_000;
/// Where memory is too short even for those, a third is tried, down to so many.
const FEWEST_ROWS: usize = 10_000;
/// So many drawn rows make room for one rare one.
const FOR_EACH_RARE: usize = 9;

/// Keeps the notes of a pass that would only repeat those of another.
struct Hushed<'a>(&'a dyn Observer);

impl Observer for Hushed<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl Settings {
    /// Whether they ask for something that [a sample](Self::fit_sample) can give: clusters, or a free map.
    pub fn suit_a_sample(&self) -> bool {
        let is_free = self.clusters_only || matches!(self.laid_out(false).layout, Layout::Free);
        is_free && self.method == Method::Atlas && self.batch.is_none()
    }

    /// Fits an input of any length on some of its rows, and returns those too. So many `rows`, by default 90,000 or what
    /// fits, are drawn evenly. One pass over the input then finds the rows of groups that those have missed, which are added.
    pub fn fit_sample(
        &self,
        (path, reading): (&Path, &Reading),
        rows: Option<usize>,
        observer: &dyn Observer,
    ) -> Result<(Fit, Dataset)> {
        self.validate()?;
        limits::check("sample", rows, limits::SAMPLED_ROWS)?;
        if !self.suit_a_sample() {
            let wording = "`sample` is for clusters and free maps, without `batch`; leave it out";
            return Err(Error::of_setting("sample", wording));
        }
        let mut rows_now = rows.unwrap_or(DRAWN_ROWS);
        loop {
            match self.fit_drawn((path, reading), rows_now, observer) {
                Err(error)
                    if error.kind() == ErrorKind::OutOfMemory
                        && rows.is_none()
                        && rows_now > FEWEST_ROWS =>
                {
                    rows_now /= 3
                }
                outcome => return outcome,
            }
        }
    }

    fn fit_drawn(
        &self,
        (path, reading): (&Path, &Reading),
        rows: usize,
        observer: &dyn Observer,
    ) -> Result<(Fit, Dataset)> {
        let mut draw = Draw { rows, seed: self.seed.unwrap_or(0), added: Vec::new() };
        let rare = || self.rare_rows((path, reading), &draw, &Hushed(observer));
        draw.added = observer.during(Stage::Sampling, rare)?;
        let mut data = reading.read_drawn(path, &draw, observer)?;
        if !draw.added.is_empty() {
            let added = counted(draw.added.len(), "row");
            Notes::new(observer)
                .detail(format_args!("{added} chosen for being unlike most others"));
        }
        let settings = if self.clusters_only { self.clone() } else { self.laid_out(false) };
        Ok((settings.fit_for_all(&mut data, observer)?, data))
    }

    fn fit_for_all(&self, data: &mut Dataset, observer: &dyn Observer) -> Result<Fit> {
        let mut fit = self.fit_observed(data.spend(), observer)?;
        if fit.model.recipe.components.is_some() {
            let wording =
                "counts can only be fitted whole; leave out `sample`, or set `kind` to vectors";
            return Err(Error::of_setting("sample", wording));
        }
        // The rows beyond the sample are the fit's own, however far out they lie.
        (fit.model.recipe.clamps, fit.answers.prepared.recipe.clamps) = (true, true);
        Ok(fit)
    }

    fn rare_rows(
        &self,
        (path, reading): (&Path, &Reading),
        draw: &Draw,
        observer: &dyn Observer,
    ) -> Result<Vec<usize>> {
        let mut data = reading.read_drawn(path, draw, observer)?;
        if data.drawn_from == Some(data.rows()) {
            return Ok(Vec::new());
        }
        let (most, mut trial) = (data.rows() / FOR_EACH_RARE, self.with_inherited()?.into_owned());
        (trial.earlier, trial.clusters, trial.level) = (None, None, None);
        let Fit { model, answers } = trial.clusters_only().fit_for_all(&mut data, observer)?;
        let atlas = model.atlas().expect("clusters come from an atlas");
        let mut rare = RareRows::new(atlas, answers.row_answers(), most);
        drop((data, answers));
        let reading = reading.clone().like(&model);
        reading.read_in_parts(Supply::Path(path), false, observer, &mut |mut part| {
            let ready = model.prepare(part.spend(), self, false, &mut Notes::new(observer))?;
            let first = ready.data.source.first_row;
            let numbers = Vec::from_iter(ready.prepared.rows.iter().map(|row| first + row));
            Ok(rare.add(ready.prepared.data(), &numbers, observer)?)
        })?;
        Ok(rare.finish())
    }
}

impl Analysis<'_> {
    /// For the fit of [a sample](Settings::fit_sample): hands `take` the answers for all rows of the input, a part at a time.
    pub fn answer_all_rows(
        &self,
        (path, reading): (&Path, &Reading),
        observer: &dyn Observer,
        take: &mut dyn FnMut(&Analysis<'_>) -> Result<()>,
    ) -> Result<()> {
        let model = self.named_model();
        let Fitted::Atlas(atlas, landmarks) = &model.fitted else {
            return Err(Error::of_setting("sample", "`sample` is for clusters and free maps"));
        };
        let (settings, hushed) = (&Settings::default().ready(observer)?, &Hushed(observer));
        let (reading, all) = (reading.clone().like(&model), self.data.drawn_from.unwrap_or(1));
        let mut answer = |mut part: Dataset| {
            let mut notes = Notes::new(hushed);
            let ready = model.prepare(part.spend(), settings, false, &mut notes)?;
            let Applied { mut rows, positions, .. } =
                Applied::new(ready.prepared.data(), atlas, landmarks.as_deref(), hushed)?;
            rows.iter_mut().for_each(|row| row.is_novel = false);
            let found = Found { rows, positions, ..Found::default() };
            let mut answers = Answers::new(Task::Apply, &model, ready, found, settings, notes);
            answers.are_new = false;
            observer.progress((part.source.first_row + part.rows()) as f64 / all as f64);
            take(&model.analyze(&answers, &part, hushed)?)
        };
        let read = || reading.read_in_parts(Supply::Path(path), false, hushed, &mut answer);
        observer.during(Stage::Applying, read)
    }

    /// The fit of a sample with its names, and with the `sizes` that each level's clusters have among all rows; and that sample.
    pub fn recounted(&self, sizes: &[Vec<usize>]) -> (Fit, &Dataset) {
        let (mut model, mut answers) = (self.named_model(), self.answers().clone());
        if let Fitted::Atlas(atlas, _) = &mut model.fitted {
            atlas.set_sizes(sizes);
            answers.levels = atlas.levels().to_vec();
        }
        (Fit { model, answers }, self.data)
    }
}
