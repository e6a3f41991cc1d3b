//! Flags that cannot go together because of a value, which clap cannot express.

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::{Cli, Command, Layout, MapArgs, Method};

fn conflict(args: &MapArgs) -> Option<String> {
    let first =
        |flags: &[(&'static str, bool)]| flags.iter().find(|flag| flag.1).map(|flag| flag.0);
    let (gas, free) = (&args.gas, args.layout == Some(Layout::Free));
    let of_atlas = first(&[
        ("--layout free", free),
        ("--pin", args.pin.is_some()),
        ("--quality", gas.quality.is_some()),
        ("--clusters", gas.clusters.is_some()),
        ("--units", gas.units.is_some()),
        ("--steps", gas.steps.is_some()),
        ("--insert-every", gas.insert_every.is_some()),
        ("--pca", gas.pca.is_some()),
    ]);
    let of_elmvis =
        first(&[("--neurons", args.neurons.is_some()), ("--search", args.search.is_some())]);
    let of_grid = first(&[("--grid", args.grid.is_some()), ("--mask", args.mask.is_some())]);
    match (args.method, of_atlas, of_elmvis) {
        (Method::Elmvis, Some(flag), _) => {
            Some(format!("{flag} cannot be used with --method elmvis"))
        }
        (Method::Atlas, _, Some(flag)) => Some(format!("{flag} needs --method elmvis")),
        _ if free && args.pin.is_some() => {
            Some("--pin cannot be used with --layout free".to_owned())
        }
        _ if args.layout.is_none_or(|layout| layout == Layout::Grid) => None,
        _ => of_grid
            .map(|flag| format!("{flag} makes a grid, and cannot be used with another --layout")),
    }
}

impl Cli {
    pub(crate) fn check_usage(&self) -> Result<(), clap::Error> {
        let Command::Map(args) = &self.command else { return Ok(()) };
        let Some(message) = conflict(args) else { return Ok(()) };
        let mut command = Self::command();
        command.build();
        let map = command.find_subcommand_mut("map").expect("the subcommand was just parsed");
        Err(map.error(ErrorKind::ArgumentConflict, message))
    }
}
