//! Matrix Market: a banner, the sizes, and a line for each entry.

use std::path::Path;

use numeric::SparseMatrix;

use super::limits::{RESCALE, check, narrowed};
use crate::error::quoted;
use crate::memory::reserve;
use crate::text::{Lines, Text};
use crate::{Error, Result};

pub(crate) fn is_matrix(text: &Text<'_>) -> bool {
    text.start.get(..14).is_some_and(|start| start.eq_ignore_ascii_case(b"%%MatrixMarket"))
}

struct Banner {
    /// Whether each entry says its place. Else all are listed, column after column.
    has_places: bool,
    has_values: bool,
    /// What an entry is multiplied by for its mirror image, if that is left out.
    mirror: Option<f32>,
}

impl Banner {
    fn parse(line: &str) -> Option<Self> {
        let line = line.to_lowercase();
        let [_, "matrix", layout @ ("coordinate" | "array"), field, symmetry] =
            Vec::from_iter(line.split_whitespace())[..]
        else {
            return None;
        };
        let mirror = match symmetry {
            "general" => None,
            "symmetric" => Some(1.0),
            "skew-symmetric" => Some(-1.0),
            _ => return None,
        };
        let is_real = ["real", "double", "integer", "unsigned-integer", "pattern"].contains(&field);
        is_real.then_some(Self {
            has_places: layout == "coordinate",
            has_values: field != "pattern",
            mirror,
        })
    }
}

fn next_line(lines: &mut Lines<'_>, line: &mut String) -> Result<bool> {
    while lines.read(line)? {
        if !line.starts_with('%') {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A matrix that is `turned` has the file's columns as its rows.
pub(crate) fn read(mut lines: Lines<'_>, path: &Path, turned: bool) -> Result<SparseMatrix> {
    let mut line = String::new();
    lines.read(&mut line)?;
    let Banner { has_places, has_values, mirror } = Banner::parse(&line).ok_or_else(|| {
        Error::at(
            path,
            lines.number,
            format!("its kind is {}", quoted(line.trim())),
            "save a matrix of real numbers",
        )
    })?;
    next_line(&mut lines, &mut line)?;
    let sizes: Result<Vec<usize>, _> = line.split_whitespace().map(str::parse).collect();
    // Of a mirrored matrix that lists all, each column starts at the diagonal or below it.
    let below = usize::from(mirror == Some(-1.0));
    let (shape, count) = match (sizes.as_deref(), has_places, mirror) {
        (Ok(&[rows, columns, count]), true, _) if mirror.is_none() || rows == columns => {
            ([rows, columns], count)
        }
        (Ok(&[rows, columns]), false, None) => ([rows, columns], rows.saturating_mul(columns)),
        (Ok(&[rows, columns]), false, _) if rows == columns => {
            ([rows; 2], rows.saturating_mul(rows.saturating_add(1) - 2 * below.min(rows)) / 2)
        }
        _ => {
            return Err(Error::at(
                path,
                lines.number,
                format!("{} are not its sizes", quoted(line.trim())),
                "get the file again",
            ));
        }
    };
    let held = if turned { [shape[1], shape[0]] } else { shape };
    check(held, count, if mirror.is_some() { 24 } else { 12 }, path)?;

    let (mut rows, mut columns, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (mut found, mut next) = (0, [below, 0]);
    while next_line(&mut lines, &mut line)? {
        let mut fields = line.split_ascii_whitespace();
        let mut index = |axis: usize| match has_places {
            true => fields
                .next()?
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < shape[axis]),
            false => Some(next[axis]).filter(|&index| index < shape[axis]),
        };
        let place = index(0).zip(index(1));
        let value =
            if has_values { fields.next().and_then(|field| field.parse().ok()) } else { Some(1.0) };
        let (Some((row, column)), Some(value), None) = (place, value, fields.next()) else {
            let problem = format!(
                "{} is no entry of its {} by {} matrix",
                quoted(line.trim()),
                shape[0],
                shape[1]
            );
            return Err(Error::at(
                path,
                lines.number,
                problem,
                "correct the line; rows and columns count from 1",
            ));
        };
        let value =
            narrowed(value).map_err(|problem| Error::at(path, lines.number, problem, RESCALE))?;
        let mirrored = mirror.filter(|_| row != column).map(|sign| (column, row, sign * value));
        for (row, column, value) in
            [(row, column, value)].into_iter().chain(mirrored).filter(|_| value != 0.0)
        {
            reserve(&mut rows, 1, path).and(reserve(&mut columns, 1, path)).and(reserve(
                &mut values,
                1,
                path,
            ))?;
            rows.push(row as u32);
            columns.push(column as u32);
            values.push(value);
        }
        found += 1;
        next = if row + 1 < shape[0] {
            [row + 1, column]
        } else {
            [mirror.map_or(0, |_| column + 1 + below), column + 1]
        };
    }
    if found != count {
        let problem = format!("it promises {count} entries, but has {found}");
        return Err(Error::new(path, problem, "the file is damaged or cut short, so get it again"));
    }
    let (rows, columns) = if turned { (columns, rows) } else { (rows, columns) };
    SparseMatrix::from_entries(held, rows, columns, values)
        .map_err(|error| Error::of_method(path, &error))
}
