use plotters::style::RGBColor;

pub(crate) const INK: RGBColor = RGBColor(34, 34, 34);
pub(crate) const MUTED: RGBColor = RGBColor(100, 100, 100);
pub(crate) const GRID: RGBColor = RGBColor(228, 228, 228);
pub(crate) const EDGE: RGBColor = RGBColor(70, 78, 90);
pub(crate) const BLUE: RGBColor = RGBColor(0, 102, 204);
pub(crate) const GREEN: RGBColor = RGBColor(0, 158, 90);

pub(crate) fn category(index: usize) -> RGBColor {
    let color = colorous::CATEGORY10[index % 10];
    let shade = |value: u8| if index % 20 < 10 { value } else { value / 2 };
    RGBColor(shade(color.r), shade(color.g), shade(color.b))
}

/// Red, green and blue.
pub type Color = [u8; 3];

/// The colour of a category: ten distinct ones, the same ten darker, and then all again.
pub fn category_color(index: usize) -> Color {
    let RGBColor(red, green, blue) = category(index);
    [red, green, blue]
}

pub(crate) fn rgb([red, green, blue]: Color) -> RGBColor {
    RGBColor(red, green, blue)
}

/// A frame that singles out a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Marker {
    /// A blue circle.
    Circle,
    /// A green square.
    Square,
}

impl numeric::Choice for Marker {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("circle", Self::Circle), ("square", Self::Square)]
    }
}
