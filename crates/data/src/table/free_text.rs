//! Whether a table is about its texts, by its first rows.
//!
//! It is where a row's free text says more than its other columns do. Names and addresses are no free text.

use std::collections::HashSet;

use prose::count_words;

use super::amounts;
use super::identifiers::are_identifiers;
use super::roles::{Role, Sampled};
use super::vectors;
use crate::missing::is_missing;
use crate::{Dates, Seeking};

/// A whole number says as much as one word, one with a fraction as three, and a category as half of one.
const FRACTION_WORDS: f64 = 3.0;
/// So many fractions are a vector, beside which any text is a description.
const VECTOR_COLUMNS: usize = 16;
const CATEGORY_WORDS: f64 = 0.5;
/// Shorter cells are names, unless their column's name says otherwise. So are capitalised ones of up to twice the length.
const SENTENCE_WORDS: f64 = 4.0;
/// Cells that come more often than this on average are categories, however long they are.
const MOST_REPEATS: usize = 5;
/// More different answers were not picked from a list.
const MOST_OPTIONS: usize = 12;
const BODIES: &str = "text texts body content message comment comments review description abstract query \
    question answer response feedback tweet post sentence utterance prompt transcript kommentar nachricht texte \
    commentaire texto comentario mensaje testo commento текст отзыв комментарий 文本 内容 评论";
/// Words under these names count half.
const ASIDES: &str = "note notes remark remarks";
const TITLES: &str = "title subject headline heading summary titel betreff titre objet título titulo asunto titolo 标题";

