//! What sets each cluster of each level apart, and each group of novel rows.

use atlas::typical_among;
use describe::{ColumnSums, Contrast, Contrasts, GeneSums, Telling};
use numeric::indices::{count, members};
use numeric::{Observer, Rows, Selected};

use crate::answers::Task;
use crate::describing::{Group, Sources};
use crate::input::Input;
use crate::row_texts::Prose;
use crate::segments::{MAX_TRAITS, Rule, Segments};
use crate::traits::Traits;
use crate::{Answers, Model, Result, Trait};

/// The name of the rows that count toward no cluster.
pub const JUNK_NAME: &str = "(junk or no answer)";

const TYPICAL_ROWS: usize = 8;
const CENTRAL_SAMPLE: usize = 200;
/// Fewer novel rows are no group worth a name, and only so many groups get one.
pub(crate) const LEAST_GROUP: usize = 3;
const MAX_GROUPS: usize = 200;

/// What sets a cluster apart. Its label has no part in its name or keywords.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cluster {
    /// The user's own, or else what holds for most of its rows, or else "cluster" and its number.
    pub name: String,
    /// The share of its rows that the name holds for, if gasmap found that.
    pub coverage: Option<f64>,
    /// Some of the used rows that bear the found name, from 0.
    pub bearers: Vec<usize>,
    /// For a table, conditions that pick its rows.
    pub rule: Option<Rule>,
    /// From its texts, or else its telling columns with their means; the most telling first.
    pub keywords: Vec<String>,
    /// The texts of typical rows, or else their ids.
    pub examples: Vec<String>,
    /// The number of its rows.
    pub size: usize,
    /// The number of units that have most of their rows in it.
    pub units: usize,
    /// Rows of the data set, from 0, that show its variety.
    pub typical_rows: Vec<usize>,
    /// The [traits](crate::Analysis::traits) in which it differs most from the other rows.
    pub telling: Vec<Telling>,
    /// Its most common label, and that label's share.
    pub label: Option<(String, f64)>,
}

/// The clusters of every level.
#[derive(Debug)]
pub(crate) struct Described {
    pub(crate) levels: Vec<Vec<Cluster>>,
    /// Which of them is `cluster`, from 0.
    pub(crate) shown: usize,
    /// The larger ones, each with its number.
    pub(crate) novel_groups: Vec<(usize, Cluster)>,
    pub(crate) traits: Traits,
    /// By how well they tell the clusters apart.
    pub(crate) ranked_traits: Vec<usize>,
    pub(crate) empty_words: Vec<&'static str>,
    pub(crate) has_texts: bool,
    /// Of the finest clusters, and each of those's cluster at each level.
    sums: Sums,
    of_finest: Vec<Vec<usize>>,
}

/// The traits' sums in some parts of the rows.
#[derive(Debug)]
struct Sums {
    columns: ColumnSums,
    genes: Option<GeneSums>,
    /// For each trait, whether it has a stop word.
    is_barred: Vec<bool>,
}

/// What was clustered on comes first, and then what else differs by so many standard deviations.
const LARGE: f64 = 0.8;

impl Sums {
    /// Given each part's group. Genes alone describe cells, since the rest is what someone said of them.
    fn contrasts(&self, groups: &[usize], traits: &Traits) -> Contrasts {
        let mut found =
            self.columns.contrasts(groups, &|column| traits.all[column].category().is_some());
        if let Some(genes) = &self.genes {
            found.telling = genes.markers(&members(count(groups), groups.iter().copied()));
            found.telling.iter_mut().flatten().for_each(|own| own.column += traits.first_gene);
        } else if traits.all.iter().any(Trait::is_clustered) {
            for telling in &mut found.telling {
                telling.retain(|own| {
                    traits.all[own.column].is_clustered() || own.difference.abs() >= LARGE
                });
                telling.sort_by_key(|own| !traits.all[own.column].is_clustered());
            }
        }
        found.telling.iter_mut().for_each(|all| all.retain(|own| !self.is_barred[own.column]));
        found
    }
}

struct Describer<'a> {
    model: &'a Model,
    answers: &'a Answers,
    input: &'a Input<'a>,
    traits: &'a Traits,
    observer: &'a dyn Observer,
}

