//! Repository commands, run as `cargo xtask`.

mod dist;
mod running;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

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
    #[command(disable_help_flag = true)]
    Fetch {
        /// Such as `mnist`, or `--help`.
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

/// Builds the program behind the feature `fetch`, and runs it.
fn fetch(root: &Path, arguments: &[OsString]) -> anyhow::Result<()> {
    let mut cargo = dist::cargo();
    cargo.args([
        "run",
        "--release",
        "--bin",
        "fetch",
        "--features",
        "xtask/fetch",
        "--manifest-path",
    ]);
    let status = cargo.arg(root.join("Cargo.toml")).arg("--").args(arguments).status()?;
    std::process::exit(status.code().unwrap_or(1))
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
        Command::Fetch { arguments } => fetch(root, &arguments),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
