use std::io::Write;

use anyhow::{Context, Result, ensure};
use data::spreadsheet_safe;
use metrics::Scores;
use numeric::Matrix;
use serde_json::{Map, Value};

use crate::args::{Method, ScoreArgs};
use crate::console::Console;
use crate::files::{Staged, check_not_input};
use crate::input::Input;
use crate::scoring::{MeasureName, Plan, is_labelled};

pub(crate) fn score(args: &ScoreArgs, console: &Console) -> Result<()> {
    let read = [args.input.files(), args.layouts.clone()].concat();
    args.per_row.iter().try_for_each(|path| check_not_input(path, &read))?;
    let input = Input::new(&args.input, Method::Atlas, console)?;
    let name = input.source.path.display().to_string();
    ensure!(
        !args.measures.contains(&MeasureName::Hit) || is_labelled(&input),
        "{name}: the measure `hit` needs a class for every row; give --label-column or --labels"
    );
    let read_layout = |path: &std::path::PathBuf| {
        input.positions(path, &args.input, console)?.of_rows(&input.source, &input.prepared.rows)
    };
    let layouts: Vec<Matrix<f64>> =
        args.layouts.iter().map(read_layout).collect::<data::Result<_>>()?;
    let mut per_row = args.per_row.as_deref().map(Staged::open).transpose()?;

    let plan = Plan::new(&input, args.k, &args.measures, args.sample, args.input.seed.unwrap_or(0));
    crate::memory::check_scores(&input, &plan, layouts.len())?;
    let stage = console.stage("Scoring");
    let scores =
        plan.run(&input, &Vec::from_iter(layouts.iter().map(Matrix::view))).context(name)?;
    drop(stage);
    if let Some(file) = &mut per_row {
        file.fill(|out| write_per_row(out, args, &input, &plan, &scores))?;
    }
    per_row.map(Staged::commit).transpose()?;

    if args.json {
        if plan.scored_rows() < input.rows() {
            console.info(format_args!("Scores: {}; --sample all makes them exact", plan.method()));
        }
        let object = |(path, scores): (&std::path::PathBuf, &Scores)| {
            let mut object = Map::from_iter([("layout".to_owned(), path.to_string_lossy().into())]);
            object.extend(plan.to_json(&plan.means(scores)));
            object
        };
        return console.result(format_args!(
            "{:#}",
            Value::from_iter(args.layouts.iter().zip(&scores).map(object))
        ));
    }
    for (path, scores) in args.layouts.iter().zip(&scores) {
        console.result(format_args!("{} ({})", path.display(), plan.method()))?;
        plan.means(scores).iter().try_for_each(|score| console.result(score))?;
    }
    Ok(())
}

fn write_per_row(
    out: &mut dyn Write,
    args: &ScoreArgs,
    input: &Input,
    plan: &Plan,
    scores: &[Scores],
) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for (index, (path, scores)) in args.layouts.iter().zip(scores).enumerate() {
        let measures = plan.per_row(scores);
        if index == 0 {
            table.write_record(
                ["id", "layout"].into_iter().chain(measures.iter().map(|(name, _)| name.as_str())),
            )?;
        }
        for (place, &row) in scores.queries().iter().enumerate() {
            let keys = [input.id(row), path.to_string_lossy()]
                .map(|text| spreadsheet_safe(&text).into_owned());
            table.write_record(
                keys.into_iter()
                    .chain(measures.iter().map(|(_, values)| values[place].to_string())),
            )?;
        }
    }
    Ok(table.flush()?)
}
