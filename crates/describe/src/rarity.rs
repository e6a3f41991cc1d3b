//! How much more common a term is in a group of texts than beside it.

use crate::Corpus;

/// Added to each share, so that a word which occurs nowhere else does not score without bound.
const RARE: f64 = 0.004;

/// How many texts of some groups have each term.
pub(crate) struct Counts {
    pub(crate) of_term: Vec<u32>,
    pub(crate) met: Vec<u32>,
    pub(crate) texts: usize,
}

/// The logarithm of how much larger a share is than that of so many among so many other texts.
pub(crate) fn rarity(share: f64, (count, texts): (u32, usize)) -> f64 {
    libm::log((share + RARE) / (f64::from(count) / texts.max(1) as f64 + RARE))
}

/// How far a share sets a group apart from all other texts, and from its siblings.
pub(crate) fn worth(share: f64, others: (u32, usize), siblings: (u32, usize)) -> f64 {
    let siblings = if siblings.1 > 0 { siblings } else { others };
    rarity(share, others) + 0.5 * rarity(share, siblings).max(0.0)
}

impl Counts {
    pub(crate) fn recount<'a>(&mut self, corpus: &Corpus, texts: impl Iterator<Item = &'a usize>) {
        self.met.drain(..).for_each(|term| self.of_term[term as usize] = 0);
        self.texts = 0;
        for &text in texts {
            self.texts += 1;
            for &term in &corpus.texts[text] {
                self.met.extend((self.of_term[term as usize] == 0).then_some(term));
                self.of_term[term as usize] += 1;
            }
        }
    }
}
