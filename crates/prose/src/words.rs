//! Words and sentences, as far as they can be told without a dictionary.

use std::ops::Range;

/// Whether a letter's script is written without spaces.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Where each word stands, and whether it starts a sentence. In a script without spaces, each letter is one.
pub(crate) fn words(text: &str) -> Vec<(Range<usize>, bool)> {
    let (mut words, mut is_first, mut is_open) = (Vec::<(Range<usize>, bool)>::new(), true, false);
    for (at, letter) in text.char_indices() {
        let end = at + letter.len_utf8();
        if letter.is_alphanumeric() || is_unspaced(letter) {
            match words.last_mut().filter(|_| is_open && !is_unspaced(letter)) {
                Some(last) => last.0.end = end,
                None => words.push((at..end, std::mem::take(&mut is_first))),
            }
            is_open = !is_unspaced(letter);
        } else {
            is_open = false;
            is_first |= "\n。！？".contains(letter)
                || ".!?".contains(letter) && text[end..].starts_with(char::is_whitespace);
        }
    }
    words
}

/// About how many words a text has. Two letters of a script without spaces count as one, and numbers as none.
pub fn count_words(text: &str) -> usize {
    let is_spaced = |letter: char| letter.is_alphabetic() && !is_unspaced(letter);
    text.split_whitespace().filter(|word| word.contains(is_spaced)).count()
        + text.chars().filter(|&letter| is_unspaced(letter)).count().div_ceil(2)
}
