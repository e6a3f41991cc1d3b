use plotters::style::RGBColor;

pub(crate) const INK: RGBColor = RGBColor(34, 34, 34);
pub(crate) const MUTED: RGBColor = RGBColor(100, 100, 100);
pub(crate) const GRID: RGBColor = RGBColor(228, 228, 228);
pub(crate) const EDGE: RGBColor = RGBColor(70, 78, 90);
pub(crate) const BLUE: RGBColor = RGBColor(0, 102, 204);
pub(crate) const GREEN: RGBColor = RGBColor(0, 158, 90);

/// Ten distinct colours, which then repeat.
pub(crate) fn category(index: usize) -> RGBColor {
    let color = colorous::TABLEAU10[index % 10];
    RGBColor(color.r, color.g, color.b)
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
