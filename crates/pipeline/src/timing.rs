//! Which column of an input has its times.

use data::{Days, Period, Source, TextColumn};
use numeric::{ErrorKind, Message, Severity};

use crate::notes::Notes;
use crate::wording::{counted, listed};
use crate::{Error, Result};

/// What the user asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timing {
    pub(crate) column: Option<String>,
    pub(crate) period: Option<Period>,
}

/// The columns of dates.
fn dated(source: &Source) -> Vec<(String, Days)> {
    let ids = source.ids.iter().filter(|ids| source.texts.iter().all(|own| own.name != ids.name));
    let days = |own: &TextColumn| Some((own.name.clone(), Days::of_dates(&own.cells)?));
    ids.chain(&source.texts).filter_map(days).collect()
}

impl Timing {
    /// The column of times, and how it tells days: the one that was asked for, or else the only one of dates.
    pub(crate) fn find(&self, source: &Source) -> Result<Option<(String, Days)>> {
        let refuse = |setting, problem: String| {
            let names = Vec::from_iter(dated(source).into_iter().map(|own| own.0));
            let (problem, remedy) = match names.is_empty() {
                true => (problem, "give `time` a column of dates, years or Unix times"),
                false => {
                    (format!("{problem}, and dates are in {}", listed(names)), "name one in `time`")
                }
            };
            Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy).at_setting(setting)
        };
        let Some(name) = &self.column else {
            let mut all = dated(source);
            return match all.len() {
                1 => Ok(all.pop()),
                _ if self.period.is_none() => Ok(None),
                _ => Err(refuse("period", "it has no single column of dates".into())),
            };
        };
        let column = source
            .column_named(name)
            .ok_or_else(|| refuse("time", format!("it has no column {name:?}")))?;
        let days = Days::of(&column.cells).ok_or_else(|| {
            let example = column
                .cells
                .iter()
                .find(|cell| Days::of(&[cell.to_string()]).is_none() && !cell.is_empty());
            let example =
                example.map(|own| format!(", such as {:?},", crate::wording::shortened(own, 40)));
            refuse(
                "time",
                format!("the cells of column {name:?}{} are no times", example.unwrap_or_default()),
            )
        })?;
        Ok(Some((column.name, days)))
    }

    /// Refuses what cannot be done, and says what is doubtful, before any long work.
    pub(crate) fn check(&self, source: &Source, notes: &mut Notes<'_>) -> Result<()> {
        let Some((name, days)) = self.find(source)? else {
            if let all @ [_, _, ..] = &dated(source)[..] {
                let hint = Message::plain(format_args!(
                    "for trends by one of {}, ",
                    listed(all.iter().map(|own| &own.0))
                ));
                notes
                    .observer
                    .note(Severity::Detail, &hint.then(Message::template("name it in `time`")));
            }
            return Ok(());
        };
        if matches!(days, Days::Dates(own) if own.are_ambiguous()) {
            let text = format!(
                "in {name:?} days and months could be the other way round; the trends take the month first"
            );
            notes.warn(text, "write the dates like 2024-03-14");
        }
        let cells = source.column_named(&name).map(|own| own.cells).unwrap_or_default();
        let lacking = cells.iter().filter(|cell| days.read(cell).is_none()).count();
        let rest =
            (lacking > 0).then(|| format!(", without {} that lack one", counted(lacking, "row")));
        notes.detail(format_args!("trends: by the dates in {name:?}{}", rest.unwrap_or_default()));
        Ok(())
    }
}
