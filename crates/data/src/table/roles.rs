//! What each column of a table is used for.

use std::collections::HashMap;

use super::identifiers::is_code;
use super::judging::usual_unit;
use super::names::{is_id_name, is_label_name};
use super::numbers::{is_number, is_word};
use super::vectors::{self, Look};
use crate::carried::counts_rows;
use crate::error::{preview, quoted};
use crate::{Dates, ReadOptions, Shape, Taking};

/// Other vectors than the values are carried as text up to this length.
const MAX_CARRIED_LENGTH: usize = 16;

/// The most parts of a name that has commas.
const MAX_PIECES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Data,
    /// Columns named x, y and z are the values, if there are such.
    Positions,
    /// There are no values, and every column is carried.
    Metadata,
}

/// A column with no name is an index, or goes by its number.
pub(super) fn shown_name(name: &str, column: usize) -> String {
    match name {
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
    let mut rest = wanted;
    while let [name, ..] = rest {
        // A list that was split at its commas may have had some within a name.
        let joined = |count: usize| Some((count, find(&rest[..count].join(",")).ok()?));
        let (count, whole) = (1..=rest.len().min(MAX_PIECES)).find_map(joined).unzip();
        rest = &rest[count.unwrap_or(1)..];
        match (
            whole.map_or_else(|| find(name), Ok),
            name.split_once(':').map(|(first, last)| (find(first), find(last))),
        ) {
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
    /// Text from which the values will be made.
    Embedded,
    /// Text or empty in the sample. All its cells will tell its use.
    Open,
    /// Numbers that are not among the values.
    Numbers,
    /// A feature of categories or dates, whose cells are carried too.
    Category,
    /// Vectors that are not the values.
    Unused,
}

/// A column's name and first cells.
pub(super) struct Sampled<'a> {
    pub(super) name: &'a str,
    pub(super) cells: Vec<&'a str>,
    /// Whether its type is text.
    pub(super) is_text: bool,
    /// Whether it is a level of the index of pandas or R.
    pub(super) is_index: bool,
}

impl Sampled<'_> {
    fn count(&self, test: fn(&str) -> bool) -> usize {
        self.cells.iter().filter(|cell| test(cell)).count()
    }

    /// What it gives if it is asked for, and holds neither vectors nor what a model expects.
    fn asked_shape(&self, taking: Taking) -> Shape {
        let (numbers, words) = (self.count(is_number), self.count(is_word));
        if taking != Taking::Plain && Dates::of(self.cells.iter().copied()).is_some() {
            return Shape::Dates(Dates::default());
        }
        match usual_unit(self.cells.iter().map(|cell| (*cell, 1))) {
            _ if words <= if self.is_text { 0 } else { numbers } => Shape::Number,
            Some((unit, count)) if 10 * count > 9 * words => Shape::Amount(unit),
            _ => Shape::Categories(Vec::new()),
        }
    }

    fn role(&self, is_first: bool) -> Role {
        let name = self.name.to_lowercase();
        let is_index = self.is_index && !is_label_name(self.name)
            || name.starts_with("unnamed: 0")
            || matches!(name.as_str(), "index" | "level_0" | "...1")
                && is_first
                && counts_rows(self.cells.iter().copied());
        match self.name {
            name if is_id_name(name) || is_index => Role::Key,
            name if is_label_name(name) => Role::Text,
            // Notes beside a table.
            "" if 4 * self.count(|cell| !cell.is_empty()) < self.cells.len()
                && self.count(is_number) > 0 =>
            {
                Role::Text
            }
            _ if !self.is_text && self.count(is_number) >= self.count(is_word).max(1) => {
                Role::Feature
            }
            _ => Role::Open,
        }
    }
}

pub(super) struct Roles {
    pub(super) of: Vec<Role>,
    /// In the order asked for. Categories and dates that are still to be found are empty.
    pub(super) features: Vec<(usize, Shape)>,
    /// Whether all numbers are values, because nothing else was said or found.
    pub(super) are_found: bool,
    /// Whether the numbers that are carried are those that a choice of columns left out.
    pub(super) has_leftovers: bool,
    /// Whether the values are short vectors, taken with no one's say.
    pub(super) are_doubtful: bool,
    /// In the order asked for.
    pub(super) embedded: Vec<usize>,
}

type Fault = (String, &'static str);

/// The column of vectors that is the values, where nothing else is said.
fn lone_vector(
    looks: &[Option<Look>],
    shown: &[String],
    options: &ReadOptions,
) -> Result<Option<usize>, Fault> {
    let mut found = Vec::from_iter((0..looks.len()).filter(|&column| looks[column].is_some()));
    if let Some(&column) = found
        .iter()
        .find(|&&column| options.expected_features.lone_vector() == Some(&shown[column]))
    {
        return Ok(Some(column));
    }
    let is_even = |column: &usize| looks[*column].is_some_and(|look| look.is_even);
    if found.iter().any(is_even) {
        found.retain(is_even);
    }
    if found.len() > 1 {
        let names = preview(found.iter().map(|&column| quoted(&shown[column])));
        return Err((
            format!("it has several columns of vectors: {names}"),
            "choose the values with `columns`",
        ));
    }
    Ok(found.pop())
}

impl Roles {
    pub(super) fn new(
        columns: &[Sampled<'_>],
        has_header: bool,
        options: &ReadOptions,
        purpose: Purpose,
    ) -> Result<Self, Fault> {
        let shown = Vec::from_iter(
            columns.iter().enumerate().map(|(index, column)| shown_name(column.name, index)),
        );
        let find = |wanted: &[String], remedy| {
            find_columns(&shown, wanted).map_err(|problem| (problem, remedy))
        };
        let mut of = Vec::from_iter(
            columns.iter().enumerate().map(|(index, column)| column.role(index == 0)),
        );

        let axes = ["x", "y", "z"].map(str::to_owned);
        let mut chosen = match (&options.columns, &options.expected_columns) {
            (Some(columns), _) => Some(find(columns, "check `columns`")?),
            (None, Some(expected)) if has_header => {
                let has_them_all = |column: &usize| {
                    vectors::look(&columns[*column].cells)
                        .is_some_and(|look| look.length == expected.len())
                };
                let found =
                    find(expected, "give the file each column that the model was fitted on");
                Some(found.or_else(|fault| {
                    (0..columns.len()).find(has_them_all).map(|column| vec![column]).ok_or(fault)
                })?)
            }
            _ if purpose == Purpose::Positions => {
                [3, 2].iter().find_map(|&count| find(&axes[..count], "").ok())
            }
            _ => None,
        };
        let embedded = find(
            options.prose().unwrap_or_default(),
            "name the column of texts in `embed`, or set `header` to false if each line is a text",
        )?;
        let named = [
            (&options.text_columns[..], Role::Text, "check `text_columns`"),
            (options.label_column.as_slice(), Role::Label, "check `label_column`"),
            (options.id_column.as_slice(), Role::Id, "check `id_column`"),
        ];
        let is_asked =
            |column: &usize| chosen.as_ref().is_some_and(|chosen| chosen.contains(column));
        let look = |column: usize| {
            (of[column] == Role::Open || of[column] != Role::Feature && is_asked(&column))
                .then(|| vectors::look(&columns[column].cells))
        };
        let mut looks = Vec::from_iter((0..columns.len()).map(|column| look(column).flatten()));
        let used_twice = |column: usize, remedy| {
            (format!("column {} is given two uses", quoted(&shown[column])), remedy)
        };
        for (wanted, role, remedy) in named {
            let present = |name: &&String| {
                !options.optional_names || find(std::slice::from_ref(name), "").is_ok()
            };
            for column in find(&Vec::from_iter(wanted.iter().filter(present).cloned()), remedy)? {
                if is_asked(&column) || of[column] == Role::Label {
                    return Err(used_twice(column, remedy));
                }
                (of[column], looks[column]) = (role, None);
            }
        }

        for column in find(options.batch_column.as_slice(), "").unwrap_or_default() {
            if is_asked(&column) {
                return Err(used_twice(column, "leave the `batch` out of `columns`"));
            }
            if !matches!(of[column], Role::Id | Role::Label) {
                (of[column], looks[column]) = (Role::Text, None);
            }
        }
        for column in find(options.time_column.as_slice(), "").unwrap_or_default() {
            if !is_asked(&column) && !matches!(of[column], Role::Id | Role::Label) {
                (of[column], looks[column]) = (Role::Text, None);
            }
        }
        for &column in &embedded {
            if matches!(of[column], Role::Id | Role::Label) {
                return Err(used_twice(column, "check `embed`"));
            }
            (of[column], looks[column]) = (Role::Embedded, None);
        }

        let mut are_doubtful = false;
        if chosen.is_none()
            && purpose != Purpose::Metadata
            && let Some(column) = lone_vector(&looks, &shown, options)?
        {
            let numbers = of.iter().filter(|&&role| role == Role::Feature).count();
            are_doubtful = options.expected_features.is_plain()
                && looks[column].is_some_and(|look| look.length < numbers.min(8));
            chosen = Some(vec![column]);
        }
        let are_found = chosen.is_none() && purpose != Purpose::Metadata;
        // A typed file's long numbers would lose digits before they are known for identifiers.
        for (role, column) in
            of.iter_mut().zip(columns).filter(|_| are_found && options.taking.judges())
        {
            if *role == Role::Feature && column.count(is_code) > 0 {
                *role = Role::Open;
            }
        }
        let features = chosen.unwrap_or_else(|| {
            (0..of.len()).filter(|&column| are_found && of[column] == Role::Feature).collect()
        });
        let shape = |column: usize| {
            let expected =
                options.expected_features.0.iter().find(|feature| feature.name == shown[column]);
            let is_free = options.expected_columns.is_none() && purpose == Purpose::Data;
            match (expected.map(|feature| &feature.shape), looks[column]) {
                (Some(known @ (Shape::Categories(_) | Shape::Dates(_) | Shape::Amount(_))), _)
                | (Some(known @ Shape::Vector(_)), None) => known.clone(),
                (_, Some(look)) => Shape::Vector(look.length),
                _ if is_free && !are_found => columns[column].asked_shape(options.taking),
                _ => Shape::Number,
            }
        };
        let features = Vec::from_iter(features.into_iter().map(|column| (column, shape(column))));
        let has_vectors = features.iter().any(|(_, shape)| matches!(shape, Shape::Vector(_)));
        let has_leftovers = !are_found && !has_vectors && purpose != Purpose::Metadata;
        for (role, look) in of.iter_mut().zip(&looks) {
            *role = match *role {
                Role::Feature => Role::Numbers,
                Role::Open if has_leftovers => Role::Text,
                Role::Open
                    if look
                        .is_some_and(|look| look.is_even && look.length > MAX_CARRIED_LENGTH) =>
                {
                    Role::Unused
                }
                other => other,
            };
        }
        for (column, shape) in &features {
            of[*column] = if shape.is_derived() { Role::Category } else { Role::Feature };
        }
        let by_name = (0..of.len())
            .find(|&column| of[column] == Role::Text && is_label_name(columns[column].name));
        if let Some(column) = by_name.filter(|&column| {
            !of.contains(&Role::Label) && !options.text_columns.contains(&shown[column])
        }) {
            of[column] = Role::Label;
        }
        Ok(Self { of, features, are_found, has_leftovers, are_doubtful, embedded })
    }
}
