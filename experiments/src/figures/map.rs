use ::data::Samples;
use graph_layout::{Bounds, Point};
use numeric::Matrix;
use plots::{Bitmap, Map, Marks, Panel};
use serde::Deserialize;

use super::panel::{PanelSpec, Scene, chosen_point};
use super::tiles::grey_range;
use crate::config::Where;
use crate::error::{Origin, Result};
use crate::plan::Plan;
use crate::run::Run;
use crate::steps::{MapRun, Step};
use crate::tables::TableSpecs;

/// The rows of a map at their positions.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MapPanel {
    map: String,
    title: Option<String>,
    #[serde(default, rename = "where")]
    filter: Where,
    #[serde(default)]
    show: Show,
    cells: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Show {
    #[default]
    Labels,
    Clusters,
    Colors,
    Images,
    ColoredImages,
    Reconstructions,
}

fn planar(positions: &Matrix<f64>) -> Vec<Point> {
    positions.iter_rows().map(|row| [row[0], row.get(1).copied().unwrap_or(0.0)]).collect()
}

fn images(values: &Matrix, data: &Samples, range: [f32; 2]) -> Vec<Bitmap> {
    let width = data.image_size.map_or(1, |[width, _]| width);
    values.iter_rows().map(|row| Bitmap::grey(row, width, range)).collect()
}

impl MapPanel {
    /// What the map's machine expects at the middles of a coarse grid of cells.
    fn reconstructions(&self, run: &MapRun, data: &Samples) -> numeric::Result<Map> {
        let (bounds, cells) = (Bounds::around(planar(&run.positions)), self.cells.unwrap_or(15));
        let axes = run.positions.columns();
        let grid = elmvis::PointSet::grid(cells.pow(axes as u32), cells);
        let spots = Matrix::from_fn(grid.rows(), axes, |cell, axis| {
            bounds.min[axis] + bounds.size()[axis] * (grid.row(cell)[axis] + 0.5) / cells as f64
        });
        let values =
            run.elmvis.as_ref().expect("the kind of step was checked").reconstruct(spots.view())?;
        let range = [
            grey_range(data.values.values())[0].max(grey_range(values.values())[0]),
            grey_range(values.values())[1],
        ];
        Ok(Map::new(planar(&grid), Marks::Tiles(images(&values, data, range))))
    }
}

impl PanelSpec for MapPanel {
    fn check(&self, plan: &Plan, _: &TableSpecs, origin: &Origin) -> Result<()> {
        let step = &plan.chains[chosen_point(&self.filter, plan, origin)?]
            .find(&self.map, origin, "map")?
            .step;
        origin.ensure(
            !step.is_gas(),
            "map",
            format!("`{}` is a gas; draw it with `graph`", self.map),
        )?;
        origin.ensure(
            self.show != Show::Clusters || step.has_clusters(),
            "show",
            "clusters need an `atlas` or `kmeans` step",
        )?;
        let rebuilt = self.show == Show::Reconstructions;
        let can_rebuild = matches!(step.value, Step::Elmvis(_)) && step.input().data().is_some();
        origin.ensure(
            !rebuilt || can_rebuild,
            "show",
            "reconstructions need an `elmvis` step on data",
        )?;
        let valid = self.cells.is_none_or(|cells| rebuilt && (1..=100).contains(&cells));
        origin.ensure(
            valid,
            "cells",
            "`cells` must be from 1 to 100, and is only for reconstructions",
        )
    }

    fn check_data(&self, run: Run<'_>, origin: &Origin) -> Result<()> {
        let point = chosen_point(&self.filter, run.plan, origin)?;
        let data = run.data_of(point, &self.map);
        match self.show {
            Show::Labels | Show::Clusters => Ok(()),
            Show::Images if run.pictures_of(point, &self.map).is_some() => Ok(()),
            Show::Colors => origin.ensure(
                data.values.columns() == 3,
                "show",
                "colours need data with three columns",
            ),
            _ => origin.ensure(
                data.image_size.is_some(),
                "show",
                "the rows are not images; set the data's `image_size`",
            ),
        }
    }

    fn draw(&self, scene: &Scene<'_>, origin: &Origin) -> Result<(String, Panel)> {
        let point = chosen_point(&self.filter, scene.run.plan, origin)?;
        let (run, data) =
            (scene.outcome(point, &self.map).as_map(), scene.run.data_of(point, &self.map));
        let classes = data
            .labels
            .as_ref()
            .map_or_else(|| vec![0; data.values.rows()], |labels| labels.classes.clone());
        let [low, high] = grey_range(data.values.values());
        let pictures = || images(&data.values, data, [low, high]);
        let at_rows = |marks| Map::new(planar(&run.positions), marks);
        let mut map = match self.show {
            Show::Labels => at_rows(colored(&classes)),
            Show::Clusters => {
                let clusters = run.clusters.clone().unwrap_or_default();
                let count = clusters.iter().max().map_or(0, |last| last + 1);
                let mut map = at_rows(colored(&clusters));
                map.legend = legend((0..count).map(|cluster| cluster.to_string()));
                map
            }
            Show::Colors => {
                let color = |row: &[f32]| {
                    [0, 1, 2]
                        .map(|channel| (255.0 * (row[channel] - low) / (high - low)).round() as u8)
                };
                at_rows(Marks::Colors(data.values.iter_rows().map(color).collect()))
            }
            Show::Images => {
                at_rows(Marks::Tiles(match scene.run.pictures_of(point, &self.map) {
                    Some((own, rows)) => Vec::from_iter(rows.iter().map(|&row| {
                        Bitmap::from_pixels(own.get(row), own.size()[0], own.channels())
                    })),
                    None => pictures(),
                }))
            }
            Show::ColoredImages => at_rows(Marks::Tiles(
                pictures()
                    .into_iter()
                    .zip(classes)
                    .map(|(image, class)| image.inked(class))
                    .collect(),
            )),
            Show::Reconstructions => {
                self.reconstructions(run, data).map_err(|error| origin.error("show", error))?
            }
        };
        if let (Show::Labels | Show::ColoredImages, Some(labels)) = (self.show, &data.labels) {
            map.legend = legend(labels.names.iter().cloned());
        }
        Ok((self.title.clone().unwrap_or_else(|| self.map.clone()), Panel::Map(map)))
    }
}

fn colored(categories: &[usize]) -> Marks {
    Marks::Colors(categories.iter().copied().map(plots::category_color).collect())
}

fn legend(names: impl Iterator<Item = String>) -> Vec<(String, plots::Color)> {
    names.zip((0..).map(plots::category_color)).collect()
}
