//! Words for groups of rows: keywords, a name and examples.

use data::shortest;
use describe::{Covering, LEAST_RECALL, Naming, Telling, distinct_names};
use numeric::parallel;

use crate::conditions::is_predicate;
use crate::input::Input;
use crate::row_texts::{EXAMPLES, Prose};
use crate::segments::{LARGE_DIFFERENCE, Rule, Segment, Segments};
use crate::traits::Trait;
use crate::wording::shortened;

const GENES_IN_NAME: usize = 3;
/// So many rows show where a name belongs, and which cells have a name's genes.
const BEARERS: usize = 200;
const CELLS: usize = 500;

/// One group, as far as it is known before it has words.
pub(crate) struct Group<'a> {
    /// Of the used rows.
    pub(crate) rows: Vec<usize>,
    pub(crate) parent: usize,
    pub(crate) telling: &'a [Telling],
    pub(crate) examples: &'a [String],
}

/// A mean, with the digits that show its difference.
fn figure(found: &Telling) -> String {
    let gap = (found.mean - found.mean_elsewhere)
        .abs()
        .max(found.mean.abs() * if found.is_middle { 1.0 } else { 1e-9 });
    let digits = (libm::log10(found.mean.abs() / gap).ceil().max(0.0) + 2.0).min(12.0) as usize;
    let mean = if found.mean.abs() < 1e-5 * gap { 0.0 } else { found.mean };
    shortest(format!("{mean:.digits$e}").parse().unwrap_or(mean))
}

/// A telling column with its value.
fn keyword(found: &Telling, traits: &[Trait]) -> String {
    let own = &traits[found.column];
    // Only all rows are 100%.
    let percent =
        |share: f64| if share > 1.0 - 1e-5 { 100.0 } else { (100.0 * share).round().min(99.0) };
    if own.is_flag && is_predicate(own.name()) {
        let (word, share) =
            if found.difference > 0.0 { ("", found.mean) } else { ("not ", 1.0 - found.mean) };
        // A flag that most rows lack may still be more common than elsewhere.
        let often = if share < 0.5 { "often " } else { "" };
        return format!("{often}{word}{} ({}%)", shortened(own.name(), 40), percent(share));
    } else if own.is_flag {
        let (value, share) =
            if found.difference > 0.0 { (1, found.mean) } else { (0, 1.0 - found.mean) };
        return format!("{} ({}%)", titled(own, &format!(" {value}")), percent(share));
    }
    let Some(category) = own.category() else {
        let side = if found.is_middle {
            "medium"
        } else if found.difference > 0.0 {
            "high"
        } else {
            "low"
        };
        return format!("{side} {} ({})", titled(own, ""), figure(found));
    };
    format!("{}: {} ({}%)", own.name(), shortened(category, 40), percent(found.mean))
}

fn titled(own: &Trait, rest: &str) -> String {
    let kind = if own.name().parse::<u64>().is_ok() { "column " } else { "" };
    format!("{kind}{}{rest}", shortened(own.name(), 40))
}

fn thinned(rows: &[usize], most: usize) -> Vec<usize> {
    numeric::Rng::new(0).sample(rows.len(), most).into_iter().map(|own| rows[own]).collect()
}

/// What is said of a group.
#[derive(Default)]
pub(crate) struct Words {
    /// With its coverage, if anything can be said.
    pub(crate) name: Option<(String, f64)>,
    pub(crate) keywords: Vec<String>,
    pub(crate) rule: Option<Rule>,
    /// Some used rows that bear the name.
    pub(crate) bearers: Vec<usize>,
}

/// All that groups can be named by.
pub(crate) struct Sources<'a> {
    pub(crate) input: &'a Input<'a>,
    pub(crate) traits: &'a [Trait],
    pub(crate) prose: &'a Prose<'a>,
    pub(crate) segments: &'a Segments,
}

