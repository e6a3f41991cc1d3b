//! The share of each row's 12 true nearest that the searches find, by the number of rows.
//!
//! The data is twenty flat clouds of eight dimensions in 64 columns, or the digits. Arguments are numbers of rows,
//! or files, for which the neighbours in the report of each kind of fit are measured.

mod clouds;

use atlas::{Atlas, AtlasParams};
use clouds::clouds;
use neighbors::{Index, Neighbor, nearest_of_all, nearest_rows};
use numeric::indices::inverse;
use numeric::{Matrix, Result, Rng, Unobserved};
use pipeline::{Dataset, Layout, Settings};

const COUNT: usize = 12;
/// Up to so many rows, the index holds all.
const MAX_INDEXED: usize = 100_000;

fn report(name: &str, data: Matrix) -> Result<()> {
    let sample = data.select_rows(&Rng::new(1).sample(data.rows(), MAX_INDEXED));
    let mut params = AtlasParams::default();
    params.clusters = Some(1);
    let atlas = Atlas::fit(&sample, &params)?;
    let (scores, units) =
        (atlas.reduction().transform(&data, &Unobserved)?, atlas.graph().prototypes());
    let asked = Rng::new(2).sample(data.rows(), 500);
    let truths = [nearest_rows(&scores, &asked, COUNT)?, nearest_rows(&data, &asked, COUNT)?];
    drop(data);
    let found: Matrix<Neighbor> = if scores.rows() <= MAX_INDEXED {
        Index::around(scores, numeric::Rows::to_matrix(units), &Unobserved)?
            .search_own(COUNT + 1, &Unobserved)?
    } else {
        let groups = Vec::from_iter(units.nearest(&scores)?.iter().map(|found| found.winner));
        let (order, found) =
            nearest_of_all(&Default::default(), &scores, &groups, COUNT + 1, &Unobserved)?;
        found
            .select_rows(&inverse(&order))
            .map(|near| Neighbor { row: order[near.row as usize] as u32, ..near })
    };
    let [projected, whole] = truths.map(|truth| {
        let hits = |(&row, truth): (&usize, &[usize])| {
            found.row(row).iter().filter(|near| truth.contains(&(near.row as usize))).count()
        };
        asked.iter().zip(truth.iter_rows()).map(hits).sum::<usize>() as f64
            / (COUNT * asked.len()) as f64
    });
    println!(
        "{name}: {projected:.3} of those in the projection, {whole:.3} of those in all columns"
    );
    Ok(())
}

fn of_report(path: &str) -> pipeline::Result<()> {
    let (data, plain) = (Dataset::read(path)?, Settings::default().kind(pipeline::Kind::Plain));
    let rows = plain.prepare(&data, &Unobserved)?.into_matrix();
    let asked = Rng::new(2).sample(rows.rows(), 500);
    let truth = nearest_rows(&rows, &asked, COUNT)?;
    let kinds = [
        ("clusters", plain.clone().clusters_only()),
        ("free", plain.clone().layout(Layout::Free)),
        ("grid", plain.layout(pipeline::PointSet::Grid)),
    ];
    for (kind, settings) in kinds {
        let fit = settings.fit(&data)?;
        let analysis = fit.analyze(&data)?;
        let found =
            analysis.neighborhoods(&analysis.evaluate(&Unobserved)?, &Unobserved)?.neighbors;
        let hits = |(&row, truth): (&usize, &[usize])| {
            found.row(row).iter().filter(|near| truth.contains(near)).count()
        };
        let share = asked.iter().zip(truth.iter_rows()).map(hits).sum::<usize>() as f64
            / truth.values().len() as f64;
        println!("{path}, {kind}: {share:.3} of those in all columns are in the report");
    }
    Ok(())
}

fn main() -> pipeline::Result<()> {
    let is_file = |word: &String| !word.starts_with('-') && word.parse::<usize>().is_err();
    let files = Vec::from_iter(std::env::args().skip(1).filter(is_file));
    if !files.is_empty() {
        return files.iter().try_for_each(|path| of_report(path));
    }
    let mut sizes = Vec::from_iter(std::env::args().filter_map(|word| word.parse().ok()));
    if sizes.is_empty() {
        report("10,000 digits", data::mnist::test_set().values)?;
        sizes = vec![10_000, 100_000, 1_000_000, 10_000_000];
    }
    Ok(sizes
        .into_iter()
        .try_for_each(|rows| report(&format!("{rows} rows of clouds"), clouds(rows)))?)
}
