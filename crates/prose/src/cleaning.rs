//! All steps from a text as it was written to what it says.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::boilerplate::Boilerplate;
use crate::junk::{is_noise, is_non_answer};
use crate::markup::{without_links, without_tags};
use crate::replies::without_replies;
use crate::spread;
use crate::words::count_words;

/// It is learnt from so many texts, or from fewer if they are long.
const SAMPLE_TEXTS: usize = 2000;
const SAMPLE_BYTES: usize = 8_000_000;
/// Fewer words may be of any language, and have too few of its stop words.
const TELLING_WORDS: usize = 8;

/// What to leave out of some texts. Once learnt, it treats each text alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cleaning {
    shared: Boilerplate,
    /// Where most texts look like noise, they are codes or symbols that mean something.
    finds_noise: bool,
}

/// What one text says.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cleaned<'a> {
    /// What is left. It is empty only if the text was blank.
    pub text: Cow<'a, str>,
    /// The text with its shared passages, if too little is left without them to tell its language.
    pub context: Option<Cow<'a, str>>,
    /// Whether markup, links or quoted messages were left out.
    pub had_markup: bool,
    /// Whether passages that many texts share were.
    pub had_boilerplate: bool,
    /// Whether it is a non-answer, noise from the keyboard, or has no words of its own.
    pub is_junk: bool,
}

fn own_words(text: &str) -> Cow<'_, str> {
    let untagged = without_tags(text);
    let own = without_replies(&untagged);
    match without_links(&own) {
        own if own == text => text.into(),
        own => own.trim().to_owned().into(),
    }
}

impl Cleaning {
    /// Finds the passages that many of these texts share.
    pub fn learn(texts: &[impl AsRef<str>]) -> Self {
        let bytes: usize = texts.iter().map(|text| text.as_ref().len()).sum();
        let count = (SAMPLE_BYTES / (bytes / texts.len().max(1)).max(1)).clamp(50, SAMPLE_TEXTS);
        let sample = spread(texts, count).map(|text| text.as_ref().trim());
        let sample = BTreeSet::from_iter(sample.filter(|text| !text.is_empty()).map(own_words));
        let sample = Vec::from_iter(sample.iter().map(AsRef::as_ref));
        let noise = sample.iter().filter(|text| is_noise(text)).count();
        Self { shared: Boilerplate::of(&sample), finds_noise: 2 * noise <= sample.len() }
    }

    /// Leaves out what is not the text's own.
    pub fn clean<'a>(&self, text: &'a str) -> Cleaned<'a> {
        let text = text.trim();
        let own = own_words(text);
        let is_junk =
            !text.is_empty() && (is_non_answer(&own) || self.finds_noise && is_noise(&own));
        if is_junk || own.is_empty() {
            return Cleaned {
                text: text.into(),
                context: None,
                had_markup: false,
                had_boilerplate: false,
                is_junk,
            };
        }
        let had_markup = own != text;
        let rest = match self.shared.left_out_of(&own) {
            Cow::Owned(rest) if !is_noise(&rest) => Some(rest.trim().to_owned()),
            _ => None,
        };
        let context =
            rest.as_ref().filter(|rest| count_words(rest) < TELLING_WORDS).map(|_| own.clone());
        Cleaned {
            had_boilerplate: rest.is_some(),
            text: rest.map_or(own, Cow::Owned),
            context,
            had_markup,
            is_junk,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn codes_are_no_noise_where_most_texts_are_codes() {
        let codes = Vec::from_iter((0..30).map(|number| format!("XKCDF-{number}")));
        assert!(!Cleaning::learn(&codes).clean(&codes[0]).is_junk);
        assert!(Cleaning::learn(&["my card", "the fee"]).clean(&codes[0]).is_junk);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_text_comes_out_empty(texts in prop::collection::vec(
            "(<p>|</p>|<script>|\\[/b\\]|&amp;|&#|> |\n|From: |To: |Date: |--|1 wrote:|http://a.b|card|İ|卡|\\. | ){1,12}", 1..12,
        )) {
            let cleaning = Cleaning::learn(&texts);
            for text in &texts {
                prop_assert_eq!(cleaning.clean(text).text.trim().is_empty(), text.trim().is_empty());
            }
        }
    }
}
