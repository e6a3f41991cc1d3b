//! The terms that set a group of texts apart.
//!
//! It is a class-based TF-IDF. A word scores the share of the group's texts that have it, times the
//! logarithm of how much rarer it is in all other texts and, at half the weight, in the group's siblings.

use numeric::indices::{count, members};

use crate::covering::Side;
use crate::rarity::{Counts, worth};
use crate::{Corpus, Covering};

const KEYWORDS: usize = 8;
const CANDIDATES: usize = 400;
/// A keyword with less of the first one's score is an accident.
const LEAST_SCORE: f64 = 0.04;
/// Keywords are joined if the phrase has this share of the rarest one's texts, as that has of the others',
/// and if each has this share of the first one's score.
const TOGETHER: f64 = 0.15;
const EVEN: f64 = 0.25;

/// A word or a phrase.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyword {
    /// As it is most often written.
    pub text: String,
    /// Its words, but for empty ones.
    pub words: usize,
    /// Higher is more telling.
    pub score: f64,
}

impl Corpus {
    /// Each group's keywords, the most telling first, no two of which share a word. A group lists texts
    /// by their places, and groups with the same parent are also told apart from one another.
    pub fn keywords(&self, groups: &[Vec<usize>], parents: &[usize]) -> Vec<Vec<Keyword>> {
        self.describe(groups, parents).into_iter().map(|own| own.0).collect()
    }

    /// Like [`keywords`](Self::keywords), with a name for each group.
    pub fn describe(
        &self,
        groups: &[Vec<usize>],
        parents: &[usize],
    ) -> Vec<(Vec<Keyword>, Covering)> {
        let blank = || Counts { of_term: vec![0; self.terms.len()], met: Vec::new(), texts: 0 };
        let (mut own, mut family) = (blank(), blank());
        let mut found = vec![Default::default(); groups.len()];
        let mut sides = vec![Side::Elsewhere; self.texts.len()];
        for siblings in members(count(parents), parents.iter().copied()) {
            let all = siblings.iter().flat_map(|&group| &groups[group]);
            family.recount(self, all.clone());
            all.clone().for_each(|&text| sides[text] = Side::Sibling);
            for &group in &siblings {
                own.recount(self, groups[group].iter());
                groups[group].iter().for_each(|&text| sides[text] = Side::Own);
                found[group] = self.choose(&own, &family, &sides);
                groups[group].iter().for_each(|&text| sides[text] = Side::Sibling);
            }
            all.for_each(|&text| sides[text] = Side::Elsewhere);
        }
        found
    }

    fn choose(&self, own: &Counts, family: &Counts, sides: &[Side]) -> (Vec<Keyword>, Covering) {
        let share = |term: u32| f64::from(own.of_term[term as usize]) / own.texts as f64;
        let score = |term: u32| {
            let beside =
                |count: u32, texts: usize| (count - own.of_term[term as usize], texts - own.texts);
            let others = beside(self.terms[term as usize].texts, self.texts.len());
            share(term)
                * worth(share(term), others, beside(family.of_term[term as usize], family.texts))
        };
        // A phrase brings all its words, but loses for the texts that have them apart.
        let gain = |&term: &u32| {
            let words = &self.terms[term as usize].words;
            let best = words
                .iter()
                .copied()
                .max_by(|&a, &b| score(a).total_cmp(&score(b)))
                .unwrap_or(term);
            let together = |word: u32| (share(term) / (share(word) * share(best)).sqrt()).sqrt();
            (words.iter().map(|&word| score(word) * together(word)).sum::<f64>(), term)
        };
        let least = if own.texts < 4 { 1 } else { 2 };
        let is_candidate = |&&term: &&u32| {
            self.terms[term as usize].stands_alone
                && own.of_term[term as usize] >= least
                && score(term) > 0.0
        };
        let mut ranked = Vec::from_iter(own.met.iter().filter(is_candidate).map(gain));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let floor = ranked.first().map_or(0.0, |first| LEAST_SCORE * first.0);
        let mut chosen = Vec::<(f64, u32)>::new();
        for &(score, term) in ranked.iter().take(CANDIDATES).take_while(|found| found.0 > floor) {
            let repeats = |&(_, old): &(f64, u32)| {
                self.full_words(old).iter().any(|word| self.full_words(term).contains(word))
                    || is_near_repeat(&self.shown(old), &self.shown(term))
            };
            if chosen.len() < KEYWORDS && !chosen.iter().any(repeats) {
                chosen.push((score, term));
            }
        }
        self.join_leaders(&mut chosen, own);
        let terms = [&ranked, &chosen].map(|all| Vec::from_iter(all.iter().map(|own| own.1)));
        let covering = self.cover((&terms[0], &terms[1]), sides, (own, family));
        let keyword = |(score, term): (f64, u32)| Keyword {
            text: self.shown(term),
            words: self.terms[term as usize].words.len(),
            score,
        };
        (chosen.into_iter().map(keyword).collect(), covering)
    }

    /// A term's words but for particles, rising.
    pub(crate) fn full_words(&self, term: u32) -> Vec<u32> {
        let mut words = self.terms[term as usize].words.clone();
        words.retain(|&word| self.terms[word as usize].stands_alone);
        words.sort_unstable();
        words
    }

