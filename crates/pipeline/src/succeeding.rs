//! The names that a new fit takes over from an earlier model, and what it says of that one's clusters.

use atlas::{Atlas, Earlier, Fate, RowAnswer, Succession};

use crate::names::{Kept, Name};
use crate::notes::Notes;
use crate::wording::listed;
use crate::{Model, Names};

/// What has become of a cluster since an earlier fit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Its number; for one that is gone, that in the earlier fit.
    pub cluster: usize,
    /// How it is related to the `earlier` ones.
    pub fate: Fate,
    /// The number, name and size of each cluster of the earlier fit that it comes from.
    pub earlier: Vec<(usize, String, usize)>,
}

/// An earlier model with its answers for the rows of a new fit.
pub(crate) struct Predecessor<'a> {
    model: &'a Model,
    atlas: &'a Atlas,
    rows: Vec<RowAnswer>,
    named: Vec<usize>,
    is_resumed: bool,
}

impl<'a> Predecessor<'a> {
    pub(crate) fn new(
        model: &'a Model,
        atlas: &'a Atlas,
        rows: Vec<RowAnswer>,
        is_resumed: bool,
    ) -> Self {
        let own = model.names.0.iter().filter(|own| own.is_own && own.level == atlas.level());
        Self { model, atlas, rows, named: own.map(|own| own.cluster).collect(), is_resumed }
    }

    pub(crate) fn earlier(&self) -> Earlier<'_> {
        Earlier {
            atlas: self.atlas,
            rows: &self.rows,
            kept: &self.named,
            is_resumed: self.is_resumed,
        }
    }

    /// The user's names for the clusters that are still the same, and what has become of all.
    pub(crate) fn bequeath(
        &self,
        succession: Option<Succession>,
        notes: &mut Notes<'_>,
    ) -> (Kept, Vec<Change>) {
        let Succession { changes, same, .. } = succession.unwrap_or_default();
        let (mut names, mut lost) = (Kept::default(), Vec::new());
        for own in self.model.names.0.iter().filter(|own| own.is_own) {
            match same.iter().find(|pair| pair[0] == (own.level, own.cluster)) {
                Some(&[_, (level, cluster)]) => {
                    names.set(Name { level, cluster, place: None, ..own.clone() })
                }
                None => lost.push(own.text.as_str()),
            }
        }
        lost.retain(|&text| names.0.iter().all(|own| own.text != text));
        lost.sort_unstable();
        lost.dedup();
        if !lost.is_empty() {
            notes.warn(
                format_args!(
                    "these names of yours have no cluster in the new fit: {}",
                    listed(lost)
                ),
                "",
            );
        }
        let level = self.atlas.level();
        let known = |&cluster: &usize| {
            let name = self.model.name(level, cluster).map(String::from);
            let size = self.atlas.levels()[level - 1].clusters()[cluster].size;
            (cluster, name.unwrap_or_else(|| format!("cluster {cluster}")), size)
        };
        let change = |own: atlas::Change| Change {
            cluster: own.cluster,
            fate: own.fate,
            earlier: own.earlier.iter().map(known).collect(),
        };
        (names, changes.into_iter().map(change).collect())
    }
}

impl Model {
    /// Before a fit that starts from this model or resumes it: takes the names if they were written for its
    /// clusters, so that the fit keeps those. Returns what is left for that fit to take.
    pub fn take_over(&mut self, names: Names) -> Names {
        match self.rename(&names) {
            Ok(()) => Names { entries: Vec::new(), ..names },
            Err(_) => names,
        }
    }
}