impl Describer<'_> {
    fn sums(&self, parts: &[Vec<usize>]) -> Result<Sums> {
        // A wild row would set its columns' means and spreads.
        let is_tame = |row: &usize| self.answers.prepared.wild.binary_search(row).is_err();
        let parts: Vec<Vec<usize>> =
            Vec::from_iter(parts.iter().map(|rows| rows.iter().copied().filter(is_tame).collect()));
        let read = |row: usize, out: &mut [f64]| self.traits.read(self.input, row, out);
        let columns = ColumnSums::new(&parts, self.traits.first_gene, &read, self.observer)?;
        let cells = |rows: &Vec<usize>| rows.iter().map(|&row| self.input.cell(row)).collect();
        let of_genes = |(_, matrix)| {
            GeneSums::new(matrix, &Vec::from_iter(parts.iter().map(cells)), self.observer)
        };
        let is_barred =
            self.traits.all.iter().map(|own| own.mentions(&self.model.stop_words)).collect();
        Ok(Sums { columns, genes: self.input.genes().map(of_genes).transpose()?, is_barred })
    }

    /// For these `parts` of the rows, which have the `sums`.
    fn segments(&self, parts: &[Vec<usize>], sums: &Sums) -> Result<Segments> {
        let mut chosen =
            Vec::from_iter((0..self.traits.first_gene).filter(|_| sums.genes.is_none()));
        if chosen.len() > MAX_TRAITS {
            chosen =
                sums.columns.contrasts(&Vec::from_iter(0..parts.len()), &|_| false).ranked_columns;
            chosen.sort_by_key(|&own| !self.traits.all[own].is_clustered());
            chosen.truncate(MAX_TRAITS);
            chosen.sort_unstable();
        }
        let all = self.traits.all.iter().zip(&sums.is_barred);
        let barred = Vec::from_iter(all.filter(|own| *own.1).map(|own| own.0.name()));
        chosen.retain(|&own| !barred.contains(&self.traits.all[own].name()));
        let whole = (self.model, self.answers, self.input);
        Ok(Segments::new(whole, (self.traits, &chosen), parts, self.observer)?)
    }

    /// Groups of used rows, whose names are empty where nothing can be said.
    fn describe(
        &self,
        groups: &[Vec<usize>],
        parents: &[usize],
        telling: &[Vec<Telling>],
        (prose, segments): (&Prose<'_>, &Segments),
    ) -> Vec<Cluster> {
        let Self { answers, input, .. } = *self;
        let is_novel = |row: &usize| answers.found.rows[*row].is_novel;
        let are_novel = |rows: &[usize]| rows.iter().all(is_novel);
        // Novel rows lie in some cluster, but say nothing of it.
        let speaking = |rows: &[usize]| {
            let are_all = are_novel(rows);
            Vec::from_iter(rows.iter().copied().filter(|row| are_all || !is_novel(row)))
        };
        let cluster = |(index, rows): (usize, &Vec<usize>)| {
            let typical = match are_novel(rows) {
                true => central_among(input.prepared.data(), rows),
                false => typical_among(&answers.found.rows, rows, TYPICAL_ROWS),
            };
            let typical_rows = Vec::from_iter(typical.into_iter().map(|row| answers.rows()[row]));
            Cluster {
                name: String::new(),
                coverage: None,
                bearers: Vec::new(),
                rule: None,
                keywords: Vec::new(),
                examples: prose.examples(input, &typical_rows),
                size: rows.len(),
                units: 0,
                typical_rows,
                telling: telling.get(index).cloned().unwrap_or_default(),
                label: input.common_label(rows).map(|(name, share)| (name.to_owned(), share)),
            }
        };
        let mut clusters = Vec::from_iter(
            groups.iter().take_while(|_| !self.observer.is_cancelled()).enumerate().map(cluster),
        );
        let known = clusters.iter().zip(groups).zip(parents);
        let known = Vec::from_iter(known.map(|((own, rows), &parent)| Group {
            rows: speaking(rows),
            parent,
            telling: &own.telling,
            examples: &own.examples,
        }));
        let words = Sources { input, traits: &self.traits.all, prose, segments }.name(&known);
        for (cluster, words) in clusters.iter_mut().zip(words) {
            cluster.coverage = words.name.as_ref().map(|own| own.1).filter(|own| !own.is_nan());
            cluster.name = words.name.unwrap_or_default().0;
            (cluster.keywords, cluster.rule, cluster.bearers) =
                (words.keywords, words.rule, words.bearers);
        }
        clusters
    }

    fn novel_groups(&self, prose: &Prose<'_>) -> Result<Vec<(usize, Cluster)>> {
        let mut all = std::collections::BTreeMap::<_, Vec<usize>>::new();
        self.answers
            .found
            .novel_groups
            .iter()
            .zip(0..)
            .for_each(|(group, row)| all.entry(*group).or_default().push(row));
        let is_named = |(group, rows): &(Option<usize>, Vec<usize>)| {
            group.is_some() && rows.len() >= LEAST_GROUP
        };
        let (mut named, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_named);
        others.extend(named.drain(MAX_GROUPS.min(named.len())..));
        let (numbers, mut groups): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        if numbers.is_empty() {
            return Ok(Vec::new());
        }
        groups.push(others.into_iter().flat_map(|other| other.1).collect());
        let each = Vec::from_iter(0..groups.len());
        groups.iter_mut().for_each(|rows| rows.sort_unstable());
        let sums = self.sums(&groups)?;
        let (telling, segments) =
            (sums.contrasts(&each, self.traits).telling, self.segments(&groups, &sums)?);
        groups.pop();
        let mut found = Vec::from_iter(numbers.into_iter().flatten().zip(self.describe(
            &groups,
            &each,
            &telling,
            (prose, &segments),
        )));
        for (number, group) in found.iter_mut().filter(|found| found.1.name.is_empty()) {
            group.name = format!("new group {number}");
        }
        Ok(found)
    }
}

