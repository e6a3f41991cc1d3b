//! The days that a column tells, and the periods that hold them.

use chrono::{Datelike, Months, NaiveDate};
use numeric::Choice;

use crate::Dates;
use crate::missing::is_missing;

/// The day 1970-01-01, from which Unix counts.
const EPOCH: f64 = 719_163.0;
const YEARS: std::ops::Range<f64> = 1000.0..3000.0;
/// Unix times from 1973 to 2096, so that each unit has a range of its own.
const SECONDS: std::ops::Range<f64> = 1e8..4e9;

/// A stretch of the calendar. Its methods take a day as the count of days since the year 1 began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Period {
    /// Named like `2024-03-14`.
    Day,
    /// From Monday to Sunday, named by the date of its Monday.
    Week,
    /// Named like `2024-03`.
    Month,
    /// Named like `2024-Q1`.
    Quarter,
    /// Named like `2024`.
    Year,
}

impl Choice for Period {
    fn names() -> Vec<(&'static str, Self)> {
        let all = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];
        ["day", "week", "month", "quarter", "year"].into_iter().zip(all).collect()
    }
}

fn date(day: i32) -> NaiveDate {
    NaiveDate::from_num_days_from_ce_opt(day).unwrap_or_default()
}

impl Period {
    /// The days of the one that holds a day.
    pub fn around(self, day: i32) -> std::ops::Range<i32> {
        let (own, monday) = (date(day), day - date(day).weekday().num_days_from_monday() as i32);
        let months = match self {
            Self::Day => return day..day + 1,
            Self::Week => return monday..monday + 7,
            Self::Month => 1,
            Self::Quarter => 3,
            Self::Year => 12,
        };
        let first = NaiveDate::from_ymd_opt(own.year(), own.month0() / months * months + 1, 1);
        let first = first.unwrap_or(own);
        first.num_days_from_ce()..(first + Months::new(months)).num_days_from_ce()
    }

    /// The name of the one that holds a day.
    pub fn name_at(self, day: i32) -> String {
        let first = date(self.around(day).start);
        match self {
            Self::Day | Self::Week => first.to_string(),
            Self::Month => format!("{}-{:02}", first.year(), first.month()),
            Self::Quarter => format!("{}-Q{}", first.year(), first.month0() / 3 + 1),
            Self::Year => first.year().to_string(),
        }
    }
}

/// How a column tells each row's day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Days {
    /// In any usual spelling.
    Dates(Dates),
    /// As the number of a year, or as Unix time in seconds or their thousandths, millionths or billionths.
    Numbers,
}

fn day_of_number(cell: &str) -> Option<i32> {
    let value: f64 = cell.trim().parse().ok()?;
    if YEARS.contains(&value) && value.fract() == 0.0 {
        return Some(NaiveDate::from_yo_opt(value as i32, 1)?.num_days_from_ce());
    }
    let seconds = [1.0, 1e3, 1e6, 1e9]
        .map(|unit| value / unit)
        .into_iter()
        .find(|own| SECONDS.contains(own))?;
    Some((EPOCH + seconds / 86_400.0) as i32)
}

impl Days {
    /// If the cells hold dates, and not only times of day.
    pub fn of_dates(cells: &[String]) -> Option<Self> {
        let dates = Dates::of(cells.iter().map(String::as_str))?;
        dates.has_days().then_some(Self::Dates(dates))
    }

    /// Likewise, or if nine in ten of those that are not missing hold numbers that can be times.
    pub fn of(cells: &[String]) -> Option<Self> {
        let present = || cells.iter().filter(|cell| !is_missing(cell));
        let are_numbers = || {
            10 * present().filter_map(|cell| day_of_number(cell)).count() > 9 * present().count()
        };
        Self::of_dates(cells).or_else(|| are_numbers().then_some(Self::Numbers))
    }

    /// A cell's day, as [`Period`] takes it.
    pub fn read(&self, cell: &str) -> Option<i32> {
        match self {
            Self::Dates(dates) => dates.read(cell.trim())?.day(),
            Self::Numbers => day_of_number(cell),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(cell: &str) -> i32 {
        Days::of(&[cell.to_owned()]).and_then(|days| days.read(cell)).expect(cell)
    }

    #[test]
    fn a_day_lies_in_one_period_of_each_length() {
        let own = day("2024-02-29");
        let names = Vec::from_iter(Period::all().into_iter().map(|period| period.name_at(own)));
        assert_eq!(names, ["2024-02-29", "2024-02-26", "2024-02", "2024-Q1", "2024"]);
        let lengths =
            Vec::from_iter(Period::all().into_iter().map(|period| period.around(own).len()));
        assert_eq!(lengths, [1, 7, 29, 91, 366]);
    }

    #[test]
    fn numbers_are_years_or_unix_times() {
        for cell in ["1709210000", "1709210000000", "1709210000000000000", "20240229"] {
            assert_eq!(day(cell), day("2024-02-29"), "{cell}");
        }
        assert_eq!(day("1998"), day("1998-01-01"));
        for cell in ["12", "45351", "1998.5", "12:30", "soon"] {
            assert_eq!(Days::of(&[cell.to_owned()]), None, "{cell}");
        }
    }
}
