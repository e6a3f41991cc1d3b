//! Colours for the pictures and the report alike.

use pipeline::Input;
use plots::Color;

use crate::text::{number, shortened};

/// Petroff's ten colours for readers with any common colour blindness, the greyish ones last.
const DISTINCT: [u32; 10] = [
    0x3f90da, 0xffa90e, 0xbd1f01, 0x832db6, 0x92dadd, 0xe76300, 0xb9ac70, 0xa96b59, 0x717581,
    0x94a4a2,
];
const MORE: [u32; 9] =
    [0x009e73, 0xf0e442, 0xf4a6c8, 0x1b3a8c, 0x8fd14f, 0x005a45, 0xc9a7f5, 0x5c3317, 0xe0218a];
/// For categories beyond the colours, and for rows with no value.
pub(crate) const OTHER: Color = [200, 200, 204];
const MAX_NAME_LENGTH: usize = 28;
const COLORS: usize = DISTINCT.len() + MORE.len();

/// A colour for each category, and their legend.
pub(crate) struct Coloring {
    pub(crate) colors: Vec<Color>,
    pub(crate) legend: Vec<(String, Color)>,
}

impl Coloring {
    /// If there are more categories than colours, the smallest share a grey.
    pub(crate) fn of_categories(names: &[String], categories: &[usize]) -> Self {
        let mut sizes = vec![0; names.len()];
        categories.iter().for_each(|&category| sizes[category] += 1);
        let mut colored: Vec<usize> =
            (0..names.len()).filter(|&category| !names[category].is_empty()).collect();
        // The viewer has the same order, so that a label has one colour everywhere.
        let value = |category: usize| names[category].parse().unwrap_or(f64::INFINITY);
        let by_name =
            |&a: &usize, &b: &usize| value(a).total_cmp(&value(b)).then(names[a].cmp(&names[b]));
        colored.sort_by(|a, b| sizes[*b].cmp(&sizes[*a]).then_with(|| by_name(a, b)));
        colored.truncate(COLORS);
        colored.sort_by(by_name);
        let (mut colors, mut legend) = (vec![OTHER; names.len()], Vec::new());
        for (&category, color) in colored.iter().zip(all()) {
            colors[category] = color;
            legend.push((legend_name(&names[category]), colors[category]));
        }
        match names.len() - colored.len() {
            0 => {}
            1 if names[0].is_empty() => legend.push(("no label".to_owned(), OTHER)),
            others => legend.push((format!("{others} more"), OTHER)),
        }
        Self { colors, legend }
    }

    pub(crate) fn of_clusters(count: usize, clusters: &[usize]) -> Self {
        Self::of_categories(
            &Vec::from_iter((0..count).map(|cluster| cluster.to_string())),
            clusters,
        )
    }

    /// Colours by rank, so that a few extreme values do not wash out the rest.
    pub(crate) fn of_values(values: &[f64]) -> Self {
        let mut order: Vec<usize> =
            (0..values.len()).filter(|&index| values[index].is_finite()).collect();
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let mut colors = vec![OTHER; values.len()];
        for (rank, &index) in order.iter().enumerate() {
            colors[index] = colorous::VIRIDIS.eval_rational(rank, order.len()).into_array();
        }
        let step = |step: usize| order[step * (order.len() - 1) / 6];
        let span = values[step(6)] - values[step(0)];
        let legend =
            (0..=6).map(step).map(|index| (figure(values[index], span), colors[index])).collect();
        Self { colors, legend }
    }
}

/// A value to about a thousandth of the `span` of all values.
fn figure(value: f64, span: f64) -> String {
    let digits = ((value.abs() / span).log10().ceil() + 2.0).clamp(2.0, 15.0) as usize;
    number(format!("{value:.digits$e}").parse().unwrap_or(value))
}

/// Long names often differ only at the end, and NumPy writes 1 as 1.000000000000000000e+00.
fn legend_name(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    match name.parse() {
        Ok(value) if name.contains('.') && name.contains("e+") => number(value),
        _ if letters.len() <= MAX_NAME_LENGTH => name.to_owned(),
        _ => {
            shortened(name, MAX_NAME_LENGTH / 2)
                + &String::from_iter(&letters[letters.len() - MAX_NAME_LENGTH / 2..])
        }
    }
}

/// Each distinct label's number, if a ramp shows the labels better than the colours of categories.
pub(crate) fn label_values(input: &Input<'_>) -> Option<Vec<f64>> {
    let values = input.label_numbers()?;
    let fractional = values.iter().any(|value| value.fract().abs() > 0.0);
    (values.len() > COLORS && (fractional || 3 * values.len() > input.rows())).then_some(values)
}

/// The colours of categories, in order.
pub(crate) fn all() -> Vec<Color> {
    let color = |code: &u32| [16, 8, 0].map(|shift| (code >> shift) as u8);
    DISTINCT.iter().chain(&MORE).map(color).collect()
}
