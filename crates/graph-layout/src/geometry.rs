/// A position in the plane.
pub type Point = [f64; 2];

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least coordinates.
    pub min: Point,
    /// The greatest coordinates.
    pub max: Point,
}

impl Bounds {
    /// The smallest rectangle around the points; the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let spots = points.into_iter().map(|point| Self { min: point, max: point });
        let union = |a: Self, b: Self| Self {
            min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
            max: [0, 1].map(|axis| a.max[axis].max(b.max[axis])),
        };
        spots.reduce(union).unwrap_or(Self { min: [0.0; 2], max: [0.0; 2] })
    }

    /// Width and height.
    pub fn size(self) -> Point {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    /// The middle.
    pub fn center(self) -> Point {
        [0, 1].map(|axis| (self.max[axis] + self.min[axis]) / 2.0)
    }

    /// The map that puts this rectangle in the middle of `frame`, as large as fits undistorted.
    pub fn fit_into(self, frame: Self) -> impl Fn(Point) -> Point {
        let scale = f64::min(frame.size()[0] / self.size()[0], frame.size()[1] / self.size()[1]);
        let scale = if scale.is_finite() { scale } else { 0.0 };
        let (from, to) = (self.center(), frame.center());
        move |point| [0, 1].map(|axis| to[axis] + scale * (point[axis] - from[axis]))
    }
}
