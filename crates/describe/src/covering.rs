//! Names that most texts of a group bear.
//!
//! A text bears a name if it has the words of one of its parts, in any form. Parts are picked one by
//! one, each by the texts that it adds times the logarithm of how much rarer it is elsewhere.

use std::cmp::Ordering;

use crate::names::MAX_PARTS;
use crate::rarity::{Counts, rarity, worth};
use crate::{Corpus, Naming};

const CANDIDATES: usize = 80;
/// What each further word adds to a part, since a phrase says more than its words.
const PER_WORD: f64 = 0.3;
/// A phrase stands for its words if so many of the texts that have them put them together.
const TOGETHER: f64 = 0.25;
/// The logarithm of how much more common a part must be in its group than elsewhere.
const LEAST_RARITY: f64 = 0.4;
/// Names are tried with these weights on rarity. Each part costs a name this share of its merit.
const POWERS: [f64; 5] = [0.5, 1.0, 1.5, 2.0, 3.0];
const PER_PART: f64 = 0.04;
/// A name holds for most texts, even for a reader who is strict about forms, from this share on.
const SAFE: f64 = 0.55;
/// Such a name takes parts until it holds for so many, if each adds so many.
const ENOUGH: f64 = 0.8;
const LEAST_ADDED: f64 = 0.1;
const SHORT: (usize, usize) = (3, 42);
/// One that does not takes smaller parts, and more.
const SMALLEST: f64 = 0.03;
const LONG: (usize, usize) = (4, 56);
/// And one that holds for few, the most.
const FEW: f64 = 0.42;
const LONGEST: (usize, usize) = (MAX_PARTS, 76);

/// Where a text is, seen from one group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Elsewhere,
    Sibling,
    Own,
}

struct Part {
    term: u32,
    shown: String,
    /// Of the group's texts.
    bearers: Vec<usize>,
    /// How many of all other texts bear it, and how many of the siblings'.
    beside: [u32; 2],
    worth: f64,
}

/// A name for a group of texts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Covering {
    /// Its parts.
    pub naming: Naming,
    /// The group's texts that bear the first one.
    pub bearers: Vec<usize>,
    /// The share of all other texts that do.
    pub elsewhere: f64,
}

/// The share of a group that bears one of some parts.
fn coverage(parts: &[&Part], texts: usize) -> f64 {
    let mut all = Vec::from_iter(parts.iter().flat_map(|own| &own.bearers));
    all.sort_unstable();
    all.dedup();
    all.len() as f64 / texts as f64
}

/// How far some parts together set a group apart.
fn worth_of(parts: &[&Part], share: f64, (own, family): (&Counts, &Counts), all: usize) -> f64 {
    let [others, siblings] = [0, 1].map(|side| parts.iter().map(|own| own.beside[side]).sum());
    worth(share, (others, all - own.texts), (siblings, family.texts - own.texts))
}

impl Corpus {
    fn part(&self, term: u32, sides: &[Side], counts: (&Counts, &Counts)) -> Part {
        let words = &self.terms[term as usize].words;
        let rarest =
            words.iter().map(|&word| &self.holders[word as usize]).min_by_key(|own| own.len());
        let has_all = |text: &usize| {
            words.len() == 1
                || words.iter().all(|word| self.texts[*text].binary_search(word).is_ok())
        };
        let mut part =
            Part { term, shown: self.shown(term), bearers: Vec::new(), beside: [0; 2], worth: 0.0 };
        for text in rarest.into_iter().flatten().map(|&text| text as usize).filter(has_all) {
            match sides[text] {
                Side::Own => part.bearers.push(text),
                Side::Sibling => part.beside = part.beside.map(|count| count + 1),
                Side::Elsewhere => part.beside[0] += 1,
            }
        }
        let (bearers, size) = (part.bearers.len() as f64, counts.0.texts);
        let share = bearers / size as f64;
        if rarity(share, (part.beside[0], self.texts.len() - size)) >= LEAST_RARITY
            && f64::from(counts.0.of_term[term as usize]) >= TOGETHER * bearers
        {
            part.worth = worth_of(&[&part], share, counts, self.texts.len());
        }
        part
    }

