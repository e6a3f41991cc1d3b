use neighbors::kd_tree::{Item, items, longest_axis, split};
use numeric::{MatrixView, Observer, Result, check_finite, check_length, check_width, require};

/// Below this many items, a split is not worth a second thread.
const PARALLEL_ABOVE: usize = 4096;

/// Checks that a map has 1 to 3 axes.
pub fn check_axes(axes: usize) -> Result<()> {
    require((1..=3).contains(&axes), "points", "in 1 to 3 dimensions", format_args!("in {axes}"))
}

pub(crate) fn check_points(points: MatrixView<'_, f64>) -> Result<()> {
    check_axes(points.columns())?;
    check_finite(points, 1)
}

/// Gives each position a point of its own, roughly keeping their order in space, and returns the
/// index of each position's point.
///
/// The points are halved along their longer side and the positions at the same count, again and
/// again, in O(N log N). Both have the same number of rows, and the same 1 to 3 columns.
pub fn match_by_bisection(
    positions: MatrixView<'_, f64>,
    points: MatrixView<'_, f64>,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    check_points(points)?;
    check_length("positions", points.rows(), positions.rows())?;
    check_width(points.columns(), positions.columns())?;
    check_finite(positions, 1)?;
    let (mut positions, mut points) = (items(positions), items(points));
    bisect(&mut positions, &mut points, observer);
    observer.check()?;
    let mut assignment = vec![0; points.len()];
    positions.iter().zip(&points).for_each(|(position, point)| assignment[position.1] = point.1);
    Ok(assignment)
}

fn bisect(positions: &mut [Item], points: &mut [Item], observer: &dyn Observer) {
    let count = points.len();
    if count < 2 || count > PARALLEL_ABOVE && observer.is_cancelled() {
        return;
    }
    let axis = longest_axis(points);
    let (low, high) = split(positions, axis, count / 2);
    let (low_points, high_points) = split(points, axis, count / 2);
    if count > PARALLEL_ABOVE {
        rayon::join(|| bisect(low, low_points, observer), || bisect(high, high_points, observer));
    } else {
        bisect(low, low_points, observer);
        bisect(high, high_points, observer);
    }
}
