//! Names that most texts of a group bear.
//!
//! A text bears a name if it has the words of one of its parts, in any form. Parts are picked one by
//! one, each by the texts that it adds times the logarithm of how much rarer it is elsewhere.

use crate::keywords::{Counts, rarity, worth};
use crate::names::{MAX_PARTS, MOST_ROWS};
use crate::{Corpus, Naming};

const CANDIDATES: usize = 80;
/// What each further word adds to a part, since a phrase says more than its words.
const PER_WORD: f64 = 0.3;
/// A phrase stands for its words if so many of the texts that have them put them together.
const TOGETHER: f64 = 0.25;
/// The logarithm of how much more common a part must be in its group than elsewhere.
const LEAST_RARITY: f64 = 0.4;
/// A name that holds for most texts takes parts until it holds for so many, if each adds so many.
const ENOUGH: f64 = 0.8;
const LEAST_ADDED: f64 = 0.1;
const SHORT: (usize, usize) = (3, 42);
/// One that does not takes smaller parts, and more.
const SMALLEST: f64 = 0.03;
const LONG: (usize, usize) = (4, 56);

/// Where a text is, seen from one group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Elsewhere,
    Sibling,
    Own,
}

struct Part {
    term: u32,
    /// Of the group's texts.
    bearers: Vec<usize>,
    /// The share of all others.
    elsewhere: f64,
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

impl Corpus {
    fn part(&self, term: u32, sides: &[Side], (own, family): (&Counts, &Counts)) -> Part {
        let words = &self.terms[term as usize].words;
        let rarest =
            words.iter().map(|&word| &self.holders[word as usize]).min_by_key(|own| own.len());
        let has_all = |text: &usize| {
            words.len() == 1
                || words.iter().all(|word| self.texts[*text].binary_search(word).is_ok())
        };
        let (mut bearers, mut others, mut siblings) = (Vec::new(), 0, 0);
        for text in rarest.into_iter().flatten().map(|&text| text as usize).filter(has_all) {
            match sides[text] {
                Side::Own => bearers.push(text),
                side => {
                    (others, siblings) = (others + 1, siblings + u32::from(side == Side::Sibling))
                }
            }
        }
        let share = bearers.len() as f64 / own.texts as f64;
        let (others, siblings) =
            ((others, self.texts.len() - own.texts), (siblings, family.texts - own.texts));
        let length = 1.0 + PER_WORD * (words.len() - 1) as f64;
        let together = f64::from(own.of_term[term as usize]);
        let is_fit =
            rarity(share, others) >= LEAST_RARITY && together >= TOGETHER * bearers.len() as f64;
        Part {
            term,
            bearers,
            elsewhere: f64::from(others.0) / others.1.max(1) as f64,
            worth: if is_fit { length * worth(share, others, siblings) } else { 0.0 },
        }
    }

    /// `ranked` are the group's terms, the best first. Its `keywords` follow the name, in case it needs more.
    pub(crate) fn cover(
        &self,
        (ranked, keywords): (&[u32], &[u32]),
        sides: &[Side],
        counts: (&Counts, &Counts),
    ) -> Covering {
        let part = |&term: &u32| self.part(term, sides, counts);
        let mut open = Vec::from_iter(ranked.iter().take(CANDIDATES).map(part));
        open.retain(|own| own.worth > 0.0);
        let (size, mut found) = (counts.0.texts as f64, Covering::default());
        let (mut covered, mut spare) = (Vec::new(), keywords.to_vec());
        while found.naming.parts.len() < MAX_PARTS {
            let added = |own: &Part| {
                own.bearers.iter().filter(|text| covered.binary_search(*text).is_err()).count()
                    as f64
                    / size
            };
            let (parts, share) = (&found.naming.parts, covered.len() as f64 / size);
            let (least, (most, characters)) =
                if share < MOST_ROWS { (SMALLEST, LONG) } else { (LEAST_ADDED, SHORT) };
            let used: usize = parts.iter().map(|own| own.0.chars().count() + 2).sum();
            let fits = |own: &(f64, &Part)| {
                parts.is_empty()
                    || own.0 >= least && used + self.shown(own.1.term).chars().count() <= characters
            };
            let is_open =
                found.naming.length == parts.len() && parts.len() < most && share < ENOUGH;
            let scored =
                open.iter().rev().filter(|_| is_open).map(|own| (added(own), own)).filter(fits);
            let best = scored.max_by(|a, b| (a.0 * a.1.worth).total_cmp(&(b.0 * b.1.worth)));
            let Some(term) = best.map(|own| own.1.term).or(spare.first().copied()) else { break };
            found.naming.length += usize::from(best.is_some());

            let Part { bearers, elsewhere, .. } = part(&term);
            covered.extend(&bearers);
            covered.sort_unstable();
            covered.dedup();
            if found.naming.parts.is_empty() {
                (found.bearers, found.elsewhere) = (bearers, elsewhere);
            }
            found.naming.parts.push((self.shown(term), covered.len() as f64 / size));
            open.retain(|own| !self.restates(term, own.term));
            spare.retain(|&own| !self.restates(term, own));
        }
        (found.naming.is_list, found.naming.length) = (true, found.naming.length.max(1));
        found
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
