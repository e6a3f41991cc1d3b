//! clusters.csv, levels.csv, markers.csv, shares.csv, novel_groups.csv and confusions.csv.

use std::io::{Result, Write};

use data::spreadsheet_safe;
use pipeline::{Analysis, Choice, Cluster, ClusterLevel, Confusion, Contrast, FittedCluster};

use crate::tally::Tally;
use crate::text::rounded;

const WORDS: [&str; 3] = ["name", "keywords", "examples"];
/// Beyond so many lines, only the level that is `cluster` has its markers written.
const MAX_MARKERS: usize = 1_000_000;
/// Of the genes, only so many with the largest differences are written for a cluster.
const MAX_GENES: usize = 200;

fn words(cluster: &Cluster) -> [String; 3] {
    [cluster.name.clone(), cluster.keywords.join("; "), cluster.examples.join(" | ")]
}

pub(crate) fn write(
    out: &mut dyn Write,
    header: &[&str],
    lines: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(header)?;
    for cells in lines {
        table.write_record(cells.iter().map(|cell| spreadsheet_safe(cell).into_owned()))?;
    }
    table.flush()
}

fn header(analysis: &Analysis<'_>) -> Vec<&'static str> {
    let labels: &[&str] =
        if analysis.input.labels.is_some() { &["label", "label_share"] } else { &[] };
    let usual = ["cluster", "size", "share", "units", "typical_rows", "telling_columns"];
    let rules: &[&str] =
        if has_rules(analysis) { &["rule", "rule_precision", "rule_recall"] } else { &[] };
    [&usual, labels, &["separation", "stability", "standing"], &WORDS, &["coverage"], rules]
        .concat()
}

fn has_rules(analysis: &Analysis<'_>) -> bool {
    analysis.traits().iter().any(|own| own.is_clustered() && own.gene().is_none())
}

/// What a cluster's share is of.
fn fitted_rows(level: &ClusterLevel) -> usize {
    level.clusters().iter().filter(|own| !own.is_junk).map(|own| own.size).sum()
}

fn cells(
    analysis: &Analysis<'_>,
    number: usize,
    cluster: &Cluster,
    (level, fitted): (&ClusterLevel, &FittedCluster),
) -> Vec<String> {
    let input = &analysis.input;
    let typical = Vec::from_iter(cluster.typical_rows.iter().map(|&row| input.source.id(row)));
    let telling = cluster
        .telling
        .iter()
        .map(|found| format!("{} ({:+.2})", analysis.traits()[found.column], found.difference));
    let mut cells = vec![
        number.to_string(),
        fitted.size.to_string(),
        rounded(fitted.size as f64 / fitted_rows(level) as f64),
        cluster.units.to_string(),
        typical.join("; "),
        Vec::from_iter(telling).join("; "),
    ];
    if input.labels.is_some() {
        cells.extend(
            cluster.label.clone().map(|(name, share)| [name, rounded(share)]).unwrap_or_default(),
        );
    }
    let support = [fitted.separation, fitted.stability].map(|value| format!("{value:.3}"));
    cells.extend(if fitted.is_unmeasured { Default::default() } else { support });
    cells.push(level.standing_of(fitted).map_or("", |own| own.name()).to_owned());
    cells.extend(words(cluster));
    let share = |share: f64| format!("{share:.3}");
    cells.push(cluster.coverage.map(share).unwrap_or_default());
    if has_rules(analysis) {
        let rule = cluster
            .rule
            .as_ref()
            .map(|own| [own.expression.clone(), share(own.precision), share(own.recall)]);
        cells.extend(rule.unwrap_or_default());
    }
    cells
}

/// The clusters of a level, from 1, that had rows in the fit, each with its number.
fn in_use<'a>(
    analysis: &'a Analysis<'_>,
    level: usize,
) -> impl Iterator<Item = (usize, &'a Cluster, &'a FittedCluster)> {
    let both =
        analysis.levels()[level - 1].iter().zip(analysis.answers().levels()[level - 1].clusters());
    both.enumerate()
        .map(|(number, (cluster, fitted))| (number, cluster, fitted))
        .filter(|found| found.2.size > 0 && !found.2.is_junk)
}

