//! The languages of some texts.
//!
//! Any detector mistakes many short texts, and then finds its mistakes alike when it sees them together.
//! So a quick one that knows 16 languages sorts the texts, and another that knows 70 judges each heap as a whole.

use whatlang::Lang;

use crate::spread;

const SAMPLE_TEXTS: usize = 2000;
/// The start of a text tells its language.
const START_BYTES: usize = 400;
/// A language counts from this share of the texts on.
const LEAST_SHARE: f64 = 0.02;
/// A heap with this share of the texts is no heap of mistakes.
const LARGE_SHARE: f64 = 0.25;

#[derive(Clone, Debug)]
struct Language {
    language: Lang,
    share: f64,
    /// What the quick detector takes its texts for.
    guesses: Vec<whichlang::Lang>,
}

/// The languages of some texts, the most common first.
///
/// ```
/// use gasmap_prose::Languages;
///
/// let texts = ["Wo ist meine neue Karte geblieben?", "Ich habe die Überweisung noch nicht bekommen."];
/// assert_eq!(Languages::of(&texts).shares(), [("German", 1.0)]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Languages(Vec<Language>);

fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(START_BYTES)]
}

/// The language of a heap of texts, unless it may be one of mistakes.
fn verdict(heap: &str, guess: whichlang::Lang, is_large: bool) -> Option<Lang> {
    let found = whatlang::detect(heap)?;
    // English nouns alone pass for French, but for its accents.
    let lacks_accents = found.lang() == Lang::Fra && 300 * heap.matches('é').count() < heap.len();
    match found.is_reliable() && !lacks_accents {
        true => Some(found.lang()),
        false if guess == whichlang::Lang::Eng => is_large.then_some(Lang::Eng),
        false => is_large.then_some(found.lang()),
    }
}

impl Languages {
    /// From a sample of the texts.
    pub fn of(texts: &[impl AsRef<str>]) -> Self {
        let sample = spread(texts, SAMPLE_TEXTS).map(|text| start(text.as_ref()));
        let sample = sample.filter(|text| text.contains(char::is_alphabetic));
        let mut sample =
            Vec::from_iter(sample.map(|text| (whichlang::detect_language(text), text)));
        sample.sort_by_key(|own| own.0 as usize);
        let mut found = Vec::<Language>::new();
        for heap in sample.chunk_by(|one, other| one.0 == other.0) {
            let (guess, share) = (heap[0].0, heap.len() as f64 / sample.len() as f64);
            let joined = Vec::from_iter(heap.iter().map(|own| own.1)).join("\n");
            let Some(language) = verdict(&joined, guess, share >= LARGE_SHARE) else { continue };
            match found.iter_mut().find(|own| own.language == language) {
                Some(own) => {
                    own.share += share;
                    own.guesses.push(guess);
                }
                None => found.push(Language { language, share, guesses: vec![guess] }),
            }
        }
        found.retain(|own| own.share >= LEAST_SHARE);
        found.sort_by(|a, b| b.share.total_cmp(&a.share));
        Self(found)
    }

    /// Each one's name in English, and the share of the texts that are surely in it.
    pub fn shares(&self) -> Vec<(&'static str, f64)> {
        self.0.iter().map(|own| (own.language.eng_name(), own.share)).collect()
    }

    /// Whether a model that knows only English can read them.
    pub fn are_english(&self) -> bool {
        self.0.iter().all(|own| own.language == Lang::Eng)
    }

    /// Which of them a text is in, by its place in [`shares`](Self::shares), if that can be told.
    pub fn of_text(&self, text: &str) -> Option<usize> {
        let guess = whichlang::detect_language(start(text));
        self.0.iter().position(|own| own.guesses.contains(&guess))
    }
}
