//! Runs an experiment described in TOML, and writes its tables and figures.
//!
//! ```
//! use gasmap_experiments::{Experiment, Runner};
//!
//! let config = r#"
//!     title = "A small gas"
//!     data.disc = { source = "disc", rows = 500 }
//!     gas.small = { input = "disc", max_units = 4, steps = 5000 }
//!     table.networks = { of = ["small"], measures = ["units"] }
//!     claim = [{ says = "It grows to size", value = "networks.small.units", equals = 4 }]
//! "#;
//! let experiment = Experiment::parse(config, "small.toml".as_ref(), &[])?;
//! let results = Runner::default().run(&experiment, &|_| ())?;
//! assert!(results.verdicts().iter().all(|verdict| verdict.holds));
//! # Ok::<(), gasmap_experiments::Error>(())
//! ```

mod claims;
mod comparison;
mod config;
mod error;
mod experiment;
mod figures;
mod plan;
mod report;
mod results;
mod run;
mod runner;
mod steps;
mod tables;

pub use claims::Verdict;
pub use error::{Error, Result};
pub use experiment::Experiment;
pub use numeric::{Observer, Stage};
pub use results::Results;
pub use runner::Runner;