pub(crate) fn clusters(out: &mut dyn Write, analysis: &Analysis<'_>, level: usize) -> Result<()> {
    let found = &analysis.answers().levels()[level - 1];
    let line = |(number, cluster, fitted)| cells(analysis, number, cluster, (found, fitted));
    write(out, &header(analysis), in_use(analysis, level).map(line))
}

/// The word for what a level is.
pub(crate) fn kind(level: &ClusterLevel) -> &'static str {
    if level.is_partition() { "partition" } else { "groups" }
}

pub(crate) fn levels(out: &mut dyn Write, analysis: &Analysis<'_>) -> Result<()> {
    let of_level = |level: usize| {
        let found = &analysis.answers().levels()[level - 1];
        let kind = kind(found);
        in_use(analysis, level).map(move |(number, cluster, fitted)| {
            let parent = fitted.parent.map(|parent| parent.to_string()).unwrap_or_default();
            [
                vec![level.to_string(), kind.to_owned(), parent],
                cells(analysis, number, cluster, (found, fitted)),
            ]
            .concat()
        })
    };
    let header = [vec!["level", "kind", "parent"], header(analysis)].concat();
    write(out, &header, (1..=analysis.levels().len()).flat_map(of_level))
}

pub(crate) fn markers(out: &mut dyn Write, analysis: &Analysis<'_>, shown: usize) -> Result<()> {
    let (levels, traits) = (analysis.levels(), analysis.traits());
    let genes = traits.iter().filter(|own| own.gene().is_some()).count();
    let each = traits.len() - genes + genes.min(MAX_GENES);
    let all = levels.iter().map(Vec::len).sum::<usize>() * each <= MAX_MARKERS;
    let figures = if genes > 0 { 7 } else { 4 };
    let of_cluster = |(level, cluster): (usize, usize)| {
        let mut found =
            Vec::from_iter(traits.iter().zip(analysis.markers(level, cluster).unwrap_or_default()));
        let size =
            |difference: f64| if difference.is_nan() { f64::NEG_INFINITY } else { difference };
        found.sort_by(|a, b| size(b.1.difference).total_cmp(&size(a.1.difference)));
        let mut ranks = 0..;
        found.retain(|own| own.0.gene().is_none() || ranks.next() < Some(MAX_GENES));
        found.into_iter().map(move |(own, found)| {
            let names = [
                level.to_string(),
                cluster.to_string(),
                own.name().to_owned(),
                own.category().unwrap_or_default().to_owned(),
                u8::from(own.is_clustered()).to_string(),
            ];
            let Contrast { mean, deviation, mean_elsewhere, difference, .. } = found;
            let all = [
                mean,
                deviation,
                mean_elsewhere,
                difference,
                found.log_fold_change,
                found.share,
                found.share_elsewhere,
            ];
            let all = all.map(|value| if value.is_nan() { String::new() } else { rounded(value) });
            [&names[..], &all[..figures]].concat()
        })
    };
    let clusters = (1..=levels.len())
        .filter(|&level| all || level == shown)
        .flat_map(|level| in_use(analysis, level).map(move |found| (level, found.0)));
    let header = [
        "level",
        "cluster",
        "column",
        "category",
        "clustered",
        "mean",
        "deviation",
        "mean_elsewhere",
        "difference",
        "log2_fold_change",
        "share",
        "share_elsewhere",
    ];
    write(out, &header[..5 + figures], clusters.flat_map(of_cluster))
}