impl Described {
    pub(crate) fn new(
        model: &Model,
        answers: &Answers,
        input: &Input<'_>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let traits = Traits::of(input);
        let describer = Describer { model, answers, input, traits: &traits, observer };
        let Some(atlas) = model.atlas() else {
            let all = [Vec::from_iter(0..input.rows())];
            let (sums, prose) = (describer.sums(&all)?, Prose::of(model, input, &all, observer)?);
            let (ranked_traits, empty_words) =
                (sums.columns.contrasts(&[0], &|_| false).ranked_columns, prose.empty_words());
            return Ok(Self {
                levels: vec![Vec::new()],
                shown: 0,
                novel_groups: Vec::new(),
                traits,
                ranked_traits,
                empty_words,
                has_texts: !prose.is_empty(),
                sums,
                of_finest: Vec::new(),
            });
        };
        let (fitted, shown) = (atlas.levels(), atlas.level() - 1);
        let size = |level: usize| fitted[level].clusters().len();
        let parents = |level: usize| {
            Vec::from_iter(fitted[level].clusters().iter().map(|own| own.parent.unwrap_or(0)))
        };
        let last = fitted.len() - 1;
        let finest =
            Vec::from_iter(answers.found.rows.iter().map(|row| fitted[last].cluster_of(row)));
        let mut of_finest = vec![Vec::from_iter(0..size(last))];
        for level in (1..=last).rev() {
            let parents = parents(level);
            of_finest.insert(0, of_finest[0].iter().map(|&own| parents[own]).collect());
        }
        let parts = members(size(last), finest.iter().copied());
        let (sums, prose) = (describer.sums(&parts)?, Prose::of(model, input, &parts, observer)?);
        let segments = describer.segments(&parts, &sums)?;
        let by_unit = members(atlas.graph().units(), answers.found.rows.iter().map(|row| row.unit));

        let is_fit = matches!(answers.task, Task::Map | Task::Cluster);
        let described = observer.map_blocks(last + 1, 1, |level| {
            let (level, cluster_of) =
                (level.start, |row: usize| of_finest[level.start][finest[row]]);
            let contrasts = sums.contrasts(&of_finest[level], &traits);
            let groups = members(size(level), (0..finest.len()).map(cluster_of));
            let mut clusters = describer.describe(
                &groups,
                &parents(level),
                &contrasts.telling,
                (&prose, &segments),
            );
            let most_common = |rows: &Vec<usize>| {
                Some(describe::most_common(rows.iter().map(|&row| cluster_of(row)))?.0)
            };
            let units = match level == shown {
                true => members(size(level), atlas.unit_clusters().iter().copied()),
                false => members(size(level), by_unit.iter().filter_map(most_common)),
            };
            for (number, (cluster, units)) in clusters.iter_mut().zip(units).enumerate() {
                cluster.units = units.len();
                // Neither new rows nor edits must rename what the fit has named.
                match model
                    .names
                    .get(level + 1, number)
                    .filter(|name| name.is_own || name.is_worded || !is_fit)
                {
                    _ if fitted[level].clusters()[number].is_junk => {
                        (cluster.name, cluster.coverage, cluster.rule) =
                            (JUNK_NAME.into(), None, None)
                    }
                    Some(name) if name.text != cluster.name => {
                        (cluster.name, cluster.coverage) = (name.text.clone(), None)
                    }
                    None if size(level) == 1 => {
                        (cluster.name, cluster.coverage) = ("all rows".into(), None)
                    }
                    _ => {}
                }
            }
            (clusters, contrasts.ranked_columns)
        })?;
        let (mut levels, mut ranked): (Vec<_>, Vec<_>) = described.into_iter().unzip();
        share_names(&mut levels, model, shown);
        for (level, clusters) in levels.iter_mut().enumerate() {
            let whose =
                if level == shown { String::new() } else { format!(" of level {}", level + 1) };
            for (number, cluster) in
                clusters.iter_mut().enumerate().filter(|found| found.1.name.is_empty())
            {
                cluster.name = format!("cluster {number}{whose}");
            }
        }
        let (mut novel_groups, empty_words) =
            (describer.novel_groups(&prose)?, prose.empty_words());
        // A sum of rows by their names must not mix a new group with a cluster.
        for (_, group) in &mut novel_groups {
            if levels[shown].iter().any(|own| own.name == group.name) {
                group.name += " (new)";
            }
        }
        observer.check()?;
        let mut ranked_traits = ranked.swap_remove(shown);
        ranked_traits.extend(marker_genes(&levels, shown).filter(|&own| own >= traits.first_gene));
        Ok(Self {
            levels,
            shown,
            novel_groups,
            traits,
            ranked_traits,
            empty_words,
            has_texts: !prose.is_empty(),
            sums,
            of_finest,
        })
    }

