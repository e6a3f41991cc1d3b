//! The clusters in a few lines of words.

use pipeline::wording::{counted, shortened};
use pipeline::{Analysis, Atlas, Cleaning, Cluster, ClusterLevel, Score, Standing};

use crate::cluster_tables::Share;
use crate::tally::Tally;

const SHOWN_SIZES: usize = 12;
const SHOWN_CHANGES: usize = 5;
const SHOWN_NAMES: usize = 10;

fn some_of(sizes: &[usize]) -> String {
    let shown = Vec::from_iter(sizes.iter().take(SHOWN_SIZES).map(ToString::to_string));
    shown.join(", ") + if sizes.len() > SHOWN_SIZES { ", …" } else { "" }
}

pub(crate) fn of_clusters(analysis: &Analysis<'_>, tally: &Tally, atlas: &Atlas) -> Vec<String> {
    let mut sizes = Vec::from_iter(tally.shown_sizes.iter().copied().filter(|&size| size > 0));
    sizes.sort_by(|a, b| b.cmp(a));
    let mut lines =
        vec![format!("{}, by size: {}", counted(sizes.len(), "cluster"), some_of(&sizes))];
    if sizes.is_empty() {
        lines[0] = "No row is in any of the clusters".into();
    }
    if tally.marked_rows > 0 {
        lines[0] += &format!("; and {} of junk", counted(tally.marked_rows, "row"));
    }
    match analysis.are_rows_new() {
        _ if !atlas.keeps_rows() => {}
        true => lines.extend(of_novelty(tally).into_iter().chain(of_shares(
            analysis,
            tally,
            atlas.level(),
        ))),
        false => lines
            .extend(of_standing(atlas).into_iter().chain(of_names(analysis, &tally.shown_sizes))),
    }
    lines
}

/// A cluster's number, and its name if it has one.
pub(crate) fn titled(number: usize, cluster: &Cluster) -> String {
    let plain = format!("cluster {number}");
    if cluster.name == plain {
        plain
    } else {
        format!("{plain} ({})", shortened(&cluster.name, 60))
    }
}

/// Photos have no name, so their typical files stand for it.
fn line_of(number: usize, size: usize, cluster: &Cluster) -> String {
    let words = match (
        cluster.keywords.is_empty() && cluster.name.starts_with("cluster "),
        cluster.coverage,
    ) {
        (true, _) => format!("like {}", shortened(&cluster.examples.join(", "), 90)),
        (_, Some(share)) => {
            format!(
                "{}  ({:.0}% of them)",
                shortened(&cluster.name, 90),
                (100.0 * share).min(if share < 1.0 { 99.0 } else { 100.0 })
            )
        }
        _ => shortened(&cluster.name, 90),
    };
    format!("  {number:>4} {:>13}  {words}", counted(size, "row")).replace(['\n', '\t'], " ")
}

fn of_names(analysis: &Analysis<'_>, sizes: &[usize]) -> Vec<String> {
    let source = analysis.input.source;
    let are_files = source.pictures.is_some() && source.ids.is_some();
    let is_named = |(number, cluster): &(usize, &Cluster)| {
        cluster.size > 0 && (are_files || cluster.name != format!("cluster {number}"))
    };
    let mut named = Vec::from_iter(
        analysis.in_use().filter(is_named).filter(|_| analysis.clusters().len() > 1),
    );
    named.sort_by_key(|own| std::cmp::Reverse(sizes[own.0]));
    let rest = (named.len() > SHOWN_NAMES)
        .then(|| format!("  clusters.csv has the other {}", named.len() - SHOWN_NAMES));
    named
        .iter()
        .take(SHOWN_NAMES)
        .map(|&(number, cluster)| line_of(number, sizes[number], cluster))
        .chain(rest)
        .collect()
}

fn of_standing(atlas: &Atlas) -> Option<String> {
    let level = &atlas.levels()[atlas.level() - 1];
    let Some(standing) = level.standing() else {
        let is_asked = (atlas.params().clusters, atlas.params().level) != (None, None);
        let is_found = !is_asked && level.clusters().iter().all(|own| !own.is_kept);
        return is_found.then(|| "  the rows cannot be told from one smooth cloud".to_owned());
    };
    let count =
        |standing| level.in_use().filter(|own| level.standing_of(own.1) == Some(standing)).count();
    let words = match standing {
        Standing::Apart => "stand apart",
        Standing::Touching => "touch, but the rows thin out between them",
        Standing::Continuum => "are cut from a continuum, with no gap between them",
    };
    if count(standing) == level.count() {
        return Some(format!("  they {words}"));
    }
    let kinds = [
        (Standing::Apart, "apart"),
        (Standing::Touching, "touching"),
        (Standing::Continuum, "from a continuum"),
    ];
    let counts = kinds
        .iter()
        .filter(|own| count(own.0) > 0)
        .map(|own| format!("{} {}", count(own.0), own.1));
    let edited = level.in_use().filter(|own| own.1.is_unmeasured).count();
    let counts = counts.chain(
        (edited > 0).then(|| format!("{edited} unmeasured, as your names or edits shape them")),
    );
    Some(format!("  on the whole they {words} ({})", Vec::from_iter(counts).join(", ")))
}

