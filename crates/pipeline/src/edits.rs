//! Corrections to a model's clusters, as a user gives them.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use data::{Action, EditLine, EditTable};
use numeric::{Choice, ErrorKind, Message};

use crate::{Error, Result};

/// A cluster of the model as it was given, after its level if that is not the one that is `cluster`.
pub(crate) type Member = (Option<usize>, usize);

#[derive(Clone, Debug)]
pub(crate) enum Row {
    Id(String),
    Number(usize),
}

/// Where [`Edits`] put rows. A number converts to a cluster, and a text to a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// The cluster with this number.
    Cluster(usize),
    /// The cluster with this name, or else a new one.
    Name(String),
    /// No cluster.
    Junk,
}

impl From<usize> for Destination {
    fn from(cluster: usize) -> Self {
        Self::Cluster(cluster)
    }
}

impl From<&str> for Destination {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Rename(Member, String),
    Split(Member),
    /// With the others of this name.
    Merge(Member, String),
    Join(Member, Destination),
    /// The level is that of the destination.
    Move(Row, Option<usize>, Destination),
    Adopt(usize, Option<Destination>),
}

/// Corrections for [`Model::edit`](crate::Model::edit), which take effect in order. Clusters are those of the model as it is given.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Edits {
    pub(crate) path: Option<PathBuf>,
    /// Each after its row in the table, if it came from there.
    pub(crate) steps: Vec<(Option<usize>, Step)>,
    table: Option<EditTable>,
}

/// A line's step, or else what its action needs.
fn step_of(line: &EditLine) -> Result<Step, &'static str> {
    use Destination::{Cluster, Junk, Name};
    let EditLine { action, level, cluster, id, name, .. } = line.clone();
    Ok(match (action, cluster, id.map(Row::Id), name) {
        (Action::Rename, Some(own), None, Some(name)) => Step::Rename((level, own), name),
        (Action::Merge, Some(own), None, Some(name)) => Step::Merge((level, own), name),
        (Action::Rename | Action::Merge, ..) => return Err("a cluster and a name, and no id"),
        (Action::Split, Some(own), None, _) => Step::Split((level, own)),
        (Action::Split, ..) => return Err("a cluster, and no id"),
        (Action::Move, Some(own), Some(row), None) => Step::Move(row, level, Cluster(own)),
        (Action::Move, None, Some(row), Some(name)) => Step::Move(row, None, Name(name)),
        (Action::Move, ..) => return Err("an id, and a cluster or a name but not both"),
        (Action::Junk, Some(own), None, _) => Step::Join((level, own), Junk),
        (Action::Junk, None, Some(row), _) => Step::Move(row, None, Junk),
        (Action::Junk, ..) => return Err("either a cluster or an id"),
        (Action::Adopt, Some(own), None, name) => Step::Adopt(own, name.map(Name)),
        (Action::Adopt, ..) => return Err("the number of a novel group as its cluster, and no id"),
    })
}

impl Edits {
    /// Reads a table of `action`, `cluster`, `id` and `name`, such as the report saves.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let table = EditTable::read(path.as_ref())?;
        let step = |line: &EditLine| {
            let fault = |needs| {
                let problem = format!("{} needs {needs}", line.action.name());
                table.error(line.row, problem, "mend or remove the line")
            };
            Ok((Some(line.row), step_of(line).map_err(fault)?))
        };
        let steps = table.lines.iter().map(step).collect::<Result<_>>()?;
        Ok(Self { path: Some(path.as_ref().to_owned()), steps, table: Some(table) })
    }

    fn then(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.steps.extend(steps.into_iter().map(|step| (None, step)));
        self
    }

    /// Gives a cluster your own name.
    pub fn rename(self, cluster: usize, name: impl Into<String>) -> Self {
        self.then([Step::Rename((None, cluster), name.into())])
    }

    /// Makes one cluster of several, under the number of the first.
    pub fn merge(self, clusters: &[usize]) -> Self {
        let join = |&own: &usize| Step::Join((None, own), clusters[0].into());
        self.then(clusters.iter().map(join))
    }

    /// Cuts a cluster into its parts at the next level that has several. They get new numbers.
    pub fn split(self, cluster: usize) -> Self {
        self.then([Step::Split((None, cluster))])
    }

    /// Has a cluster's rows, and new ones like them, count toward no cluster.
    pub fn junk(self, cluster: usize) -> Self {
        self.then([Step::Join((None, cluster), Destination::Junk)])
    }

    /// Moves rows of the data set, counted from 0, with their copies. Each draws along the new rows whose nearest it is.
    pub fn move_rows(self, rows: &[usize], to: impl Into<Destination>) -> Self {
        let to = to.into();
        self.then(rows.iter().map(|&row| Step::Move(Row::Number(row), None, to.clone())))
    }

    /// Moves one of the data set's [novel groups](crate::Answers::novel_groups); by default to a new cluster.
    pub fn adopt(self, group: usize, to: Option<Destination>) -> Self {
        self.then([Step::Adopt(group, to)])
    }

    /// An error that names the line of a step. `remedy` is a [`Message::template`].
    pub(crate) fn fault(&self, step: usize, problem: impl Display, remedy: &str) -> Error {
        match self.table.as_ref().zip(self.steps[step].0) {
            Some((table, row)) => table.error(row, problem, remedy).into(),
            None => Error::new(ErrorKind::BadInput, Message::plain(problem).with_remedy(remedy)),
        }
    }
}
