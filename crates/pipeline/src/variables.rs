//! What a source's columns of values stand for, by how they were read and by their names.

use std::collections::BTreeMap;

use data::{Shape, Source};
use preprocess::{Names, Sort, Variable};

/// What tools call their axes, before the number.
pub(crate) const AXIS_NAMES: [&str; 14] = [
    "pc",
    "pca",
    "x_pca",
    "umap",
    "tsne",
    "dim",
    "dimension",
    "component",
    "emb",
    "embed",
    "embedding",
    "vector",
    "pixel",
    "px",
];

/// What stands before the number that a name ends in.
pub(crate) fn stem(name: &str) -> Option<String> {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem.len() < name.len()).then(|| stem.trim_end_matches(['_', ' ', '.', '-']).to_lowercase())
}

/// What the axes of one space have in common, such as `pickup_lat` and `pickup_lon`, or `PC1` and `PC2`.
fn space(name: &str) -> Option<String> {
    if let Some(stem) = stem(name).filter(|stem| AXIS_NAMES.contains(&stem.as_str())) {
        return Some(stem);
    }
    let name = name.to_lowercase();
    let general = |word| match word {
        "lat" | "latitude" | "lon" | "lng" | "long" | "longitude" => "<degrees>",
        "x" | "y" | "z" | "easting" | "northing" => "<axis>",
        word => word,
    };
    let words = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).map(general));
    words.iter().any(|word| word.starts_with('<')).then(|| words.join(" "))
}

pub(crate) fn variables(source: &Source) -> Vec<Variable> {
    let (mut all, mut numbers) = (Vec::new(), Vec::new());
    if source.features.is_plain() || source.features.lone_vector().is_some() {
        numbers.extend(0..source.columns.len());
    } else {
        for (feature, mut span) in source.features.spans() {
            let mut add = |sort, width| {
                all.push(Variable { sort, columns: span.by_ref().take(width).collect() })
            };
            match &feature.shape {
                Shape::Number | Shape::Amount(_) => numbers.extend(span),
                Shape::Vector(length) => add(Sort::Axes, *length),
                Shape::Categories(names) => add(Sort::Categories, names.len()),
                Shape::Dates(dates) => {
                    dates.parts().into_iter().for_each(|(_, width)| add(Sort::Axes, width))
                }
            }
        }
    }
    let mut spaces = BTreeMap::<_, Vec<usize>>::new();
    for column in numbers {
        spaces.entry(space(&source.columns[column]).ok_or(column)).or_default().push(column);
    }
    let sort = |columns: &[usize]| if columns.len() > 1 { Sort::Axes } else { Sort::Number };
    all.extend(spaces.into_values().map(|columns| Variable { sort: sort(&columns), columns }));
    all.retain(|variable| !variable.columns.is_empty());
    all.sort_by_key(|variable| variable.columns[0]);
    all
}

pub(crate) fn names(source: &Source, variables: &[Variable]) -> Names {
    let first = source.columns.first().and_then(|name| stem(name));
    match variables {
        [Variable { sort: Sort::Axes, .. }] => Names::Axes,
        _ if first.is_some() && source.columns.iter().all(|name| stem(name) == first) => {
            Names::Numbers
        }
        _ => Names::Words,
    }
}
