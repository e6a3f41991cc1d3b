//! The maps that the ELMVIS+ paper compares with: PCA, the self-organising map and NeRV; and k-means.
//!
//! ```
//! use gasmap_baselines::{Matrix, Nerv, NervParams, Pca, Som, SomParams};
//!
//! let data = Matrix::from_fn(60, 4, |row, column| ((row * (column + 1)) as f32 / 20.0).sin());
//! let linear = Pca::fit(&data, 2)?.transform(&data)?;
//! let cells = Som::fit(&data, &SomParams::default())?.transform(&data)?;
//! let free = Nerv::fit(&data, &NervParams::default())?;
//! assert_eq!([linear.rows(), cells.rows(), free.positions().rows()], [60; 3]);
//! # Ok::<(), gasmap_baselines::Error>(())
//! ```

mod conjugate_gradients;
mod kmeans;
mod nerv;
mod nerv_cost;
mod som;

pub use kmeans::{KMeans, KMeansParams};
pub use nerv::{Nerv, NervParams};
pub use numeric::{Error, Matrix, MatrixView, Pca, Result, Rows};
pub use som::{Som, SomParams};
