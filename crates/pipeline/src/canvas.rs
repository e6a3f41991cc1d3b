//! What a map is drawn on: its axes, any fixed points, and the rows that are pinned to those.

use std::collections::HashMap;
use std::path::Path;

use assign::{Pin, PointSet};
use atlas::Purpose;
use data::Source;
use numeric::{ErrorKind, Matrix, Message};

use crate::notes::Notes;
use crate::preparing::Ready;
use crate::wording::counted;
use crate::{Dataset, Error, Layout, Places, Result, Settings, limits};

/// The default is for no map.
#[derive(Default)]
pub(crate) struct Canvas {
    pub(crate) axes: Option<usize>,
    pub(crate) points: Option<Matrix<f64>>,
    pub(crate) pins: Vec<Pin>,
    /// Each row's place on the map that this one starts from.
    pub(crate) earlier: Option<Matrix<f64>>,
}

/// What is wrong with so many points, as the end of a sentence and a template.
fn miscount(points: usize, rows: usize) -> Option<String> {
    let (has, are) = (counted(points, "point"), counted(rows, "row"));
    let (side, most) = ((rows as f64).sqrt().ceil(), limits::points(rows));
    if points < rows {
        return Some(format!(
            "{has}, too few for {are}; give each row one, as `grid` {side}x{side} would"
        ));
    }
    (points > most).then(|| format!("{has} for {are}; give at most {most}"))
}

/// `subject` is a template such as "`points` has".
fn check_count(setting: &'static str, subject: &str, points: usize, rows: usize) -> Result<()> {
    miscount(points, rows)
        .map_or(Ok(()), |rest| Err(Error::of_setting(setting, &format!("{subject} {rest}"))))
}

impl Canvas {
    pub(crate) fn new(
        settings: &Settings,
        ready: &Ready<'_>,
        earlier: Option<Matrix<f64>>,
        notes: &Notes<'_>,
    ) -> Result<Self> {
        if settings.clusters_only {
            return Ok(Self::default());
        }
        let (points, pins) = fixed_points(settings, ready, notes)?.unzip();
        let given = points.as_ref().map(Matrix::columns).or(settings.dimensions);
        let axes = given.or(earlier.as_ref().map(Matrix::columns)).unwrap_or(2);
        if let (Some(model), Some(places)) = (&settings.earlier, &earlier) {
            model.check_axes(places.columns(), axes)?;
        }
        Ok(Self { axes: Some(axes), points, pins: pins.unwrap_or_default(), earlier })
    }

    pub(crate) fn purpose(&self) -> Purpose<'_> {
        match &self.points {
            Some(points) => Purpose::Points(points.view()),
            None => self.axes.map_or(Purpose::Clusters, Purpose::Free),
        }
    }
}

