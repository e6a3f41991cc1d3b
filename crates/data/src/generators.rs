use std::f64::consts::{PI, TAU};

use numeric::{Matrix, Rng};

use crate::{Labels, Samples};

/// Synthetic data with a known shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Generator {
    /// Uniform on the unit disc. No labels.
    Disc,
    /// Two turns of a noisy spiral in the plane, labelled by eighths of its parameter.
    Spiral,
    /// A rolled-up sheet in three dimensions, labelled by eighths of its parameter.
    SwissRoll,
    /// Two interlocking half circles, labelled by moon.
    Moons,
    /// Uniform red, green and blue in [0, 1]. No labels.
    Colors,
    /// Four Gaussians in ten dimensions, of very unequal size and density, labelled by blob.
    Blobs,
}

impl Generator {
    /// Every generator, with its name in a config.
    pub const ALL: &[(&str, Self)] = &[
        ("disc", Self::Disc),
        ("spiral", Self::Spiral),
        ("swiss-roll", Self::SwissRoll),
        ("moons", Self::Moons),
        ("colors", Self::Colors),
        ("blobs", Self::Blobs),
    ];

    /// Draws `rows` rows. A seed gives the same values on every platform.
    pub fn generate(self, rows: usize, seed: u64) -> Samples {
        let mut rng = Rng::new(seed);
        let (points, classes): (Vec<_>, Vec<_>) = (0..rows).map(|_| self.draw(&mut rng)).unzip();
        let columns = points.first().map_or(0, Vec::len);
        let mut dataset =
            Samples::new(Matrix::from_fn(rows, columns, |row, column| points[row][column] as f32));
        dataset.labels =
            classes.into_iter().collect::<Option<Vec<usize>>>().map(Labels::from_texts);
        dataset
    }

    fn draw(self, rng: &mut Rng) -> (Vec<f64>, Option<usize>) {
        let polar =
            |radius: f64, angle: f64| [radius * libm::cos(angle), radius * libm::sin(angle)];
        let along = rng.uniform();
        let eighth = Some(1 + (8.0 * along) as usize);
        match self {
            Self::Disc => (polar(along.sqrt(), TAU * rng.uniform()).to_vec(), None),
            Self::Spiral => {
                let turn = (0.04 + 0.96 * along).sqrt();
                (
                    polar(turn, 2.0 * TAU * turn).map(|value| value + 0.02 * rng.normal()).to_vec(),
                    eighth,
                )
            }
            Self::SwissRoll => {
                let angle = 1.5 * PI * (1.0 + 2.0 * along);
                let [x, z] = polar(angle, angle);
                (vec![x, 21.0 * rng.uniform(), z], eighth)
            }
            Self::Moons => {
                let ([x, y], moon) = (polar(1.0, PI * along), rng.below(2));
                let point = if moon == 0 { [x, y] } else { [1.0 - x, 0.5 - y] };
                (point.map(|value| value + 0.06 * rng.normal()).to_vec(), Some(moon))
            }
            Self::Blobs => {
                let blob = [0.7, 0.9, 0.98].iter().filter(|&&border| along >= border).count();
                let deviation = [1.0, 0.2, 3.0, 0.5][blob];
                (
                    (0..10)
                        .map(|axis| {
                            deviation * rng.normal() + if axis == blob { 20.0 } else { 0.0 }
                        })
                        .collect(),
                    Some(blob + 1),
                )
            }
            Self::Colors => (vec![along, rng.uniform(), rng.uniform()], None),
        }
    }
}
