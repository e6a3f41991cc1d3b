//! A model with corrected clusters, and its answers for rows that the first model has answered.

use std::collections::HashMap;

use atlas::{Applied, Atlas, Regrouped};
use numeric::{ErrorKind, Matrix, Observer, Selected, Stage, Unobserved};

use crate::answers::Task;
use crate::clusters::LEAST_GROUP;
use crate::editor::{Editor, Fault, given};
use crate::edits::{Row, Step};
use crate::model::Fitted;
use crate::names::{Kept, Name};
use crate::notes::Notes;
use crate::wording::counted;
use crate::{Answers, Dataset, Edits, Error, Fit, Loan, Model, Names, Result, Settings};

/// A cluster keeps a name that gasmap found if so much of it is unchanged, and one of the user's if so much is.
const KEEPS_FOUND: f64 = 0.9;
const KEEPS_OWN: f64 = 0.5;

/// The rows that edits may name.
#[derive(Clone, Copy)]
struct Named<'a> {
    answers: &'a Answers,
    data: &'a Dataset,
}

impl Named<'_> {
    /// The used rows that a step moves. `ids` has the data set's rows.
    fn moved(self, step: &Step, ids: &HashMap<String, Option<usize>>) -> Result<Vec<usize>, Fault> {
        let (answers, name) = (self.answers, self.data.source.path.display());
        let row = match step {
            &Step::Move(Row::Number(row), ..) if row < self.data.rows() => row,
            Step::Move(Row::Number(row), ..) => {
                let problem = format!("there is no row {row} among {}", self.data.rows());
                return Err((problem, "count them from 0"));
            }
            // A column with a gap is saved as floats.
            Step::Move(Row::Id(id), ..) => match ids.get(id).or(ids.get(id.trim_end_matches(".0")))
            {
                Some(&Some(row)) => row,
                Some(None) => {
                    return Err((
                        format!("several rows of {name} have the id {id:?}"),
                        "give them ids of their own",
                    ));
                }
                None => {
                    let remedy = "give the input that the edits were made on, with the same ids";
                    let ids = self.data.source.ids.as_ref().filter(|own| !own.name.is_empty());
                    let column =
                        ids.map(|own| format!(" in its column {:?}", own.name)).unwrap_or_default();
                    return Err((format!("{name} has no row with the id {id:?}{column}"), remedy));
                }
            },
            &Step::Adopt(group, _) => {
                let all = answers.novel_groups().iter().enumerate();
                let rows = Vec::from_iter(all.filter(|own| *own.1 == Some(group)).map(|own| own.0));
                let remedy = "give the new rows that the model was applied to, and a number from novel_groups.csv";
                return match rows.len() < LEAST_GROUP {
                    true => Err((format!("{name} has no novel group {group}"), remedy)),
                    false => Ok(rows),
                };
            }
            _ => return Ok(Vec::new()),
        };
        let is_junk = matches!(step, Step::Move(.., crate::Destination::Junk));
        match answers.rows().binary_search(&row) {
            Ok(used) => Ok(vec![used]),
            Err(_) if is_junk => Ok(Vec::new()),
            Err(_) => Err((
                format!(
                    "the row {:?} was left out, as junk or for a missing value",
                    self.data.id(row)
                ),
                "mend it in the input, or leave it",
            )),
        }
    }
}

/// The used rows that each step moves.
fn moved_rows(edits: &Edits, rows: Option<Named<'_>>) -> Result<Vec<Vec<usize>>> {
    let mut ids = HashMap::new();
    if let Some(rows) =
        rows.filter(|_| edits.steps.iter().any(|own| matches!(own.1, Step::Move(Row::Id(_), ..))))
    {
        for row in 0..rows.data.rows() {
            let id = rows.data.id(row).trim().to_owned();
            ids.entry(id).and_modify(|own| *own = None).or_insert(Some(row));
        }
    }
    let of_step = |(index, (_, step)): (usize, &(_, Step))| {
        let found = match (rows, step) {
            (Some(rows), _) => rows.moved(step, &ids),
            (None, Step::Move(..) | Step::Adopt(..)) => Err((
                "there are no rows to move".into(),
                "apply the model to the rows, and give those answers",
            )),
            (None, _) => Ok(Vec::new()),
        };
        found.map_err(|(problem, remedy)| edits.fault(index, problem, remedy))
    };
    edits.steps.iter().enumerate().map(of_step).collect()
}

impl Model {
    /// The atlas, if it can take these edits. Call it to learn of that before a long input is read.
    pub fn editable(&self, edits: &Edits) -> Result<&Atlas> {
        let no_clusters =
            "a model of `method` elmvis has no clusters to edit; fit one without that";
        let atlas = self.atlas().ok_or_else(|| self.unfit("method", no_clusters))?;
        for (index, (_, step)) in edits.steps.iter().enumerate() {
            if !atlas.keeps_rows() && !matches!(step, Step::Rename(..)) {
                let problem = "the model is of format 1, which keeps no rows, so its clusters can only be renamed";
                return Err(edits.fault(
                    index,
                    problem,
                    "fit again with `resume`, which keeps their numbers",
                ));
            }
            if let Step::Rename(own, _)
            | Step::Split(own)
            | Step::Merge(own, _)
            | Step::Join(own, _) = step
            {
                given(atlas, *own).map_err(|own| edits.fault(index, own.0, own.1))?;
            }
        }
        Ok(atlas)
    }

