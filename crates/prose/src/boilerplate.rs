//! Passages that many texts share word for word, such as greetings, signatures and disclaimers.
//!
//! Such a passage may also be all that a text is about. So the fewer texts share it, the more words a
//! text must have left for the passage to be left out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::words::words;

/// A passage is so many words of a sentence, or a whole shorter one. A word alone may be an item of a list, and is none.
const PASSAGE_WORDS: usize = 6;
/// Fewer texts share a passage by chance.
const LEAST_TEXTS: usize = 5;
/// A passage is left out if its share of the texts, in percent, times the words that remain reaches this:
/// one word for a passage in every second text, and 50 for one in a hundred.
const DISPENSABLE: usize = 50;
const MOST_PASSAGES: usize = 3000;

/// Each passage's checksum, with the percentage of texts that have it. Their words are not kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Boilerplate(BTreeMap<u32, u8>);

/// Ten hexadecimal digits for each passage.
impl From<Boilerplate> for String {
    fn from(own: Boilerplate) -> Self {
        own.0.iter().map(|(sum, percent)| format!("{sum:08x}{percent:02x}")).collect()
    }
}

impl TryFrom<String> for Boilerplate {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        let entry = |at: usize| {
            let both = u64::from_str_radix(digits.get(at..at + 10)?, 16).ok()?;
            Some(((both >> 8) as u32, both as u8))
        };
        let entries = (0..digits.len()).step_by(10).map(entry).collect::<Option<_>>();
        entries.map(Self).ok_or("the list of shared passages is damaged")
    }
}

/// Each passage's checksum and words. Case, marks and digits make no difference.
fn passages(text: &str, words: &[(Range<usize>, bool)]) -> Vec<(u32, Range<usize>)> {
    let plain = |word: &str| word.replace(char::is_numeric, "").to_lowercase();
    let sums = Vec::from_iter(
        words
            .iter()
            .map(|word| crc32fast::hash(plain(&text[word.0.clone()]).as_bytes()).to_be_bytes()),
    );
    let (mut passages, mut first) = (Vec::new(), 0);
    for sentence in words.chunk_by(|_, next| !next.1) {
        let length = sentence.len().min(PASSAGE_WORDS);
        for start in (first..=first + sentence.len() - length).filter(|_| length > 1) {
            passages.push((
                crc32fast::hash(sums[start..start + length].as_flattened()),
                start..start + length,
            ));
        }
        first += sentence.len();
    }
    passages
}

impl Boilerplate {
    /// From texts that all differ.
    pub(crate) fn of(texts: &[&str]) -> Self {
        let mut counts = HashMap::<u32, usize>::default();
        for text in texts {
            let mut own = Vec::from_iter(passages(text, &words(text)).into_iter().map(|own| own.0));
            own.sort_unstable();
            own.dedup();
            own.into_iter().for_each(|sum| *counts.entry(sum).or_default() += 1);
        }
        let least = LEAST_TEXTS.max(texts.len().div_ceil(100));
        let mut shared = Vec::from_iter(counts.into_iter().filter(|own| own.1 >= least));
        shared.sort_unstable_by_key(|&(sum, count)| (std::cmp::Reverse(count), sum));
        shared.truncate(MOST_PASSAGES);
        Self(
            shared
                .into_iter()
                .map(|(sum, count)| (sum, (100 * count / texts.len()) as u8))
                .collect(),
        )
    }

    pub(crate) fn left_out_of<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.0.is_empty() {
            return text.into();
        }
        let words = words(text);
        let mut shares = vec![0; words.len()];
        for (sum, span) in passages(text, &words) {
            let percent = self.0.get(&sum).copied().unwrap_or(0);
            shares[span].iter_mut().for_each(|share| *share = percent.max(*share));
        }
        let mut rising = shares.clone();
        rising.sort_unstable();
        let is_dispensable = |&share: &u8| {
            usize::from(share) * rising.partition_point(|&other| other < share) >= DISPENSABLE
        };
        let Some(limit) = rising.iter().copied().find(is_dispensable) else { return text.into() };
        // A word takes along the marks that follow it.
        let ends = words.iter().skip(1).map(|word| word.0.start).chain([text.len()]);
        let kept = words.iter().zip(ends).zip(shares).filter(|own| own.1 < limit);
        kept.map(|((word, end), _)| &text[word.0.start..end]).collect::<String>().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(number: usize) -> String {
        [number % 26, number / 26].map(|letter| char::from(b'a' + letter as u8)).iter().collect()
    }

    fn learnt(text: impl Fn(usize) -> String) -> (Boilerplate, Vec<String>) {
        let texts = Vec::from_iter((0..200).map(text));
        (Boilerplate::of(&Vec::from_iter(texts.iter().map(String::as_str))), texts)
    }

    #[test]
    fn an_opening_goes_whatever_its_numbers_and_its_punctuation() {
        for opening in
            ["Welcome to call {}. All lines are muted.", "welcome to call {} all lines are muted"]
        {
            let (shared, texts) = learnt(|row| {
                format!("{} {} matters", opening.replace("{}", &row.to_string()), word(row))
            });
            assert_eq!(shared.left_out_of(&texts[27]), "bb matters");
            assert_eq!(Boilerplate::try_from(String::from(shared.clone())), Ok(shared));
        }
        let (shared, texts) = learnt(|row| format!("欢迎致电客服中心。{}", word(row)));
        assert_eq!(shared.left_out_of(&texts[0]), "aa");
    }

    #[test]
    fn a_shared_sentence_stays_where_little_else_is_said() {
        let (shared, texts) = learnt(|row| {
            format!("Dear team.\nMy {} is broken.\nI am {}.", word(row % 20), word(row))
        });
        assert_eq!(shared.left_out_of(&texts[21]), "My ba is broken.\nI am va.");
        assert_eq!(shared.left_out_of("Dear team."), "Dear team.");
    }
}
