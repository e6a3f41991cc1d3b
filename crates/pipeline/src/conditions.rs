//! A condition on a column, as words and as an expression for pandas.

use data::shortest;
use describe::{Test, roundest};

use crate::wording::shortened;

const MAX_CHARACTERS: usize = 40;
/// What a column's name may end in.
const UNITS: [&str; 24] = [
    "mm", "cm", "m", "km", "mg", "g", "kg", "ml", "ms", "sec", "seconds", "minutes", "hours",
    "days", "weeks", "months", "years", "usd", "eur", "kwh", "mph", "miles", "lbs", "sqft",
];
/// A column of 0 and 1 with such a name holds two kinds, and no yes or no.
const KINDS: [&str; 10] =
    ["sex", "gender", "type", "kind", "group", "class", "category", "mode", "status", "side"];
/// pandas reads these as missing.
const GAPS: [&str; 11] =
    ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"];
const PYTHON_WORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// What is known of a column beside its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subject {
    pub(crate) name: String,
    /// By their codes, in each spelling.
    pub(crate) categories: Vec<(u8, String)>,
    pub(crate) unit: Option<String>,
    /// The numbers that stand for a missing one.
    pub(crate) codes: Vec<f64>,
    pub(crate) is_flag: bool,
    /// Whether it is the input's own column, was clustered on, and can stand in an expression.
    pub(crate) is_for_rules: bool,
}

/// Whether a column of 0 and 1 with this name says yes or no.
pub(crate) fn is_predicate(name: &str) -> bool {
    let last = name.rsplit(['_', ' ']).next().unwrap_or(name).to_lowercase();
    name.parse::<u64>().is_err() && !KINDS.contains(&last.as_str())
}

/// Whether pandas 2 can read this name between backticks.
pub(crate) fn can_quote(name: &str) -> bool {
    // Python takes some letters for others, as the micro sign for a mu.
    let is_read = |own: char| match own {
        '#' | '\\' | '`' | 'µ' | 'ª' | 'º' | '\u{fb00}'..='\u{ffef}' => false,
        ' '..='~' | '°' | '€' => true,
        _ => own.is_alphabetic(),
    };
    let is_paired =
        |[open, close]: [char; 2]| name.matches(open).count() == name.matches(close).count();
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().all(is_paired)
        && name.chars().all(is_read)
        && !["inf", "Inf"].contains(&name)
}

/// A range a little wider, so that its ends have few digits.
fn rounded([low, high]: [f64; 2]) -> [f64; 2] {
    let slack = (high - low) / 40.0;
    [(low, -slack), (high, slack)].map(|(end, slack)| {
        let has_few = shortest(end.abs()).trim_matches(['0', '.']).replace('.', "").len() <= 3;
        if has_few { end } else { roundest(end, end + slack) }
    })
}

/// With millions and billions as letters, where that is shorter.
fn brief(value: f64) -> String {
    let large = [(1e9, "B"), (1e6, "M")].into_iter().find(|own| value.abs() >= own.0);
    let lettered = large.map(|(unit, letter)| shortest(value / unit) + letter);
    lettered.filter(|own| own.len() < shortest(value).len()).unwrap_or_else(|| shortest(value))
}

impl Subject {
    fn category(&self, code: u8) -> &str {
        self.categories.iter().find(|own| own.0 == code).map_or("", |own| &own.1)
    }

    /// Its name as words, and the unit that it ends in.
    fn title(&self) -> (String, Option<String>) {
        if self.name.parse::<u64>().is_ok() {
            return (format!("column {}", self.name), None);
        }
        let name = shortened(self.name.replace('_', " ").trim(), MAX_CHARACTERS);
        let is_unit = |own: &(&str, &str)| {
            UNITS.contains(&own.1) || own.1.starts_with('(') && own.1.ends_with(')')
        };
        match name.rsplit_once(' ').filter(is_unit).filter(|_| self.categories.is_empty()) {
            Some((name, unit)) => (name.into(), Some(unit.trim_matches(['(', ')']).into())),
            None => (name, None),
        }
    }

    fn range_in_words(&self, [low, high]: [f64; 2]) -> String {
        let (title, unit) = self.title();
        if self.is_flag && low == high && is_predicate(&self.name) {
            return match (title.split_once(' '), low > 0.5) {
                (Some(("is", rest)), true) => rest.into(),
                (Some(("is", rest)), false) => format!("not {rest}"),
                (Some(("has", rest)), false) => format!("no {rest}"),
                (_, true) => title,
                (_, false) => format!("not {title}"),
            };
        }
        let ends = rounded([low, high]).map(brief);
        let range = match &ends {
            [low, high] if low == high => low.clone(),
            [low, high] => {
                format!("{low}{}{high}", if low.starts_with('-') { " to " } else { "–" })
            }
        };
        let is_plural = title.len() > 4
            && !title.contains(' ')
            && title.ends_with('s')
            && !["ss", "us", "is", "ics", "as", "os"].iter().any(|end| title.ends_with(end));
        let is_count = is_plural && low >= 0.0 && low.fract() == 0.0 && high.fract() == 0.0;
        match self.unit.clone().or(unit) {
            Some(unit) if unit == "%" => format!("{title} {range}%"),
            Some(unit) if low >= 0.0 && !unit.contains(char::is_alphabetic) => {
                format!("{title} {unit}{range}")
            }
            Some(unit) => format!("{title} {range} {unit}"),
            None if is_count && high == 0.0 => format!("no {title}"),
            None if is_count && range == "1" && !title.ends_with("es") => {
                format!("1 {}", &title[..title.len() - 1])
            }
            None if is_count && range != "1" => format!("{range} {title}"),
            None => format!("{title} {range}"),
        }
    }

