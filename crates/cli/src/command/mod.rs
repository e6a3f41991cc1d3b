//! The `gasmap` command: it parses flags, calls the library, and prints.

mod args;
mod console;
mod failure;
#[cfg(feature = "namer")]
mod namer;
mod tasks;
mod typed;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use self::console::Console;
use self::failure::Failure;

/// This thread is one of those that share the work. From outside, it would have to wake them for each of a
/// run's thousands of parallel steps.
fn run(cli: &Cli, console: &Console) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .use_current_thread()
        .build()
        .map_err(|error| Failure(format!("cannot start the threads: {error}; lower --threads")))?;
    pool.install(|| run_command(cli, console))
}

fn run_command(cli: &Cli, console: &Console) -> Result<(), Failure> {
    match &cli.command {
        Command::Map(args) => tasks::map(args, console),
        Command::Cluster(args) => tasks::cluster(args, console),
        Command::Apply(args) => tasks::apply(args, console),
        Command::Edit(args) => tasks::edit(args, console),
        Command::Score(args) => tasks::score(args, console),
        Command::Run(args) => tasks::run(args, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "gasmap", &mut script);
            console.result(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// Runs the command, once in a process, and returns its exit status. `words` are those after its name.
pub fn main(words: Vec<OsString>) -> u8 {
    let cli = Cli::parse_from(["gasmap".into()].into_iter().chain(words.clone()));
    cli.check_usage().unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.quiet, words);
    let outcome = run(&cli, &console);
    console.end_by_deferred_signal();
    outcome.inspect_err(|failure| console.error(failure)).map_or(1, |()| 0)
}
