use crate::config::Point;
use crate::steps::Column;

/// One step at one point, with a line of values for each seed.
pub(crate) struct Group {
    pub(crate) step: String,
    pub(crate) point: Point,
    pub(crate) by_seed: Vec<Vec<Option<f64>>>,
}

/// A measure over the seeds.
pub(crate) struct Summary {
    pub(crate) mean: f64,
    /// The sample standard deviation, if there are two seeds or more.
    pub(crate) deviation: Option<f64>,
    min: f64,
    max: f64,
}

impl Group {
    /// `None` if the measure is undefined for any seed.
    pub(crate) fn summary(&self, column: usize) -> Option<Summary> {
        let values: Vec<f64> =
            self.by_seed.iter().map(|line| line[column]).collect::<Option<_>>()?;
        let count = values.len() as f64;
        let (min, max) =
            (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
        let mean = (values.iter().sum::<f64>() / count).clamp(min, max);
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Some(Summary {
            mean,
            deviation: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()),
            min,
            max,
        })
    }
}

/// Rounds to `digits` significant digits, but keeps every digit of a whole number.
pub(crate) fn format_number(value: f64, digits: usize) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        return (value + 0.0).to_string();
    }
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if (1e-6..1e15).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// The computed values of a table.
pub(crate) struct Table {
    /// The heading of the first column.
    pub(crate) subject: &'static str,
    pub(crate) seeds: Vec<u64>,
    pub(crate) columns: Vec<Column>,
    pub(crate) groups: Vec<Group>,
}

fn cell(value: Option<f64>) -> String {
    value.map_or_else(String::new, |value| format_number(value, 6))
}

impl Table {
    pub(crate) fn column(&self, name: &str) -> usize {
        self.columns.iter().position(|column| column.name == name).expect("measures were checked")
    }

    /// The headings of the columns that identify a group.
    pub(crate) fn key_headings(&self) -> impl Iterator<Item = &str> {
        [self.subject].into_iter().chain(self.groups[0].point.keys().map(String::as_str))
    }

    fn csv(&self, headings: Vec<String>, lines: impl Fn(&Group) -> Vec<Vec<String>>) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write =
            |record: Vec<String>| writer.write_record(record).expect("lines are equally long");
        write(self.key_headings().map(str::to_owned).chain(headings).collect());
        for group in &self.groups {
            for line in lines(group) {
                write(
                    [&group.step]
                        .into_iter()
                        .chain(group.point.values())
                        .map(|key| data::spreadsheet_safe(key).into_owned())
                        .chain(line)
                        .collect(),
                );
            }
        }
        writer.into_inner().expect("memory takes every write")
    }

    /// A line for each group and seed.
    pub(crate) fn seeds_csv(&self) -> Vec<u8> {
        let headings = ["seed"].into_iter().chain(self.columns.iter().map(|column| column.name));
        self.csv(headings.map(str::to_owned).collect(), |group| {
            let line = |(seed, values): (&u64, &Vec<Option<f64>>)| {
                [seed.to_string()].into_iter().chain(values.iter().copied().map(cell)).collect()
            };
            self.seeds.iter().zip(&group.by_seed).map(line).collect()
        })
    }

    /// A line for each group, with four columns for each measure.
    pub(crate) fn summary_csv(&self) -> Vec<u8> {
        let headings = self.columns.iter().flat_map(|column| {
            ["mean", "sd", "min", "max"].map(|part| format!("{}_{part}", column.name))
        });
        self.csv(headings.collect(), |group| {
            let parts = |column| {
                group
                    .summary(column)
                    .map_or([None; 4], |s| [Some(s.mean), s.deviation, Some(s.min), Some(s.max)])
            };
            vec![(0..self.columns.len()).flat_map(parts).map(cell).collect()]
        })
    }
}
