//! The items that have moved to another crate, under their first paths.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};

use data::{PrepareParams, Prepared, Preprocessing, ReadOptions, Scale, Source, Values};
use elmvis::{Pin, PointSet, RefineParams, match_by_bisection, refine, spread_onto};
use lish::{Clustering, Merge};
use numeric::{Adjacency, Matrix, MatrixView, Metric, Prototypes, Result, Rows};

fn plain<T: Clone + Debug + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(
    value: T,
) -> T {
    value
}

fn copied<T: Copy + Eq>(value: T) -> T {
    value
}

#[test]
fn elmvis_keeps_its_points_starts_and_local_swaps() -> Result<()> {
    use PointSet::{Disc, Gaussian, Grid, Hexagonal, Line, Pca, Uniform};

    let rows = Matrix::from_fn(16, 2, |row, column| (row * (column + 2) % 7) as f32);
    let data: &dyn Rows = &rows;
    for (number, set) in
        [Grid, Hexagonal, Disc, Line, Uniform, Gaussian, Pca].into_iter().enumerate()
    {
        let points: Matrix<f64> = plain(copied(set)).points(data, 0u64)?;
        assert_eq!((set as usize, points), (number, set.with_spare(data, 0usize, 0u64)?));
    }
    let grid: Matrix<f64> = atlas::PointSet::grid(16usize, 4usize);
    assert_eq!(PointSet::default().points(data, 0)?, grid);
    assert_eq!(PointSet::mask(MatrixView::new(&[true; 16], 4, 4)?, 16usize)?.rows(), 16);

    let pin: atlas::Pin = plain(copied(Pin { row: 3usize, point: 0usize }));
    let matched: Vec<usize> = match_by_bisection(grid.view(), grid.view())?;
    let start: Vec<usize> = spread_onto(rows.map(f64::from).view(), grid.view(), &[pin])?;
    let mut params = plain(RefineParams::default());
    (params.first_pitch, params.lattice_levels, params.neighbor_levels) = (2f64, 1usize, 3usize);
    (params.neighbors, params.tries, params.pins, params.seed) = (4usize, 9usize, vec![pin], 1u64);
    // A callback need not be `Send`, and one that breaks still gets a result.
    let shares = std::rc::Rc::new(std::cell::RefCell::new(Vec::<f64>::new()));
    let refined: Vec<usize> = refine(data, grid.view(), &start, &params, |share| {
        shares.borrow_mut().push(share);
        ControlFlow::Break(())
    })?;
    assert_eq!((matched[5], refined[3], shares.take()), (5, 0, vec![0.25]));
    Ok(())
}

#[test]
fn lish_keeps_its_clustering() -> Result<()> {
    let rows = Matrix::from_fn(400, 1, |row, _| (row + row / 200 * 300) as f32);
    let prototypes = Prototypes::new(
        &Matrix::from_rows(&[[50.0], [150.0], [550.0], [650.0]])?,
        Metric::Euclidean,
    )?;
    let graph = Adjacency::new(4, [(0, 1, 1.0), (1, 2, 0.1), (2, 3, 1.0)])?;
    let clustering: atlas::Clustering =
        plain(Clustering::fit(&prototypes, &graph, &rows as &dyn Rows, 0u64)?);
    let (merges, count): (&[atlas::Merge], usize) =
        (clustering.merges(), clustering.natural_count());
    let parts = merges
        .iter()
        .map(|&Merge { children, strength, .. }| -> ([usize; 2], f64) { (children, strength) });
    assert_eq!(Clustering::from_merges(parts, count)?, clustering);
    assert_eq!(
        (clustering.cut(count)?, plain(merges[2]).children),
        (vec![0usize, 0, 1, 1], [4, 5])
    );
    Ok(())
}

#[test]
fn metrics_keeps_its_nearest_rows() -> Result<()> {
    #[expect(clippy::type_complexity, reason = "the type is what is checked")]
    let search: fn(&dyn Rows, &[usize], usize) -> Result<Matrix<usize>> = metrics::nearest_rows;
    assert_eq!(
        search(&Matrix::from_fn(10, 1, |row, _| (row * row) as f32), &[3], 2)?.row(0),
        [2, 4]
    );
    Ok(())
}

#[test]
fn data_keeps_its_preprocessing() -> data::Result<()> {
    let read = || {
        Source::from_reader(
            "a,b\n1,10.5\n3,30.5\n".as_bytes(),
            "t".as_ref(),
            &ReadOptions::default(),
        )
    };
    let (mut source, mut params) = (read()?, plain(PrepareParams::default()));
    let values: Values = plain(source.values.clone());
    assert_eq!((values.rows(), values.columns(), values.get(1, 1)), (2usize, 2usize, 30.5f64));
    assert_eq!(
        [Scale::default(), Scale::Center, Scale::Standard].map(|scale| scale as usize),
        [Scale::None as usize, 1, 2]
    );
    let standard: Matrix = plain(copied(Scale::Standard)).apply(&values);
    assert_ne!(Values::from(standard.clone()), Values::from(standard.map(f64::from)));

    (params.scale, params.unit_length, params.keep_origin) = (Scale::Standard, false, true);
    let prepared: Prepared = plain(source.prepare(vec![0, 1], &params)?);
    assert_eq!((&prepared.matrix, &prepared.rows[..]), (&standard, &[0usize, 1][..]));
    assert_eq!(
        (prepared.original(1, 0), Vec::from_iter(prepared.original_row(0))),
        (3f64, vec![1f64, 10.5])
    );
    let mut steps = plain(Preprocessing::default());
    assert!(!steps.is_valid());
    (steps.fill, steps.center, steps.spread) =
        (vec![2f64, 20.5], vec![2f64, 20.5], vec![1f64, 10.0]);
    (steps.unit_length, steps.origin, steps.unit) = (false, vec![0f64; 2], 1f64);
    assert_eq!(
        (&steps, &read()?.prepare_like(vec![0, 1], steps.clone())?),
        (&prepared.preprocessing, &prepared)
    );
    Ok(())
}
