//! Numbers that name something, and measure nothing.

/// What such columns are called, perhaps before one of the [`ENDINGS`].
const SUBJECTS: [&str; 18] = [
    "account",
    "acct",
    "ean",
    "fax",
    "iban",
    "isbn",
    "mobile",
    "phone",
    "plz",
    "postal",
    "postcode",
    "sku",
    "ssn",
    "tel",
    "telephone",
    "upc",
    "zip",
    "zipcode",
];
/// Counts are named like this too, so these alone do not tell.
const ENDINGS: [&str; 7] = ["code", "key", "no", "nr", "num", "number", "ref"];
/// So many rows do not rise, or all differ, by chance.
const MANY_ROWS: usize = 20;
/// Measurements that would repeat so often by chance do repeat.
const SURE_REPEATS: f64 = 5.0;
/// Measurements of so many digits seldom all have the same count of them.
const LONG: usize = 8;
/// Beyond so many digits, a float loses some.
const EXACT: usize = 15;

/// A name's words in small letters, whatever parts them.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut was_small) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((was_small && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        was_small = letter.is_lowercase();
    }
    spaced
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Such as `zip`, `PhoneNumber` or `account_no`.
pub(super) fn names_an_identifier(name: &str) -> bool {
    let words = words(name);
    let subject = words.iter().rfind(|word| !ENDINGS.contains(&word.as_str()));
    subject.is_some_and(|word| SUBJECTS.contains(&word.as_str()))
}

/// Such as `region_code`.
pub(super) fn names_a_code(name: &str) -> bool {
    words(name).last().is_some_and(|word| word == "code")
}

/// Whether a column is named like a date, and a number of it counts days as spreadsheets do, or seconds as Unix does.
pub(super) fn counts_time(name: &str, number: f64) -> bool {
    let is_named = |names: &[&str]| words(name).iter().any(|word| names.contains(&word.as_str()));
    is_named(&["date", "datetime"]) && (1e4..8e4).contains(&number)
        || is_named(&["date", "datetime", "time", "timestamp", "at"]) && number > 1e9
}

/// Digits that would not come back from a number: 007, +4930123456, or very many.
#[inline]
pub(super) fn is_code(cell: &str) -> bool {
    let (digits, is_marked) = match cell.as_bytes() {
        [b'+', rest @ ..] => (rest, rest.len() >= LONG),
        all => (all, all.len() > EXACT || matches!(all, [b'0', _, ..])),
    };
    is_marked && digits.iter().all(u8::is_ascii_digit)
}

/// Whether a column's whole numbers, in the order of its rows, only tell rows or places apart.
pub(super) fn are_identifiers(name: &str, numbers: &[i64]) -> bool {
    let (Some(&low), Some(&high)) = (numbers.iter().min(), numbers.iter().max()) else {
        return false;
    };
    let is_axis = ["x", "y", "z"].iter().any(|axis| axis.eq_ignore_ascii_case(name));
    if low < 0 || is_axis {
        return false;
    }
    let (count, span) = (numbers.len(), (high - low) as f64 + 1.0);
    let digits = [low, high].map(|number| number.to_string().len());
    let are_all_of = |least: usize| digits[0] == digits[1] && digits[0] >= least;
    let has_ending = words(name).last().is_some_and(|word| ENDINGS.contains(&word.as_str()));
    if names_an_identifier(name) && low >= 100 || has_ending && are_all_of(4) {
        return true;
    }
    let is_ordered = numbers.is_sorted() || numbers.iter().rev().is_sorted();
    let repeats = count as f64 * count as f64 / (2.0 * span);
    let is_telling = match count {
        MANY_ROWS.. => {
            has_ending || are_all_of(LONG) || repeats >= if is_ordered { 1.0 } else { SURE_REPEATS }
        }
        _ => has_ending && count as f64 == span,
    };
    let mut seen = std::collections::HashSet::new();
    is_telling && numbers.iter().all(|number| seen.insert(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_that_name_are_told_from_those_that_measure() {
        let mut rng = numeric::Rng::new(1);
        let mut drawn = |low: f64, high: f64| {
            Vec::from_iter((0..300).map(|_| (low + (high - low) * rng.uniform()) as i64))
        };
        let shuffled = Vec::from_iter((0..300).map(|row| 5000 + row * 7 % 300));
        let mut salaries = drawn(2e4, 9e6);
        salaries.sort_unstable();
        let cases = [
            ("anything", shuffled, true),
            ("row", Vec::from_iter((0..300).map(|row| 9 * row)), true),
            ("contact", drawn(2e9, 9e9), true),
            ("ZipCode", drawn(1000.0, 1005.0), true),
            ("invoice no.", drawn(1000.0, 1100.0), true),
            ("x", Vec::from_iter(0..300), false),
            ("salary", salaries, false),
            ("account_balance", drawn(100.0, 999.0), false),
            ("phone", drawn(0.0, 2.0), false),
            ("room_num", drawn(1.0, 9.0), false),
            ("year", drawn(1990.0, 2020.0), false),
        ];
        for (name, numbers, expected) in cases {
            assert_eq!(are_identifiers(name, &numbers), expected, "{name}");
        }
    }
}
