//! Numbers with a unit, such as `$1,200`, `5%` and `12 kg`.

use super::numbers::is_number;

const CURRENCY_SIGNS: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];
const CURRENCY_CODES: [&str; 9] = ["USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "Rs"];
const MAX_UNIT_LETTERS: usize = 12;

/// The number, as it would be written alone, and its unit, which is not empty.
pub(super) fn split(cell: &str) -> Option<(String, String)> {
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = bracketed.unwrap_or(cell);
    let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit() || c == '.')?);
    let is_of_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'’".contains(c);
    let (number, after) = rest.split_at(rest.find(|c| !is_of_number(c)).unwrap_or(rest.len()));
    let is_negative = bracketed.is_some() || before.contains(['-', '−']);
    let before = before.trim_matches(|c: char| c.is_whitespace() || "+-−".contains(c));
    let is_currency = before.ends_with(CURRENCY_SIGNS) && before.chars().count() <= 3
        || CURRENCY_CODES.contains(&before);
    let is_of_unit =
        |c: char| c.is_alphabetic() || CURRENCY_SIGNS.contains(&c) || "%‰°/²³.".contains(c);
    let letters = after.strip_suffix("m2").or(after.strip_suffix("m3")).unwrap_or(after);
    let is_unit = letters.chars().all(is_of_unit) && letters.chars().count() <= MAX_UNIT_LETTERS;
    // One year is in the unit of two years.
    let unit =
        before.to_owned() + after.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(after);
    let number = format!("{}{}", if is_negative { "-" } else { "" }, number.trim());
    ((before.is_empty() || is_currency) && is_unit && !unit.is_empty() && is_number(&number))
        .then_some((number, unit))
}

/// Whether amounts in this unit are always written with a decimal point.
pub(super) fn has_point(unit: &str) -> bool {
    ["$", "US$", "£", "¥", "₹"].contains(&unit)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_parted_from_its_unit() {
        let amounts = [
            ("$1,200.50", "1,200.50", "$"),
            ("-$5", "-5", "$"),
            ("$-5", "-5", "$"),
            ("($5)", "-5", "$"),
            ("1 200,5 €", "1 200,5", "€"),
            ("EUR 3", "3", "EUR"),
            ("+5%", "5", "%"),
            ("12 kg", "12", "kg"),
            ("80m2", "80", "m2"),
            ("2 years", "2", "year"),
        ];
        for (cell, number, unit) in amounts {
            assert_eq!(super::split(cell), Some((number.into(), unit.into())), "{cell}");
        }
        for cell in ["12", "A12", "12 Main Street", "10-14", "<5 kg", "kg", "1.2.3 kg", "3b7"] {
            assert_eq!(super::split(cell), None, "{cell}");
        }
    }
}
