//! Dates and times of day, as tables write them.

use std::f64::consts::TAU;

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::missing::is_missing;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// The names of the days.
pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/// Eight digits are a date only within these.
const USUAL_YEARS: std::ops::RangeInclusive<i32> = 1900..=2100;
/// A year of two digits from this on is in the 1900s, as POSIX has it.
const PIVOT_YEAR: i32 = 69;
const SAMPLE_CELLS: usize = 2000;

/// A date, a time of day, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    date: Option<NaiveDate>,
    hour: Option<f64>,
}

impl Moment {
    /// The year, and the month from 1.
    pub fn month(self) -> Option<(i32, u32)> {
        self.date.map(|date| (date.year(), date.month()))
    }

    /// Which of the [`WEEKDAYS`] it is.
    pub fn weekday(self) -> Option<usize> {
        self.date.map(|date| date.weekday().num_days_from_monday() as usize)
    }

    /// The hours since midnight, on the clock that the text shows.
    pub fn hour(self) -> Option<f64> {
        self.hour
    }

    pub(crate) fn day(self) -> Option<i32> {
        self.date.map(|date| date.num_days_from_ce())
    }
}

fn digits(text: &str, lengths: &[usize]) -> Option<u32> {
    let fits = lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| fits)
}

/// Which of the names a word is, or begins.
fn named(word: &str, names: &[&str]) -> Option<u32> {
    let begins =
        |name: &&str| name.get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word));
    names.iter().position(begins).filter(|_| word.len() >= 3).map(|index| index as u32 + 1)
}

fn hour_of(text: &str) -> Option<f64> {
    let end =
        text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
    let (mut parts, rest) = (text[..end].split(':'), text[end..].trim());
    let (hour, minute) = (digits(parts.next()?, &[1, 2])?, digits(parts.next()?, &[2])?);
    let second = parts.next().map_or(Some(0.0), |second| second.parse::<f64>().ok())?;
    let is_zone = rest.len() <= 10 && !rest.contains(char::is_lowercase);
    let hour = match ["am", "pm"].iter().position(|half| half.eq_ignore_ascii_case(rest)) {
        Some(half) => hour % 12 + 12 * half as u32,
        None => is_zone.then_some(hour)?,
    };
    (hour < 24 && minute < 60).then(|| f64::from(hour) + f64::from(minute) / 60.0 + second / 3600.0)
}

fn date_of(text: &str, is_day_first: bool) -> Option<NaiveDate> {
    let mut words = text
        .split(['-', '/', '.', ',', ' '])
        .filter(|word| !word.is_empty() && named(word, &WEEKDAYS).is_none());
    let (first, second, third) = (words.next()?, words.next()?, words.next());
    let is_named = |word| named(word, &MONTHS).is_some();
    let (year, month, day) = match third {
        _ if words.next().is_some() => return None,
        None if is_named(first) && second.len() == 4 => (second, first, "1"),
        None if text.len() == 7 && text.as_bytes()[4] == b'-' => (first, second, "1"),
        None => return None,
        Some(third) if is_named(first) => (third, first, second),
        Some(third) if first.len() == 4 => (first, second, third),
        Some(third) if is_day_first || is_named(second) || text.contains('.') => {
            (third, second, first)
        }
        Some(third) => (third, first, second),
    };
    let year = match digits(year, &[2, 4])? as i32 {
        long if year.len() == 4 => long,
        short => short + if short < PIVOT_YEAR { 2000 } else { 1900 },
    };
    let month = named(month, &MONTHS).or_else(|| digits(month, &[1, 2]))?;
    NaiveDate::from_ymd_opt(year, month, digits(day, &[1, 2])?)
}

/// Such as 20210314, or with six more digits for the time.
fn compact(text: &str) -> Option<Moment> {
    let part = |at: usize, length: usize| digits(text.get(at..at + length)?, &[length]);
    let year = Some(part(0, 4)? as i32).filter(|year| USUAL_YEARS.contains(year))?;
    let hour = match text.len() {
        8 => None,
        14 => Some(hour_of(&format!("{}:{:02}:{}", part(8, 2)?, part(10, 2)?, part(12, 2)?))?),
        _ => return None,
    };
    Some(Moment { date: Some(NaiveDate::from_ymd_opt(year, part(4, 2)?, part(6, 2)?)?), hour })
}

fn parse(text: &str, is_day_first: bool) -> Option<Moment> {
    let Some(colon) = text.find(':') else {
        return compact(text)
            .or_else(|| Some(Moment { date: Some(date_of(text, is_day_first)?), hour: None }));
    };
    let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let date = match before.trim_end_matches([' ', 'T', ',']) {
        "" => None,
        date => Some(date_of(date, is_day_first)?),
    };
    Some(Moment { date, hour: Some(hour_of(&text[before.len()..])?) })
}

