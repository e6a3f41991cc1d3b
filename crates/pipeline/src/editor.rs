//! Edits, one after another, on the known rows of an atlas.

use std::collections::{BTreeMap, BTreeSet};

use atlas::{Atlas, Regrouping};

use crate::edits::{Destination, Member, Step};
use crate::names::Kept;

/// What is wrong with a step, and the remedy.
pub(crate) type Fault = (String, &'static str);

const TAKE_NUMBERS: &str = "take the numbers from this model's clusters.csv";

/// A cluster of the model as it was given, after its level from 1.
type Given = (usize, usize);

pub(crate) struct Editor<'a> {
    atlas: &'a Atlas,
    stored: &'a Kept,
    pub(crate) regrouping: Regrouping<'a>,
    /// The cluster that each given one has become, or else why it is no more.
    now: BTreeMap<Given, Result<usize, &'static str>>,
    /// The names that the edits have given to today's clusters.
    pub(crate) named: BTreeMap<usize, String>,
    /// And to those of other levels.
    pub(crate) named_elsewhere: BTreeMap<Given, String>,
    /// Clusters that have no name of their own take that of one of these, if the user gave it one.
    pub(crate) heirs: Vec<(usize, Given)>,
}

/// Checks that the atlas has such a cluster.
pub(crate) fn given(atlas: &Atlas, (level, cluster): Member) -> Result<Given, Fault> {
    let (own, count) = (level.unwrap_or(atlas.level()), atlas.levels().len());
    let found = atlas.levels().get(own.wrapping_sub(1));
    let found = found.ok_or_else(|| {
        (format!("the model has no level {own}, but only 1 to {count}"), "leave it empty")
    })?;
    let whose = level.map(|own| format!(" at level {own}")).unwrap_or_default();
    match found.in_use().any(|own| own.0 == cluster) {
        true => Ok((own, cluster)),
        false => Err((format!("the model has no cluster {cluster}{whose}"), TAKE_NUMBERS)),
    }
}

impl<'a> Editor<'a> {
    pub(crate) fn new(atlas: &'a Atlas, stored: &'a Kept, regrouping: Regrouping<'a>) -> Self {
        let shown = atlas.levels()[atlas.level() - 1].in_use();
        Self {
            atlas,
            stored,
            regrouping,
            now: shown.map(|own| ((atlas.level(), own.0), Ok(own.0))).collect(),
            named: BTreeMap::new(),
            named_elsewhere: BTreeMap::new(),
            heirs: Vec::new(),
        }
    }

    fn rows_of(&self, cluster: usize) -> Vec<usize> {
        let all = self.regrouping.clusters();
        (0..all.len()).filter(|&row| all[row] == cluster).collect()
    }

    /// A new cluster of these rows, which stands for a given one from now on.
    fn carve(&mut self, own: Given, rows: &[usize]) -> usize {
        let cluster = self.regrouping.new_cluster();
        self.regrouping.send(rows, cluster);
        self.now.insert(own, Ok(cluster));
        self.heirs.push((cluster, own));
        cluster
    }

    /// What a given cluster has become. One of another level becomes a cluster of its own.
    fn current(&mut self, member: Member) -> Result<usize, Fault> {
        let own = given(self.atlas, member)?;
        match self.now.get(&own) {
            Some(&found) => found.map_err(|fate| {
                (
                    format!("cluster {} was {fate} on an earlier line", own.1),
                    "remove one of the two",
                )
            }),
            None => {
                let all = self.regrouping.given(own.0).into_iter().enumerate();
                Ok(self
                    .carve(own, &Vec::from_iter(all.filter(|row| row.1 == own.1).map(|row| row.0))))
            }
        }
    }

    fn redirect(&mut self, cluster: usize, to: Result<usize, &'static str>) {
        self.now.values_mut().filter(|own| **own == Ok(cluster)).for_each(|own| *own = to);
        self.named.remove(&cluster);
    }

