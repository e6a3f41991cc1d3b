//! Texts as sets of terms: words, and phrases of two or three.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use numeric::{Observer, Result};

use crate::words::{Languages, Splitter, Weight, is_unspaced};

/// A phrase may have empty words within it, as "change my PIN" has.
const MAX_SPAN: usize = 4;
const MAX_STEMS: usize = 3;
const NONE: u32 = u32::MAX;

#[derive(Default)]
struct Word {
    lower: String,
    count: usize,
    /// Its spellings within a sentence, with their counts.
    spellings: Vec<(String, usize)>,
}

impl Word {
    /// In lower case, unless most writers do otherwise.
    fn shown(&self) -> &str {
        let total: usize = self.spellings.iter().map(|spelling| spelling.1).sum();
        self.spellings
            .iter()
            .find(|spelling| 2 * spelling.1 > total && total > 1)
            .map_or(&self.lower, |spelling| &spelling.0)
    }
}

pub(crate) struct Term {
    /// The terms that are its words alone; itself, if it is one.
    pub(crate) words: Vec<u32>,
    /// Its most common form, as words.
    form: [u32; MAX_SPAN],
    form_count: u32,
    /// Whether it may be a keyword.
    pub(crate) stands_alone: bool,
    /// The texts that have it.
    pub(crate) texts: u32,
}

/// Some texts, ready to be compared group by group.
///
/// ```
/// use gasmap_describe::{Corpus, Unobserved};
///
/// let texts = ["My card has not arrived", "Has the card arrived?", "What is the exchange rate", "Exchange rate for a card"];
/// let keywords = Corpus::new(&texts, &Unobserved)?.keywords(&[vec![0, 1], vec![2, 3]], &[0, 0]);
/// assert_eq!(keywords[1][0].text, "exchange rate");
/// # Ok::<(), gasmap_describe::Error>(())
/// ```
pub struct Corpus {
    words: Vec<Word>,
    pub(crate) terms: Vec<Term>,
    /// Each text's terms, once each.
    pub(crate) texts: Vec<Vec<u32>>,
    /// For each term that is one word, the texts that have it.
    pub(crate) holders: Vec<Vec<u32>>,
    languages: Languages,
}

/// The different words, and each text as their numbers, with [`NONE`] where a phrase ends.
fn numbered(
    texts: &[impl AsRef<str> + Sync],
    observer: &dyn Observer,
) -> Result<(Vec<Word>, Vec<Vec<u32>>)> {
    let (splitter, mut numbers, mut words, mut all) =
        (Splitter::new(), HashMap::default(), Vec::<Word>::new(), Vec::new());
    for batch in texts.chunks(4096) {
        let split = observer.map_blocks(batch.len(), 256, |block| {
            Vec::from_iter(batch[block].iter().map(|text| splitter.words(text.as_ref())))
        })?;
        for text in split.into_iter().flatten() {
            let mut own = Vec::with_capacity(text.len());
            for spelling in text {
                if spelling.is_empty() {
                    own.push(NONE);
                    continue;
                }
                let number = *numbers.entry(spelling.to_lowercase()).or_insert_with_key(|lower| {
                    words.push(Word { lower: lower.clone(), ..Word::default() });
                    words.len() as u32 - 1
                });
                let word = &mut words[number as usize];
                word.count += 1;
                if own.last().is_some_and(|&before| before != NONE) {
                    match word.spellings.iter_mut().find(|known| known.0 == spelling) {
                        Some(known) => known.1 += 1,
                        None => word.spellings.push((spelling, 1)),
                    }
                }
                own.push(number);
            }
            all.push(own);
        }
    }
    Ok((words, all))
}

impl Corpus {
    /// Splits the texts into words, and finds their languages. Only the start of a long text counts.
    pub fn new(texts: &[impl AsRef<str> + Sync], observer: &dyn Observer) -> Result<Self> {
        Self::in_context(texts, &[], &[], observer)
    }

