//! map.png and map.svg, gas.png, markers.png and mosaic.png.

use atlas::Atlas;
use graph_layout::{Bounds, Point};
use numeric::indices::{count, members};
use numeric::{ErrorKind, Message, Observer};
use pipeline::wording::counted;
use pipeline::{Analysis, Cluster, Error, Evaluation, Result, anchor};
use plots::{Color, Figure, Link, Map, Marks, Network, Panel};

use crate::geometry::Geometry;
use crate::palette::{Coloring, label_values, legend_name};
use crate::text::shortened;
use crate::thumbnails::{row_picture, unit_members, unit_picture};
use crate::{cluster_colors, dot_plot};

/// A map is drawn about this large, in pixels; a grid with more cells gets a pixel for each.
const MAP_SIDE: f64 = 900.0;
const MAX_MAP_SIDE: f64 = 1500.0;
/// More prototypes would be too small to see.
const MAX_TILES: usize = 1200;
/// More categories have their names on the map, as far as there is room.
const MAX_LEGEND: usize = 20;
const MAX_NAMES: usize = 400;

pub(crate) fn draw(
    analysis: &Analysis<'_>,
    evaluation: &Evaluation,
    observer: &dyn Observer,
) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let levels = cluster_colors::of_levels(analysis, evaluation.free_layout.as_ref());
    let colors = analysis.model().atlas().map_or(&[][..], |atlas| &levels[atlas.level() - 1]);
    let (input, placement) = (&analysis.input, Geometry::of(analysis));
    let draw = |name: &'static str| {
        let bytes = match name {
            "map.png" if analysis.are_rows_new() => new_rows(analysis, colors, true)?.png(),
            "map.svg" if analysis.are_rows_new() => {
                new_rows(analysis, colors, false)?.svg().map(String::into_bytes)
            }
            _ if analysis.are_rows_new() => return None,
            "map.png" => map(analysis, placement?, colors, true).png(),
            "map.svg" => map(analysis, placement?, colors, false).svg().map(String::into_bytes),
            "gas.png" => gas(analysis, analysis.model().atlas()?, colors).png(),
            "markers.png" => dot_plot::figure(analysis)?.png(),
            _ => {
                let (size, placement) = (input.source.pictures.as_ref()?.size(), placement?);
                plots::mosaic(&placement.tiled(), placement.spacing(), size, |row| {
                    row_picture(input, row)
                })
                .png()
            }
        };
        Some(bytes.map(|bytes| (name, bytes)))
    };
    let names = ["map.png", "map.svg", "gas.png", "markers.png", "mosaic.png"];
    let drawn = observer.map_blocks(names.len(), 1, |index| draw(names[index.start]))?;
    let drawn: plots::Result<_> = drawn.into_iter().flatten().collect();
    drawn.map_err(failure)
}

pub(crate) fn failure(error: plots::Error) -> Error {
    Error::new(ErrorKind::Unwritable, Message::plain(error))
}

/// Each group's name, the largest first, at its `known` place or else amid its rows.
pub fn named_places<T>(
    positions: &[Point],
    groups: &[usize],
    name: &dyn Fn(usize) -> T,
    known: &dyn Fn(usize) -> Option<Point>,
) -> Vec<(T, Point)> {
    let mut groups =
        Vec::from_iter(members(count(groups), groups.iter().copied()).into_iter().enumerate());
    groups.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
    groups
        .iter()
        .take(MAX_NAMES)
        .filter_map(|(group, rows)| {
            Some((name(*group), known(*group).or_else(|| anchor(|row| positions[row], rows))?))
        })
        .collect()
}

