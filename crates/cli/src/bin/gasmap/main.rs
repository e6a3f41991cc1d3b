//! The `gasmap` command: it parses flags, calls the library, and prints.

mod args;
mod commands;
mod console;
mod failure;
mod typed;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Cli, Command};
use crate::console::Console;
use crate::failure::Failure;

fn run(cli: &Cli, console: &Console) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    pool.build_global()
        .map_err(|error| Failure(format!("cannot start the threads: {error}; lower --threads")))?;
    match &cli.command {
        Command::Map(args) => commands::map(args, console),
        Command::Cluster(args) => commands::cluster(args, console),
        Command::Apply(args) => commands::apply(args, console),
        Command::Score(args) => commands::score(args, console),
        Command::Run(args) => commands::run(args, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "gasmap", &mut script);
            console.result(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    cli.check_usage().unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.quiet);
    let outcome = run(&cli, &console);
    console.end_by_deferred_signal();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            console.error(&failure);
            ExitCode::FAILURE
        }
    }
}