    /// The ends of several categories that are whole numbers in a run, as years are.
    fn run_of(&self, codes: &[u8]) -> Option<[u32; 2]> {
        let number = |name: &str| name.parse::<u32>().ok().filter(|own| own.to_string() == name);
        let all =
            codes.iter().map(|&code| number(self.category(code))).collect::<Option<Vec<_>>>()?;
        let (&first, &last) = (all.iter().min()?, all.iter().max()?);
        (all.len() > 1 && (last - first) as usize + 1 == all.len()).then_some([first, last])
    }

    /// For numbers it gives the `range` that the group's rows have.
    pub(crate) fn in_words(&self, test: &Test, range: Option<[f64; 2]>) -> String {
        let listed = |codes: &[u8], word: &str, link: &str| {
            let shown = |&code: &u8| match self.category(code) {
                "" => "missing".to_owned(),
                own => shortened(own, MAX_CHARACTERS),
            };
            format!(
                "{}: {word}{}",
                self.title().0,
                Vec::from_iter(codes.iter().map(shown)).join(link)
            )
        };
        match test {
            Test::Between(bounds) => self.range_in_words(range.unwrap_or(*bounds)),
            Test::Among(codes) => match self.run_of(codes) {
                Some([first, last]) => format!("{}: {first}–{last}", self.title().0),
                None => listed(codes, "", " or "),
            },
            Test::Besides(codes) => match codes[..] {
                [only] if GAPS.contains(&self.category(only)) => {
                    format!("{} known", self.title().0)
                }
                [_] => listed(codes, "not ", ""),
                _ => listed(codes, "neither ", " nor "),
            },
        }
    }

    /// It starts with the column or a bracket, since a spreadsheet would run a leading minus.
    pub(crate) fn expression(&self, test: &Test) -> String {
        let is_plain = self.name.starts_with(|own: char| own.is_ascii_alphabetic())
            && self.name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_')
            && PYTHON_WORDS.split_whitespace().all(|word| word != self.name);
        let name = if is_plain { self.name.clone() } else { format!("`{}`", self.name) };
        let (codes, keeps) = match *test {
            Test::Between([low, high]) if low == high => {
                return format!("{name} == {}", shortest(low));
            }
            Test::Between([low, high]) => {
                let codes = self.codes.iter().filter(|own| (low..=high).contains(own));
                let all =
                    [(">=", low), ("<=", high)].into_iter().chain(codes.map(|&own| ("!=", own)));
                let all = all.filter(|own| own.1.is_finite());
                return Vec::from_iter(
                    all.map(|own| format!("{name} {} {}", own.0, shortest(own.1))),
                )
                .join(" and ");
            }
            Test::Among(ref codes) => (codes, true),
            Test::Besides(ref codes) => (codes, false),
        };
        let known = self.categories.iter().filter(|own| !GAPS.contains(&&*own.1));
        let are_numbers = known.clone().all(|own| own.1.parse().is_ok_and(f64::is_finite));
        let literal = |own: &(u8, String)| match own.1.parse() {
            Ok(number) if are_numbers => shortest(number),
            _ => serde_json::Value::from(&*own.1).to_string(),
        };
        let listed = Vec::from_iter(known.filter(|own| codes.contains(&own.0)).map(literal));
        let of_known = match (&listed[..], keeps) {
            ([], _) => None,
            ([only], _) => Some(format!("{name} {} {only}", if keeps { "==" } else { "!=" })),
            _ => Some(format!(
                "{name} {}in [{}]",
                if keeps { "" } else { "not " },
                listed.join(", ")
            )),
        };
        let of_gaps = format!("{name}.{}()", if keeps { "isna" } else { "notna" });
        match (of_known, codes.iter().any(|&own| GAPS.contains(&self.category(own)))) {
            (None, _) => of_gaps,
            (Some(own), false) => own,
            (Some(own), true) if keeps => format!("({own} or {of_gaps})"),
            (Some(own), true) => format!("{own} and {of_gaps}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_read_in_the_users_units() {
        let named = |name: &str| Subject { name: name.into(), ..Subject::default() };
        let flag = |name| Subject { is_flag: true, ..named(name) };
        for (subject, range, words) in [
            (named("flipper_length_mm"), [208.0, 226.0], "flipper length 208–226 mm"),
            (named("passengers"), [2.0, 2.0], "2 passengers"),
            (named("passengers"), [1.0, 1.0], "1 passenger"),
            (named("pclass"), [3.0, 3.0], "pclass 3"),
            (named("lift"), [-1.23456, 7.98765], "lift -1.3 to 8"),
            (Subject { unit: Some("$".into()), ..named("price") }, [5.0, 12.5], "price $5–12.5"),
            (named("sales"), [4.54e9, 5.6e9], "4.54B–5.6B sales"),
            (flag("alone"), [0.0, 0.0], "not alone"),
            (flag("sex"), [0.0, 0.0], "sex 0"),
        ] {
            assert_eq!(subject.in_words(&Test::Between(range), None), words);
        }
    }

    #[test]
    fn years_in_a_run_are_a_range() {
        let categories =
            (0..).zip(["2021", "2020", "2022", "02023", ""].map(String::from)).collect();
        let joined = Subject { name: "joined".into(), categories, ..Subject::default() };
        let words = [&[0, 1, 2][..], &[1, 2], &[2, 3], &[0, 1, 4], &[0]].map(|codes| {
            joined.in_words(&Test::Among(codes.to_vec()), None).replace("joined: ", "")
        });
        assert_eq!(
            words,
            ["2020–2022", "2020 or 2022", "2022 or 02023", "2021 or 2020 or missing", "2021"]
        );
    }
}