/// A PNG has only the fonts of this system.
fn map(analysis: &Analysis<'_>, placement: Geometry<'_>, colors: &[Color], is_png: bool) -> Figure {
    let (input, positions) = (&analysis.input, placement.wrapped());
    let (mut colorings, mut names, mut lacks_letters) = (Vec::new(), Vec::new(), false);
    if analysis.model().atlas().is_some_and(|atlas| atlas.clusters() > 1) {
        let (clusters, colors) = (analysis.answers().clusters(), colors.to_vec());
        lacks_letters =
            is_png && analysis.clusters().iter().any(|cluster| !plots::can_draw(&cluster.name));
        let name = |number: usize| match &analysis.clusters()[number].name {
            name if is_png && !plots::can_draw(name) || *name == format!("cluster {number}") => {
                number.to_string()
            }
            name => shortened(name, 60),
        };
        let title = |number: usize| {
            let own = &analysis.clusters()[number];
            let typical = own
                .typical_rows
                .first()
                .and_then(|row| input.prepared.rows.binary_search(row).ok());
            let is_shown =
                input.source.pictures.is_some() && own.name == format!("cluster {number}");
            match typical.filter(|_| is_shown) {
                Some(row) => (own.name.clone(), Some(row_picture(input, row))),
                None => (name(number), None),
            }
        };
        let place =
            |number: usize| anchor(|row| positions[row], &analysis.clusters()[number].bearers);
        names.push(named_places(&positions, &clusters, &title, &place));
        colorings.push((
            "By cluster".to_owned(),
            Coloring { colors, legend: Vec::new() },
            clusters,
        ));
    }
    if let (Some(labels), Some(column)) = (&input.labels, &input.source.label) {
        let mut coloring = label_values(input).map_or_else(
            || Coloring::of_labels(&labels.names),
            |values| Coloring::of_values(&values),
        );
        if coloring.legend.len() > MAX_LEGEND {
            coloring.legend.clear();
            let name = |class: usize| (legend_name(&labels.names[class]).replace('_', " "), None);
            names.push(named_places(&positions, &labels.classes, &name, &|_| None));
        }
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
    let wanted =
        (MAP_SIDE + 5.0 * names.iter().map(Vec::len).max().unwrap_or(0) as f64).min(MAX_MAP_SIDE);
    let side = if placement.is_lattice {
        (longest * (wanted / longest).round().max(1.0)).min(MAX_MAP_SIDE)
    } else {
        wanted.round()
    };
    let [width, height] = extent.map(|extent| extent / longest * side);
    let width = width.max(600.0);
    let legend_width = |(name, _): &(String, Color)| 28.0 + 10.5 * name.chars().count() as f64;
    let legend = colorings
        .iter()
        .map(|(_, coloring, _)| coloring.legend.iter().map(legend_width).sum::<f64>())
        .fold(0.0, f64::max);
    let legend_height =
        if legend > 0.0 { 30.0 + 22.0 * (1.15 * legend / width).floor() } else { 0.0 };
    let mut names = names.into_iter();

    let panel = |(title, coloring, categories): (String, Coloring, Vec<usize>)| {
        let mut map = Map::new(
            positions.clone(),
            Marks::Colors(categories.iter().map(|&category| coloring.colors[category]).collect()),
        );
        (map.legend, map.spacing) = (coloring.legend, placement.is_lattice.then_some(1.0));
        for ((name, picture), place) in names.next().unwrap_or_default() {
            map.names.push((name, place));
            map.pictures.push(picture);
        }
        (title, Panel::Map(map))
    };
    let mut figure =
        Figure::new(shortened(&input.name(), 60), colorings.into_iter().map(panel).collect());
    let view = match placement.positions.columns() {
        1 if placement.is_lattice => "; the line is wrapped like text",
        3 => "; seen along z",
        _ => "",
    };
    let letters =
        if lacks_letters { "; map.svg has the names that no font here can write" } else { "" };
    figure.caption =
        format!("{}; similar rows lie close together{view}{letters}", counted(input.rows(), "row"));
    figure.panel_size =
        [width + 46.0, height.max(2.0 * legend_height).max(150.0) + legend_height + 68.0]
            .map(|side| side as u32);
    figure
}

/// New rows over the fitted ones, by cluster, and beside that their novel groups.
fn new_rows(analysis: &Analysis<'_>, colors: &[Color], is_png: bool) -> Option<Figure> {
    const FITTED: Color = [226, 229, 233];
    const FAMILIAR: Color = [176, 184, 194];
    const ALONE: Color = [40, 40, 40];
    let (model, answers) = (analysis.model(), analysis.answers());
    let planar = |positions| Geometry { positions, is_lattice: false }.planar();
    let (old, own) = (planar(model.fitted_places()?.0), planar(answers.positions()?));
    let (level, groups) = (model.atlas()?.level(), answers.novel_groups());
    let text = |name: &str, number: usize| match is_png && !plots::can_draw(name) {
        true => number.to_string(),
        false => shortened(name, 60),
    };
    let panel = |title: &str, color: &dyn Fn(usize) -> Color, names: Vec<(String, Point)>| {
        let mut rows = Vec::from_iter(0..own.len());
        rows.sort_by_key(|&row| answers.row_answers()[row].is_novel);
        let new = rows.into_iter().map(|row| (own[row], color(row)));
        let (places, colors) = old.iter().map(|&place| (place, FITTED)).chain(new).unzip();
        let mut map = Map::new(places, Marks::Colors(colors));
        (map.pictures, map.names, map.backdrop) = (vec![None; names.len()], names, old.len());
        (title.to_owned(), Panel::Map(map))
    };
    let (clusters, name) =
        (answers.clusters(), |own: usize| text(&analysis.clusters()[own].name, own));
    let names = named_places(&own, &clusters, &name, &|own| model.name_place(level, own));
    let mut panels = vec![panel("By cluster", &|row| colors[clusters[row]], names)];
    let named = analysis.novel_groups();
    if !named.is_empty() {
        let place = |row: usize| named.iter().position(|own| Some(own.0) == groups[row]);
        let color =
            |row: usize| groups[row].map_or(FAMILIAR, |_| place(row).map_or(ALONE, crate::color));
        let name = |(number, group): &(usize, Cluster)| {
            let rows = Vec::from_iter((0..own.len()).filter(|&row| groups[row] == Some(*number)));
            Some((text(&group.name, *number), anchor(|row| own[row], &rows)?))
        };
        panels.push(panel(
            "New groups; lone novel rows are black",
            &color,
            named.iter().filter_map(name).collect(),
        ));
    }
    let mut figure = Figure::new(shortened(&analysis.input.name(), 60), panels);
    let first = if analysis.input.source.is_last { "" } else { "the first " };
    figure.caption =
        format!("{first}{} over the fitted ones, which are pale", counted(own.len(), "new row"));
    let side = (MAP_SIDE + 5.0 * analysis.in_use().count() as f64).min(MAX_MAP_SIDE);
    let extent = Bounds::around(old.iter().chain(&own).copied()).size();
    let [width, height] =
        extent.map(|own| own / extent[0].max(extent[1]).max(f64::MIN_POSITIVE) * side);
    figure.panel_size = [width.max(600.0) + 46.0, height.max(150.0) + 68.0].map(|side| side as u32);
    Some(figure)
}

fn gas(analysis: &Analysis<'_>, atlas: &Atlas, colors: &[Color]) -> Figure {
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
    network.colors = atlas.unit_clusters().iter().map(|&cluster| colors[cluster]).collect();
    let entry = |(number, cluster): (usize, &Cluster)| {
        (
            if plots::can_draw(&cluster.name) {
                shortened(&cluster.name, 50)
            } else {
                number.to_string()
            },
            colors[number],
        )
    };
    network.legend = analysis.in_use().filter(|_| colors.len() <= MAX_LEGEND).map(entry).collect();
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
