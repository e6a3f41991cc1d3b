//! What sets groups of rows apart.
//!
//! ```
//! use gasmap_describe::{ColumnSums, Unobserved};
//!
//! let rows = [[1.0, 5.0], [1.0, 6.0], [9.0, 5.0], [9.0, 6.0]];
//! let read = |row: usize, out: &mut [f64]| out.copy_from_slice(&rows[row]);
//! let contrasts = ColumnSums::new(&[vec![0, 1], vec![2], vec![3]], 2, &read, &Unobserved)?.contrasts(&[0, 1, 1], &|_| false);
//! let [telling] = &contrasts.telling[1][..] else { panic!("only the first column tells") };
//! assert_eq!((telling.column, telling.mean, telling.difference), (0, 9.0, 2.0));
//! # Ok::<(), gasmap_describe::Error>(())
//! ```

mod anchors;
mod bins;
mod classes;
mod columns;
mod corpus;
mod covering;
mod genes;
mod keywords;
mod names;
mod rarity;
mod rules;
mod sample_order;
mod trends;
mod words;

pub use anchors::anchor;
pub use bins::{Column, roundest};
pub use classes::most_common;
pub use columns::{ColumnSums, Contrast, Contrasts, Telling};
pub use corpus::Corpus;
pub use covering::Covering;
pub use genes::GeneSums;
pub use keywords::Keyword;
pub use names::{Naming, distinct_names};
pub use numeric::{Error, Observer, Result, Unobserved};
pub use rules::{Condition, LEAST_RECALL, Search, Table, Test};
pub use sample_order::{Cell, sample_order};
pub use trends::{History, Swing};
