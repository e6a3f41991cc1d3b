//! Texts to words, and which words say nothing.

use std::collections::BTreeSet;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// The start of a text says what it is about.
const MAX_CHARACTERS: usize = 1500;
/// A language is there if its empty words are this share of all words, and so many different ones.
const LEAST_SHARE: f64 = 0.03;
const LEAST_KINDS: usize = 5;
/// They mean something after another word, as in "top up".
const PARTICLES: [&str; 4] = ["up", "off", "out", "down"];
/// They turn a phrase round, as in "not working".
const NEGATIONS: [&str; 10] =
    ["not", "no", "nicht", "kein", "keine", "pas", "non", "não", "niet", "не"];
/// Words of asking and of courtesy, which the English list lacks.
const FILLERS: &str = "would could please tell know want need like get got let may might must also i'm i've i'd i'll what's \
    whats there's that's let's us thanks thank hi hello hey im dont cant much many one go going able way something anything really possible maybe think try tried trying help how's when's where's who's \
    ago still yet already actually ever even else";
/// A phrase across one of these is a scrap of a question, such as "gas does my car".
const CLAUSE_WORDS: [&str; 14] = [
    "i", "you", "we", "do", "does", "did", "can", "could", "should", "will", "would", "but", "if",
    "that",
];
/// After "how" they make one word with it.
const MEASURES: [&str; 4] = ["long", "old", "often", "far"];
const STEMMERS: [(&str, Algorithm); 16] = [
    ("ar", Algorithm::Arabic),
    ("da", Algorithm::Danish),
    ("de", Algorithm::German),
    ("el", Algorithm::Greek),
    ("en", Algorithm::English),
    ("es", Algorithm::Spanish),
    ("fi", Algorithm::Finnish),
    ("fr", Algorithm::French),
    ("hu", Algorithm::Hungarian),
    ("it", Algorithm::Italian),
    ("nl", Algorithm::Dutch),
    ("no", Algorithm::Norwegian),
    ("pt", Algorithm::Portuguese),
    ("ro", Algorithm::Romanian),
    ("ru", Algorithm::Russian),
    ("sv", Algorithm::Swedish),
];

/// Unicode's word breaks, with dictionaries for the scripts that are written without spaces.
pub(crate) struct Splitter(WordSegmenterBorrowed<'static>);

impl Splitter {
    pub(crate) fn new() -> Self {
        Self(WordSegmenter::new_dictionary(Default::default()))
    }

    /// Each word as it is spelt, and an empty one at each mark that ends a phrase.
    pub(crate) fn words(&self, text: &str) -> Vec<String> {
        let plain = |letter| if matches!(letter, '’' | 'ʼ' | '`') { '\'' } else { letter };
        let text = String::from_iter(text.chars().take(MAX_CHARACTERS).nfkc().map(plain));
        let breaks = Vec::from_iter(self.0.segment_str(&text));
        let pieces = breaks
            .windows(2)
            .map(|pair| &text[pair[0]..pair[1]])
            .filter(|piece| !matches!(piece.trim_matches(' '), "" | "-"));
        let mut words = Vec::<String>::new();
        for piece in pieces {
            match words.last_mut().filter(|last| last.eq_ignore_ascii_case("how")) {
                Some(last) if MEASURES.contains(&piece) => *last = format!("how {piece}"),
                _ if piece.contains(char::is_alphanumeric) => words.push(piece.to_owned()),
                _ => words.push(String::new()),
            }
        }
        words
    }
}

fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(&word) || word.ends_with("n't") || word == "cannot"
}

/// Whether a letter's script is written without spaces.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    /// No phrase goes across it.
    Break,
    /// It may stand within a phrase, but adds nothing to it.
    Empty,
    /// It counts after another word.
    Particle,
    /// It counts beside another word.
    Negation,
    Full,
}

/// The languages of some texts.
pub(crate) struct Languages {
    pub(crate) empty: BTreeSet<&'static str>,
    /// Of the most common one.
    stemmer: Option<Stemmer>,
    is_english: bool,
}

impl Languages {
    /// From each word in lower case, with its count.
    pub(crate) fn of(words: &[(&str, usize)]) -> Self {
        let total = words.iter().map(|word| word.1).sum::<usize>() as f64;
        // Hinglish has all of English too.
        let codes = stop_words::available_languages().iter().filter(|code| code.len() == 2);
        let lists = Vec::from_iter(
            codes.map(|&code| (code, BTreeSet::from_iter(stop_words::get(code).iter().copied()))),
        );
        let mut found = Self { empty: BTreeSet::new(), stemmer: None, is_english: false };
        let mut common = Vec::from_iter(words.iter().filter(|word| word.1 as f64 > 1e-4 * total));
        loop {
            let cover = |(code, list): &(&'static str, BTreeSet<&'static str>)| {
                let own = Vec::from_iter(
                    common.iter().filter(|word| list.contains(word.0)).map(|word| word.1),
                );
                (own.len() >= LEAST_KINDS).then(|| (own.iter().sum::<usize>(), *code, list.clone()))
            };
            let best = lists.iter().filter_map(cover).max_by_key(|found| found.0);
            let Some((_, code, list)) = best.filter(|found| found.0 as f64 >= LEAST_SHARE * total)
            else {
                return found;
            };
            if found.empty.is_empty() {
                found.stemmer = STEMMERS
                    .iter()
                    .find(|known| known.0 == code)
                    .map(|known| Stemmer::create(known.1));
            }
            found.empty.extend(list);
            if code == "en" {
                found.empty.extend(FILLERS.split_whitespace());
                found.is_english = true;
            }
            common.retain(|word| !found.empty.contains(word.0));
        }
    }

    /// `word` is in lower case.
    pub(crate) fn weight(&self, word: &str) -> Weight {
        // Japanese writes its particles and endings in hiragana.
        let is_ending = word.chars().all(|letter| matches!(letter, '\u{3040}'..='\u{309f}'));
        let is_letter = word.chars().count() == 1 && !word.starts_with(is_unspaced);
        match word {
            _ if self.is_english && CLAUSE_WORDS.contains(&word) => Weight::Break,
            _ if self.is_english && PARTICLES.contains(&word) => Weight::Particle,
            _ if is_negation(word) && !self.empty.is_empty() => Weight::Negation,
            // Across an ending, a phrase would be a scrap of a sentence.
            _ if is_ending => Weight::Break,
            _ if is_letter || self.empty.contains(word) || !word.contains(char::is_alphabetic) => {
                Weight::Empty
            }
            _ => Weight::Full,
        }
    }

    /// What a word's forms have in common.
    pub(crate) fn stem(&self, word: &str) -> String {
        let word = if self.is_english && is_negation(word) { "not" } else { word };
        self.stemmer.as_ref().map_or(word.into(), |stemmer| stemmer.stem(word)).into_owned()
    }
}