    /// Makes one phrase of the first keywords if enough texts do: "verify my identity" reads better than
    /// "identity, verify".
    fn join_leaders(&self, chosen: &mut Vec<(f64, u32)>, own: &Counts) {
        let count = |term: u32| own.of_term[term as usize];
        for leaders in [&[0, 1, 2][..], &[0, 1], &[0, 2], &[1, 2]] {
            let Some(parts) =
                Option::<Vec<_>>::from_iter(leaders.iter().map(|&at| chosen.get(at).copied()))
            else {
                continue;
            };
            let mut words = Vec::from_iter(parts.iter().flat_map(|part| self.full_words(part.1)));
            words.sort_unstable();
            let rarest = parts.iter().map(|part| count(part.1)).min().unwrap_or(0);
            let is_it = |&term: &u32| {
                f64::from(count(term)) >= (TOGETHER * f64::from(rarest)).max(3.0)
                    && self.full_words(term) == words
            };
            let is_even = parts.iter().all(|part| {
                part.0 >= EVEN * parts[0].0
                    && f64::from(rarest) >= TOGETHER * f64::from(count(part.1))
            });
            let phrase =
                own.met.iter().copied().filter(is_it).max_by_key(|&term| (count(term), term));
            if let Some(phrase) = phrase.filter(|_| is_even) {
                chosen[leaders[0]].1 = phrase;
                chosen.retain(|kept| !parts[1..].contains(kept));
                return;
            }
        }
    }
}

/// Whether two words differ only in their ends, which tells forms of one where no stemmer does.
fn is_near_repeat(first: &str, second: &str) -> bool {
    let (first, second) = (first.to_lowercase(), second.to_lowercase());
    first.split(' ').any(|a| {
        second.split(' ').any(|b| {
            let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
            shared >= 4
                && shared + 1 >= a.chars().count().min(b.chars().count())
                && a.chars().count().max(b.chars().count()) <= shared + 3
        })
    })
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;

    /// Each group has each frame around each of its topics.
    fn keywords(frames: &[&str], topics: &[&[&str]], parents: &[usize]) -> Vec<String> {
        let (mut texts, mut groups) = (Vec::new(), Vec::new());
        for own in topics {
            let first = texts.len();
            texts.extend(
                own.iter()
                    .flat_map(|topic| frames.iter().map(move |frame| frame.replace("{}", topic))),
            );
            groups.push(Vec::from_iter(first..texts.len()));
        }
        let joined = |found: Vec<Keyword>| {
            Vec::from_iter(found.into_iter().map(|keyword| keyword.text)).join(", ")
        };
        Corpus::new(&texts, &Unobserved)
            .unwrap()
            .keywords(&groups, parents)
            .into_iter()
            .map(joined)
            .collect()
    }

    #[test]
    fn phrases_are_whole_and_forms_of_a_word_count_once() {
        let frames =
            ["How do I {} in the app?", "I can’t {}, and it is urgent", "Please {} for me"];
        let topics: [&[&str]; 3] = [
            &["change my PIN", "change my PIN", "changed the PINs"],
            &["top up", "top-up"],
            &["get a refund", "be refunded"],
        ];
        assert_eq!(keywords(&frames, &topics, &[0; 3]), ["change my PIN", "top up", "refund"]);
    }

    #[test]
    fn a_name_keeps_its_negation_and_is_not_taken_over_by_a_few() {
        let frames = ["Why is it that my {}?", "I see that the {}", "What if a {}, and so on"];
        let broken: &[&str] = &["card isn't working", "card isn't working", "card is not working"];
        let mut cards = vec!["loan"; 12];
        cards.push("new loan in China");
        let found = keywords(&frames, &[broken, &cards, &["rate"]], &[0; 3]);
        assert_eq!(found[0], "card isn't working");
        assert!(found[1].starts_with("loan, "), "{}", found[1]);
    }

    #[test]
    fn siblings_lead_with_what_parts_them() {
        let frames = ["my {} is the matter", "it is about a {} of mine", "{} and so on"];
        let mut topics: Vec<&[&str]> = vec![
            &["card. stolen", "card. stolen", "card"],
            &["card. expired", "card. expired", "card"],
        ];
        topics.extend([&["loan"][..]; 200]);
        let parents = Vec::from_iter((0..202).map(|group| usize::from(group > 1)));
        assert_eq!(keywords(&frames, &topics, &parents)[..2], ["stolen, card", "expired, card"]);
    }

    #[test]
    fn other_languages_lose_their_empty_words_too() {
        let german = [
            "Wo ist meine {}?",
            "Ich habe die {} nicht und bin in Sorge",
            "Das ist eine {} von mir",
        ];
        assert_eq!(
            keywords(&german, &[&["Karte", "Karte", "Karten"], &["Überweisung"]], &[0, 0]),
            ["Karte", "Überweisung"]
        );
        let chinese = ["我的{}在哪里", "请问{}怎么办", "这是关于{}的问题吗"];
        assert_eq!(keywords(&chinese, &[&["信用卡"], &["汇率"]], &[0, 0]), ["信用卡", "汇率"]);
        let japanese = ["{}はどこですか", "{}について教えてください", "私の{}がありません"];
        assert_eq!(
            keywords(&japanese, &[&["パスワード"], &["請求書"]], &[0, 0]),
            ["パスワード", "請求書"]
        );
    }
}