    /// The one cluster with a name that the edits gave, or else that the model keeps, if those `count`.
    fn bearer(&self, name: &str, count: bool) -> Result<Option<usize>, Fault> {
        let given = self.named.iter().filter(|own| own.1 == name).map(|own| *own.0);
        let mut found = BTreeSet::from_iter(given);
        if found.is_empty() && count {
            let stored = self.stored.0.iter().filter(|own| own.text == name);
            let current = stored.filter_map(|own| self.now.get(&(own.level, own.cluster))?.ok());
            found.extend(current.filter(|own| !self.named.contains_key(own)));
        }
        match found.len() {
            0 | 1 => Ok(found.pop_first()),
            all => Err((
                format!("{all} clusters are named {name:?}"),
                "give the number of one, or another name",
            )),
        }
    }

    /// The cluster that rows are to go to.
    pub(crate) fn target(
        &mut self,
        level: Option<usize>,
        to: Option<&Destination>,
    ) -> Result<usize, Fault> {
        Ok(match to {
            None => self.regrouping.new_cluster(),
            Some(&Destination::Cluster(own)) => self.current((level, own))?,
            Some(Destination::Junk) => self.regrouping.junk(),
            Some(Destination::Name(name)) => {
                let own = self.bearer(name, true)?.unwrap_or_else(|| self.regrouping.new_cluster());
                self.named.insert(own, name.clone());
                own
            }
        })
    }

    pub(crate) fn join(&mut self, member: Member, to: &Destination) -> Result<(), Fault> {
        let (own, target) = (self.current(member)?, self.target(None, Some(to))?);
        self.regrouping.send(&self.rows_of(own), target);
        if *to == Destination::Junk {
            self.redirect(own, Err("marked as junk"));
        } else if own != target {
            self.heirs.push((target, given(self.atlas, member)?));
            self.redirect(own, Ok(target));
        }
        Ok(())
    }

    /// `steps` are all, which tell whether the name has other lines.
    pub(crate) fn merge(
        &mut self,
        member: Member,
        name: &str,
        steps: &[&Step],
    ) -> Result<(), Fault> {
        let is_fellow = |own: &&&Step| matches!(own, Step::Merge(_, other) if other == name);
        let (own, is_alone) = (self.current(member)?, steps.iter().filter(is_fellow).count() < 2);
        let target = self.bearer(name, is_alone)?.unwrap_or(own);
        if is_alone && target == own && member.0.is_none_or(|level| level == self.atlas.level()) {
            let problem = format!("no other line or cluster has the name {name:?} to merge with");
            return Err((problem, "check its spelling, or write rename"));
        }
        self.named.insert(target, name.to_owned());
        self.regrouping.send(&self.rows_of(own), target);
        if own != target {
            self.redirect(own, Ok(target));
        }
        Ok(())
    }

    pub(crate) fn rename(&mut self, member: Member, name: &str) -> Result<(), Fault> {
        let own = given(self.atlas, member)?;
        if self.now.contains_key(&own) {
            let cluster = self.current(member)?;
            self.named.insert(cluster, name.to_owned());
        }
        if own.0 != self.atlas.level() {
            self.named_elsewhere.insert(own, name.to_owned());
        }
        Ok(())
    }

    pub(crate) fn split(&mut self, member: Member) -> Result<(), Fault> {
        let (level, own) = (given(self.atlas, member)?.0, self.current(member)?);
        let (rows, wholes) = (self.rows_of(own), self.regrouping.given(level));
        // Rows that were moved in have no part of their own here.
        let is_native = |&row: &usize| {
            wholes.get(row).is_some_and(|&whole| self.now.get(&(level, whole)) == Some(&Ok(own)))
        };
        let (native, others): (Vec<usize>, Vec<usize>) = rows.into_iter().partition(is_native);
        let parts_at = |level: usize| {
            let (given, mut parts) = (self.regrouping.given(level), BTreeMap::<_, Vec<_>>::new());
            native.iter().for_each(|&row| parts.entry((level, given[row])).or_default().push(row));
            Some(Vec::from_iter(parts)).filter(|parts| parts.len() > 1)
        };
        let mut parts =
            (level + 1..=self.atlas.levels().len()).find_map(parts_at).ok_or_else(|| {
                (
                    format!("cluster {} has no parts at any finer level", member.1),
                    "move some of its rows to a new name",
                )
            })?;
        parts.sort_by_key(|own| std::cmp::Reverse(own.1.len()));
        parts[0].1.extend(others);
        self.redirect(own, Err("split"));
        parts.iter().for_each(|(part, rows)| _ = self.carve(*part, rows));
        Ok(())
    }
}
