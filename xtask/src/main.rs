//! Repository commands, run as `cargo xtask`.

mod dist;
mod fetch;
mod running;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Repository commands of gasmap.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Run configs, and write their tables and figures.
    ///
    /// configs/NAME.toml writes to results/NAME. Any other config, and any run with --set, writes
    /// to target/runs/NAME.
    Run {
        /// TOML files that describe experiments; see docs/configs.md.
        #[arg(required = true)]
        configs: Vec<PathBuf>,
        /// Override a key of the config, such as gas.h.max_units=20.
        #[arg(long, value_name = "KEY=VALUE")]
        set: Vec<String>,
        /// Write here instead; with several configs, into a subfolder for each.
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Regenerate results/ from every file in configs/.
    Results {
        /// Write nothing, and fail if the results differ from the stored ones.
        #[arg(long)]
        check: bool,
    },
    /// Build gasmap, and pack it with its docs, configs and shell completions into target/dist.
    Dist,
    /// Download a data set, verify it and cache it.
    #[command(subcommand)]
    Fetch(DataSet),
}

#[derive(Subcommand)]
enum DataSet {
    /// All 70,000 digits, which configs then read as "mnist-70k".
    Mnist {
        /// An address or a folder that has the four IDX files.
        #[arg(long, value_name = "URL_OR_DIR", default_value = fetch::MNIST_MIRROR)]
        from: String,
    },
}

fn main() -> ExitCode {
    // cargo sets the variable at run time too, which keeps a moved checkout working.
    let package = std::env::var_os("CARGO_MANIFEST_DIR")
        .map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    let root = package.parent().unwrap_or(&package);
    let outcome = match Command::parse() {
        Command::Run { configs, set, output } => {
            running::run(root, &configs, &set, output.as_deref())
        }
        Command::Results { check } => running::results(root, check),
        Command::Dist => dist::dist(root),
        Command::Fetch(DataSet::Mnist { from }) => {
            fetch::fetch(&from, &data::mnist::FILES, &data::mnist::cache_folder())
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