    /// Like [`new`](Self::new), with more texts in `context` that only help to tell the languages.
    /// No keyword or name has a form of the `barred` words.
    pub fn in_context(
        texts: &[impl AsRef<str> + Sync],
        context: &[&str],
        barred: &[&str],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let ((words, texts), (more, _)) =
            (numbered(texts, observer)?, numbered(context, observer)?);
        let mut counts = BTreeMap::<&str, usize>::new();
        words
            .iter()
            .chain(&more)
            .for_each(|word| *counts.entry(&word.lower).or_default() += word.count);
        let languages = Languages::of(&Vec::from_iter(counts));
        let barred = numbered(barred, observer)?.0;
        let barred = HashSet::from_iter(barred.iter().map(|word| languages.stem(&word.lower)));
        let weight = |word: &Word| match !barred.is_empty()
            && barred.contains(&languages.stem(&word.lower))
        {
            true => Weight::Break,
            false => languages.weight(&word.lower),
        };
        let weights = Vec::from_iter(words.iter().map(weight));
        let (mut terms, mut by_stem) = (Vec::new(), HashMap::default());
        let mut stem_of = |(word, &weight): (&Word, &Weight)| {
            *by_stem.entry(languages.stem(&word.lower)).or_insert_with(|| {
                let (words, stands_alone) = (vec![terms.len() as u32], weight == Weight::Full);
                terms.push(Term {
                    words,
                    form: [NONE; MAX_SPAN],
                    form_count: 0,
                    stands_alone,
                    texts: 0,
                });
                terms.len() as u32 - 1
            })
        };
        let stems = Vec::from_iter(words.iter().zip(&weights).map(|both| {
            if matches!(both.1, Weight::Break | Weight::Empty) { NONE } else { stem_of(both) }
        }));

        let mut holders = vec![Vec::new(); terms.len()];
        let (mut phrases, mut forms, mut all) =
            (HashMap::default(), HashMap::default(), Vec::new());
        for text in texts {
            observer.check()?;
            let mut own = Vec::new();
            for start in (0..text.len())
                .filter(|&start| text[start] != NONE && stems[text[start] as usize] != NONE)
            {
                let (mut form, mut key, mut length) = ([NONE; MAX_SPAN], [NONE; MAX_STEMS], 0);
                for (place, &word) in text[start..]
                    .iter()
                    .take(MAX_SPAN)
                    .take_while(|&&word| word != NONE && weights[word as usize] != Weight::Break)
                    .enumerate()
                {
                    form[place] = word;
                    let stem = stems[word as usize];
                    // A phrase with a word that is there once is there once.
                    if length == MAX_STEMS
                        || length == 1 && weights[text[start] as usize] == Weight::Particle
                        || key.contains(&stem) && stem != NONE
                        || place > 0 && words[word as usize].count < 2
                    {
                        break;
                    } else if stem == NONE {
                        continue;
                    }
                    (key[length], length) = (stem, length + 1);
                    let term = if length == 1 {
                        stem
                    } else {
                        *phrases.entry(key).or_insert_with(|| {
                            // "Transfer not" is half a phrase.
                            let stands_alone = weights[word as usize] != Weight::Negation
                                && key[..length]
                                    .iter()
                                    .any(|&stem| terms[stem as usize].stands_alone);
                            terms.push(Term {
                                words: key[..length].to_vec(),
                                form,
                                form_count: 0,
                                stands_alone,
                                texts: 0,
                            });
                            terms.len() as u32 - 1
                        })
                    };
                    let (count, known) =
                        (forms.entry(form).or_insert(0), &mut terms[term as usize]);
                    *count += 1;
                    if *count > known.form_count {
                        (known.form, known.form_count) = (form, *count);
                    }
                    own.push(term);
                }
            }
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|&term| terms[term as usize].texts += 1);
            for &term in &own {
                holders
                    .get_mut(term as usize)
                    .into_iter()
                    .for_each(|own| own.push(all.len() as u32));
            }
            all.push(own);
        }
        Ok(Self { words, terms, texts: all, holders, languages })
    }

    /// The words of the texts' languages that say nothing alone.
    pub fn empty_words(&self) -> impl Iterator<Item = &'static str> {
        self.languages.empty.iter().copied()
    }

    /// A term as it is most often written.
    pub(crate) fn shown(&self, term: u32) -> String {
        let words = self.terms[term as usize]
            .form
            .iter()
            .take_while(|&&word| word != NONE)
            .map(|&word| self.words[word as usize].shown());
        words.fold(String::new(), |done, word| {
            let is_joined =
                done.is_empty() || done.ends_with(is_unspaced) && word.starts_with(is_unspaced);
            done + if is_joined { "" } else { " " } + word
        })
    }
}
