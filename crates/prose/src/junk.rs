//! Texts that say nothing: non-answers, and noise from the keyboard.

/// Whole texts, without case and marks.
const NON_ANSWERS: &str = "n a|na|nan|nil|null|none|nothing|nothing else|nothing more|nothing further|not at this time|not at the moment|not right now|no comment|\
    no comments|no answer|no response|no reply|no opinion|no feedback|no suggestions|no idea|no clue|cant think of anything|\
    no further comments|no additional comments|not applicable|not available|not sure|not really|unsure|\
    dont know|do not know|idk|dunno|prefer not to say|see above|same as above|as above|\
    blank|empty|undefined|unknown|deleted|removed|skip|pass|tbd|whatever|nvm|test|tests|testing|\
    test message|this is a test|dummy|foo|foo bar|foobar|abc|abcd|xyz|blah|bla|lorem ipsum|\
    lol|lmao|rofl|omg|wtf|meh|hm|ugh|um|uh|eh|ah|oh|ok|okay|k|yes|yep|yeah|no|nope|nah|hi|hey|hello|yo|thx|\
    k a|ka|keine angabe|keine angaben|keine ahnung|kein kommentar|keine|nichts|nein|weiß nicht|\
    r a s|ras|rien|aucun|aucune|sans commentaire|sans objet|je ne sais pas|non|\
    nada|ninguno|ninguna|sin comentarios|no sé|no se|no aplica|ns nc|nenhum|nenhuma|não sei|sem comentários|\
    niente|nulla|nessuno|nessun commento|non so|n v t|nvt|niets|niks|geen|geen idee|geen commentaar|\
    brak|nie wiem|yok|нет|не знаю|без комментариев|无|没有|暂无|不知道|測試|测试|なし|特になし|特にありません|없음|없습니다";
/// What may stand beside a non-answer, and adds nothing to it.
const FILLERS: &str = "i|i have|im|just|really|sorry|thanks|thank you|at all|to add|to say|to report|\
    in particular|comes to mind|i can think of|that i can think of|at this time|at the moment|for now|right now|so far";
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
    let plain = |word: &str| match word.replace(char::is_numeric, "") {
        // "5G" and "4K" are words.
        letters if letters.chars().count() == 1 => Some(word.to_owned()),
        letters => (!letters.is_empty()).then_some(letters),
    };
    text.split(|own: char| !own.is_alphanumeric()).filter_map(plain).collect()
}

/// Whether `word` is `plain`, perhaps with its last key held down, as "okkk" is.
fn is_drawn_out(word: &str, plain: &str) -> bool {
    word.strip_prefix(plain).is_some_and(|rest| rest.chars().all(|letter| plain.ends_with(letter)))
}

/// Whether it is one non-answer or several, as "test test" and "no, nothing at all" are.
pub(crate) fn is_non_answer(text: &str) -> bool {
    fn is_made_of_them(words: &[String], has_one: bool) -> bool {
        let Some(first) = words.first().and_then(|word| word.chars().next()) else {
            return has_one;
        };
        let goes_on = |list: &str, has_one: bool| {
            list.split('|').filter(|own| own.starts_with(first)).any(|own| {
                let length = own.split(' ').count();
                length <= words.len()
                    && own.split(' ').zip(words).all(|(plain, word)| is_drawn_out(word, plain))
                    && is_made_of_them(&words[length..], has_one)
            })
        };
        goes_on(NON_ANSWERS, true) || goes_on(FILLERS, has_one)
    }
    let words = if text.len() <= MOST_BYTES { plain_words(text) } else { Vec::new() };
    words.len() <= 10 && is_made_of_them(&words, false)
}

fn is_noisy(word: &str) -> bool {
    let letters = Vec::from_iter(word.chars());
    let length = letters.len();
    let repeats = |period: usize| {
        length >= (2 * period + 1).min(6)
            && letters.iter().zip(&letters[period..]).all(|(a, b)| a == b)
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
            && (ROWS[..3].iter().any(|row| row.starts_with(word))
                || vowels == 0 && in_a_row(&letters))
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
            aaaa|hahaha|jkjkjk|xxx|???|12345|👍|.|x|asdasd|lkjh|zxcvbnm|ok asdf|okkk|lmaooo|lolol|asdf;lkj|I have no comments|Nothing at the moment, thanks";
        for text in junk.split('|') {
            assert!(is_non_answer(text) || is_noise(text), "{text}");
        }
        let real = "price|PIN|no refund|nothing works|test results|HTML|VPN|salad|Wert|liberty|property|lengths|\
            Geschichtsschreibung|too slow|贵|谢谢你|цена|papa|no card|I don't know my PIN|SMS|thank you|I have more|More tests|5G|4K|noon|hill|not right";
        for text in real.split('|') {
            assert!(!is_non_answer(text) && !is_noise(text), "{text}");
        }
    }
}
