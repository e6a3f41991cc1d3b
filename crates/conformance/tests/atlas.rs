//! The atlas, through the one suite.

use atlas::{
    Applied, Atlas, AtlasParams, MapParams, Neurons, Pin, PointSet, Purpose, Quality, Unobserved,
};
use gasmap_conformance::{check_fit, check_model, check_parameters};
use numeric::{Matrix, Metric};

#[test]
fn descriptions_and_the_free_layout() {
    for (metric, components) in
        [(Metric::Euclidean, None), (Metric::Euclidean, Some(2)), (Metric::Cosine, Some(3))]
    {
        check_model(|data| {
            let mut params = AtlasParams::default();
            (params.metric, params.components) = (metric, components);
            let atlas = Atlas::fit(data, &params)?;
            let landmarks = atlas.layout(data, Purpose::Free(2), &MapParams::default())?.landmarks;
            Ok(Box::new(move |rows| {
                let applied = Applied::new(rows, &atlas, Some(&landmarks), &Unobserved)?;
                let places = applied.positions.unwrap();
                let described = applied.rows.into_iter().zip(places.iter_rows());
                Ok(described
                    .flat_map(|(row, at)| {
                        [row.cluster as f64, row.distance, row.outlier_score, at[0], at[1]]
                    })
                    .collect())
            }))
        });
    }
    check_parameters(
        &AtlasParams::default(),
        |params, data| Atlas::fit(data, &params),
        &[
            ("metric", |p| p.metric = Metric::Minkowski(1.0)),
            ("units", |p| p.units = Some(1)),
            ("steps", |p| p.steps = Some(0)),
            ("steps", |p| p.steps = Some(u64::MAX)),
            ("insert_every", |p| p.insert_every = Some(0)),
            ("components", |p| p.components = Some(usize::MAX)),
            ("clusters", |p| p.clusters = Some(0)),
            ("clusters", |p| p.clusters = Some(1000)),
        ],
    );
}

#[test]
fn maps() {
    let map = |quality, (points, map): (usize, MapParams), data: &Matrix| {
        let mut params = AtlasParams::default();
        params.quality = quality;
        let cells = Atlas::fit(data, &params)?.map(data, PointSet::grid(points, 7).view(), &map)?;
        Ok(Vec::from_iter(cells.into_iter().map(|cell| cell as f64)))
    };
    for (quality, spare) in [(Quality::Fast, 0), (Quality::Balanced, 9)] {
        check_fit(|data| map(quality, (data.rows() + spare, MapParams::default()), data));
    }
    const PIN: Pin = Pin { row: 0, point: 5 };
    check_parameters(
        &(40, MapParams::default()),
        |params, data| map(Quality::Fast, params, data),
        &[
            ("points", |p| p.0 = 39),
            ("pins", |p| p.1.pins = vec![PIN, Pin { row: 1, ..PIN }]),
            ("pins", |p| p.1.pins = vec![Pin { row: 40, ..PIN }]),
            ("pins", |p| (p.1.pins, p.1.neurons) = (vec![PIN], Neurons::Global)),
        ],
    );
}
