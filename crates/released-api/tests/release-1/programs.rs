//! Whole uses, and the callbacks that cut work short and still give a result.

use std::ops::ControlFlow::{Break, Continue};

use atlas::{Archive, Atlas, AtlasParams, Landmarks, MapParams, PointSet, Quality};
use elmvis::{Elmvis, ElmvisParams};
use experiments::{Experiment, Runner};
use lish::{Gas, GasParams, Histogram, HistogramGraph};
use metrics::{Measure, ScoreParams, score_layouts};
use numeric::{Error, Matrix, Result, Rng};

fn blobs() -> Matrix {
    let mut rng = Rng::new(1);
    Matrix::from_fn(144, 4, |row, _| rng.normal() as f32 + (row % 2 * 12) as f32)
}

#[test]
fn an_atlas_is_fitted_mapped_saved_and_scored() -> Result<()> {
    let (rows, mut params, grid) = (blobs(), AtlasParams::default(), PointSet::grid(144, 12));
    params.quality = Quality::Fast;
    let early = Atlas::fit_with(&rows, &params, |_| Break(()))?;
    let atlas = early.resume_with(&rows, None, None, |_| Continue(()))?;
    assert_eq!(
        (early.params().steps, atlas.clusters(), &atlas),
        (Some(1000), 2, &Atlas::fit(&rows, &params)?)
    );
    assert_eq!(
        atlas.map_with(&rows, grid.view(), &MapParams::default(), |_| Break(()))?.len(),
        144
    );

    let positions = grid.select_rows(&atlas.map(&rows, grid.view(), &MapParams::default())?);
    let mut archive = Archive::default();
    atlas.save(&mut archive);
    Landmarks::new(&atlas, &rows, positions.view())?.save(&mut archive);
    let archive = Archive::from_bytes(&archive.to_bytes()?)?;
    let loaded = Atlas::load(&archive)?;
    assert_eq!(Landmarks::load(&archive, &loaded)?.locate(&loaded, &rows)?, positions);
    assert_eq!(Landmarks::free(&atlas, &rows)?.locate(&atlas, &rows)?, atlas.free_layout(&rows)?);
    assert!(matches!(Archive::from_bytes(b"none"), Err(Error::InvalidState(_))));

    let scores = score_layouts(&rows, &[positions.view()], None, &ScoreParams::default())?;
    assert!(scores[0].get(Measure::Trustworthiness, 12).is_some_and(|score| score.value > 0.8));
    Ok(())
}

#[test]
fn the_papers_methods_stop_early_with_a_result() -> Result<()> {
    let rows = blobs();
    let mut gas = Gas::from_data(GasParams::default(), &rows, Histogram::default())?;
    gas.train_with(&rows, 9000, |progress| {
        if progress.gas.steps() < 3000 { Continue(()) } else { Break(()) }
    })?;
    let graph = HistogramGraph::from_gas(&gas).pruned(&rows, 3, 0)?;
    assert_eq!((gas.steps(), graph.row_neighbors(&rows, 3)?.nodes()), (3000, 144));
    assert_eq!(graph.unit_links(&rows, 3)?.nodes(), graph.units());

    let map =
        Elmvis::fit_with(&rows, PointSet::grid(144, 12).view(), &ElmvisParams::default(), |_| {
            Break(())
        })?;
    assert_eq!((map.summary().tries, map.locator()?.best_points(&rows)?.len()), (0, 144));
    Ok(())
}

#[test]
fn a_config_runs_with_every_name_that_it_could_use() -> experiments::Result<()> {
    let config = r#"
        title = "Names"
        data.d = { source = "colors", rows = 40, scale = "center" }
        atlas.a = { input = "d", quality = "fast", points = "hexagonal", start = "pca", neurons = "none", pins = [{ row = 1, x = -99 }] }
        elmvis.e = { input = "d", points = "pca", objective = "squared_error", activation = "rbf", search = "greedy", start = "random" }
        table.t = { of = ["a", "e"], measures = ["q_nx", "r_nx_auc", "dpq"] }
    "#;
    let (experiment, most) =
        (Experiment::parse(config, "names.toml".as_ref(), &[])?, std::sync::Mutex::new(0f64));
    let results = Runner::default().run(&experiment, &|share| {
        let mut most = most.lock().unwrap();
        *most = most.max(share);
    })?;
    let folder = tempfile::tempdir().unwrap();
    results.write(folder.path())?;
    assert_eq!((most.into_inner().unwrap(), results.differences(folder.path()).len()), (1.0, 0));
    let missing = Experiment::load("no such file".as_ref(), &[]);
    assert!(
        matches!(missing, Err(experiments::Error::File { path, problem }) if path.ends_with("no such file") && !problem.is_empty())
    );
    Ok(())
}
