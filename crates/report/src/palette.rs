//! Colours for the pictures and the report alike.

use pipeline::Input;
use plots::Color;

use crate::text::{number, shortened};

/// Those of Petroff's colours, for readers with any common colour blindness, that are not grey; and some more.
pub(crate) const CHOSEN: [u32; 17] = [
    0x3f90da, 0xffa90e, 0xbd1f01, 0x832db6, 0x92dadd, 0xe76300, 0xb9ac70, 0xa96b59, 0x009e73,
    0xf4a6c8, 0x8fd14f, 0xe0218a, 0xc9a7f5, 0xe8d83a, 0x3350c0, 0x2c7a3f, 0x8a5a10,
];
/// For rows with no value.
pub(crate) const NONE: Color = [200, 200, 204];
const MAX_NAME_LENGTH: usize = 28;
/// Numbers with more different values may be a quantity.
const FEW_CLASSES: usize = 19;

/// The colour of a category, however many there are. None is grey.
pub fn color(index: usize) -> Color {
    if let Some(code) = CHOSEN.get(index) {
        return [16, 8, 0].map(|shift| (code >> shift) as u8);
    }
    // Hues a golden angle apart, in tones that show on white and on black.
    let (hue, [low, high]) = (
        index as f64 * 0.381_966 % 1.0,
        [[55.0, 215.0], [135.0, 235.0], [35.0, 165.0], [95.0, 185.0], [20.0, 235.0]][index % 5],
    );
    [0.0, 4.0, 2.0].map(|turn| {
        (low + (high - low) * (((6.0 * hue + turn) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0)) as u8
    })
}

/// Each label's place among the colours, or `None` for the empty one. Numbers come first and by value.
pub(crate) fn label_places(names: &[String]) -> Vec<Option<usize>> {
    let value = |class: usize| names[class].parse().unwrap_or(f64::INFINITY);
    let mut order = Vec::from_iter((0..names.len()).filter(|&class| !names[class].is_empty()));
    order.sort_by(|&a, &b| value(a).total_cmp(&value(b)).then(names[a].cmp(&names[b])));
    let mut places = vec![None; names.len()];
    order.into_iter().zip(0..).for_each(|(class, place)| places[class] = Some(place));
    places
}

/// A colour for each category, and their legend.
pub(crate) struct Coloring {
    pub(crate) colors: Vec<Color>,
    pub(crate) legend: Vec<(String, Color)>,
}

impl Coloring {
    pub(crate) fn of_labels(names: &[String]) -> Self {
        let places = label_places(names);
        let colors = Vec::from_iter(places.iter().map(|place| place.map_or(NONE, color)));
        let mut order = Vec::from_iter(0..names.len());
        order.sort_by_key(|&class| places[class].unwrap_or(usize::MAX));
        let name = |class: usize| {
            if names[class].is_empty() { "no label".to_owned() } else { legend_name(&names[class]) }
        };
        Self {
            legend: order.into_iter().map(|class| (name(class), colors[class])).collect(),
            colors,
        }
    }

    /// Colours by rank, so that a few extreme values do not wash out the rest.
    pub(crate) fn of_values(values: &[f64]) -> Self {
        let mut order: Vec<usize> =
            (0..values.len()).filter(|&index| values[index].is_finite()).collect();
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let mut colors = vec![NONE; values.len()];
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
pub(crate) fn legend_name(name: &str) -> String {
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
    (values.len() > FEW_CLASSES && (fractional || 3 * values.len() > input.rows()))
        .then_some(values)
}