/// `None` for a free layout.
fn fixed_points(
    settings: &Settings,
    Ready { data, prepared, .. }: &Ready<'_>,
    notes: &Notes<'_>,
) -> Result<Option<(Matrix<f64>, Vec<Pin>)>> {
    let (rows, spare) = (prepared.rows.len(), settings.spare);
    check_count("spare", "`spare` makes", rows.saturating_add(spare), rows)?;
    let places = match &settings.layout {
        Layout::Free => return Ok(None),
        Layout::Fixed(set) => set.with_spare(prepared.data(), spare, settings.seed.unwrap_or(0))?,
        Layout::Mask(inside) => PointSet::mask(inside.view(), rows + spare)?,
        &Layout::Grid([width, height]) => {
            let cells = width.saturating_mul(height);
            check_count("layout", &format!("`grid` {width}x{height} has"), cells, rows)?;
            PointSet::grid(cells, width)
        }
        &Layout::Aspect([wide, high]) => {
            let found = format_args!("{wide}:{high}");
            numeric::require(wide > 0 && high > 0, "aspect", "two numbers above 0", found)?;
            let lines =
                ((rows as f64 * high as f64 / wide as f64).sqrt().round() as usize).clamp(1, rows);
            PointSet::grid(rows, rows.div_ceil(lines))
        }
        Layout::Points(Places::Matrix(places)) => {
            assign::check_axes(places.columns())?;
            numeric::check_finite(places.view(), 0)?;
            check_count("layout", "`layout` has", places.rows(), rows)?;
            places.clone()
        }
        Layout::Points(Places::File(path)) => {
            let places = data.positions(path, notes)?.all()?;
            if let Some(rest) = miscount(places.rows(), rows) {
                let message = Message::plain(format_args!("{} has ", path.display()))
                    .then(Message::template(&rest));
                return Err(Error::new(ErrorKind::BadInput, message).about(path));
            }
            places
        }
    };
    let mut pinning = Pinning {
        places: &places,
        source: &data.source,
        used: &prepared.rows,
        taken: HashMap::new(),
        pins: Vec::new(),
    };
    if let Some(path) = &settings.pin_file {
        pinning.add_file(path, data, settings.layout.is_lattice(), notes)?;
    }
    for (row, place) in &settings.pins {
        let valid = *row < data.rows()
            && place.len() >= places.columns()
            && place.iter().all(|value| value.is_finite());
        let expected =
            format_args!("a row of the data at a finite place with {} axes", places.columns());
        numeric::require(valid, "pin", expected, format_args!("row {row} at {place:?}"))?;
        pinning.add(*row, place, false).map_err(|problem| {
            Error::new(ErrorKind::BadSetting, Message::plain(problem)).at_setting("pin")
        })?;
    }
    let pins = pinning.pins;
    Ok(Some((places, pins)))
}

struct Pinning<'a> {
    places: &'a Matrix<f64>,
    source: &'a Source,
    /// The source's rows that are mapped.
    used: &'a [usize],
    /// The source's row that each point is taken by.
    taken: HashMap<usize, usize>,
    pins: Vec<Pin>,
}

impl Pinning<'_> {
    fn add_file(
        &mut self,
        path: &Path,
        data: &Dataset,
        is_lattice: bool,
        notes: &Notes<'_>,
    ) -> Result<()> {
        let refuse = |problem: String| Error::of_file(ErrorKind::BadInput, path, problem, "");
        let file = data.positions(path, notes)?;
        let (rows, wanted, axes) = (file.rows_in(self.source)?, file.all()?, self.places.columns());
        if wanted.columns() < axes {
            let found = wanted.columns();
            return Err(refuse(format!(
                "the points have {axes} axes, but the pins {found}; add the missing column"
            )));
        }
        for (&row, place) in rows.iter().zip(wanted.iter_rows()) {
            notes.observer.check()?;
            self.add(row, place, is_lattice).map_err(refuse)?;
        }
        Ok(())
    }

    /// Pins a row of the source to the nearest point, which may have to be the cell of `place`.
    fn add(&mut self, source_row: usize, place: &[f64], must_hit: bool) -> Result<(), String> {
        let id = self.source.id(source_row);
        let Ok(row) = self.used.binary_search(&source_row) else {
            return Err(format!("the row with id {id:?} was dropped; remove its pin"));
        };
        let gap =
            |point: &[f64]| point.iter().zip(place).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        let gaps = self.places.iter_rows().map(gap).enumerate();
        let (point, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let nearest = self.places.row(point);
        if must_hit && gap > 0.5 {
            return Err(format!(
                "id {id:?} is pinned to {place:?}, which is off the map; the nearest point is {nearest:?}"
            ));
        }
        if let Some(other) = self.taken.insert(point, source_row) {
            let other = self.source.id(other);
            return Err(format!(
                "ids {other:?} and {id:?} are both pinned to the point {nearest:?}; move one"
            ));
        }
        self.pins.push(Pin { row, point });
        Ok(())
    }
}