    /// `level` is from 0.
    pub(crate) fn markers(&self, level: usize, cluster: usize) -> Option<Vec<Contrast>> {
        let groups = self.of_finest.get(level).filter(|groups| cluster < count(groups))?;
        let parts = Vec::from_iter((0..groups.len()).filter(|&part| groups[part] == cluster));
        let genes = self.sums.genes.iter().flat_map(|genes| genes.of_group(&parts));
        Some(self.sums.columns.of_group(&parts).into_iter().chain(genes).collect())
    }
}

/// Each trait that tells of some cluster, once: those in the names first, and of them the `shown` level's.
fn marker_genes(levels: &[Vec<Cluster>], shown: usize) -> impl Iterator<Item = usize> {
    let mut all = Vec::new();
    for (level, cluster) in
        levels.iter().enumerate().flat_map(|own| own.1.iter().map(move |cluster| (own.0, cluster)))
    {
        let places = cluster.telling.iter().enumerate();
        all.extend(
            places
                .map(|(rank, own)| (level != shown && rank > 2, rank, level != shown, own.column)),
        );
    }
    all.sort_unstable();
    let mut seen = std::collections::HashSet::new();
    all.into_iter().map(|own| own.3).filter(move |&column| seen.insert(column))
}

/// The rows nearest to their mean. Those nearest to a unit would be the least novel.
fn central_among(data: &dyn Rows, rows: &[usize]) -> Vec<usize> {
    let rows =
        Vec::from_iter(rows.iter().copied().step_by(rows.len().div_ceil(CENTRAL_SAMPLE).max(1)));
    let values = Selected { data, rows: &rows }.to_matrix();
    let mean = values.mean_of(&Vec::from_iter(0..rows.len()));
    let gap = |row: &[f32]| {
        row.iter().zip(&mean).map(|(&own, mean)| (f64::from(own) - mean).powi(2)).sum::<f64>()
    };
    let mut ranked = Vec::from_iter(values.iter_rows().map(gap).zip(rows));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().take(TYPICAL_ROWS).map(|found| found.1).collect()
}

/// A cluster that stays whole from one level to the next keeps its name, outward from the shown level.
pub(crate) fn share_names(levels: &mut [Vec<Cluster>], model: &Model, shown: usize) {
    let fitted = model.atlas().map_or(&[][..], |atlas| atlas.levels());
    for finer in (1..=shown).rev().chain(shown + 1..levels.len()) {
        for (part, own) in fitted[finer].clusters().iter().enumerate() {
            let is_whole = |&parent: &usize| fitted[finer - 1].clusters()[parent].size == own.size;
            let Some(parent) = own.parent.filter(is_whole) else { continue };
            let mut ends = [(finer - 1, parent), (finer, part)];
            ends.rotate_left(usize::from(finer <= shown));
            let [from, (level, cluster)] = ends;
            let Cluster { name, coverage, bearers, .. } = levels[from.0][from.1].clone();
            let is_own = model.names.get(level + 1, cluster).is_some_and(|name| name.is_own);
            if !is_own
                && !name.starts_with("cluster ")
                && levels[level].iter().all(|other| other.name != name)
            {
                let own = &mut levels[level][cluster];
                (own.name, own.coverage, own.bearers) = (name, coverage, bearers);
            }
        }
    }
}
