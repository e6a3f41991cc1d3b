use anyhow::Result;
use atlas::{Landmarks, MapParams};
use elmvis::{Elmvis, ElmvisParams, spread_onto};
use numeric::{Matrix, Pca};
use serde_json::{Value, json};

use super::gas;
use crate::analysis::Placement;
use crate::args::{MapArgs, Method, SearchName};
use crate::console::Console;
use crate::files::{self, Folder};
use crate::input::Input;
use crate::model::Fitted;
use crate::points::{Points, layout_name};

pub(crate) fn map(args: &MapArgs, console: &Console) -> Result<()> {
    let mut read = args.input.files();
    read.extend([&args.mask, &args.points, &args.pin].into_iter().flatten().cloned());
    let folder = Folder::new(&args.output.output, &read)?;
    let input = Input::new(&args.input, args.method, console)?;
    let points = Points::new(args, &input, console)?;
    let is_lattice = points.as_ref().is_some_and(|points| points.is_lattice);
    let mut settings = vec![
        ("layout", json!(layout_name(args))),
        ("points", json!(points.as_ref().map(|points| points.places.rows()))),
    ];
    let mut params = MapParams::default();
    if let (Some(points), Some(path)) = (&points, &args.pin) {
        params.pins = points.pins(path, &input.positions(path, &args.input, console)?, &input)?;
        settings.push(("pins", json!(params.pins.len())));
    }
    crate::memory::check_map(&input, args)?;
    folder.create()?;

    let (rows, mut objective) = (&input.prepared.matrix, None);
    let (positions, fitted) = match points {
        Some(points) if args.method == Method::Elmvis => {
            let map = fit_elmvis(args, &input, points.places, &mut settings, console)?;
            let unit = input.prepared.preprocessing.unit;
            objective = Some(map.objective() * unit * unit);
            (
                map.positions().clone(),
                Fitted::Elmvis { locator: map.locator()?, positions: map.positions().clone() },
            )
        }
        Some(Points { places, .. }) => {
            let atlas = gas::fit(&args.gas, args.input.seed, &input, console)?;
            let stage = console.stage("Arranging the map");
            let positions =
                places.select_rows(
                    &atlas.map_with(rows, places.view(), &params, |share| stage.report(share))?,
                );
            let landmarks = Landmarks::new(&atlas, rows, positions.view())?;
            (positions, Fitted::Map(atlas, landmarks))
        }
        None => {
            let atlas = gas::fit(&args.gas, args.input.seed, &input, console)?;
            let _stage = console.stage("Arranging the map");
            let landmarks = Landmarks::free(&atlas, rows)?;
            (landmarks.locate(&atlas, rows)?, Fitted::Map(atlas, landmarks))
        }
    };
    let mut analysis = gas::analyse(
        "map",
        &args.input,
        &input,
        &fitted,
        Some(Placement { positions, is_lattice }),
    )?;
    analysis.settings.extend(settings.into_iter().map(|(name, value)| (name.to_owned(), value)));
    analysis.objective = objective;
    files::write_fit(folder, &analysis, args.output.tables_only, console)
}

fn fit_elmvis(
    args: &MapArgs,
    input: &Input,
    mut points: Matrix<f64>,
    settings: &mut Vec<(&str, Value)>,
    console: &Console,
) -> Result<Elmvis> {
    let _stage = console.stage("Swapping rows");
    let (rows, search) = (&input.prepared.matrix, args.search.unwrap_or(SearchName::Batched));
    // ELMVIS+ has no empty points, so the first principal components choose which to use.
    if points.rows() > rows.rows() {
        let scores = Pca::fit(rows, points.columns())?.transform(rows)?.map(f64::from);
        let mut used = spread_onto(scores.view(), points.view(), &[])?;
        used.sort_unstable();
        points = points.select_rows(&used);
    }
    let mut params = ElmvisParams::default();
    (params.objective, params.search) = (input.settings.objective(), search.into());
    (params.neurons, params.seed) =
        (args.neurons.unwrap_or(params.neurons), args.input.seed.unwrap_or(0));
    let map = Elmvis::fit(rows, points.view(), &params)?;
    settings.extend([("neurons", json!(map.hidden().neurons())), ("search", json!(search))]);
    Ok(map)
}