/// How a column writes its dates or times, and what they tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dates {
    /// Whether 03/04/2021 is in April; `None` if the column does not show it.
    is_day_first: Option<bool>,
    /// The day that ages count from, where there are dates.
    latest: Option<i32>,
    /// Whether any time is not midnight.
    has_times: bool,
}

impl Dates {
    /// If nine in ten of the cells that are not missing hold dates or times.
    pub fn of<'a>(cells: impl ExactSizeIterator<Item = &'a str>) -> Option<Self> {
        let step = cells.len().div_ceil(SAMPLE_CELLS).max(1);
        let present = cells.step_by(step).filter(|cell| !is_missing(cell));
        let present = Vec::from_iter(present);
        let [by_month, by_day] = [false, true]
            .map(|order| Vec::from_iter(present.iter().filter_map(|cell| parse(cell, order))));
        let is_shown = by_month.len() != by_day.len() || by_month == by_day;
        let is_day_first = by_day.len() > by_month.len();
        let found = if is_day_first { by_day } else { by_month };
        (10 * found.len() > 9 * present.len()).then(|| Self {
            is_day_first: is_shown.then_some(is_day_first),
            latest: found.iter().filter_map(|own| own.day()).max(),
            has_times: found.iter().any(|own| own.hour.is_some_and(|hour| hour > 0.0)),
        })
    }

    /// A cell's moment. It has a time only if the column has times.
    pub fn read(&self, cell: &str) -> Option<Moment> {
        let moment = parse(cell, self.is_day_first == Some(true))?;
        Some(Moment { hour: moment.hour.filter(|_| self.has_times), ..moment })
    }

    pub(crate) fn has_days(&self) -> bool {
        self.latest.is_some()
    }

    /// Whether days and months could be the other way round.
    pub fn are_ambiguous(&self) -> bool {
        self.is_day_first.is_none()
    }

    /// What the column gives as values, each with their count. A weekday or an hour is a place on
    /// a circle, since Sunday is next to Monday.
    pub fn parts(&self) -> Vec<(&'static str, usize)> {
        let has_dates = self.latest.is_some();
        let parts = [("age", 1, has_dates), ("weekday", 2, has_dates), ("hour", 2, self.has_times)];
        parts.into_iter().filter(|part| part.2).map(|part| (part.0, part.1)).collect()
    }

    /// Adds a cell's [parts](Self::parts) to `out`.
    pub(crate) fn add_values(&self, cell: &str, out: &mut Vec<f64>) {
        let moment = self.read(cell);
        let on_circle = |share: f64| [libm::cos(TAU * share), libm::sin(TAU * share)];
        if let Some(latest) = self.latest {
            let day = moment.and_then(Moment::day).map_or(f64::NAN, f64::from);
            out.push(f64::from(latest) - day);
            out.extend(on_circle(day % 7.0 / 7.0));
        }
        if self.has_times {
            out.extend(on_circle(moment.and_then(Moment::hour).unwrap_or(f64::NAN) / 24.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_is_one_day() {
        let spellings = "2021-03-14|2021/3/14|20210314|14.03.2021|14/03/21|3/14/2021|14-Mar-21|March 14, 2021|Sun, 14 Mar 2021 18:30:00 +0100|2021-03-14T18:30:00.000Z|3/14/2021 6:30 PM|20210314183000";
        for cell in spellings.split('|') {
            let moment =
                Dates::of([cell].into_iter()).and_then(|dates| dates.read(cell)).expect(cell);
            assert_eq!(moment.date, NaiveDate::from_ymd_opt(2021, 3, 14), "{cell}");
            assert_eq!(moment.weekday(), Some(6));
            assert_eq!(moment.hour, cell.contains("30").then_some(18.5), "{cell}");
        }
    }

    #[test]
    fn numbers_codes_and_words_are_no_dates() {
        for cell in [
            "20211314",
            "12345678",
            "2021.03",
            "1.2.3",
            "10-14",
            "555-123-4567",
            "May",
            "3:1",
            "ü:ö",
            "",
        ] {
            assert_eq!(Dates::of([cell].into_iter()), None, "{cell}");
        }
    }

    #[test]
    fn one_day_beyond_the_twelfth_settles_the_order() {
        let of = |cells: &[&str]| Dates::of(cells.iter().copied()).unwrap();
        assert!(of(&["03/04/2021", "05/06/2021"]).are_ambiguous());
        assert_eq!(
            of(&["03/04/2021", "13/06/2021"]).read("03/04/2021").unwrap().month(),
            Some((2021, 4))
        );
    }
}