impl Sources<'_> {
    /// A cell bears the name if it expresses one of its genes.
    fn by_genes(&self, group: &Group<'_>) -> Option<Segment> {
        let traits = Vec::from_iter(group.telling.iter().map(|found| &self.traits[found.column]));
        let genes = Option::<Vec<_>>::from_iter(traits.iter().map(|own| own.gene()))
            .filter(|own| !own.is_empty())?;
        let (cells, mut found) = (thinned(&group.rows, CELLS), Segment::default());
        let expression = self.input.expression(&cells, &genes);
        let firsts =
            Vec::from_iter(expression.iter_rows().map(|row| row.iter().position(|&own| own > 0.0)));
        for (place, own) in traits.into_iter().enumerate() {
            let count = firsts.iter().flatten().filter(|&&first| first <= place).count();
            found.naming.parts.push((titled(own, ""), count as f64 / cells.len() as f64));
        }
        found.naming.length = GENES_IN_NAME;
        found.bearers =
            cells.into_iter().zip(firsts).filter(|own| own.1 == Some(0)).map(|own| own.0).collect();
        Some(found)
    }

    /// Texts name a group, unless it was found on columns whose names mean something. They then come second.
    fn name_one(
        &self,
        group: &Group<'_>,
        (keywords, texts): (Vec<String>, Covering),
    ) -> (Segment, Vec<String>) {
        let (source, traits) = (self.input.source, self.traits);
        if let Some(found) = self.by_genes(group) {
            let keywords = found.naming.parts.iter().map(|own| own.0.clone()).collect();
            return (found, keywords);
        }
        let is_table =
            traits.iter().any(|own| own.is_clustered() && own.name().parse::<u64>().is_err());
        if !is_table && !keywords.is_empty() {
            return (
                Segment { naming: texts.naming, bearers: texts.bearers, rule: None },
                keywords,
            );
        }
        let are_words = |name: &str| name.starts_with("word") || name.starts_with("vocab");
        if self.prose.is_empty() && source.ids.as_ref().is_some_and(|ids| are_words(&ids.name)) {
            let parts = group.examples.iter().map(|own| (own.clone(), f64::NAN)).collect();
            let naming = Naming { parts, length: EXAMPLES, is_list: false };
            return (Segment { naming, ..Segment::default() }, group.examples.to_vec());
        }
        let mut found = self.segments.describe(&group.rows);
        let mut all = Vec::from_iter(group.telling.iter().map(|own| keyword(own, traits)));
        if let Some((phrase, share)) = texts.naming.parts.first().cloned()
            && share - texts.elsewhere >= LARGE_DIFFERENCE
        {
            // Both hold for at least so many.
            let both = found.naming.chosen().last().map_or(1.0, |own| own.1) + share - 1.0;
            if both >= LEAST_RECALL {
                found.naming.parts.truncate(found.naming.length);
                found.naming.parts.push((phrase, both));
                found.naming.length += 1;
            }
            all.extend(keywords);
        }
        (found, all)
    }

    pub(crate) fn name(&self, groups: &[Group<'_>]) -> Vec<Words> {
        let (rows, parents): (Vec<_>, Vec<_>) =
            groups.iter().map(|own| (&own.rows[..], own.parent)).unzip();
        let of_texts = self.prose.describe(&rows, &parents);
        let found = parallel::map_blocks(groups.len(), 1, |group| {
            let (keywords, covering) = of_texts[group.start].clone();
            let keywords = keywords.into_iter().map(|own| own.text).collect();
            self.name_one(&groups[group.start], (keywords, covering))
        });
        let names = distinct_names(found.iter().map(|own| own.0.naming.clone()).collect());
        let words = |((own, keywords), name): ((Segment, _), _)| Words {
            name,
            keywords,
            rule: own.rule,
            bearers: thinned(&own.bearers, BEARERS),
        };
        found.into_iter().zip(names).map(words).collect()
    }
}
