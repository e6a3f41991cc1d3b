use std::path::{Path, PathBuf};

use assign::PointSet;
use numeric::{Choice, Matrix};

/// Where the rows of a map may lie. On all but a free layout, each row gets a point of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Layout {
    /// A ready-made set of points. The default is its grid.
    Fixed(PointSet),
    /// Anywhere in the plane.
    Free,
    /// A grid of this width and height, whose spare cells stay empty.
    Grid([usize; 2]),
    /// A grid whose width is to its height about as the first number to the second.
    Aspect([usize; 2]),
    /// A grid in the shape of the true pixels, line by line from the top, as [`read_mask`](crate::read_mask) gives them.
    Mask(Matrix<bool>),
    /// Your own points, at least one for each row.
    Points(Places),
}

impl Default for Layout {
    fn default() -> Self {
        Self::Fixed(PointSet::default())
    }
}

impl From<PointSet> for Layout {
    fn from(set: PointSet) -> Self {
        Self::Fixed(set)
    }
}

impl Choice for Layout {
    fn names() -> Vec<(&'static str, Self)> {
        // Rows on their own principal components are a start for ELMVIS+, and no layout to ask for.
        let sets = PointSet::names().into_iter().filter(|&(_, set)| set != PointSet::Pca);
        sets.map(|(name, set)| (name, set.into())).chain([("free", Self::Free)]).collect()
    }
}

impl Layout {
    /// The word for it in a summary.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Fixed(set) => set.name(),
            Self::Free => self.name(),
            Self::Grid(_) | Self::Aspect(_) => PointSet::Grid.name(),
            Self::Mask(_) => "mask",
            Self::Points(_) => "points",
        }
    }

    /// Whether neighbouring points are 1 apart.
    pub(crate) fn is_lattice(&self) -> bool {
        use PointSet::{Disc, Grid, Hexagonal, Line};
        matches!(
            self,
            Self::Fixed(Grid | Hexagonal | Disc | Line)
                | Self::Grid(_)
                | Self::Aspect(_)
                | Self::Mask(_)
        )
    }
}

/// Places in one to three dimensions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Places {
    /// A table or an array.
    File(PathBuf),
    /// A row for each place.
    Matrix(Matrix<f64>),
}

impl Places {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}
