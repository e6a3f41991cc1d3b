//! The fixed points of a map, and the rows that are pinned to them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use atlas::{Pin, PointSet};
use data::Positions;
use numeric::Matrix;

use crate::args::{Layout, MapArgs, name_of};
use crate::console::{Console, counted};
use crate::input::Input;

/// A map may have ten points for each row, or this many.
const GENEROUS_POINTS: usize = 1_000_000;

pub(crate) struct Points {
    pub(crate) places: Matrix<f64>,
    /// Whether neighbouring points are 1 apart.
    pub(crate) is_lattice: bool,
}

/// The word for the points in `summary.json`.
pub(crate) fn layout_name(args: &MapArgs) -> String {
    match (&args.mask, &args.points) {
        (Some(_), _) => "mask".to_owned(),
        (_, Some(_)) => "points".to_owned(),
        _ => name_of(&args.layout.unwrap_or(Layout::Grid)),
    }
}

fn check_count(points: usize, rows: usize, origin: &str) -> Result<()> {
    let (has, are) = (counted(points, "point"), counted(rows, "row"));
    let side = (rows as f64).sqrt().ceil();
    ensure!(
        points >= rows,
        "{origin} has {has}, too few for {are}; give each row one, as --grid {side}x{side} would"
    );
    let most = GENEROUS_POINTS.max(10 * rows);
    ensure!(points <= most, "{origin} has {has} for {are}; give at most {most}");
    Ok(())
}

impl Points {
    /// `None` for a free layout.
    pub(crate) fn new(args: &MapArgs, input: &Input, console: &Console) -> Result<Option<Self>> {
        let (rows, layout) = (input.rows(), args.layout.unwrap_or(Layout::Grid));
        let places = if let Some([width, height]) = args.grid {
            check_count(width * height, rows, &format!("--grid {width}x{height}"))?;
            PointSet::grid(width * height, width)
        } else if let Some(path) = &args.mask {
            PointSet::mask(data::read_mask(path)?.view(), rows)?
        } else if let Some(path) = &args.points {
            let places = input.positions(path, &args.input, console)?.all()?;
            check_count(places.rows(), rows, &path.display().to_string())?;
            places
        } else {
            let set = match layout {
                Layout::Free => return Ok(None),
                Layout::Grid => PointSet::Grid,
                Layout::Hex => PointSet::Hexagonal,
                Layout::Disc => PointSet::Disc,
                Layout::Line => PointSet::Line,
                Layout::Uniform => PointSet::Uniform,
                Layout::Gaussian => PointSet::Gaussian,
            };
            set.points(&input.prepared.matrix, args.input.seed.unwrap_or(0))?
        };
        let is_lattice =
            args.points.is_none() && !matches!(layout, Layout::Uniform | Layout::Gaussian);
        Ok(Some(Self { places, is_lattice }))
    }

    /// Each pinned row at the point nearest to where the file wants it.
    pub(crate) fn pins(&self, path: &Path, file: &Positions, input: &Input) -> Result<Vec<Pin>> {
        let name = path.display();
        let (rows, wanted) = (file.rows_in(&input.source)?, file.all()?);
        let axes = self.places.columns();
        ensure!(
            wanted.columns() >= axes,
            "{name}: the points have {axes} axes, but the pins {}; add the missing column",
            wanted.columns()
        );
        let mut taken = HashMap::new();
        let pin = |(&source_row, place): (&usize, &[f64])| {
            let id = input.source.id(source_row);
            let Ok(row) = input.prepared.rows.binary_search(&source_row) else {
                bail!("{name}: the row with id {id:?} was dropped; remove its pin");
            };
            let gap = |point: &[f64]| {
                point.iter().zip(place).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
            };
            let (point, gap) = self
                .places
                .iter_rows()
                .map(gap)
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .unwrap_or_default();
            let nearest = self.places.row(point);
            ensure!(
                !self.is_lattice || gap <= 0.5,
                "{name}: id {id:?} is pinned to {place:?}, which is off the map; the nearest point is {nearest:?}"
            );
            if let Some(other) = taken.insert(point, id.clone()) {
                bail!(
                    "{name}: ids {other:?} and {id:?} are both pinned to the point {nearest:?}; move one"
                );
            }
            Ok(Pin { row, point })
        };
        rows.iter().zip(wanted.iter_rows()).map(pin).collect()
    }
}