/// The flags that give broader and finer clusters.
pub(crate) fn other_levels(atlas: &Atlas) -> Option<String> {
    let (levels, shown) = (atlas.levels(), atlas.level());
    let offer = |(level, word): (usize, &str)| {
        let count =
            levels.get(level.checked_sub(1)?).map(ClusterLevel::count).filter(|&own| own > 1)?;
        Some(format!("--level {level} for {count} {word} clusters"))
    };
    let offers = Vec::from_iter(
        [(shown - 1, "broader"), (shown + 1, "finer")].into_iter().filter_map(offer),
    );
    (!offers.is_empty()).then(|| format!("Try {}", offers.join(", or ")))
}

/// Some of the scores, by their names and in words.
pub(crate) fn of_scores(scores: &[Score], wanted: &[(&str, &str)]) -> Option<String> {
    let figure = |(name, words): &(&str, &str)| {
        scores.iter().find(|own| own.name == *name).map(|own| format!("{words} {:.3}", own.value))
    };
    let found = Vec::from_iter(wanted.iter().filter_map(figure));
    (!found.is_empty()).then(|| found.join(", "))
}

/// A label is more likely wrong than right beyond this.
const DOUBTFUL: f64 = 0.5;
/// Up to one group of near-duplicates in so many rows is what chance gives.
const BY_CHANCE: usize = 250;

pub(crate) fn of_cleaning(analysis: &Analysis<'_>, cleaning: &Cleaning) -> Vec<String> {
    let (groups, mut lines) = (&cleaning.duplicates, Vec::new());
    if groups.iter().any(|own| own.spread == 0.0)
        || groups.len() * BY_CHANCE > analysis.input.rows()
    {
        let rows = counted(groups.iter().map(|own| own.rows.len()).sum(), "row");
        lines.push(format!(
            "{rows} are the same as another, or nearly, in {}",
            counted(groups.len(), "group")
        ));
    }
    let doubtful = cleaning.doubts.iter().flatten().filter(|own| own.doubt > DOUBTFUL).count();
    if let Some(first) = cleaning.confusions(&analysis.input).first().filter(|_| doubtful > 0) {
        let ([one, other], labels) =
            (first.labels.each_ref().map(|own| shortened(own, 40)), counted(doubtful, "label"));
        lines.push(format!("{labels} in doubt; most often confused are {one:?} and {other:?}"));
    }
    lines
}

fn of_novelty(tally: &Tally) -> Vec<String> {
    let mut sizes = tally.novel_groups.clone();
    sizes.sort_by(|a, b| b.cmp(a));
    let (novel, together) = (sizes.iter().sum::<usize>(), sizes.partition_point(|&size| size > 1));
    let share = 100.0 * novel as f64 / tally.used_rows as f64;
    let mut lines =
        vec![format!("{} ({share:.1}%), unlike any that were fitted", counted(novel, "novel row"))];
    if together > 0 {
        let (groups, alone) = (counted(together, "group"), sizes.len() - together);
        lines.push(format!(
            "  {groups} among them, by size: {}; {alone} alone",
            some_of(&sizes[..together])
        ));
    }
    let named = tally.named_groups().into_iter().filter(|found| !found.2.keywords.is_empty());
    lines.extend(
        named.take(SHOWN_CHANGES).map(|(number, size, group)| line_of(number, size, group)),
    );
    lines
}

fn of_shares(analysis: &Analysis<'_>, tally: &Tally, level: usize) -> Vec<String> {
    let changed = Share::changed(analysis, tally, level);
    let line = |share: &Share| {
        format!(
            "  {}: from {:.1}% to {:.1}%",
            titled(share.cluster, &analysis.clusters()[share.cluster]),
            100.0 * share.fitted,
            100.0 * share.new
        )
    };
    let heading =
        format!("{} changed in share by more than chance", counted(changed.len(), "cluster"));
    [heading].into_iter().chain(changed.iter().take(SHOWN_CHANGES).map(line)).collect()
}