pub(crate) fn novel_groups(out: &mut dyn Write, tally: &Tally) -> Result<()> {
    let line = |(number, size, group): (usize, usize, &Cluster)| {
        [&[number.to_string(), size.to_string()][..], &words(group)].concat()
    };
    write(
        out,
        &[&["novel_group", "size"][..], &WORDS].concat(),
        tally.named_groups().into_iter().map(line),
    )
}

pub(crate) fn confusions(out: &mut dyn Write, pairs: &[Confusion]) -> Result<()> {
    let line = |own: &Confusion| {
        let counts =
            [own.sizes[0] + own.sizes[1], own.sizes[0], own.sizes[1]].map(|own| own.to_string());
        [&own.labels[..], &counts, &[rounded(own.share)]].concat()
    };
    write(
        out,
        &["label", "other_label", "size", "to_other", "from_other", "share"],
        pairs.iter().map(line),
    )
}

/// A cluster's share of the fitted rows and of the new ones.
pub(crate) struct Share {
    pub(crate) cluster: usize,
    sizes: [usize; 2],
    pub(crate) fitted: f64,
    pub(crate) new: f64,
    novel: usize,
}

impl Share {
    /// At a level, from 1. Novel rows count toward the whole, but toward no cluster.
    pub(crate) fn all(analysis: &Analysis<'_>, tally: &Tally, level: usize) -> Vec<Self> {
        let found = &analysis.answers().levels()[level - 1];
        let fitted_rows = fitted_rows(found);
        let share = |(cluster, _, before): (usize, &Cluster, &FittedCluster)| {
            let [size, novel] = tally.sizes[level - 1][cluster];
            let (fitted, new) = (
                before.size as f64 / fitted_rows as f64,
                size as f64 / tally.counted_rows() as f64,
            );
            Self { cluster, sizes: [before.size, size], fitted, new, novel }
        };
        in_use(analysis, level).map(share).collect()
    }

    /// The shares at a level that changed by more than chance, the clearest first.
    pub(crate) fn changed(analysis: &Analysis<'_>, tally: &Tally, level: usize) -> Vec<Self> {
        // A smaller change, in standard errors, would turn up by chance in one of a few hundred clusters.
        const CLEAR: f64 = 3.0;
        let (mut shares, clarity) = (Self::all(analysis, tally, level), |share: &Self| {
            share.significance(tally.counted_rows()).abs()
        });
        shares.retain(|share| clarity(share) >= CLEAR);
        shares.sort_by(|a, b| clarity(b).total_cmp(&clarity(a)));
        shares
    }

    /// The change in standard errors of a difference between two shares.
    pub(crate) fn significance(&self, rows: usize) -> f64 {
        let rows = [self.sizes[0] as f64 / self.fitted, rows as f64];
        let pooled = (self.sizes[0] + self.sizes[1]) as f64 / (rows[0] + rows[1]);
        let variance = pooled * (1.0 - pooled) * (1.0 / rows[0] + 1.0 / rows[1]);
        if variance > 0.0 { (self.new - self.fitted) / variance.sqrt() } else { 0.0 }
    }
}

pub(crate) fn shares(out: &mut dyn Write, analysis: &Analysis<'_>, tally: &Tally) -> Result<()> {
    let line = |level: usize, share: Share| {
        let counts = [level, share.cluster, share.sizes[0], share.sizes[1], share.novel]
            .map(|count| count.to_string());
        let shares = [share.fitted, share.new, share.new - share.fitted].map(rounded);
        [
            &counts[..],
            &shares,
            &[
                format!("{:.2}", share.significance(tally.counted_rows())),
                analysis.levels()[level - 1][share.cluster].name.clone(),
            ],
        ]
        .concat()
    };
    let of_level =
        |level| Share::all(analysis, tally, level).into_iter().map(move |share| line(level, share));
    let header = [
        "level",
        "cluster",
        "fitted_size",
        "size",
        "novel",
        "fitted_share",
        "share",
        "change",
        "z_score",
        "name",
    ];
    write(out, &header, (1..=analysis.levels().len()).flat_map(of_level))
}