    /// With a higher `power`, rarity counts for more beside the texts that a part adds.
    fn pick<'a>(&self, candidates: &'a [Part], size: usize, power: f64) -> Vec<&'a Part> {
        let weigh = |own: &'a Part| {
            let words = self.terms[own.term as usize].words.len();
            (
                own,
                libm::pow(own.worth, power) * (1.0 + PER_WORD * (words - 1) as f64),
                own.bearers.clone(),
            )
        };
        let (mut open, mut chosen) =
            (Vec::from_iter(candidates.iter().map(weigh)), Vec::<&Part>::new());
        loop {
            let share = coverage(&chosen, size);
            let (least, (most, characters)) = match share {
                ..FEW => (SMALLEST, LONGEST),
                ..SAFE => (SMALLEST, LONG),
                _ => (LEAST_ADDED, SHORT),
            };
            let used: usize = chosen.iter().map(|own| own.shown.chars().count() + 2).sum();
            let fits = |(own, _, added): &&(&Part, f64, Vec<usize>)| {
                let is_short = used + own.shown.chars().count() <= characters;
                chosen.is_empty() || is_short && added.len() as f64 >= least * size as f64
            };
            let value = |own: &(&Part, f64, Vec<usize>)| own.1 * own.2.len() as f64;
            let best = open.iter().rev().filter(fits).max_by(|a, b| value(a).total_cmp(&value(b)));
            let Some(&(best, ..)) = best.filter(|_| share < ENOUGH && chosen.len() < most) else {
                return chosen;
            };
            chosen.push(best);
            open.retain(|own| !self.restates(best.term, own.0.term));
            open.iter_mut()
                .for_each(|own| own.2.retain(|text| best.bearers.binary_search(text).is_err()));
        }
    }

    /// `ranked` are the group's terms, the best first. Its `keywords` follow the name, in case it needs more.
    pub(crate) fn cover(
        &self,
        (ranked, keywords): (&[u32], &[u32]),
        sides: &[Side],
        counts: (&Counts, &Counts),
    ) -> Covering {
        let (part, size) = (|&term: &u32| self.part(term, sides, counts), counts.0.texts);
        let candidates =
            Vec::from_iter(ranked.iter().take(CANDIDATES).map(part).filter(|own| own.worth > 0.0));
        // Of the names that are true enough the most telling wins, and else the truest.
        let merit = |parts: &Vec<&Part>| {
            let share = coverage(parts, size);
            let telling = share.min(ENOUGH) * worth_of(parts, share, counts, self.texts.len());
            (share.min(SAFE), telling * (1.0 - PER_PART * parts.len() as f64))
        };
        let names = POWERS.iter().rev().map(|&power| self.pick(&candidates, size, power));
        let best = names.max_by(|a, b| merit(a).partial_cmp(&merit(b)).unwrap_or(Ordering::Equal));
        let (mut parts, spare) =
            (best.unwrap_or_default(), Vec::from_iter(keywords.iter().map(part)));
        // A lone word that more texts have elsewhere says too little, so it gets company.
        let is_vague = |own: &Part| {
            self.terms[own.term as usize].words.len() == 1
                && own.beside[0] as usize > own.bearers.len()
        };
        if matches!(parts[..], [only] if is_vague(only)) {
            let is_common = |own: &&Part| own.bearers.len() as f64 >= LEAST_ADDED * size as f64;
            for own in candidates.iter().filter(is_common) {
                let words = self.full_words(own.term);
                let repeats =
                    |old: &&Part| self.full_words(old.term).iter().any(|word| words.contains(word));
                if parts.len() < SHORT.0 && !parts.iter().any(repeats) {
                    parts.push(own);
                }
            }
        }
        let length = parts.len().max(1);
        for own in &spare {
            if parts.len() < MAX_PARTS && parts.iter().all(|old| !self.restates(old.term, own.term))
            {
                parts.push(own);
            }
        }
        let Some(first) = parts.first() else { return Covering::default() };
        let shares = (1..=parts.len()).map(|count| coverage(&parts[..count], size));
        Covering {
            bearers: first.bearers.clone(),
            elsewhere: f64::from(first.beside[0]) / (self.texts.len() - size).max(1) as f64,
            naming: Naming {
                parts: parts.iter().map(|own| own.shown.clone()).zip(shares).collect(),
                length,
                is_list: true,
            },
        }
    }

    /// Whether one of two terms has all the words of the other.
    fn restates(&self, one: u32, other: u32) -> bool {
        let [one, other] = [one, other].map(|term| self.full_words(term));
        one.iter().all(|word| other.contains(word)) || other.iter().all(|word| one.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use crate::{Corpus, distinct_names};

    /// Each group has so many texts on each of its topics.
    fn names(groups: &[&[(&str, usize)]], barred: &[&str]) -> Vec<(String, f64)> {
        let frames =
            ["What is it about the {}?", "I have a {}, and so on", "Why is there no end of my {}"];
        let (mut texts, mut members) = (Vec::new(), Vec::new());
        for topics in groups {
            let first = texts.len();
            for &(topic, count) in *topics {
                texts.extend((0..count).map(|own| frames[own % 3].replace("{}", topic)));
            }
            members.push(Vec::from_iter(first..texts.len()));
        }
        let corpus = Corpus::in_context(&texts, &[], barred, &Unobserved).unwrap();
        let found = corpus.describe(&members, &vec![0; groups.len()]);
        distinct_names(found.into_iter().map(|own| own.1.naming).collect())
            .into_iter()
            .flatten()
            .collect()
    }

    #[test]
    fn a_striking_phrase_of_a_few_does_not_name_the_many() {
        let mixed: &[_] =
            &[("direct debit payment", 15), ("refund", 45), ("lost card", 30), ("zebra", 10)];
        let found = names(&[mixed, &[("exchange rate", 200)], &[("new card", 100)]], &[]);
        assert_eq!(found[0], ("refund, lost card, direct debit payment".into(), 0.9));
        assert_eq!(found[1], ("exchange rate".into(), 1.0));
    }

    #[test]
    fn a_group_with_no_common_words_lists_its_largest_parts() {
        let topics = "apple river stone cloud tiger piano lemon chair train glass horse".split(' ');
        let broad = Vec::from_iter(topics.zip([12, 11, 10, 9, 9, 9, 8, 8, 8, 8, 8]));
        let found = names(&[&broad, &[("exchange rate", 200)]], &[]);
        assert_eq!(found[0], ("apple, river, stone, cloud…".into(), 0.42));
    }

    #[test]
    fn barred_words_are_gone_in_every_form() {
        let found = names(&[&[("Acme refunds", 30)], &[("stolen cards", 30)]], &["ACME", "card"]);
        assert_eq!([&found[0].0, &found[1].0], ["refunds", "stolen"]);
    }
}
