//! Texts that say nothing: non-answers, and noise from the keyboard.

/// Whole texts, without case and marks.
const NON_ANSWERS: &str = "n a|na|nan|nil|null|none|nothing|nothing else|nothing really|nothing to add|\
    nothing to say|nothing more|nothing further|nothing in particular|nothing comes to mind|no comment|\
    no comments|no answer|no response|no reply|no opinion|no feedback|no suggestions|no idea|no thanks|\
    no further comments|no additional comments|not applicable|not available|not sure|not really|unsure|\
    dont know|i dont know|do not know|idk|dunno|prefer not to say|see above|same as above|as above|\
    blank|empty|undefined|unknown|deleted|removed|skip|pass|tbd|whatever|nvm|test|tests|testing|\
    test message|this is a test|just testing|dummy|foo|foo bar|foobar|abc|abcd|xyz|blah|bla|lorem ipsum|\
    lol|lmao|rofl|omg|wtf|meh|hm|hmm|ugh|um|uh|eh|ah|oh|ok|okay|k|kk|yes|yep|yeah|no|nope|nah|hi|hey|hello|yo|thx|\
    k a|ka|keine angabe|keine angaben|keine ahnung|kein kommentar|keine|nichts|nein|weiß nicht|\
    r a s|ras|rien|aucun|aucune|sans commentaire|sans objet|je ne sais pas|non|\
    nada|ninguno|ninguna|sin comentarios|no sé|no se|no aplica|ns nc|nenhum|nenhuma|não sei|sem comentários|\
    niente|nulla|nessuno|nessun commento|non so|n v t|nvt|niets|niks|geen|geen idee|geen commentaar|\
    brak|nie wiem|yok|нет|не знаю|без комментариев|无|没有|暂无|不知道|測試|测试|なし|特になし|特にありません|없음|없습니다";
/// Letters that lie side by side, on the common keyboards and in the alphabet.
const ROWS: [&str; 6] = [
    "qwertyuiop",
    "asdfghjkl",
    "zxcvbnm",
    "qwertzuiop",
    "azertyuiop",
    "abcdefghijklmnopqrstuvwxyz",
];
/// A run of so many keys is in hardly any word.
const RUN: usize = 4;
/// A longer text says something.
const MOST_BYTES: usize = 120;

fn plain_words(text: &str) -> Vec<String> {
    let text = text.replace(['\'', '’'], "").to_lowercase();
    text.split(|own: char| !own.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Whether it is one non-answer or several, as "test test" and "no, nothing" are.
pub(crate) fn is_non_answer(text: &str) -> bool {
    fn is_made_of_them(words: &[String]) -> bool {
        let starts_so = |answer: &str| {
            let length = answer.split(' ').count();
            answer.split(' ').eq(words.iter().take(length)) && is_made_of_them(&words[length..])
        };
        words.is_empty()
            || NON_ANSWERS.split('|').filter(|own| own.starts_with(&words[0])).any(starts_so)
    }
    let words = if text.len() <= MOST_BYTES { plain_words(text) } else { Vec::new() };
    (1..=8).contains(&words.len()) && is_made_of_them(&words)
}

fn is_noisy(word: &str) -> bool {
    let letters = Vec::from_iter(word.chars());
    let length = letters.len();
    let repeats = |period: usize| {
        length >= 3 * period.min(2) && letters.iter().zip(&letters[period..]).all(|(a, b)| a == b)
    };
    if (1..=4).any(|period| 2 * period <= length && repeats(period)) {
        return true;
    }
    if !word.is_ascii() {
        return false;
    }
    let in_a_row = |keys: &[char]| {
        let (forward, back) = (String::from_iter(keys), String::from_iter(keys.iter().rev()));
        ROWS.iter().any(|row| row.contains(&forward) || row.contains(&back))
    };
    let is_vowel = |letter: &char| "aeiouy".contains(*letter);
    let vowels = letters.iter().filter(|letter| is_vowel(letter)).count();
    let at_home = letters.iter().filter(|&&letter| ROWS[1].contains(letter)).count();
    let consonants = letters.split(is_vowel).map(<[char]>::len).max().unwrap_or(0);
    // The keys around the r spell real words, such as "Schwert" and "liberty".
    let is_run = |keys: &&[char]| in_a_row(keys) && (keys[0] == 'q' || !keys.contains(&'r'));
    let runs = letters.windows(RUN).filter(is_run).count();
    length == 1
        || length == 3
            && ROWS[..3].iter().any(|row| row.starts_with(word) || row.ends_with(word))
            && word != "iop"
        || runs > 0 && 2 * (runs + RUN - 1) > length
        || length >= 5 && vowels == 0
        || 4 * at_home >= 3 * length && consonants >= 4 && (word.contains('j') || at_home == length)
        || 6 * vowels <= length && consonants >= 6 && !word.contains("ch")
}

/// Whether it has no word, or only such as fingers leave that run over a keyboard.
pub(crate) fn is_noise(text: &str) -> bool {
    let says_nothing = |word: &String| is_noisy(word) || is_non_answer(word);
    !text.contains(char::is_alphabetic)
        || text.len() <= MOST_BYTES && plain_words(text).iter().all(says_nothing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junk_is_told_from_short_answers() {
        let junk = "N/A|No comment.|I don't know|test 123|no, nothing|k.A.|没有|lol lol|asdf|qwerty|sdfkjh sdlkfj|\
            aaaa|hahaha|jkjkjk|xxx|???|12345|👍|.|x|asdasd|lkjh|zxcvbnm|ok asdf";
        for text in junk.split('|') {
            assert!(is_non_answer(text) || is_noise(text), "{text}");
        }
        let real = "price|PIN|no refund|nothing works|test results|HTML|VPN|salad|Wert|liberty|property|lengths|\
            Geschichtsschreibung|too slow|贵|谢谢你|цена|papa|no card|I don't know my PIN|SMS";
        for text in real.split('|') {
            assert!(!is_non_answer(text) && !is_noise(text), "{text}");
        }
    }
}
