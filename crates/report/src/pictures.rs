//! map.png, gas.png and mosaic.png.

use atlas::Atlas;
use graph_layout::Bounds;
use numeric::{ErrorKind, Message, Observer};
use pipeline::wording::counted;
use pipeline::{Analysis, Error, Result};
use plots::{Figure, Link, Map, Marks, Network, Panel};

use crate::geometry::Geometry;
use crate::palette::{Coloring, label_values};
use crate::text::shortened;
use crate::thumbnails::{row_picture, unit_members, unit_picture};

/// A map is drawn about this large, in pixels; a grid with more cells gets a pixel for each.
const MAP_SIDE: f64 = 900.0;
const MAX_MAP_SIDE: f64 = 1500.0;
/// More prototypes would be too small to see.
const MAX_TILES: usize = 1200;

pub(crate) fn draw(
    analysis: &Analysis<'_>,
    observer: &dyn Observer,
) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let (input, placement) = (&analysis.input, analysis.placement().map(Geometry::from));
    let draw = |name: &'static str| {
        let bytes = match name {
            "map.png" => map(analysis, placement?).png(),
            "gas.png" => gas(analysis, analysis.model().atlas()?).png(),
            _ => {
                let (size, placement) = (input.source.pictures.as_ref()?.size(), placement?);
                // Lines of hexagons are closer than their spacing, and pictures are square.
                let mut positions = placement.wrapped();
                let hexagonal =
                    placement.is_lattice && positions.iter().any(|point| point[1].fract() != 0.0);
                positions
                    .iter_mut()
                    .filter(|_| hexagonal)
                    .for_each(|point| point[1] = (point[1] / 0.75f64.sqrt()).round());
                plots::mosaic(&positions, placement.spacing(), size, |row| row_picture(input, row))
                    .png()
            }
        };
        Some(bytes.map(|bytes| (name, bytes)))
    };
    let names = ["map.png", "gas.png", "mosaic.png"];
    let drawn = observer.map_blocks(names.len(), 1, |index| draw(names[index.start]))?;
    let drawn: plots::Result<_> = drawn.into_iter().flatten().collect();
    drawn.map_err(|error| Error::new(ErrorKind::Unwritable, Message::plain(error)))
}

fn map(analysis: &Analysis<'_>, placement: Geometry<'_>) -> Figure {
    let (input, positions) = (&analysis.input, placement.wrapped());
    let mut colorings = Vec::new();
    if let Some(atlas) = analysis.model().atlas().filter(|atlas| atlas.clusters() > 1) {
        let clusters = analysis.answers().clusters();
        colorings.push((
            "By cluster".to_owned(),
            Coloring::of_clusters(atlas.clusters(), &clusters),
            clusters,
        ));
    }
    if let (Some(labels), Some(column)) = (&input.labels, &input.source.label) {
        let coloring = match label_values(input) {
            Some(values) => Coloring::of_values(&values),
            None => Coloring::of_categories(&labels.names, &labels.classes),
        };
        colorings.push((
            format!("By {}", shortened(&column.name, 40)),
            coloring,
            labels.classes.clone(),
        ));
    }
    if colorings.is_empty() {
        // With neither clusters nor labels, the rows' own values show the order of the map.
        let first = numeric::Pca::fit(input.prepared.data(), 1)
            .and_then(|pca| pca.transform(input.prepared.data()));
        let values: Vec<f64> =
            first.map(|scores| scores.map(f64::from).into_values()).unwrap_or_default();
        colorings.push((
            "By the first principal component".to_owned(),
            Coloring::of_values(&values),
            (0..values.len()).collect(),
        ));
    }

    let extent = Bounds::around(positions.iter().copied())
        .size()
        .map(|side| side + if placement.is_lattice { 1.0 } else { 0.0 });
    let longest = extent[0].max(extent[1]).max(f64::MIN_POSITIVE);
    let side = if placement.is_lattice {
        (longest * (MAP_SIDE / longest).round().max(1.0)).min(MAX_MAP_SIDE)
    } else {
        MAP_SIDE
    };
    let [width, height] = extent.map(|extent| extent / longest * side);
    let width = width.max(600.0);
    let legend_width =
        |(name, _): &(String, plots::Color)| 28.0 + 10.5 * name.chars().count() as f64;
    let legend = colorings
        .iter()
        .map(|(_, coloring, _)| coloring.legend.iter().map(legend_width).sum::<f64>())
        .fold(0.0, f64::max);
    let legend_height = 30.0 + 22.0 * (1.15 * legend / width).floor();

    let panel = |(title, coloring, categories): (String, Coloring, Vec<usize>)| {
        let mut map = Map::new(
            positions.clone(),
            Marks::Colors(categories.iter().map(|&category| coloring.colors[category]).collect()),
        );
        (map.legend, map.spacing) = (coloring.legend, placement.is_lattice.then_some(1.0));
        (title, Panel::Map(map))
    };
    let mut figure =
        Figure::new(shortened(&input.name(), 60), colorings.into_iter().map(panel).collect());
    let view = match placement.positions.columns() {
        1 if placement.is_lattice => "; the line is wrapped like text",
        3 => "; seen along z",
        _ => "",
    };
    figure.caption =
        format!("{}; similar rows lie close together{view}", counted(input.rows(), "row"));
    figure.panel_size =
        [width + 46.0, height.max(2.0 * legend_height).max(150.0) + legend_height + 68.0]
            .map(|side| side as u32);
    figure
}

fn gas(analysis: &Analysis<'_>, atlas: &Atlas) -> Figure {
    let (graph, mut network) = (atlas.graph(), Network::default());
    network.positions = atlas.unit_positions().iter_rows().map(|row| [row[0], row[1]]).collect();
    let strongest = graph.edges().iter().map(|edge| edge.histogram.strength()).fold(0.1, f64::max);
    for edge in graph.edges() {
        let mut link = Link::new(edge.a, edge.b);
        link.weight = Some((edge.histogram.strength() / strongest).powi(3));
        network.links.push(link);
    }
    if graph.units() <= MAX_TILES {
        network.tiles = unit_members(analysis, atlas)
            .iter()
            .filter_map(|rows| unit_picture(analysis, rows))
            .collect();
    }
    let coloring = Coloring::of_clusters(atlas.clusters(), &analysis.answers().clusters());
    network.colors =
        atlas.unit_clusters().iter().map(|&cluster| coloring.colors[cluster]).collect();
    network.legend = coloring.legend;
    // Thousands of faint edges would only grey the picture.
    let faint = if network.links.len() > 500 { 0.02 } else { 0.0 };
    network.links.retain(|link| link.weight >= Some(faint));

    let side = if graph.units() > 150 { 1400 } else { 900 };
    let mut figure = Figure::new(
        shortened(&analysis.input.name(), 60),
        vec![("The gas, by cluster".to_owned(), Panel::Network(network))],
    );
    figure.caption =
        format!("{}; a bold edge has many rows between its ends", counted(graph.units(), "unit"));
    figure.panel_size = [side, side];
    figure
}