    /// A corrected model, with its answers for `data`. That is the fitted data, or new rows to move or adopt.
    pub fn edit<'a>(
        &self,
        edits: &Edits,
        data: impl Into<Loan<'a>>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Fit> {
        self.editable(edits)?;
        let (mut answers, data) = self.answer(data.into(), settings, observer)?;
        if self.atlas().is_some_and(|atlas| atlas.was_fitted_on(&answers.found.rows)) {
            (answers.are_new, answers.found.novel_groups) = (false, Vec::new());
            self.restore_map(&mut answers, data);
        }
        if let Some(step) = edits.steps.iter().position(|own| matches!(own.1, Step::Adopt(..)))
            && data::is_read_in_parts(data.rows(), data.columns().len())
        {
            let problem =
                "so long an input is applied in parts, which number their novel groups otherwise";
            return Err(edits.fault(
                step,
                problem,
                "move the group's rows by their ids, as the report does",
            ));
        }
        if edits.steps.iter().any(|own| matches!(own.1, Step::Adopt(..))) {
            // Each input numbers its own groups, so the user must see that these are the right ones.
            let is_adopted = |group: usize| {
                edits
                    .steps
                    .iter()
                    .any(|own| matches!(own.1, Step::Adopt(other, _) if other == group))
            };
            for (number, own) in self
                .analyze(&answers, data, observer)?
                .novel_groups()
                .iter()
                .filter(|own| is_adopted(own.0))
            {
                let size = counted(own.size, "row");
                Notes::new(observer).info(format_args!(
                    "Adopting novel group {number} ({}): {size}, and any like them",
                    own.name
                ));
            }
        }
        let model = self.edited(edits, Some((&answers, data)), observer)?;
        let mut answers = model.answer_again(answers, observer)?;
        answers.task = Task::Edit;
        answers.files.extend(edits.path.clone());
        Ok(Fit { model, answers })
    }

    /// A model keeps no places of copies, or of rows beyond its sample. The table of rows beside it has them.
    fn restore_map(&self, answers: &mut Answers, data: &Dataset) {
        let (Fitted::Atlas(_, Some(landmarks)), Some(own)) = (&self.fitted, answers.positions())
        else {
            return;
        };
        let read = |name: &str| {
            let path = self.path.as_ref()?.with_file_name(name);
            let found = data
                .positions(&path, &Notes::new(&Unobserved))
                .ok()?
                .of_rows(&data.source, answers.rows())
                .ok()?;
            let found = Matrix::from_fn(own.rows(), own.columns(), |row, axis| {
                found.row(row).get(axis).copied().unwrap_or_default()
            });
            let same =
                own.iter_rows().zip(found.iter_rows()).filter(|pair| pair.0 == pair.1).count();
            (2 * same > landmarks.positions().rows()).then_some(found)
        };
        let found = ["rows.csv", "rows.parquet"].into_iter().find_map(read);
        answers.found.positions = found.or(answers.found.positions.take());
        answers.is_lattice = landmarks.are_on_lattice();
    }

    /// The corrected model alone. Moves need the `rows`: the answers of this model or of one that it was
    /// edited from, and their data set.
    pub fn edited(
        &self,
        edits: &Edits,
        rows: Option<(&Answers, &Dataset)>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (atlas, rows) =
            (self.editable(edits)?, rows.map(|(answers, data)| Named { answers, data }));
        rows.iter().try_for_each(|own| self.check_prepared(own.answers, own.data.rows()))?;
        let steps = Vec::from_iter(edits.steps.iter().map(|own| &own.1));
        let rename = |names: Names, step: &&Step| match step {
            Step::Rename((level, cluster), name) => Some(names.with(*level, *cluster, name)),
            _ => None,
        };
        if let Some(names) = steps.iter().try_fold(Names::default(), rename) {
            let mut model = Self { path: None, ..self.clone() };
            return model.rename(&names).map(|()| model);
        }

        let (moved, mut regrouping) =
            (moved_rows(edits, rows)?, atlas.regrouping().expect("it is editable"));
        let (all, count) = (moved.concat(), regrouping.clusters().len());
        let known = match rows.filter(|_| !all.is_empty()) {
            Some(own) => regrouping
                .know(&Selected { data: own.answers.prepared.data(), rows: &all }, observer)?,
            None => Vec::new(),
        };
        let (mut editor, mut left) = (Editor::new(atlas, &self.names, regrouping), &known[..]);
        for (index, step) in steps.iter().enumerate() {
            let own = left.split_off(..moved[index].len()).unwrap_or_default();
            let mut send = |level, to| {
                let target = editor.target(level, to)?;
                editor.regrouping.send(own, target);
                editor.regrouping.pin(own);
                Ok(())
            };
            let outcome = match step {
                Step::Move(_, level, to) => send(*level, Some(to)),
                Step::Adopt(_, to) => send(None, to.as_ref()),
                Step::Rename(own, name) => editor.rename(*own, name),
                Step::Split(own) => editor.split(*own),
                Step::Merge(own, name) => editor.merge(*own, name, &steps),
                Step::Join(own, to) => editor.join(*own, to),
            };
            outcome.map_err(|own: Fault| edits.fault(index, own.0, own.1))?;
        }
        let Editor { regrouping, named, named_elsewhere, heirs, .. } = editor;
        let Regrouped { atlas: mut edited, unchanged, .. } = regrouping.finish(observer)?;
        if edited.levels()[edited.level() - 1].count() == 0 {
            return Err(edits.fault(steps.len() - 1, "nothing but junk is left", "keep a cluster"));
        }

        let (mut stored, shown) = (self.names.clone(), atlas.level());
        named_elsewhere.into_iter().for_each(|(own, name)| stored.give(own, name));
        let mut names = surviving(&stored, &edited, &unchanged);
        for (cluster, (level, from)) in heirs {
            let own = stored.get(level, from).filter(|own| {
                own.is_own || own.level != shown && unchanged[level - 1][from] >= KEEPS_FOUND
            });
            if let Some(own) =
                own.filter(|_| names.get(shown, cluster).is_none_or(|own| !own.is_own))
            {
                names.set(Name { level: shown, cluster, ..own.clone() });
            }
        }
        named.into_iter().for_each(|(cluster, name)| names.give((shown, cluster), name));
        names.keep_those_in(&edited);

        let mut landmarks = None;
        if let Fitted::Atlas(_, Some(own)) = &self.fitted {
            let mut added = Vec::from_iter(known.iter().zip(&all).filter(|own| *own.0 >= count));
            added.sort_unstable();
            added.dedup_by_key(|own| own.0);
            let added = Vec::from_iter(added.into_iter().map(|own| *own.1));
            let places = rows.and_then(|own| Some(own.answers.positions()?.select_rows(&added)));
            let places = places.unwrap_or_else(|| Matrix::zeros(0, 0));
            landmarks = Some(own.following([atlas, &edited], &places)?.into());
        }
        // A moved row draws others along, which only their answers can count.
        let fitted: usize = atlas.levels()[0].clusters().iter().map(|own| own.size).sum();
        if let Some(Named { answers, .. }) = rows.filter(|_| !known.is_empty()) {
            let answer =
                |atlas: &Atlas| Applied::new(answers.prepared.data(), atlas, None, observer);
            if answers.are_new {
                edited.recount_added(atlas, &answer(&edited)?.rows);
            } else if answers.rows().len() == fitted && fitted != count {
                edited.recount(&answer(&edited)?.rows);
            }
        }
        Ok(Self {
            path: None,
            fitted: Fitted::Atlas(edited.into(), landmarks),
            names,
            ..self.clone()
        })
    }

    fn check_prepared(&self, answers: &Answers, rows: usize) -> Result<()> {
        let axes = answers.positions().map(Matrix::columns);
        if answers.prepared.recipe == self.recipe && answers.all_rows == rows && axes == self.axes()
        {
            return Ok(());
        }
        let message = numeric::Message::plain("the rows were answered by another model");
        Err(Error::new(ErrorKind::BadInput, message.with_remedy("apply this one to them")))
    }

    /// Its own answers for rows that a model has answered which it was [edited](Self::edited) from. They keep their places.
    pub fn answer_again(&self, mut answers: Answers, observer: &dyn Observer) -> Result<Answers> {
        self.check_prepared(&answers, answers.all_rows)?;
        let Some(atlas) = self.atlas() else { return Ok(answers) };
        let (data, found) = (answers.prepared.data(), &mut answers.found);
        observer.during(Stage::Applying, || -> Result<_> {
            let mut applied = Applied::new(data, atlas, None, observer)?;
            if answers.are_new {
                found.novel_groups = applied.group_novel(data, atlas, observer)?;
            }
            found.rows = applied.rows;
            Ok(())
        })?;
        found.rows.iter_mut().for_each(|row| row.distance *= self.recipe.unit);
        (answers.levels, answers.changes) = (atlas.levels().to_vec(), Vec::new());
        Ok(answers)
    }
}

/// The names that still hold, given how much of each cluster is `unchanged`.
fn surviving(names: &Kept, atlas: &Atlas, unchanged: &[Vec<f64>]) -> Kept {
    let holds = |name: &&Name| {
        let own = unchanged.get(name.level.wrapping_sub(1)).and_then(|own| own.get(name.cluster));
        let least = if name.is_own { KEEPS_OWN } else { KEEPS_FOUND };
        // Whoever edits a named cluster means that name for what it becomes.
        name.is_own && name.level == atlas.level() || own.is_some_and(|&own| own >= least)
    };
    Kept(names.0.iter().filter(holds).cloned().collect())
}
