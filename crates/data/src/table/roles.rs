//! What each column of a table is used for.

use std::collections::HashMap;

use super::header::{Top, counts_rows};
use super::names::{is_id_name, is_label_name};
use super::numbers::{is_number, is_word};
use super::records::Record;
use crate::ReadOptions;
use crate::error::{preview, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Data,
    /// Columns named x, y and z are the values, if there are such.
    Positions,
}

/// A column with no name is an index, or goes by its number.
pub(super) fn shown_name(names: &[String], column: usize) -> String {
    match names[column].as_str() {
        "" if column == 0 => "index".to_owned(),
        "" => (column + 1).to_string(),
        name => name.to_owned(),
    }
}

/// The columns with these names, each of which may be a range `first:last`.
pub(crate) fn find_columns(names: &[String], wanted: &[String]) -> Result<Vec<usize>, String> {
    let index = |spell: fn(&str) -> String| {
        let mut columns: HashMap<String, Vec<usize>> = HashMap::new();
        names
            .iter()
            .enumerate()
            .for_each(|(column, name)| columns.entry(spell(name)).or_default().push(column));
        columns
    };
    let loose = |name: &str| crate::key::key(name).to_lowercase();
    let (exact, similar) = (index(str::to_owned), index(loose));
    let find =
        |name: &str| match exact.get(name).or_else(|| similar.get(&loose(name))).map(Vec::as_slice)
        {
            Some(&[column]) => Ok(column),
            Some(_) => Err(format!("several columns are named {}", quoted(name))),
            None => {
                let known = preview(names.iter().map(|name| quoted(name)));
                Err(format!("no column is named {}; the names are {known}", quoted(name)))
            }
        };
    let (mut columns, mut taken) = (Vec::new(), vec![false; names.len()]);
    for name in wanted {
        match (find(name), name.split_once(':').map(|(first, last)| (find(first), find(last)))) {
            (Ok(column), _) => columns.push(column),
            (_, Some((Ok(first), Ok(last)))) => columns.extend(first.min(last)..=first.max(last)),
            (Err(problem), _) => return Err(problem),
        }
    }
    match columns.iter().find(|&&column| std::mem::replace(&mut taken[column], true)) {
        Some(&column) => Err(format!("column {} is asked for twice", quoted(&names[column]))),
        None => Ok(columns),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Feature,
    Id,
    Label,
    /// Named like an id, or the index of pandas or R. The best of these becomes the id.
    Key,
    Text,
    /// Text or empty in the sample. It becomes a feature if numbers prevail further down.
    Open,
    /// Numbers that were not asked for.
    Unused,
}

pub(super) struct Roles {
    pub(super) of: Vec<Role>,
    /// In the order asked for.
    pub(super) features: Vec<usize>,
}

type Fault = (String, &'static str);

impl Roles {
    pub(super) fn new(
        top: &Top,
        rows: &[Record],
        options: &ReadOptions,
        purpose: Purpose,
    ) -> Result<Self, Fault> {
        let names = &top.names;
        let shown: Vec<String> = (0..names.len()).map(|column| shown_name(names, column)).collect();
        let find = |wanted: &[String], remedy| {
            find_columns(&shown, wanted).map_err(|problem| (problem, remedy))
        };
        let count = |column: usize, test: fn(&str) -> bool| {
            rows.iter().filter(|row| test(row.cell(column))).count()
        };
        let is_index = |column: usize| {
            let name = names[column].to_lowercase();
            column == 0 && name.is_empty()
                || name.starts_with("unnamed: 0")
                || matches!(name.as_str(), "index" | "level_0" | "...1")
                    && column == 0
                    && counts_rows(rows)
        };
        let by_look = |column: usize| match &names[column] {
            name if is_id_name(name) || is_index(column) => Role::Key,
            name if is_label_name(name) => Role::Text,
            _ if count(column, is_number) >= count(column, is_word).max(1) => Role::Feature,
            _ => Role::Open,
        };
        let mut of: Vec<Role> = (0..names.len()).map(by_look).collect();

        let axes = ["x", "y", "z"].map(str::to_owned);
        let chosen = match (&options.columns, &options.expected_columns) {
            (Some(columns), _) => Some(find(columns, "check `columns`")?),
            (None, Some(expected)) if top.header.is_some() => {
                Some(find(expected, "give the file each column that the model was fitted on")?)
            }
            _ if purpose == Purpose::Positions => {
                [3, 2].iter().find_map(|&count| find(&axes[..count], "").ok())
            }
            _ => None,
        };
        if let Some(chosen) = &chosen {
            for role in &mut of {
                *role = match *role {
                    Role::Feature => Role::Unused,
                    Role::Open => Role::Text,
                    other => other,
                };
            }
            chosen.iter().for_each(|&column| of[column] = Role::Feature);
        }
        let named = [
            (&options.text_columns[..], Role::Text, "check `text_columns`"),
            (options.label_column.as_slice(), Role::Label, "check `label_column`"),
            (options.id_column.as_slice(), Role::Id, "check `id_column`"),
        ];
        for (wanted, role, remedy) in named {
            let present = |name: &&String| !options.optional_names || shown.contains(name);
            for column in find(&Vec::from_iter(wanted.iter().filter(present).cloned()), remedy)? {
                if chosen.as_ref().is_some_and(|chosen| chosen.contains(&column))
                    || of[column] == Role::Label
                {
                    return Err((
                        format!("column {} is given two uses", quoted(&names[column])),
                        remedy,
                    ));
                }
                of[column] = role;
            }
        }
        let by_name = (0..names.len())
            .find(|&column| of[column] == Role::Text && is_label_name(&names[column]));
        if let Some(column) = by_name.filter(|&column| {
            !of.contains(&Role::Label) && !options.text_columns.contains(&names[column])
        }) {
            of[column] = Role::Label;
        }
        let features = chosen.unwrap_or_else(|| {
            (0..names.len()).filter(|&column| of[column] == Role::Feature).collect()
        });
        Ok(Self { of, features })
    }
}