/// Whether the last word of a column's name is in the list.
fn is_named(name: &str, list: &str) -> bool {
    let last =
        name.rsplit(|own: char| !own.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    list.split(' ').any(|own| own == last)
}

/// Whether it tells of a text's writer, as `user.description` does.
fn names_a_profile(name: &str) -> bool {
    let is_of_writer =
        ["user", "author", "profile"].iter().any(|own| name.to_lowercase().contains(own));
    is_named(name, "bio") || is_of_writer && is_named(name, "description")
}

/// Whether a line with only this word heads a list of texts.
pub(crate) fn names_texts(name: &str) -> bool {
    !name.contains(' ') && (is_named(name, BODIES) || is_named(name, TITLES))
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Nothing,
    Number,
    Category,
    /// Short texts that often repeat, but are too many for a list of options.
    Answers,
    /// Short texts that seldom repeat.
    Names,
    Prose,
}

fn number_words(cells: &[&str]) -> f64 {
    // Whole numbers with gaps are often written as 3.0.
    let has_fraction =
        |cell: &&&str| cell.trim_end_matches('0').trim_end_matches(['.', ',']).contains(['.', ',']);
    if 2 * cells.iter().filter(has_fraction).count() > cells.len() { FRACTION_WORDS } else { 1.0 }
}

/// What a column holds, and its words in a row on average.
fn look(column: &Sampled<'_>, role: Role) -> (Sort, f64) {
    let cells = Vec::from_iter(column.cells.iter().copied().filter(|cell| !is_missing(cell)));
    let most = |test: &dyn Fn(&str) -> bool| {
        2 * cells.iter().filter(|cell| test(cell)).count() > cells.len()
    };
    let is_code = |cell: &str| {
        !cell.contains(char::is_alphabetic)
            || cell.is_ascii()
                && !cell.contains(' ')
                && cell.contains(|own: char| own.is_ascii_digit() || "/@".contains(own))
    };
    let is_capitalised = |cell: &str| {
        let starting =
            |case: fn(char) -> bool| cell.split(' ').filter(|word| word.starts_with(case)).count();
        starting(char::is_uppercase) > 2 * starting(char::is_lowercase)
    };
    if role != Role::Open || cells.is_empty() {
        let whole = cells.iter().map(|cell| cell.parse().ok()).collect::<Option<Vec<i64>>>();
        let measures = role == Role::Feature
            && !cells.is_empty()
            && !whole.is_some_and(|own| are_identifiers(column.name, &own));
        return if measures { (Sort::Number, number_words(&cells)) } else { (Sort::Nothing, 0.0) };
    }
    let words = cells.iter().map(|cell| count_words(cell)).sum::<usize>() as f64;
    let (length, different) = (words / cells.len() as f64, HashSet::<_>::from_iter(&cells).len());
    let least = SENTENCE_WORDS
        * if most(&is_capitalised) && !is_named(column.name, TITLES) { 2.0 } else { 1.0 };
    let is_open_question =
        column.name.trim_end().ends_with(['?', '？']) && different > MOST_OPTIONS;
    let sort = match () {
        () if most(&|cell| amounts::split(cell).is_some()) => Sort::Number,
        () if Dates::of(cells.iter().copied()).is_some() || vectors::look(&cells).is_some() => {
            Sort::Nothing
        }
        () if different == 1 && cells.len() > 1 => Sort::Nothing,
        () if different > 2
            && (is_named(column.name, BODIES) || is_open_question)
            && length >= 2.0 =>
        {
            Sort::Prose
        }
        () if length >= least && MOST_REPEATS * different >= cells.len() => Sort::Prose,
        () if 2 * different <= cells.len() && different > MOST_OPTIONS && !most(&is_code) => {
            Sort::Answers
        }
        () if 2 * different <= cells.len() => Sort::Category,
        () if most(&is_code) => Sort::Nothing,
        () => Sort::Names,
    };
    let weight = if is_named(column.name, ASIDES) { 0.5 } else { 1.0 };
    (
        sort,
        if sort == Sort::Number {
            number_words(&cells)
        } else {
            weight * words / column.cells.len() as f64
        },
    )
}

/// The columns to embed, with titles first. There are none if the table is not about texts.
pub(super) fn find(columns: &[Sampled<'_>], roles: &[Role], seeking: Seeking) -> Vec<usize> {
    let looks = Vec::from_iter(columns.iter().zip(roles).map(|(column, &role)| look(column, role)));
    let those =
        |sort: Sort| Vec::from_iter((0..looks.len()).filter(|&column| looks[column].0 == sort));
    let (mut chosen, numbers, categories) = (
        those(Sort::Prose),
        those(Sort::Number),
        [those(Sort::Category), those(Sort::Answers)].concat(),
    );
    let is_title = |column: &usize| is_named(columns[*column].name, TITLES);
    // One column of categories alone has nothing to be clustered with.
    let is_needed = seeking == Seeking::Always || numbers.is_empty() && categories.len() <= 1;
    if chosen.is_empty() && is_needed {
        let mut short = those(Sort::Names);
        short.extend(categories.iter().filter(|&&own| {
            seeking == Seeking::Always
                || looks[own].0 == Sort::Answers
                || looks[own].1 >= SENTENCE_WORDS
        }));
        let rank = |&column: &usize| {
            (
                names_texts(columns[column].name),
                looks[column].0 == Sort::Names,
                looks[column].1.to_bits(),
            )
        };
        return Vec::from_iter(short.into_iter().max_by_key(rank));
    }
    if chosen.iter().any(|&own| !names_a_profile(columns[own].name)) {
        chosen.retain(|&own| !names_a_profile(columns[own].name));
    }
    if !chosen.is_empty() {
        chosen.extend(those(Sort::Names).into_iter().filter(is_title));
    }
    chosen.sort_by_key(|column| (!is_title(column), *column));
    let words_of = |those: &[usize]| those.iter().map(|&column| looks[column].1).sum::<f64>();
    let has_vectors =
        numbers.iter().filter(|&&own| looks[own].1 == FRACTION_WORDS).count() >= VECTOR_COLUMNS;
    let others = words_of(&numbers) + CATEGORY_WORDS * categories.len() as f64;
    // A row without a text would get no cluster.
    let has_text = |&row: &usize| {
        chosen.iter().any(|&own| columns[own].cells.get(row).is_some_and(|cell| !cell.is_empty()))
    };
    let rows = columns.first().map_or(0, |column| column.cells.len());
    let is_main =
        words_of(&chosen) > others && !has_vectors && 2 * (0..rows).filter(has_text).count() > rows;
    if is_needed || is_main { chosen } else { Vec::new() }
}
