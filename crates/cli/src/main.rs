//! The `gasmap` command.

mod analysis;
mod args;
mod commands;
mod console;
mod files;
mod input;
mod memory;
mod model;
mod palette;
mod points;
mod profile;
mod report;
mod scoring;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use crate::args::{Cli, Command};
use crate::console::Console;

fn run(command: &Command, threads: Option<u16>, console: &Console) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    pool.build_global().context("cannot start the threads; lower --threads")?;
    match command {
        Command::Map(args) => commands::map(args, console),
        Command::Cluster(args) => commands::cluster(args, console),
        Command::Apply(args) => commands::apply(args, console),
        Command::Score(args) => commands::score(args, console),
        Command::Run(args) => commands::run(args, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "gasmap", &mut script);
            console.result(String::from_utf8(script)?.trim_end())
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    cli.check_usage().unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.quiet);
    match run(&cli.command, cli.threads, &console) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console.error(&error);
            ExitCode::FAILURE
        }
    }
}
